//! The layout of Quake and its descendants: game folders, each with loose files and packs.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::base::{Remedy, Result};
use crate::game::search::{Location, Profile, Rule, Survey, wrong_case};

/// What players take for a pack, whether or not an engine does.
const PACK_EXTENSIONS: [&str; 5] = ["pak", "pk3", "pk4", "pk3dir", "zip"];

/// How an engine loads a game folder.
pub(super) struct PackFolders {
    pub names: PackNames,
    /// The extensions of folders that are loaded like packs.
    pub folder_extensions: &'static [&'static str],
    pub loose_wins: bool,
    pub max_packs: usize,
    pub max_mods: usize,
}

/// Which of a folder's packs are loaded. The last one loaded wins.
#[derive(Clone, Copy)]
pub(super) enum PackNames {
    /// `pak0.pak` upwards, until one is missing.
    UntilGap,
    /// Likewise, and a pack without entries counts as missing.
    UntilGapOrEmpty,
    /// Whichever of `pak0.pak` to `pak9.pak` exist.
    UpToNine,
    /// All, sorted as upper-case text.
    SortedUpper,
    /// All, sorted as lower-case text, the PAKs before the rest.
    SortedLower,
    /// The function gives them in load order, with those in no set order in one list.
    Own(fn(&mut Survey, Vec<Location>) -> Vec<Vec<Location>>),
}

impl PackFolders {
    /// Mounts the mods, the last one first, and then the base game.
    pub fn survey(&self, survey: &mut Survey) -> Result<()> {
        survey.require_named_folders()?;
        let mods = &survey.settings.mods;
        // Quake has switches of their own for its two mission packs.
        let is_mod = |name: &&PathBuf| !["hipnotic", "rogue"].iter().any(|own| name.ends_with(own));
        if mods.iter().filter(is_mod).count() > self.max_mods {
            let message = format!(
                "{} itself takes no more than {} at once, so this order holds only in a port \
                 that stacks them; flatten them with {}",
                survey.profile.title,
                if self.max_mods == 1 { "one mod" } else { "two mods" },
                Remedy::Action("convert"),
            );
            survey.findings.push(Rule::TOO_MANY_MODS.at(".", message));
        }
        let base = survey.base_name();
        let roots = survey.roots()?;
        for name in
            mods.iter().rev().map(PathBuf::as_path).filter(|name| *name != base).chain([base])
        {
            roots.iter().for_each(|root| self.mount_in(survey, root, name));
        }
        self.skip_packs_beside_the_folders(survey);
        Ok(())
    }

    /// Mounts a folder of the game's, if the engine finds it.
    pub fn mount_named(&self, survey: &mut Survey, name: impl AsRef<Path>) {
        self.mount_in(survey, &survey.root.clone(), name.as_ref());
    }

    pub fn mount_in(&self, survey: &mut Survey, root: &Location, name: &Path) {
        if let Some(folder) = survey.folder_in(root, name) {
            self.mount(survey, folder);
        }
    }

    /// Adds a folder and its packs to the end of the search order.
    pub fn mount(&self, survey: &mut Survey, folder: Location) {
        if survey.claimed.contains(&folder.path) {
            return;
        }
        let profile = survey.profile;
        let mut packs = Vec::new();
        for child in folder.children() {
            if self.is_pack(profile, &child) {
                packs.push(child);
            } else if PACK_EXTENSIONS.contains(&child.extension().as_str()) {
                survey.skip(child, Rule::PACK_NAME, self.wrong_name(profile));
            } else if folder.source != "." || survey.base_name() == Path::new(".") {
                self.skip_packs_below(survey, &child, &folder);
            }
        }
        let loaded = match self.names {
            PackNames::SortedUpper | PackNames::SortedLower => self.sorted(survey, &folder, packs),
            PackNames::Own(order) => order(survey, packs),
            _ => self.numbered(survey, packs),
        };
        if self.loose_wins {
            survey.mount(folder.clone(), Some(&folder));
        }
        loaded.into_iter().rev().for_each(|equals| survey.mount_tied(equals, &folder));
        survey.mount(folder.clone(), Some(&folder));
    }

    fn is_pack(&self, profile: &Profile, location: &Location) -> bool {
        match location.is_folder {
            true => self.folder_extensions.contains(&location.extension().as_str()),
            false => profile.format_of(location).is_some(),
        }
    }

    fn skip_packs_below(&self, survey: &mut Survey, location: &Location, home: &Location) {
        const DEEPEST: usize = 4;
        let (profile, mut level) = (survey.profile, vec![location.clone()]);
        for _ in 0..DEEPEST {
            level = level
                .iter()
                .filter(|location| location.is_folder)
                .flat_map(Location::children)
                .collect();
            let is_asset = |location: &Location| {
                profile.asset_packs.iter().any(|(extension, _)| *extension == location.extension())
            };
            for pack in level.extract_if(.., |it| self.is_pack(profile, it) && !is_asset(it)) {
                let reason = format!(
                    "the engine does not look for packs in subfolders; move it up into {}",
                    home.source
                );
                survey.skip(pack, Rule::PACK_PLACE, reason);
            }
        }
    }

