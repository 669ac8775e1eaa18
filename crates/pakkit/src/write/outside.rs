//! The bytes of a pack that are neither an entry nor its format's own structure.

use std::ops::Range;

use crate::archive::source::BUFFER;
use crate::archive::writer::{Review, Sink};
use crate::archive::{Archive, Place, Source, Window};
use crate::base::Result;

/// Tools pad entries to four bytes with whatever is in their buffer.
const MOST_PADDING: u64 = 3;

pub(super) struct Outside {
    source: Source,
    /// Between the entries: dead space, or a note that a tool left.
    gaps: Vec<Range<u64>>,
    /// After the last entry and the directory: a signature, or another program's data.
    tail: Range<u64>,
}

impl Outside {
    pub fn of(archive: &Archive) -> Self {
        let index = archive.index();
        let (source, len) = (index.source.clone(), index.source.len());
        let is_whole = index.problems.is_empty()
            && index.entries.iter().all(|entry| entry.problem().is_none());
        let Some(end) = index.end.filter(|_| is_whole) else {
            return Self { source, gaps: Vec::new(), tail: len..len };
        };
        let contents = index.entries.iter().filter_map(|entry| match entry.place {
            Place::Range { offset, len } => Some(offset..offset + len),
            _ => None,
        });
        let mut used: Vec<Range<u64>> = contents.chain(index.structure.iter().cloned()).collect();
        used.sort_unstable_by_key(|run| run.start);
        let (mut gaps, mut reached) = (Vec::new(), 0);
        for run in used {
            if !index.structure.is_empty() && run.start > reached + MOST_PADDING {
                gaps.push(reached..run.start);
            }
            reached = run.end.max(reached);
        }
        Self { source, gaps, tail: reached.max(end).min(len)..len }
    }

    /// Warns of what an edit leaves out. It keeps the tail.
    pub fn report_gaps(&self, review: &mut Review) {
        self.report(&self.gaps, "between the entries", review);
    }

    /// Warns of what a copy leaves out.
    pub fn report_all(&self, review: &mut Review) {
        self.report_gaps(review);
        self.report(std::slice::from_ref(&self.tail), "after the end of the archive", review);
    }

    fn report(&self, runs: &[Range<u64>], place: &str, review: &mut Review) {
        let mut window = Window::default();
        let mut is_blank = |run: &Range<u64>| {
            stretches(run).all(|(offset, len)| {
                window
                    .read(&self.source, offset, len)
                    .is_ok_and(|bytes| bytes.iter().all(|byte| *byte == 0))
            })
        };
        if let count @ 1.. =
            runs.iter().filter(|run| !is_blank(run)).map(|run| run.end - run.start).sum::<u64>()
        {
            review.warning(
                None,
                format!("{count} bytes {place} belong to no entry, and are left out"),
            );
        }
    }

    pub fn put_tail(&self, sink: &mut Sink) -> Result<()> {
        let mut window = Window::default();
        stretches(&self.tail)
            .try_for_each(|(offset, len)| sink.put(window.read(&self.source, offset, len)?))
    }
}

fn stretches(run: &Range<u64>) -> impl Iterator<Item = (u64, usize)> {
    run.clone()
        .step_by(BUFFER)
        .map(|offset| (offset, (run.end - offset).min(BUFFER as u64) as usize))
}
