import gzip
import os
from pathlib import Path

import numpy as np
import pytest

from boltzlab.cli import main
from boltzlab.mt import variety

P = np.random.default_rng(0).uniform(size=(200, 4)) ** 3
MOSES, HIERO = "f ||| e ||| {} ||| 0-0\n", "[X] ||| [X,1] f ||| e [X,1] ||| {}\n"
OUT = ["--out", "new"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(layout, scores, *options):
    Path("table").write_text("".join(layout.format(" ".join(map(str, row))) for row in scores))
    return main(["mt", "features", "table", *options])


def scores_of(content, field):
    return np.array([rule.split(b"|||")[field].split() for rule in content.splitlines()], float)


def test_new_scores_follow_the_tables_own_convention():
    assert run(MOSES, P, "--out", "new.gz") == 0
    written = scores_of(gzip.decompress(Path("new.gz").read_bytes()), 2)
    H = written[:, 4:]
    assert (written[:, :4] == P).all() and H.shape == (200, 8) and H.min() > 0 and H.max() <= 1
    assert H.std(axis=0).mean() > 0.05
    for layout, scores, options, expected in [
        (MOSES, np.insert(P, 4, 2.718, axis=1), [], H),
        (HIERO, -np.log(P), [], -np.log(H)),
        (HIERO, np.c_[P[::-1], -np.log(P)], ["--columns", "5,6,7,8"], -np.log(H)),
        (HIERO, np.log(P), ["--scores", "logs"], np.log(H)),
    ]:
        assert run(layout, scores, *OUT, "--force", *options) == 0
        written = scores_of(Path("new").read_bytes(), 2 if layout == MOSES else 3)
        np.testing.assert_allclose(written, np.c_[scores, expected], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("layout", "scores", "options", "message"),
    [
        (MOSES, np.c_[P, P], OUT, "--columns"),
        (HIERO, np.c_[P, P], OUT, "--columns"),
        (MOSES, P, [*OUT, "--columns", "1,5"], "only 4"),
        (MOSES, -np.log(P), OUT, "--scores"),
        (HIERO, P, OUT, "--scores"),
        (HIERO, np.log(P), OUT, "--scores"),
        (MOSES, [*P, [-1, 1, 1, 1]], OUT, "no probability"),
        (MOSES, P[:1], OUT, "same scores"),
        (MOSES, P, ["--out", "table", "--force"], "also an input"),
        (MOSES, P, ["--out", ".", "--force"], "folder"),
        (MOSES, P, ["--out", "missing/new"], "no folder"),
    ],
)
def test_a_refusal_writes_nothing(layout, scores, options, message, capsys):
    assert run(layout, scores, *options) == 1
    assert message in capsys.readouterr().err and os.listdir() == ["table"]


@pytest.mark.parametrize("columns", ["0,1", "1,1", "one", "", "1-4"])
def test_bad_columns_are_explained(columns, capsys):
    with pytest.raises(SystemExit):
        run(MOSES, P, *OUT, "--columns", columns)
    assert "counting from 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "field", "columns"),
    [("es-en.moses-phrase-table", 2, ""), ("bn-en.hiero-grammar", 3, "6,7,11,13")],
)
def test_real_tables(name, field, columns):
    path = Path(os.environ.get("BOLTZLAB_DATA", "")) / f"reference/{name}.gz"
    if not path.exists():
        pytest.skip("needs the reference tables in BOLTZLAB_DATA")
    assert main(["mt", "features", str(path), *OUT, *["--columns", columns] * bool(columns)]) == 0
    old, new = gzip.decompress(path.read_bytes()).split(b"\n"), Path("new").read_bytes()
    H = []
    for before, after in zip(old[:-1], new.split(b"\n")[:-1], strict=True):
        added = after.split(b"|||")[field].split()[-8:]
        assert b"".join(after.rsplit(b" " + b" ".join(added), 1)) == before
        H.append(list(map(float, added)))
    # What a decoder adds up is the logs, so those must not be linear either.
    X = scores_of(b"\n".join(old), field)
    spread, r_squared = (
        variety(H, X[:, [5, 6, 10, 12]]) if columns else variety(*map(np.log, (H, X)))
    )
    assert spread > 0.05 and r_squared < 0.95
