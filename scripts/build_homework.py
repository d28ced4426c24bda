"""Turn the sources in nbs/homework into student notebooks, solutions and autograders.

    python scripts/build_homework.py [NAME ...] [--cohort 2028] [--out _build/homework]
    python scripts/build_homework.py [NAME ...] --refresh

The second form rewrites only the student notebooks that ship in the package.
"""

import argparse
import ast
import json
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import yaml
from nbformat.v4 import new_code_cell, new_raw_cell

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "nbs" / "homework"
SHIPPED = ROOT / "boltzlab" / "homework" / "student"
NAMES = sorted(path.stem for path in SOURCES.glob("*.ipynb"))
CONFIG = {
    "init_cell": False,  # so that a student needs no otter
    "export_cell": False,
    "run_tests": False,
    "generate": False,
    "show_question_points": True,
    "strip_solutions_from_all_cells": True,
    "tests": {"ok_format": False, "files": True},
}
PLACEHOLDER = "_Type your answer here"
# Each test starts afresh, and trusts nothing in the submission but the answers.
PREAMBLE = """import numpy as np
import boltzlab as bl
hw = bl.homework.Assignment({name!r}, env, cohort={cohort})"""


def prepare(name: str, cohort: int = 0) -> tuple[Any, list[dict[str, Any]]]:
    """The source as otter needs it for this cohort, and its questions with their tests."""
    notebook = nbformat.read(SOURCES / f"{name}.ipynb", 4)
    start = f'hw = bl.homework.Assignment("{name}", globals(), cohort='
    if sum(cell.source.count(f"{start}0)") for cell in notebook.cells) != 1:
        raise ValueError(f"{name}.ipynb must have this line exactly once: {start}0)")
    cells, questions = [], []
    source = iter(notebook.cells)
    for cell in source:
        cell.source = cell.source.replace(f"{start}0)", f"{start}{cohort})")
        marker = cell.source.split("\n")[0].strip() if cell.cell_type == "raw" else ""
        if marker == "# BEGIN QUESTION":
            question = {"manual": False, **yaml.safe_load(cell.source)}
            settings = {**question, "check_cell": False, "all_or_nothing": True}
            cell.source = f"{marker}\n{yaml.dump(settings)}"
            public = f"def test_check(env):\n    hw.mark({question['name']!r})"
            question["tests"] = [] if question["manual"] else [_test(public, name, cohort)]
            questions.append(question)
        elif marker == "# BEGIN TESTS":  # every test that is written in a source is hidden
            while (cell := next(source)).cell_type != "raw":
                question["tests"].append("# HIDDEN\n" + _test(cell.source, name, cohort))
            continue
        elif marker == "# END QUESTION" and question["tests"]:
            tests = map(new_code_cell, question["tests"])
            cells += [new_raw_cell("# BEGIN TESTS"), *tests, new_raw_cell("# END TESTS")]
        cells.append(cell)
    notebook.cells = cells
    return notebook, questions


def _test(source: str, name: str, cohort: int) -> str:
    function = ast.parse(source).body[0]
    if not isinstance(function, ast.FunctionDef) or ast.unparse(function.args) != "env":
        raise ValueError(f"A test in {name}.ipynb must start with `def test_something(env):`.")
    function.body[:0] = ast.parse(PREAMBLE.format(name=name, cohort=cohort)).body
    return ast.unparse(function)


