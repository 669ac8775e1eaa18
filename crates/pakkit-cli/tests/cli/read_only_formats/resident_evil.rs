use crate::support::Scratch;

/// Packs codes from the highest bit down, following the codes that widen and clear.
fn pack(codes: impl IntoIterator<Item = u16>) -> Vec<u8> {
    let (mut bits, mut width) = (Vec::new(), 9);
    for code in codes {
        bits.extend((0..width).rev().map(|bit| (code >> bit & 1) as u8));
        width = match code {
            257 => width + 1,
            258 => 9,
            _ => width,
        };
    }
    bits.chunks(8).map(|bits| (0..8).rev().zip(bits).map(|(at, bit)| bit << at).sum()).collect()
}

const TIM_HEADER: [u16; 6] = [0x10, 0, 260, 2, 260, 0];

#[test]
fn an_image_is_named_after_the_file() {
    let scratch = Scratch::new();
    scratch.write("RC1000.PAK", pack(TIM_HEADER.into_iter().chain([257, 259, 258, 9, 256])));
    assert_eq!(scratch.names("RC1000.PAK"), ["RC1000.tim"]);
    let image = scratch.run("cat RC1000.PAK RC1000.tim").ok().stdout;
    assert_eq!(image, b"\x10\0\0\0\x02\0\0\0\x10\0\x09");
}

#[test]
fn a_stream_without_its_end_or_with_an_undefined_code_is_damaged() {
    for (last, cause) in [(7, "ends early"), (400, "not defined")] {
        let scratch = Scratch::new();
        scratch.write("a.pak", pack(TIM_HEADER.into_iter().chain([last])));
        scratch.run("cat a.pak a.tim").exits(2).says("a.pak::a.tim at 0x8").says(cause);
    }
}

#[test]
fn a_bomb_is_listed_without_being_decoded_and_stops_at_the_limit() {
    // Each code is one byte longer than the one before.
    let ever_longer = [257; 6].into_iter().chain(264..32_000);
    let codes = TIM_HEADER.into_iter().chain(ever_longer).chain([31_999; 10_000]).chain([256]);
    let scratch = Scratch::new();
    let listing = scratch.write("a.pak", pack(codes)).run("list a.pak --json").ok().json();
    assert_eq!(listing["entries"][0]["size"], 8 + (2..=31_737).sum::<u64>() + 31_737 * 10_000);
    scratch.run("cat a.pak a.tim --max-decoded-size 1000000").exits(2).says("limit");
}
