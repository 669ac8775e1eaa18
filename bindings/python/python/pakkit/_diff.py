"""What changed between two sources."""

import json

from . import _native
from ._archive import Archive, StrPath
from ._draft import Draft
from ._errors import raise_first
from ._reports import Saved


class Diff:
    """The differences by decoded content. It is true if there are any. `pakkit.diff` makes one.

    An archive inside both sources is compared entry by entry, as in `maps/e1.wad::E1M1/THINGS`.
    """

    def __init__(self, old: Archive, new: Archive) -> None:
        self._native = _native.Diff(old._native, new._native)
        raise_first(self._native.failures())
        report = json.loads(self._native.report())
        self.added: list[str] = report["added"]
        self.removed: list[str] = report["removed"]
        self.changed: list[str] = report["changed"]
        self.moved: list[tuple[str, str]] = [(move["from"], move["to"]) for move in report["moved"]]
        """The old and the new name of contents that are among both the removed and the added."""
        self.reordered: list[str] = report["reordered"]
        """The entries that changed their place, if both sources have one format."""
        self.attributes: list[str] = report["attributes"]
        """The keys of the archive's own attributes that differ."""

    def write_patch(
        self, path: StrPath, *, format: str | None = None, force: bool = False, lossy: bool = False
    ) -> Saved:
        """Writes a pack of what is new or changed, to load over the old version."""
        return Draft(self._native.patch(format, path), path).save(force=force, lossy=lossy)

    def __bool__(self) -> bool:
        return any([self.added, self.removed, self.changed, self.reordered, self.attributes])

    def __repr__(self) -> str:
        added, removed, changed = map(len, [self.added, self.removed, self.changed])
        return f"<Diff: {added} added, {removed} removed, {changed} changed>"
