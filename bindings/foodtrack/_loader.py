"""Loads the compiled part, unless that would put two builds of libtorch at odds."""

import importlib.util
import sys
from pathlib import Path

NATIVE = Path(__file__).parent / "_native"


def _foreign_torch() -> Path | None:
    """A libtorch that the dynamic loader would mistake for the one that we were linked to."""
    if (NATIVE / "lib/ft-libtorch_cpu.so").exists():
        return None  # The self-contained wheel shares no name with any other package.
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    theirs = (Path(spec.origin).parent / "lib/libtorch_cpu.so").resolve()
    ours = Path(sys.base_prefix, "lib/libtorch_cpu.so").resolve()
    return theirs if theirs.exists() and theirs != ours else None


_ADVICE = "Install the self-contained wheel that `./run wheel` builds."

if _torch := _foreign_torch():
    raise ImportError(
        f"This build of foodtrack uses its conda environment's libtorch, which cannot share a "
        f"process with {_torch}. {_ADVICE} Or take PyTorch from conda-forge."
    )

try:
    from . import _core as core
except ImportError as error:
    raise ImportError(
        f"foodtrack's libraries cannot be loaded ({error}). A package from `pip install .` works "
        f"only in the environment that built it. {_ADVICE}"
    ) from error

__all__ = ["NATIVE", "core"]
