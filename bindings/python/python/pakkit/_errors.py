"""The exceptions, and the warning for what is skipped or doubtful."""

import os
import sys
import warnings
from collections.abc import Iterable, Sequence


class Error(Exception):
    """Anything that pakkit could not do. The text names the file, the cause and what to do."""

    file: str | None = None
    """The file concerned, after the names of any archives around it."""
    entry: str | None = None
    """The entry concerned."""
    offset: int | None = None
    """Where the fault lies, in bytes from the start of the file."""
    remedy: str | None = None
    """The argument or action that the text recommends, such as `lossy`."""
    failures: Sequence["Error"] = ()
    """For work that goes on past a failure, such as an extraction: every one of them."""

    def __str__(self) -> str:
        # KeyError would put the text in quotes.
        return Exception.__str__(self)


class IoError(Error, OSError):
    """The operating system refused a read or a write."""


class NotFoundError(Error, FileNotFoundError, KeyError):
    """There is no such file or entry."""


class UnknownFormatError(Error):
    """The file is in no format that pakkit opens."""


class DamagedError(Error):
    """The file breaks its format's rules, is cut short or fails a checksum."""


class UnsupportedError(Error):
    """The file is sound but uses something that pakkit does not handle, such as encryption."""


class LimitError(Error):
    """One of the limits that `pakkit.open` takes was reached."""


class RefusedError(Error):
    """The request cannot be carried out as it stands. Nothing was changed."""


class ChangedError(Error):
    """Another program changed a file while it was in use. Nothing was saved."""


class PakkitWarning(UserWarning):
    """Something was left out or is in doubt, although the work went on."""


_CLASSES: dict[str, type[Error]] = {
    "Io": IoError,
    "NotFound": NotFoundError,
    "UnknownFormat": UnknownFormatError,
    "Damaged": DamagedError,
    "Unsupported": UnsupportedError,
    "Limit": LimitError,
    "Refused": RefusedError,
    "Changed": ChangedError,
}


def build(
    kind: str,
    text: str,
    file: str | None,
    entry: str | None,
    offset: int | None,
    remedy: str | None,
) -> Error:
    """The native module makes its exceptions through this."""
    error = _CLASSES.get(kind, Error)(text)
    error.file, error.entry, error.offset, error.remedy = file, entry, offset, remedy
    return error


def raise_first(failures: Sequence[Error]) -> None:
    """Raises the first of the failures, if there is one, with all of them attached."""
    if not failures:
        return
    first = failures[0]
    more = f" (and {len(failures) - 1} more; see .failures)" if len(failures) > 1 else ""
    error = type(first)(f"{first}{more}")
    error.__dict__.update(first.__dict__, failures=failures)
    raise error


def warn(texts: Iterable[object]) -> None:
    """Warns of each, at the caller's line outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    for text in texts:
        warnings.warn(str(text), PakkitWarning, stacklevel=level)
