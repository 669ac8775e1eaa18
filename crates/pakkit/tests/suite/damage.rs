use std::path::Path;

use pakkit::{Archive, Draft, Format, Job, Limits, Name, Opener, Source, Verdict};

use crate::fixtures::{self, Fixture};

fn opener() -> Opener {
    let mut limits = Limits::default();
    limits.max_decoded_size = 4 << 20;
    Opener::new().limits(limits)
}

/// Opens `bytes` in the fixture's place: on disk only if its parts must be found.
fn open(opener: &Opener, fixture: &Fixture, path: &Path, bytes: &[u8]) -> pakkit::Result<Archive> {
    if fixture.parts.is_empty() {
        return opener.open_source(Source::from_bytes(bytes.to_vec()), fixture.file_name);
    }
    std::fs::write(path, bytes).unwrap();
    opener.open(path)
}

fn readable(archive: &Archive) -> Vec<(Name, Vec<u8>)> {
    let entries = archive.entries().iter().enumerate();
    entries
        .filter_map(|(index, entry)| Some((entry.name().clone(), archive.read(index).ok()?)))
        .collect()
}

/// A format with neither a count nor an end mark may be cut into just what a writer would make.
fn is_whole_in_itself(archive: &Archive, len: usize) -> bool {
    let plan = Draft::edit(archive).map(Draft::plan).ok().filter(|plan| plan.notices().is_empty());
    plan.is_some_and(|plan| plan.build(&Job::new()).is_ok_and(|built| built.len() == len as u64))
}

#[test]
fn a_file_cut_at_any_byte_never_passes_a_short_entry_off_as_whole() {
    for fixture in fixtures::all() {
        let ((_folder, path), expected) = (fixture.on_disk(), fixture.expected());
        let opener = opener().format(Format::by_id(fixture.format).unwrap());
        for len in (0..fixture.bytes.len()).step_by(1 + fixture.bytes.len() / 8192) {
            let Ok(archive) = open(&opener, &fixture, &path, &fixture.bytes[..len]) else {
                continue;
            };
            let found = readable(&archive);
            let place = format!("{} cut to {len} bytes", fixture.file_name);
            // A name may fall back to a plainer one when the record that holds it is gone.
            assert!(
                found
                    .iter()
                    .all(|(_, contents)| expected.iter().any(|(_, whole)| whole == contents)),
                "{place}"
            );
            if found != expected && !is_whole_in_itself(&archive, len) {
                assert_eq!(
                    archive.verify(&Job::new().threads(1)).unwrap().verdict(),
                    Verdict::Failed,
                    "{place}"
                );
            }
        }
    }
}

#[test]
fn seeded_mutations_never_panic_and_errors_name_the_file() {
    for (fixture, seed) in fixtures::all().iter().zip(0..) {
        let (mut random, (_folder, path)) = (fastrand::Rng::with_seed(seed), fixture.on_disk());
        let format = Format::by_id(fixture.format).unwrap();
        for round in 0..600 {
            let mut bytes = fixture.bytes.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                let extreme = [
                    [0xFF; 8],
                    [0; 8],
                    [0xFF, 0xFF, 0xFF, 0x7F, 0, 0, 0, 0],
                    random.u64(..).to_le_bytes(),
                ][random.usize(..4)];
                bytes[at..]
                    .iter_mut()
                    .zip(extreme)
                    .take(1 << random.u32(..4))
                    .for_each(|(byte, new)| *byte = new);
            }
            let opener = if round % 2 == 0 { opener() } else { opener().format(format) };
            match open(&opener, fixture, &path, &bytes) {
                Err(error) => assert!(error.to_string().contains(fixture.file_name), "{error}"),
                Ok(archive) => {
                    for (index, entry) in archive.entries().iter().enumerate() {
                        archive
                            .read(index)
                            .into_iter()
                            .for_each(|contents| assert_eq!(contents.len() as u64, entry.size()));
                    }
                    drop((
                        archive.verify(&Job::new().threads(1)),
                        Draft::edit(&archive).map(Draft::plan),
                    ));
                }
            }
        }
    }
}

#[test]
fn a_scan_finds_what_opening_does_in_a_whole_or_cut_file() {
    let describe = |entry: &pakkit::Entry| format!("{entry:?} {:?}", entry.problem());
    for fixture in fixtures::all() {
        let (_folder, path) = fixture.on_disk();
        let opener = opener().format(Format::by_id(fixture.format).unwrap());
        for tenths in 5..=10 {
            std::fs::write(&path, &fixture.bytes[..fixture.bytes.len() * tenths / 10]).unwrap();
            let opened = opener.open(&path).map(|archive| {
                let entries: Vec<_> = archive.entries().iter().map(describe).collect();
                (entries, archive.problems().to_vec(), archive.warnings().to_vec())
            });
            let mut entries = Vec::new();
            let scanned = opener.scan(&path, |entry| entries.push(describe(entry)));
            let scanned = scanned.map(|scanned| (entries, scanned.problems, scanned.warnings));
            assert_eq!(format!("{scanned:?}"), format!("{opened:?}"), "{}", fixture.file_name);
        }
    }
}
