"""What the parsers of all the commands share."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any


def add_command(
    commands: Any, name: str, about: str, run: Callable[[argparse.Namespace], Any], note: str = ""
) -> argparse.ArgumentParser:
    """The parser of a command that calls `run`. Only its own --help shows the `note`."""
    description = f"{about[0].upper()}{about[1:]}. {note}"
    parser = commands.add_parser(name, help=about, description=description)
    parser.set_defaults(command=run)
    return parser


def path(text: str) -> Path:
    """A path, with the ~ expanded that a shell leaves in --out=~/marks.csv."""
    return Path(os.path.expanduser(text))
