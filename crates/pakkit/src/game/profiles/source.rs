//! Source: the `SearchPaths` of gameinfo.txt, in which the first line wins.
//!
//! The rules are those of `filesystem_init.cpp` in the Source SDK 2013.

use globset::GlobBuilder;

use super::{LIBRARIES, Matching, Profile, Repeats, key_values};
use crate::archive::source::read_text;
use crate::base::{AtPath, Error, ErrorKind, Result};
use crate::game::Rule;
use crate::game::survey::{Site, Survey};

pub(super) static SOURCE: Profile = Profile {
    id: "source",
    title: "Source",
    packs: &[("vpk", "vpk")],
    in_packs: Matching::ANY_CASE_OR_SLASH,
    ignores_case_on_disk: true,
    repeats: Repeats::Undefined,
    max_path: 259,
    ends_at_2_gib: false,
    better_loose: &[LIBRARIES],
    is_game: |_, root| has_gameinfo(root) || root.children().iter().any(has_gameinfo),
    landmarks: "gameinfo.txt materials models maps sound scripts resource particles cfg media",
    between_folders: "the first search path in gameinfo.txt wins, and within a wildcard the \
                      alphabetically first",
    survey,
    ..Profile::PLAIN
};

/// A wildcard that matches one of these has caught a mod that was installed without its folder.
const CONTENT_FOLDERS: [&str; 6] = ["materials", "maps", "resource", "scripts", "sound", "models"];

fn survey(survey: &mut Survey) -> Result<()> {
    let launch = survey.launch;
    let mut named = launch.base.iter().chain(&launch.mods);
    let game = match named.next() {
        Some(name) => {
            survey.require_folder(name, "--mod takes the folder that holds gameinfo.txt")?;
            survey.root.reach(name).unwrap_or_else(|| survey.root.clone())
        }
        None => only_game_folder(&survey.root)?,
    };
    let gameinfo = game.child_in_any_case("gameinfo.txt").ok_or_else(|| {
        Error::new(ErrorKind::NotFound, format!("{} has no gameinfo.txt", game.source))
            .advise("the first --mod must be the folder that holds it")
    })?;
    for inserted in named.rev() {
        let site = survey.root.reach(inserted).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, "there is no such folder or VPK")
                .in_file(inserted.display())
        })?;
        survey.mount(site, None);
    }
    let text = survey.read_text(&gameinfo)?;
    // Unlike the rest of the family, this reader also takes UTF-16.
    let text = read_text(&gameinfo.path).unwrap_or(text);
    let lines = key_values::pairs_at(&text, &["FileSystem", "SearchPaths"], launch.host)
        .at_path(&gameinfo.path)?;
    let program = if game.source == "." { game.parent() } else { survey.root.clone() };
    let folders = Folders { game, program };
    let mut others = Vec::new();
    for (ids, location) in lines {
        let has = |id: &str| ids.split('+').any(|own| own.trim().eq_ignore_ascii_case(id));
        let is_searched = has("game")
            || (has("game_lv") && launch.is_low_violence)
            || (has("game_hd") && launch.has_hd == Some(true));
        if !is_searched {
            others.push((ids, location));
            continue;
        }
        let language = launch.language.as_ref().filter(|_| location.contains("_english"));
        let twin = language.map(|language| location.replace("_english", &format!("_{language}")));
        twin.iter().for_each(|twin| mount_all(survey, &folders, twin));
        mount_all(survey, &folders, location);
    }
    skip_what_is_not_searched(survey, &folders, &others);
    Ok(())
}

fn has_gameinfo(folder: &Site) -> bool {
    folder.child_in_any_case("gameinfo.txt").is_some()
}

fn only_game_folder(root: &Site) -> Result<Site> {
    if has_gameinfo(root) {
        return Ok(root.clone());
    }
    let mut games = root.children();
    games.retain(has_gameinfo);
    let names: Vec<&str> = games.iter().map(Site::name).collect();
    match &games[..] {
        [game] => Ok(game.clone()),
        [] => Err(Error::new(ErrorKind::NotFound, "no folder here has a gameinfo.txt")
            .advise("name the folder that holds the game's program")),
        _ => Err(Error::refused(format!("there are several games here: {}", names.join(", ")))
            .advise("choose one with --mod")),
    }
}

/// What the paths in gameinfo.txt are relative to.
struct Folders {
    game: Site,
    program: Site,
}

