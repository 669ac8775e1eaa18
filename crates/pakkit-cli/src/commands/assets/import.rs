use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::assets::{self, AssetFormat, Assets, Imported, Target};
use pakkit::{Draft, FolderOptions, Format, Name, Notice, Severity};
use serde::Serialize;

use super::ColourFlags;
use crate::commands::source::typed_name;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::saving::{Destination, SaveFlags, WriteFlags, show_notices};

/// Convert PNG, TGA, BMP, JPEG and WAV files to a game's own formats, and add them to an archive
#[derive(clap::Args)]
#[command(after_help = "A file's folder decides what it becomes:
  Doom       graphics/ sprites/ flats/ patches/ textures/ sounds/ music/ maps/
  Quake      textures/ and gfx/ in a WAD2; gfx/ progs/ sound/ in a PAK
  Half-Life  textures/ decals/ and gfx/ in a WAD3; sprites/ sound/ in a PAK or a folder
  Quake II   textures/ for .wal, and any other for PCX

What the engine cannot take is refused before anything is written, and nothing is resized.

Examples:
  pakkit import mymod.wad art --palette doom2.wad
  pakkit import mymod.wad lamp.png --as sprites/COLUA0 --origin 9,43 --palette doom2.wad
  pakkit import textures.wad textures --format wad2 --palette id1/pak0.pak
  pakkit import textures.wad textures --format wad3
  pakkit import mymod/ art/sprites --for goldsrc")]
pub struct Import {
    /// The archive to change or make; or a folder, ending in /; or one asset's file
    archive: PathBuf,
    /// Files, or folders whose contents are imported
    #[arg(required = true, value_name = "PATH")]
    inputs: Vec<PathBuf>,
    /// The file's name in the archive, or a folder to put things in, ending in /
    #[arg(long = "as", value_name = "NAME")]
    name: Option<OsString>,
    /// The format of a new archive [default: by the extension and the palette]
    #[arg(long, value_name = "ID", value_parser = Format::by_id)]
    format: Option<Format>,
    /// doom, quake, quake2 or goldsrc [default: by the archive and the palette]
    #[arg(long = "for", value_name = "GAME", value_parser = Target::by_id)]
    target: Option<Target>,
    /// The origin of each picture, from its top left corner [default: its own]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    origin: Option<(i32, i32)>,
    /// Leave out what matches in a folder, in the syntax of .gitignore (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Start afresh, without what the archive holds now
    #[arg(long)]
    fresh: bool,
    /// In a folder, replace files that exist
    #[arg(long, short)]
    force: bool,
    #[command(flatten)]
    colours: ColourFlags,
    #[command(flatten)]
    save: SaveFlags,
    #[command(flatten)]
    write: WriteFlags,
}

fn parse_point(text: &str) -> Result<(i32, i32), &'static str> {
    let point = |(x, y): (&str, &str)| x.trim().parse().ok().zip(y.trim().parse().ok());
    text.split_once(',').and_then(point).ok_or("write it as two whole numbers, such as 16,55")
}

#[derive(Serialize)]
struct Report<'a> {
    path: &'a str,
    format: Option<&'static str>,
    entries: usize,
    written: bool,
    notices: &'a [Notice],
}

