"""Creates or updates a conda-forge environment from environment.yml.

It needs no conda and no root, and adds nothing to the Python that runs it.
"""

import argparse
import asyncio
import importlib
import importlib.util
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

REQUIREMENTS = ["py-rattler==0.30.*", "pyyaml"]
PIP_ZIPAPP = "https://bootstrap.pypa.io/pip/pip.pyz"


def find_pip(scratch: Path) -> list[str]:
    """The command that runs pip. Debian's Python has neither pip nor ensurepip."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if importlib.util.find_spec("ensurepip"):
        subprocess.run([sys.executable, "-m", "venv", scratch / "venv"], check=True)
        return [str(scratch / "venv/bin/python"), "-m", "pip"]
    try:
        urllib.request.urlretrieve(PIP_ZIPAPP, scratch / "pip.pyz")
    except OSError as error:
        sys.exit(f"Python has no pip, and {PIP_ZIPAPP} failed ({error}). Install pip.")
    return [sys.executable, str(scratch / "pip.pyz")]


def make_importable(requirements: list[str], scratch: Path) -> None:
    target = str(scratch / "packages")
    options = ["--quiet", "--no-user", "--only-binary=:all:", "--target", target]
    subprocess.run([*find_pip(scratch), "install", *options, *requirements], check=True)
    sys.path.insert(0, target)
    importlib.invalidate_caches()


async def create(description: Path, prefix: Path, more: list[str]) -> None:
    import yaml
    from rattler import VirtualPackage, install, solve

    wanted = yaml.safe_load(description.read_text(encoding="utf-8"))
    records = await solve(
        wanted["channels"],
        wanted["dependencies"] + more,
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("description", type=Path, help="environment.yml")
    parser.add_argument("prefix", type=Path, help="the environment's folder")
    parser.add_argument("more", nargs="*", help="further packages")
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            make_importable(REQUIREMENTS, Path(scratch))
            asyncio.run(
                create(
                    arguments.description, arguments.prefix.absolute(), arguments.more
                )
            )
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command again to set up.")
    except Exception as error:  # py-rattler's errors share no narrower base.
        sys.exit(f"The dependencies could not be installed: {error}")


if __name__ == "__main__":
    main()
