"""The files of a folder or of a zip, behind one interface. A zip is read in place.

A file's digest is its CRC-32 and size. A zip lists both in its directory, so its members need not
be read, and it agrees with the folder that it unpacks to.
"""

import io
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Any
from zipfile import ZipFile, ZipInfo

from geoclass.data.limits import LIMITS, check_size
from geoclass.data.read import parse_shape, read_shape
from geoclass.data.shape import Shape

_SYSTEM = {"__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir"}


@dataclass
class File:
    """A file at `path`, whose `name` within its source has "/" between its folders."""

    path: Path
    name: str
    _first: tuple[object, str] | None = field(default=None, init=False, repr=False)

    def load(self) -> Shape:
        """Read its shape."""
        return read_shape(self.path)

    def head(self) -> bytes:
        """Return its first few lines."""
        with self.path.open("rb") as file:
            return file.read(4096)

    def digest(self) -> str:
        """Return its digest, as it was when this was first called."""
        if self._first is None:
            status = _status(self.path)
            self._first = status, self._digest(status)
        return self._first[1]

    def has_changed(self) -> bool:
        """Say whether its content is no longer what `digest` stands for."""
        digest, status = self.digest(), _status(self.path)
        untouched = digest != "unread" and self._first == (status, digest)
        return not untouched and self._digest(status) != digest

    def _digest(self, status: tuple[int, ...] | None) -> str:
        if status and status[0] <= LIMITS["bytes"]:
            with suppress(OSError), self.path.open("rb", buffering=0) as file:
                crc = 0
                while block := file.read(1 << 18):
                    crc = zlib.crc32(block, crc)
                return f"{crc:08x}-{file.tell()}"
        return "unread"  # `load` will say why.


@dataclass
class Member(File):
    """The `entry` of the zip `archive`. Its `path` serves in messages only."""

    archive: Path
    entry: str
    listed: str

    def load(self) -> Shape:
        return parse_shape(self.path, self._read)

    def head(self) -> bytes:
        return self._read(4096)

    def digest(self) -> str:
        return self.listed

    def has_changed(self) -> bool:
        try:
            return _listed_digest(_open_zip(self.archive).getinfo(self.entry)) != self.listed
        except Exception:  # Whatever is there now, it is not the same zip.
            return True

    def _read(self, most: int | None = None) -> bytes:
        try:
            archive = _open_zip(self.archive)
            info = archive.getinfo(self.entry)
            if info.flag_bits & 1:
                raise ValueError("it is encrypted; unzip the data set, and use the folder")
            check_size(size := most or info.file_size, "bytes")
            with archive.open(info) as file:
                return file.read(size)  # And no more, whatever the entry would unpack to.
        except ValueError:
            raise
        except Exception as error:  # Each kind of compression has errors of its own.
            raise ValueError(f"it cannot be unzipped: {error or 'it ends early'}") from error


def folder_files(folder: Path, prefix: str = "") -> Iterator[File]:
    """Yield a folder's files. Unlike `Path.rglob`, follow links and skip no unreadable folder."""
    for entry in [entry for entry in os.scandir(folder) if not is_hidden(entry.name)]:
        path, name = folder / entry.name, prefix + _decoded(os.fsencode(entry.name))
        if not (path.is_dir() if entry.is_symlink() else entry.is_dir()):
            yield File(path, name)
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from folder_files(path, f"{name}/")


def zip_files(path: Path) -> Iterator[File]:
    """Yield a zip's files."""
    for info in _open_zip(path).infolist():
        if not (name := _entry_name(info)).endswith(("/", "\\")):
            yield Member(Path(f"{path}/{name}"), name, path, info.filename, _listed_digest(info))


def is_hidden(name: str) -> bool:
    """Say whether a file or folder of this name is a system's or an editor's own."""
    return (name.startswith((".", "~$")) and name != "..") or name.lower() in _SYSTEM


def _entry_name(info: ZipInfo) -> str:
    if info.flag_bits & 0x800:  # The zip says that its names are in UTF-8.
        return info.filename
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == 0x7075:  # A second name, in UTF-8.
            return _decoded(extra[9 : 4 + size])
        extra = extra[4 + size :]
    return _decoded(info.filename.encode("cp437"))


def _decoded(name: bytes) -> str:
    """Read a name as UTF-8, or else as Windows writes it in a zip in western Europe."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp850")


def _listed_digest(info: ZipInfo) -> str:
    return f"{info.CRC:08x}-{info.file_size}"


def _status(path: Path) -> tuple[int, ...] | None:
    """Return an ordinary file's size, and what else shows that it has been written to."""
    try:
        status = path.stat()
    except OSError:
        return None
    stamp = status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return stamp if S_ISREG(status.st_mode) else None


def _open_zip(path: Path) -> ZipFile:
    return _parsed_zip(path, _status(path))


@lru_cache(maxsize=4)
def _parsed_zip(path: Path, status: object) -> ZipFile:
    """Parse a zip's directory once, and again if the file changes."""
    return ZipFile(_Unheld(path))


class _Unheld(io.RawIOBase):
    """A file that is open only during a read: Windows lets nobody replace an open file."""

    def __init__(self, path: Path) -> None:
        self.path, self.position = path, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        end = self.path.stat().st_size if whence == 2 else 0
        self.position = offset + (0, self.position, end)[whence]
        return self.position

    def read(self, size: Any = -1) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.position)
            content = file.read(size)
        self.position += len(content)
        return content
