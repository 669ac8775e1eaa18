"""Runs one job with a Python peer: peers.py JOB PACK [FOLDER]."""

import sys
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


def main(task: str, pack: str, folder: str = "") -> int:
    peer, job = task.split("-")
    return 0 if {"sourcepp": run_sourcepp, "vpk": run_vpk}[peer](job, pack, folder) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
