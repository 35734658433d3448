from pathlib import Path

import pytest

from tablekeeper.core.words import Translator
from tablekeeper.editions import document, shelf
from tablekeeper.games import all_games
from tablekeeper.records.connections import IN_MEMORY
from tablekeeper.records.database import Database
from tablekeeper.records.tag_book import TagBook
from tablekeeper.tags.deck import Deck
from tablekeeper.tags.importing import import_table
from tablekeeper.tags.tag_table import format_table

CLEAN = Path(__file__).with_name("xactika.csv").read_text()
ROWS = [line.split(",") for line in CLEAN.splitlines()[1:]]
A = "04:A8:1D:12:DE:5F:80"
B = "04:A9:1D:12:DE:5F:80"
C = "04:AA:1D:12:DE:5F:80"
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def table(header, row):
    return "\n".join([header, *(row(uid, card) for uid, card in ROWS)]) + "\n"


def in_c(uid):
    return ", ".join(f"0x{byte}" for byte in uid.split(":"))


AS_SAVED = {
    "clean": CLEAN.encode(),
    "semicolons": f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
    "tabs in utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "bom and old mac line ends": CLEAN.replace("\n", "\r").encode("utf-8-sig"),
    "shift-jis": table("タグの一覧\nメモ,ＵＩＤ,カード", lambda uid, card: f"予備,{uid},{card}").encode(
        "cp932"
    ),
    "title with a quote": f'"My deck, by uid and card\n\n{CLEAN}'.encode(),
    "blank rows": CLEAN.replace("\n", "\n\n,\n , \n").encode(),
    "other columns": table("Card;Note;UID", lambda uid, card: f'{card};"a, b\nc; d";{uid.lower()}').encode(),
    "full width": CLEAN.translate(FULL_WIDTH).encode(),
    "bare hex": table("uid,card", lambda uid, card: f"{uid.replace(':', '')},{card}").encode(),
    "spaces": table("uid , card", lambda uid, card: f"{uid.replace(':', '  ')} , {card} ").encode(),
    "dashes": table("UID,CARD", lambda uid, card: f"{uid.replace(':', '-')},{card}").encode(),
    "c bytes": table("uid,card", lambda uid, card: f'"{in_c(uid)}",{card}').encode(),
    "unquoted c bytes": table("uid,card", lambda uid, card: f"{in_c(uid)},{card}").encode(),
    "grouped numbers": table("uid,card", lambda uid, card: f'{uid},"{int(card):,}.00"').encode(),
    "scientific numbers": table("uid,card", lambda uid, card: f"{uid},{int(card):.3E}").encode(),
    "pasted twice": (CLEAN + CLEAN).encode(),
    "reversed": "\n".join(["uid,card", *reversed(CLEAN.splitlines()[1:])]).encode(),
}


@pytest.fixture
def load(tablekeeper, tmp_path):
    def run(content, *options, game="xactika"):
        path = tmp_path / "tags.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tablekeeper("tags", "import", path, "--game", game, *options)

    return run


@pytest.fixture
def exported(tablekeeper):
    return lambda *options, game="xactika": tablekeeper("tags", "export", "--game", game, *options).out


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_however_saved_is_exported_in_the_clean_form(load, exported, form):
    done = load(AS_SAVED[form])
    assert (done.code, exported()) == (0, CLEAN), done.err


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("584190898496,1113", "SimpleMFRC522"),
        ("88:04:7D:B1,1113", "partial UID"),
        ("4.12345E+12,1113", "spreadsheet has turned"),
        ("4123456789012,1113", "leading zeros"),
        ("08:11:22:33,1113", "changes at each read"),
        (",1113", "UID is empty"),
        (C, "card is empty"),
        (f"{C},1141", 'no card "1141"'),
        (f"{C},1.11E+03", "no card"),
        (f"{C},\x1b[31m", r"\x1b[31m"),
        (f"{B},1113", "card 1112 on line 3"),
        (f"{C},1112", "already has a tag on line 3"),
        (f"{A},1113", "already enrolled as card 1111"),
        (f"{C},1111", f"already has the tag {A}"),
        (f'{C},1113,"note\n04:00:00:12:00:00:80,1121,', "quotation mark"),
    ],
)
def test_a_bad_row_is_named_by_its_line_and_nothing_changes(load, exported, row, cause):
    load(f"uid,card\n{A},1111")
    done = load(f"My deck\nuid,card\n{B},1112\n\n{row}\n")
    assert (done.code, done.out) == (2, "")
    assert "tags.csv, line 5: " in done.err and cause in done.err
    assert exported() == f"uid,card\n{A},1111\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "No header"),
        (f"{A},1111", "No header"),
        ("uid,card\n", "No tag follows"),
        (f"uid,card,uid\n{A},1111,{B}", "uid once"),
        ("uid,card\n" + "x" * 5_000_000, "limit of 5 MB"),
        ("uid,card\n" + f"{A},1111\n" * 30_001, "at most 30,000"),
        ('uid,card\n"' + "x" * 200_000, "quotation mark"),
    ],
    ids=range(7),
)
def test_what_is_no_table_of_tags_is_refused(load, content, cause):
    done = load(content)
    assert done.code == 2 and cause in done.err


