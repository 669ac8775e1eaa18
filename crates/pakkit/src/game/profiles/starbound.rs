//! Starbound: every pak and folder in the asset directories, ordered by its metadata.
//!
//! The rules are those of `StarRoot.cpp` and `StarAssets.cpp` in OpenStarbound's first commit.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;

use super::{Profile, Repeats, contains};
use crate::archive::Archive;
use crate::error::{Error, ErrorKind, Result};
use crate::formats::starbound::metadata_of;
use crate::game::contest::{Contest, Spot};
use crate::game::layer::{Layer, Tie, Unloaded};
use crate::game::survey::{Site, Survey};
use crate::game::{Candidate, Finding, Game, Resolution, Rule};

pub(super) static STARBOUND: Profile = Profile {
    id: "starbound",
    title: "Starbound",
    base: "assets",
    packs: &[("pak", "starbound-pak")],
    ignores_case_on_disk: true,
    repeats: Repeats::Undefined,
    drops_root: true,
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
    settle,
    add_patches,
    is_cumulative: is_patch,
    ..Profile::PLAIN
};

const PATCH: &str = ".patch";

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
    let mods =
        survey.root.reach("mods").filter(|_| survey.base_name() != std::path::Path::new("."));
    if mods.is_none() {
        survey.require_folder(survey.base_name(), "name the folder that holds assets and mods")?;
    }
    let directories = survey.root.reach(survey.base_name()).into_iter().chain(mods);
    for site in directories.flat_map(|directory| directory.children()) {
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

/// Whether the game leaves this file of an unpacked mod out.
fn is_filtered(name: &[u8]) -> bool {
    const ENDINGS: [&str; 8] =
        ["thumbs.db", ".bak", ".tmp", ".zip", ".orig", ".fail", ".psd", ".tmx"];
    let name = name.to_ascii_lowercase();
    name == b"_metadata"
        || name.split(|byte| *byte == b'/').any(|part| matches!(part, [b'.' | b'~', ..]))
        || ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes()))
}

fn settle(game: &mut Game) {
    let mut sources = Vec::new();
    for mut layer in std::mem::take(&mut game.layers) {
        let metadata = Metadata::of(&layer.archive).unwrap_or_else(|error| {
            game.findings.push(bad_metadata(&layer.site.source, &error));
            Metadata::default()
        });
        layer.note = Some(format!("priority {}", metadata.priority()));
        for (index, entry) in layer.archive.entries().iter().enumerate() {
            if layer.site.is_folder && is_filtered(entry.name.as_bytes()) {
                layer.unseen.insert(index, "the game leaves such files out of an unpacked mod");
            }
        }
        sources.push((layer, metadata));
    }
    drop_namesakes(game, &mut sources);
    sources.sort_by(|(_, a), (_, b)| a.priority().total_cmp(&b.priority()));
    let needs = dependencies(game, &sources);
    let (order, ties) = load_order(game, &sources, &needs);
    let mut layers: Vec<Option<Layer>> =
        sources.into_iter().map(|(layer, _)| Some(layer)).collect();
    let take = |at: usize| Some(Layer { tie: ties[at].clone(), ..layers[at].take()? });
    game.layers = order.into_iter().rev().filter_map(take).collect();
}

pub(in crate::game) fn bad_metadata(source: &str, error: &Error) -> Finding {
    Rule::BAD_METADATA.at(source, format!("the game does not start with this mod: {error}"))
}

/// Of sources with one name the highest priority stays, and among equals the one found last.
fn drop_namesakes(game: &mut Game, sources: &mut Vec<(Layer, Metadata)>) {
    let mut best: HashMap<String, (f64, String)> = HashMap::new();
    for (layer, metadata) in &*sources {
        let Some(name) = &metadata.name else { continue };
        if best.get(name).is_none_or(|(priority, _)| metadata.priority() >= *priority) {
            best.insert(name.clone(), (metadata.priority(), layer.site.source.clone()));
        }
    }
    sources.retain(|(layer, metadata)| {
        let Some((name, (_, kept))) = metadata.name.as_ref().and_then(|n| best.get_key_value(n))
        else {
            return true;
        };
        if *kept != layer.site.source {
            let reason = format!(
                "{kept} is also named \"{name}\" and is loaded instead; remove one of them"
            );
            game.unloaded.push(Unloaded::new(
                layer.site.clone(),
                Some(Rule::DUPLICATE_MOD),
                reason,
            ));
        }
        *kept == layer.site.source
    });
}

/// For each source, those that are loaded before it.
fn dependencies(game: &mut Game, sources: &[(Layer, Metadata)]) -> Vec<Vec<usize>> {
    let named =
        sources.iter().enumerate().filter_map(|(at, (_, own))| Some((own.name.as_ref()?, at)));
    let by_name: HashMap<&String, usize> = named.collect();
    let needs_of = |(layer, metadata): &(Layer, Metadata)| {
        let requires = metadata.requires.iter().flatten();
        for name in requires.clone().filter(|name| !by_name.contains_key(name)) {
            let message = format!(
                "it requires \"{name}\", which is not installed, so the game does not start; \
                 install that mod, or list it under includes if it is optional"
            );
            game.findings.push(Rule::MISSING_DEPENDENCY.at(&layer.site.source, message));
        }
        let names = metadata.includes.iter().flatten().chain(requires);
        names.filter_map(|name| by_name.get(name).copied()).collect()
    };
    sources.iter().map(needs_of).collect()
}

