//! Choosing among the registered formats: by id, by file name and by content.

use std::path::Path;

use super::REGISTRY;
use crate::archive::{Archive, Format, Probe};
use crate::base::{AtPath, Error, Match, Remedy, Result};

impl Format {
    /// Every format in this build.
    pub fn all() -> impl Iterator<Item = Self> {
        REGISTRY.iter().copied().flatten().copied().map(Self)
    }

    /// The format with an id such as `quake-pak`.
    pub fn by_id(id: &str) -> Result<Self> {
        Self::all().find(|format| format.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            let ids: Vec<&str> = Self::all().map(Self::id).collect();
            Error::refused(format!("there is no format \"{id}\""))
                .advise(format!("choose one of {}", ids.join(", ")))
        })
    }

    /// The format that a new file of this name usually has.
    pub fn for_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unknown = || {
            Error::refused("the extension names no format that pakkit writes").suggest(
                Remedy::Setting("format"),
                &format!("choose one with {{}}; {} lists them", Remedy::Action("formats")),
            )
        };
        Self::written_as(path).next().ok_or_else(unknown).at_path(path)
    }

    /// The format for a new file made from `source`. Where formats share the extension, the
    /// source's own format, its manifest or its files pick among them.
    pub fn for_copy_of(source: &Archive, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let is_folder = source.format().is_none();
        Self::written_as(path)
            .find(|format| Some(*format) == source.native_format())
            .or_else(|| {
                Self::written_as(path)
                    .find(|format| is_folder && format.0.claims_folder(source.entries()))
            })
            .map_or_else(|| Self::for_path(path), Ok)
    }

    fn written_as(path: &Path) -> impl Iterator<Item = Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Self::all().filter(move |format| {
            // A trailing `?` stands for one character, as in Hobeta's `.$C`.
            let fits = |own: &&str| match own.strip_suffix('?') {
                Some(stem) => {
                    extension.strip_prefix(stem).is_some_and(|rest| rest.chars().count() == 1)
                }
                None => *own == extension,
            };
            format.can_write() && format.extensions().iter().any(fits)
        })
    }
}

impl Probe<'_> {
    /// Every format's claim, the strongest first.
    pub fn claims(&self) -> Vec<(Format, Match)> {
        let mut claims: Vec<_> = Format::all()
            .filter_map(|format| Some((format, format.handler().probe(self)?)))
            .collect();
        let overruled: Vec<_> =
            claims.iter().filter_map(|(format, _)| format.0.built_on()).collect();
        claims.retain(|(format, _)| !overruled.contains(&format.id()));
        claims.sort_by_key(|(format, claim)| {
            let is_named_so =
                format.extensions().iter().any(|extension| self.has_extension(extension));
            std::cmp::Reverse((claim.confidence, is_named_so))
        });
        claims
    }
}
