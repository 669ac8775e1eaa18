//! Checks on a pack as a whole: its name, format, size and root.

use std::collections::BTreeMap;

use super::{Check, Rule};
use crate::archive::Archive;
use crate::base::Name;
use crate::formats::zip::uses_zip64;
use crate::game::Launch;
use crate::game::profiles::{Excess, PackNames, Profile, pack_folder, starbound};
use crate::game::survey::{Site, wrong_case};

pub(in crate::game) const EMPTY_PACK: &str =
    "it has no entries, so the engine skips it; remove it and renumber the packs after it";

/// Why the engine cannot read a pack that it takes to be in the format `expected`.
pub(in crate::game) fn wrong_format(
    profile: &Profile,
    expected: Option<&str>,
    archive: &Archive,
) -> Option<String> {
    let found = archive.format()?;
    let is_known = || profile.packs.iter().any(|(_, format)| *format == found.id());
    if expected.map_or_else(is_known, |expected| expected == found.id()) {
        return None;
    }
    let expected = expected.unwrap_or(profile.packs[0].1);
    Some(format!(
        "it is in the {} format where {} reads {expected}, so it cannot be loaded; run `pakkit \
         convert` with --format {expected}",
        found.id(),
        profile.title
    ))
}

pub(in crate::game) fn too_many_entries(
    launch: &Launch,
    archive: &Archive,
) -> Option<(Excess, String)> {
    /// The DOS game's limit on a PWAD, as Chocolate Doom imitates it.
    const VANILLA_LUMPS: usize = 4046;
    let profile = launch.engine.0;
    let is_pwad = profile.has_lumps && !super::lumps::is_iwad(archive);
    let is_zip = archive.format().is_some_and(|format| format.id() == "zip");
    let (most, excess) = match profile.max_entries {
        None if is_pwad && launch.is_vanilla => (VANILLA_LUMPS, Excess::Fatal),
        // Without Zip64, the count has 16 bits.
        _ if is_zip || profile.packs[0].1 == "zip" => (u16::MAX.into(), Excess::Skipped),
        limit => limit?,
    };
    let count = archive.entries().len();
    let outcome = match excess {
        Excess::Fatal => "the game stops with an error",
        Excess::Skipped => "the pack is not loaded",
    };
    let title = profile.title;
    (count > most).then(|| {
        (excess, format!("it has {count} entries and {title} takes {most}, so {outcome}; split it"))
    })
}

