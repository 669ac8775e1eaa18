//! For Half-Life, whose pictures have palettes of their own.

use super::{CLEAR, Picture, colour, indexed_png};
use crate::assets::colours;
use crate::support::Scratch;

const IMPORT: &str = "import a.wad art --format wad3";

#[test]
fn a_texture_of_256_colours_loses_none() {
    let (scratch, picture) =
        (Scratch::new(), Picture::new(16, 16, |x, y| [x as u8, y as u8, 7, 255]));
    let indices: Vec<u8> = (0..=255).rev().collect();
    scratch
        .write("art/direct.png", picture.png())
        .write("art/indexed.png", indexed_png(16, &indices, &colours()));
    scratch.run(IMPORT).ok();
    assert_eq!(scratch.picture("a.wad", "direct.png"), picture);
    let lump = scratch.lump("a.wad", "indexed");
    assert_eq!((&lump[40..296], &lump[382..382 + 768]), (&indices[..], &colours()[..]));
}

#[test]
fn more_colours_are_reduced_to_near_ones_whatever_the_number_of_threads() {
    let (scratch, picture) =
        (Scratch::new(), Picture::new(64, 64, |x, y| [100 + x as u8, 90 + y as u8, 80, 255]));
    scratch.write("art/a.png", picture.png()).write("art/b.png", picture.png()).run(IMPORT).ok();
    let shown = scratch.picture("a.wad", "a.png");
    let pairs = shown.pixels.as_flattened().iter().zip(picture.pixels.as_flattened());
    assert!(pairs.map(|(a, b)| a.abs_diff(*b)).max() <= Some(5));
    scratch.run("import b.wad art --for goldsrc --threads 1").ok();
    assert_eq!(scratch.read("a.wad"), scratch.read("b.wad"));
}

#[test]
fn a_name_with_a_brace_makes_clear_or_pure_blue_pixels_holes() {
    let scratch = Scratch::new();
    let with = |hole| Picture::new(16, 16, |x, y| if x < 4 { hole } else { colour((x * y) as u8) });
    scratch
        .write("art/{clear.png", with(CLEAR).png())
        .write("art/{blue.png", with([0, 0, 255, 255]).png());
    scratch.run(IMPORT).ok();
    for name in ["{clear", "{blue"] {
        assert_eq!(scratch.picture("a.wad", &format!("{name}.png")), with(CLEAR));
        assert!(scratch.lump("a.wad", name).ends_with(&[0, 0, 255, 0, 0]));
    }
}

#[test]
fn a_decal_is_one_colour_that_fades() {
    let scratch = Scratch::new();
    let blood =
        Picture::new(
            16,
            16,
            |x, y| if x + y == 0 { CLEAR } else { [120, 5, 5, (y * 16 + x) as u8] },
        );
    let shot = Picture::new(16, 16, |x, _| if x < 8 { [0, 0, 0, 255] } else { [255; 4] });
    scratch.write("art/{blood.png", blood.png()).write("art/{shot.png", shot.png());
    scratch.run("import decals.wad art --format wad3").ok();
    assert_eq!(scratch.picture("decals.wad", "{blood.png"), blood);
    let on_nothing = Picture::new(16, 16, |x, _| if x < 8 { [0, 0, 0, 255] } else { CLEAR });
    assert_eq!(scratch.picture("decals.wad", "{shot.png"), on_nothing);
    scratch.run("import decals.wad out").ok();
    assert_eq!(scratch.picture("decals.wad", "{blood.png"), blood);
}

#[test]
fn frames_share_a_palette_and_their_opacity_chooses_the_blend() {
    let scratch = Scratch::new();
    let holed = Picture::new(2, 1, |x, _| if x == 0 { CLEAR } else { colour(9) }).at(5, 6);
    let smoke = Picture::new(2, 1, |x, _| [9, 9, 200, 100 + x as u8]).at(1, 0);
    scratch
        .write("sprites/fire/2.png", holed.png())
        .write("sprites/fire/10.png", Picture::plain(4, 2, 8).png());
    scratch.write("sprites/smoke.png", smoke.png());
    scratch.run("import mod/ sprites --for goldsrc --dry-run").ok();
    assert!(!scratch.path("mod").exists());
    scratch.run("import mod/ sprites --for goldsrc").ok();
    assert_eq!(scratch.picture("mod", "sprites/fire/000.png"), holed);
    assert_eq!(scratch.picture("mod", "sprites/fire/001.png"), Picture::plain(4, 2, 8).at(2, 1));
    assert_eq!(scratch.picture("mod", "sprites/smoke/000.png"), smoke);
    let blend = |name: &str| scratch.read(format!("mod/sprites/{name}.spr"))[12];
    assert_eq!((blend("fire"), blend("smoke")), (3, 2));
}

#[test]
fn a_layout_sets_the_blend_however_it_was_saved_and_a_slip_in_it_is_named() {
    let scratch = Scratch::new();
    scratch.write("glow/000.png", Picture::plain(2, 2, 8).png()).write("mod/liblist.gam", "");
    let with = |layout: &str| {
        scratch.write("glow/frames.json", layout).run("import mod glow --as sprites/ --force")
    };
    with("\u{FEFF}{\r\n\"settings\": {\"blend\": \"Additive\"}\r\n}\r\n").ok();
    assert_eq!(scratch.read("mod/sprites/glow.spr")[12], 1);
    with(r#"{"settings": {"blend": "shiny"}}"#).exits(2).says("choose one of normal, additive");
    with(r#"{"setings": {}}"#).exits(2).says("setings");
    with(r#"{"cycles": [[0, 1]]}"#).exits(2).says("frame 1");
    with(r#"{"frames": [{}, {}]}"#).exits(2).says("lists 2 pictures");
    with(r#"{"frames": [{"Origin_X": 5}]}"#).exits(2).says("Origin_X");
    with(r#"{"frames": [{"origin_y": 9, "name": "a"}]}"#).ok();
    assert_eq!(scratch.picture("mod", "sprites/glow/000.png").origin, Some((1, 9)));
    let empty = r#"{"width": 0},"#.repeat(65537);
    with(&format!(r#"{{"frames": [{empty} {{}}], "cycles": [[0]]}}"#))
        .exits(2)
        .says("65536 frames");
}
