//! Starbound: every pak and folder in the asset directories, ordered by its metadata.
//!
//! The rules are those of `StarRoot.cpp` and `StarAssets.cpp` in OpenStarbound's first commit.

mod order;
mod patches;

pub(in crate::game) use patches::idle_patches;
use serde::Deserialize;

use super::{Profile, Repeats, contains};
use crate::archive::Archive;
use crate::base::{Error, ErrorKind, Result};
use crate::formats::starbound::metadata_of;
use crate::game::survey::{Site, Survey};
use crate::game::{Finding, Rule};

pub(super) static STARBOUND: Profile = Profile {
    id: "starbound",
    title: "Starbound",
    base: "assets",
    packs: &[("pak", "starbound-pak")],
    ignores_case_on_disk: true,
    repeats: Repeats::Undefined,
    drops_root: true,
    ends_at_2_gib: false,
    is_game: |_, root| {
        let has = |path: &str| root.reach(path).is_some();
        has("assets/packed.pak") || (has("assets") && has("mods"))
    },
    landmarks: "_metadata .metadata items objects interface recipes monsters npcs species scripts \
                tiles biomes dungeons quests sfx music player.config player.config.patch",
    between_folders: "sources load by rising priority, each after those it requires or includes, \
                      and the last one wins",
    refuses: |name| {
        let has_odd_part = ["//", "./", ":", "?"].iter().any(|odd| contains(name, odd));
        (has_odd_part || name.ends_with(b"/"))
            .then_some("the game cannot ask for a path with // ./ : or ? in it")
    },
    survey,
    settle: order::settle,
    add_patches: patches::add_patches,
    is_cumulative: patches::is_patch,
    ..Profile::PLAIN
};

#[derive(Default, Deserialize)]
pub(in crate::game) struct Metadata {
    name: Option<String>,
    priority: Option<f64>,
    requires: Option<Vec<String>>,
    includes: Option<Vec<String>>,
}

impl Metadata {
    pub fn of(archive: &Archive) -> Result<Self> {
        let Some(json) = metadata_of(archive)? else { return Ok(Self::default()) };
        serde_json::from_str(&json).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Error::damaged(format!("the metadata has an {cause}"))
                .advise("name is a string, priority a number, requires and includes lists of names")
                .in_file(archive.label())
        })
    }

    fn priority(&self) -> f64 {
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        self.priority.unwrap_or(0.0) + 0.0
    }
}

/// Mounts the sources in the order that the game finds them. `settle` sorts them.
fn survey(survey: &mut Survey) -> Result<()> {
    let (root, base) = (survey.root.clone(), survey.base_name());
    if survey.launch.base.is_some() {
        survey.require_folder(base, "--base takes the folder that stands for assets")?;
    }
    let mut directories: Vec<Site> =
        root.reach(base).into_iter().chain(root.reach("mods")).collect();
    if directories.is_empty() {
        directories.push(root);
    }
    for site in directories.iter().flat_map(Site::children) {
        let is_packed = ["pak", "modpak", "zip", "7z", "rar"].contains(&site.extension().as_str());
        if !site.is_folder && !is_packed {
            continue;
        }
        match skipped_name(&site) {
            Some((rule, reason)) => survey.skip(site, rule, reason),
            None => {
                for pack in site.children().into_iter().filter(|child| child.extension() == "pak") {
                    let reason = "the game looks only one level deep; move it up into mods";
                    survey.skip(pack, Rule::PACK_PLACE, reason);
                }
                survey.mount(site, None);
            }
        }
    }
    for name in &survey.launch.mods {
        let site = survey.root.reach(name).or_else(|| survey.root.reach("mods")?.reach(name));
        let missing = || {
            Error::new(ErrorKind::NotFound, format!("there is no mod \"{}\"", name.display()))
                .advise("--mod takes a further pak or folder, such as a Workshop item")
        };
        survey.mount(site.ok_or_else(missing)?, None);
    }
    Ok(())
}

/// Whether a folder with these children holds mods. One alone may be a mod with a wrong root.
pub(in crate::game) fn holds_mods(children: &[Site]) -> bool {
    let is_mod = |child: &&Site| {
        ["_metadata", ".metadata"].iter().any(|name| child.child_in_any_case(name).is_some())
    };
    children.iter().any(|child| child.lower_name() == "mods")
        || children.iter().filter(is_mod).count() > 1
}

/// Why the game takes something in an asset directory for no source.
pub(in crate::game) fn skipped_name(site: &Site) -> Option<(Rule, &'static str)> {
    if site.name().starts_with(['.', '_']) {
        Some((Rule::PACK_NAME, "the game skips names that start with . or _; rename it"))
    } else if site.is_folder || site.name().ends_with(".pak") {
        None
    } else if site.extension() == "pak" {
        Some((Rule::PACK_CASE, "the game loads only .pak in lower case; rename it"))
    } else {
        Some((Rule::PACK_NAME, "the game loads only folders and .pak files; unpack or rename it"))
    }
}

pub(in crate::game) fn bad_metadata(source: &str, error: &Error) -> Finding {
    Rule::BAD_METADATA.at(source, format!("the game does not start with this mod: {error}"))
}
