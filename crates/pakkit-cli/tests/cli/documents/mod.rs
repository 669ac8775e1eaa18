//! Sokoban collections and saves.

mod damage;
mod saves;
mod sokoban;

use pakkit::Opener;
use pakkit::documents::Document;
use serde_json::Value;

use crate::support::Scratch;

fn open(scratch: &Scratch, name: &str) -> Document {
    Document::open(&Opener::new(), scratch.path(name)).unwrap().expect(name)
}

/// What `show --json` prints.
fn shown(scratch: &Scratch, name: &str) -> Value {
    serde_json::to_value(open(scratch, name)).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The ways in which editors save a text whose characters are all in Latin-1.
fn as_people_save(text: &str) -> Vec<Vec<u8>> {
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{FEFF}{text}").into(),
        text.trim_end().into(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        utf16(&text.replace('\n', "\r\n")),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}
