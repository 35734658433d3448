"""Lessons, practice and teaching sheets. They change nothing, so anyone on the network may have them."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse
from starlette.exceptions import HTTPException

from tablekeeper.core.words import Text
from tablekeeper.editions.likeliest import likeliest_options
from tablekeeper.games import all_games
from tablekeeper.games.practice import LEARNER
from tablekeeper.games.protocol import AnyGame
from tablekeeper.games.values import Refusal
from tablekeeper.records.parsing import event_as_json
from tablekeeper.web import learning
from tablekeeper.web.context import TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewer, Viewing

MOST_WAITING = 16

open_router = APIRouter(prefix="/learn", include_in_schema=False)

# One thread for all learners, so that their bots cannot crowd out the real match.
_thinker = ThreadPoolExecutor(1, thread_name_prefix="learn")
_places = BoundedSemaphore(MOST_WAITING)


async def _in_turn(work: Callable[[], Response]) -> Response:
    if not _places.acquire(blocking=False):
        raise Failure(503, "busy", Text("Many people are practising just now. Try again in a moment."))
    job = _thinker.submit(work)
    job.add_done_callback(lambda _: _places.release())
    return await asyncio.wrap_future(job)


def _teachable() -> dict[str, AnyGame]:
    return {name: game for name, game in all_games().items() if game.lesson}


async def _game_named(name: str) -> AnyGame:
    if name not in _teachable():
        raise HTTPException(404)
    return all_games()[name]


Taught = Annotated[AnyGame, Depends(_game_named)]


def _board(game: AnyGame, viewer: Viewer, position: Any, seat: int) -> dict[str, Any]:
    """What a game's template is given. The position itself is never among it."""
    part = learning.practice_of(game)
    state = part.state(position)
    say = viewer.translator(game).say
    outcome = game.outcome(state)
    players = [say(Text("Bot {number}", number=number)) for number in range(1, len(outcome.scores))]
    players.insert(seat, say(Text("Learner")))
    return {
        "players": players,
        "own_seat": seat,
        "own_move": part.turn(position) == seat,
        "outcome": outcome,
        "objection": None,
        "hint": None,
        "hinted": None,
        **part.view(position, seat, players),
    }


@open_router.get("")
async def overview(viewer: Viewing) -> Response:
    return page("learn/overview.html", viewer, taught=_teachable().values())


@open_router.get("/{name}/sheet")
async def teaching_sheet(game: Taught, app: TheApp, viewer: Viewing) -> Response:
    def draw() -> Response:
        example = learning.lesson_of(game).example(likeliest_options(app.store, game))
        board = _board(game, viewer, example, 0)
        return page("learn/sheet.html", viewer, game, **board)

    return await _in_turn(draw)


@open_router.get("/{name}/lesson")
async def lesson(game: Taught, viewer: Viewing, step: int = 1, move: str | None = None) -> Response:
    return await _in_turn(lambda: _lesson_page(game, viewer, step, move))


def _lesson_page(game: AnyGame, viewer: Viewer, number: int, move: str | None) -> Response:
    taught = learning.lesson_of(game)
    part = learning.practice_of(game)
    if not 1 <= number <= len(taught.steps):
        raise HTTPException(404)
    step = taught.steps[number - 1]
    position = step.position
    seat = part.turn(step.position) or 0
    met = None
    refusal = None
    if move:
        try:
            position = taught.answer(part.play(position, learning.parse_move(game, move)))
            met = step.is_met(position)
        except Refusal as refused:
            refusal = refused
    board = _board(game, viewer, position, seat)
    board["own_move"] = met is None
    if refusal:
        board["objection"] = part.object_to(position, refusal, board["players"])
    return page(
        "learn/lesson.html", viewer, game, **board, step=step, number=number, met=met, last=len(taught.steps)
    )


@open_router.get("/{name}/new")
async def new_practice(game: Taught, request: Request) -> Response:
    def start() -> Response:
        practice = learning.begin(learning.practice_of(game), request.query_params, secrets.token_hex(4))
        return RedirectResponse(f"/learn/{game.name}/practice?at={practice.packed()}", 303)

    return await _in_turn(start)


@open_router.get("/{name}/practice")
async def practise(game: Taught, viewer: Viewing, at: str = "", move: str = "", ask: str = "") -> Response:
    return await _in_turn(lambda: _practice_page(game, viewer, at, move, ask))


def _practice_page(game: AnyGame, viewer: Viewer, packed: str, move: str, ask: str) -> Response:
    practice = learning.unpack(game, packed)
    refusal = None
    try:
        if move:
            practice = practice.after(learning.parse_move(game, move))
        elif ask == "on":
            practice = practice.carried_on()
    except Refusal as refused:
        refusal = refused
    part = practice.part
    position = practice.position
    board = _board(game, viewer, position, LEARNER)
    if refusal:
        board["objection"] = part.object_to(position, refusal, board["players"])
    elif ask == "hint" and practice.turn == LEARNER:
        advice = part.advise(position)
        board |= {"hint": advice.reason, "hinted": event_as_json(advice.move)}
    context = {"at": practice.packed(), "settings": practice.settings, "summary": part.summary}
    return page("learn/practice.html", viewer, game, **board, **context)
