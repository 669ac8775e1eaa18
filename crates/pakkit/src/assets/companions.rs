//! Finding what an asset needs but does not hold: a palette, texture pages or wall patches.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;

use super::surroundings::shaders_in;
use super::{Assets, blame, read};
use crate::archive::{Archive, Entry, Format, Kind, Origin};
use crate::base::parallel::lock;
use crate::base::{Error, ErrorKind, Name, Remedy, Result};
use crate::decoders::formats::maps::shaders::Shaders;
use crate::decoders::formats::swatches;
use crate::decoders::{Companion, Companions, Family, MAX_FILE_SIZE, Palette};
use crate::open::Opener;

/// How many folders above an asset are searched. Games need four at most.
const MOST_LEVELS: usize = 16;

/// The places to search, nearest first.
pub(super) struct Places {
    places: Vec<Place>,
    /// A palette that was given as a file of its own. It serves any game.
    last_resort: Option<(Palette, PaletteSource)>,
    /// The games that it is from, if its form tells.
    last_resort_family: Option<Family>,
    has_given: bool,
    lenders: Vec<Lender>,
    /// The lenders, which are opened only once an asset lacks something.
    borrowed: OnceLock<Vec<Places>>,
    shaders: OnceLock<Shaders>,
}

/// Where to look when all else fails.
enum Lender {
    Address(Opener, PathBuf),
    Archive(Archive),
    /// The packs and palettes in a folder, or beside a file.
    Nearby(Opener, PathBuf),
}

impl Lender {
    /// One that cannot be opened has nothing to lend.
    fn open(&self) -> Vec<Places> {
        let given = |opener, address: &Path| {
            let mut places = Places::of(Vec::new());
            places.add(opener, address).ok().map(|()| places)
        };
        match self {
            Self::Address(opener, address) => given(opener, address).into_iter().collect(),
            Self::Archive(archive) => vec![Places::around(archive)],
            Self::Nearby(opener, path) => {
                nearby(path).iter().filter_map(|file| given(opener, file)).collect()
            }
        }
    }
}

fn nearby(path: &Path) -> Vec<PathBuf> {
    /// Games keep their palette in one of their first packs.
    const MOST: usize = 16;
    let folder = if path.is_dir() { path } else { crate::base::platform::folder_of(path) };
    let mut files: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|item| item.path()).collect();
    files.sort();
    let may_lend = |file: &PathBuf| {
        let is_palette = file.to_string_lossy().to_ascii_lowercase().ends_with("palette.lmp");
        file != path && (is_palette || Format::for_path(file).is_ok())
    };
    files.into_iter().filter(may_lend).take(MOST).collect()
}

struct Place {
    archive: Archive,
    /// For an archive around the assets' own, the name of the entry that leads to them.
    way_in: Option<Name>,
    is_given: bool,
    palettes: Mutex<HashMap<usize, Result<Palette>>>,
    /// Texture pages in any folder, by upper-case file name.
    pages: OnceLock<HashMap<Vec<u8>, usize>>,
}

/// Where a picture's colours came from.
#[derive(Clone, Debug)]
pub(crate) struct PaletteSource {
    pub label: String,
    /// A palette was given, but this one was nearer.
    pub overrules_given: bool,
}

impl Places {
    pub fn around(archive: &Archive) -> Self {
        let outward = |place: &Place| match place.archive.origin() {
            Origin::Nested { parent, index } => Some(Place {
                way_in: Some(parent.entries()[*index].name.clone()),
                ..Place::new(parent)
            }),
            _ => None,
        };
        Self::of(std::iter::successors(Some(Place::new(archive)), outward).collect())
    }

    fn of(places: Vec<Place>) -> Self {
        let (lenders, borrowed, shaders) = Default::default();
        Self {
            places,
            last_resort: None,
            last_resort_family: None,
            has_given: false,
            lenders,
            borrowed,
            shaders,
        }
    }

    /// Adds a palette file, or a pack or folder.
    fn add(&mut self, opener: &Opener, address: &Path) -> Result<()> {
        let given = Assets::open(opener, address)?;
        if let Some(index) = given.named {
            let entry = &given.archive.entries()[index];
            self.last_resort_family = swatches::family_of(&given.head(entry)?, &given.hints(entry));
            let label = given.label(entry);
            self.last_resort =
                Some((palette_in(&given, index)?, PaletteSource { label, overrules_given: false }));
        } else {
            let places = given.places.places.into_iter();
            self.places.extend(places.map(|place| Place { is_given: true, ..place }));
        }
        Ok(())
    }

    /// These places, and then those of each lender.
    fn with_borrowed(&self) -> impl Iterator<Item = &Self> {
        let open =
            || self.borrowed.get_or_init(|| self.lenders.iter().flat_map(Lender::open).collect());
        std::iter::once(self).chain(std::iter::once_with(open).flatten())
    }
}

impl Place {
    fn new(archive: &Archive) -> Self {
        Self {
            archive: archive.clone(),
            way_in: None,
            is_given: false,
            palettes: Mutex::default(),
            pages: OnceLock::new(),
        }
    }

