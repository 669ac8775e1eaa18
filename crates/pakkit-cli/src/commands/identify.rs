use std::io::Write;
use std::path::{Path, PathBuf};

use pakkit::{Format, Identity, Opener};
use serde::Serialize;

use crate::context::Context;
use crate::output::{self, Outcome, Status};

/// Say what each file is, how sure that is, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit identify mystery.pak
  pakkit identify *.pak --json
  pakkit identify mod.pk3::gfx/logo.lmp
  pakkit identify cdrom.iso --recursive")]
pub struct Identify {
    /// Files, or entries written as ARCHIVE::ENTRY
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also identify every file inside an archive or a folder, at any depth
    #[arg(long, short)]
    recursive: bool,
    /// Tell whether each FILE can be read as this format, instead of telling by content
    #[arg(long, value_name = "ID", value_parser = Format::by_id)]
    input_format: Option<Format>,
}

#[derive(Serialize)]
struct Row {
    path: String,
    #[serde(flatten)]
    identity: Identity,
}

impl Identify {
    pub fn run(self, context: &mut Context) -> Outcome {
        let opener = self.input_format.into_iter().fold(context.opener(), Opener::format);
        let (mut rows, mut errors) = (Vec::new(), Vec::new());
        for row in self.files.iter().flat_map(|file| self.rows_of(context, &opener, file)) {
            match row {
                Ok(row) => rows.push(row),
                Err(error) => errors.push(error),
            }
        }
        let status = output::errors(errors)
            .max(Status::negative_if(rows.iter().any(|row| row.identity.format.is_none())));
        if context.json {
            context.print_json(&rows)?;
            return Ok(status);
        }
        let strong = context.style(output::STRONG);
        for Row { path, identity } in &rows {
            let (path, reason) = (pakkit::printable(path), pakkit::printable(&identity.reason));
            match identity.format.zip(identity.confidence) {
                Some((format, confidence)) => writeln!(
                    context.out,
                    "{path}: {strong}{format}{strong:#} ({}): {reason}",
                    confidence.as_str()
                )?,
                None => writeln!(context.out, "{path}: {reason}")?,
            }
        }
        Ok(status)
    }

    fn rows_of(&self, context: &Context, opener: &Opener, file: &Path) -> Vec<pakkit::Result<Row>> {
        let (path, is_folder) = (file.to_string_lossy(), file.is_dir());
        let own = opener.identify(file);
        let format = own.as_ref().ok().and_then(|identity| identity.format);
        let is_archive = format.is_some_and(|id| Format::by_id(id).is_ok());
        let mut rows = vec![own.map(|identity| Row { path: path.to_string(), identity })];
        if !(self.recursive && (is_folder || is_archive)) {
            return rows;
        }
        let prefix = if is_folder {
            rows.clear();
            format!("{}/", path.trim_end_matches('/'))
        } else {
            format!("{path}::")
        };
        match opener.open(file).and_then(|archive| archive.identify_all(&context.job())) {
            Ok(inner) => rows.extend(inner.into_iter().map(|found| {
                found
                    .map(|(address, identity)| Row { path: format!("{prefix}{address}"), identity })
            })),
            Err(error) => rows.push(Err(error)),
        }
        rows
    }
}
