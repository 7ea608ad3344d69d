"""Turns the library's JSON into the dataclasses that describe it."""

import dataclasses
import types
from typing import Any, get_args, get_origin


def decode(kind: Any, value: Any) -> Any:  # noqa: ANN401
    if value is None:
        return None
    if isinstance(kind, types.UnionType):
        kind = get_args(kind)[0]
    if get_origin(kind) is list:
        return [decode(get_args(kind)[0], member) for member in value]
    if get_origin(kind) is tuple:
        return tuple(value)
    if not isinstance(kind, type) or get_origin(kind):
        return value
    if issubclass(kind, tuple):
        return kind(*value)
    if dataclasses.is_dataclass(kind):
        record = object.__new__(kind)
        fill(record, value)
        return record
    return value


def fill(record: Any, document: dict[str, Any]) -> None:  # noqa: ANN401
    """Makes every field an attribute, with the type that the dataclass gives it, if any."""
    kinds = {field.name: field.type for field in dataclasses.fields(record)}
    vars(record).update(
        {name: decode(kinds.get(name), value) for name, value in document.items()}
    )
