"""Whole matches of chance moves, mistakes and undos, checked against a ledger made from the log alone."""

import random
from collections import Counter

from tablekeeper.games.packen_wirs import events
from tablekeeper.games.values import Refusal, Undo
from tests.support.packen_wirs import MOVERS, Play, random_options

MATCHES = 2000
MOST_ATTEMPTS = 20_000


def goal_of(mover, floors):
    return mover.chip or ord(mover.load.card) % floors + 1


def turn_event(state, chance):
    floors = len(state.edition.floors)
    mover = state.mover(state.turn.mover or chance.choice(MOVERS))
    if mover.load is None or (state.phase == "turn" and chance.random() < 0.05):
        return events.Pass()
    gap = state.edition.space_of(goal_of(mover, floors)) - mover.space
    roll = chance.random()
    if roll < 0.1:
        return events.Lift(mover=mover.name, floor=chance.randint(0, floors))
    if roll < 0.2:
        return (
            events.Rest()
            if state.turn.mover
            else events.Chip(mover=mover.name, floor=chance.randint(1, floors))
        )
    if state.turn.mover and roll < 0.9:
        return events.Ring(chip=None if gap else goal_of(mover, floors))
    steps = max(-7, min(7, gap)) if chance.random() < 0.7 else chance.randint(-8, 8)
    return events.Move(mover=mover.name, steps=steps)


def chance_event(state, chance):
    seat = chance.randrange(state.seats)
    roll = chance.random()
    if roll < 0.04:
        return Undo() if roll < 0.035 else events.Adjust(seat=seat, marks=chance.randint(-3, 3))
    match state.phase:
        case "load":
            return events.Load(mover=chance.choice(MOVERS), card=chance.choice(state.pile[:2]).card)
        case "arrive":
            return events.Arrive(seat=seat, card=chance.choice(state.pile).card)
        case "helper":
            return events.Helper(seat=seat)
        case "carry":
            return events.Deliver(ok=chance.random() < 0.7)
        case "bonus":
            return events.Bonus(coins=chance.randint(0, state.delivery.draws + 1))
    return turn_event(state, chance)


def ledger(log, seats, pays):
    """Follows the turn round the table by itself, and sums what each logged entry pays."""
    money = [0] * seats
    loads = {}
    turn = 0
    mover = None
    for event in log:
        mover = getattr(event, "mover", mover) if event.do in ("move", "lift") else mover
        match event.do:
            case "load":
                loads[event.mover] = event.card
            case "ring" | "pass":
                player = turn
                card = loads.get(mover)
                turn = (turn + 1) % seats
            case "arrive":
                player = event.seat
                card = event.card
            case "helper":
                carriers = (player, event.seat)
            case "deliver":
                for seat in carriers:
                    money[seat] += pays[card] * event.ok
            case "bonus":
                money[player] += event.coins
            case "adjust":
                money[event.seat] += event.marks
    return money


def played(seed):
    chance = random.Random(seed)
    match = Play(seats=chance.randint(2, 5), **random_options(chance)).match
    log = []
    for _ in range(MOST_ATTEMPTS):
        if match.state.phase == "finished":
            break
        event = chance_event(match.state, chance)
        try:
            match = match.after(event)
        except Refusal:
            continue
        log.pop() if isinstance(event, Undo) else log.append(event)
    return match, log


def test_random_matches_on_random_editions_all_end_with_the_money_that_the_log_paid():
    seen = Counter()
    for seed in range(MATCHES):
        match, log = played(seed)
        pays = {item.card: item.pay for item in match.state.edition.furniture}
        assert match.outcome.finished, seed
        assert list(match.outcome.scores) == ledger(log, match.state.seats, pays), seed
        assert sum(event.do == "deliver" for event in log) == len(pays) - 1, seed
        seen.update(event.do for event in log)
    assert min(seen[model().do] for model in (events.Rest, events.Pass, events.Ring)) > MATCHES / 4
    assert min(seen[name] for name in ("lift", "chip", "bonus", "arrive", "adjust")) > MATCHES / 10
