"""The report of a match or an evening. Only the table's screen gets the camera's pictures."""

import base64
import mimetypes
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Response

from tablekeeper.core.errors import InputError
from tablekeeper.core.words import Text
from tablekeeper.records.report import Report, evening_report, match_report
from tablekeeper.records.selection import parse_day
from tablekeeper.web import report_files
from tablekeeper.web.context import TheApp
from tablekeeper.web.downloads import saved_as
from tablekeeper.web.past_matches import InTurn, visible_summary
from tablekeeper.web.rendering import page
from tablekeeper.web.viewer import Viewing, require_guest

open_router = APIRouter(prefix="/history", include_in_schema=False, dependencies=[Depends(require_guest)])


@dataclass(frozen=True)
class _Written:
    report: Report
    pictures: dict[str, bytes]
    markdown: str
    # The part of the address that says what it is about.
    subject: str
    initials: bool


def _written(
    _: InTurn, app: TheApp, viewer: Viewing, match: str = "", evening: str = "", initials: bool = False
) -> _Written:
    if match:
        report = match_report(app.store, visible_summary(app, match, viewer).id, initials=initials)
    elif day := parse_day(evening):
        report = evening_report(app.store, day, initials=initials)
    else:
        raise InputError(Text("Choose a match or an evening in the history."))
    pictures = report_files.pictures_of(report, app.store, with_camera=viewer.is_table)
    markdown = report_files.as_markdown(report, pictures, viewer.translator())
    return _Written(
        report, pictures, markdown, f"match={match}" if match else f"evening={report.day}", initials
    )


Written = Annotated[_Written, Depends(_written)]


@open_router.get("/report")
def report_page(written: Written, viewer: Viewing) -> Response:
    """The pictures are in the page itself, so that they come along when it is copied or saved."""
    sources = {
        name: f"data:{mimetypes.guess_type(name)[0]};base64,{base64.b64encode(data).decode()}"
        for name, data in written.pictures.items()
    }
    return page(
        "history/report.html",
        viewer,
        written=written,
        report=written.report,
        sources=sources,
        chart_name=report_files.chart_name,
        fall_name=report_files.fall_name,
    )


@open_router.get("/report.zip")
def report_archive(written: Written) -> Response:
    data = report_files.as_zip(written.markdown, written.pictures)
    return Response(data, media_type="application/zip", headers=saved_as(f"report-{written.report.day}.zip"))
