//! Hashes of entries' contents.

use sha2::{Digest, Sha256};

use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Entry};
use crate::base::name::hex;
use crate::base::{Job, Result, parallel};

impl Archive {
    /// The SHA-256 of each of these entries in hexadecimal, or why it could not be read.
    ///
    /// ```
    /// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("zip")?);
    /// # draft.add("empty", pakkit::Source::from_bytes(""));
    /// # let archive = draft.plan().preview().clone();
    /// let mut hashes = archive.sha256(&[0], &pakkit::Job::new())?;
    /// assert!(hashes.remove(0)?.starts_with("e3b0c442"));
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn sha256(&self, indexes: &[usize], job: &Job) -> Result<Vec<Result<String>>> {
        let entries: Vec<&Entry> =
            indexes.iter().map(|&index| self.entry(index)).collect::<Result<_>>()?;
        let size = entries.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.size));
        self.limits().allow_decoded(size).map_err(|error| error.in_file(self.label()))?;
        let progress = job.start(size);
        let hash = |entry: &Entry, buffers: &mut Buffers| {
            let mut hasher = Sha256::new();
            self.stream(entry, buffers, |bytes| {
                progress.advance(bytes.len() as u64)?;
                hasher.update(bytes);
                Ok(())
            })?;
            Ok(hex(&hasher.finalize()))
        };
        let batches = parallel::batches(&entries, 4 * BUFFER as u64, |entry| entry.size);
        let hashes = parallel::map(progress.threads, &batches, |buffers, batch| {
            batch.iter().map(|entry| hash(entry, buffers)).collect::<Vec<_>>()
        });
        job.check().and(self.require_unchanged(None))?;
        Ok(hashes.into_iter().flatten().collect())
    }
}
