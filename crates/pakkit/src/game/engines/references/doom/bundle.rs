//! A PWAD of some maps, with the walls and flats that they use.
//!
//! A PWAD's table of walls replaces the IWAD's whole, so it has to repeat the stock walls.

use foldhash::HashSet;

use super::tables::{self, ANIMATION_LEN, SWITCH_LEN, Tables};
use super::walls::{WALL_LUMPS, Wall, Walls, upper};
use crate::archive::{Archive, Entry, Format, Kind, Source};
use crate::base::{Name, Result};
use crate::decoders::formats::maps::paths::{between, file_name, without_extension};
use crate::formats::doom_wad::map_len;
use crate::game::references::{Files, Reference, Target};

/// Each group with its markers. The original Doom takes a PWAD's flats only before an `F_END`.
const RANGES: [[&str; 3]; 4] = [
    ["sprites", "SS_START", "SS_END"],
    ["patches", "PP_START", "PP_END"],
    ["textures", "TX_START", "TX_END"],
    ["flats", "FF_START", "F_END"],
];

pub(super) fn assemble(files: &Files, references: &[&Reference]) -> Result<Archive> {
    let tables = Tables::of(files)?;
    let (mut used, mut lumps, mut maps) = (HashSet::default(), Vec::new(), Vec::new());
    for reference in references {
        match reference.target {
            Target::File(copy) if (files.conventions.subject)(files.stack, copy).is_some() => {
                let (wad, label) = super::home_of_map(files, copy)?;
                let name = as_lump(files.lend(copy)).name;
                let own = (label..).take(map_len(&wad.entries()[label..]).unwrap_or(0));
                let mut own =
                    own.map(|at| Entry { group: Some(name.clone().into()), ..wad.lend(at) });
                maps.extend(own.next().map(|label| Entry { name: name.clone(), ..label }));
                maps.extend(own);
            }
            Target::File(copy) => lumps.push((copy, as_lump(files.lend(copy)))),
            Target::Within(lump) if is_table(files.stack.entry(lump)) => {
                _ = used.insert(&reference.path)
            }
            _ => {}
        }
    }
    let is_flat = |lump: &Entry| lump.group.as_deref().is_some_and(|it| it.as_bytes() == b"flats");
    let flats: HashSet<Name> = lumps
        .iter()
        .filter(|(_, it)| is_flat(it))
        .map(|(_, it)| upper(it.name.as_bytes()))
        .collect();
    let exists = |is_wall: bool, name: &Name| match is_wall {
        true => used.contains(name) || tables.stock_walls.get(name).is_some(),
        false => {
            flats.contains(name)
                || files.stock_copy(&between("flats/", name.as_bytes(), "")).is_some()
        }
    };
    let mut kept = if used.is_empty() { Vec::new() } else { wall_lumps(tables, &used)? };
    for (copy, lump) in lumps {
        // An engine may stop at an animation or a switch whose pictures are not there.
        let records: Vec<u8> = match upper(lump.name.as_bytes()).as_bytes() {
            b"PNAMES" | b"TEXTURE1" | b"TEXTURE2" => continue,
            b"ANIMATED" => {
                let old = files.read(copy)?;
                let whole = tables::animations(&old)
                    .filter(|(_, is_wall, ends)| ends.iter().all(|it| exists(*is_wall, it)));
                whole.flat_map(|(record, ..)| record).copied().chain([255; ANIMATION_LEN]).collect()
            }
            b"SWITCHES" => {
                let old = files.read(copy)?;
                let whole = tables::switches(&old)
                    .filter(|(_, states)| states.iter().all(|it| exists(true, it)));
                whole.flat_map(|(record, _)| record).copied().chain([0; SWITCH_LEN]).collect()
            }
            _ => {
                kept.push(lump);
                continue;
            }
        };
        kept.push(Entry::detached(lump.name, Source::from_bytes(records)));
    }
    // An animation is a run of flats, so their order stays.
    let place = |lump: &Entry| tables.flat_positions.get(&lump.name).filter(|_| is_flat(lump));
    kept.sort_by_key(|lump| (place(lump), lump.name.clone()));
    let mut ranges = Vec::new();
    for [group, start, end] in RANGES {
        let is_member = |lump: &mut Entry| lump.group.as_deref() == Some(&group.into());
        let members: Vec<Entry> = kept.extract_if(.., is_member).collect();
        if let Some(first) = members.first() {
            let [start, end] = [start, end]
                .map(|it| Entry { group: first.group.clone(), ..Entry::bare(it, Kind::Marker) });
            ranges.extend([start].into_iter().chain(members).chain([end]));
        }
    }
    Ok(files.gather([maps, kept, ranges].concat(), Format::by_id("doom-wad").ok()))
}

fn is_table(lump: &Entry) -> bool {
    WALL_LUMPS.iter().any(|name| as_lump(lump.clone()).name.as_bytes() == name.as_bytes())
}

/// A file of a PK3 or a folder is a lump of its first folder's group, under its bare name.
fn as_lump(file: Entry) -> Entry {
    let path = file.name.as_bytes();
    let Some(slash) = path.iter().position(|byte| *byte == b'/') else {
        return Entry { name: upper(without_extension(path)), ..file };
    };
    let group = Name::from(path[..slash].to_ascii_lowercase());
    let group =
        RANGES.iter().any(|[own, ..]| own.as_bytes() == group.as_bytes()).then(|| group.into());
    Entry { name: upper(without_extension(file_name(path))), group, ..file }
}

/// The game's tables less the unused walls that the stock lacks, in the order that animations need.
fn wall_lumps(tables: &Tables, used: &HashSet<&Name>) -> Result<Vec<Entry>> {
    let Tables { walls, stock_walls, .. } = tables;
    let (mut lists, mut seen): ([Vec<&Wall>; 2], HashSet<&Name>) = Default::default();
    // The first wall is never drawn, so it has to stay one that no map uses.
    let first = stock_walls.all.first().or(walls.all.first()).map(|wall| (0, wall));
    let own = walls.all.iter().enumerate().filter_map(|(at, wall)| {
        let wall = if used.contains(&wall.name) { wall } else { stock_walls.get(&wall.name)? };
        Some((usize::from(at >= walls.split), wall))
    });
    let stock = stock_walls
        .all
        .iter()
        .enumerate()
        .map(|(at, it)| (usize::from(at >= stock_walls.split), it));
    for (table, wall) in first.into_iter().chain(own).chain(stock) {
        lists[table].extend(seen.insert(&wall.name).then_some(wall));
    }
    let contents = Walls::write([&lists[0], &lists[1]], stock_walls.patch_names.clone())?;
    let has_second = !lists[1].is_empty() || stock_walls.split < stock_walls.all.len();
    let names =
        ["PNAMES", WALL_LUMPS[0], WALL_LUMPS[1]].into_iter().take(2 + usize::from(has_second));
    Ok(names
        .zip(contents)
        .map(|(name, bytes)| Entry::detached(name, Source::from_bytes(bytes)))
        .collect())
}
