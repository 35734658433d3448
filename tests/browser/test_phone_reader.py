"""Chromium is the phone, over HTTPS, with a stand-in for the NDEFReader that only Android has."""

import re

import pytest
from playwright.sync_api import expect

from tablekeeper.bench.pad import roll_of_uids
from tablekeeper.records.tag_book import Tag
from tests.support import xactika
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.mats import list_only
from tests.support.server import server_thread, wait_until

STAND_IN = """
window.NDEFReader = class extends EventTarget {
  async scan() {
    if (!isSecureContext || !navigator.userActivation.isActive) throw new DOMException("", "NotAllowedError");
    if (window.nfcIsOff) throw new DOMException("", "NotReadableError");
    window.touch = (serialNumber) =>
      this.dispatchEvent(Object.assign(new Event(serialNumber ? "reading" : "readingerror"), {serialNumber}));
  }
};
"""
READY = "Touch a card to the back of this phone."
UIDS = roll_of_uids(3)


@pytest.fixture
def server(monkeypatch):
    list_only([], monkeypatch)
    with server_thread(https_port=0, lan=True) as running:
        yield running


def invited_phone(visit, screen, place="main"):
    link = screen.locator(f"{place} [data-link]").get_attribute("data-link")
    phone = visit("about:blank", PHONE, ignore_https_errors=True)
    phone.add_init_script(STAND_IN)
    phone.goto(re.sub("//[^:]+", "//127.0.0.1", link))
    return phone


def touch(phone, uid):
    phone.evaluate("(uid) => touch(uid)", uid and uid.lower())


def test_a_phone_is_the_pad_for_enrolment_and_play(server, visit, photograph):
    screen = visit(f"{server.url}/setup")
    screen.locator("#reader-choice").select_option("phone")
    screen.locator("#save").click()
    phone = invited_phone(visit, screen)
    expect(screen.locator("#test-reader")).to_contain_text("is not connected")
    photograph(screen, "reader-invitation")
    phone.evaluate("window.nfcIsOff = true")
    phone.locator("#start").click()
    expect(phone.locator("#reading")).to_contain_text("Switch it on")
    phone.evaluate("window.nfcIsOff = false")
    phone.locator("#start").click()
    expect(phone.locator("#reading")).to_have_text(READY)
    expect(screen.locator("#test-reader .s-ok")).to_be_visible()
    assert not overflows_sideways(phone)
    photograph(phone, "reader-phone")

    screen.goto(f"{server.url}/tags")
    expect(screen.locator("[name=test]")).to_have_count(0)
    screen.locator("[value=order]").click()
    for count, uid in enumerate(UIDS):
        expect(screen.locator("#progress")).to_have_text(f"{count} / 81")
        touch(phone, uid)
    expect(screen.locator("#progress")).to_have_text("3 / 81")
    touch(phone, None)
    expect(phone.locator("#reading")).to_contain_text("could not be read")

    match_id = server.start(xactika.header(3, rounds=1))
    server.send(match_id, {"do": "start_round"})
    screen.goto(server.url)
    wait_until(lambda: server.loop.snapshot.has_working("reader"))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    phone.route("**/tag", lose_the_answer, times=1)
    touch(phone, UIDS[0])
    expect(phone.locator("#reading")).to_have_text(READY)
    card = server.app.tags.find(UIDS[0]).card
    wait_until(lambda: server.result(match_id)["seq"] == 2)
    assert server.loop.snapshot.notice is None
    assert server.store.entries(server.store.summary(match_id))[-1].event.card == card

    phone.route("**/tag", lambda route: route.abort())
    touch(phone, UIDS[1])
    expect(phone.locator("#reading")).to_contain_text("may not have counted")
    phone.close()
    expect(screen.locator("main")).to_contain_text("Wake it and open its reading page")
    assert server.result(match_id)["seq"] == 2


def test_each_players_phone_is_the_reader_of_their_seat(server, visit):
    screen = visit(f"{server.url}/setup/seats")
    screen.locator("#listen").click()
    for count in (1, 2):
        screen.locator("#phone").press("Enter")
        expect(screen.locator(".s-done")).to_have_count(count)
    screen.locator("#save").click()
    phones = [invited_phone(visit, screen, f"#seat-{seat}") for seat in (0, 1)]
    for phone in phones:
        phone.locator("#start").click()
        expect(phone.locator("#reading")).to_have_text(READY)
    expect(phones[1].locator("h1")).to_have_text("This phone is the reader of seat 2")
    expect(screen.locator("#seats .s-ok")).to_have_count(2)
    cards = ["3333", "1111", "3121"]
    server.app.tags.change(
        forget=[], save=[Tag(uid, "xactika", card) for uid, card in zip(UIDS, cards, strict=True)]
    )
    match_id = server.start(xactika.header(2))
    server.send(match_id, xactika.START)
    for seq, (seat, uid) in enumerate(zip((0, 1, 0), UIDS, strict=True), 2):
        touch(phones[seat], uid)
        wait_until(lambda seq=seq: server.result(match_id)["seq"] == seq)
    laid = [entry.event for entry in server.store.entries(server.store.summary(match_id))][1:]
    assert [(event.seat, event.card) for event in laid] == list(zip((0, 1, 0), cards, strict=True))


def test_a_browser_without_web_nfc_says_so_and_does_not_spend_the_code(server, visit):
    server.hosted.settings.save("reader", {"device": "phone"})
    server.hosted.restart_devices()
    screen = visit(f"{server.url}/setup")
    link = screen.locator("[data-link]").get_attribute("data-link")
    other = visit(re.sub("//[^:]+", "//127.0.0.1", link), PHONE, ignore_https_errors=True)
    expect(other.locator("#reading")).to_contain_text("It takes Chrome on an Android phone")
    assert link in server.client.get("/setup").text
