//! Quake and Quake 2, and what all engines share: stock, loops and a map's own file.

use super::{findings, made, rows, via};
use crate::support::{Scratch, by_hand};

const GAME: &str = "g --engine quakespasm --mod m --host linux";

fn game() -> Scratch {
    let map = "classname=worldspawn|wad=c:/q/a.wad|sounds=4;;model=progs/own.mdl|noise=old.wav";
    let scratch = Scratch::new();
    scratch.write("g/id1/pak0.pak", by_hand::pak(&[(b"sound/old.wav", "old"), (b"idle.cfg", "")]));
    scratch.write("g/m/maps/a.bsp", made::quake(29, &["*water", "wall"], map));
    scratch
        .write("g/m/maps/a.lit", b"QLIT\x01\0\0\0rgbrgb")
        .write("g/m/progs/own.mdl", b"IDPO\x06\0\0\0");
    for name in ["textures/#water.tga", "textures/#water_glow.tga", "music/track04.ogg", "junk.txt"]
    {
        scratch.write(format!("g/m/{name}"), name);
    }
    scratch
}

const NEEDS: [&str; 8] = [
    "source-only a.wad none",
    "needed maps/a.bsp m",
    "optional maps/a.lit m",
    "optional music/track04.ogg m",
    "guess progs/own.mdl m",
    "guess sound/old.wav id1/pak0.pak stock",
    "optional textures/#water.tga m",
    "optional textures/#water_glow.tga m",
];

#[test]
fn a_map_is_found_by_path_by_name_or_as_a_file_in_its_game() {
    let scratch = game();
    for source in
        [&format!("{GAME} maps/a.bsp"), &format!("{GAME} A"), "g/m/maps/a.bsp", "g/m *.bsp"]
    {
        assert_eq!(rows(&scratch.run(&format!("needs {source} --json")).ok()), NEEDS, "{source}");
    }
    scratch.run(&format!("needs {GAME} maps/b.bsp")).exits(1).says("no map or model matches");
    assert_eq!(findings(&scratch.run(&format!("lint {GAME} --json")).ok()), [""; 0]);
}

#[test]
fn a_folder_that_merely_has_one_called_maps_is_not_searched() {
    let scratch = Scratch::new();
    scratch.write("home/maps/a.bsp", made::quake(29, &[], "model=private/a.mdl"));
    scratch.write("home/maps/a.lit", b"QLIT\x01\0\0\0rgbrgb").write("home/private/a.mdl", "");
    scratch.run("bundle home/maps/a.bsp -o a.zip").ok().says("private/a.mdl is missing");
    assert_eq!(scratch.names("a.zip"), ["maps/a.bsp", "maps/a.lit"]);
}

#[test]
fn a_folder_of_packs_has_its_engine_told_by_the_maps_in_them() {
    let scratch = game();
    scratch.write("packs/pak0.pak", by_hand::pak(&[(b"sound/old.wav", "")]));
    scratch.run("create packs/pak1.pak g/m").ok();
    scratch.run("needs packs a").ok().says("--engine quake").prints("8 files: 0 stock, 0 missing");
}

#[test]
fn unused_leaves_out_what_is_referred_to_and_what_is_stock() {
    let report = game().run(&format!("needs {GAME} a --unused --json")).ok().json();
    assert_eq!(
        report["unused"],
        serde_json::json!([{ "path": "junk.txt", "source": "m", "size": 8 }])
    );
}

#[test]
fn a_bundle_has_all_but_stock_and_says_what_overrides_that() {
    let scratch = game();
    scratch.run(&format!("bundle {GAME} a -o a.pak")).ok();
    let own = "maps/a.bsp maps/a.lit music/track04.ogg progs/own.mdl textures/#water.tga \
               textures/#water_glow.tga";
    assert_eq!(scratch.names("a.pak").join(" "), own);
    scratch.run(&format!("bundle {GAME} a -o a.pak")).exits(2).says("--force");
    scratch.run(&format!("bundle {GAME} a -o b.pak --res")).exits(2).says("--res");

    scratch.write("g/m/sound/old.wav", "old").run(&format!("bundle {GAME} a -o same")).ok();
    assert_eq!(scratch.files("same").into_keys().collect::<Vec<_>>().join(" "), own);
    let run = scratch.write("g/m/sound/old.wav", "new").run(&format!("bundle {GAME} a -o new.zip"));
    run.ok().says("sound/old.wav overrides the stock file");
    assert_eq!(scratch.run("cat new.zip sound/old.wav").ok().text(), "new");
}

