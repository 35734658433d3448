"""Cuts the spot checker's samples: a piece as it was taught, and the same place in another scene."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from calibration.referee.dataset import STRANGER
from calibration.referee.samples import (
    TO_HALF,
    Recolouring,
    Sample,
    StoredRoom,
    square,
    unevenly_lit,
    wayward,
)
from tablekeeper.vision.arrays import Array, rotation, shrink
from tablekeeper.vision.crops import CELL_PX, SPOT_CROP_PX, Frame, frame_round

SAME, DOOR_DIFFERS, OTHER, UNLABELLED = 0, 1, 2, -1
_SIDE = SPOT_CROP_PX // 2
_TO_CROP = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
_POINTS = np.indices((_SIDE, _SIDE), np.float32)[::-1].reshape(2, -1).T * 2 + 0.5


def wrapped_deg(angle_deg: float) -> float:
    return (angle_deg + 180) % 360 - 180


def _cells(values: Array) -> Array:
    return shrink(values.astype(np.float32), 2)


@dataclass(frozen=True)
class _Crop:
    """The truth about one piece within a frame, at half the crop's size."""

    room: StoredRoom
    scene: int
    piece: int
    frame: Frame

    @cached_property
    def things(self) -> Array:
        return self._cut(self.room.things)

    @cached_property
    def own(self) -> Array:
        return np.asarray(self.things == self.piece + 1)

    @cached_property
    def heights(self) -> Array:
        return np.asarray(self._cut(self.room.heights) * self.own)

    @property
    def sides(self) -> Array:
        """Its upright faces, where a front differs from a back."""
        return np.asarray(self.own & (cv2.dilate(self.heights, np.ones((3, 3), np.uint8)) - self.heights > 5))

    @cached_property
    def ground_points(self) -> Array:
        """The point of the floor below each pixel of it, from its foot."""
        eye = self.room.eyes[self.scene]
        seen = _POINTS @ self.frame.to_view[:, :2].T + self.frame.to_view[:, 2]
        below = eye[:2] + (seen - eye[:2]) * (1 - self.heights.reshape(-1, 1) / eye[2])
        return np.asarray(below - self.room.feet[self.scene, self.piece])

    @property
    def forwards(self) -> Array:
        """How far each pixel of it is in front of its middle."""
        turn_rad = np.radians(self.room.puts["clockwise_deg"][self.scene, self.piece])
        return np.asarray((self.ground_points @ rotation(-turn_rad))[:, 1].reshape(_SIDE, _SIDE) * self.own)

    def _cut(self, halves: Array) -> Array:
        to_half = TO_HALF @ square(self.frame.to_view) @ _TO_CROP
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return np.asarray(cv2.warpAffine(halves[self.scene], to_half, (_SIDE, _SIDE), flags=flags))


def _choose_pair(room: StoredRoom, rng: Generator) -> tuple[int, int, int] | None:
    """A piece, a scene that teaches it on its spot, and a scene to judge."""
    # Cabinets are the hard ones: they have doors, and are much alike from the back.
    opens = (room.puts["opening"] > 0).any(axis=0)
    piece = _one_of(1 + 0.7 * opens, rng)
    puts = room.puts[:, piece]
    away_px = np.linalg.norm(room.feet[:, piece] - room.spots[piece, :2], axis=1)
    turn_deg = np.abs(wrapped_deg(puts["clockwise_deg"] - room.spots[piece, 2]))
    upright = room.free[:, piece] & (puts["fall"] == 0)
    wants_open = opens[piece] and rng.random() < 0.12
    teaching = upright & (away_px < 9) & (turn_deg < 9) & ((puts["opening"] > 0) == wants_open)
    if not teaching.any():
        return None
    taught = _one_of(room.usualness * teaching, rng)
    weights = np.select(
        [
            ~(away_px < 70),
            ~room.free[:, piece],
            upright & (turn_deg > 170),
            upright & (turn_deg > 20),
            upright,
        ],
        [0.06, 0, 1.9, 0.45, 1.6],
        np.where(away_px < 25, 1, 0.15),
    )
    weights[taught] = 0
    return piece, taught, _one_of(weights, rng)


def _one_of(odds: Array, rng: Generator) -> int:
    return int((odds / rng.exponential(size=len(odds))).argmax())


def _live_frame(first: Frame, foot: Array, new_foot: Array, turn_deg: float, rng: Generator) -> Frame:
    if np.linalg.norm(new_foot - foot) < 70 and rng.random() < 0.72:
        # The referee's second look, which follows what the first one found.
        angle_rad = np.radians(
            np.clip(np.nan_to_num((turn_deg + 90) % 180 - 90), -20, 20) + rng.normal(0, 2.5)
        )
        middle = new_foot + (first.middle - foot) @ rotation(angle_rad) + rng.normal(0, 1.5, 2)
        return replace(first, middle=middle, angle_rad=angle_rad)
    return replace(first, middle=first.middle + rng.normal(0, 4, 2), angle_rad=np.radians(rng.normal(0, 6)))


