import ast
import csv
import logging
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import ball
import foodtrack as ft
import numpy as np
import pytest

NO_MODELS = ft.ModelOptions(folder="none", allow_download=False)
IMAGES = np.zeros((2, 240, 320, 3), np.uint8)


@pytest.mark.parametrize(
    ("recording", "keywords", "error", "words"),
    [
        ("absent.mp4", {}, ft.BadInputError, "absent.mp4 does not exist"),
        ("caf\udce9.mp4", {}, ft.BadInputError, "does not exist"),
        (7, {}, TypeError, "a path or frames"),
        (IMAGES, {"fps": 0}, ValueError, "fps is 0"),
        ("absent.mp4", {"fps": 30}, ValueError, "times of its own"),
        (IMAGES, {"length_mm": 0.12}, ValueError, "millimetres"),
        (IMAGES, {"length_mm": "135"}, TypeError, "^length_mm must be a number"),
        (IMAGES, {"lenght_mm": 135}, TypeError, "no option 'lenght_mm'"),
        (IMAGES, {"box_px": (1, 2, 3)}, ValueError, "must have 4"),
        (IMAGES, {"hand_profile": "absent.json"}, ValueError, "absent.json"),
        (IMAGES, {"fps": 30}, ft.ModelUnavailableError, "sam2"),
    ],
)
def test_mistakes_are_named_before_models_load(
    recording: object, keywords: dict[str, object], error: type, words: str
) -> None:
    with pytest.raises(error, match=words):
        ft.measure(recording, models=NO_MODELS, **keywords)


@pytest.mark.parametrize(
    ("frames", "words"),
    [
        (IMAGES, "give fps="),
        ([], "no frames"),
        (ball.film()[::-1], "frame 1 is at"),
        (["a.mp4"], "measure_batch"),
    ],
)
def test_bad_sequences_are_named(frames: object, words: str) -> None:
    with pytest.raises((ValueError, TypeError), match=words):
        ball.pipeline().measure(frames)


def test_files_frames_and_arrays_are_all_recordings(blank_video: Path) -> None:
    recording = ft.Recording(blank_video)
    images = np.stack([frame.image for frame in recording])
    pipeline = ball.pipeline()
    results = [
        pipeline.measure(one) for one in (blank_video, recording, iter(recording))
    ]
    results.append(pipeline.measure(images, fps=10))
    assert [(result.status, result.frames.read) for result in results] == [
        ("no_target", 5)
    ] * 4


def test_keywords_override_options() -> None:
    options = ft.MeasureOptions(length_mm=80, hand_length_mm=190)
    given = (
        ball.pipeline()
        .measure(ball.film(), options, length_mm=np.int64(81))
        .provenance.options
    )
    assert (given["length_mm"], given["hand_length_mm"]) == (81, 190)


def test_progress_is_reported_and_cancels_by_raising(blank_video: Path) -> None:
    reports: list[tuple[str, float | None]] = []
    ball.pipeline().measure(
        ball.film(), progress=lambda *report: reports.append(report)
    )
    assert reports[6] == ("Following the food", 0.5)
    assert reports[-1] == ("Taking the volume", None)
    with pytest.raises(ZeroDivisionError):
        ball.pipeline().measure(blank_video, progress=lambda *report: 1 / 0)


def test_a_bar_is_drawn_only_on_request_where_nobody_watches(
    capsys: pytest.CaptureFixture,
) -> None:
    ball.pipeline().measure(ball.film())
    assert capsys.readouterr() == ("", "")
    ball.pipeline().measure(ball.film(), progress=True)
    assert "| 50%" in capsys.readouterr().err


def test_events_go_to_logging(caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.INFO, "foodtrack"):
        ball.pipeline().measure(ball.film())
    assert "food" in caplog.messages[0]


def test_a_batch_has_the_volumes_of_single_calls(blank_video: Path) -> None:
    class Disc(ft.Segmenter, ft.Segmenter.Run):
        def start(self, target: ft.Target) -> ft.Segmenter.Run:
            return self

        def push(self, frame: ft.Frame) -> list[ft.Frame]:
            frames = ball.film()[frame.index :: 5]
            return [
                ft.Frame(f.image, f.time_s, camera=f.camera, mask=f.mask)
                for f in frames
            ]

    pipeline = ball.pipeline(segmenter=Disc())
    inputs = [blank_video, "=bad.mp4"]
    assert pipeline.measure_batch(
        inputs[:1], "out.csv", length_mm=80
    ) == ft.BatchSummary(1, 0, 0)
    assert pipeline.measure_batch(inputs, "out.csv", length_mm=80) == ft.BatchSummary(
        1, 1, 1
    )
    good, bad = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    single = pipeline.measure(blank_video, length_mm=80)
    row = [
        float(good[name]) for name in ("volume_ml", "volume_low_ml", "volume_high_ml")
    ]
    assert row == pytest.approx(
        [single.volume_ml, *single.volume_interval_ml], abs=0.005
    )
    assert (bad["input"], bad["status"], bad["volume_ml"]) == (
        "./=bad.mp4",
        "bad_input",
        "",
    )


def test_models_are_listed_and_downloads_can_be_forbidden() -> None:
    assert [model.state for model in ft.list_models(NO_MODELS)] == [
        "missing",
        "present",
        "present",
    ]
    with pytest.raises(ft.ModelUnavailableError):
        ft.download_models(NO_MODELS)


def test_a_second_libtorch_is_an_import_error(python: Callable[[str], str]) -> None:
    Path("torch/lib").mkdir(parents=True)
    Path("torch/__init__.py").touch()
    Path("torch/lib/libtorch_cpu.so").touch()
    assert "self-contained" in python(
        "try: import foodtrack\nexcept ImportError as e: print(e)"
    )


def test_the_stub_has_what_the_compiled_module_has() -> None:
    stub = ast.parse(Path(ft.__file__).with_name("_core.pyi").read_text())

    def declared(node: ast.AST) -> dict[str, object]:
        members = (
            m for m in node.body if isinstance(m, ast.ClassDef | ast.FunctionDef)
        )
        return {
            m.name: declared(m)
            if isinstance(m, ast.ClassDef)
            else len(m.args.posonlyargs + m.args.args)
            for m in members
            if m.name[0] != "_"
        }

    def compiled(owner: object) -> dict[str, object]:
        members = {name: getattr(owner, name) for name in vars(owner) if name[0] != "_"}
        return {
            name: compiled(m) if isinstance(m, type) else m.__doc__.count(": ")
            for name, m in members.items()
        }

    assert declared(stub) == compiled(ft._core)


def test_the_module_runs_the_command() -> None:
    printed = subprocess.check_output(
        [sys.executable, "-m", "foodtrack", "--version"], text=True
    )
    assert printed == f"foodtrack {ft.__version__}\n"
