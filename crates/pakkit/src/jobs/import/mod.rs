//! Turning PNG, WAV and other common files into a game's own formats.
//!
//! Files are gathered into items, a [`Target`] converts each on its own, and the results are checked
//! against each other. Nothing is written until [`Imported`] is applied to a draft.

mod inputs;
mod items;
mod outcome;
mod sprites;
mod targets;
mod work;

use std::path::Path;

use inputs::Input;
use items::Item;
pub use outcome::Imported;
pub use targets::Target;
use work::{Destination, Work};

use crate::archive::writer::Review;
use crate::archive::{Entry, Format, Source};
use crate::assets::Assets;
use crate::base::{Job, Name, Result, parallel};
use crate::decoders::Turns;

/// How pictures are converted.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions {
    target: Option<Target>,
    origin: Option<(i32, i32)>,
    dithers: bool,
    uses_full_brights: bool,
}

impl ImportOptions {
    /// The usual settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the games to convert for, where neither the archive nor its palette tells.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Sets the origin of every picture, counted right and down from its top left corner.
    pub fn origin(self, x: i32, y: i32) -> Self {
        Self { origin: Some((x, y)), ..self }
    }

    /// Mixes the palette's colours in a fine pattern, to come closer to those that it lacks.
    pub fn dither(self, dithers: bool) -> Self {
        Self { dithers, ..self }
    }

    /// Also uses the colours that glow in the dark. An indexed picture keeps its own in any case.
    pub fn full_brights(self, uses_full_brights: bool) -> Self {
        Self { uses_full_brights, ..self }
    }
}

/// Files that are about to be converted for an archive. The folder in a file's name decides what it
/// becomes.
///
/// ```
/// use pakkit::assets::{Assets, Import, ImportOptions};
/// use pakkit::{Draft, Format, Job, Source};
///
/// # let tga = [&[0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 0, 8, 0][..], &[9; 256]].concat();
/// let (format, mut import) = (Format::by_id("wad3")?, Import::new(ImportOptions::new()));
/// import.add("brick.tga", Source::from_bytes(tga));
/// let imported = import.convert(&Assets::none("halflife.wad"), Some(format), &Job::new())?;
/// let mut draft = Draft::new(format);
/// imported.apply(&mut draft);
/// assert!(draft.plan().preview().find("brick").is_some());
/// # Ok::<(), pakkit::Error>(())
/// ```
pub struct Import {
    options: ImportOptions,
    inputs: Vec<Input>,
    /// What was noticed while the files were gathered.
    review: Review,
}

impl Import {
    /// With no files yet.
    pub fn new(options: ImportOptions) -> Self {
        Self { options, inputs: Vec::new(), review: Review::default() }
    }

    /// Adds a file under a name such as `sprites/TROOA1.png`.
    pub fn add(&mut self, name: impl Into<Name>, contents: Source) {
        let name = name.into();
        self.inputs.push(Input { entry: Entry::detached(name.clone(), contents), name });
    }

    /// The format for a new archive at `path`. Where several share its extension, the target, the
    /// palette in `assets` and the files' folders choose.
    pub fn format_for(&self, path: impl AsRef<Path>, assets: &Assets) -> Result<Format> {
        Ok(Target::refine_format(Format::for_path(path)?, self, assets))
    }

    /// Converts the files for an archive in `format`, or without one for a folder. `assets` are
    /// those that it holds now, with wherever they get their palette from.
    ///
    /// What the engine cannot take is no error here: all of that is among the result's notices.
    pub fn convert(&self, assets: &Assets, format: Option<Format>, job: &Job) -> Result<Imported> {
        let destination = Destination::new(self, assets, format)?;
        let items = Item::group(&self.inputs, &destination);
        let size = |item: &Item| item.files.iter().map(|&at| self.inputs[at].entry.size).sum();
        let progress = job.start(items.iter().map(size).sum());
        let turns = Turns::new(progress.threads);
        let results = parallel::map(progress.threads, &items, |(), item| {
            job.check()?;
            let done = turns.take(size(item), |room| Work::new(item, &destination, room).run());
            progress.advance(size(item))?;
            destination.allow_held().map(|()| done)
        });
        let (mut review, mut made) = (self.review.clone(), Vec::new());
        for (item, result) in items.iter().zip(results) {
            match result? {
                Ok((entries, Review { notices })) => {
                    review.notices.extend(notices);
                    made.extend(entries);
                }
                Err(error) => review.violation(&item.name, work::in_words(&error)),
            }
        }
        Ok(Imported::new(made, review, &destination))
    }
}

impl Assets {
    /// The games that files would be converted for, if this archive's format or palette tells.
    pub fn import_target(&self) -> Option<Target> {
        Target::of(self.archive().format(), self)
    }

    /// Converts one file for this archive. The result has a [`preview`](Imported::preview).
    pub fn import(
        &self,
        name: impl Into<Name>,
        contents: Source,
        options: &ImportOptions,
    ) -> Result<Imported> {
        let mut import = Import::new(*options);
        import.add(name, contents);
        import.convert(self, self.archive().format(), &Job::new().threads(1))
    }
}

impl std::fmt::Debug for Import {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Import({} files)", self.inputs.len())
    }
}
