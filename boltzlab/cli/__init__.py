"""The `boltzlab` command. Each subcommand imports its tools when it runs, so --help is quick.

Each module in `COMMANDS` adds one. The work of `mt` is in `translation` and `table_features`.
"""

import argparse
import os
import sys
from collections.abc import Sequence

from boltzlab import __version__
from boltzlab.cli import mark, mt, notebooks, reproduce

COMMANDS = [notebooks, mark, reproduce, mt]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = _parser()
    args = parser.parse_args(argv)
    if "command" not in args:
        parser.print_help()
        return 0
    try:
        args.command(args)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        return 141
    except (ValueError, OSError) as error:  # the library's refusals name their cause and cure
        print(f"boltzlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("boltzlab: interrupted.", file=sys.stderr)
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("boltzlab", description="A course on Boltzmann machines.")
    parser.add_argument("--version", action="version", version=f"boltzlab {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in COMMANDS:
        module.add_to(commands)
    return parser