    pub fn skip_packs_beside_the_folders(&self, survey: &mut Survey) {
        for child in survey.root.children() {
            if self.is_pack(survey.profile, &child) {
                let reason = format!(
                    "the engine loads packs only from game folders; move it into {} or a mod's folder",
                    survey.base_name().display()
                );
                survey.skip(child, Rule::PACK_PLACE, reason);
            }
        }
    }

    /// The N of `pakN.pak` in any letter case, if the engine would ever ask for that name.
    fn number_of(&self, pack: &Location) -> Option<u32> {
        let name = pack.lower_name();
        let digits = name.strip_prefix("pak")?.strip_suffix(".pak")?;
        let number: u32 = digits.parse().ok()?;
        let is_in_range = number <= 9 || !matches!(self.names, PackNames::UpToNine);
        (number.to_string() == digits && is_in_range).then_some(number)
    }

    fn wrong_name(&self, profile: &Profile) -> String {
        match self.names {
            PackNames::UntilGap | PackNames::UntilGapOrEmpty => {
                profile.wrong_name("pak0.pak, pak1.pak and so on", "the next free number")
            }
            PackNames::UpToNine => profile.wrong_name("pak0.pak to pak9.pak", "a free number"),
            _ => profile.wrong_extension(),
        }
    }

    /// For an engine whose packs are numbered, why it would not load one of this name.
    pub fn name_fault(&self, profile: &Profile, pack: &Location) -> Option<(Rule, String)> {
        if self.number_of(pack).is_none() {
            return Some((Rule::PACK_NAME, self.wrong_name(profile)));
        }
        (pack.name() != pack.lower_name() && !profile.ignores_case_on_disk)
            .then(|| (Rule::PACK_CASE, wrong_case(&pack.lower_name())))
    }

    /// The packs that are loaded, in load order and each in a list of its own.
    fn numbered(&self, survey: &mut Survey, packs: Vec<Location>) -> Vec<Vec<Location>> {
        let profile = survey.profile;
        let mut by_number = BTreeMap::new();
        // Backwards, a name in lower case comes before its other spellings.
        for pack in packs.into_iter().rev() {
            let Some(number) = self.number_of(&pack) else {
                survey.skip(pack, Rule::PACK_NAME, self.wrong_name(profile));
                continue;
            };
            let Entry::Vacant(place) = by_number.entry(number) else {
                let reason =
                    format!("the engine loads pak{number}.pak instead; give it a free number");
                survey.skip(pack, Rule::PACK_CASE, reason);
                continue;
            };
            if survey.is_found_as(&pack, &pack.lower_name()) {
                place.insert(pack);
            }
        }
        let (mut loaded, mut free) = (Vec::new(), 0);
        for (number, pack) in by_number {
            // The directory's length is the header's last field.
            if matches!(self.names, PackNames::UntilGapOrEmpty) && pack.holds_at(8, &[0; 4]) {
                let reason = "it has no entries, so the engine takes it for a gap in the numbers; \
                              remove it and renumber the packs after it";
                survey.skip(pack, Rule::EMPTY_PACK, reason);
                continue;
            }
            if number as usize == loaded.len() || matches!(self.names, PackNames::UpToNine) {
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
    fn sorted(
        &self,
        survey: &mut Survey,
        folder: &Location,
        mut packs: Vec<Location>,
    ) -> Vec<Vec<Location>> {
        let profile = survey.profile;
        let key = |pack: &Location| {
            let name = pack.path.file_name().unwrap_or_default().as_encoded_bytes();
            let bytes: Vec<i16> = match self.names {
                PackNames::SortedLower => {
                    name.iter().map(|c| c.to_ascii_lowercase().into()).collect()
                }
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
        if packs.len() > self.max_packs {
            let message = format!(
                "it has {} packs and {} lists only {}, whichever the disk names first; merge some \
                 with {}",
                packs.len(),
                profile.title,
                self.max_packs,
                Remedy::Action("convert")
            );
            survey.findings.push(Rule::TOO_MANY_PACKS.at(&folder.source, message));
        }
        warn_of_numbers_out_of_order(survey, &packs);
        let classes: Vec<Vec<Location>> =
            packs.chunk_by(|a, b| key(a) == key(b)).map(Vec::from).collect();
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
}

pub(super) fn warn_of_numbers_out_of_order(survey: &mut Survey, packs: &[Location]) {
    let mut previous: HashMap<(String, String), (u64, &Location)> = HashMap::new();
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
