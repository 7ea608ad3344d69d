"""Names for the types that several modules use."""

import os
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

PathLike = str | os.PathLike[str]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.floating]
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Box = tuple[float, float, float, float]

ProgressCallback = Callable[[str, float | None], object]
"""Takes the step, and its fraction where the end is known. Raise to cancel."""
