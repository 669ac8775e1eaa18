//! Files that the games read, although they bend their format.

use super::{colours, doom_picture, doom_wad, exported, longs, texture, texture_wad};
use crate::support::Scratch;

fn size_of(scratch: &Scratch, line: &str) -> (u64, u64) {
    let frame = &scratch.run(&format!("show --json {line}")).ok().json()["frames"][0];
    (frame["width"].as_u64().unwrap(), frame["height"].as_u64().unwrap())
}

#[test]
fn a_lump_of_64000_bytes_is_a_screen_unless_it_is_something_else() {
    let (scratch, text) = (Scratch::new(), "word ".repeat(12_800));
    let picture = [doom_picture(), vec![0; 63_982]].concat();
    let lumps: [(&str, &[u8]); 4] = [
        ("MYSCREEN", &[3; 64_000]),
        ("AUTOPAGE", &[3; 50_560]),
        ("CREDIT", &picture),
        ("STORY", text.as_bytes()),
    ];
    scratch.write("a.wad", doom_wad("PWAD", &lumps));
    let sizes =
        ["MYSCREEN", "AUTOPAGE", "CREDIT"].map(|name| size_of(&scratch, &format!("a.wad {name}")));
    assert_eq!(sizes, [(320, 200), (320, 158), (1, 1)]);
    scratch.run("identify a.wad::STORY").ok().prints("text");
}

#[test]
fn lumps_before_a_lone_end_marker_are_flats() {
    let scratch = Scratch::new();
    let lumps: [(&str, &[u8]); 4] =
        [("PLAYPAL", &colours()), ("MUD", &[1; 4096]), ("F_END", b""), ("AFTER", &[1; 4096])];
    scratch.write("a.wad", doom_wad("PWAD", &lumps)).run("export a.wad MUD AFTER -o out").ok();
    assert_eq!(exported(&scratch), ["MUD.png"]);
}

#[test]
fn a_flat_with_spare_bytes_is_read_as_the_engine_draws_it() {
    let scratch = Scratch::new();
    let lumps: [(&str, &[u8]); 3] = [("F_START", b""), ("MUD", &[1; 4100]), ("F_END", b"")];
    assert_eq!(size_of(scratch.write("a.wad", doom_wad("PWAD", &lumps)), "a.wad MUD"), (64, 64));
}

#[test]
fn a_sound_without_a_rate_plays_at_the_usual_one() {
    let (scratch, sound) = (Scratch::new(), [&[3, 0, 0, 0, 52, 0, 0, 0][..], &[128; 52]].concat());
    scratch.write("a.wad", doom_wad("PWAD", &[("DSPOP", &sound)]));
    scratch.run("show a.wad DSPOP").ok().prints("11025 Hz");
}

#[test]
fn the_count_before_a_textures_palette_may_be_wrong() {
    let (scratch, lump) = (Scratch::new(), [texture("moss", 1), vec![0, 0], colours()].concat());
    scratch.write("a.wad", texture_wad("WAD3", &[("moss", 0x43, &lump)]));
    assert_eq!(size_of(&scratch, "a.wad moss"), (16, 16));
}

#[test]
fn a_list_of_textures_is_a_set_of_named_frames() {
    let scratch = Scratch::new();
    let list =
        [longs(&[1, 8]), b"WALL\0\0\0\0".into(), longs(&[0, 0x10001, 0]), vec![0, 0]].concat();
    scratch.write("a.wad", doom_wad("PWAD", &[("TEXTURE1", &list)]));
    let shown = scratch.run("show a.wad TEXTURE1 --json").ok().json();
    assert_eq!((&shown["set"], &shown["frames"][0]["name"]), (&true.into(), &"WALL".into()));
}
