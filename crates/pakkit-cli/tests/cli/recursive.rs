//! `--recursive`: every archive inside a source.

use crate::support::{Scratch, by_hand, sha256};

/// A tar that holds a ZIP that holds a PAK, a PAK that is cut off, and an unknown file.
fn with_nesting() -> Scratch {
    let scratch = Scratch::new();
    let pak = by_hand::pak(&[(b"default.cfg", "bind"), (b"sound/a.wav", "wave")]);
    scratch
        .write("disk/pak0.pak", &pak)
        .write("disk/pak0.pak.files", "in the way")
        .write("disk/z.txt", "z");
    scratch.write("cd/cut.pak", &pak[..30]).write("cd/mystery.bin", [1, 2, 3]);
    scratch.run("create cd/disk.zip disk").ok();
    scratch.run("create cd.tar cd").ok();
    scratch
}

#[test]
fn a_list_gives_addresses_and_goes_on_after_damage() {
    let scratch = with_nesting();
    let list = scratch.run("list cd.tar --recursive").exits(2).says("cd.tar::cut.pak").text();
    let inside =
        ["pak0.pak", "pak0.pak::default.cfg", "pak0.pak::sound/a.wav", "pak0.pak.files", "z.txt"];
    let inside = inside.map(|name| format!("disk.zip::{name}\n")).concat();
    assert_eq!(list, format!("cut.pak\ndisk.zip\n{inside}mystery.bin\n"));
    let list = scratch.run("list cd/disk.zip *.cfg -r --json --hash sha256").ok().json();
    assert_eq!(list["entries"][0]["name"], "pak0.pak::default.cfg");
    assert_eq!(list["entries"][0]["sha256"], sha256(b"bind"));
    scratch.run("list cd/disk.zip *.cfg *.bsp -r").exits(1).says("nothing matches \"*.bsp\"");
    scratch.run("list cd.tar -r --max-depth 1").exits(2).says("--max-depth").prints("mystery.bin");
}

#[test]
fn verifying_finds_damage_at_any_depth_once() {
    let scratch = with_nesting();
    scratch.run("verify cd.tar").ok();
    scratch.run("verify cd.tar --recursive").exits(1).prints("1 problem").prints("cd.tar::cut.pak");
    let mut zip = by_hand::zip(&[(b"a.txt", "sound")]);
    zip[35] ^= 1;
    scratch.write("bad.zip", zip).run("add cd.tar::disk.zip bad.zip").ok();
    scratch
        .run("verify cd.tar -r")
        .exits(1)
        .prints("2 problems")
        .prints("disk.zip::bad.zip::a.txt");
}

#[test]
fn extraction_records_where_each_file_came_from() {
    let scratch = with_nesting();
    scratch.run("extract cd.tar -o out --recursive").exits(2).says("cut.pak").prints("8 files");
    let mut files = scratch.files("out");
    let record = String::from_utf8(files.remove("pakkit-origins.tsv").unwrap()).unwrap();
    assert_eq!(files["disk.zip.files/pak0.pak~2.files/default.cfg"], b"bind");
    for line in record.lines().skip(1) {
        let [hash, size, path, address] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let contents = files.remove(path).unwrap();
        assert_eq!((hash, size), (&*sha256(&contents), &*contents.len().to_string()));
        let address = format!("cd.tar::{address}");
        let (archive, entry) = address.rsplit_once("::").unwrap();
        assert_eq!(scratch.run_with(["cat", archive, entry]).ok().stdout, contents);
    }
    assert!(files.keys().all(|path| path.ends_with(".pakkit-manifest")), "{files:?}");
}

#[test]
fn patterns_choose_in_every_archive() {
    let scratch = with_nesting();
    scratch.run("extract cd/disk.zip *.wav -o out -r").ok();
    assert_eq!(
        Vec::from_iter(scratch.files("out").into_keys()),
        ["pak0.pak~2.files/sound/a.wav", "pakkit-origins.tsv"]
    );
    scratch.run("extract cd/disk.zip *.bsp -o none -r").exits(1);
}
