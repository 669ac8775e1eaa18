use super::{flipped, u32s, zlib};
use crate::support::{Scratch, corpus};

const SHA1_OF_ABC: &[u8] =
    b"\xA9\x99\x3E\x36\x47\x06\x81\x6A\xBA\x3E\x25\x71\x78\x50\xC2\x6C\x9C\xD0\xD8\x9D";

/// A pak of version 9 or less, whose one entry holds `abc`.
#[derive(Clone, Copy)]
struct Pak {
    version: usize,
    /// The name that the footer gives to the entry's compression.
    method: Option<&'static str>,
    flags: u8,
    index_is_encrypted: bool,
}

const PLAIN: Pak = Pak { version: 9, method: None, flags: 0, index_is_encrypted: false };

fn u64s(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u64).to_le_bytes()).collect()
}

impl Pak {
    fn bytes(self) -> Vec<u8> {
        let since =
            |version, bytes: Vec<u8>| if self.version >= version { bytes } else { Vec::new() };
        let (data, sha1, blocks) = match self.method {
            None => (b"abc".into(), SHA1_OF_ABC, Vec::new()),
            Some(_) => (zlib(b"abc"), &[0; 20][..], [u32s(&[1]), u64s(&[73, 87])].concat()),
        };
        let record = [
            u64s(&[0, data.len(), 3]),
            u32s(&[self.method.is_some().into()]),
            vec![0; if self.version == 1 { 8 } else { 0 }],
            sha1.into(),
            since(3, [blocks, vec![self.flags], u32s(&[3])].concat()),
        ]
        .concat();
        // The name is "é.txt" in UTF-16.
        let names = b"\x04\0\0\0../\0\x01\0\0\0\xFA\xFF\xFF\xFF\xE9\0.\0t\0x\0t\0\0\0";
        let index = [names, &record[..]].concat();
        let footer = [
            since(7, vec![0; 16]),
            since(4, vec![self.index_is_encrypted.into()]),
            u32s(&[0x5A6F_12E1, self.version]),
            u64s(&[record.len() + data.len(), index.len()]),
            vec![0; 20],
            since(9, vec![0]),
            since(8, format!("{:\0<160}", self.method.unwrap_or_default()).into()),
        ];
        [record, data, index, footer.concat()].concat()
    }

    fn saved(self) -> Scratch {
        let scratch = Scratch::new();
        scratch.write("a.pak", self.bytes());
        scratch
    }
}

#[test]
fn each_version_is_read_stored_and_compressed() {
    for version in 1..=9 {
        for method in [None, Some("Zlib")] {
            let scratch = Pak { version, method, ..PLAIN }.saved();
            assert_eq!(scratch.run("cat a.pak é.txt").ok().stdout, b"abc");
        }
    }
}

#[test]
fn the_mount_point_is_an_attribute_that_does_not_stop_a_conversion() {
    let scratch = PLAIN.saved();
    assert_eq!(
        scratch.run("list a.pak --json").ok().json()["attributes"]["unreal.mount_point"],
        "../"
    );
    scratch.run("convert a.pak a.zip").ok();
    assert_eq!(scratch.names("a.zip"), ["é.txt"]);
}

#[test]
fn a_flipped_bit_fails_the_entrys_sha1() {
    let scratch = PLAIN.saved();
    scratch.run("verify a.pak").ok().prints("passed");
    scratch.write("a.pak", flipped(PLAIN.bytes(), b"abc"));
    scratch.run("verify a.pak").exits(1);
    scratch.run("extract a.pak -o out").exits(2).says("é.txt at 0x35").says("SHA-1");
}

#[test]
fn encryption_and_oodle_are_identified_and_refused_by_name() {
    let cases = [
        (Pak { index_is_encrypted: true, ..PLAIN }, "encrypted"),
        (Pak { method: Some("Oodle"), ..PLAIN }, "Oodle"),
    ];
    for (pak, cause) in cases {
        let scratch = pak.saved();
        scratch.run("identify a.pak").ok().prints("unreal-pak").prints(cause);
        scratch.run("list a.pak").exits(2).says(cause);
        scratch.run("extract a.pak -o out").exits(2).says(cause);
    }
    Pak { flags: 1, ..PLAIN }.saved().run("cat a.pak é.txt").exits(2).says("encrypted");
}

#[test]
fn a_deletion_is_not_a_file() {
    let run = Pak { flags: 2, ..PLAIN }.saved().run("list a.pak").says("only hide files");
    assert!(!run.text().contains(".txt"));
}

#[test]
fn a_download_that_is_cut_short_is_called_so() {
    Scratch::new()
        .write("a.pak", &PLAIN.bytes()[..100])
        .run("list a.pak")
        .exits(2)
        .says("cut short");
}

#[test]
#[ignore = "needs the corpus"]
fn real_paks_pass_their_checksums_or_are_refused_as_encrypted() {
    let scratch = Scratch::new();
    let read = |name: &str| std::fs::read(corpus("unreal").join(name)).unwrap();
    scratch
        .write("x.bin", read("pack_v11_encryptindex.pak"))
        .run("list x.bin")
        .exits(2)
        .says("encrypted");
    scratch
        .write("x.bin", read("pack_v11_compress.pak"))
        .run("verify x.bin")
        .ok()
        .prints("7 checksums");
    scratch
        .write("x.bin", flipped(read("pack_v11.pak"), b"nested.txt"))
        .run("list x.bin")
        .exits(2)
        .says("SHA-1");
}
