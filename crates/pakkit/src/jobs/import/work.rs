//! What a target works with: the archive that is imported into, and one item at a time.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::inputs::Input;
use super::items::{Item, Parts};
use super::{Import, ImportOptions, Target};
use crate::archive::writer::Review;
use crate::archive::{Archive, Entry, Format, Origin, Source};
use crate::assets::{self, Assets};
use crate::base::{Confidence, Error, ErrorKind, Name, Remedy, Result};
use crate::decoders::{
    self, Artwork, Budget, Hints, Home, Image, Indexer, Opacity, Palette, Stencil,
};

/// Converted files are held in memory until all are known to be sound.
const MOST_HELD: u64 = 384 << 20;

/// The archive that is imported into, and all that is shared between the items.
pub(super) struct Destination<'a> {
    pub target: Target,
    pub options: ImportOptions,
    pub format: Option<Format>,
    pub assets: &'a Assets,
    /// The archive's own name says that its textures are decals.
    pub holds_decals: bool,
    pub inputs: &'a [Input],
    /// The inputs under their new names. A mod may bring its own palette or list of textures.
    pub brought: Assets,
    /// The palette with a warning about it, once a picture has asked for it.
    palette: OnceLock<Result<(Palette, Option<String>)>>,
    /// What was assumed in choosing the target.
    assumption: Option<String>,
    held: AtomicU64,
}

impl<'a> Destination<'a> {
    pub fn new(import: &'a Import, assets: &'a Assets, format: Option<Format>) -> Result<Self> {
        let named = |input: &Input| Entry { name: input.name.clone(), ..input.entry.clone() };
        let entries = import.inputs.iter().map(named).collect();
        let index =
            Archive::gather("the imported files".into(), *assets.archive().limits(), entries);
        let brought = Assets::new(&Archive::new(index, None, Origin::None));
        let (target, assumption) = Target::choose(import, format, [assets, &brought])?;
        let (options, inputs, (palette, held)) =
            (import.options, &import.inputs, Default::default());
        let holds_decals = assets::holds_decals(assets.archive());
        Ok(Self {
            target,
            options,
            format,
            assets,
            holds_decals,
            inputs,
            brought,
            palette,
            assumption,
            held,
        })
    }

    /// Whether the archive is the target's own kind of WAD, whose lumps have no folders or extensions.
    pub fn is_wad(&self) -> bool {
        self.format.is_some_and(|format| Some(format.id()) == self.target.0.wad)
    }

    /// The target's palette. Without it work goes on in black, so that other faults are found too.
    pub fn palette(&self) -> Palette {
        let find = || {
            let family =
                self.target.0.family.ok_or_else(|| Error::refused("the game has no palette"))?;
            let own = self.brought.find_palette(family);
            let (palette, source) = own.or_else(|_| self.assets.find_palette(family))?;
            let warning = format!(
                "the colours are those of {}, not of the palette that was given",
                source.label
            );
            Ok((palette, source.overrules_given.then_some(warning)))
        };
        self.palette
            .get_or_init(find)
            .as_ref()
            .map_or_else(|_| Palette::new([]), |found| found.0.clone())
    }

    /// Reports what concerns all items alike.
    pub fn report(&self, review: &mut Review) {
        self.assumption.iter().for_each(|assumption| review.warning(None, assumption));
        match self.palette.get() {
            Some(Err(error)) => {
                let is_new_wad = self.is_wad() && self.assets.archive().format().is_none();
                let other = Target::all().find(|target| is_new_wad && target.0.family.is_none());
                let hint = other.and_then(|other| {
                    let (title, format) = (other.title(), Remedy::Use("format"));
                    Some(format!("; or for {title}, which needs none, {format} {}", other.0.wad?))
                });
                let hint = hint.unwrap_or_default();
                review.violation(None, format!("no picture can be converted, since {error}{hint}"));
            }
            Some(Ok((_, Some(warning)))) => review.warning(None, warning),
            _ => {}
        }
    }

