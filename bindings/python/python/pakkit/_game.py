"""A game as its engine sees it."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from . import _native
from ._archive import Archive, StrPath
from ._errors import NotFoundError, warn
from ._reports import Finding, Need, Order, Resolution, parse


class Game:
    """The packs and folders that an engine would load, in its search order.

    `path` is the game's folder, or for Doom its IWAD. Without `engine`, the engine is told from
    the files if they leave no doubt. `mods` load in the order given. `base` names a standalone
    game's base folder, and `host` the system that the game runs on. Further keywords are the
    engine's settings, named like the command's flags: `addons=True`, `language="french"`.
    """

    def __init__(
        self,
        path: StrPath,
        engine: str | None = None,
        *,
        mods: Iterable[StrPath] | StrPath = (),
        base: StrPath | None = None,
        host: Literal["linux", "macos", "windows"] | None = None,
        follow_links: bool = False,
        max_entries: int | None = None,
        max_decoded_size: int | None = None,
        **settings: bool | str | list[str] | None,
    ) -> None:
        limits = (max_entries, None, max_decoded_size)
        self._opener = _native.Opener(None, False, follow_links, limits)
        flags = list(_as_flags(settings))
        self._native = _native.Game(self._opener, path, engine, _as_list(mods), base, host, flags)
        self.path = path
        self.engine = self._native.engine()
        """The id of the engine whose rules apply."""
        warn(self._native.warnings())

    @cached_property
    def files(self) -> Archive:
        """The winning copy of every file, as one archive to list, read, extract or compare."""
        return Archive(self._native.merged(), self._opener, said=self._native.warnings())

    def which(self, path: str | bytes) -> Resolution:
        """The copy that the engine loads for `path`, those that it hides, and why."""
        return parse(Resolution, self._native.which(path))

    def read(self, path: str | bytes, *, patched: bool = False) -> bytes:
        """The copy that the engine loads for `path`, and with `patched` after Starbound's patches."""
        if not patched:
            return self._native.read(path)
        contents, faults = self._native.patched(path)
        warn(faults)
        return contents

    def needs(self, *patterns: str, stock: Iterable[StrPath] | StrPath = ()) -> list[Need]:
        """What the matching maps and models refer to, followed to the end. With no pattern, all.

        `stock` names what players have, in place of the engine's shipped packs.
        """
        rows, unmatched, doubts = self._native.needs(patterns, _as_list(stock))
        if unmatched:
            raise NotFoundError(f'{os.fspath(self.path)}: no map or model matches "{unmatched[0]}"')
        warn(doubts)
        return parse(list[Need], rows)

    def order(self) -> Order:
        """What the engine searches, in turn, and what it does not load."""
        return parse(Order, self._native.order())

    def conflicts(self) -> list[Resolution]:
        """Every path that has more than one copy."""
        return parse(list[Resolution], self._native.conflicts())

    def lint(self) -> list[Finding]:
        """What will not work in this engine, or may not."""
        return parse(list[Finding], self._native.lint())

    def __repr__(self) -> str:
        return f"<Game {os.fspath(self.path)!r}, {self.engine}>"


def _as_list(paths: Iterable[StrPath] | StrPath) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _as_flags(settings: dict[str, bool | str | list[str] | None]) -> Iterator[tuple[str, str]]:
    """A switch that is false is left out, as on a command line, and a list repeats its flag."""
    for keyword, value in settings.items():
        flag = keyword.replace("_", "-")
        if isinstance(value, list):
            yield from ((flag, each) for each in value)
        elif value:
            yield flag, "" if value is True else value
