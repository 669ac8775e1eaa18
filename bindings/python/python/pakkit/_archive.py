"""An open archive."""

from __future__ import annotations

import io
import os
from collections.abc import Container, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._draft import Draft
from ._errors import Error, NotFoundError, UnsupportedError, raise_first, warn
from ._files import RawEntry
from ._native import Entry
from ._path import Folders, Path
from ._pictures import Picture
from ._reports import Extracted, Saved, Verification, parse

if TYPE_CHECKING:
    from typing_extensions import Self

StrPath: TypeAlias = str | os.PathLike[str]
Key: TypeAlias = str | bytes | int | Entry

_BATCH = 1024


class Archive:
    """A pack, a folder or a game's files, as an ordered list of entries. `pakkit.open` makes one.

    An entry is chosen by name, by position or by `Entry`. A name finds what a reader of the format
    would find; failing an exact match, letter case and the kind of slash are overlooked. Threads
    may share an archive.
    """

    def __init__(
        self, native: _native.Archive, opener: _native.Opener, said: Container[str] = ()
    ) -> None:
        self._native, self._opener = native, opener
        self._assets: dict[StrPath | None, _native.Assets] = {}
        self._folders: Folders | None = None
        self.label = native.label()
        """The path that it was opened by, after the names of any archives around it."""
        self.format = native.format()
        """The format's id, or `None` for a folder or a game."""
        warn([*self.problems, *(text for text in native.warnings() if text not in said)])

    @property
    def attributes(self) -> dict[str, Any]:
        """What the format stores about the archive as a whole."""
        return self._native.attributes()

    @property
    def problems(self) -> list[Error]:
        """Damage that hides entries from the list."""
        return self._native.problems()

    def __len__(self) -> int:
        return self._native.count()

    def __iter__(self) -> Iterator[Entry]:
        for start in range(0, len(self), _BATCH):
            yield from self._native.entries(start, _BATCH)

    def __getitem__(self, entry: Key) -> Entry:
        return self._native.entry(entry)

    def __contains__(self, entry: Key) -> bool:
        try:
            self[entry]
        except NotFoundError:
            return False
        return True

    def __truediv__(self, path: str) -> Path:
        return Path(self, path)

    def namelist(self) -> list[str]:
        """The path of every entry, in stored order."""
        return [entry.path for entry in self]

    def glob(self, *patterns: str) -> list[Entry]:
        """The entries that match, in any letter case. `*.wav` matches in any folder."""
        return [self[index] for index in self._native.select(patterns)[0]]

    def read(self, entry: Key) -> bytes:
        """An entry's contents, checked against its checksum if it has one."""
        return self._native.read(entry)

    def read_text(self, entry: Key, encoding: str = "utf-8-sig", errors: str = "strict") -> str:
        """An entry's text, without a byte order mark and with `\\n` for every line end."""
        return io.TextIOWrapper(io.BytesIO(self.read(entry)), encoding, errors).read()

    def open(self, entry: Key) -> io.BufferedReader[Any]:
        """An entry as a binary file. If it is damaged, the read that reaches its end fails."""
        found = self[entry]
        return io.BufferedReader(RawEntry(self._native.open(found), found.path), 64 << 10)

    def open_archive(self, entry: Key) -> Archive:
        """An archive inside this one."""
        return Archive(self._opener.open_nested(self._native, self[entry].index), self._opener)

    def frames(self, entry: Key, *, palette: StrPath | None = None) -> list[Picture]:
        """Every frame of a picture, a texture or a sprite in one of the games' own formats.

        The colours are looked for in this archive and those around it, and then in `palette`,
        which is a palette's file or a pack that holds one.
        """
        found = self[entry]
        if palette not in self._assets:
            self._assets[palette] = _native.Assets(self._native, self._opener, palette)
        format, frames = self._assets[palette].frames(found.index)
        if not frames:
            raise UnsupportedError(
                f"{self.label}::{found.path}: this is {format or 'unknown data'}, not a picture "
                "in a game's own format; for PNG or JPEG, give Archive.open() to Pillow"
            )
        return [Picture(*frame) for frame in frames]

    def picture(self, entry: Key, *, palette: StrPath | None = None) -> Picture:
        """The first of an entry's `frames`."""
        return self.frames(entry, palette=palette)[0]

    def extract(self, folder: StrPath, *patterns: str, force: bool = False) -> Extracted:
        """Writes the entries that match, or all of them, and never outside `folder`.

        An entry that fails leaves no file. The others are written before the error is raised.
        """
        positions, unmatched = self._native.select(patterns) if patterns else (None, [])
        if unmatched:
            raise NotFoundError(f'{self.label}: nothing matches "{unmatched[0]}"')
        report, failures = self._native.extract(folder, positions, force)
        extracted = parse(Extracted, report)
        warn(extracted.warnings)
        raise_first(failures)
        return extracted

    def verify(self) -> Verification:
        """Reads every entry and compares every checksum. Damage is in the result."""
        return parse(Verification, self._native.verify())

    def convert(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        compression: str | None = None,
        level: int | None = None,
        force: bool = False,
        lossy: bool = False,
    ) -> Saved:
        """Writes all entries to a new pack, by default in the format of its extension."""
        native = _native.Draft.create(format, path, self._native)
        return Draft(native, path, compression=compression, level=level).save(
            force=force, lossy=lossy
        )

    def close(self) -> None:
        """Lets go of the file. Entries that are open stay readable."""
        self._assets.clear()
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Archive {self.label!r}>"
