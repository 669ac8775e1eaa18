//! The list of entries that a format builds as it reads a file's directory.

use std::ops::Range;

use super::Watched;
use super::parts::Parts;
use super::source::Source;
use super::stored::Locator;
use super::{Attributes, Entry, Kind, Place};
use crate::base::{Error, ErrorKind, Job, Limits, Result, parallel};

/// The bytes that the hungriest command on one archive needs for an entry, and how often it copies a name.
const ENTRY_FOOTPRINT: u64 = 320;
const NAME_COPIES: u64 = 4;

/// Takes an entry that is not kept in a list.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&Entry);

/// Fails at once if the system would not grant this much, where a command would abort later.
pub(crate) fn require_memory(bytes: u64) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(usize::try_from(bytes).unwrap_or(usize::MAX));
    std::hint::black_box(&trial);
    outcome.map_err(|_| {
        let cause = format!(
            "its entries need at least {} MiB, which is past the limit of this system's memory",
            bytes >> 20
        );
        Error::new(ErrorKind::Limit, cause).advise("open it where there is more")
    })
}

pub(crate) struct Index {
    /// What the entries' ranges refer to. A format that is compressed as a whole replaces it.
    pub source: Source,
    /// The file's name and the names of any archives around it, for messages.
    pub label: String,
    pub limits: Limits,
    pub attributes: Attributes,
    pub entries: Vec<Entry>,
    /// Folder records, each with the number of entries before it.
    pub folders: Vec<(usize, Entry)>,
    /// Damage that hides entries. Those that are listed can be read, but a save needs consent.
    pub problems: Vec<Error>,
    /// What a person should know, though nothing is wrong with the entries that are listed.
    pub warnings: Vec<String>,
    /// Why this file cannot be saved in place although its format can be written.
    pub read_only: Option<String>,
    /// Finds the bytes of every entry whose place is `Located`.
    pub locator: Option<Box<dyn Locator>>,
    /// The other files that this archive is made of.
    pub parts: Parts,
    /// For a folder: the folders and settings files that it was listed from.
    pub watched: Vec<Watched>,
    /// Where the format's structure ends. An edit keeps what lies behind it and the entries.
    pub end: Option<u64>,
    /// The runs that the header and the directory take, if they are known to be all there is
    /// beside the entries. An edit then reports the other bytes that it leaves out.
    pub structure: Vec<Range<u64>>,
    /// The only name that the caller will ask for. A format with a stored hash table may list
    /// just that entry, if it finds it.
    pub wanted: Option<Vec<u8>>,
    /// The caller wants to see deleted entries too.
    pub include_deleted: bool,
    /// Says how many threads may help, and when to give up.
    pub job: Job,
    /// The memory that the hungriest command would need for the entries so far.
    pub footprint: u64,
    /// How much the system has been seen to grant.
    pub granted: u64,
    /// How many records have been handed on, if entries are not kept.
    pub passed: Option<u64>,
}

impl Index {
    pub fn new(source: Source, label: String, limits: Limits) -> Self {
        Self {
            source,
            label,
            limits,
            attributes: Attributes::default(),
            entries: Vec::new(),
            folders: Vec::new(),
            problems: Vec::new(),
            warnings: Vec::new(),
            read_only: None,
            locator: None,
            parts: Parts::default(),
            watched: Vec::new(),
            end: None,
            structure: Vec::new(),
            wanted: None,
            include_deleted: false,
            job: Job::new().threads(1),
            footprint: 0,
            granted: 32 << 20,
            passed: None,
        }
    }

    /// The archive's own file name, without folders.
    pub fn file_name(&self) -> &str {
        self.label.rsplit(['/', '\\', ':']).next().unwrap_or_default()
    }

    /// Announces `count` records, once it is known that the file is long enough to hold them.
    pub fn expect(&mut self, count: u64) -> Result<()> {
        self.limits.allow_entries(count)?;
        if self.passed.is_some() {
            return Ok(());
        }
        self.require_memory(count.saturating_mul(ENTRY_FOOTPRINT))?;
        parallel::reserve(&self.job, &mut self.entries, count.min(1 << 20) as usize);
        Ok(())
    }

