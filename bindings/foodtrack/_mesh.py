"""Triangle meshes, their files, and their repair."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._decode import fill
from ._errors import BadInputError
from ._loader import core
from ._types import Bytes, Floats, PathLike

if TYPE_CHECKING:
    import trimesh

_METERS_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001}


@dataclass(eq=False, repr=False)
class Mesh:
    """Triangles wind counter-clockwise when seen from outside."""

    vertices: Floats
    """(N, 3)"""
    triangles: NDArray[np.integer]
    """(M, 3) indices of vertices."""
    colors: Bytes | None = None
    """(N, 3) sRGB."""

    @staticmethod
    def read(path: PathLike) -> "Mesh":
        """Reads PLY, OBJ, STL, OFF or GLB."""
        return core.read_mesh(path)

    def write(self, path: PathLike) -> None:
        """Writes PLY, OBJ, STL or GLB, by the file's ending, whole or not at all."""
        core.write_mesh(self, path)

    @staticmethod
    def from_trimesh(mesh: "trimesh.Trimesh") -> "Mesh":
        visual: Any = mesh.visual
        colors = (
            np.asarray(visual.vertex_colors)[:, :3] if visual.kind == "vertex" else None
        )
        return Mesh(np.asarray(mesh.vertices), np.asarray(mesh.faces), colors)

    def to_trimesh(self) -> "trimesh.Trimesh":
        """A copy as a `trimesh.Trimesh`. It needs `pip install trimesh`."""
        import trimesh

        return trimesh.Trimesh(
            np.array(self.vertices),
            np.array(self.triangles),
            vertex_colors=self.colors,
            process=False,
        )

    def __repr__(self) -> str:
        return f"Mesh({len(self.vertices)} vertices, {len(self.triangles)} triangles)"

    def _repr_png_(self) -> bytes | None:
        from ._picture import draw

        if not len(self.triangles):
            return None
        colors = None if self.colors is None else np.asarray(self.colors)
        return draw(np.asarray(self.vertices), np.asarray(self.triangles), colors)


@dataclass(frozen=True)
class RepairReport:
    """What repair found and changed."""

    method: Literal["none", "filled", "united", "wrapped"]
    sealed_vertices: int
    degenerate_triangles: int
    duplicate_triangles: int
    flipped_triangles: int
    non_manifold_edges: int
    holes: int
    self_intersecting: bool
    shells: int
    added_area_fraction: float
    stray_area_fraction: float
    disputed_volume_fraction: float


@dataclass(frozen=True, eq=False)
class RepairResult:
    """The fields of `foodtrack volume --json`, and the solid."""

    status: str
    """"ok", or a cause such as "sheet", "loose_triangles" or "unrepairable"."""
    message: str
    volume_ml: float | None
    repair: RepairReport
    mesh: Mesh | None
    """Closed and outward, in the input's unit. None unless the status is "ok"."""


def repair_mesh(
    mesh: Mesh | PathLike, *, unit: Literal["m", "cm", "mm"] = "m"
) -> RepairResult:
    """Turns any triangle soup, or its file, into a solid and takes its volume."""
    if unit not in _METERS_PER_UNIT:
        raise BadInputError(f"unit is {unit!r}, but must be one of: m, cm, mm")
    soup = mesh if isinstance(mesh, Mesh) else Mesh.read(mesh)
    document, solid = core.repair_mesh(soup, _METERS_PER_UNIT[unit])
    result = object.__new__(RepairResult)
    fill(result, json.loads(document))
    vars(result)["mesh"] = solid
    return result
