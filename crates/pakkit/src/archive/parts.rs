//! The other files of a multi-file archive, found beside it on disk or in the archive around it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::inputs::changed_since_opened;
use super::{Archive, Source, Watched};
use crate::base::parallel::lock;
use crate::base::{AllowedRoots, Error, ErrorKind, Name, Result, platform};

/// Well under the 256 open files that macOS allows a process.
const MOST_OPEN: usize = 64;

/// Where the files beside an archive are.
#[derive(Clone, Default)]
pub(crate) enum Neighbourhood {
    #[default]
    Nowhere,
    Folder(PathBuf, AllowedRoots),
    /// The entries of `archive` whose names start with `prefix`.
    Archive {
        archive: Archive,
        prefix: Vec<u8>,
    },
}

#[derive(Default)]
pub(crate) struct Parts {
    pub neighbourhood: Neighbourhood,
    /// The parts that belong to this archive alone, and that a save therefore replaces.
    pub owned: Vec<Name>,
    open: Mutex<VecDeque<(Name, Source)>>,
    /// The parts on disk that have been opened so far.
    pub seen: Mutex<BTreeMap<Name, Watched>>,
}

impl Parts {
    /// Opens the file with this relative name, matched without regard to case.
    pub fn open(&self, name: &Name) -> Result<Source> {
        let mut open = lock(&self.open);
        if let Some((_, source)) = open.iter().find(|(other, _)| other == name) {
            return Ok(source.clone());
        }
        if let Neighbourhood::Folder(folder, _) = &self.neighbourhood
            && let Some(path) = find_on_disk(folder, &steps(name)?)
        {
            let mut seen = lock(&self.seen);
            if seen.entry(name.clone()).or_insert_with(|| Watched::new(&path)).has_changed() {
                return Err(changed_since_opened().in_file(path.display()));
            }
        }
        let source = self.neighbourhood.open(name)?;
        open.truncate(MOST_OPEN - 1);
        open.push_front((name.clone(), source.clone()));
        Ok(source)
    }
}

impl Neighbourhood {
    pub fn open(&self, name: &Name) -> Result<Source> {
        let steps = steps(name)?;
        let found = match self {
            Self::Nowhere => None,
            Self::Folder(folder, allowed_roots) => find_on_disk(folder, &steps)
                .map(|path| allowed_roots.check(&path).and_then(|()| Source::open(path))),
            Self::Archive { archive, prefix } => {
                let path = [&prefix[..], &steps.join(&b'/')].concat();
                archive.find(path).map(|index| archive.source(index))
            }
        };
        found.unwrap_or_else(|| {
            Err(Error::new(ErrorKind::NotFound, format!("the part {name} is missing"))
                .advise("put it beside this file"))
        })
    }
}

/// The folder and file names in a part's name, which is untrusted.
fn steps(name: &Name) -> Result<Vec<&[u8]>> {
    let steps = name.as_bytes().split(|byte| b"/\\:".contains(byte));
    let steps: Vec<&[u8]> = steps.filter(|step| !matches!(*step, b"" | b".")).collect();
    if steps.is_empty() || steps.contains(&&b".."[..]) {
        return Err(Error::damaged(format!(
            "the part \"{name}\" lies outside the archive's folder"
        )));
    }
    Ok(steps)
}

/// Follows `steps` down from `folder`, taking another letter case where the exact one is absent.
pub(crate) fn find_on_disk(folder: &Path, steps: &[&[u8]]) -> Option<PathBuf> {
    steps.iter().try_fold(folder.to_path_buf(), |folder, step| {
        let step = platform::os_string(step);
        let exact = folder.join(&step);
        if exact.exists() {
            return Some(exact);
        }
        let others = folder.read_dir().ok()?.flatten();
        others
            .filter(|other| other.file_name().eq_ignore_ascii_case(&step))
            .map(|other| other.path())
            .min()
    })
}
