//! The games that files are converted for. Each is one module and one line here.

mod between_wads;
mod doom;
mod goldsrc;
mod quake;
mod quake2;
mod texture_wads;
mod walls;

use super::Import;
use super::items::Parts;
use super::work::{Destination, Form, Made, Work};
use crate::archive::Format;
use crate::archive::writer::Review;
use crate::assets::Assets;
use crate::base::{Error, Remedy, Result};
use crate::decoders::{Family, is_among};

static REGISTRY: [&Rules; 4] = [&doom::RULES, &quake::RULES, &quake2::RULES, &goldsrc::RULES];

pub(super) struct Rules {
    id: &'static str,
    title: &'static str,
    /// The folders that tell a file's kind, each with its slash.
    folders: &'static [&'static str],
    /// Whose palette it uses, if its pictures have none of their own.
    pub family: Option<Family>,
    /// The id of its own kind of WAD.
    pub wad: Option<&'static str>,
    /// Extensions that only its files have.
    extensions: &'static [&'static str],
    /// A file that only its mods have.
    mark: Option<&'static str>,
    /// Whether a folder without a layout, whose pictures may be numbered, holds one asset's frames.
    pub holds_frames: fn(Parts, bool, &Destination) -> bool,
    pub convert: fn(&mut Work, Form) -> Result<()>,
    /// Does what takes all the converted entries.
    pub finish: fn(&mut Vec<Made>, &Destination, &mut Review) -> Result<()>,
}

impl Rules {
    const DEFAULT: Self = Self {
        id: "",
        title: "",
        folders: &[],
        family: None,
        wad: None,
        extensions: &[],
        mark: None,
        holds_frames: |_, _, _| false,
        convert: |_, _| Ok(()),
        finish: |_, _, _| Ok(()),
    };

    fn has_folder(&self, folder: &[u8]) -> bool {
        self.folders.iter().any(|own| is_among(folder, &[own.trim_end_matches('/')]))
    }
}

/// The games that share one set of formats for pictures and sounds.
#[derive(Clone, Copy)]
pub struct Target(pub(super) &'static Rules);

impl Target {
    /// Every one.
    pub fn all() -> impl Iterator<Item = Self> {
        REGISTRY.into_iter().map(Self)
    }

    /// The target with an id such as `doom`.
    pub fn by_id(id: &str) -> Result<Self> {
        Self::all().find(|target| target.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            Error::refused(format!("nothing is converted for \"{id}\""))
                .advise(format!("choose one of {}", Self::ids()))
        })
    }

    /// A name that never changes.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// A name for people.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// The folders that tell what a file becomes, such as `sprites/`.
    pub fn folders(self) -> &'static [&'static str] {
        self.0.folders
    }

    fn ids() -> String {
        Self::all().map(Self::id).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn knows_folder(folder: &[u8]) -> bool {
        Self::all().any(|target| target.0.has_folder(folder))
    }

    fn of_wad(format: Option<Format>) -> Option<Self> {
        Self::all().find(|target| format.is_some_and(|format| Some(format.id()) == target.0.wad))
    }

    /// The one that an archive's format, its files or its palette tell of.
    pub(super) fn of(format: Option<Format>, assets: &Assets) -> Option<Self> {
        let is_marked =
            |target: &Self| target.0.mark.is_some_and(|mark| assets.archive().find(mark).is_some());
        Self::of_wad(format).or_else(|| Self::all().find(is_marked)).or_else(|| {
            let family = assets.palette_family()?;
            Self::all().find(|target| target.0.family == Some(family))
        })
    }

    /// The target of an import, and what was assumed in choosing it.
    pub(super) fn choose(
        import: &Import,
        format: Option<Format>,
        places: [&Assets; 2],
    ) -> Result<(Self, Option<String>)> {
        let asked = import.options.target;
        if let Some((asked, own)) =
            asked.zip(Self::of_wad(format)).filter(|(asked, own)| asked != own)
        {
            let cause =
                format!("this kind of WAD is for {}, and not for {}", own.title(), asked.title());
            return Err(Error::refused(cause).in_file(places[0].archive().label()));
        }
        let is_named_for = |target: &Self| {
            import.inputs.iter().any(|input| {
                is_among(Parts::of(&input.name).extension, target.0.extensions)
                    && Parts::of(&input.entry.name).is_picture()
            })
        };
        let told = asked.or(Self::of_wad(format)).or_else(|| Self::all().find(is_named_for));
        if let Some(target) =
            told.or_else(|| places.into_iter().find_map(|assets| Self::of(format, assets)))
        {
            return Ok((target, None));
        }
        let (palette, choice) = (Remedy::Use("palette"), Remedy::Setting("for"));
        if goldsrc::is_likely(import, format) {
            let assumption = format!(
                "without a palette the sprites are taken to be Half-Life's; {choice} names another game"
            );
            return Ok((Self(&goldsrc::RULES), Some(assumption)));
        }
        let advice = format!(
            "{palette} with the game's first pack, or name one of {} with {choice}",
            Self::ids()
        );
        Err(Error::refused("there is no palette to tell which game this is for")
            .suggest(palette, &advice)
            .in_file(places[0].archive().label()))
    }

    /// Of the WADs that share an extension, the one for these files. `usual` if nothing tells.
    pub(super) fn refine_format(usual: Format, import: &Import, assets: &Assets) -> Format {
        let Some(first) = Self::of_wad(Some(usual)) else { return usual };
        let by_palette = Self::of(None, assets).filter(|other| {
            let mut folders =
                import.inputs.iter().flat_map(|input| Parts::of(&input.name).folders());
            !folders.any(|folder| first.0.has_folder(folder) && !other.0.has_folder(folder))
        });
        let wad = import.options.target.or(by_palette).and_then(|target| target.0.wad);
        wad.and_then(|id| Format::by_id(id).ok()).unwrap_or(usual)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Target {}

impl std::fmt::Debug for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.id())
    }
}
