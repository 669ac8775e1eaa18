//! A Doom map is one thing, and a sprite or flat needs its markers, in every command.

use crate::support::{Scratch, by_hand};

const LUMPS: [&str; 5] = ["THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"];

fn map(label: &'static str) -> Vec<&'static str> {
    [&[label][..], &LUMPS].concat()
}

/// An IWAD with two maps and two sprites. Each lump holds its map's label or its own name.
fn with_wad() -> Scratch {
    let mut lumps: Vec<(&[u8], &str)> = Vec::new();
    for label in ["MAP01", "MAP02"] {
        lumps.push((label.as_bytes(), ""));
        lumps.extend(LUMPS.map(|lump| (lump.as_bytes(), label)));
    }
    lumps.extend([
        (&b"S_START"[..], ""),
        (b"TROOA1", "a"),
        (b"TROOB1", "b"),
        (b"S_END", ""),
        (b"LAST", "z"),
    ]);
    let scratch = Scratch::new();
    scratch.write("a.wad", [b"I", &by_hand::wad(&lumps, 0)[1..]].concat());
    scratch
}

#[test]
fn a_maps_name_means_the_whole_map() {
    let scratch = with_wad();
    scratch.run("extract a.wad MAP02 -o out").ok().prints("5 files");
    scratch.run("create again.wad out").ok();
    scratch.run("convert a.wad one.wad MAP02").ok();
    scratch.run("convert a.wad part.wad MAP02/THINGS").ok();
    scratch.write("added.wad", by_hand::wad(&[], 0)).run("add added.wad a.wad::MAP02").ok();
    for wad in ["again.wad", "one.wad", "part.wad", "added.wad"] {
        assert_eq!(scratch.names(wad), map("MAP02"));
        assert!(scratch.read(wad).starts_with(b"PWAD"));
    }
    scratch.run("cat a.wad MAP02").ok().says("takes all 6 entries");
    scratch.run("add a.wad one.wad::MAP02 --as MAP01").ok();
    assert_eq!(scratch.run("cat a.wad MAP01/THINGS").text(), "MAP02");
    assert_eq!(scratch.run("remove a.wad MAP02").ok().stderr, "");
    assert_eq!(scratch.names("a.wad")[..7], [&map("MAP01")[..], &["S_START"]].concat());
    scratch
        .write("a.zip", by_hand::zip(&[]))
        .run("add a.zip a.wad::MAP01")
        .exits(2)
        .says("only work together");
}

#[test]
fn a_sprite_keeps_or_gets_its_markers() {
    let scratch = with_wad();
    scratch.run("convert a.wad one.wad TROOB1").ok();
    assert_eq!(scratch.names("one.wad"), ["S_START", "TROOB1", "S_END"]);
    scratch.write("b.wad", by_hand::wad(&[], 0)).write("MUD", "flat");
    scratch.run("add b.wad a.wad::TROOA1 a.wad::TROOB1").ok();
    scratch.run("add b.wad MUD --as flats/").ok();
    assert_eq!(
        scratch.names("b.wad"),
        ["SS_START", "TROOA1", "TROOB1", "SS_END", "FF_START", "MUD", "F_END"]
    );
    scratch
        .write("new/POSSA1", "1")
        .write("new/POSSB1", "2")
        .run("add a.wad new --as sprites/")
        .ok();
    assert_eq!(scratch.names("a.wad")[14..], ["TROOB1", "POSSA1", "POSSB1", "S_END", "LAST"]);
}

#[test]
fn an_edit_that_breaks_a_map_or_a_range_says_so() {
    let scratch = with_wad();
    scratch
        .run("remove a.wad #6 -n")
        .ok()
        .says("THINGS: this and perhaps further lumps would no longer be part of MAP02");
    scratch
        .run("remove a.wad MAP02/SECTORS -n")
        .ok()
        .says("MAP02: this map would lose 1 of its lumps");
    scratch
        .run("remove a.wad S_END -n")
        .ok()
        .says("LAST: this and perhaps further lumps would become part of sprites");
    scratch
        .run("rename a.wad S_START START -n")
        .ok()
        .says("only one of its _START and _END markers");
    assert_eq!(scratch.run("rename a.wad MAP02 MAP07 -n").ok().stderr, "");
}

#[test]
fn a_bare_lump_name_says_which_map_it_was_taken_for() {
    let scratch = with_wad();
    scratch
        .write("THINGS", "new")
        .run("add a.wad THINGS")
        .ok()
        .says("it was taken for MAP02/THINGS");
    assert_eq!(scratch.run("add a.wad THINGS --as MAP01/THINGS").ok().stderr, "");
}

#[test]
fn maps_become_folders_in_a_zip_and_come_back() {
    let scratch = with_wad();
    scratch.run("convert a.wad a.zip --lossy").ok().says("they become folders");
    assert_eq!(scratch.run("cat a.zip MAP01/THINGS").ok().text(), "MAP01");
    scratch.run("diff a.wad a.zip").ok();
    scratch.run("convert a.zip back.wad").ok();
    assert_eq!(scratch.table("back.wad"), scratch.table("a.wad"));
}

#[test]
fn a_png_is_stored_with_a_warning() {
    let scratch = with_wad();
    scratch
        .write("LAST", b"\x89PNG\r\n\x1a\n")
        .run("add a.wad LAST")
        .ok()
        .says("only some ports read a PNG");
}

#[test]
fn a_compressed_lump_is_decoded_and_saved_plain() {
    let scratch = Scratch::new();
    let mut wad = by_hand::wad(
        &[(b"\xCDAPINFO", "\0ABCDEFGH\x03\0\x7F\0\0"), (b"\xCDIR", "a Russian name")],
        0,
    );
    let size = wad.len() - 28;
    wad[size] = 24;
    scratch.write("a.wad", wad).write("NEW", "");
    for _ in 0..2 {
        assert_eq!(scratch.run("cat a.wad MAPINFO").ok().text(), "ABCDEFGH".repeat(3));
        assert_eq!(scratch.run(r"cat a.wad \xCDIR").ok().text(), "a Russian name");
        scratch.run("add a.wad NEW").ok();
    }
}
