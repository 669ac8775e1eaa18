"""Reads .pkit packs as docs/pkit-format.md describes them, sharing no code with pakkit.

    read_pkit.py PACK         prints each entry's name, size and SHA-256
    read_pkit.py PACK NAME    writes that entry to standard output

Compressed entries need the lz4 and zstd commands.
"""

import hashlib
import re
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SIGNATURE = b"PKIT\r\n\x1a\n"
HAS_REMOVALS = 1
REMOVAL = 0xFFFF
K = 0x9E3779B97F4A7C15
# Blocks after their lengths are the body of LZ4's legacy frame, which starts with these bytes.
LZ4_LEGACY_MAGIC = b"\x02\x21\x4c\x18"


class Record(NamedTuple):
    crc32: int
    offset: int
    stored_size: int
    size: int
    before: int
    after: int
    method: int
    name: bytes


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def pkit_hash(data: bytes) -> int:
    state = len(data)
    for at in range(0, len(data), 8):
        state = (state ^ int.from_bytes(data[at : at + 8], "little")) * K % 2**64
        state ^= state >> 32
    return state * K % 2**64 >> 32


def key_of(name: bytes) -> bytes:
    return re.sub(rb"^(\.?/)*", b"", name.lower().replace(b"\\", b"/"))


def record_length(name_length: int) -> int:
    return 44 + (name_length + 3) // 4 * 4


def decode(program: str, data: bytes) -> bytes:
    return subprocess.check_output([program, "-dc"], input=data)


def without_program(data: bytes) -> bytes:
    if data.startswith(SIGNATURE):
        return data
    last = len(data) - 16
    first = max(last - (128 << 10 if data.startswith(b"MZ") else 0), 0)
    for at in range(last - last % 8, first - 1, -8):
        start, mark = struct.unpack_from("<Q8s", data, at)
        if mark == b"PKIT-END" and start < at and data.startswith(SIGNATURE, start):
            return data[start:at]
    raise ValueError("not a .pkit pack")


class Pack:
    def __init__(self, data: bytes) -> None:
        data = without_program(data)
        header = struct.unpack_from("<8sHHIQQIIII", data)
        _, version, _, features, offset, length, count, slots, crc32, check = header
        require(version == 1 and features & ~HAS_REMOVALS == 0, "the pack needs a newer reader")
        require(check == pkit_hash(data[:44]), "damaged header")
        self.data = data
        self.directory = data[offset : offset + length]
        self.count: int = count
        self.slots: int = slots
        require(zlib.crc32(self.directory) == crc32, "damaged directory")

    def record(self, at: int) -> Record:
        fields = struct.unpack_from("<IIQQQIIHH", self.directory, at)
        check, name_length = fields[0], fields[-1]
        rest = self.directory[at + 4 : at + record_length(name_length)]
        require(check == pkit_hash(rest), "damaged record")
        return Record._make([*fields[1:-1], rest[40 : 40 + name_length]])

    def names(self) -> Iterator[bytes]:
        at = 8 * self.slots
        for _ in range(self.count):
            name = self.record(at).name
            at += record_length(len(name))
            yield name

    def find(self, name: bytes) -> Record:
        slot = pkit_hash(key_of(name)) * self.slots >> 32
        link, check = struct.unpack_from("<II", self.directory, 8 * slot)
        require(check == pkit_hash(struct.pack("<II", link, slot)), "damaged slot")
        for _ in range(32):
            require(link != 0, "no such entry")
            record = self.record(4 * link)
            if record.name == name:
                return record
            sorts_first = (key_of(name), name) < (key_of(record.name), record.name)
            link = record.before if sorts_first else record.after
        raise ValueError("damaged tree")

    def read(self, name: bytes) -> bytes:
        record = self.find(name)
        contents = self.data[record.offset : record.offset + record.stored_size]
        require(record.method != REMOVAL, "the patch removes this name")
        require(record.method <= 2, "unknown method")
        if record.method == 1:
            contents = decode("lz4", LZ4_LEGACY_MAGIC + contents)
        elif record.method == 2:
            contents = decode("zstd", contents)
        found = (len(contents), zlib.crc32(contents))
        require(found == (record.size, record.crc32), "damaged entry")
        return contents


def main(path: str, wanted: str | None = None) -> None:
    pack = Pack(Path(path).read_bytes())
    if wanted is not None:
        sys.stdout.buffer.write(pack.read(wanted.encode()))
        return
    for name in pack.names():
        contents = pack.read(name)
        digest = hashlib.sha256(contents).hexdigest().encode()
        sys.stdout.buffer.write(b"%s\t%d\t%s\n" % (name, len(contents), digest))


if __name__ == "__main__":
    main(*sys.argv[1:])
