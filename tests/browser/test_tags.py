from pathlib import Path

from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread, wait_until

CLEAN = Path(__file__).parent.parent / "tags" / "xactika.csv"


def test_an_owner_goes_from_the_set_up_page_to_an_enrolled_deck(visit):
    with server_thread(bench=True) as server:
        page = visit(f"{server.url}/setup", PHONE)
        expect(page.locator("#test-reader")).to_contain_text("ready")
        page.click("#try-tag")
        page.click("#simulated-tag")
        expect(page.locator("#test-reader")).to_contain_text("The pad read 04:")
        assert not overflows_sideways(page)

        page.click("text=Enrol the cards")
        page.click("text=Enrol card by card")
        page.click("#hand-new")
        expect(page.locator(".t-shown")).to_have_attribute("data-card", "1112")
        assert not overflows_sideways(page)
        page.click("#leave")
        expect(page.locator(".t-total")).to_contain_text("1 of 81")
        wait_until(lambda: server.loop.snapshot.has_working("reader"))

        page.set_input_files("[name=file]", CLEAN)
        page.click("#import-tags button")
        expect(page.locator("#import-problem")).to_contain_text("xactika.csv, line 2: Card 1111 already has")
        page.check("[name=replace]")
        page.click("#import-tags button")
        expect(page.locator("#import-news")).to_contain_text("Tags imported: 81")
        assert not overflows_sideways(page)
