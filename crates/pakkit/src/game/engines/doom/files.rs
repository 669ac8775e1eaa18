//! Which files a port loads, and in what order.

use std::path::Path;

use super::lumps::{is_patch_file, lump_name};
use super::port::Port;
use crate::base::platform::folder_of;
use crate::base::{Error, Remedy, Result};
use crate::game::search::{Location, Mount, Rule, Setting, Survey, Via};

pub(super) static AUTOLOAD: Setting = Setting {
    is_repeatable: true,
    ..Setting::path("autoload", "PATH", "the port's autoload folder, or GZDoom's INI file")
};
pub(super) static MERGE: Setting = Setting {
    is_repeatable: true,
    ..Setting::path("merge", "WAD", "a WAD to load with -merge, before the mods")
};

/// What a port makes of a file or a folder that it is given.
pub(super) enum Takes {
    Pack,
    /// One lump, named after the file.
    Lump,
    /// A DeHackEd patch.
    Patch,
    Not(String),
}

pub(super) fn takes_only_wads(file: &Location) -> Takes {
    let is_archive =
        ["pk3", "zip", "pk7", "7z", "pke", "pkz", "ipk3"].contains(&&*file.extension());
    if file.is_folder || is_archive {
        let engine = Remedy::Use("engine");
        Takes::Not(format!("this port loads no archive or folder; {engine} gzdoom or woof"))
    } else if file.lower_name().ends_with("wad") {
        Takes::Pack
    } else if is_patch_file(file.name().as_bytes()) {
        Takes::Patch
    } else {
        Takes::Lump
    }
}

pub(super) fn survey(survey: &mut Survey, port: &Port) -> Result<()> {
    if survey.root.is_folder {
        return Err(Error::refused("a Doom game is named by its IWAD, not its folder").suggest(
            Remedy::Setting("mod"),
            "name a file such as doom2.wad, and each further WAD with {}",
        ));
    }
    let (settings, folder) = (survey.settings, Location::root(folder_of(&survey.root.path)));
    let own = |names: &[&str]| -> Vec<Mount> {
        names
            .iter()
            .filter_map(|name| folder.child_in_any_case(name))
            .map(Mount::own_pack)
            .collect()
    };
    let with = |via, location| Mount { via, ..Mount::new(location) };
    let autoloaded = |survey: &Survey, via, of: Option<&Location>| -> Result<Vec<Mount>> {
        let mut mounts = Vec::new();
        for place in survey.named_by(&AUTOLOAD)? {
            let files = (port.autoload)(survey, &place, of)?.into_iter();
            mounts
                .extend(files.map(|it| Mount { note: Some("autoloaded".into()), ..with(via, it) }));
        }
        Ok(mounts)
    };
    let mut mounts = own(port.before_iwad);
    mounts.extend(folder.find_named(&survey.root.path).map(Mount::new));
    mounts.extend(own(port.after_iwad));
    mounts.extend(autoloaded(survey, Via::Autoload, None)?);
    let merged = settings.all(&MERGE).map(|name| (Via::Merge, Path::new(name)));
    let mut followers = Vec::new();
    for (via, name) in merged.chain(settings.mods.iter().map(|name| (Via::Name, &**name))) {
        let Some(location) = folder.find_named(name) else {
            report_missing(survey, port, Location::outside(name));
            continue;
        };
        followers.extend(autoloaded(survey, Via::AutoloadOfMod, Some(&location))?);
        mounts.push(Mount {
            note: (via == Via::Merge).then(|| "merged".into()),
            ..with(via, location)
        });
    }
    for mount in mounts.into_iter().chain(followers).rev() {
        let file_name = mount.location.path.file_name().unwrap_or_default().as_encoded_bytes();
        let as_entry = match (port.takes)(&mount.location) {
            _ if mount.via == Via::Layout => None,
            Takes::Pack => None,
            Takes::Lump => Some(lump_name(file_name)),
            Takes::Patch => Some("DEHACKED".into()),
            Takes::Not(reason) => {
                survey.reject(mount.location, Rule::PACK_FORMAT, reason);
                continue;
            }
        };
        survey.push(Mount { as_entry, ..mount });
    }
    Ok(())
}

fn report_missing(survey: &mut Survey, port: &Port, file: Location) {
    if !port.goes_on_without_a_mod {
        return survey.reject(file, Rule::MISSING_SOURCE, "there is no such file; check the path");
    }
    let reason = "there is no such file, and Doom goes on without it; check the path";
    survey.findings.push(Rule::MISSING_SOURCE.at(&file.source, reason));
    survey.pass_over(file, reason);
}

/// The subfolders of an autoload folder for the IWAD's family and its own name, or for one mod.
pub(super) fn autoload_folders(
    survey: &Survey,
    place: &Location,
    of: Option<&Location>,
    families: &[&str],
) -> Result<Vec<Location>> {
    if !place.is_folder {
        return Err(
            Error::refused("this port's autoload setting takes a folder").in_file(&place.source)
        );
    }
    let families = families.iter().filter(|_| of.is_none()).map(|name| name.as_ref());
    let names = families.chain(of.unwrap_or(&survey.root).path.file_name());
    Ok(names.filter_map(|name| place.child_in_any_case(name)).filter(|it| it.is_folder).collect())
}

/// The files with these extensions, sorted ignoring case.
pub(super) fn glob(folder: &Location, extensions: &[&str]) -> Vec<Location> {
    let mut files = folder.children();
    files.retain(|file| !file.is_folder && extensions.contains(&&*file.extension()));
    files.sort_by_cached_key(Location::lower_name);
    files
}