impl Folders {
    /// Keeps `../tf/x.vpk` from passing for another file than `x.vpk`, when the game is `tf`.
    fn without_detour<'a>(&self, start: Site, path: &'a str) -> (Site, &'a str) {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let real = |site: &Site| site.path.canonicalize().ok();
        match start.child_in_any_case(first) {
            Some(child) if real(&child) == real(&self.game) => (self.game.clone(), rest),
            _ => (start, path),
        }
    }

    /// What a search path names, in search order, or the id of a Steam app whose folder is unknown.
    fn expand(&self, survey: &Survey, location: &str) -> Result<Vec<Site>, String> {
        let location = location.replace('\\', "/");
        let marked = location.strip_prefix('|').and_then(|rest| rest.split_once('|'));
        let (marker, path) = marked.unwrap_or(("", &location));
        let marker = marker.to_ascii_lowercase();
        let start = match marker.strip_prefix("appid_") {
            Some(id) => {
                let app = survey.launch.apps.iter().find(|(own, _)| own.to_string() == id);
                Site::outside(&app.ok_or(id)?.1)
            }
            None if marker == "gameinfo_path" => self.game.clone(),
            None => self.program.clone(),
        };
        let path = if marked.is_some() { path.trim_start_matches('/') } else { path };
        let (start, path) = self.without_detour(start, path);
        if !path.contains(['*', '?']) {
            let stem = path.get(..path.len().saturating_sub(4)).unwrap_or_default();
            let is_vpk = path[stem.len()..].eq_ignore_ascii_case(".vpk");
            let directory = is_vpk.then(|| start.reach(format!("{stem}_dir.vpk"))).flatten();
            return Ok(directory.or_else(|| start.reach(path)).into_iter().collect());
        }
        let (folder, pattern) = path.rsplit_once('/').unwrap_or(("", path));
        let glob = GlobBuilder::new(pattern).case_insensitive(true).build();
        let (Ok(glob), Some(folder)) = (glob, start.reach(folder)) else { return Ok(Vec::new()) };
        let (glob, mut found) = (glob.compile_matcher(), folder.children());
        found.retain(|site| {
            glob.is_match(site.name())
                && !site.name().starts_with('.')
                && (site.is_folder || is_vpk_to_mount(site))
        });
        found.sort_by_cached_key(Site::lower_name);
        Ok(found)
    }
}

/// Whether this is a VPK, and not one of the numbered parts of another.
fn is_vpk_to_mount(site: &Site) -> bool {
    let name = site.lower_name();
    let is_number =
        |(_, end): (&str, &str)| end.len() == 3 && end.bytes().all(|c| c.is_ascii_digit());
    name.strip_suffix(".vpk").is_some_and(|stem| !stem.rsplit_once('_').is_some_and(is_number))
}

fn mount_all(survey: &mut Survey, folders: &Folders, location: &str) {
    let sites = folders.expand(survey, location).unwrap_or_else(|id| {
        let reason = format!(
            "it is in Steam app {id}, whose files are missing from this report; pass --app {id}=FOLDER"
        );
        survey.findings.push(Rule::MISSING_SOURCE.at(location, &reason));
        survey.pass_over(Site::outside(location.as_ref()), reason);
        Vec::new()
    });
    for site in sites {
        if location.contains(['*', '?']) && CONTENT_FOLDERS.contains(&site.lower_name().as_str()) {
            let message = format!(
                "a wildcard search path matches this folder, so the game stops with an error; move \
                 it into a folder of its own, such as {}/mymod",
                site.parent().source
            );
            survey.findings.push(Rule::BARE_CONTENT_FOLDER.at(&site.source, message));
        }
        survey.mount(site, None);
    }
}

fn skip_what_is_not_searched(survey: &mut Survey, folders: &Folders, others: &[(&str, &str)]) {
    for (ids, location) in others {
        let flag = match ids.to_ascii_lowercase() {
            ids if ids.contains("game_lv") => "; pass --low-violence",
            ids if ids.contains("game_hd") => "; pass --hd",
            _ => "",
        };
        for site in folders.expand(survey, location).unwrap_or_default() {
            if !site.is_folder || !flag.is_empty() {
                survey.pass_over(
                    site,
                    format!("it is listed as {ids}, and assets are sought in game{flag}"),
                );
            }
        }
    }
    let searched = survey.mounts.iter().map(|mount| mount.site.clone());
    let searched: Vec<Site> = searched.chain([folders.game.clone()]).collect();
    for pack in searched.iter().flat_map(Site::children).filter(is_vpk_to_mount) {
        let reason = "no search path in gameinfo.txt names it; add one, or move it into a folder \
                      that a wildcard covers, such as custom";
        survey.skip(pack, Rule::PACK_PLACE, reason);
    }
}
