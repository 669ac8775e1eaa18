//! GoldSrc, the engine of Half-Life: a mod's folder and its optional siblings, those of its
//! fallbacks, then `valve`.
//!
//! The engine is closed. The rules are those of ReHLDS, a reverse-engineered server.

use std::collections::HashSet;

use super::{Excess, LIBRARIES, Matching, PackNames, Profile, Repeats, pack_folder};
use crate::base::{Error, Result};
use crate::game::Rule;
use crate::game::survey::Survey;

pub(super) static GOLDSRC: Profile = Profile {
    id: "goldsrc",
    title: "GoldSrc",
    base: "valve",
    pack_names: PackNames::UntilGap,
    loose_wins: true,
    in_packs: Matching::ANY_CASE_OR_SLASH,
    repeats: Repeats::Undefined,
    skips_empty_packs: true,
    better_loose: &[LIBRARIES, TEXTURE_WADS],
    max_entries: Some((32_768, Excess::Skipped)),
    landmarks: "liblist.gam maps models sound sprites gfx events resource overviews media dlls \
                cl_dlls",
    between_folders: "the order is _lv, _addon, the language, _hd, the mod, _downloads, each \
                      fallback_dir, then the base game",
    survey,
    ..Profile::PLAIN
};

const TEXTURE_WADS: (&str, Rule, &str) = (
    ".wad",
    Rule::PACKED_WAD,
    "editors and map compilers cannot open a texture WAD in a pack, and players expect it beside \
     the pack; ship it loose",
);

/// Steam's names, to tell a translation from any other folder with a suffix.
const LANGUAGES: &str = "brazilian bulgarian czech danish dutch finnish french german greek \
    hungarian italian japanese korean koreana latam norwegian polish portuguese romanian russian \
    schinese spanish swedish tchinese thai turkish ukrainian vietnamese";

fn survey(survey: &mut Survey) -> Result<()> {
    survey.require_named_folders()?;
    let base = survey.base_name().to_string_lossy().into_owned();
    let game = match &survey.launch.mods[..] {
        [] => base.clone(),
        [name] => name.components().as_path().to_string_lossy().into_owned(),
        _ => {
            return Err(Error::refused("GoldSrc runs one mod at a time").advise(
                "pass one --mod; a fallback_dir line in its liblist.gam brings in another",
            ));
        }
    };
    let mut chain = vec![game.clone()];
    mount_with_siblings(survey, &game);
    mount(survey, &format!("{game}_downloads"));
    while let Some(fallback) = next_fallback(survey, &chain) {
        mount_with_siblings(survey, &fallback);
        let is_last = fallback.eq_ignore_ascii_case("valve");
        chain.push(fallback);
        if is_last {
            break;
        }
    }
    if survey.launch.language.is_some() {
        mount_above_hd(survey, &base);
    }
    mount_hd(survey, &base);
    let root = survey.root.clone();
    pack_folder::mount(survey, root);
    mount(survey, &base);
    mount(survey, "platform");
    chain.push(base);
    account_for_other_folders(survey, &chain);
    Ok(())
}

fn mount(survey: &mut Survey, name: &str) {
    if let Some(folder) = survey.game_folder(name) {
        pack_folder::mount(survey, folder);
    }
}

fn mount_with_siblings(survey: &mut Survey, name: &str) {
    mount_above_hd(survey, name);
    mount_hd(survey, name);
    mount(survey, name);
}

fn mount_above_hd(survey: &mut Survey, name: &str) {
    let launch = survey.launch;
    let optional = [launch.is_low_violence.then_some("lv"), launch.has_addons.then_some("addon")];
    for suffix in optional.into_iter().chain([launch.language.as_deref()]).flatten() {
        mount(survey, &format!("{name}_{suffix}"));
    }
}

fn mount_hd(survey: &mut Survey, name: &str) {
    if survey.launch.has_hd.unwrap_or(true) {
        mount(survey, &format!("{name}_hd"));
    }
}

/// The folder that the last one in `chain` falls back on.
fn next_fallback(survey: &mut Survey, chain: &[String]) -> Option<String> {
    let current = chain.last()?;
    let liblist = survey.game_folder(current)?.child_in_any_case("liblist.gam")?;
    let text = survey.is_found_as(&liblist, "liblist.gam").then(|| survey.read_text(&liblist))?;
    let mut report = |rule: Rule, message| survey.findings.push(rule.at(&liblist.source, message));
    let text = text.map_err(|error| report(Rule::UNREADABLE_FILE, error.to_string())).ok()?;
    let fallback = fallback_in(&text).unwrap_or_else(|fault| {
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
fn fallback_in(text: &str) -> Result<Option<String>, &'static str> {
    let is_fallback =
        |line: &str| line.get(..12).is_some_and(|key| key.eq_ignore_ascii_case("fallback_dir"));
    for line in text.lines().filter(|line| is_fallback(line)) {
        match line.splitn(3, '"').collect::<Vec<_>>()[..] {
            [_, "", _] => {}
            [_, name, _] => return Ok(Some(name.into())),
            _ => return Err("since its value lacks double quotes; add them"),
        }
    }
    let without_wide_text = text.replace(['\0', '\u{FFFD}'], "");
    if text.strip_prefix('\u{FEFF}').is_some_and(is_fallback) {
        Err("since a byte order mark comes before it; save the file without one")
    } else if text.lines().any(|line| line.starts_with([' ', '\t']) && is_fallback(line.trim())) {
        Err("since the line is indented; remove the indent")
    } else if text.split('\r').any(is_fallback) && !text.contains('\n') {
        Err("since the lines end in CR alone; save the file with LF or CRLF")
    } else if text.contains('\0') && without_wide_text.lines().any(is_fallback) {
        Err("since the file is UTF-16; save it as ASCII")
    } else {
        Ok(None)
    }
}

/// Says why each sibling of a searched folder is left out, and keeps other mods' files from
/// counting as loose files of the install folder.
fn account_for_other_folders(survey: &mut Survey, searched: &[String]) {
    let searched: HashSet<String> = searched.iter().map(|name| name.to_ascii_lowercase()).collect();
    let launch = survey.launch;
    for folder in survey.root.children().into_iter().filter(|child| child.is_folder) {
        let name = folder.lower_name();
        let (stem, suffix) = name.rsplit_once('_').unwrap_or_default();
        let only_when_translated =
            "a mod searches this only through fallback_dir, or in another language than English";
        let reason = match suffix {
            "addon" if !launch.has_addons => {
                "_addon folders are off by default, as in the game; pass --addons".into()
            }
            "lv" if !launch.is_low_violence => {
                "only low-violence builds search _lv folders; pass --low-violence".into()
            }
            "addon" | "lv" => only_when_translated.into(),
            "hd" => "HD models are turned off; leave out --no-hd".into(),
            "downloads" => "only the running mod's own _downloads folder is searched".into(),
            _ if LANGUAGES.split(' ').any(|language| language == suffix) => {
                format!("it is for another language; pass --language {suffix}")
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
