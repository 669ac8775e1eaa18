//! Listing a folder's files on all threads, sorted by name.

use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};

use super::filter::Filter;
use crate::archive::{Entry, Kind, MODE, Place, Watched};
use crate::base::platform::RealPath;
use crate::base::{AllowedRoots, AtPath, Error, Remedy, Result, parallel, platform};
use crate::open::Opener;

/// A folder that is yet to be listed.
struct Pending {
    path: PathBuf,
    /// Its path below the root, with a closing slash unless it is the root.
    prefix: Vec<u8>,
    /// The real paths of the folders whose links were followed to get here.
    left_by_link: Vec<PathBuf>,
}

#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    folders: Vec<Pending>,
    watched: Option<Watched>,
}

struct Walk<'a> {
    real_root: PathBuf,
    filter: &'a Filter,
    allowed_roots: &'a AllowedRoots,
    follows_links: bool,
}

/// Every file under `root`, and a record for each empty folder. The folders join `watched`.
pub(super) fn walk(
    root: &Path,
    filter: &Filter,
    opener: &Opener,
    watched: &mut Vec<Watched>,
) -> Result<Vec<Entry>> {
    /// Few enough folders at a time that their listings and the whole list are not held twice.
    const FOLDERS_AT_ONCE: usize = 256;
    let Opener { folders: options, limits, allowed_roots, .. } = opener;
    let walk = Walk {
        real_root: root.real_path().at_path(root)?,
        filter,
        allowed_roots,
        follows_links: options.follows_links,
    };
    let mut pending =
        vec![Pending { path: root.into(), prefix: Vec::new(), left_by_link: Vec::new() }];
    let (mut entries, mut folder_count, threads) = (Vec::new(), 0, options.job.thread_count());
    while !pending.is_empty() {
        options.job.check()?;
        let mut round = pending.split_off(pending.len().saturating_sub(FOLDERS_AT_ONCE));
        round.reverse();
        folder_count += round.len();
        let mut found = Vec::new();
        for listing in
            parallel::map(threads, &round, |(): &mut (), folder| walk.list_or_blame(folder))
        {
            let mut listing = listing?;
            entries.append(&mut listing.entries);
            watched.extend(listing.watched);
            found.append(&mut listing.folders);
        }
        pending.extend(found.into_iter().rev());
        limits.allow_entries(entries.len().max(folder_count) as u64).at_path(root)?;
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

impl Walk<'_> {
    /// A folder below the root that cannot be listed becomes one broken entry.
    fn list_or_blame(&self, folder: &Pending) -> Result<Listing> {
        self.list(folder).at_path(&folder.path).or_else(|error| match folder.prefix.split_last() {
            Some((_, name)) => Ok(Listing {
                entries: vec![Entry::new(name, 0, Place::Broken(error))],
                ..Listing::default()
            }),
            None => Err(error),
        })
    }

    fn list(&self, folder: &Pending) -> Result<Listing> {
        let (mut listing, mut is_empty) = (Listing::default(), true);
        listing.watched = Some(Watched::new(&folder.path));
        for item in fs::read_dir(&folder.path)? {
            is_empty = false;
            self.take(&item?, folder, &mut listing)?;
        }
        if is_empty && !folder.prefix.is_empty() {
            listing.entries.push(Entry::bare(&folder.prefix[..], Kind::Folder));
        }
        // Sorted here on all threads, the whole list is often in order already.
        listing.entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        listing.folders.sort_unstable_by(|a, b| a.prefix.cmp(&b.prefix));
        Ok(listing)
    }

    fn take(&self, item: &DirEntry, folder: &Pending, listing: &mut Listing) -> Result<()> {
        let file_name = item.file_name();
        let mut name = [&folder.prefix, file_name.as_encoded_bytes()].concat();
        let mut path = PathBuf::with_capacity(folder.path.as_os_str().len() + 1 + file_name.len());
        path.extend([folder.path.as_os_str(), &file_name]);
        let mut metadata = item.metadata().at_path(&path);
        let is_link = metadata.as_ref().is_ok_and(Metadata::is_symlink);
        if is_link {
            metadata = self.follow(&path, folder).at_path(&path);
        }
        let is_folder = metadata.as_ref().is_ok_and(Metadata::is_dir);
        if self.filter.excludes(&name, &file_name, &path, is_folder)
            || (is_link && self.filter.is_output(&path))
        {
            return Ok(());
        }
        match metadata {
            Ok(_) if is_folder => {
                name.push(b'/');
                let mut left_by_link = folder.left_by_link.clone();
                left_by_link.extend(is_link.then(|| folder.path.real_path()).transpose()?);
                listing.folders.push(Pending { path, prefix: name, left_by_link });
            }
            Ok(metadata) if metadata.is_file() => {
                let mut entry = Entry::on_disk(name, path, &metadata);
                if platform::is_executable(&metadata) {
                    entry.attributes.set_integer(&MODE, 0o755);
                }
                listing.entries.push(entry);
            }
            other => {
                let not_a_file = || {
                    Error::unsupported("this is a pipe, socket or device")
                        .suggest(Remedy::Setting("exclude"), "leave it out with {}")
                };
                let problem = other.err().unwrap_or_else(not_a_file).in_file(path.display());
                listing.entries.push(Entry::new(name, 0, Place::Broken(problem)));
            }
        }
        Ok(())
    }

    fn follow(&self, link: &Path, folder: &Pending) -> Result<Metadata> {
        let real = link
            .real_path()
            .map_err(|_| Error::refused("this link leads nowhere").advise("mend or remove it"))?;
        if !self.follows_links && !real.starts_with(&self.real_root) {
            return Err(Error::refused("this link leads out of the folder")
                .suggest(Remedy::Use("follow-links"), "{} to take what it leads to"));
        }
        self.allowed_roots.check(link)?;
        let here = folder.path.real_path()?;
        if folder.left_by_link.iter().chain([&here]).any(|visited| visited.starts_with(&real)) {
            return Err(Error::refused("this link leads to a folder that holds it")
                .suggest(Remedy::Setting("exclude"), "remove it or leave it out with {}"));
        }
        Ok(real.metadata()?)
    }
}
