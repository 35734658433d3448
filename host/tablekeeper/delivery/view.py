"""Puts a carry into words and outlines for the table."""

from collections.abc import Callable

from tablekeeper.core.words import Text
from tablekeeper.delivery.carry import Carry
from tablekeeper.rooms.marks import carpet_hint, marks_of, piece_hint
from tablekeeper.table.referee_view import Mood, RefereeView

Label = Callable[[str], object]


def view_of(carry: Carry, label: Label, size_px: tuple[int, int], now_s: float) -> RefereeView:
    """While hands are at work, the hints, targets and arrows of the last clear view stay up."""
    seen = carry.last_clear
    is_current = seen is not None and seen is carry.verdict
    marks = marks_of(seen, size_px, label) if seen else []
    headline, mood = _headline(carry, label)
    return RefereeView(
        headline,
        mood,
        is_watching=True,
        hints=tuple(_hints(carry, label)),
        marks=tuple(mark for mark in marks if is_current or mark.kind in ("target", "arrow")),
        states={name: piece.state for name, piece in seen.pieces.items()} if seen and is_current else {},
        seconds_left=carry.seconds_left(now_s),
        proposal=carry.proposal,
    )


def blind_view_of(carry: Carry, label: Label, obstacle: Text) -> RefereeView:
    """A fall that was seen is still put to the table when the camera can see no more."""
    return (
        RefereeView(_failure(carry, label), "bad", proposal=False)
        if carry.has_failed
        else RefereeView(obstacle)
    )


def _failure(carry: Carry, label: Label) -> Text:
    pieces = [label(name) for name in carry.notes.culprits]
    if carry.notes.doubt == "toppled":
        return Text("Seen toppled: {pieces}. Did the delivery fail?", pieces=pieces)
    return Text("Gone from the box: {pieces}. Did the delivery fail?", pieces=pieces)


def _headline(carry: Carry, label: Label) -> tuple[Text, Mood]:
    verdict = carry.verdict
    if carry.has_failed:
        return _failure(carry, label), "bad"
    if carry.notes.doubt == "glimpsed":
        pieces = [label(name) for name in carry.notes.culprits]
        return Text("This seemed to fall on the way: {pieces}. The table decides.", pieces=pieces), "asking"
    if verdict is None:
        return Text("Waiting for a still view…"), "plain"
    if verdict.view == "blocked":
        return Text("A hand or a stick is over the box."), "plain"
    if verdict.view == "lost":
        return Text("The box is not in view. Put it back under the camera, or decide yourselves."), "asking"
    if carry.request.stage == "before_carry":
        if any(_hints(carry, label)):
            return Text("Straighten the room before the carry."), "asking"
        return Text("The room is ready."), "good"
    return _in_carry(carry)


def _in_carry(carry: Carry) -> tuple[Text, Mood]:
    states = {piece.state for piece in carry.last_clear.pieces.values()} if carry.last_clear else set()
    if carry.is_payable:
        return Text("Everything is in place. Any button stops the payout."), "good"
    if carry.looks_complete:
        return _left_to_table(carry), "asking"
    if "toppled" in states and carry.notes.doubt == "stack":
        return Text("That may be a stack, still on the carpet. The table decides."), "asking"
    if "unsure" in states:
        return Text("The camera is unsure. The table decides."), "asking"
    return Text("Carry the furniture to its spots."), "plain"


def _left_to_table(carry: Carry) -> Text:
    reasons = {
        "stack": Text("Everything is in place, but what looked like a stack may have been a fall."),
        "undone": Text("A verdict on this delivery was undone."),
        "stopped": Text("The payout was stopped."),
        "unwatched": Text("Everything is in place, but the camera missed part of the carry."),
        "untaught": Text("The camera does not know every piece of this delivery."),
        "alike": Text("This card names one piece twice, and the camera cannot count them."),
        "carpet": Text("The pieces are in place, but the carpet was not seen lying straight."),
        "no_carry": Text("Everything is in place, but the camera saw no carry."),
        "no_landing": Text("Everything is in place, but not every piece was seen standing on the carpet."),
    }
    return Text("{reason} The table decides.", reason=reasons[carry.hindrance or "stopped"])


def _hints(carry: Carry, label: Label) -> list[Text]:
    seen = carry.last_clear
    request = carry.request
    if seen is None:
        return []
    before = request.stage == "before_carry"
    in_doorway = carry.is_still_outside(seen)
    hints = []
    if seen.carpet and seen.carpet.state != "ok":
        hints.append(carpet_hint(seen.carpet))
    for name, piece in seen.pieces.items():
        if name in request.delivered:
            hints += [piece_hint(label(name), piece)] if piece.state != "placed" else []
        elif in_doorway:
            continue
        elif not before:
            hints.append(piece_hint(label(name), piece))
        elif piece.state not in ("absent", "unsure"):
            hints.append(Text("{piece}: take it out of the box first", piece=label(name)))
    if not before and carry.landing_seen:
        hints.append(Text("Seen standing on the carpet."))
    elif not before and request.strict_carpet and seen.carpet:
        hints.append(Text("Show the landing: hands away for a moment while the pieces stand on the carpet."))
    return hints
