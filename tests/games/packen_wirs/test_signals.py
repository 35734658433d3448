"""What the game tells the lights, the buzzer and the camera."""

from tablekeeper.games.camera import DeliveryRequest
from tablekeeper.games.seat_styles import seat_style
from tablekeeper.records.parsing import event_as_json, parse_event
from tests.support.packen_wirs import (
    GAME,
    LOADS,
    REST,
    RING,
    UNDO,
    Play,
    deliver,
    helper,
    lift,
    load,
    move,
    show,
)

CAMERA = GAME.camera
RED = (255, 0, 0)
BLUE = (0, 60, 255)
GREEN = (0, 255, 0)
WHITE = (255, 255, 255)
GOLD = (255, 160, 0)
VIOLET = (170, 0, 255)


def lit(play, place):
    return [
        (light.colour, light.pattern)
        for light in GAME.lights(play.state, play.pending)
        if light.place == place
    ]


def cue_of(play, event):
    before = play.state
    [cue] = GAME.cues(before, parse_event(GAME, event), play.send(event).state)
    return cue


def path_of(cue, colour):
    return [light.place for lights, _ in cue.steps for light in lights if light.colour == colour]


def test_movers_share_a_space_and_differ_by_pattern_too():
    play = Play(*LOADS)
    assert lit(play, "space:0") == [(RED, "steady"), (BLUE, "blink"), (GREEN, "pulse")]
    assert (lit(play, "seat:0/3"), lit(play, "seat:1/3")) == ([(seat_style(0).led, "steady")], [])


def test_a_resting_mover_is_dim():
    [((red, _, _), _)] = lit(Play(*LOADS, move("red", 3), REST), "space:3")
    assert 0 < red < 64


def test_reachable_spaces_and_the_chosen_floor_light_up():
    play = Play(*LOADS, move("red", 5), RING)
    play.sense("number-2", "ball")
    assert [space for space in range(13) if (WHITE, "steady") in lit(play, f"space:{space}")] == [3, 7]
    play.sense("ok", "ok", "star", "ball", "up")
    assert (lit(play, "space:9"), lit(play, "count:3")) == ([(VIOLET, "blink")], [(VIOLET, "steady")])


def test_a_mover_walks_every_step_and_the_lift_stops_at_every_floor():
    play = Play(*LOADS, move("blue", 1), RING)
    walk = cue_of(play, move("red", 2))
    assert path_of(walk, RED) == ["space:1", "space:2"]
    assert path_of(walk, BLUE) == ["space:1"], "blue gives way for the one step"
    assert path_of(cue_of(play, lift("red", 3)), VIOLET) == ["space:5", "space:9"]


def test_an_arrival_is_seen_and_heard():
    play = Play(*LOADS, move("red", 2))
    assert cue_of(play, show(1)).sound == "won"
    assert (GOLD, "steady") in lit(play, "space:2")


def test_the_camera_checks_the_room_then_watches_the_carry():
    play = Play(
        *LOADS, move("red", 2), show(1), helper(1), deliver(False), load("red", "d"), strict_carpet=True
    )
    assert CAMERA.request(play.send(move("blue", 2)).state) is None
    before = CAMERA.request(play.send(show(1)).state)
    assert before == DeliveryRequest(
        "before_carry", before.key, ("piece-b",), ("piece-a",), strict_carpet=True
    )
    during = CAMERA.request(play.send(helper(0)).state)
    assert (during.stage, during.key) == ("in_carry", before.key)
    verdict = CAMERA.verdict(True, landing_seen=False)
    assert CAMERA.request(play.send(event_as_json(verdict)).state) is None
    assert (play.scores, CAMERA.verdict_in(verdict)) == ([3, 3, 0], True)
    assert CAMERA.request(play.send(UNDO).state) == during
