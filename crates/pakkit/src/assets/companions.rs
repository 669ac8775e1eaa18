//! Finding what an asset needs but does not hold: a palette, texture pages or wall patches.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use foldhash::HashMap;
use pakkit_assets::{Companion, Companions, Family, Palette};

use super::{Assets, blame, read};
use crate::archive::{Archive, Entry, Origin};
use crate::base::parallel::lock;
use crate::base::{Error, ErrorKind, Name, Result};
use crate::open::Opener;

/// How many folders above an asset are searched. Games need four at most.
const MOST_LEVELS: usize = 16;

/// The places to search, nearest first.
pub(super) struct Shelves {
    shelves: Vec<Shelf>,
    /// A palette that was given as a file of its own. It serves any game.
    last_resort: Option<(Palette, PaletteSource)>,
    has_given: bool,
}

struct Shelf {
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
pub(super) struct PaletteSource {
    pub label: String,
    /// A palette was given, but this one was nearer.
    pub overrules_given: bool,
}

impl Shelves {
    pub fn around(archive: &Archive) -> Self {
        let outward = |shelf: &Shelf| match shelf.archive.origin() {
            Origin::Nested { parent, index } => Some(Shelf {
                way_in: Some(parent.entries()[*index].name.clone()),
                ..Shelf::new(parent)
            }),
            _ => None,
        };
        let shelves = std::iter::successors(Some(Shelf::new(archive)), outward).collect();
        Self { shelves, last_resort: None, has_given: false }
    }
}

impl Shelf {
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
        let given = Self::open(opener, address)?;
        self.shelves.has_given = true;
        if let Some(index) = given.named {
            let label = given.label(&given.archive.entries()[index]);
            self.shelves.last_resort =
                Some((palette_in(&given, index)?, PaletteSource { label, overrules_given: false }));
        } else {
            let shelves = given.shelves.shelves.into_iter();
            self.shelves.shelves.extend(shelves.map(|shelf| Shelf { is_given: true, ..shelf }));
        }
        Ok(self)
    }
}

/// Searches on behalf of one asset.
pub(super) struct Finder<'a> {
    assets: &'a Assets,
    asset: &'a Name,
    palette_source: OnceCell<PaletteSource>,
}

impl<'a> Finder<'a> {
    pub fn new(assets: &'a Assets, entry: &'a Entry) -> Self {
        Self { assets, asset: &entry.name, palette_source: OnceCell::new() }
    }

    pub fn into_palette_source(self) -> Option<PaletteSource> {
        self.palette_source.into_inner()
    }

    fn search(&self, find: impl Fn(&Shelf) -> Option<usize>) -> Option<(&'a Shelf, usize)> {
        // The wrapper around a loose file holds nothing but that file.
        let mut shelves =
            self.assets.shelves.shelves.iter().skip(self.assets.loose.is_some().into());
        shelves.find_map(|shelf| Some((shelf, find(shelf)?)))
    }

    fn find_palette(&self, family: Family) -> Result<(Palette, PaletteSource)> {
        let (names, needs, advice): (&[&str], _, _) = match family {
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
        };
        let Some((shelf, index)) = self.search(|shelf| shelf.find(self.asset, names)) else {
            return self.assets.shelves.last_resort.clone().ok_or_else(|| {
                Error::new(
                    ErrorKind::NotFound,
                    format!("its colours are in {needs}, which was not found"),
                )
                .advise(format!("pass --palette with that file or with {advice}"))
            });
        };
        let label = format!("{}::{}", shelf.archive.label(), shelf.archive.entries()[index].name);
        let overrules_given = self.assets.shelves.has_given && !shelf.is_given;
        Ok((shelf.palette(index)?, PaletteSource { label, overrules_given }))
    }

    fn find_file(&self, companion: Companion) -> Result<Vec<u8>> {
        let (Companion::Page(name) | Companion::Lump(name) | Companion::Patch(name)) = companion;
        let spelled = |forms: &[(&str, &str)]| -> Vec<Vec<u8>> {
            forms
                .iter()
                .map(|(folder, extension)| [folder.as_bytes(), name, extension.as_bytes()].concat())
                .collect()
        };
        let names = match companion {
            Companion::Page(_) => spelled(&[("", "")]),
            Companion::Lump(_) => spelled(&[("", ""), ("", ".lmp")]),
            // A flat may have a patch's name, so the namespace is tried first.
            Companion::Patch(_) => {
                spelled(&[("patches/", ""), ("patches/", ".lmp"), ("", ""), ("", ".lmp")])
            }
        };
        let is_page = matches!(companion, Companion::Page(_));
        let beside = self
            .assets
            .loose
            .as_ref()
            .filter(|_| is_page)
            .map(|loose| loose.neighbourhood.open(&name.into()));
        match beside {
            Some(Ok(source)) => {
                return source.read("the page", 0, source.len().min(pakkit_assets::MAX_FILE_SIZE));
            }
            Some(Err(error)) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let found = self.search(|shelf| {
            shelf.find(self.asset, &names).or_else(|| is_page.then(|| shelf.find_page(name))?)
        });
        let (shelf, index) = found.ok_or_else(|| {
            let advice = if is_page {
                "put it beside this file"
            } else {
                "pass --palette with the game's IWAD"
            };
            Error::new(
                ErrorKind::NotFound,
                format!("it is made with {}, which was not found", Name::from(name)),
            )
            .advise(advice)
        })?;
        read(&shelf.archive, index)
    }
}

impl Companions for Finder<'_> {
    fn palette(&self, family: Family) -> pakkit_assets::Result<Palette> {
        let (palette, source) = self.find_palette(family).map_err(missing)?;
        self.palette_source.get_or_init(|| source);
        Ok(palette)
    }

    fn file(&self, companion: Companion) -> pakkit_assets::Result<Vec<u8>> {
        self.find_file(companion).map_err(missing)
    }
}

fn missing(error: Error) -> pakkit_assets::Error {
    pakkit_assets::Error::new(pakkit_assets::ErrorKind::Missing, error.to_string())
}
