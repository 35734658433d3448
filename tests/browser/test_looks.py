"""Both games, in both languages, with few and many players, on every size of screen."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tablekeeper.core.health import Health
from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.records.match import Match
from tests.support import packen_wirs
from tests.support.history import HTTP, header_of, whole_match, xactika_result
from tests.support.looks import NAMES, SIZES, accessibility_faults, cut_text, out_of_view, resize
from tests.support.server import server_thread

# The server takes a request that a proxy passed on for one from another machine.
ELSEWHERE = {"extra_http_headers": {"X-Forwarded-For": "192.0.2.7"}}
STILL = {"reduced_motion": "reduce"}
# The stage is the same picture at any size, so the others are tried once.
TELEVISION = (1280, 720)
OTHER_SCREENS = ((1280, 1024), (3840, 2160))
ACTIONS = "[data-region=actions] :is(button, .button, .choice):not(.auto-submit)"
ENDING = ".ranking li"
# By game: its options, and the phases to look at, each with what else must be in view then.
GAMES = {
    "xactika": (
        {"variant": "bid", "rounds": 2},
        {"bid": ".x-seats li", "play": ".prompt", "between": ".prompt", "finished": ENDING},
    ),
    "packen-wirs": (
        {},
        {"turn": ".p-movers li", "helper": ".prompt", "carry": ".prompt", "finished": ENDING},
    ),
}


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        width = page.viewport_size["width"]
        page.screenshot(path=Path(folder, f"{name}-{width}x{page.viewport_size['height']}.png"))


def play_through(server, header, phases):
    """Stops at the last moment of each phase."""
    events = whole_match(header)
    match = Match.begin(header)
    stops = {}
    for seq, event in enumerate(events, 1):
        match = match.after(event)
        stops[header.game.view(match.state, header.game.idle, None).phase] = seq
    match_id = server.start(header.as_json())
    done = 0
    for phase in sorted(phases, key=stops.get):
        stretch = events[done : stops[phase]]
        done = stops[phase]
        server.loop.call(
            lambda table, stretch=stretch: [table.submit(match_id, each, HTTP) for each in stretch]
        ).result()
        yield phase, f'#live[data-match="{match_id}"][data-seq="{done}"]'


def faults_on_table(page, name, due, players):
    for size in SIZES:
        resize(page, size)
        for tab in page.locator("#live .tabs [data-tab]:visible").all() or [None]:
            if tab:
                tab.dispatch_event("click")
            shown = f"{name}-{tab.get_attribute('data-tab')}" if tab else name
            keep(page, shown)
            if found := cut_text(page) + out_of_view(page, f"{ACTIONS}, {due}"):
                yield shown, size, found
    labels = page.locator(":is(.x-seats, .p-seats, .ranking) bdi").all_text_contents()
    if len(set(labels)) != len(players):
        yield name, labels


def faults_on_stage(page, name, players, sizes=(TELEVISION,)):
    for size in sizes:
        resize(page, size)
        keep(page, name)
        names = page.locator(":is(.st-name, .ranking) bdi")
        if found := cut_text(page, whole=True) + sorted(set(players) - set(names.all_text_contents())):
            yield name, size, found
        smallest = min(
            names.evaluate_all("(all) => all.map((each) => parseFloat(getComputedStyle(each).fontSize))")
        )
        if smallest < size[0] / 75:
            yield name, size, f"a name of {smallest} px"


@pytest.mark.parametrize("game", GAMES)
def test_nothing_overflows_names_differ_and_the_next_action_is_in_view(server, visit, game):
    options, phases = GAMES[game]
    server.start(header_of(game).as_json())
    tables = {language: visit(server.url, language=language, **STILL) for language in ("en", "ja")}
    stages = {language: visit(f"{server.url}/stage", language=language, **STILL) for language in tables}
    faults = []
    for seats in (2, 4, all_games()[game].seats[-1]):
        players = NAMES[:seats]
        for phase, drawn in play_through(server, header_of(game, players, **options), phases):
            for language, table in tables.items():
                name = f"{game}-{seats}-{phase}-{language}"
                table.wait_for_selector(drawn)
                faults += faults_on_table(table, f"table-{name}", phases[phase], players)
                stages[language].wait_for_selector(drawn)
                faults += faults_on_stage(stages[language], f"stage-{name}", players)
    faults += faults_on_stage(stages["ja"], f"stage-{game}", players, OTHER_SCREENS)
    assert not faults, "\n".join(map(str, faults))


@pytest.mark.parametrize("game", GAMES)
def test_a_seated_phone_has_its_next_action_in_view(visit, game):
    options, phases = GAMES[game]
    header = header_of(game, NAMES[: all_games()[game].seats[-1]], **options)
    faults = []
    with server_thread(lan=True) as server:
        server.start(header_of(game).as_json())
        phone = visit(f"{server.url}/join/{server.hosted.seats.joining.code()}", language="ja", **ELSEWHERE)
        cookies = {cookie["name"]: cookie["value"] for cookie in phone.context.cookies()}
        guest = server.hosted.seats.joining.holder(cookies["join"])
        resize(phone, SIZES[0])
        for phase, drawn in play_through(server, header, phases):
            stored = server.settled().stored
            view = header.game.view(stored.match.state, header.game.idle, None)
            for seat, is_taken in enumerate(server.hosted.seats.taken(stored)):
                if is_taken:
                    server.hosted.seats.free(stored, seat)
            server.hosted.seats.take(guest, stored, view.seat if game == "packen-wirs" else view.turn or 0)
            phone.reload()
            phone.wait_for_selector(f"{drawn} .yours")
            keep(phone, f"phone-{game}-{phase}")
            due = ENDING if phase == "finished" else f"{ACTIONS}, .yours, .x-hand .face"
            faults += [(phase, found) for found in cut_text(phone) + out_of_view(phone, due)]
    assert faults == []


def test_a_notice_pushes_nothing_about(server, visit):
    match_id = server.start(packen_wirs.header())
    page = visit(server.url)
    for size in SIZES:
        resize(page, size)
        server.send(match_id, packen_wirs.LOADS[0], packen_wirs.UNDO)
        expect(page.locator(".notice.undone")).to_be_visible()
        place = page.locator(".felt").bounding_box()
        server.client.post(f"/api/matches/{match_id}/events", json=packen_wirs.load("red", "no such card"))
        expect(page.locator("#live .notice.refused")).to_be_in_viewport()
        assert page.locator(".felt").bounding_box() == place
        server.send(match_id, packen_wirs.LOADS[0])
        expect(page.locator("#live .notice")).to_have_count(0)
        assert page.locator(".felt").bounding_box()["y"] == place["y"]
        server.send(match_id, packen_wirs.UNDO)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_other_pages_have_their_next_action_in_view(server, visit, language):
    page = visit(server.url, language=language)
    faults = []

    def check(name, due):
        for size in SIZES:
            resize(page, size)
            page.evaluate("scrollTo(0, 0)")
            keep(page, f"{name}-{language}")
            if found := cut_text(page) + out_of_view(page, due):
                faults.append((name, size, found))

    check("first", ".uses > *, .names input, .begin button")
    fault = Health("camera", False, Text("No camera was found."))
    server.loop.call(lambda table: table.report(fault)).result()
    page.goto(f"{server.url}/setup")
    check("setup", ".notice.fault")
    for game in GAMES:
        for step in range(1, len(all_games()[game].lesson.steps) + 1):
            page.goto(f"{server.url}/learn/{game}/lesson?step={step}")
            check(f"lesson-{game}-{step}", ".l-task:not(.l-reminder), button[name=move], [data-tab]")
        server.client.post("/page/start", json={"game": game, "players": [], "mode": "virtual"})
        page.goto(server.url)
        page.wait_for_selector(".pad-buttons button:enabled")
        check(f"virtual-{game}", ".pad-buttons button, .pile button, .prompt")
    assert not faults, "\n".join(map(str, faults))


def test_axe_finds_no_fault_in_light_or_dark(visit):
    faults = []

    def check(page, name):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            keep(page, f"{scheme}-{name}")
            faults.extend((name, scheme, *fault) for fault in accessibility_faults(page))

    with server_thread(lan=True) as server:
        xactika_result(server.store, {"Aki": 5, "Ben": 3})
        server.client.post("/page/stage/extras", json={"results": True, "code": True})
        server.start(header_of("xactika").as_json())
        table = visit(server.url, **STILL)
        stage = visit(f"{server.url}/stage", **STILL, **ELSEWHERE)
        for game, phases in (("xactika", ["play"]), ("packen-wirs", ["turn", "finished"])):
            for phase, drawn in play_through(server, header_of(game, NAMES[:4], **GAMES[game][0]), phases):
                table.wait_for_selector(drawn)
                check(table, f"{game}-{phase}")
                stage.wait_for_selector(drawn)
                keep(stage, f"axe-stage-{game}-{phase}")
                faults += [("stage", game, *fault) for fault in accessibility_faults(stage)]
        for path in (
            *("/new", "/tables", "/stage/choices", "/setup", "/editions", "/tags", "/learn/xactika/lesson"),
            *("/history", "/history/matches/1", "/history/players/1", "/learn/packen-wirs/sheet"),
        ):
            table.goto(server.url + path)
            check(table, re.sub(r"\W", "-", path[1:]))
    assert not faults, "\n".join(map(str, faults))
