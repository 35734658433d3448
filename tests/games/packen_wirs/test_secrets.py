"""Two matches that differ only in a face-down chip look and sound alike until it is revealed."""

import logging
import re
from itertools import pairwise

from tablekeeper.games.values import Card, Choice, Press
from tablekeeper.records.parsing import parse_event
from tablekeeper.records.store import Source
from tablekeeper.table.announcements import announcement
from tests.support.packen_wirs import (
    GAME,
    LOADS,
    PASS,
    REST,
    RING,
    UNDO,
    Play,
    bonus,
    chip,
    deliver,
    header,
    helper,
    lift,
    load,
    move,
    show,
)
from tests.support.server import application, client_of

FORGET = {"do": "forget_chip", "mover": "red"}


def script(floor):
    """Red's chip names floor 3 or 4. Red stands at both, but is rung for only elsewhere, until the end."""
    return [
        *(load("red", "a"), Card(f"chip-{floor}"), Card(f"chip-{floor}"), *LOADS[1:], chip("red", floor)),
        *(UNDO, UNDO, UNDO, chip("red", floor), *LOADS[1:], FORGET, Press("ball"), Card(f"chip-{floor}")),
        *(Card("number-2"), Card(f"chip-{floor}"), Press("ball"), Card(f"chip-{floor}")),
        *(Press("star"), Press("ball"), Press("up"), Press("up"), Press("ok"), helper(0), deliver()),
        *(
            Press("ball"),
            move("red", 3),
            Press("ball"),
            PASS,
            lift("red", 1),
            UNDO,
            move("red", -1),
            show(floor),
        ),
        *(
            Press("undo"),
            Press("undo"),
            RING,
            move("blue", 2),
            show(1),
            helper(0),
            deliver(),
            load("blue", "d"),
        ),
        *(Choice("card", "number-1"), move("red", 1), REST),
    ]


def take(table, match_id, step):
    if isinstance(step, dict):
        answer = table.client.post(f"/api/matches/{match_id}/events", json=step)
        return answer.status_code, answer.text
    return table.loop.call(lambda inner: inner.sense(step, Source("reader"))).result()


def outputs(table, match_id, stranger):
    snapshot = table.loop.call(lambda inner: inner.snapshot).result()
    state = snapshot.stored.match.state
    return [
        *(table.client.get(path).text for path in ("/", "/stage", "/page/fix", f"/api/matches/{match_id}")),
        stranger.get("/", headers={"Accept-Language": "ja"}).text,
        table.client.post("/page/preview", json=FORGET).text,
        GAME.lights(state, snapshot.pending),
        GAME.camera.request(state),
        repr(state),
        repr(snapshot.stored.match.last_step),
    ]


def everything_seen(floor, folder, monkeypatch, caplog):
    monkeypatch.setenv("TABLEKEEPER_HOME", str(folder))
    seen = []
    cues = []
    snapshots = []
    caplog.clear()
    with caplog.at_level(logging.DEBUG, "tablekeeper"), application() as table:
        table.loop.listen(lambda snapshot, played: cues.extend(played))
        table.loop.listen(lambda snapshot, played: snapshots.append(snapshot))
        match_id = table.start(header(show_doors=True))
        stranger = client_of(table.app, "192.0.2.7")
        for step in [*script(floor), RING]:
            answer = take(table, match_id, step)
            shown = outputs(table, match_id, stranger)
            logged = [
                record.getMessage() for record in caplog.records if record.name.startswith("tablekeeper")
            ]
            said = [line for pair in pairwise(snapshots) for line in announcement(*pair)]
            everything = repr([answer, shown, cues, said, logged])
            seen.append(re.sub(rf'(?<=["/-]){re.escape(match_id)}(?=["/-])', "ID", everything))
    return seen


def test_nothing_tells_two_chips_apart_until_the_ring_that_reveals_them(tmp_path, monkeypatch, caplog):
    third, fourth = (everything_seen(floor, tmp_path / str(floor), monkeypatch, caplog) for floor in (3, 4))
    differing = [step for step, (one, other) in enumerate(zip(third, fourth, strict=True)) if one != other]
    assert differing == [len(script(3))]
    assert "Red has arrived on floor 3" in third[-1]
    assert "Red has not arrived" in fourth[-1]
    assert "{resident} opens the door" in third[-1]
    assert ("Cue(sound='refused'" in third[-2], "The chip of Red is noted" in third[1]) == (True, True)


def test_only_whoever_rang_may_peek_and_only_until_the_next_turn_ends():
    play = Play(*LOADS, chip("red", 4), move("red", 1))
    assert play.view(0).peek is None
    play.send(RING)
    assert [play.view(seat).peek and play.view(seat).peek.floor for seat in (None, 0, 1)] == [None, 4, None]
    assert [play.send(event).view(0).peek for event in (PASS, UNDO, UNDO)][::2] == [None, None]


def test_a_chip_that_is_scanned_after_the_ring_cannot_be_peeked_at():
    assert Play(*LOADS, move("red", 1), RING, chip("red", 4)).view(0).peek is None


def test_undoing_a_ring_asks_first():
    play = Play(*LOADS, chip("red", 1), move("red", 2))
    assert (play.match.undo_passes_reveal(), play.send(RING).match.undo_passes_reveal()) == (False, True)


def test_a_phone_acts_only_in_its_own_turn_and_never_for_the_table():
    state = Play(*LOADS, PASS).state

    def actors(*events):
        return {GAME.actor(state, parse_event(GAME, event)) for event in events}

    assert actors(move("red", 1), lift("red", 2), REST, RING, PASS, helper(0), bonus(1)) == {1}
    assert actors(deliver(), chip("red", 1), FORGET, UNDO, {**bonus(1), "bag_draws": 1}) == {None}
