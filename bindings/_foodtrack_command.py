"""Starts the `foodtrack` command. It stands outside the package, so as not to load that first."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # Python ignores these, and the command would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = Path(__file__).parent / "foodtrack/_native/bin/foodtrack"
    os.execv(program, [str(program), *sys.argv[1:]])
