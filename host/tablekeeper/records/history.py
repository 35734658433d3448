"""A stored match, looked back on: each of its moments, its playing time and its ranks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from tablekeeper.core.words import Text
from tablekeeper.games.values import Refusal, Undo
from tablekeeper.records.match import Match
from tablekeeper.records.results import ranks_in
from tablekeeper.records.store import Entry, MatchStore, Summary, UnreadableMatch

IMPORT_SOURCE = "import"
# After a longer silence the match was set aside.
_LONGEST_PAUSE = timedelta(hours=1)


@dataclass(frozen=True)
class Moment:
    entry: Entry
    before: Match
    after: Match
    # The number of the undo that cancelled this entry.
    undone_by: int | None

    @property
    def is_undo(self) -> bool:
        return isinstance(self.entry.event, Undo)

    @property
    def has_own_time(self) -> bool:
        return self.entry.source != IMPORT_SOURCE

    @property
    def description(self) -> Text:
        """In public words."""
        if self.is_undo:
            return Text("Undone: {what}.", what=self.before.describe_last())
        return Text("{what}.", what=self.after.describe_last())


@dataclass(frozen=True)
class Timeline:
    summary: Summary
    moments: list[Moment]

    @property
    def match(self) -> Match:
        return self.at(len(self.moments))

    @property
    def minutes(self) -> int:
        return playing_minutes(self.summary, [moment.entry for moment in self.moments])

    def at(self, seq: int) -> Match:
        return self.moments[seq - 1].after if seq else Match.begin(self.summary.header)


def timeline_of(store: MatchStore, match_id: str) -> Timeline:
    summary = store.summary(match_id)
    entries = store.entries(summary)
    matches = [Match.begin(summary.header)]
    for entry in entries:
        try:
            matches.append(matches[-1].after(entry.event))
        except Refusal as refusal:
            raise UnreadableMatch(match_id, f"entry {entry.seq}: {refusal}") from refusal
    undos = _undos(entries)
    steps = zip(entries, pairwise(matches), strict=True)
    return Timeline(summary, [Moment(entry, *pair, undos.get(entry.seq)) for entry, pair in steps])


def _undos(entries: Sequence[Entry]) -> dict[int, int]:
    standing: list[int] = []
    undos = {}
    for entry in entries:
        if isinstance(entry.event, Undo):
            undos[standing.pop()] = entry.seq
        else:
            standing.append(entry.seq)
    return undos


def playing_minutes(summary: Summary, entries: Sequence[Entry]) -> int:
    # The imported minutes cover everything up to the last imported entry.
    imported = max((entry.seq for entry in entries if entry.source == IMPORT_SOURCE), default=0)
    times = [summary.started_at, *(entry.at for entry in entries)]
    gaps = [later - earlier for earlier, later in pairwise(times[imported:])]
    played = sum((gap for gap in gaps if timedelta() < gap <= _LONGEST_PAUSE), timedelta())
    return summary.imported_minutes + round(played / timedelta(minutes=1))


def ranks(summary: Summary) -> list[int]:
    return ranks_in(summary.header, summary.result)
