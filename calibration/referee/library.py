"""Other people's furniture: the BlendSwap models of Debian's sweethome3d-furniture, as solids.

python -m calibration.referee.library UNZIPPED OUT
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from tablekeeper.bench.render import colours
from tablekeeper.bench.render.furniture import Palette, invent_finish
from tablekeeper.bench.render.pieces import Door, Piece, standing_at_origin
from tablekeeper.bench.render.solids import Paint, Solid, baked, grain_at
from tablekeeper.vision.arrays import Array

Split = Literal["training", "tuning", "test"]

# Catalogue numbers: the pieces that do not open, then those that do. No model is in two splits.
_MODELS: dict[tuple[Split, str], tuple[str, str]] = {
    ("training", "BlendSwap-CC-0"): (
        "2 5 8 21 22 30 31 37 39 42 46 48 49 57 61 62 63 65 67 72 79 86 87 93 94 101 103 108 112 114 121 "
        "125 132 134 139 143 150 159 167 168 174",
        "4 16 52 68 73 122 128 144 145 153 165 166 172",
    ),
    ("training", "BlendSwap-CC-BY"): (
        "3 10 11 13 14 17 22 28 31 45 60 66 72 77 87 89 98 111 112 116 118 119 120 123 127 133",
        "33 34 36 37 38 39 44 48 53 54 65 70 82 135",
    ),
    ("tuning", "BlendSwap-CC-0"): ("1 6 26 27 140", "74 75"),
    ("test", "BlendSwap-CC-0"): ("3 33 45 88 95 99 118 171", "28 146 151 152"),
    ("test", "BlendSwap-CC-BY"): ("12 18 24 50 58 80 95 121 128 129", "5 7 41 63 64 75 79 130"),
}
_MM_PER_CM = 0.38
_LONGEST_MM = (26, 84)
_SPACING_MM = 0.33
_SAMPLES_PER_CELL = 6
_MOST_SAMPLES = 2_500_000


@dataclass(frozen=True)
class Library:
    folder: Path
    split: Split

    def names(self, opening: bool) -> list[str]:
        listed = (
            (book, numbers[opening]) for (split, book), numbers in _MODELS.items() if split == self.split
        )
        return [f"{book}-{number}" for book, numbers in listed for number in numbers.split()]

    def piece(self, name: str, rng: Generator, palette: Palette, scale: float) -> Piece:
        """The model, stretched a little, and as often as not in other colours."""
        stored = np.load(self.folder / f"{name}.npz")
        stretch = (scale * rng.uniform(0.88, 1.15, (3, 1))).astype(np.float32)
        points = stored["points"] * stretch
        materials, tones = stored["materials"], stored["colours"].astype(np.float32)
        ranked = np.argsort(-np.bincount(materials))
        if rng.random() < 0.6:
            main = [palette.frame, palette.cloth][:: rng.choice([1, 1, -1])]
            for material, paint in zip(ranked, [*main, palette.panel], strict=False):
                own = materials == material
                if own.any():
                    shades = tones[:, own].mean(axis=0) / tones[:, own].mean()
                    shades = shades * (1 + paint.grain * grain_at(points[:, own]))
                    tones[:, own] = np.outer(paint.colour, shades)
        normals, openness = (stored[key].astype(np.float32) for key in ("normals", "openness"))
        solid = Solid(points, normals, tones.clip(0.005, 0.9), openness, _SPACING_MM * float(stretch.max()))
        body = Paint(tones[:, materials == ranked[0]].mean(axis=1), 0.04)
        door = _invent_door(rng, np.ptp(points, axis=1), body) if name in self.names(opening=True) else None
        return Piece(solid, invent_finish(rng), door)


def _invent_door(rng: Generator, size_mm: Array, body: Paint) -> Door:
    width, _, height = size_mm
    inside = body if rng.random() < 0.7 else Paint(colours.linear(colours.wood(rng)))
    if rng.random() < (0.75 if height > 42 else 0.15):
        side = rng.choice([-1, 1])
        leaf_mm = min(width * rng.choice([0.5, 0.5, 0.9]), 24)
        return Door(
            (side * width / 2, side * (width / 2 - leaf_mm)), (height * 0.1, height * 0.9), body, inside
        )
    left, right = ((-0.4, 0.4), (-0.4, 0.4), (0, 0.45), (-0.45, 0))[rng.integers(4)]
    low = min(height * rng.uniform(0.35, 0.7), 30)
    return Door((left * width, right * width), (low, low + 7), body, inside, rng.uniform(12, 17))


def _surface_colours(mesh: Any, faces: Array, weights: Array) -> Array:
    material = getattr(mesh.visual, "material", None)
    image, uv = getattr(material, "image", None), getattr(mesh.visual, "uv", None)
    if image is None or uv is None or len(uv) != len(mesh.vertices) or image.size[0] <= 2:
        plain = np.array(getattr(material, "diffuse", (180, 150, 110))[2::-1])
        return np.tile(colours.linear(plain), (len(faces), 1))
    texels = np.array(image.convert("RGB").resize((96, 96)))[::-1, :, ::-1]
    u, v = (np.einsum("nk,nkd->dn", weights, np.asarray(uv)[mesh.faces[faces]]) % 1 * 95.99).astype(int)
    return colours.linear(texels[v, u]) * 0.9


def _convert(book: Path, number: str) -> dict[str, Array]:
    import trimesh

    catalogue = (book / "PluginFurnitureCatalog.properties").read_text("latin1")
    entry = dict(re.findall(rf"^(\w+)#{number}=(.*?)\s*$", catalogue, re.MULTILINE))
    rotation = np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3)
    scene = trimesh.load_scene(book / entry["model"].lstrip("/"), process=False)
    meshes = [mesh for mesh in scene.geometry.values() if isinstance(mesh, trimesh.Trimesh)]
    upright = [(np.array(mesh.vertices) @ rotation.T)[:, [0, 2, 1]] for mesh in meshes]
    size_mm = np.array([float(entry[side]) for side in ("width", "depth", "height")]) * _MM_PER_CM
    size_mm *= np.clip(size_mm.max(), *_LONGEST_MM) / size_mm.max()
    stretch = size_mm / np.ptp(np.concatenate(upright), axis=0)
    triangles = [(points * stretch)[mesh.faces] for points, mesh in zip(upright, meshes, strict=True)]
    crosses = [np.cross(each[:, 1] - each[:, 0], each[:, 2] - each[:, 0]) for each in triangles]
    areas = [np.linalg.norm(cross, axis=1) / 2 for cross in crosses]
    density = min(_SAMPLES_PER_CELL / _SPACING_MM**2, _MOST_SAMPLES / np.concatenate(areas).sum())
    rng = np.random.default_rng(0)
    rows = []
    for material, mesh in enumerate(meshes):
        faces = np.repeat(np.arange(len(mesh.faces)), rng.poisson(areas[material] * density))
        weights = rng.dirichlet(np.ones(3), len(faces))
        points = np.einsum("nk,nkd->nd", weights, triangles[material][faces])
        normals = crosses[material][faces] / (2 * areas[material][faces, None])
        tones = _surface_colours(mesh, faces, weights)
        rows.append(
            np.column_stack([points, normals, tones, np.full(len(faces), material)]).astype(np.float32)
        )
    table = np.concatenate(rows)
    # One point in each cell: the outermost, so that a veneer wins over what it covers.
    table = table[np.argsort(-np.linalg.norm(table[:, :3] - table[:, :3].mean(axis=0), axis=1))]
    cells = np.floor(table[:, :3] / _SPACING_MM).astype(np.int64)
    kept = np.unique(cells @ [1 << 40, 1 << 20, 1], return_index=True)[1]
    columns = np.ascontiguousarray(table[kept].T)
    centres = np.ascontiguousarray((cells[kept].T * _SPACING_MM).astype(np.float32))
    # The material rides along as a fourth row of the colours.
    solid = standing_at_origin(baked(Solid(centres, columns[3:6], columns[6:], columns[0] * 0, _SPACING_MM)))
    small = {"normals": solid.normals, "colours": solid.colours[:3].clip(0.005), "openness": solid.openness}
    halved = {key: values.astype(np.float16) for key, values in small.items()}
    return halved | {"points": solid.points, "materials": solid.colours[3].astype(np.uint16)}


def main() -> None:
    unzipped, out = map(Path, sys.argv[1:])
    out.mkdir(parents=True, exist_ok=True)
    for (_, book), lists in _MODELS.items():
        for number in " ".join(lists).split():
            np.savez(out / f"{book}-{number}.npz", allow_pickle=False, **_convert(unzipped / book, number))
            print(book, number, flush=True)


if __name__ == "__main__":
    main()
