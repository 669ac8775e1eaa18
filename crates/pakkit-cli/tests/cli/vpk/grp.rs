//! Build GRP.

use std::fs;

use super::assert_holds;
use crate::support::{Scratch, corpus_files, noise};

fn duke() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in/TILES000.ART", noise(1, 70_000)).write("in/GAME.CON", "123456789");
    scratch.write("in/EMPTY", "").run("create duke.grp in").ok();
    scratch
}

#[test]
fn a_name_may_fill_its_field_but_not_more() {
    let scratch = duke();
    assert_holds(&scratch, "duke.grp", "in");
    scratch.run("rename duke.grp EMPTY TILES0000.ART").exits(2).says("allows 12");
}

#[test]
fn a_name_in_another_letter_case_replaces_the_entry() {
    let scratch = duke();
    scratch.write("in/GAME.CON", "new").run("add duke.grp in/GAME.CON --as game.con").ok();
    assert_holds(&scratch, "duke.grp", "in");
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_and_repacks_to_the_same_bytes() {
    for (file, expected) in corpus_files("grp") {
        let scratch = Scratch::new();
        scratch.write("x.bin", fs::read(&file).unwrap());
        assert_eq!(scratch.run("identify x.bin --json").ok().json()[0]["format"], "grp");
        assert_eq!(scratch.table("x.bin"), expected);
        scratch.run("extract x.bin -o out").ok();
        scratch.run("create new.grp out").ok();
        assert_eq!(scratch.read("new.grp"), scratch.read("x.bin"));
    }
}

#[test]
#[ignore = "needs vgio from PyPI, and test_physfs"]
fn peers_read_what_we_write() {
    let scratch = duke();
    let script = r#"
import pathlib, vgio.duke3d.grp
theirs = vgio.duke3d.grp.GrpFile("duke.grp")
files = {path.name: path.read_bytes() for path in pathlib.Path("in").iterdir()}
assert {name: theirs.read(name) for name in theirs.namelist()} == files
"#;
    scratch.python(script).ok();
    let session = r"printf 'mount duke.grp / 1\ncrc32 GAME.CON\nquit\n' | test_physfs";
    scratch.tool("sh", ["-c", session]).ok().prints("CBF43926");
}
