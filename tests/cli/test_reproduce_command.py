import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import boltzlab as bl
from boltzlab.cli import main
from boltzlab.reproduce import ising

QUICK = ["reproduce", "ising", "--quick", "--workers", "1"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BOLTZLAB_DATA", str(tmp_path))


def test_help_imports_nothing_heavy():
    code = "import sys, boltzlab.cli as c; c.main([]); sys.exit('numpy' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "reproduce" in done.stdout


def test_no_name_lists_the_reproductions_and_writes_nothing(capsys):
    assert main(["reproduce"]) == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:-2]]
    assert listed == bl.reproduce.names() and "max-cut" in listed
    assert not list(Path().iterdir())


def test_a_rerun_prints_the_comparison_and_writes_two_files(capsys):
    assert main(QUICK) == 0
    assert f"{bl.ising.onsager(2.0):.4f}" in capsys.readouterr().out
    written = sorted(path.name for path in Path("reproductions").iterdir())
    assert written == ["ising-quick.json", "ising-quick.png"]


def test_a_tilde_that_the_shell_leaves_is_the_home_folder(monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    assert main([*QUICK, "--out=~/results"]) == 0
    assert (tmp_path / "home/results/ising-quick.json").exists() and not Path("~").exists()


@pytest.mark.parametrize("file", ["ising-quick.json", "ising-quick.png"])
def test_only_force_overwrites_and_the_refusal_comes_first(file, capsys, monkeypatch):
    Path(file).write_bytes(b"mine")
    with monkeypatch.context() as patch:
        patch.delattr(ising, "compute")
        assert main([*QUICK, "--out", "."]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path(file).read_bytes() == b"mine"
    assert main([*QUICK, "--out", ".", "--force"]) == 0
    assert Path(file).read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["maxcut"], "'max-cut'"),
        (["_runner"], "'max-cut'"),
        (["ising", "--workers", "0"], "1 or more"),
        (["ising", "--out", "a_file"], "Cannot write in a_file"),
        (["max-cut"], "has no gset/G1.txt"),
    ],
)
def test_a_mistake_gets_a_one_line_message(arguments, message, capsys):
    Path("a_file").touch()
    assert main(["reproduce", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_ctrl_c_gets_no_traceback(capsys, monkeypatch):
    def interrupt(runner, quick):
        raise KeyboardInterrupt

    monkeypatch.setattr(ising, "compute", interrupt)
    assert main(QUICK) == 130
    assert capsys.readouterr().err == "boltzlab: interrupted.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send a child SIGINT")
def test_ctrl_c_among_workers_prints_one_line():
    code = """
import os, signal, time
from boltzlab.cli import main
from boltzlab.progress import progress
from boltzlab.reproduce import ising
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
def trial(seed):
    for _ in progress([0], "Waiting"):
        os.write(1, b"running\\n")
        time.sleep(600)
ising.compute = lambda runner, quick: runner.map(trial, range(2), "Trials")
main(["reproduce", "ising", "--workers", "2"])
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as process:
        assert [process.stdout.readline() for _ in range(2)] == ["running\n"] * 2
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert process.communicate(timeout=60)[1] == "boltzlab: interrupted.\n"
