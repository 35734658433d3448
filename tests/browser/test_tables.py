"""Two tables at once, each with its own screen and phone, through a kill of the server."""

import re

from playwright.sync_api import expect

from tests.support import packen_wirs, xactika
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_process

# The server takes a request that a proxy passed on for one from another machine.
ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}


def start(screen, names, button):
    for seat, field in enumerate(screen.locator(".names input").all()):
        if seat < len(names) or field.input_value():
            field.fill(names[seat] if seat < len(names) else "")
    screen.get_by_role("button", name=button).click()
    expect(screen.locator("#live")).to_be_visible()
    return screen.locator("#live").get_attribute("data-match")


def seat_a_phone(visit, server, table, name):
    code = re.search(r"/join/\w+", server.client.get("/phones", params={"table": table}).text)[0]
    phone = visit(server.url + code, PHONE, extra_http_headers=ELSEWHERE)
    phone.get_by_role("button", name=name).click()
    expect(phone.locator(".toolbar")).to_contain_text(f"You are {name}")
    return phone


def at_entry(seq, *pages):
    for page in pages:
        expect(page.locator("#live")).to_have_attribute("data-seq", str(seq))


def test_two_tables_play_two_games_through_a_kill(visit, photograph):
    with server_process("--lan") as server:
        cards = server.start(xactika.header(variant="bid"))
        card_screen = visit(server.url)
        # A second tab of the same browser, so that no cookie can tell the two apart.
        house_screen = card_screen.context.new_page()
        house_screen.goto(f"{server.url}/new?game=packen-wirs")
        photograph(house_screen, "tables-start")
        house = start(house_screen, ["Uma", "Vic", "Wen"], "Start at a new table")
        expect(house_screen.locator(".which-table")).to_have_text("Table 2")
        aki = seat_a_phone(visit, server, "main", "Aki")
        uma = seat_a_phone(visit, server, "2", "Uma")
        dealt = server.send(cards, xactika.SCAN, *xactika.deal("3121", "3333", "2222"))["seq"]
        loads = zip(packen_wirs.MOVERS, ("Armchair", "Sofa", "Dresser"), (1, 4, 4), strict=True)
        for mover, card, floor in loads:
            server.send(house, packen_wirs.load(mover, card), packen_wirs.chip(mover, floor))
        aki.get_by_role("button", name="4", exact=True).click()
        at_entry(dealt + 1, card_screen, aki)
        at_entry(6, house_screen, uma)
        port = server.client.base_url.port
    for page in (card_screen, house_screen, aki, uma):
        expect(page.locator("#disconnected")).to_be_visible()
    with server_process("--lan", "--port", str(port)) as server:
        for page in (card_screen, house_screen, aki, uma):
            expect(page.locator("#disconnected")).to_be_hidden()
        uma.locator("[data-tab=number-3]").click()
        uma.get_by_role("button", name="Blue ↑").press("Enter")
        card_screen.get_by_role("button", name="2", exact=True).click()
        at_entry(7, house_screen, uma)
        at_entry(dealt + 2, card_screen, aki)
        house_screen.locator("#undo").click()
        at_entry(8, house_screen, uma)
        assert [server.result(match)["seq"] for match in (cards, house)] == [dealt + 2, 8]
        expect(aki.locator(".x-hand .face")).to_have_count(8)
        for page, stranger in ((card_screen, "Uma"), (aki, "Uma"), (house_screen, "Aki"), (uma, "Aki")):
            assert stranger not in page.content()

        uma.locator(".which-table").click()
        expect(uma.locator(".lobby .sheet")).to_have_count(2)
        photograph(uma, "lobby-phone")
        assert not overflows_sideways(uma)
        uma.get_by_role("link", name="Go to this table").first.click()
        at_entry(dealt + 2, uma)
        expect(uma.locator(".x-hand, [data-event], [data-post]")).to_have_count(0)
        uma.goto(server.url)
        expect(uma.locator(".toolbar")).to_contain_text("You are Uma")
        card_screen.goto(f"{server.url}/tables")
        photograph(card_screen, "lobby")