    /// The contents of what the archive, or the game that it builds on, has under one of these names.
    pub fn former(&self, names: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
        let (archive, index) = self.assets.find_nearest(names)?;
        assets::read(archive, index).ok()
    }

    pub fn allow_held(&self) -> Result<()> {
        if self.held.load(Relaxed) > MOST_HELD {
            let cause =
                format!("the converted files are past the limit of {} MiB", MOST_HELD >> 20);
            return Err(Error::new(ErrorKind::Limit, cause).advise("import them in several steps"));
        }
        Ok(())
    }
}

/// One entry that an item has given.
#[derive(Clone)]
pub(super) struct Made {
    /// The item's name.
    pub from: Name,
    pub entry: Entry,
    /// The format and the place that it can be decoded by, if it was converted.
    pub encoding: Option<(&'static decoders::Format, Home<'static>)>,
    pub role: Role,
}

#[derive(Clone)]
pub(super) enum Role {
    Plain,
    /// A picture that has an origin.
    Placed,
    /// A picture of this size, which the target has yet to enter in a list of textures.
    Wall((usize, usize)),
    /// It stands for the unit at this position of another archive.
    Unit(Archive, usize),
}

/// What an item is, by its content.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Picture(&'static decoders::Format),
    Frames,
    Sound,
    /// Anything else, with its format if that is known.
    Other(Option<&'static decoders::Format>),
}

/// The conversion of one item.
pub(super) struct Work<'a> {
    pub item: &'a Item,
    pub name: Parts<'a>,
    pub to: &'a Destination<'a>,
    pub review: Review,
    pub made: Vec<Made>,
    pub room: Budget,
    /// The first file, if it was small enough to be read whole for its form.
    contents: Option<Vec<u8>>,
}

/// An error without the file, which the notice names.
pub(super) fn in_words(error: &Error) -> String {
    let advice = error.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
    format!("{}{advice}", error.reason())
}

impl<'a> Work<'a> {
    pub fn new(item: &'a Item, to: &'a Destination<'a>, room: Budget) -> Self {
        let (review, made) = Default::default();
        Self { item, name: Parts::of(&item.name), to, review, made, room, contents: None }
    }

    /// Fails only at a limit, which may be that of this thread's share.
    pub fn run(mut self) -> Result<(Vec<Made>, Review)> {
        let convert = self.to.target.0.convert;
        match self.form().and_then(|form| convert(&mut self, form)) {
            Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
            Err(error) => self.refuse(in_words(&error)),
            Ok(()) => {}
        }
        Ok((self.made, self.review))
    }

    fn form(&mut self) -> Result<Form> {
        const READ_AT_ONCE: u64 = 1 << 20;
        if self.item.has_frames {
            return Ok(Form::Frames);
        }
        let (at, brought) = (self.item.files[0], &self.to.brought);
        let entry = &brought.archive().entries()[at];
        let is_small = entry.size <= READ_AT_ONCE;
        let head = if is_small { self.read(at)? } else { brought.head(entry)? };
        let form = match self.format_of(at, &head) {
            Some(format) if Artwork::FORMATS.contains(&format.id) => Form::Picture(format),
            Some(format) if format.id == "wav" => Form::Sound,
            _ if Parts::of(&self.to.inputs[at].entry.name).is_picture() => {
                return Err(Error::damaged("this is not the picture that its name says")
                    .advise("save it as a PNG"));
            }
            format => Form::Other(format),
        };
        self.contents = is_small.then_some(head);
        Ok(form)
    }

