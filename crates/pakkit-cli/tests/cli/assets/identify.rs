//! `identify` on common files, inside archives, and with a format named.

use serde_json::Value;

use super::{doom_picture, doom_wad};
use crate::support::{Run, Scratch, noise};

fn rows(run: Run) -> Vec<String> {
    let row = |row: &Value| format!("{} {}", row["path"], row["format"]).replace('"', "");
    run.json().as_array().unwrap().iter().map(row).collect()
}

#[test]
fn common_pictures_sounds_and_text_are_known() {
    let scratch = Scratch::new();
    scratch.write("a", b"\x89PNG\r\n\x1a\n").write("b", b"RIFF\0\0\0\0WAVE").write("c", b"fLaC\0");
    scratch.write("d", b"\xEF\xBB\xBFbind x\r\n");
    let found = rows(scratch.run("identify a b c d --json").ok());
    assert_eq!(found, ["a png", "b wav", "c flac", "d text"]);
}

fn nested() -> Scratch {
    let scratch = Scratch::new();
    let lumps: [(&str, &[u8]); 3] = [("S_START", b""), ("TROOA1", &doom_picture()), ("S_END", b"")];
    scratch.write("in/a.wad", doom_wad("PWAD", &lumps)).write("in/z.txt", "hello");
    scratch
}

#[test]
fn every_file_inside_is_given_an_address_that_opens_it() {
    let scratch = nested();
    scratch.run("create x.zip in").ok();
    let sprite = "x.zip::a.wad::sprites/TROOA1";
    assert_eq!(
        rows(scratch.run("identify x.zip --recursive --json").ok()),
        [
            "x.zip zip",
            "x.zip::a.wad doom-wad",
            &format!("{sprite} doom-picture"),
            "x.zip::z.txt text"
        ]
    );
    scratch.run(&format!("identify {sprite}")).ok().prints("doom-picture");
    scratch.run("identify in/ -r").ok().prints("in/a.wad::sprites/TROOA1: doom-picture");
}

#[test]
fn a_damaged_or_unknown_file_stops_no_other() {
    let scratch = nested();
    scratch.write("in/b.bin", noise(1, 500));
    scratch
        .run("identify in -r")
        .exits(1)
        .prints("in/b.bin: this matches no")
        .prints("z.txt: text");
    scratch.write("in/c.wad", b"PWAD\x09\0\0\0\x99\0\0\0");
    scratch.run("identify in -r").exits(2).says("c.wad").prints("z.txt: text");
}

#[test]
fn a_named_format_is_tried_instead_of_told() {
    let scratch = nested();
    scratch.run("identify in/a.wad --input-format doom-wad").ok().prints("doom-wad (certain)");
    scratch.run("identify in/a.wad --input-format zip").exits(1).prints("cannot be read as zip");
    scratch.run("identify gone.wad --input-format zip").exits(2);
}
