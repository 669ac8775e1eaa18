"""The GIL and Ctrl-C. Events put the steps in order, so that nothing here is timed."""

import io
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from by_hand import zipped

import pakkit

FILES = {f"{number}.txt": f"{number} ".encode() * 50_000 for number in range(40)}


def test_threads_share_an_archive() -> None:
    pack = pakkit.open(zipped(FILES))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pack.read, FILES)) == list(FILES.values())


class Interrupting(io.BytesIO):
    """A file whose next read presses Ctrl-C, and waits until Python has noticed.

    That needs the GIL on a worker's thread, and a calling thread that looks for signals.
    """

    is_armed = False
    noticed = threading.Event()

    def read(self, size: int | None = -1, /) -> bytes:
        if self.is_armed and threading.current_thread() is not threading.main_thread():
            self.is_armed = False
            signal.raise_signal(signal.SIGINT)
            assert self.noticed.wait(60)
        return super().read(size)


def test_ctrl_c_stops_a_save_and_leaves_the_old_file() -> None:
    def on_interrupt(*_: object) -> None:
        file.noticed.set()
        raise KeyboardInterrupt

    file = Interrupting(zipped(FILES))
    pack = pakkit.open(file)
    Path("x.pak").write_text("old")
    previous, file.is_armed = signal.signal(signal.SIGINT, on_interrupt), True
    try:
        with pytest.raises(KeyboardInterrupt):
            pack.convert("x.pak", force=True)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert (sorted(os.listdir()), Path("x.pak").read_bytes()) == (["sample", "x.pak"], b"old")
