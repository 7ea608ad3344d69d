"""Checks arrays on their way into the library, which relies on the layout promised here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import BadInputError


def pixels(
    value: ArrayLike, name: str, dtype: DTypeLike, channels: int, *, kept: bool
) -> NDArray[Any]:
    """An image whose rows are packed. One that is `kept` must not change, so it is copied
    unless it is read-only."""
    array, wanted = np.asarray(value), np.dtype(dtype)
    tail = (channels,) if channels > 1 else ()
    if array.ndim < 2 or array.shape[2:] != tail or not array.size:
        expected = ", ".join(["height", "width", *map(str, tail)])
        raise BadInputError(f"{name} has shape {array.shape}, but must be ({expected})")
    is_mask = array.dtype == bool and wanted == np.uint8 and channels == 1
    # Any other cast would hide a wrong range or unit, such as depth in whole millimetres.
    if not (array.dtype == wanted or is_mask or array.dtype.kind == wanted.kind == "f"):
        raise BadInputError(f"{name} has dtype {array.dtype}, but must be {wanted}")
    has_packed_rows = (
        array[0].flags.c_contiguous and array.strides[0] >= array[0].nbytes
    )
    is_usable = array.dtype == wanted and array.flags.aligned and has_packed_rows
    if is_usable and not (kept and array.flags.writeable):
        return array
    return np.array(array, dtype=wanted, order="C")


def table(
    value: ArrayLike, name: str, dtype: DTypeLike, rows: int | None, columns: int
) -> NDArray[Any]:
    """A contiguous array with that many columns, and with that many rows unless None."""
    array, wanted = np.asarray(value), np.dtype(dtype)
    if not array.size and rows is None:
        return np.empty((0, columns), wanted)
    if array.shape[1:] != (columns,) or rows not in (None, len(array)):
        expected = f"({'N' if rows is None else rows}, {columns})"
        raise BadInputError(f"{name} has shape {array.shape}, but must be {expected}")
    if array.dtype.kind not in ("fiu" if wanted.kind == "f" else "iu"):
        raise BadInputError(f"{name} has dtype {array.dtype}, but must be {wanted}")
    converted = np.ascontiguousarray(array, wanted)
    if wanted.kind != "f" and array.dtype != wanted and (converted != array).any():
        raise BadInputError(f"{name} holds numbers beyond the range of {wanted}")
    return converted
