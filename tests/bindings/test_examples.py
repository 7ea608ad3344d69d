import json
import pickle
import re
import runpy
import subprocess
import sys
from pathlib import Path

import foodtrack as ft
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/python"


def run_example(name: str, *arguments: object) -> dict[str, object]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / name))


def test_python_and_the_command_agree_on_the_sample() -> None:
    ours = run_example("measure.py")["result"].to_dict()
    command = [sys.executable, "-m", "foodtrack", "demo", "--json", "--threads", "2"]
    theirs = json.loads(subprocess.check_output(command))
    assert ours | {"timings_s": None} == theirs | {"timings_s": None}
    assert ours["volume_ml"] == pytest.approx(407.2, rel=0.05)
    assert ft.repair_mesh("food.glb").volume_ml == pytest.approx(
        ours["volume_ml"], rel=1e-4
    )


def test_the_live_example_reads_every_frame(blank_video: Path) -> None:
    example = run_example("live.py", blank_video)
    assert (example["result"].frames.read, example["guidance"].coverage) == (5, 0)


def test_a_study_runs_on_two_dask_workers_and_resumes(blank_video: Path) -> None:
    Path("bad.mp4").write_text("not a video")
    study = [
        sys.executable,
        EXAMPLES / "dask_study.py",
        "--out",
        "out",
        "--hand-length-mm",
        "185",
    ]
    study += [ft.sample_path(), blank_video, "bad.mp4"]
    assert len(subprocess.check_output(study).splitlines()) == 3
    sample, blank, bad = (
        pickle.loads(next(Path("out").glob(f"{name}.*.pickle")).read_bytes())
        for name in ("sample", "blank.mp4", "bad.mp4")
    )
    assert sample.to_trimesh().volume * 1e6 == pytest.approx(407.2, rel=0.05)
    assert (blank.status, blank.provenance.options["hand_length_mm"]) == (
        "no_target",
        185,
    )
    assert isinstance(bad, ft.BadInputError)

    next(Path("out").glob("bad.mp4.*.pickle")).unlink()
    assert subprocess.check_output(study, text=True).startswith(
        "bad.mp4: BadInputError"
    )


def test_a_study_tells_clips_of_the_same_name_apart() -> None:
    name = run_example("dask_study.py")["result_name"]
    assert name(Path("day1/001.mov")) != name(Path("day2/001.mov"))
    assert name(Path("day1/001.mov")) == name(Path.cwd() / "day1/001.mov")


def test_the_manuals_snippets_come_from_the_examples() -> None:
    sources = [file.read_text() for file in EXAMPLES.glob("*.py")]
    sources += [
        "".join(c["source"]) + "\n"
        for c in json.loads((EXAMPLES / "tour.ipynb").read_text())["cells"]
    ]
    pages = "".join(
        (ROOT / "docs" / page).read_text() for page in ("python.md", "studies.md")
    )
    snippets = re.findall(r"```python\n(.*?)```", pages, re.DOTALL)
    assert snippets
    for snippet in snippets:
        assert any("".join(snippet.split()) in "".join(s.split()) for s in sources), (
            snippet
        )
