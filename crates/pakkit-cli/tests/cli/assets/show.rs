use serde_json::json;

use super::{doom_picture, doom_sound, doom_wad, picture, sprite};
use crate::support::Scratch;

#[test]
fn a_sprite_is_described_loose_as_an_entry_and_nested_without_its_palette() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("outer")).unwrap();
    scratch
        .write("in/flame.spr", sprite())
        .write("in/other", "x")
        .run("create outer/in.pak in")
        .ok();
    scratch.run("create outer.zip outer").ok();
    for source in
        ["in/flame.spr", "in flame.spr", "outer/in.pak::flame.spr", "outer.zip::in.pak #0"]
    {
        let shown = scratch.run(&format!("show {source} --json")).ok().says("--palette").json();
        assert_eq!(
            (&shown["format"], &shown["cycles"]),
            (&json!("quake-sprite"), &json!([[0, 1, 2]]))
        );
        let frame = ["width", "height", "origin_x", "origin_y"].map(|key| &shown["frames"][2][key]);
        assert_eq!(frame, [2, 1, 3, 1]);
    }
    scratch.run("show in/flame.spr").ok().prints("Quake sprite").prints("Cycle 0: 0 1 2");
}

#[test]
fn lumps_are_told_by_namespace_and_content() {
    let lumps: [(&str, &[u8]); 6] = [
        ("DSPOP", &doom_sound()),
        ("ANYTHING", &doom_picture()),
        ("BLOB", &[0; 4096]),
        ("FF_START", b""),
        ("FLOOR", &[0; 4096]),
        ("F_END", b""),
    ];
    let scratch = Scratch::new();
    scratch.write("a.wad", doom_wad("PWAD", &lumps));
    let rows = scratch
        .run("identify a.wad::DSPOP a.wad::ANYTHING a.wad::BLOB a.wad::FLOOR --json")
        .exits(1)
        .json();
    let formats: Vec<_> =
        rows.as_array().unwrap().iter().map(|row| row["format"].as_str()).collect();
    assert_eq!(formats, [Some("doom-sound"), Some("doom-picture"), None, Some("doom-flat")]);
    scratch.run("show a.wad dspop").ok().prints("20 samples at 11025 Hz");
    scratch.run("show a.wad BLOB").exits(2).says("a.wad::BLOB: this is no asset");
    scratch.run("show a.wad").exits(2).says("name the one to show");
}

#[test]
fn damage_and_limits_are_named() {
    let scratch = Scratch::new();
    scratch.write("cut.spr", &sprite()[..50]).write("noise", [0, 1, 2]).write("a.lmp", picture(0));
    scratch.write("huge.tga", [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 0]);
    scratch
        .run("show cut.spr")
        .exits(2)
        .says("cut.spr at 0x30: the file ends before the end of a frame");
    scratch.run("show huge.tga").exits(2).says("65535x65535 is past the limit of 16384");
    scratch.run("show noise").exits(2).says("noise: this matches no known format");
    scratch.run("export noise -o out").exits(2).says("noise: this matches no known format");
    scratch.run("show a.lmp entry").exits(2).says("not an archive");
    scratch.run("show missing.bam").exits(2).says("missing.bam");
}

#[test]
fn a_name_inside_an_asset_stays_text() {
    let texture =
        [&b"\x1b[2Jwall\0\0\0\0\0\0\0\0"[..], &super::longs(&[8, 8, 40, 104, 120, 124]), &[0; 85]]
            .concat();
    let scratch = Scratch::new();
    let run = scratch.write("wall.mip", texture).run("show wall.mip").ok().prints("[2Jwall");
    assert!(!run.stdout.contains(&0x1B));
}

#[test]
fn formats_lists_assets_and_documents() {
    let listed = Scratch::new().run("formats --json").ok().json();
    for id in [
        "mm-sprite",
        "bam",
        "zx-screen",
        "doom-picture",
        "sok",
        "slc",
        "xsb",
        "baba-save",
        "sbvj01",
    ] {
        assert!(listed.as_array().unwrap().iter().any(|format| format["id"] == id), "{id}");
    }
}

#[test]
fn documents_are_identified_shown_and_exported() {
    let scratch = Scratch::new();
    scratch
        .write("in/tiny.sok", "#####\n#@$.#\n#####\n\nSolution\nR\n")
        .write("in/saves/0ba.ba", "[baba]\n0level=3\n");
    scratch
        .write("in/readme.txt", "A level looks like this:\n".repeat(30) + "#####\n#@$.#\n#####\n")
        .run("create in.zip in")
        .ok();
    scratch
        .run("identify in/tiny.sok in.zip::saves/0ba.ba")
        .ok()
        .prints("sok (")
        .prints("baba-save (");
    for (source, format) in
        [("in/tiny.sok", "sok"), ("in.zip tiny.sok", "sok"), ("in/saves", "baba-save")]
    {
        assert_eq!(scratch.run(&format!("show {source} --json")).ok().json()["format"], format);
    }
    scratch.run("export in.zip --to gif -o out").ok();
    let paths = super::exported(&scratch);
    assert!(paths[1].starts_with("saves/0ba/") && paths[1].ends_with(".json"), "{paths:?}");
    assert_eq!(
        [&paths[..1], &paths[2..]].concat(),
        ["readme.txt", "tiny/001-solution-1.gif", "tiny/001.png"]
    );
    scratch
        .write("bad.slc", "<SokobanLevels><Level")
        .run("export bad.slc -o out")
        .exits(2)
        .says("error: bad.slc:");
}
