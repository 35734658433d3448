"""Players who stay themselves: namesakes, renames, merges, and removed matches."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tablekeeper.core.errors import InputError
from tablekeeper.records import figures, players
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import Seasons
from tablekeeper.records.selection import EVERYTHING
from tests.records.formats.make import FOLDER
from tests.support.history import csv_rows, dump, header_of, opened_store, wins_by_name, xactika_result
from tests.support.server import application


@pytest.fixture
def store():
    with opened_store() as opened:
        yield opened


@pytest.fixture
def club(store):
    for name in ("田中", "たなか", "田中さん"):
        xactika_result(store, {name: 5, "Ben": 3})
    return store


@pytest.mark.parametrize("pair", [("Ken", "ken"), ("ﾕｷ", "ユキ"), ("Ken", "Ken"), ("A  B", "ａ　ｂ")])
def test_a_new_match_refuses_namesakes_however_it_is_started(pair):
    fields = {"game": "xactika", "players": pair}
    with application() as server:
        answers = [
            server.client.post(path, json=fields | further)
            for path, further in {
                "/api/matches": {"format": 1},
                "/api/matches?table=new": {"format": 1},
                "/page/start": {"mode": "new_table"},
            }.items()
        ]
        assert all("Add an initial" in answer.json()["message"] for answer in answers)
        assert server.client.get("/api/tables").json() == [{"name": "main", "match": None}]


def test_imported_namesakes_are_the_same_two_people_in_every_match(store, tablekeeper):
    xactika_result(store, {"Ken": 5, "ken": 3})
    xactika_result(store, {"ken": 1, "Ken": 7})
    xactika_result(store, {"KEN": 0, "Ben": 8})
    assert wins_by_name(store) == {"KEN": (2, 3), "ken (2)": (0, 2), "Ben": (1, 1)}
    assert tablekeeper("matches", "rename", "ken (2)", "Ken").code == 2
    assert tablekeeper("matches", "rename", "ken (2)", "Kenji").code == 0
    xactika_result(store, {"ken": 1, "Ken": 3, "Kenji": 4})
    assert {name: played for name, (_, played) in wins_by_name(store).items()} == {
        "Ken": 4,
        "Kenji": 3,
        "ken (3)": 1,
        "Ben": 1,
    }


def test_a_folder_of_the_release_counts_its_namesakes_as_two(home):
    shutil.copytree(FOLDER / "1" / "release" / "home", home)
    with closing(sqlite3.connect(home / "tablekeeper.db")) as connection, connection:
        match_id, header = connection.execute(
            "SELECT id, header FROM matches WHERE id IN (SELECT match_id FROM tallies) LIMIT 1"
        ).fetchone()
        names = ["ﾕｷ", "ユキ", "ユキ"]
        changed = json.dumps(json.loads(header) | {"players": names})
        connection.execute("UPDATE matches SET header = ? WHERE id = ?", (changed, match_id))
    with opened_store() as store:
        assert store.load(str(match_id)).match.header.players == tuple(names)
        assert [wins_by_name(store)[name][1] for name in ("ﾕｷ", "ユキ (2)", "ユキ (3)")] == [1, 1, 1]


@pytest.mark.parametrize("saved", ["1", "2"])
def test_an_upgraded_database_has_the_partners_and_progress_of_a_new_one(
    home, saved, monkeypatch, tmp_path, tablekeeper
):
    def partners(store):
        roster = Roster(store.database)
        season = Seasons(store.database).of(EVERYTHING)
        return {
            (roster.find(person).name, other.name): share
            for person, standing in season.items()
            for other, share in figures.partners(standing, roster)
        }

    home.mkdir()
    shutil.copyfile(FOLDER / saved / "tablekeeper.db", home / "tablekeeper.db")
    with opened_store() as store:
        upgraded = partners(store)
        for summary in store.summaries():
            match = store.load(summary.id).match
            assert match.outcome.finished or summary.progress == match.game.chronicle.progress(match.state)
    monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / "new"))
    for path in (FOLDER / saved).glob("*.jsonl"):
        tablekeeper("matches", "import", path)
    with opened_store() as store:
        assert partners(store) == upgraded != {}


def test_merges_add_up_leave_the_log_alone_and_are_undone_in_any_order(club, tablekeeper):
    assert "merged" in tablekeeper("matches", "rename", "田中さん", "たなか").err
    tablekeeper("matches", "rename", "たなか", "田中")
    xactika_result(club, {"田中さん": 2, "Ben": 6})
    assert wins_by_name(club) == {"田中": (3, 4), "Ben": (1, 4)}
    assert json.loads(tablekeeper("matches", "export", 2).out.splitlines()[0])["players"] == ["たなか", "Ben"]
    assert "たなか" not in tablekeeper("matches", "list").out
    assert tablekeeper("matches", "unmerge", "たなか").code == 0
    assert wins_by_name(club) == {"田中": (1, 1), "たなか": (2, 3), "Ben": (1, 4)}
    tablekeeper("matches", "unmerge", "田中さん")
    assert wins_by_name(club)["田中さん"] == (1, 2)
    assert tablekeeper("matches", "unmerge", "田中さん").code == 2


def test_two_spellings_of_one_player_cannot_sit_together(club, tablekeeper):
    tablekeeper("matches", "rename", "たなか", "田中")
    with pytest.raises(InputError, match="count as one player"):
        club.create(header_of("xactika", ("田中", "たなか")))


def test_a_chosen_name_stays_and_the_old_one_means_them_until_it_is_freed(club, tablekeeper):
    tablekeeper("matches", "rename", "ben", "Ben K")
    xactika_result(club, {"ben k": 8, "田中": 0})
    xactika_result(club, {"Ben": 8, "田中": 0})
    assert wins_by_name(club)["Ben K"] == (2, 5)
    with club.database.transaction() as connection:
        players.release_spelling(connection, "Ben")
        with pytest.raises(InputError, match="own name"):
            players.release_spelling(connection, "Ben K")
    xactika_result(club, {"Ben": 8, "Ben K": 0})
    assert (wins_by_name(club)["Ben K"], wins_by_name(club)["Ben"]) == ((2, 6), (1, 1))


def test_undoing_a_merge_gives_back_a_name_that_was_taken_over(club, tablekeeper):
    tablekeeper("matches", "rename", "たなか", "田中")
    tablekeeper("matches", "rename", "田中", "たなか")
    tablekeeper("matches", "unmerge", "たなか")
    assert set(wins_by_name(club)) == {"田中", "たなか", "田中さん", "Ben"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("rename", "田中", "Ben"), "both sat in match 1"),
        (("rename", "Nobody", "Ben"), "no player Nobody"),
        (("rename", "\udcff", "Ben"), "no player"),
        (("rename", "Ben", " "), "1 to 100"),
        (("rename", "Ben", "a\nb"), "1 to 100"),
        (("remove", "9"), "no match 9"),
        (("season", "--from", "3/1"), "not a date"),
        (("list", "--to", "9999-12-31"), "not a date"),
    ],
)
def test_what_cannot_be_done_changes_nothing(club, tablekeeper, words, cause):
    before = dump(club)
    run = tablekeeper("matches", *words)
    assert (run.code, cause in run.err, dump(club)) == (2, True, before)


def test_a_removed_match_is_in_no_list_or_figure_until_it_is_brought_back(club, tablekeeper):
    before = [
        tablekeeper("matches", command).out for command in ("list", "players", "season", "names", "results")
    ]
    trial = xactika_result(club, {"test": 8, "Ben": 0})
    assert tablekeeper("matches", "remove", trial).code == 0
    assert [
        tablekeeper("matches", command).out for command in ("list", "players", "season", "names", "results")
    ] == before
    assert "test" in tablekeeper("matches", "list", "--removed").out
    tablekeeper("matches", "remove", trial, "--undo")
    assert wins_by_name(club)["test"] == (1, 1)


def test_exports_and_backups_carry_names_notes_and_removals(club, tablekeeper, tmp_path, monkeypatch):
    xactika_result(club, {"test": 8, "Ben": 0}, notes=["=雨の日\n二行目"])
    for words in (("rename", "たなか", "田中"), ("rename", "田中", "田中 一郎"), ("remove", 3)):
        tablekeeper("matches", *words)

    def everything():
        return [
            tablekeeper("matches", *words).out
            for words in (["season", "--csv"], ["results"], ["list", "--removed"])
        ]

    expected = everything()
    columns, *rows = csv_rows(expected[1].encode())
    assert [row[columns.index("known_as")] for row in rows[:4:2]] == ["田中 一郎"] * 2
    assert rows[-1][columns.index("notes")] == "'=雨の日 二行目"
    tablekeeper("backup", tmp_path / "club.zip")
    for match_id in range(1, 5):
        tablekeeper("matches", "export", match_id, "--out", tmp_path / f"{match_id}.jsonl")
    monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / "restored"))
    tablekeeper("restore", tmp_path / "club.zip")
    assert everything() == expected
    assert tablekeeper("matches", "unmerge", "たなか").code == 0
    monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / "imported"))
    for match_id in range(1, 5):
        tablekeeper("matches", "import", tmp_path / f"{match_id}.jsonl")
    season, *others = everything()
    assert others == expected[1:]
    assert [row[:5] for row in csv_rows(season.encode())] == [
        row[:5] for row in csv_rows(expected[0].encode())
    ]
