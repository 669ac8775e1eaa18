//! What can be mounted.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::folder::Folder;
use super::listed::Listed;
use super::pkit::Pkit;
use super::{File, path};
use crate::archive::lookup::Likeness;
use crate::archive::{Archive, Source};
use crate::base::Result;
use crate::base::name::without_root;
use crate::formats::pkit::{find_pack, removals};
use crate::open::Opener;

/// Takes the name of something in a folder, and whether it is a folder itself.
pub(super) type Add<'a> = &'a mut dyn FnMut(&[u8], bool);

/// A pack or a folder. Paths are clean, and `None` means that it has no such file.
pub(super) trait Layer: Send + Sync {
    fn label(&self) -> &str;
    fn size(&self, path: &[u8]) -> Result<Option<u64>>;
    fn read(&self, path: &[u8]) -> Result<Option<Vec<u8>>>;
    fn open(&self, path: &[u8]) -> Result<Option<File>>;
    fn list(&self, folder: &[u8], add: Add) -> Result<()>;

    /// Whether it is a patch that removes the file at `path` from the layers below.
    fn removes(&self, path: &[u8]) -> Result<bool> {
        Ok(self.removals()?.binary_search_by(|name| (**name).cmp(path)).is_ok())
    }

    /// All the paths that it removes, in order.
    fn removals(&self) -> Result<&[Box<[u8]>]> {
        Ok(&[])
    }
}

pub(super) fn open(path: &Path) -> Result<Arc<dyn Layer>> {
    if path.is_dir() {
        return Ok(Arc::new(Folder::new(path)?));
    }
    let found = Source::open(path)
        .ok()
        .and_then(|source| searched_in_place(&source, &path.to_string_lossy()));
    // Any other format may have parts beside it, so it is opened by its path.
    found.unwrap_or_else(|| of_archive(Archive::open(path)?))
}

pub(super) fn of_source(source: Source, label: &str) -> Result<Arc<dyn Layer>> {
    searched_in_place(&source, label)
        .unwrap_or_else(|| of_archive(Opener::new().open_source(source, label)?))
}

/// The layer for a format that need not be listed to find a file.
fn searched_in_place(source: &Source, label: &str) -> Option<Result<Arc<dyn Layer>>> {
    if find_pack(source).is_some() {
        return Some(Pkit::new(source.clone(), label).map(|pkit| Arc::new(pkit) as _));
    }
    #[cfg(feature = "id")]
    if let Some(table) = crate::formats::pak::Table::of(source) {
        let pak = super::pak::Pak::new(source.clone(), table, label);
        return Some(pak.map(|pak| Arc::new(pak) as _).map_err(|error| error.in_file(label)));
    }
    None
}

pub(super) fn of_archive(archive: Archive) -> Result<Arc<dyn Layer>> {
    Ok(Arc::new(Listed::new(archive)?))
}

/// Whether a stored name with the same key as `path` differs only in its slashes or its root.
pub(super) fn has_same_case(stored: &[u8], path: &[u8]) -> bool {
    Likeness::of(stored, path) != Likeness::OtherCase
}

/// A pack's clean names in order, made when one of its folders is first listed.
#[derive(Default)]
pub(super) struct SortedNames(OnceLock<Result<Vec<Box<[u8]>>>>);

impl SortedNames {
    pub fn list(
        &self,
        open: impl FnOnce() -> Result<Archive>,
        folder: &[u8],
        add: Add,
    ) -> Result<()> {
        let names = self.0.get_or_init(|| open().map(|archive| served_by(&archive)));
        let names = names.as_ref().map_err(Clone::clone)?;
        let prefix = if folder.is_empty() { Vec::new() } else { [folder, b"/"].concat() };
        let mut rest = &names[names.partition_point(|name| **name < *prefix)..];
        while let Some(first) = rest.first().filter(|name| name.starts_with(&prefix)) {
            let (step, is_folder) = path::first_step(&first[prefix.len()..]);
            add(step, is_folder);
            let count = match first.get(..prefix.len() + step.len() + 1) {
                Some(inner) => rest.partition_point(|name| name.starts_with(inner)),
                None => 1,
            };
            rest = &rest[count..];
        }
        Ok(())
    }
}

fn served_by(archive: &Archive) -> Vec<Box<[u8]>> {
    let served = archive.entries().iter().filter(|entry| Listed::serves(entry));
    sorted(served.map(|entry| entry.name.as_bytes()))
}

pub(super) fn removed_by(archive: &Archive) -> Vec<Box<[u8]>> {
    let names: Vec<_> = removals::names(archive.attributes()).collect();
    sorted(names.iter().map(|name| name.as_bytes()))
}

/// Leaves out the names that no path leads to, such as `../x` and `a//b`.
fn sorted<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<Box<[u8]>> {
    let names = names.map(without_root).filter_map(|name| {
        let clean = path::clean(name).ok()?;
        (clean.len() == name.len() && !name.is_empty()).then(|| clean.into())
    });
    let mut names: Vec<Box<[u8]>> = names.collect();
    names.sort_unstable();
    names
}
