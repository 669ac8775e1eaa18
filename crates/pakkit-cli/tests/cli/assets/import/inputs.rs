//! What is read, and what the command does with it.

use pakkit::assets::{Assets, ImportOptions};
use pakkit::{Draft, Opener, Source};

use super::{Picture, colour, wav, with_quake_palette};
use crate::assets::{colours, doom_wad, texture};
use crate::support::Scratch;

#[test]
fn a_tga_and_an_entry_of_an_archive_are_read() {
    let scratch = with_quake_palette();
    let [red, green, blue, _] = colour(9);
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 0, 24, 0];
    scratch.write("art/WALL.TGA", [&header[..], &[blue, green, red].repeat(256)].concat());
    scratch.run("create art.zip art").ok();
    scratch.run("import a.wad art.zip::WALL.TGA --as brick --palette palette.lmp").ok();
    assert_eq!(scratch.lump("a.wad", "brick"), texture("brick", 9));
}

#[test]
fn what_is_no_art_is_left_out_with_a_word() {
    let scratch = Scratch::new();
    scratch.write("art/wall.xcf", b"gimp xcf\0").write("art/.DS_Store", [0]);
    scratch
        .run("import a.wad art --format wad3")
        .exits(1)
        .says("wall.xcf: this is left out")
        .says(".DS_Store");
    scratch.write("art/a.gif", b"GIF89a").write("art/b.png", "Not found");
    scratch
        .run("import a.wad art --format wad3")
        .exits(2)
        .says("GIF is not read")
        .says("b.png: this is not");
    assert!(!scratch.path("a.wad").exists());
}

#[test]
fn a_dry_run_writes_nothing_and_only_fresh_drops_what_was_there() {
    let scratch = Scratch::new();
    scratch.write("a.png", Picture::plain(16, 16, 1).png());
    let report = scratch.run("import a.wad a.png --format wad3 --dry-run --json").ok().json();
    assert_eq!((&report["written"], scratch.path("a.wad").exists()), (&false.into(), false));
    scratch.run("import a.wad a.png --format wad3").ok();
    scratch.run("import a.wad a.png --as b --force").ok();
    scratch.run("import a.wad a.png --format wad2").exits(2).says("this is wad3");
    assert_eq!(scratch.names("a.wad"), ["a", "b"]);
    scratch.run("import a.wad a.png --as c --format wad3 --fresh").ok();
    assert_eq!(scratch.names("a.wad"), ["c"]);
}

#[test]
fn a_loose_file_is_written_but_not_replaced_unasked() {
    let scratch = with_quake_palette();
    scratch.write("fire/0.png", Picture::plain(1, 1, 1).png());
    scratch.run("import fire.spr fire --palette palette.lmp").ok();
    let line = "import fire.spr fire --for goldsrc";
    scratch.run(line).exits(2).says("--force");
    assert!(scratch.read("fire.spr").starts_with(b"IDSP\x01"));
    scratch.run(&format!("{line} --force")).ok();
    assert!(scratch.read("fire.spr").starts_with(b"IDSP\x02"));
}

#[test]
fn without_a_palette_the_cures_are_named() {
    let scratch = Scratch::new();
    scratch.write("art/wall.png", Picture::plain(16, 16, 1).png());
    scratch.run("import a.pak art").exits(2).says("--palette").says("--for");
    scratch.run("import a.wad art").exits(2).says("--palette").says("--format wad3");
}

#[test]
fn one_file_is_converted_with_a_preview_and_damage_to_it_is_a_notice() {
    let wad = Source::from_bytes(doom_wad("IWAD", &[("PLAYPAL", &colours())]));
    let wad = Opener::new().open_source(wad, "game.wad").unwrap();
    let (assets, png) = (Assets::new(&wad), Picture::plain(2, 2, 5).png());
    let import = |name: &str, file: &[u8]| {
        assets
            .import(name, Source::from_bytes(file.to_vec()), &ImportOptions::new().origin(3, 4))
            .unwrap()
    };
    let imported = import("sprites/LAMPA0.png", &png);
    let frame = imported.preview().unwrap().frame(0).unwrap();
    assert_eq!(
        (frame.origin, frame.rgba, imported.has_origin()),
        ((3, 4), colour(5).repeat(4), true)
    );
    let mut draft = Draft::edit(&wad).unwrap();
    imported.apply(&mut draft);
    assert!(draft.plan().preview().find("sprites/LAMPA0").is_some());

    let mut random = fastrand::Rng::with_seed(9);
    for (name, file) in [("a.png", png), ("a.wav", wav(8000, 2, 16, &[7; 80]))] {
        // A PNG ends with a checksum and a closing chunk, which hold no pixels.
        for len in 12..file.len() - 20 {
            assert_eq!(import(name, &file[..len]).names().count(), 0, "{name} cut to {len}");
        }
        for _ in 0..300 {
            let mut mutated = file.clone();
            mutated[random.usize(12..60)] = random.u8(..);
            let imported = import(name, &mutated);
            assert!(imported.preview().is_some() || !imported.notices().is_empty());
        }
    }
}
