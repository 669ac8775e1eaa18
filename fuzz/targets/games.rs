//! The files that engines read to decide what loads, and what a map needs.
#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use pakkit::game::{BundleOptions, Engine, Game, Launch, Stock};
use pakkit_fuzz::games::{GAME_FILES, doom_map};
use pakkit_fuzz::{job, named, opener};

const ENTITIES: &str = r#"{"classname" "worldspawn" "skyname" "a"}
    {"classname" "ambient_generic" "message" "!HELLO"}{"sentence" "!GROUP"}"#;

/// A map whose first lump has the entities, and whose others are empty.
fn bsp(signature: &[u8], lumps: usize) -> Vec<u8> {
    let mut map = signature.to_vec();
    let start = map.len() + 8 * lumps;
    map.extend([start, ENTITIES.len()].map(|word| (word as u32).to_le_bytes()).as_flattened());
    map.resize(start, 0);
    [&map, ENTITIES.as_bytes()].concat()
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

static GAMES: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let games = tempfile::tempdir().unwrap();
    for (path, bytes) in [
        ("starbound/assets/base/a.config", br#"{"a": [1, {"b": null}], "c": {"d": "e"}}"#.into()),
        ("starbound/mods/m/_metadata", b"{}".into()),
        ("doom2.wad", doom_map(b"IWAD")),
        ("mod/readme.txt", Vec::new()),
        ("hl/valve/maps/a.bsp", bsp(b"\x1E\0\0\0", 15)),
        ("quake/id1/maps/a.bsp", bsp(b"\x1D\0\0\0", 15)),
        ("q3/baseq3/maps/a.bsp", bsp(b"IBSP\x2E\0\0\0", 17)),
    ] {
        write(&games.path().join(path), &bytes);
    }
    games
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((number, bytes)) = named(input) else { return };
    let number = String::from_utf8_lossy(number).parse().unwrap_or(usize::MAX);
    let Some(&(engine, game, file, _)) = GAME_FILES.get(number) else { return };
    let (root, mut launch) = (GAMES.path(), Launch::new(Engine::by_id(engine).unwrap()));
    write(&root.join(file), bytes);
    launch = match file.split('/').next().unwrap() {
        "merged.wad" => launch.set("merge", root.join(file)).unwrap(),
        "gzdoom.ini" => launch.set("autoload", root.join(file)).unwrap(),
        top if top.starts_with("mod") => launch.with_mod(root.join(top)),
        _ => launch,
    };
    let opener = opener().confine_to(root).unwrap();
    if let Ok(game) = Game::open_with(root.join(game), &launch, &opener, &job()) {
        let _ = (game.order(), game.which("TROOA1"), game.conflicts(&job()), game.lint());
        let _ = game.patched("a.config").and_then(|patched| patched.read());
        if let Ok(needs) = game.needs(&["*"], &Stock::default(), &job()) {
            let _ = needs.bundle(BundleOptions::new().allow_missing(true));
        }
    }
    fs::remove_file(root.join(file)).unwrap();
});
