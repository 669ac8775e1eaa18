use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::assets::{self, AssetKind, Exported, Style};
use pakkit::{Archive, Name};
use serde::Serialize;

use super::{AssetFlags, not_an_archive, not_an_asset};
use crate::commands::source::select;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::units;

/// Write assets as PNG, WAV, glTF, JSON or text
#[derive(clap::Args)]
#[command(
    after_help = "A single picture becomes NAME.png. A sprite becomes NAME/000.png, NAME/001.png and so on, with its
origins and cycles in NAME/frames.json. Files in a common form, such as PNG, WAV, MIDI or text, are
written as they are.

Examples:
  pakkit export freedoom2.wad 'sprites/' -o sprites
  pakkit export pak0.pak --type sound -o sounds
  pakkit export goblin.bam --to gif -o goblin
  pakkit export pak0.pak progs/player.mdl -o models
  pakkit export mymod.wad --palette doom2.wad -o mymod"
)]
pub struct Export {
    /// An asset's own file, or an archive, a folder or a game
    source: PathBuf,
    /// Globs that ignore case; *.wav matches in any folder
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// The folder to write to; it is made if need be
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// What pictures, maps and models become [default: png for pictures, gltf for the others]
    #[arg(
        long,
        value_name = "FORM",
        default_value = "gltf",
        hide_default_value = true,
        ignore_case = true
    )]
    to: Form,
    /// Export only this kind; repeat it, or list several with commas
    #[arg(long = "type", value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    kinds: Vec<Kind>,
    /// Replace files that exist
    #[arg(long, short)]
    force: bool,
    /// Decode and list what would be written, but write nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    #[command(flatten)]
    flags: AssetFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// A PNG file for each frame, and for each texture in a map or a model
    Png,
    /// An animated GIF for each cycle or solution
    Gif,
    /// An animated PNG for each cycle or solution
    Apng,
    /// One PNG file with all frames, and an atlas in Aseprite's and TexturePacker's JSON
    Sheet,
    /// One .glb file for each map or model, with its textures and animations
    #[value(alias = "glb")]
    Gltf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// All pictures, sprites and textures included
    #[value(aliases = ["pictures", "image", "images"])]
    Picture,
    #[value(alias = "sprites")]
    Sprite,
    /// Walls, patches and flats
    #[value(alias = "textures")]
    Texture,
    /// Palettes and light tables
    #[value(alias = "palettes")]
    Palette,
    /// Sound effects, without music
    #[value(alias = "sounds")]
    Sound,
    Music,
    Text,
    /// Sokoban collections and saves
    #[value(alias = "documents")]
    Document,
    #[value(alias = "maps")]
    Map,
    #[value(alias = "models")]
    Model,
}

impl Form {
    fn style(self) -> Style {
        match self {
            Self::Png => Style::Frames,
            Self::Gif => Style::Gif,
            Self::Apng => Style::Apng,
            Self::Sheet => Style::Sheet,
            Self::Gltf => Style::Gltf,
        }
    }
}

impl Kind {
    fn members(self) -> &'static [AssetKind] {
        match self {
            Self::Picture => &[AssetKind::Picture, AssetKind::Sprite, AssetKind::Texture],
            Self::Sprite => &[AssetKind::Sprite],
            Self::Texture => &[AssetKind::Texture],
            Self::Palette => &[AssetKind::Palette],
            Self::Sound => &[AssetKind::Sound],
            Self::Music => &[AssetKind::Music],
            Self::Text => &[AssetKind::Text],
            Self::Document => &[AssetKind::Document],
            Self::Map => &[AssetKind::Map],
            Self::Model => &[AssetKind::Model],
        }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    written: bool,
    #[serde(flatten)]
    exported: &'a Exported,
    paths: Vec<File<'a>>,
    skipped: Vec<Skipped<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    index: usize,
    path: &'a str,
}

#[derive(Serialize)]
struct Skipped<'a> {
    index: usize,
    name: &'a Name,
}

impl Export {
    pub fn run(self, context: &mut Context) -> Outcome {
        let assets = self.flags.open(context, &self.source)?;
        let (export, status) = match assets.named_entry() {
            _ if self.patterns.is_empty() => (assets::Export::of_all(&assets), Status::Done),
            Some(_) => return Err(not_an_archive(&self.source)),
            None => {
                let (indexes, status) = select(assets.archive(), &self.patterns)?;
                (assets::Export::of(&assets, indexes), status)
            }
        };
        let kinds = self.kinds.iter().flat_map(|kind| kind.members()).copied();
        let export = export.style(self.to.style()).only(kinds).allow_overwrite(self.force);
        let exported = context.with_progress("Exporting", |job| {
            if self.dry_run {
                export.rehearse(&self.output, job)
            } else {
                export.write(&self.output, job)
            }
        })?;
        if let Some(index) = assets.named_entry()
            && !exported.skipped.is_empty()
            && assets.decode(index)?.is_none()
            && assets.document(index)?.is_none()
        {
            return Err(not_an_asset(context, &self.source));
        }
        output::warnings(assets.archive().warnings().iter().chain(&exported.warnings));
        note_skipped(assets.archive(), &exported.skipped);
        let status = status.max(output::errors(&exported.failures));
        if exported.paths.is_empty() && status == Status::Done {
            output::warning(format_args!(
                "{}: there is nothing to export",
                assets.archive().label()
            ));
        }
        self.print(context, assets.archive(), &exported)?;
        Ok(status.max(Status::negative_if(exported.paths.is_empty())))
    }

    fn print(
        &self,
        context: &mut Context,
        archive: &Archive,
        exported: &Exported,
    ) -> std::io::Result<()> {
        if context.json {
            let skipped = exported
                .skipped
                .iter()
                .map(|&index| Skipped { index, name: archive.entries()[index].name() });
            return context.print_json(&Report {
                written: !self.dry_run,
                exported,
                paths: exported
                    .paths
                    .iter()
                    .map(|(index, path)| File { index: *index, path })
                    .collect(),
                skipped: skipped.collect(),
            });
        }
        for (_, path) in exported.paths.iter().filter(|_| self.dry_run) {
            writeln!(context.out, "{}", output::shown(&self.output.join(path)))?;
        }
        writeln!(
            context.out,
            "{} {} as {}, {}, to {}",
            if self.dry_run { "Would export" } else { "Exported" },
            units::count(exported.assets, "asset", "assets"),
            units::count(exported.paths.len(), "file", "files"),
            units::size(exported.size),
            output::shown(&self.output)
        )
    }
}

fn note_skipped(archive: &Archive, skipped: &[usize]) {
    const SHOWN: usize = 5;
    if skipped.is_empty() {
        return;
    }
    let names: Vec<String> = skipped
        .iter()
        .take(SHOWN)
        .map(|&index| archive.entries()[index].path().to_string())
        .collect();
    let more = if skipped.len() > SHOWN { " and more, which --json lists" } else { "" };
    output::note(format_args!(
        "skipped {} with nothing that pakkit decodes: {}{more}",
        units::count(skipped.len(), "entry", "entries"),
        names.join(", ")
    ));
}
