use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use pakkit::Kind;
use pakkit::assets::{AssetKind, Assets};
use pakkit::documents::Document;
use serde::Serialize;

use super::{AssetFlags, not_an_archive, not_an_asset};
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};

/// Describe a picture, a sound, a map, a model, a Sokoban collection or a save
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit show goblin.bam
  pakkit show freedoom2.wad TROOA1
  pakkit show pak0.pak::gfx.wad CONCHARS --json")]
pub struct Show {
    /// The asset's own file, or an archive, a folder or a game
    source: PathBuf,
    /// A name, or #17 for a position
    entry: Option<OsString>,
    #[command(flatten)]
    flags: AssetFlags,
}

impl Show {
    pub fn run(self, context: &mut Context) -> Outcome {
        let opener = self.flags.source.opener(context);
        if self.entry.is_none()
            && self.source.is_dir()
            && let Some(saves) = Document::open(&opener, &self.source)?
        {
            return print(context, &saves);
        }
        let assets = self.flags.open(context, &self.source)?;
        // A map that carries files opens as an archive too.
        if self.entry.is_none()
            && assets.archive().format().is_some()
            && let Ok(single) = Assets::open_single(&opener, &self.source)
            && let Some(index) = single.named_entry()
            && single.guess(index) == Some(AssetKind::Map)
            && let Some(map) = single.decode(index)?
        {
            return print(context, &map);
        }
        let index = self.choose(&assets)?;
        if let Some(document) = assets.document(index)? {
            return print(context, &document);
        }
        let Some(asset) = assets.decode(index)? else {
            if assets.named_entry().is_some() {
                return Err(not_an_asset(context, &self.source));
            }
            let archive = assets.archive();
            let (label, name) = (archive.label(), archive.entries()[index].name());
            let advice = "`pakkit cat` prints its bytes";
            return Err(
                format!("{label}::{name}: this is no asset that pakkit decodes; {advice}").into()
            );
        };
        output::warnings(asset.problem());
        print(context, &asset)
    }

    fn choose(&self, assets: &Assets) -> Result<usize, Failure> {
        let archive = assets.archive();
        let is_label = |index: &usize| {
            archive.entries()[*index].kind() == Kind::Marker && assets.guess(*index).is_some()
        };
        let labels = || (0..archive.entries().len()).filter(is_label).collect::<Vec<_>>();
        match (&self.entry, assets.named_entry()) {
            (Some(_), Some(_)) => Err(not_an_archive(&self.source)),
            (Some(entry), None) => Ok(archive.resolve(entry.as_encoded_bytes())?),
            (None, Some(index)) => Ok(index),
            (None, None) if archive.entries().len() == 1 => Ok(0),
            (None, None) if let [only_map] = labels()[..] => Ok(only_map),
            (None, None) => Err(format!(
                "{}: this has {} entries; name the one to show, which `pakkit list` helps to find",
                archive.label(),
                archive.entries().len()
            )
            .into()),
        }
    }
}

fn print(context: &mut Context, description: &(impl Serialize + Display)) -> Outcome {
    if context.json {
        context.print_json(description)?;
    } else {
        write!(context.out, "{description}")?;
    }
    Ok(Status::Done)
}
