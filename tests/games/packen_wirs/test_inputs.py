import random

import pytest

from tablekeeper.games.values import Choice, Press, Reading, Settled, Undo
from tablekeeper.records.parsing import parse_event
from tests.support.packen_wirs import (
    BUTTONS,
    GAME,
    LOADS,
    PASS,
    REST,
    RING,
    Play,
    bonus,
    chip,
    deliver,
    edition,
    helper,
    lift,
    load,
    move,
    random_options,
    show,
)

# Red stands on floor 2, five spaces up, and seat 1 is next.
HALFWAY = (*LOADS, move("red", 5), RING)


def test_furniture_and_chips_go_to_the_movers_in_turn():
    one_by_one = Play().sense("furniture-a", "chip-2", "furniture-c", "chip-2", "furniture-b", "chip-4")
    chips_last = Play().sense("furniture-a", "furniture-c", "furniture-b", "chip-2", "chip-2", "chip-4")
    loads = [load("red", "a"), load("blue", "c"), load("green", "b")]
    chips = [chip("red", 2), chip("blue", 2), chip("green", 4)]
    assert (one_by_one[::2], one_by_one[1::2]) == (loads, chips)
    assert chips_last == loads + chips


def test_loading_by_buttons_alone():
    assert Play().sense("cone", "ok", "up", "ok") == [load("green", "a"), load("red", "c")]


def test_a_late_chip_needs_its_mover():
    play = Play(*HALFWAY)
    assert (play.sense("chip-3"), play.refusal) == ([], "whose_chip")
    assert play.sense("cube", "chip-3") == [chip("blue", 3)]


@pytest.mark.parametrize(
    ("inputs", "made"),
    [
        (("number-3", "cube", "ok"), [move("blue", 3), RING]),
        (("number-3", "ball"), []),
        (("number-3", "ball", "down", "ok"), [move("red", -3), RING]),
        (("number-3", "down", "ball"), [move("red", -3)]),
        (("cube", "number-3"), [move("blue", 3)]),
        (("number-3", "number-6", "cube"), [move("blue", 6)]),
        (("number-3", "cube", "up", "down", "break", "ok"), [move("blue", 3), REST, RING]),
        (("number-2", "cube", "chip-1"), [move("blue", 2), show(1)]),
        (("number-4", "ball", "up", "ball"), [move("red", 4), show(3)]),
        (("number-3", "cube", "cube"), [move("blue", 3)]),
        (("lift", "ball", "up", "ok", "number-4", "ok"), [lift("red", 3), move("red", -4), RING]),
        (("star", "ball", "down", "ok"), [lift("red", 1)]),
        (("star", "lift", "ball", "up", "up", "ok", "ok"), [lift("red", 1), RING]),
        (("number-2", "lift", "break", "cube", "up", "ok"), [move("blue", 2), lift("blue", 2), REST]),
        (("star", "star", "number-1", "cone"), [move("green", 1)]),
        (("number-3", "ok", "ok", "cube"), []),
        (("ok", "ok"), []),
        (("down", "ok"), [PASS]),
        (("down", "up", "ok"), []),
    ],
)
def test_a_turn_by_tags_and_buttons(inputs, made):
    assert Play(*HALFWAY).sense(*inputs) == made


def test_a_card_waits_on_when_the_wrong_mover_is_picked():
    play = Play(*LOADS, move("red", 5), REST, RING)
    assert (play.sense("number-2", "ball"), play.refusal) == ([], "resting")
    assert play.sense("cube") == [move("blue", 2)]


def test_the_next_players_card_is_refused_at_a_door_until_the_bell_is_rung():
    play = Play(*LOADS, move("red", 5))
    assert (play.sense("number-2"), play.refusal, play.pending) == ([], "second_number", GAME.idle)


@pytest.mark.parametrize(
    ("inputs", "made"),
    [
        (("number-2", "cube"), [RING, move("blue", 2)]),
        (("cube", "number-2"), [RING, move("blue", 2)]),
        (("break", "number-2", "cone"), [REST, RING, move("green", 2)]),
        ((Choice("card", "number-2"),), [RING]),
        (("ball",), []),
        (("lift",), []),
    ],
)
def test_on_the_stairs_the_next_players_card_ends_the_turn(inputs, made):
    assert Play(*LOADS, move("red", 4)).sense(*inputs) == made


def test_a_card_that_one_mover_alone_can_use_needs_no_press_and_forgives_one():
    two_rest = (*LOADS, move("red", 1), REST, RING, move("blue", 1), REST, RING)
    play = Play(*two_rest)
    assert play.sense("number-2", "cone") == [move("green", 2)]
    assert play.sense("cone") == [show(1)]


def test_the_spaces_that_a_card_can_reach_are_shown_first():
    play = Play(*HALFWAY)
    play.sense("number-4")
    assert [(trip.mover, trip.space) for trip in play.view().reachable] == [
        ("red", 9),
        ("red", 1),
        ("blue", 4),
        ("green", 4),
    ]
    play.sense("ball")
    assert [trip.space for trip in play.view().reachable] == [9, 1]


