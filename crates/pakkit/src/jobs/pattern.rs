//! Choosing entries by glob, name or position.

use foldhash::HashMap;
use globset::{Candidate, GlobBuilder, GlobSet};

use crate::archive::lookup::position_in;
use crate::archive::{Archive, Entry};
use crate::base::name::{fold_byte, without_root};
use crate::base::{Error, Name, Result, text};

/// Patterns that choose entries, in any letter case.
///
/// | Pattern | Chooses |
/// |---|---|
/// | `*.wav`, `gun.wav` | Matching files in any folder |
/// | `maps/*.bsp`, `/gun.wav` | Matching paths from the root; `**` crosses folders |
/// | `maps`, `maps/` | Everything in that folder |
/// | `#17` | The entry at that position |
///
/// A pattern that is the very name of an entry, such as `*water0`, chooses that entry alone. The
/// name of a Doom map chooses the whole map.
///
/// ```
/// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("quake-pak")?);
/// # draft.add("sound/GUN.WAV", pakkit::Source::from_bytes(""));
/// # let archive = draft.plan().preview().clone();
/// let selection = pakkit::Patterns::new(["*.wav", "*.bsp"])?.select(&archive);
/// assert_eq!(selection.indexes, [0]);
/// assert_eq!(selection.unmatched, ["*.bsp"]);
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    typed: Vec<Vec<u8>>,
    /// Two for each pattern: the thing itself, and everything under it.
    globs: GlobSet,
    /// The patterns of a list, by folded path. As globs, thousands would outgrow the matcher.
    listed: HashMap<String, Vec<usize>>,
}

/// The entries that [`Patterns`] chose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    /// Their positions, in stored order.
    pub indexes: Vec<usize>,
    /// The patterns that chose nothing.
    pub unmatched: Vec<String>,
}

impl Patterns {
    /// With no patterns at all, every entry is chosen.
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let typed: Vec<Vec<u8>> =
            patterns.into_iter().map(|pattern| pattern.as_ref().into()).collect();
        let mut globs = GlobSet::builder();
        for pattern in &typed {
            let folded = fold(pattern);
            let body = folded.trim_end_matches('/');
            let is_anchored = body.contains('/') || without_root(pattern).len() < pattern.len();
            for suffix in ["", "/**"] {
                let glob = |body: &str| {
                    let is_from_root = is_anchored || (!suffix.is_empty() && !body.contains('*'));
                    let prefix = if is_from_root { "" } else { "**/" };
                    GlobBuilder::new(&format!("{prefix}{body}{suffix}"))
                        .literal_separator(true)
                        .backslash_escape(false)
                        .allow_unclosed_class(true)
                        .build()
                };
                // `{fence` and the like are names, not broken globs.
                globs.add(
                    glob(body).or_else(|_| glob(&globset::escape(body))).map_err(bad_pattern)?,
                );
            }
        }
        Ok(Self { typed, globs: globs.build().map_err(bad_pattern)?, ..Self::default() })
    }

    /// Takes the text of a list with one path on each line, in which no character is a wildcard.
    /// Blank lines and lines that start with `#` are passed over.
    pub fn from_list(list: &[u8]) -> Self {
        let list = text::with_plain_line_ends(&text::decode(list));
        let lines = list.lines().map(|line| line.trim().trim_matches('"'));
        let mut patterns = Self::default();
        for (at, path) in
            lines.filter(|line| !line.is_empty() && !line.starts_with('#')).enumerate()
        {
            let folded = fold(path.as_bytes());
            patterns.listed.entry(folded.trim_end_matches('/').into()).or_default().push(at);
            patterns.typed.push([b"/", without_root(path.as_bytes())].concat());
        }
        patterns
    }

    /// Whether there are no patterns, so that everything is chosen.
    pub fn is_empty(&self) -> bool {
        self.typed.is_empty()
    }

    /// Applies the patterns to an archive.
    pub fn select(&self, archive: &Archive) -> Selection {
        let entries = archive.entries();
        let mut is_chosen = vec![self.is_empty(); entries.len()];
        let exact: Vec<Vec<usize>> =
            self.typed.iter().map(|pattern| exact_matches(archive, pattern)).collect();
        exact.iter().flatten().for_each(|&index| is_chosen[index] = true);
        let mut has_matched: Vec<bool> = exact.iter().map(|indexes| !indexes.is_empty()).collect();
        if has_matched.contains(&false) {
            for (entry, is_chosen) in entries.iter().zip(&mut is_chosen) {
                for pattern in self.matching(entry).filter(|&pattern| exact[pattern].is_empty()) {
                    (*is_chosen, has_matched[pattern]) = (true, true);
                }
            }
        }
        let unmatched = self.typed.iter().zip(has_matched).filter(|(_, has_matched)| !has_matched);
        Selection {
            indexes: (0..entries.len()).filter(|&index| is_chosen[index]).collect(),
            unmatched: unmatched.map(|(pattern, _)| Name::from(&pattern[..]).to_string()).collect(),
        }
    }

    fn matching(&self, entry: &Entry) -> impl Iterator<Item = usize> {
        let path = fold(entry.path().as_bytes());
        let mut found = self.globs.matches_candidate(&Candidate::from_bytes(&path));
        found.iter_mut().for_each(|glob| *glob /= 2);
        if !self.listed.is_empty() {
            let ends = path.match_indices('/').map(|(slash, _)| slash).chain([0, path.len()]);
            found.extend(ends.filter_map(|end| self.listed.get(&path[..end])).flatten());
        }
        found.into_iter()
    }
}

/// The entries that a pattern names outright.
fn exact_matches(archive: &Archive, pattern: &[u8]) -> Vec<usize> {
    if let Some(index) = position_in(pattern) {
        return archive.entry(index).map(|_| index).into_iter().collect();
    }
    let (entries, unescaped) = (archive.entries(), Name::unescape(pattern));
    let named = |name: &[u8]| {
        archive
            .lookup()
            .alike(entries, name)
            .filter(|&at| entries[at].name.as_bytes() == name)
            .collect::<Vec<_>>()
    };
    let found = Some(named(pattern)).filter(|found| !found.is_empty());
    let found = found.unwrap_or_else(|| named(unescaped.as_bytes()));
    found.into_iter().flat_map(|at| archive.unit_at(at).unwrap_or(at..at + 1)).collect()
}

fn fold(name: &[u8]) -> String {
    let bytes: Vec<u8> = without_root(name).iter().copied().map(fold_byte).collect();
    match String::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text,
        Ok(text) => text.to_lowercase(),
        Err(error) => error.as_bytes().iter().copied().map(char::from).collect(),
    }
}

fn bad_pattern(error: globset::Error) -> Error {
    Error::refused(error.to_string()).advise("mend the pattern")
}
