"""An archive in the making."""

from __future__ import annotations

import os
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING

from . import _native
from ._errors import NotFoundError, warn
from ._reports import Notice, Saved, parse

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._archive import Archive, Key, StrPath


class Draft:
    """What an archive should hold. `pakkit.new` and `pakkit.edit` make one.

    Nothing is written until `save`, which a `with` block calls unless it ends in an exception.
    However a save ends, the old file or the new one is whole.
    """

    def __init__(
        self,
        native: _native.Draft,
        path: StrPath,
        *,
        is_edit: bool = False,
        force: bool = False,
        lossy: bool = False,
        append: bool = False,
        compression: str | None = None,
        level: int | None = None,
    ) -> None:
        native.set_compression(compression, level)
        self._native: _native.Draft | None = native
        self._path, self._is_edit = path, is_edit
        self._force, self._lossy, self._append = force, lossy, append

    @property
    def _open(self) -> _native.Draft:
        if self._native is None:
            raise ValueError("the draft has been saved or discarded")
        return self._native

    def namelist(self) -> list[str]:
        """The paths of the entries so far, in order."""
        return self._open.names()

    def write(self, name: str | bytes, contents: bytes | bytearray | memoryview | str) -> None:
        """Adds an entry, or replaces the one of that name. Text is stored as UTF-8."""
        if isinstance(contents, str):
            contents = contents.encode()
        if not isinstance(contents, bytes):
            contents = memoryview(contents).tobytes()
        self._open.add_bytes(name, contents)

    def add(
        self,
        path: StrPath,
        name: str | None = None,
        *,
        exclude: Iterable[str] | str = (),
        follow_links: bool = False,
        no_manifest: bool = False,
    ) -> None:
        """Adds a file under `name`, or a folder's contents in the folder `name`.

        A file keeps its own name by default. Files are read when the draft is saved. `exclude`
        has the syntax of .gitignore.
        """
        if not os.path.isdir(path):
            self._open.add_file(os.path.basename(path) if name is None else name, path)
            return
        folder = open_folder(path, self._path, exclude, follow_links, no_manifest)
        self._open.add_all(name.rstrip("/") + "/" if name else "", folder)

    def copy(self, source: Archive, entry: Key, name: str | bytes | None = None) -> None:
        """Adds an entry of another archive, with its attributes and by default its name."""
        found = source[entry]
        self._open.add_entry(found.raw_name if name is None else name, source._native, found.index)

    def remove(self, *names: str | bytes) -> None:
        """Removes the entries with just these paths, or none if one of them is not there."""
        if (absent := self._open.remove(names)) is not None:
            raise NotFoundError(
                f'{os.fspath(self._path)}: there is no entry named "{absent}"; '
                "Draft.namelist() shows the names"
            )

    def rename(self, old: str | bytes, new: str | bytes) -> None:
        """Gives an entry another name. It keeps its place."""
        self._open.rename(old, new)

    def set_attribute(self, key: str, value: str | int, entry: str | bytes | None = None) -> None:
        """Sets an attribute of the archive, such as `wad.kind`, or of one of its entries."""
        self._open.set_attribute(key, str(value), entry)

    def notices(self) -> list[Notice]:
        """Every violation, loss and warning that a save would have, the gravest first."""
        return parse(list[Notice], self._open.notices())

    def save(self, *, force: bool = False, lossy: bool = False) -> Saved:
        """Writes the archive. If that is refused, the draft can be mended and saved again."""
        path = None if self._is_edit else self._path
        report = self._open.save(path, force or self._force, lossy or self._lossy, self._append)
        self.discard()
        saved = parse(Saved, report)
        warn(saved.notices)
        return saved

    def discard(self) -> None:
        """Drops the changes, and lets go of the files that they would be read from."""
        self._native = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is not None:
            self.discard()
        elif self._native is not None:
            self.save()


def open_folder(
    folder: StrPath,
    output: StrPath,
    exclude: Iterable[str] | str,
    follow_links: bool,
    no_manifest: bool,
) -> _native.Archive:
    """A folder that is about to be packed into `output`, which it may hold."""
    patterns = [exclude] if isinstance(exclude, str) else list(exclude)
    opener = _native.Opener(None, False, follow_links, (None, None, None))
    return opener.open_folder(folder, output, patterns, no_manifest)
