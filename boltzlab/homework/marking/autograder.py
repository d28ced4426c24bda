"""The zip that `make homework` writes: an assignment's tests, and its own copy of the library."""

import json
from dataclasses import dataclass
from pathlib import Path

from boltzlab.homework.marking.archives import unzip


@dataclass
class Autograder:
    """An unpacked zip. `points` has every question in order, and `tests` those with a test."""

    assignment: str
    cohort: int
    points: dict[str, float]
    tests: dict[str, Path]
    library: Path

    @classmethod
    def unpack(cls, path: Path, scratch: Path) -> "Autograder":
        """Unpack the zip at `path`, and the wheel inside it, into new folders in `scratch`."""
        cure = "Give first the zip that `make homework` writes in _build/homework/NAME/autograder."
        if not path.is_file():
            raise FileNotFoundError(f"There is no file {path}. {cure}")
        try:
            folder = unzip(path, scratch)
            about = json.loads((folder / "files" / "assignment.json").read_bytes())
            (wheel,) = folder.glob("files/boltzlab-*.whl")
            points = {q["name"]: q["points"] for q in about["questions"]}
            names = [q["name"] for q in about["questions"] if not q["manual"]]
            tests = {name: (folder / "tests" / f"{name}.py").resolve(strict=True) for name in names}
            return cls(about["assignment"], about["cohort"], points, tests, unzip(wheel, scratch))
        except (ValueError, FileNotFoundError, KeyError, TypeError):
            raise ValueError(f"{path} is not an autograder, or is damaged. {cure}") from None
