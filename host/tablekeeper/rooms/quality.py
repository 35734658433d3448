"""Whether a picture is fit to teach from, and if not, why."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekeeper.core.words import Text
from tablekeeper.vision import Layout
from tablekeeper.vision.arrays import Array, Picture

# Pictures are compared as seen from straight above, with the box this large and a margin round it.
_MEAN_SIDE_PX = 400
_MARGIN_PX = 112
_DARKEST = 70
_MOST_GLARE = 0.02
_LEAST_SHARPNESS = 1.45
_LEAST_SHARPNESS_KEPT = 0.8
_FURTHEST_BUMP_PX = 10
_LEAST_CHANGE_PX = 30
_LEAST_PIECE_PX = 120
_LEAST_ARM_PX = 2500


@dataclass(frozen=True)
class Objection:
    reason: Text
    # Whether it rests on a judgement which the person may overrule.
    is_guess: bool = False


class View:
    def __init__(self, picture: Picture, layout: Layout) -> None:
        sides = np.array([layout.width_mm, layout.depth_mm])
        width, height = np.rint(sides * _MEAN_SIDE_PX / np.sqrt(sides.prod())).astype(int)
        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) + _MARGIN_PX
        flatten = cv2.getPerspectiveTransform(np.array(layout.corners_px, np.float32), corners)
        size = (int(width) + 2 * _MARGIN_PX, int(height) + 2 * _MARGIN_PX)
        self.shape = picture.shape
        self.flat = cv2.warpPerspective(picture, flatten, size, borderMode=cv2.BORDER_REPLICATE)
        self.in_frame = cv2.warpPerspective(np.ones(picture.shape[:2], np.uint8), flatten, size) > 0
        self.box = np.zeros(size[::-1], bool)
        self.box[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX] = True

    @cached_property
    def grey(self) -> Array:
        return cv2.cvtColor(self.flat, cv2.COLOR_BGR2GRAY).astype(np.float32)

    @cached_property
    def sharpness(self) -> float:
        """By how much a further blur flattens the steepest edges. It hardly changes a blurred picture."""

        def steepest(sigma_px: float) -> float:
            smooth = cv2.GaussianBlur(self.grey, (0, 0), sigma_px)
            slopes = cv2.magnitude(cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1))
            return float(np.quantile(slopes[self.box], 0.999))

        return steepest(0.6) / (steepest(2.0) + 1e-6)

    def align(self, empty: "View") -> float:
        """Undoes a nudge of the box, and returns its size in pixels."""
        motion: Array = np.eye(2, 3, dtype=np.float32)
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
        before, now = (_print_of(view.grey) for view in (empty, self))
        motion[:, 2] = cv2.phaseCorrelate(before, now)[0]
        try:
            motion = cv2.findTransformECC(before, now, motion, cv2.MOTION_EUCLIDEAN, until)[1]
        except cv2.error:
            return float("inf")
        ends = np.array([[0, 0], now.shape[::-1]])
        nudge_px = float(np.linalg.norm(ends @ motion[:, :2].T + motion[:, 2] - ends, axis=1).max())
        motion[:, 2] = motion[:, 2] + _MARGIN_PX * (1 - motion[:, :2].sum(axis=1))
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        self.flat = cv2.warpAffine(self.flat, motion, self.box.shape[::-1], None, flags, cv2.BORDER_REPLICATE)
        return nudge_px

    def changes_since(self, other: "View") -> Array:
        """Where it has another colour, or is much lighter or darker. Mere shade is neither."""
        now, before = (np.log(cv2.blur(view.flat, (3, 3)).astype(np.float32) + 20) for view in (self, other))
        ratio = now - before
        ratio -= np.median(ratio[self.box][::7], axis=0)
        lighter = ratio.mean(axis=2)
        changed = (np.ptp(ratio, axis=2) > 0.13) | (lighter > 0.2) | (lighter < -0.45)
        solid = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        return np.asarray((solid > 0) & self.in_frame)


def _print_of(grey: Array) -> Array:
    floor = np.log(grey[_MARGIN_PX:-_MARGIN_PX, _MARGIN_PX:-_MARGIN_PX] + 20)
    detail: Array = cv2.GaussianBlur(floor, (0, 0), 1.5) - cv2.GaussianBlur(floor, (0, 0), 5)
    return detail.clip(-0.04, 0.04)


def technical_fault(view: View, empty: View | None) -> Objection | None:
    """Also aligns the view with the empty box."""
    if empty and view.shape != empty.shape:
        return Objection(
            Text("The picture's size has changed. Set it back, or teach the room from the start.")
        )
    if np.quantile(view.grey[view.box], 0.9) < _DARKEST:
        return Objection(Text("The picture is too dark. Add light."))
    if np.mean(view.flat[view.box].min(axis=1) >= 250) > _MOST_GLARE:
        return Objection(
            Text("There is glare in the box. Move the lamp to one side, or soften it."), is_guess=True
        )
    if view.sharpness < max(_LEAST_SHARPNESS, _LEAST_SHARPNESS_KEPT * empty.sharpness if empty else 0):
        return Objection(
            Text("The picture is blurred. Focus the camera on the floor, and keep it steady."), is_guess=True
        )
    if empty and view.align(empty) > _FURTHEST_BUMP_PX:
        return Objection(
            Text("The box or the camera has moved. Bring the box back into its outline."), is_guess=True
        )
    return None


def content_fault(view: View, bare: View, taken: list[View], other_piece: View | None) -> Objection | None:
    """`bare` is the box without what is being shown, and `taken` the pictures that it must differ from."""
    new = view.changes_since(bare)
    if _reaches_in(new, view):
        return Objection(Text("A hand or a stick is over the box."), is_guess=True)
    if any(np.count_nonzero(view.changes_since(each) & view.box) < _LEAST_CHANGE_PX for each in taken):
        return Objection(Text("Nothing has changed since an earlier picture."), is_guess=True)
    if np.count_nonzero(new & view.box) < _LEAST_PIECE_PX:
        return Objection(Text("Nothing new is seen in the box."), is_guess=True)
    if other_piece:
        was = other_piece.changes_since(bare) & view.box
        if np.count_nonzero(was & ~view.changes_since(other_piece)) > 0.7 * np.count_nonzero(was):
            return Objection(Text("The previous piece is still in the box. Take it out."), is_guess=True)
    return None


def _reaches_in(new: Array, view: View) -> bool:
    """Whether something in the box goes on, unbroken, to the edge of the view."""
    joined = cv2.dilate(new.astype(np.uint8), np.ones((7, 7), np.uint8))
    parts = cv2.connectedComponents(joined)[1]
    inner = cv2.erode(view.in_frame.astype(np.uint8), np.ones((5, 5), np.uint8), borderValue=0)
    far = np.ones_like(new)
    far[2:-2, 2:-2] = False
    crossing = np.intersect1d(parts[new & view.box], parts[new & (inner == 0)])
    # Where the camera's frame ends just beyond the wall, a tall piece leans out of it too.
    return any(
        (far & (parts == part)).any() or np.count_nonzero((parts == part) & ~view.box) > _LEAST_ARM_PX
        for part in crossing
    )
