//! A headless app that loads files as they are, for the tests and the benchmark.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetPlugin, LoadContext};
use bevy_pakkit::pakkit::{Archive, Draft, Format, Job};
use bevy_reflect::TypePath;

#[derive(Asset, TypePath)]
pub struct Text(pub Vec<u8>);

#[derive(TypePath)]
struct TextLoader;

impl AssetLoader for TextLoader {
    type Asset = Text;
    /// Whether to turn the text into capitals.
    type Settings = bool;
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        shouts: &bool,
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Text> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Text(if *shouts { bytes.to_ascii_uppercase() } else { bytes }))
    }

    fn extensions(&self) -> &[&str] {
        &["txt", "bin"]
    }
}

/// Adds Bevy's asset server and the loader, after whatever `app` has so far.
pub fn add_assets(app: &mut App, settings: AssetPlugin) {
    app.add_plugins((TaskPoolPlugin::default(), settings));
    app.init_asset::<Text>().register_asset_loader(TextLoader);
}

/// Runs frames until `outcome` gives one.
pub fn run_until<T>(app: &mut App, mut outcome: impl FnMut(&App) -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        app.update();
        if let Some(outcome) = outcome(app) {
            return outcome;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn write(path: impl AsRef<Path>, text: &str) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

pub fn pack(folder: &Path, pack: &Path) {
    let draft = Draft::copy_of(Archive::open(folder).unwrap(), Format::by_id("pkit").unwrap());
    draft.plan().save_as(pack, &Job::new()).unwrap();
}
