//! For Quake and Quake II.

use super::{CLEAR, Picture, colour, indexed_png, wav, with_quake_palette};
use crate::assets::{colours, longs, sprite, texture, texture_wad};
use crate::support::Scratch;

const IMPORT: &str = "import a.wad art --palette palette.lmp";

#[test]
fn a_texture_gets_four_sizes_and_a_wad_that_suits_the_palette() {
    let scratch = with_quake_palette();
    let stripes = Picture::new(16, 16, |x, _| colour(if x % 2 == 0 { 10 } else { 30 }));
    scratch.write("art/%2Awater.png", stripes.png()).run(IMPORT).ok().prints("wad2");
    let expected = [&texture("*water", 0)[..40], &[10, 30].repeat(128), &[20; 84]].concat();
    assert_eq!(scratch.lump("a.wad", "#0"), expected);
}

#[test]
fn full_brights_are_used_only_if_asked_for_or_indexed_already() {
    let scratch = with_quake_palette();
    scratch.write("art/direct.png", Picture::plain(16, 16, 240).png());
    scratch.write("art/indexed.png", indexed_png(16, &[240; 256], &colours()));
    scratch.run(&format!("{IMPORT} --dither")).ok();
    assert_eq!(scratch.lump("a.wad", "direct"), texture("direct", 223));
    assert_eq!(scratch.lump("a.wad", "indexed"), texture("indexed", 240));
    scratch.run(&format!("{IMPORT} --fullbright")).ok();
    assert_eq!(scratch.lump("a.wad", "direct"), texture("direct", 240));
}

#[test]
fn dithering_keeps_the_mean_of_a_colour_that_the_palette_lacks() {
    let scratch = Scratch::new();
    scratch.write("palette.lmp", [vec![200; 3], vec![0; 765]].concat());
    scratch.write("art/grey.png", Picture::new(32, 32, |_, _| [50, 50, 50, 255]).png());
    let lit = |flags: &str| {
        scratch.run(&format!("{IMPORT} {flags}")).ok();
        scratch.lump("a.wad", "grey")[40..][..1024].iter().filter(|index| **index == 0).count()
    };
    assert_eq!(lit(""), 0);
    assert!((230..270).contains(&lit("--dither")));
}

#[test]
fn only_a_name_with_a_brace_gives_a_texture_holes() {
    let (scratch, holed) =
        (with_quake_palette(), Picture::new(16, 16, |x, _| if x < 8 { CLEAR } else { colour(9) }));
    scratch.write("art/{fence.png", holed.png()).write("art/wall.png", holed.png());
    scratch.run(IMPORT).ok().says("wall.png: its clear pixels become black");
    assert_eq!(scratch.picture("a.wad --palette palette.lmp", "{fence.png"), holed);
    assert!(scratch.lump("a.wad", "{fence").ends_with(&[255, 9, 255, 9]));
}

#[test]
fn every_cause_is_listed_and_the_wad_stays_as_it_was() {
    let (scratch, before) = (Scratch::new(), texture_wad("WAD2", &[]));
    scratch
        .write("a.wad", &before)
        .write("art/sixteen_letters_.png", Picture::plain(16, 16, 1).png());
    scratch.write("art/odd.png", Picture::plain(24, 16, 1).png());
    scratch.write("art/more/Odd.png", Picture::plain(16, 16, 1).png());
    let run = scratch.run("import a.wad art --lossy").exits(2);
    run.says("multiple of 16").says("too long").says("both become").says("--palette");
    assert_eq!(scratch.read("a.wad"), before);
}

#[test]
fn pictures_in_a_wad_keep_their_type() {
    let (scratch, picture) =
        (with_quake_palette(), [longs(&[4, 1]), vec![5, 6, 240, 255]].concat());
    let font: Vec<u8> = (0..128 * 128).map(|at| at as u8).collect();
    let lumps: [(&str, i32, &[u8]); 2] = [("NUM_0", 0x42, &picture), ("CONCHARS", 0x44, &font)];
    scratch.write("a.wad", texture_wad("WAD2", &lumps));
    scratch.run("export a.wad -o art --palette palette.lmp").ok();
    scratch.run(IMPORT).ok();
    assert_eq!(scratch.read("a.wad"), texture_wad("WAD2", &lumps));
}

