import html
import io
import re
import zipfile

import pytest

from tablekeeper.core.words import Text
from tablekeeper.games import all_games
from tablekeeper.games.values import SheetRow, Undo
from tablekeeper.records import transcript
from tablekeeper.records.store import Source
from tablekeeper.web.rendering import render
from tablekeeper.web.score_chart import score_chart
from tablekeeper.web.viewer import Viewer
from tests.support import xactika
from tests.support.history import (
    HTTP,
    csv_rows,
    header_of,
    jpeg,
    jsonl,
    parsed,
    short_header,
    store_match,
    whole_match,
)
from tests.support.server import application, client_of

HEADER = short_header("xactika")
MATCH = "/history/matches/1"


@pytest.fixture
def app():
    with application() as running:
        yield running


@pytest.fixture
def store(app):
    return app.store


def text_of(answer):
    assert answer.status_code == 200, answer.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def on_table(app):
    return app.loop.snapshot.stored


@pytest.mark.parametrize("game", all_games())
def test_every_page_shows_a_match_and_keeps_its_names_as_text(app, store, game):
    header = short_header(game, ("<i>Aki</i>", 'B"en', "千夏"))
    last = store_match(store, header).match.seq
    steps = [f"{MATCH}/replay?step={step}" for step in (-1, *range(1, last, last // 6), last + 1)]
    for path in ("/history", "/history/players", MATCH, *steps):
        answer = app.client.get(path)
        assert "<i>Aki</i>" in text_of(answer) and "<i>Aki" not in answer.text, path
        if path in steps:
            assert not re.search("data-(event|choose|post)", answer.text), path
    assert f"Step {last} of {last}" in text_of(answer)
    assert app.client.get(MATCH).text.count("<polyline") == 3


def test_the_replay_names_sources_and_shows_undos(app, store):
    header = header_of("xactika", variant="bid")
    stored = store.create(header)
    sources = [Source("panel"), Source("phone"), Source("reader", simulated=True)]
    for event, source in zip(
        parsed(header, [xactika.START, *xactika.bids(3), xactika.UNDO]), sources, strict=True
    ):
        stored = store.append(stored, [event], source)
    second, third = (text_of(app.client.get(f"{MATCH}/replay?step={step}")) for step in (2, 3))
    assert "undone at step 3 Step 2 of 3, from a player's phone" in second
    assert re.search(r"Undone: Aki .*Step 3 of 3, from the card reader \(simulated\)", third)


def test_the_replay_is_the_same_whatever_was_dealt_face_down(app, store):
    header = header_of("xactika")
    pages = []
    for hand in ("3333 3332", "2222 2221"):
        events = parsed(header, [xactika.SCAN, *xactika.deal(hand, "", ""), xactika.UNDO])
        stored = store_match(store, header, events)
        answers = [app.client.get(f"/history/matches/{stored.id}/replay?step={step}") for step in (2, 25, 26)]
        pages.append([re.sub(r"matches/\d|\d{4}-\d\d-\d\d.|\d\d(:\d\d)+", "", each.text) for each in answers])
    assert pages[0] == pages[1] and "Step 26 of 26" in pages[0][2]


def test_pictures_files_and_changes_are_for_the_tables_screen_only(app, store):
    stored = store.append(store_match(store, HEADER), [Undo(), whole_match(HEADER)[-1]], HTTP, jpeg())
    store_match(store, HEADER, whole_match(HEADER)[:5])
    picture = f"{MATCH}/pictures/{stored.match.seq}.jpg"
    replay = f"{MATCH}/replay?step={stored.match.seq}"
    private = [picture, f"{MATCH}/transcript.jsonl", f"{MATCH}/sheet.csv", "/history/matches/2/replay"]
    private += ["/history/results.csv", "/history/backup.zip", "/history/files"]
    phone = client_of(app.app, "192.0.2.7")
    phone.get(f"/join/{app.hosted.seats.joining.code()}")
    assert {app.client.get(path).status_code for path in private} == {200}
    assert {phone.get(path).status_code for path in private} == {403}
    assert {phone.post(path).status_code for path in ("/history/import", f"{MATCH}/rematch")} == {403}
    for path in ("/history", "/history/players", MATCH, replay):
        answer = phone.get(path)
        assert "千夏" in text_of(answer) and not re.search("<img|data-post|bgstatsapp|jsonl", answer.text)
    assert all(picture in app.client.get(path).text for path in (MATCH, replay))
    assert app.client.get(picture).content == jpeg()


@pytest.mark.parametrize(
    "path",
    [
        "/matches/9",
        "/matches/x/replay",
        "/matches/9/sheet.csv",
        "/matches/1/pictures/1.jpg",
        f"?up_to={10**30}",
    ],
)
def test_what_is_not_there_is_404(app, path):
    assert app.client.get(f"/history{path}").status_code == 404


def test_the_pages_of_the_list_hold_each_match_once(app, store):
    for _ in range(41):
        store.create(HEADER)
    seen = []
    paths = ["/history"]
    for path in paths:
        page = app.client.get(path).text
        seen += re.findall(r'href="/history/matches/(\d+)"', page)
        paths += re.findall(r'rel="next" href="([^"]+)"', page)
    assert seen == [str(number) for number in range(41, 0, -1)] and len(paths) == 3


@pytest.mark.parametrize("kind", [{}, {"bench": True}])
def test_a_rematch_is_of_the_same_kind_and_a_double_tap_starts_one(app, store, kind):
    earlier = store_match(store, HEADER, **kind)
    assert ("bgstatsapp" in app.client.get(MATCH).text) != earlier.bench
    assert [app.client.post(f"{MATCH}/rematch").json() for _ in range(2)] == [{"go": "/"}] * 2
    again = on_table(app)
    assert (again.id, again.match.seq, again.match.header) == ("2", 0, HEADER)
    assert (again.bench, store.current_id()) == (earlier.bench, "2")
    assert app.hosted.supervisor.is_simulating == earlier.bench


def test_what_is_offered_after_a_match_leads_somewhere(app, store):
    store_match(store, HEADER)
    at_table, on_phone = (
        render("afterwards.html", Viewer("en", False, is_table), match_id="1", offers=())
        for is_table in (True, False)
    )
    assert "Running totals" in text_of(app.client.get(re.search('href="([^"]+)"', at_table)[1]))
    app.client.post(re.search('data-post="([^"]+)"', at_table)[1])
    assert on_table(app).id == "2" and not on_phone.strip()


def test_an_imported_match_leaves_the_table_alone_until_it_is_resumed(app):
    playing = app.start(xactika.header())
    saved = jsonl(xactika.header(variant="bid"), xactika.START, *xactika.bids(9, 1)).encode("cp932")
    refused = app.client.post("/history/import?name=old.jsonl", content=saved)
    assert refused.status_code == 422 and "old.jsonl, line 3" in refused.json()["message"]
    page = app.client.get(app.client.post("/history/import?skip_refused=true", content=saved).json()["go"])
    assert "The match was imported. Refused lines that were skipped: 1." in text_of(page)
    assert on_table(app).id == playing
    app.client.post(re.search(r'data-post="([^"]+/resume)"', page.text)[1])
    assert on_table(app).match.header.players[2] == "千夏"
    assert app.send(on_table(app).id, *xactika.bids(2))["seq"] == 3


def test_an_upload_may_be_large_up_to_the_limit(app):
    padded = jsonl(xactika.header()).encode().ljust(transcript.LIMIT_BYTES)
    assert [
        app.client.post("/history/import", content=body).status_code for body in (padded, padded + b" ")
    ] == [200, 413]


def test_downloads_are_whole_and_leave_nothing_behind(app, store, home):
    store_match(store, HEADER)
    before = sorted(home.iterdir())
    with zipfile.ZipFile(io.BytesIO(app.client.get("/history/backup.zip").content)) as archive:
        assert archive.testzip() is None and "tablekeeper.db" in archive.namelist()
    assert sorted(home.iterdir()) == before
    sheet = app.client.get(f"{MATCH}/sheet.csv", headers={"Accept-Language": "ja"})
    assert csv_rows(sheet.content)[-1][0] == "合計" and "attachment" in sheet.headers["content-disposition"]


@pytest.mark.parametrize("rows", [[(0, 0)], [(3, -2), (-9, 4), (1, 1)], [(10**6, 1)] * 40])
def test_a_chart_plots_running_totals_inside_its_frame(rows):
    chart = score_chart([SheetRow(Text("row"), points) for points in rows])
    for seat, line in enumerate(chart.lines):
        assert [point.total for point in line] == [
            sum(row[seat] for row in rows[:n]) for n in range(len(rows) + 1)
        ]
        assert all(0 < point.x < chart.width and 0 < point.y < chart.height for point in line)
        assert all(
            (point.y < chart.levels[0]) == (point.total > 0)
            for point in line
            if abs(point.total) > 99 or len(rows) < 9
        )
    assert 2 <= len(chart.levels) <= 8 and len(chart.columns) <= 12
