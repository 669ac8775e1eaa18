//! What a format's writer writes to.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Rules;
use crate::archive::parts::find_on_disk;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Codec, Source, Stamp, Window};
use crate::base::platform::folder_of;
use crate::base::temporary::Temporary;
use crate::base::{Error, Name, Progress, Remedy, Result, platform};

/// How contents are compressed.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub codec: Option<&'static Codec>,
    pub level: Option<u8>,
    /// Entries that come from the same format are copied as they are stored.
    pub keeps_stored_bytes: bool,
}

/// What all the files of one save have in common.
pub(crate) struct Settings<'a> {
    /// Where the archive will be. It has no place on disk if it goes into another archive.
    pub target: Option<&'a Path>,
    pub rules: Rules,
    pub encoding: Encoding,
    pub progress: Progress,
    /// The archive that is being edited.
    pub original: Option<&'a Archive>,
    /// When appending: the archive whose file is being written.
    pub extends: Option<&'a Archive>,
    /// A pack of the same format whose compressed bytes may be taken for unchanged entries.
    pub earlier_build: Option<&'a Archive>,
}

/// A buffered file that is written front to back, with patches to what was reserved.
pub(crate) struct Sink<'a> {
    pub(super) settings: &'a Settings<'a>,
    file: &'a File,
    /// The position of the first byte in `pending`.
    flushed: u64,
    pending: Vec<u8>,
    outcome: Written,
}

/// What is left to do once a writer is done.
#[derive(Default)]
pub(crate) struct Written {
    pub len: u64,
    /// When appending: the header that will switch the file to its new directory.
    pub header: Vec<u8>,
    /// When appending: how many of the old bytes are still in use.
    pub reused: u64,
    pub parts: Vec<Part>,
    /// The old archive's parts that the new one uses as they are.
    pub kept_parts: Vec<PathBuf>,
}

/// A further file of the archive, still under its temporary name.
pub(crate) struct Part {
    pub path: PathBuf,
    pub temporary: Temporary,
}

impl<'a> Sink<'a> {
    pub fn new(file: &'a File, start: u64, settings: &'a Settings<'a>) -> Self {
        Self { settings, file, flushed: start, pending: Vec::new(), outcome: Written::default() }
    }

    /// The offset of the next byte.
    pub fn position(&self) -> u64 {
        self.flushed + self.pending.len() as u64
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() < BUFFER / 4 {
            return self.put_record(|pending| {
                pending.extend_from_slice(bytes);
                Ok(())
            });
        }
        self.flush()?;
        self.patch_file(self.flushed, bytes)?;
        self.flushed += bytes.len() as u64;
        Ok(())
    }

    /// Writes whatever `fill` appends to its argument.
    pub fn put_record(&mut self, fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        fill(&mut self.pending)?;
        if self.pending.len() >= BUFFER { self.flush() } else { Ok(()) }
    }

    /// Writes `len` zeros, to be patched later or to stay, and says where they begin.
    pub fn reserve(&mut self, len: u64) -> Result<u64> {
        let start = self.position();
        while let left @ 1.. = start + len - self.position() {
            self.put_record(|pending| {
                pending.resize(pending.len() + left.min(BUFFER as u64) as usize, 0);
                Ok(())
            })?;
        }
        Ok(start)
    }

    /// Like [`reserve`](Self::reserve) up to `len`, but the zeros may take no room on the disk.
    pub fn extend_to(&mut self, len: u64) -> Result<()> {
        self.flush()?;
        self.flushed = self.flushed.max(len);
        Ok(self.file.set_len(self.flushed)?)
    }

    /// Writes zeros up to the next multiple of `alignment`.
    pub fn align(&mut self, alignment: u64) -> Result<()> {
        self.reserve(self.position().next_multiple_of(alignment) - self.position()).map(drop)
    }

    /// Overwrites bytes that were reserved or written.
    pub fn patch(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.flush()?;
        self.patch_file(offset, bytes)
    }

    /// Leaves room for the header, unless the file has one already because it is appended to.
    pub fn reserve_header(&mut self, len: u64) -> Result<()> {
        if self.settings.extends.is_none() {
            self.reserve(len)?;
        }
        Ok(())
    }

    /// Writes the header at the start of the file. An append holds it back until all else is safe.
    pub fn put_header(&mut self, header: Vec<u8>) -> Result<()> {
        if self.settings.extends.is_none() {
            return self.patch(0, &header);
        }
        self.outcome.header = header;
        Ok(())
    }

    /// The bytes written so far, for a format that ends with a checksum of them.
    pub fn written(&mut self) -> Result<Source> {
        self.flush()?;
        Source::from_file(self.file.try_clone()?)?.slice(0, self.flushed)
    }

