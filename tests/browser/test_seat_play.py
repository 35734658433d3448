import math

from playwright.sync_api import expect

from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread, wait_until
from tests.support.xactika import START, header

ELSEWHERE = {"X-Forwarded-For": "192.0.2.7"}


def use_mats(page, seats):
    page.locator("#mats").click()
    expect(page.locator("footer")).to_contain_text(f"seat readers ready: {seats}")


def test_a_whole_match_on_the_virtual_tables_seat_readers(visit, photograph):
    with server_thread(bench=True) as server:
        match_id = server.start(header(2, rounds=2))
        page = visit(server.url)
        use_mats(page, 2)
        live = page.locator("#live")
        while not (match := server.settled().stored.match).outcome.finished:
            expect(live).to_have_attribute("data-seq", str(match.seq))
            if match.state.phase == "winner":
                expect(page.locator(".x-seats .possible")).to_have_count(2)
                photograph(page, f"mats-who-won-{match.state.round.trick_number == 8}")
            if match.state.phase == "between":
                page.get_by_role("button", name="Play round").press("Enter")
            elif match.state.phase == "winner" and match.state.round.trick_number == 8:
                page.locator(".people button").first.press("Enter")
            else:
                page.locator(".pile button").first.press("Enter")
            wait_until(lambda match=match: server.loop.snapshot.stored.match.seq > match.seq)
        expect(page.locator(".prompt")).to_contain_text("★")
        log = [entry.event.do for entry in server.store.entries(server.store.summary(match_id))]
        assert (log.count("lay"), sum(match.outcome.scores)) == (32, 16)
        assert set(log) <= {"start_round", "lay", "trick_winner"}
        assert "x-card" in server.client.get(f"/history/matches/{match_id}/replay?step=3").text
        server.start(header(5, variant="bid"))
        expect(page.locator("footer")).to_contain_text("seat readers ready: 5")
        server.client.post("/page/virtual/play", json={"pause_s": 0})
        wait_until(lambda: len(server.loop.snapshot.stored.match.state.round.owners) > 5)
        assert server.loop.snapshot.stored.match.state.round.tricks[0].is_laid


def test_the_page_asks_for_a_missed_card_and_names_a_dead_reader(visit, photograph):
    with server_thread(bench=True, lan=True) as server:
        server.send(server.start(header()), START)
        page = visit(server.url)
        use_mats(page, 3)
        phone = visit(server.url, PHONE, "ja", extra_http_headers=ELSEWHERE)
        rig = server.rig

        def lay(seat, card):
            rig.mats[seat].lay(rig.tags.pick_up("xactika", card), rig.mats[seat].clock.now_s(), math.inf)

        lay(0, "1111")
        lay(2, "2222")
        expect(page.locator(".x-status").nth(2)).to_have_text("waiting")
        expect(page.locator(".felt .x-card")).to_have_count(1)
        rig.mats[0].clear()
        rig.mats[2].clear()
        expect(page.locator(".mats h2")).to_have_text("The card of Ben was not read.")
        expect(phone.locator(".mats h2")).to_be_visible()
        assert "The card of Ben was not read." in server.client.get("/stage").text
        photograph(page, "mats-missed")
        photograph(phone, "mats-missed-phone")
        assert not overflows_sideways(phone)
        lay(1, "1333")
        page.wait_for_timeout(1000)
        page.get_by_role("button", name="OK: it lies there now").click()
        expect(page.locator(".x-seats .possible")).to_have_count(2)
        rig.plug("seat-1", False)
        expect(page.locator("#live .fault")).to_contain_text("The reader at the seat of Ben does not work.")
        assert "seat of Ben does not work" in server.client.get("/stage").text
        photograph(page, "mats-dead")
        page.locator(".people").get_by_role("button", name="Ben").click()
        page.get_by_role("button", name="Each card").click()
        for shape in ("ball", "cube", "cone", "star"):
            page.locator(f'#live input[name="card~{shape}"][value="3"]').check()
        expect(page.locator(".prompt")).to_have_text("千夏 plays")
