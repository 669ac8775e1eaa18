//! The rules of dsda-doom, Woof and Chocolate Doom.

use super::Install;
use super::doom::{wad, with_pwad};
use crate::support::by_hand;

/// The IWAD of `with_pwad` under a port, with `p.wad` as its first mod.
pub fn under(engine: &str, lumps: &str) -> Install {
    let mut game = with_pwad(lumps);
    game.flags = format!("g/i.wad --host linux --engine {engine} --mod p.wad");
    game
}

/// Writes a ZIP whose files each hold their own path, and whose WADs each have `lumps`.
pub fn archive(game: &Install, name: &str, paths: &str, lumps: &str) {
    let contents = |path: &str| match path.ends_with(".wad") {
        true => {
            by_hand::wad(&lumps.split(' ').map(|it| (it.as_bytes(), path)).collect::<Vec<_>>(), 0)
        }
        false => path.into(),
    };
    let entries: Vec<_> = paths.split(' ').map(|path| (path.as_bytes(), contents(path))).collect();
    game.write(name, by_hand::zip_of_bytes(&entries));
}

#[test]
fn a_port_is_recognised_by_what_lies_beside_the_iwad() {
    for (file, engine) in [
        ("woof.exe", "woof"),
        ("uzdoom", "gzdoom"),
        ("dsda-doom", "dsda-doom"),
        ("woofers.wad", "doom"),
    ] {
        let game = with_pwad("A");
        game.write(file, "")
            .scratch
            .run("order g/i.wad")
            .ok()
            .says(&format!("--engine {engine}\n"));
    }
}

#[test]
fn every_dehacked_applies_and_none_is_called_hidden() {
    for engine in ["dsda-doom", "woof", "gzdoom"] {
        let mut game = under(engine, "DEHACKED PNAMES");
        wad(&game, "q.wad", "DEHACKED DEHACKED");
        game.add_flags("--mod q.wad");
        assert_eq!(
            [game.applied("DEHACKED"), game.copies("DEHACKED")],
            ["p.wad q.wad q.wad", "q.wad"]
        );
        game.run("which", "DEHACKED").ok().prints("applies  p.wad");
        assert!(!game.conflicting_paths().contains("DEHACKED") && game.findings().is_empty());
        game.run("cat", "DEHACKED").ok().says("applies 3 copies");
        game.run("convert", "flat.wad").ok();
        assert_eq!(game.scratch.names("flat.wad").iter().filter(|it| *it == "DEHACKED").count(), 3);
    }
}

#[test]
fn a_lump_in_a_range_never_replaces_one_outside() {
    let game = under("dsda-doom", "FF_START PNAMES FF_END NUKAGE1");
    assert_eq!(
        ["PNAMES", "NUKAGE1", "flats/PNAMES"].map(|it| game.copies(it)),
        ["i.wad", "i.wad", "p.wad"]
    );
}

#[test]
fn one_side_over_a_sprite_for_all_sides_shows_everywhere_or_never() {
    let game = under("woof", "SS_START POSSA1 SS_END");
    assert_eq!(["POSSA1", "sprites/POSSA5"].map(|view| game.cat(view)), ["p.wad"; 2]);
    let game = under("woof", "SS_START POSSA3 TROOA0 SS_END");
    assert_eq!(game.cat("POSSA3"), "i.wad");
    assert_eq!(game.findings(), ["warning ignored-file p.wad"]);
    assert_eq!(game.copies("TROOA1"), "p.wad i.wad i.wad");
    assert_eq!(game.conflicting_paths(), "sprites/TROOA0");
}

