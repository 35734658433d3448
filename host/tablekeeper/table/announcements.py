"""What the table says when it goes from one snapshot to the next.

Each event is announced once, as it is first shown. An undo or a correction is named, and nothing that it
brings back is said again. Everything here is public.
"""

from collections.abc import Iterator

from tablekeeper.core.words import Text
from tablekeeper.games.values import Outcome
from tablekeeper.games.voice import Line
from tablekeeper.records.match import Match, Step
from tablekeeper.table.referee_view import RefereeView
from tablekeeper.table.snapshot import Notice, Snapshot


def announcement(before: Snapshot, now: Snapshot) -> list[Line]:
    if now.stored is None or before.stored is None or now.stored.id != before.stored.id:
        return []
    lines = list(_of_play(before.stored.match, now.stored.match))
    if notice := new_notice(before, now):
        lines.append(Line(notice.text, sound="read" if notice.kind == "undone" else "refused"))
    mats_ask = now.mats is not None and now.mats.asks_more_than(before.mats)
    if mats_ask or (now.question and now.question != before.question):
        lines.append(Line(Text("The table's screen has a question."), sound="refused"))
    if now.offer and now.offer != before.offer:
        lines.append(Line(now.offer.question, sound="read"))
    if now.camera and now.stored is before.stored:
        lines += _of_camera(before.camera or RefereeView(), now.camera)
    return lines


def new_notice(before: Snapshot, now: Snapshot) -> Notice | None:
    """A refusal, an undo or a fault. It matters more than whatever is still being said."""
    notice = now.notice
    return notice if notice and notice is not before.notice and notice.kind != "corrected" else None


def _of_play(before: Match, now: Match) -> Iterator[Line]:
    game = now.game
    players = now.header.players
    steps = _steps_since(before, now)
    for step, after in zip(steps, [*(step.before for step in steps), now.state][1:], strict=True):
        views = (game.view(state, game.idle, None) for state in (step.before, after))
        told = game.voice.lines(next(views), step.event, next(views), players) if game.voice else None
        described = Text("{what}.", what=game.describe(step.before, step.event, players))
        yield from [Line(described, is_detail=True, sound="read")] if told is None else told
    if steps and now.outcome.winners not in ((), before.outcome.winners):
        yield Line(_verdict(now.outcome, players), sound="finished")


def _steps_since(before: Match, now: Match) -> list[Step]:
    """The oldest first. After an undo there are none."""
    steps: list[Step] = []
    step = now.last_step
    while step and len(steps) < now.seq - before.seq:
        steps.insert(0, step)
        step = step.previous
    return steps if step is before.last_step else []


def _verdict(outcome: Outcome, players: tuple[str, ...]) -> Text:
    winners = [players[seat] for seat in outcome.winners]
    total = outcome.scores[outcome.winners[0]]
    if len(winners) > 1:
        return Text("{players} share the win, with {total}!", players=winners, total=total)
    return Text("{player} wins, with {total}!", player=winners[0], total=total)


def _of_camera(before: RefereeView, now: RefereeView) -> Iterator[Line]:
    """Only what is new. The carriers know that their hands are in the way."""
    if now.headline and now.mood != "plain" and now.headline != before.headline:
        yield Line(now.headline, sound="refused" if now.mood == "bad" else "read")
    for hint in now.hints:
        if hint not in before.hints:
            yield Line(hint, is_detail=True)
