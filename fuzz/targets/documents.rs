#![no_main]

use pakkit::documents::{Document, DocumentFormat};
use pakkit_fuzz::{holding, named};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(file) = named(input) else { return };
    let Ok(Some(document)) = Document::from_entry(&holding(&[file]), 0) else { return };
    assert!(!document.to_string().contains('\u{1b}'));
    serde_json::to_string(&document).unwrap();
    document.verify();
    for conversion in DocumentFormat::all().flat_map(|format| document.convert(format)) {
        let _ = Document::from_entry(&holding(&[(file.0, conversion.bytes())]), 0);
    }
});
