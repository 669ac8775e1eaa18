//! Source: the `SearchPaths` of gameinfo.txt, in which the first line wins.
//!
//! The rules are those of `filesystem_init.cpp` in the Source SDK 2013.

mod key_values;
mod vpk;

use std::ffi::OsString;

use encoding_rs::Encoding;
use globset::GlobBuilder;

use crate::base::{AtPath, Error, ErrorKind, Remedy, Result, platform, text};
use crate::game::engines::references;
use crate::game::rules::{Evidence, Rules};
use crate::game::search::settings::{APP, HD, LANGUAGE, LOW_VIOLENCE, NO_HD, app_in};
use crate::game::search::{
    Location, Matching, Mount, Profile, Repeats, Rule, Setting, Survey, Via,
};

pub(super) const SOURCE: Rules = Rules {
    profile: Profile {
        id: "source",
        title: "Source",
        settings: &[&HD, &NO_HD, &LOW_VIOLENCE, &LANGUAGE, &APP, &TEMPCONTENT],
        packs: &[("vpk", "vpk")],
        in_packs: Matching::ANY_CASE_OR_SLASH,
        ignores_case_on_disk: true,
        repeats: Repeats::Undefined,
        max_path: 259,
        ends_at_2_gib: false,
        landmarks: "gameinfo.txt materials models maps sound scripts resource particles cfg media",
        between_folders: "the first search path in gameinfo.txt wins, and within a wildcard the \
                          alphabetically first",
        ..Profile::PLAIN
    },
    detect: |root| {
        (has_gameinfo(root) || root.children().iter().any(has_gameinfo)).then_some(Evidence::Layout)
    },
    survey,
    settle: vpk::pass_over_capitals,
    check_pack: |check| {
        check.packed_libraries();
        vpk::check(check);
    },
    references: Some(&references::source::SOURCE),
    ..Rules::PLAIN
};

static TEMPCONTENT: Setting =
    Setting::switch("tempcontent", "search X_tempcontent before each game folder X");

/// A wildcard that matches one of these has caught a mod that was installed without its folder.
const CONTENT_FOLDERS: [&str; 6] = ["materials", "maps", "resource", "scripts", "sound", "models"];

fn survey(survey: &mut Survey) -> Result<()> {
    let settings = survey.settings;
    let mut named = settings.base.iter().chain(&settings.mods);
    let game = match named.next() {
        Some(name) => {
            survey.require_folder(name, "mod", "{} takes the folder that holds gameinfo.txt")?;
            survey.root.reach(name).unwrap_or_else(|| survey.root.clone())
        }
        None => only_game_folder(&survey.root)?,
    };
    let gameinfo = game.child_in_any_case("gameinfo.txt").ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("{} has no gameinfo.txt", game.source))
            .suggest(Remedy::Setting("mod"), "the first {} must be the folder that holds it")
    })?;
    for inserted in named.rev() {
        let location = survey.root.reach(inserted).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "there is no such folder or VPK")
                .in_file(inserted.display())
        })?;
        survey.push(Mount { via: Via::Name, ..Mount::new(location) });
    }
    let bytes = survey.read(&gameinfo)?;
    let text = text::with_plain_line_ends(&text::decode(&bytes));
    let lines = key_values::pairs_at(&text, &["FileSystem", "SearchPaths"], settings.host)
        .at_path(&gameinfo.path)?;
    let program = if game.source == "." { game.parent() } else { survey.root.clone() };
    let folders = Folders { game, program, encoding: text::guess_encoding(&bytes) };
    let mut others = Vec::new();
    for (ids, search_path) in lines {
        let has = |id: &str| ids.split('+').any(|own| own.trim().eq_ignore_ascii_case(id));
        let is_searched = has("game")
            || (has("game_lv") && settings.has(&LOW_VIOLENCE))
            || (has("game_hd") && settings.has(&HD));
        if !is_searched {
            others.push((ids, search_path));
            continue;
        }
        let language = settings.language().filter(|_| search_path.contains("_english"));
        let twin =
            language.map(|language| search_path.replace("_english", &format!("_{language}")));
        twin.iter().for_each(|twin| mount_all(survey, &folders, twin));
        mount_all(survey, &folders, search_path);
    }
    skip_what_is_not_searched(survey, &folders, &others);
    Ok(())
}

fn has_gameinfo(folder: &Location) -> bool {
    folder.child_in_any_case("gameinfo.txt").is_some()
}

fn only_game_folder(root: &Location) -> Result<Location> {
    if has_gameinfo(root) {
        return Ok(root.clone());
    }
    let mut games = root.children();
    games.retain(has_gameinfo);
    let names: Vec<&str> = games.iter().map(Location::name).collect();
    match &games[..] {
        [game] => Ok(game.clone()),
        [] => Err(Error::new(ErrorKind::NotFound, "no folder here has a gameinfo.txt")
            .advise("name the folder that holds the game's program")),
        _ => Err(Error::refused(format!("there are several games here: {}", names.join(", ")))
            .suggest(Remedy::Setting("mod"), "choose one with {}")),
    }
}

/// What the paths in gameinfo.txt are relative to.
struct Folders {
    game: Location,
    program: Location,
    /// That of gameinfo.txt.
    encoding: &'static Encoding,
}

impl Folders {
    /// The engine hands the system a path's bytes as they are, and Windows takes those for text.
    fn reach(&self, start: &Location, path: &str) -> Option<Location> {
        let as_saved = || -> OsString { platform::os_string(&self.encoding.encode(path).0) };
        start.reach(path).or_else(|| start.reach(as_saved()))
    }

