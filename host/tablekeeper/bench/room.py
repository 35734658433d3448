"""The bench's room box, as hands arrange it. Millimetres from its top left corner; no drawing here."""

import math
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tablekeeper.bench.render.put import Put

WIDTH_MM, DEPTH_MM = 340, 260
PICTURE_PX = (960, 720)
PX_PER_MM = 1.9

Place = Literal["outside", "carpet", "spot", "beside", "toppled", "open"]
CarpetPlace = Literal["straight", "turned", "shifted", "missing"]
Fault = Literal["none", "unplugged", "frozen", "covered"]


# Along the walls, facing in.
SPOTS = (
    *(Put(x, y, turn) for x in (55, 285, 132, 208) for y, turn in ((28, 0), (DEPTH_MM - 28, 180))),
    *(Put(x, y, turn) for y in (97, 163) for x, turn in ((28, 270), (WIDTH_MM - 28, 90))),
)
MIDDLE = Put(WIDTH_MM / 2, DEPTH_MM / 2)
_CARPETS: dict[CarpetPlace, Put | None] = {
    "straight": MIDDLE,
    "turned": replace(MIDDLE, clockwise_deg=180),
    "shifted": replace(MIDDLE, x=MIDDLE.x + 22),
    "missing": None,
}
_ON_CARPET = [
    Put(MIDDLE.x + dx, MIDDLE.y + dy, 10) for dx, dy in ((-27, -17), (32, 20), (32, -22), (-30, 24))
]
_KINDS = ("wardrobe", "dresser", "piano", "table", "armchair", "chair", "sofa", "clock")
_REACH_MM = 45


@dataclass(frozen=True)
class Scene:
    # The pieces that have spots, in the order of `SPOTS`.
    names: tuple[str, ...] = ()
    puts: Mapping[str, Put] = field(default_factory=dict)
    carpet: Put | None = MIDDLE
    hand: bool = False

    def spot(self, name: str) -> Put:
        return SPOTS[self.names.index(name)]

    def kind(self, name: str) -> str:
        """A name that is no kind of furniture known here gets one all the same."""
        named = (kind for kind in _KINDS if kind in name.lower())
        return next(named, _KINDS[self.names.index(name) % len(_KINDS)])

    def can_open(self, name: str) -> bool:
        return self.kind(name) in ("wardrobe", "dresser")

    def posed_for(self, view: str) -> "Scene":
        """As the picture of that name in a lesson should show it."""
        name, _, pose = view.rpartition("/")
        bare = Scene(self.names, carpet=None if view == "empty" else MIDDLE)
        if name not in self.names:
            return bare
        kind, _, number = pose.partition("-")
        turn = int(number or 1) - 1
        put = {
            "standing": replace(MIDDLE, clockwise_deg=15 + 120 * turn),
            "lying": replace(MIDDLE, clockwise_deg=40, fall="side" if turn else "back"),
        }.get(kind, replace(self.spot(name), opening=0.8 * (kind == "open")))
        return replace(bare, puts={name: put})


class BenchRoom:
    """`scene` is replaced whole, so the camera's thread may read it at any time."""

    size_mm = (WIDTH_MM, DEPTH_MM)

    def __init__(self) -> None:
        self.scene = Scene()
        self.fault: Fault = "none"
        self._lock = threading.Lock()

    def stock(self, names: Sequence[str]) -> None:
        """Prints spots for these pieces, as many as there is room for, unless they have them already."""
        wanted = tuple(names[: len(SPOTS)])
        with self._lock:
            if not set(wanted) <= set(self.scene.names):
                self.scene = Scene(wanted)

    def tidy(self, placed: Sequence[str]) -> None:
        with self._lock:
            names = self.scene.names
            self.scene = Scene(names, {name: self.scene.spot(name) for name in placed if name in names})

    def pose_for(self, view: str) -> None:
        with self._lock:
            self.scene = self.scene.posed_for(view)

    def put(self, name: str, place: Place) -> None:
        with self._lock:
            if name in self.scene.names:
                self._set(name, self._put_at(name, place))

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        """Slides the nearest piece. The points are shares of the picture's width and height."""
        (x, y), (to_x, to_y) = _millimetres(start), _millimetres(end)
        with self._lock:
            distances = {name: math.hypot(put.x - x, put.y - y) for name, put in self.scene.puts.items()}
            if distances and min(distances.values()) < _REACH_MM:
                name = min(distances, key=distances.__getitem__)
                put = self.scene.puts[name]
                put = replace(put, x=put.x + to_x - x, y=put.y + to_y - y)
                self._set(name, put if 0 < put.x < WIDTH_MM and 0 < put.y < DEPTH_MM else None)

    def lay_carpet(self, place: CarpetPlace) -> None:
        with self._lock:
            self.scene = replace(self.scene, carpet=_CARPETS[place])

    def reach_in(self, hand: bool) -> None:
        with self._lock:
            self.scene = replace(self.scene, hand=hand)

    def _set(self, name: str, put: Put | None) -> None:
        others = {other: where for other, where in self.scene.puts.items() if other != name}
        self.scene = replace(self.scene, puts=others | {name: put} if put else others)

    def _put_at(self, name: str, place: Place) -> Put | None:
        spot = self.scene.spot(name)
        taken = [put for other, put in self.scene.puts.items() if other != name]
        inwards = math.radians(spot.clockwise_deg)

        def before_spot(distance_mm: float) -> Put:
            x, y = spot.x - distance_mm * math.sin(inwards), spot.y + distance_mm * math.cos(inwards)
            return replace(spot, x=x, y=y)

        return {
            "outside": None,
            "carpet": next((put for put in _ON_CARPET if put not in taken), MIDDLE),
            "spot": spot,
            "beside": before_spot(14),
            "toppled": replace(before_spot(30), clockwise_deg=spot.clockwise_deg + 200, fall="back"),
            "open": replace(spot, opening=0.8 * self.scene.can_open(name)),
        }[place]


def _millimetres(shares: tuple[float, float]) -> tuple[float, float]:
    x, y = ((share - 0.5) * side / PX_PER_MM for share, side in zip(shares, PICTURE_PX, strict=True))
    return MIDDLE.x + x, MIDDLE.y + y
