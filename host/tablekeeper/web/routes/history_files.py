"""What leaves and enters the history as a file. All of it is for the table's own screen."""

import os
from collections.abc import Iterator
from typing import IO, Annotated

from fastapi import APIRouter, Response
from fastapi import Path as InPath
from fastapi.responses import StreamingResponse

from tablekeeper.core import files
from tablekeeper.core.words import Text
from tablekeeper.records import backup, exports, transcript
from tablekeeper.records.importing import import_transcript
from tablekeeper.records.roster import Roster
from tablekeeper.records.store import Summary
from tablekeeper.web.bodies import Upload
from tablekeeper.web.context import TheApp
from tablekeeper.web.downloads import saved_as
from tablekeeper.web.encodings import with_encoding
from tablekeeper.web.failures import Failure
from tablekeeper.web.filters import Filtered
from tablekeeper.web.past_matches import IN_TURN, InTurn
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/history", include_in_schema=False)


@router.get("/files")
def files_page(viewer: Viewing) -> Response:
    return page("history/files.html", viewer, limit_bytes=transcript.LIMIT_BYTES)


@router.get("/results.csv", dependencies=[IN_TURN])
def results(app: TheApp, viewer: Viewing, selection: Filtered) -> Response:
    data = exports.results_csv(app.store, viewer.translator(), selection)
    return Response(data, media_type="text/csv", headers=saved_as("tablekeeper-results.csv"))


@router.get("/matches/{match_id}/transcript.jsonl", dependencies=[IN_TURN])
def match_transcript(match_id: str, app: TheApp) -> Response:
    summary = app.store.summary(match_id)
    text = exports.transcript_of(app.store, summary)
    return Response(text, media_type="application/jsonl", headers=saved_as(f"{_stem(summary)}.jsonl"))


@router.get("/matches/{match_id}/sheet.csv")
def score_sheet(match_id: str, past: InTurn, app: TheApp, viewer: Viewing) -> Response:
    timeline = past.timeline(match_id)
    summary = timeline.summary
    match = timeline.match
    names = Roster(app.store.database).as_known(summary).header.players
    data = exports.score_sheet_csv(match, viewer.translator(match.game), names)
    return Response(data, media_type="text/csv", headers=saved_as(f"{_stem(summary)}.csv"))


@router.get("/matches/{match_id}/pictures/{seq}.jpg")
def picture(match_id: str, seq: Annotated[int, InPath(ge=1, lt=2**63)], app: TheApp) -> Response:
    jpeg = app.store.picture(match_id, seq)
    if jpeg is None:
        raise Failure(404, "no_picture", Text("That entry has no picture. The match's page shows them all."))
    return Response(jpeg, media_type="image/jpeg")


@router.get("/backup.zip")
def download_backup() -> Response:
    file = backup.open_backup()
    size_bytes = os.fstat(file.fileno()).st_size
    headers = {**saved_as(backup.default_name()), "Content-Length": str(size_bytes)}
    return StreamingResponse(_chunks(file), media_type="application/zip", headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(files.MEGABYTE):
            yield chunk


@router.post("/import", max_body_size=transcript.LIMIT_BYTES)
def import_match(
    data: Upload,
    app: TheApp,
    name: str = "transcript",
    skip_refused: bool = False,
) -> dict[str, str]:
    decoded = files.decode_text(data, name)
    read = transcript.parse_transcript(decoded.text, name)
    imported = import_transcript(app.store, read, name, skip_refused=skip_refused)
    news = f"imported={imported.effect}&skipped={len(imported.skipped_lines)}"
    return {"go": with_encoding(f"/history/matches/{imported.match_id}?{news}", decoded)}


def _stem(summary: Summary) -> str:
    return f"{summary.header.game.name}-{summary.started_at.astimezone():%Y-%m-%d}-{summary.id}"
