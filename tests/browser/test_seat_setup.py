"""The guided set-up of the seats, over real serial ports."""

from playwright.sync_api import expect

from tablekeeper.app.settings import SettingsFile
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.mats import list_only, plugged_in_mats
from tests.support.readers import CAPTURED_UID
from tests.support.server import server_thread


def lay_at_each(page, mats):
    expect(page.locator(".s-seats li")).to_have_count(len(mats))
    for count, mat in enumerate(mats, 1):
        mat.place(CAPTURED_UID)
        expect(page.locator(".s-done")).to_have_count(count)
        mat.lift(CAPTURED_UID)


def saved():
    return [reader.device for reader in SettingsFile().current.readers.by_seat.values()]


def test_a_card_on_each_mat_sets_up_the_seats_and_later_finds_swapped_cables(
    visit, photograph, tmp_path, monkeypatch
):
    with plugged_in_mats(tmp_path, 3) as (first, second, third):
        list_only([first, second, third], monkeypatch)
        third.terminal.unplug()
        with server_thread() as server:
            page = visit(f"{server.url}/setup")
            page.locator("#seat-guide").click()
            page.locator("#listen").click()
            expect(page.locator(".s-seats li")).to_have_count(2)
            expect(page.locator(".prompt")).to_have_text("Lay any card at the first seat.")
            third.terminal.plug_in()
            expect(page.locator(".s-seats li")).to_have_count(3)
            photograph(page, "seats-guide")
            lay_at_each(page, [third, first, second])
            page.locator("#save").click()
            expect(page.locator("#seats .s-ok")).to_have_count(3)
            assert saved() == [third.name, first.name, second.name]
            first.terminal.unplug()
            expect(page.locator("#seat-1 .s-fault")).to_be_visible()
            first.terminal.plug_in()
            expect(page.locator("#seats .s-ok")).to_have_count(3)
            page.close()

        with server_thread() as server:
            page = visit(f"{server.url}/setup/seats", PHONE, "ja")
            expect(page.locator("#seats .s-ok")).to_have_count(3)
            page.locator("#listen").click()
            lay_at_each(page, [third, second, first])
            photograph(page, "seats-guide-ja")
            page.locator("#save").click()
            expect(page.locator("#stage")).to_contain_text("席2と席3のケーブルが入れ替わっていました。")
            expect(page.locator("#seats .s-ok")).to_have_count(3)
            assert saved() == [third.name, second.name, first.name]
            assert not overflows_sideways(page)
            photograph(page, "seats-swapped-ja")
