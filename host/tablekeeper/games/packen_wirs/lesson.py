"""Packen Wir's in six moves, on the stand-in edition. Every position is reached by playing the engine."""

from contextlib import suppress
from dataclasses import replace

from tablekeeper.core.words import Text
from tablekeeper.games.lesson import LessonPart, Step
from tablekeeper.games.packen_wirs import rules
from tablekeeper.games.packen_wirs.events import Adjust, Chip, Load, Move, Options, Place, Ring
from tablekeeper.games.packen_wirs.solo import Position, play, start
from tablekeeper.games.values import Event, Refusal

# With this seed the last step's carry comes off, and its bonus holds coins.
_SEED = "first carry"
_HAND = ("number-2", "number-3", "number-4", "lift", "break")
_LOADING = (
    Load(mover="red", card="Armchair"),
    Load(mover="blue", card="Sofa"),
    Load(mover="green", card="Dresser"),
    Chip(mover="red", floor=2),
    Chip(mover="blue", floor=5),
    Chip(mover="green", floor=4),
)


def _position(*scene: Event, seen: str = "", moves: tuple[Event, ...] = ()) -> Position:
    state = rules.start(3, Options(show_doors=True))
    for event in (*_LOADING, *scene):
        state = rules.apply(state, event)
    position = Position(state, _SEED, (_HAND, (), ()), peeked=frozenset({(0, seen)}))
    for move in moves:
        position = play(position, move)
    return position


_STEPS = (
    Step(
        Text("Move a mover"),
        Text(
            "Three movers carry furniture up a house of flats. They belong to nobody: on your turn you move "
            "any one of them. A number card moves it exactly that many spaces, all up or all down."
        ),
        Text("Tap a card, then bring any mover to the door of floor 1, on space 3."),
        _position(),
        praise=Text("It stands at the baker's door. But is the furniture for the baker?"),
        is_met=lambda after: any(mover.space == 3 for mover in after.state.movers),
        nudge=Text("That is a legal move, but it ends on the stairs. The door is three spaces up."),
    ),
    Step(
        Text("Ring and peek"),
        Text(
            "Each mover has a face-down doorbell chip, which names the flat that ordered its furniture. You "
            "end every move by ringing, even on the stairs, and then you alone peek at that chip."
        ),
        Text("You have moved Red. Ring the doorbell."),
        _position(moves=(Move(mover="red", steps=3),)),
        praise=Text(
            "Wrong door, so your turn ends and you draw back up to five cards. But now you know that Red "
            "must go to floor 2. At a real table you have to remember that."
        ),
        is_met=lambda after: (0, "red") in after.peeked,
        nudge=Text("You may play that first, but only ringing shows you the chip."),
    ),
    Step(
        Text("Arrive exactly"),
        Text(
            "The others move the same movers, and they may know the chip too. Whoever rings at the right "
            "door gets the delivery, no matter who did the climbing."
        ),
        Text("Someone has taken Red too far. Bring it to floor 2, on space 8."),
        _position(Place(mover="red", space=12), seen="red"),
        praise=Text(
            "Red is at the right door. In a match, the ring that ends this move wins you the delivery."
        ),
        is_met=lambda after: after.state.mover("red").space == 8,
        nudge=Text("Red is not at floor 2 yet. Movers can go down as well as up."),
    ),
    Step(
        Text("Take the lift"),
        Text(
            "A lift card takes a mover from one floor to any other, except up to the top floor. You may "
            "play one lift card and one number card in a turn, in either order, on the same mover."
        ),
        Text("Blue must go to floor 5. Get it there with one card."),
        _position(Place(mover="blue", space=3), seen="blue"),
        praise=Text(
            "Quick, but it has a price: the top three floors give a bonus only if the load never rode the "
            "lift."
        ),
        is_met=lambda after: after.state.mover("blue").space == 21,
        nudge=Text("Blue is not at floor 5 yet. It stands at a lift door, so use the lift card."),
    ),
    Step(
        Text("Take a break"),
        Text(
            "After moving, and before you ring, you may play a break card on that mover. Nobody can move it "
            "until your next turn. The last mover awake cannot take a break."
        ),
        Text("Green is two spaces short of its flat. Keep the others from finishing the job."),
        _position(Place(mover="green", space=11), seen="green", moves=(Move(mover="green", steps=4),)),
        praise=Text("Green waits for you, and you hold the 2 that will take it there."),
        is_met=lambda after: after.state.mover("green").resting_for == 0,
        nudge=Text("Now anyone with a 2 can take the delivery. Play the break card before you ring."),
    ),
    Step(
        Text("Carry it in"),
        Text(
            "On arrival you pick a helper. With one stick each, you two carry the miniatures to the carpet "
            "in the room, and push them to their spots. Success pays the card's value to each of you; a "
            "drop or a toppled piece pays nothing. Here the computer draws the outcome by chance."
        ),
        Text("You have arrived with Green. Pick the helper who is less of a rival."),
        _position(
            Place(mover="green", space=15),
            Adjust(seat=1, marks=7),
            Adjust(seat=2, marks=2),
            moves=(Move(mover="green", steps=2), Ring()),
        ),
        praise=Text(
            "You are both paid, and the stair bonus is yours alone. The mover goes back for new furniture. "
            "After the last but one furniture card, the most money wins. Now you know all the rules."
        ),
        is_met=lambda after: after.state.done[-1].helper == 2,
        nudge=Text("That is allowed, but it pays the player who is already ahead."),
    ),
)


class _Lesson:
    steps = _STEPS

    def example(self, options: Options) -> Position:
        """Two movers are on their way up the table's own building."""
        position = start(3, _SEED, options.edition)
        state = position.state
        for mover, share in (("red", 0.3), ("blue", 0.5)):
            with suppress(Refusal):  # A small edition may have no furniture for it.
                state = rules.apply(state, Place(mover=mover, space=round(share * options.edition.top_space)))
        return replace(position, state=state)

    def answer(self, position: Position) -> Position:
        return position


LESSON: LessonPart = _Lesson()
