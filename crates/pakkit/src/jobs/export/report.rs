//! What came of an export.

use foldhash::HashMap;

use crate::base::{Error, Remedy, object};

/// What an export did, or would do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// How many entries gave at least one file.
    pub assets: usize,
    /// For each file, the position of its entry and its path below the folder.
    pub paths: Vec<(usize, String)>,
    /// The size of the files in all.
    pub size: u64,
    /// The positions of the entries that are no known asset, or that have nothing to show.
    pub skipped: Vec<usize>,
    /// What could not be decoded or written. Everything else was.
    pub failures: Vec<Error>,
    /// What is worth knowing.
    pub warnings: Vec<String>,
}

object!(Exported, |done| {
    "assets": done.assets,
    "files": done.paths.len(),
    "size": done.size,
    "failures": done.failures,
    "warnings": done.warnings,
});

/// What became of one task.
#[derive(Default)]
pub(super) struct Outcome {
    pub written: Vec<(String, usize)>,
    pub failures: Vec<Error>,
    /// Failures whose cause many assets may share.
    pub missing: Vec<Error>,
    pub overruling_palette: Option<String>,
    pub warnings: Vec<String>,
}

impl Exported {
    pub(super) fn gather(&mut self, outcomes: impl Iterator<Item = (usize, Outcome)>) {
        // A palette that a thousand pictures lack is one error, with a count.
        let mut repeats: HashMap<String, (usize, usize)> = HashMap::default();
        let mut lacks = Vec::new();
        for (index, Outcome { written, mut failures, missing, overruling_palette, warnings }) in
            outcomes
        {
            lacks.extend(warnings);
            if written.is_empty() && failures.is_empty() && missing.is_empty() {
                self.skipped.push(index);
            }
            self.assets += usize::from(!written.is_empty());
            self.size += written.iter().map(|(_, len)| *len as u64).sum::<u64>();
            self.paths.extend(written.into_iter().map(|(path, _)| (index, path)));
            self.failures.append(&mut failures);
            for error in missing {
                let cause = error.reason().to_owned();
                repeats.entry(cause).and_modify(|(_, more)| *more += 1).or_insert_with(|| {
                    self.failures.push(error);
                    (self.failures.len() - 1, 0)
                });
            }
            if let Some(label) = overruling_palette.filter(|_| self.warnings.is_empty()) {
                self.warnings.push(format!(
                    "the colours are from {label}; {} serves only where the source has none",
                    Remedy::Setting("palette")
                ));
            }
        }
        for (at, more) in repeats.into_values().filter(|(_, more)| *more > 0) {
            self.failures[at] = repeated(&self.failures[at], more);
        }
        self.warnings.append(&mut lacks);
        self.skipped.sort_unstable();
    }
}

/// The error, with word that it stands for `more` others.
fn repeated(error: &Error, more: usize) -> Error {
    let own = error.advice().map(|advice| format!("{advice}; ")).unwrap_or_default();
    let advice = format!("{own}the same goes for {more} more");
    let bare = Error::new(error.kind(), error.reason()).in_file(error.file().unwrap_or_default());
    match error.remedy() {
        Some(remedy) => bare.suggest(remedy, &advice),
        None => bare.advise(advice),
    }
}
