//! Doom: the IWAD and each further file join one list of lumps, in which the last of a name wins.
//!
//! A map's lumps are found by their distance from its label, so a map is one unit. Sprites and
//! flats count only between their markers. Ports merge those ranges, as `w_merge.c` in Chocolate
//! Doom does; the original (`w_wad.c`, `r_data.c`) knows only the last range of each.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use super::{Profile, Repeats};
use crate::archive::{Archive, Index, Opener, Origin, Source, folder_of};
use crate::entry::{Entry, Kind, Place};
use crate::error::Result;
use crate::formats::Format;
use crate::formats::doom_wad::map_len;
use crate::game::contest::{Contest, Spot};
use crate::game::survey::{Site, Survey};
use crate::game::which::Matches;
use crate::game::{Game, Rule};

use crate::name::Name;

pub(super) static DOOM: Profile = Profile {
    id: "doom",
    title: "Doom",
    packs: &[("wad", "doom-wad")],
    repeats: Repeats::LastWins,
    has_lumps: true,
    max_path: 8,
    between_folders: "the last lump of a name wins",
    survey,
    settle,
    ..Profile::PLAIN
};

/// The groups whose lumps are apart from all others of the same name, with their markers' prefix.
pub(in crate::game) const NAMESPACES: [(&str, &str); 2] = [("sprites", "S"), ("flats", "F")];

