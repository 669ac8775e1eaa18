//! For pakkit's benchmark: loads every asset that a folder holds through an `AssetServer`, and
//! prints the seconds. `load_many FOLDER` uses Bevy's own source, and `load_many FOLDER PACK` ours.

#[allow(dead_code)]
#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use bevy_app::App;
use bevy_asset::{AssetPlugin, AssetServer, Assets, Handle};
use bevy_pakkit::PakkitPlugin;
use bevy_pakkit::pakkit::Archive;
use support::{Text, add_assets, run_until};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let file_path = arguments.next().ok_or("name a folder")?;
    let files = Archive::open(&file_path)?;

    let (start, mut app) = (Instant::now(), App::new());
    if let Some(pack) = arguments.next() {
        app.add_plugins(PakkitPlugin::new([pack]));
    }
    let watch_for_changes_override = Some(false);
    add_assets(
        &mut app,
        AssetPlugin { file_path, watch_for_changes_override, ..Default::default() },
    );
    let server = app.world().resource::<AssetServer>();
    let handles: Vec<Handle<Text>> =
        files.entries().iter().map(|entry| server.load(entry.name().to_string())).collect();
    run_until(&mut app, |app| {
        (app.world().resource::<Assets<Text>>().len() == handles.len()).then_some(())
    });
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
