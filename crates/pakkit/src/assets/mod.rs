//! Pictures and sounds: describing them, and turning them into files that any program opens.
//!
//! [`Assets`] decodes the entries of an archive, finding palettes and other needed files on the
//! way. Each gives an [`Asset`]. An [`Export`] writes many of them to a folder, and an [`Import`]
//! goes the other way.
//!
//! ```
//! use pakkit::assets::{AssetKind, Assets};
//!
//! # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("quake-pak")?);
//! # draft.add("gfx/palette.lmp", pakkit::Source::from_bytes([7; 768]));
//! # draft.add("gfx/dot.lmp", pakkit::Source::from_bytes([1, 0, 0, 0, 1, 0, 0, 0, 42]));
//! # let pack = draft.plan().preview().clone();
//! let assets = Assets::new(&pack);
//! let index = pack.resolve("gfx/dot.lmp")?;
//! assert_eq!(assets.guess(index), Some(AssetKind::Picture));
//! let picture = assets.decode(index)?.expect("a picture");
//! assert_eq!(picture.format(), "quake-picture");
//! assert!(picture.frame_png(0)?.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod asset;
mod companions;
pub(crate) mod describe;
mod documents;
mod inspect;
mod kinds;
pub(crate) mod surroundings;

use std::fmt;
use std::io::Read;
use std::sync::OnceLock;

pub use asset::{Asset, Frame, Samples};
use companions::{Finder, Places};
pub use inspect::{Category, Inspection, decode_text, media_type};
pub use kinds::AssetFormat;

use crate::archive::{Archive, Entry, Kind, Origin, Value};
use crate::base::{Confidence, Error, ErrorKind, Limits, Remedy, Result};
pub use crate::decoders::AssetKind;
use crate::decoders::formats::doom::flat;
use crate::decoders::{Budget, Format, HEAD_LEN, Hints, Home, MAX_FILE_SIZE};
pub use crate::jobs::export::{Export, Exported, Style};
pub use crate::jobs::import::{Import, ImportOptions, Imported, Target};

/// The assets in an archive, a folder or a game.
///
/// A palette is looked for in the archive, then in the archives around it, then in what
/// [`with_palette`](Self::with_palette) names. It is read once, so keep this value for as long as
/// the archive. Threads can share it.
pub struct Assets {
    archive: Archive,
    /// The entry that the address named, if it named less than an archive.
    named: Option<usize>,
    /// Set if `archive` merely wraps one file on disk.
    loose: Option<address::Loose>,
    places: Places,
    skins: OnceLock<surroundings::SkinsByFolder>,
}

impl Assets {
    /// The assets in `archive`. Nothing is read yet.
    pub fn new(archive: &Archive) -> Self {
        Self {
            archive: archive.clone(),
            named: None,
            loose: None,
            places: Places::around(archive),
            skins: OnceLock::new(),
        }
    }

    /// No assets, for an archive that is yet to be made at `path`.
    pub fn none(path: impl AsRef<std::path::Path>) -> Self {
        let index =
            Archive::gather(path.as_ref().display().to_string(), Limits::default(), Vec::new());
        Self::new(&Archive::new(index, None, Origin::None))
    }

    /// What the positions in this type's methods refer to.
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// What an entry probably is, going by its name, size and place. Nothing is read.
    pub fn guess(&self, index: usize) -> Option<AssetKind> {
        if self.is_map_label(index) {
            return Some(AssetKind::Map);
        }
        let entry = self.archive.entries().get(index).filter(|entry| entry.kind == Kind::File)?;
        let hints = self.hints(entry);
        Format::guess(&hints).map(|format| format.kind(&hints))
    }

    /// Reads and decodes an entry. `None` means that it is no picture, sound or text.
    ///
    /// A picture whose palette is missing still decodes, so that it can be described: see
    /// [`Asset::problem`].
    pub fn decode(&self, index: usize) -> Result<Option<Asset>> {
        let decode = |format| self.decode_as(index, format, Budget::default());
        if self.is_map_label(index) {
            return decode(&crate::decoders::formats::maps::DOOM).map(Some);
        }
        self.recognise(index)?.map(decode).transpose()
    }

