import re

from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.packen_wirs import LOADS, NAMES, PASS, chip, edition, header
from tests.support.server import wait_until


class Hands:
    """Each call waits until the page shows that so many more entries were logged."""

    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.seq = int(page.locator("#live").get_attribute("data-seq"))

    def _await(self, entries):
        self.seq += entries
        expect(self.page.locator("#live")).to_have_attribute("data-seq", str(self.seq))

    def slide(self, card, entries=1):
        wait_until(lambda: self.server.loop.snapshot.has_working("reader"))
        assert self.server.client.post("/page/virtual/touch", json={"cards": [card]}).status_code == 200
        self._await(entries)

    def tap(self, name, entries=1):
        # By keyboard, since two quick taps on one spot count as one.
        self.page.locator(".p-actions").get_by_role("button", name=re.compile(name)).press("Enter")
        self._await(entries)

    def walk(self, number, where):
        self.slide(f"number-{number}", entries=0)
        self.tap(where)


def money(page):
    return [int(cell.lstrip("★")) for cell in page.locator("tfoot td").all_inner_texts()]


def start(page, button):
    for seat, name in enumerate(NAMES[:3]):
        page.locator(f'input[name="players[{seat}]"]').fill(name)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#live")).to_be_visible()


def test_a_whole_match_goes_through_the_benchs_reader(server, visit, photograph):
    page = visit(f"{server.url}/new?game=packen-wirs")
    page.get_by_text("House rules").click()
    page.get_by_label("Show the doors").check()
    photograph(page, "packen-start")
    start(page, "Try the virtual table")
    hands = Hands(page, server)
    photograph(page, "packen-load")
    for card in ("furniture-Armchair", "chip-1", "furniture-Sofa", "chip-4", "chip-4"):
        # The last mover and the one cheapest card leave nothing to ask.
        hands.slide(card, entries=2 if card == "furniture-Sofa" else 1)

    hands.walk(3, "Blue ↑")
    hands.slide("break")
    hands.tap("^Ring")
    expect(page.locator('[data-mover="blue"]')).to_contain_text("Rests until the next turn of Aki")
    expect(page.locator('[data-mover="blue"]')).to_contain_text("Not for floor 1")
    hands.walk(3, "Green ↑")
    hands.slide("lift", entries=0)
    expect(page.locator(".p-token.reach")).to_have_count(4)
    photograph(page, "packen-lift")
    hands.tap("to floor 4")
    hands.tap("^Ring")
    photograph(page, "packen-helper")
    hands.tap("Aki")
    hands.tap("Delivered", entries=2)
    assert money(page) == [4, 4, 0], "green rode the lift, so no bonus is asked for"
    hands.slide("furniture-Wardrobe", entries=0)

    hands.walk(3, "Red ↑")
    hands.tap("^Ring")
    hands.tap("Aki")
    hands.tap("Dropped", entries=2)
    for _ in range(2):
        hands.walk(7, "Blue ↑")
        hands.tap("^Ring")
    hands.tap("千夏")
    hands.tap("Delivered")
    photograph(page, "packen-bonus")
    hands.tap("^2$", entries=2)
    assert money(page) == [4, 9, 3]

    for mover, helper in (("Blue", "Aki"), ("Green", "千夏")):
        hands.walk(3, f"{mover} ↑")
        photograph(page, "packen-ring")
        hands.slide("chip-1")
        hands.tap(helper)
        hands.tap("Delivered")
    expect(page.locator(".prompt")).to_have_text("★ Aki wins!")
    assert money(page) == [17, 9, 16]
    photograph(page, "packen-winner")


