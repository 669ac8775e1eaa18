//! Loading through a real `AssetServer`, without a window.

mod support;

use std::io::SeekFrom;
use std::path::{Path, PathBuf};

use bevy_app::App;
use bevy_asset::io::AssetSourceId;
use bevy_asset::{AssetMode, AssetPlugin, AssetServer, Assets, Handle, LoadState, LoadedFolder};
use bevy_pakkit::PakkitPlugin;
use bevy_pakkit::pakkit::mount::Mounts;
use bevy_pakkit::pakkit::{Draft, Format, Job, Source};
use futures_lite::{AsyncReadExt, AsyncSeekExt};
use support::{Text, add_assets, pack, run_until, write};

/// A game's folder with `base.pkit`, `patch.pkit` and the loose files in `assets`.
struct Game(tempfile::TempDir);

impl Game {
    fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        for name in ["a", "b", "c"] {
            write(game.path(&format!("base/text/{name}.txt")), &format!("base {name}"));
        }
        write(game.path("base/long.txt"), &("-".repeat(200_000) + "end"));
        write(game.path("patch/text/b.txt"), "patch b");
        write(game.path("patch/text/deep/d.txt"), "patch d");
        write(game.path("patch/text/.hidden"), "");
        write(game.path("assets/text/c.txt"), "loose c");
        for name in ["base", "patch"] {
            pack(&game.path(name), &game.path(&format!("{name}.pkit")));
        }
        game
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn plugin(&self) -> PakkitPlugin {
        PakkitPlugin::new(["base.pkit", "patch.pkit", "assets"].map(|name| self.path(name)))
    }
}

fn app_with(plugin: PakkitPlugin) -> App {
    let mut app = App::new();
    add_assets(app.add_plugins(plugin), AssetPlugin::default());
    app
}

fn server(app: &App) -> AssetServer {
    app.world().resource::<AssetServer>().clone()
}

fn text_of(app: &App, handle: &Handle<Text>) -> Option<String> {
    let text = app.world().resource::<Assets<Text>>().get(handle)?;
    Some(String::from_utf8(text.0.clone()).unwrap())
}

/// The asset's text, or the server's error.
fn load(app: &mut App, path: &'static str) -> Result<String, String> {
    let handle = server(app).load(path);
    run_until(app, |app| match server(app).load_state(&handle) {
        LoadState::Failed(error) => Some(Err(error.to_string())),
        _ => text_of(app, &handle).map(Ok),
    })
}

#[test]
fn each_asset_comes_from_the_last_layer_that_has_it() {
    let game = Game::new();
    let mut app = app_with(game.plugin().with_optional(game.path("absent.pkit")));
    let texts =
        ["text/a.txt", "text/b.txt", "text/c.txt"].map(|path| load(&mut app, path).unwrap());
    assert_eq!(texts, ["base a", "patch b", "loose c"]);
    assert_eq!(load(&mut app, "long.txt").unwrap().len(), 200_003);
    assert!(load(&mut app, "absent.txt").unwrap_err().contains("not found"));
}

#[test]
fn a_patch_takes_an_asset_away() {
    let (game, mut patch) = (Game::new(), Draft::new(Format::by_id("pkit").unwrap()));
    patch.set_attribute("pkit.removed", "text/a.txt").unwrap();
    patch.plan().save_as(game.path("update.pkit"), &Job::new()).unwrap();
    let mut app = app_with(game.plugin().with_optional(game.path("update.pkit")));
    assert!(load(&mut app, "text/a.txt").unwrap_err().contains("not found"));
    assert_eq!(load(&mut app, "text/b.txt").unwrap(), "patch b");
}

#[test]
fn a_folder_of_assets_holds_those_of_every_layer() {
    let game = Game::new();
    let mut app = app_with(game.plugin());
    let handle = server(&app).load_folder("text");
    let paths = run_until(&mut app, |app| {
        let folder = app.world().resource::<Assets<LoadedFolder>>().get(&handle)?;
        Some(Vec::from_iter(
            folder.handles.iter().map(|each| each.path().unwrap().path().to_owned()),
        ))
    });
    assert_eq!(paths, ["text/a.txt", "text/b.txt", "text/c.txt", "text/deep/d.txt"].map(Path::new));
}

