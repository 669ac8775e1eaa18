"""Builds a mod of one room from PNG files, plays it, and counts the pixels of each picture on screen.

Usage, in an empty folder: doom_room.py PAKKIT IWAD ENGINE LOAD_FLAG
"""

import json
import os
import struct
import subprocess
import sys
from pathlib import Path

from PIL import Image

# Each picture has one strong colour: the channels that are bright in it.
ART = {
    "flats/NEWFLAT": ((64, 64), (0, 0, 255)),
    "textures/NEWWALL": ((64, 128), (0, 255, 0)),
    "sprites/COLUA0": ((40, 50), (255, 0, 255)),
}
LAMP = 2028
SIDE = 384


def shorts(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}h", *numbers)


def room() -> bytes:
    """A square without nodes, in which the player faces a lamp. Its marker is not that of its slot."""
    corners = [(0, 0), (0, SIDE), (SIDE, SIDE), (SIDE, 0)]
    angles = [0x4000, 0, -0x4000, -0x8000]
    blocks = 4 * 4
    lumps = {
        "E9M9": b"",
        "THINGS": shorts(40, SIDE // 2, 0, 1, 7) + shorts(200, SIDE // 2, 0, LAMP, 7),
        "LINEDEFS": b"".join(shorts(side, (side + 1) % 4, 1, 0, 0, 0, -1) for side in range(4)),
        "SIDEDEFS": shorts(0, 0) + b"-".ljust(8, b"\0") * 2 + b"NEWWALL\0" + shorts(0),
        "VERTEXES": b"".join(shorts(*corner) for corner in corners),
        "SEGS": b"".join(
            shorts(side, (side + 1) % 4, angles[side], side, 0, 0) for side in range(4)
        ),
        "SSECTORS": shorts(4, 0),
        "NODES": b"",
        "SECTORS": shorts(0, 128) + b"NEWFLAT\0" * 2 + shorts(255, 0, 0),
        "REJECT": b"\0",
        "BLOCKMAP": shorts(-8, -8, 4, 4, *[4 + blocks] * blocks, 0, 0, 1, 2, 3, -1),
    }
    contents, directory = b"", b""
    for name, lump in lumps.items():
        directory += struct.pack("<2i8s", 12 + len(contents), len(lump), name.encode())
        contents += lump
    return struct.pack("<4s2i", b"PWAD", len(lumps), 12 + len(contents)) + contents + directory


def build(pakkit: str, iwad: str) -> None:
    for folder in "flats", "textures", "sprites", "maps":
        Path("art", folder).mkdir(parents=True)
    for name, (size, colour) in ART.items():
        Image.new("RGB", size, colour).save(f"art/{name}.png")
    Path("art/maps/MAP07.wad").write_bytes(room())
    command = [pakkit, "import", "mod.wad", "art", "--palette", iwad]
    subprocess.run(command, check=True, stdout=sys.stderr)


def play(iwad: str, engine: str, load_flag: str) -> None:
    """SDL's dummy driver saves each frame. The demo stands still in MAP07 for a few tics."""
    Path("still.lmp").write_bytes(bytes([109, 2, 1, 7, 0, 0, 0, 0, 0, 1, 0, 0, 0, *[0] * 16, 0x80]))
    settings = (
        'videomode "Software"\nscreen_resolution "320x240"\nuse_fullscreen 0\nrender_wipescreen 0\n'
        "fullscreen 0\nwindow_width 320\nwindow_height 240\nforce_software_renderer 1\n"
        "startup_delay 0\nshow_endoom 0\n"
    )
    for name in "main.cfg", "extra.cfg":
        Path(name).write_text(settings)
    Path(".local/share").mkdir(parents=True)
    environment = {
        "HOME": os.getcwd(),
        "PATH": os.environ["PATH"],
        "SDL_VIDEODRIVER": "dummy",
        "SDL_RENDER_DRIVER": "software",
        "SDL_VIDEO_DUMMY_SAVE_FRAMES": "1",
    }
    command = ["unshare", "-n" if os.getuid() == 0 else "-rn", engine, "-iwad", iwad, "-nosound"]
    command += [load_flag, "mod.wad", "-config", "main.cfg", "-timedemo", "still.lmp"]
    command += ["-nogui", "-extraconfig", "extra.cfg"] if "chocolate" in engine else []
    # A timed demo ends with its result as an error.
    subprocess.run(command, check=False, env=environment, stdout=sys.stderr, timeout=120)


def shares(frame: Path) -> dict[str, float]:
    bright = Image.open(frame).convert("RGB").point(lambda level: 255 * (level > 160))
    counts = {colour: count for count, colour in bright.getcolors() or []}
    area = bright.width * bright.height
    return {name: counts.get(colour, 0) / area for name, (_, colour) in ART.items()}


def main(pakkit: str, iwad: str, engine: str, load_flag: str) -> None:
    build(pakkit, iwad)
    play(iwad, engine, load_flag)
    frames = [shares(frame) for frame in Path().glob("SDL_window*.bmp")]
    print(json.dumps(max(frames, key=lambda frame: min(frame.values()))))


if __name__ == "__main__":
    main(*sys.argv[1:])
