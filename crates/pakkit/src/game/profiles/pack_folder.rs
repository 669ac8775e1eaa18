//! One game folder of an engine of the Quake family: its loose files and the packs in it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{PackNames, Profile};
use crate::game::Rule;
use crate::game::layer::Tie;
use crate::game::survey::{Site, Survey};

/// What players take for a pack, whether or not an engine does.
const PACK_EXTENSIONS: [&str; 5] = ["pak", "pk3", "pk4", "pk3dir", "zip"];

/// Adds a folder and its packs to the end of the search order.
pub(super) fn mount(survey: &mut Survey, folder: Site) {
    if survey.claimed.contains(&folder.path) {
        return;
    }
    let profile = survey.profile();
    let mut packs = Vec::new();
    for child in folder.children() {
        if is_pack(profile, &child) {
            packs.push(child);
        } else if PACK_EXTENSIONS.contains(&child.extension().as_str()) {
            survey.skip(child, Rule::PACK_NAME, wrong_name(profile));
        } else if folder.source != "." || survey.base_name() == Path::new(".") {
            skip_packs_below(survey, &child, &folder);
        }
    }
    let loaded = match profile.pack_names {
        PackNames::UntilGap | PackNames::UpToNine => numbered(survey, packs),
        _ => sorted(survey, &folder, packs),
    };
    if profile.loose_wins {
        survey.mount(folder.clone(), Some(&folder));
    }
    for equals in loaded.into_iter().rev() {
        let class = survey.mounts.len();
        equals.into_iter().rev().for_each(|pack| survey.mount(pack, Some(&folder)));
        if let tied @ [_, _, ..] = &mut survey.mounts[class..] {
            for (at, mount) in tied.iter_mut().enumerate() {
                mount.tie = Some(Tie { class, turns: BTreeMap::from([(at, 0)]) });
            }
        }
    }
    survey.mount(folder.clone(), Some(&folder));
}

fn is_pack(profile: &Profile, site: &Site) -> bool {
    match site.is_folder {
        true => profile.pack_folders.contains(&site.extension().as_str()),
        false => profile.format_of(site).is_some(),
    }
}

fn skip_packs_below(survey: &mut Survey, site: &Site, home: &Site) {
    const DEEPEST: usize = 4;
    let mut level = vec![site.clone()];
    for _ in 0..DEEPEST {
        level = level.iter().filter(|site| site.is_folder).flat_map(Site::children).collect();
        for pack in level.extract_if(.., |site| is_pack(survey.launch.engine.0, site)) {
            let reason = format!(
                "the engine does not look for packs in subfolders; move it up into {}",
                home.source
            );
            survey.skip(pack, Rule::PACK_PLACE, reason);
        }
    }
}

pub(super) fn skip_packs_beside_the_folders(survey: &mut Survey) {
    for child in survey.root.children() {
        if is_pack(survey.profile(), &child) {
            let reason = format!(
                "the engine loads packs only from game folders; move it into {} or a mod's folder",
                survey.base_name().display()
            );
            survey.skip(child, Rule::PACK_PLACE, reason);
        }
    }
}

/// The N of `pakN.pak` in any letter case, if the engine would ever ask for that name.
pub(in crate::game) fn number_of(profile: &Profile, pack: &Site) -> Option<u32> {
    let name = pack.lower_name();
    let digits = name.strip_prefix("pak")?.strip_suffix(".pak")?;
    let number: u32 = digits.parse().ok()?;
    let is_in_range = number <= 9 || profile.pack_names != PackNames::UpToNine;
    (number.to_string() == digits && is_in_range).then_some(number)
}

pub(in crate::game) fn wrong_name(profile: &Profile) -> String {
    let extensions: Vec<&str> = profile.packs.iter().map(|(extension, _)| *extension).collect();
    let (names, mend) = match profile.pack_names {
        PackNames::UntilGap => ("pak0.pak, pak1.pak and so on".into(), "the next free number"),
        PackNames::UpToNine => ("pak0.pak to pak9.pak".into(), "a free number"),
        _ => (format!("files that end in .{}", extensions.join(" or .")), "that ending"),
    };
    format!(
        "{} loads only {names}, so this name is never loaded; give it {mend}, with `pakkit convert` \
         if its format differs",
        profile.title
    )
}

