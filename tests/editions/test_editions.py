import html
import json
import re
import tomllib
from pathlib import Path

import pytest

from tests.support.server import application, client_of

MINE = """\
# Counted on Oma's copy.
format = 1
game = "packen-wirs"
name = "うちの家"

[[floors]]
resident = "山田さん"
space = 0
bonus_draws = 0

[[floors]]
resident = "<b>Meier</b>"
space = 4
bonus_draws = 2

[[furniture]]
card = "Piano"
pay = 6
pieces = ["piano", "stool"]

[[furniture]]
card = "Lamp"
pay = 2
pieces = []
"""
FLOORS = [
    {"resident": " 山田さん ", "space": "0", "bonus_draws": ""},
    {"resident": "", "space": "", "bonus_draws": ""},
    {"resident": "<b>Meier</b>", "space": "４", "bonus_draws": "2"},
]
FURNITURE = [
    {"card": "Piano", "pay": "6", "pieces": "piano、 stool,"},
    {"card": "Lamp", "pay": "2", "pieces": ""},
]


def form(floors=FLOORS, furniture=FURNITURE, **changes):
    return {
        "game": "packen-wirs",
        "name": "うちの家",
        "rows": {"floors": floors, "furniture": furniture},
        **changes,
    }


@pytest.fixture
def client():
    with application() as table:
        yield table.client


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_file_means_the_same_however_it_was_saved(tablekeeper, path, encoding):
    path.write_text(MINE, encoding, newline="\r\n")
    shown = tablekeeper("editions", "show", path).out
    assert tomllib.loads(shown) == tomllib.loads(MINE)
    assert "# bonus_draws: draws from the bag" in shown


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("space = 4", "space = 0", '"floors": floor 2 is on space 0, which is not above'),
        (
            "space = 4",
            'space = "4"',
            "\"floors #2.space\" cannot be '4': give a whole number, without quotes",
        ),
        ("space = 4", "space = 2026-01-01", '"floors #2.space" cannot be'),
        ("space = 4", "space = 1000", "give 999 or less"),
        ("pay = 6", "pay = -6", '"furniture #1.pay" cannot be -6: give 0 or more'),
        ("pay = 6", "", '"furniture #1.pay" is missing. Add it'),
        ("pay = 6", "pay = 6\npya = 6", '"furniture #1.pya" is not a known name'),
        ("Lamp", "Piano", 'two cards are called "Piano". Rename one'),
        ('"Lamp"', "“Lamp”", "line 22: TOML does not take the curly"),
        ("format = 1", "", "begins with the lines format = 1"),
        ("format = 1", "format = 2", "Upgrade tablekeeper"),
        ("packen-wirs", "xactika", "Xactika has no editions"),
        pytest.param("pieces = []", "pieces = " + "[" * 5000, "not TOML", id="deep"),
        pytest.param("# Counted", "#" * 200_000, "larger than the limit of 0.2 MB", id="large"),
    ],
)
def test_a_wrong_file_is_refused_with_the_field_and_the_fix(tablekeeper, path, home, old, new, message):
    path.write_text(MINE.replace(old, new))
    finished = tablekeeper("editions", "add", path)
    assert (finished.code, list(home.glob("editions/*"))) == (2, [])
    assert message in finished.err
    assert "mine.toml" in finished.err


def test_an_added_file_keeps_its_comments_and_is_found_by_name(tablekeeper, path, home, monkeypatch):
    path.write_text(MINE)
    assert [tablekeeper("editions", "add", path).code for _ in range(2)] == [0, 0]
    assert [file.read_text() for file in home.glob("editions/*")] == [MINE]
    assert "2 floors, 5 spaces, 2 furniture cards" in tablekeeper("editions", "list").out
    monkeypatch.chdir(path.parent)
    assert tablekeeper("print", "うちの家", "--language", "ja").out == "うちの家.pdf\n"
    path.write_text(MINE.replace("pay = 6", "pay = 7"))
    assert "saved already" in tablekeeper("editions", "add", path).err


