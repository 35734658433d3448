"""From a rendering to the picture that a cheap camera sends: its lens, its sensor and its processing."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from tablekeeper.bench.render.scene import Rendering
from tablekeeper.bench.render.solids import about
from tablekeeper.vision.arrays import Array, Picture

_MAP_STEP_PX = 8


@dataclass(frozen=True)
class Lens:
    eye: Array
    target: Array
    size: tuple[int, int]
    focal: float
    """In picture widths."""
    roll_deg: float = 0
    barrel: float = 0

    @property
    def _axes(self) -> Array:
        ahead = (self.target - self.eye) / np.linalg.norm(self.target - self.eye)
        right = about(2, self.roll_deg)[:, 0]
        right = right - ahead * (right @ ahead)
        right /= np.linalg.norm(right)
        return np.array([right, np.cross(right, ahead), ahead])

    def pixels(self, points: Array) -> Array:
        """Where rows of (x, y, z) are in the picture."""
        seen = (points - self.eye) @ self._axes.T
        ideal = bent = seen[:, :2] / seen[:, 2:]
        for _ in range(6):
            bent = ideal / (1 + self.barrel * np.minimum((bent**2).sum(axis=1, keepdims=True), 1))
        return np.asarray(bent * self.focal * self.size[0] + (np.array(self.size) - 1) / 2)

    def see(self, rendering: Rendering) -> Array:
        """The light on the sensor, from a rendering made from `eye`."""
        steps = [(np.arange(side // _MAP_STEP_PX + 2) - 0.5) * _MAP_STEP_PX - side / 2 for side in self.size]
        x, y = np.array(np.meshgrid(*steps)) / (self.focal * self.size[0])
        spread = 1 + self.barrel * (x**2 + y**2)
        rays = np.dstack([x * spread, y * spread, np.ones_like(x)]) @ self._axes
        on_floor = self.eye[:2] - rays[..., :2] * self.eye[2] / rays[..., 2:]
        pixels = ((on_floor - rendering.grid.origin_mm) * rendering.grid.px_per_mm).astype(np.float32)
        fine = cv2.resize(pixels, None, fx=_MAP_STEP_PX, fy=_MAP_STEP_PX)[_MAP_STEP_PX:, _MAP_STEP_PX:]
        source = fine[: self.size[1], : self.size[0]]
        return cv2.remap(rendering.radiance, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


@dataclass(frozen=True)
class Sensor:
    mean: float = 0.24
    """What the automatic exposure aims at."""
    tint: tuple[float, float, float] = (1, 1, 1)
    blur_px: float = 0.7
    vignette: float = 0.3
    gamma: float = 2.2
    black: float = 0
    """How much of the range is crushed to black."""
    noise: float = 0.006
    smooths: bool = False
    sharpening: float = 0
    jpeg_quality: int | None = None

    def expose(self, light: Array, rng: np.random.Generator) -> Picture:
        light = cv2.multiply(
            cv2.GaussianBlur(light, (0, 0), self.blur_px), _falloff(light.shape, self.vignette)
        )
        gains = np.array(self.tint) * self.mean / (np.mean(light[::8, ::8] * self.tint) + 1e-9)
        levels = cv2.transform(light, np.diag(gains * 4095)).clip(0, 4095).astype(np.uint16)
        curve = (np.linspace(0, 1, 4096) ** (1 / self.gamma) - self.black) / (1 - self.black)
        shown: Array = (255 * curve).astype(np.float32).take(levels)
        if self.noise:
            start = rng.integers(1 << 16)
            noise = _noise(shown.size)[start : start + shown.size].reshape(shown.shape)
            shown = cv2.scaleAdd(noise, 255 * self.noise, shown)
        picture: Picture = cv2.convertScaleAbs(cv2.max(shown, np.zeros_like(shown)))
        if self.smooths:
            picture = cv2.bilateralFilter(picture, 5, 12, 2)
        if self.sharpening:
            soft = cv2.GaussianBlur(picture, (0, 0), 1.5)
            picture = cv2.addWeighted(picture, 1 + self.sharpening, soft, -self.sharpening, 0)
        if self.jpeg_quality:
            packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, self.jpeg_quality])[1]
            picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        return picture


def _falloff(shape: tuple[int, ...], vignette: float) -> Array:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 16, dtype=np.float32)] * 2)
    return cv2.resize(cv2.merge([1 - np.float32(vignette) * (x**2 + y**2) / 2] * 3), shape[1::-1])


@lru_cache(maxsize=2)
def _noise(count: int) -> Array:
    """Drawn once and read from a random start, since fresh numbers would cost more than the rendering."""
    return np.random.default_rng(0).standard_normal(count + (1 << 16), np.float32)
