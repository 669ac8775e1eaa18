//! Into a Doom WAD.

use super::{CLEAR, Picture, colour, indexed_png, wav};
use crate::assets::{colours, doom_picture, doom_wad, longs};
use crate::support::Scratch;

/// A game whose textures `WALL` and `DOOR` share the patch `WALL`, and which has a flat `STEP`.
fn with_iwad() -> Scratch {
    let record = |name: &str| {
        [format!("{name:\0<12}").into(), longs(&[0x10001, 0]), vec![1, 0], vec![0; 10]].concat()
    };
    let table = [longs(&[2, 12, 44]), record("WALL"), record("DOOR")].concat();
    let lumps: [(&str, &[u8]); 14] = [
        ("PLAYPAL", &colours().repeat(14)),
        ("TITLE", &[3; 64_000]),
        ("DSPISTOL", b""),
        ("PNAMES", b"\x01\0\0\0WALL\0\0\0\0"),
        ("TEXTURE1", &table),
        ("S_START", b""),
        ("COLUA0", &doom_picture()),
        ("S_END", b""),
        ("P_START", b""),
        ("WALL", &doom_picture()),
        ("P_END", b""),
        ("F_START", b""),
        ("STEP", &[1; 4096]),
        ("F_END", b""),
    ];
    let scratch = Scratch::new();
    scratch.write("game.wad", doom_wad("IWAD", &lumps));
    scratch
}

const IMPORT: &str = "import mod.wad art --palette game.wad";
const MOD: &str = "mod.wad --palette game.wad";

#[test]
fn the_folder_decides_the_kind_and_ranges_get_markers_that_ports_merge() {
    let scratch = with_iwad();
    let map: [(&str, &[u8]); 3] = [("MAP01", b""), ("THINGS", b"things"), ("LINEDEFS", b"lines")];
    scratch
        .write("art/Sprites/imp/trooa1.png", Picture::plain(2, 3, 7).at(1, 3).png())
        .write("art/sprites/vile^1.png", Picture::plain(1, 1, 7).at(0, 0).png())
        .write("art/flats/mud.png", Picture::plain(64, 64, 8).png())
        .write("art/patches/crack.png", Picture::plain(2, 2, 9).png())
        .write("art/graphics/m_doom.png", Picture::plain(2, 2, 9).png())
        .write("art/sounds/dspistol.wav", wav(11025, 1, 8, &[200; 20]))
        .write("art/music/d_runnin.mid", b"MThd\0\0\0\x06")
        .write("art/maps/MAP07.wad", doom_wad("PWAD", &map))
        .write("art/dehacked.txt", "Patch File");
    assert_eq!(scratch.run(IMPORT).ok().stderr, "");
    let names = scratch.names("mod.wad").join(" ");
    for run in [
        "FF_START MUD F_END",
        "PP_START CRACK PP_END",
        "SS_START TROOA1 VILE\\1 SS_END",
        "MAP07 THINGS LINEDEFS",
    ] {
        assert!(names.contains(run), "{names}");
    }
    assert_eq!(scratch.lump("mod.wad", "MUD"), [8; 4096]);
    assert_eq!(scratch.lump("mod.wad", "D_RUNNIN"), b"MThd\0\0\0\x06");
    assert_eq!(scratch.lump("mod.wad", "DEHACKED"), b"Patch File");
    let sound = [&[3, 0, 0x11, 0x2B, 52, 0, 0, 0][..], &[200; 52]].concat();
    assert_eq!(scratch.lump("mod.wad", "DSPISTOL"), sound);
    let before = scratch.read("mod.wad");
    scratch.run(IMPORT).ok();
    assert_eq!(scratch.read("mod.wad"), before, "importing again changes nothing");
}

