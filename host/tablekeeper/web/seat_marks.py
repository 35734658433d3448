"""How a page shows who is who: a seat's mark, and a name that fits a narrow place."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from markupsafe import Markup

from tablekeeper.games.seat_styles import seat_style

# A kanji takes two.
_MOST_COLUMNS = 14


def seat_colour(seat: int) -> str:
    return seat_style(seat).colour


@cache
def seat_points(seat: int) -> str:
    return " ".join(f"{x},{y}" for x, y in seat_style(seat).mark)


@cache
def seat_mark(seat: int) -> Markup:
    shape = f'<polygon fill="{seat_colour(seat)}" points="{seat_points(seat)}"/>'
    return Markup(f'<svg class="seat-mark" viewBox="-11 -11 22 22" aria-hidden="true">{shape}</svg>')


def seat_label(seat: int, players: Sequence[str]) -> Markup:
    return Markup('<span class="who" title="{}">{}<bdi>{}</bdi></span>').format(
        players[seat], seat_mark(seat), short_names(tuple(players))[seat]
    )


@lru_cache(maxsize=64)
def short_names(players: tuple[str, ...]) -> tuple[str, ...]:
    """A long name loses its end, or else its middle, or else nothing: no two ever become alike."""
    shown = list(players)
    for cut in (_without_middle, _without_end):
        tried = list(map(cut, players))
        for seat, name in enumerate(tried):
            if tried.count(name) == 1 and name not in (*shown[:seat], *shown[seat + 1 :]):
                shown[seat] = name
    return tuple(shown)


def _without_end(name: str) -> str:
    return name if _columns(name) <= _MOST_COLUMNS else f"{_beginning(name, _MOST_COLUMNS - 2).rstrip()}…"


def _without_middle(name: str) -> str:
    if _columns(name) <= _MOST_COLUMNS:
        return name
    half = _MOST_COLUMNS // 2 - 1
    return f"{_beginning(name, half)}…{_beginning(name[::-1], half)[::-1]}"


def _beginning(name: str, columns: int) -> str:
    return next(name[:end] for end in range(len(name), -1, -1) if _columns(name[:end]) <= columns)


def _columns(text: str) -> int:
    shown = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in shown)
