"""Which edition and options a table most likely means: those last played, or else the owner's edition."""

from tablekeeper.editions import shelf
from tablekeeper.editions.document import Edition, default_edition
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Record
from tablekeeper.records.store import MatchStore


def editions_of(store: MatchStore, game: AnyGame) -> list[Edition]:
    """The likeliest comes first: the one played last, then the owner's own, then the game's default."""
    if game.editions is None:
        return []
    saved = [each.edition for each in shelf.saved_editions() if each.edition and each.edition.game is game]
    offered = [*saved, default_edition(game.name)]
    played = store.last_played(game.name)
    if played is None:
        return offered
    last = Edition(game, getattr(played.header.options, game.editions.option))
    # By name, since it may have been corrected since.
    first = next((edition for edition in offered if edition.name == last.name), last)
    return [first, *(edition for edition in offered if edition is not first)]


def likeliest_options(store: MatchStore, game: AnyGame) -> Record:
    played = store.last_played(game.name)
    options: Record = played.header.options if played else game.options_model()
    if game.editions is None:
        return options
    return options.model_copy(update={game.editions.option: editions_of(store, game)[0].record})
