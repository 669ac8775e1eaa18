//! Text files as people save them: UTF-8 or UTF-16, with or without a byte order mark.

use std::path::Path;

use crate::archive::Source;
use crate::error::{AtPath, Error, Result};

/// Reads a text file. Its line ends become `\n`.
pub(crate) fn read(path: &Path) -> Result<String> {
    let source = Source::open(path)?;
    source.read("the text", 0, source.len()).and_then(decode).at_path(path)
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units)
            .map_err(|_| Error::damaged("the text is not valid UTF-16").advise("save it as UTF-8"))
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=255, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=255, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|byte| *byte == b'\n').count();
            Error::damaged(format!("line {line} is not UTF-8")).advise("save the file as UTF-8")
        })?,
    };
    Ok(text.trim_matches(['\u{FEFF}', '\u{1A}']).replace("\r\n", "\n").replace('\r', "\n"))
}
