//! A file after its patches, what each of them changed, and where two mods write one value.

use std::collections::BTreeMap;

use super::which::Candidate;
use crate::base::{Error, Job, Name, Result, object, parallel};
use crate::game::loaded::Game;
use crate::game::search::{Change, PatchedFile, Step};

/// A file as the engine has it once its patches are applied.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Patched {
    /// The path that was asked for.
    pub path: Name,
    /// The copy that the patches start from.
    pub original: Candidate,
    /// One for each patch, in order, up to any that keeps the file from loading.
    pub steps: Vec<PatchStep>,
    /// Why the file does not load.
    pub failure: Option<Error>,
    text: Option<String>,
}

/// What one patch did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatchStep {
    /// The patch. Its `reason` says what the engine leaves open about it.
    pub patch: Candidate,
    /// In order. What the engine took back again is not among them.
    pub changes: Vec<Change>,
    /// The patch's own conditions that did not hold, so that parts of it were left out.
    pub unmet: Vec<String>,
    /// What failed, or was not run.
    pub faults: Vec<String>,
}

/// A value in one file that the patches of several mods write.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overlap {
    /// The patched file.
    pub path: Name,
    /// The value, as a JSON pointer.
    pub pointer: String,
    /// The mods that write it, or a value that holds it, in load order.
    pub sources: Vec<String>,
    /// Whether they all write the same.
    pub identical: bool,
}

impl Patched {
    /// The contents after the patches. A file without any is read as it is.
    pub fn read(&self) -> Result<Vec<u8>> {
        match (&self.failure, &self.text) {
            (Some(failure), _) => Err(failure.clone()),
            (None, Some(text)) => Ok(text.clone().into()),
            (None, None) => self.original.archive.read(self.original.index),
        }
    }
}

object!(Patched, |file| {
    "path": file.path,
    "original": file.original,
    "steps": file.steps,
    "failure": file.failure,
});
object!(PatchStep, |step| {
    "patch": step.patch,
    "changes": step.changes,
    "unmet": step.unmet,
    "faults": step.faults,
});
object!(Overlap, |overlap| {
    "path": overlap.path,
    "pointer": overlap.pointer,
    "sources": overlap.sources,
    "identical": overlap.identical,
});

impl Game {
    /// Applies the patches of the file at `path`, as the engine does.
    ///
    /// This fails only if no copy of the file is loaded. What is wrong with a patch is in the answer.
    pub fn patched(&self, path: impl AsRef<[u8]>) -> Result<Patched> {
        let path = path.as_ref();
        let original = self.which(path).loaded()?.clone();
        let (steps, failure, text) = Default::default();
        let mut patched = Patched { path: path.into(), original, steps, failure, text };
        let file = self.patched_file(&self.stack.profile.as_request(path));
        let file = file.filter(|file| !file.patches.is_empty());
        let Some((file, patching)) = file.zip(self.rules().patching.as_ref()) else {
            return Ok(patched);
        };
        let outcome = (patching.apply)(&self.stack, file);
        patched.steps.extend(outcome.steps.into_iter().map(|step| PatchStep {
            patch: Candidate {
                reason: step.patch.doubt.map(String::from),
                ..self.candidate(step.patch.copy)
            },
            changes: step.changes,
            unmet: step.unmet,
            faults: step.faults.into_iter().map(|(_, message)| message).collect(),
        }));
        match outcome.document {
            Ok(document) => patched.text = Some(format!("{document:#}\n")),
            Err(error) => patched.failure = Some(error),
        }
        Ok(patched)
    }

    /// The files that patches apply to, sorted.
    pub fn patched_paths(&self) -> Vec<Name> {
        let files = self.stack.patched.values().filter(|file| !file.patches.is_empty());
        let mut paths: Vec<_> =
            files.map(|it| self.stack.entry(it.copies[0]).name.clone()).collect();
        paths.sort();
        paths
    }

    pub(super) fn patched_file(&self, request: &[u8]) -> Option<&PatchedFile> {
        self.stack.patched.get(&request.to_ascii_lowercase())
    }

    pub(super) fn overlaps(&self, job: &Job) -> Vec<Overlap> {
        let Some(patching) = &self.rules().patching else { return Vec::new() };
        let files: Vec<_> = self.stack.patched.values().filter(|it| it.patches.len() > 1).collect();
        let found = parallel::map(job.thread_count(), &files, |(): &mut (), file| {
            let steps = (patching.apply)(&self.stack, file).steps;
            let shared = writes_by_pointer(&steps).into_iter().filter(|(_, all)| all.len() > 1);
            let overlaps = shared.map(|(pointer, writes)| Overlap {
                path: self.stack.entry(file.copies[0]).name.clone(),
                pointer: pointer.into(),
                sources: writes
                    .iter()
                    .map(|write| self.stack.layers[write.layer].location.source.clone())
                    .collect(),
                identical: writes
                    .iter()
                    .all(|it| it.value.is_some() && it.value == writes[0].value),
            });
            overlaps.collect::<Vec<_>>()
        });
        let mut overlaps: Vec<Overlap> = found.into_iter().flatten().collect();
        overlaps.sort_by(|a, b| a.path.cmp(&b.path));
        overlaps
    }
}

#[derive(Clone, Copy)]
struct Write<'a> {
    layer: usize,
    /// What it leaves there, unless it failed or wrote a value around this one.
    value: Option<Option<&'a str>>,
}

/// For each value, the last write of each mod that set it, or that later set a value around it.
fn writes_by_pointer(steps: &[Step]) -> BTreeMap<&str, Vec<Write<'_>>> {
    fn note<'a>(writes: &mut Vec<Write<'a>>, write: Write<'a>) {
        writes.pop_if(|last| last.layer == write.layer);
        writes.push(write);
    }
    let mut all: BTreeMap<&str, Vec<Write>> = BTreeMap::new();
    // What has been written since a value around it last was.
    let mut standing: BTreeMap<String, &str> = BTreeMap::new();
    for step in steps {
        let layer = step.patch.copy.layer;
        let changes = step.changes.iter().filter(|change| !change.is_insertion);
        let changes = changes.map(|change| (&change.pointer, Some(change.after.as_deref())));
        for (pointer, value) in changes.chain(step.missed.iter().map(|pointer| (pointer, None))) {
            note(all.entry(pointer).or_default(), Write { layer, value });
            if value.is_none() {
                // It may have failed because another mod changed what lies around it.
                let mut around = pointer.rmatch_indices('/').map(|(end, _)| &pointer[..end]);
                if let Some(outer) = around.find_map(|outer| standing.get(outer)) {
                    note(all.entry(outer).or_default(), Write { layer, value });
                }
                continue;
            }
            // `0` is the character after `/`.
            let inside = format!("{pointer}/")..format!("{pointer}0");
            for (_, inner) in standing.extract_if(inside, |_, _| true) {
                note(all.entry(inner).or_default(), Write { layer, value: None });
            }
            standing.insert(pointer.clone(), pointer);
        }
    }
    all
}
