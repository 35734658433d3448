import base64
import html
import json
import re
import zlib

import pytest

from tablekeeper.games import all_games
from tablekeeper.web import learning
from tablekeeper.web.routes import learn
from tests.support.server import application, client_of
from tests.support.xactika import START, header

GAMES = list(all_games())


@pytest.fixture
def table():
    with application() as running:
        yield running


@pytest.fixture
def phone(table):
    return client_of(table.app, "192.0.2.7")


def offered(page, css_class=""):
    found = re.findall(r"""name="move" value='([^']*)' class="([^"]*)\"""", page.text)
    return [move for move, classes in found if css_class in classes]


def address_of(page):
    return re.search(r'data-address="([^"]*)"', page.text)[1]


def ask(client, page, **more):
    path, _, packed = address_of(page).partition("?at=")
    return client.get(path, params={"at": packed, **more})


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page.text.partition("<main>")[2])).split())


def start(client, name, seed="test", **settings):
    practice = learning.begin(all_games()[name].practice, settings, seed)
    return client.get(f"/learn/{name}/practice?at={practice.packed()}")


def verdict(page):
    return re.search(r'class="l-remark (\w+)"', page.text)[1]


@pytest.mark.parametrize("name", GAMES)
def test_each_step_can_be_passed_and_failed_with_the_buttons_shown(phone, name):
    for number, step in enumerate(all_games()[name].lesson.steps, 1):
        path = f"/learn/{name}/lesson"
        moves = offered(phone.get(path, params={"step": number}))
        pages = [phone.get(path, params={"step": number, "move": move}) for move in moves]
        verdicts = set(map(verdict, pages))
        assert "met" in verdicts, number
        assert ("missed" in verdicts) == (step.nudge is not None), number
        assert len(verdicts) > 1, number
        assert all("Why?" in words(page) for page in pages if verdict(page) == "refused")


def test_the_lessons_say_what_the_engine_did(phone):
    def after(name, step, **move):
        return words(phone.get(f"/learn/{name}/lesson", params={"step": step, "move": json.dumps(move)}))

    assert "12 wins" in after("xactika", 2, do="call", shape="cube")
    assert "and you hold 3." in after("xactika", 3, do="play", card="3333")
    assert after("xactika", 4, do="play", card="2313").count("9 follows, but an equal card came later") == 2
    assert "10 cannot win: it has star ×3" in after("xactika", 5, do="play", card="1333")
    assert "The others have bid 6 in all" in after("xactika", 6, do="bid", tricks=2)
    assert "Learner · Bid 3 and took 3: exact, so it scores 3." in after(
        "xactika", 7, do="call", shape="ball"
    )
    assert "Learner · Bid 3 and took 4: a miss costs" in after("xactika", 7, do="call", shape="cube")
    assert "Red → Floor 2" in after("packen-wirs", 2, do="ring")
    assert "does not go up to the top" in after("packen-wirs", 4, do="lift", mover="blue", floor=6)
    carried = after("packen-wirs", 6, do="helper", seat=2)
    assert "each carrier earns 4" in carried
    assert re.search("stair bonus of [12] ", carried)


@pytest.mark.parametrize(
    ("language", "term", "plain"), [("en", "trick", "turn"), ("ja", "トリック", "ターン")]
)
def test_plain_words_reach_the_lesson_and_the_sheet(phone, language, term, plain):
    paths = ["/learn/xactika/sheet", *(f"/learn/xactika/lesson?step={step}" for step in range(1, 8))]
    phone.cookies.set("language", language)
    assert term in words(phone.get(paths[0]))
    phone.cookies.set("plain_words", "yes")
    texts = [words(phone.get(path)) for path in paths]
    assert all(plain in text and term not in text.lower() for text in texts)


@pytest.mark.parametrize(
    ("name", "settings"), [("xactika", {"variant": "bid", "seats": "2"}), ("packen-wirs", {})]
)
def test_a_whole_practice_on_a_phone_leaves_the_table_alone(table, phone, name, settings):
    match_id = table.start(header())
    table.send(match_id, START)
    before = table.result(match_id), table.client.get("/history").text
    page = start(phone, name, **settings)
    while "data-finished" not in page.text:
        assert "data-event" not in page.text
        if 'value="on"' in page.text:
            page = ask(phone, page, ask="on")
        else:
            (hinted,) = set(offered(ask(phone, page, ask="hint"), "hinted"))
            page = ask(phone, page, move=hinted)
    assert re.search("wins!|share the win!", words(page))
    assert (table.result(match_id), table.client.get("/history").text) == before