#[test]
fn a_pak_gets_back_the_pictures_and_sprites_that_were_exported_from_it() {
    let scratch = Scratch::new();
    let times = [0.25_f32, 0.75].map(f32::to_le_bytes).concat();
    let frames = [longs(&[0, 0, 1, 1]), vec![250], longs(&[2, -3, 1, 1]), vec![7]].concat();
    let flame = [b"IDSP".into(), longs(&[1, 3, 0, 1, 1, 1, 0, 1, 1, 2]), times, frames].concat();
    scratch
        .write("in/gfx/palette.lmp", colours())
        .write("in/gfx/pause.lmp", [longs(&[2, 1]), vec![230, 255]].concat());
    scratch.write("in/progs/flame.spr", flame).write("in/progs/spark.spr", sprite());
    scratch.write("in/sound/pop.wav", wav(11025, 1, 8, &[1, 2])).write("in/default.cfg", "bind x");
    scratch.run("create a.pak in").ok();
    scratch.run("export a.pak -o art").ok();
    scratch.run("import b.pak art --palette a.pak").ok();
    assert_eq!(scratch.names("b.pak").len(), 6);
    for (name, mut expected) in scratch.files("in") {
        let found = scratch.lump("b.pak", &name);
        if name.ends_with(".spr") {
            // The radius is worked out afresh.
            expected[12..16].copy_from_slice(&found[12..16]);
        }
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn a_sound_that_quake_cannot_play_is_mixed_down() {
    let scratch = with_quake_palette();
    scratch.write("sound/pop.wav", wav(22050, 2, 24, &[9, 0, 0x10, 9, 0, 0x30]));
    scratch.run("import a.pak sound/pop.wav --palette palette.lmp").ok().says("one channel");
    assert!(scratch.lump("a.pak", "sound/pop.wav").ends_with(b"\x02\0\x10\0data\x02\0\0\0\0\x20"));
}

#[test]
fn a_wad2_becomes_a_wad3_and_comes_back_byte_for_byte() {
    let scratch = with_quake_palette();
    let mut wall = texture("wall", 255);
    wall[300] = 7;
    let picture = [longs(&[4, 1]), vec![1, 2, 3, 255]].concat();
    let lumps: [(&str, i32, &[u8]); 3] =
        [("wall", 0x44, &wall), ("{fence", 0x44, &texture("{fence", 255)), ("num", 0x42, &picture)];
    scratch.write("a.wad", texture_wad("WAD2", &lumps));
    scratch.run("convert a.wad b.wad --format wad3 --lossy").exits(2).says("--palette");
    scratch.run("convert a.wad b.wad --format wad3 --palette palette.lmp").ok();
    assert_eq!(
        scratch.lump("b.wad", "wall"),
        [wall.clone(), vec![0, 1], colours(), vec![0, 0]].concat()
    );
    assert!(scratch.lump("b.wad", "{fence").ends_with(&[0, 0, 255, 0, 0]));
    assert_eq!(
        scratch.picture("b.wad", "num.png").pixels,
        [colour(1), colour(2), colour(3), CLEAR]
    );
    assert_eq!(
        scratch.run("convert b.wad c.wad --format wad2 --palette palette.lmp").ok().stderr,
        ""
    );
    assert_eq!(scratch.read("c.wad"), scratch.read("a.wad"));
}

#[test]
fn a_wad3_is_fitted_to_quakes_palette_and_what_has_no_counterpart_needs_consent() {
    let scratch = with_quake_palette();
    let own = [texture("moss", 1), vec![0, 1], colour(77)[..3].repeat(256)].concat();
    scratch.write("a.wad", texture_wad("WAD3", &[("moss", 0x43, &own), ("odd", 0x45, b"data")]));
    let line = "convert a.wad b.wad --format wad2 --palette palette.lmp";
    scratch.run(line).exits(2).says("odd: this would be left out");
    scratch.run(&format!("{line} --lossy")).ok().says("nearest colours");
    assert_eq!(scratch.read("b.wad"), texture_wad("WAD2", &[("moss", 0x44, &texture("moss", 77))]));
}

fn with_quake2() -> Scratch {
    let scratch = with_quake_palette();
    scratch.write("dot.png", Picture::plain(1, 1, 0).png());
    scratch.run("import pak0.pak dot.png --as pics/colormap.pcx --palette palette.lmp").exits(0);
    scratch
}

#[test]
fn quake2_gets_wal_textures_and_pcx_pictures() {
    let scratch = with_quake2();
    let skin = Picture::new(101, 2, |x, y| colour(if y == 0 { 200 } else { 150 + x as u8 }));
    scratch.write("art/models/imp/skin.png", skin.png());
    scratch.write("art/textures/e1u1/wall.png", Picture::plain(16, 16, 240).png());
    scratch.run("import pak1.pak art --palette pak0.pak").ok();
    assert_eq!(scratch.picture("pak1.pak models/", "models/imp/skin.png"), skin);
    let header = [format!("{:\0<32}", "e1u1/wall").into(), longs(&[16, 16, 100, 356, 420, 436])];
    let expected = [header.concat(), vec![0; 44], vec![240; 340]].concat();
    assert_eq!(scratch.lump("pak1.pak", "textures/e1u1/wall.wal"), expected);
    scratch.run("import pak2.pak art --as mod/ --palette pak0.pak").ok();
    assert_eq!(scratch.lump("pak2.pak", "mod/textures/e1u1/wall.wal"), expected);
}

#[test]
fn a_wal_keeps_the_animation_and_flags_of_the_one_it_replaces() {
    let scratch = with_quake2();
    let properties = [format!("{:\0<32}", "lava2").into(), longs(&[9, 8, 300])].concat();
    let old = [vec![0; 32], longs(&[16, 16, 100, 356, 420, 436]), properties.clone(), vec![1; 340]];
    scratch.write("old", old.concat()).run("add pak0.pak old --as textures/lava.wal").ok();
    scratch
        .write("textures/lava.png", Picture::plain(16, 16, 2).png())
        .run("import pak0.pak textures")
        .ok();
    assert_eq!(
        scratch.lump("pak0.pak", "textures/lava.wal")[56..],
        [properties, vec![2; 340]].concat()
    );
}
