"""Who is looking, and in which words."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from tablekeeper.app.hosted_table import HostedTable
from tablekeeper.app.settings import TableSettings
from tablekeeper.core.words import LANGUAGES, Text, Translator
from tablekeeper.games.protocol import AnyGame
from tablekeeper.records.store import StoredMatch
from tablekeeper.records.tables import MAIN_TABLE
from tablekeeper.web.context import app_of, guest_of, table_of
from tablekeeper.web.encodings import notice_in
from tablekeeper.web.failures import Failure
from tablekeeper.web.guard import is_local
from tablekeeper.web.which_table import table_name_in


@dataclass(frozen=True)
class Viewer:
    language: str
    plain_words: bool
    # The table's own screen, which may do everything.
    is_table: bool
    # A phone that has scanned the joining code, and the seat that it has taken in the match on the table.
    is_guest: bool = False
    seat: int | None = None
    # Whether it has asked for a seat, and waits for the table's screen to agree.
    is_asking: bool = False
    port: int = 80
    # What is wrong with the stored data, or may be with a file just uploaded. For the table's screen only.
    trouble: Text | None = None
    # The name of the page's table, where the server has several.
    table: str | None = None

    def translator(self, game: AnyGame | None = None) -> Translator:
        glossary = game.plain_words.get(self.language) if game and self.plain_words else None
        return Translator(self.language, glossary, hides_paths=not self.is_table)


def language_of(request: Request, settings: TableSettings) -> str:
    accepted = [part.strip()[:2].lower() for part in request.headers.get("accept-language", "").split(",")]
    choices = [request.cookies.get("language"), settings.language, *accepted]
    return next((choice for choice in choices if choice and choice in LANGUAGES), "en")


def recognise(request: Request, stored: StoredMatch | None, hosted: HostedTable | None = None) -> Viewer:
    """The viewer of this match. The seat is theirs in that match only."""
    app = app_of(request)
    hosted = hosted or table_of(request)
    seats = hosted.seats
    settings = app.settings.current.table
    cookies = request.cookies
    is_table = is_local(request) or app.access.pairing.holder(cookies.get("pair")) is not None
    guest = guest_of(request, hosted)
    return Viewer(
        language=language_of(request, settings),
        plain_words={"yes": True, "no": False}.get(cookies.get("plain_words", ""), settings.plain_words),
        is_table=is_table,
        is_guest=guest is not None,
        seat=seats.seat_of(guest, stored) if stored and not is_table else None,
        is_asking=guest is not None and stored is not None and guest in seats.askers(stored),
        port=(app.http_port if request.url.scheme == "https" else request.url.port) or 80,
        trouble=_trouble(request, hosted) if is_table else None,
        table=hosted.name if len(app.tables) > 1 else None,
    )


def _trouble(request: Request, hosted: HostedTable) -> Text | None:
    snapshot = hosted.loop.snapshot
    unreadable = snapshot.notice.text if snapshot.notice and snapshot.stored is None else None
    return app_of(request).store.database.problem or unreadable or notice_in(request)


async def viewer_of(request: Request) -> Viewer:
    app = app_of(request)
    if app.lan or not is_local(request):
        await asyncio.to_thread(app.access.refresh)
    return present_viewer(request)


def present_viewer(request: Request) -> Viewer:
    """It needs neither the database, which may have failed, nor that the request's table exists."""
    app = app_of(request)
    hosted = app.find_table(table_name_in(request)) or app.tables[MAIN_TABLE]
    return recognise(request, hosted.loop.snapshot.stored, hosted)


Viewing = Annotated[Viewer, Depends(viewer_of)]


async def require_table(viewer: Viewing) -> None:
    if not viewer.is_table:
        raise Failure(
            403, "not_paired", Text("Only the table's own screen may do that. Use it, or pair this one.")
        )


async def require_guest(viewer: Viewing) -> None:
    """Past matches are for the table's screen, and for those who were given the joining code."""
    if not (viewer.is_table or viewer.is_guest):
        raise Failure(403, "not_joined", Text("Scan the QR code on the table's screen first."))
