//! Writing files under one folder: never through a link, and never a short file under its name.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_fs_ext::DirExt;
use cap_std::fs::{Dir, OpenOptions};

use crate::base::temporary::{Temporary, uninterrupted};
use crate::base::{AtPath, Error, Result, platform};

/// An open folder. Files are made relative to its handle, so nothing can redirect them.
pub(crate) struct Output {
    handle: Dir,
    path: PathBuf,
    may_overwrite: bool,
}

impl Output {
    pub fn create(path: &Path, may_overwrite: bool) -> Result<Self> {
        std::fs::create_dir_all(path).at_path(path)?;
        let handle = Dir::open_ambient_dir(path, cap_std::ambient_authority()).at_path(path)?;
        Ok(Self { handle, path: path.into(), may_overwrite })
    }

    /// Fails if something stands in the way of [`create`](Self::create).
    pub fn rehearse_create(path: &Path) -> Result<()> {
        match path.ancestors().find(|above| above.symlink_metadata().is_ok()) {
            Some(nearest) if !nearest.is_dir() => Err(in_the_way()).at_path(nearest),
            _ => Ok(()),
        }
    }

    /// Fails if something in `root` stands in the way of a file, or of a folder if `relative` ends in a slash.
    pub fn rehearse_write(root: &Path, relative: &str, may_overwrite: bool) -> Result<()> {
        let (folders, name) = relative.rsplit_once('/').unwrap_or(("", relative));
        let mut path = root.to_path_buf();
        for step in folders.split('/').filter(|step| !step.is_empty()) {
            path.push(step);
            if path.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                return Err(in_the_way()).at_path(&path);
            }
        }
        path.push(name);
        match path.symlink_metadata().ok().filter(|_| !name.is_empty()) {
            Some(_) if !may_overwrite => Err(Error::exists_already()).at_path(&path),
            Some(found) if found.is_dir() => {
                Err(io::Error::from(io::ErrorKind::IsADirectory)).at_path(&path)
            }
            _ => Ok(()),
        }
    }

    /// Opens or makes a folder below this one. `relative` comes from `DiskPaths`.
    pub fn folder(&self, relative: &str) -> Result<Self> {
        let mut below: Option<Self> = None;
        for step in relative.split('/').filter(|step| !step.is_empty()) {
            below = Some(below.as_ref().unwrap_or(self).child(step)?);
        }
        below.map_or_else(
            || {
                Ok(Self {
                    handle: self.handle.try_clone().at_path(&self.path)?,
                    path: self.path.clone(),
                    ..*self
                })
            },
            Ok,
        )
    }

    fn child(&self, name: &str) -> Result<Self> {
        let path = self.path.join(name);
        let create = || platform::create_folder_in(&self.handle, &self.path, name);
        let opened = self.handle.open_dir_nofollow(name).or_else(|_| match create() {
            // Another thread may have made it just now.
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error.into()),
            _ => self.handle.open_dir_nofollow(name).map_err(|_| in_the_way()),
        });
        Ok(Self { handle: opened.at_path(&path)?, path, ..*self })
    }

    /// Writes a file at `relative`, making its folders.
    pub fn write_path(&self, relative: &str, contents: &[u8]) -> Result<()> {
        let (folder, name) = relative.rsplit_once('/').unwrap_or(("", relative));
        self.folder(folder)?.write(name, contents, |_| {})
    }

    /// Writes a file in this folder whose contents are all at hand.
    pub fn write(&self, name: &str, contents: &[u8], finish: impl Fn(&File)) -> Result<()> {
        let fill = |mut file: &File| file.write_all(contents).map(|()| finish(file));
        let step = uninterrupted();
        let outcome = match self.create_new(name) {
            Ok(file) => fill(&file)
                .inspect_err(|_| drop(platform::remove_file_in(&self.handle, &self.path, name))),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                drop(step);
                return self.write_stream(name, |file| Ok(fill(file)?));
            }
            Err(error) => Err(error),
        };
        outcome.map_err(|error| self.blame(name, error.into()))
    }

    /// Lets `fill` write a file under a temporary name, and renames it if all goes well.
    pub fn write_stream(&self, name: &str, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let write = || {
            if !self.may_overwrite && self.handle.symlink_metadata(name).is_ok() {
                return Err(Error::exists_already());
            }
            let (temporary, file) =
                Temporary::create_with(&self.path, |name| self.create_new(name))?;
            fill(&file)?;
            drop(file);
            let temporary_name = temporary.path().file_name().unwrap_or_default();
            platform::rename_in(&self.handle, &self.path, temporary_name, name)?;
            temporary.keep();
            Ok(())
        };
        write().map_err(|error| self.blame(name, error))
    }

    fn create_new(&self, name: &str) -> io::Result<File> {
        self.handle
            .open_with(name, OpenOptions::new().write(true).create_new(true))
            .map(cap_std::fs::File::into_std)
    }

    fn blame(&self, name: &str, error: Error) -> Error {
        error.in_file(self.path.join(name).display())
    }
}

fn in_the_way() -> Error {
    Error::refused("a file or a link is in the way of this folder")
        .advise("move it, or choose another output folder")
}
