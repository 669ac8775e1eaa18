use std::collections::BTreeMap;

use super::{patch, tool, with_files};
use crate::support::{Scratch, noise, sha256};

const DIRECTORY: usize = 0x16600;

/// Enough for several sectors of directory, with sizes around a sector's 254 bytes.
fn with_programs(large: usize) -> Scratch {
    let sizes = [1, 253, 254, 255, 508].into_iter().cycle().take(20).chain([large]);
    let file = |(size, at): (usize, usize)| {
        (format!("FILE {at}.{}", ["prg", "seq"][at % 2]), noise(at as u64, size))
    };
    with_files(&sizes.zip(0..).map(file).collect::<BTreeMap<_, _>>())
}

/// Has the `d64` package check the disk, and compares its listing with ours.
#[track_caller]
fn a_peer_agrees(scratch: &Scratch, image: &str) {
    let script = format!(
        "import d64, hashlib, sys
from d64.scripts import d64_fsck
with d64.DiskImage('{image}') as disk:
    for path in disk.iterdir():
        data = path.open().read()
        print(path.name.decode() + '.' + path.entry.file_type.lower(), len(data), hashlib.sha256(data).hexdigest())
sys.argv = ['d64-fsck', '{image}']
d64_fsck.main()"
    );
    let rows: Vec<String> = scratch.table(image).iter().map(|row| row.join(" ")).collect();
    scratch.python(&script).ok().prints(&rows.join("\n"));
}

#[test]
#[ignore = "needs d64 from PyPI"]
fn a_peer_accepts_what_we_make_and_edit() {
    for (image, large) in [("x.d64", 150_000), ("x.d71", 300_000), ("x.d81", 700_000)] {
        let scratch = with_programs(large);
        scratch.run(&format!("create {image} in --set d64.label=DEMO --set d64.id=AB")).ok();
        scratch.run(&format!("diff {image} in")).ok();
        a_peer_agrees(&scratch, image);
        scratch.run_with(["remove", image, "FILE 3.seq"]).ok();
        scratch.run_with(["rename", image, "FILE 4.prg", "OTHER.usr"]).ok();
        scratch.write("file 0.prg", noise(50, 3000)).run_with(["add", image, "file 0.prg"]).ok();
        assert_eq!(scratch.table(image)[0], ["FILE 0.prg", "3000", &sha256(&noise(50, 3000))]);
        a_peer_agrees(&scratch, image);
    }
}

#[test]
#[ignore = "needs d64 from PyPI"]
fn a_relative_file_gets_its_side_sectors() {
    let scratch = with_programs(1);
    scratch.write("DATA.rel", noise(1, 40_000)).run("create x.d64 in").ok();
    scratch.run("add x.d64 DATA.rel").exits(2).says("d64.record_length");
    scratch.run("add x.d64 DATA.rel --attribute d64.record_length=100").ok();
    a_peer_agrees(&scratch, "x.d64");
    scratch.run("remove x.d64 DATA.rel").ok();
    a_peer_agrees(&scratch, "x.d64");
}

#[test]
#[ignore = "needs cc1541"]
fn the_disks_of_another_tool_are_read_and_edited() {
    for (options, image, size) in [
        ("-4", "x.d64", 180_000),
        ("-5", "x.d64", 180_000),
        ("", "x.d71", 300_000),
        ("", "x.d81", 700_000),
    ] {
        let scratch = Scratch::new();
        scratch.write("large", noise(1, size)).write("NEW.prg", noise(2, 9000));
        tool(&scratch, &format!("cc1541 {options} -f game -w large {image}"));
        scratch.run(&format!("add {image} NEW.prg")).ok();
        let expected = [("GAME.prg", noise(1, size)), ("NEW.prg", noise(2, 9000))];
        for (name, contents) in expected {
            assert!(scratch.run(&format!("cat {image} {name}")).ok().stdout == contents, "{image}");
        }
        tool(&scratch, &format!("cc1541 {options} {image}")).prints("\"new\"");
    }
}

