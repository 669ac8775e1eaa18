//! The text files that steer how a folder or a game is read.
#![no_main]

use std::fs;

use pakkit::game::{Engine, Game, Launch};
use pakkit::{Draft, Format};
use pakkit_fuzz::{job, named, opener};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((name, bytes)) = named(input) else { return };
    let (name, engine) = match name {
        b"manifest" => (".pakkit-manifest", None),
        b"ignore" => (".pakignore", None),
        b"metadata" => ("_metadata", Some("starbound")),
        b"liblist" => ("liblist.gam", Some("goldsrc")),
        b"gameinfo" => ("gameinfo.txt", Some("source")),
        _ => return,
    };
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("mod");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("a"), "data").unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    let opener =
        opener().folders(pakkit::FolderOptions::new().job(job())).confine_to(root.path()).unwrap();
    if let Ok(files) = opener.open(&folder) {
        for format in Format::all().filter(|format| format.can_write()) {
            let _ = Draft::copy_of(files.clone(), format).plan().allow_loss(true).build(&job());
        }
    }
    let launch = engine.map(|id| Launch::new(Engine::by_id(id).unwrap()).with_mod("mod"));
    if let Some(Ok(game)) =
        launch.map(|launch| Game::open_with(root.path(), &launch, &opener, &job()))
    {
        let _ = (game.order(), game.which("a"), game.lint());
    }
});
