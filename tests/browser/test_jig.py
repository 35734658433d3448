from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread


def test_a_tablet_tests_stickers_pauses_and_opens_the_report(visit, photograph):
    with server_thread(bench=True) as server:
        page = visit(f"{server.url}/jig", PHONE, "ja")
        page.locator('[name="tags"]').fill("2")
        page.locator("#start").click()
        expect(page.locator("#stage")).to_contain_text("1")
        page.locator("#hand-weak").click()
        expect(page.locator("#results .refused")).to_have_count(1)
        photograph(page, "jig-running")
        page.locator("#pause").click()
        page.locator("#resume").click()
        expect(page.locator("#stage")).to_contain_text("2")
        page.locator("#hand-new").click()
        expect(page.locator("#report")).to_be_visible()
        expect(page.locator("#results .t-done")).to_have_count(1)
        photograph(page, "jig-done")
        assert not overflows_sideways(page)
        page.goto(f"{server.url}/jig/reports")
        photograph(page, "jig-reports")
        page.locator('a[href="/jig/reports/001-deck"]').click()
        expect(page.locator("#replace tr")).to_have_count(1)
