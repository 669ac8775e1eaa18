//! What the fuzz targets share.

pub mod games;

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

const LINE: usize = 32;

/// A disk image is too large for an input, but mostly zeros. This is its length, and then each
/// other line after its number.
pub fn sparse(image: &[u8]) -> Vec<u8> {
    let mut bytes = (image.len() as u32).to_le_bytes().to_vec();
    for (line, number) in image.chunks(LINE).zip(0_u16..) {
        if line.iter().any(|byte| *byte != 0) {
            bytes.extend([&number.to_le_bytes(), line, &[0; LINE][line.len()..]].concat());
        }
    }
    bytes
}

/// The reverse of [`sparse`], for up to 1 MiB.
pub fn filled(sparse: &[u8]) -> Vec<u8> {
    let Some((len, lines)) = sparse.split_first_chunk() else { return Vec::new() };
    let mut image = vec![0; u32::from_le_bytes(*len) as usize % (1 << 20)];
    for [low, high, line @ ..] in lines.as_chunks::<{ 2 + LINE }>().0 {
        let place = image.iter_mut().skip(usize::from(u16::from_le_bytes([*low, *high])) * LINE);
        place.zip(line).for_each(|(byte, new)| *byte = *new);
    }
    image
}

/// An archive in memory that holds these files.
pub fn holding(files: &[(&[u8], &[u8])]) -> Archive {
    let mut draft = Draft::new(Format::by_id("tar").unwrap());
    files
        .iter()
        .for_each(|(name, contents)| draft.add(*name, Source::from_bytes(contents.to_vec())));
    draft.plan().preview().clone()
}
