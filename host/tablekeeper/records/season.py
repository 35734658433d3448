"""A season: each player's rating and sums over a selection of the matches that count.

The rating is Weng and Lin's, from OpenSkill, in its Bradley-Terry model with partial pairing. There a win is
worth the same at a table of two as at one of ten, and the middle place is worth nothing at either.

A rating depends on the order of the matches, so it cannot be summed in SQL. `Seasons` keeps each season that
was asked for, and after a change goes over only the last few matches again.
"""

import threading
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby, permutations
from typing import Any

from openskill.models import BradleyTerryPart

from tablekeeper.records.database import Database
from tablekeeper.records.selection import Selection

_MODEL = BradleyTerryPart()
FIRST_RATING = 1000
_POINTS_A_UNIT = 40
# Stands among the games' own tallies, under a name that none of them would take.
WINS = ""
# Matches at several tables end out of order, so the latest are not yet settled.
_UNSETTLED_MATCHES = 30
_KEPT_SEASONS = 8
# Sorts after every stored time.
_NEVER = "~"
_SEATS = "matches JOIN seats ON seats.match_id = matches.id JOIN players ON players.id = seats.player_id"
# SQLite keeps a value of any type in any column, and one damaged row must not hide the others.
_IS_SOUND = "(typeof(hits), typeof(tries)) = ('integer', 'integer')"


@dataclass(frozen=True)
class Share:
    hits: int = 0
    tries: int = 0

    @property
    def percent(self) -> int:
        return round(100 * self.hits / self.tries) if self.tries else 0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.hits + other.hits, self.tries + other.tries)


@dataclass
class Standing:
    """One person's season."""

    skill: float = _MODEL.mu
    uncertainty: float = _MODEL.sigma
    # After each match: its start as stored, and the rating.
    ratings: list[tuple[str, int]] = field(default_factory=list)
    # By game and tally.
    shares: defaultdict[tuple[str, str], Share] = field(default_factory=lambda: defaultdict(Share))
    # By the other person.
    partners: defaultdict[int, Share] = field(default_factory=lambda: defaultdict(Share))
    # By the other person, and 1 for ahead of them, 0 for level or -1 for behind.
    meetings: Counter[tuple[int, int]] = field(default_factory=Counter)

    @property
    def rating(self) -> int:
        """The skill that is all but certain, so that one lucky match does not lead the table."""
        return FIRST_RATING + round(_POINTS_A_UNIT * (self.skill - 3 * self.uncertainty))

    @property
    def wins(self) -> Share:
        return sum((share for (_, name), share in self.shares.items() if name == WINS), Share())

    @property
    def period(self) -> tuple[datetime, datetime]:
        """The starts of the first and the latest match."""
        return datetime.fromisoformat(self.ratings[0][0]), datetime.fromisoformat(self.ratings[-1][0])

    def copy(self) -> "Standing":
        return replace(
            self,
            ratings=self.ratings.copy(),
            shares=self.shares.copy(),
            partners=self.partners.copy(),
            meetings=self.meetings.copy(),
        )


# By person.
Season = dict[int, Standing]


@dataclass(frozen=True)
class _Kept:
    revision: int
    # Of the matches that started before `settled_until`.
    settled: Season
    settled_until: str
    whole: Season


