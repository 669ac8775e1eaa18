//! Checks on a pack as a whole: its format, size and root.

use std::collections::BTreeMap;

use super::Check;
use crate::archive::Archive;
use crate::base::{Name, Remedy};
use crate::formats::zip::{ends_in_zip64, uses_zip64};
use crate::game::search::{Excess, Location, Profile, Rule};

/// What an engine has against a pack that it has opened.
pub(crate) struct Obstacle {
    pub rule: Rule,
    pub reason: String,
    /// Whether the engine goes on without the pack.
    pub is_skipped: bool,
}

impl Obstacle {
    pub fn skipped(rule: Rule, reason: impl Into<String>) -> Self {
        Self { rule, reason: reason.into(), is_skipped: true }
    }

    /// For an engine that goes on without a ZIP whose directory it cannot find.
    pub fn zip64(archive: &Archive) -> Option<Self> {
        (is_zip(archive) && ends_in_zip64(archive))
            .then(|| Self::skipped(Rule::ZIP_FEATURE, zip64_fault()))
    }

    pub fn over_limit(
        archive: &Archive,
        engine: &str,
        most: usize,
        excess: Excess,
    ) -> Option<Self> {
        let count = archive.entries().len();
        let (is_skipped, outcome) = match excess {
            Excess::Fatal => (false, "the game stops with an error"),
            Excess::Skipped => (true, "the pack is not loaded"),
        };
        let reason =
            format!("it has {count} entries and {engine} takes {most}, so {outcome}; split it");
        (count > most).then_some(Self { rule: Rule::TOO_MANY_ENTRIES, reason, is_skipped })
    }
}

fn is_zip(archive: &Archive) -> bool {
    archive.format().is_some_and(|format| format.id() == "zip")
}

fn zip64_fault() -> String {
    format!(
        "it uses Zip64, which the engine cannot read; repack it with {}, split if it is over 2 GiB \
         or 65,535 entries",
        Remedy::Action("convert")
    )
}

/// The entries of a ZIP that pakkit can decompress and the engine cannot, each with the reason.
pub(crate) fn undecodable<'a>(
    profile: &'a Profile,
    archive: &'a Archive,
) -> impl Iterator<Item = (&'a Name, String)> {
    let entries = if is_zip(archive) { archive.entries() } else { &[] };
    entries.iter().filter(|entry| entry.problem().is_none()).filter_map(|entry| {
        let method = entry.compression().filter(|method| !profile.zip.methods.contains(method))?;
        let title = profile.title;
        let reason = format!(
            "it is compressed with {method}, which {title} cannot read; repack it with deflate"
        );
        Some((&entry.name, reason))
    })
}

/// Why the engine cannot read a pack, if it reads each extension as in `formats`.
pub(crate) fn wrong_format(
    profile: &Profile,
    formats: &[(&str, &str)],
    name: &Location,
    archive: &Archive,
) -> Option<String> {
    let (found, extension) = (archive.format()?, name.extension());
    let is_known = formats.iter().any(|(own, _)| *own == extension);
    let mut expected = formats.iter().filter(|(own, _)| !is_known || *own == extension);
    if expected.clone().any(|(_, format)| *format == found.id()) {
        return None;
    }
    let (_, expected) = expected.next()?;
    Some(format!(
        "it is in the {} format where {} reads {expected}, so it cannot be loaded; run {} with {} \
         {expected}",
        found.id(),
        profile.title,
        Remedy::Action("convert"),
        Remedy::Setting("format"),
    ))
}

pub(crate) fn too_many_entries(profile: &Profile, archive: &Archive) -> Option<Obstacle> {
    let (most, excess) = match is_zip(archive) || profile.packs[0].1 == "zip" {
        true if profile.zip.has_zip64 => return None,
        // Without Zip64, the count has 16 bits.
        true => (u16::MAX.into(), Excess::Skipped),
        false => profile.max_entries?,
    };
    Obstacle::over_limit(archive, profile.title, most, excess)
}

impl Check<'_> {
    /// What keeps the engine from reading the bytes.
    pub fn storage(&mut self) {
        self.damage();
        self.lfs_pointers();
        if self.is_packed {
            self.size();
            self.zip_features();
        }
    }

    pub fn damage(&mut self) {
        let broken = self.archive.entries().iter().filter_map(|entry| entry.problem());
        for problem in self.archive.problems().iter().chain(broken) {
            let is_feature = problem.kind() == crate::base::ErrorKind::Unsupported && self.is_zip();
            let rule = if is_feature { Rule::ZIP_FEATURE } else { Rule::DAMAGED };
            self.report(rule, format!("the engine cannot read this either: {problem}"));
        }
    }

    /// A clone made without Git LFS has a few lines of text in place of each large file.
    fn lfs_pointers(&mut self) {
        let message = "this is a Git LFS pointer, not the file itself; run git lfs pull";
        for (index, entry) in self.archive.entries().iter().enumerate() {
            let has_that_size = (120..=200).contains(&entry.size);
            if has_that_size && self.begins_with(index, b"version https://git-lfs.") {
                self.report_entry(Rule::LFS_POINTER, &entry.name, message);
            }
        }
    }

    fn is_zip(&self) -> bool {
        is_zip(self.archive)
    }

    /// Whether the files are, or will be, in a PAK.
    pub(super) fn is_pak(&self) -> bool {
        let is_only_choice = || matches!(self.profile.packs, [(_, "quake-pak")]);
        let format = self.archive.format();
        self.is_packed && format.map_or_else(is_only_choice, |format| format.id() == "quake-pak")
    }

    fn size(&mut self) {
        if !self.profile.ends_at_2_gib || (self.is_zip() && self.profile.zip.has_zip64) {
            return;
        }
        let size = match self.archive.index().source.len() {
            0 if self.is_pak() => {
                self.archive.total_size() + 64 * self.archive.entries().len() as u64
            }
            0 if !self.profile.reads("zip") => self.archive.total_size(),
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

    fn zip_features(&mut self) {
        if !self.is_zip() || !self.profile.reads("zip") {
            return;
        }
        if !self.profile.zip.has_zip64 && uses_zip64(self.archive) {
            self.report(Rule::ZIP_FEATURE, zip64_fault());
        }
        for (name, reason) in undecodable(self.profile, self.archive) {
            self.report_entry(Rule::ZIP_FEATURE, name, reason);
        }
    }

    /// Finds a mod that was packed from one folder too high.
    pub fn root(&mut self) {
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
