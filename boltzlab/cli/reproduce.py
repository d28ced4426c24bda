"""`boltzlab reproduce`: list the published results, or rerun one."""

import argparse
from typing import Any

from boltzlab.cli.arguments import add_command, path


def add_to(commands: Any) -> None:
    about = "list the published results, or rerun one and print it beside the paper's"
    option = add_command(commands, "reproduce", about, _reproduce).add_argument
    option("name", nargs="?", metavar="NAME", help="what to rerun; leave it out to see the list")
    option(
        "--out",
        type=path,
        default="reproductions",
        metavar="DIR",
        help="where to write NAME.json and NAME.png (default: %(default)s)",
    )
    option("--force", action="store_true", help="replace those files if they exist")
    option("--quick", action="store_true", help="a tiny run, only to check that it works")
    option("--workers", type=int, metavar="N", help="processes to use (default: one a core)")


def _reproduce(args: argparse.Namespace) -> None:
    from boltzlab.reproduce import _catalogue, _checkpoints, _result

    if args.name is None:
        names = _catalogue.names()
        for name in names:
            module = _catalogue.find(name)
            print(f"{name:{max(map(len, names))}}  {module.TITLE} (lesson {module.LESSON})")
        print("\nRerun one with: boltzlab reproduce NAME")
        return
    # Refuse an unusable folder now, and not after the long wait.
    numbers, figure = _result.prepare(args.name, args.out, args.quick, args.force)
    checkpoints = _checkpoints.Checkpoints(numbers.with_suffix(".checkpoints"))
    result = _result.run(args.name, args.quick, args.workers, checkpoints.folder)
    result.save(args.out, args.force)
    checkpoints.clear()
    print(f"{result}\n\nWrote {numbers} and {figure}.")
