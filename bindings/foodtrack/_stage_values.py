"""What the stages take and give, beside frames and meshes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ._frames import Frame
from ._loader import core
from ._mesh import Mesh
from ._options import HandProfile
from ._types import Box, Floats, Vector2, Vector3


@dataclass(frozen=True, kw_only=True)
class Target:
    """What to segment, in pixels of the first upright frame. With neither, the thing held."""

    point_px: Vector2 | None = None
    box_px: Box | None = None


@dataclass(eq=False)
class Keyframe:
    """A frame with a mask, cropped to the food and kept for measuring."""

    frame: Frame
    cam_from_object: Floats | None = field(default=None, repr=False)
    """(4, 4), in the tracker's units."""


class Sighting(NamedTuple):
    keyframe: int
    """An index into `Trajectory.keyframes`."""
    pixel: Vector2


@dataclass
class SurfacePoint:
    position: Vector3
    """In the object's frame and the tracker's units."""
    sightings: list[Sighting]


@dataclass(eq=False)
class Trajectory:
    """The food's motion while it kept one shape, in a frame and a unit of the tracker's choice."""

    keyframes: list[Keyframe] = field(repr=False)
    """In order of time, posed, with the estimated focal length."""
    points: list[SurfacePoint] = field(default_factory=list, repr=False)
    tracked_frames: int = 0
    focal_factor: float = 1.0
    """The estimated focal length over the one that the frames came with."""
    lost_a_part: bool = False
    """It is the food of the state before, in the same frame and unit, with a part missing."""


@dataclass
class Surface:
    """A surface in the object's frame and the tracker's units."""

    mesh: Mesh
    seen_fraction: float
    """The share of its area that some keyframe shows."""
    volume_sigma: float
    """The standard deviation of the logarithm of its volume, from the shape alone."""
    outline_error: float = 0.0
    """How far the masks' outlines lie from the surface's, as a share of the food's radius."""


@dataclass(frozen=True, kw_only=True)
class KnownSizes:
    """The part of `MeasureOptions` that a `Scaler` gets."""

    length_mm: float | None = None
    hand_length_mm: float | None = None
    hand_profile: HandProfile | None = None


@dataclass(frozen=True)
class ScaleEvidence:
    """One opinion about real size."""

    source: str
    meters_per_unit: float
    sigma: float
    """The standard deviation of its logarithm: 0.01 is about 1% of length, or 3% of volume."""


@dataclass(frozen=True)
class Scale:
    meters_per_unit: float
    sigma: float
    source: str
    """That of the evidence with the most weight."""
    evidence: list[ScaleEvidence] = field(default_factory=list)
    conflict: bool = False
    """The evidence disagrees beyond its doubt, so `sigma` was widened."""


def fuse_scale(evidence: Iterable[ScaleEvidence]) -> Scale | None:
    """Weighs evidence by its doubt, and tests it for conflict. None if there is none."""
    return core.fuse_scale(evidence)
