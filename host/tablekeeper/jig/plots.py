"""Where the marks of the report's plots go. The template draws them as SVG."""

from dataclasses import dataclass

from tablekeeper.jig.results import Run

WIDTH = 760
HEIGHT = 240
LEFT = 48
RIGHT = 752
TOP = 12
BOTTOM = 196
_MOST_LABELS = 18


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    y_low: float
    y_high: float
    label: str
    title: str
    style: str


def y_of(rate: float) -> float:
    return round(BOTTOM - rate * (BOTTOM - TOP), 1)


def tag_marks(run: Run) -> list[Mark]:
    marks = []
    label_every = 1 if len(run.tags) <= _MOST_LABELS else 5 * -(-len(run.tags) // (5 * _MOST_LABELS))
    for index, tag in enumerate(run.tags):
        measured = tag.measurement("read_rate")
        if measured is not None and isinstance(rate := measured.value, int | float):
            low, high = measured.interval or (rate, rate)
            label = str(index + 1) if (index + 1) % label_every == 0 else ""
            title = f"{index + 1}: {tag.uid or '–'} {rate:.0%}"
            x = _x_of(index, len(run.tags))
            marks.append(Mark(x, y_of(rate), y_of(low), y_of(high), label, title, tag.outcome))
    return marks


def gain_marks(run: Run) -> list[Mark]:
    points = run.rate_by_gain()
    return [
        Mark(
            _x_of(index, len(points)),
            y_of(point.rate),
            y_of(point.interval[0]),
            y_of(point.interval[1]),
            label=f"{point.gain_db} dB",
            title=f"{point.hits} / {point.trials}",
            style="chosen" if point.gain_db == run.recommended_gain_db else "plain",
        )
        for index, point in enumerate(points)
    ]


def _x_of(index: int, count: int) -> float:
    return round(LEFT + (index + 0.5) * (RIGHT - LEFT) / count, 1)
