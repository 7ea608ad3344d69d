"""Gathers the licences of the conda packages whose files a wheel carries."""

import json
import shutil
from pathlib import Path

HEADING = """\
This wheel carries the following, as conda-forge built them. The recipes folder has the recipe of
each, which names its source and patches. FoodTrack changed only the names of their files and
symbols, and the name under which the OpenMP runtime registers itself.

"""

# Their code is compiled into FoodTrack's own files.
COMPILED_IN = {
    "cgal-cpp",
    "cli11",
    "eigen",
    "indicators",
    "libboost-headers",
    "nlohmann_json",
    "pybind11",
}


def write(folder: Path, carried: list[Path], environments: list[Path]) -> None:
    unclaimed = set(carried)
    lines = set()
    for environment in environments:
        for record in (environment / "conda-meta").glob("*.json"):
            package = json.loads(record.read_text(encoding="utf-8"))
            name = package["name"]
            files = unclaimed.intersection(
                environment / file for file in package["files"]
            )
            if not files and name not in COMPILED_IN:
                continue
            unclaimed -= files
            lines.add(
                f"{name} {package['version']} ({package['build']}): {package['license']}\n"
            )
            info = Path(package["extracted_package_dir"], "info")
            if not info.exists():
                raise FileNotFoundError(
                    f"{info} held the licence of {name}. Make the environment again."
                )
            if (info / "licenses").exists():
                shutil.copytree(info / "licenses", folder / name, dirs_exist_ok=True)
            shutil.make_archive(str(folder / "recipes" / name), "tar", info / "recipe")
    if unclaimed:
        raise ValueError(f"no package has {min(unclaimed)}, so its licence is unknown")
    (folder / "README.txt").write_text(
        HEADING + "".join(sorted(lines)), encoding="utf-8"
    )
