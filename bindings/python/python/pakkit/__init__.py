"""Open, build and edit the pack files that games ship their assets in.

Start at `open` to read, `create`, `new` or `edit` to write, `diff` to compare, and `Game` to learn
which file an engine loads. Long calls release the GIL and obey Ctrl-C.
"""

from . import _native
from ._archive import Archive
from ._diff import Diff
from ._draft import Draft
from ._errors import (
    ChangedError,
    DamagedError,
    Error,
    IoError,
    LimitError,
    NotFoundError,
    PakkitWarning,
    RefusedError,
    UnknownFormatError,
    UnsupportedError,
)
from ._game import Game
from ._native import Entry
from ._opening import create, diff, edit, engines, formats, identify, new, open
from ._path import Path
from ._pictures import Picture
from ._reports import (
    Copy,
    Extracted,
    Finding,
    Format,
    Identity,
    Layer,
    Need,
    Notice,
    Order,
    Resolution,
    Saved,
    Skipped,
    Verification,
)

__version__ = _native.VERSION

__all__ = [
    "Archive",
    "ChangedError",
    "Copy",
    "DamagedError",
    "Diff",
    "Draft",
    "Entry",
    "Error",
    "Extracted",
    "Finding",
    "Format",
    "Game",
    "Identity",
    "IoError",
    "Layer",
    "LimitError",
    "Need",
    "NotFoundError",
    "Notice",
    "Order",
    "PakkitWarning",
    "Path",
    "Picture",
    "RefusedError",
    "Resolution",
    "Saved",
    "Skipped",
    "UnknownFormatError",
    "UnsupportedError",
    "Verification",
    "create",
    "diff",
    "edit",
    "engines",
    "formats",
    "identify",
    "new",
    "open",
]

# Tracebacks and `help` then show the names that users write.
for _name in __all__:
    if _name != "Entry":
        globals()[_name].__module__ = __name__
