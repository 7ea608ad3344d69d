"""Cameras, frames, and the recordings that give them."""

import enum
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._errors import BadInputError
from ._loader import NATIVE, core
from ._types import Bytes, Floats, PathLike, Vector2


@dataclass(frozen=True)
class Camera:
    """A pinhole camera. x is right, y down, z forward. The first pixel's centre is (0, 0)."""

    width: int
    height: int
    focal_px: Vector2
    centre_px: Vector2
    focal_is_guess: bool = False
    """The tracker then estimates it."""

    @staticmethod
    def guess(width: int, height: int) -> "Camera":
        """A camera with the field of view of a usual phone, marked as a guess."""
        return core.guess_camera(width, height)

    def cropped(self, left: int, top: int, width: int, height: int) -> "Camera":
        return core.crop_camera(self, left, top, width, height)

    def resized(self, width: int, height: int) -> "Camera":
        return core.resize_camera(self, width, height)


@dataclass(eq=False)
class DepthMap:
    """Depth along z, at a size of its own. It shares the optical centre and axes of its frame."""

    depth: Floats = field(repr=False)
    """(height, width), NaN where unknown."""
    camera: Camera
    confidence: Floats | None = field(default=None, repr=False)
    """From 0 to 1. None means 1 everywhere."""
    unit: Literal["meters", "tracker", "relative"] = "meters"


@dataclass(eq=False)
class Hand:
    joints_px: Floats = field(repr=False)
    """(21, 3) in MediaPipe's order. z is the distance behind the wrist, at the scale of x."""
    confidence: float = 1.0
    id: int = 0
    """The same from frame to frame while the hand is followed."""


@dataclass(frozen=True)
class Orientation:
    """What makes a stored picture upright: first the turns, then the mirror."""

    quarter_turns_clockwise: int = 0
    mirrored: bool = False


class Label(enum.IntEnum):
    """The values in a mask."""

    BACKGROUND = 0
    FOOD = 1
    HAND = 2
    """A hand, or anything else that may hide the food."""


_GUESS = Camera(0, 0, (0, 0), (0, 0), focal_is_guess=True)


@dataclass(eq=False)
class Frame:
    """One moment of a recording. Everything in pixels refers to `image` as it is stored.

    The library keeps a frame's pictures for a while. It shares arrays that are read-only, as its
    own are, and copies writable ones, so a camera's buffer may be filled again at once.
    """

    image: Bytes = field(repr=False)
    """(height, width, 3), red first. `to_rgb` converts other layouts."""
    time_s: float
    _: KW_ONLY
    camera: Camera = _GUESS
    """By default, `Camera.guess` for the image's size."""
    mask: Bytes | None = field(default=None, repr=False)
    """(height, width) of `Label`, or of bool. None where the food is unknown or out of sight."""
    mask_is_interpolated: bool = False
    """Carried over from another frame: good enough to track within, but not to measure by."""
    depth: DepthMap | None = None
    world_from_cam: Floats | None = field(default=None, repr=False)
    """(4, 4): the device's own pose, in metres."""
    hands: list[Hand] | None = None
    """None: not looked for. Empty: none found."""
    orientation: Orientation = field(default_factory=Orientation)
    camera_id: int = 0
    """Camera 0 is the one that measures."""
    index: int = 0
    """Its place in the recording. The pipeline sets it."""

    def __post_init__(self) -> None:
        if self.camera is _GUESS:
            shape = np.shape(self.image)
            if len(shape) != 3:
                raise BadInputError(
                    f"image has shape {shape}, but must be (height, width, 3)"
                )
            self.camera = Camera.guess(shape[1], shape[0])

    def upright(self) -> "Frame":
        """The frame with its orientation applied to every picture, camera, pose and joint."""
        return core.upright(self)

    def with_image(self, image: ArrayLike) -> "Frame":
        """The frame with another rendition of its picture, and all else rescaled to that size."""
        return core.with_image(self, image)


def to_rgb(
    pixels: ArrayLike,
    format: Literal["rgb", "bgr", "rgba", "bgra", "grey", "nv12", "nv21"],
    *,
    chroma: ArrayLike | None = None,
    matrix: Literal["bt709", "bt601", "bt2020"] = "bt709",
    range: Literal["video", "full"] = "video",
) -> Bytes:
    """A read-only RGB copy of a camera's picture, which a `Frame` takes without another copy.

    For NV12 and NV21, `pixels` is the Y plane and `chroma` has shape (height / 2, width / 2, 2).
    """
    return core.to_rgb(pixels, format, chroma, matrix, range)


class Recording:
    """The upright frames of a video or a Stray Scanner folder. Each loop reads it afresh."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        self.expected_frames = core.FrameSource(path).expected_frames()
        """How many frames to expect, where the recording says so."""

    def __iter__(self) -> Iterator[Frame]:
        source = core.FrameSource(self.path)
        while frame := source.next():
            yield frame

    def __repr__(self) -> str:
        return f"Recording({str(self.path)!r})"


def sample_path() -> Path:
    """The sample: a rendered sandwich of 407.2 mL, as a Stray Scanner folder. `rgb.mp4` in it is
    the video alone."""
    return (NATIVE / "share/foodtrack/sample").resolve()
