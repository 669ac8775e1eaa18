//! `.pkit` packs through the command, and against their specification.

use std::fs;
use std::path::PathBuf;

use crate::support::{Scratch, noise, repository};

fn golden(name: &str) -> PathBuf {
    repository().join("crates/pkit/tests/golden").join(name)
}

/// Small and large files, some that compress and some that do not.
fn assets() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("assets/noise.bin", noise(1, 70_000)).write("assets/empty", "");
    scratch.write("assets/звук/音.txt", "text ".repeat(200_000));
    for number in 0..200 {
        scratch
            .write(format!("assets/Maps/{number}.map"), format!("level {number}\n").repeat(number));
    }
    scratch
}

fn position_of(bytes: &[u8], part: &[u8]) -> usize {
    bytes.windows(part.len()).position(|window| window == part).unwrap()
}

fn flip(scratch: &Scratch, pack: &str, part: &[u8]) {
    let mut bytes = scratch.read(pack);
    let at = position_of(&bytes, part);
    bytes[at] ^= 1;
    scratch.write(pack, bytes);
}

#[test]
fn the_example_of_the_specification_is_what_we_write() {
    let page = fs::read_to_string(repository().join("docs/pkit-format.md")).unwrap();
    let mut shown = Vec::new();
    for line in page.lines().skip_while(|line| *line != "```hex").skip(1) {
        let Some((numbers, _)) = line.split_once('|') else { break };
        let mut numbers =
            numbers.split_whitespace().map(|hex| u8::from_str_radix(hex, 16).unwrap());
        assert_eq!(numbers.next(), Some(shown.len() as u8), "{line}");
        shown.extend(numbers);
    }
    let scratch = Scratch::new();
    scratch.write("files/hi.txt", "hello").write("files/maps/1", "#".repeat(40));
    scratch.run("create example.pkit files").ok();
    assert_eq!(shown, scratch.read("example.pkit"));
    assert_eq!(shown, fs::read(golden("example.pkit")).unwrap());
}

#[test]
fn the_golden_packs_verify_and_agree() {
    let scratch = Scratch::new();
    for name in ["v1-lz4.pkit", "v1-zstd.pkit", "v1-appended.pkit"] {
        fs::copy(golden(name), scratch.path(name)).unwrap();
        scratch.run(&format!("verify {name}")).ok().prints("passed (28 checksums");
        assert_eq!(scratch.table(name), scratch.table("v1-lz4.pkit"));
    }
}

#[test]
fn every_method_round_trips_and_builds_the_same_bytes_on_any_threads() {
    let scratch = assets();
    // Above this size an entry is compressed in stretches and read as a stream.
    scratch.write("assets/large.txt", noise(2, 1000).repeat(17_000));
    for method in ["store", "lz4", "zstd"] {
        for (pack, threads) in [("a", 1), ("b", 3)] {
            let flags = format!("--force --compression {method} --threads {threads}");
            scratch.run(&format!("create {pack}.pkit assets {flags}")).ok();
        }
        assert!(scratch.read("a.pkit") == scratch.read("b.pkit"), "{method}");
        assert_eq!(scratch.read("a.pkit").len() < 1 << 20, method != "store");
        scratch.run(&format!("extract a.pkit -o {method}")).ok();
        let mut files = scratch.files(method);
        files.remove(".pakkit-manifest");
        assert!(files == scratch.files("assets"), "{method}");
    }
}

#[test]
fn what_barely_compresses_is_stored() {
    let (scratch, contents) = (Scratch::new(), [noise(1, 20_000), vec![0; 600]].concat());
    scratch.write("files/photo", &contents).run("create a.pkit files").ok();
    position_of(&scratch.read("a.pkit"), &contents);
}

#[test]
fn contents_are_aligned_as_chosen_and_stay_so() {
    let scratch = Scratch::new();
    scratch.write("files/a", "first").write("files/b", "second").write("c", "third");
    scratch.run("create a.pkit files --align 4096").ok();
    scratch.run("remove a.pkit a").ok();
    scratch.run("add a.pkit c --append").ok();
    for contents in ["second", "third"] {
        assert_eq!(position_of(&scratch.read("a.pkit"), contents.as_bytes()) % 4096, 0);
    }
    scratch.run("create b.pkit files --align 24").exits(2).says("no power of two");
    scratch.run("create b.pkit files --align 8192").exits(2).says("1 to 4096");
    scratch.run("create b.pkit files").ok();
    let before = scratch.read("b.pkit");
    scratch.run("add b.pkit c --append --align 4096").exits(2).says("without --append");
    assert_eq!(scratch.read("b.pkit"), before);
}

