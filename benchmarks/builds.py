"""Time what an instructor waits for: python benchmarks/builds.py

book/speed.md gives the method, and includes the table that this saves. It rebuilds all of _build.
"""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import machine, publish, table, timed

ROOT = Path(__file__).parents[1]
BUILT = ROOT / "_build"
CLASS_SIZE = 30


def seconds(*command: str | Path) -> float:
    return timed(partial(subprocess.run, command, cwd=ROOT, check=True, stdout=sys.stderr))[0]


def marking(name: str) -> float:
    """The time to mark a class in which everyone hands in the solution."""
    homework = BUILT / "homework" / name
    with TemporaryDirectory() as folder:
        for student in range(CLASS_SIZE):
            shutil.copy(homework / "solution" / f"{name}.ipynb", f"{folder}/{student}.ipynb")
        grader, marks = homework / "autograder" / f"{name}.zip", f"{folder}/marks.csv"
        return seconds(ROOT / ".venv/bin/boltzlab", "mark", grader, folder, "--out", marks)


if __name__ == "__main__":
    hardware = machine("jupyter-book", "otter-grader")
    targets = "book", "test", "slides", "homework"
    times = {f"`make {target}`": seconds("make", target) for target in targets}
    times[f"`boltzlab mark`, {CLASS_SIZE} copies of homework 4"] = marking("4-rbm")
    rows = [{"Wait": name, "Time": f"{t / 60:.1f} min"} for name, t in times.items()]
    page = max(BUILT.glob("html/**/*.html"), key=lambda path: path.stat().st_size)
    size = (
        f"The largest page, `{page.name}`, is {page.stat().st_size / 1e6:.1f} MB with its frames."
    )
    publish("builds.md", f"{hardware}\n\n{table(rows)}\n\n{size}")
