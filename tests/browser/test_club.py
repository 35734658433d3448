"""The organiser's pages: the regulars, a merge, the season, and the evening's report."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import DESKTOP, PHONE, overflows_sideways
from tests.support.history import HTTP, header_of, jpeg, store_match, whole_match, xactika_result

MEMBERS = ("田中", "そんちょう", "Michelle", "山田花子")


def an_evening(store):
    for day in range(1, 9):
        tricks = dict(zip(MEMBERS[day % 3 :] + MEMBERS[: day % 3], (4, 2, 1, 1), strict=True))
        xactika_result(store, tricks, f"2025-0{day}-15T12:00:00Z")
    xactika_result(store, {"たなか": 6, "Ben": 2}, "2025-09-15T12:00:00Z")
    store_match(store, header_of("xactika", MEMBERS, variant="bid", rounds=4))
    header = header_of("packen-wirs", MEMBERS)
    stored = store.create(header)
    for event in whole_match(header):
        stored = store.append(stored, [event], HTTP, jpeg() if event.do == "deliver" else None)
    return stored


def test_the_regulars_are_seated_in_one_tap_each(server, visit, photograph):
    xactika_result(server.store, dict(zip(MEMBERS, (4, 2, 1, 1), strict=True)))
    page = visit(server.url, PHONE)
    photograph(page, "regulars")
    page.get_by_role("button", name="Empty the seats").click()
    for name in ("山田花子", "Michelle", "田中", "Michelle"):
        page.get_by_role("button", name=name).click()
    page.get_by_role("button", name="Keep score").click()
    expect(page.locator("#live")).to_be_visible()
    assert server.loop.snapshot.stored.match.header.players == ("山田花子", "田中")


@pytest.mark.parametrize(("screen", "language"), [(DESKTOP, "en"), (PHONE, "ja")], ids=["desktop", "phone"])
def test_a_merge_a_note_and_a_report(server, visit, photograph, screen, language):
    last = an_evening(server.store)

    def look(name):
        photograph(page, f"club-{name}-{language}")
        assert not overflows_sideways(page)

    page = visit(f"{server.url}/history/players", screen, language)
    page.on("dialog", lambda dialog: dialog.accept())
    expect(page.locator("#season tbody tr")).to_have_count(6)
    look("season")
    page.locator("#season").get_by_role("link", name="たなか").click()
    page.locator("#merge select").select_option("田中")
    page.locator("#merge button").click()
    expect(page.locator("h1")).to_have_text("田中")
    expect(page.locator("#head-to-head")).to_contain_text("Ben")
    look("player")
    page.locator("[data-post$=unmerge]").click()
    expect(page.locator("#head-to-head")).not_to_contain_text("Ben")

    page.goto(f"{server.url}/history/matches/{last.id}")
    page.locator("#notes textarea").fill("そんちょうの箸さばきが光った。")
    page.locator("#notes form button").click()
    expect(page.locator(".h-note")).to_be_visible()
    look("match")
    page.goto(f"{server.url}/history")
    page.locator(".h-filters summary").click()
    look("list")
    page.locator(".h-evening a").first.click()
    expect(page.locator(".h-report section")).to_have_count(2)
    look("report")
    page.locator("#initials").click()
    expect(page.locator(".h-note")).to_have_text("S.の箸さばきが光った。")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
    page.locator("#copy").click()
    expect(page.locator("#copy")).to_contain_text("✓")