#[test]
fn pictures_of_any_height_and_with_any_holes_come_back_as_they_were() {
    let (scratch, mut random) = (with_iwad(), fastrand::Rng::with_seed(5));
    let mut expected = Vec::new();
    for (number, height) in [1, 128, 254, 255, 256, 509, 1100].into_iter().enumerate() {
        let gaps: Vec<usize> = (0..6).map(|_| random.usize(..=height)).collect();
        let picture = Picture::new(8, height, |x, y| match x {
            0 => colour(y as u8),
            1 if y + 1 == height => colour(1),
            2.. if y >= gaps[x - 2] && random.u8(..9) > 0 => colour(random.u8(..)),
            _ => CLEAR,
        });
        let picture = picture.at(-(number as i32), number as i32);
        scratch.write(format!("art/sprites/TESTA{number}.png"), picture.png());
        expected.push(picture);
    }
    scratch.run(IMPORT).ok().says("taller than 255");
    scratch.run(&format!("export {MOD} -o out")).ok();
    for (number, picture) in expected.iter().enumerate() {
        assert_eq!(
            Picture::of_png(&scratch.read(format!("out/sprites/TESTA{number}.png"))),
            *picture
        );
    }
}

#[test]
fn an_indexed_picture_keeps_its_indices_even_where_colours_repeat() {
    let (scratch, greys) = (Scratch::new(), [9; 768]);
    let indices: Vec<u8> = (0..4096).map(|at| at as u8).collect();
    scratch.write("PLAYPAL", greys).write("flats/A.png", indexed_png(64, &indices, &greys));
    scratch.run("import mod.wad flats/A.png --palette PLAYPAL").ok();
    assert_eq!(scratch.lump("mod.wad", "flats/A"), indices);
}

#[test]
fn a_sprite_without_an_origin_keeps_that_of_the_one_it_replaces_or_is_given_one() {
    let (scratch, picture) = (with_iwad(), Picture::plain(4, 6, 1).png());
    scratch.write("art/COLUA0.png", &picture).write("art/sprites/NEWSA0.png", &picture);
    scratch.run(IMPORT).ok().says("NEWSA0.png: it has no origin");
    assert_eq!(scratch.picture(MOD, "sprites/COLUA0.png").origin, Some((5, -2)));
    assert_eq!(scratch.picture(MOD, "sprites/NEWSA0.png").origin, Some((2, 6)));
    scratch
        .run("import mod.wad art/COLUA0.png --as sprites/NEWSA0 --origin -3,4 --palette game.wad")
        .ok();
    assert_eq!(scratch.picture(MOD, "sprites/NEWSA0.png").origin, Some((-3, 4)));
}

#[test]
fn a_wall_joins_the_games_textures_without_changing_any_other() {
    let scratch = with_iwad();
    let door = scratch.picture("game.wad TEXTURE1", "TEXTURE1/DOOR.png");
    for (name, index) in [("wall", 1), ("step", 2), ("moss", 3)] {
        scratch.write(format!("art/textures/{name}.png"), Picture::plain(16, 8, index).png());
    }
    scratch.run(IMPORT).ok().says("game.wad");
    let names = scratch.names("mod.wad");
    assert!(!names.contains(&"WALL".into()) && !names.contains(&"STEP".into()), "{names:?}");
    scratch.write("art/textures/wall.png", Picture::plain(32, 8, 4).png()).run(IMPORT).ok();
    assert_eq!(scratch.names("mod.wad"), names, "the same patch is used again");

    let shown = scratch.run(&format!("show {MOD} TEXTURE1 --json")).ok().json();
    let listed: Vec<_> =
        shown["frames"].as_array().unwrap().iter().map(|frame| &frame["name"]).collect();
    assert_eq!(listed, ["WALL", "DOOR", "MOSS", "STEP"]);
    assert_eq!(scratch.picture(MOD, "TEXTURE1/WALL.png"), Picture::plain(32, 8, 4));
    assert_eq!(scratch.picture(MOD, "TEXTURE1/STEP.png"), Picture::plain(16, 8, 2));
    assert_eq!(scratch.picture(MOD, "TEXTURE1/DOOR.png"), door);
}

#[test]
fn a_wall_needs_the_games_list_of_textures() {
    let scratch = Scratch::new();
    scratch.write("PLAYPAL", colours()).write("textures/A.png", Picture::plain(8, 8, 1).png());
    scratch.run("import mod.wad textures --palette PLAYPAL").exits(2).says("TEXTURE1").says("IWAD");
}

