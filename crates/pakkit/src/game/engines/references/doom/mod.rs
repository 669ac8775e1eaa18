//! Doom: a map's walls, their patches and its flats, with what the engine brings in beside them:
//! an animation's other frames, a switch's other state, the sky and the music.

mod bundle;
mod definitions;
mod level;
mod tables;
mod walls;

use foldhash::HashSet;

use crate::archive::{Archive, Value};
use crate::assets::surroundings::lump_of_map;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::doom::DoomMap;
use crate::decoders::formats::maps::paths::{between, has_extension};
use crate::formats::doom_wad::map_len;
use crate::game::references::{
    Class, Conventions, Files, Reference, Scan, Standing, Subject, Target,
};
use crate::game::search::{CopyId, Stack};
use definitions::Frame;
use tables::Tables;

pub(crate) const DOOM: Conventions = Conventions {
    subject: |stack, copy| {
        (map_len(stack.unit(copy)).is_some() || is_own_wad(stack, copy)).then_some(Subject::Map)
    },
    scan: |scan| read(scan, false),
    is_shipped: |_, layer| layer.is_install_folder || is_iwad(&layer.archive),
    assemble: bundle::assemble,
    bundle_extension: "wad",
    ..Conventions::PLAIN
};

pub(crate) const GZDOOM: Conventions = Conventions { scan: |scan| read(scan, true), ..DOOM };

pub(crate) fn is_iwad(wad: &Archive) -> bool {
    let kind = wad.attributes().get("wad.kind");
    matches!(kind, Some(Value::Text(kind)) if kind.as_bytes() == b"IWAD")
}

/// In a PK3, each map is a WAD under `maps`.
fn is_own_wad(stack: &Stack, copy: CopyId) -> bool {
    stack.layers[copy.layer].unit(copy.index).is_some_and(|unit| unit.namespace == "maps")
        && has_extension(stack.entry(copy).name.as_bytes(), &["wad"])
}

