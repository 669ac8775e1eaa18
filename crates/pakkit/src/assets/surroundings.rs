//! What a map or a model draws on around it: its game's folder, shader scripts and sibling files.

use std::path::{Path, PathBuf};

use super::{Assets, read};
use crate::archive::{Archive, Entry, Format};
use crate::base::platform::folder_of;
use crate::base::{Error, ErrorKind, Name, Result};
use crate::decoders::formats::maps::paths::{file_name, has_extension, split_folder, starts_with};
use crate::decoders::formats::maps::shaders::{self, Shaders};
use crate::formats::doom_wad::map_len;
use crate::open::Opener;

/// The `.skin` files in each lower-case folder, so that no model walks the whole archive.
pub(super) type SkinsByFolder = foldhash::HashMap<Vec<u8>, Vec<Name>>;

/// The game's folder, for a file on disk that lies where games keep their maps and models.
pub(crate) fn game_folder_of(file: &Path) -> Option<PathBuf> {
    const HOMES: [&str; 5] = ["maps", "models", "progs", "players", "sprites"];
    /// As in `models/mapobjects/set/lamp/lamp.md3`.
    const DEEPEST: usize = 5;
    let folder = folder_of(file).canonicalize().ok()?;
    let is_home = |folder: &&Path| {
        folder.file_name().is_some_and(|name| HOMES.iter().any(|it| name.eq_ignore_ascii_case(it)))
    };
    let mut homes = folder.ancestors().take(DEEPEST).skip_while(|folder| !is_home(folder));
    // Quake 3 has its players under `models`, and Quake 2 at the top.
    let (nearest, above) = (homes.next()?, homes.next());
    let above = above.filter(|above| nearest.ends_with("players") && above.ends_with("models"));
    above.unwrap_or(nearest).parent().map(Path::to_path_buf)
}

/// Any folder may have one called `maps` in it, a user's home too. This looks for a second sign.
pub(crate) fn has_signs_of_a_game(folder: &Path) -> bool {
    const USUAL: &str = "maps models progs players sprites textures sound music gfx env pics scripts \
        levelshots overviews materials";
    let names = folder.read_dir().into_iter().flatten().flatten().map(|item| item.file_name());
    let is_sign = |name: &std::ffi::OsString| {
        USUAL.split(' ').any(|usual| name == usual)
            || has_extension(name.as_encoded_bytes(), &["pak", "pk3", "wad", "vpk"])
    };
    names.filter(is_sign).nth(1).is_some()
}

impl Assets {
    /// Opens a file or an entry as one asset, even if it is an archive too, as a Source map is.
    pub fn open_single(opener: &Opener, address: impl AsRef<Path>) -> Result<Self> {
        Self::of_file(opener, address.as_ref()).map(|(assets, _)| assets)
    }

    /// Lets a map or a model on disk borrow from its game's folder, and from the packs in that.
    pub(super) fn within_its_game(self, opener: &Opener, file: &Path) -> Self {
        const MOST_PACKS: usize = 64;
        let path = file.as_os_str().as_encoded_bytes();
        let is_scene = has_extension(path, &["bsp", "mdl", "md2", "md3"]);
        let folder = is_scene.then(|| game_folder_of(file)).flatten();
        let Some(folder) = folder.filter(|it| has_signs_of_a_game(it)) else { return self };
        let items = folder.read_dir().into_iter().flatten().flatten().map(|item| item.path());
        let mut packs: Vec<PathBuf> = items.filter(|item| Format::for_path(item).is_ok()).collect();
        packs.sort();
        let lenders = [folder].into_iter().chain(packs.into_iter().rev().take(MOST_PACKS));
        lenders.fold(self, |assets, lender| assets.borrowing_from(opener, lender))
    }

    /// Whether this entry is the label that the lumps of a Doom map follow.
    pub(super) fn is_map_label(&self, index: usize) -> bool {
        let lumps = self.archive.entries().get(index..).unwrap_or_default();
        let names_its_group = |lump: &Entry| lump.group.as_deref() == Some(&lump.name);
        lumps.first().is_some_and(names_its_group) && map_len(lumps).is_some()
    }

    pub(super) fn lump_of_map(&self, label: &Entry, name: &[u8]) -> Result<Vec<u8>> {
        let position = self.archive.entries().element_offset(label);
        lump_of_map(&self.archive, position.unwrap_or(usize::MAX), name)
    }

    pub(super) fn skins_beside(&self, asset: &Name) -> Vec<Name> {
        let is_skin = |name: &Name| has_extension(name.as_bytes(), &["skin"]);
        if let Some(loose) = &self.loose {
            let items = folder_of(&loose.path).read_dir().into_iter().flatten().flatten();
            let names = items.map(|item| Name::from(item.file_name().as_encoded_bytes()));
            return names.filter(is_skin).collect();
        }
        let folder_key = |name: &Name| split_folder(name.as_bytes()).0.to_ascii_lowercase();
        let skins = self.skins.get_or_init(|| {
            let mut skins = SkinsByFolder::default();
            for entry in self.archive.entries().iter().filter(|entry| is_skin(&entry.name)) {
                let file = file_name(entry.name.as_bytes());
                skins.entry(folder_key(&entry.name)).or_default().push(file.into());
            }
            skins
        });
        skins.get(&folder_key(asset)).cloned().unwrap_or_default()
    }
}

/// One of the lumps of the Doom map whose label is at position `label`.
pub(crate) fn lump_of_map(wad: &Archive, label: usize, name: &[u8]) -> Result<Vec<u8>> {
    let lumps = wad.entries().get(label..).unwrap_or_default();
    let is_it = |step: &usize| lumps[*step].name.as_bytes().eq_ignore_ascii_case(name);
    let step = (1..map_len(lumps).unwrap_or(0)).find(is_it).ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("the map has no {} lump", name.escape_ascii()))
    })?;
    read(wad, label + step)
}

/// The definitions in the scripts of these archives, which are in search order.
pub(super) fn shaders_in<'a>(archives: impl Iterator<Item = &'a Archive>) -> Shaders {
    let (mut all, mut seen) = (Shaders::default(), foldhash::HashSet::default());
    for archive in archives {
        let is_script = |(_, entry): &(usize, &Entry)| {
            let (folder, name) = split_folder(entry.name.as_bytes());
            has_extension(name, &["shader"])
                && starts_with(file_name(&folder[..folder.len().saturating_sub(1)]), "scripts")
                && seen.insert(name.to_ascii_lowercase())
        };
        let mut scripts: Vec<_> = archive.entries().iter().enumerate().filter(is_script).collect();
        // A merged game has lost the order of its packs, which their names give back.
        scripts.sort_by_key(|(_, entry)| std::cmp::Reverse(archive.home(entry).0.label()));
        for text in scripts.into_iter().filter_map(|(index, _)| read(archive, index).ok()) {
            all.add(&shaders::parse(&text).unwrap_or_default());
        }
    }
    all
}
