"""An archive as folders and files, in the manner of `pathlib`."""

from __future__ import annotations

import io
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Literal, overload

from ._errors import NotFoundError

if TYPE_CHECKING:
    from ._archive import Archive


def _steps(path: str) -> tuple[str, ...]:
    return tuple(step for step in path.split("/") if step not in ("", "."))


class Folders:
    """What each folder holds, in stored order. Case is overlooked where there is no exact match."""

    def __init__(self, paths: list[str]) -> None:
        self._children: dict[tuple[str, ...], dict[str, None]] = {(): {}}
        for steps in map(_steps, paths):
            for depth, step in enumerate(steps):
                self._children.setdefault(steps[:depth], {})[step] = None
        self._spellings = {_folded(folder): folder for folder in self._children}

    def children(self, folder: tuple[str, ...]) -> dict[str, None] | None:
        if folder not in self._children:
            folder = self._spellings.get(_folded(folder), folder)
        return self._children.get(folder)


def _folded(steps: tuple[str, ...]) -> str:
    return "/".join(steps).lower()


class Path:
    """A file or a folder in an archive, as in `pack / "maps" / "start.bsp"`."""

    def __init__(self, archive: Archive, at: str = "") -> None:
        self.archive = archive
        self._steps = _steps(at)
        self.at = "/".join(self._steps)
        """The path from the archive's root."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.at)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix

    @property
    def parent(self) -> Path:
        return Path(self.archive, posixpath.dirname(self.at))

    def joinpath(self, *paths: str) -> Path:
        return Path(self.archive, posixpath.join(self.at, *paths))

    def __truediv__(self, path: str) -> Path:
        return self.joinpath(path)

    def _children(self) -> dict[str, None] | None:
        if self.archive._folders is None:
            self.archive._folders = Folders(self.archive.namelist())
        return self.archive._folders.children(self._steps)

    def is_file(self) -> bool:
        return self.at in self.archive

    def is_dir(self) -> bool:
        return self._children() is not None

    def exists(self) -> bool:
        return self.is_file() or self.is_dir()

    def iterdir(self) -> Iterator[Path]:
        """What this folder holds, in stored order."""
        children = self._children()
        if children is None:
            raise NotFoundError(f'{self.archive.label}: there is no folder named "{self.at}"')
        return (self / name for name in children)

    def glob(self, pattern: str) -> Iterator[Path]:
        """What matches below this folder, in any letter case. `**` stands for any folders."""
        step, _, rest = pattern.lower().partition("/")
        if step == "**":
            yield from self.glob(rest or "*")
        for child in (self / name for name in self._children() or ()):
            if step == "**":
                yield from child.glob(pattern)
            elif fnmatchcase(child.name.lower(), step):
                yield from child.glob(rest) if rest else [child]

    def rglob(self, pattern: str) -> Iterator[Path]:
        """Like `glob`, at any depth."""
        return self.glob(f"**/{pattern}")

    def read_bytes(self) -> bytes:
        return self.archive.read(self.at)

    def read_text(self, encoding: str = "utf-8-sig", errors: str = "strict") -> str:
        return self.archive.read_text(self.at, encoding, errors)

    @overload
    def open(self, mode: Literal["r"] = "r", encoding: str = "utf-8-sig") -> io.TextIOWrapper: ...
    @overload
    def open(self, mode: Literal["rb"]) -> io.BufferedReader[Any]: ...
    def open(self, mode: str = "r", encoding: str = "utf-8-sig") -> io.IOBase:
        """Opens the file to read text, or bytes with the mode `rb`."""
        if mode not in ("r", "rb"):
            raise ValueError("the mode must be 'r' or 'rb'; to change a pack, use pakkit.edit()")
        file = self.archive.open(self.at)
        return file if mode == "rb" else io.TextIOWrapper(file, encoding)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Path) and (self.archive, self.at) == (other.archive, other.at)

    def __hash__(self) -> int:
        return hash(self.at)

    def __str__(self) -> str:
        """The address, which `pakkit.open` and the command take."""
        return f"{self.archive.label}::{self.at}" if self.at else self.archive.label

    def __repr__(self) -> str:
        return f"<Path {str(self)!r}>"
