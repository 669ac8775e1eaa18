//! Valve VPK in one file, and what its tests share with those of parts and of Build GRP.

mod grp;
mod parts;

use std::fs;

use crate::support::{Scratch, corpus_files, noise, sha256};

/// Names that the tree has no plain way to spell.
const ODD_NAMES: [&str; 6] =
    ["LICENSE", "bin/launcher", ".gitignore", "cfg/.hidden", "v1.2/notes", "maps/a.b.bsp"];

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

/// Asserts that an archive holds just the files of a folder, and passes its checks.
#[track_caller]
fn assert_holds(scratch: &Scratch, archive: &str, folder: &str) {
    let row =
        |(name, bytes): (String, Vec<u8>)| vec![name, bytes.len().to_string(), sha256(&bytes)];
    let expected: Vec<_> = scratch.files(folder).into_iter().map(row).collect();
    assert_eq!(sorted(scratch.table(archive)), expected);
    scratch.run(&format!("verify {archive}")).ok();
}

fn flip(scratch: &Scratch, file: &str, at: impl FnOnce(&[u8]) -> usize) {
    let mut bytes = scratch.read(file);
    let at = at(&bytes);
    bytes[at] ^= 1;
    scratch.write(file, bytes);
}

/// A version 1 directory file with one entry, `a.txt`.
fn directory_of_one(part: u16, offset: u32, contents: &[u8], crc32: u32) -> Vec<u8> {
    let len = u32::try_from(contents.len()).unwrap();
    let record = [
        &crc32.to_le_bytes()[..],
        &[0, 0],
        &part.to_le_bytes(),
        &offset.to_le_bytes(),
        &len.to_le_bytes(),
    ];
    [b"\x34\x12\xAA\x55\x01\0\0\0\x1D\0\0\0txt\0 \0a\0", &record.concat()[..], b"\xFF\xFF\0\0\0"]
        .concat()
}

#[test]
fn a_single_file_stays_one_file() {
    for (name, version) in [("mod.vpk", 2), ("mod_dir.vpk", 2), ("old.vpk", 1)] {
        let scratch = Scratch::new();
        scratch.write("in/a.txt", "first").write("out/.keep", "");
        scratch.run(&format!("create out/{name} in --set vpk.version={version}")).ok();
        scratch.write("in/b.bin", noise(1, 3 << 20));
        scratch.run(&format!("add out/{name} in/b.bin")).ok();
        assert_eq!(scratch.files("out").into_keys().collect::<Vec<_>>(), [".keep", name]);
        assert_eq!(scratch.read(format!("out/{name}"))[4], version);
        assert_holds(&scratch, &format!("out/{name}"), "in");
    }
}

#[test]
fn names_without_an_extension_read_back() {
    let scratch = Scratch::new();
    ODD_NAMES.iter().for_each(|name| _ = scratch.write(format!("in/{name}"), name));
    scratch.run("create odd.vpk in").ok();
    assert_holds(&scratch, "odd.vpk", "in");
    scratch.run("cat odd.vpk bin/launcher").ok().prints("bin/launcher");
}

#[cfg(unix)]
#[test]
fn offsets_above_2_gib_are_read() {
    use std::os::unix::fs::FileExt;
    const OFFSET: u32 = 0xF000_0000;
    let scratch = Scratch::new();
    for (directory, part, data, start) in
        [("one.vpk", 0x7FFF, "one.vpk", 41), ("set_dir.vpk", 0, "set_000.vpk", 0)]
    {
        scratch
            .write(data, "")
            .write(directory, directory_of_one(part, OFFSET, b"abc", 0x3524_41C2));
        let file = fs::File::options().write(true).open(scratch.path(data)).unwrap();
        file.write_all_at(b"abc", start + u64::from(OFFSET)).unwrap();
        assert_eq!(scratch.run(&format!("cat {directory} a.txt")).ok().stdout, b"abc");
    }
}

