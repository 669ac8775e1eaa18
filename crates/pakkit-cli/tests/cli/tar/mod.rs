//! tars as other tools write them.

mod edits;
mod wrappers;

use serde_json::Value;

use crate::support::Scratch;

const END: [u8; 1024] = [0; 1024];

fn padded(data: &[u8]) -> Vec<u8> {
    [data, &vec![0; data.len().next_multiple_of(512) - data.len()]].concat()
}

/// A header in GNU's style with its data. `changes` are bytes for the header, by their offsets.
fn member(name: &str, kind: u8, data: &[u8], changes: &[(usize, &[u8])]) -> Vec<u8> {
    let (mut header, size) = ([0; 512], format!("{:011o}", data.len()));
    let fields: [(usize, &[u8]); _] = [
        (0, name.as_bytes()),
        (100, b"0000755"),
        (124, size.as_bytes()),
        (136, b"07346545000"),
        (148, b"        "),
        (156, &[kind]),
        (257, b"ustar  "),
    ];
    for (at, bytes) in fields.iter().chain(changes) {
        header[*at..][..bytes.len()].copy_from_slice(bytes);
    }
    let sum = format!("{:06o}\0", header.iter().map(|byte| u32::from(*byte)).sum::<u32>());
    header[148..155].copy_from_slice(sum.as_bytes());
    [&header[..], &padded(data)].concat()
}

fn file(name: &str, contents: &str) -> Vec<u8> {
    member(name, b'0', contents.as_bytes(), &[])
}

fn link(name: &str, kind: u8, target: &str) -> Vec<u8> {
    member(name, kind, b"", &[(157, target.as_bytes())])
}

/// An extension for the next member (`x`) or for all that follow (`g`).
fn pax(kind: u8, records: &[(&str, &str)]) -> Vec<u8> {
    let record = |(key, value): &(&str, &str)| {
        let spell = |len: usize| format!("{len} {key}={value}\n");
        (key.len() + value.len()..).map(|len| (len, spell(len))).find(|(len, it)| it.len() == *len)
    };
    let records: String = records.iter().filter_map(record).map(|(_, record)| record).collect();
    member("PaxHeader", kind, records.as_bytes(), &[(257, b"ustar\x0000")])
}

/// Five runs of 512 bytes, 8 KiB apart, in each of the four ways that GNU tar has had.
fn sparse(name: &str, version: usize) -> Vec<u8> {
    let (data, starts) = ([b'x'; 2560], [0, 8192, 16_384, 24_576, 32_768]);
    let numbers: Vec<String> =
        starts.iter().flat_map(|at| [at.to_string(), "512".into()]).collect();
    let (size, count) = (("GNU.sparse.size", "33280"), ("GNU.sparse.numblocks", "5"));
    let with = |records: &[(&str, &str)], header_name, data: &[u8]| {
        [pax(b'x', records), member(header_name, b'0', data, &[(257, b"ustar\x0000")])].concat()
    };
    match version {
        0 => {
            let runs = starts.map(|at| format!("{at:011o}\0{:011o}\0", 512)).concat().into_bytes();
            let changes = [(386, &runs[..96]), (482, b"\x0100000101000")];
            let mut member = member(name, b'S', &data, &changes);
            member.splice(512..512, padded(&runs[96..]));
            member
        }
        1 => {
            let keys = ["GNU.sparse.offset", "GNU.sparse.numbytes"].into_iter().cycle();
            let runs = keys.zip(numbers.iter().map(String::as_str));
            with(&[size, count].into_iter().chain(runs).collect::<Vec<_>>(), name, &data)
        }
        2 => {
            let map = ("GNU.sparse.map", &*numbers.join(","));
            with(&[size, count, ("GNU.sparse.name", name), map], "made-up", &data)
        }
        _ => {
            let records = [
                ("GNU.sparse.major", "1"),
                ("GNU.sparse.minor", "0"),
                ("GNU.sparse.name", name),
                ("GNU.sparse.realsize", size.1),
            ];
            let map = padded(format!("5\n{}\n", numbers.join("\n")).as_bytes());
            with(&records, "made-up", &[&map[..], &data].concat())
        }
    }
}

fn with_tar(members: &[Vec<u8>]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.tar", [&members.concat()[..], &END].concat());
    scratch
}

fn attribute(scratch: &Scratch, tar: &str, key: &str) -> Vec<Value> {
    let listing = scratch.run(&format!("list {tar} --json")).ok().json();
    let entries = listing["entries"].as_array().unwrap().iter();
    entries.map(|entry| entry["attributes"][key].clone()).collect()
}

#[test]
fn a_pax_value_may_hold_a_line_break_and_survives_a_folder() {
    let access = ("SCHILY.acl.access", "user::rw-\ngroup::r--\n");
    let scratch = with_tar(&[pax(b'x', &[access]), file("a.txt", "hi")]);
    scratch.run("extract a.tar -o out").ok();
    assert_eq!(scratch.read("out/a.txt"), b"hi");
    scratch.run("create b.tar out").ok();
    assert!(String::from_utf8_lossy(&scratch.read("b.tar")).contains(access.1));
}

