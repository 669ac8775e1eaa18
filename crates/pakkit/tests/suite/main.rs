//! The tests that every format inherits. They walk the registry and never ask for a format by id.

mod damage;
mod fixtures;
mod model;
mod reading;
mod writing;

use std::path::PathBuf;

use pakkit::{Archive, Attributes, Kind, Name};
use tempfile::TempDir;

use fixtures::Fixture;

impl Fixture {
    /// Writes the fixture and its parts into a fresh folder.
    fn on_disk(&self) -> (TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in self
            .parts
            .iter()
            .map(|(name, bytes)| (*name, bytes))
            .chain([(self.file_name, &self.bytes)])
        {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let path = folder.path().join(self.file_name);
        (folder, path)
    }

    fn expected(&self) -> Vec<(Name, Vec<u8>)> {
        self.entries.iter().map(|(name, contents)| (Name::from(*name), contents.clone())).collect()
    }
}

fn contents(archive: &Archive) -> Vec<(Name, Vec<u8>)> {
    let entries = archive.entries().iter().enumerate();
    entries.map(|(index, entry)| (entry.name().clone(), archive.read(index).unwrap())).collect()
}

/// All that a round trip promises to keep.
#[derive(Debug, PartialEq)]
struct Everything {
    contents: Vec<(Name, Vec<u8>)>,
    details: Vec<(Kind, Attributes)>,
    attributes: Attributes,
}

fn everything(archive: &Archive) -> Everything {
    let details =
        archive.entries().iter().map(|entry| (entry.kind(), entry.attributes().clone())).collect();
    Everything { contents: contents(archive), details, attributes: archive.attributes().clone() }
}
