"""The season's table, each player's page, and changes to who is who."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from tablekeeper.core.words import Text
from tablekeeper.records import exports, figures, players
from tablekeeper.records.history import ranks
from tablekeeper.records.roster import Roster
from tablekeeper.records.season import FIRST_RATING, Seasons, Standing
from tablekeeper.web.bodies import Form
from tablekeeper.web.context import TheApp, app_of
from tablekeeper.web.downloads import saved_as
from tablekeeper.web.failures import Failure, question
from tablekeeper.web.filters import Filtered, query_of
from tablekeeper.web.rendering import page
from tablekeeper.web.score_chart import Chart, line_chart
from tablekeeper.web.viewer import Viewing, require_guest

_LATEST_MATCHES = 10
_MOST_CHART_STEPS = 60

router = APIRouter(prefix="/history", include_in_schema=False)
open_router = APIRouter(prefix="/history", include_in_schema=False, dependencies=[Depends(require_guest)])


class _NameForm(Form):
    name: str


class _RenameForm(_NameForm):
    new_name: str
    sure: bool = False


async def _seasons(request: Request) -> Seasons:
    """Made on first use, so that starting the server does not wait for the rating library."""
    state = request.app.state
    if not hasattr(state, "seasons"):
        state.seasons = Seasons(app_of(request).store.database)
    seasons: Seasons = state.seasons
    return seasons


KeptSeasons = Annotated[Seasons, Depends(_seasons)]


@open_router.get("/players")
def players_page(app: TheApp, viewer: Viewing, selection: Filtered, seasons: KeptSeasons) -> Response:
    if selection.person is not None:
        return RedirectResponse(f"/history/players/{selection.person}{query_of(selection, player=None)}", 303)
    season = seasons.of(selection)
    roster = Roster(app.store.database)
    everyone = roster.everyone()
    return page(
        "history/players.html",
        viewer,
        places=figures.season_table(season, roster),
        by_game=figures.by_game(season, roster),
        others=[player for player in everyone if player.id not in season],
        first_rating=FIRST_RATING,
        selection=selection,
        query=partial(query_of, selection),
        everyone=everyone,
    )


@open_router.get("/players/{record}")
def player_page(
    record: int, app: TheApp, viewer: Viewing, selection: Filtered, seasons: KeptSeasons
) -> Response:
    selection = replace(selection, person=None)
    season = seasons.of(selection)
    roster = Roster(app.store.database)
    if (player := roster.find(record)) is None:
        raise Failure(404, "no_such_player", Text("There is no such player. The players' figures list them."))
    standing = season.get(player.id, Standing())
    places = figures.season_table(season, roster)
    latest = app.store.summaries(_LATEST_MATCHES, replace(selection, person=player.id))
    return page(
        "history/player.html",
        viewer,
        player=player,
        place=next((place for place in places if place.player.id == player.id), None),
        field_size=len(places),
        by_game=figures.by_game({player.id: standing}, roster),
        chart=_rating_chart(standing) if standing.ratings else None,
        period=standing.period if standing.ratings else None,
        partners=figures.partners(standing, roster),
        head_to_head=figures.head_to_head(standing, roster),
        latest=[roster.as_known(summary) for summary in latest],
        ranks=ranks,
        selection=selection,
        query=partial(query_of, selection),
        everyone=roster.everyone(),
    )


def _rating_chart(standing: Standing) -> Chart:
    """A long record is shown at even steps, which end at the latest match."""
    count = len(standing.ratings)
    steps = min(count, _MOST_CHART_STEPS)
    shown = (standing.ratings[step * count // steps - 1][1] for step in range(1, steps + 1))
    return line_chart([[FIRST_RATING, *shown]])


@router.get("/season.csv")
def season_csv(app: TheApp, viewer: Viewing, selection: Filtered, seasons: KeptSeasons) -> Response:
    season = seasons.of(replace(selection, person=None))
    data = exports.season_csv(season, Roster(app.store.database), viewer.translator())
    return Response(data, media_type="text/csv", headers=saved_as("tablekeeper-season.csv"))


@router.post("/players/rename")
def rename(form: _RenameForm, app: TheApp) -> dict[str, str]:
    with app.store.database.transaction() as connection:
        # After the attempt, so that nobody is asked about a merge that would be refused.
        has_merged = players.rename(connection, form.name, form.new_name)
        now = players.require(connection, form.name)
        if has_merged and not form.sure:
            raise question(
                Text(
                    "Are {first} and {second} one person? Their results will be added up. It can be undone.",
                    first=form.name,
                    second=now.name,
                )
            )
    return {"go": f"/history/players/{now.person}"}


@router.post("/players/unmerge")
def unmerge(form: _NameForm, app: TheApp) -> None:
    with app.store.database.transaction() as connection:
        players.unmerge(connection, form.name)


@router.post("/players/release")
def release_spelling(form: _NameForm, app: TheApp) -> None:
    with app.store.database.transaction() as connection:
        players.release_spelling(connection, form.name)
