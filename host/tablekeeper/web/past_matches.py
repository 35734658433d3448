"""Looking back on stored matches, without holding up the matches that are being played.

A replay keeps the processor busy, and a long one needs tens of megabytes. So the requests that may need
one take turns, and the last few replays are kept for whoever steps through them.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Annotated

from fastapi import Depends, Request

from tablekeeper.app.assembly import App
from tablekeeper.records.history import Timeline, timeline_of
from tablekeeper.records.store import MatchStore, Summary, UnknownMatch
from tablekeeper.web.viewer import Viewer

KEPT_REPLAYS = 2


class PastMatches:
    def __init__(self, store: MatchStore) -> None:
        self._store = store
        self.turn = asyncio.Lock()
        self._replay = lru_cache(KEPT_REPLAYS)(lambda match_id, seq: timeline_of(store, match_id))

    def timeline(self, match_id: str) -> Timeline:
        """For a request that has the turn. A log only grows, so its length identifies a replay."""
        return self._replay(match_id, self._store.result(match_id)["seq"])


def visible_summary(app: App, match_id: str, viewer: Viewer) -> Summary:
    """Only the table's screen still sees a removed match."""
    summary = app.store.summary(match_id)
    if summary.removed and not viewer.is_table:
        raise UnknownMatch(match_id)
    return summary


def past_matches_of(request: Request) -> PastMatches:
    past: PastMatches = request.app.state.past_matches
    return past


async def _in_turn(request: Request) -> AsyncIterator[PastMatches]:
    past = past_matches_of(request)
    async with past.turn:
        yield past


# The turn ends with the route's function, so that a slow phone does not keep it while it downloads.
IN_TURN = Depends(_in_turn, scope="function")
InTurn = Annotated[PastMatches, IN_TURN]
