//! Doom: the IWAD and each further file join one list of lumps, in which the last of a name wins.
//!
//! A map's lumps are found by their distance from its label, so a map is one unit. Sprites and
//! flats count only between their markers. Ports merge those ranges, as `w_merge.c` in Chocolate
//! Doom does; the original (`w_wad.c`, `r_data.c`) knows only the last range of each.

mod lookup;
mod merge;
mod ranges;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

pub(in crate::game) use lookup::matches;
pub(in crate::game) use merge::merge;

use super::{Profile, Repeats};
use crate::archive::{Archive, Entry, Origin, Place, Source};
use crate::base::Result;
use crate::base::platform::folder_of;
use crate::formats::doom_wad::map_len;
use crate::game::contest::Spot;
use crate::game::survey::{Site, Survey};
use crate::game::{Game, Rule};
use crate::open::Opener;

pub(super) static DOOM: Profile = Profile {
    id: "doom",
    title: "Doom",
    packs: &[("wad", "doom-wad")],
    repeats: Repeats::LastWins,
    has_lumps: true,
    max_path: 8,
    is_game: |_, root| is_iwad(&root.path),
    between_folders: "the last lump of a name wins",
    survey,
    settle: ranges::settle,
    ..Profile::PLAIN
};

/// The groups whose lumps are apart from all others of the same name, with their markers' prefix.
pub(in crate::game) const NAMESPACES: [(&str, &str); 2] = [("sprites", "S"), ("flats", "F")];

fn is_iwad(path: &Path) -> bool {
    let mut signature = [0; 4];
    Source::open(path).is_ok_and(|file| file.reader().read_exact(&mut signature).is_ok())
        && signature == *b"IWAD"
}

fn survey(survey: &mut Survey) -> Result<()> {
    let iwad = survey.root.path.clone();
    let folder = Site::root(folder_of(&iwad));
    let real_folder = folder.path.canonicalize()?;
    let site_of = |path: &Path| {
        let parent = folder_of(path).canonicalize().ok();
        let inside = parent.and_then(|parent| {
            let relative = parent.strip_prefix(&real_folder).ok()?.join(path.file_name()?);
            folder.reach(relative)
        });
        inside.unwrap_or_else(|| Site::outside(path))
    };
    for name in survey.launch.mods.iter().rev() {
        let found = if name.is_file() { Some(site_of(name)) } else { folder.reach(name) };
        match found.filter(|site| !site.is_folder) {
            Some(site) => survey.mount(site, None),
            None => {
                let reason = "there is no such file, and Doom goes on without it; check the path";
                let site = Site::outside(name);
                survey.findings.push(Rule::MISSING_SOURCE.at(&site.source, reason));
                survey.pass_over(Site { is_folder: false, ..site }, reason);
            }
        }
    }
    survey.mount(site_of(&iwad), None);
    Ok(())
}

pub(in crate::game) fn is_read_as_wad(site: &Site) -> bool {
    // A ZIP is opened so that the report can say that it is one.
    site.lower_name().ends_with("wad") || ["pk3", "zip"].contains(&site.extension().as_str())
}

/// A file that is no WAD becomes one lump, named after it.
pub(in crate::game) fn single_lump(site: &Site, opener: &Opener) -> Result<Archive> {
    let size = opener.open_bytes(&site.path)?.len();
    let file_name = site.path.file_name().unwrap_or_default().as_encoded_bytes();
    let stem = file_name.iter().take_while(|byte| **byte != b'.').take(8);
    let name: Vec<u8> = stem.map(u8::to_ascii_uppercase).collect();
    let lump = Entry::new(name, size, Place::Disk(site.path.as_path().into()));
    let index = Archive::gather(site.path.display().to_string(), opener.limits, vec![lump]);
    Ok(Archive::new(index, None, Origin::None))
}

pub(in crate::game) fn namespace_of(lump: &Entry) -> Option<&'static str> {
    let group = lump.group.as_ref()?.as_bytes();
    NAMESPACES.iter().map(|(name, _)| *name).find(|name| name.as_bytes() == group)
}

pub(in crate::game) fn request_for(lump: &Entry) -> Cow<'_, [u8]> {
    match namespace_of(lump) {
        Some(namespace) => [namespace.as_bytes(), b"/", lump.name.as_bytes()].concat().into(),
        None => lump.name.as_bytes().into(),
    }
}

fn is_range_marker(lump: &Entry) -> bool {
    let name = lump.name.as_bytes().to_ascii_uppercase();
    let is_named_so = name.ends_with(b"_START") || name.ends_with(b"_END");
    is_named_so && (lump.size == 0 || lump.group.is_some())
}

/// The length of the map, set of GL nodes or single lump that `lumps` starts with.
fn unit_len(lumps: &[Entry]) -> usize {
    let is_nodes = |lump: &&Entry| {
        let names = ["GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"];
        names.iter().any(|name| lump.name.as_bytes() == name.as_bytes())
    };
    map_len(lumps).unwrap_or_else(|| 1 + lumps.iter().skip(1).take_while(is_nodes).count())
}

/// Where each map and each other lump starts, without the markers of ranges.
pub(in crate::game) fn units(lumps: &[Entry]) -> Vec<usize> {
    let next = |&at: &usize| Some(at + unit_len(&lumps[at..]));
    let starts = std::iter::successors(Some(0), |at| next(at).filter(|next| *next < lumps.len()));
    starts.filter(|&at| lumps.get(at).is_some_and(|lump| !is_range_marker(lump))).collect()
}

pub(in crate::game) fn unit_of(game: &Game, spot: Spot) -> &[Entry] {
    let lumps = &game.layers[spot.layer].archive.entries()[spot.index..];
    &lumps[..unit_len(lumps)]
}

pub(in crate::game) fn is_named(lump: &Entry, name: impl AsRef<[u8]>) -> bool {
    lump.name.as_bytes().eq_ignore_ascii_case(name.as_ref())
}