    /// The first of `names` in the asset's folder, or failing that in the nearest one above it.
    fn find(&self, asset: &Name, names: &[impl AsRef<[u8]>]) -> Option<usize> {
        let path = self.way_in.as_ref().unwrap_or(asset).as_bytes();
        let ends = (1..=path.len()).rev().filter(|end| b"/\\".contains(&path[end - 1]));
        ends.take(MOST_LEVELS).chain([0]).find_map(|end| {
            names.iter().find_map(|name| self.archive.find([&path[..end], name.as_ref()].concat()))
        })
    }

    fn find_page(&self, name: &[u8]) -> Option<usize> {
        let list = || {
            let files = self.archive.entries().iter().enumerate().filter_map(|(index, entry)| {
                let file = entry.name.as_bytes().rsplit(|byte| b"/\\".contains(byte)).next()?;
                file.last_chunk::<5>()?
                    .eq_ignore_ascii_case(b".pvrz")
                    .then(|| (file.to_ascii_uppercase(), index))
            });
            files.rev().collect()
        };
        self.pages.get_or_init(list).get(name).copied()
    }

    fn palette(&self, index: usize) -> Result<Palette> {
        lock(&self.palettes)
            .entry(index)
            .or_insert_with(|| palette_in(&Assets::new(&self.archive), index))
            .clone()
    }
}

/// The colours of a palette file, or of a picture that holds its own.
fn palette_in(assets: &Assets, index: usize) -> Result<Palette> {
    let entry = assets.archive.entry(index)?;
    let bytes = read(&assets.archive, index)?;
    let found = Palette::in_file(&bytes, assets.hints(entry));
    if let Some(palette) = found.map_err(|error| blame(error, &assets.label(entry)))? {
        return Ok(palette);
    }
    Err(Error::refused("this holds no palette")
        .advise(
            "name a palette.lmp, a PLAYPAL, a PCX of 256 colours, or a WAD or PAK that holds one",
        )
        .in_file(assets.label(entry)))
}

impl Assets {
    /// Names where to find a palette that the archive lacks: a `palette.lmp`, a `PLAYPAL`, a PCX
    /// picture, or a pack or folder that holds one. A pack also supplies missing patches and pages.
    pub fn with_palette(mut self, opener: &Opener, address: impl AsRef<Path>) -> Result<Self> {
        self.places.add(opener, address.as_ref())?;
        self.places.has_given = true;
        Ok(self)
    }

    /// Like [`with_palette`](Self::with_palette), but the address is opened only once an asset
    /// lacks something, and passed over if that fails. Lenders are tried in the order given.
    pub fn borrowing_from(mut self, opener: &Opener, address: impl AsRef<Path>) -> Self {
        self.places.lenders.push(Lender::Address(opener.clone(), address.as_ref().into()));
        self
    }

    /// Borrows what an asset lacks from these archives, such as the other packs of a game.
    pub fn borrowing_from_archives(mut self, archives: impl IntoIterator<Item = Archive>) -> Self {
        self.places.lenders.extend(archives.into_iter().map(Lender::Archive));
        self
    }

    /// Borrows what an asset lacks from the first packs and palettes in a folder, or beside a file.
    pub fn borrowing_nearby(mut self, opener: &Opener, path: impl AsRef<Path>) -> Self {
        self.places.lenders.push(Lender::Nearby(opener.clone(), path.as_ref().into()));
        self
    }
}

/// The names that a family's palette goes by, and in words what it is and where it comes from.
fn palette_files(family: Family) -> (&'static [&'static str], &'static str, &'static str) {
    match family {
        Family::Doom => (
            &["PLAYPAL", "PLAYPAL.lmp", "PLAYPAL.pal"],
            "Doom's palette, PLAYPAL",
            "the game's IWAD",
        ),
        Family::Quake => (
            &["gfx/palette.lmp", "palette.lmp", "PALETTE"],
            "Quake's palette, gfx/palette.lmp",
            "the game's pak0.pak",
        ),
        Family::Quake2 => (
            &["pics/colormap.pcx", "colormap.pcx"],
            "Quake 2's palette, pics/colormap.pcx",
            "the game's pak0.pak",
        ),
    }
}

/// Searches for assets that are yet to be added, as for one in the top folder.
impl Assets {
    pub(crate) fn find_palette(&self, family: Family) -> Result<(Palette, PaletteSource)> {
        Finder::new(self, &Entry::bare("", Kind::File)).find_palette(family)
    }

    /// The games that the nearest palette is from.
    pub(crate) fn palette_family(&self) -> Option<Family> {
        let family_in = |place: &Place| {
            let is_there =
                |family: &Family| place.find(&Name::default(), palette_files(*family).0).is_some();
            [Family::Doom, Family::Quake, Family::Quake2].into_iter().find(is_there)
        };
        let mut nearest_first = self.places.with_borrowed();
        nearest_first.find_map(|places| {
            places.places.iter().find_map(family_in).or(places.last_resort_family)
        })
    }

