"""Where a command may write. A slip such as ``--json *.obj`` must not cost the reader a file."""

import errno
import mmap
import os
import re
from pathlib import Path
from typing import TextIO

from geoclass.data.read import PARSERS

VERDICTS = "geoclass verdicts"  # The JSON file and the picture of `classify` both say this.

_SIGNATURES = {
    "model": rb"(?s)\APK.{28}model\.json",  # A zip, and the name of its first member.
    "list of verdicts": rb'\A\{\s*"kind": "%s"' % VERDICTS.encode(),
    "picture": VERDICTS.encode(),
}


def check_output(name: str | os.PathLike[str], kind: str, overwrite: bool = True) -> Path:
    """Return the full path, or raise a ValueError if a file cannot or must not be written there.

    Even with `overwrite`, all that may be replaced is an empty file or an earlier output of the
    same `kind`: ``"model"``, ``"list of verdicts"`` or ``"picture"``.
    """
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path raises on "~name")
    try:
        if str(name).endswith(("/", os.sep)) or (path.exists() and not path.is_file()):
            raise ValueError(f"cannot write {name}: it is a folder, or not an ordinary file")
        if path.suffix.lower() in PARSERS.keys() - {".txt", ".csv"}:
            raise ValueError(f"will not write {name}: that is the name of a shape")
        if path.exists() and path.stat().st_size and not _is_a(kind, path):
            raise ValueError(
                f"will not replace {name}: it is not a {kind} that geoclass wrote; "
                "choose another name"
            )
        if path.exists() and not overwrite:
            raise ValueError(f"{name} exists; choose another name, or replace it with --overwrite")
        target = Path(os.path.realpath(path))  # A link is written through, not replaced.
        nearest = next(folder for folder in target.parents if folder.exists())
    except OSError as error:
        raise ValueError(f"cannot write {name}: {error.strerror}") from error
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"cannot write {name}: {nearest} is not a folder that you may write in")
    return target


def say(text: str, stream: TextIO) -> bool:
    """Print some text. Return False, instead of raising, if the pipe closes, as ``| head`` does."""
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # The second is Windows's word for it.
            raise
        with Path(os.devnull).open("wb") as nowhere:  # Python flushes once more when it exits.
            os.dup2(nowhere.fileno(), stream.fileno())
        return False
    return True


def _is_a(kind: str, path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return bool(re.search(_SIGNATURES[kind], content))
