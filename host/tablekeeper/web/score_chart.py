"""Where the lines of a chart go, such as each player's running total down the score sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, count

from tablekeeper.games.values import SheetRow

_WIDTH = 420
_HEIGHT = 250
_LEFT = 44
_RIGHT = 406
_TOP = 12
_BOTTOM = 222
_MOST_LEVELS = 6
_MOST_COLUMN_LABELS = 12


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    total: int


@dataclass(frozen=True)
class Chart:
    # By seat, from before the first row on.
    lines: list[list[Point]]
    # Each label, with its place along the axis.
    levels: dict[int, float]
    columns: dict[int, float]
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT
    right: int = _RIGHT


def score_chart(sheet: Sequence[SheetRow]) -> Chart:
    by_seat = zip(*(row.points for row in sheet), strict=True)
    return line_chart([list(accumulate(points, initial=0)) for points in by_seat])


def line_chart(totals: Sequence[Sequence[int]]) -> Chart:
    """The lines are of one length, with two points or more."""
    steps = len(totals[0]) - 1
    levels = _levels(min(map(min, totals)), max(map(max, totals)))

    def x_of(row: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * row / steps, 1)

    def y_of(total: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (total - levels[0]) / (levels[-1] - levels[0]), 1)

    stride = math.ceil(steps / _MOST_COLUMN_LABELS)
    return Chart(
        lines=[[Point(x_of(row), y_of(total), total) for row, total in enumerate(line)] for line in totals],
        levels={level: y_of(level) for level in levels},
        columns={row: x_of(row) for row in range(stride, steps + 1, stride)},
    )


def _levels(lowest: int, highest: int) -> range:
    """Round numbers that enclose the totals."""
    highest = max(highest, lowest + 1)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if highest - lowest <= step * _MOST_LEVELS)
    return range(lowest // step * step, highest + step, step)