def spot_sample(room: StoredRoom, rng: Generator) -> Sample | None:
    if (chosen := _choose_pair(room, rng)) is None:
        return None
    piece, taught, scene = chosen
    mask = room.things[taught, ::2, ::2] == piece + 1
    if mask.sum() < 10:
        return None
    first = frame_round(mask)
    first = Frame(first.middle + rng.normal(0, 1.5, 2), 0, first.side_px * rng.uniform(0.94, 1.06))
    before, after = room.puts[[taught, scene], piece]
    foot, new_foot = room.feet[[taught, scene], piece]
    turn_deg = after["apparent_turn_deg"] - wrapped_deg(before["clockwise_deg"] - room.spots[piece, 2])
    second = _live_frame(first, foot, new_foot, turn_deg, rng)
    known = _Crop(room, taught, piece, first)
    live = _Crop(room, scene, piece, second)
    # How the piece has moved about the crop's middle, in the crop's own axes. Not a number if it lies.
    rest_rad = np.radians(wrapped_deg(turn_deg)) - second.angle_rad
    moved = new_foot + (first.middle - foot) @ rotation(np.radians(turn_deg))
    shift_px = (moved - second.middle) @ rotation(-second.angle_rad)
    label = _label(live, float(np.hypot(*shift_px)), abs(np.degrees(rest_rad)))
    if label == SAME and (before["opening"] > 0) != (after["opening"] > 0):
        label = DOOR_DIFFERS
    recolouring = Recolouring.choose(rng)
    furniture = (live.things > 0) & (live.things <= STRANGER)
    seen = second.cut(room.views[scene])
    sample = {
        "taught": recolouring.tones(first.cut(room.views[taught]), room, taught),
        "seen": recolouring.tones(unevenly_lit(seen, rng) if rng.random() < 0.12 else seen, room, scene),
        "masks": np.array([_as_detected(known.own, rng), _as_detected(furniture, rng)]),
        "leans": np.array(
            [first.lean(room.guessed_eye(taught, rng)), second.lean(room.guessed_eye(scene, rng))]
        ),
        "zoom": np.array([first.zoom], np.float32),
        "label": np.array(label),
        "followed": np.array(np.hypot(*shift_px) < 28 and abs(rest_rad) < np.radians(36), np.float32),
        "motion": np.nan_to_num([*shift_px / first.zoom, rest_rad]).astype(np.float32),
        "flow": np.nan_to_num(_flow(known, live, np.radians(turn_deg))),
        "heights": _cells(known.heights) / np.float32(first.zoom * CELL_PX),
    }
    return mirrored(sample | _faults(known, live, label, shut_first=before["opening"] == 0), rng)


def _as_detected(mask: Array, rng: Generator) -> Array:
    """The detector may also take a shadow for part of a piece, or miss a whole part."""
    cells = _cells(mask)
    if rng.random() < 0.25:
        shadow = np.roll(cells, rng.integers(-2, 3, 2), axis=(0, 1))
        cells = np.maximum(cells, shadow * rng.uniform(0.2, 0.7))
    return wayward(cells, rng, 0.3 if rng.random() < 0.75 else 0.8).astype(np.float32)


def _label(live: _Crop, shift_px: float, turn_deg: float) -> int:
    room = live.room
    near = np.linalg.norm(room.feet[live.scene] - live.frame.middle, axis=1) < 55
    if (near & (room.models == room.models[live.piece])).sum() > near[live.piece]:
        return UNLABELLED
    if not near[live.piece] or room.puts["fall"][live.scene, live.piece] or shift_px > 30 or turn_deg > 38:
        return OTHER
    return SAME if shift_px < 19 and turn_deg < 26 else UNLABELLED


def _faults(known: _Crop, live: _Crop, label: int, shut_first: bool) -> Sample:
    """Which cells differ, and which are an open door. A flat top may look the same under another piece."""
    faults = np.zeros((2, _SIDE // 2, _SIDE // 2), np.float32)
    either = _cells(known.own | live.own)
    weights = np.array([0.15 + either] * 2) * (label != UNLABELLED)
    if label == DOOR_DIFFERS:
        shut, opened = (known, live) if shut_first else (live, known)
        faults[1] = np.minimum(3 * _cells(opened.forwards > shut.forwards.max() + 2), 1)
        weights[1] += 4 * faults[1]
    elif label == OTHER:
        differs = _cells((cv2.absdiff(known.heights, live.heights) > 7) | known.sides | live.sides) > 0.4
        faults[0] = differs
        weights[0] *= differs | (either == 0)
        weights[1] *= 0.2
    return {"faults": faults, "fault_weights": weights.astype(np.float32)}


def _flow(known: _Crop, live: _Crop, turn_rad: float) -> Array:
    """For each cell of the taught crop, how many cells away the same point of the piece is in the other."""
    eye = live.room.eyes[live.scene]
    moved = known.ground_points @ rotation(turn_rad) + live.room.feet[live.scene, live.piece]
    seen = eye[:2] + (moved - eye[:2]) / (1 - known.heights.reshape(-1, 1) / eye[2])
    found = (seen - live.frame.middle) @ rotation(-live.frame.angle_rad) / live.frame.zoom + (
        SPOT_CROP_PX - 1
    ) / 2
    flow = _cells((found - _POINTS).reshape(_SIDE, _SIDE, 2) * known.own[..., None]).transpose(2, 0, 1)
    return np.asarray(flow / CELL_PX / np.maximum(_cells(known.own), 0.25))


def mirrored(sample: Sample, rng: Generator) -> Sample:
    """One of the eight ways to lay both crops."""
    pictures = [name for name, values in sample.items() if values.ndim >= 2 and name != "leans"]
    for axis, sign in enumerate(np.array([[-1, 1, -1], [1, -1, -1]], np.float32)):
        if rng.random() < 0.5:
            sample |= {name: np.flip(sample[name], -1 - axis) for name in pictures}
            sample["flow"] = sample["flow"] * sign[:2, None, None]
            sample |= {"leans": sample["leans"] * sign[:2], "motion": sample["motion"] * sign}
    if rng.random() < 0.5:
        sample |= {name: np.swapaxes(sample[name], -1, -2) for name in pictures}
        sample |= {"flow": sample["flow"][::-1], "leans": sample["leans"][:, ::-1]}
        sample["motion"] = sample["motion"][[1, 0, 2]] * np.array([1, 1, -1], np.float32)
    return sample
