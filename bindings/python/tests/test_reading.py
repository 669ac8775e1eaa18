import io
import pickle
import random
import zipfile
from pathlib import Path

import pytest
from by_hand import pak, zipped

import pakkit

FILES = {
    "a.cfg": b"\xef\xbb\xbfone\r\ntwo\r\n",
    "maps/empty": b"",
    "maps/deep/noise.bin": random.Random(1).randbytes(300_000),
    "sound/Größe.wav": b"la" * 1000,
}


def contents_of(pack: pakkit.Archive) -> dict[str, bytes]:
    return {entry.name: pack.read(entry) for entry in pack}


def test_every_kind_of_source_gives_what_zipfile_wrote() -> None:
    data, path = zipped(FILES), Path("x.pk3")
    path.write_bytes(data)
    Path("outer.pak").write_bytes(pak((b"x.pk3", data)))
    with path.open("rb") as file, path.open("rb", buffering=0) as raw:
        for source in (path, "x.pk3", "outer.pak::x.pk3", data, bytearray(data), file, raw):
            pack = pakkit.open(source)
            assert (pack.format, contents_of(pack)) == ("zip", FILES)
    assert contents_of(pakkit.open("outer.pak").open_archive("x.pk3")) == FILES
    with pakkit.open("outer.pak").open("x.pk3") as inner:
        assert contents_of(pakkit.open(inner)) == FILES
        assert zipfile.ZipFile(inner).namelist() == list(FILES)


def test_a_python_file_can_feed_work_on_other_threads() -> None:
    pack = pakkit.open(io.BytesIO(zipped(FILES)))
    assert pack.verify().checksums == len(FILES)
    with pytest.warns(pakkit.PakkitWarning) as caught:
        pack.convert("x.pak")
    assert any("not ASCII" in str(warning.message) for warning in caught)
    assert contents_of(pakkit.open("x.pak")) == FILES


def test_entries_are_chosen_by_name_position_or_entry() -> None:
    pack = pakkit.open(pak((b"A", b"first"), (b"A", b"second"), (b"caf\xe9", b"odd")))
    assert [pack.read(entry) for entry in pack] == [b"first", b"second", b"odd"]
    assert (pack.read("A"), pack.read(1), pack.read(-1)) == (b"first", b"second", b"odd")
    assert (pack[2].name, pack[2].raw_name, pack[2].size) == (r"caf\xE9", b"caf\xe9", 3)
    assert pack.read(pack[2].name) == pack.read(b"caf\xe9") == b"odd"
    assert ("A" in pack, "B" in pack, len(pack)) == (True, False, 3)
    for absent in ("B", 3, -4):
        with pytest.raises(KeyError):
            pack.read(absent)
    with pytest.raises(TypeError, match="not float"):
        pack.read(1.5)  # type: ignore[arg-type]


def test_iteration_reaches_every_entry_of_a_long_list() -> None:
    names = [f"{number}.txt" for number in range(2500)]
    assert pakkit.open(zipped(dict.fromkeys(names, b""))).namelist() == names


def test_an_entry_larger_than_one_stretch_is_read_whole() -> None:
    large = b"so it goes " * 1_600_000
    pack = pakkit.open(zipped({"large": large}))
    assert pack.read("large") == large == pack.open("large").read()


def test_an_open_entry_reads_lines_and_seeks() -> None:
    pack, noise = pakkit.open(zipped(FILES)), FILES["maps/deep/noise.bin"]
    assert list(pack.open("a.cfg")) == [b"\xef\xbb\xbfone\r\n", b"two\r\n"]
    assert pack.read_text("a.cfg") == "one\ntwo\n"
    with pack.open("maps/deep/noise.bin") as file:
        pack.close()
        assert file.read(5) == noise[:5]
        file.seek(-7, io.SEEK_END)
        assert (file.read(), file.read(), file.tell()) == (noise[-7:], b"", len(noise))
        file.seek(100_000)
        assert file.read(3) == noise[100_000:100_003]
    with pytest.raises(ValueError, match="closed"):
        pack.read("a.cfg")


