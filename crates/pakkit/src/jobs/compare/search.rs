//! Searching entries' contents for a regular expression.

use std::io::Read;
use std::ops::ControlFlow;

use regex::bytes::{Regex, RegexBuilder};

use super::open_if_archive;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Source};
use crate::base::{Budget, Error, ErrorKind, Job, Name, Result, object, parallel, text};

/// Entries up to this size are searched in memory, and larger ones as streams.
const IN_MEMORY: u64 = 4 << 20;
/// How many hits in a larger entry may wait in memory for their turn.
const MOST_WAITING: usize = 10_000;
/// A longer line is searched in stretches that overlap by [`OVERLAP`].
const LONGEST_LINE: usize = 1 << 20;
const OVERLAP: usize = 4 << 10;
/// How much of a line a hit shows.
const EXCERPT: usize = 400;

/// A search of contents, nested archives included.
///
/// ```
/// use std::ops::ControlFlow;
///
/// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("zip")?);
/// # draft.add("default.cfg", pakkit::Source::from_bytes("// keys\r\nbind w +forward\r\n"));
/// # let archive = draft.plan().preview().clone();
/// let mut lines = Vec::new();
/// pakkit::compare::Search::new("forward$")?.run(&archive, &pakkit::Job::new(), |hit| {
///     lines.extend(hit.ok().and_then(|hit| hit.line));
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(lines, [2]);
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    regex: Regex,
    stops_at_first: bool,
}

/// A line that matches, or a binary entry that does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// The entry's path, after those of any nested archives, as in `maps/e1.wad::E1M1/TEXTMAP`.
    pub name: Name,
    /// The position of each nested archive on the way, and then that of the entry.
    pub positions: Vec<usize>,
    /// Counted from 1. A binary entry has no lines, and is reported once.
    pub line: Option<u64>,
    /// The line, or the part of a long one around the match.
    pub text: String,
}

object!(Hit, |hit| { "name": hit.name, "positions": hit.positions, "line": hit.line, "text": hit.text });

type Listener<'a> = dyn FnMut(Result<Hit>) -> ControlFlow<()> + Send + 'a;

/// What a worker made of one entry. Whatever may be large is left to be done in turn.
enum Found {
    Lines(Vec<(Option<u64>, String)>),
    Nested(Archive),
    Large(Source),
}

impl Search {
    /// Takes a pattern in the syntax of the `regex` crate. `(?i)` at its start ignores case.
    pub fn new(pattern: &str) -> Result<Self> {
        let regex =
            RegexBuilder::new(pattern).multi_line(true).crlf(true).build().map_err(|error| {
                let cause = error.to_string();
                let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
                Error::refused(format!("\"{pattern}\" is not a regular expression: {cause}"))
                    .advise("escape special characters with \\")
            })?;
        Ok(Self { regex, stops_at_first: false })
    }

    /// Searches for `text` just as it is written.
    pub fn literal(text: &str, ignores_case: bool) -> Result<Self> {
        Self::new(&format!("{}{}", if ignores_case { "(?i)" } else { "" }, regex::escape(text)))
    }

    /// Reports only the first hit in each entry.
    pub fn first_hit_only(self, stops_at_first: bool) -> Self {
        Self { stops_at_first, ..self }
    }

    /// Tells `listener` of each hit and each entry that cannot be read, in stored order, until it
    /// breaks. Only a limit is an error.
    pub fn run(
        &self,
        source: &Archive,
        job: &Job,
        mut listener: impl FnMut(Result<Hit>) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let budget = Budget::new(*source.limits());
        budget.spend_decoded(source.total_size()).map_err(|error| error.in_file(source.label()))?;
        let mut walk = Walk {
            search: self,
            threads: job.thread_count(),
            budget: &budget,
            listener: &mut listener,
            was_stopped: false,
        };
        let outcome =
            source.problems().iter().try_for_each(|problem| walk.tell(Err(problem.clone())));
        match outcome.and_then(|()| walk.archive(source, &[], &[])) {
            Err(_) if walk.was_stopped => Ok(()),
            outcome => outcome,
        }
    }

    fn examine(
        &self,
        archive: &Archive,
        index: usize,
        buffers: &mut Buffers,
        budget: &Budget,
    ) -> Result<Found> {
        let entry = &archive.entries()[index];
        let contents = if entry.size > IN_MEMORY {
            archive.source(index)?
        } else {
            let mut bytes = Vec::new();
            archive.read_onto(entry, buffers, &mut bytes)?;
            Source::from_bytes(bytes)
        };
        if let Some(nested) = open_if_archive(archive, index, &contents, budget)? {
            return Ok(Found::Nested(nested));
        }
        let Some(bytes) = contents.as_bytes().filter(|_| entry.size <= IN_MEMORY) else {
            return Ok(self.examine_large(contents));
        };
        let utf16 = encoding_rs::Encoding::for_bom(bytes)
            .and_then(|(encoding, _)| text::decode_as(encoding, bytes).ok());
        let mut lines = Vec::new();
        self.scan(utf16.as_ref().map_or(bytes, |text| text.as_bytes()), |line, text| {
            lines.push((line, text));
            Ok(())
        })?;
        Ok(Found::Lines(lines))
    }

