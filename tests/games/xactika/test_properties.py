import random

from hypothesis import given
from hypothesis import strategies as st

from tablekeeper.core.words import Translator
from tablekeeper.games.values import Refusal
from tablekeeper.games.xactika.deck import DECK, SHAPES
from tablekeeper.records.parsing import parse_event
from tablekeeper.records.transcript import format_transcript, parse_transcript, replay
from tests.support.xactika import UNDO, after, honest_match, played

seeds = st.integers(0, 2**32)
seat_counts = st.integers(2, 10)
variants = st.sampled_from(["high", "low", "bid"])


@given(seeds, seat_counts, st.integers(1, 4), variants, st.booleans())
def test_a_random_legal_match_ends_with_the_scores_worked_out_apart(seed, seats, rounds, variant, scanned):
    events, scores = honest_match(seed, seats, rounds, variant, scanned)
    match = played(*events[:-1], seats=seats, rounds=rounds, variant=variant)
    assert not match.outcome.finished
    outcome = after(match, events[-1]).outcome
    best = min(scores) if variant == "low" else max(scores)
    assert (outcome.finished, list(outcome.scores), outcome.details["revokes"]) == (True, scores, [])
    assert [seat for seat in range(seats) if scores[seat] == best] == list(outcome.winners)
    assert variant == "bid" or sum(outcome.scores) == 8 * rounds


@given(seeds, seat_counts, variants, st.data())
def test_undoing_events_and_sending_them_again_changes_nothing(seed, seats, variant, data):
    events, _ = honest_match(seed, seats, 2, variant, scanned=True)
    end = data.draw(st.integers(1, len(events)))
    back = data.draw(st.integers(1, end))
    match = played(*events[:end], seats=seats, rounds=2, variant=variant)
    assert after(match, *[UNDO] * back, *events[end - back : end]).state == match.state


@given(seeds, st.integers(2, 6), st.data())
def test_any_missed_read_is_mended_by_one_insertion(seed, seats, data):
    events, _ = honest_match(seed, seats, 1)
    truth = played(*events, seats=seats, rounds=1)
    cards = list(truth.state.round.owners)
    index = data.draw(st.integers(0, len(cards) - 1))
    missed = after(truth, {"do": "remove_card", "card": cards[index]})
    assert not missed.outcome.finished
    place = {"trick": index // seats + 1, "position": index % seats + 1}
    assert after(missed, {"do": "insert_card", "card": cards[index], **place}).state == truth.state


def careless_event(draw, match):
    seats = len(match.header.players)
    seen = [*match.state.round.owners, "1111"]
    seat = draw.randint(-1, seats)
    trick = draw.randint(0, 9)
    shape = draw.choice(SHAPES)
    place = {"trick": trick, "position": draw.randint(0, seats + 1)}
    rare = [
        {"do": "start_round", "scan": draw.random() < 0.1},
        {"do": "deal", "card": draw.choice(DECK)},
        {"do": "trick_winner", "seat": seat, "trick": draw.choice([None, trick])},
        {"do": "round_tricks", "tricks": [draw.randint(0, 8) for _ in range(seats)]},
        {"do": "insert_card", "card": draw.choice(DECK), **place},
        {"do": "move_card", "card": draw.choice(seen), **place},
        {"do": "replace_card", "card": draw.choice(seen), "by": draw.choice(DECK)},
        {"do": "remove_card", "card": draw.choice(seen)},
        {"do": "swap_cards", "card": draw.choice(seen), "other": draw.choice(seen), "next_leader": seat},
        {"do": "take_back", "card": seen[-2:][0]},
        {"do": draw.choice(["uphold_revoke", "dismiss_revoke"]), "trick": trick, "seat": seat},
        {"do": "finish" if draw.random() < 0.1 else "add_round"},
        {"do": "change_call", "trick": trick, "shape": shape},
        {"do": "change_bid", "seat": seat, "tricks": trick},
        {"do": "drop_deal"} if draw.random() < 0.9 else {"do": "redeal"},
        {"do": "adjust", "seat": seat, "points": trick - 4},
        UNDO,
    ]
    common = [
        {"do": "play", "card": draw.choice(DECK)},
        {"do": "lay", "seat": draw.randrange(seats), "card": draw.choice(DECK)},
        {"do": "call", "shape": shape},
        {"do": "bid", "tricks": trick},
    ]
    return parse_event(match.game, draw.choice(rare + common * 3))


@given(seeds, st.integers(2, 4), variants)
def test_whatever_the_table_does_the_points_add_up_and_replay_equals_live(seed, seats, variant):
    draw = random.Random(seed)
    match = played(seats=seats, rounds=2, variant=variant)
    sent = []
    say = Translator("ja").say
    for _ in range(250):
        sent.append(careless_event(draw, match))
        try:
            match = match.after(sent[-1])
        except Refusal as refusal:
            assert say(match.explain(refusal))
            continue
        current = match.state.round
        assert len(current.owners) == sum(len(trick.cards) for trick in current.tricks)
        assert all(trick.winner is not None for trick in current.tricks[:-1])
        assert match.state.in_round or not match.state.rounds or sum(current.tricks_won) == 8
        assert match.last_step is None or say(match.describe_last())
        assert match.game.view(match.state, match.game.idle, None).totals == match.outcome.scores
    rows = [row.points for row in match.game.sheet(match.state)]
    assert tuple(map(sum, zip((0,) * seats, *rows, strict=True))) == match.outcome.scores
    replayed, _ = replay(parse_transcript(format_transcript(match.header, sent), "test"))
    assert (replayed.state, replayed.seq) == (match.state, match.seq)
