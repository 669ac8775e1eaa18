//! ZIPs as other tools write them.

mod edits;
mod methods;

use crate::support::Scratch;
use crate::support::by_hand::words;

/// One entry with all its fields, as no single writer would set them.
#[derive(Clone, Default)]
struct Member {
    name: Vec<u8>,
    contents: Vec<u8>,
    /// The method and its stream, unless the contents are stored.
    coded: Option<(u16, Vec<u8>)>,
    flags: u16,
    needed_version: u16,
    made_by: u16,
    time: u16,
    internal: u16,
    external: u32,
    local_extra: Vec<u8>,
    central_extra: Vec<u8>,
    comment: Vec<u8>,
}

const HAS_DESCRIPTOR: u16 = 1 << 3;
const IS_UTF8: u16 = 1 << 11;
/// 13 February 2009.
const DATE: u16 = 0x3A4D;

impl Member {
    fn new(name: impl AsRef<[u8]>, contents: impl AsRef<[u8]>) -> Self {
        let (name, contents) = (name.as_ref().into(), contents.as_ref().into());
        Self { name, contents, needed_version: 10, made_by: 20, ..Self::default() }
    }

    fn with_extra(self, extra: Vec<u8>) -> Self {
        Self { local_extra: extra.clone(), central_extra: extra, ..self }
    }

    fn stream(&self) -> &[u8] {
        self.coded.as_ref().map_or(&self.contents, |(_, stream)| stream)
    }

    fn sizes(&self) -> Vec<u8> {
        words(&[crc32fast::hash(&self.contents) as usize, self.stream().len(), self.contents.len()])
    }

    fn shared_fields(&self, sizes: &[u8], extra: &[u8]) -> Vec<u8> {
        let method = self.coded.as_ref().map_or(0, |(method, _)| *method);
        let coding = shorts(&[self.needed_version, self.flags, method, self.time, DATE]);
        [&coding[..], sizes, &shorts(&[self.name.len() as u16, extra.len() as u16])].concat()
    }

    fn local(&self) -> Vec<u8> {
        let (sizes, after) = match self.flags & HAS_DESCRIPTOR {
            0 => (self.sizes(), Vec::new()),
            _ => (vec![0; 12], [b"PK\x07\x08", &self.sizes()[..]].concat()),
        };
        let fields = self.shared_fields(&sizes, &self.local_extra);
        [b"PK\x03\x04", &fields[..], &self.name, &self.local_extra, self.stream(), &after].concat()
    }