def test_paths_behave_like_pathlib() -> None:
    pack = pakkit.open(zipped(FILES))
    root, noise = pakkit.Path(pack), pack / "maps" / "deep" / "noise.bin"
    assert [child.name for child in root.iterdir()] == ["a.cfg", "maps", "sound"]
    assert (noise.stem, noise.suffix, noise.parent) == ("noise", ".bin", pack / "maps/deep")
    assert (noise.is_file(), noise.is_dir(), noise.parent.is_dir()) == (True, False, True)
    assert not (pack / "absent").exists()
    assert list(root.rglob("*.BIN")) == list(root.glob("maps/*/*")) == [noise]
    assert noise.read_bytes() == FILES[noise.at]
    assert (pack / "a.cfg").open().readlines() == ["one\n", "two\n"]
    assert [entry.name for entry in pack.glob("*.wav")] == ["sound/Größe.wav"]


def test_extraction_stays_in_its_folder_and_overwrites_only_when_told() -> None:
    pack = pakkit.open(pak((b"a.cfg", b"new"), (b"b.wav", b"")))
    assert pack.extract("out", "*.cfg").files == 1
    assert not Path("out/b.wav").exists()
    Path("out/a.cfg").write_text("mine")
    with pytest.raises(pakkit.RefusedError, match="force=True"):
        pack.extract("out")
    assert Path("out/a.cfg").read_text() == "mine"
    pack.extract("out", force=True)
    assert Path("out/a.cfg").read_text() == "new"
    with pytest.raises(pakkit.NotFoundError, match="nothing matches"):
        pack.extract("out", "*.ogg")
    assert pakkit.open(pak((b"../up", b""))).extract("other").files == 1
    assert not Path("up").exists()


def test_damage_is_an_error_on_every_way_of_reading() -> None:
    files = {"bad": b"x" * 200_000 + b"END", "good": b"fine"}
    Path("x.zip").write_bytes(zipped(files, zipfile.ZIP_STORED).replace(b"END", b"AND"))
    pack = pakkit.open("x.zip")
    with pytest.raises(pakkit.DamagedError, match=r"x\.zip::bad") as caught:
        pack.read("bad")
    assert (caught.value.file, caught.value.entry) == ("x.zip", "bad")
    assert pickle.loads(pickle.dumps(caught.value)).entry == "bad"
    with pytest.raises(pakkit.DamagedError):
        pack.open("bad").read()
    with pytest.raises(pakkit.DamagedError), pack.open("bad") as file:
        file.seek(100_000)
        file.read(1)
    with pytest.raises(pakkit.DamagedError):
        pack.extract("out")
    assert (Path("out/good").exists(), Path("out/bad").exists()) == (True, False)
    assert not pack.verify()


def test_a_cut_off_pack_warns_at_the_callers_line() -> None:
    with pytest.warns(pakkit.PakkitWarning) as caught:
        pack = pakkit.open(pak((b"a", b"1"), (b"b", b"2"))[:-10])
    assert (pack.namelist(), caught[0].filename) == (["a"], __file__)
    assert isinstance(pack.problems[0], pakkit.DamagedError)


def test_errors_have_the_class_that_python_code_expects() -> None:
    with pytest.raises(FileNotFoundError, match=r"^absent\.pak"):
        pakkit.open("absent.pak")
    with pytest.raises(pakkit.UnknownFormatError):
        pakkit.open(b"just some text")
    with pytest.raises(pakkit.LimitError, match="max_entries"):
        pakkit.open("sample/id1/pak0.pak", max_entries=3)
    with pytest.raises(TypeError, match="binary file"):
        pakkit.open(io.StringIO("text"))  # type: ignore[arg-type]


def test_formats_are_listed_and_told_by_content() -> None:
    assert pakkit.identify("sample/id1/pak0.pak").format == "quake-pak"
    assert any(each.id == "zip" and each.write for each in pakkit.formats())
