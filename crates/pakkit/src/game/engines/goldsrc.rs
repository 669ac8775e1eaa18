//! GoldSrc, the engine of Half-Life: a mod's folder and its optional siblings, those of its
//! fallbacks, then `valve`.
//!
//! The engine is closed. The rules are those of ReHLDS, a reverse-engineered server.

use std::collections::HashSet;

use super::pack_folder::PackFolders;
use super::quake;
use super::references;
use crate::base::{Error, Remedy, Result, text};
use crate::game::checks::{Check, Obstacle};
use crate::game::rules::{Evidence, Rules};
use crate::game::search::settings::{ADDONS, HD, LANGUAGE, LOW_VIOLENCE, NO_HD};
use crate::game::search::{Excess, Matching, Profile, Repeats, Rule, Survey};

pub(super) const GOLDSRC: Rules = Rules {
    profile: Profile {
        id: "goldsrc",
        title: "GoldSrc",
        base: "valve",
        settings: &[&ADDONS, &HD, &NO_HD, &LOW_VIOLENCE, &LANGUAGE],
        in_packs: Matching::ANY_CASE_OR_SLASH,
        asset_packs: &[("wad", "wad3"), ("wad", "wad2")],
        // On Linux the engine searches each folder for the name in any letter case.
        ignores_case_on_disk: true,
        repeats: Repeats::Undefined,
        max_entries: Some((32_768, Excess::Skipped)),
        landmarks: "liblist.gam maps models sound sprites gfx events resource overviews media dlls \
                    cl_dlls",
        between_folders: "the order is _lv, _addon, the language, _hd, the mod, _downloads, each \
                          fallback_dir, then the base game",
        ..Profile::PLAIN
    },
    detect: |root| root.has_folder("valve").then_some(Evidence::Layout),
    survey,
    obstacle: |_, pack| {
        let reason =
            "it has no entries, so the engine skips it; remove it and renumber the packs after it";
        pack.entries().is_empty().then(|| Obstacle::skipped(Rule::EMPTY_PACK, reason))
    },
    name_fault: |profile, pack| FOLDERS.name_fault(profile, pack),
    check_pack,
    references: Some(&references::goldsrc::GOLDSRC),
    ..Rules::PLAIN
};

const FOLDERS: PackFolders = PackFolders { loose_wins: true, ..quake::FOLDERS };

fn check_pack(check: &mut Check) {
    let message = "editors and map compilers cannot open a texture WAD in a pack, and players \
                   expect it beside the pack; ship it loose";
    check.better_loose(".wad", Rule::PACKED_WAD, message);
    check.packed_libraries();
}

/// Steam's names, to tell a translation from any other folder with a suffix.
const LANGUAGES: &str = "brazilian bulgarian czech danish dutch finnish french german greek \
    hungarian italian japanese korean koreana latam norwegian polish portuguese romanian russian \
    schinese spanish swedish tchinese thai turkish ukrainian vietnamese";

fn survey(survey: &mut Survey) -> Result<()> {
    survey.require_named_folders()?;
    let base = survey.base_name().to_string_lossy().into_owned();
    let game = match &survey.settings.mods[..] {
        [] => base.clone(),
        [name] => name.components().as_path().to_string_lossy().into_owned(),
        _ => {
            return Err(Error::refused("GoldSrc runs one mod at a time").suggest(
                Remedy::Setting("mod"),
                "pass one {}; a fallback_dir line in its liblist.gam brings in another",
            ));
        }
    };
    let mut chain = vec![game.clone()];
    mount_with_siblings(survey, &game);
    FOLDERS.mount_named(survey, format!("{game}_downloads"));
    while let Some(fallback) = next_fallback(survey, &chain) {
        mount_with_siblings(survey, &fallback);
        let is_last = fallback.eq_ignore_ascii_case("valve");
        chain.push(fallback);
        if is_last {
            break;
        }
    }
    if survey.settings.language().is_some() {
        mount_above_hd(survey, &base);
    }
    mount_hd(survey, &base);
    let root = survey.root.clone();
    FOLDERS.mount(survey, root);
    for mount in &mut survey.mounts {
        mount.is_install_folder = mount.location.source == "." && survey.settings.base.is_none();
    }
    FOLDERS.mount_named(survey, &base);
    FOLDERS.mount_named(survey, "platform");
    chain.push(base);
    account_for_other_folders(survey, &chain);
    Ok(())
}

fn mount_with_siblings(survey: &mut Survey, name: &str) {
    mount_above_hd(survey, name);
    mount_hd(survey, name);
    FOLDERS.mount_named(survey, name);
}

fn mount_above_hd(survey: &mut Survey, name: &str) {
    let settings = survey.settings;
    let optional =
        [settings.has(&LOW_VIOLENCE).then_some("lv"), settings.has(&ADDONS).then_some("addon")];
    for suffix in optional.into_iter().chain([settings.language().as_deref()]).flatten() {
        FOLDERS.mount_named(survey, format!("{name}_{suffix}"));
    }
}

