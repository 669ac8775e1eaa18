import json
import struct
from pathlib import Path

import numpy
import PIL.Image
import pytest

import pakkit


def moonlit() -> pakkit.Game:
    with pytest.warns(pakkit.PakkitWarning, match=r"does not load id1/pak3.pak; Game.order\(\)"):
        return pakkit.Game("sample", engine="quake", mods=["moonlit"])


def test_the_engines_choice_is_given_with_what_it_hides() -> None:
    game = moonlit()
    found = game.which("default.cfg")
    assert found.winner is not None
    assert found.winner.source == "moonlit/pak0.pak"
    assert [copy.source for copy in found.hidden] == ["moonlit", "id1/pak0.pak"]
    winning = pakkit.open("sample/moonlit/pak0.pak").read("default.cfg")
    assert game.read("default.cfg") == game.files.read("default.cfg") == winning
    assert game.which("absent.cfg").winner is None
    with pytest.raises(pakkit.NotFoundError):
        game.read("absent.cfg")


def test_order_conflicts_and_lint() -> None:
    game = moonlit()
    assert [layer.source for layer in game.order().layers][:2] == ["moonlit/pak0.pak", "moonlit"]
    assert [pack.source for pack in game.order().skipped] == ["id1/pak3.pak"]
    assert "progs/flame.spr" in [conflict.path for conflict in game.conflicts()]
    assert "id1/pak3.pak" in [finding.source for finding in game.lint()]
    with pytest.warns(pakkit.PakkitWarning):
        plain = pakkit.Game("sample", "quake")
    assert "default.cfg" in pakkit.diff(plain, game).changed


def write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)


def test_what_a_map_needs_is_followed(tmp_path: Path) -> None:
    shaders = b"textures/a".ljust(72, b"\0")
    lumps = [(0, 0)] * 17
    lumps[1], lumps[13] = (144, 72), (216, 104)
    table = b"".join(struct.pack("<II", *lump) for lump in lumps)
    write(tmp_path / "baseq3/maps/a.bsp", b"IBSP\x2e\0\0\0" + table + shaders + bytes(104))
    write(tmp_path / "stock.txt", b"textures/a.tga\r\n")
    game = pakkit.Game(tmp_path, "ioquake3")
    missing = [need for need in game.needs("maps/a.bsp") if need.missing]
    assert [(need.path, need.class_, need.via) for need in missing] == [
        ("textures/a", "needed", ["maps/a.bsp"])
    ]
    assert not any(need.missing for need in game.needs("a", stock=tmp_path / "stock.txt"))
    with pytest.raises(pakkit.NotFoundError, match="typo"):
        game.needs("typo")


def test_patches_are_applied_and_one_that_fails_is_a_warning(tmp_path: Path) -> None:
    write(tmp_path / "assets/base/a.config", b'{"price": 1}')
    write(tmp_path / "mods/a/a.config.patch", b'[{"op": "add", "path": "/price", "value": 2}]')
    write(tmp_path / "mods/b/a.config.patch", b'[{"op": "remove", "path": "/absent"}]')
    game = pakkit.Game(tmp_path, "openstarbound")
    assert game.read("a.config") == b'{"price": 1}'
    with pytest.warns(pakkit.PakkitWarning, match="mods/b"):
        assert json.loads(game.read("a.config", patched=True)) == {"price": 2}


def test_a_wrong_engine_or_setting_is_refused() -> None:
    assert "quake" in pakkit.engines()
    with pytest.raises(pakkit.Error, match="qauke"):
        pakkit.Game("sample", engine="qauke")
    with pytest.raises(pakkit.Error, match="colour"):
        pakkit.Game("sample", engine="quake", colour="red")


def test_a_picture_has_its_palettes_colours_in_numpy_and_pillow() -> None:
    pack = pakkit.open("sample/id1/pak0.pak")
    stored, palette = pack.read("gfx/brick.lmp"), pack.read("gfx/palette.lmp")
    width, height = struct.unpack_from("<II", stored)
    indexes = numpy.frombuffer(stored, numpy.uint8, offset=8).reshape(height, width)
    expected = numpy.frombuffer(palette, numpy.uint8).reshape(256, 3)[indexes]

    picture = pack.picture("gfx/brick.lmp")
    assert numpy.array_equal(numpy.asarray(picture)[..., :3], expected)
    image = PIL.Image.fromarray(picture)
    assert (image.mode, image.size) == ("RGBA", (width, height))
    assert image.convert("RGB").tobytes() == expected.tobytes()


def test_frames_and_palettes_from_elsewhere() -> None:
    mod = pakkit.open("sample/moonlit/pak0.pak")
    frames = mod.frames("progs/flame.spr", palette=Path("sample/id1/pak0.pak"))
    assert frames == moonlit().files.frames("progs/flame.spr")
    assert len(frames) > 1
    with pytest.raises(pakkit.UnsupportedError, match="not a picture"):
        mod.picture("default.cfg")
