import pytest
from playwright.sync_api import expect

from tablekeeper.games import all_games
from tablekeeper.games.values import Undo
from tablekeeper.records.store import Source
from tests.support import xactika
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.history import HTTP, jpeg, jsonl, short_header, whole_match


@pytest.fixture
def finished(server):
    """A match of each game, each with an undone entry that has a picture. The last is on the table."""
    store = server.store
    for game in all_games():
        header = short_header(game, ("Aki", "Björn", "千夏", "Maximiliane Oberhuber"))
        events = whole_match(header)
        stored = store.append(store.create(header), events[:2], Source("camera"), jpeg())
        stored = store.append(stored, [Undo(), *events[1:]], HTTP)
    server.client.post(f"/api/matches/{stored.id}/resume")
    return stored


def test_a_replay_and_a_rematch_by_keyboard_alone(server, finished, visit, photograph):
    page = visit(f"{server.url}/history")
    photograph(page, "history-list")
    page.locator(".h-match > a").first.press("Enter")
    expect(page.locator(".chart")).to_be_visible()
    photograph(page, "history-match")
    page.get_by_role("link", name="Replay step by step").press("Enter")
    page.wait_for_url("**/replay")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#step-said")).to_contain_text("from the camera")
    expect(page.locator(".h-judged img")).to_have_js_property("naturalWidth", 160)
    page.locator("#step-on").press("Enter")
    expect(page.locator("#step-said")).to_contain_text("Undone")
    photograph(page, "history-replay")
    page.locator("#autoplay").press("Enter")
    expect(page.locator("#step-said")).not_to_contain_text("Step 3 of")
    page.locator("#step").press("End")
    expect(page.locator("#board .winner")).to_be_visible()

    page.get_by_role("link", name="Back").press("Enter")
    page.wait_for_url(f"**/matches/{finished.id}")
    page.get_by_role("button", name="Rematch").press("Enter")
    expect(page.locator("#live")).to_have_attribute("data-seq", "0")
    assert server.loop.snapshot.stored.match.header == finished.match.header


def test_the_history_fits_a_phone_in_japanese_and_imports_a_file(
    server, finished, visit, photograph, tmp_path
):
    page = visit(f"{server.url}/history", PHONE, "ja")
    matches = [f"/matches/{n + 1}{part}" for n in range(len(all_games())) for part in ("", "/replay?step=40")]
    for number, path in enumerate(["", "/players", *matches, "/files"]):
        page.goto(f"{server.url}/history{path}")
        photograph(page, f"history-phone-{number}")
        assert not overflows_sideways(page), path

    path = tmp_path / "昔の対戦.jsonl"
    path.write_text(jsonl(xactika.header(variant="bid"), xactika.START, *xactika.bids(9)), "utf-8")
    page.locator("[type=file]").set_input_files(path)
    page.get_by_role("button", name="取り込む").tap()
    expect(page.locator("#import-problem")).to_contain_text("昔の対戦.jsonl の 3 行目")
    page.get_by_label("ルールに合わない行は飛ばす").check()
    page.get_by_role("button", name="取り込む").tap()
    expect(page.get_by_role("status")).to_contain_text("対戦を取り込みました")
    page.get_by_role("button", name="再開").tap()
    expect(page.locator("#live")).to_have_attribute("data-seq", "1")
