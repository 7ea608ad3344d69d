import dataclasses
import json
import pickle
from pathlib import Path

import ball
import foodtrack as ft
import numpy as np
import pytest
from foodtrack._options import OptionKeywords


@pytest.fixture(scope="module")
def result() -> ft.Result:
    return ball.pipeline().measure(ball.film(), length_mm=80)


def plain(value: object) -> object:
    """What the declared fields hold, as JSON would have it."""
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        return {
            n: plain(getattr(value, n)) for n in names if n[0] != "_" and n != "states"
        }
    return (
        [plain(member) for member in value]
        if isinstance(value, list | tuple)
        else value
    )


def test_the_attributes_are_the_fields_of_the_json(result: ft.Result) -> None:
    assert plain(result) == result.to_dict() == json.loads(result.to_json())
    assert result.ok
    assert result.volume_ml == pytest.approx(ball.VOLUME_ML, rel=0.02)
    assert (
        result.volume_interval_ml.low < ball.VOLUME_ML < result.volume_interval_ml.high
    )
    assert result.to_trimesh().volume * 1e6 == pytest.approx(result.volume_ml)


def test_a_refusal_is_a_status() -> None:
    refused = ball.pipeline().measure(ball.film(seconds=1))
    assert (refused.ok, refused.status, refused.mesh) == (False, "too_few_views", None)
    assert plain(refused) == refused.to_dict()
    assert refused.message in repr(refused) and refused.message in refused._repr_html_()
    with pytest.raises(ft.BadInputError, match="too_few_views"):
        refused.to_trimesh()


def test_a_notebook_shows_numbers_and_a_picture(result: ft.Result) -> None:
    page = dataclasses.replace(result, hints=["<b>"])._repr_html_()
    assert f"{result.volume_ml:.1f} mL" in page and "base64,iVBOR" in page
    assert "<b>" not in page


def test_results_pickle_with_a_version(result: ft.Result) -> None:
    stored = pickle.dumps(result)
    assert b"foodtrack._" not in stored
    copy = pickle.loads(stored)
    assert plain(copy) == plain(result)
    assert np.array_equal(copy.mesh.vertices, result.mesh.vertices)
    with pytest.raises(pickle.UnpicklingError, match="version 2"):
        copy.__setstate__(result.__getstate__() | {"version": 2})


def test_options_and_errors_pickle() -> None:
    options = ft.MeasureOptions(
        hand_profile=ft.HandProfile(180, 0.02, 1), debug_folder=Path("d")
    )
    for value in (options, ft.ModelOptions(allow_download=False)):
        assert pickle.loads(pickle.dumps(value)) == value
    error = pickle.loads(pickle.dumps(ft.WriteError("full")))
    assert (type(error), str(error), error.status) == (
        ft.WriteError,
        "full",
        "write_failed",
    )


def test_every_option_is_a_documented_keyword() -> None:
    names = [field.name for field in dataclasses.fields(ft.MeasureOptions)]
    assert names == list(OptionKeywords.__annotations__)
    assert all(f"{name}: " in ft.measure.__doc__ for name in names)


def test_a_hand_is_calibrated_saved_and_used() -> None:
    class HandOf170(ft.Scaler):
        def estimate(
            self, trajectory: object, mesh: object, known: ft.KnownSizes
        ) -> ft.Scale:
            seen.append(known.hand_profile)
            hand = ft.ScaleEvidence("hand_length", 200 / 170, 0.05)
            return ft.Scale(
                1,
                0.01,
                "known_length",
                [ft.ScaleEvidence("known_length", 1, 0.01), hand],
            )

    seen: list[ft.HandProfile | None] = []
    pipeline = ball.pipeline(scaler=HandOf170())
    result = pipeline.measure(ball.film(), length_mm=80, hand_length_mm=200)
    profile = pickle.loads(pickle.dumps(result)).calibrate_hand()
    assert profile.hand_length_mm == pytest.approx(170, abs=0.5)
    profile.write("me.json")
    pipeline.measure(ball.film(), hand_profile="me.json")
    assert seen == [None, profile]


def test_calibration_needs_a_hand(result: ft.Result) -> None:
    with pytest.raises(ft.BadInputError, match="hand"):
        result.calibrate_hand()