def test_a_touch_finishes_a_slid_card_and_an_undo_drops_it():
    play = Play(*HALFWAY)
    play.sense("number-1", "break")
    assert GAME.react(play.state, play.pending, Settled(Undo())).pending == GAME.idle
    play.send(move("red", 1))
    assert play.sense(Settled(parse_event(GAME, move("red", 1)))) == [REST]


def test_a_delivery_by_buttons():
    play = Play(*HALFWAY, move("red", 4), show(3))
    assert play.sense("up", "ok") == [helper(0)]
    assert play.sense("ball", "up", "down", "ok") == [deliver(False)]
    assert play.sense("up", "up", "up", "down", "ok") == [bonus(1)]


@pytest.mark.parametrize(
    ("buttons", "made"),
    [
        (("ok", "ok", "ok"), [helper(2), deliver(), bonus(1)]),
        (("cube", "star", "cone"), [helper(0), deliver(False), bonus(2)]),
        (("cone", "ball", "ball", "ok", "star", "ball"), [helper(2), deliver(), bonus(0)]),
    ],
)
def test_each_answer_of_a_delivery_takes_one_press(buttons, made):
    assert Play(*HALFWAY, move("red", 4), show(3)).sense(*buttons) == made


def test_the_only_possible_helper_needs_no_choosing():
    assert Play(*HALFWAY, move("red", 4), show(3), seats=2).sense("ok") == [helper(0)]


@pytest.mark.parametrize(
    "inputs",
    [
        ("up", "up", "ok", "up", "ok"),
        ("furniture-b", "down", "down", "ok"),
        (Choice("seat", 1), "furniture-b"),
    ],
)
def test_a_refereed_delivery_is_opened_in_any_way(inputs):
    made = Play(referee_only=True).sense(*inputs, "up", "ok")
    assert made == [{"do": "arrive", "seat": 1, "card": "b", "floor": 2}]


@pytest.mark.parametrize(("floor", "phase"), [(1, "arrive"), (4, "bonus")])
def test_a_refereed_delivery_asks_for_a_bonus_only_where_the_floor_has_one(floor, phase):
    play = Play(referee_only=True)
    play.sense(Choice("seat", 1), Choice("furniture", "b"), Choice("floor", floor), "ok", "ok")
    assert (play.state.phase, play.scores) == (phase, [0, 3, 3])


def test_the_floor_is_not_asked_for_in_a_house_with_no_bonus():
    play = Play(referee_only=True, edition=edition(draws=(0, 0, 0, 0)))
    assert play.sense(Choice("seat", 1), "furniture-b") == [{"do": "arrive", "seat": 1, "card": "b"}]


def test_with_no_edition_the_table_types_each_pay_for_as_long_as_it_likes():
    play = Play(referee_only=True, edition=GAME.editions.default.model_dump(mode="json"))
    for _ in range(9):
        play.sense(Choice("seat", 0), Choice("furniture", 7), "ok", "ok", "cube")
    assert (play.scores, play.match.outcome.finished) == ([72, 63, 0], False)
    assert play.refuses({"do": "arrive_unlisted", "seat": 0, "pay": -1}) == "pay_out_of_range"
    assert play.send({"do": "finish"}).match.outcome.winners == (0,)


def test_cards_that_are_only_being_tidied_away_are_ignored():
    assert GAME.reading(Play(*LOADS).state, GAME.idle, "furniture-a") is Reading.IGNORED
    assert GAME.reading(Play(*HALFWAY, move("red", 4), show(3)).state, GAME.idle, "chip-3") is Reading.IGNORED


def test_a_turn_without_a_lift_takes_at_most_three_presses():
    counts = []
    for seed in range(15):
        play = Play(**{**random_options(random.Random(seed)), "referee_only": False})
        inputs = []
        while not play.match.outcome.finished:
            in_turn = play.state.phase in ("turn", "moved")
            sensed = GAME.act(play.state, play.pending, str(seed))
            inputs += [sensed] * in_turn
            if any(event["do"] in ("ring", "pass") for event in play.sense(sensed)):
                if all(getattr(sensed, "name", None) != "lift" for sensed in inputs):
                    counts.append(sum(isinstance(sensed, Press) for sensed in inputs))
                inputs = []
    assert max(counts) == 3


@pytest.mark.parametrize("seed", range(12))
def test_the_virtual_players_finish_whatever_a_child_has_pressed(seed):
    chance = random.Random(seed)
    play = Play(seats=chance.randint(2, 5), **random_options(chance))
    tags = [*GAME.cards(play.match.header.options), "chip-99", "furniture-z", "nonsense"]
    touches = [Choice("seat", 9), Choice("mover", "blue"), Choice("card", "lift"), Choice("card", 3)]
    for _ in range(300):
        play.sense(chance.choice([*BUTTONS, *BUTTONS, *tags, *touches]))
        GAME.lights(play.state, play.pending)
    for _ in range(5000):
        if not play.match.outcome.finished:
            play.sense(GAME.act(play.state, play.pending, "seed"))
    assert play.match.outcome.finished
