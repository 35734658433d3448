"""Fonts for PDFs. Whatever PDF's own Latin fonts lack is set in BIZ UDPGothic, which is embedded."""

import unicodedata
from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

_EMBEDDED = "BIZUDPGothic-Regular"
FONT_FILE = Path(__file__).with_name(f"{_EMBEDDED}.ttf")


def font_for(text: str, latin_font: str) -> str:
    """One font for all of the text, so that no word changes its face half-way."""
    return latin_font if all(char.encode("cp1252", "ignore") for char in text) else _embedded().fontName


def drawable(text: str) -> str:
    """No letter is dropped in silence: one that the font lacks loses its accent, or becomes a "?"."""
    text = "".join(" " if unicodedata.category(char)[0] == "C" else char for char in text)
    text = unicodedata.normalize("NFC", text)
    return text if text.isascii() else "".join(map(_nearest, text))


def _nearest(char: str) -> str:
    known = _embedded().face.charToGlyph  # type: ignore[attr-defined, unused-ignore]
    return next((near for near in (char, unicodedata.normalize("NFD", char)[0]) if ord(near) in known), "?")


@cache
def _embedded() -> TTFont:
    font = TTFont(_EMBEDDED, FONT_FILE)
    pdfmetrics.registerFont(font)
    return font
