"""Between Python's file objects and the native module's reads by position."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, BinaryIO

from . import _native

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class RawEntry(io.RawIOBase):
    """An entry's contents, for `io.BufferedReader` to wrap."""

    def __init__(self, reader: _native.Reader, name: str) -> None:
        self._reader: _native.Reader | None = reader
        self._position = 0
        self.name = name

    def _open_reader(self) -> _native.Reader:
        if self._reader is None:
            raise ValueError("I/O operation on closed file")
        return self._reader

    def close(self) -> None:
        self._reader = None
        super().close()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = (0, self._position, self._open_reader().size())[whence] + offset
        if position < 0:
            raise ValueError(f"negative seek position {position}")
        self._position = position
        return position

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer).cast("B")
        data = self._next(len(view))
        view[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        size = self._open_reader().size()
        return b"".join(iter(lambda: self._next(size), b""))

    def _next(self, count: int) -> bytes:
        data = self._open_reader().read_at(self._position, count)
        self._position += len(data)
        return data


def read_by_position(file: BinaryIO) -> Callable[[int, int], bytes]:
    """A function that reads `count` bytes of a seekable file at `offset`, on any thread."""
    lock = threading.Lock()

    def read_at(offset: int, count: int) -> bytes:
        with lock:
            file.seek(offset)
            data = file.read(count)
            # An unbuffered file may give less than it was asked for.
            while len(data) < count and (more := file.read(count - len(data))):
                data += more
            return data

    return read_at