#[test]
fn dsda_doom_drops_the_folders_of_a_zip_and_stops_at_a_pk3() {
    let mut game = under("dsda-doom", "A");
    archive(&game, "m.zip", "z/a.lmp b/a.lmp b.png sub/M.wad flats/step1.lmp x.deh", "A B");
    game.add_flags("--mod m.zip");
    assert_eq!(game.copies("A"), "m.zip::sub/M.wad m.zip p.wad");
    assert_eq!(
        [game.cat("B"), game.cat("flats/STEP1"), game.cat("DEHACKED")],
        ["sub/M.wad", "i.wad", "x.deh"]
    );
    archive(&game, "m.pk3", "a.lmp", "");
    game.run("order", "--mod m.pk3").exits(2).says("m.pk3: dsda-doom stops");
    game.run("order", "--mod gone.wad").exits(2).says("no such file");
}

#[test]
fn woof_loads_the_top_with_its_wads_in_place_and_then_its_folders() {
    let mut game = under("woof", "X");
    let paths = "Graphics/b.x.lmp m.wad a.lmp z.lmp b.lmp flats/nukage1.lmp flats/deep/nukage2.lmp \
                 filter/doom.id.doom2/y.lmp filter/doom.id.doom1/y.lmp";
    archive(&game, "m.pk3", paths, "A B Z");
    game.add_flags("--mod m.pk3");
    let expected = ["m.wad", "Graphics/b.x.lmp", "z.lmp", "flats/nukage1.lmp", "i.wad"];
    assert_eq!(["A", "B", "Z", "NUKAGE1", "NUKAGE2"].map(|lump| game.cat(lump)), expected);
    assert_eq!(game.copies("Y"), "none");
    game.run("convert", "flat.wad").ok();
    game.scratch.run("cat flat.wad flats/NUKAGE1").ok().prints("flats/nukage1.lmp");
    game.write("doom2.wad", game.scratch.read("g/i.wad"));
    game.scratch.run("cat g/doom2.wad Y --engine woof --mod m.pk3").ok().prints("doom.id.doom2/");
    game.write("folder/a.lmp", "loose").write("folder/b.wad", game.scratch.read("g/p.wad"));
    game.add_flags("--mod folder");
    assert_eq!([game.cat("A"), game.copies("X")], ["loose", "p.wad"]);
}

#[test]
fn autoload_folders_load_around_the_mods() {
    for (engine, patches) in [
        ("dsda-doom", "auto/all-all/B.wad auto/p.wad/c.wad p.wad"),
        ("woof", "auto/all-all/B.wad p.wad auto/p.wad/c.wad"),
    ] {
        let mut game = under(engine, "DEHACKED");
        for name in ["auto/all-all/B.wad", "auto/p.wad/c.wad", "auto/other.wad/d.wad"] {
            wad(&game, name, "DEHACKED");
        }
        ["auto/all-all/a.wad", "auto/i.wad/a.wad"].iter().for_each(|name| wad(&game, name, "A"));
        game.add_flags("--autoload g/auto");
        let expected =
            "auto/p.wad/c.wad p.wad auto/i.wad/a.wad auto/all-all/B.wad auto/all-all/a.wad i.wad";
        assert_eq!(game.layers().replace("g/", ""), expected);
        assert_eq!(game.applied("DEHACKED").replace("g/", ""), patches);
    }
}

#[test]
fn chocolate_doom_merges_only_when_told_and_only_the_first_range() {
    let mut game = under("chocolate-doom", "PNAMES DEHACKED SS_START POSSA0 SS_END");
    assert_eq!([game.copies("POSSA0"), game.copies("DEHACKED")], ["i.wad", "none"]);
    assert_eq!(game.findings(), ["warning ignored-file p.wad", "warning marker-range p.wad"]);
    wad(&game, "q.wad", "PNAMES F_START NUKAGE1 F_END F_START NUKAGE2 F_END S_START POSSA0 S_END");
    game.add_flags("--merge q.wad --dehlump");
    let expected = ["p.wad", "q.wad", "i.wad", "q.wad", "p.wad"];
    assert_eq!(
        ["PNAMES", "NUKAGE1", "NUKAGE2", "POSSA0", "DEHACKED"].map(|it| game.cat(it)),
        expected
    );
    wad(&game, "q.wad", "S_START POSSA3 S_END");
    assert_eq!(game.findings()[0], "error sprite-sides q.wad");
}
