use super::{flipped, u32s};
use crate::support::{Scratch, noise};

const END: &[u8] = b"\x1A\0";

fn coded(method: u8, name: &str, packed: &[u8], contents: &[u8]) -> Vec<u8> {
    let crc = contents.iter().fold(0u16, |sum, byte| {
        (0..8).fold(sum ^ u16::from(*byte), |sum, _| (sum >> 1) ^ ((sum & 1) * 0xA001))
    });
    let (name, date_and_time) = (format!("{name:\0<13}"), b"\x4D\x3A\xEF\xBB");
    let [packed_size, size] = [packed, contents].map(|bytes| u32s(&[bytes.len()]));
    let mark = [0x1A, method];
    [&mark, name.as_bytes(), &packed_size, date_and_time, &crc.to_le_bytes(), &size, packed]
        .concat()
}

fn stored(name: &str, contents: &[u8]) -> Vec<u8> {
    coded(2, name, contents, contents)
}

fn sub_directory(name: &str, members: &[u8]) -> Vec<u8> {
    coded(30, name, &[members, b"\x1A\x1F"].concat(), b"")
}

fn two_files() -> Vec<u8> {
    [&stored("A.TXT", b"first")[..], &stored("B.TXT", b"second"), END].concat()
}

#[test]
fn sub_directories_nest_and_information_records_are_skipped() {
    let inner = [sub_directory("DEEP", &stored("A", b"a")), stored("B", b"b")].concat();
    let note = coded(20, "", b"\x06\0\0hi\0", b"");
    let scratch = Scratch::new();
    scratch.write(
        "a.arc",
        [note, sub_directory("TOP", &inner), stored("C", b"c"), END.into()].concat(),
    );
    assert_eq!(scratch.names("a.arc"), ["TOP/DEEP/A", "TOP/B", "C"]);
    scratch.run("convert a.arc a.zip").ok();
    assert_eq!(scratch.table("a.zip"), scratch.table("a.arc"));
}

#[test]
fn endless_nesting_is_refused() {
    let nested = (0..100).fold(Vec::new(), |inner, _| sub_directory("D", &inner));
    Scratch::new()
        .write("a.arc", nested)
        .run("list a.arc")
        .exits(2)
        .says("nested more than 64 deep");
}

#[test]
fn paks_trailer_gives_paths_and_remarks() {
    let trailer = b"\xFE\x01\0\0\x03\0\0\0all\xFE\x02\x02\0\x07\0\0\0DOC\\OLD\xFE\x01\x01\0\x02\0\0\0hi\xFE\0";
    let scratch = Scratch::new();
    scratch.write("a.pak", [&two_files()[..], trailer].concat());
    assert_eq!(scratch.names("a.pak"), ["A.TXT", "DOC/OLD/B.TXT"]);
    let listing = scratch.run("list a.pak --json").ok().json();
    assert_eq!(listing["attributes"]["comment"], "all");
    assert_eq!(listing["entries"][0]["attributes"]["comment"], "hi");
    assert_eq!(listing["entries"][0]["attributes"]["mtime"], 1_234_567_890);
}

#[test]
fn pkarcs_comments_are_read_despite_padding() {
    let texts = ["all", "\x01  \0", "", "the second"].map(|text| format!("{text:32}")).concat();
    let pointer = [&b"PK\xAA\x55"[..], &u32s(&[two_files().len() + 32])].concat();
    let scratch = Scratch::new();
    scratch.write("a.arc", [two_files(), texts.into(), pointer, vec![0x1A; 50]].concat());
    let listing = scratch.run("list a.arc --json").ok().json();
    assert_eq!(listing["attributes"]["comment"], "all");
    assert!(listing["entries"][0]["attributes"]["comment"].is_null());
    assert_eq!(listing["entries"][1]["attributes"]["comment"], "the second");
}

#[test]
fn damage_names_the_entry_and_the_offset_and_spares_the_rest() {
    let whole = two_files();
    let cases = [(flipped(whole.clone(), b"second"), "CRC"), (whole[..66].into(), "cut short")];
    for (bytes, cause) in cases {
        let scratch = Scratch::new();
        scratch
            .write("a.arc", bytes)
            .run("extract a.arc -o out")
            .exits(2)
            .says("a.arc::B.TXT at 0x3f")
            .says(cause);
        assert_eq!(scratch.read("out/A.TXT"), b"first");
        assert!(!scratch.path("out/B.TXT").exists());
    }
}

#[test]
fn decoding_stops_at_the_stated_size_and_at_the_limit() {
    let runs = [&b"z"[..], &b"\x90\xFF".repeat(1000)].concat();
    let scratch = Scratch::new();
    scratch.write("liar.arc", [&coded(3, "Z", &runs, b"zz")[..], END].concat());
    scratch.run("cat liar.arc Z").exits(2).says("more than its stated size");
    scratch.write("big.arc", [&coded(3, "Z", &runs, &vec![b'z'; 254_001])[..], END].concat());
    assert_eq!(scratch.run("cat big.arc Z").ok().stdout.len(), 254_001);
    scratch.run("cat big.arc Z --max-decoded-size 1000").exits(2).says("limit");
}

#[test]
fn method_10_in_an_arc_7_file_is_not_taken_for_paks() {
    let members = [coded(20, "", b"", b""), coded(10, "A", b"????", b"text"), END.into()];
    Scratch::new().write("a.arc", members.concat()).run("cat a.arc A").exits(2).says("trimmed");
}

#[test]
#[ignore = "needs arc"]
fn what_arc_packs_comes_back() {
    let mut random = fastrand::Rng::with_seed(3);
    // The vocabulary keeps changing, so the dictionary fills and is cleared again and again.
    let words = (0..60_000).map(|at| format!("{:x} ", (at / 5000 * 977 + random.u64(..40)).pow(3)));
    let skewed = (0..50_000).map(|at| noise(at, 1)[0].leading_zeros() as u8 * 16 + at as u8 % 2);
    let runs =
        noise(1, 300).into_iter().flat_map(|byte| vec![byte; 1 + usize::from(byte % 8 == 0) * 99]);
    let files = [
        ("words", words.collect::<String>().into_bytes()),
        ("skewed", skewed.collect()),
        ("runs", runs.collect()),
        ("marks", [0x90, 0x90, 0x90, 0x90, 1, 1, 1, 1].repeat(500)),
        ("noise", noise(2, 5000)),
        ("empty", Vec::new()),
    ];
    for options in ["a", "aq", "as"] {
        let scratch = Scratch::new();
        for (name, contents) in &files {
            scratch.write(name, contents).tool("arc", [options, "a.arc", name]).ok();
        }
        for (name, contents) in &files {
            assert!(scratch.run(&format!("cat a.arc {name}")).ok().stdout == *contents, "{name}");
        }
    }
}
