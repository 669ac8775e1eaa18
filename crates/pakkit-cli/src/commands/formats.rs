use std::io::Write;

use pakkit::Format;
use pakkit::assets::AssetFormat;
use pakkit::documents::DocumentFormat;
use serde::Serialize;

use crate::context::Context;
use crate::output::{Outcome, Status};

/// List what can be read and written
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit formats
  pakkit formats --json")]
pub struct Formats {}

#[derive(Serialize)]
#[serde(untagged)]
enum Row {
    Pack(Format),
    Asset(AssetFormat),
    Document(DocumentFormat),
}

impl Formats {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut assets: Vec<_> = AssetFormat::all().collect();
        assets.sort_by_key(|format| format.id());
        let mut rows: Vec<_> = Format::all().map(Row::Pack).collect();
        rows.extend(assets.into_iter().map(Row::Asset));
        rows.extend(DocumentFormat::all().map(Row::Document));
        if context.json {
            context.print_json(&rows)?;
            return Ok(Status::Done);
        }
        for row in rows {
            let (id, access, title, extensions) = match row {
                Row::Pack(format) => {
                    let access = if format.can_write() { "read, write" } else { "read" };
                    (format.id(), access, format.title(), format.extensions())
                }
                Row::Asset(format) => (format.id(), "export", format.title(), format.extensions()),
                Row::Document(format) => {
                    (format.id(), "read, write", format.title(), format.extensions())
                }
            };
            write!(context.out, "{id:17}{access:13}{title}")?;
            match extensions {
                [] => writeln!(context.out)?,
                _ => writeln!(context.out, " (.{})", extensions.join(", ."))?,
            }
        }
        Ok(Status::Done)
    }
}
