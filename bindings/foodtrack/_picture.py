"""Draws a mesh for a notebook, with no graphics driver."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ._types import Bytes, Floats

_SIDE_PX = 240
_OVERSAMPLING = 2
_PLAIN = (200, 190, 175)
_LIGHT = np.array([-0.36, 0.48, 0.8])


def _turn(about_y: float, about_x: float) -> Floats:
    sy, sx = np.sin(np.radians([about_y, about_x]))
    cy, cx = np.cos(np.radians([about_y, about_x]))
    pitch = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    turned: Floats = pitch @ np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    return turned


def draw(
    vertices: Floats, triangles: NDArray[np.integer], colors: Bytes | None
) -> bytes:
    """A PNG of three views: from above, from the side and from below."""
    points = vertices - vertices.mean(axis=0)
    thinnest, _, longest = np.linalg.eigh(points.T @ points)[1].T
    points = points @ np.column_stack([longest, np.cross(thinnest, longest), thinnest])
    side = _SIDE_PX * _OVERSAMPLING
    points *= 0.48 * side / (np.linalg.norm(points, axis=1).max() or 1)
    paint = np.array([_PLAIN]) if colors is None else colors[triangles].mean(axis=1)

    picture = Image.new("RGBA", (3 * side, side))
    pen = ImageDraw.Draw(picture)
    for place, view in enumerate([_turn(15, -25), _turn(25, -75), _turn(195, 25)]):
        corners = (points @ view.T)[
            triangles
        ]  # x is right, y up, and z towards the eye.
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
        fills = (paint * (0.55 + 0.55 * np.abs(normals @ _LIGHT))[:, None]).clip(0, 255)
        outlines = corners[..., :2] * (1, -1) + ((place + 0.5) * side, side / 2)
        far_first = np.argsort(corners[..., 2].sum(axis=1))
        for outline, fill in zip(
            outlines.reshape(-1, 6)[far_first].tolist(),
            fills.astype(int)[far_first].tolist(),
            strict=True,
        ):
            pen.polygon(outline, fill=tuple(fill))
    file = io.BytesIO()
    picture.reduce(_OVERSAMPLING).save(file, "PNG")
    return file.getvalue()
