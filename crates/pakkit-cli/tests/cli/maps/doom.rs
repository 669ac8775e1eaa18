//! Doom's walls, flats and PWADs.

use std::collections::BTreeSet;

use super::{rows, text, via};
use crate::support::by_hand::{field, words};
use crate::support::{Scratch, corpus_files};

type Lumps = Vec<(&'static str, Vec<u8>)>;

fn wad(kind: &str, lumps: &Lumps) -> Vec<u8> {
    let (mut data, mut table) = (Vec::new(), Vec::new());
    for (name, contents) in lumps {
        table.extend(
            [words(&[12 + data.len(), contents.len()]), field(name.as_bytes(), 8)].concat(),
        );
        data.extend_from_slice(contents);
    }
    [kind.into(), words(&[lumps.len(), 12 + data.len()]), data, table].concat()
}

/// Each wall is made of the patch that has its own name.
fn walls(names: &str) -> Lumps {
    let names: Vec<Vec<u8>> = names.split(' ').map(|name| field(name.as_bytes(), 8)).collect();
    let offsets: Vec<usize> = (0..names.len()).map(|at| 4 + 4 * names.len() + 32 * at).collect();
    let wall = |(at, name): (usize, &Vec<u8>)| {
        [name.clone(), words(&[0, 0x40_0040, 0, 1, at << 16, 1])].concat()
    };
    let (count, records) =
        (words(&[names.len()]), names.iter().enumerate().flat_map(wall).collect());
    vec![
        ("TEXTURE1", [count.clone(), words(&offsets), records].concat()),
        ("PNAMES", [count, names.concat()].concat()),
    ]
}

fn lumps(names: &'static str) -> Lumps {
    let contents = |name: &str| {
        if name.contains("_START") || name.contains("_END") { vec![] } else { name.into() }
    };
    names.split(' ').map(|name| (name, contents(name))).collect()
}

const GAME: &str = "doom2.wad --engine doom --mod art.wad --mod map.wad";

fn game() -> Scratch {
    let stock = "P_START NULL SKY2 PLAIN P_END F_START F_SKY1 FLOOR F_END";
    let own = "PP_START SW1NEW SW2NEW FALL1 FALL2 FALL3 IDLE1 IDLE2 PP_END FF_START GOO1 GOO2 SPARE FF_END";
    let animation = |kind: u8, first: &str, last: &str| {
        [vec![kind], field(last.as_bytes(), 9), field(first.as_bytes(), 9), words(&[8])].concat()
    };
    let animated = [
        animation(1, "FALL1", "FALL3"),
        animation(1, "IDLE1", "IDLE2"),
        animation(0, "GOO1", "GOO2"),
    ];
    let table = walls("NULL SKY2 PLAIN SW1NEW SW2NEW IDLE1 IDLE2 FALL1 FALL2 FALL3");
    let art = [table, lumps(own), vec![("ANIMATED", animated.concat())]].concat();
    let text = "namespace = \"doom\"; sidedef { texturetop = \"sw1new\"; textureMiddle = \"FALL2\"; \
        texturebottom = \"PLAIN\"; } sector { texturefloor = \"GOO2\"; textureceiling = \"F_SKY1\"; }";
    let scratch = Scratch::new();
    scratch.write("doom2.wad", wad("IWAD", &[walls("NULL SKY2 PLAIN"), lumps(stock)].concat()));
    scratch.write("art.wad", wad("PWAD", &art));
    scratch.write(
        "map.wad",
        wad("PWAD", &vec![("MAP12", vec![]), ("TEXTMAP", text.into()), ("ENDMAP", vec![])]),
    );
    scratch
}

#[test]
fn frames_switches_and_the_sky_are_needed_though_the_map_does_not_name_them() {
    let run = game().run(&format!("needs {GAME} MAP12 --json")).ok();
    assert_eq!(via(&run, "patches/FALL1"), "MAP12 FALL2 FALL1");
    assert_eq!(via(&run, "SW2NEW"), "MAP12 SW1NEW");
    assert_eq!(via(&run, "flats/GOO1"), "MAP12 GOO2");
    assert!(rows(&run).contains(&"needed SKY2 art.wad::TEXTURE1 stock".into()));
    assert!(!run.text().contains("IDLE"));
    game()
        .run("needs doom2.wad --engine doom --mod map.wad --missing")
        .exits(1)
        .prints("flats/GOO2");
}

#[test]
fn a_bundle_is_a_pwad_that_needs_nothing_but_the_iwad() {
    let scratch = game();
    scratch.run(&format!("bundle {GAME} MAP12 -o out.wad")).ok();
    let expected = "MAP12 TEXTMAP ENDMAP ANIMATED PNAMES TEXTURE1 PP_START FALL1 FALL2 FALL3 SW1NEW SW2NEW \
                    PP_END FF_START GOO1 GOO2 F_END";
    assert_eq!(scratch.names("out.wad").join(" "), expected);
    assert!(scratch.read("out.wad").starts_with(b"PWAD"));
    let kept = walls("NULL SKY2 PLAIN SW1NEW SW2NEW FALL1 FALL2 FALL3");
    kept.iter().for_each(|(name, lump)| {
        assert_eq!(&scratch.run(&format!("cat out.wad {name}")).stdout, lump)
    });
    assert!(!scratch.run("cat out.wad ANIMATED").text().contains("IDLE"));
    scratch.run("needs doom2.wad MAP12 --engine doom --mod out.wad").ok();
}

#[test]
#[ignore = "needs the corpus and freedoom"]
fn the_walls_flats_and_patches_include_those_that_omgifol_finds() {
    let scratch = Scratch::new();
    for (file, _) in corpus_files("maps/doom-map") {
        scratch.write("map.wad", std::fs::read(&file).unwrap());
        let label = &scratch.names("map.wad")[0];
        let line = format!(
            "needs /usr/share/games/doom/freedoom2.wad {label} --engine doom --mod map.wad --json"
        );
        let report = scratch.run(&line).json();
        let paths =
            report["needs"].as_array().unwrap().iter().map(|row| text(&row["path"]).to_lowercase());
        let paths: BTreeSet<String> = paths.collect();
        let theirs = std::fs::read_to_string(format!("{}.more.tsv", file.display())).unwrap();
        for (kind, name) in theirs.lines().filter_map(|line| line.split_once('\t')) {
            let folder = [("wall", ""), ("flat", "flats/"), ("patch", "patches/")]
                .into_iter()
                .find(|it| it.0 == kind);
            assert!(
                folder.is_none_or(|(_, it)| paths.contains(&format!("{it}{name}"))),
                "{name} of {file:?}"
            );
        }
    }
}

#[test]
fn gzdoom_follows_textures_and_animdefs_from_a_map_in_a_pk3() {
    let scratch = game();
    let map = "sidedef { texturetop = \"made\"; } sector { texturefloor = \"PLAIN\"; }";
    scratch.write(
        "mod/maps/MINE.wad",
        wad("PWAD", &vec![("MAP01", vec![]), ("TEXTMAP", map.into()), ("ENDMAP", vec![])]),
    );
    scratch.write(
        "mod/TEXTURES.txt",
        "// mine\r\nTexture optional \"MADE\", 8, 8 { Patch \"PART\", 0, 0 { FlipX } }",
    );
    scratch.write("mod/ANIMDEFS.txt", "texture MADE\r\npic 1 tics 8\r\npic NEXT tics 8");
    for name in ["patches/part.png", "textures/next.png", "textures/idle.png"] {
        scratch.write(format!("mod/{name}"), name);
    }
    scratch.run("create mod.pk3 mod").ok();
    scratch.run("bundle doom2.wad MINE --engine gzdoom --mod mod.pk3 -o out.wad").ok();
    let expected =
        "MINE TEXTMAP ENDMAP ANIMDEFS TEXTURES PP_START PART PP_END TX_START NEXT TX_END";
    assert_eq!(scratch.names("out.wad").join(" "), expected);
    scratch.run("needs doom2.wad MINE --engine gzdoom --mod out.wad").ok().prints("MINE > MADE");
}