#[test]
fn identical_contents_are_stored_once_and_equal_checksums_are_not_enough() {
    let (scratch, large) = (Scratch::new(), noise(1, 400_000));
    let forged =
        [b"abcd", b"wxyz"].map(|bytes| [*bytes, crc32fast::hash(bytes).to_le_bytes()].concat());
    assert_eq!(crc32fast::hash(&forged[0]), crc32fast::hash(&forged[1]));
    for copy in ["a", "b", "c"] {
        scratch.write(format!("files/{copy}/large"), &large);
        scratch
            .write(format!("files/{copy}/0"), &forged[0])
            .write(format!("files/{copy}/1"), &forged[1]);
    }
    scratch.run("create a.pkit files").ok();
    assert_eq!(scratch.table("a.pkit"), scratch.table("files"));
    scratch.run("verify a.pkit").ok().prints("6 entries share bytes");

    scratch.run("add a.pkit files/a/large --as 0first --append").ok();
    scratch.run("add a.pkit files/a/large --as last").ok();
    scratch.run("remove a.pkit a/large").ok();
    assert!(scratch.read("a.pkit").len() < 402_000);
    assert!(scratch.run("cat a.pkit last").ok().stdout == large);
}

#[test]
fn an_append_changes_only_the_header_and_reads_no_old_contents() {
    let scratch = Scratch::new();
    scratch.write("files/a", "alpha").write("files/b", "bravo").write("new", "delta");
    scratch.run("create a.pkit files").ok();
    flip(&scratch, "a.pkit", b"alpha");
    let before = scratch.read("a.pkit");
    scratch.run("add a.pkit new --as b --append").ok();
    assert_eq!(scratch.read("a.pkit")[48..before.len()], before[48..]);
    scratch.run("cat a.pkit b").ok().prints("delta");
    scratch.run("cat a.pkit a").exits(2).says("checksum");
}

#[test]
fn cat_reads_no_record_but_those_on_its_way() {
    let scratch = assets();
    scratch.run("create a.pkit assets").ok();
    flip(&scratch, "a.pkit", b"Maps/7.map");
    for spelling in ["Maps/9.map", "maps/9.MAP", r"./Maps\9.map", r"\x4Daps/9.map"] {
        scratch.run(&format!("cat a.pkit {spelling}")).ok().prints("level 9");
    }
    scratch.run("cat a.pkit absent").exits(2).says("no entry named");
    scratch.run("cat a.pkit Maps/7.map").exits(2).says("directory is damaged");
    scratch.run("verify a.pkit").exits(1).prints("hides 1 of 203 entries");
    scratch.run("remove a.pkit empty").exits(2).says("--lossy");
}

#[test]
fn a_damaged_table_fails_verification_and_can_be_rebuilt() {
    let scratch = assets();
    scratch.run("create a.pkit assets").ok();
    let mut bytes = scratch.read("a.pkit");
    bytes[48] ^= 1;
    scratch.write("a.pkit", bytes).run("verify a.pkit").exits(1).prints("fails its checksum");
    scratch.run("convert a.pkit b.pkit --lossy").ok();
    assert_eq!(scratch.table("b.pkit"), scratch.table("assets"));
}

#[test]
#[ignore = "needs Python, and the lz4 and zstd commands"]
fn a_reader_that_follows_the_specification_agrees() {
    let scratch = assets();
    scratch.write("assets/large.txt", noise(2, 1000).repeat(17_000)).write("new", "new");
    let reader = repository().join("crates/pkit/examples/read_pkit.py");
    for method in ["store", "lz4", "zstd"] {
        scratch.run(&format!("create a.pkit assets --force --compression {method}")).ok();
        for name in ["maps/1.map", r"./MAPS\2.MAP"] {
            scratch.run(&format!("add a.pkit new --as {name} --append")).ok();
        }
        let listing = scratch.tool("python3", [reader.as_os_str(), "a.pkit".as_ref()]).ok().text();
        let rows: Vec<Vec<&str>> = listing.lines().map(|line| line.split('\t').collect()).collect();
        assert_eq!(rows, scratch.table("a.pkit"));
    }
    let read = |pack: &str, name: &str| {
        scratch.tool("python3", [reader.as_os_str(), golden(pack).as_os_str(), name.as_ref()])
    };
    read("v1-after-program.pkit", "hi.txt").ok().prints("hello");
    read("v1-removals.pkit", "new.txt").ok().prints("new");
    read("v1-removals.pkit", "maps/1").exits(1).says("removes this name");
}

