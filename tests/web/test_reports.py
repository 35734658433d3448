"""What the history keeps of the live sheet, the players' pages, and the reports."""

import html
import io
import re
import zipfile

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from tablekeeper.games.values import Undo
from tablekeeper.records.initials import Initials
from tablekeeper.records.match import Match
from tablekeeper.records.report import story_of
from tests.support import packen_wirs, xactika
from tests.support.history import HTTP, csv_rows, header_of, jpeg, parsed, store_match, xactika_result
from tests.support.server import application, client_of

JAPANESE = {"Accept-Language": "ja"}


@pytest.fixture
def server():
    with application(lan=True) as running:
        yield running


def text_of(answer):
    assert answer.status_code == 200, answer.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def files_of(answer):
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def guest(server, seat=None):
    phone = client_of(server.app, "192.0.2.7")
    phone.get(f"/join/{server.hosted.seats.joining.code()}")
    if seat is not None:
        phone.post("/page/seats/take", json={"seat": seat})
    return phone


def rounds(*tricks_and_bids):
    for tricks, bids in tricks_and_bids:
        yield from (xactika.START, *xactika.bids(*bids), {"do": "round_tricks", "tricks": tricks})


def match_with_a_fall(store):
    """The first verdict is undone. The second is a failure, with a bonus coin all the same."""
    header = header_of("packen-wirs", edition=packen_wirs.edition(draws=(0, 2, 2, 3)))
    loads = map(packen_wirs.load, packen_wirs.MOVERS, "abc")
    walk = [
        packen_wirs.move("red", 5),
        packen_wirs.show(2),
        packen_wirs.helper(2),
    ]
    stored = store_match(store, header, parsed(header, [*loads, *walk]))
    failure, bonus = parsed(header, [packen_wirs.deliver(False), {"do": "bonus", "coins": 1}])
    stored = store.append(store.append(stored, [failure], HTTP, jpeg("navy")), [Undo()], HTTP)
    return store.append(store.append(stored, [failure], HTTP, jpeg()), [bonus], HTTP)


def test_the_history_shows_bids_the_variant_and_where_a_match_stands(server):
    header = header_of("xactika", ("Aki", "Ben"), variant="bid", rounds=3)
    store_match(server.store, header, parsed(header, rounds(([1, 7], [2, 7]))))
    assert "Round 1 -1 (1/2) 7 (7/7)" in text_of(server.client.get("/history/matches/1"))
    assert "Bidding unfinished · Round 2 of 3 Aki -1 Ben 7" in text_of(server.client.get("/history"))
    assert re.search("Aki -1 , Ben 7 .* Round 2 of 3", text_of(server.client.get("/new")))


def test_a_failed_deliverys_coin_is_not_shown_as_pay(server):
    match_with_a_fall(server.store)
    assert "✕ a 1 (bonus 1) 0 Total" in text_of(server.client.get("/history/matches/1"))
    assert csv_rows(server.client.get("/history/matches/1/sheet.csv").content)[1][0] == "a (failed)"


@pytest.mark.parametrize("path", ["/history/results.csv", "/history/season.csv"])
def test_the_japanese_pages_csv_is_japanese(server, path):
    xactika_result(server.store, {"田中": 5, "山田": 3})
    japanese, english = (csv_rows(server.client.get(path, headers=each).content) for each in (JAPANESE, {}))
    assert not re.search("[a-z]", str(japanese).replace("Xactika", "")) and "player" in english[0]
    assert [len(row) for row in japanese] == [len(english[0])] * 3


def test_filters_narrow_the_list_and_the_figures_and_are_kept_in_links(server):
    xactika_result(server.store, {"Aki": 5, "Ben": 3}, "2024-06-15T12:00:00Z")
    xactika_result(server.store, {"Aki": 1, "Cho": 7}, "2025-06-15T12:00:00Z")

    def listed(query):
        return re.findall(r'href="/history/matches/(\d+)"', server.client.get(f"/history?{query}").text)

    queries = ["from=&to=&game=&player=", "from=2025-01-01", "to=2024-12-31", "player=2", "game=packen-wirs"]
    assert [listed(query) for query in queries] == [["2", "1"], ["2"], ["1"], ["1"], []]
    season = server.client.get("/history/players?from=2025-01-01")
    assert re.search(r"1 Cho \d+ 1 / 1 100% 2 Aki \d+ 0 / 1", text_of(season))
    assert 'href="/history/players/1?from=2025-01-01"' in season.text
    assert "Behind Cho 0 0 1 Name" in text_of(server.client.get("/history/players?from=2025-01-01&player=1"))
    assert server.client.get("/history?from=yesterday").status_code == 422
    assert server.client.get(f"/history/players/{10**30}").status_code == 404


def test_a_rename_that_would_merge_asks_first(server):
    xactika_result(server.store, {"田中": 5, "Ben": 3})
    xactika_result(server.store, {"たなか": 5, "Ben": 3})
    form = {"name": "たなか", "new_name": "田中"}
    assert server.client.post("/history/players/rename", json=form).json()["code"] == "question"
    assert "1 / 1" in text_of(server.client.get("/history/players/1"))
    server.client.post("/history/players/rename", json=form | {"sure": True})
    assert "Also typed as たなか." in text_of(server.client.get("/history/players/3"))


def test_a_rematch_of_namesakes_tells_them_apart(server):
    xactika_result(server.store, {"Ken": 5, "ken": 3})
    server.client.post("/history/matches/1/rematch")
    assert server.loop.snapshot.stored.match.header.players == ("Ken", "ken (2)")


