//! Loading a game's assets from packs and folders that are laid over one another.
//!
//! ```
//! # use pakkit::{Draft, Format, Job, Source};
//! # let game = tempfile::tempdir()?;
//! # let [base, loose] = ["base.pkit", "assets"].map(|name| game.path().join(name));
//! # let mut draft = Draft::new(Format::by_id("pkit")?);
//! # draft.add("levels/1.txt", Source::from_bytes("packed"));
//! # draft.add("levels/2.txt", Source::from_bytes("packed"));
//! # draft.plan().save_as(&base, &Job::new())?;
//! # std::fs::create_dir_all(loose.join("levels"))?;
//! # std::fs::write(loose.join("levels/2.txt"), "edited")?;
//! let mut assets = pakkit::mount::Mounts::new();
//! assets.mount(base)?;
//! assets.mount(loose)?; // A later mount overrides the earlier ones.
//!
//! assert_eq!(assets.read("levels/1.txt")?, b"packed");
//! assert_eq!(assets.read("levels/2.txt")?, b"edited");
//! assert_eq!(assets.list("levels")?.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Packing from `build.rs`
//!
//! ```no_run
//! use pakkit::{Archive, Draft, Format, Job};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     println!("cargo::rerun-if-changed=assets");
//!     let pack = std::path::Path::new(&std::env::var("OUT_DIR")?).join("assets.pkit");
//!     let draft = Draft::copy_of(Archive::open("assets")?, Format::by_id("pkit")?);
//!     draft.plan().allow_overwrite(true).save_as(pack, &Job::new())?;
//!     Ok(())
//! }
//! ```

mod file;
mod folder;
mod layer;
mod listed;
#[cfg(feature = "id")]
mod pak;
mod path;
mod pkit;
mod removals;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use file::File;
use layer::{Add, Layer};

use crate::archive::{Archive, Source};
use crate::base::{Error, ErrorKind, Name, Result};
use crate::formats::pkit::find_pack;

/// Packs and folders seen as one tree, in which a later mount overrides the earlier ones.
/// A `.pkit` patch can also remove their files.
///
/// Paths have `/` between folders, keep their letter case and may not hold `..`. Reading takes
/// `&self` and no lock, so threads share one value. Cloning is cheap: to mount more while others
/// read, change a clone. See the [module](self) for an example.
#[derive(Clone, Default)]
pub struct Mounts {
    /// The one that wins comes first.
    mounts: Vec<Mount>,
}

#[derive(Clone)]
struct Mount {
    /// Empty for the root.
    point: Box<[u8]>,
    layer: Arc<dyn Layer>,
}

impl Mount {
    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        if *self.point == *folder {
            self.layer.list(b"", add)?;
        } else if let Some(inner) = path::within(folder, &self.point) {
            self.layer.list(inner, add)?;
        } else if let Some(rest) = path::within(&self.point, folder) {
            add(path::first_step(rest).0, true);
        }
        Ok(())
    }
}

impl Mounts {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// Mounts a pack of any format, or a folder, over all that is mounted already.
    ///
    /// Of a `.pkit`, only the header is read. A folder is read anew by each call, so edits show.
    pub fn mount(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.mount_at("", path)
    }

    /// Like [`mount`](Self::mount), but the files appear in the folder `point`.
    pub fn mount_at(&mut self, point: impl AsRef<[u8]>, path: impl AsRef<Path>) -> Result<()> {
        self.push(point.as_ref(), layer::open(path.as_ref())?)
    }

    /// Mounts the pack that follows the running program in its own file, in the folder `point`.
    /// [`Draft::embed_in`](crate::Draft::embed_in) puts one there.
    ///
    /// ```
    /// let mut assets = pakkit::mount::Mounts::new();
    /// match assets.mount_program("") {
    ///     Err(error) if error.kind() == pakkit::ErrorKind::NotFound => assets.mount(".")?,
    ///     shipped => shipped?,
    /// }
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn mount_program(&mut self, point: impl AsRef<[u8]>) -> Result<()> {
        let path = std::env::current_exe()?;
        let (program, label) = (Source::open(&path)?, path.to_string_lossy());
        if find_pack(&program).is_none() {
            return Err(Error::new(ErrorKind::NotFound, "no pack follows the program")
                .advise("embed one, after any step that strips or rewrites the program")
                .in_file(label));
        }
        self.mount_source(point, program, &label)
    }

    /// Mounts a pack that is in memory or mapped. `label` stands for it in messages.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("empty.pkit");
    /// # let draft = pakkit::Draft::new(pakkit::Format::by_id("pkit")?);
    /// # draft.plan().save_as(&path, &pakkit::Job::new())?;
    /// let bytes = std::fs::read(path)?; // Or `include_bytes!`.
    /// let mut assets = pakkit::mount::Mounts::new();
    /// assets.mount_source("", pakkit::Source::from_bytes(bytes), "built-in")?;
    /// assert!(assets.unmount("built-in"));
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn mount_source(
        &mut self,
        point: impl AsRef<[u8]>,
        source: Source,
        label: &str,
    ) -> Result<()> {
        self.push(point.as_ref(), layer::of_source(source, label)?)
    }

    /// Mounts an archive that is open, such as one opened with other [`Limits`](crate::Limits).
    pub fn mount_archive(&mut self, point: impl AsRef<[u8]>, archive: Archive) -> Result<()> {
        self.push(point.as_ref(), layer::of_archive(archive)?)
    }