    /// Lets the file be run, if its file system has permissions.
    pub fn make_executable(&self) {
        let _ = platform::make_executable(self.file);
    }

    /// How many threads the writer may use for work of its own.
    pub fn threads(&self) -> usize {
        self.settings.progress.threads
    }

    /// The encoding and the progress, for a writer that lays contents down by itself.
    pub fn settings(&self) -> &'a Settings<'a> {
        self.settings
    }

    /// The name that the archive will have.
    pub fn file_name(&self) -> Result<Name> {
        Ok(self.target()?.file_name().unwrap_or_default().as_encoded_bytes().into())
    }

    /// The archive that is being edited, if this is an edit.
    pub fn original(&self) -> Option<&'a Archive> {
        self.settings.original
    }

    /// The names of the files beside the archive, in lower case. A part must not take one of
    /// them: a live part is never overwritten, since several renames cannot happen as one.
    pub fn names_beside(&self) -> Result<BTreeSet<Vec<u8>>> {
        let files = folder_of(self.target()?).read_dir()?;
        files.map(|file| Ok(file?.file_name().as_encoded_bytes().to_ascii_lowercase())).collect()
    }

    /// Makes `file` a part of the new archive as it is, provided that it is still the file of
    /// this name beside the archive. Says whether it is.
    pub fn keep_part(&mut self, name: &Name, file: &Source) -> Result<bool> {
        let Some(path) = find_on_disk(folder_of(self.target()?), &[name.as_bytes()]) else {
            return Ok(false);
        };
        let is_same = Stamp::of(&Source::open(&path)?)? == Stamp::of(file)?;
        self.outcome.kept_parts.extend(is_same.then_some(path));
        Ok(is_same)
    }

    /// Drops the part that was written last in favour of the file of this name, provided that
    /// they have the same bytes. Says whether they have.
    pub fn keep_twin_of_last_part(&mut self, name: &Name) -> Result<bool> {
        let path = folder_of(self.target()?).join(platform::os_string(name.as_bytes()));
        let (Some(last), Ok(twin)) = (self.outcome.parts.last(), Source::open(&path)) else {
            return Ok(false);
        };
        let is_twin = have_same_bytes(&Source::open(last.temporary.path())?, &twin)?;
        if is_twin {
            self.outcome.parts.pop();
            self.outcome.kept_parts.push(path);
        }
        Ok(is_twin)
    }

    /// Lets `write` fill a further file beside the archive, under a name that is not taken.
    pub fn put_part<T>(
        &mut self,
        name: &Name,
        write: impl FnOnce(&mut Sink) -> Result<T>,
    ) -> Result<T> {
        let folder = folder_of(self.target()?);
        let (temporary, file) = Temporary::create(folder)?;
        let mut sink = Sink::new(&file, 0, self.settings);
        let result = write(&mut sink)?;
        sink.finish()?;
        self.outcome
            .parts
            .push(Part { path: folder.join(platform::os_string(name.as_bytes())), temporary });
        Ok(result)
    }

    fn target(&self) -> Result<&'a Path> {
        self.settings.target.ok_or_else(|| {
            Error::unsupported("an archive in several files cannot be saved inside another archive")
                .advise("extract its files first")
        })
    }

    /// Takes back all that was written from `offset` on.
    pub fn rewind(&mut self, offset: u64) -> Result<()> {
        self.flush()?;
        self.flushed = offset;
        Ok(self.file.set_len(offset)?)
    }

    pub(super) fn note_reuse(&mut self, bytes: u64) {
        self.outcome.reused += bytes;
    }

    pub fn finish(mut self) -> Result<Written> {
        self.flush()?;
        Ok(Written { len: self.flushed, ..self.outcome })
    }

    fn flush(&mut self) -> Result<()> {
        self.patch_file(self.flushed, &self.pending)?;
        self.flushed += self.pending.len() as u64;
        self.pending.clear();
        Ok(())
    }

    fn patch_file(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let most = self.settings.rules.max_file_size;
        if offset + bytes.len() as u64 > most {
            return Err(Error::refused(format!(
                "the file would outgrow the format's limit of {most} bytes"
            ))
            .suggest(
                Remedy::Setting("append"),
                "save it without {}, split it, or choose another format",
            ));
        }
        Ok(platform::write_all_at(self.file, bytes, offset)?)
    }
}

fn have_same_bytes(a: &Source, b: &Source) -> Result<bool> {
    if a.len() != b.len() {
        return Ok(false);
    }
    let (mut window_a, mut window_b) = (Window::default(), Window::default());
    for offset in (0..a.len()).step_by(BUFFER) {
        let len = (a.len() - offset).min(BUFFER as u64) as usize;
        if window_a.read(a, offset, len)? != window_b.read(b, offset, len)? {
            return Ok(false);
        }
    }
    Ok(true)
}