pub(in crate::game) fn is_iwad(path: &Path) -> bool {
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

fn is_named(lump: &Entry, name: &[u8]) -> bool {
    lump.name.as_bytes().eq_ignore_ascii_case(name)
}

/// The units of this name, in search order.
fn units_named(game: &Game, name: &[u8]) -> Vec<Spot> {
    let spots = game.layers.iter().enumerate().flat_map(|(layer, own)| {
        units(own.archive.entries()).into_iter().rev().map(move |index| Spot { layer, index })
    });
    spots.filter(|spot| is_named(game.entry(*spot), name)).collect()
}

pub(in crate::game) fn matches(game: &Game, request: &[u8]) -> Matches {
    let slash = request.iter().position(|byte| *byte == b'/');
    let (group, name) =
        slash.map_or((None, request), |at| (Some(&request[..at]), &request[at + 1..]));
    let maps = group.map(|label| units_named(game, label)).unwrap_or_default();
    if maps.iter().any(|map| unit_of(game, *map).len() > 1) {
        return matches_in_maps(game, &maps, name);
    }
    let spots = units_named(game, name);
    let is_meant = |namespace: &&str| match group {
        Some(group) => group.eq_ignore_ascii_case(namespace.as_bytes()),
        None => spots.iter().any(|spot| namespace_of(game.entry(*spot)) == Some(namespace)),
    };
    let wanted = NAMESPACES.iter().map(|(name, _)| *name).find(is_meant);
    let is_in_group = |spot: &Spot| {
        let own = game.entry(*spot).group.as_ref().map(|own| own.as_bytes());
        own.zip(group).is_some_and(|(own, group)| own.eq_ignore_ascii_case(group))
    };
    let mut matches = Matches::default();
    if group.is_some() && wanted.is_none() && !spots.iter().any(is_in_group) {
        return matches;
    }
    for spot in spots {
        let reason = match (namespace_of(game.entry(spot)), wanted) {
            (own, _) if own == wanted => {
                game.layers[spot.layer].unseen.get(&spot.index).map(ToString::to_string)
            }
            (Some(own), _) => Some(format!("it is among the {own}, which have names of their own")),
            (None, wanted) => wanted.map(|it| format!("it is outside the markers of the {it}")),
        };
        match reason {
            Some(reason) => matches.ignored.push((spot, reason)),
            None => matches.found.push(spot),
        }
    }
    matches
}

fn matches_in_maps(game: &Game, maps: &[Spot], name: &[u8]) -> Matches {
    let lump_of = |map: &Spot| {
        let step = unit_of(game, *map).iter().position(|lump| is_named(lump, name))?;
        Some(Spot { index: map.index + step, ..*map })
    };
    let found: Vec<Spot> = maps.iter().filter_map(lump_of).collect();
    if lump_of(&maps[0]).is_some() {
        return Matches { found, ignored: Vec::new() };
    }
    let winner = &game.layers[maps[0].layer].site.source;
    let reason = format!("a map is replaced as a unit, and the one in {winner} lacks this lump");
    Matches {
        found: Vec::new(),
        ignored: found.into_iter().map(|spot| (spot, reason.clone())).collect(),
    }
}

fn settle(game: &mut Game) {
    if !game.launch.is_vanilla {
        return pass_over_replaced_frames(game);
    }
    for (namespace, prefix) in NAMESPACES {
        pass_over_all_but_the_last_range(game, namespace, prefix);
    }
    for layer in &mut game.layers {
        for (index, lump) in layer.archive.entries().iter().enumerate() {
            if lump.name.as_bytes().iter().any(u8::is_ascii_lowercase) {
                layer.unseen.insert(index, "the original Doom finds only upper-case names");
            }
        }
    }
}

fn pass_over_all_but_the_last_range(game: &mut Game, namespace: &str, prefix: &str) {
    // Greater means later in the one list that the engine builds.
    let place = |layer: usize, index: usize| (std::cmp::Reverse(layer), index);
    let last = |edge: &str| {
        let marker = format!("{prefix}_{edge}");
        game.layers.iter().enumerate().find_map(|(number, layer)| {
            let is_marker = |lump: &Entry| lump.name.as_bytes() == marker.as_bytes();
            Some(place(number, layer.archive.entries().iter().rposition(is_marker)?))
        })
    };
    let range = last("START").zip(last("END")).map(|(start, end)| start..end);
    for (number, layer) in game.layers.iter_mut().enumerate() {
        for (index, lump) in layer.archive.entries().iter().enumerate() {
            let is_inside =
                range.as_ref().is_some_and(|range| range.contains(&place(number, index)));
            if namespace_of(lump) == Some(namespace) && !is_inside {
                let reason = "the original Doom reads only what lies between the last S_START and \
                              S_END, or F_START and F_END";
                layer.unseen.insert(index, reason);
            }
        }
    }
}

/// A sprite's name lists the views that it draws, so `TROOA0` replaces `TROOA1` and `TROOA2A8`.
fn pass_over_replaced_frames(game: &mut Game) {
    let mut drawn_by: HashMap<[u8; 6], (usize, Name)> = HashMap::new();
    for (number, layer) in game.layers.iter_mut().enumerate() {
        for (index, lump) in layer.archive.entries().iter().enumerate().rev() {
            let views = views_of(lump);
            let is_taken = |view| {
                let by = drawn_by.get(view);
                by.is_some_and(|(layer, name)| *layer < number && !is_named(lump, name.as_bytes()))
            };
            if !views.is_empty() && views.iter().all(is_taken) {
                layer.unseen.insert(index, "a later WAD draws all its views under other names");
            }
            for view in views {
                drawn_by.entry(view).or_insert_with(|| (number, lump.name.clone()));
            }
        }
    }
}

/// Each sprite, frame and rotation that a lump draws.
fn views_of(lump: &Entry) -> Vec<[u8; 6]> {
    let name = lump.name.as_bytes().to_ascii_uppercase();
    let (Some("sprites"), Some((&[a, b, c, d], frames))) =
        (namespace_of(lump), name.split_first_chunk())
    else {
        return Vec::new();
    };
    let views = frames.as_chunks().0.iter().flat_map(|&[frame, rotation]| {
        let is_drawn = move |view: &u8| rotation == b'0' || rotation == *view;
        (b'1'..=b'8').filter(is_drawn).map(move |view| [a, b, c, d, frame, view])
    });
    views.collect()
}

/// One WAD with the winners: whole maps, and each range once between one pair of markers.
///
/// A replacement takes the place of the first lump of its name, since animated flats are runs.
pub(in crate::game) fn merge(game: &Game, contests: &[Contest], mut index: Index) -> Archive {
    let mut contests: Vec<&Contest> = contests.iter().collect();
    contests.sort_by_key(|contest| {
        contest.spots.last().map(|first| (std::cmp::Reverse(first.layer), first.index))
    });
    let mut ranges: [(&str, &str, Vec<Entry>); 9] = [
        ("sprites", "S"),
        ("patches", "P"),
        ("flats", "F"),
        ("colormaps", "C"),
        ("acs", "A"),
        ("textures", "TX"),
        ("voices", "V"),
        ("hires", "HI"),
        ("voxels", "VX"),
    ]
    .map(|(group, prefix)| (group, prefix, Vec::new()));
    for winner in contests.into_iter().map(|contest| contest.spots[0]) {
        let (archive, unit) = (&game.layers[winner.layer].archive, unit_of(game, winner));
        let group = unit[0].group.as_ref().and_then(|group| group.as_str());
        let range = ranges.iter_mut().find(|(own, ..)| Some(*own) == group && unit.len() == 1);
        let list = range.map_or(&mut index.entries, |(.., lumps)| lumps);
        list.extend((winner.index..).take(unit.len()).map(|at| archive.lend(at)));
    }
    for (_, prefix, lumps) in ranges {
        let Some(group) = lumps.first().map(|lump| lump.group.clone()) else { continue };
        let [start, end] = ["START", "END"].map(|edge| Entry {
            group: group.clone(),
            ..Entry::bare(format!("{prefix}_{edge}"), Kind::Marker)
        });
        index.entries.extend([start].into_iter().chain(lumps).chain([end]));
    }
    if let Some(iwad) = game.layers.last() {
        index.attributes = iwad.archive.attributes().clone();
    }
    Archive::new(index, None, Origin::Game { like: Format::by_id("doom-wad").ok() })
}
