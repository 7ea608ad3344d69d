"""Reads and changes shared libraries, through binutils and patchelf."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def _run(program: str, *arguments: str | Path) -> str:
    command = [Path(sys.prefix, "bin", program), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed(file: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.+)\]", _run("readelf", "--dynamic", file))


def symbols(file: Path) -> tuple[set[str], set[str]]:
    """The names that it defines for others, and those that it takes from others."""
    defined: set[str] = set()
    used: set[str] = set()
    listing = _run("nm", "--dynamic", "--no-sort", "--portability", file)
    for name, kind, *_ in map(str.split, listing.splitlines()):
        if kind != "A":  # The name of a version.
            (used if kind in "Uvw" else defined).add(name.partition("@")[0])
    return defined, used


def glibc_minor(file: Path) -> int:
    """The oldest glibc 2.x that can load it."""
    versions = re.findall(
        r"Name: GLIBC_2\.(\d+)", _run("readelf", "--version-info", file)
    )
    return max(map(int, versions), default=0)


def rewrite(
    file: Path,
    *,
    soname: str | None,
    search_path: str,
    libraries: dict[str, str],
    names: dict[str, str],
) -> None:
    """Strips it, and renames it, the libraries that it needs and its symbols."""
    _run("strip", "--strip-unneeded", file)
    with tempfile.NamedTemporaryFile("w") as listing:
        listing.writelines(f"{old} {new}\n" for old, new in sorted(names.items()))
        listing.flush()
        if names:
            _run("patchelf", "--rename-dynamic-symbols", listing.name, file)
    changes = ["--set-soname", soname] if soname else []
    for old, new in libraries.items():
        changes += ["--replace-needed", old, new]
    if changes:
        _run("patchelf", *changes, file)
    # As DT_RPATH, which LD_LIBRARY_PATH does not override.
    _run("patchelf", "--force-rpath", "--set-rpath", search_path, file)
