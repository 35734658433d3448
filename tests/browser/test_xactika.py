import re

import pytest
from playwright.sync_api import expect

from tablekeeper.records.database import Database, database_path
from tablekeeper.records.store import MatchStore
from tests.support.chromium import PHONE, overflows_sideways
from tests.support.server import server_thread, wait_until
from tests.support.xactika import NAMES, SCAN, START, bids, deal, header, honest_match, moves

UNKNOWN_UID = "04:A8:1D:12:DE:5F:80"


def reach(page, seq):
    expect(page.locator("#live")).to_have_attribute("data-seq", str(seq))


def press(page, name):
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def pick(form, card, field="card"):
    for shape, count in zip(("ball", "cube", "cone", "star"), card, strict=True):
        form.locator(f'input[name="{field}~{shape}"][value="{count}"]').click()


def start_from_page(page, button, names=NAMES[:3], variant="high", rounds=1):
    for seat, name in enumerate(names):
        page.locator(f'input[name="players[{seat}]"]').fill(name)
    page.locator(f'input[value="{variant}"]').check()
    page.locator('input[name="options.rounds"]').fill(str(rounds))
    press(page, button)
    expect(page.locator("#live")).to_be_visible()


def slide(server, *cards, uids=()):
    wait_until(lambda: server.loop.snapshot.has_working("reader"))
    assert server.client.post("/page/virtual/touch", json={"cards": cards, "uids": uids}).status_code == 200


def test_a_whole_match_goes_through_the_simulated_chip_to_the_winner(server, visit, photograph):
    page = visit(server.url)
    photograph(page, "start")
    start_from_page(page, "Try the virtual table", variant="bid", rounds=2)
    events, scores = honest_match(seed=5, seats=3, rounds=2, variant="bid")
    transfers_before = server.rig.pad.chip.transfers
    for seq, event in enumerate(events, 1):
        if event["do"] == "play":
            slide(server, event["card"])
        elif event["do"] == "call":
            press(page, re.compile(f"^{event['shape']} ×.$"))
        elif event["do"] == "bid":
            press(page, str(event["tricks"]))
        else:
            continue  # The first bid starts the round.
        reach(page, seq)
        if seq in (3, 41, 44):
            photograph(page, f"xactika-{seq}")
    expect(page.locator(".prompt")).to_have_text(f"★ {NAMES[scores.index(max(scores))]} wins!")
    assert [int(cell.lstrip("★")) for cell in page.locator("tfoot td").all_inner_texts()] == scores
    assert server.rig.pad.chip.transfers - transfers_before > 48 * 20
    expect(page.locator(".toolbar")).to_contain_text("bench match")
    assert list(MatchStore(Database(database_path())).load("1").match.outcome.scores) == scores
    photograph(page, "xactika-winner")


def test_a_phone_keeps_score_with_one_tap_a_trick_or_one_a_player(server, visit, photograph):
    page = visit(server.url, PHONE, "ja")
    photograph(page, "start-phone-ja")
    start_from_page(page, "実際の対戦を記録する", rounds=2)
    for seq, seat in enumerate([0, 2, 2, 1, 2, 0, 2, 2], 2):
        press(page, NAMES[seat])
        reach(page, seq)
    photograph(page, "touch-phone-ja")
    press(page, "まとめて")
    for seat, count in enumerate([3, 3, 3]):
        page.locator(f'[data-seat="{seat}"] button').nth(count).click()
    expect(page.locator(".x-save")).to_contain_text("合計が8ではなく9")
    photograph(page, "counts-phone-ja")
    page.locator('[data-seat="1"] button').nth(2).click()
    expect(page.locator("#save-counts")).to_be_enabled()
    assert server.result("1")["scores"] == [2, 1, 5]
    press(page, "OK")
    expect(page.locator(".prompt")).to_have_text("★ 千夏の優勝！")
    assert server.result("1")["scores"] == [5, 3, 8]
    assert not server.store.summary("1").bench
    assert not overflows_sideways(page)


def test_a_card_takes_four_taps_and_a_refusal_says_what_to_do(server, visit, photograph):
    server.send(server.start(header(10)), START)
    page = visit(server.url, PHONE)
    press(page, "Each card")
    form = page.locator('[data-panel="cards"]')
    pick(form, "3121")
    reach(page, 2)
    photograph(page, "call-ten-phone")
    press(page, "cone ×2")
    reach(page, 3)
    pick(form, "3121")
    expect(page.locator("#live .notice")).to_contain_text("Aki has already played 7 (●3 ■1 ▲2 ★1)")
    photograph(page, "refusal-ten-phone")
    assert not overflows_sideways(page)
    expect(form.locator(":checked")).to_have_count(0)
    press(page, "↶ Undo")
    expect(page.locator("#live .notice")).to_have_text("Undone: Aki calls cone.")


