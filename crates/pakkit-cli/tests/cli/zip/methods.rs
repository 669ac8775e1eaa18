//! The compression methods other than deflate.

use std::collections::HashMap;

use super::{Member, zip_of};
use crate::support::{Scratch, noise};

pub(super) fn text() -> String {
    "actor ".repeat(99)
}

/// What 7-Zip makes of `text`.
pub(super) fn samples() -> Vec<Member> {
    let streams = [
        (9, 0, 21, "e5c4310900001002c02a5fed318020f6c7126ede700f5337fffcbd03"),
        (
            12,
            0,
            46,
            "425a6839314159265359594f9e490000319180400028009400200030c004d5419f2a70a9d2a61530a9854d\
             177245385090594f9e49",
        ),
        (14, 2, 63, "1a0205005d00100000003098caefb53e0028f517a50f55eb99fffffcf66000"),
        (14, 0, 63, "1a0205005d00100000003098caefb53e0028f517a50f4f41c000"),
        (
            95,
            0,
            20,
            "fd377a585a0000016922de360200210100000000372797d6e0025100105d003098caefb53e0028f517a50f\
             4f41c0000041aab62b000128d204000000e8e8fd543e300d8b020000000001595a",
        ),
    ];
    let member = |(method, flags, needed_version, hex): (u16, u16, u16, &str)| {
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let coded = Some((method, (0..hex.len()).step_by(2).map(byte).collect()));
        Member { coded, flags, needed_version, ..Member::new(format!("{method}-{flags}"), text()) }
    };
    streams.map(member).into()
}

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn put(&mut self, value: usize, width: usize) {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
    }

    fn bytes(&self) -> Vec<u8> {
        let byte = |bits: &[bool]| bits.iter().rfold(0, |byte, bit| byte << 1 | u8::from(*bit));
        self.0.chunks(8).map(byte).collect()
    }
}

fn shrunk(contents: Vec<u8>) -> Member {
    let (mut bits, mut width, mut codes) = (Bits::default(), 9, HashMap::new());
    let mut free: Vec<usize> = (257..8192).rev().collect();
    let mut put = |code: usize, then_forgets: bool| {
        while code >> width > 0 {
            [256, 1].into_iter().for_each(|code| bits.put(code, width));
            width += 1;
        }
        let codes = [code, 256, 2].into_iter().take(if then_forgets { 3 } else { 1 });
        codes.for_each(|code| bits.put(code, width));
    };
    let mut current = usize::from(contents[0]);
    for &byte in &contents[1..] {
        if let Some(&longer) = codes.get(&(current, byte)) {
            current = longer;
            continue;
        }
        put(current, free.is_empty());
        if free.is_empty() {
            let mut is_extended = [false; 8192];
            codes.keys().for_each(|&(prefix, _): &(usize, u8)| is_extended[prefix] = true);
            codes.retain(|_, code: &mut usize| is_extended[*code]);
            free = (257..8192).rev().filter(|code| !is_extended[*code]).collect();
        }
        codes.insert((current, byte), free.pop().unwrap());
        current = byte.into();
    }
    put(current, false);
    Member { coded: Some((1, bits.bytes())), ..Member::new("shrunk", contents) }
}

/// Writes a tree of codes with three lengths, and returns each symbol's code with its length.
fn put_tree(bits: &mut Bits, shortest: usize) -> Vec<(usize, usize)> {
    let lengths = [0, 2, 1, 2].map(|more| shortest + more).repeat(1 << (shortest - 1));
    bits.put(lengths.len() - 1, 8);
    lengths.iter().for_each(|length| bits.put(length - 1, 8));
    let mut order: Vec<usize> = (0..lengths.len()).collect();
    order.sort_by_key(|symbol| lengths[*symbol]);
    let (mut codes, mut next) = (vec![(0, 0); lengths.len()], 0_u32);
    for symbol in order.into_iter().rev() {
        codes[symbol] = ((next as u16).reverse_bits().into(), lengths[symbol]);
        next += 1 << (16 - lengths[symbol]);
    }
    codes
}

/// A stream of literals and copies at random, with the contents that they spell.
fn imploded(flags: u16) -> Member {
    let (mut bits, mut random) = (Bits::default(), fastrand::Rng::with_seed(flags.into()));
    let literals = (flags & 4 != 0).then(|| put_tree(&mut bits, 7));
    let (lengths, distances) = (put_tree(&mut bits, 5), put_tree(&mut bits, 5));
    let (low_bits, mut contents) = (if flags & 2 != 0 { 7 } else { 6 }, Vec::new());
    while contents.len() < 30_000 {
        if contents.is_empty() || random.u8(..8) > 0 {
            let byte = random.usize(..256);
            let code = literals.as_ref().map_or((byte, 8), |codes| codes[byte]);
            [(1, 1), code].into_iter().for_each(|(code, width)| bits.put(code, width));
            contents.push(byte as u8);
            continue;
        }
        let (back, len) = (random.usize(..contents.len().min(64 << low_bits)), random.usize(..99));
        let more = len.checked_sub(63).map_or((0, 0), |more| (more, 8));
        let codes =
            [(0, 1), (back, low_bits), distances[back >> low_bits], lengths[len.min(63)], more];
        codes.into_iter().for_each(|(code, width)| bits.put(code, width));
        for _ in 0..len + 2 + usize::from(literals.is_some()) {
            contents.push(contents[contents.len() - 1 - back]);
        }
    }
    Member { coded: Some((6, bits.bytes())), flags, ..Member::new(format!("6-{flags}"), contents) }
}

