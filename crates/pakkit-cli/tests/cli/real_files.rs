//! Other people's files: the corpus, Freedoom and OpenArena.

use crate::support::{Scratch, corpus_files};

pub const FREEDOOM: &str = "/usr/share/games/doom/freedoom2.wad";
const OPENARENA: &str = "/usr/share/games/openarena/baseoa/pak0.pk3";

#[test]
#[ignore = "needs the corpus"]
fn the_pak_and_wad_corpus_matches_and_survives_a_round_trip() {
    let folders = [
        ("pak", "quake-pak"),
        ("pak-hrot", "hrot-pak"),
        ("pak-daikatana", "daikatana-pak"),
        ("wad-doom", "doom-wad"),
        ("wad2", "wad2"),
        ("wad3", "wad3"),
    ];
    for (folder, format) in folders {
        for (file, expected) in corpus_files(folder) {
            let scratch = Scratch::new();
            scratch.write("x.bin", std::fs::read(&file).unwrap());
            assert_eq!(scratch.run("identify x.bin --json").ok().json()[0]["format"], format);
            assert_eq!(scratch.table("x.bin"), expected, "{file:?}");
            let copy = format!("copy.{}", &folder[..3]);
            scratch.run("extract x.bin -o out").ok();
            scratch.run(&format!("create {copy} out")).ok();
            assert_eq!(scratch.table(&copy), expected, "{file:?}");
            scratch.run(&format!("diff x.bin {copy}")).ok();
        }
    }
}

#[test]
#[ignore = "needs Debian's freedoom"]
fn freedoom_survives_extract_then_create() {
    let scratch = Scratch::new();
    let names = scratch.names(FREEDOOM);
    assert_eq!((names.len(), names.iter().filter(|name| *name == "THINGS").count()), (3649, 32));
    scratch.run(&format!("extract {FREEDOOM} -o out")).ok();
    scratch.run("create copy.wad out").ok();
    let listing = |wad: &str| scratch.run(&format!("list {wad} --json --hash sha256")).ok().json();
    assert!(listing("copy.wad") == listing(FREEDOOM));
    assert!(scratch.read("copy.wad").starts_with(b"IWAD"));
}

#[test]
#[ignore = "needs Debian's openarena-data"]
fn openarena_converts_to_pak_and_back_once_its_long_name_is_mended() {
    const LONG: &str = "models/mapobjects/kit89-models/liz-statue/liz-statue.md3";
    let scratch = Scratch::new();
    scratch.write("pak0.pk3", std::fs::read(OPENARENA).unwrap());
    scratch
        .run("convert pak0.pk3 pak0.pak")
        .exits(2)
        .says(&format!("{LONG}: the name has 56 bytes"));
    assert!(!scratch.path("pak0.pak").exists());
    scratch.run(&format!("rename pak0.pk3 {LONG} models/liz.md3")).ok();
    scratch.run("convert pak0.pk3 pak0.pak").ok();
    scratch.run("convert pak0.pak back.pk3").ok();
    let mut expected = scratch.table(OPENARENA);
    expected
        .iter_mut()
        .filter(|row| row[0] == LONG)
        .for_each(|row| row[0] = "models/liz.md3".into());
    assert!(scratch.table("back.pk3") == expected);
    scratch.tool("unzip", ["-tq", "back.pk3"]).ok();
}
