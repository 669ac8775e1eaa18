//! Searching entries' contents for a regular expression.

use std::borrow::Cow;
use std::ops::ControlFlow;

use regex::bytes::{Regex, RegexBuilder};

use super::open_if_archive;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Source};
use crate::base::{Budget, Error, ErrorKind, Job, Name, Progress, Result, object, parallel, text};
use crate::jobs::nested::{IN_MEMORY, contents_of};

/// How many hits in a larger entry may wait in memory for their turn.
const MOST_WAITING: usize = 10_000;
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
    pub(super) regex: Regex,
    pub(super) stops_at_first: bool,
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
            progress: &job.start(source.total_size()),
            budget: &budget,
            listener: &mut listener,
            was_stopped: false,
        };
        let outcome =
            source.problems().iter().try_for_each(|problem| walk.tell(Err(problem.clone())));
        match outcome.and_then(|()| walk.archive(source, &[], &[])) {
            Err(_) if walk.was_stopped => Ok(()),
            outcome => outcome.and_then(|()| source.require_unchanged(None)),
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
        let contents = contents_of(archive, index, buffers)?;
        if let Some(nested) = open_if_archive(archive, index, &contents, budget)? {
            return Ok(Found::Nested(nested));
        }
        let Some(bytes) = contents.as_bytes().filter(|_| entry.size <= IN_MEMORY) else {
            return Ok(self.examine_large(contents));
        };
        let lines_of = |bytes: &[u8]| {
            let mut lines = Vec::new();
            // Most entries have no match, and need no cutting into lines.
            if self.regex.is_match(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)) {
                self.scan(bytes, |line, text| {
                    lines.push((line, text));
                    Ok(())
                })?;
            }
            Ok::<_, Error>(lines)
        };
        // Decoding is slow, and neither UTF-8 nor binary data needs it.
        let needs_decoding = encoding_rs::Encoding::for_bom(bytes).is_some()
            || (str::from_utf8(bytes).is_err() && bytes.iter().all(|byte| *byte >= b'\t'));
        // The stored bytes come second, for a pattern that spells them out.
        if let Some(Cow::Owned(text)) = needs_decoding.then(|| text::decode(bytes))
            && let lines = lines_of(text.as_bytes())?
            && !lines.is_empty()
        {
            return Ok(Found::Lines(lines));
        }
        lines_of(bytes).map(Found::Lines)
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
}

struct Walk<'a> {
    search: &'a Search,
    progress: &'a Progress,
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
        let threads = self.progress.threads.min(batches.len());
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
                self.progress.advance(if way.is_empty() { entries[at].size } else { 0 })?;
                let (name, positions) =
                    ([prefix, entries[at].path().as_bytes()].concat(), [way, &[at]].concat());
                match found.and_then(|found| self.entry(found, &name, &positions)) {
                    Err(error)
                        if !self.was_stopped
                            && !matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled) =>
                    {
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
