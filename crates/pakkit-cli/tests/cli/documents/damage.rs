//! Every reader on files that are cut short or changed at random.

use pakkit::documents::{Animation, Document, DocumentFormat};
use pakkit::{Draft, Format, Severity, Source};

use super::saves::{PLAYER, SLOT};
use super::sokoban::{SLC, SOK};
use super::utf16;

fn samples() -> [(&'static str, Vec<u8>); 6] {
    let xsb = "; Set\n\n; 1\n'Duh!'\n\n#####\n#@$.#\n#####\n; note\n\n; 2\n#####\n#.$@#\n#####\n";
    [
        ("a.sok", SOK.into()),
        ("a.slc", SLC.into()),
        ("a.xsb", xsb.into()),
        ("0ba.ba", SLOT.into()),
        ("1ba.ba", utf16(SLOT)),
        ("a.player", PLAYER.into()),
    ]
}

fn read(name: &str, bytes: &[u8]) -> pakkit::Result<Option<Document>> {
    let mut draft = Draft::new(Format::by_id("zip")?);
    draft.add(name, Source::from_bytes(bytes.to_vec()));
    Document::from_entry(draft.plan().preview(), 0)
}

/// Each board without the empty rows above and below it, which only XML holds.
fn boards(document: &Document) -> Vec<String> {
    let board = |level: &serde_json::Value| {
        let rows: Vec<String> = serde_json::from_value(level["rows"].clone()).unwrap();
        rows.join("\n").trim_matches('\n').into()
    };
    serde_json::to_value(document).unwrap()["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(board)
        .collect()
}

/// Whatever the bytes, they give an error that names the file, or a document that can be used.
fn exercise(name: &str, bytes: &[u8], draws: bool) {
    let document = match read(name, bytes) {
        Ok(Some(document)) => document,
        Ok(None) => return,
        Err(error) => return assert!(error.to_string().contains(name), "{error}"),
    };
    assert!(!document.to_string().contains(|c: char| c.is_control() && c != '\n'));
    serde_json::to_string(&document).unwrap();
    assert!(document.verify().failures.iter().all(|failure| failure.to_string().contains(name)));
    if draws {
        document.export(Some(Animation::Gif)).unwrap();
    }
    if !document.format().is_sokoban() {
        assert_eq!(document.convert(document.format()).unwrap().bytes(), bytes);
        document.convert(DocumentFormat::JSON).unwrap();
        return assert!(document.progress_since(&document).unwrap().is_empty());
    }
    for format in DocumentFormat::all().filter(|format| format.is_sokoban()) {
        let conversion = document.convert(format).unwrap();
        if conversion.notices().iter().all(|notice| notice.severity != Severity::Loss) {
            let copy = read(&format!("b.{}", format.id()), conversion.bytes()).unwrap().unwrap();
            assert_eq!(boards(&copy), boards(&document), "{}", bytes.escape_ascii());
        }
    }
}

#[test]
fn every_truncation_is_handled() {
    for (name, bytes) in samples() {
        (0..bytes.len()).for_each(|len| exercise(name, &bytes[..len], false));
    }
}

#[test]
fn seeded_mutations_are_handled() {
    const TELLING: &[u8] = b"#@$.* -|()019\n\n\r\t;:>[]=<&/\"lurdR";
    let mut random = fastrand::Rng::with_seed(1);
    for (name, sample) in samples() {
        for round in 0..400 {
            let mut bytes = sample.clone();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..bytes.len());
                let byte = if random.bool() {
                    random.u8(..)
                } else {
                    TELLING[random.usize(..TELLING.len())]
                };
                match random.u8(..3) {
                    0 => bytes[at] = byte,
                    1 => bytes.insert(at, byte),
                    _ => drop(bytes.remove(at)),
                }
            }
            exercise(name, &bytes, round % 40 == 0);
        }
    }
}
