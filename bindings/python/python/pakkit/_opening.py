"""The calls that everything starts from."""

import io
import os
from collections.abc import Iterable
from typing import BinaryIO, TypeAlias

from . import _native
from ._archive import Archive, StrPath
from ._diff import Diff
from ._draft import Draft, open_folder
from ._errors import NotFoundError
from ._files import read_by_position
from ._game import Game
from ._reports import Format, Identity, Saved, parse

Source: TypeAlias = StrPath | bytes | bytearray | memoryview | BinaryIO


def open(
    source: Source,
    *,
    format: str | None = None,
    deleted: bool = False,
    follow_links: bool = False,
    max_entries: int | None = None,
    max_depth: int | None = None,
    max_decoded_size: int | None = None,
) -> Archive:
    """Opens a pack, a folder, an address such as `outer.pk3::maps/e1.wad`, bytes or a binary file.

    The format is told by content unless `format` names it. `deleted` also lists deleted entries
    whose data is still there. A file must stay open for as long as the archive is read.
    """
    limits = (max_entries, max_depth, max_decoded_size)
    opener = _native.Opener(format, deleted, follow_links, limits)
    # What lies inside has a format of its own.
    return Archive(_open_with(opener, source), _native.Opener(None, deleted, follow_links, limits))


def _open_with(opener: _native.Opener, source: Source) -> _native.Archive:
    if isinstance(source, str | os.PathLike):
        return opener.open(source)
    if isinstance(source, bytes | bytearray | memoryview):
        return opener.open_bytes(bytes(source), "<bytes>")
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(f"expected a path, bytes or a binary file, not {type(source).__name__}")
    label = str(getattr(source, "name", "<file>"))
    if not (hasattr(source, "seekable") and source.seekable()):
        return opener.open_bytes(source.read(), label)
    source.seek(0, os.SEEK_END)
    return opener.open_reader(source.tell(), read_by_position(source), label)


def create(
    path: StrPath,
    folder: StrPath,
    *,
    format: str | None = None,
    compression: str | None = None,
    level: int | None = None,
    exclude: Iterable[str] | str = (),
    follow_links: bool = False,
    no_manifest: bool = False,
    force: bool = False,
    lossy: bool = False,
) -> Saved:
    """Packs a folder's contents, by default in the format of the extension.

    The same files always give the same bytes. `exclude` has the syntax of .gitignore.
    """
    if not os.path.isdir(folder):
        advice = "name the archive first, then the folder to pack"
        raise NotFoundError(f"{os.fspath(folder)}: this is not a folder; {advice}")
    source = open_folder(folder, path, exclude, follow_links, no_manifest)
    native = _native.Draft.create(format, path, source)
    return Draft(native, path, compression=compression, level=level).save(force=force, lossy=lossy)


def new(
    path: StrPath,
    *,
    format: str | None = None,
    compression: str | None = None,
    level: int | None = None,
    force: bool = False,
    lossy: bool = False,
) -> Draft:
    """An empty draft of a pack at `path`, by default in the format of the extension."""
    native = _native.Draft.create(format, path, None)
    return Draft(native, path, force=force, lossy=lossy, compression=compression, level=level)


def edit(
    address: StrPath,
    *,
    compression: str | None = None,
    level: int | None = None,
    append: bool = False,
    lossy: bool = False,
) -> Draft:
    """A draft of changes to a pack, which may lie in another. Untouched entries stay as stored.

    `append` writes after the end instead of rewriting the file, in formats that allow it.
    """
    with open(address) as archive:
        native = _native.Draft.edit(archive._native)
    return Draft(
        native,
        address,
        is_edit=True,
        append=append,
        lossy=lossy,
        compression=compression,
        level=level,
    )


def diff(old: Archive | Game | Source, new: Archive | Game | Source) -> Diff:
    """Compares two packs, folders or games by their decoded contents."""
    return Diff(_as_archive(old), _as_archive(new))


def _as_archive(source: Archive | Game | Source) -> Archive:
    if isinstance(source, Game):
        return source.files
    return source if isinstance(source, Archive) else open(source)


def identify(address: StrPath) -> Identity:
    """What a file or an entry is, going by its contents."""
    opener = _native.Opener(None, False, False, (None, None, None))
    return parse(Identity, opener.identify(address))


def formats() -> list[Format]:
    """Every pack format."""
    return parse(list[Format], _native.formats())


def engines() -> list[str]:
    """The id of every engine that `Game` knows."""
    return _native.engines()
