//! Loads Bevy's assets from packs and folders that are laid over one another.
//!
//! ```no_run
//! # use bevy_app::App;
//! # let DefaultPlugins = bevy_asset::AssetPlugin::default();
//! use bevy_pakkit::PakkitPlugin;
//!
//! App::new().add_plugins((PakkitPlugin::new(["base.pkit", "assets"]), DefaultPlugins)).run();
//! ```
//!
//! A later layer overrides the earlier ones. With Bevy's `file_watcher` feature, a file that is
//! added, changed or removed in a folder is loaded again, from whichever layer then has it.

mod reader;
mod watcher;

use std::path::{Path, PathBuf};

use bevy_app::{App, Plugin};
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId, ErasedAssetReader};
use bevy_asset::{AssetApp, AssetServer};
pub use pakkit;
use pakkit::mount::Mounts;

use reader::MountsReader;

/// Makes packs and folders the source of assets. Add it before `DefaultPlugins`.
///
/// Paths are relative to the folder in which Bevy looks for `assets`. If a layer cannot be
/// mounted, the error is logged and every load fails with it: skipping the layer would pass off
/// older files as current.
#[derive(Clone, Debug, Default)]
pub struct PakkitPlugin {
    base: Mounts,
    layers: Vec<Layer>,
    id: AssetSourceId<'static>,
}

#[derive(Clone, Debug)]
struct Layer {
    path: PathBuf,
    is_optional: bool,
}

impl PakkitPlugin {
    /// Mounts these packs and folders, each over those before it.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        paths.into_iter().fold(Self::default(), Self::with)
    }

    /// Starts from mounts of your own making, such as a pack in memory or in the game's program.
    /// Folders among them are not watched.
    pub fn from_mounts(base: Mounts) -> Self {
        Self { base, ..Self::default() }
    }

    /// Mounts one more pack or folder on top.
    pub fn with(self, path: impl AsRef<Path>) -> Self {
        self.push(path.as_ref(), false)
    }

    /// Like [`with`](Self::with), for a layer that may be absent, such as a patch or a mod.
    pub fn with_optional(self, path: impl AsRef<Path>) -> Self {
        self.push(path.as_ref(), true)
    }

    /// Serves paths such as `name://logo.png`, and leaves the default source as it is.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { id: name.into().into(), ..self }
    }

    fn push(mut self, path: &Path, is_optional: bool) -> Self {
        self.layers.push(Layer { path: path.into(), is_optional });
        self
    }

    fn paths_to_mount(&self) -> Vec<PathBuf> {
        let root = FileAssetReader::get_base_path();
        let resolve = |layer: &Layer| {
            let path = root.join(&layer.path);
            let is_absent = matches!(path.try_exists(), Ok(false));
            (!(layer.is_optional && is_absent)).then_some(path)
        };
        self.layers.iter().filter_map(resolve).collect()
    }
}

impl Plugin for PakkitPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            !app.world().contains_resource::<AssetServer>(),
            "PakkitPlugin must be added before DefaultPlugins or AssetPlugin"
        );
        let (mut mounts, mut paths) = (self.base.clone(), self.paths_to_mount());
        let mounted = paths.iter().try_for_each(|path| mounts.mount(path));
        let reader = MountsReader(mounted.map(|()| mounts));
        let new_reader = move || -> Box<dyn ErasedAssetReader> {
            // By now Bevy's logger is running, which it is not while this plugin is built.
            if let Err(error) = &reader.0 {
                tracing::error!("{error}");
            }
            Box::new(reader.clone())
        };
        paths.retain(|path| path.is_dir());
        let new_watcher = move |events| watcher::watch(&paths, events);
        // A game in `AssetMode::Processed` ships a pack of its processed assets.
        let source = AssetSourceBuilder::new(new_reader.clone())
            .with_processed_reader(new_reader)
            .with_watcher(new_watcher.clone())
            .with_processed_watcher(new_watcher);
        app.register_asset_source(self.id.clone(), source);
    }

    /// There may be one for each source.
    fn is_unique(&self) -> bool {
        false
    }
}