    fn central(&self, offset: usize) -> Vec<u8> {
        let fields = [
            shorts(&[self.made_by]),
            self.shared_fields(&self.sizes(), &self.central_extra),
            shorts(&[self.comment.len() as u16, 0, self.internal]),
            words(&[self.external as usize, offset]),
        ];
        [b"PK\x01\x02", &fields.concat()[..], &self.name, &self.central_extra, &self.comment]
            .concat()
    }
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn zip_of(members: &[Member]) -> Vec<u8> {
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for member in members {
        directory.extend(member.central(body.len()));
        body.extend(member.local());
    }
    let end = words(&[0, members.len() * 0x10001, directory.len(), body.len()]);
    [&body[..], &directory, b"PK\x05\x06", &end, &[0, 0]].concat()
}

fn field(id: u16, data: &[&[u8]]) -> Vec<u8> {
    [shorts(&[id, data.concat().len() as u16]), data.concat()].concat()
}

fn unicode_path(header_name: &[u8], name: &str) -> Vec<u8> {
    field(0x7075, &[&[1], &crc32fast::hash(header_name).to_le_bytes(), name.as_bytes()])
}

fn unix_time(seconds: i32) -> Vec<u8> {
    field(0x5455, &[&[1], &seconds.to_le_bytes()])
}

/// "мир.txt" in code page 866.
const OLD_NAME: &[u8] = b"\xAC\xA8\xE0.txt";

#[test]
fn a_unicode_path_field_names_the_entry_until_it_is_renamed() {
    let named = Member::new(OLD_NAME, "hi").with_extra(unicode_path(OLD_NAME, "мир.txt"));
    let stale = Member::new("renamed.txt", "").with_extra(unicode_path(b"was.txt", "было.txt"));
    let scratch = Scratch::new();
    assert_eq!(
        scratch.write("a.zip", zip_of(&[named, stale])).names("a.zip"),
        ["мир.txt", "renamed.txt"]
    );
    scratch.run("extract a.zip -o out").ok();
    assert_eq!(scratch.read("out/мир.txt"), b"hi");
    scratch.run("create again.zip out").ok();
    assert_eq!(scratch.names("again.zip"), scratch.names("a.zip"));
    assert!(scratch.read("again.zip")[30..].starts_with(OLD_NAME));

    for (old, new) in [("мир.txt", "дом.txt"), ("дом.txt", "home.txt")] {
        scratch.run(&format!("rename a.zip {old} {new}")).ok();
        assert_eq!(scratch.names("a.zip")[0], new);
        assert!(scratch.read("a.zip")[30..].starts_with(new.as_bytes()));
    }
}

#[test]
fn an_exact_time_is_preferred_to_the_dos_one() {
    const EXACT: i32 = 1_234_567_891;
    let ticks = ((i64::from(EXACT) + 11_644_473_600) * 10_000_000).to_le_bytes();
    let fields = [
        (unix_time(EXACT), EXACT),
        (unix_time(-5), -5),
        (field(0x000A, &[&[0, 0, 0, 0, 1, 0, 24, 0], &ticks, &[0; 16]]), EXACT),
        (field(0x5855, &[&[0; 4], &EXACT.to_le_bytes()]), EXACT),
        (field(0x5455, &[&[1]]), 1_234_483_200),
    ];
    for (extra, time) in fields {
        let scratch = Scratch::new();
        scratch.write("a.zip", zip_of(&[Member::new("a", "").with_extra(extra)]));
        scratch.run("extract a.zip -o out").ok();
        scratch.run("create b.zip out").ok();
        for zip in ["a.zip", "b.zip"] {
            let listing = scratch.run(&format!("list {zip} --json")).ok().json();
            assert_eq!(listing["entries"][0]["attributes"]["mtime"], time, "{zip}");
        }
    }
}

#[test]
fn an_edit_keeps_a_program_before_the_zip_and_the_bytes_after_it() {
    let (scratch, zip) = (Scratch::new(), zip_of(&[Member::new("a", "1"), Member::new("b", "2")]));
    scratch.write("a.exe", [b"MZ a program", &zip[..], b"a signature"].concat());
    scratch.run("remove a.exe a").ok();
    let rest = zip_of(&[Member::new("b", "2")]);
    assert_eq!(scratch.read("a.exe"), [b"MZ a program", &rest[..], b"a signature"].concat());

    scratch.write("a.bin", [b"data that may state its length", &zip[..]].concat());
    scratch.run("remove a.bin a").exits(2).says("may depend on it");
}

#[test]
fn bytes_between_the_records_are_a_loss() {
    let (scratch, member) = (Scratch::new(), Member::new("a", "1"));
    let mut zip = zip_of(std::slice::from_ref(&member));
    zip.splice(member.local().len()..member.local().len(), *b"signing block");
    let offset_at = zip.len() - 6;
    zip[offset_at] += 13;
    scratch.write("a.zip", zip).run("rename a.zip a b").exits(2).says("13 bytes").says("--lossy");
}

#[test]
fn the_mark_of_a_zip_that_was_to_be_split_is_passed_over() {
    let scratch = Scratch::new();
    scratch.write("a.zip", [b"PK00", &zip_of(&[Member::new("a", "1")])[..]].concat());
    assert_eq!(scratch.run("cat a.zip a").ok().prints("1").stderr, "");
}
