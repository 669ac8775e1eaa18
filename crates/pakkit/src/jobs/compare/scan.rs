//! Finding the lines of one stream that match a search.

use std::io::Read;

use super::Search;
use crate::archive::source::BUFFER;
use crate::base::Result;

/// A longer line is searched in stretches that overlap by [`OVERLAP`].
const LONGEST_LINE: usize = 32 << 20;
const OVERLAP: usize = 4 << 10;
/// How much of a line a hit shows.
const EXCERPT: usize = 400;

impl Search {
    pub(super) fn scan(
        &self,
        mut stream: impl Read,
        mut report: impl FnMut(Option<u64>, String) -> Result<()>,
    ) -> Result<()> {
        let (mut held, mut line, mut reported, mut is_binary) = (Vec::new(), 1, 0, None);
        // After a cut inside a line, one byte stays only so that `^` and `\b` can see it.
        let mut context = 0;
        loop {
            let known = held.len();
            let is_last = stream.by_ref().take(BUFFER as u64).read_to_end(&mut held)? < BUFFER;
            if is_binary.is_none() && held.starts_with("\u{FEFF}".as_bytes()) {
                held.drain(..3);
            }
            let is_binary = *is_binary.get_or_insert_with(|| held.contains(&0));
            let (end, keep_from) =
                match memchr::memrchr(b'\n', &held[known..]).filter(|_| !is_binary) {
                    _ if is_last => (held.len(), held.len()),
                    Some(newline) => (known + newline + 1, known + newline + 1),
                    None if !is_binary && held.len() < LONGEST_LINE => continue,
                    None => (held.len(), held.len() - OVERLAP),
                };
            let (stretch, mut counted, mut from) = (&held[..end], 0, context);
            let is_cut = keep_from < end;
            while let Some(found) =
                (from < end).then(|| self.regex.find_at(stretch, from)).flatten()
            {
                // `$` may have matched at the cut, and the next stretch has this place again.
                if is_cut && found.end() == end && found.start() > keep_from {
                    break;
                }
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
            context = usize::from(is_cut);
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
