"""Exports, and importing them again."""

import json

import pytest

from tablekeeper.core.words import Translator
from tablekeeper.games import all_games
from tablekeeper.games.values import Undo
from tablekeeper.records import exports, figures, parsing
from tablekeeper.records.match import Match
from tests.support import xactika
from tests.support.history import (
    HTTP,
    csv_rows,
    dump,
    header_of,
    jsonl,
    opened_store,
    parsed,
    short_header,
    store_match,
    whole_match,
)

HEADER = short_header("xactika")


@pytest.fixture
def export(tablekeeper, tmp_path):
    def to_file(match_id="1", name="match.jsonl"):
        assert tablekeeper("matches", "export", match_id, "--out", tmp_path / name).code == 0
        return tmp_path / name

    return to_file


@pytest.fixture
def move_to(monkeypatch, tmp_path):
    """Goes to another machine."""
    return lambda name: monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / name))


def stored_state():
    with opened_store() as store:
        return dump(store)


@pytest.mark.parametrize("game", all_games())
def test_an_export_replays_and_comes_back_the_same_with_its_date(tablekeeper, export, move_to, game):
    header = short_header(game, ("Aki\u2028\x9b", "\ufeffBjörn", "千夏"))
    events = [*whole_match(header), Undo(), whole_match(header)[-1]]
    with opened_store() as store:
        match = store_match(store, header, events).match
        with store.database.transaction() as connection:
            connection.execute("UPDATE matches SET started_at = '2024-05-06T10:00:00+00:00'")
            connection.execute("UPDATE entries SET at = '2024-05-06T10:37:00+00:00'")
        counted = figures.of_all_games(store.database)
    path = export()
    first, *others = map(json.loads, path.read_text().splitlines())
    assert others == [parsing.event_as_json(event) for event in events]
    assert (first["played"]["started_at"], first["played"]["minutes"]) == ("2024-05-06T10:00:00Z", 37)
    assert json.loads(tablekeeper("replay", path, "--json").out) == match.result(refused=[])

    move_to("elsewhere")
    assert tablekeeper("matches", "import", path).out == "1\n"
    assert tablekeeper("matches", "export", 1).out == path.read_text()
    with opened_store() as store:
        assert figures.of_all_games(store.database) == counted != []
        assert store.current_id() is None


def test_a_bench_match_does_not_come_back_real(tablekeeper, export, move_to):
    with opened_store() as store:
        store_match(store, HEADER, bench=True)
    path = export()
    move_to("elsewhere")
    tablekeeper("matches", "import", path)
    with opened_store() as store:
        assert store.load("1").bench
        assert figures.of_all_games(store.database) == []


def test_a_match_is_known_again_with_or_without_its_uuid(tablekeeper, export, move_to, tmp_path):
    with opened_store() as store:
        store_match(store, HEADER)
    exported = export()
    plain = tmp_path / "plain.jsonl"
    plain.write_text(jsonl(HEADER.as_json(), *map(parsing.event_as_json, whole_match(HEADER))), "utf-16")
    for place, order in {
        "home": [plain, exported],
        "b": [plain, plain],
        "c": [exported, plain],
    }.items():
        move_to(place)
        runs = [tablekeeper("matches", "import", path) for path in order]
        assert {(run.code, run.out) for run in runs} == {(0, "1\n")}
        assert "here already" in runs[-1].err
        assert len(stored_state()["matches"]) == 1


def test_two_evenings_that_went_the_same_way_are_two_matches(tablekeeper, export, move_to):
    with opened_store() as store:
        ids = [store_match(store, HEADER).id for _ in range(2)]
    paths = [export(match_id, f"{match_id}.jsonl") for match_id in ids]
    move_to("elsewhere")
    assert [tablekeeper("matches", "import", path).out for path in paths] == ["1\n", "2\n"]


def test_a_match_finished_elsewhere_is_continued_but_not_while_on_the_table(tablekeeper, export, move_to):
    events = whole_match(HEADER)
    with opened_store() as store:
        store_match(store, HEADER, events[:20])
    half = export(name="half.jsonl")
    move_to("elsewhere")
    tablekeeper("matches", "import", half)
    with opened_store() as store:
        finished = store.append(store.load("1"), events[20:], HTTP).match
    whole = export()
    assert "nothing was added" in tablekeeper("matches", "import", half).err

    move_to("home")
    refused = tablekeeper("matches", "import", whole)
    assert refused.code == 2 and "on the table" in refused.err
    with opened_store() as store:
        store.create(HEADER)
        assert "newer entries were added" in tablekeeper("matches", "import", whole).err
        assert store.summary("1").result == store.load("1").match.result() == finished.result()
        assert figures.of_all_games(store.database) != []


def test_a_match_that_went_two_ways_is_refused_with_a_fix_that_works(tablekeeper, export):
    with opened_store() as store:
        store_match(store, HEADER)
    path = export()
    before = stored_state()
    first, *others = map(json.loads, path.read_text().splitlines())
    path.write_text(jsonl(first, others[0], xactika.UNDO))
    refused = tablekeeper("matches", "import", path)
    assert refused.code == 2 and 'remove "uuid"' in refused.err and stored_state() == before
    del first["played"]["uuid"]
    path.write_text(jsonl(first, others[0], xactika.UNDO))
    assert tablekeeper("matches", "import", path).out == "2\n"


