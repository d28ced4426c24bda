"""The project as a student gets it: from a wheel or a git URL, far from the checkout.

Each new environment borrows this one's dependencies. Only the build tool, setuptools, is fetched,
and only if this environment's is too old.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[1]
LESSONS = {path.relative_to(ROOT / "nbs").as_posix() for path in ROOT.glob("nbs/[0-9]*/*.ipynb")}
HOMEWORK = {f"homework/{path.name}" for path in ROOT.glob("boltzlab/homework/student/*.ipynb")}
SOURCES = [
    "boltzlab",
    "nbs",
    "tests",
    "pyproject.toml",
    "setup.py",
    "MANIFEST.in",
    "*.md",
    "LICENSE",
]
SECRET = b"the answer to question 1"
OFFLINE = any(int(d.version.split(".")[0]) >= 77 for d in distributions(name="setuptools"))
# The superuser ignores a file's permissions, unless it gives up that power.
AS_A_USER = []
if os.name == "posix" and os.getuid() == 0 and shutil.which("setpriv"):
    AS_A_USER = ["setpriv", "--bounding-set=-dac_override"]


def run(*command, cwd):
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "BOLTZLAB_DATA")}
    env |= {"PYTHONUTF8": "1", "XDG_CACHE_HOME": str(cwd / "cache")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, with a solution planted where the real ones are."""
    folder = tmp_path_factory.mktemp("source")
    litter = shutil.ignore_patterns("__pycache__", ".*")
    for path in (path for pattern in SOURCES for path in ROOT.glob(pattern)):
        if path.is_dir():
            shutil.copytree(path, folder / path.name, ignore=litter)
        else:
            shutil.copy(path, folder)
    (folder / "nbs/homework").mkdir(exist_ok=True)
    (folder / "nbs/homework/1-planted.ipynb").write_bytes(SECRET)
    return folder


@pytest.fixture(scope="module")
def dist(source, tmp_path_factory):
    """The folder of an sdist, and of the wheel that was built from it."""
    folder = tmp_path_factory.mktemp("dist")
    options = ["--no-isolation"] if OFFLINE else []
    run(sys.executable, "-m", "build", *options, "--outdir", folder, source, cwd=folder)
    return folder


def install(what, home):
    """Install into a new environment, and return its scripts' folder and its copy of boltzlab."""
    venv.create(home / "env", symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": home / "env", "platbase": home / "env"})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    # Python does not read the borrowed folders' own .pth files, so the checkout stays out of reach.
    (packages / "borrowed.pth").write_text(
        "\n".join(p for p in sys.path if p.endswith("-packages"))
    )
    options = ["--no-deps", "--ignore-installed", "--disable-pip-version-check"]
    options += ["--no-index", "--no-build-isolation"] if OFFLINE else []
    run(scripts / "python", "-m", "pip", "install", *options, what, cwd=home)
    return scripts, packages / "boltzlab"


def check_the_layout(scripts, home):
    run(*AS_A_USER, scripts / "boltzlab", "notebooks", "leçons", cwd=home)
    found = {p.relative_to(home / "leçons").as_posix(): p for p in home.glob("leçons/*/*")}
    assert set(found) == LESSONS | HOMEWORK
    assert all(path.stat().st_mode & 0o200 for path in found.values())


def new_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("student") / "année 1"
    home.mkdir()
    return home


def test_the_wheel_has_the_lessons_and_every_file_of_the_library(dist, source):
    with ZipFile(next(dist.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    library = {
        p.relative_to(source).as_posix() for p in source.glob("boltzlab/**/*") if p.is_file()
    }
    assert names == library | {f"boltzlab/lessons/{name}" for name in LESSONS}


def test_no_homework_source_is_in_the_wheel_or_the_sdist(dist, source):
    private = {path.read_bytes() for path in source.glob("nbs/homework/**/*.ipynb")}
    assert SECRET in private
    with ZipFile(next(dist.glob("*.whl"))) as wheel:
        assert not private & {wheel.read(name) for name in wheel.namelist()}
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        assert not private & {sdist.extractfile(file).read() for file in sdist if file.isfile()}


@pytest.fixture(scope="module")
def read_only(dist, tmp_path_factory):
    """A student's folder, and the scripts and the package of a read-only install of the wheel."""
    home = new_home(tmp_path_factory)
    scripts, package = install(next(dist.glob("*.whl")), home)
    modes = {path: path.stat().st_mode for path in [package, *package.rglob("*")]}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        check_the_layout(scripts, home)
        yield home, scripts, package
        assert {package, *package.rglob("*")} == set(modes)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.parametrize("name", sorted(LESSONS | HOMEWORK))
def test_a_notebook_runs_on_a_read_only_install_of_the_wheel(read_only, name):
    home, scripts, package = read_only
    # The kernel is the new environment's Python.
    code = """if True:
        import nbclient, nbformat, pathlib, sys
        path = pathlib.Path("leçons", sys.argv[1])
        notebook = nbformat.read(path, 4)
        where = f"assert bl.__path__ == [{sys.argv[2]!r}]"
        notebook.cells.append(nbformat.v4.new_code_cell(where))
        nbclient.execute(notebook, cwd=path.parent)
    """
    run(*AS_A_USER, scripts / "python", "-c", code, name, package, cwd=home)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")
def test_a_git_url_gives_the_notebooks_and_the_embedded_data(source, tmp_path_factory):
    home = new_home(tmp_path_factory)
    git = [
        "git",
        "-C",
        source,
        "-c",
        "user.name=test",
        "-c",
        "user.email=",
        "-c",
        "commit.gpgsign=0",
    ]
    for step in ["init"], ["add", "."], ["commit", "--message=Test"]:
        run(*git, *step, cwd=home)
    scripts, package = install(f"git+{source.as_uri()}", home)
    check_the_layout(scripts, home)
    code = "import boltzlab as bl; bl.data.digits(); print(*bl.__path__)"
    assert run(scripts / "python", "-c", code, cwd=home).strip() == str(package)