/// The sources in one order that the game may load them in, and what all such orders share.
///
/// The game's sort is unstable, so any source of a priority may be the first to be walked.
fn load_order(
    game: &mut Game,
    sources: &[(Layer, Metadata)],
    needs: &[Vec<usize>],
) -> (Vec<usize>, Vec<Option<Tie>>) {
    let (mut order, mut ties) = (Vec::new(), vec![None::<Tie>; sources.len()]);
    let (mut class, mut in_cycles) = (0, HashSet::new());
    for root in 0..sources.len() {
        if sources[root].1.priority() != sources[class].1.priority() {
            class = root;
        }
        let is_loaded = |at: usize| ties[at].as_ref().is_some_and(|tie| tie.class != class);
        let (walked, cycle) = walk(root, needs, is_loaded);
        for (turn, at) in walked.into_iter().enumerate() {
            let tie = ties[at].get_or_insert_with(|| {
                order.push(at);
                Tie { class, turns: BTreeMap::new() }
            });
            tie.turns.insert(root, turn);
        }
        if let Some((from, to)) =
            cycle.filter(|(from, to)| in_cycles.insert(*from) & in_cycles.insert(*to))
        {
            let message = format!(
                "it and {} depend on each other, so the game does not start; remove one of the \
                 names from requires or includes",
                sources[to].0.site.source
            );
            game.findings.push(Rule::DEPENDENCY_CYCLE.at(&sources[from].0.site.source, message));
        }
    }
    (order, ties)
}

/// `root` after all that it needs, depth first, and the link that closes a cycle if there is one.
fn walk(
    root: usize,
    needs: &[Vec<usize>],
    is_loaded: impl Fn(usize) -> bool,
) -> (Vec<usize>, Option<(usize, usize)>) {
    let (mut walked, mut cycle) = (Vec::new(), None);
    let mut is_done = HashMap::from([(root, false)]);
    let mut path = if is_loaded(root) { Vec::new() } else { vec![(root, needs[root].iter())] };
    while let Some((at, rest)) = path.last_mut() {
        let at = *at;
        match rest.find(|next| !is_loaded(**next)).map(|next| (*next, is_done.get(next))) {
            None => {
                is_done.insert(at, true);
                walked.push(at);
                path.pop();
            }
            Some((next, None)) => {
                is_done.insert(next, false);
                path.push((next, needs[next].iter()));
            }
            Some((next, Some(false))) => cycle = cycle.or(Some((at, next))),
            Some((_, Some(true))) => {}
        }
    }
    (walked, cycle)
}

fn is_patch(name: &[u8]) -> bool {
    name.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(PATCH.as_bytes()))
}

/// A patch attaches only to an asset that is known by the time it is met.
fn add_patches(game: &Game, request: &[u8], copies: &[Spot], resolution: &mut Resolution) {
    if is_patch(request) && copies.len() > 1 {
        resolution.reason = "patches do not hide each other: ask for the patched file to see all \
                             that apply"
            .into();
    }
    let patches = game.matches(&[request, PATCH.as_bytes()].concat()).found;
    for (turn, patch) in patches.iter().enumerate().rev() {
        let follows = |other: &Spot| surely_loads_after(game, patch, other);
        let with = |reason: Option<&str>| Candidate {
            reason: reason.map(String::from),
            ..game.candidate(*patch)
        };
        if copies.iter().all(|copy| surely_loads_after(game, copy, patch)) {
            let reason = "this patch does nothing, as no source before it has the file";
            resolution.ignored.push(with(Some(reason)));
        } else if !copies.iter().any(follows) {
            let reason = "undefined: it applies only if the game happens to meet the file first";
            resolution.patches.push(with(Some(reason)));
        } else {
            let is_tied = patches.get(turn + 1).is_some_and(|before| !follows(before));
            let reason = "undefined: it may also be applied before the patch above";
            resolution.patches.push(with(is_tied.then_some(reason)));
        }
    }
}

/// The patches that no source before them has a file for.
pub(in crate::game) fn idle_patches(game: &Game, contests: &[Contest]) -> Vec<Finding> {
    let key = |contest: &Contest| game.request_for(contest.spots[0]).to_ascii_lowercase();
    let patches = contests.iter().filter(|contest| game.is_cumulative(contest));
    let mut patches = patches.peekable();
    if patches.peek().is_none() {
        return Vec::new();
    }
    let by_path: HashMap<Vec<u8>, &Contest> = contests.iter().map(|it| (key(it), it)).collect();
    let mut findings = Vec::new();
    for contest in patches {
        let name = key(contest);
        let copies = by_path.get(&name[..name.len() - PATCH.len()]).map_or(&[][..], |it| &it.spots);
        for patch in &contest.spots {
            if copies.iter().all(|copy| surely_loads_after(game, copy, patch)) {
                let message = "no source before this one has the file, so the patch does nothing; \
                               check the path, or list that file's mod under includes";
                let finding = Rule::IDLE_PATCH.at(&game.layers[patch.layer].site.source, message);
                findings.push(finding.about(&game.entry(*patch).name));
            }
        }
    }
    findings
}

fn surely_loads_after(game: &Game, late: &Spot, early: &Spot) -> bool {
    late.layer < early.layer && game.layers[late.layer].surely_beats(&game.layers[early.layer])
}
