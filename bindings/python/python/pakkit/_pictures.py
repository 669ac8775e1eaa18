"""Decoded pictures, in the form that Pillow and NumPy take."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Picture:
    """One frame. `numpy.asarray(picture)` and `PIL.Image.fromarray(picture)` take it as it is."""

    width: int
    height: int
    origin: tuple[int, int]
    """The point that is drawn at the object's position, counted from the top left corner."""
    duration: float
    """The seconds that it is shown for in an animation."""
    name: str | None
    """Its own name, if the format stores one."""
    rgba: bytes = field(repr=False)
    """Red, green, blue and alpha for each pixel, in rows from the top."""

    def tobytes(self) -> bytes:
        """The same as `rgba`, under the name that Pillow asks for."""
        return self.rgba

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "typestr": "|u1",
            "shape": (self.height, self.width, 4),
            # With strides, Pillow calls `tobytes` instead of wanting a buffer.
            "strides": (4 * self.width, 4, 1),
            "data": self.rgba,
        }
