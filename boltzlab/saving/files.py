"""The file: a NumPy .npz archive whose entry "boltzlab" is JSON, with the format's version."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from boltzlab import __version__
from boltzlab.checks import Array
from boltzlab.saving.atomic import replacing
from boltzlab.saving.description import describe, rebuild

FORMAT = 1


def save(model: Any, path: str | Path) -> None:
    """Write a model, a `Network`, or a list or dict of them, to exactly this `path`.

    An earlier save at that path is replaced in one step, so an interruption cannot damage it.
    Any other kind of file there is left alone.

    >>> from tempfile import TemporaryDirectory
    >>> import boltzlab as bl
    >>> with TemporaryDirectory() as folder:
    ...     bl.save(bl.Network([[0, 2], [2, 0]]), f"{folder}/pair.npz")
    ...     bl.load(f"{folder}/pair.npz")
    <Network of 2 units and 1 link...>
    """
    if not isinstance(path, (str, os.PathLike)):
        raise ValueError('The model comes first and then the path: bl.save(model, "model.npz").')
    path = Path(path).expanduser().resolve()
    if path.exists() and not (path.is_file() and (_is_ours(path) or path.stat().st_size == 0)):
        raise FileExistsError(f"{path} exists, and is not a saved model. Choose another name.")
    with replacing(path) as file:
        write(model, file)


def write(model: Any, file: BinaryIO) -> None:
    """Put the archive in a file that is already open."""
    arrays: list[Array] = []
    header = {"format": FORMAT, "version": __version__, "model": describe(model, arrays)}
    np.savez(file, *arrays, boltzlab=np.array(json.dumps(header).encode()))


def load(path: str | Path) -> Any:
    """What `save` wrote to `path`, with this release of boltzlab or an earlier one.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save({"scores": np.array([0.5, 2])}, f"{folder}/run.npz")
    ...     load(f"{folder}/run.npz")
    {'scores': array([0.5, 2. ])}
    """
    if not isinstance(path, (str, os.PathLike)):
        raise ValueError(
            f'path must name a file, as in bl.load("model.npz"), but is a {type(path).__name__}.'
        )
    path = Path(path).expanduser()
    with path.open("rb") as file:
        if not _is_ours(path):
            raise ValueError(
                f"{path} was not written by bl.save, or has lost its end. Check the name, or "
                "copy the file again."
            )
        try:
            with np.load(file, allow_pickle=False) as archive:
                header = json.loads(archive["boltzlab"].item())
                if header["format"] <= FORMAT:
                    arrays = [archive[f"arr_{i}"] for i in range(len(archive) - 1)]
                    return rebuild(header["model"], arrays)
        except (zipfile.BadZipFile, EOFError, LookupError, TypeError, ValueError) as error:
            raise ValueError(
                f"{path} is damaged, or holds a model that this release lacks ({error!r}). "
                "Copy the file again, or upgrade boltzlab."
            ) from error
    raise ValueError(
        f"{path} is in format {header['format']}, from boltzlab {header.get('version')}. This "
        f"release reads formats up to {FORMAT}, so upgrade boltzlab."
    )


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "boltzlab.npy" in archive.namelist()
    except zipfile.BadZipFile:
        return False
