"""The date, from the table's screen."""

from fastapi import APIRouter
from pydantic import Field

from tablekeeper.web.bodies import Form
from tablekeeper.web.context import TheApp

_YEAR_2200_MS = 7_258_118_400_000

router = APIRouter(include_in_schema=False)


class _ClockForm(Form):
    unix_ms: int = Field(ge=0, le=_YEAR_2200_MS)


@router.post("/page/clock")
def hear_the_time(form: _ClockForm, app: TheApp) -> None:
    app.store.timestamps.clock.hear_from_screen(form.unix_ms / 1000)
    app.store.timestamps.follow_clock()
