//! What is worked out once for a whole Doom game, and its tables of animations and switches.
//!
//! ```text
//! ANIMATED  u8 1 for walls, 0 for flats or 255 to end; last[9], first[9], u32 speed
//! SWITCHES  name[9], name[9], u16 episode or 0 to end
//! ```

use foldhash::HashMap;

use super::definitions::Definitions;
use super::level::Levels;
use super::walls::{Home, Walls, upper};
use crate::base::{Name, Result};
use crate::game::references::Files;

pub(super) const ANIMATION_LEN: usize = 23;
pub(super) const SWITCH_LEN: usize = 20;

/// The first and the last frame of what Doom and Heretic animate, where no ANIMATED says otherwise.
const ANIMATED_FLATS: &str = "NUKAGE1 NUKAGE3 FWATER1 FWATER4 SWATER1 SWATER4 LAVA1 LAVA4 BLOOD1 \
    BLOOD3 RROCK05 RROCK08 SLIME01 SLIME04 SLIME05 SLIME08 SLIME09 SLIME12 FLTWAWA1 FLTWAWA3 \
    FLTSLUD1 FLTSLUD3 FLTTELE1 FLTTELE4 FLTFLWW1 FLTFLWW3 FLTLAVA1 FLTLAVA4 FLATHUH1 FLATHUH4";
const ANIMATED_WALLS: &str = "BLODGR1 BLODGR4 SLADRIP1 SLADRIP3 BLODRIP1 BLODRIP4 FIREWALA FIREWALL \
    GSTFONT1 GSTFONT3 FIRELAV3 FIRELAVA FIREMAG1 FIREMAG3 FIREBLU1 FIREBLU2 ROCKRED1 ROCKRED3 \
    BFALL1 BFALL4 SFALL1 SFALL4 WFALL1 WFALL4 DBRAIN1 DBRAIN4 LAVAFL1 LAVAFL3 WATRWAL1 WATRWAL3";

pub(super) struct Tables {
    pub walls: Walls,
    /// One for each of `walls`.
    pub homes: Vec<Home>,
    pub stock_walls: Walls,
    pub definitions: Definitions,
    pub levels: Levels,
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
        let ((walls, homes), stock_walls) = (Walls::of_game(files)?, Walls::of_stock(files)?);
        let (definitions, levels) = (Definitions::read(files)?, Levels::read(files)?);
        Ok(Self {
            walls,
            homes,
            stock_walls,
            definitions,
            levels,
            flats,
            flat_positions,
            animations,
            switches,
        })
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