def test_refused_lines_stop_an_import_unless_they_are_to_be_skipped(tablekeeper, tmp_path):
    path = tmp_path / "typed.jsonl"
    path.write_text(jsonl(xactika.header(variant="bid"), xactika.START, *xactika.bids(9, 2)))
    refused = tablekeeper("matches", "import", path)
    assert refused.code == 1 and "typed.jsonl, line 3" in refused.err and stored_state()["matches"] == []
    assert "skipped: 1" in tablekeeper("matches", "import", path, "--skip-refused").err
    assert [row[2] for row in stored_state()["entries"]] == [
        '{"do": "start_round"}',
        '{"do": "bid", "tricks": 2}',
    ]


@pytest.mark.parametrize(
    "played",
    [
        [],
        {"uuid": "7"},
        {"started_at": "2024-05-06 10:00"},
        {"started_at": "0001-01-01T00:00:00+09:00"},
        {"minutes": 10**30},
        {"bench": "no"},
        {"real": True},
    ],
)
def test_a_bad_played_field_is_named(tablekeeper, tmp_path, played):
    path = tmp_path / "typed.jsonl"
    path.write_text(jsonl({**xactika.header(), "played": played}))
    run = tablekeeper("matches", "import", path)
    assert run.code == 2 and 'line 1: "played' in run.err


def test_too_long_a_match_is_not_imported(tablekeeper, tmp_path, monkeypatch):
    monkeypatch.setattr("tablekeeper.records.importing.MOST_EVENTS", 2)
    path = tmp_path / "long.jsonl"
    codes = []
    for events in ([xactika.START, xactika.UNDO, xactika.START], [xactika.START, xactika.UNDO]):
        path.write_text(jsonl(xactika.header(), *events))
        codes.append(tablekeeper("matches", "import", path).code)
    assert codes == [2, 0] and len(stored_state()["matches"]) == 1


def test_the_csv_files_hold_scores_as_numbers_behind_a_byte_order_mark(tablekeeper):
    header = header_of("xactika", variant="bid", rounds=1)
    events, scores = xactika.honest_match(1, 3, 1, "bid")
    with opened_store() as store:
        store_match(store, header, parsed(header, events))
        store_match(store, header, parsed(header, events[:1]), bench=True)
    sheet, results = (
        tablekeeper("matches", *words).out.encode() for words in (["export", 1, "--csv"], ["results"])
    )
    assert sheet.startswith(b"\xef\xbb\xbf") and results.startswith(b"\xef\xbb\xbf") and min(scores) < 0
    assert csv_rows(sheet) == [
        ["Xactika", *header.players],
        ["Round 1", *map(str, scores)],
        ["Total", *map(str, scores)],
    ]
    columns, *rows = csv_rows(results)
    table = {column: [row[index] for row in rows] for index, column in enumerate(columns)}
    assert table["player"] == [*header.players] * 2
    assert table["score"] == [*map(str, scores), "0", "0", "0"]
    assert table["kind"] == ["real"] * 3 + ["bench"] * 3
    assert table["winner"] == [*(str(int(score == max(scores))) for score in scores), "", "", ""]
    assert table["exact_bids"] == [*(str(int(score >= 0)) for score in scores), "", "", ""]


def cell_of(name):
    return csv_rows(
        exports.score_sheet_csv(Match.begin(header_of("xactika", (name, "B"))), Translator("en"))
    )[0][1]


@pytest.mark.parametrize(
    "name", ["=1+1", "+81", "-x", "@SUM(A1)", " =1", "＝1", "007", "1/2", "１２", "True", "Mar 3", "#N/A"]
)
def test_a_name_that_a_spreadsheet_would_interpret_stays_text(name):
    assert cell_of(name) == f"'{name}"


@pytest.mark.parametrize("name", ["千夏", 'Jo "Ace", Jr', "May", "Jun", "Player 1", "Mary-Ann", "a;b"])
def test_an_ordinary_name_is_left_alone(name):
    assert cell_of(name) == name


def test_a_name_cannot_begin_another_cell_or_row():
    assert [cell_of(name) for name in ("a;=1+1", "a\n=1", "\t=1")] == ["a;'=1+1", "a =1", "' =1"]


def test_equal_sheets_of_different_evenings_are_all_kept_once(tablekeeper, tmp_path):
    evenings = [
        {},
        {"started_at": "2026-05-01T19:00:00Z"},
        {"started_at": "2026-05-08T19:00:00Z"},
        {"uuid": "6d0c1f52-7a0e-4b5c-9c57-000000000001"},
        {"uuid": "6d0c1f52-7a0e-4b5c-9c57-000000000002", "started_at": "2026-05-08T19:00:00Z"},
    ]
    events = list(map(parsing.event_as_json, whole_match(HEADER)))
    for said in ("was imported", "here already"):
        for number, played in enumerate(evenings, 1):
            (tmp_path / "sheet.jsonl").write_text(jsonl(HEADER.as_json() | {"played": played}, *events))
            run = tablekeeper("matches", "import", tmp_path / "sheet.jsonl")
            assert run.out == f"{number}\n" and said in run.err


@pytest.mark.parametrize(
    "text",
    [
        '{"games": [{"id": 1}], "players": [], "plays": [{"game": 1}]}',
        "Date,Game,Winner\n",
        "<plays/>",
        '{\n "plays": []\n}',
    ],
)
def test_another_apps_file_is_told_what_it_is_not(tablekeeper, tmp_path, text):
    (tmp_path / "export.json").write_text(text)
    run = tablekeeper("matches", "import", tmp_path / "export.json")
    assert run.code == 2 and "not a tablekeeper transcript" in run.err
