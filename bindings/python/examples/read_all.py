"""For pakkit's benchmark: reads every entry of a ZIP, and prints the seconds.

read_all.py pakkit|zipfile PACK
"""

import sys
import time
import zipfile

import pakkit


def with_pakkit(path: str) -> int:
    with pakkit.open(path) as pack:
        return sum(len(pack.read(entry)) for entry in pack)


def with_zipfile(path: str) -> int:
    with zipfile.ZipFile(path) as pack:
        return sum(len(pack.read(entry)) for entry in pack.infolist())


if __name__ == "__main__":
    start = time.perf_counter()
    {"pakkit": with_pakkit, "zipfile": with_zipfile}[sys.argv[1]](sys.argv[2])
    print(time.perf_counter() - start)
