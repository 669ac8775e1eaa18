//! Telling which game an IWAD is, since that decides what is autoloaded and which filters apply.

use std::path::Path;

use super::lumps::lump_name;
use crate::archive::Archive;
use crate::game::search::{Stack, Via};

pub(super) struct Iwad {
    /// In lower case.
    pub file_name: String,
    /// GZDoom's name for it, such as `doom.id.doom2.commercial`. Empty if it is none of the known.
    pub id: &'static str,
}

/// Each id with the lumps that show it. The first that fits counts.
const KNOWN: [(&str, &str); 31] = [
    ("square.square", "SQU-IWAD"),
    ("harmony", "MAP01 0HAWK01"),
    ("hacx.hacx2", "HACX-E"),
    ("hacx.hacx1", "HACX-R"),
    ("chex.chex3", "E1M1 CYCLA1 FLMBA1"),
    ("chex.chex1", "E4M1 W94_1 POSSH0M0"),
    ("strife.veteran", "MAP35 I_RELB"),
    ("strife.strife", "MAP01 ENDSTRF"),
    ("hexen.hexen", "MAP40 WINNOWR"),
    ("hexen.shareware", "MAP01 WINNOWR"),
    ("blasphemer", "E1M1 BLASPHEM"),
    ("heretic.shadow", "MUS_E1M1 EXTENDED"),
    ("heretic.heretic", "MUS_E1M1 E2M1"),
    ("heretic.shareware", "MUS_E1M1"),
    ("doom.freedoom.freedm", "MAP01 FREEDM"),
    ("doom.freedoom.phase2", "MAP01 FREEDOOM"),
    ("doom.freedoom.phase1", "E2M1 FREEDOOM"),
    ("doom.freedoom.demo", "E1M1 FREEDOOM"),
    ("doom.id.doom1.bfg", "E4M2 DMENUPIC M_ACPT"),
    ("doom.id.doom1.kex", "E4M2 DMENUPIC GAMECONF"),
    ("doom.id.doom1.unity", "E4M2 DMENUPIC"),
    ("doom.id.doom1.ultimate", "E1M1 E4M2"),
    ("doom.id.doom1.registered", "E1M1 E2M1"),
    ("doom.id.doom1.shareware", "E1M1"),
    ("doom.id.doom2.tnt", "MAP01 REDTNT2"),
    ("doom.id.doom2.plutonia", "MAP01 CAMO1"),
    ("doom.id.doom2.bfg", "MAP01 DMENUPIC M_ACPT"),
    ("doom.id.doom2.kex", "MAP01 DMENUPIC GAMECONF"),
    ("doom.id.doom2.unity", "MAP01 DMENUPIC"),
    ("doom.id.doom2.commercial.french", "MAP01 WIOBJ"),
    ("doom.id.doom2.commercial", "MAP01"),
];

impl Iwad {
    pub fn new(path: &Path, lumps: &Archive) -> Self {
        let names = lumps.entries().iter().map(|lump| lump_name(lump.name.as_bytes()));
        let names: foldhash::HashSet<_> = names.collect();
        let fits =
            |marks: &str| marks.split(' ').all(|mark| names.contains(&lump_name(mark.as_bytes())));
        let id = KNOWN.iter().find(|(_, marks)| fits(marks)).map_or("", |(id, _)| *id);
        Self { file_name: file_name(path), id }
    }

    pub fn in_stack(stack: &Stack) -> Option<Self> {
        let layer =
            stack.layers.iter().find(|it| it.via == Via::Layout && !it.is_install_folder)?;
        Some(Self::new(&layer.location.path, &layer.archive))
    }
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// `a`, `a.b` and `a.b.c` for `a.b.c`.
pub(super) fn prefixes(id: &str) -> impl Iterator<Item = &str> {
    let ends = id.match_indices('.').map(|(at, _)| at).chain([id.len()]);
    ends.map(|end| &id[..end]).filter(|prefix| !prefix.is_empty())
}
