//! The files on disk that an archive is read from: whether they have changed, and keeping outputs
//! off them.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::parts::find_on_disk;
use super::source::BUFFER;
use super::{Archive, Entry, FileState, Origin, Place, changed_before_save};
use crate::base::parallel::lock;
use crate::base::platform::{RealPath, folder_of};
use crate::base::{Error, ErrorKind, Result};

impl Archive {
    /// Whether anything that this archive was read from has changed on disk since: its file or a
    /// part, the pack around it, or a folder's files, manifest or list of names. If so, open it again.
    pub fn is_stale(&self) -> bool {
        self.with_lenders().iter().any(|archive| {
            let is_gone = matches!(archive.origin(), Origin::File { path, .. } if !path.exists());
            is_gone
                || archive.changed_pack_file().is_some()
                || archive.index().watched.iter().any(|watched| watched.has_changed())
                || archive.entries().iter().any(|entry| changed_loose_file(entry).is_some())
        })
    }

    /// Fails if this pack's own open file has been written to, so that its index no longer fits.
    pub(crate) fn require_unwritten(&self) -> Result<()> {
        match (self.origin(), self.index().source.file()) {
            (Origin::Nested { parent, .. }, _) => parent.require_unwritten(),
            (Origin::File { stamp, .. }, Some(file)) if stamp.was_rewritten(file) => {
                Err(changed_since_opened().in_file(self.label()))
            }
            _ => Ok(()),
        }
    }

    /// Fails if contents that were just read may be a mix of old and new. Small loose files were
    /// checked as they were read. The caller sees to the `edited` pack itself.
    pub(crate) fn require_unchanged(&self, edited: Option<&Self>) -> Result<()> {
        let lenders = self.with_lenders();
        let packs = lenders
            .iter()
            .filter(|pack| edited.is_none_or(|edited| !edited.outermost().is_same(pack)));
        let large = self.entries().iter().filter(|entry| entry.size > BUFFER as u64);
        let mut changed = packs.filter_map(|pack| pack.changed_pack_file());
        let loose = || large.filter_map(|entry| changed_loose_file(self.home(entry).1)).next();
        match changed.next().or_else(|| loose().map(PathBuf::from)) {
            Some(path) => Err(changed_since_opened().in_file(path.display())),
            None => Ok(()),
        }
    }

    /// Like [`require_unchanged`](Self::require_unchanged), just before a save commits.
    pub(crate) fn require_unchanged_to_save(&self, edited: Option<&Self>) -> Result<()> {
        self.require_unchanged(edited)
            .map_err(|error| changed_before_save().in_file(error.file().unwrap_or(self.label())))
    }

    /// A pack that has only been deleted is still whole behind its open handle.
    fn changed_pack_file(&self) -> Option<PathBuf> {
        let Origin::File { path, stamp } = self.origin() else { return None };
        if path.exists() && !stamp.matches(path) {
            return Some(self.label().into());
        }
        let parts = lock(&self.index().parts.seen);
        parts.values().find(|part| part.has_changed()).map(|part| part.path.clone())
    }

    /// This archive, those that its entries really lie in, and those around any of them.
    fn with_lenders(&self) -> Vec<&Self> {
        let (mut all, mut known, mut done) = (vec![self], HashSet::default(), 0);
        while let Some(&archive) = all.get(done) {
            let lenders = archive.entries().iter().filter_map(|entry| match &entry.place {
                Place::Borrowed { archive, .. } => Some(archive),
                _ => None,
            });
            let parent = match archive.origin() {
                Origin::Nested { parent, .. } => Some(parent),
                _ => None,
            };
            all.extend(lenders.chain(parent).filter(|other| known.insert(other.identity())));
            done += 1;
        }
        all
    }

    fn outermost(&self) -> &Self {
        match self.origin() {
            Origin::Nested { parent, .. } => parent.outermost(),
            _ => self,
        }
    }

    fn identity(&self) -> usize {
        std::sync::Arc::as_ptr(&self.0).addr()
    }
}

fn changed_loose_file(entry: &Entry) -> Option<&Path> {
    let Place::Disk(path) = &entry.place else { return None };
    entry.state.is_some_and(|state| FileState::at(path) != Some(state)).then_some(path)
}

pub(crate) fn changed_since_opened() -> Error {
    Error::new(ErrorKind::Changed, "another program changed the file after it was opened")
        .advise("wait until that program is done and try again")
}

/// The real paths of the packs and parts that a job reads, which its output must not replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn of(archive: &Archive) -> Self {
        let mut inputs = Self::default();
        inputs.add(archive);
        inputs
    }

    pub fn add(&mut self, archive: &Archive) {
        for pack in archive.with_lenders() {
            let Origin::File { path, .. } = pack.origin() else { continue };
            let parts = &pack.index().parts;
            let owned = parts.owned.iter();
            let owned = owned.filter_map(|name| find_on_disk(folder_of(path), &[name.as_bytes()]));
            let seen: Vec<_> = lock(&parts.seen).values().map(|part| part.path.clone()).collect();
            let files = owned.chain(seen).chain([path.clone()]);
            self.0.extend(files.filter_map(|file| file.real_path().ok()));
        }
    }

    /// Lets an output replace the file at `path` after all.
    pub fn release(&mut self, path: &Path) {
        if let Ok(real) = path.real_path() {
            self.0.remove(&real);
        }
    }

    /// Fails if writing to `output` would replace an input.
    pub fn check(&self, output: &Path) -> Result<()> {
        // Asking the disk for every file of an extraction would be slow.
        let name = output.file_name().unwrap_or_default();
        let is_named_so =
            |input: &PathBuf| input.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        if self.0.iter().any(is_named_so)
            && output.real_path().is_ok_and(|real| self.0.contains(&real))
        {
            let refusal = Error::refused("this is one of the files that are being read");
            return Err(refusal.advise("choose another output").in_file(output.display()));
        }
        Ok(())
    }
}
