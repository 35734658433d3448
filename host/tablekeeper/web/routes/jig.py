"""The jig's page: a run on the table's reader, and the reports of past runs."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from tablekeeper.core.words import Text
from tablekeeper.jig import report, store, words
from tablekeeper.jig.results import Run
from tablekeeper.jig.station import MOST_TAGS
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import AtTable, TheApp
from tablekeeper.web.failures import Failure
from tablekeeper.web.rendering import page
from tablekeeper.web.sessions import table_session
from tablekeeper.web.sessions.jig import JigSession
from tablekeeper.web.viewer import Viewing

_WEAK_ANSWER_RATE = 0.5

router = APIRouter(prefix="/jig", include_in_schema=False)
Session = Annotated[JigSession, table_session(JigSession)]


class _StartForm(Form):
    tags: int | None = Field(default=None, ge=1, le=MOST_TAGS)


class _ReferenceForm(Form):
    uid: str


class _HandForm(Form):
    weak: bool


@router.get("")
def jig_page(session: Session, app: TheApp, hosted: AtTable, viewer: Viewing) -> Response:
    """The page fetches itself again and again, which also keeps its hold on the pad."""
    session.heard_from_the_page()
    return page(
        "jig/page.html",
        viewer,
        session=session,
        words=words,
        most_tags=MOST_TAGS,
        has_reader=hosted.devices.pad is not None,
        can_test=hosted.devices.can_test_stickers,
        simulated=hosted.supervisor.is_simulating,
        settings=replace(hosted.settings.current, jig=app.settings.current.jig),
    )


@router.get("/reports")
def reports_page(viewer: Viewing) -> Response:
    return page("jig/reports.html", viewer, runs=list(store.readable_runs()), words=words)


@router.get("/reports/{name}.csv")
def measurements(name: str) -> Response:
    data = report.as_csv(_saved_run(name)).encode("utf-8-sig")
    return Response(data, media_type="text/csv", headers={"Content-Disposition": "attachment"})


@router.get("/reports/{name}")
def report_page(name: str, viewer: Viewing) -> Response:
    """Drawn anew, so that it is in the viewer's language, and so that an unfinished run has one too."""
    return HTMLResponse(report.as_html(_saved_run(name), viewer.translator()))


@router.post("/start")
def start(form: _StartForm, session: Session, viewer: Viewing) -> None:
    session.start(form.tags, viewer.translator())


@router.post("/pause")
def pause(session: Session) -> None:
    session.pause()


@router.post("/silence")
def silence(session: Session) -> None:
    session.report_silence()


@router.post("/reference")
def save_reference(form: _ReferenceForm, session: Session, app: TheApp) -> None:
    if not any(tag.uid == form.uid and tag.outcome == "pass" for tag in _real_run(session).tags):
        raise _stale()
    app.settings.save("jig", {"reference_uid": form.uid})


@router.post("/gain")
def save_gain(session: Session, hosted: AtTable) -> None:
    gain_db = _real_run(session).recommended_gain_db
    if gain_db is None:
        raise _stale()
    hosted.settings.save("reader", {"gain_db": gain_db})
    hosted.restart_devices()


@router.post("/hand")
def simulated_hand(form: _HandForm, session: Session, hosted: AtTable) -> None:
    if not (hosted.supervisor.is_simulating and session.is_running):
        raise _stale()
    hosted.virtual.rig.hand.touch(None, _WEAK_ANSWER_RATE if form.weak else 1.0)


def _saved_run(name: str) -> Run:
    for folder in store.run_folders():
        if folder.name == name:
            return store.load_run(folder)
    raise Failure(404, "no_such_run", Text("There is nothing here. Check the address and the method."))


def _real_run(session: JigSession) -> Run:
    if session.run is None or session.run.simulated or session.is_running:
        raise _stale()
    return session.run


def _stale() -> Failure:
    return Failure(409, "stale", Text("The page had moved on, so nothing was done. Look again."))