    pub(crate) fn recognise(&self, index: usize) -> Result<Option<&'static Format>> {
        let entry = self.archive.entry(index)?;
        if entry.kind != Kind::File {
            return Ok(None);
        }
        let head = self.head(entry)?;
        // Among many entries some have the size of a screen or a palette by chance.
        let least =
            if self.named == Some(index) { Confidence::Possible } else { Confidence::Likely };
        Ok(Format::choose(&head, &self.hints(entry), least))
    }

    pub(crate) fn head(&self, entry: &Entry) -> Result<Vec<u8>> {
        let mut head = Vec::with_capacity(HEAD_LEN);
        self.archive.open_reader(entry)?.take(HEAD_LEN as u64).read_to_end(&mut head)?;
        Ok(head)
    }

    pub(crate) fn decode_as(
        &self,
        index: usize,
        format: &'static Format,
        budget: Budget,
    ) -> Result<Asset> {
        let entry = self.archive.entry(index)?;
        let (hints, label) = (self.hints(entry), self.label(entry));
        let bytes = read(&self.archive, index).map_err(|error| error.in_file(&label))?;
        let finder = Finder::new(self, entry);
        let content = format
            .decode_within(budget, &bytes, hints, &finder)
            .map_err(|error| blame(error, &label))?;
        let (stem, extension) = hints.stem_and_extension();
        Ok(Asset {
            format,
            kind: format.kind(&hints),
            stem_and_extension: (stem.into(), extension.into()),
            palette: finder.into_palette_source(),
            label,
            bytes,
            content,
        })
    }

    /// How messages refer to an entry.
    pub(crate) fn label(&self, entry: &Entry) -> String {
        match self.loose {
            Some(_) => self.archive.label().into(),
            None => format!("{}::{}", self.archive.label(), entry.name),
        }
    }

    pub(crate) fn hints<'a>(&'a self, entry: &'a Entry) -> Hints<'a> {
        let name = self.loose.as_ref().map_or(&entry.name, |loose| &loose.name_with_folder);
        Hints { name: name.as_bytes(), size: entry.size, home: home(&self.archive, entry) }
    }
}

/// In a game, each entry keeps the ways of the pack that it comes from.
fn home<'a>(archive: &'a Archive, entry: &'a Entry) -> Home<'a> {
    let (pack, entry) = archive.home(entry);
    let lump_type = |key| match entry.attributes.get(key) {
        Some(Value::Integer(number)) => u8::try_from(*number).unwrap_or(0),
        _ => 0,
    };
    match pack.info().id {
        "doom-wad" if is_before_lone_flats_end(pack, entry) => {
            Home::Doom { namespace: flat::UNOPENED_RANGE.as_bytes() }
        }
        "doom-wad" => {
            Home::Doom { namespace: entry.group.as_ref().map_or(&[], |group| group.as_bytes()) }
        }
        "wad2" => Home::Wad2 { lump_type: lump_type("wad2.type") },
        "wad3" => {
            Home::Wad3 { lump_type: lump_type("wad3.type"), holds_decals: holds_decals(pack) }
        }
        "trd" | "scl" | "hobeta" => Home::TrDos,
        _ => Home::Files,
    }
}

pub(crate) fn holds_decals(pack: &Archive) -> bool {
    let end = pack.label().as_bytes().last_chunk::<10>();
    end.is_some_and(|end| end.eq_ignore_ascii_case(b"decals.wad"))
}

/// The original engine takes all from the IWAD's `F_START` to the last `F_END` for flats.
fn is_before_lone_flats_end(pack: &Archive, entry: &Entry) -> bool {
    let is_after = |end: usize| {
        let is_before = pack.entries().element_offset(entry).is_some_and(|at| at < end);
        is_before && pack.entries()[end].group.is_none()
    };
    entry.size == flat::USUAL_LEN
        && entry.group.is_none()
        && pack.find("F_END").is_some_and(is_after)
}

pub(crate) fn read(archive: &Archive, index: usize) -> Result<Vec<u8>> {
    let size = archive.entry(index)?.size;
    if size > MAX_FILE_SIZE {
        let cause = format!("{size} bytes are past the limit of {MAX_FILE_SIZE} for an asset");
        return Err(Error::new(ErrorKind::Limit, cause)
            .suggest(Remedy::Action("extract"), "{} copies it as it is"));
    }
    archive.read(index)
}

/// Turns a decoder's error into one that names the asset and says what to do.
pub(crate) fn blame(error: Error, label: &str) -> Error {
    match error.kind() {
        ErrorKind::Damaged => {
            error.advise("the asset is damaged or not what its name says, so get another copy")
        }
        ErrorKind::Limit => {
            error.advise("no game's asset is that large, so it is probably damaged")
        }
        _ => error,
    }
    .in_file(label)
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Assets").field(&self.archive).finish()
    }
}
