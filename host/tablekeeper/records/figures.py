"""Each player's wins and the games' own tallies, over the finished real matches."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from tablekeeper.core.names import folded
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records.database import Database
from tablekeeper.records.match import Match

# Stored like a game's own tallies, under a name that none of them would take.
_WINS = ""
# SQLite keeps a value of any type in any column, and one damaged row must not hide the others.
_IS_SOUND = (
    "(typeof(name), typeof(player), typeof(hits), typeof(tries)) = ('text', 'text', 'integer', 'integer')"
)


@dataclass(frozen=True)
class Share:
    hits: int = 0
    tries: int = 0

    @property
    def percent(self) -> int:
        return round(100 * self.hits / self.tries) if self.tries else 0


@dataclass(frozen=True)
class PlayerFigures:
    name: str
    wins: Share
    tallies: list[Share]


@dataclass(frozen=True)
class GameFigures:
    game: AnyGame
    labels: list[Text]
    players: list[PlayerFigures]


def player_key(name: str) -> str:
    """One person, however the name was typed: in capitals, at full width or with further spaces."""
    return " ".join(folded(name).split())


def record(connection: sqlite3.Connection, match_id: str, match: Match, *, is_real: bool) -> None:
    """Replaces this match's share, since an undo or a correction can come after the end."""
    connection.execute("DELETE FROM tallies WHERE match_id = ?", (match_id,))
    if not (is_real and match.outcome.finished):
        return
    tallies = match.game.tallies(match.state)
    for seat, player in enumerate(match.header.players):
        counts = {tally.name: (tally.hits[seat], tally.tries[seat]) for tally in tallies}
        counts[_WINS] = (seat in match.outcome.winners, 1)
        for name, (hits, tries) in counts.items():
            connection.execute(
                "INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (match.game.name, player_key(player), name, match_id, seat, player, hits, tries),
            )


def tally_labels(game: AnyGame) -> dict[str, Text]:
    blank = game.start(game.seats[0], game.options_model())
    return {tally.name: tally.label for tally in game.tallies(blank)}


def of_all_games(database: Database) -> list[GameFigures]:
    """For the games that have been played, with the most wins first."""
    return [found for game in all_games().values() if (found := _of_game(database, game)).players]


def _of_game(database: Database, game: AnyGame) -> GameFigures:
    rows = database.query(
        f"SELECT * FROM totals WHERE game = ? AND tries > 0 AND {_IS_SOUND} ORDER BY player_key", game.name
    )
    shares = defaultdict(
        Share, {(row["player_key"], row["name"]): Share(row["hits"], row["tries"]) for row in rows}
    )
    tried = {row["name"] for row in rows if row["name"] != _WINS}
    labels = {name: label for name, label in tally_labels(game).items() if name in tried}
    labels |= {name: Text("{name}", name=name) for name in sorted(tried - set(labels))}
    players = [
        PlayerFigures(
            row["player"],
            shares[row["player_key"], _WINS],
            [shares[row["player_key"], name] for name in labels],
        )
        for row in rows
        if row["name"] == _WINS
    ]
    players.sort(key=lambda player: (-player.wins.hits, player.wins.tries))
    return GameFigures(game, list(labels.values()), players)


def by_match(database: Database) -> dict[tuple[str, int, str], Share]:
    """The games' own tallies, by match, seat and name."""
    rows = database.query(
        f"SELECT match_id, seat, name, hits, tries FROM tallies WHERE name != ? AND {_IS_SOUND}", _WINS
    )
    return {(str(match_id), seat, name): Share(hits, tries) for match_id, seat, name, hits, tries in rows}