def test_the_form_saves_the_same_edition_as_the_file(client, home):
    assert client.post("/page/editions/save", json=form()).status_code == 200
    shared = client.get("/editions/file", params={"saved": "うちの家"}).text
    assert tomllib.loads(shared) == tomllib.loads(MINE)
    assert "<b>" not in client.get("/editions/edit", params={"saved": "うちの家"}).text
    assert client.get("/editions/print", params={"saved": "うちの家"}).content.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (form(floors=[*FLOORS[:2], {"space": "four"}]), "row 3, “Steps from below”: give a whole number"),
        (form(floors=[*FLOORS[:2], {"space": "1000"}]), "row 3, “Steps from below”: give 999 or less"),
        (form(floors=[*FLOORS[:2], {"space": "0"}]), "each at least one step higher"),
        (form(floors=FLOORS[:2]), "Floors, from the bottom up: give at least 2"),
        (form(furniture=[FURNITURE[0], {"pay": "3"}]), "row 2, “Card's name”: it must not be empty"),
        (form(name="  "), "needs a name of its own"),
        (form(name="Stand-in (not the published board)"), "needs a name of its own"),
        (form(replacing="../settings"), "There is no edition"),
    ],
)
def test_a_wrong_form_is_refused_by_its_own_labels(client, home, fields, message):
    answer = client.post("/page/editions/save", json=fields)
    assert (answer.status_code, list(home.glob("editions/*"))) == (422, [])
    assert message in answer.json()["message"]


def test_what_is_replaced_or_removed_is_kept_aside(client, home):
    client.post("/page/editions/add", content=MINE.encode("utf-16"))
    client.post("/page/editions/save", json=form(name="../New: name", replacing="うちの家"))
    assert (home / "editions/うちの家.toml.bak").read_text() == MINE
    client.post("/page/editions/remove", json={"saved": "うちの家"})
    assert [tomllib.loads(file.read_text())["name"] for file in home.glob("editions/*")] == ["../New: name"]


def offered(client, **query):
    page = client.get("/new", params={"game": "packen-wirs", **query}).text
    return [json.loads(html.unescape(value)) for value in re.findall("<option value='(.*?)'>", page)]


def test_the_start_page_offers_the_last_edition_first_and_survives_a_broken_file(client, home, tablekeeper):
    client.post("/page/editions/add", content=MINE.encode())
    (home / "editions/broken.toml").write_text("name = ")
    mine, stand_in = offered(client)
    assert mine["name"] == "うちの家"
    client.post("/page/start", json={"game": "packen-wirs", "players": ["A", "B"]})
    assert offered(client) == [stand_in, mine]
    assert offered(client, saved="うちの家") == [mine, stand_in]
    client.post(
        "/page/start", json={"game": "packen-wirs", "players": ["A", "B"], "options": {"edition": mine}}
    )
    assert (offered(client), offered(client, saved="")) == ([mine, stand_in], [stand_in, mine])
    assert "broken.toml, line 1" in client.get("/editions").text
    assert tablekeeper("editions", "list").code == 1


def test_only_the_tables_screen_may_see_or_change_editions():
    with application() as table:
        stranger = client_of(table.app, "192.0.2.7")
        answers = [stranger.get("/editions"), stranger.post("/page/editions/save", json=form())]
        assert [answer.status_code for answer in answers] == [403, 403]


def test_the_manuals_example_is_an_edition(tablekeeper, path):
    manual = (Path(__file__).parents[2] / "docs/editions.md").read_text()
    path.write_text(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert tablekeeper("editions", "add", path).code == 0


def test_a_file_pasted_from_a_chat_keeps_the_spaces_in_its_names(tablekeeper, path):
    clean = MINE.replace("山田さん", "山田\u3000太郎")
    path.write_text("```toml\n" + clean.replace(" = ", "\u00a0=\u3000") + "```\n")
    assert tomllib.loads(tablekeeper("editions", "show", path).out) == tomllib.loads(clean)


def test_a_format_in_quotes_is_told_to_lose_them(tablekeeper, tmp_path):
    (tmp_path / "mine.toml").write_text(MINE.replace("format = 1", 'format = "1"'), "utf-8")
    assert (
        '"format": give a whole number, without quotes'
        in tablekeeper("editions", "add", tmp_path / "mine.toml").err
    )
