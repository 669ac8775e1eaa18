import tarfile
from pathlib import Path

import pytest
from by_hand import pak, unzipped, zipped

import pakkit


@pytest.fixture(autouse=True)
def folder_and_pack(scratch: None) -> None:
    Path("mod/maps").mkdir(parents=True)
    Path("mod/a.cfg").write_text("a")
    Path("mod/maps/b.bak").write_text("b")
    Path("old.pk3").write_bytes(zipped({"one": b"1", "two": b"2", "three": b"3"}))


def test_a_folder_is_packed_for_other_readers() -> None:
    saved = pakkit.create("x.pk3", "mod")
    assert (saved.format, saved.size) == ("zip", Path("x.pk3").stat().st_size)
    assert unzipped("x.pk3") == {"a.cfg": b"a", "maps/b.bak": b"b"}
    pakkit.create(Path("x.tar"), Path("mod"), exclude="*.bak")
    with tarfile.open("x.tar") as archive:
        assert [member.name for member in archive if member.isfile()] == ["a.cfg"]


def test_a_pack_is_replaced_only_when_told() -> None:
    with pytest.raises(pakkit.RefusedError, match="force=True") as caught:
        pakkit.create("old.pk3", "mod")
    assert (caught.value.remedy, len(unzipped("old.pk3"))) == ("force", 3)
    pakkit.create("old.pk3", "mod", force=True)
    assert len(unzipped("old.pk3")) == 2
    with pytest.raises(pakkit.NotFoundError, match="name the archive first"):
        pakkit.create("mod", "old.pk3")


def test_a_new_pack_takes_bytes_text_files_folders_and_entries() -> None:
    with pakkit.new("x.pk3") as draft:
        draft.write("text", "ä")
        draft.write("bytes", bytearray(b"\0"))
        draft.add("mod/a.cfg")
        draft.add("mod/maps", "levels")
        draft.copy(pakkit.open("old.pk3"), "two", "2")
    assert unzipped("x.pk3") == {
        "text": "ä".encode(),
        "bytes": b"\0",
        "a.cfg": b"a",
        "levels/b.bak": b"b",
        "2": b"2",
    }


def test_edits_are_saved_together_at_the_end_of_the_block() -> None:
    with pakkit.edit("old.pk3") as draft:
        draft.write("one", b"new")
        draft.remove("two")
        draft.rename("three", "3")
        assert (draft.namelist(), len(unzipped("old.pk3"))) == (["one", "3"], 3)
    assert unzipped("old.pk3") == {"one": b"new", "3": b"3"}


def test_an_exception_in_the_block_saves_nothing() -> None:
    before = Path("old.pk3").read_bytes()
    with pytest.raises(pakkit.NotFoundError, match="absent"), pakkit.edit("old.pk3") as draft:
        draft.write("one", b"new")
        draft.remove("two", "absent")
    assert Path("old.pk3").read_bytes() == before


def test_a_pack_inside_another_is_edited_in_place() -> None:
    Path("outer.pk3").write_bytes(zipped({"in.pak": pak((b"a", b"old"))}))
    with pakkit.edit("outer.pk3::in.pak") as draft:
        draft.write("a", b"new")
    assert unzipped("outer.pk3") == {"in.pak": pak((b"a", b"new"))}


def test_a_refused_draft_can_be_mended() -> None:
    draft, long_name = pakkit.new("x.pak"), "n" * 60
    draft.write(long_name, b"1")
    assert [(each.severity, each.entry) for each in draft.notices()] == [("violation", long_name)]
    with pytest.raises(pakkit.RefusedError):
        draft.save()
    draft.rename(long_name, "n")
    draft.save()
    assert Path("x.pak").read_bytes() == pak((b"n", b"1"))


def test_a_pack_that_another_program_changed_is_not_overwritten() -> None:
    draft, theirs = pakkit.edit("old.pk3"), zipped({"theirs": b"work"})
    draft.write("one", b"new")
    Path("old.pk3").write_bytes(theirs)
    with pytest.raises(pakkit.ChangedError):
        draft.save()
    assert Path("old.pk3").read_bytes() == theirs


def test_a_diff_names_the_changes_and_writes_a_patch() -> None:
    difference = pakkit.diff("old.pk3", zipped({"one": b"I", "2": b"2", "three": b"3"}))
    assert (difference.added, difference.removed) == (["2"], ["two"])
    assert (difference.changed, difference.moved) == (["one"], [("two", "2")])
    assert not pakkit.diff("old.pk3", pakkit.open("old.pk3"))
    pakkit.diff("old.pk3", zipped({"one": b"I", "two": b"2", "three": b"3"})).write_patch("p.pk3")
    assert unzipped("p.pk3") == {"one": b"I"}
