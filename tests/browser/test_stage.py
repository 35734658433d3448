"""The stage's voice, its motion and its camera, in a real browser with a stand-in voice."""

import json

from playwright.sync_api import expect

from tests.support import camera, packen_wirs, xactika
from tests.support.looks import cut_text
from tests.support.server import server_thread, wait_until

ELSEWHERE = {"extra_http_headers": {"X-Forwarded-For": "192.0.2.7"}}
TELEVISION = {"viewport": {"width": 1280, "height": 720}}
VOICES = [
    {"name": "cloud", "lang": "en-US", "localService": False, "default": True},
    {"name": "Daniel", "lang": "en-GB", "localService": True},
    {"name": "Kyoko", "lang": "ja-JP", "localService": True},
]
# It ends each sentence at once, unless `isSlow` is set. `tones` counts the notes of the sounds.
STAND_IN = """(voices) => {
  Object.assign(window, { said: [], tones: 0 });
  window.SpeechSynthesisUtterance = function (text) { this.text = text; };
  const speak = (utterance) => {
    said.push(utterance.text);
    window.current = utterance;
    if (!window.isSlow) setTimeout(utterance.onend);
  };
  const value = { getVoices: () => voices, speak, cancel() {}, addEventListener() {} };
  Object.defineProperty(window, "speechSynthesis", { value });
  navigator.wakeLock.request = async (kind) => (window.keptAwake = kind);
  OscillatorNode.prototype.start = () => tones++;
  OscillatorNode.prototype.stop = () => {};
}"""
# `heard` counts the announcements that have reached the page.
SLOW_VOICE = """() => {
  Object.assign(window, { isSlow: true, heard: 0 });
  // On a busy machine, the page would give up waiting for the sentence's end.
  window.setTimeout = () => {};
  const parse = JSON.parse;
  JSON.parse = (text) => ((heard += String(text).startsWith('{"text')), parse(text));
}"""


def speaking_page(visit, url, language="en", taps=1, voices=VOICES, **more):
    page = visit("about:blank", TELEVISION, language, **more)
    page.add_init_script(f"({STAND_IN})({json.dumps(voices)})")
    page.goto(url)
    for _ in range(taps):
        page.locator("#voice").click()
    page.wait_for_selector("#voice[data-listening]", state="attached")
    page.evaluate("said.length = 0")
    return page


def hear(page, server, match_id, script):
    """`script` has each event, with what is said for it. Returns all that was."""
    expected = page.evaluate("said")
    for event, sentence in script:
        server.client.post(f"/api/matches/{match_id}/events", json=event)
        if sentence:
            expected.append(sentence)
            wait_until(lambda: page.evaluate("said.length") >= len(expected))
    assert page.evaluate("said") == expected


def took(seat, **more):
    return {"do": "trick_winner", "seat": seat, **more}


def counts(*tricks):
    return {"do": "round_tricks", "tricks": tricks}


def test_all_that_a_match_of_xactika_says(server, visit):
    match_id = server.start(xactika.header(variant="bid", rounds=2))
    page = speaking_page(visit, f"{server.url}/stage", **ELSEWHERE)
    lead, call, second, third = xactika.moves("3121 ball 3333 2222")
    script = [
        (xactika.START, "Round 1."),
        (*xactika.bids(4), "Aki bids 4."),
        (*xactika.bids(1), "Ben bids 1. 千夏 may not bid 3."),
        (*xactika.bids(3), "The bids may not add up to 8. Choose another number."),
        (*xactika.bids(2), "千夏 bids 2."),
        (lead, None),
        (call, "3 balls."),
        (second, None),
        (third, "Ben takes the trick. That meets the bid."),
        (xactika.UNDO, "Undone: 千夏 plays 8."),
        (xactika.UNDO, "Undone: Ben plays 12."),
        (second, None),
        (third, "Ben takes the trick. That meets the bid."),
        (took(1), "Ben takes the trick. That is one too many."),
        (took(0, trick=2), "Aki takes trick 2."),
    ]
    hear(page, server, match_id, script)
    assert page.evaluate("[current.voice.name, keptAwake]") == ["Daniel", "screen"]
    page.reload()
    page.wait_for_selector("#voice[data-listening]", state="attached")
    script = [
        (
            counts(4, 1, 3),
            "After round 1, in the lead with 4: Aki. Then Ben with 1, 千夏 with -1. Aki deals.",
        ),
        (counts(4, 2, 2), "Tricks in round 1: Aki 4, Ben 2, 千夏 2."),
        (xactika.START, "Round 2."),
        ({"do": "finish"}, "Aki wins, with 4!"),
        ({"do": "adjust", "seat": 1, "points": 1}, "The score of Ben changes by +1."),
        (xactika.UNDO, "Undone: The score of Ben changes by +1."),
    ]
    assert page.evaluate("said") == []
    hear(page, server, match_id, script)


