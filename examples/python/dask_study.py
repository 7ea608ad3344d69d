"""Measures many clips on a Dask cluster, and keeps each result as a pickle.

    dask_study.py clips/*.mov --out results [--scheduler tcp://head:8786]

Every worker needs foodtrack, and the clips at the same paths. Run it again to resume.
"""

import argparse
import hashlib
import pickle
from pathlib import Path

import dask.config
import foodtrack
from distributed import Client, as_completed


def measure(
    clip: Path, options: foodtrack.MeasureOptions
) -> foodtrack.Result | foodtrack.Error:
    try:
        return foodtrack.measure(clip, options)  # Each worker loads the models once.
    except (foodtrack.BadInputError, foodtrack.InternalError) as error:
        return error


def connect(scheduler: str | None) -> Client:
    if scheduler:
        return Client(scheduler)
    # Dask's default makes malloc hand memory back at once, which doubles a measurement's time.
    dask.config.set(
        {"distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None}
    )
    client = Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    client.run(
        foodtrack.set_thread_count, 1
    )  # The two workers share this machine's cores.
    return client


def result_name(clip: Path) -> str:
    """Clips in different folders may have the same name."""
    digest = hashlib.sha256(bytes(clip.absolute())).hexdigest()
    return f"{clip.name}.{digest[:12]}.pickle"


def study(
    client: Client, clips: list[Path], out: Path, options: foodtrack.MeasureOptions
) -> None:
    files = {clip.absolute(): out / result_name(clip) for clip in clips}
    out.mkdir(parents=True, exist_ok=True)
    recorded = out / "options.txt"
    if recorded.exists() and recorded.read_text() != repr(options):
        raise SystemExit(
            f"{out} holds results for other options: {recorded.read_text()}"
        )
    recorded.write_text(repr(options))

    todo = [clip for clip, file in files.items() if not file.exists()]
    jobs = {client.submit(measure, clip, options): clip for clip in todo}
    for job in as_completed(jobs):
        clip, outcome = jobs.pop(job), job.result()
        partial = files[clip].with_suffix(".incomplete")
        partial.write_bytes(pickle.dumps(outcome))
        partial.replace(files[clip])
        print(f"{clip.name}: {outcome!r}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument(
        "--out", type=Path, required=True, help="the folder for the results"
    )
    parser.add_argument(
        "--scheduler", help="by default, two workers start on this machine"
    )
    parser.add_argument("--hand-length-mm", type=float)
    arguments = parser.parse_args()
    options = foodtrack.MeasureOptions(hand_length_mm=arguments.hand_length_mm)
    with connect(arguments.scheduler) as client:
        study(client, arguments.clips, arguments.out, options)


if __name__ == "__main__":
    main()
