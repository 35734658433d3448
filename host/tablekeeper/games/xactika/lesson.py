"""Xactika in seven moves. Every position is reached by playing the engine."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal

from tablekeeper.core.words import Text
from tablekeeper.games.lesson import LessonPart, Step
from tablekeeper.games.values import Event
from tablekeeper.games.xactika import heuristics, rules
from tablekeeper.games.xactika.deck import SHAPES, is_card, value_of
from tablekeeper.games.xactika.events import Bid, Call, Options, Play, StartRound
from tablekeeper.games.xactika.practice import Position, deal, view_of_next
from tablekeeper.games.xactika.state import State
from tablekeeper.games.xactika.trick import Trick

_FIRST = "1122 2112 1222 3212 2322 1333 3232 3313"
_SECOND = "3333 1231 1112 2221 2133 3111 2213 3122"
_THIRD = "1323 1211 2313 2121 3332 2231 3113 2222"
_LAST_DEAL = (
    "2212 2331 3121 2112 2111 3312 3311 3333",
    "3212 3111 3211 3122 2223 2322 2222 1223",
    "3321 2211 2233 1213 3132 2213 2312 1322",
)
_UP_TO_THE_LAST_CALL = (
    "3 2 2  3333 ball 3111 3132  3312 cone 3211 2211  2331 star 1223 3321  2233 ball 2111 2222 "
    "1213 star 2112 2223  2322 ball 2312 2212  3122 ball 2213 3311  3121"
)


def _event(word: str) -> Event:
    return Call(shape=word) if word in SHAPES else Play(card=word) if is_card(word) else Bid(tricks=int(word))


def _played(state: State, moves: str) -> Position:
    for word in moves.split():
        state = rules.apply(state, _event(word))
    return state, "lesson"


def _position(variant: Literal["high", "low", "bid"], hands: Sequence[str], moves: str = "") -> Position:
    cards = chain.from_iterable(zip(*map(str.split, hands), strict=True))
    return _played(deal(rules.start(len(hands), Options(variant=variant, rounds=1)), cards), moves)


def _trick(position: Position) -> Trick:
    return position[0].round.tricks[-1]


_STEPS = (
    Step(
        Text("Read a card"),
        Text(
            "Every card shows 1 to 3 balls, cubes, cones and stars. Its value, at the top, is how many "
            "shapes it has in all. Each player plays one card, and the best card takes them: that is a "
            "trick. To play the first card is to lead."
        ),
        Text("Lead the card that is worth 10 and has only one ball."),
        _position("high", (_FIRST, _SECOND, _THIRD)),
        praise=Text("One ball and three of everything else make 10."),
        is_met=lambda after: _trick(after).cards == ("1333",),
        nudge=Text("That is a legal lead, but not the card asked for. The balls are the top row."),
    ),
    Step(
        Text("Call a suit"),
        Text(
            "The leader now calls a suit: one shape, with the count that the led card has. Only cards with "
            "exactly that count can win the trick. High cards have many shapes, so few have just one of a "
            "kind."
        ),
        Text("Call the suit in which nobody can beat your 10."),
        _position("high", (_FIRST, _SECOND, _THIRD), "1333"),
        praise=Text("No other card with one ball reaches 10. You take the trick, and lead the next."),
        is_met=lambda after: _trick(after).winner == 0,
        nudge=Text(
            "The 12 has three of everything, so it followed and won. Call the shape that you have fewest of."
        ),
    ),
    Step(
        Text("Follow the call"),
        Text(
            "When someone else leads, you must follow if you can: play a card with exactly the called count "
            "of the called shape. Here the call is one cone, so two or three cones will not do."
        ),
        Text("Try your 12 and see why it is refused. Then play a card that follows."),
        _position("high", (_FIRST, _SECOND, _THIRD), "3212 cone"),
        praise=Text("That follows. “Why?” under a trick tells how each card fared."),
    ),
    Step(
        Text("The later card wins a tie"),
        Text(
            "The highest value that follows the call takes the trick. Equal values are common, and then the "
            "card that was played later wins. So it is good to play last."
        ),
        Text("Two 9s are on the table. Take the trick."),
        _position("high", (_FIRST, _SECOND, _THIRD), "2322 ball 2133"),
        praise=Text("Your 9 came last, so it beats both of the others."),
        is_met=lambda after: _trick(after).winner == 2,
        nudge=Text("That follows, but it is lower than 9. You need only equal the best card."),
    ),
    Step(
        Text("When you cannot follow"),
        Text(
            "With no card that follows, you may play any card, but it cannot win. A trick is a point. In "
            "High the most points win. Now you are playing Low, where the fewest win and high cards are a "
            "danger."
        ),
        Text("You have no card with one star. Get rid of one of your most dangerous cards."),
        _position("low", (_SECOND, _THIRD, _FIRST), "2221 star 2121"),
        praise=Text("Your 10 is the highest card on the table, and still takes nothing."),
        is_met=lambda after: value_of(_trick(after).cards[-1]) == 10,
        nudge=Text(
            "That is legal, but your highest cards may win tricks later. This is a free chance to lose one."
        ),
    ),
    Step(
        Text("Make a bid"),
        Text(
            "The third way to play is Bid. A round is eight tricks, and before it each player says how many "
            "they will take. The dealer bids last, and may not make the bids add up to 8."
        ),
        Text("You are the dealer, and the others have bid 4 and 2. Try 2, then make a bid that is allowed."),
        _position("bid", (_SECOND, _THIRD, _FIRST), "4 2"),
        praise=Text("The bids do not add up to 8, so somebody is bound to miss."),
    ),
    Step(
        Text("Hit your bid"),
        Text(
            "An exact bid scores the bid. Any other result loses the difference, too many tricks as well as "
            "too few. This is the last trick of the round. You bid 3, and you have 3 already."
        ),
        Text("You have led a 7. Call a suit in which it is likely to be beaten."),
        _position("bid", _LAST_DEAL, _UP_TO_THE_LAST_CALL),
        praise=Text(
            "Exactly 3, for 3 points. After the last round the best total wins. Now you know all the rules."
        ),
        is_met=lambda after: _trick(after).winner != 0,
        nudge=Text(
            "You took a fourth trick, and score −1. To lose a trick, call a shape that your card has many of."
        ),
    ),
)


class _Lesson:
    steps = _STEPS

    def example(self, options: Options) -> Position:
        return _played(rules.apply(rules.start(4, Options()), StartRound()), "2322 ball 3332 2133 2121")

    def answer(self, position: Position) -> Position:
        state, seed = position
        while state.round.open_trick.shape:
            state = rules.apply(state, heuristics.choose(view_of_next(state)))
        return state, seed


LESSON: LessonPart = _Lesson()
