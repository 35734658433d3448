"""Stored matches as transcripts, and as CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from uuid import UUID

from tablekeeper.core import cells
from tablekeeper.core.names import name_key
from tablekeeper.core.words import LANGUAGES, Text, Translator
from tablekeeper.games import all_games
from tablekeeper.games.values import SheetRow
from tablekeeper.records import figures, history
from tablekeeper.records.database import Database
from tablekeeper.records.match import Match
from tablekeeper.records.notes import notes_of
from tablekeeper.records.parsing import Played
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import WINS, Season, Share
from tablekeeper.records.selection import EVERYTHING, Selection
from tablekeeper.records.store import MatchStore, Summary
from tablekeeper.records.transcript import format_transcript

# A program finds a column by its name. The heading is for a reader of another language.
_RESULT_COLUMNS = {
    "match": Text("Match number"),
    "started": Text("Started"),
    "game": Text("Game"),
    "kind": Text("Kind of match"),
    "finished": Text("Played to the end"),
    "seat": Text("Seat, from 0"),
    "player": Text("Name as typed"),
    "score": Text("Scores"),
    "rank": Text("Rank"),
    "winner": Text("Wins"),
}
_LATER_RESULT_COLUMNS = {
    "known_as": Text("Player"),
    "variant": Text("Variant"),
    "counts": Text("Counts in the figures"),
    "notes": Text("Notes"),
}
_SEASON_COLUMNS = {
    "rank": Text("Rank"),
    "player": Text("Player"),
    "rating": Text("Rating"),
    "matches": Text("Matches"),
    "wins": Text("Wins"),
    "other_names": Text("Other spellings"),
}
_ENGLISH = Translator("en")


def transcript_of(store: MatchStore, summary: Summary) -> str:
    entries = store.entries(summary)
    known_as = Roster(store.database).as_known(summary).header.players
    is_as_typed = list(map(name_key, known_as)) == list(map(name_key, summary.header.players))
    played = Played(
        uuid=UUID(summary.uuid),
        started_at=summary.started_at,
        minutes=history.playing_minutes(summary, entries),
        bench=summary.bench,
        known_as=() if is_as_typed else known_as,
        notes=tuple(notes_of(store.database, summary.id).values()),
        removed=summary.removed,
    )
    return format_transcript(summary.header, [entry.event for entry in entries], played)


def score_sheet_csv(match: Match, translator: Translator, names: Sequence[str] = ()) -> bytes:
    """A column for each player, and a row for each line of the sheet. `names` replaces the typed ones."""
    return _csv(
        [
            [translator.say(match.game.title), *(names or match.header.players)],
            *([translator.say(_label_of(row)), *row.points] for row in match.game.sheet(match.state)),
            [translator.say(Text("Total")), *match.outcome.scores],
        ]
    )


def _label_of(row: SheetRow) -> Text:
    """Cells hold bare numbers, so only the label can tell a failure's bonus from pay."""
    return Text("{what} (failed)", what=row.label) if row.ok is False else row.label


def results_csv(
    store: MatchStore, translator: Translator = _ENGLISH, selection: Selection = EVERYTHING
) -> bytes:
    """A row for each player of each match, oldest first."""
    roster = Roster(store.database)
    shares = _shares_by_match(store.database)
    names = sorted({name for _, _, name in shares})
    rows: list[Sequence[object]] = [
        _headings(_RESULT_COLUMNS | _tally_columns(names) | _LATER_RESULT_COLUMNS, translator)
    ]
    for summary in store.summaries(selection=selection)[::-1]:
        header = roster.as_known(summary).header
        variant = (
            translator.say(header.game.chronicle.variant(header.options)) if header.game.chronicle else None
        )
        notes = " / ".join(notes_of(store.database, summary.id).values())
        for seat, row in enumerate(_result_rows(summary, translator)):
            for name in names:
                row += shares.get((summary.id, seat, name), (None, None))
            rows.append([*row, header.players[seat], variant, int(summary.counts), notes])
    return _csv(rows)


def season_csv(season: Season, roster: Roster, translator: Translator = _ENGLISH) -> bytes:
    """The season's table, with the games' own figures."""
    names = sorted({name for standing in season.values() for _, name in standing.shares} - {WINS})
    rows: list[Sequence[object]] = [_headings(_SEASON_COLUMNS | _tally_columns(names), translator)]
    for place in figures.season_table(season, roster):
        player = place.player
        row = [
            place.rank,
            player.name,
            place.rating,
            place.wins.tries,
            place.wins.hits,
            " / ".join(player.all_names[1:]),
        ]
        for name in names:
            total = sum((share for key, share in season[player.id].shares.items() if key[1] == name), Share())
            row += [total.hits, total.tries]
        rows.append(row)
    return _csv(rows)


def _tally_columns(names: Sequence[str]) -> dict[str, Text]:
    labels = {
        name: label for game in all_games().values() for name, label in figures.tally_labels(game).items()
    }
    columns = {}
    for name in names:
        columns[name] = labels.get(name, Text("{name}", name=name))
        columns[f"{name}_of"] = Text("{what}: attempts", what=columns[name])
    return columns


def _headings(columns: Mapping[str, Text], translator: Translator) -> list[str]:
    return list(columns) if translator.language == "en" else list(map(translator.say, columns.values()))


def _shares_by_match(database: Database) -> dict[tuple[str, int, str], tuple[int, int]]:
    """The games' own tallies, by match, seat and name."""
    rows = database.query(
        "SELECT match_id, seat, name, hits, tries FROM tallies"
        " WHERE (typeof(name), typeof(hits), typeof(tries)) = ('text', 'integer', 'integer')"
    )
    return {(str(match_id), seat, name): (hits, tries) for match_id, seat, name, hits, tries in rows}


def is_transcript(data: bytes) -> bool:
    """Only an export, as opposed to a transcript that someone has typed, has a UUID."""
    header = data.partition(b"\n")[0]
    return header.startswith(b'{"format": ') and b'"played": {"uuid": ' in header


def is_score_sheet(data: bytes) -> bool:
    titles = (Translator(language).say(game.title) for game in all_games().values() for language in LANGUAGES)
    return any(data.startswith(_csv([[title, None]]).rstrip()) for title in titles)


def is_results(data: bytes) -> bool:
    return _begins_with(data, _RESULT_COLUMNS)


def is_season(data: bytes) -> bool:
    return _begins_with(data, _SEASON_COLUMNS)


def _begins_with(data: bytes, columns: Mapping[str, Text]) -> bool:
    return any(data.startswith(_csv([_headings(columns, Translator(each))]).rstrip()) for each in LANGUAGES)


def _result_rows(summary: Summary, translator: Translator) -> Iterator[list[object]]:
    result = summary.result
    started = summary.started_at.astimezone().replace(tzinfo=None, microsecond=0)
    game = summary.header.game
    if translator.language == "en":
        what = [game.name, "bench" if summary.bench else "real"]
    else:
        kind = Text("bench match") if summary.bench else Text("real match")
        what = [translator.say(game.title), translator.say(kind)]
    shared = [int(summary.id), started, *what, int(result["finished"])]
    for seat, (name, rank) in enumerate(zip(summary.header.players, history.ranks(summary), strict=True)):
        standing = [rank, int(seat in result["winners"])] if result["finished"] else [None, None]
        yield [*shared, seat, name, result["scores"][seat], *standing]


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [cells.as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig")