impl Import {
    pub fn run(mut self, context: &mut Context) -> Outcome {
        let is_one_file = self.take_file_for_name();
        let import = self.gather(context)?;
        let typed = self.archive.to_string_lossy();
        let is_folder = self.archive.is_dir() || typed.ends_with(std::path::is_separator);
        let exists = !is_one_file && (self.archive.exists() || typed.contains("::"));
        let existing = (exists && (is_folder || !self.fresh))
            .then(|| context.opener().open(&self.archive))
            .transpose()?;
        let assets = existing.as_ref().map_or_else(|| Assets::none(&self.archive), Assets::new);
        let assets = self.colours.lend_palette(context, assets)?;
        let format = match (&existing, self.format) {
            (Some(archive), _) => archive.format(),
            (None, _) if is_folder => None,
            (None, Some(format)) => Some(format),
            (None, None) => Some(import.format_for(&self.archive, &assets)?),
        };
        if let Some(asked) = self.format.filter(|asked| Some(*asked) != format) {
            let (path, own) = (output::shown(&self.archive), format.map_or("a folder", Format::id));
            return Err(format!(
                "{path}: this is {own}, and not {}; name a new file, or convert it first",
                asked.id()
            )
            .into());
        }
        let imported =
            context.with_progress("Converting", |job| import.convert(&assets, format, job))?;
        let notices = imported.notices();
        if imported.names().next().is_none()
            && notices.iter().all(|notice| notice.severity == Severity::Warning)
        {
            output::warnings(notices);
            output::note("there is nothing to import");
            if context.json {
                let (path, format) = (&output::shown(&self.archive), format.map(Format::id));
                context.print_json(&Report {
                    path,
                    format,
                    entries: 0,
                    written: false,
                    notices,
                })?;
            }
            return Ok(Status::Negative);
        }
        let Some(format) = format else { return self.write_folder(context, imported) };
        let mut draft = existing.as_ref().map_or(Ok(Draft::new(format)), Draft::edit)?;
        imported.apply(&mut draft);
        self.write.apply(&mut draft)?;
        let destination = if existing.is_some() {
            Destination::Original
        } else {
            Destination::NewFile(&self.archive)
        };
        self.save.carry_out(context, draft.plan().allow_overwrite(self.fresh), destination)
    }

    /// Reads an ARCHIVE that is named as one asset for its folder, and its name there.
    fn take_file_for_name(&mut self) -> bool {
        let extension =
            self.archive.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_asset = AssetFormat::all().any(|format| format.extensions().contains(&&*extension))
            && !Format::all().any(|format| format.extensions().contains(&&*extension))
            && !(self.archive.is_dir() || self.name.is_some() || self.format.is_some());
        if is_asset {
            self.name = self.archive.file_name().map(OsString::from);
            self.archive = PathBuf::from(".").join(self.archive.with_file_name("")).join("");
        }
        is_asset
    }

    fn gather(&self, context: &Context) -> Result<assets::Import, Failure> {
        let name: Option<Name> = self.name.as_ref().map(typed_name);
        if let Some(name) =
            name.as_ref().filter(|name| !name.as_bytes().ends_with(b"/") && self.inputs.len() > 1)
        {
            return Err(format!("--as {name} names one entry, but there are several inputs; end it with / to name a folder").into());
        }
        let options =
            self.target.into_iter().fold(self.colours.options(), assets::ImportOptions::target);
        let mut import =
            assets::Import::new(self.origin.map_or(options, |(x, y)| options.origin(x, y)));
        let folders = self
            .exclude
            .iter()
            .fold(context.folders().without_output(&self.archive), FolderOptions::exclude);
        let opener = context.opener().folders(folders);
        self.inputs.iter().try_for_each(|input| import.add_path(&opener, input, name.as_ref()))?;
        Ok(import)
    }

    fn write_folder(&self, context: &mut Context, imported: Imported) -> Outcome {
        let imported = imported.allow_loss(self.save.lossy).allow_overwrite(self.force);
        let (path, notices, may_lose) =
            (output::shown(&self.archive), imported.notices(), self.save.lossy);
        let stops = |notice: &Notice| {
            notice.severity > if may_lose { Severity::Loss } else { Severity::Warning }
        };
        let outcome = show_notices(notices, !notices.iter().any(stops), &path).and_then(|()| {
            match self.save.dry_run {
                true => Ok(imported.check_folder(&self.archive)?),
                false => Ok(imported.write(&self.archive)?),
            }
        });
        let (entries, written) = (imported.names().count(), outcome.is_ok() && !self.save.dry_run);
        if context.json {
            context.print_json(&Report { path: &path, format: None, entries, written, notices })?;
        } else if outcome.is_ok() {
            let verb = if written { "Wrote" } else { "Would write" };
            writeln!(
                context.out,
                "{verb} {entries} {} to {path}",
                if entries == 1 { "file" } else { "files" }
            )?;
        }
        outcome.map(|()| Status::Done)
    }
}
