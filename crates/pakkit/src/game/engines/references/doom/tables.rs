//! Doom's tables of walls, animations and switches.
//!
//! ```text
//! TEXTURE1  u32 count, as many offsets; at each 20 bytes that begin with the name, a u16 count,
//!           and 10 bytes for each patch, with its position in PNAMES at 4
//! PNAMES    u32 count, as many name[8]
//! ANIMATED  u8 1 for walls, 0 for flats or 255 to end; last[9], first[9], u32 speed
//! SWITCHES  name[9], name[9], u16 episode or 0 to end
//! ```

use foldhash::HashMap;

use super::definitions::Definitions;
use crate::base::{Fields, Name, PutFields, Result};
use crate::decoders::scene::mesh::Quota;
use crate::decoders::scene::tables::{Record, Table};
use crate::game::references::Files;

pub(super) const WALL_LUMPS: [&str; 2] = ["TEXTURE1", "TEXTURE2"];
pub(super) const ANIMATION_LEN: usize = 23;
pub(super) const SWITCH_LEN: usize = 20;

/// The first and the last frame of what Doom and Heretic animate, where no ANIMATED says otherwise.
const ANIMATED_FLATS: &str = "NUKAGE1 NUKAGE3 FWATER1 FWATER4 SWATER1 SWATER4 LAVA1 LAVA4 BLOOD1 \
    BLOOD3 RROCK05 RROCK08 SLIME01 SLIME04 SLIME05 SLIME08 SLIME09 SLIME12 FLTWAWA1 FLTWAWA3 \
    FLTSLUD1 FLTSLUD3 FLTTELE1 FLTTELE4 FLTFLWW1 FLTFLWW3 FLTLAVA1 FLTLAVA4 FLATHUH1 FLATHUH4";
const ANIMATED_WALLS: &str = "BLODGR1 BLODGR4 SLADRIP1 SLADRIP3 BLODRIP1 BLODRIP4 FIREWALA FIREWALL \
    GSTFONT1 GSTFONT3 FIRELAV3 FIRELAVA FIREMAG1 FIREMAG3 FIREBLU1 FIREBLU2 ROCKRED1 ROCKRED3 \
    BFALL1 BFALL4 SFALL1 SFALL4 WFALL1 WFALL4 DBRAIN1 DBRAIN4 LAVAFL1 LAVAFL3 WATRWAL1 WATRWAL3";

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

impl Walls {
    fn read(lump: impl Fn(&str) -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let (mut walls, mut quota) = (Self::default(), Quota::default());
        if let Some(names) = lump("PNAMES")? {
            // Some tools count more names than they write.
            let count = Fields::of_file(&names).size32()?.min(names.len().saturating_sub(4) / 8);
            walls.patch_names =
                Table::new(&names, "PNAMES", (4, count), 8)?.read(|it| Ok(upper(it.bytes(8)?)))?;
        }
        for name in WALL_LUMPS {
            walls.split = walls.all.len();
            let Some(table) = lump(name)? else { continue };
            let file = Fields::of_file(&table);
            for mut offset in Table::new(&table, name, (4, file.field(0).size32()?), 4)?.records() {
                let wall = walls.read_one(file.at(offset.size32()?, name), &mut quota)?;
                walls.positions.entry(wall.name.clone()).or_insert(walls.all.len());
                walls.all.push(wall);
            }
        }
        Ok(walls)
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

pub(super) struct Tables {
    pub walls: Walls,
    pub stock_walls: Walls,
    pub definitions: Definitions,
    /// In the order that animations run through.
    pub flats: Vec<Name>,
    pub flat_positions: HashMap<Name, usize>,
    /// For flats and for walls: the first and the last frame of each animation.
    pub animations: [Vec<[Name; 2]>; 2],
    /// Each state's other. Without it the names tell, as in SW1SKIN and SW2SKIN.
    pub switches: Option<HashMap<Name, Name>>,
}

impl Tables {
    pub fn of<'a>(files: &'a Files) -> Result<&'a Self> {
        files.tables(Self::read).as_ref().map_err(Clone::clone)
    }

    fn read(files: &Files) -> Result<Self> {
        let lump =
            |name: &str| files.winner(name.as_bytes()).map(|copy| files.read(copy)).transpose();
        let stock_lump = |name: &str| {
            files
                .stock_copy(name.as_bytes())
                .map(|(wad, at)| crate::assets::read(wad, at))
                .transpose()
        };
        let animated = lump("ANIMATED")?;
        let animations =
            [(false, ANIMATED_FLATS), (true, ANIMATED_WALLS)].map(|(are_walls, usual)| {
                let Some(lump) = &animated else {
                    return usual
                        .split(' ')
                        .map(Name::from)
                        .collect::<Vec<_>>()
                        .as_chunks()
                        .0
                        .to_vec();
                };
                let own = animations(lump).filter(|(_, is_wall, _)| *is_wall == are_walls);
                own.map(|(.., ends)| ends).collect()
            });
        let both_ways = |[a, b]: [Name; 2]| [(a.clone(), b.clone()), (b, a)];
        let switches = lump("SWITCHES")?
            .map(|lump| switches(&lump).flat_map(|(_, states)| both_ways(states)).collect());
        let (mut flats, mut flat_positions) = (Vec::new(), HashMap::default());
        for layer in files.stack.layers.iter().rev() {
            for unit in layer.units.iter().flatten().filter(|unit| unit.namespace == "flats") {
                let name = upper(unit.short_name.as_ref().unwrap_or(&unit.request).as_bytes());
                flat_positions.entry(name.clone()).or_insert_with(|| {
                    flats.push(name);
                    flats.len() - 1
                });
            }
        }
        let (walls, stock_walls) = (Walls::read(lump)?, Walls::read(stock_lump)?);
        let definitions = Definitions::read(files)?;
        Ok(Self { walls, stock_walls, definitions, flats, flat_positions, animations, switches })
    }
}

/// Each record of ANIMATED, whether it is for walls, and its first and last frame.
pub(super) fn animations(lump: &[u8]) -> impl Iterator<Item = (&[u8], bool, [Name; 2])> {
    let records = lump.chunks_exact(ANIMATION_LEN).take_while(|record| record[0] != 255);
    records.map(|it| (it, it[0] & 1 == 1, [upper(&it[10..18]), upper(&it[1..9])]))
}

/// Each record of SWITCHES, and its two states.
pub(super) fn switches(lump: &[u8]) -> impl Iterator<Item = (&[u8], [Name; 2])> {
    let records = lump.chunks_exact(SWITCH_LEN).take_while(|record| record[18..] != [0, 0]);
    records.map(|it| (it, [upper(&it[..8]), upper(&it[9..17])]))
}