    /// With too many hits, or an error after some, the entry is searched again in its turn.
    fn examine_large(&self, contents: Source) -> Found {
        let mut lines = Vec::new();
        let outcome = self.scan(contents.reader(), |line, text| {
            lines.push((line, text));
            if lines.len() <= MOST_WAITING { Ok(()) } else { Err(Error::refused("too many hits")) }
        });
        if outcome.is_ok() { Found::Lines(lines) } else { Found::Large(contents) }
    }

    fn scan(
        &self,
        mut stream: impl Read,
        mut report: impl FnMut(Option<u64>, String) -> Result<()>,
    ) -> Result<()> {
        let (mut held, mut line, mut reported, mut is_binary) = (Vec::new(), 1, 0, None);
        loop {
            let is_last = stream.by_ref().take(BUFFER as u64).read_to_end(&mut held)? < BUFFER;
            if is_binary.is_none() && held.starts_with("\u{FEFF}".as_bytes()) {
                held.drain(..3);
            }
            let is_binary = *is_binary.get_or_insert_with(|| held.contains(&0));
            let (end, keep_from) = match memchr::memrchr(b'\n', &held).filter(|_| !is_binary) {
                _ if is_last => (held.len(), held.len()),
                Some(newline) => (newline + 1, newline + 1),
                None if held.len() < LONGEST_LINE => continue,
                None => (held.len(), held.len() - OVERLAP),
            };
            let (stretch, mut counted, mut from) = (&held[..end], 0, 0);
            while let Some(found) =
                (from < end).then(|| self.regex.find_at(stretch, from)).flatten()
            {
                if is_binary {
                    return report(None, String::new());
                }
                if found.start() == end && stretch.ends_with(b"\n") {
                    break;
                }
                line += count_lines(&stretch[counted..found.start()]);
                counted = found.start();
                let start =
                    memchr::memrchr(b'\n', &stretch[..counted]).map_or(0, |newline| newline + 1);
                from = memchr::memchr(b'\n', &stretch[counted..])
                    .map_or(end, |newline| counted + newline + 1);
                if std::mem::replace(&mut reported, line) != line {
                    report(Some(line), excerpt(&stretch[start..from], counted - start))?;
                }
                if self.stops_at_first {
                    return Ok(());
                }
            }
            if is_last {
                return Ok(());
            }
            line += count_lines(&stretch[counted.min(keep_from)..keep_from]);
            held.drain(..keep_from);
        }
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn excerpt(line: &[u8], match_at: usize) -> String {
    let start = if line.len() > EXCERPT { match_at.saturating_sub(EXCERPT / 4) } else { 0 };
    String::from_utf8_lossy(&line[start..line.len().min(start + EXCERPT)])
        .trim_end_matches(['\r', '\n'])
        .into()
}

struct Walk<'a> {
    search: &'a Search,
    threads: usize,
    budget: &'a Budget,
    listener: &'a mut Listener<'a>,
    was_stopped: bool,
}

impl Walk<'_> {
    /// Fails once the listener has had enough, which unwinds the walk.
    fn tell(&mut self, news: Result<Hit>) -> Result<()> {
        self.was_stopped = self.was_stopped || (self.listener)(news).is_break();
        if self.was_stopped { Err(Error::refused("the search was stopped")) } else { Ok(()) }
    }

    fn archive(&mut self, archive: &Archive, prefix: &[u8], way: &[usize]) -> Result<()> {
        let (search, budget, entries) = (self.search, self.budget, archive.entries());
        let indexes: Vec<usize> = (0..entries.len()).collect();
        let batches = parallel::batches(&indexes, BUFFER as u64, |&at| entries[at].size);
        let threads = self.threads.min(batches.len());
        let weighed = batches
            .into_iter()
            .map(|batch| Ok((batch, entries[batch[0]].size.clamp(BUFFER as u64, IN_MEMORY))));
        let examine = |buffers: &mut Buffers, batch: &[usize]| {
            Ok(batch
                .iter()
                .map(|&at| (at, search.examine(archive, at, buffers, budget)))
                .collect::<Vec<_>>())
        };
        parallel::pipeline(threads, IN_MEMORY * threads as u64, weighed, examine, |results| {
            results.into_iter().try_for_each(|(at, found)| {
                let (name, positions) =
                    ([prefix, entries[at].path().as_bytes()].concat(), [way, &[at]].concat());
                match found.and_then(|found| self.entry(found, &name, &positions)) {
                    Err(error) if !self.was_stopped && error.kind() != ErrorKind::Limit => {
                        self.tell(Err(archive.blame(&entries[at], error)))
                    }
                    outcome => outcome,
                }
            })
        })
    }

    fn entry(&mut self, found: Found, name: &[u8], positions: &[usize]) -> Result<()> {
        let hit =
            |line, text| Ok(Hit { name: name.into(), positions: positions.into(), line, text });
        match found {
            Found::Lines(lines) => {
                lines.into_iter().try_for_each(|(line, text)| self.tell(hit(line, text)))
            }
            Found::Large(contents) => {
                self.search.scan(contents.reader(), |line, text| self.tell(hit(line, text)))
            }
            Found::Nested(nested) => self.archive(&nested, &[name, b"::"].concat(), positions),
        }
    }
}
