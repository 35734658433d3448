"""The players as they are known now. `players` changes them."""

from collections import defaultdict
from dataclasses import dataclass, replace

from tablekeeper.core.names import name_key
from tablekeeper.records.database import Database
from tablekeeper.records.players import NAMESAKE_MARK
from tablekeeper.records.store import Summary

_RECENT_MATCHES = 100


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    # Of the records that have been merged into this one, their own names. Each can be split off again.
    merged: tuple[str, ...]
    # Any further names that mean this player.
    spellings: tuple[str, ...]

    @property
    def all_names(self) -> tuple[str, ...]:
        return self.name, *self.merged, *self.spellings


class Roster:
    """As it was when it was made."""

    def __init__(self, database: Database) -> None:
        self._database = database
        # The spellings first, so that each one's record is among those read.
        spellings = database.query(
            "SELECT * FROM spellings WHERE NOT instr(key, ?) ORDER BY rowid", NAMESAKE_MARK
        )
        records = database.query("SELECT * FROM players ORDER BY id")
        self._person_of = {record["id"]: record["person"] for record in records}
        merged = defaultdict(list)
        others = defaultdict(list)
        for record in records:
            if record["merged_into"]:
                merged[record["person"]].append(str(record["name"]))
        own_keys = {name_key(str(record["name"])) for record in records}
        for row in spellings:
            if row["key"] not in own_keys:
                others[self._person_of[row["player_id"]]].append(str(row["spelling"]))
        self._people = {
            person: Player(person, str(record["name"]), tuple(merged[person]), tuple(others[person]))
            for record in records
            if (person := record["id"]) == record["person"]
        }

    def find(self, record: int) -> Player | None:
        """A record that has been merged leads to the one that it is now part of."""
        return self._people.get(self._person_of.get(record, 0))

    def everyone(self) -> list[Player]:
        """Those who have sat in a match that is not removed, by name."""
        rows = self._database.query(
            "SELECT DISTINCT person FROM players WHERE EXISTS (SELECT 1 FROM seats"
            " JOIN matches ON matches.id = match_id WHERE player_id = players.id AND NOT removed)"
        )
        return sorted(
            filter(None, (self.find(row[0]) for row in rows)), key=lambda player: name_key(player.name)
        )

    def regulars(self, most: int) -> list[Player]:
        """Those who have played most of late, by name, so that each keeps their place on the form."""
        rows = self._database.query(
            "SELECT person FROM seats JOIN players ON id = player_id WHERE match_id IN"
            " (SELECT id FROM matches WHERE NOT removed AND NOT bench ORDER BY id DESC LIMIT ?)"
            " GROUP BY person ORDER BY count(*) DESC, max(match_id) DESC LIMIT ?",
            _RECENT_MATCHES,
            most,
        )
        return sorted(
            filter(None, (self.find(row[0]) for row in rows)), key=lambda player: name_key(player.name)
        )

    def seated_in(self, summary: Summary) -> list[Player]:
        """By seat. A bench match has nobody."""
        rows = self._database.query(
            "SELECT player_id FROM seats WHERE match_id = ? ORDER BY seat", summary.id
        )
        seated = [player for row in rows if (player := self.find(row[0]))]
        return seated if len(seated) == len(summary.header.players) else []

    def as_known(self, summary: Summary) -> Summary:
        """With the players' present names. It is for showing, and never for the log."""
        names = tuple(player.name for player in self.seated_in(summary)) or summary.header.players
        return replace(summary, header=replace(summary.header, players=names))