#[test]
fn a_map_replaces_the_one_in_its_slot() {
    let scratch = with_iwad();
    let lumps: [(&str, &[u8]); 5] = [
        ("MAP07", b""),
        ("THINGS", b"old"),
        ("SEGS", b"old"),
        ("MAP08", b""),
        ("THINGS", b"other"),
    ];
    scratch.write("mod.wad", doom_wad("PWAD", &lumps));
    scratch.write("maps/map07.wad", doom_wad("PWAD", &lumps[3..])).run("import mod.wad maps").ok();
    assert_eq!(scratch.names("mod.wad"), ["MAP07", "THINGS", "MAP08", "THINGS"]);
    assert_eq!(scratch.lump("mod.wad", "MAP07/THINGS"), b"other");
    scratch.write("maps/map07.wad", doom_wad("PWAD", &lumps));
    scratch.run("import mod.wad maps").exits(2).says("holds 2 maps");
}

#[test]
fn every_cause_is_listed_and_nothing_is_written() {
    let (scratch, small) = (Scratch::new(), Picture::plain(60, 60, 1).png());
    scratch
        .write("art/flats/small.png", &small)
        .write("art/graphics/muchtoolong.png", &small)
        .write("art/patches/twice.png", &small)
        .write("art/patches/old/TWICE.png", &small)
        .write("art/sprites/CUTTA0.png", &small[..60])
        .write("art/sounds/dsfast.wav", wav(96_000, 1, 8, &[1; 40]));
    let run = scratch.run("import mod.wad art").exits(2);
    let causes = [
        "60 by 60",
        "MUCHTOOLONG is too long",
        "both become patches/TWICE",
        "cannot be read",
        "96000 Hz",
        "--palette",
    ];
    causes.into_iter().fold(run, |run, cause| run.says(cause));
    assert!(!scratch.path("mod.wad").exists());
}

#[test]
fn a_picture_does_not_replace_a_lump_of_another_kind() {
    let scratch = with_iwad();
    scratch.write("graphics/step.png", Picture::plain(1, 1, 1).png());
    scratch.run("import game.wad graphics").exits(2).says("among its flats");
}

#[test]
fn a_sound_becomes_one_channel_of_8_bits() {
    let scratch = with_iwad();
    let instant = [0x4000_i16, 0x2000].map(i16::to_le_bytes).concat();
    scratch.write("art/sounds/pistol.wav", wav(22050, 2, 16, &instant.repeat(20)));
    scratch.run(IMPORT).ok().says("2 channels are mixed").says("does not replace DSPISTOL");
    assert_eq!(scratch.lump("mod.wad", "PISTOL")[8..], [128 + 0x30; 52]);
}

#[test]
fn a_whole_export_comes_back_with_its_palettes_and_screens() {
    let scratch = with_iwad();
    scratch.run("export game.wad -o art").ok();
    scratch.run(IMPORT).ok();
    for name in ["PLAYPAL", "TITLE", "flats/STEP"] {
        assert_eq!(scratch.lump("mod.wad", name), scratch.lump("game.wad", name), "{name}");
    }
    scratch.run(&format!("export {MOD} -o again")).ok();
    let again = scratch.files("again");
    assert!(scratch.files("art").iter().all(|(path, file)| again.get(path) == Some(file)));
}

#[test]
fn a_pk3_gets_lumps_in_folders() {
    let scratch = with_iwad();
    scratch
        .write("art/flats/mud.png", Picture::plain(64, 64, 8).png())
        .write("art/zscript.zs", "x");
    scratch.write("art/textures/moss.png", Picture::plain(8, 8, 8).png());
    scratch.run("import mod.pk3 art --palette game.wad").ok();
    let mut names = scratch.names("mod.pk3");
    names.sort();
    assert_eq!(
        names,
        ["PNAMES.lmp", "TEXTURE1.lmp", "flats/mud.lmp", "patches/MOSS.lmp", "zscript.zs"]
    );
}

#[test]
fn a_png_patch_is_composed_into_its_texture() {
    let scratch = with_iwad();
    scratch.write("wall.png", Picture::plain(1, 1, 77).png());
    scratch.run("add game.wad wall.png --as patches/WALL").ok().says("pakkit import");
    assert_eq!(scratch.picture("game.wad TEXTURE1", "TEXTURE1/DOOR.png").pixels, [colour(77)]);
}