def build(name: str, out: Path, cohort: int = 0, wheel: Path | None = None) -> None:
    """Write the folders student and solution in `out`, and autograder if given a wheel."""
    from otter.assign import main as assign

    notebook, questions = prepare(name, cohort)
    listed = [{key: q[key] for key in ("name", "points", "manual")} for q in questions]
    about = {"assignment": name, "cohort": cohort, "questions": listed}
    with TemporaryDirectory() as temporary:
        work, config = Path(temporary).resolve(), dict(CONFIG)
        if wheel:
            shutil.copy(wheel, work)
            (work / "assignment.json").write_text(json.dumps(about, indent=1), "utf-8")
            config["generate"] = {"show_hidden": False, "show_stdout": False}
            config["autograder_files"] = [wheel.name, "assignment.json"]
            # The same NumPy as here, since a new one may draw other data from the same seed.
            numpy = f"numpy=={metadata.version('numpy')}"
            config["requirements"] = [f"/autograder/source/files/{wheel.name}", numpy]
            config["python_version"] = f"{sys.version_info.major}.{sys.version_info.minor}"
        notebook.cells.insert(0, new_raw_cell(f"# ASSIGNMENT CONFIG\n{yaml.dump(config)}"))
        nbformat.write(notebook, work / f"{name}.ipynb")
        assign(str(work / f"{name}.ipynb"), str(work / "made"), no_pdfs=True, no_run_tests=True)
        for made, folder in ("student", "student"), ("autograder", "solution"):
            (out / folder).mkdir(parents=True, exist_ok=True)
            version = nbformat.read(work / "made" / made / f"{name}.ipynb", 4)
            _tidy(version, about, is_solution=folder == "solution")
            nbformat.write(version, out / folder / f"{name}.ipynb")
        if wheel:
            (out / "autograder").mkdir(exist_ok=True)
            (made_zip,) = (work / "made" / "autograder").glob("*.zip")
            shutil.copy(made_zip, out / "autograder" / f"{name}.zip")


def _tidy(notebook: Any, about: dict[str, Any], is_solution: bool) -> None:
    """Leave nothing of otter's, and nothing that changes from one build to the next."""
    notebook.metadata.pop("otter", None)
    notebook.metadata["boltzlab"] = about
    written = (question["name"] for question in about["questions"] if question["manual"])
    if is_solution:
        notebook.cells = [c for c in notebook.cells if not c.source.startswith(PLACEHOLDER)]
    for i, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{i}", {}
        if cell.source.startswith(PLACEHOLDER):
            cell.id = f"answer-{next(written)}"


def build_wheel(folder: Path) -> Path:
    """Build the library's wheel in `folder`, from a copy, so that no stale file gets in."""
    copy = folder / "project"
    shutil.copytree(ROOT / "boltzlab", copy / "boltzlab", ignore=shutil.ignore_patterns("__pyc*"))
    shutil.copytree(ROOT / "nbs", copy / "nbs", ignore=shutil.ignore_patterns(".*"))
    for path in ROOT.iterdir():
        if path.is_file():
            shutil.copy(path, copy)
    command = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", str(folder)]
    installed = [int(d.version.split(".")[0]) for d in metadata.distributions(name="setuptools")]
    if installed and installed[0] >= 77:  # then no network is needed
        command.append("--no-build-isolation")
    subprocess.run([*command, "--disable-pip-version-check", str(copy)], check=True)
    return next(folder.glob("boltzlab-*.whl"))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them, by default")
    parser.add_argument("--cohort", default="0", help="the seed of the experiments' data")
    parser.add_argument("--out", type=Path, default=ROOT / "_build" / "homework")
    parser.add_argument("--refresh", action="store_true", help="rewrite the shipped notebooks")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"There is no assignment {min(unknown)}. Choose from {', '.join(NAMES)}.")
    if not options.cohort.isdecimal():
        parser.error("The cohort must be a whole number, such as 2028.")
    if options.refresh and int(options.cohort):
        parser.error("The shipped notebooks are always cohort 0, so leave out --cohort.")
    with TemporaryDirectory() as temporary:
        wheel = None if options.refresh else build_wheel(Path(temporary))
        for name in options.names or NAMES:
            out = (Path(temporary) if options.refresh else options.out.resolve()) / name
            build(name, out, int(options.cohort), wheel)
            if options.refresh:
                out = Path(shutil.copy(out / "student" / f"{name}.ipynb", SHIPPED))
            print(f"Wrote {out}")


if __name__ == "__main__":
    main()