    fn format_of(&self, at: usize, head: &[u8]) -> Option<&'static decoders::Format> {
        let entry = &self.to.inputs[at].entry;
        let hints = Hints { name: entry.name.as_bytes(), size: entry.size, home: Home::Files };
        decoders::Format::choose(head, &hints, Confidence::Likely)
    }

    /// The contents of the input at a position.
    pub fn read(&mut self, at: usize) -> Result<Vec<u8>> {
        self.contents.take().map_or_else(|| assets::read(self.to.brought.archive(), at), Ok)
    }

    /// The picture in the input at a position, with the origin that it is to have if any is stated.
    pub fn picture_at(&mut self, at: usize) -> Result<Artwork> {
        let bytes = self.read(at)?;
        let format =
            self.format_of(at, &bytes).filter(|format| Artwork::FORMATS.contains(&format.id));
        let format = format
            .ok_or_else(|| Error::damaged("this is no picture").advise("save it as a PNG"))?;
        let art = Artwork::read(format, &bytes, &mut self.room)?;
        if art.image.is_empty() {
            return Err(Error::damaged("the picture has no area"));
        }
        if art.is_animated {
            self.review.loss(
                &self.item.name,
                "all but the first frame of this animation would be left out",
            );
        }
        Ok(Artwork { origin: self.to.options.origin.or(art.origin), ..art })
    }

    pub fn picture(&mut self) -> Result<Artwork> {
        self.picture_at(self.item.files[0])
    }

    /// Fits pictures to the target's palette, with its first `len` colours.
    pub fn indexer(&self, len: usize) -> Indexer {
        self.indexer_for(self.to.palette(), len)
    }

    pub fn indexer_for(&self, palette: Palette, len: usize) -> Indexer {
        Indexer { usable: 0..len, dithers: self.to.options.dithers, ..Indexer::new(palette) }
    }

    /// Indexes a picture whose pixels can be clear, but not partly.
    pub fn masked(&mut self, image: &Image, indexer: &Indexer) -> Stencil {
        if image.opacity() == Opacity::Partial {
            self.warn("its partly clear pixels become clear or opaque, whichever is nearer");
        }
        indexer.index(image)
    }

    /// Indexes a picture that can have no clear pixels. `why` ends the sentence that says so.
    pub fn solid(&mut self, image: &Image, indexer: &Indexer, why: &str) -> Stencil {
        let mut stencil = indexer.index(image);
        if image.opacity() != Opacity::Solid {
            self.warn(format!("its clear pixels become black, since {why}"));
            let black = Some(indexer.black());
            stencil.cells.iter_mut().for_each(|cell| *cell = cell.or(black));
        }
        stencil
    }

    pub fn refuse(&mut self, cause: impl Into<String>) {
        self.review.violation(&self.item.name, cause);
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        let message = message.into();
        // The frames of one item have their faults in common.
        if self.review.notices.iter().all(|notice| notice.message != message) {
            self.review.warning(&self.item.name, message);
        }
    }

    /// Gives an entry. One of a refused item is empty, and serves to have its name checked.
    pub fn make(
        &mut self,
        name: impl Into<Name>,
        bytes: Vec<u8>,
        format: &'static decoders::Format,
    ) -> &mut Made {
        self.to.held.fetch_add(bytes.len() as u64, Relaxed);
        let made = self.give(Entry::detached(name, Source::from_bytes(bytes)));
        made.encoding = Some((format, Home::Files));
        made
    }

    /// Gives the item's file as it is.
    pub fn keep(&mut self, name: impl Into<Name>) -> &mut Made {
        self.give(Entry { name: name.into(), ..self.to.inputs[self.item.files[0]].entry.clone() })
    }

    fn give(&mut self, entry: Entry) -> &mut Made {
        let at = self.made.len();
        self.made.push(Made {
            from: self.item.name.clone(),
            entry,
            encoding: None,
            role: Role::Plain,
        });
        &mut self.made[at]
    }

    /// Leaves out a file that has no place here, or refuses a picture in a form that is not read.
    pub fn pass_over(&mut self, format: Option<&decoders::Format>) {
        match format.filter(|format| ["gif", "webp"].contains(&format.id)) {
            Some(format) => self.refuse(format!("{} is not read; save it as a PNG", format.title)),
            None => {
                self.warn("this is left out, since it is nothing that the game would read here")
            }
        }
    }
}