    #[inline]
    fn require_memory(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.granted {
            self.granted = bytes.saturating_add(bytes / 8);
            require_memory(self.granted)?;
        }
        Ok(())
    }

    /// Adds an entry. One that reaches past the end of the file is listed as broken.
    #[inline]
    pub fn push(&mut self, mut entry: Entry) -> Result<()> {
        self.limits.allow_entries((self.entries.len() + self.folders.len()) as u64 + 1)?;
        self.footprint += ENTRY_FOOTPRINT + NAME_COPIES * entry.name.len() as u64;
        self.require_memory(self.footprint)?;
        self.note_damage(&mut entry);
        match entry.kind {
            Kind::Folder => self.folders.push((self.entries.len(), entry)),
            _ => self.entries.push(entry),
        }
        Ok(())
    }

    /// Like `push`, for `Handler::scan`: the entry goes to `visit` instead of into the list.
    #[inline]
    pub fn pass(&mut self, mut entry: Entry, visit: Visit) -> Result<()> {
        let passed = self.passed.get_or_insert(0);
        *passed += 1;
        self.limits.allow_entries(*passed)?;
        self.note_damage(&mut entry);
        if entry.kind != Kind::Folder {
            visit(&entry);
        }
        Ok(())
    }

    #[inline]
    fn note_damage(&self, entry: &mut Entry) {
        if let Place::Range { offset, len } = entry.place
            && let Err(error) = self.source.require("the entry", offset, len)
        {
            entry.place = Place::Broken(error);
        }
        if let Place::Broken(error) = &mut entry.place {
            *error = error.clone().in_entry(&entry.name).in_file(&self.label);
        }
    }

    /// Says that the file holds only a header, a table of `table_len` bytes at `offset`, and entries.
    pub fn lay_out(&mut self, header_len: u64, offset: u64, table_len: u64) {
        let table = (table_len > 0).then(|| offset..offset.saturating_add(table_len));
        self.structure = std::iter::once(0..header_len).chain(table).collect();
        self.end = self.structure.iter().map(|run| run.end).max();
    }

    /// Records damage that hides some entries.
    pub fn report(&mut self, problem: Error) {
        self.problems.push(problem.in_file(&self.label));
    }

    /// Adds the entry that `parse` makes of each record in a table of fixed-width records.
    ///
    /// If the file ends inside the table, the whole records before that are still listed.
    pub fn read_table(
        &mut self,
        offset: u64,
        count: u64,
        width: usize,
        mut parse: impl FnMut(crate::base::Fields) -> Result<Entry>,
    ) -> Result<()> {
        self.walk_table(offset, count, width, |index, record| index.push(parse(record)?))
    }

    /// Like `read_table`, but `take` decides what becomes of each record.
    pub fn walk_table(
        &mut self,
        offset: u64,
        count: u64,
        width: usize,
        mut take: impl FnMut(&mut Self, crate::base::Fields) -> Result<()>,
    ) -> Result<()> {
        const RECORDS_AT_ONCE: u64 = 1024;
        if count == 0 {
            return Ok(());
        }
        let (source, step) = (self.source.clone(), width as u64);
        let present = count.min(source.len().saturating_sub(offset) / step);
        if let Err(error) = source.require(
            &format!("the directory of {count} entries"),
            offset,
            count.saturating_mul(step),
        ) {
            // With a count beyond all reason, what follows the header is not a directory at all.
            if present == 0 || count > source.len() {
                return Err(error);
            }
            self.report(error);
        }
        self.expect(present)?;
        let mut buffer = vec![0; present.min(RECORDS_AT_ONCE) as usize * width];
        for first in (0..present).step_by(RECORDS_AT_ONCE as usize) {
            let records = &mut buffer[..(present - first).min(RECORDS_AT_ONCE) as usize * width];
            self.job.check()?;
            source.read_into(offset + first * step, records)?;
            for (record, number) in records.chunks_exact(width).zip(first..) {
                take(self, crate::base::Fields::new(record, offset + number * step))?;
            }
        }
        Ok(())
    }
}
