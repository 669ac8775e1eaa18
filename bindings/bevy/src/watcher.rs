//! Hot reload: Bevy's own watcher on each folder, with its events put in terms of layers.

use std::path::PathBuf;
use std::time::Duration;

use async_channel::Sender;
use bevy_asset::io::{AssetSource, AssetSourceEvent as Event, AssetWatcher};

/// As for Bevy's own folder source.
const DEBOUNCE: Duration = Duration::from_millis(300);

struct Watchers {
    _each: Vec<Box<dyn AssetWatcher>>,
}

impl AssetWatcher for Watchers {}

/// `None` if there is no folder, or if Bevy is built without `file_watcher`.
pub fn watch(folders: &[PathBuf], to_server: Sender<Event>) -> Option<Box<dyn AssetWatcher>> {
    let (sender, events) = async_channel::unbounded();
    let watch = |folder: &PathBuf| {
        AssetSource::get_default_watcher(folder.to_str()?.into(), DEBOUNCE)(sender.clone())
    };
    let watchers: Vec<_> = folders.iter().filter_map(watch).collect();
    if watchers.is_empty() {
        return None;
    }
    // The thread ends with the watchers, which hold the senders.
    std::thread::spawn(move || {
        while let Ok(event) = events.recv_blocking() {
            let reloads = changed_paths(&event).into_iter().map(Event::ModifiedAsset);
            reloads.chain([event]).for_each(|event| _ = to_server.send_blocking(event));
        }
    });
    Some(Box::new(Watchers { _each: watchers }))
}

/// The assets that an event changes although Bevy would not load them again. A file that leaves
/// a folder uncovers the copy beneath it, and one that is renamed may cover another.
fn changed_paths(event: &Event) -> Vec<PathBuf> {
    match event {
        Event::RemovedAsset(path)
        | Event::RemovedUnknown { path, .. }
        | Event::AddedMeta(path)
        | Event::RemovedMeta(path) => vec![path.clone()],
        Event::RenamedAsset { old, new } | Event::RenamedMeta { old, new } => {
            vec![old.clone(), new.clone()]
        }
        _ => Vec::new(),
    }
}
