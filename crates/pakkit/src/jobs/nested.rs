//! Stepping into every archive inside a source, under one budget.

use crate::archive::parts::Neighbourhood;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Entry, Format, Kind, Probe, Source, require_memory};
use crate::base::{Budget, Confidence, Error, Job, Name, Result, parallel};
use crate::open::Opener;

/// Entries up to this size are looked at in memory.
pub(super) const IN_MEMORY: u64 = 4 << 20;

/// A source, or an archive somewhere inside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Nested {
    /// The archive itself.
    pub archive: Archive,
    /// The position of each entry on the way to it. The source has none.
    pub positions: Vec<usize>,
    prefix: Name,
}

impl Nested {
    /// The address of one of its entries below the source, as in `disk.zip::pak0.pak::default.cfg`.
    pub fn address(&self, index: usize) -> Option<Name> {
        Some(Name::joined(&[
            self.prefix.as_bytes(),
            self.archive.entries().get(index)?.path().as_bytes(),
        ]))
    }

    /// One of its entries with that address as its name, for a list that outlives the archive.
    pub fn entry(&self, index: usize) -> Option<Entry> {
        let (name, entry) = (self.address(index)?, self.archive.entries().get(index)?);
        Some(Entry { name, group: None, ..entry.clone() })
    }
}

impl Archive {
    /// Shows `visit` this archive and then each one inside it, depth first. One that cannot be
    /// opened is passed as an error, and stops no other. Only a limit or `visit` ends the walk.
    ///
    /// ```
    /// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("zip")?);
    /// # draft.add("empty.wad", pakkit::Source::from_bytes(b"PWAD\0\0\0\0\x0c\0\0\0"));
    /// # let archive = draft.plan().preview().clone();
    /// let mut depths = Vec::new();
    /// archive.walk(&pakkit::Job::new(), |nested| Ok(depths.push(nested?.positions.len())))?;
    /// assert_eq!(depths, [0, 1]);
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn walk(
        &self,
        job: &Job,
        mut visit: impl FnMut(Result<&Nested>) -> Result<()>,
    ) -> Result<()> {
        self.walk_to_depth(usize::MAX, job, &mut visit)
    }

    pub(super) fn walk_to_depth(&self, depth: usize, job: &Job, visit: &mut Visit) -> Result<()> {
        let source =
            Nested { archive: self.clone(), positions: Vec::new(), prefix: Name::default() };
        let budget = Budget::new(*self.limits());
        budget.spend_decoded(self.total_size()).map_err(|error| error.in_file(self.label()))?;
        require_memory(self.entries().len() as u64 * ROW_FOOTPRINT)
            .map_err(|error| error.in_file(self.label()))?;
        Walk { depth, budget, job, visit }.enter(&source)
    }
}

/// The bytes that a walk's visitor may keep of each entry, such as its address, path and hash.
const ROW_FOOTPRINT: u64 = 576;

type Visit<'a> = dyn FnMut(Result<&Nested>) -> Result<()> + 'a;

struct Walk<'a, 'v> {
    depth: usize,
    budget: Budget,
    job: &'a Job,
    visit: &'a mut Visit<'v>,
}

impl Walk<'_, '_> {
    fn enter(&mut self, outer: &Nested) -> Result<()> {
        (self.visit)(Ok(outer))?;
        if outer.positions.len() == self.depth {
            return Ok(());
        }
        let parent = &outer.archive;
        for (index, format) in archives_in(parent, self.job)? {
            let opener = Opener::new().limits(*parent.limits());
            let archive =
                match format.and_then(|format| opener.format(format).open_nested(parent, index)) {
                    Ok(archive) => archive,
                    Err(error) => {
                        (self.visit)(Err(error))?;
                        continue;
                    }
                };
            spend(&self.budget, &archive)?;
            let prefix =
                Name::joined(&[outer.address(index).unwrap_or_default().as_bytes(), b"::"]);
            self.enter(&Nested {
                archive,
                positions: [&outer.positions[..], &[index]].concat(),
                prefix,
            })?;
        }
        Ok(())
    }
}

/// The entries that are archives, and those that cannot be read to find out.
fn archives_in(archive: &Archive, job: &Job) -> Result<Vec<(usize, Result<Format>)>> {
    let entries = archive.entries();
    let is_readable =
        |at: &usize| entries[*at].kind == Kind::File && entries[*at].problem().is_none();
    let indexes: Vec<usize> = (0..entries.len()).filter(is_readable).collect();
    let batches = parallel::batches(&indexes, 4 * BUFFER as u64, |&at| entries[at].size);
    let found = parallel::map(job.thread_count(), &batches, |buffers: &mut Buffers, batch| {
        let mut look_at = |index| {
            job.check()?;
            format_of(archive, index, &contents_of(archive, index, buffers)?)
        };
        batch.iter().filter_map(|&at| Some((at, look_at(at).transpose()?))).collect::<Vec<_>>()
    });
    job.check()?;
    Ok(found.into_iter().flatten().collect())
}

pub(super) fn contents_of(
    archive: &Archive,
    index: usize,
    buffers: &mut Buffers,
) -> Result<Source> {
    let (entry, mut bytes) = (&archive.entries()[index], Vec::new());
    if entry.size > IN_MEMORY {
        return archive.source(index);
    }
    archive.read_onto(entry, buffers, &mut bytes)?;
    Ok(Source::from_bytes(bytes))
}

/// The format of an entry that is clearly an archive, or that may be one and is named so.
pub(super) fn format_of(
    parent: &Archive,
    index: usize,
    contents: &Source,
) -> Result<Option<Format>> {
    let name = parent.entries()[index].name.to_text();
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let probe = Probe::new(contents, name, &Neighbourhood::Nowhere)?;
    let best = probe.claims().into_iter().next().filter(|(format, claim)| {
        claim.confidence >= Confidence::Likely
            || format.extensions().iter().any(|own| probe.has_extension(own))
    });
    Ok(best.map(|(format, _)| format))
}

/// Charges an operation for a nested archive that it has opened.
pub(super) fn spend(budget: &Budget, nested: &Archive) -> Result<()> {
    budget
        .spend_archive()
        .and(budget.spend_entries(nested.entries().len()))
        .and(budget.spend_decoded(nested.total_size().max(nested.index().source.len())))
        .map_err(|error: Error| error.in_file(nested.label()))
}
