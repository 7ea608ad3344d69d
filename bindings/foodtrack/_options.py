"""What a caller can say about a recording, and about the models."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from ._loader import core
from ._types import Box, PathLike, Vector2


@dataclass(frozen=True)
class HandProfile:
    """The size of one person's hand as the library reads it. `Result.calibrate_hand` gives it."""

    hand_length_mm: float
    sigma: float
    """The standard deviation of its logarithm: 0.01 is about 1%."""
    ruler: int
    """The version of the method that read it."""

    @staticmethod
    def read(path: PathLike) -> "HandProfile":
        """Reads the file that `write` or `foodtrack calibrate-hand` made."""
        return core.read_hand_profile(path)

    def write(self, path: PathLike) -> None:
        core.write_hand_profile(self, path)


@dataclass(frozen=True, kw_only=True)
class MeasureOptions:
    """The options of one measurement, checked when it is made. Each is a keyword of `measure`."""

    length_mm: float | None = None
    """The longest straight distance across the food."""
    hand_length_mm: float | None = None
    """From the wrist crease to the middle finger's tip."""
    hand_profile: HandProfile | None = None
    """In place of `hand_length_mm`. As a keyword of `measure`, its file will do too."""
    focal_px: float | None = None
    """Replaces the recording's own focal length."""
    point_px: Vector2 | None = None
    """(x, y) on the food in the first upright frame. By default, the thing held is measured."""
    box_px: Box | None = None
    """(x0, y0, x1, y1) around the food in that frame."""
    debug_folder: PathLike | None = None
    """Masks, tracks and the mesh drawn over keyframes are saved here."""
    live: bool = False
    """For a camera: `Run.push` never waits, and drops frames when the stages are behind."""

    def __post_init__(self) -> None:
        core.check_options(self)


class OptionKeywords(TypedDict, total=False):
    length_mm: float | None
    hand_length_mm: float | None
    hand_profile: HandProfile | PathLike | None
    focal_px: float | None
    point_px: Vector2 | None
    box_px: Box | None
    debug_folder: PathLike | None
    live: bool


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """Where the networks' weights come from, and where they run."""

    folder: PathLike | None = None
    """Keeps the weights here, and not in the Hugging Face cache."""
    allow_download: bool = True
    device: Literal["cpu", "cuda"] = "cpu"
    allow_bf16: bool = True
    """Where the CPU has it, bf16 makes the segmenter twice as fast as fp32."""