fn attribute(scratch: &Scratch, pack: &str, key: &str) -> serde_json::Value {
    scratch.run(&format!("list {pack} --json")).ok().json()["attributes"][key].take()
}

#[test]
fn the_golden_patch_keeps_its_removals_through_a_folder_and_an_edit() {
    let scratch = Scratch::new();
    scratch.write("patch.pkit", fs::read(golden("v1-removals.pkit")).unwrap());
    scratch.run("verify patch.pkit").ok();
    scratch.run("cat patch.pkit maps/1").exits(2).says("no entry named");
    scratch.run("extract patch.pkit -o out").ok();
    scratch.run("create again.pkit out").ok();
    assert_eq!(scratch.read("again.pkit"), scratch.read("patch.pkit"));
    scratch.run("convert patch.pkit patch.zip").exits(2).says("pkit.removed");

    scratch.run("add patch.pkit out/new.txt --as a|b --append").ok();
    assert_eq!(attribute(&scratch, "patch.pkit", "pkit.removed"), "maps/1");
    scratch.run("verify patch.pkit").ok();
}

#[test]
fn a_patch_removes_what_the_new_version_lacks_and_only_then_needs_a_new_reader() {
    const FEATURES_AT: usize = 12;
    let scratch = Scratch::new();
    scratch.write("v1/same", "1").write("v1/maps/gone", "2");
    scratch.write("v2/same", "1").write("v2/new", "3");
    scratch.run("diff v1 v2 --patch patch.pkit").exits(1).says("0.1.1 or later");
    assert_eq!(scratch.names("patch.pkit"), ["new"]);
    assert_eq!(attribute(&scratch, "patch.pkit", "pkit.removed"), "maps/gone");
    assert_eq!(scratch.read("patch.pkit")[FEATURES_AT], 1);
    scratch.run("diff v1 v2 --patch patch.zip").exits(1).says("cannot remove");

    scratch.run("convert patch.pkit plain.pkit --set pkit.removed=").ok();
    scratch.write("v2/maps/gone", "2").run("diff v1 v2 --patch adds.pkit").exits(1);
    assert_eq!(scratch.read("plain.pkit"), scratch.read("adds.pkit"));
    assert_eq!(scratch.read("adds.pkit")[FEATURES_AT], 0);
}

const SCRIPT: &str = "#!/bin/sh\necho Moonlit\nexit\n";

#[test]
fn embedding_writes_the_golden_file_and_an_edit_keeps_the_program() {
    let (scratch, example) = (Scratch::new(), fs::read(golden("example.pkit")).unwrap());
    scratch.write("program", SCRIPT).write("a.pkit", &example).write("new", "new");
    scratch.run("embed program a.pkit -o game").ok();
    let game = scratch.read("game");
    assert_eq!(game, fs::read(golden("v1-after-program.pkit")).unwrap());
    assert!(game[4096..].starts_with(&example));
    scratch.run("embed game a.pkit -o game --force").ok().says("has a pack already");
    scratch.run("add game new --append").exits(2).says("without --append");
    assert_eq!(scratch.read("game"), game);

    scratch.run("convert game b.pkit").ok().says("program");
    assert_eq!(scratch.read("b.pkit"), example);
    scratch.run("add game new").ok();
    assert_eq!(scratch.names("game"), ["hi.txt", "maps/1", "new"]);
    scratch.run("verify game").ok();
    scratch.run("cat game hi.txt").ok().prints("hello");
    if cfg!(unix) {
        scratch.tool("sh", ["-c", "./game"]).ok().prints("Moonlit");
    }
    scratch.run("embed a.pkit program -o swapped").exits(2);
    scratch.run("embed a.pkit b.pkit -o swapped").exits(2).says("a.pkit: this is no program");
}

#[test]
fn a_signed_windows_program_is_read_and_its_signature_is_a_loss() {
    let scratch = Scratch::new();
    scratch.write("a.exe", "MZ").write("in/a", "first").run("embed a.exe in -o game.exe").ok();
    scratch.write("game.exe", [scratch.read("game.exe"), noise(1, 9001)].concat());
    scratch.run("cat game.exe a").ok().prints("first");
    scratch.run("rename game.exe a b").exits(2).says("9001 bytes").says("sign it again");
}
