//! Whatever opens must read without a panic, and whatever is planned must read back as planned.
#![no_main]

use pakkit::{Archive, Draft, ErrorKind, Extraction, Format, Source};
use pakkit_fuzz::{filled, job, named, opener};

fn contents(archive: &Archive) -> Vec<Option<Vec<u8>>> {
    (0..archive.entries().len()).map(|index| archive.read(index).ok()).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((id, bytes)) = named(input) else { return };
    let image = id.starts_with(b"+").then(|| filled(bytes));
    let (id, bytes) = image.as_ref().map_or((id, bytes), |image| (&id[1..], &image[..]));
    if let Ok(pack) = pkit::Pack::new(bytes) {
        for entry in pack.entries().flatten() {
            let _ = (pack.find(entry.name()), entry.read_into(&mut [0; 4096]).is_ok());
        }
    }
    let format = Format::by_id(&String::from_utf8_lossy(id)).ok();
    let chosen = format
        .into_iter()
        .fold(opener().include_deleted(id.ends_with(b"D")), pakkit::Opener::format);
    let Ok(archive) = chosen.open_source(Source::from_bytes(bytes.to_vec()), "input") else {
        return;
    };
    let Ok(verification) = archive.verify(&job()) else { return };
    for (_, path) in Extraction::of_all(&archive).files() {
        assert!(
            path.split('/').all(|step| !matches!(step, "" | "." | ".."))
                && !path.contains(['\\', ':'])
        );
    }
    let Ok(draft) = Draft::edit(&archive) else { return };
    let plan = draft.plan();
    match plan.build(&job()) {
        Ok(saved) if verification.failures.is_empty() => {
            let copy =
                opener().format(archive.format().unwrap()).open_source(saved, "copy").unwrap();
            assert!(contents(&copy) == contents(plan.preview()));
        }
        Err(error) => assert_ne!(error.kind(), ErrorKind::Io, "{error}"),
        Ok(_) => {}
    }
});
