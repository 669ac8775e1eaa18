//! Gathering files, and the names that they are imported under.

use std::path::{Component, Path};

use super::items::{Parts, are_frames};
use super::{Import, Target};
use crate::archive::{Attributes, Entry, Kind};
use crate::base::{AtPath, Name, Result};
use crate::open::{Opener, names_an_entry};

pub(super) struct Input {
    /// With the folder that decides its kind.
    pub name: Name,
    /// Under the name that it came with, which may tell its format.
    pub entry: Entry,
}

impl Import {
    /// Adds a file, an entry such as `art.zip::wall.png`, or all that is in a folder.
    ///
    /// `name` is the file's name, or the folder to put things in if it ends in `/`. Without one, a
    /// path such as `art/sprites/TROOA1.png` keeps the folder that tells its kind.
    pub fn add_path(
        &mut self,
        opener: &Opener,
        path: impl AsRef<Path>,
        name: Option<&Name>,
    ) -> Result<()> {
        let (path, name) = (path.as_ref(), name.map(Name::as_bytes));
        let steps = steps_of(path);
        if path.is_dir() {
            return self.add_folder(opener, path, &steps, name);
        }
        let (own, folders) =
            steps.split_last().map_or((&[][..], &[][..]), |(own, rest)| (own, rest));
        let entry = if names_an_entry(path) {
            let (archive, index) = opener.locate(path)?;
            archive.lend(index)
        } else {
            opener.open_bytes(path)?;
            Entry::on_disk(
                own,
                std::path::absolute(path).at_path(path)?,
                &path.metadata().at_path(path)?,
            )
        };
        let name = match name {
            Some(name) if !name.ends_with(b"/") => name.into(),
            Some(folder) => Name::joined(&[folder, own]),
            None => Name::joined(&[&telling_folders(folders), own]),
        };
        self.push(name, entry);
        Ok(())
    }

    fn add_folder(
        &mut self,
        opener: &Opener,
        path: &Path,
        steps: &[Vec<u8>],
        name: Option<&[u8]>,
    ) -> Result<()> {
        let folder =
            opener.clone().folders(opener.folders.clone().ignore_manifest(true)).open(path)?;
        folder
            .problems()
            .iter()
            .for_each(|problem| self.review.violation(None, problem.to_string()));
        folder.warnings().iter().for_each(|warning| self.review.warning(None, warning));
        let names = || folder.entries().iter().map(|entry| Parts::of(&entry.name));
        let is_sorted = names().any(|name| name.folders().next().is_some_and(Target::knows_folder));
        // A sprite's frames are named after their folder.
        let is_sprite = names().all(|name| name.folder.is_empty()) && are_frames(names());
        let own = steps.last().filter(|_| is_sprite).map(|own| [own, &b"/"[..]].concat());
        let prefix = match name {
            Some(name) if !name.ends_with(b"/") => [name, b"/"].concat(),
            Some(name) => [name, &own.unwrap_or_default()].concat(),
            None if is_sorted => Vec::new(),
            None => Some(telling_folders(steps))
                .filter(|kept| !kept.is_empty())
                .or(own)
                .unwrap_or_default(),
        };
        for (index, entry) in folder.entries().iter().enumerate() {
            let is_hidden = entry
                .name
                .as_bytes()
                .split(|byte| *byte == b'/')
                .any(|step| step.starts_with(b"."));
            if is_hidden || entry.kind != Kind::File {
                self.review
                    .warning(&entry.name, "this is left out, since it is hidden or no plain file");
            } else {
                self.push(Name::joined(&[&prefix, entry.name.as_bytes()]), folder.lend(index));
            }
        }
        Ok(())
    }

    fn push(&mut self, name: Name, entry: Entry) {
        let entry = Entry { attributes: Attributes::default(), group: None, ..entry };
        self.inputs.push(Input { name, entry });
    }
}

/// The steps of a path, or of the entry's name if it names one.
fn steps_of(path: &Path) -> Vec<Vec<u8>> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if let Some(at) = memchr::memmem::rfind(bytes, b"::").filter(|_| names_an_entry(path)) {
        return bytes[at + 2..].split(|byte| *byte == b'/').map(Vec::from).collect();
    }
    let name = |step: Component| match step {
        Component::Normal(step) => Some(step.as_encoded_bytes().to_vec()),
        _ => None,
    };
    path.components().filter_map(name).collect()
}

/// The last folders, from the one on that a target knows. One further up is likely to be chance.
fn telling_folders(folders: &[Vec<u8>]) -> Vec<u8> {
    let near = &folders[folders.len().saturating_sub(2)..];
    let start = near.iter().rposition(|folder| Target::knows_folder(folder)).unwrap_or(near.len());
    near[start..].iter().flat_map(|folder| [folder, &b"/"[..]].concat()).collect()
}
