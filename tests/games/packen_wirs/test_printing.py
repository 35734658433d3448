import re
import subprocess
from itertools import combinations, pairwise

import cv2
import numpy as np
import pytest

from tablekeeper.devices.lights.layout import Layout
from tablekeeper.games.packen_wirs.printing.room import CARPET_MM, ROOM_MM, places
from tests.support.programs import require_program

PX_PER_MM = 4


def poppler(program, *arguments):
    command = [require_program(program, "sudo apt install poppler-utils"), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def page_picture(pdf, page):
    png = poppler("pdftoppm", "-png", "-r", PX_PER_MM * 25.4, "-f", page, "-l", page, pdf)
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)


def page_texts(pdf):
    return poppler("pdftotext", pdf, "-").decode().split("\f")[:-1]


@pytest.fixture(params=["a4", "letter"])
def pdf(request, tablekeeper, tmp_path):
    assert tablekeeper("print", "--paper", request.param, "--out", tmp_path / "out.pdf").code == 0
    return tmp_path / "out.pdf"


def test_every_part_is_there_and_every_page_says_stand_in(pdf):
    pages = page_texts(pdf)
    assert all("Stand-in" in page for page in pages)
    for part in (
        "Board, sheet 4 of 4",
        "Transport cards",
        "Dining set",
        "Doorbell chips",
        "room's floor",
        "carpet",
    ):
        assert any(part in page for page in pages[1:]), part


def test_the_spaces_fall_on_the_leds_that_the_default_layout_lights(pdf):
    gold = cv2.inRange(page_picture(pdf, 2), (0, 170, 230), (10, 190, 250))
    marks_mm = sorted(y / PX_PER_MM for _, y in cv2.connectedComponentsWithStats(gold)[3][1:])
    [first], [second] = (Layout().leds(f"space:{space}", 300) for space in (0, 1))
    pitch_mm = (second - first) * 1000 / 60
    assert [upper - lower for lower, upper in pairwise(marks_mm)] == pytest.approx([pitch_mm] * 6, abs=0.3)


def test_the_carpet_looks_different_when_turned_round_even_in_grey(pdf):
    grey = cv2.cvtColor(page_picture(pdf, len(page_texts(pdf))), cv2.COLOR_BGR2GRAY)
    left, top, width, height = cv2.boundingRect(np.uint8(grey[: 130 * PX_PER_MM] < 200))
    carpet = grey[top : top + height, left : left + width].astype(int)
    assert (width / PX_PER_MM, height / PX_PER_MM) == pytest.approx(CARPET_MM, abs=1)
    assert np.mean(abs(carpet - carpet[::-1, ::-1]) > 80) > 0.4


@pytest.mark.parametrize("pieces", [0, 1, 8, 9, 10, 30])
def test_each_piece_has_a_spot_clear_of_the_others_the_door_and_the_carpet(pieces):
    door, spots = places(pieces)
    carpet = ((ROOM_MM[0] - CARPET_MM[0]) / 2, (ROOM_MM[1] - CARPET_MM[1]) / 2, *CARPET_MM)
    assert len(spots) == pieces
    for one, other in combinations([door, carpet, *spots], 2):
        overlaps = [min(one[n] + one[n + 2], other[n] + other[n + 2]) - max(one[n], other[n]) for n in (0, 1)]
        assert min(overlaps) < 0.001


def test_an_owners_edition_prints_whatever_its_names(tablekeeper, tmp_path):
    text = tablekeeper("editions", "show").out.replace("Stand-in (not the published board)", "Omas (Haus) 🏠")
    text = text.replace("The baker", "Müller " * 14).replace("The tailor", "山田さん").replace("27", "40")
    (tmp_path / "mine.toml").write_text(re.sub(r'\["piano"\]', "[]", text))
    assert tablekeeper("print", tmp_path / "mine.toml", "--out", tmp_path / "mine.pdf").code == 0
    pages = page_texts(tmp_path / "mine.pdf")
    assert ("Müller" in pages[1], "sheet 6 of 6 · Omas (Haus)" in pages[6]) == (True, True)
    assert not any("Stand-in" in page for page in pages)


def test_the_pdf_never_replaces_an_edition(tablekeeper, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(text := tablekeeper("editions", "show").out)
    assert (tablekeeper("print", path, "--out", path).code, path.read_text()) == (2, text)


def test_no_letter_is_dropped_and_the_japanese_font_is_embedded(tablekeeper, tmp_path):
    text = (
        tablekeeper("editions", "show")
        .out.replace("The baker", "Łęcka-Dvořák")
        .replace("The tailor", "髙橋 Ștefan")
    )
    (tmp_path / "mine.toml").write_text(text)
    tablekeeper("print", tmp_path / "mine.toml", "--out", tmp_path / "mine.pdf")
    tablekeeper("pair", "--address", "http://table.local", "--card", tmp_path / "card.pdf")
    words = " ".join(page_texts(tmp_path / "mine.pdf"))
    assert "Łęcka-Dvořák" in words and "髙橋 Stefan" in words
    assert all(b"/FontFile2" in (tmp_path / name).read_bytes() for name in ("mine.pdf", "card.pdf"))
