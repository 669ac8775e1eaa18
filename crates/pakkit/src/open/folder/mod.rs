//! A folder on disk, read as an archive.

mod arrange;
pub(crate) mod filter;
pub(crate) mod manifest;
mod walk;

use std::path::{Path, PathBuf};

use super::Opener;
use crate::archive::{Archive, Index, Origin, Watched};
use crate::base::{Job, Result};
use manifest::Manifest;

/// How a folder is read.
///
/// By default it is read for packing: `.pakignore` and `.pakkit-manifest` in its root are obeyed,
/// and a link that leads out of it is a broken entry.
///
/// ```
/// let options = pakkit::FolderOptions::new().exclude("*.psd").follow_links(true);
/// let opener = pakkit::Opener::new().folders(options);
/// ```
#[derive(Clone, Default)]
pub struct FolderOptions {
    excludes: Vec<String>,
    output: Option<PathBuf>,
    follows_links: bool,
    ignores_manifest: bool,
    is_verbatim: bool,
    pub(crate) job: Job,
}

impl FolderOptions {
    /// The usual settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every file as a game would see it: links are followed, and no file has a special meaning.
    pub fn verbatim() -> Self {
        Self { follows_links: true, is_verbatim: true, ..Self::default() }
    }

    /// Leaves out what matches a pattern in the syntax of `.gitignore`, in any letter case.
    #[cfg(feature = "tools")]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.excludes.push(pattern.into());
        self
    }

    /// Leaves out the pack that is about to be written, and its parts, should it lie in the folder.
    pub fn without_output(self, pack: impl Into<PathBuf>) -> Self {
        Self { output: Some(pack.into()), ..self }
    }

    /// Also follows links that lead out of the folder.
    pub fn follow_links(self, follows_links: bool) -> Self {
        Self { follows_links, ..self }
    }

    /// Takes names and order from the files alone, even if there is a manifest.
    pub fn ignore_manifest(self, ignores_manifest: bool) -> Self {
        Self { ignores_manifest, ..self }
    }

    /// Reads on the threads of `job`. An [`Opener`](crate::Opener) uses them for large packs too.
    pub fn job(self, job: Job) -> Self {
        Self { job, ..self }
    }
}

impl std::fmt::Debug for FolderOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FolderOptions").field("excludes", &self.excludes).finish_non_exhaustive()
    }
}

pub(crate) fn open(path: &Path, opener: &Opener) -> Result<Archive> {
    let (options, label) = (&opener.folders, path.display().to_string());
    opener.allowed_roots.check(path)?;
    let mut watched = Vec::from(
        [manifest::FILE_NAME, filter::IGNORE_FILE].map(|name| Watched::new(path.join(name))),
    );
    let filter = filter::Filter::new(path, options)?;
    let files = walk::walk(path, &filter, opener, &mut watched)?;
    let manifest = if options.ignores_manifest || options.is_verbatim {
        None
    } else {
        Manifest::read(path, &opener.limits)?
    };
    let Some(mut manifest) = manifest else {
        let index = Index { watched, ..Archive::gather(label, opener.limits, files) };
        return Ok(Archive::new(index, None, Origin::Folder { extracted_from: None }));
    };
    let (format, attributes) = (manifest.format, std::mem::take(&mut manifest.attributes));
    let (entries, missing) = manifest.arrange(files);
    let mut index = Index { watched, attributes, ..Archive::gather(label, opener.limits, entries) };
    let missing = missing.iter().filter(|path| !filter.excludes_path(path));
    index.warnings = missing
        .map(|path| {
            format!(
                "{} is in the manifest but not in the folder, so it is left out",
                crate::base::printable(path)
            )
        })
        .collect();
    Ok(Archive::new(index, None, Origin::Folder { extracted_from: format }))
}
