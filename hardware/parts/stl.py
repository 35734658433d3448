"""Binary STL, with the triangles in a fixed order so that the same part gives the same bytes."""

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray

HEADER = b"tablekeeper, millimetres".ljust(80)
FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
# Edges shorter than this would collapse in the file's 32-bit numbers and leave gaps.
TOLERANCE_MM = 0.001

Floats = NDArray[np.float64]


def triangles(solid: Manifold) -> Floats:
    mesh = solid.as_original().simplify(TOLERANCE_MM).to_mesh64()
    corners = np.asarray(mesh.vert_properties)[np.asarray(mesh.tri_verts)].round(4) + 0.0
    lowest_first = (min(t[n:] + t[:n] for n in range(3)) for t in corners.tolist())
    return np.array(sorted(lowest_first))


def normals(corners: Floats) -> Floats:
    crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(crossed / np.linalg.norm(crossed, axis=1, keepdims=True).clip(1e-12))


def stl_bytes(solid: Manifold) -> bytes:
    corners = triangles(solid)
    facets = np.zeros(len(corners), FACET)
    facets["corners"] = corners
    facets["normal"] = normals(corners).round(5) + 0.0
    return HEADER + len(facets).to_bytes(4, "little") + facets.tobytes()