def test_long_names_and_notices_neither_move_the_buttons_nor_hide_a_score(server, visit):
    names = ["Maximiliane von Hohenberg-Lindenau", "Jo", "佐々木小次郎左衛門", "Christopher", "Bartholomew"]
    match_id = server.start({**header(), "players": names})
    server.send(match_id, START, {"do": "trick_winner", "seat": 0})
    page = visit(server.url)
    button = page.get_by_role("button", name="Jo", exact=True)
    place = button.bounding_box()
    button.click()
    reach(page, 3)
    assert button.bounding_box() == place
    press(page, "↶ Undo")
    reach(page, 4)
    assert button.bounding_box() == place
    expect(page.locator("tfoot td").last).to_be_in_viewport(ratio=1)


def test_a_double_tap_counts_once(server, visit):
    server.send(server.start(header()), START)
    page = visit(server.url)
    page.get_by_role("button", name="Ben", exact=True).dblclick(delay=60)
    reach(page, 2)
    press(page, "Aki")
    reach(page, 3)
    assert server.loop.snapshot.stored.match.state.round.tricks_won == (1, 1, 0)


@pytest.mark.parametrize("gap_ms", [60, 600])
def test_a_double_tap_does_not_spill_into_the_next_card(server, visit, gap_ms):
    server.send(server.start(header()), START, *moves("3121 ball"))
    # Tall enough for every row. Scrolling would put two rows' taps in one place.
    page = visit(server.url, PHONE | {"viewport": {"width": 390, "height": 844}})
    press(page, "Each card")
    for name in ("ball", "cube", "cone", "star"):
        (last := page.locator(f'#live input[name="card~{name}"][value="3"]')).tap()
    page.wait_for_timeout(gap_ms)
    last.tap()
    reach(page, 4)
    expect(page.locator('[data-panel="cards"] :checked')).to_have_count(0)
    pick(page.locator('[data-panel="cards"]'), "3111")
    reach(page, 5)
    assert list(server.loop.snapshot.stored.match.state.round.owners) == ["3121", "3333", "3111"]


def test_a_changed_winner_asks_who_led(server, visit, photograph):
    server.send(
        server.start(header()), START, *moves("1121 ball 1211 1213 3223 ball 3312 3112 2313 ball 2123 2111")
    )
    page = visit(server.url)
    press(page, "✎ Fix")
    page.get_by_text("A card is wrong").click()
    form = page.locator("details[open] form")
    form.locator('input[value="1211"]').check()
    pick(form, "1333", "by")
    press(page, "Show the effect")
    for name in ("Ben", "千夏"):
        page.locator(".answers").get_by_role("button", name=name).press("Enter")
        expect(page.locator(".answers [aria-pressed=true]")).to_have_text(name)
    photograph(page, "fix-who-led")
    page.get_by_role("button", name="Make this change").press("Enter")
    expect(page.locator(".x-count")).to_have_text(["0", "1", "2"])


def test_a_revoke_is_announced_in_sight_and_can_be_mended_from_there(server, visit, photograph):
    match_id = server.start(header(revoke_penalty=2))
    server.send(match_id, START, *moves("3333 ball 2222 3111  3332 star 3112"))
    page = visit(server.url, PHONE)
    expect(page.locator(".x-accusation")).to_be_in_viewport(ratio=1)
    photograph(page, "revoke-phone")
    for seq, answer in enumerate(
        ("Swap the two cards", "Take play back", "It was a misread", "Let it stand")
    ):
        page.locator("#live").get_by_role("button", name=answer).press("Enter")
        if seq < 2:
            page.get_by_role("button", name="Make this change").press("Enter")
        expect(page.locator(".x-accusation")).to_have_count(0)
        assert len(server.result(match_id)["revokes"]) == (answer == "Let it stand")
        server.send(match_id, {"do": "undo"})
        reach(page, 10 + 2 * seq)


def test_a_match_is_ended_and_lengthened_on_the_page_and_in_the_history(server, visit, photograph):
    match_id = server.start(header())
    server.send(match_id, START, {"do": "round_tricks", "tricks": [1, 5, 2]})
    page = visit(server.url)
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "End the match now")
    expect(page.locator(".prompt")).to_have_text("★ Ben wins!")
    photograph(page, "ended-early")
    press(page, "One more round")
    expect(page.locator(".felt")).to_contain_text("Round 1 of 2")
    server.start(header())
    page.goto(f"{server.url}/history/matches/{match_id}")
    press(page, "End the match now")
    expect(page.locator(".prompt")).to_have_text("★ Ben wins!")
    photograph(page, "ended-early-history")
    press(page, "↶ Undo: The match is ended early")
    expect(page.locator(".prompt")).to_have_count(0)


