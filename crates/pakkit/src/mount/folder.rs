//! A mounted folder. Nothing about it is remembered, so edits show at once.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::File;
use super::layer::{Add, Layer};
use crate::archive::Source;
use crate::base::platform::RealPath;
use crate::base::{AtPath, Error, Result, platform};

pub(super) struct Folder {
    /// Absolute and free of links.
    root: PathBuf,
    label: String,
}

impl Folder {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self { root: path.real_path().at_path(path)?, label: path.to_string_lossy().into() })
    }

    /// Where `path` is on disk, if it is there and of the kind that is `wanted`.
    fn locate(&self, path: &[u8], wanted: fn(&Metadata) -> bool) -> Result<Option<(PathBuf, u64)>> {
        let mut on_disk = self.root.clone();
        for step in path.split(|byte| *byte == b'/').filter(|step| !step.is_empty()) {
            let step = PathBuf::from(platform::os_string(step));
            if !is_plain_name(&step) {
                return Ok(None);
            }
            on_disk.push(step);
        }
        let metadata = match fs::metadata(&on_disk) {
            Ok(metadata) if wanted(&metadata) => metadata,
            Err(error) if !means_absent(&error) => return Err(error.into()),
            _ => return Ok(None),
        };
        // A mod's folder is a stranger's work, and must not hand the game a player's own files.
        let on_disk = on_disk.real_path()?;
        if !on_disk.starts_with(&self.root) {
            return Err(Error::refused("a link leads out of the mounted folder")
                .advise("mount the link's target as well, after this folder"));
        }
        Ok(Some((on_disk, metadata.len())))
    }
}

/// Whether a step names something in its folder, and not a drive, a stream or a device.
fn is_plain_name(step: &Path) -> bool {
    let is_special_on_windows = |name: &str| name.contains(':') || platform::is_device_name(name);
    matches!(step.components().next(), Some(Component::Normal(_)))
        && !(cfg!(windows) && is_special_on_windows(&step.to_string_lossy()))
}

fn means_absent(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
    matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput)
}

impl Layer for Folder {
    fn label(&self) -> &str {
        &self.label
    }

    fn size(&self, path: &[u8]) -> Result<Option<u64>> {
        Ok(self.locate(path, Metadata::is_file)?.map(|(_, size)| size))
    }

    fn read(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        Ok(self.locate(path, Metadata::is_file)?.map(|(path, _)| fs::read(path)).transpose()?)
    }

    fn open(&self, path: &[u8]) -> Result<Option<File>> {
        let open = |(path, _)| Source::from_file(fs::File::open(path)?).map(File::of_source);
        self.locate(path, Metadata::is_file)?.map(open).transpose()
    }

    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        let found = self.locate(folder, Metadata::is_dir);
        let blame = |error: Error| error.in_entry(&folder.into()).in_file(&self.label);
        let Some((on_disk, _)) = found.map_err(blame)? else { return Ok(()) };
        for item in fs::read_dir(&on_disk).at_path(&on_disk)? {
            let item = item.at_path(&on_disk)?;
            let mut kind = item.file_type().at_path(&item.path())?;
            if kind.is_symlink()
                && let Ok(target) = item.path().real_path()
                && target.starts_with(&self.root)
            {
                kind = fs::metadata(&target).at_path(&target)?.file_type();
            }
            if kind.is_file() || kind.is_dir() {
                add(item.file_name().as_encoded_bytes(), kind.is_dir());
            }
        }
        Ok(())
    }
}
