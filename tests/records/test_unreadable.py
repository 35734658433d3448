"""One damaged record spoils no other."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.history import csv_rows, dump, opened_store, short_header, store_match
from tests.support.server import application
from tests.support.xactika import header

IN_THE_SUMMARY = [
    "UPDATE matches SET header = replace(header, 'players', 'plaxers') WHERE id = {id}",
    "UPDATE matches SET header = CAST(x'ff00fe' AS TEXT) WHERE id = {id}",
    "UPDATE matches SET result = replace(result, 'scores', 'scorez') WHERE id = {id}",
    "UPDATE matches SET result = json_set(result, '$.winners', json('[9]')) WHERE id = {id}",
    "UPDATE matches SET started_at = 'last week' WHERE id = {id}",
    "UPDATE matches SET uuid = 'x' WHERE id = {id}",
]
IN_THE_LOG = [
    "UPDATE entries SET event = replace(event, 'do', 'd0') WHERE match_id = {id} AND seq = 2",
    "UPDATE entries SET at = x'00' WHERE match_id = {id} AND seq = 2",
    "DELETE FROM entries WHERE match_id = {id} AND seq = 1",
]


def damage(home, sql, match_id):
    with opened_store() as store:
        for _ in range(3):
            store_match(store, short_header("xactika"))
    with closing(sqlite3.connect(home / "tablekeeper.db")) as connection, connection:
        connection.execute(sql.format(id=match_id))


@pytest.mark.parametrize("sql", IN_THE_SUMMARY + IN_THE_LOG)
def test_the_commands_work_and_a_backup_keeps_it(home, tablekeeper, tmp_path, sql):
    damage(home, sql, 2)
    listed = tablekeeper("matches", "list")
    assert listed.code == 0 and listed.out.count("unreadable") == (sql in IN_THE_SUMMARY)
    assert {"1", "3"} <= {row[0] for row in csv_rows(tablekeeper("matches", "results").out.encode())}
    exported = tablekeeper("matches", "export", "2")
    assert exported.code == 2 and "Match 2 cannot be read" in exported.err
    assert "unreadable: 2." in tablekeeper("doctor").out
    with opened_store() as store:
        before = dump(store)
    assert [tablekeeper(command, tmp_path / "club.zip").code for command in ("backup", "restore")] == [0, 0]
    with opened_store() as store:
        assert dump(store) == before


def test_a_backup_of_the_whole_match_is_not_lost_to_one_of_the_damaged(home, tablekeeper, tmp_path):
    damage(home, "SELECT {id}", 2)
    tablekeeper("backup", tmp_path / "club.zip")
    whole = (tmp_path / "club.zip").read_bytes()
    damage(home, IN_THE_SUMMARY[0], 2)
    assert tablekeeper("backup", tmp_path / "club.zip").code == 0
    assert (tmp_path / "club.zip.bak").read_bytes() == whole


@pytest.mark.parametrize("match_id", [2, 3], ids=["an old match", "the match on the table"])
@pytest.mark.parametrize("sql", [IN_THE_SUMMARY[0], IN_THE_LOG[0], IN_THE_LOG[2]])
def test_the_pages_work(home, sql, match_id):
    damage(home, sql, match_id)
    with application() as app:
        for address in (
            "/",
            "/new",
            "/history",
            "/history/players",
            "/history/results.csv",
            "/history/matches/1",
            "/tags",
        ):
            assert app.client.get(address).status_code == 200, address
        assert ("cannot be read" in app.client.get("/").text) == (match_id == 3)
        assert ("Its record is damaged" in app.client.get("/history").text) == (sql in IN_THE_SUMMARY)
        assert "cannot be read" in app.client.get(f"/history/matches/{match_id}").text
        assert app.start(header()) == "4"
        assert "cannot be read" not in app.client.get("/").text


@pytest.mark.parametrize(
    "change",
    ["tallies SET hits = 'x'", "tallies SET name = CAST(name AS BLOB)", "seats SET rank = 'x', won = x'00'"],
)
def test_one_players_damaged_figures_hide_no_others(home, tablekeeper, change):
    damage(home, f"UPDATE {change} WHERE seat = 0", None)
    assert "Björn" in tablekeeper("matches", "players").out
    assert "Björn" in tablekeeper("matches", "results").out
