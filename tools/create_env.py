"""Creates or updates a conda-forge environment from environment.yml, without conda or root."""

import asyncio
import sys
from pathlib import Path

import yaml
from rattler import VirtualPackage, install, solve


async def create(description: Path, prefix: Path) -> None:
    wanted = yaml.safe_load(description.read_text(encoding="utf-8"))
    records = await solve(
        wanted["channels"], wanted["dependencies"], virtual_packages=VirtualPackage.detect()
    )
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
