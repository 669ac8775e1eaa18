//! Applying an asset's patches in turn, and what lint says of those that fail.

use super::attach::{has_ending, target_of};
use super::document::{Document, Stop, read_json};
use super::operation::{self, Dialect, Nulls};
use crate::base::{Error, ErrorKind, Result};
use crate::codecs::starbound::Json;
use crate::game::checks::{Check, head};
use crate::game::search::{Finding, Outcome, Patch, PatchedFile, Rule, Stack, Step};

const NOT_RUN: &str = "this is a script, which pakkit does not run, so its changes are missing";

pub(super) fn apply(stack: &Stack, file: &PatchedFile, dialect: Dialect) -> Outcome {
    let (winner, mut steps) = (file.copies[0], Vec::new());
    let (archive, name) = (&stack.layers[winner.layer].archive, &stack.entry(winner).name);
    let mut patch_all = || {
        let mut document = Document::new(read_json(archive, winner.index).map_err(|error| {
            let cause =
                format!("no patch applies, as this is not read as JSON: {}", error.reason());
            Error::new(error.kind(), cause).in_entry(name).in_file(archive.label())
        })?);
        for patch in &file.patches {
            let (changes, unmet, faults, missed) = Default::default();
            let step = Step { patch: patch.clone(), changes, unmet, faults, missed };
            let mut run = Run { stack, dialect, step };
            let result = run.patch_file(&mut document, patch);
            run.step.faults.extend(result.as_ref().err().map(fatal));
            steps.push(Step { changes: document.take_changes(), ..run.step });
            result.map_err(|error| {
                let holder = stack.layers[patch.copy.layer].archive.label();
                let error = Error::new(error.kind(), fatal(&error).1);
                error.in_entry(&stack.entry(patch.copy).name).in_file(holder)
            })?;
        }
        Ok(document.root)
    };
    let document: Result<Json> = patch_all();
    Outcome { document: document.map(|root| Box::new(root) as _), steps }
}

fn fatal(error: &Error) -> (Rule, String) {
    match error.kind() {
        ErrorKind::Limit => (Rule::UNRUN_PATCH, error.reason().into()),
        _ => (Rule::FATAL_PATCH, format!("it keeps its file from loading: {}", error.reason())),
    }
}

/// One patch being applied.
struct Run<'a> {
    stack: &'a Stack,
    dialect: Dialect,
    step: Step,
}

