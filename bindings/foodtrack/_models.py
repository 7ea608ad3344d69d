"""The networks' weights."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ._loader import core
from ._options import ModelOptions
from ._progress import Progress, ProgressChoice


@dataclass(frozen=True)
class ModelInfo:
    name: str
    path: Path
    """If it is missing, where it would be."""
    sha256: str
    licence: str
    size_bytes: int
    state: Literal["present", "missing", "damaged"]


def list_models(models: ModelOptions | None = None) -> list[ModelInfo]:
    """Every model that the library can use, and whether it is on disk. Never uses the network."""
    return core.list_models(models or ModelOptions())


def download_models(
    models: ModelOptions | None = None, *, progress: ProgressChoice = None
) -> None:
    """Fetches what is missing, for use offline."""
    with Progress(progress) as report:
        core.download_models(models or ModelOptions(), report)