def test_a_practice_survives_a_restart_and_deals_its_next_round():
    with application() as first:
        page = start(first.client, "xactika", rounds="3", seats="2")
        while "Play round 2" not in page.text:
            legal = [move for move in offered(page) if move not in offered(page, "barred")]
            page = ask(first.client, page, **({"move": legal[0]} if legal else {"ask": "on"}))
    assert words(page).count("Why?") == 8 + 1
    with application() as second:
        assert second.client.get(address_of(page)).text == page.text
        assert "Round 2 of 3" in words(ask(second.client, page, move=offered(page)[0]))


def test_a_refusal_and_a_hint_leave_the_position_as_it_was(phone):
    page = start(phone, "packen-wirs")
    refused = ask(phone, page, move='{"do": "pass"}')
    assert "You must move a mover if you can" in words(refused)
    assert address_of(refused) == address_of(ask(phone, page, ask="hint")) == address_of(page)


def test_each_new_practice_is_another_deal(phone):
    pages = [phone.get("/learn/xactika/new?seats=5&variant=low") for _ in range(2)]
    assert address_of(pages[0]) != address_of(pages[1])
    assert "Bot 4" in words(pages[0])
    assert "Low:" in words(pages[0])


def packed(**changes):
    saved = {"format": 1, "seed": "s", "settings": {}, "moves": []} | changes
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(saved).encode())).decode()


def test_an_address_of_this_format_keeps_its_deal(phone):
    page = phone.get("/learn/xactika/practice", params={"at": packed()})
    assert (
        " ".join(json.loads(move)["card"] for move in offered(page))
        == "1121 2111 1311 3121 3211 2213 3222 3233"
    )


BAD_ADDRESSES = {
    "empty": "",
    "cut short": packed()[:-8],
    "not ascii": "あ",
    "too long": "A" * 9000,
    "unpacks too far": packed(seed=" " * 2_000_000),
    "later format": packed(format=2),
    "too many seats": packed(settings={"seats": "11"}),
    "too many moves": packed(moves=[{"do": "start_round"}] * 1501),
    "refused move": packed(moves=[{"do": "start_round"}]),
    "correction": packed(moves=[{"do": "adjust", "seat": 0, "points": 9}]),
}


def test_bad_input_gets_a_clear_answer(phone):
    for name, at in BAD_ADDRESSES.items():
        answer = phone.get("/learn/xactika/practice", params={"at": at})
        assert (answer.status_code, "Start a new one" in answer.text) == (422, True), name
    for move in ("{", '{"do": "undo"}', '{"do": "play"}', '{"do": "drop_deal"}'):
        assert phone.get("/learn/xactika/practice", params={"at": packed(), "move": move}).status_code == 422
    assert phone.get("/learn/xactika/new?rounds=20").json()["message"] == '"rounds" must be one of 1, 3, 8.'
    for path in ("chess/lesson", "xactika/lesson?step=0", "xactika/lesson?step=8", "xactika/lesson?step=x"):
        assert phone.get(f"/learn/{path}").status_code == 404


def test_the_learner_cannot_move_for_a_bot(phone):
    page = start(phone, "packen-wirs")
    page = ask(phone, page, move=offered(ask(phone, page, ask="hint"), "hinted")[0])
    page = ask(phone, page, move='{"do": "ring"}')
    assert "not your move" in ask(phone, page, move='{"do": "pass"}').json()["message"]


def test_a_full_queue_turns_learners_away_but_not_the_table(phone):
    for _ in range(learn.MOST_WAITING):
        assert learn._places.acquire(timeout=30)
    try:
        assert phone.get("/learn/xactika/lesson").json()["code"] == "busy"
        assert phone.get("/").status_code == 200
    finally:
        learn._places.release(learn.MOST_WAITING)
    assert phone.get("/learn/xactika/lesson").status_code == 200


def test_a_practice_ends_clearly_at_its_limit_of_moves(phone, monkeypatch):
    monkeypatch.setattr(learning, "MOST_MOVES", 1)
    page = start(phone, "packen-wirs")
    page = ask(phone, page, move=offered(ask(phone, page, ask="hint"), "hinted")[0])
    assert "Start a new one" in ask(phone, page, move='{"do": "ring"}').json()["message"]
