//! Waiting for a folder to change.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::output;

/// A save is several changes in quick succession, and this much quiet is taken for its end.
const QUIET: Duration = Duration::from_millis(30);
/// A file that never rests, such as a log, must not hold up the build for ever.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Changes {
    _watcher: RecommendedWatcher,
    news: Receiver<()>,
}

impl Changes {
    /// Watches `folder` and a further file. Writing `pack`, which may lie in the folder, is no change.
    pub fn watch(folder: &Path, further: Option<&Path>, pack: &Path) -> Result<Self, String> {
        let blame = |error| format!("{}: this cannot be watched ({error})", output::shown(folder));
        let (root, further, pack) = (real_path(folder), further.map(real_path), real_path(pack));
        let (sender, news) = mpsc::channel();
        let (inside, beside) = (root.clone(), further.clone());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_input = |path: &PathBuf| {
                beside.as_ref() == Some(path)
                    || (path.starts_with(&inside) && !is_written_by_a_build(path, &pack))
            };
            // After an error or an overflow, anything may have changed.
            let matters = event.map_or(true, |event| {
                event.need_rescan()
                    || (!matches!(event.kind, EventKind::Access(_))
                        && event.paths.iter().any(is_input))
            });
            if matters {
                let _ = sender.send(());
            }
        })
        .map_err(blame)?;
        watcher.watch(&root, RecursiveMode::Recursive).map_err(blame)?;
        // Editors replace a file, so it is its folder that must be watched.
        if let Some(above) =
            further.as_deref().and_then(Path::parent).filter(|above| !above.starts_with(&root))
        {
            watcher.watch(above, RecursiveMode::NonRecursive).map_err(blame)?;
        }
        Ok(Self { _watcher: watcher, news })
    }

    /// Returns once something has changed since the last call, and has come to rest.
    pub fn wait(&self) -> Result<(), String> {
        self.news.recv().map_err(|_| "the system has stopped reporting changes")?;
        let start = Instant::now();
        while start.elapsed() < PATIENCE && self.news.recv_timeout(QUIET).is_ok() {}
        Ok(())
    }
}

/// The path that the system reports changes under. The file itself need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = std::path::absolute(path).unwrap_or(path.into());
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        folder.map_or_else(
            || path.clone(),
            |folder| folder.join(path.file_name().unwrap_or_default()),
        )
    })
}

/// The pack, a temporary file, or a numbered part such as `pak01_003.vpk` beside `pak01_dir.vpk`.
fn is_written_by_a_build(path: &Path, pack: &Path) -> bool {
    let split = |path: &Path| {
        let (set, suffix) = path.file_stem()?.to_str()?.rsplit_once('_')?;
        Some((path.parent()?.join(set).with_added_extension(path.extension()?), suffix.to_owned()))
    };
    let is_part = || {
        split(path).zip(split(pack)).is_some_and(|((set, number), (own_set, _))| {
            set == own_set && number.parse::<u16>().is_ok()
        })
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path == pack || (name.starts_with(".pakkit-") && name.ends_with(".tmp")) || is_part()
}
