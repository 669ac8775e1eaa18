//! Checking an archive's structure and checksums, and saying so when there are none.

use foldhash::HashSet;

use super::nested::Nested;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Checks, Entry, Origin, Place, Verification};
use crate::base::{Error, Job, Result, parallel};

impl Archive {
    /// Reads every entry and compares every checksum. Damage is in the result; only a limit fails.
    ///
    /// ```
    /// # let wad = pakkit::Opener::new().open_source(pakkit::Source::from_bytes(b"PWAD\0\0\0\0\0\0\0\0"), "x")?;
    /// let verification = wad.verify(&pakkit::Job::new())?;
    /// assert_eq!(verification.verdict(), pakkit::Verdict::Unchecked);
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    ///
    /// In a folder, the packs that it holds are checked too.
    pub fn verify(&self, job: &Job) -> Result<Verification> {
        match self.origin() {
            Origin::Folder { .. } => self.verify_to_depth(1, job),
            _ => self.verify_entries(job),
        }
    }

    /// Like [`verify`](Self::verify), for every archive inside as well.
    pub fn verify_recursively(&self, job: &Job) -> Result<Verification> {
        self.verify_to_depth(usize::MAX, job)
    }

    fn verify_to_depth(&self, depth: usize, job: &Job) -> Result<Verification> {
        let (mut all, mut told) = (Verification::default(), HashSet::default());
        self.walk_to_depth(depth, job, &mut |nested| {
            let failures = match nested {
                Ok(Nested { archive, positions, .. }) => {
                    let found = archive.verify_entries(job)?;
                    let place = if positions.is_empty() {
                        String::new()
                    } else {
                        format!("{}: ", archive.label())
                    };
                    all.checksums += found.checksums;
                    all.notes.extend(found.notes.iter().map(|note| format!("{place}{note}")));
                    found.failures
                }
                Err(error) => vec![error],
            };
            // An entry that fails its checksum also fails to be looked into.
            let place = |failure: &Error| {
                (
                    failure.file().map(String::from),
                    failure.entry().cloned(),
                    failure.reason().to_owned(),
                )
            };
            all.failures.extend(failures.into_iter().filter(|failure| told.insert(place(failure))));
            Ok(())
        })?;
        Ok(all)
    }

    fn verify_entries(&self, job: &Job) -> Result<Verification> {
        let size = self.total_size();
        self.limits().allow_decoded(size).map_err(|error| error.in_file(self.label()))?;
        let progress = job.start(size);
        // The checks of the whole archive go first, as one more piece of work beside the entries.
        let batches = parallel::batches(self.entries(), 16 * BUFFER as u64, |entry| entry.size);
        let tasks: Vec<Option<&[Entry]>> =
            [None].into_iter().chain(batches.into_iter().map(Some)).collect();
        let outcomes = parallel::map(progress.threads, &tasks, |buffers: &mut Buffers, task| {
            let mut checks = Checks { threads: progress.threads, ..Checks::default() };
            let Some(entries) = task else {
                self.format().iter().for_each(|format| format.handler().check(self, &mut checks));
                checks.notes.extend(shared_bytes(self.entries()));
                return checks;
            };
            for entry in *entries {
                let advance = |bytes: &[u8]| progress.advance(bytes.len() as u64);
                match self.stream(entry, buffers, advance) {
                    Ok(false) => {}
                    outcome => checks.record(outcome.map(drop)),
                }
            }
            checks
        });
        job.check().and(self.require_unchanged(None))?;
        let mut all = Verification {
            failures: self.problems().to_vec(),
            notes: self.warnings().to_vec(),
            checksums: 0,
        };
        for checks in outcomes {
            all.checksums += checks.passed;
            all.failures
                .extend(checks.failures.into_iter().map(|failure| failure.in_file(self.label())));
            all.notes.extend(checks.notes);
        }
        Ok(all)
    }
}

fn shared_bytes(entries: &[Entry]) -> Option<String> {
    let range = |entry: &Entry| match entry.place {
        Place::Range { offset, len } => Some((offset, offset + len)),
        _ => None,
    };
    let mut ranges: Vec<(u64, u64)> = entries.iter().filter_map(range).collect();
    ranges.sort_unstable();
    let mut reached = 0;
    let overlaps = |(start, end): &(u64, u64)| {
        let before = reached;
        reached = before.max(*end);
        *start < before
    };
    match ranges.into_iter().filter(overlaps).count() {
        0 => None,
        1 => Some("1 entry shares bytes with another".into()),
        count => Some(format!("{count} entries share bytes with others")),
    }
}