def test_all_that_a_short_japanese_match_of_packen_wirs_says(server, visit):
    edition = packen_wirs.edition(draws=(0, 2, 2, 3), pays=(2, 3, 3))
    match_id = server.start(packen_wirs.header(edition=edition))
    choices = visit(f"{server.url}/stage/choices")
    choices.get_by_label("千夏").fill("ちなつ")
    with choices.expect_navigation():
        choices.keyboard.press("Enter")
    page = speaking_page(visit, server.url, "ja", taps=2)
    script = [
        *((event, None) for event in (*packen_wirs.LOADS, packen_wirs.chip("red", 2))),
        (packen_wirs.move("red", 2), None),
        (packen_wirs.RING, "ピンポーン！残念、お部屋が違います。"),
        (packen_wirs.move("red", 3), None),
        (packen_wirs.RING, "ピンポーン！Flat 2がドアを開けました。"),
        (packen_wirs.helper(2), "Björnとちなつが運びます。報酬は2マルクずつです。"),
        (packen_wirs.deliver(False), "搬入失敗。報酬はありません。"),
        (packen_wirs.UNDO, "取り消しました：搬入失敗：報酬なし。"),
        (packen_wirs.deliver(), "搬入成功！2マルクずつです。"),
        (packen_wirs.bonus(1), "Björnに階段ボーナス1マルク。"),
        (packen_wirs.move("blue", 2), None),
        (packen_wirs.show(1), "ピンポーン！Flat 1がドアを開けました。"),
        (packen_wirs.helper(0), "ちなつとAkiが運びます。報酬は3マルクずつです。"),
        (packen_wirs.deliver(), "搬入成功！3マルクずつです。 優勝は、合計5で、ちなつ！"),
    ]
    hear(page, server, match_id, script)
    assert page.evaluate("current.voice.name") == "Kyoko"


def test_a_backlog_is_dropped_and_one_screen_speaks(server, visit):
    match_id = server.start(xactika.header())
    stage = speaking_page(visit, f"{server.url}/stage", **ELSEWHERE)
    stage.evaluate(SLOW_VOICE)
    server.send(match_id, xactika.START, took(0), took(1), took(2))
    wait_until(lambda: stage.evaluate("heard") == 4)
    stage.evaluate("current.onend()")
    assert stage.evaluate("said") == ["Round 1.", "千夏 takes the trick."]

    stranger = visit(f"{server.url}/stage", **ELSEWHERE)
    stranger.locator("#voice").click()
    expect(stranger.locator("#voice-note")).to_contain_text("Another screen speaks")
    table = speaking_page(visit, server.url, voices=VOICES[:1])
    expect(stage.locator("#voice")).to_have_text("Voice: off")
    expect(table.locator("#voice-note")).to_contain_text("no offline English voice")
    table.evaluate("tones = 0")
    server.send(match_id, took(0))
    wait_until(lambda: table.evaluate("tones") == 2)
    assert (table.evaluate("said"), len(stage.evaluate("said"))) == ([], 2)


def test_what_happens_is_shown_once_and_a_lost_connection_at_once(visit, photograph):
    def moving():
        return page.evaluate("document.getAnimations().map((each) => each.animationName ?? 'walk')")

    def send(*events):
        page.evaluate("document.getAnimations().forEach((each) => each.cancel())")
        page.wait_for_selector(f'#live[data-seq="{server.send(match_id, *events)["seq"]}"]')

    with server_thread() as server:
        match_id = server.start(packen_wirs.header())
        server.send(match_id, *packen_wirs.LOADS)
        page = visit(f"{server.url}/stage", TELEVISION)
        # A busy machine must not let a motion end before it is looked for.
        page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0.02})
        page.locator("h1").click()
        wait_until(lambda: page.evaluate("document.fullscreenElement !== null"))
        send(packen_wirs.move("red", 2))
        assert "walk" in moving()
        send(packen_wirs.show(1))
        expect(page.locator(".ps-bell")).to_be_visible()
        photograph(page, "stage-bell")
        send(packen_wirs.helper(1))
        send(packen_wirs.deliver())
        assert "ps-coin" in moving()
        expect(page.locator(".st-total")).to_have_text(["2", "2", "0"])
        send(packen_wirs.UNDO)
        expect(page.locator(".st-notice")).to_contain_text("Undone")
        assert moving() == []
        photograph(page, "stage-undone")
        page.reload()
        assert moving() == []
        assert page.locator("#live :is(button, input, a)").count() == 0
    expect(page.locator("#disconnected")).to_be_in_viewport()
    photograph(page, "stage-lost")


def test_the_camera_fills_the_stage_once_the_table_allows_it(visit, photograph):
    with server_thread(bench=True) as server:
        match_id = server.start(camera.header())
        server.send(match_id, camera.ARRIVE, camera.HELPER)
        stage = speaking_page(visit, f"{server.url}/stage", **ELSEWHERE)
        expect(stage.locator(".st-remark")).to_contain_text("dresser: not in the box")
        expect(stage.locator("canvas[data-camera]")).to_have_count(0)
        photograph(stage, "stage-carry")
        visit(f"{server.url}/stage/choices").get_by_label("The camera's picture").check()
        expect(stage.locator("canvas[data-live]")).to_be_in_viewport(ratio=0.99)
        server.client.post("/page/camera/bench", json={"piece": "dresser", "place": "beside"})
        wait_until(lambda: "mm too far" in "".join(stage.evaluate("said")))
        photograph(stage, "stage-camera")
        assert cut_text(stage, whole=True) == []
        server.client.post("/page/camera/bench", json={"piece": "dresser", "place": "toppled"})
        expect(stage.locator("#replay")).to_be_visible()
        photograph(stage, "stage-fall")
        wait_until(lambda: "Seen toppled: dresser" in "".join(stage.evaluate("said")))
