"""The result of a measurement. Its fields are those of the command's JSON."""

import base64
import html
import json
import pickle
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from ._decode import fill
from ._errors import BadInputError
from ._mesh import Mesh
from ._options import HandProfile
from ._stage_values import Scale
from ._types import Vector3

if TYPE_CHECKING:
    import trimesh

_STATE_VERSION = 1


class Interval(NamedTuple):
    """A 95% interval."""

    low: float
    high: float


@dataclass(frozen=True)
class ShapeState:
    """The food while it kept one shape."""

    start_s: float
    end_s: float
    volume_ml: float
    volume_interval_ml: Interval
    dimensions_mm: Vector3
    seen_fraction: float
    mesh: Mesh
    """Closed, in metres."""


@dataclass(frozen=True)
class Item:
    """One food."""

    volume_ml: float
    volume_interval_ml: Interval
    dimensions_mm: Vector3
    seen_fraction: float
    scale: Scale
    states: list[ShapeState] = field(repr=False)
    """In one frame and one scale. The first is the whole food."""


@dataclass(frozen=True)
class Totals:
    volume_ml: float | None
    volume_interval_ml: Interval | None


@dataclass(frozen=True)
class FrameCounts:
    read: int
    dropped: int
    tracked: int


@dataclass(frozen=True)
class Provenance:
    version: str
    weights: dict[str, str]
    """SHA-256, by the model's name."""
    options: dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `measure` gives. The fields from `volume_ml` to `scale` describe the first food, and
    are None unless `ok`."""

    status: str
    """"ok", or a cause: "no_target", "too_few_views", "tracking_failed" or "no_scale"."""
    message: str
    """Unless `ok`: the cause, and what to do about it."""
    volume_ml: float | None
    volume_interval_ml: Interval | None
    dimensions_mm: Vector3 | None
    """The extents along the food's principal axes, longest first."""
    seen_fraction: float | None
    """The share of its surface that was observed."""
    scale: Scale | None
    items: list[Item]
    totals: Totals
    hints: list[str]
    """How to film better."""
    focal_px: float | None
    frames: FrameCounts
    timings_s: dict[str, float]
    provenance: Provenance
    format_version: int
    _json: str
    _hand: HandProfile | str
    """The profile, or why there is none."""

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def mesh(self) -> Mesh | None:
        """The first food's closed surface, in metres."""
        return self.items[0].states[0].mesh if self.items else None

    def to_dict(self) -> dict[str, Any]:
        """The object that `foodtrack measure --json` prints."""
        return dict(json.loads(self._json))

    def to_json(self) -> str:
        return self._json

    def to_trimesh(self) -> "trimesh.Trimesh":
        """`mesh` as a `trimesh.Trimesh`."""
        if self.mesh is None:
            raise BadInputError(
                f"the result has no mesh ({self.status}): {self.message}"
            )
        return self.mesh.to_trimesh()

    def calibrate_hand(self) -> HandProfile:
        """The size of the hand in this recording, which needs a known length or sensor depth."""
        if isinstance(self._hand, str):
            raise BadInputError(self._hand)
        return self._hand

    def __repr__(self) -> str:
        if self.volume_ml is None or self.volume_interval_ml is None:
            return f"Result(status={self.status!r}, message={self.message!r})"
        low, high = self.volume_interval_ml
        return (
            f"Result(status='ok', volume_ml={self.volume_ml:.1f}, "
            f"volume_interval_ml=({low:.1f}, {high:.1f}))"
        )

    def _repr_html_(self) -> str:
        parts = [_describe(item) for item in self.items]
        if not self.ok:
            parts.append(_table({f"No volume ({self.status})": self.message}))
        return "".join(parts + [f"<p>{html.escape(hint)}</p>" for hint in self.hints])

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _STATE_VERSION,
            "json": self._json,
            "states": [item.states for item in self.items],
            "hand": self._hand,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("version") != _STATE_VERSION:
            raise pickle.UnpicklingError(
                f"this Result was stored in version {state.get('version')} of its format, but "
                f"this foodtrack reads version {_STATE_VERSION}"
            )
        _assemble(self, state["json"], state["states"], state["hand"])


Parts = tuple[str, list[list[ShapeState]], HandProfile | str]


def from_parts(parts: Parts) -> Result:
    result = object.__new__(Result)
    _assemble(result, *parts)
    return result


def _assemble(
    result: Result,
    document: str,
    states: list[list[ShapeState]],
    hand: HandProfile | str,
) -> None:
    fill(result, json.loads(document))
    vars(result).update(_json=document, _hand=hand)
    for item, its_states in zip(result.items, states, strict=True):
        vars(item)["states"] = its_states


def _table(rows: dict[str, str]) -> str:
    left = 'style="text-align: left"'
    cells = (
        f"<tr><th {left}>{html.escape(name)}</th><td {left}>{html.escape(text)}</td></tr>"
        for name, text in rows.items()
    )
    return f"<table>{''.join(cells)}</table>"


def _describe(item: Item) -> str:
    low, high = item.volume_interval_ml
    size = " \N{MULTIPLICATION SIGN} ".join(
        f"{extent:.0f}" for extent in item.dimensions_mm
    )
    numbers = {
        "Volume": f"{item.volume_ml:.1f} mL (95% interval {low:.1f} to {high:.1f})",
        "Size": f"{size} mm, from the {item.scale.source.replace('_', ' ')}",
        "Seen": f"{item.seen_fraction:.0%} of the surface",
    }
    picture = base64.b64encode(item.states[0].mesh._repr_png_() or b"").decode()
    return f'{_table(numbers)}<img alt="The mesh from three sides" src="data:image/png;base64,{picture}">'
