#![no_main]

use pakkit::assets::{Assets, Style};
use pakkit::game::{BundleOptions, Game, Stock};
use pakkit::{Opener, Source};
use pakkit_fuzz::{holding, job, named};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((name, bytes)) = named(input) else { return };
    // Lumps are recognised by their place in a WAD, so an input without a name is a whole archive.
    let archive = match name {
        b"" => Opener::new().open_source(Source::from_bytes(bytes.to_vec()), "input"),
        _ => Ok(holding(&[(name, bytes), (b"gfx/palette.lmp", &[7; 768])])),
    };
    let Ok(archive) = archive else { return };
    if let Ok(game) = Game::of_files(&archive, None)
        && let Ok(needs) = game.needs(&["*"], &Stock::default(), &job())
    {
        let _ = needs.bundle(BundleOptions::new().allow_missing(true));
    }
    let assets = Assets::new(&archive);
    let is_small = |index: &usize| archive.entries()[*index].size() < 1 << 20;
    for index in (0..archive.entries().len().min(16)).filter(is_small) {
        let Ok(Some(asset)) = assets.decode(index) else { continue };
        let description = serde_json::to_value(&asset).unwrap();
        let mut frames = description["frames"].as_array().into_iter().flatten();
        // Encoding a large picture is slow, and finds nothing that a small one does not.
        let is_near = |frame: &serde_json::Value| {
            ["width", "height", "origin_x", "origin_y"]
                .iter()
                .all(|key| frame[key].as_i64().is_some_and(|value| value.abs() < 300))
        };
        if asset.frame_count() < 50 && frames.all(is_near) {
            for style in [Style::Frames, Style::Gif, Style::Apng, Style::Sheet, Style::Gltf] {
                let _ = asset.files(style);
            }
        }
    }
});
