"""The one screen through which a table speaks, and what is sent to it.

A screen hears only what happens while it listens, so a reload replays nothing.
"""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from fastapi.sse import format_sse_event

from tablekeeper.app.assembly import App
from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.core.errors import TablekeeperError
from tablekeeper.games.values import Cue
from tablekeeper.records.readings import readings_of
from tablekeeper.table.announcements import announcement, new_notice
from tablekeeper.table.snapshot import Snapshot
from tablekeeper.web.viewer import Viewer

_HEARTBEAT_S = 10
# For a screen that has stalled. It would drop all but the last in any case.
_MOST_WAITING = 50
_TAKEN = format_sse_event(data_str='{"taken": true}')


@dataclass(eq=False)
class _Speaker:
    screen: str
    changes: deque[tuple[Snapshot, Snapshot]] = field(default_factory=lambda: deque(maxlen=_MOST_WAITING))


class Voice:
    def __init__(self, app: App, hosted: HostedTable) -> None:
        self._app = app
        self._hosted = hosted
        self._speaker: _Speaker | None = None
        self._seen = hosted.loop.snapshot
        hosted.loop.listen(self._note)

    async def announcements(
        self, viewer: Viewer, screen: str, *, full: bool, take: bool
    ) -> AsyncIterator[bytes]:
        """Only the table's own screen can `take` the voice from another."""
        if self._speaker and self._speaker.screen != screen and not (take and viewer.is_table):
            yield _TAKEN
            return
        speaker = self._speaker = _Speaker(screen)
        changes = self._hosted.changes
        changes.announce()
        try:
            yield format_sse_event(data_str="{}")
            while self._speaker is speaker and not changes.closed:
                version = changes.version
                while speaker.changes:
                    if said := await asyncio.to_thread(self._said, *speaker.changes.popleft(), viewer, full):
                        yield format_sse_event(data_str=json.dumps(said, ensure_ascii=False))
                try:
                    async with asyncio.timeout(_HEARTBEAT_S):
                        await changes.after(version)
                except TimeoutError:
                    yield format_sse_event(data_str="{}")
            if not changes.closed:
                yield _TAKEN
        finally:
            if self._speaker is speaker:
                self._speaker = None

    def _note(self, snapshot: Snapshot, _: Sequence[Cue]) -> None:
        """On the table's loop."""
        if speaker := self._speaker:
            speaker.changes.append((self._seen, snapshot))
            # The table's own call came before this one, and may have found nothing to say yet.
            self._hosted.changes.announce()
        self._seen = snapshot

    def _said(self, before: Snapshot, now: Snapshot, viewer: Viewer, full: bool) -> dict[str, object] | None:
        lines = [line for line in announcement(before, now) if full or not line.is_detail]
        if not lines or now.stored is None:
            return None
        header = now.stored.match.header
        readings = {}
        # If the database has failed, the voice must go on, to say so.
        with suppress(TablekeeperError):
            readings = readings_of(self._app.store.database, header.players)
        sounds = [line.sound for line in lines if line.sound]
        return {
            "text": viewer.translator(header.game).aloud((line.text for line in lines), readings),
            "sound": sounds[-1] if sounds else None,
            "urgent": new_notice(before, now) is not None,
        }