#[test]
fn a_new_name_is_put_in_capitals_and_given_a_type() {
    let scratch = Scratch::new();
    scratch.write("in/game", "code").write("in/notes.SEQ", "text");
    scratch.run("create x.d64 in").ok().says("GAME.prg").says("NOTES.seq");
    scratch.run("add x.d64 in/game --as GAME.usr").exits(2).says("cannot tell this from GAME.prg");
    scratch.run("convert x.d64 x.d81").ok();
    assert_eq!(scratch.names("x.d81"), ["GAME.prg", "NOTES.seq"]);
}

#[test]
fn a_full_disk_and_a_full_directory_are_refused() {
    let scratch = Scratch::new();
    scratch.write("in/A.prg", vec![1; 664 * 254]).run("create x.d64 in").ok();
    scratch.write("in/B.prg", "1").run("create y.d64 in").exits(2).says("665 blocks");
    scratch.run("create y.d64 in --set d64.tracks=40").ok();
    (0..145).for_each(|at| _ = scratch.write(format!("many/{at}.prg"), "1"));
    scratch.run("create z.d64 many").exits(2).says("holds 144");
}

#[test]
fn loops_and_unreadable_sectors_break_only_their_files() {
    const FIRST_OF_TRACK_17: usize = 16 * 21;
    let scratch = Scratch::new();
    scratch.write("in/A.prg", "one").write("in/B.prg", "two").run("create x.d64 in").ok();
    let mut codes = vec![1; 683];
    codes[FIRST_OF_TRACK_17] = 5;
    scratch.write("bad.d64", [scratch.read("x.d64"), codes].concat());
    patch(&scratch, "x.d64", FIRST_OF_TRACK_17 * 256, &[17, 0]);
    for (image, cause) in [("x.d64", "twice"), ("bad.d64", "could not be read")] {
        scratch.run(&format!("verify {image}")).exits(1);
        scratch.run(&format!("cat {image} A.prg")).exits(2).says(cause);
        scratch.run(&format!("cat {image} B.prg")).ok().prints("two");
    }
    patch(&scratch, "bad.d64", DIRECTORY, &[18, 1]);
    scratch.run("list bad.d64").says("twice").prints("B.prg");
}

#[test]
fn an_edit_spares_files_that_the_map_calls_free_and_speaks_of_other_data() {
    const TRACK_17: usize = 16 * 21 * 256;
    let scratch = Scratch::new();
    scratch.write("in/A.prg", "one").write("B.prg", noise(1, 9000)).run("create x.d64 in").ok();
    patch(&scratch, "x.d64", DIRECTORY - 256 + 4 * 17, &[21, 0xFF, 0xFF, 0x1F]);
    patch(&scratch, "x.d64", TRACK_17 + 256, b"data of a track loader");
    scratch.run("add x.d64 B.prg").ok().says("marked as free but hold data");
    scratch.run("cat x.d64 A.prg").ok().prints("one");
}

#[test]
fn a_file_without_a_type_replaces_the_program_of_its_name() {
    let scratch = Scratch::new();
    scratch.write("in/game", "old").write("in/z", "last").run("create x.d64 in").ok();
    scratch.write("game", "new").run("add x.d64 game").ok();
    assert_eq!(scratch.names("x.d64"), ["GAME.prg", "Z.prg"]);
    scratch.run("cat x.d64 GAME.prg").ok().prints("new");
}

#[test]
fn a_file_of_geos_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("in/A.usr", "index").run("create x.d64 in").ok();
    patch(&scratch, "x.d64", DIRECTORY + 21, &[1, 0, 1, 6]);
    patch(&scratch, "x.d64", 0, &[0, 0xFF, 3, 21]);
    scratch.run("cat x.d64 A.usr").exits(2).says("GEOS");
    scratch.run("remove x.d64 A.usr").exits(2).says("GEOS");
}
