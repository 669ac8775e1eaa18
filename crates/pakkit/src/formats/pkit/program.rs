//! A pack that lies after a game's program, in the same file.

use std::ops::Range;

use pkit::layout::{MAX_ALIGNMENT, SIGNATURE, trailer};

use super::{ID, PROGRAM_SIZE};
use crate::archive::source::BUFFER;
use crate::archive::writer::{Outline, Review, Sink};
use crate::archive::{Archive, Index, Origin, Source, Window};
use crate::base::{Error, Result};
use crate::write::Draft;

const WINDOWS_PROGRAM: &[u8] = b"MZ";
/// Signing a Windows program appends a certificate, of usually 5 to 30 KiB.
const LONGEST_CERTIFICATE: u64 = 128 << 10;

impl Draft {
    /// Makes this new `.pkit` follow a copy of `program`, so that the game is one file, which
    /// [`Mounts::mount_program`](crate::mount::Mounts::mount_program) reads. It takes the place of
    /// any pack that the program has. Choose the compression before you call this.
    ///
    /// ```
    /// use pakkit::{Draft, Format, Job, Source, mount::Mounts};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let game = folder.path().join("game");
    /// let mut draft = Draft::new(Format::by_id("pkit")?);
    /// draft.add("title.txt", Source::from_bytes("Moonlit"));
    /// draft.embed_in(Source::from_bytes("#!/bin/sh\nexit\n"))?; // Or `Source::open(path)?`.
    /// draft.plan().save_as(&game, &Job::new())?;
    ///
    /// let mut assets = Mounts::new();
    /// assets.mount(&game)?;
    /// assert_eq!(assets.read("title.txt")?, b"Moonlit");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn embed_in(&mut self, program: Source) -> Result<()> {
        if self.format.id() != ID || self.original.is_some() {
            return Err(Error::refused("only a new .pkit can follow a program")
                .advise("make a copy of the archive in that format"));
        }
        if program.is_empty() || begins_with(&program, 0, SIGNATURE) {
            return Err(
                Error::refused("this is no program").advise("name the game's executable file")
            );
        }
        if find_pack(&program).is_some() {
            self.review.warning(None, "the program has a pack already, which this one replaces");
        }
        // To the writer this is an edit of the program, which keeps whatever precedes its pack.
        let index = Index::new(program, "the program".into(), Default::default());
        self.original = Some(Archive::new(index, Some(self.format), Origin::None));
        Ok(())
    }
}

fn begins_with(file: &Source, offset: u64, signature: &[u8]) -> bool {
    let mut bytes = [0; 8];
    let bytes = &mut bytes[..signature.len()];
    file.read_into(offset, bytes).is_ok() && bytes == signature
}

/// Where the pack lies in a file that is one, or that ends with one.
pub(crate) fn find_pack(file: &Source) -> Option<Range<u64>> {
    if begins_with(file, 0, SIGNATURE) {
        return Some(0..file.len());
    }
    let last = file.len().checked_sub(trailer::LEN as u64)?;
    let slack = if begins_with(file, 0, WINDOWS_PROGRAM) { LONGEST_CERTIFICATE } else { 0 };
    let first = last.saturating_sub(slack).next_multiple_of(trailer::ALIGNMENT);
    let tail = file.read("the end", first, file.len().checked_sub(first)?).ok()?;
    let trailers = tail.windows(trailer::LEN).enumerate().step_by(trailer::ALIGNMENT as usize);
    let mut packs =
        trailers.rev().filter_map(|(at, bytes)| Some(trailer::parse(bytes)?..first + at as u64));
    packs.find(|pack| !pack.is_empty() && begins_with(file, pack.start, SIGNATURE))
}

/// Reports the program that a copy leaves behind, and what an edit finds after the trailer.
pub(super) fn prepare(outline: &mut Outline, review: &mut Review) {
    let program_size = outline.attributes.integer(&PROGRAM_SIZE);
    outline.attributes.retain(|attribute, _| attribute.key != PROGRAM_SIZE.key);
    let Some(original) = &outline.original else {
        if let Some(size) = program_size {
            review.warning(None, format!("the program before the pack ({size} bytes) is left out"));
        }
        return;
    };
    let file = &original.index().source;
    let after = |pack: Range<u64>| file.len().saturating_sub(pack.end + trailer::LEN as u64);
    if let Some(len @ 1..) = find_pack(file).map(after) {
        let what = "after the pack, such as the program's signature,";
        review.loss(None, format!("{len} bytes {what} would be left out; sign it again"));
    }
}

/// Copies the program, if the file that is being edited has one, and says where the pack begins.
pub(super) fn put(sink: &mut Sink) -> Result<u64> {
    let Some(file) = sink.original().map(|original| &original.index().source) else { return Ok(0) };
    let (len, mut window) =
        (find_pack(file).map_or(file.len(), |pack| pack.start), Window::default());
    if len == 0 {
        return Ok(0);
    }
    // An append switches by writing at the start of the file, where the program is.
    if sink.position() > 0 {
        return Err(super::write::cannot_append(
            "a pack that follows a program cannot be appended to",
        ));
    }
    for offset in (0..len).step_by(BUFFER) {
        sink.put(window.read(file, offset, (len - offset).min(BUFFER as u64) as usize)?)?;
    }
    // On a page of its own, so that a mapping keeps the alignment of the entries.
    sink.align(MAX_ALIGNMENT.into())?;
    if !begins_with(file, 0, WINDOWS_PROGRAM) {
        sink.make_executable();
    }
    Ok(sink.position())
}