#[test]
fn stock_is_a_pack_a_folder_or_a_list_however_that_was_saved() {
    let scratch = game();
    scratch.write("list.txt", "\u{FEFF}// mine\r\nMusic\\Track04.ogg \r\n\r\n");
    scratch.write("clean/id1/progs/own.mdl", scratch.read("g/m/progs/own.mdl"));
    scratch.write("flat/maps/a.lit", scratch.read("g/m/maps/a.lit"));
    scratch.write("more.pak", by_hand::pak(&[(b"textures/#water.tga", "textures/#water.tga")]));
    let stock = "--stock list.txt --stock clean --stock flat --stock more.pak";
    scratch.run(&format!("bundle {GAME} a -o a.zip {stock}")).ok();
    assert_eq!(scratch.names("a.zip"), ["maps/a.bsp", "sound/old.wav", "textures/#water_glow.tga"]);
    scratch.run(&format!("needs {GAME} --stock nowhere")).exits(2).says("nowhere");
}

#[test]
fn an_ent_file_replaces_the_entities_and_a_loop_of_maps_ends() {
    let scratch = game();
    scratch.write("g/m/maps/a.ent", made::entities("classname=worldspawn;;model=maps/b.bsp"));
    scratch.write("g/m/maps/b.bsp", made::quake(29, &[], "model=maps/a.bsp|noise=b.wav"));
    let run = scratch.run(&format!("needs {GAME} a --json")).ok();
    assert_eq!(via(&run, "sound/b.wav"), "maps/a.bsp maps/a.ent maps/b.bsp");
    assert!(!run.text().contains("own.mdl"));
}

#[test]
fn a_name_in_a_map_reaches_nothing_outside_the_game() {
    let scratch = game();
    let outside = scratch.write("secret.mdl", "secret").path("secret.mdl");
    let map = format!("a=../../secret.mdl|b=maps/../../../secret.mdl|c={}", outside.display());
    scratch.write("g/m/maps/b.bsp", made::quake(29, &[], &map));
    scratch.run("bundle g/m/maps/b.bsp -o b.zip").ok().says("../../secret.mdl is missing");
    assert_eq!(scratch.names("b.zip"), ["maps/b.bsp"]);
}

#[test]
fn lint_reports_each_fault_of_a_map_in_a_game_and_those_it_can_know_in_a_pack() {
    let scratch = game();
    let long = "x".repeat(60);
    let map = format!("classname=worldspawn|sky=s;;a=progs/OWN.mdl|b={long}.wav|c=é.wav");
    scratch.write("g/m/maps/a.bsp", made::quake(29, &["gone?"], &map));
    scratch.write("g/m/maps/a.lit", b"QLIT\x01\0\0\0rgb");
    let mut found = findings(&scratch.run(&format!("lint {GAME} --json")).exits(1));
    found.dedup();
    let expected = [
        "error long-reference",
        "error missing-file",
        "error missing-texture",
        "warning missing-file",
        "warning non-ascii-reference",
        "warning reference-case",
        "warning stale-lit",
    ];
    assert_eq!(found, expected);
    scratch.run("create pak1.pak g/m").ok();
    let alone = findings(&scratch.run("lint pak1.pak --engine quakespasm --json").exits(1));
    assert_eq!(alone, expected.into_iter().filter(|it| !it.ends_with("-file")).collect::<Vec<_>>());
}

#[test]
fn a_map_that_is_cut_short_is_an_error_and_is_not_bundled() {
    let scratch = game();
    scratch.write("g/m/maps/a.bsp", &scratch.read("g/m/maps/a.bsp")[..200]);
    scratch.run(&format!("needs {GAME}")).exits(2).says("maps/a.bsp");
    scratch.run(&format!("bundle {GAME} a -o a.pak --allow-missing")).exits(2);
    assert_eq!(findings(&scratch.run(&format!("lint {GAME} --json"))), ["error unreadable-map"]);
    assert!(!scratch.path("a.pak").exists());
}

#[test]
fn quake2_has_its_own_folders_and_yamagi_takes_a_replacement_for_a_wal() {
    let scratch = Scratch::new();
    let map =
        "classname=worldspawn;;classname=target_speaker|noise=hum;;noise=*pain.wav;;noise=#x/y.wav";
    scratch.write("g/baseq2/maps/a.bsp", made::quake2("e1/wall", map));
    for name in ["textures/e1/wall.png", "sound/hum.wav", "x/y.wav"] {
        scratch.write(format!("g/baseq2/{name}"), "");
    }
    let missing =
        |engine: &str| scratch.run(&format!("needs g --engine {engine} --missing --json"));
    assert_eq!(rows(&missing("quake2").exits(1)), ["needed textures/e1/wall.wal none"]);
    assert_eq!(rows(&missing("yamagi").ok()), [""; 0]);
}