pub(in crate::game) fn is_players_own(name: &[u8]) -> bool {
    ["autoexec.cfg", "q3config.cfg"].iter().any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
}

/// The packs that are loaded, in load order and each in a list of its own.
fn numbered(survey: &mut Survey, packs: Vec<Site>) -> Vec<Vec<Site>> {
    let profile = survey.profile();
    let mut by_number = BTreeMap::new();
    // Backwards, a name in lower case comes before its other spellings.
    for pack in packs.into_iter().rev() {
        let Some(number) = number_of(profile, &pack) else {
            survey.skip(pack, Rule::PACK_NAME, wrong_name(profile));
            continue;
        };
        let Entry::Vacant(place) = by_number.entry(number) else {
            let reason = format!("the engine loads pak{number}.pak instead; give it a free number");
            survey.skip(pack, Rule::PACK_CASE, reason);
            continue;
        };
        if survey.is_found_as(&pack, &pack.lower_name()) {
            place.insert(pack);
        }
    }
    let (mut loaded, mut free) = (Vec::new(), 0);
    for (number, pack) in by_number {
        if number as usize == loaded.len() || profile.pack_names == PackNames::UpToNine {
            loaded.push(vec![pack]);
        } else {
            let reason = format!(
                "{} stops at the first gap in the numbers, and pak{}.pak is missing, so this is \
                 never loaded; rename it to pak{free}.pak",
                profile.title,
                loaded.len()
            );
            survey.skip(pack, Rule::PACK_GAP, reason);
        }
        free += 1;
    }
    loaded
}

/// The packs in load order, with those that sort as equal in one list.
fn sorted(survey: &mut Survey, folder: &Site, mut packs: Vec<Site>) -> Vec<Vec<Site>> {
    let profile = survey.profile();
    let key = |pack: &Site| {
        let name = pack.path.file_name().unwrap_or_default().as_encoded_bytes();
        let bytes: Vec<i16> = match profile.pack_names {
            PackNames::SortedLower => name.iter().map(|c| c.to_ascii_lowercase().into()).collect(),
            // Quake 3 compares signed chars and the closing NUL, so non-ASCII bytes come first.
            _ => name
                .iter()
                .chain([&0])
                .map(|c| c.to_ascii_uppercase().cast_signed().into())
                .collect(),
        };
        (pack.extension() != "pak", bytes)
    };
    packs.sort_by_cached_key(key);
    if packs.len() > profile.max_packs {
        let message = format!(
            "it has {} packs and {} lists only {}, whichever the disk names first; merge some with \
             `pakkit convert`",
            packs.len(),
            profile.title,
            profile.max_packs
        );
        survey.findings.push(Rule::TOO_MANY_PACKS.at(&folder.source, message));
    }
    warn_of_numbers_out_of_order(survey, &packs);
    let classes: Vec<Vec<Site>> = packs.chunk_by(|a, b| key(a) == key(b)).map(Vec::from).collect();
    for pair in classes.iter().flat_map(|class| class.windows(2)) {
        let message = format!(
            "its name differs from {} only in letter case, so which of them counts is undefined; \
             rename one",
            pair[0].name()
        );
        survey.findings.push(Rule::PACK_ORDER.at(&pair[1].source, message));
    }
    classes
}

fn warn_of_numbers_out_of_order(survey: &mut Survey, packs: &[Site]) {
    let mut previous: HashMap<(String, String), (u64, &Site)> = HashMap::new();
    for pack in packs {
        let name = pack.lower_name();
        let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
        let series = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let Ok(number) = stem[series.len()..].parse() else { continue };
        let highest = previous.entry((series.into(), pack.extension())).or_insert((number, pack));
        if number >= highest.0 {
            *highest = (number, pack);
            continue;
        }
        let (lower, higher) = (pack.name(), highest.1.name());
        let message = format!(
            "{lower} wins over {higher}, because packs are sorted as text, not by number; pad the \
             numbers with zeros to one length"
        );
        survey.findings.push(Rule::PACK_ORDER.at(&pack.source, message));
    }
}