#[test]
fn a_meta_file_in_a_pack_sets_up_the_loader_of_a_processed_asset() {
    let game = Game::new();
    let loader = "asset_server::support::TextLoader";
    let meta =
        format!(r#"(meta_format_version: "1.0", asset: Load(loader: "{loader}", settings: true))"#);
    write(game.path("imported/e.txt"), "quiet");
    write(game.path("imported/e.txt.meta"), &meta);
    pack(&game.path("imported"), &game.path("imported.pkit"));
    let mut app = App::new();
    app.add_plugins(PakkitPlugin::new([game.path("imported.pkit")]));
    add_assets(&mut app, AssetPlugin { mode: AssetMode::Processed, ..AssetPlugin::default() });
    assert_eq!(load(&mut app, "e.txt").unwrap(), "QUIET");
}

#[test]
fn a_loose_file_is_loaded_again_when_it_comes_changes_and_goes() {
    let game = Game::new();
    let mut app = app_with(game.plugin());
    let (handle, loose) = (server(&app).load("text/a.txt"), game.path("assets/text/a.txt"));
    let mut expect = |text: &str| {
        run_until(&mut app, |app| text_of(app, &handle).filter(|found| found == text));
    };
    expect("base a");
    write(&loose, "added");
    expect("added");
    write(&loose, "changed");
    expect("changed");
    std::fs::remove_file(&loose).unwrap();
    expect("base a");
    std::fs::rename(game.path("assets/text/c.txt"), &loose).unwrap();
    expect("loose c");
}

#[test]
fn a_pack_in_memory_can_be_a_named_source_beside_the_default_one() {
    let (game, mut mounts, mut app) = (Game::new(), Mounts::new(), App::new());
    let bytes = Source::from_bytes(std::fs::read(game.path("base.pkit")).unwrap());
    mounts.mount_source("", bytes, "built-in").unwrap();
    app.add_plugins((game.plugin(), PakkitPlugin::from_mounts(mounts).named("base")));
    add_assets(&mut app, AssetPlugin::default());
    assert_eq!(load(&mut app, "base://text/b.txt").unwrap(), "base b");
    assert_eq!(load(&mut app, "text/b.txt").unwrap(), "patch b");
}

#[test]
fn a_loader_can_seek() {
    let game = Game::new();
    let server = server(&app_with(game.plugin()));
    let source = server.get_source(AssetSourceId::Default).unwrap();
    let mut end = String::new();
    futures_lite::future::block_on(async {
        let mut reader = source.reader().read(Path::new("long.txt")).await.unwrap();
        reader.seekable().unwrap().seek(SeekFrom::End(-3)).await.unwrap();
        reader.read_to_string(&mut end).await.unwrap();
    });
    assert_eq!(end, "end");
}

#[test]
fn damage_and_a_missing_layer_fail_the_load_instead_of_uncovering_an_older_copy() {
    let game = Game::new();
    let mut bytes = std::fs::read(game.path("patch.pkit")).unwrap();
    let at = bytes.windows(7).position(|window| window == b"patch b").unwrap();
    bytes[at] = b'm';
    std::fs::write(game.path("patch.pkit"), bytes).unwrap();
    let error = load(&mut app_with(game.plugin()), "text/b.txt").unwrap_err();
    assert!(error.contains("patch.pkit::text/b.txt"), "{error}");

    let mut app = app_with(game.plugin().with(game.path("absent.pkit")));
    let error = load(&mut app, "text/a.txt").unwrap_err();
    assert!(error.contains("absent.pkit"), "{error}");
}

#[test]
#[should_panic = "must be added before DefaultPlugins"]
fn the_wrong_order_of_plugins_is_not_silently_ignored() {
    let game = Game::new();
    app_with(game.plugin()).add_plugins(game.plugin());
}