    /// Keeps `../tf/x.vpk` from passing for another file than `x.vpk`, when the game is `tf`.
    fn without_detour<'a>(&self, start: Location, path: &'a str) -> (Location, &'a str) {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let real = |location: &Location| location.path.canonicalize().ok();
        match start.child_in_any_case(first) {
            Some(child) if real(&child) == real(&self.game) => (self.game.clone(), rest),
            _ => (start, path),
        }
    }

    /// What a search path names, in search order, or the id of a Steam app whose folder is unknown.
    fn expand(&self, survey: &Survey, search_path: &str) -> Result<Vec<Location>, String> {
        let search_path = search_path.replace('\\', "/");
        let marked = search_path.strip_prefix('|').and_then(|rest| rest.split_once('|'));
        let (marker, path) = marked.unwrap_or(("", &search_path));
        let marker = marker.to_ascii_lowercase();
        let start = match marker.strip_prefix("appid_") {
            Some(id) => {
                let mut apps = survey.settings.all(&APP).filter_map(app_in);
                let app = apps.find(|(own, _)| own.to_string() == id);
                Location::outside(&app.ok_or(id)?.1)
            }
            None if marker == "gameinfo_path" => self.game.clone(),
            None => self.program.clone(),
        };
        let path = if marked.is_some() { path.trim_start_matches('/') } else { path };
        let (start, path) = self.without_detour(start, path);
        if !path.contains(['*', '?']) {
            let stem = path.get(..path.len().saturating_sub(4)).unwrap_or_default();
            let is_vpk = path[stem.len()..].eq_ignore_ascii_case(".vpk");
            let directory =
                is_vpk.then(|| self.reach(&start, &format!("{stem}_dir.vpk"))).flatten();
            return Ok(directory.or_else(|| self.reach(&start, path)).into_iter().collect());
        }
        let (folder, pattern) = path.rsplit_once('/').unwrap_or(("", path));
        let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
        let (Ok(glob), Some(folder)) = (glob, self.reach(&start, folder)) else {
            return Ok(Vec::new());
        };
        let (glob, mut found) = (glob.compile_matcher(), folder.children());
        found.retain(|location| {
            glob.is_match(location.name())
                && !location.name().starts_with('.')
                && (location.is_folder || vpk::is_whole(location))
        });
        found.sort_by_cached_key(Location::lower_name);
        Ok(found)
    }
}

fn mount_all(survey: &mut Survey, folders: &Folders, search_path: &str) {
    let found = folders.expand(survey, search_path);
    if found.as_ref().is_ok_and(Vec::is_empty) && !search_path.is_ascii() {
        let message = "nothing has this name, so its files are missing; a path in gameinfo.txt has \
                       no set encoding, so use ASCII";
        survey.findings.push(Rule::MISSING_SOURCE.at(search_path, message));
    }
    let locations = found.unwrap_or_else(|id| {
        let reason = format!(
            "it is in Steam app {id}, whose files are missing from this report; {} {id}=FOLDER",
            Remedy::Use("app")
        );
        survey.findings.push(Rule::MISSING_SOURCE.at(search_path, &reason));
        survey.pass_over(Location::outside(search_path.as_ref()), reason);
        Vec::new()
    });
    for location in drop_supposed_parts(survey, locations) {
        if search_path.contains(['*', '?'])
            && CONTENT_FOLDERS.contains(&location.lower_name().as_str())
        {
            let message = format!(
                "a wildcard search path matches this folder, so the game stops with an error; move \
                 it into a folder of its own, such as {}/mymod",
                location.parent().source
            );
            survey.findings.push(Rule::BARE_CONTENT_FOLDER.at(&location.source, message));
        }
        if location.is_folder && survey.settings.has(&TEMPCONTENT) {
            let twin = location.parent().reach(format!("{}_tempcontent", location.name()));
            twin.into_iter().for_each(|twin| survey.mount(twin, None));
        }
        survey.mount(location, None);
    }
}

/// Of a wildcard's sorted matches, the engine takes all that come just before `x_dir.vpk` and
/// start with `x` for its parts.
fn drop_supposed_parts(survey: &mut Survey, mut matches: Vec<Location>) -> Vec<Location> {
    let mut kept = Vec::new();
    while let Some(last) = matches.pop() {
        if let Some(stem) = last.lower_name().strip_suffix("_dir.vpk") {
            while let Some(dropped) = matches.pop_if(|it| it.lower_name().starts_with(stem)) {
                let reason = format!(
                    "its name starts like that of {}, so the engine takes it for one of that \
                     VPK's parts and drops it; rename it",
                    last.name()
                );
                survey.skip(dropped, Rule::PACK_NAME, reason);
            }
        }
        kept.push(last);
    }
    kept.reverse();
    kept
}

fn skip_what_is_not_searched(survey: &mut Survey, folders: &Folders, others: &[(&str, &str)]) {
    for (ids, search_path) in others {
        let remedy = match ids.to_ascii_lowercase() {
            ids if ids.contains("game_lv") => format!("; {}", Remedy::Use("low-violence")),
            ids if ids.contains("game_hd") => format!("; {}", Remedy::Use("hd")),
            _ => String::new(),
        };
        for location in folders.expand(survey, search_path).unwrap_or_default() {
            if !location.is_folder || !remedy.is_empty() {
                survey.pass_over(
                    location,
                    format!("it is listed as {ids}, and assets are sought in game{remedy}"),
                );
            }
        }
    }
    let searched = survey.mounts.iter().map(|mount| mount.location.clone());
    let searched: Vec<Location> = searched.chain([folders.game.clone()]).collect();
    for pack in searched.iter().flat_map(Location::children).filter(vpk::is_whole) {
        let reason = "no search path in gameinfo.txt names it; add one, or move it into a folder \
                      that a wildcard covers, such as custom";
        survey.skip(pack, Rule::PACK_PLACE, reason);
    }
}