impl Check<'_> {
    /// What a game's survey would find out, for a pack that is not in a game.
    pub(super) fn pack_by_itself(&mut self, site: &Site) {
        if let Some((_, message)) = too_many_entries(self.launch, self.archive) {
            self.report(Rule::TOO_MANY_ENTRIES, message);
        }
        if self.profile.skips_empty_packs && self.archive.entries().is_empty() {
            self.report(Rule::EMPTY_PACK, EMPTY_PACK);
        }
        if self.archive.format().is_none() {
            return;
        }
        let site = Site::outside(site.path.file_name().unwrap_or_default().as_ref());
        let site = Site { is_folder: false, ..site };
        if let Some(message) =
            wrong_format(self.profile, self.profile.format_of(&site), self.archive)
        {
            return self.report(Rule::PACK_FORMAT, message);
        }
        let is_numbered =
            matches!(self.profile.pack_names, PackNames::UntilGap | PackNames::UpToNine);
        let fault = if self.profile.id == "starbound" {
            starbound::skipped_name(&site).map(|(rule, message)| (rule, message.into()))
        } else if self.profile.format_of(&site).is_none()
            || (is_numbered && pack_folder::number_of(self.profile, &site).is_none())
        {
            Some((Rule::PACK_NAME, pack_folder::wrong_name(self.profile)))
        } else {
            (is_numbered && site.name() != site.lower_name())
                .then(|| (Rule::PACK_CASE, wrong_case(&site.lower_name())))
        };
        // Outside a game, the pack may yet get its final name.
        self.findings.extend(fault.map(|(rule, message)| rule.at(self.source, message).softened()));
    }

    pub(super) fn damage(&mut self) {
        let broken = self.archive.entries().iter().filter_map(|entry| entry.problem());
        for problem in self.archive.problems().iter().chain(broken) {
            let is_feature = problem.kind() == crate::base::ErrorKind::Unsupported && self.is_zip();
            let rule = if is_feature { Rule::ZIP_FEATURE } else { Rule::DAMAGED };
            self.report(rule, format!("the engine cannot read this either: {problem}"));
        }
    }

    fn is_zip(&self) -> bool {
        self.archive.format().is_some_and(|format| format.id() == "zip")
    }

    /// Whether the files are, or will be, in a PAK.
    pub(super) fn is_pak(&self) -> bool {
        let is_only_choice = || matches!(self.profile.packs, [(_, "quake-pak")]);
        let format = self.archive.format();
        self.is_packed && format.map_or_else(is_only_choice, |format| format.id() == "quake-pak")
    }

    pub(super) fn size(&mut self) {
        if !self.profile.ends_at_2_gib {
            return;
        }
        let size = match self.archive.index().source.len() {
            0 if self.is_pak() => {
                self.archive.total_size() + 64 * self.archive.entries().len() as u64
            }
            0 if self.profile.has_lumps => self.archive.total_size(),
            size => size,
        };
        if size > i32::MAX as u64 {
            let message = format!(
                "it takes {size} bytes, and the engine's offsets end at 2 GiB, so what lies beyond \
                 cannot be read; split it"
            );
            self.report(Rule::TOO_LARGE, message);
        }
    }

    pub(super) fn zip_features(&mut self) {
        if !self.is_zip() || !self.profile.packs.iter().any(|(_, format)| *format == "zip") {
            return;
        }
        let title = self.profile.title;
        if uses_zip64(self.archive) {
            let message = format!(
                "it uses Zip64, which {title} cannot read; repack it with `pakkit convert`, split \
                 if it is over 2 GiB or 65,535 entries"
            );
            self.report(Rule::ZIP_FEATURE, message);
        }
        for entry in self.archive.entries().iter().filter(|entry| entry.problem().is_none()) {
            if let Some(method) = entry.compression().filter(|method| *method != "deflate") {
                let message = format!(
                    "it is compressed with {method}, and {title} reads only stored and deflated \
                     entries; repack it with deflate"
                );
                self.report_entry(Rule::ZIP_FEATURE, &entry.name, message);
            }
        }
    }

    /// Finds a mod that was packed from one folder too high.
    pub(super) fn root(&mut self) {
        let is_landmark = |step: &[u8]| {
            self.profile.landmarks.split(' ').any(|own| step.eq_ignore_ascii_case(own.as_bytes()))
        };
        // For each top folder, a file in it that would be in its place without the extra folders.
        let mut tops: BTreeMap<&[u8], Option<(&Name, usize)>> = BTreeMap::new();
        for entry in self.archive.entries() {
            let name = entry.name.as_bytes();
            let mut steps = name.split(|byte| b"/\\".contains(byte));
            let top = steps.next().unwrap_or_default();
            let is_metadata = top.ends_with(b"metadata");
            if is_landmark(top) && !is_metadata {
                return;
            }
            if top.len() == name.len() || matches!(top, b"" | b"." | b"__MACOSX") {
                if is_metadata {
                    return;
                }
                continue;
            }
            let mut extra = top.len() + 1;
            let landmark = steps.take(2).find(|step| {
                extra += if is_landmark(step) { 0 } else { step.len() + 1 };
                is_landmark(step)
            });
            let example = tops.entry(top).or_default();
            *example = example.or(landmark.map(|_| (&entry.name, extra)));
        }
        let (1, Some(Some((name, extra)))) = (tops.len(), tops.into_values().next()) else {
            return;
        };
        let (folder, wanted) = name.as_bytes().split_at(extra);
        let (folder, wanted) = (Name::from(folder), Name::from(wanted));
        let mend = match self.is_packed {
            true => format!("pack the contents of {folder}, not the folder itself"),
            false => format!("move the contents of {folder} up"),
        };
        let message = format!(
            "everything sits under {folder}, so the engine asks for {wanted} and does not find \
             {name}; {mend}"
        );
        self.report(Rule::WRONG_ROOT, message);
    }
}
