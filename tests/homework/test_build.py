"""The sources, the student notebooks made from them, and the autograder."""

import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

import boltzlab as bl


def student(builder, source):
    return nbformat.read(builder.SHIPPED / f"{source.name}.ipynb", 4)


def test_every_assignment_has_a_source_checks_and_a_student_notebook(builder):
    shipped = sorted(path.stem for path in builder.SHIPPED.glob("*.ipynb"))
    assert builder.NAMES == bl.homework.names() == shipped


def test_the_source_has_the_parts_of_an_assignment(source):
    cells = source.notebook.cells
    written = [question["name"] for question in source.questions if question["manual"]]
    assert cells[0].source.startswith(f"# Homework {source.name.split('-')[0]}: ")
    assert sum(question["points"] for question in source.questions) == 100
    assert sum("**Rubric.**" in cell.source for cell in cells) == len(written) >= 3
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def test_the_student_notebook_is_in_step_with_its_source(builder, source, tmp_path):
    builder.build(source.name, tmp_path)
    fresh = nbformat.read(tmp_path / "student" / f"{source.name}.ipynb", 4)
    cure = f"Run: python scripts/build_homework.py {source.name} --refresh"
    assert fresh == student(builder, source), cure
    assert "**Rubric.**" in (tmp_path / "solution" / f"{source.name}.ipynb").read_text("utf-8")


def test_the_blank_runs_twice_says_what_is_left_and_scores_0(builder, source, run_notebook, capsys):
    notebook, answers = student(builder, source), {}
    assert not any("otter" in cell.source for cell in notebook.cells)
    for _ in range(2):
        run_notebook(notebook, answers)
        printed = capsys.readouterr().out
        assert all(f"{name}: not done yet" in printed for name in source.checks)
        assert f"Still to do: {', '.join(source.checks)}." in printed
    assert not any(source.marks(answers).values())


@pytest.mark.parametrize(
    "arguments", [["7-nothing"], ["--cohort", "next"], ["--cohort", "1", "--refresh"]]
)
def test_bad_options_are_refused(builder, arguments):
    with pytest.raises(SystemExit, match="2"):
        builder.main(arguments)


def test_the_real_autograder_uses_its_own_library_and_cohort(builder, wheel, tmp_path):
    builder.build("1-energy", tmp_path, 2028, wheel)
    autograder = tmp_path / "autograder" / "1-energy.zip"
    with zipfile.ZipFile(autograder) as archive:
        assert f"/autograder/source/files/{wheel.name}" in archive.read("environment.yml").decode()
        with zipfile.ZipFile(archive.open(f"files/{wheel.name}")) as library:
            library.extractall(tmp_path / "library")

    # The solution, but with one experiment done on last year's data, and one function that fails.
    notebook = nbformat.read(tmp_path / "solution" / "1-energy.ipynb", 4)
    changes = f"""
old = bl.homework.Assignment("1-energy", globals(), cohort=0)
old_ends = np.array([[settle(y, k) for y in old.data.noisy] for k in smoothnesses])
descent_errors, hw = np.mean(old_ends != old.data.clean, axis=(1, 2, 3)), old
assert bl.__file__.startswith({str(tmp_path / "library")!r})
def group_change(*arguments):
    raise ValueError("the student's own words")
"""
    notebook.cells.append(nbformat.v4.new_code_cell(changes))
    # And with one answer typed into the cell of its check.
    sources = [cell.source for cell in notebook.cells]
    check = notebook.cells[sources.index('hw.check("cost")')]
    (answer,) = (cell for cell in notebook.cells if cell.source.startswith("def cost("))
    answer.source, check.source = "", f"{answer.source}\n{check.source}"
    nbformat.write(notebook, tmp_path / "submission.ipynb")
    start = "from otter.cli import cli; cli()"
    subprocess.run(
        [sys.executable, "-c", start, "run", "-a", autograder, "submission.ipynb"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "library")},
        check=True,
    )

    results = json.loads((tmp_path / "results.json").read_text("utf-8"))["tests"]
    scored = [result for result in results if "score" in result]
    assert len(scored) == 8 and all(result["visibility"] == "hidden" for result in scored)
    lost = {
        result["name"]: result["score"]
        for result in scored
        if result["score"] < result["max_score"]
    }
    assert lost == {"descent_errors": 0, "group_change": 0}
    (visible,) = (result["output"] for result in results if result["visibility"] == "visible")
    assert "Your function raised an error." in visible
    assert not any(words in visible for words in ("own words", "hw.expect", "expected"))