#[test]
fn sparse_files_of_every_version_are_read_with_their_holes() {
    let mut expected = [vec![b'x'; 512], vec![0; 7680]].concat().repeat(5);
    expected.truncate(33_280);
    for version in 0..4 {
        let scratch = with_tar(&[sparse("holes", version), file("after", "hi")]);
        assert_eq!(scratch.names("a.tar"), ["holes", "after"]);
        assert!(scratch.run("cat a.tar holes").ok().stdout == expected, "{version}");
        scratch.run("rename a.tar holes moved").ok();
        assert!(scratch.run("cat a.tar moved").ok().stdout == expected, "{version}");
    }
}

#[test]
fn a_sparse_map_that_makes_no_sense_fails_that_entry_alone() {
    let map = [("GNU.sparse.size", "9"), ("GNU.sparse.map", "4,2,0,2")];
    let scratch = with_tar(&[pax(b'x', &map), file("holes", "abcd"), file("after", "hi")]);
    scratch.run("extract a.tar -o out").exits(2).says("holes").says("makes no sense");
    assert_eq!(scratch.read("out/after"), b"hi");
}

#[test]
fn folders_of_an_incremental_backup_and_of_old_tars_are_folders() {
    let folders = [member("new/", b'D', b"Ya\0\0", &[]), member("old/", 0, b"", &[])];
    let scratch = with_tar(&[folders.concat(), file("new/a", "hi")]);
    assert_eq!(scratch.names("a.tar"), ["new/a"]);
    scratch.run("extract a.tar -o out").ok();
    assert!(scratch.path("out/old").is_dir() && scratch.read("out/new/a") == b"hi");
}

#[test]
fn a_hard_link_finds_its_file_under_another_spelling_and_outlives_it() {
    let scratch = with_tar(&[file("./a.txt", "hi"), link("./b.txt", b'1', "a.txt")]);
    scratch.run("cat a.tar b.txt").ok().prints("hi");
    scratch.write("new", "other").run("add a.tar new --as ./a.txt").ok();
    scratch.run("cat a.tar b.txt").ok().prints("hi");
}

#[test]
fn global_pax_values_hold_for_all_later_entries() {
    let global = |time| pax(b'g', &[("mtime", time), ("comment", "a commit")]);
    let own = pax(b'x', &[("mtime", "7")]);
    let members = [global("5"), file("a", ""), own, file("b", ""), global("9"), file("c", "")];
    let scratch = with_tar(&members);
    assert_eq!(attribute(&scratch, "a.tar", "mtime"), [5, 7, 9]);
    scratch.run("rename a.tar b d").ok();
    assert_eq!(attribute(&scratch, "a.tar", "mtime"), [5, 7, 9]);
}

#[test]
fn times_before_1970_are_read_and_written() {
    let in_binary = member("a", b'0', b"", &[(136, &(-86_400_i128).to_be_bytes()[4..])]);
    let scratch = with_tar(&[in_binary, pax(b'x', &[("mtime", "-1.5")]), file("b", "")]);
    scratch.run("convert a.tar b.tar").ok();
    for tar in ["a.tar", "b.tar"] {
        assert_eq!(attribute(&scratch, tar, "mtime"), [-86_400, -2]);
    }
}

#[test]
fn labels_access_lists_and_unknown_types_hide_no_file() {
    let scratch = with_tar(&[
        member("backup", b'V', b"", &[]),
        member("a", b'A', b"access list", &[]),
        file("a", "1"),
        member("contiguous", b'7', b"2", &[]),
        member("unknown", b'Z', b"3", &[]),
        member("folder/", b'5', b"", &[(124, b"00000010000")]),
        member("rest", b'M', b"4", &[]),
    ]);
    scratch.run("extract a.tar -o out").exits(2).says("earlier volume");
    assert_eq!(
        ["a", "contiguous", "unknown"].map(|it| scratch.read(format!("out/{it}"))),
        [b"1", b"2", b"3"]
    );
}

#[test]
fn bytes_after_the_end_are_told_of_and_kept() {
    let scratch = with_tar(&[file("a", "1"), file("b", "2")]);
    scratch.write("a.tar", [&scratch.read("a.tar")[..], b"a signature"].concat());
    scratch.run("remove a.tar a").ok().says("11 bytes follow");
    assert_eq!(scratch.read("a.tar"), [&file("b", "2")[..], &END, b"a signature"].concat());
}

#[test]
fn a_link_in_a_nested_tar_is_reported_with_that_tar() {
    let scratch = Scratch::new();
    scratch.write("cd/inner.tar", [link("short", b'2', "far"), END.into()].concat());
    scratch.run("extract cd -o out --recursive").ok().says("inner.tar: short is a link");
}