    /// The nearest entry that has one of these names, and the archive that holds it.
    pub(crate) fn find_nearest(&self, names: &[impl AsRef<[u8]>]) -> Option<(&Archive, usize)> {
        let mut places = self.places.with_borrowed().flat_map(|places| &places.places);
        places.find_map(|place| Some((&place.archive, place.find(&Name::default(), names)?)))
    }
}

/// Searches on behalf of one asset.
pub(super) struct Finder<'a> {
    assets: &'a Assets,
    entry: &'a Entry,
    asset: &'a Name,
    palette_source: OnceCell<PaletteSource>,
}

impl<'a> Finder<'a> {
    pub fn new(assets: &'a Assets, entry: &'a Entry) -> Self {
        Self { assets, entry, asset: &entry.name, palette_source: OnceCell::new() }
    }

    pub fn into_palette_source(self) -> Option<PaletteSource> {
        self.palette_source.into_inner()
    }

    fn search(
        &self,
        places: &'a Places,
        find: impl Fn(&Place) -> Option<usize>,
    ) -> Option<(&'a Place, usize)> {
        // The wrapper around a loose file holds nothing but that file.
        let is_wrapper = self.assets.loose.is_some() && std::ptr::eq(places, &self.assets.places);
        places.places.iter().skip(is_wrapper.into()).find_map(|place| Some((place, find(place)?)))
    }

    fn find_palette(&self, family: Family) -> Result<(Palette, PaletteSource)> {
        let (names, needs, advice) = palette_files(family);
        for places in self.assets.places.with_borrowed() {
            if let Some((place, index)) = self.search(places, |place| place.find(self.asset, names))
            {
                let name = &place.archive.entries()[index].name;
                let label = format!("{}::{name}", place.archive.label());
                let overrules_given = places.has_given && !place.is_given;
                return Ok((place.palette(index)?, PaletteSource { label, overrules_given }));
            }
            if let Some(found) = &places.last_resort {
                return Ok(found.clone());
            }
        }
        Err(Error::new(
            ErrorKind::NotFound,
            format!("its colours are in {needs}, which was not found"),
        )
        .suggest(Remedy::Use("palette"), &format!("{{}} with that file or with {advice}")))
    }

    fn find_file(&self, companion: Companion) -> Result<Vec<u8>> {
        let name = companion.name();
        let spelled = |forms: &[(&str, &str)]| -> Vec<Vec<u8>> {
            forms
                .iter()
                .map(|(folder, extension)| [folder.as_bytes(), name, extension.as_bytes()].concat())
                .collect()
        };
        let names = match companion {
            Companion::Page(_) | Companion::Path(_) | Companion::MapLump(_) => spelled(&[("", "")]),
            Companion::Lump(_) => spelled(&[("", ""), ("", ".lmp")]),
            // A flat may have a patch's name, so the namespace is tried first.
            Companion::Patch(_) => {
                spelled(&[("patches/", ""), ("patches/", ".lmp"), ("", ""), ("", ".lmp")])
            }
        };
        let is_page = matches!(companion, Companion::Page(_));
        let is_bare = !name.iter().any(|byte| b"/\\:".contains(byte));
        let beside = self
            .assets
            .loose
            .as_ref()
            .filter(|_| is_page || matches!(companion, Companion::Path(_)) && is_bare)
            .map(|loose| loose.neighbourhood.open(&name.into()));
        match beside {
            Some(Ok(source)) => {
                return source.read("the page", 0, source.len().min(MAX_FILE_SIZE));
            }
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let find = |place: &Place| {
            place.find(self.asset, &names).or_else(|| is_page.then(|| place.find_page(name))?)
        };
        let found = self.assets.places.with_borrowed().find_map(|places| self.search(places, find));
        if let Some((place, index)) = found {
            return read(&place.archive, index);
        }
        let cause = format!("it is made with {}, which was not found", Name::from(name));
        let error = Error::new(ErrorKind::NotFound, cause);
        Err(match companion {
            Companion::Page(_) | Companion::Path(_) => error.advise("put it beside this file"),
            _ => error.suggest(Remedy::Use("palette"), "{} with the game's IWAD"),
        })
    }
}

impl Companions for Finder<'_> {
    fn palette(&self, family: Family) -> Result<Palette> {
        let (palette, source) = self.find_palette(family).map_err(missing)?;
        self.palette_source.get_or_init(|| source);
        Ok(palette)
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        match companion {
            Companion::MapLump(name) => self.assets.lump_of_map(self.entry, name),
            _ => self.find_file(companion).map_err(missing),
        }
    }

    fn shaders(&self) -> Option<&Shaders> {
        let own = &self.assets.places;
        let places = || own.with_borrowed().flat_map(|places| &places.places);
        Some(own.shaders.get_or_init(|| shaders_in(places().map(|place| &place.archive))))
    }

    fn skins_beside(&self) -> Vec<Name> {
        self.assets.skins_beside(self.asset)
    }
}

/// A companion that cannot be read is as good as missing, and its fault is not the asset's.
fn missing(error: Error) -> Error {
    match (error.kind(), error.file()) {
        (ErrorKind::NotFound, None) => error,
        _ => Error::new(ErrorKind::NotFound, error.to_string()),
    }
}
