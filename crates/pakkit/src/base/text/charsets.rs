//! The character sets that disks keep their names in.

/// The upper half of code page 437, which the first PCs had.
const DOS_UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{A0}";

pub(crate) fn from_dos(bytes: &[u8]) -> String {
    let upper = |byte: u8| DOS_UPPER_HALF.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect()
}

/// The text in code page 437, if that has all its characters.
pub(crate) fn to_dos(text: &str) -> Option<Vec<u8>> {
    let upper = |c| Some(0x80 + DOS_UPPER_HALF.chars().position(|other| other == c)? as u8);
    text.chars().map(|c| if c.is_ascii() { Some(c as u8) } else { upper(c) }).collect()
}

pub(crate) fn from_latin1(bytes: &[u8]) -> String {
    encoding_rs::mem::decode_latin1(bytes).into()
}

/// The text up to the first NUL. Half of a pair becomes the replacement character.
pub(crate) fn from_utf16(units: impl Iterator<Item = u16>) -> String {
    let characters = char::decode_utf16(units.take_while(|unit| *unit != 0));
    characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[test]
fn every_byte_of_dos_has_a_character_of_its_own() {
    let bytes: Vec<u8> = (0..=255).collect();
    assert_eq!(to_dos(&from_dos(&bytes)), Some(bytes));
    assert_eq!(from_dos(b"\x8E\xE1\xB3\xDB\xFE"), "Äß│█■");
}
