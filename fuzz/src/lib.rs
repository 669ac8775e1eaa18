//! What the fuzz targets share.

use pakkit::{Archive, Draft, Format, Job, Limits, Opener, Source};

pub fn opener() -> Opener {
    let mut limits = Limits::default();
    limits.max_decoded_size = 4 << 20;
    limits.max_entries = 10_000;
    Opener::new().limits(limits)
}

pub fn job() -> Job {
    Job::new().threads(1)
}

/// An input is a file name, a line break and the file's contents, since names guide decoders.
pub fn named(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = input.iter().take(40).position(|byte| *byte == b'\n')?;
    Some((&input[..end], &input[end + 1..]))
}

/// An archive in memory that holds these files.
pub fn holding(files: &[(&[u8], &[u8])]) -> Archive {
    let mut draft = Draft::new(Format::by_id("tar").unwrap());
    files
        .iter()
        .for_each(|(name, contents)| draft.add(*name, Source::from_bytes(contents.to_vec())));
    draft.plan().preview().clone()
}