impl Run<'_> {
    /// Fails where the game gives up on the whole asset.
    fn patch_file(&mut self, document: &mut Document, patch: &Patch) -> Result<()> {
        if has_ending(self.stack.entry(patch.copy).name.as_bytes(), ".lua") {
            self.step.faults.push((Rule::UNRUN_PATCH, NOT_RUN.into()));
            return Ok(());
        }
        let whole = read_json(&self.stack.layers[patch.copy.layer].archive, patch.copy.index)?;
        let part = |[group, at]: [usize; 2]| {
            whole.as_array()?.get(group)?.get("patches")?.as_array()?.get(at)
        };
        match (self.dialect, patch.part.and_then(part).unwrap_or(&whole)) {
            (Dialect::Retail, Json::Array(items)) if matches!(items[..], [Json::Array(_), ..]) => {
                for item in items {
                    let mixed = || Error::damaged("a list of batches may hold only arrays");
                    if !self.batch(document, item.as_array().ok_or_else(mixed)?)? {
                        break;
                    }
                }
                Ok(())
            }
            (_, Json::Array(items)) => self.batch(document, items).map(drop),
            (Dialect::Retail, _) => Err(not_a_list()),
            (Dialect::Open, merged @ Json::Object(_)) => {
                let result = operation::merge(document, "", merged, Nulls::Delete);
                self.record(result).map(drop)
            }
            (Dialect::Open, _) => Ok(()),
        }
    }

    /// Applies all of these or none, and says whether that went without a fault.
    fn batch(&mut self, document: &mut Document, items: &[Json]) -> Result<bool> {
        let result = document
            .attempt(|document| items.iter().try_for_each(|item| self.item(document, item)));
        self.record(result)
    }

    fn item(&mut self, document: &mut Document, item: &Json) -> Result<(), Stop> {
        match (self.dialect, item) {
            (_, Json::Object(_)) => {
                operation::run(document, item, self.dialect).inspect_err(|stop| {
                    let path = item.get("path").and_then(Json::as_str);
                    let path = path.filter(|_| matches!(stop, Stop::Missing(_)));
                    self.step
                        .missed
                        .extend(path.filter(|it| !it.ends_with("/-")).map(String::from));
                })
            }
            (Dialect::Open, Json::Array(items)) => {
                let result = document.attempt(|document| {
                    items.iter().try_for_each(|item| self.item(document, item))
                });
                match result {
                    Err(Stop::Limit(_)) => result,
                    _ => self.record(result).map(drop).map_err(Stop::from),
                }
            }
            // A path stands for a test that another asset is there.
            (Dialect::Open, Json::String(path)) => {
                let file = path.split(':').next().unwrap_or_default().trim_start_matches('/');
                let is_there = !self.stack.find_path(file.as_bytes()).found.is_empty();
                is_there.then_some(()).ok_or_else(|| Stop::Unmet(format!("no mod has {path}")))
            }
            _ => Err(Stop::Invalid(format!("{item} is no operation"))),
        }
    }

    fn record(&mut self, result: Result<(), Stop>) -> Result<bool> {
        match result {
            Ok(()) => {}
            Err(Stop::Unmet(condition)) => self.step.unmet.push(condition),
            Err(Stop::Limit(limit)) => return Err(Error::new(ErrorKind::Limit, limit)),
            Err(Stop::Missing(cause) | Stop::Invalid(cause)) => {
                let outcome = match self.dialect {
                    Dialect::Retail => "undoes that batch and skips any after it",
                    Dialect::Open => "undoes the array that this is in",
                };
                self.step
                    .faults
                    .push((Rule::FAILED_PATCH, format!("{cause}, so the game {outcome}")));
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn not_a_list() -> Error {
    Error::damaged("a patch must be an array of operations; only OpenStarbound merges an object")
}

/// Whether an asset is meant to be JSON, as opposed to a picture or a script.
pub(super) fn looks_like_json(stack: &Stack, file: &PatchedFile) -> bool {
    let start = head(&stack.layers[file.copies[0].layer].archive, file.copies[0].index, 256);
    let start = start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&start);
    matches!(start.trim_ascii_start(), [b'{' | b'[' | b'/', ..] | [0xFF, 0xFE, ..])
}

pub(super) fn check_game(stack: &Stack, dialect: Dialect) -> Vec<Finding> {
    let mut files: Vec<_> = stack.patched.iter().collect();
    files.sort_by_key(|(path, _)| *path);
    let mut findings = Vec::new();
    let mut report = |copy, rule: Rule, message: &str| {
        findings.push(rule.at(stack.source(copy), message).about(&stack.entry(copy).name));
    };
    for (_, file) in files {
        let message = "no source before this one has the file, so the patch does nothing; check \
                       the path, or list that file's mod under includes";
        file.idle.iter().for_each(|copy| report(*copy, Rule::IDLE_PATCH, message));
        if file.patches.is_empty() {
            continue;
        }
        let Outcome { document, steps } = apply(stack, file, dialect);
        for step in &steps {
            step.faults.iter().for_each(|(rule, message)| report(step.patch.copy, *rule, message));
        }
        match document {
            Err(error) if steps.is_empty() && looks_like_json(stack, file) => {
                let is_ours = error.kind() == ErrorKind::Limit;
                let rule = if is_ours { Rule::UNRUN_PATCH } else { Rule::FAILED_PATCH };
                report(file.copies[0], rule, error.reason());
            }
            Err(_) if steps.is_empty() && dialect == Dialect::Open => {
                let message = "pakkit applies patches only to JSON, so its changes are missing";
                file.patches.iter().for_each(|it| report(it.copy, Rule::UNRUN_PATCH, message));
            }
            _ => {}
        }
    }
    findings
}

/// What shows in a mod's patches without the files that they are for.
pub(super) fn check_syntax(check: &mut Check, dialect: Dialect) {
    for (index, entry) in check.archive.entries().iter().enumerate() {
        let name = entry.name.as_bytes();
        let (rule, message) = match target_of(name, dialect) {
            None => continue,
            Some(_) if has_ending(name, ".lua") => (Rule::UNRUN_PATCH, NOT_RUN.into()),
            Some(_) => match read_json(check.archive, index) {
                Ok(Json::Object(_)) if dialect == Dialect::Retail => fatal(&not_a_list()),
                Ok(_) => continue,
                Err(error) => fatal(&error),
            },
        };
        check.report_entry(rule, &entry.name, message);
    }
}