def test_the_virtual_pad_offers_the_followers_hand_before_the_call_and_holds_ok(server, visit):
    page = visit(server.url)
    start_from_page(page, "Try the virtual table")
    press(page, "Play round 1")
    page.locator(".pile button").first.click()
    expect(page.locator(".virtual")).to_contain_text("The hand of Ben")
    page.locator("[data-held]").click(delay=1300)
    expect(page.locator("#live .notice")).to_contain_text("Undone: Aki plays")
    assert server.result("1")["seq"] == 3


def test_a_correction_shows_its_effect_before_it_is_made(server, visit, photograph):
    match_id = server.start(header())
    server.send(match_id, START, *moves("3121 ball 3111 2222"))
    page = visit(server.url)
    press(page, "✎ Fix")
    page.get_by_text("The reader missed a card").click()
    form = page.locator("details[open] form")
    pick(form, "3333")
    form.locator('input[name="position"][value="2"]').check()
    photograph(page, "fix")
    press(page, "Show the effect")
    expect(page.locator('[data-step="preview"]')).to_contain_text("Ben took trick 1.")
    photograph(page, "fix-preview")
    assert server.result(match_id)["seq"] == 5
    press(page, "Make this change")
    expect(page.locator(".felt .prompt")).to_have_text("Ben calls a suit")
    expect(page.locator("dialog")).to_be_hidden()


def test_the_table_is_asked_about_a_new_tag_and_about_two_cards_at_once(server, visit, photograph):
    page = visit(server.url)
    start_from_page(page, "Try the virtual table")
    server.send("1", START)
    slide(server, uids=[UNKNOWN_UID])
    expect(page.locator(".question")).to_contain_text("This tag is new")
    photograph(page, "unknown-tag")
    pick(page.locator(".question"), "2131")
    press(page, "ball ×2")
    reach(page, 3)
    slide(server, "2222", "2311")
    expect(page.locator(".question")).to_contain_text("Which came first?")
    photograph(page, "which-first")
    page.locator(".question").get_by_role("button", name="ball ×2, cube ×3").click()
    expect(page.locator(".x-why")).to_contain_text("千夏 took trick 1. Its 8 is the highest")


def test_the_virtual_hand_can_be_played_and_watched_to_the_end(server, visit):
    page = visit(server.url)
    start_from_page(page, "Try the virtual table", names=NAMES[:2])
    press(page, "Scan the deal first")
    for seq in range(1, 17):
        reach(page, seq)
        page.locator(".pile button").click()
    expect(page.locator(".pile button")).to_have_count(8)
    page.locator(".pile button").first.click()
    reach(page, 18)
    press(page, "Let them play on")
    press(page, "Faster")
    expect(page.locator(".prompt.winner")).to_be_visible()
    assert sum(server.result("1")["scores"]) == 8


def test_watching_needs_no_names(server, visit):
    page = visit(server.url)
    press(page, "Watch a game")
    expect(page.locator(".x-why")).to_contain_text(re.compile(r"Player \d is winning"))


def test_plain_words_and_the_language_are_switched_on_the_page(server, visit):
    server.send(
        server.start(header(variant="bid")), SCAN, *deal("3121", "", ""), *bids(1, 1, 1), *moves("3121")
    )
    page = visit(server.url)
    page.get_by_text("Menu").click()
    press(page, re.compile("Plain words"))
    expect(page.locator(".felt")).to_contain_text("Game 1 of 8 · Turn 1 of 8")
    expect(page.locator(".prompt")).to_have_text("Aki calls a mark")
    press(page, "日本語")
    expect(page.locator(".prompt")).to_have_text("Akiがマークを指定")


def test_names_stay_text(server, visit):
    names = ["<img src=x onerror=boom()>", "\"'&{seat}"]
    server.send(server.start({**header(), "players": names}), START)
    page = visit(server.url)
    press(page, names[1])
    expect(page.locator(".prompt")).to_have_text(f"{names[1]} leads")
    assert page.locator("thead th").all_text_contents() == ["<img src=x o…", names[1]]
    expect(page.locator("thead .who").first).to_have_attribute("title", names[0])


def test_the_page_catches_up_after_the_server_restarts(visit):
    with server_thread() as first:
        first.send(first.start(header()), START)
        page = visit(first.url)
        reach(page, 1)
    expect(page.locator("#disconnected")).to_be_visible()
    with server_thread(port=int(first.url.rpartition(":")[2])) as second:
        second.send("1", *moves("3121"))
        expect(page.locator(".prompt")).to_have_text("Aki calls a suit")
        expect(page.locator("#disconnected")).to_be_hidden()