def test_several_bad_rows_are_listed_at_once(load):
    done = load(table("uid,card", lambda uid, card: f"{uid},9{card}"))
    assert done.err.count(", line ") == 10 and "Rows to correct: 81." in done.err


def test_importing_again_changes_nothing_and_replace_takes_the_decks_place(load, exported):
    load(CLEAN)
    assert "imported: 0. Already there: 81" in load(CLEAN).out
    assert "Removed: 80" in load(f"uid,card\n{ROWS[0][0]},3333\n{A},1111", "--replace").out
    assert exported() == f"uid,card\n{A},1111\n{ROWS[0][0]},3333\n"


def test_two_decks_of_one_game_are_kept_apart_and_share_no_tag(load, exported, tablekeeper):
    load(CLEAN)
    assert load(f"uid,card\n{A},1111", "--deck", "Club").code == 0
    assert (exported(), exported("--deck", "club")) == (CLEAN, f"uid,card\n{A},1111\n")
    assert 'deck "main" of Xactika' in load(CLEAN, "--deck", "club", "--replace").err
    assert 'deck "Club" of Xactika' in load(f"uid,card\n{A},lift", game="packen-wirs").err
    assert tablekeeper("tags", "forget-deck", "--game", "xactika", "--deck", "club").code == 2
    tablekeeper("tags", "forget-deck", "--game", "xactika", "--deck", "club", "--yes")
    assert tablekeeper("tags", "list").out == 'xactika, deck "main": tags: 81\n'


def test_several_cards_of_a_kind(load, exported):
    assert load(f"uid,card\n{A},LIFT\n{B},Lift", game="packen-wirs").code == 0
    assert load(f"uid,card\n{C},lift", game="packen-wirs").code == 0
    assert exported(game="packen-wirs") == f"uid,card\n{A},lift\n{B},lift\n{C},lift\n"


def test_a_second_tag_for_a_unique_card_must_be_asked_for(load):
    assert [load(f"uid,card\n{A},1111\n{B},1111", *flag).code for flag in ((), ("--several",))] == [2, 0]


def test_check_names_what_is_missing(load, tablekeeper):
    load(CLEAN.replace(f"{ROWS[4][0]},1122\n", ""))
    done = tablekeeper("tags", "check", "--game", "xactika")
    assert (done.code, done.out) == (1, "1122\tball ×1, cube ×1, cone ×2, star ×2\n")
    load(CLEAN)
    assert tablekeeper("tags", "check", "--game", "xactika").code == 0


def test_ignoring_and_forgetting(load, tablekeeper):
    load(f"uid,card\n{A},1111")
    assert tablekeeper("tags", "ignore", B, A).code == 2
    assert tablekeeper("tags", "ignore", B.lower()).code == 0
    assert f"{B} is ignored" in tablekeeper("tags", "list").out
    assert "a tag to ignore" in load(f"uid,card\n{B},1112").err
    assert tablekeeper("tags", "forget", B, C).code == 2
    assert tablekeeper("tags", "forget", B).code == 0
    assert load(f"uid,card\n{B},1112").code == 0


def test_an_owners_name_stays_text_in_a_spreadsheet_and_comes_back():
    game = all_games()["packen-wirs"]
    name = 'ピアノ;=1+1,"x"'
    usual = game.options_model()
    furniture = (usual.edition.furniture[0].model_copy(update={"card": name}), usual.edition.furniture[1])
    options = usual.model_copy(update={"edition": usual.edition.model_copy(update={"furniture": furniture})})
    deck = Deck(TagBook(Database(IN_MEMORY)), game, options)
    tag = deck.tag(A, f"furniture-{name}")
    text = format_table([tag])
    import_table(text, "tags.csv", deck)
    assert ";=" not in text and deck.tags() == [tag]


def test_the_cards_follow_the_owners_edition(tablekeeper):
    usual = document.default_edition("packen-wirs")
    own = document.Edition(
        usual.game, usual.record.model_copy(update={"name": "Ours", "floors": usual.record.floors[:2]})
    )
    shelf.save(own, document.as_toml(own, Translator("en")))
    cards = ("tags", "cards", "--game", "packen-wirs")
    assert tablekeeper(*cards).out.count("chip-") == 2
    assert tablekeeper(*cards, "--edition", usual.name).out.count("chip-") == 6
    assert '"Ours"' in tablekeeper(*cards, "--edition", "theirs").err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("uid,card\n80:7C:39:C2:2A:11:04,1111", "Write it as 04:11:2A:C2:39:7C:80"),
        ("uid,card\n01:02:03:04,1111", "phone"),
        (b"PK\x03\x04\x14\x00\x06\x00[Content_Types].xml", "as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "as CSV"),
    ],
)
def test_what_no_reader_would_report_and_a_workbook_are_refused(load, content, cause):
    done = load(content)
    assert done.code == 2 and cause in done.err


@pytest.mark.parametrize("how", ["forgotten", "replaced"])
def test_a_deck_that_was_forgotten_or_replaced_can_be_brought_back(load, tablekeeper, home, how):
    load(CLEAN)
    if how == "forgotten":
        done = tablekeeper("tags", "forget-deck", "--game", "xactika", "--yes")
    else:
        done = load(f"uid,card\n{A},1111", "--replace")
    (kept,) = (home / "replaced").iterdir()
    assert str(kept) in done.err and kept.read_text() == CLEAN
