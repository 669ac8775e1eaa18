//! What `convert` and `diff` do with Sokoban collections and saves, which are no archives.

use std::io::Write;
use std::path::Path;

use pakkit::documents::{Document, DocumentFormat, Progress};
use pakkit::{Format, Notice, Opener, Saved};
use serde::Serialize;

use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::saving::{NewFileFlags, OutputFormat, show_notices};
use crate::units;

/// The document at `source` and the format to give it, unless this is a conversion of an archive.
pub fn to_convert(
    opener: &Opener,
    source: &Path,
    output: &Path,
    flags: &NewFileFlags,
) -> Result<Option<(Document, DocumentFormat)>, Failure> {
    let wanted = flags.format.or_else(|| {
        let pack = || Format::for_path(output).ok().map(OutputFormat::Pack);
        DocumentFormat::for_path(output).map(OutputFormat::Document).or_else(pack)
    });
    // A save folder is packed like any other.
    if source.is_dir() && !matches!(wanted, Some(OutputFormat::Document(_))) {
        return Ok(None);
    }
    let is_json =
        DocumentFormat::for_path(source) == Some(DocumentFormat::JSON) && !source.is_dir();
    let document = match Document::open(opener, source)? {
        None if is_json => Document::open_json(opener, source)?,
        None => return Ok(None),
        Some(document) => document,
    };
    let (own, output) = (document.format(), output::shown(output));
    let choices = if own.is_sokoban() {
        "sok, slc or xsb"
    } else if is_json {
        own.id()
    } else {
        "json"
    };
    match wanted {
        Some(OutputFormat::Document(format)) => Ok(Some((document, format))),
        // Saves have names such as universe.dat and SettingsC.txt.
        None if is_json => Ok(Some((document, own))),
        _ => Err(format!(
            "{output}: a {} file can become {choices}; choose by the extension or with --format",
            own.title()
        )
        .into()),
    }
}

#[derive(Serialize)]
struct Report<'a> {
    path: &'a str,
    format: &'static str,
    written: bool,
    #[serde(flatten)]
    saved: Option<&'a Saved>,
    notices: &'a [Notice],
}

pub fn convert(
    context: &mut Context,
    document: &Document,
    format: DocumentFormat,
    path: &Path,
    flags: &NewFileFlags,
) -> Outcome {
    let conversion =
        document.convert(format)?.allow_loss(flags.save.lossy).allow_overwrite(flags.force);
    let (label, notices) = (output::shown(path), conversion.notices());
    let outcome = show_notices(notices, conversion.check().is_ok(), &label).and_then(|()| {
        if flags.save.dry_run {
            return Ok(conversion.check_target(path).map(|()| None)?);
        }
        Ok(Some(conversion.save_as(path)?))
    });
    if context.json {
        let saved = outcome.as_ref().ok().and_then(Option::as_ref);
        context.print_json(&Report {
            path: &label,
            format: format.id(),
            written: saved.is_some(),
            saved,
            notices,
        })?;
        return outcome.map(|_| Status::Done);
    }
    let verb = if outcome?.is_some() { "Wrote" } else { "Would write" };
    let size = units::size(conversion.bytes().len() as u64);
    writeln!(context.out, "{verb} {label} ({}): {size}", format.id())?;
    Ok(Status::Done)
}

/// The progress from `old` to `new`, if they are saves or save folders.
pub fn progress(opener: &Opener, old: &Path, new: &Path) -> Result<Option<Progress>, Failure> {
    let Some(before) = Document::open(opener, old)? else { return Ok(None) };
    let Some(after) = Document::open(opener, new)? else { return Ok(None) };
    let unlike = || {
        let (old, new) = (output::shown(old), output::shown(new));
        format!("{old} and {new} cannot be compared; name two saves of one game, or two folders")
    };
    Ok(Some(after.progress_since(&before).ok_or_else(unlike)?))
}

pub fn print_progress(context: &mut Context, progress: &Progress) -> Outcome {
    if context.json {
        context.print_json(progress)?;
    } else if progress.is_empty() {
        writeln!(context.out, "No differences")?;
    } else {
        write!(context.out, "{progress}")?;
    }
    Ok(Status::negative_if(!progress.is_empty()))
}
