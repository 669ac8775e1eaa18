"""Runs one job with a Python peer: peers.py JOB PACK [FOLDER]."""

import sys
from itertools import cycle, islice
from pathlib import Path


def run_sourcepp(job: str, pack: str, folder: str) -> bool:
    from sourcepp import vpkpp

    if job == "extract":
        return bool(vpkpp.PackFile.open(pack).extract_all(folder, False))
    archive = vpkpp.PAK.create(pack)
    archive.add_directory("", folder, vpkpp.EntryOptions())
    return bool(archive.bake())


def run_vpk(job: str, pack: str, folder: str) -> bool:
    import vpk

    if job == "create":
        vpk.new(folder).save(pack)
        return True
    archive = vpk.open(pack)
    if job == "verify":
        return bool(archive.verify()) and all(archive[name].verify() for name in archive)
    for name in archive:
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        archive[name].save(str(path))
    return True


def run_pillow(job: str, source: str, folder: str) -> bool:
    from PIL import Image, ImageChops, ImageStat

    if job == "prepare":
        Path(folder).mkdir()
        found = sorted(path for path in Path(source).rglob("*") if path.suffix in (".jpg", ".tga"))
        pictures = (Image.open(path).convert("RGB").resize((256, 256)) for path in cycle(found))
        colourful = (picture for picture in pictures if picture.getcolors(256) is None)
        for number, picture in enumerate(islice(colourful, 1000)):
            picture.save(Path(folder, f"t{number}.png"))
        return True
    ours = theirs = 0.0
    for path in Path(source).iterdir():
        picture = Image.open(path)
        reduced = picture.quantize()
        if job == "compare":
            own, other = (
                sum(ImageStat.Stat(ImageChops.difference(picture, one.convert("RGB"))).sum2)
                for one in (Image.open(Path(folder, path.name)), reduced)
            )
            ours, theirs = ours + own, theirs + other
    if job == "compare":
        print(f"Our squared error is {ours / theirs:.2f} of Pillow's")
    return ours <= theirs


def main(task: str, pack: str, folder: str = "") -> int:
    peer, job = task.split("-")
    return (
        0
        if {"sourcepp": run_sourcepp, "vpk": run_vpk, "pillow": run_pillow}[peer](job, pack, folder)
        else 1
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
