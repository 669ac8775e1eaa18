//! Doom: the IWAD and each further file join one list of lumps, in which the last of a name wins.
//!
//! A map's lumps are found by their distance from its label, so a map is one unit. Sprites and
//! flats count only between their markers. Ports merge those ranges, as `w_merge.c` in Chocolate
//! Doom does; the original (`w_wad.c`, `r_data.c`) knows only the last range of each.

mod check;
mod lookup;
mod lumps;
mod merge;
mod ranges;

use std::io::Read;
use std::path::Path;

use crate::archive::Source;
use crate::base::platform::folder_of;
use crate::base::{Error, Name, Remedy, Result};
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::settings::VANILLA;
use crate::game::search::{Location, Profile, Repeats, Rule, Stack, Survey};

pub(super) const DOOM: Rules = Rules {
    profile: Profile {
        id: "doom",
        title: "Doom",
        game_file: Some("IWAD"),
        settings: &[&VANILLA],
        packs: &[("wad", "doom-wad")],
        repeats: Repeats::LastWins,
        max_path: 8,
        between_folders: "the last lump of a name wins",
        ..Profile::PLAIN
    },
    detect: |root| is_iwad(&root.path).then_some(Evidence::Layout),
    survey,
    obstacle: check::too_many_lumps,
    settle,
    namespace: Namespace { find: lookup::find, merge: merge::merge, check_names: check::lumps },
    ..Rules::PLAIN
};

fn settle(stack: &mut Stack) {
    for layer in &mut stack.layers {
        layer.units = Some(lumps::units(layer.archive.entries()));
    }
    ranges::settle(stack);
}

fn is_iwad(path: &Path) -> bool {
    let mut signature = [0; 4];
    Source::open(path).is_ok_and(|file| file.reader().read_exact(&mut signature).is_ok())
        && signature == *b"IWAD"
}

fn survey(survey: &mut Survey) -> Result<()> {
    if survey.root.is_folder {
        return Err(Error::refused("a Doom game is named by its IWAD, not its folder").suggest(
            Remedy::Setting("mod"),
            "name a file such as doom2.wad, and each further WAD with {}",
        ));
    }
    let iwad = survey.root.path.clone();
    let folder = Location::root(folder_of(&iwad));
    let real_folder = folder.path.canonicalize()?;
    let location_of = |path: &Path| {
        let parent = folder_of(path).canonicalize().ok();
        let inside = parent.and_then(|parent| {
            let relative = parent.strip_prefix(&real_folder).ok()?.join(path.file_name()?);
            folder.reach(relative)
        });
        inside.unwrap_or_else(|| Location::outside(path))
    };
    for name in survey.settings.mods.iter().rev() {
        let found = if name.is_file() { Some(location_of(name)) } else { folder.reach(name) };
        match found.filter(|location| !location.is_folder) {
            Some(location) => survey.mount(location, None),
            None => {
                let reason = "there is no such file, and Doom goes on without it; check the path";
                let location = Location::outside(name);
                survey.findings.push(Rule::MISSING_SOURCE.at(&location.source, reason));
                survey.pass_over(Location { is_folder: false, ..location }, reason);
            }
        }
    }
    survey.mount(location_of(&iwad), None);
    survey.mounts.iter_mut().for_each(|mount| mount.as_entry = lump_name(&mount.location));
    Ok(())
}

/// A file that is no WAD becomes one lump, named after it.
fn lump_name(file: &Location) -> Option<Name> {
    // A ZIP is opened so that the report can say that it is one.
    let is_pack =
        file.lower_name().ends_with("wad") || ["pk3", "zip"].contains(&&*file.extension());
    let file_name = file.path.file_name().unwrap_or_default().as_encoded_bytes();
    let stem = file_name.iter().take_while(|byte| **byte != b'.').take(8);
    (!is_pack).then(|| stem.map(u8::to_ascii_uppercase).collect::<Vec<u8>>().into())
}
