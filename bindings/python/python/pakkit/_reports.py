"""What calls give back. The fields are those of the command's `--json`."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Format:
    """A pack format."""

    id: str
    title: str
    extensions: list[str]
    write: bool
    append: bool
    compressions: list[str]


@dataclass(frozen=True)
class Identity:
    """What a file is, going by its contents. `format` is `None` if that is not known."""

    format: str | None
    confidence: str
    reason: str


@dataclass(frozen=True)
class Extracted:
    """How many files were written, and their size in all."""

    files: int
    size: int
    warnings: list[str]


@dataclass(frozen=True)
class Verification:
    """The outcome of a check. It is true unless something failed."""

    result: Literal["passed", "failed", "unchecked"]
    checksums: int
    failures: list[str]
    notes: list[str]

    def __bool__(self) -> bool:
        return not self.failures


@dataclass(frozen=True)
class Notice:
    """Something about a save. A violation prevents it, and a loss needs `lossy=True`."""

    severity: Literal["violation", "loss", "warning"]
    entry: str | None
    message: str

    def __str__(self) -> str:
        return f"{self.entry}: {self.message}" if self.entry else self.message


@dataclass(frozen=True)
class Saved:
    """What a save wrote. `dead_space` is what an append has left unused."""

    format: str
    entries: int
    size: int
    dead_space: int
    notices: list[Notice]


@dataclass(frozen=True)
class Copy:
    """One copy of a game's file. `source` is the pack or folder that holds it."""

    source: str
    name: str
    index: int
    size: int
    identical: bool
    """Whether it has the same contents as the winner."""
    reason: str | None
    """For an ignored copy, why the engine does not see it."""


@dataclass(frozen=True)
class Resolution:
    """What the engine does when it is asked for one path, and the rule that decided."""

    path: str
    winner: Copy | None
    """`None` if there is no copy, or if the engine's choice among `undecided` is undefined."""
    hidden: list[Copy]
    undecided: list[Copy]
    ignored: list[Copy]
    patches: list[Copy]
    applied: list[Copy]
    """Where every copy takes effect, as of `DEHACKED`: all of them, in order."""
    harmless: bool
    """Whether all competing copies are the same."""
    reason: str


@dataclass(frozen=True)
class Layer:
    """A pack or a folder that the engine searches."""

    source: str
    kind: Literal["pack", "folder"]
    entries: int
    tied: bool
    note: str | None


@dataclass(frozen=True)
class Skipped:
    """A pack that the engine does not load."""

    source: str
    reason: str


@dataclass(frozen=True)
class Order:
    """The layers in search order. The first one that has a file wins."""

    layers: list[Layer]
    skipped: list[Skipped]


@dataclass(frozen=True)
class Finding:
    """Something that will not work in the engine, or may not."""

    rule: str
    severity: str
    source: str
    entry: str | None
    message: str


@dataclass(frozen=True)
class Need:
    """A file that a map or a model refers to. `source` is `None` if the game lacks it."""

    path: str
    class_: Literal["needed", "optional", "guess", "source-only"]
    source: str | None
    stock: bool
    overrides_stock: bool
    via: list[str]
    """From the map to the file that names it."""

    @property
    def missing(self) -> bool:
        """Whether a player would lack it."""
        return self.source is None and not self.stock and self.class_ != "source-only"


def parse(kind: type[T], text: str) -> T:
    """JSON from the native module as a `kind`. Fields that the class lacks are left out."""
    report: T = _converter(typing.cast(Any, kind))(json.loads(text))
    return report


@functools.cache
def _converter(kind: Any) -> Callable[[Any], Any]:
    if typing.get_origin(kind) is list:
        item = _converter(typing.get_args(kind)[0])
        return lambda values: [item(value) for value in values]
    if isinstance(kind, types.UnionType):
        present = _converter(typing.get_args(kind)[0])
        return lambda value: None if value is None else present(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = [(key, _converter(hint)) for key, hint in typing.get_type_hints(kind).items()]
        # A field that is named like a keyword ends in an underscore.
        return lambda value: kind(*(convert(value[key.rstrip("_")]) for key, convert in fields))
    return lambda value: value
