"""Limits hold, and what is within one limit is within the next."""

import json
import tracemalloc

import pytest
import tomlkit

from tablekeeper.core.files import MEGABYTE
from tablekeeper.games.values import Refusal, Undo
from tablekeeper.tags import importing
from tests.support.history import HTTP, opened_store, short_header, store_match
from tests.support.server import application
from tests.support.xactika import header


@pytest.mark.parametrize("part", ["a.", '"a" . ', "'#'."])
@pytest.mark.parametrize("words", ["editions add FILE", "jig run --reader bench --limits FILE", "tags scan"])
def test_a_toml_key_without_end_is_refused_in_little_memory(tablekeeper, home, words, part):
    home.mkdir()
    arguments = [home / "settings.toml" if word == "FILE" else word for word in words.split()]
    tablekeeper(*arguments)
    (home / "settings.toml").write_text(part * 14_000 + "a = 1\n")
    tracemalloc.start()
    done = tablekeeper(*arguments)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert done.code == 2 and "too many dots" in done.err and peak_bytes < 10 * MEGABYTE


def test_json_of_any_depth_is_refused():
    with application() as app:
        match_id = app.start(header())
        for depth in [40, 300, *range(900, 1000, 7), 20_000]:
            deep = "[" * depth + "]" * depth
            start = f'"game": "xactika", "players": ["A", "B"], "options": {{"x": {deep}}}'
            bodies = {
                "/api/matches": f'{{"format": 1, {start}}}',
                f"/api/matches/{match_id}/events": f'{{"do": "play", "card": {deep}}}',
                "/page/start": f"{{{start}}}",
            }
            for address, body in bodies.items():
                assert 400 <= app.client.post(address, content=body).status_code < 500, (address, depth)


def test_a_deck_holds_no_more_than_its_export_can_bring_back(tablekeeper, tmp_path, monkeypatch):
    def load(numbers, *options):
        rows = "".join(f"04:00:00:00:00:{number // 256:02X}:{number % 256:02X},1111\n" for number in numbers)
        (tmp_path / "tags.csv").write_text(f"uid,card\n{rows}")
        return tablekeeper(
            "tags", "import", tmp_path / "tags.csv", "--game", "xactika", "--several", *options
        )

    assert [load(range(6000)).code, load(range(6000, 11_000)).code] == [0, 0]
    (tmp_path / "all.csv").write_text(tablekeeper("tags", "export", "--game", "xactika").out)
    assert (
        "Already there: 11000" in tablekeeper("tags", "import", tmp_path / "all.csv", "--game", "xactika").out
    )
    monkeypatch.setattr(importing, "MOST_ROWS", 11_000)
    assert "too many for its own export" in load([11_000]).err


def test_a_match_holds_no_more_than_its_export_can_bring_back(monkeypatch):
    with opened_store() as store:
        stored = store_match(store, short_header("xactika"))
        monkeypatch.setattr("tablekeeper.records.store.MOST_EVENTS", stored.match.seq)
        with pytest.raises(Refusal, match="too_long"):
            store.append(stored, [Undo()], HTTP)


def test_the_largest_edition_is_saved_played_exported_and_imported(tablekeeper, tmp_path, monkeypatch):
    floors = [{"resident": "家" * 100, "space": space, "bonus_draws": 0} for space in range(1, 101)]
    cards = [{"card": f"{n:03}" + "箱" * 97, "pay": 1, "pieces": [f"{n:03}" + "椅" * 97]} for n in range(200)]
    edition = {"name": "Large", "floors": floors, "furniture": cards}
    (tmp_path / "large.toml").write_text(tomlkit.dumps({"format": 1, "game": "packen-wirs", **edition}))
    assert tablekeeper("editions", "add", tmp_path / "large.toml").code == 0
    start = {"game": "packen-wirs", "players": ["Aki", "Ben", "Cho"], "options": {"edition": edition}}
    with application() as app:
        assert app.client.post("/page/start", content=json.dumps(start)).status_code == 200
        assert app.client.post("/api/matches", content=json.dumps({"format": 1, **start})).status_code == 201
    assert tablekeeper("matches", "export", "1", "--out", tmp_path / "match.jsonl").code == 0
    monkeypatch.setenv("TABLEKEEPER_HOME", str(tmp_path / "elsewhere"))
    assert tablekeeper("matches", "import", tmp_path / "match.jsonl").code == 0