fn mount_hd(survey: &mut Survey, name: &str) {
    if !survey.settings.has(&NO_HD) {
        FOLDERS.mount_named(survey, format!("{name}_hd"));
    }
}

/// The folder that the last one in `chain` falls back on.
fn next_fallback(survey: &mut Survey, chain: &[String]) -> Option<String> {
    let current = chain.last()?;
    let liblist = survey.game_folder(current)?.child_in_any_case("liblist.gam")?;
    let bytes = survey.is_found_as(&liblist, "liblist.gam").then(|| survey.read(&liblist))?;
    let mut report = |rule: Rule, message| survey.findings.push(rule.at(&liblist.source, message));
    let bytes = bytes.map_err(|error| report(Rule::UNREADABLE_FILE, error.to_string())).ok()?;
    let fallback = fallback_in(&bytes).unwrap_or_else(|fault| {
        report(Rule::BAD_CONFIG, format!("the engine ignores fallback_dir here, {fault}"));
        None
    })?;
    if fallback.eq_ignore_ascii_case(current) {
        return None;
    }
    if chain.iter().any(|earlier| earlier.eq_ignore_ascii_case(&fallback)) {
        let message = format!(
            "fallback_dir makes a loop, {} -> {fallback}, which the engine follows until it \
             crashes; remove one of the lines",
            chain.join(" -> ")
        );
        report(Rule::FALLBACK_LOOP, message);
        return None;
    }
    if survey.root.reach(&fallback).is_none() {
        let message = format!(
            "fallback_dir names {fallback}, which is not there, so its files are missing; install it"
        );
        report(Rule::MISSING_SOURCE, message);
    }
    Some(fallback)
}

/// The fallback that the engine reads from a liblist.gam, or why it misses one that was meant.
fn fallback_in(bytes: &[u8]) -> Result<Option<String>, &'static str> {
    let is_fallback =
        |line: &[u8]| line.get(..12).is_some_and(|key| key.eq_ignore_ascii_case(b"fallback_dir"));
    let lines = |end: u8| bytes.split(move |byte| *byte == end);
    for line in lines(b'\n').filter(|line| is_fallback(line)) {
        match line.splitn(3, |byte| *byte == b'"').collect::<Vec<_>>()[..] {
            [_, b"", _] => {}
            [_, name, _] => return Ok(Some(text::decode(name).into())),
            _ => return Err("since its value lacks double quotes; add them"),
        }
    }
    let mut narrowed = bytes.to_vec();
    narrowed.retain(|byte| !matches!(byte, 0 | 0xFE | 0xFF));
    if bytes.strip_prefix("\u{FEFF}".as_bytes()).is_some_and(is_fallback) {
        Err("since a byte order mark comes before it; save the file without one")
    } else if lines(b'\n').any(|line| is_fallback(line.trim_ascii_start())) {
        Err("since the line is indented; remove the indent")
    } else if lines(b'\r').any(is_fallback) && !bytes.contains(&b'\n') {
        Err("since the lines end in CR alone; save the file with LF or CRLF")
    } else if bytes.contains(&0) && narrowed.split(|byte| *byte == b'\n').any(is_fallback) {
        Err("since the file is UTF-16; save it as ASCII")
    } else {
        Ok(None)
    }
}

/// Says why each sibling of a searched folder is left out, and keeps other mods' files from
/// counting as loose files of the install folder.
fn account_for_other_folders(survey: &mut Survey, searched: &[String]) {
    let searched: HashSet<String> = searched.iter().map(|name| name.to_ascii_lowercase()).collect();
    let settings = survey.settings;
    for folder in survey.root.children().into_iter().filter(|child| child.is_folder) {
        let name = folder.lower_name();
        let (stem, suffix) = name.rsplit_once('_').unwrap_or_default();
        let only_when_translated =
            "a mod searches this only through fallback_dir, or in another language than English";
        let reason = match suffix {
            "addon" if !settings.has(&ADDONS) => {
                format!(
                    "_addon folders are off by default, as in the game; {}",
                    Remedy::Use("addons")
                )
            }
            "lv" if !settings.has(&LOW_VIOLENCE) => {
                format!(
                    "only low-violence builds search _lv folders; {}",
                    Remedy::Use("low-violence")
                )
            }
            "addon" | "lv" => only_when_translated.into(),
            "hd" => format!("HD models are turned off; leave out {}", Remedy::Setting("no-hd")),
            "downloads" => "only the running mod's own _downloads folder is searched".into(),
            _ if LANGUAGES.split(' ').any(|language| language == suffix) => {
                format!("it is for another language; {} {suffix}", Remedy::Use("language"))
            }
            _ => {
                if folder.child_in_any_case("liblist.gam").is_some() {
                    survey.claim(&folder);
                }
                continue;
            }
        };
        match (searched.contains(stem), suffix) {
            (true, "addon") => survey.skip(folder, Rule::FOLDER_OFF, reason),
            (true, _) => survey.pass_over(folder, reason),
            (false, _) => _ = survey.claim(&folder),
        }
    }
}
