"""Cuts training samples for the three networks from rendered rooms."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from calibration.referee.dataset import BARE, CARPETED, INTRUDER, STRANGER
from tablekeeper.vision.arrays import Array, Picture, blur, rotation, shrink, transform
from tablekeeper.vision.crops import (
    CELL_PX,
    cell_points,
    detector_planes,
    level_of,
    ring_planes,
    tones,
    warp,
)
from tablekeeper.vision.floor import Floor

Sample = dict[str, Array]
DETECTOR_CROP_PX = 208
TO_HALF = np.array([[0.5, 0, 0], [0, 0.5, 0]])


def square(matrix: Array) -> Array:
    return np.vstack([matrix, [0, 0, 1]])


def wayward(mask: Array, rng: Generator, most: float = 0.3) -> Array:
    """A true mask of cells, made as coarse and as wayward as the detector's."""
    noise = cv2.resize(rng.standard_normal([side // 4 for side in mask.shape], np.float32), mask.shape[::-1])
    soft = blur(mask, rng.uniform(0.4, 1))
    return np.asarray(
        ((soft * (1 + rng.uniform(0, most) * noise) - 0.45) * 2 + 0.55).clip(0, 1) * (soft > 0.1)
    )


class StoredRoom:
    """One folder of the training set. Its pictures stay on disk."""

    def __init__(self, folder: Path) -> None:
        self.views, self.things, self.heights = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("views", "things", "heights")
        )
        labels = np.load(folder / "labels.npz")
        self.floor = Floor(*labels["box_mm"])
        self.eyes, self.carpets, self.puts, self.spots, self.models, self._carpet_mask = (
            labels[name] for name in ("eyes", "carpets", "puts", "spots", "models", "carpet_mask")
        )
        self.feet = np.dstack([self.puts["x_px"], self.puts["y_px"]])
        # Whatever is under a stack is mostly hidden.
        apart_px = np.linalg.norm(self.feet[:, :, None] - self.feet[:, None], axis=3)
        self.free = np.isfinite(self.puts["x_px"]) & ~((apart_px < 45) & self.puts["raised"][:, None]).any(
            axis=2
        )
        for scene, things in enumerate(self.things):
            if len(hand := np.argwhere(things[::4, ::4] == INTRUDER)[:, ::-1] * 8):
                self.free[scene] &= np.linalg.norm(self.feet[scene][:, None] - hand, axis=2).min(axis=1) > 35
        self._floor_samples: dict[int, Array] = {}

    def floor_sample(self, scene: int) -> Picture:
        if scene not in self._floor_samples:
            self._floor_samples[scene] = self.views[scene][self.floor.box][::6, ::6].copy()
        return self._floor_samples[scene]

    @cached_property
    def _carpet_gain(self) -> Array:
        bare = self._carpet_mask[::8, ::8] == 0
        return np.diag(
            self.views[BARE][::8, ::8][bare].mean(axis=0) / self.views[CARPETED][::8, ::8][bare].mean(axis=0)
        )

    def carpet_in(self, scene: int, to_view: Array, side_px: int) -> tuple[Picture, Array]:
        """A crop of the taught carpet where it lies in this scene, and of its mask."""
        if np.isnan(self.carpets[scene, 0]):
            return np.zeros((side_px, side_px, 3), np.uint8), np.zeros((side_px, side_px), np.uint8)
        back = rotation(np.radians(self.carpets[scene, 2]))
        to_home = np.column_stack([back, self.carpets[CARPETED, :2] - back @ self.carpets[scene, :2]])
        picture, mask = (
            warp(each, to_home @ square(to_view), side_px)
            for each in (self.views[CARPETED], self._carpet_mask)
        )
        return cv2.transform(picture, self._carpet_gain), mask

    def background(
        self, scene: int, to_view: Array, side_px: int, rng: Generator, carpeted: bool = True
    ) -> Picture:
        """As the referee has it: a little out of place, and with some floor round the carpet."""
        slipped = to_view + np.pad(rng.normal(0, 0.45, (2, 1)), ((0, 0), (2, 0)))
        bare = warp(self.views[BARE], slipped, side_px)
        if not carpeted:
            return bare
        picture, mask = self.carpet_in(scene, slipped, side_px)
        return cv2.copyTo(picture, cv2.dilate(mask, np.ones((2 * rng.integers(4) + 1,) * 2)), bare)

    def mask(self, scene: int, piece: int, rng: Generator) -> Array:
        return wayward(shrink((self.things[scene] == piece + 1).astype(np.float32), 2), rng)

    @cached_property
    def usualness(self) -> Array:
        """How like the taught camera and light each scene's are, from 0 to 1."""
        floors = np.log(self.views[:, *self.floor.box][:, ::24, ::24, 1] + 10.0).reshape(len(self.views), -1)
        shading = np.subtract(*np.quantile(floors - floors[CARPETED], [0.8, 0.2], axis=1))
        return np.asarray(np.exp(-np.linalg.norm(self.eyes - self.eyes[BARE], axis=1) / 40 - shading / 0.15))

    def guessed_eye(self, scene: int, rng: Generator) -> Array:
        """The referee knows the camera's place only roughly."""
        x, y, height = self.eyes[scene]
        return np.array([x + rng.normal(0, 14), y + rng.normal(0, 14), height * np.exp(rng.normal(0, 0.13))])


@dataclass(frozen=True)
class Recolouring:
    """One change of colours and tone curve, for all the pictures that are compared."""

    matrix: Array
    curve: Array

    @classmethod
    def choose(cls, rng: Generator) -> "Recolouring":
        grey = np.tile([0.114, 0.587, 0.299], (3, 1))
        options = (np.eye(3), rng.permutation(np.eye(3)), grey)
        levels = np.linspace(0, 1, 256)
        if rng.random() < 0.3:
            # Many webcams crush the shadows, and stretch the contrast.
            steepness = rng.uniform(1.1, 2.2)
            levels = levels**steepness / (
                levels**steepness + rng.uniform(0.7, 1.4) * (1 - levels) ** steepness
            )
        return cls(options[rng.choice(3, p=[0.65, 0.29, 0.06])], np.rint(255 * levels).astype(np.uint8))

    def picture(self, picture: Picture) -> Picture:
        return cv2.LUT(cv2.transform(picture, self.matrix), self.curve)

    def level(self, room: StoredRoom, scene: int) -> Array:
        return level_of(self.picture(room.floor_sample(scene)))

    def tones(self, picture: Picture, room: StoredRoom, scene: int) -> Array:
        return tones(self.picture(picture), self.level(room, scene))


def unevenly_lit(picture: Picture, rng: Generator) -> Picture:
    """With a further deep shadow or a patch of strong light, whose colour differs from the rest."""
    field = cv2.resize(
        rng.standard_normal((3, 3), np.float32), picture.shape[1::-1], interpolation=cv2.INTER_CUBIC
    )
    patch = 0.5 + 0.5 * np.tanh(field * np.exp(rng.uniform(0.5, 3)))
    gains = (rng.uniform(0.35, 0.8) if rng.random() < 0.7 else rng.uniform(1.2, 1.7)) * rng.uniform(
        0.93, 1.07, 3
    )
    return np.asarray(
        (picture * (1 + patch[..., None] * (gains - 1).astype(np.float32))).clip(0, 255), np.uint8
    )


def _detector_window(room: StoredRoom, scene: int, rng: Generator) -> Array:
    """From a crop to the view: round a piece, an intruder or anywhere, mirrored and turned by quarters."""
    present = np.flatnonzero(np.isfinite(room.puts["x_px"][scene]))
    intruding = np.argwhere(room.things[scene][::4, ::4] == INTRUDER)[:, ::-1] * 8
    middle = rng.uniform(*room.floor.corners[[0, 2]])
    if len(intruding) and rng.random() < 0.4:
        middle = rng.choice(intruding) + rng.uniform(-60, 60, 2)
    elif len(present) and rng.random() < 0.75:
        middle = room.feet[scene, rng.choice(present)] + rng.uniform(-50, 50, 2)
    linear = rng.permutation(np.eye(2)) * rng.choice([-1, 1], 2) * np.exp(rng.uniform(-0.15, 0.1))
    reach = np.abs(linear).sum(axis=1) * DETECTOR_CROP_PX / 2
    middle = np.clip(middle, reach, np.array(room.floor.size) - reach)
    return np.column_stack([linear, middle - linear.sum(axis=1) * (DETECTOR_CROP_PX - 1) / 2])


def detector_sample(room: StoredRoom, rng: Generator) -> Sample:
    scene = int(rng.integers(1, len(room.views)))
    side = DETECTOR_CROP_PX
    to_view = _detector_window(room, scene, rng)
    to_crop = np.linalg.inv(square(to_view))
    carpeted = bool(rng.random() < 0.7)
    recolouring = Recolouring.choose(rng)
    seen = shrink(warp(room.views[scene], to_view, side), 2)
    seen = unevenly_lit(seen, rng) if rng.random() < 0.25 else seen
    background = shrink(room.background(scene, to_view, side, rng, carpeted), 2)
    halved = TO_HALF @ square(to_view) @ np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    things, heights = (
        cv2.warpAffine(each[scene], halved, (side // 2,) * 2, flags=flags)
        for each in (room.things, room.heights)
    )
    (left, top), (right, bottom) = (
        np.sort(transform(room.floor.corners[[0, 2]], to_crop) / 2, axis=0).round().astype(int).clip(0)
    )
    inside = np.zeros(things.shape, np.float32)
    inside[top:bottom, left:right] = 1
    if rng.random() < 0.12 and top > 4:
        # Beyond the edge of the camera's picture, the view is black.
        for each in (seen, things, background)[: 3 if rng.random() < 0.7 else 2]:
            each[: max(top - rng.integers(1, 20), 0)] = 0
    eye = room.guessed_eye(scene, rng)
    eye = np.array([*transform(eye[:2], to_crop)[0], eye[2] * np.abs(to_crop[0, :2]).sum()])
    planes = detector_planes(
        recolouring.tones(seen, room, scene),
        recolouring.tones(background, room, BARE),
        inside,
        eye,
    )
    carpet = shrink(room.carpet_in(scene, to_view, side)[1].astype(np.float32), CELL_PX)
    feet = np.full((256, 2), np.nan, np.float32)
    feet[1 : len(room.spots) + 1] = room.feet[scene] @ to_crop[:2, :2].T + to_crop[:2, 2]
    corners = [things[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    owner = np.max([np.where(each == INTRUDER, 0, each) for each in corners], axis=0)
    cells = np.indices(owner.shape, np.float32)[::-1] * CELL_PX + (CELL_PX - 1) / 2
    return {
        "planes": planes,
        "furniture": shrink(((things > 0) & (things <= STRANGER)).astype(np.float32), 2),
        "intruder": shrink((things == INTRUDER).astype(np.float32), 2),
        "carpet": carpet,
        "carpet_known": np.float32(not carpeted),
        "to_foot": feet[owner].transpose(2, 0, 1) - cells,
        "heights": shrink(heights, 2).astype(np.float32),
    }


def ring_samples(room: StoredRoom, rng: Generator, pieces: int, views: int) -> list[Sample]:
    """Several views each of several pieces, upright and fallen, all recoloured and mirrored alike."""
    recolouring = Recolouring.choose(rng)
    is_mirrored = rng.random() < 0.5
    samples = []
    for model in rng.permutation(np.unique(room.models))[:pieces]:
        found = np.argwhere(room.free & (room.models == model) & (room.puts["opening"] == 0))
        fallen = room.puts["fall"][tuple(found.T)] > 0
        order = np.argsort(rng.random(len(found)) * np.where(fallen, 1, 2))
        for scene, piece in found[order[:views]]:
            mask = room.mask(scene, piece, rng)
            if len(cell_points(mask)) < 8:
                continue
            picture = recolouring.picture(room.views[scene])
            planes = ring_planes(picture, recolouring.level(room, scene), mask, room.guessed_eye(scene, rng))
            put = room.puts[scene, piece]
            angle_deg = put["clockwise_deg"]
            if is_mirrored:
                planes = (
                    np.roll(planes[:, ::-1], 1, axis=1)
                    * np.array([1, 1, 1, 1, 1, -1], np.float32)[:, None, None]
                )
                angle_deg = -angle_deg
            at_spot = np.linalg.norm(room.feet[scene, piece] - room.spots[piece, :2]) < 30
            samples.append(
                {
                    "planes": planes,
                    "model": model,
                    "fall": put["fall"],
                    "angle_deg": angle_deg,
                    "at_spot": at_spot,
                }
            )
    return samples
