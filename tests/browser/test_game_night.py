import pytest
from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread, wait_until
from tests.support.xactika import SCAN, bids, deal, header, moves

# The server takes a request that a proxy passed on for one from another machine.
ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}


@pytest.mark.parametrize(
    ("language", "who", "cube"), [("en", "You are Ben", "cube"), ("ja", "あなたはBen", "立方体")]
)
def test_a_phone_takes_a_seat_bids_calls_and_sees_its_own_hand(visit, photograph, language, who, cube):
    with server_thread(lan=True) as server:
        match_id = server.start(header(variant="bid"))
        table = visit(server.url, language=language)
        expect(table.locator("svg.qr")).to_be_visible()
        photograph(table, f"invitation-{language}")
        link = f"{server.url}/join/{server.hosted.seats.joining.code()}"
        phone = visit(link, PHONE, language, extra_http_headers=ELSEWHERE)
        photograph(phone, f"join-{language}")
        phone.get_by_role("button", name="Ben").click()
        expect(phone.locator(".toolbar")).to_contain_text(who)
        server.send(match_id, SCAN, *deal("3121", "3333 3211 2222", "3111"), *bids(1))
        phone.get_by_role("button", name="4", exact=True).click()
        expect(table.locator(".x-count").nth(1)).to_have_text("0 / 4")
        server.send(match_id, *bids(1), *moves("3121 ball"))
        expect(phone.locator(".x-hand .face:not(.barred)")).to_have_count(2)
        expect(table.locator(".x-hand")).to_have_count(0)
        photograph(phone, f"hand-{language}")
        assert not overflows_sideways(phone)
        server.send(match_id, *moves("3333 3111 2222"))
        phone.reload()
        phone.get_by_role("button", name=f"{cube} ×2", exact=True).click()
        expect(table.locator(".x-call")).to_contain_text(cube)


def test_a_virtual_hand_is_on_its_owners_phone_only_and_is_played_from_there(visit, photograph):
    with server_thread(lan=True, bench=True) as server:
        server.send(server.start(header()), {"do": "start_round"})
        table = visit(server.url)
        stranger = visit(server.url, PHONE, extra_http_headers=ELSEWHERE)
        expect(stranger.locator(".yours")).to_contain_text("To take a seat, scan")
        expect(table.locator(".pile button")).to_have_count(8)
        phone = visit(
            f"{server.url}/join/{server.hosted.seats.joining.code()}", PHONE, extra_http_headers=ELSEWHERE
        )
        phone.get_by_role("button", name="Aki").press("Enter")
        expect(table.locator(".virtual")).to_contain_text("The hand of Aki is on their phone.")
        assert (table.locator(".x-card").count(), stranger.locator(".x-card").count()) == (0, 0)
        expect(phone.locator(".pile button")).to_have_count(8)
        photograph(phone, "virtual-hand-phone")
        phone.locator(".pile button").first.press("Enter")
        expect(phone.locator(".yours")).to_have_text("Call a suit.")
        expect(phone.locator(".pile span.face")).to_have_count(7)


def tab_to(page, label):
    for _ in range(60):
        if page.evaluate("document.activeElement.name || document.activeElement.textContent.trim()") == label:
            return
        page.keyboard.press("Tab")
    pytest.fail(f"{label} cannot be reached by keyboard")


def test_a_match_by_keyboard_alone(server, visit):
    page = visit(server.url)
    tab_to(page, "players[0]")
    page.keyboard.type("Aki\nBen")
    tab_to(page, "options.rounds")
    page.keyboard.type("1\n")
    expect(page.locator("#live")).to_be_visible()
    for seq, label in enumerate(["Aki", *["Ben"] * 7], 2):
        tab_to(page, label)
        page.keyboard.press("Enter")
        expect(page.locator("#live")).to_have_attribute("data-seq", str(seq))
        assert page.evaluate("document.activeElement.closest('[data-region]').dataset.region") == "actions"
    expect(page.locator("#announcer")).to_have_text("★ Ben wins!")


def test_the_lights_are_laid_out_from_the_page_and_drawn_from_the_firmware(visit, photograph):
    with server_thread(bench=True) as server:
        page = visit(f"{server.url}/lights")
        page.locator("#path button").click()
        expect(page.locator(".prompt")).to_have_text("Press OK when the light is at the entrance.")
        page.get_by_role("button", name="+1").click()
        expect(page.locator("#guide")).to_contain_text("LED 25")
        second_of_strip = (
            "document.querySelector('canvas').getContext('2d').getImageData(216, 42, 1, 1).data[1]"
        )
        wait_until(lambda: page.evaluate(second_of_strip) > 200)
        photograph(page, "lights")
