//! Showing what a file's patches did.

use std::io::Write;

use pakkit::game::{Change, Patched};
use pakkit::printable;

use crate::context::Context;
use crate::output::{self, Outcome, Status};

pub fn print(context: &mut Context, file: &Patched) -> Outcome {
    let has_fault = file.steps.iter().any(|step| !step.faults.is_empty());
    let status = output::errors(&file.failure).max(Status::negative_if(has_fault));
    if context.json {
        context.print_json(file)?;
        return Ok(status);
    }
    let [strong, faint, caution] =
        [output::STRONG, output::FAINT, output::CAUTION].map(|style| context.style(style));
    let out = &mut context.out;
    writeln!(out, "{strong}{}{strong:#} from {}", file.path, printable(&file.original.source))?;
    for step in &file.steps {
        let (source, name) = (printable(&step.patch.source), step.patch.entry().name());
        writeln!(out, "\n{strong}{source}{strong:#}  {faint}{name}{faint:#}")?;
        for Change { pointer, before, after, .. } in &step.changes {
            let line = match (before, after) {
                (Some(before), Some(after)) => format!("~ {pointer}: {before} -> {after}"),
                (Some(before), None) => format!("- {pointer}: {before}"),
                (None, after) => format!("+ {pointer}: {}", after.as_deref().unwrap_or_default()),
            };
            writeln!(out, "  {}", printable(&line))?;
        }
        for condition in &step.unmet {
            writeln!(out, "  {faint}skipped a batch, as {}{faint:#}", printable(condition))?;
        }
        for fault in step.faults.iter().chain(&step.patch.reason) {
            writeln!(out, "  {caution}{}{caution:#}", printable(fault))?;
        }
    }
    Ok(status)
}

/// Warns of each patch that failed, was not run or may not apply.
pub fn report_faults(file: &Patched) {
    let steps = file.steps.iter().filter(|_| file.failure.is_none());
    output::warnings(steps.flat_map(|step| {
        let (source, name) = (printable(&step.patch.source), step.patch.entry().name());
        let faults = step.faults.iter().chain(&step.patch.reason);
        faults.map(move |fault| format!("{source}: {name}: {}", printable(fault)))
    }));
}