def test_touch_alone_on_a_small_japanese_screen_with_a_fix_and_an_undo(server, visit, photograph):
    match_id = server.start(header(seats=5, edition=edition(draws=(2, 0, 0, 0)), bag_buttons=0))
    page = visit(server.url, PHONE, "ja")
    hands = Hands(page, server)
    hands.tap("^a（")
    hands.tap("^b（", entries=2)
    page.get_by_text("チップを記録する").click()
    page.locator(".p-more").get_by_role("button", name="Flat 3").first.click()
    expect(page.locator('[data-mover="red"]')).to_contain_text("チップ記録済み")
    page.locator("#fix").click()
    page.get_by_text("チップを読み間違えた").click()
    page.locator("details[open] button.primary").click()
    page.locator('[data-step="preview"] button.primary').press("Enter")
    hands.seq += 2
    expect(page.locator("#live")).to_have_attribute("data-seq", str(hands.seq))
    hands.tap("運搬カード 2", entries=0)
    expect(page.locator(".p-token.reach")).to_have_count(3)
    photograph(page, "packen-phone-ja")
    assert not overflows_sideways(page)
    hands.tap("赤")
    hands.tap("チップを見せる")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator("#undo").press("Enter")
    hands.tap("Emi")
    hands.tap("搬入成功")
    hands.tap("2回引く", entries=2)
    assert (len(asked), server.result(match_id)["scores"]) == (1, [4, 0, 0, 0, 2])


def test_a_refereed_match_asks_only_about_deliveries(server, visit, photograph):
    server.start(header(edition=edition(pays=(2, 5)), referee_only=True))
    page = visit(server.url)
    hands = Hands(page, server)
    hands.tap("Björn", entries=0)
    photograph(page, "packen-referee-card")
    hands.tap("b, paying 5", entries=0)
    for answer in ("Flat 3", "Aki", "Delivered"):
        hands.tap(answer)
    photograph(page, "packen-referee")
    hands.tap("^1$")
    expect(page.locator(".prompt")).to_have_text("★ Björn wins!")
    assert (money(page), page.locator(".p-building").count()) == ([5, 6, 0], 0)


def test_with_no_edition_the_table_types_the_pay(server, visit, photograph):
    server.start({**header(), "options": {"referee_only": True}})
    page = visit(server.url, PHONE, "ja")
    hands = Hands(page, server)
    hands.tap("Björn", entries=0)
    page.locator('input[name="value"]').fill("9")
    photograph(page, "packen-typed-pay")
    for answer in ("OK", "Aki", "搬入成功", "^7$"):
        hands.tap(answer)
    assert money(page) == [9, 16, 0]


def test_a_game_can_be_watched_to_its_end(server, visit):
    options = {"edition": edition(spaces=(1, 3), draws=(1, 1), pays=(2, 3))}
    server.client.post(
        "/page/start", json={"game": "packen-wirs", "players": [], "options": options, "mode": "watch"}
    )
    page = visit(server.url)
    page.locator("#faster").press("Enter")
    expect(page.locator(".prompt.winner")).to_be_visible()


def test_a_seated_phone_plays_its_own_turn_and_alone_may_peek(server, visit, photograph):
    match_id = server.start(header())
    server.send(match_id, *LOADS, chip("red", 2), PASS)
    link = f"{server.url}/join/{server.hosted.seats.joining.code()}"
    phone = visit(link, PHONE, extra_http_headers={"X-Forwarded-For": "192.0.2.7"})
    phone.get_by_role("button", name="Björn").press("Enter")
    hands = Hands(phone, server)
    hands.tap("Number card 2", entries=0)
    photograph(phone, "packen-seated")
    hands.tap("Red ↑")
    hands.tap("^Ring")
    expect(phone.locator(".p-actions")).to_have_count(0)
    phone.get_by_text("Peek at the chip of Red").click()
    expect(phone.locator(".p-peek .prompt")).to_have_text("Floor 2 · Flat 2")
    assert "p-peek" not in server.client.get("/").text
    server.send(match_id, PASS, PASS)
    expect(phone.locator(".p-peek")).to_have_count(0)
    hands.seq += 2
    for answer, entries in (("Number card 3", 0), ("Red ↑", 1), ("^Ring", 1), ("千夏", 1)):
        hands.tap(answer, entries)
    expect(phone.locator(".prompt")).to_have_text("Björn and 千夏 carry")
    expect(phone.locator(".p-actions")).to_have_count(0)