#[test]
fn preload_bytes_are_written_kept_and_checked() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", "short").write("in/b.bin", noise(2, 700_000)).write("in/c.txt", "");
    scratch.run("create p.vpk in").ok();
    scratch.run("add p.vpk in/a.txt in/b.bin in/c.txt --attribute vpk.preload=100").ok();
    scratch.run("rename p.vpk c.txt d.txt").ok();
    scratch.run("rename p.vpk d.txt c.txt").ok();
    assert_holds(&scratch, "p.vpk", "in");
    let listing = scratch.run("list p.vpk --json").ok().json();
    let preloads = [0, 1, 2].map(|at| listing["entries"][at]["attributes"]["vpk.preload"].as_u64());
    assert_eq!(preloads, [Some(5), None, Some(100)]);

    scratch.run("extract p.vpk -o out").ok();
    scratch.run("create again.vpk out").ok();
    assert_eq!(scratch.read("again.vpk"), scratch.read("p.vpk"));

    flip(&scratch, "p.vpk", |bytes| bytes.windows(5).position(|it| it == b"short").unwrap());
    scratch.run("cat p.vpk a.txt").exits(2).says("CRC");
}

#[test]
fn a_changed_name_or_hash_fails_its_md5() {
    let scratch = Scratch::new();
    scratch.write("in/name.txt", "contents").run("create a.vpk in").ok();
    scratch.write("b.vpk", scratch.read("a.vpk"));
    flip(&scratch, "a.vpk", |bytes| bytes.windows(4).position(|it| it == b"name").unwrap());
    scratch.run("verify a.vpk --json").exits(1).prints("MD5 checksum of the tree");
    flip(&scratch, "b.vpk", |bytes| bytes.len() - 1);
    scratch.run("verify b.vpk --json").exits(1).prints("MD5 checksum of the whole file");
}

#[test]
fn dropping_a_signature_needs_consent() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", "a").run("create plain.vpk in").ok();
    let newer = |signature_len: u8| {
        [&b"\x34\x12\xAA\x55\x01\0\0\0\0\0\0\0"[..], &[signature_len], &[0; 7]].concat()
    };
    for (section, is_signed) in
        [(b"\x03\0\0\0key\x04\0\0\0sign".to_vec(), true), (newer(4), true), (newer(0), false)]
    {
        let mut bytes = scratch.read("plain.vpk");
        bytes[24] = u8::try_from(section.len()).unwrap();
        scratch.write("signed.vpk", [bytes, section].concat());
        if is_signed {
            scratch.run("rename signed.vpk a.txt b.txt").exits(2).says("signature");
            scratch.run("rename signed.vpk a.txt b.txt --lossy").ok();
        } else {
            scratch.run("rename signed.vpk a.txt b.txt").ok();
        }
        scratch.run("verify signed.vpk").ok();
    }
}

#[test]
fn a_conversion_says_when_the_order_changes() {
    let scratch = Scratch::new();
    scratch.write("in/a.txt", "a").write("in/b.wav", "b").write("in/c.txt", "c");
    scratch.run("create x.pak in").ok();
    scratch.run("convert x.pak x.vpk").ok().says("the order changes");
    assert_eq!(scratch.names("x.vpk"), ["a.txt", "c.txt", "b.wav"]);
}