    fn push(&mut self, point: &[u8], layer: Arc<dyn Layer>) -> Result<()> {
        self.mounts.insert(0, Mount { point: path::clean(point)?.into(), layer });
        Ok(())
    }

    /// Takes out what was mounted by this path or label, and says whether there was any.
    /// Files that are open stay readable.
    pub fn unmount(&mut self, label: impl AsRef<Path>) -> bool {
        let (label, count) = (label.as_ref().to_string_lossy(), self.mounts.len());
        self.mounts.retain(|mount| Path::new(mount.layer.label()) != Path::new(&*label));
        self.mounts.len() < count
    }

    /// A file's whole contents, checked against their checksum if the pack has one.
    pub fn read(&self, path: impl AsRef<[u8]>) -> Result<Vec<u8>> {
        self.topmost(path.as_ref(), |layer, path| layer.read(path))
    }

    /// Like [`read`](Self::read), for text in UTF-8. A byte order mark is dropped.
    pub fn read_to_string(&self, path: impl AsRef<[u8]>) -> Result<String> {
        self.topmost(path.as_ref(), |layer, path| {
            let to_text = |mut bytes: Vec<u8>| {
                bytes.drain(..if bytes.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 });
                String::from_utf8(bytes).map_err(|_| {
                    let error = Error::unsupported("this is not text in UTF-8");
                    error.advise("save it as UTF-8").in_entry(&path.into()).in_file(layer.label())
                })
            };
            layer.read(path)?.map(to_text).transpose()
        })
    }

    /// Opens a file to read and seek in, without holding a large one in memory.
    pub fn open(&self, path: impl AsRef<[u8]>) -> Result<File> {
        self.topmost(path.as_ref(), |layer, path| layer.open(path))
    }

    /// A file's size in bytes, once decoded.
    pub fn size(&self, path: impl AsRef<[u8]>) -> Result<u64> {
        self.topmost(path.as_ref(), |layer, path| layer.size(path))
    }

    /// Whether there is a file at `path`. Folders do not count.
    ///
    /// This is also true if damage hides the answer, so that reading the file reports the damage.
    pub fn exists(&self, path: impl AsRef<[u8]>) -> bool {
        let found = |path: &[u8]| self.find(path, |layer, path| layer.size(path));
        path::clean(path.as_ref()).is_ok_and(|path| !matches!(found(&path), Ok(None)))
    }

    /// The path or label of the mount that a file comes from.
    pub fn origin(&self, path: impl AsRef<[u8]>) -> Result<&str> {
        self.topmost(path.as_ref(), |layer, path| Ok(layer.size(path)?.map(|_| layer.label())))
    }

    /// What a folder holds in all mounts together, sorted by name. `""` is the root, and a
    /// folder that is not there holds nothing.
    ///
    /// The first listing of a pack sorts its names. Later ones cost only what they return.
    pub fn list(&self, folder: impl AsRef<[u8]>) -> Result<Vec<Item>> {
        let folder = path::clean(folder.as_ref())?;
        let mut items = BTreeMap::new();
        for (at, mount) in self.mounts.iter().enumerate() {
            let (above, mut found) = (&self.mounts[..at], Vec::new());
            mount
                .list(&folder, &mut |name, is_folder| found.push((Name::from(name), is_folder)))?;
            let removes_any = |patch: &Mount| !patch.layer.removals().is_ok_and(<[_]>::is_empty);
            let is_patched = above.iter().any(removes_any);
            for (name, is_folder) in found {
                let path = || path::join(&folder, name.as_bytes());
                if !is_patched || removals::spare(above, mount, path(), is_folder)? {
                    items.entry(name).or_insert(is_folder);
                }
            }
        }
        Ok(items.into_iter().map(|(name, is_folder)| Item { name, is_folder }).collect())
    }

    fn topmost<'a, T>(
        &'a self,
        path: &[u8],
        get: impl Fn(&'a dyn Layer, &[u8]) -> Result<Option<T>>,
    ) -> Result<T> {
        self.find(&path::clean(path)?, get)?.ok_or_else(|| {
            let cause = format!("no mounted pack or folder has the file \"{}\"", Name::from(path));
            Error::new(ErrorKind::NotFound, cause).advise("check the path and its letter case")
        })
    }

    /// A mount that fails ends the search: falling through would pass off an old file as current.
    fn find<'a, T>(
        &'a self,
        path: &[u8],
        get: impl Fn(&'a dyn Layer, &[u8]) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for Mount { point, layer } in &self.mounts {
            let Some(inner) = path::within(path, point) else { continue };
            let blame = |error: Error| error.in_entry(&inner.into()).in_file(layer.label());
            if let Some(found) = get(&**layer, inner).map_err(blame)? {
                return Ok(Some(found));
            }
            if layer.removes(inner).map_err(blame)? {
                break;
            }
        }
        Ok(None)
    }
}

impl fmt::Debug for Mounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mounts =
            self.mounts.iter().map(|mount| (mount.layer.label(), Name::from(&*mount.point)));
        f.debug_map().entries(mounts).finish()
    }
}

/// A file or a folder that [`Mounts::list`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Its name within the folder that was listed.
    pub name: Name,
    /// Whether it is a folder.
    pub is_folder: bool,
}
