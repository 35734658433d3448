"""A season, laid out for reading: its table, each game's figures, and one player's record."""

from dataclasses import dataclass

from tablekeeper.core.names import name_key
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records.database import Database
from tablekeeper.records.roster import Player, Roster
from tablekeeper.records.season import WINS, Season, Seasons, Share, Standing
from tablekeeper.records.selection import EVERYTHING


@dataclass(frozen=True)
class Place:
    """A row of the season's table. Equal ratings share a rank."""

    rank: int
    player: Player
    rating: int
    wins: Share


@dataclass(frozen=True)
class PlayerFigures:
    id: int
    name: str
    wins: Share
    tallies: list[Share]


@dataclass(frozen=True)
class GameFigures:
    game: AnyGame
    # By the tallies' stored names.
    labels_by_name: dict[str, Text]
    players: list[PlayerFigures]

    @property
    def labels(self) -> list[Text]:
        return list(self.labels_by_name.values())


@dataclass(frozen=True)
class HeadToHead:
    """In how many matches the player finished so against another."""

    other: Player
    ahead: int
    level: int
    behind: int


def season_table(season: Season, roster: Roster) -> list[Place]:
    places: list[Place] = []
    by_rating = sorted(_by_name(season, roster), key=lambda pair: -pair[1].rating)
    for rank, (player, standing) in enumerate(by_rating, 1):
        is_tied = bool(places) and places[-1].rating == standing.rating
        places.append(Place(places[-1].rank if is_tied else rank, player, standing.rating, standing.wins))
    return places


def by_game(season: Season, roster: Roster) -> list[GameFigures]:
    """For the games that have been played, with the most wins first."""
    named = _by_name(season, roster)
    return [found for game in all_games().values() if (found := _of_game(named, game)).players]


def of_all_games(database: Database) -> list[GameFigures]:
    return by_game(Seasons(database).of(EVERYTHING), Roster(database))


def head_to_head(standing: Standing, roster: Roster) -> list[HeadToHead]:
    """Those who were met most often come first."""
    others = filter(None, map(roster.find, sorted({other for other, _ in standing.meetings})))
    found = [
        HeadToHead(other, *(standing.meetings[other.id, sign] for sign in (1, 0, -1))) for other in others
    ]
    return sorted(found, key=lambda each: -(each.ahead + each.level + each.behind))


def partners(standing: Standing, roster: Roster) -> list[tuple[Player, Share]]:
    """The best first. One more success and one more failure are assumed, so that 9 of 10 beats 1 of 1."""
    found = [(other, share) for person, share in standing.partners.items() if (other := roster.find(person))]
    return sorted(found, key=lambda pair: (-(pair[1].hits + 1) / (pair[1].tries + 2), -pair[1].tries))


def tally_labels(game: AnyGame) -> dict[str, Text]:
    blank = game.start(game.seats[0], game.options_model())
    return {tally.name: tally.label for tally in game.tallies(blank)}


def _by_name(season: Season, roster: Roster) -> list[tuple[Player, Standing]]:
    found = [(player, standing) for person, standing in season.items() if (player := roster.find(person))]
    return sorted(found, key=lambda pair: name_key(pair[0].name))


def _of_game(named: list[tuple[Player, Standing]], game: AnyGame) -> GameFigures:
    played = [(player, standing.shares) for player, standing in named if (game.name, WINS) in standing.shares]
    tried = {
        name
        for _, shares in played
        for (of_game, name), share in shares.items()
        if of_game == game.name and name != WINS and share.tries
    }
    labels = {name: label for name, label in tally_labels(game).items() if name in tried}
    labels |= {name: Text("{name}", name=name) for name in sorted(tried - set(labels))}
    players = [
        PlayerFigures(
            player.id,
            player.name,
            shares[game.name, WINS],
            [shares.get((game.name, name), Share()) for name in labels],
        )
        for player, shares in played
    ]
    players.sort(key=lambda player: (-player.wins.hits, player.wins.tries))
    return GameFigures(game, labels, players)
