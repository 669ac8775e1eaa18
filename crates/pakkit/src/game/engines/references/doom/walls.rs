//! Doom's tables of walls.
//!
//! ```text
//! TEXTURE1  u32 count, as many offsets; at each 20 bytes that begin with the name, a u16 count,
//!           and 10 bytes for each patch, with its position in PNAMES at 4
//! PNAMES    u32 count, as many name[8]
//! ```

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::base::{Fields, Name, PutFields, Result};
use crate::decoders::scene::mesh::Quota;
use crate::decoders::scene::tables::{Record, Table};
use crate::game::references::Files;
use crate::game::search::CopyId;

pub(super) const WALL_LUMPS: [&str; 2] = ["TEXTURE1", "TEXTURE2"];
const ALL_LUMPS: [&str; 3] = ["PNAMES", WALL_LUMPS[0], WALL_LUMPS[1]];

pub(super) fn upper(name: &[u8]) -> Name {
    crate::base::name::until_nul(name).to_ascii_uppercase().into()
}

#[derive(Clone, PartialEq)]
pub(super) struct Wall {
    pub name: Name,
    /// Its flags and its size.
    header: [u8; 8],
    /// Each with where it is placed.
    pub patches: Vec<(Name, [u8; 4])>,
}

/// The walls of both tables, as some set of WADs defines them.
#[derive(Default)]
pub(super) struct Walls {
    pub all: Vec<Wall>,
    /// How many are in the first table.
    pub split: usize,
    pub patch_names: Vec<Name>,
    /// The first of a name counts.
    pub positions: HashMap<Name, usize>,
}

/// The lumps that one of the game's walls is read from.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub table: CopyId,
    pub patch_names: Option<CopyId>,
}

impl Walls {
    /// The walls that the engine knows, and the home of each.
    pub fn of_game(files: &Files) -> Result<(Self, Vec<Home>)> {
        let (mut walls, mut homes) = (Self::default(), Vec::new());
        for set @ [patch_names, first, second] in sets(files) {
            let own = Self::read(set.map(|copy| copy.map(|copy| files.read(copy))))?;
            let known = walls.all.len();
            if known == 0 {
                walls.split = own.split;
            }
            for (at, wall) in own.all.into_iter().enumerate() {
                let is_replaced = walls.positions.get(&wall.name).is_some_and(|it| *it < known);
                let table = if at < own.split { first } else { second };
                if let Some(table) = table.filter(|_| !is_replaced) {
                    homes.push(Home { table, patch_names });
                    walls.push(wall);
                }
            }
        }
        Ok((walls, homes))
    }

    pub fn of_stock(files: &Files) -> Result<Self> {
        let copies = ALL_LUMPS.map(|name| files.stock_copy(name.as_bytes()));
        Self::read(copies.map(|copy| copy.map(|(wad, at)| crate::assets::read(wad, at))))
    }

    /// Takes the contents of those of [`ALL_LUMPS`] that are there.
    fn read([names, tables @ ..]: [Option<Result<Vec<u8>>>; 3]) -> Result<Self> {
        let (mut walls, mut quota) = (Self::default(), Quota::default());
        if let Some(names) = names.transpose()? {
            // Some tools count more names than they write.
            let count = Fields::of_file(&names).size32()?.min(names.len().saturating_sub(4) / 8);
            walls.patch_names =
                Table::new(&names, "PNAMES", (4, count), 8)?.read(|it| Ok(upper(it.bytes(8)?)))?;
        }
        for (name, table) in WALL_LUMPS.into_iter().zip(tables) {
            walls.split = walls.all.len();
            let Some(table) = table.transpose()? else { continue };
            let file = Fields::of_file(&table);
            for mut offset in Table::new(&table, name, (4, file.field(0).size32()?), 4)?.records() {
                let wall = walls.read_one(file.at(offset.size32()?, name), &mut quota)?;
                walls.push(wall);
            }
        }
        Ok(walls)
    }

    fn push(&mut self, wall: Wall) {
        self.positions.entry(wall.name.clone()).or_insert(self.all.len());
        self.all.push(wall);
    }

    fn read_one(&self, mut record: Fields, quota: &mut Quota) -> Result<Wall> {
        let (name, header, count) =
            (upper(record.bytes(8)?), record.array()?, record.after(4)?.size16()?);
        quota.spend(count + 1)?;
        let patch = |_| {
            let (place, number) = (record.array()?, record.size16()?);
            record.skip(4)?;
            // No lump can have this name, so the patch is reported as missing.
            let unlisted = || format!("PNAMES#{number:05}").into();
            Ok((self.patch_names.get(number).cloned().unwrap_or_else(unlisted), place))
        };
        Ok(Wall { name, header, patches: (0..count).map(patch).collect::<Result<_>>()? })
    }

    pub fn get(&self, name: &Name) -> Option<&Wall> {
        self.positions.get(name).map(|position| &self.all[*position])
    }

    /// The contents of PNAMES, TEXTURE1 and TEXTURE2. PNAMES begins with `patch_names`.
    pub fn write(tables: [&[&Wall]; 2], mut patch_names: Vec<Name>) -> Result<[Vec<u8>; 3]> {
        let mut numbers: HashMap<Name, usize> = patch_names.iter().cloned().zip(0..).collect();
        let mut write = |walls: &[&Wall]| -> Result<Vec<u8>> {
            let (mut offsets, mut records) = (Vec::new(), Vec::new());
            offsets.put_u32(walls.len())?;
            for wall in walls {
                offsets.put_u32(4 + 4 * walls.len() + records.len())?;
                records.put_padded(wall.name.as_bytes(), 8)?;
                records.put_padded(&wall.header, 12)?;
                records.put_u16(wall.patches.len())?;
                for (name, place) in &wall.patches {
                    let number = numbers.entry(name.clone()).or_insert_with(|| {
                        patch_names.push(name.clone());
                        patch_names.len() - 1
                    });
                    records.extend(place);
                    records.put_u16(*number)?;
                    records.extend([1, 0, 0, 0]);
                }
            }
            Ok([offsets, records].concat())
        };
        let (first, second, mut names) = (write(tables[0])?, write(tables[1])?, Vec::new());
        names.put_u32(patch_names.len())?;
        patch_names.iter().try_for_each(|name| names.put_padded(name.as_bytes(), 8))?;
        Ok([names, first, second])
    }
}

/// The copies of [`ALL_LUMPS`] that are read together, those that win first. GZDoom reads the
/// tables of every file, each with the last PNAMES up to that file. The others read the last alone.
fn sets(files: &Files) -> Vec<[Option<CopyId>; 3]> {
    let copies = ALL_LUMPS.map(|name| files.matches(name.as_bytes()).found);
    if !(files.stack.profile.accumulates)(WALL_LUMPS[0].as_bytes()) {
        return vec![copies.map(|copies| copies.first().copied())];
    }
    let [names, tables @ ..] = &copies;
    let layers: BTreeSet<usize> = tables.iter().flatten().map(|copy| copy.layer).collect();
    let set_of = |layer: usize| {
        let [first, second] =
            tables.each_ref().map(|all| all.iter().copied().find(|it| it.layer == layer));
        [names.iter().copied().find(|it| it.layer >= layer), first, second]
    };
    layers.into_iter().map(set_of).collect()
}
