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

#[test]
fn identify_needs_strong_evidence_to_claim_a_text() {
    let scratch = Scratch::new();
    let article = "Some words about the game.\n".repeat(20) + "\n#####\n#@$.#\n#####\n";
    for (contents, format, confidence) in [
        (sokoban::SOK.as_bytes(), Some("sok"), "likely"),
        (b"; 1\n#####\n#@$.#\n#####\n", Some("xsb"), "likely"),
        (sokoban::SLC.as_bytes(), Some("slc"), "certain"),
        (saves::SLOT.as_bytes(), Some("baba-save"), "likely"),
        (saves::PLAYER, Some("sbvj01"), "certain"),
        (article.as_bytes(), Some("xsb"), "possible"),
        (b"SBVJ01 is the signature of a save", Some("sbvj01"), "possible"),
        (b"[settings]\nlevel=3\ntime=10\n", Some("text"), "possible"),
    ] {
        let found = &scratch.write("x.bin", contents).run("identify x.bin --json").json()[0];
        assert_eq!(
            (found["format"].as_str(), found["confidence"].as_str()),
            (format, Some(confidence))
        );
    }
}
