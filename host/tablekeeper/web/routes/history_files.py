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
from tablekeeper.records.store import Summary
from tablekeeper.web.bodies import uploaded
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.services import Served
from tablekeeper.web.viewer import Viewing

router = APIRouter(prefix="/history", include_in_schema=False)


@router.get("/files")
def files_page(viewer: Viewing) -> Response:
    return page("history/files.html", viewer, limit_bytes=transcript.LIMIT_BYTES)


@router.get("/results.csv")
def results(services: Served) -> Response:
    data = exports.results_csv(services.store)
    return Response(data, media_type="text/csv", headers=_saved_as("tablekeeper-results.csv"))


@router.get("/matches/{match_id}/transcript.jsonl")
def match_transcript(match_id: str, services: Served) -> Response:
    summary = services.store.summary(match_id)
    text = exports.transcript_of(services.store, summary)
    return Response(text, media_type="application/jsonl", headers=_saved_as(f"{_stem(summary)}.jsonl"))


@router.get("/matches/{match_id}/sheet.csv")
def score_sheet(match_id: str, services: Served, viewer: Viewing) -> Response:
    summary, match = services.store.summary(match_id), services.store.load(match_id).match
    data = exports.score_sheet_csv(match, viewer.translator(match.game))
    return Response(data, media_type="text/csv", headers=_saved_as(f"{_stem(summary)}.csv"))


@router.get("/matches/{match_id}/pictures/{seq}.jpg")
def picture(match_id: str, seq: Annotated[int, InPath(ge=1, lt=2**63)], services: Served) -> Response:
    jpeg = services.store.picture(match_id, seq)
    if jpeg is None:
        raise Failure(404, "no_picture", Text("That entry has no picture. The match's page shows them all."))
    return Response(jpeg, media_type="image/jpeg")


@router.get("/backup.zip")
def download_backup() -> Response:
    file = backup.open_backup()
    size_bytes = os.fstat(file.fileno()).st_size
    headers = {**_saved_as(backup.default_name()), "Content-Length": str(size_bytes)}
    return StreamingResponse(_chunks(file), media_type="application/zip", headers=headers)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(files.MEGABYTE):
            yield chunk


@router.post("/import")
def import_match(
    data: Annotated[bytes, uploaded(transcript.LIMIT_BYTES)],
    services: Served,
    name: str = "transcript",
    skip_refused: bool = False,
) -> dict[str, str]:
    read = transcript.parse_transcript(files.decode_text(data, name).text, name)
    imported = import_transcript(services.store, read, name, skip_refused=skip_refused)
    news = f"imported={imported.effect}&skipped={len(imported.skipped_lines)}"
    return {"go": f"/history/matches/{imported.match_id}?{news}"}


def _stem(summary: Summary) -> str:
    return f"{summary.header.game.name}-{summary.started_at.astimezone():%Y-%m-%d}-{summary.id}"


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
