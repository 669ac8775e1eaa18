"""Packs that pakkit did not write."""

import io
import struct
import zipfile
from collections.abc import Mapping


def pak(*entries: tuple[bytes, bytes]) -> bytes:
    contents, table = b"", b""
    for name, data in entries:
        table += struct.pack("<56sII", name, 12 + len(contents), len(data))
        contents += data
    return struct.pack("<4sII", b"PACK", 12 + len(contents), len(table)) + contents + table


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(path: str) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
