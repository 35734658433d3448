import ast
import inspect
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np
import pytest

from tablekeeper.games.xactika import bot, heuristics, playouts, rules, sampling, scoring
from tablekeeper.games.xactika.deck import DECK
from tablekeeper.games.xactika.events import Call, Play
from tablekeeper.games.xactika.lesson import LESSON
from tablekeeper.games.xactika.practice import PRACTICE, deal, view_of_next

VARIANTS = ("high", "low", "bid")


def greedy_round(variant, seats, seed):
    """Every state of one round, the last included."""
    states = [PRACTICE.state(PRACTICE.start({"variant": variant, "seats": str(seats), "rounds": "1"}, seed))]
    while states[-1].in_round:
        states.append(rules.apply(states[-1], heuristics.choose(view_of_next(states[-1]))))
    return states


def true_hands(state):
    return [heuristics.bits(state.round.hand(seat)) for seat in range(state.seats)]


def with_hands(state, hands):
    """The same round so far, had the cards still held been these."""
    current = state.round
    fresh = [iter(heuristics.CARDS[card] for card in heuristics.members(hand)) for hand in hands]
    dealt = [c if c in current.owners else next(fresh[i % state.seats]) for i, c in enumerate(current.dealt)]
    return state.with_round(replace(current, dealt=tuple(dealt)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_advice_is_the_same_whatever_the_other_hands_and_the_seed(variant):
    for state in greedy_round(variant, 4, "secrets")[:-6:3]:
        other = with_hands(state, next(sampling.possible_deals(view_of_next(state), Random(1))))
        assert true_hands(other) != true_hands(state)
        assert view_of_next(other) == view_of_next(state)
        assert PRACTICE.advise((other, "another seed")) == PRACTICE.advise((state, "secrets"))


@pytest.mark.parametrize("module", [bot, playouts, sampling, heuristics])
def test_the_bot_imports_nothing_that_holds_a_match(module):
    imports = [n for n in ast.walk(ast.parse(inspect.getsource(module))) if isinstance(n, ast.ImportFrom)]
    names = {name for node in imports for name in (node.module.split(".")[-1], *(a.name for a in node.names))}
    assert "deck" in names
    assert not names & {"state", "State", "Round", "rules", "practice", "virtual"}


@pytest.mark.parametrize("seats", [2, 4, 10])
def test_every_imagined_deal_would_have_allowed_the_round_so_far(seats):
    states = greedy_round("high", seats, "deals")
    assert any(not trick.follows(card) for trick in states[-1].round.tricks[:5] for card in trick.cards)
    for state in states[:-1:4]:
        for hands in islice(sampling.possible_deals(view_of_next(state), Random(2)), 4):
            assert hands[state.round.turn] == true_hands(state)[state.round.turn]
            replayed = deal(rules.start(seats, state.options), with_hands(state, hands).round.dealt)
            for trick in state.round.tricks:
                moves = [Play(card=card) for card in trick.cards]
                moves[1:1] = [Call(shape=trick.shape)] if trick.shape else []
                for move in moves:
                    replayed = rules.apply(replayed, move)
            assert true_hands(replayed) == hands


def test_each_unseen_card_is_imagined_about_as_often():
    view = view_of_next(greedy_round("high", 4, "even")[0])
    deals = islice(sampling.possible_deals(view, Random(3)), 3000)
    counts = np.bincount([card for hands in deals for card in heuristics.members(hands[1])])
    expected = 3000 * 8 / (len(DECK) - 8)
    assert np.count_nonzero(counts) == len(DECK) - 8
    assert abs(counts[counts > 0] - expected).max() < 4.5 * expected**0.5


@pytest.mark.parametrize("seats", [2, 4, 10])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_playout_ends_as_the_engine_does(variant, seats):
    rounds = [greedy_round(variant, seats, f"playout {number}") for number in range(8)]
    starts = [next(state for state in states if state.phase == "play") for states in rounds]
    wanted = np.array([heuristics.targets(view_of_next(state)) for state in starts])
    imagined = playouts.Playouts([true_hands(state) for state in starts], 1, [0] * seats, wanted)
    imagined.finish_round(np.zeros(len(rounds), int))
    assert imagined.won.tolist() == [list(states[-1].round.tricks_won) for states in rounds]


@pytest.mark.parametrize(("variant", "seats"), [("high", 2), ("low", 5), ("bid", 3), ("bid", 10)])
def test_bots_play_a_whole_round_without_a_refusal(variant, seats):
    position = PRACTICE.start({"variant": variant, "seats": str(seats), "rounds": "1"}, "whole")
    while PRACTICE.turn(position) is not None:
        position = PRACTICE.play(position, PRACTICE.advise(position).move)
    assert sum(PRACTICE.state(position).round.tricks_won) == 8
    assert scoring.revokes(PRACTICE.state(position)) == []


def test_the_call_follows_the_variant_and_the_bid():
    ten_with_one_ball, _ = LESSON.steps[1].position
    assert bot.decide(view_of_next(ten_with_one_ball)).chance_of_this_trick == 1
    low = replace(ten_with_one_ball, options=ten_with_one_ball.options.model_copy(update={"variant": "low"}))
    assert bot.decide(view_of_next(low)).shape != "ball"

    bid_met, _ = LESSON.steps[6].position
    one_short = bid_met.with_round(replace(bid_met.round, bids=(4, 3, 2)))
    assert bot.decide(view_of_next(bid_met)).shape in ("ball", "cone")
    assert bot.decide(view_of_next(one_short)).shape in ("cube", "star")