def test_only_a_matchs_own_players_add_notes_and_nobody_else_sees_a_removed_one(server):
    server.start(xactika.header())
    player = guest(server, seat=1)
    onlooker = guest(server)

    def write(client, text):
        return client.post("/history/matches/1/notes", json={"text": text}).status_code

    assert [write(player, "<b>雨</b>"), write(player, "<b>雨</b>"), write(onlooker, "x")] == [200, 200, 403]
    assert [write(player, " "), write(player, "x" * 1001)] == [422, 422]
    assert onlooker.get("/history/matches/1").text.count("&lt;b&gt;雨") == 1
    server.client.post("/history/matches/1/notes/1/delete")
    assert "雨" not in onlooker.get("/history/matches/1").text
    server.client.post("/history/matches/1/removal", json={"removed": True})
    for path in ("/history/matches/1", "/history/report?match=1", "/history?removed=1"):
        assert "Aki" in server.client.get(path).text and "Xactika</strong>" not in player.get(path).text
    assert player.get("/history/matches/1").status_code == 404


def test_a_report_has_each_fall_that_stands_for_the_tables_screen_alone(server):
    match_with_a_fall(server.store)
    files = files_of(server.client.get("/history/report.zip?match=1"))
    markdown = files.pop("report.md").decode()
    assert re.findall(r"!\[.*\]\((.*)\)", markdown) == list(files)
    chart, fall = files.values()
    assert Image.open(io.BytesIO(chart)).format == "PNG" and fall == jpeg()
    assert "Failed: a, carried by" in markdown and "| ✕ a |" in markdown
    phone = guest(server)
    assert list(files_of(phone.get("/history/report.zip?match=1"))) == ["report.md", "match-1-chart.png"]
    assert ["image/jpeg" in each.get("/history/report?match=1").text for each in (server.client, phone)] == [
        True,
        False,
    ]


def test_an_evening_has_its_own_scored_matches_and_initials_hide_every_spelling(server, tablekeeper):
    store = server.store
    xactika_result(
        store, {"Kei": 5, "田中": 3}, "2025-06-15T13:00:00Z", notes=["ＫＥＮさんとたなかが Zoe に驚いた"]
    )
    xactika_result(store, {"Ken Sato": 1, "たなか": 2, "Kei": 5}, "2025-06-15T12:00:00Z")
    xactika_result(store, {"Zoe": 8, "Kim": 0}, "2025-06-20T12:00:00Z")
    xactika_result(store, {"test": 8, "Kim": 0}, "2025-06-15T12:30:00Z", removed=True)
    xactika_result(store, {"Bot": 8, "Kim": 0}, "2025-06-15T12:30:00Z", bench=True)
    tablekeeper("matches", "rename", "たなか", "田中")
    (address, _) = re.findall(r'href="(/history/report\?evening=.*?)"', server.client.get("/history").text)[
        :2
    ]
    named = text_of(server.client.get(address))
    assert "3 people played 2 matches. The most wins, 2, went to Kei." in named
    assert named.index("Kei won by 3") < named.index("Kei won by 2") and "Kim" not in named
    page = server.client.get(f"{address}&initials=1")
    markdown = files_of(server.client.get(address.replace("?", ".zip?") + "&initials=1"))[
        "report.md"
    ].decode()
    for text in (text_of(page), markdown):
        assert "K.S.さんとT.が Z. に驚いた" in text and not re.search("Ke[in]|Sato|田中|たなか|Zoe", text)
    assert server.client.get("/history/report?evening=2020-01-01").status_code == 422


def test_names_and_notes_stay_text_in_markdown(server):
    names = ["a|b", "<img src=x>", "[x](y)", "*x* `y`", "1. one\n# two", "- x &amp;"]
    xactika_result(server.store, dict(zip(names, (0, 0, 0, 0, 8, 0), strict=True)), notes=names)
    markdown = files_of(server.client.get("/history/report.zip?match=1"))["report.md"].decode()
    rendered = MarkdownIt().enable("table").render(markdown)
    assert set(re.findall(r"<(\w+)", rendered)) == {
        "h1",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "img",
        "blockquote",
        "br",
    }
    assert rendered.count("<img") == rendered.count("<h1") == 1
    assert all(f"<td>{html.escape(' '.join(name.split()))}</td>" in rendered for name in names)


def test_no_two_people_get_the_same_initials():
    people = [
        ["Ken"],
        ["けいこ"],
        ["ちなつ"],
        ["山田太郎"],
        ["山田花子"],
        ["林"],
        ["佐藤", "sato"],
        ["Émile Roy"],
    ]
    initials = Initials(people)
    assert [initials.of(names[0]) for names in people] == ["K1", "K2", "C.", "山1", "山2", "X.", "S.", "É.R."]
    assert initials.within("Ken's leg is broken,\nsaid ｅ́mile  roy") == "K1's leg is broken,\nsaid É.R."


@pytest.mark.parametrize(
    ("variant", "played", "story"),
    [
        (
            "bid",
            [([1, 7], [2, 7]), ([6, 2], [1, 6]), ([5, 3], [5, 0])],
            [
                "Aki won by 7, with a total of 10.",
                "Aki came back from 8 behind.",
                "Aki met 2 bids in a row.",
                "The most tricks in one round, 7, went to Ben.",
            ],
        ),
        (
            "low",
            [([0, 8], []), ([4, 4], []), ([5, 3], [])],
            [
                "Aki won by 6, with a total of 9.",
                "Aki was never behind.",
                "Aki got through 1 round without a trick.",
            ],
        ),
        ("high", [([4, 4], [])], ["Aki, Ben shared the win, on 4."]),
    ],
)
def test_the_story_is_true(variant, played, story):
    header = header_of("xactika", ("Aki", "Ben"), variant=variant, rounds=len(played))
    match = xactika.after(Match.begin(header), *rounds(*played))
    assert list(map(str, story_of(match, header.players))) == story
