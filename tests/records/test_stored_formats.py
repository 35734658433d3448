"""Files that earlier releases saved must keep opening, with nothing lost."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tablekeeper.records.schema import MIGRATIONS
from tests.records.formats.make import FOLDER, facts_of
from tests.support.history import opened_store
from tests.support.server import application

every_format = pytest.mark.parametrize(
    "saved", [FOLDER / str(n + 1) for n in range(len(MIGRATIONS))], ids=lambda path: path.name
)


def facts(saved):
    return json.loads((saved / "facts.json").read_text("utf-8"))


def install(saved, home):
    home.mkdir()
    return shutil.copyfile(saved / "tablekeeper.db", home / "tablekeeper.db")


@every_format
def test_a_saved_database_is_served_and_played_on(saved, home):
    install(saved, home)
    expected = facts(saved)
    with application() as app:
        assert facts_of(app.store) == expected
        for match in expected["matches"]:
            assert app.client.get(f"/history/matches/{match['id']}").status_code == 200
        seq = app.result(expected["on_table"])["seq"]
        assert app.send(expected["on_table"], {"do": "undo"})["seq"] == seq + 1


@every_format
def test_a_saved_backup_restores(saved, home, tablekeeper):
    assert tablekeeper("restore", saved / "backup.zip").code == 0
    with opened_store() as store:
        assert facts_of(store) == facts(saved)
    assert 'language = "ja"' in (home / "settings.toml").read_text()


@every_format
def test_saved_exports_import_and_are_known_again(saved, home, tablekeeper):
    paths = sorted(saved.glob("*.jsonl"))
    assert [tablekeeper("matches", "import", path).code for path in paths] == [0] * len(paths)
    with opened_store() as store:
        assert facts_of(store)["figures"] == facts(saved)["figures"]
    tablekeeper("restore", saved / "backup.zip")
    assert all("nothing was added" in tablekeeper("matches", "import", path).err for path in paths)


@every_format
def test_a_released_migration_has_not_been_edited(saved, home):
    layout = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with closing(sqlite3.connect(install(saved, home))) as old, closing(sqlite3.connect(":memory:")) as new:
        new.executescript("".join(MIGRATIONS[: int(saved.name)]))
        assert old.execute(layout).fetchall() == new.execute(layout).fetchall()