/// The WAD that has a map's lumps, and the position of its label there.
fn home_of_map(files: &Files, copy: CopyId) -> Result<(Archive, usize)> {
    match is_own_wad(files.stack, copy) {
        true => Ok((files.open(copy)?, 0)),
        false => Ok((files.stack.layers[copy.layer].archive.clone(), copy.index)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Flat,
    Wall,
}

/// `is_zdoom` lets walls and flats stand for each other, and adds textures that are single pictures.
fn read(scan: &mut Scan, is_zdoom: bool) -> Result<()> {
    let (wad, label) = home_of_map(scan.files, scan.copy)?;
    let map = DoomMap::read(|name| lump_of_map(&wad, label, name.as_bytes()))?;
    let tables = Tables::of(scan.files)?;
    let sky = tables.levels.sky_and_music(scan, map.flats.contains(&"F_SKY1".into()));
    for lump in ["ANIMATED", "SWITCHES"] {
        scan.if_there(&[lump]);
    }
    tables.definitions.animations.iter().for_each(|lump| scan.refer_to(Class::Optional, *lump));
    let mut surfaces = Surfaces { tables, is_zdoom, seen: HashSet::default() };
    let walls = map.walls.into_iter().chain(sky).map(|name| (Kind::Wall, name));
    let named = walls.chain(map.flats.into_iter().map(|name| (Kind::Flat, name)));
    // Each with the name in the map that brings it in, unless it is named itself.
    let mut pending: std::collections::VecDeque<_> = named.map(|it| (it, None)).collect();
    while let Some(((kind, name), cause)) = pending.pop_front() {
        if !surfaces.seen.insert((kind, name.clone())) {
            continue;
        }
        let others = surfaces.implied_by(kind, &name);
        let first = cause.clone().unwrap_or_else(|| name.clone());
        pending.extend(others.into_iter().map(|other| ((kind, other), Some(first.clone()))));
        match cause {
            Some(cause) => {
                scan.through(cause, Class::Needed, |scan| surfaces.refer(scan, kind, &name))
            }
            None => surfaces.refer(scan, kind, &name),
        }
    }
    Ok(())
}

fn note_if_path(scan: &mut Scan, name: &Name) {
    if name.as_bytes().contains(&b'/') {
        scan.note(format!("{name} is named by its path, which a bundle's lumps do not keep"));
    }
}

struct Surfaces<'a> {
    tables: &'a Tables,
    is_zdoom: bool,
    seen: HashSet<(Kind, Name)>,
}

impl Surfaces<'_> {
    /// The next frame of each animation that `name` is in, and a switch's other state.
    fn implied_by(&self, kind: Kind, name: &Name) -> Vec<Name> {
        let Tables { walls, flats, flat_positions, animations, switches, definitions, .. } =
            self.tables;
        let positions = if kind == Kind::Wall { &walls.positions } else { flat_positions };
        let name_at = |at: usize| if kind == Kind::Wall { &walls.all[at].name } else { &flats[at] };
        let next_frame = |[first, last]: &[Name; 2]| {
            let (own, first, last) =
                (*positions.get(name)?, *positions.get(first)?, *positions.get(last)?);
            (first..=last)
                .contains(&own)
                .then(|| name_at(if own == last { first } else { own + 1 }).clone())
        };
        let other_state = match (switches, name.as_bytes()) {
            _ if kind == Kind::Flat => None,
            (Some(switches), _) => switches.get(name).cloned(),
            // Heretic's.
            (_, [start @ .., b'O', b'N']) if start.len() == 3 => {
                Some(between("", start, "OFF").into())
            }
            (_, [start @ .., b'O', b'F', b'F']) if start.len() == 3 => {
                Some(between("", start, "ON").into())
            }
            (_, [b'S', b'W', b'1', rest @ ..]) => Some(between("SW2", rest, "").into()),
            (_, [b'S', b'W', b'2', rest @ ..]) => Some(between("SW1", rest, "").into()),
            _ => None,
        };
        let other_state = other_state.filter(|other| positions.contains_key(other));
        let (own, count) =
            (positions.get(name).copied(), [flats.len(), walls.all.len()][kind as usize]);
        let defined = definitions.frames.get(name).into_iter().flatten().flat_map(|frame| {
            let run = match (frame, own) {
                (Frame::Named(name), _) => return vec![name.clone()],
                (Frame::Later(step), Some(own)) => own + step..own + step + 1,
                (Frame::UpTo(last), Some(own)) if let Some(&last) = positions.get(last) => {
                    own.min(last)..own.max(last) + 1
                }
                _ => 0..0,
            };
            run.filter(|at| *at < count).map(|at| name_at(at).clone()).collect()
        });
        animations[kind as usize]
            .iter()
            .filter_map(next_frame)
            .chain(other_state)
            .chain(defined)
            .collect()
    }

    fn refer(&self, scan: &mut Scan, kind: Kind, name: &Name) {
        if self.is_zdoom && self.defined(scan, name).is_some() {
            return;
        }
        let [flat, single] =
            ["flats/", "textures/"].map(|folder| between(folder, name.as_bytes(), ""));
        let paths = match (self.is_zdoom, kind) {
            (true, Kind::Flat) => vec![&flat[..], &single, name.as_bytes()],
            (true, Kind::Wall) => vec![&single[..], &flat, name.as_bytes()],
            (false, Kind::Flat) => vec![&flat[..]],
            (false, Kind::Wall) => vec![],
        };
        // A picture between TX_ markers wins over a wall of its name, and a flat does on a floor.
        let rivals = &paths[..paths.len().min(if kind == Kind::Flat { 2 } else { 1 })];
        let may_be_wall =
            (kind == Kind::Wall || self.is_zdoom) && scan.files.first_of(rivals).is_none();
        if !(may_be_wall && self.wall(scan, name).is_some()) {
            scan.refer(
                Class::Needed,
                if kind == Kind::Flat { &flat } else { name.as_bytes() },
                &paths,
            );
            note_if_path(scan, name);
        }
    }

    /// `None` if no TEXTURES lump defines it.
    fn defined(&self, scan: &mut Scan, name: &Name) -> Option<()> {
        let (lump, patches) = self.tables.definitions.textures.get(name)?;
        let part = Reference::new(name.clone(), Class::Needed, Target::Within(*lump));
        scan.add(Reference { standing: Some(scan.files.standing(*lump)), ..part });
        scan.through(name.clone(), Class::Needed, |scan| {
            scan.refer_to(Class::Needed, *lump);
            for patch in patches {
                let folders = ["patches/", "", "textures/", "flats/", "sprites/"];
                let paths = folders.map(|folder| between(folder, patch.as_bytes(), ""));
                if scan.files.first_of(&paths).is_some() || self.wall(scan, patch).is_none() {
                    scan.refer(Class::Needed, &paths[0], &paths);
                    note_if_path(scan, patch);
                }
            }
        });
        Some(())
    }

    /// `None` if no table has it.
    fn wall(&self, scan: &mut Scan, name: &Name) -> Option<()> {
        let Tables { walls, homes, stock_walls, .. } = self.tables;
        let position = *walls.positions.get(name)?;
        let (wall, home) = (&walls.all[position], homes[position]);
        let standing = match stock_walls.get(name) {
            Some(stock) if stock == wall => Standing::Stock,
            Some(_) => Standing::Override,
            None => Standing::Own,
        };
        scan.add(Reference {
            standing: Some(standing),
            ..Reference::new(name.clone(), Class::Needed, Target::Within(home.table))
        });
        scan.through(name.clone(), Class::Needed, |scan| {
            // A bundle repeats the stock's entries in these, so they override nothing.
            let lumps = [
                (scan.files.name(home.table), Target::File(home.table)),
                ("PNAMES".into(), home.patch_names.map_or(Target::Absent, Target::File)),
            ];
            for (name, target) in lumps.into_iter().filter(|_| standing != Standing::Stock) {
                let table = Reference::new(name, Class::Needed, target);
                scan.add(Reference { standing: Some(Standing::Own), ..table });
            }
            for (patch, _) in &wall.patches {
                // A flat may have a patch's name, so the patches are searched first.
                let copies = scan.files.matches(&between("patches/", patch.as_bytes(), "")).found;
                match copies.first().copied().or_else(|| scan.files.winner(patch.as_bytes())) {
                    Some(copy) => {
                        let path = scan.files.stack.entry(copy).path().into_owned();
                        scan.add(Reference::new(path, Class::Needed, Target::File(copy)));
                    }
                    None => {
                        _ = scan.refer(
                            Class::Needed,
                            &between("patches/", patch.as_bytes(), ""),
                            &[patch],
                        )
                    }
                }
            }
        });
        Some(())
    }
}