#[test]
fn other_versions_are_named() {
    let scratch = Scratch::new();
    scratch.write("r.vpk", b"\x34\x12\xAA\x55\x02\0\x03\0\0\0\0\0\0\0\0\0");
    scratch.run("list r.vpk").exits(2).says("Respawn");
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_and_survives_repacking() {
    for (file, expected) in corpus_files("vpk") {
        let (scratch, path) = (Scratch::new(), file.to_str().unwrap());
        let table = scratch.table(&file);
        assert_eq!(sorted(table.clone()), sorted(expected), "{path}");
        scratch.run_with(["verify", path]).ok();
        scratch.write("x.bin", fs::read(&file).unwrap());
        assert_eq!(scratch.run("identify x.bin --json").ok().json()[0]["format"], "vpk");
        scratch.run_with(["extract", path, "-o", "out"]).ok();
        for copy in ["new_dir.vpk", "joined.vpk"] {
            scratch.run(&format!("create {copy} out")).ok();
            assert_eq!(scratch.table(copy), table, "{path}");
        }
    }
}

#[test]
#[ignore = "needs vpk and srctools from PyPI"]
fn peers_read_what_we_write() {
    let scratch = Scratch::new();
    for number in 0..12 {
        let name = format!("in/folder{}/file{number}.{}", number % 3, ["txt", "vtf"][number % 2]);
        scratch.write(name, noise(number as u64, number * 150_000));
    }
    scratch.write("in/top.txt", "top").write("in/folder0/LICENSE", "none");
    let sets = ["one.vpk", "old.vpk --set vpk.version=1", "set_dir.vpk --part-size 2000000"];
    for set in sets {
        let name = set.split(' ').next().unwrap();
        scratch.run(&format!("create {} in {}", name, &set[name.len()..])).ok();
        scratch.run(&format!("add {name} in/top.txt --attribute vpk.preload=2")).ok();
    }
    let script = r#"
import hashlib, pathlib, struct, srctools.vpk, vpk
root = pathlib.Path("in")
files = {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}
for name in ["one.vpk", "old.vpk", "set_dir.vpk"]:
    theirs = srctools.vpk.VPK(name)
    assert {file.filename: file.read() for file in theirs} == files, name
    assert theirs.verify_all(), name
    other = vpk.open(name)
    assert other.version == 1 or other.verify(), name
    for path in filter(lambda path: "." in path, files):
        assert other[path].read() == files[path] and other[path].verify(), (name, path)
data = pathlib.Path("set_dir.vpk").read_bytes()
tree, embedded, table = struct.unpack_from("<III", data, 8)
hashed = 0
for part, offset, size, md5 in struct.iter_unpack("<III16s", data[28 + tree + embedded:][:table]):
    assert hashlib.md5(pathlib.Path(f"set_{part:03}.vpk").read_bytes()[offset:][:size]).digest() == md5
    hashed += size
assert hashed == sum(p.stat().st_size for p in pathlib.Path().glob("set_0*.vpk")) > 0
"#;
    scratch.python(script).ok();
}

#[test]
fn a_vpk_without_a_header_is_read_and_stays_so() {
    let (scratch, crc32) = (Scratch::new(), crc32fast::hash(b"old"));
    scratch.write("pak01_dir.vpk", &directory_of_one(0, 0, b"old", crc32)[12..]);
    scratch.write("pak01_000.vpk", "old").write("in/a.txt", "old").write("in/b.txt", "new");
    scratch.run("add pak01_dir.vpk in/b.txt").ok();
    scratch.run("create one.vpk in --set vpk.version=0").ok();
    for vpk in ["pak01_dir.vpk", "one.vpk"] {
        assert!(scratch.read(vpk).starts_with(b"txt\0"));
        assert_holds(&scratch, vpk, "in");
    }
}

#[test]
fn a_new_name_with_a_capital_letter_earns_a_warning() {
    let scratch = Scratch::new();
    scratch.write("in/Sound/Door.wav", "x").write("b.txt", "y");
    scratch.run("create a.vpk in").ok().says("Sound/Door.wav: Source never finds");
    assert_eq!(scratch.run("add a.vpk b.txt").ok().stderr, "");
}

#[test]
fn an_edit_keeps_the_bytes_after_the_end() {
    for version in 0..=2 {
        let scratch = Scratch::new();
        scratch.write("in/a.txt", "first").write("b.txt", "second");
        scratch.run(&format!("create a.vpk in --set vpk.version={version}")).ok();
        scratch.write("a.vpk", [&scratch.read("a.vpk")[..], b"a note"].concat());
        scratch.run("add a.vpk b.txt").ok();
        assert!(scratch.read("a.vpk").ends_with(b"a note"), "{version}");
        scratch.run("verify a.vpk").ok();
    }
}