class Seasons:
    """Any thread may ask, and must leave the answer as it is."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: OrderedDict[Selection, _Kept] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, selection: Selection) -> Season:
        with self._lock:
            kept = self._kept[selection] = self._brought_up_to_date(selection)
            self._kept.move_to_end(selection)
            if len(self._kept) > _KEPT_SEASONS:
                self._kept.popitem(last=False)
            return kept.whole

    def _brought_up_to_date(self, selection: Selection) -> _Kept:
        kept = self._kept.get(selection)
        # Read first, so that a change during the work below is met by the next request.
        ((revision,),) = self._database.query("SELECT coalesce(max(number), 0) FROM revisions")
        if kept and kept.revision == revision:
            return kept
        settled: Season = {}
        settled_from = ""
        if kept and kept.settled_until <= self._changed_since(kept.revision):
            settled = kept.settled
            settled_from = kept.settled_until
        settled_until = max(settled_from, self._start_of_unsettled(selection))
        settled = self._extended(settled, selection, settled_from, settled_until)
        return _Kept(
            revision, settled, settled_until, self._extended(settled, selection, settled_until, _NEVER)
        )

    def _changed_since(self, revision: int) -> str:
        return str(
            self._database.query("SELECT min(since) FROM revisions WHERE number > ?", revision)[0][0] or ""
        )

    def _start_of_unsettled(self, selection: Selection) -> str:
        condition, parameters = selection.condition()
        rows = self._database.query(
            f"SELECT started_at FROM matches WHERE counts AND {condition} AND started_at < ?"
            " ORDER BY started_at DESC LIMIT 1 OFFSET ?",
            *parameters,
            _NEVER,
            _UNSETTLED_MATCHES,
        )
        return str(rows[0][0]) if rows else ""

    def _extended(self, before: Season, selection: Selection, since: str, until: str) -> Season:
        season = defaultdict(Standing, {person: standing.copy() for person, standing in before.items()})
        condition, parameters = selection.condition()

        def rows(columns: str, joins: str, rest: str) -> list[Any]:
            return self._database.query(
                f"SELECT {columns} FROM {_SEATS} {joins}"
                f" WHERE started_at >= ? AND started_at < ? AND counts AND {condition} {rest}",
                since,
                until,
                *parameters,
            )

        places = rows(
            "matches.id, started_at, person, rank",
            "",
            "AND typeof(rank) = 'integer' AND datetime(started_at) NOT NULL"
            " ORDER BY started_at, matches.id, seat",
        )
        for (_, started_at), seats in groupby(places, key=lambda row: (row[0], row[1])):
            _rate(season, started_at, {person: rank for _, _, person, rank in seats})
        for person, game, won, played in rows("person, game, sum(won = 1), count(*)", "", "GROUP BY 1, 2"):
            season[person].shares[game, WINS] += Share(won, played)
        for person, game, name, hits, tries in rows(
            "person, game, tallies.name, sum(hits), sum(tries)",
            "JOIN tallies ON (tallies.match_id, tallies.seat) = (matches.id, seats.seat)",
            f"AND {_IS_SOUND} AND typeof(tallies.name) = 'text' GROUP BY 1, 2, 3",
        ):
            season[person].shares[game, name] += Share(hits, tries)
        for person, partner, hits, tries in rows(
            "players.person, other.person, sum(hits), sum(tries)",
            "JOIN partners ON (partners.match_id, partners.seat) = (matches.id, seats.seat)"
            " JOIN seats AS beside ON (beside.match_id, beside.seat) = (matches.id, partner)"
            " JOIN players AS other ON other.id = beside.player_id",
            f"AND {_IS_SOUND} GROUP BY 1, 2",
        ):
            season[person].partners[partner] += Share(hits, tries)
        return dict(season)


def _rate(season: Season, started_at: str, ranks: dict[int, int]) -> None:
    """`ranks` goes by person."""
    if len(ranks) < 2:
        return
    standings = [season[person] for person in ranks]
    before = [[_MODEL.rating(standing.skill, standing.uncertainty)] for standing in standings]
    after = _MODEL.rate(before, ranks=[float(rank) for rank in ranks.values()])
    for standing, (rated,) in zip(standings, after, strict=True):
        standing.skill = rated.mu
        standing.uncertainty = rated.sigma
        standing.ratings.append((started_at, standing.rating))
    for (person, rank), (other, other_rank) in permutations(ranks.items(), 2):
        season[person].meetings[other, (rank < other_rank) - (rank > other_rank)] += 1