fn of_pkzip_1() -> Vec<Member> {
    // Enough to fill the codes several times.
    let letters = noise(1, 120_000).iter().map(|byte| b'a' + byte % 13).collect();
    [shrunk(letters)].into_iter().chain([0, 2, 4, 6].map(imploded)).collect()
}

#[test]
fn every_method_is_read_and_survives_an_edit_as_it_is() {
    let (scratch, members) = (Scratch::new(), [samples(), of_pkzip_1()].concat());
    scratch.write("a.pk3", zip_of(&members)).write("new", "new").run("add a.pk3 new").ok();
    let kept: Vec<u8> = members.iter().flat_map(Member::local).collect();
    assert!(scratch.read("a.pk3").starts_with(&kept));
    scratch.run("extract a.pk3 -o out").ok();
    for Member { name, contents, .. } in members {
        let name = String::from_utf8(name).unwrap();
        assert!(scratch.read(format!("out/{name}")) == contents, "{name}");
    }
}

#[test]
fn every_method_keeps_to_the_stated_size_the_checksum_and_the_limit() {
    for member in [samples(), of_pkzip_1()].concat() {
        let (scratch, (method, stream)) = (Scratch::new(), member.coded.clone().unwrap());
        let mut zip = zip_of(std::slice::from_ref(&member));
        scratch
            .write("a.zip", &zip)
            .run("cat a.zip #0 --max-decoded-size 99")
            .exits(2)
            .says("limit");
        let cut =
            Member { coded: Some((method, stream[..stream.len() / 2].into())), ..member.clone() };
        scratch.write("a.zip", zip_of(&[cut])).run("cat a.zip #0").exits(2).says("damaged");
        let size_at = member.local().len() + 24;
        zip[size_at] -= 1;
        scratch.write("a.zip", &zip).run("verify a.zip").exits(1);
    }
}

#[test]
fn a_method_without_a_decoder_is_named_and_survives_an_edit() {
    let ppmd = Member { coded: Some((98, b"stream".into())), ..Member::new("a", text()) };
    let scratch = Scratch::new();
    scratch.write("a.zip", zip_of(&[ppmd.clone(), Member::new("b", "")]));
    scratch.run("cat a.zip a").exits(2).says("ppmd");
    scratch.run("remove a.zip b").ok();
    assert_eq!(scratch.read("a.zip"), zip_of(&[ppmd]));
}

#[test]
#[ignore = "needs unzip and 7-Zip"]
fn other_tools_agree_on_every_method() {
    let scratch = Scratch::new();
    scratch.write("old.zip", zip_of(&of_pkzip_1())).tool("unzip", ["-tq", "old.zip"]).ok();
    // The repeat lies further back than plain deflate reaches.
    scratch.write("mod/far", noise(1, 50_000).repeat(3)).write("mod/text", text().repeat(999));
    for method in ["Deflate64", "BZip2", "LZMA", "LZMA:eos=off"] {
        let zip = format!("{}.zip", method.len());
        scratch.tool("7z", ["a", "-tzip", &format!("-mm={method}"), &zip, "./mod/*"]).ok();
        scratch.run(&format!("diff {zip} mod")).ok();
        scratch.run(&format!("rename {zip} far renamed")).ok();
        scratch.tool("7z", ["t", &zip]).ok();
    }
}

#[test]
fn a_photo_is_deflated_only_if_a_sample_shrinks_or_a_level_is_named() {
    let photo = |rest: Vec<u8>| [b"\xFF\xD8\xFF".into(), rest].concat();
    let scratch = Scratch::new();
    // The sample misses these zeros.
    scratch.write("in/a.jpg", photo([noise(1, 2000), vec![0; 2000], noise(2, 90_000)].concat()));
    scratch.write("in/b.jpg", photo(noise(3, 90_000).iter().map(|byte| byte / 2).collect()));
    scratch.write("in/c.bin", noise(4, 20_011).repeat(60));
    for (flags, first) in [("", None), ("--level 6", Some("deflate"))] {
        scratch.run(&format!("create a.zip in --force {flags}")).ok();
        scratch.run("diff a.zip in").ok();
        let listing = scratch.run("list a.zip --json").ok().json();
        let methods = [0, 1, 2].map(|at| listing["entries"][at]["compression"].as_str());
        assert_eq!(methods, [first, Some("deflate"), Some("deflate")]);
    }
}
