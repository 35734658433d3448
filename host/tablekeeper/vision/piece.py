"""What is known of one piece of furniture: its taught views, as the networks take them."""

from dataclasses import dataclass

import cv2
import numpy as np

from tablekeeper.vision import networks
from tablekeeper.vision.arrays import Array, rotation
from tablekeeper.vision.crops import CELL_PX, Frame, cell_points, frame_round
from tablekeeper.vision.detection import Thing
from tablekeeper.vision.scene import Scene

Shown = tuple[Scene, Thing]
"""A teaching picture, and the piece in it."""


@dataclass(frozen=True)
class Piece:
    """The first three arrays have a row for its view on its spot, and one for it open if that was shown."""

    crops: Array
    crop_masks: Array
    leans: Array
    frame: Frame
    """Where the crops were cut."""
    foot: Array
    """The middle of its spot."""
    outline: Array
    """As it is seen on its spot."""
    upright: Array
    """The rows of `describe` for its upright views, of which the first is on its spot."""
    lying: Array

    @property
    def footprint(self) -> Array:
        """The outline is the footprint drawn out along the piece's lean. This takes that back."""
        lean_px = (self.outline.min(axis=0) + self.outline.max(axis=0)) / 2 - self.foot
        ends = (self.outline.astype(np.float32), (self.outline - 2 * lean_px).astype(np.float32))
        area, common = cv2.intersectConvexConvex(*ends)
        return cv2.boxPoints(cv2.minAreaRect(common if area > 100 else ends[0] - lean_px.astype(np.float32)))

    def frame_at(self, foot: Array, turn_rad: float) -> Frame:
        """The frame that shows it as it was taught, when it stands there."""
        return Frame(self.moved(self.frame.middle, foot, turn_rad), turn_rad, self.frame.side_px)

    def moved(self, points: Array, foot: Array, turn_rad: float) -> Array:
        return np.asarray(foot + (points - self.foot) @ rotation(turn_rad))


def outline_of(mask: Array) -> Array:
    corners = cell_points(mask)[:, None] + np.array([[-1, 0], [1, 0], [0, -1], [0, 1]]) * CELL_PX / 2
    hull = cv2.convexHull(corners.reshape(-1, 2).astype(np.float32))
    return np.asarray(cv2.approxPolyDP(hull, 1.5, closed=True)[:, 0])


def describe(scene: Scene, things: list[Thing]) -> Array:
    """A row for each: the describer's, then the logarithms of its area, length and width."""
    rows = networks.run("describer", np.array([scene.ring_planes(thing) for thing in things]))[0]
    sizes = [
        [thing.cells, *sorted(cv2.minAreaRect(outline_of(thing.mask))[1], reverse=True)] for thing in things
    ]
    return np.hstack([rows, np.log(np.add(sizes, 1), dtype=np.float32)])


def learn_piece(on_spot: list[Shown], upright: list[Array], lying: list[Array]) -> Piece:
    """From its view on its spot, shut and perhaps open, and the describer's rows for the other views."""
    scene, thing = on_spot[0]
    frame = frame_round(thing.mask)
    rows = np.concatenate([describe(scene, [thing]), *upright, *lying])
    return Piece(
        crops=np.array([scene.spot_planes(frame) for scene, _ in on_spot], np.float16),
        crop_masks=np.array([frame.cut_mask(thing.mask) for _, thing in on_spot]),
        leans=np.array([frame.lean(scene.view.eye) for scene, _ in on_spot]),
        frame=frame,
        foot=thing.foot,
        outline=outline_of(thing.mask),
        upright=rows[: 1 + len(upright)],
        lying=rows[1 + len(upright) :],
    )
