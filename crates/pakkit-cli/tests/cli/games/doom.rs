//! The rules of Doom.

use super::{Install, column};
use crate::support::{Scratch, by_hand};

pub const MAP: &str =
    "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP";

/// Writes a WAD whose lumps each hold the WAD's name, but for labels and markers.
pub fn wad(game: &Install, name: &str, lumps: &str) {
    let is_empty = |lump: &str| lump.contains('_') || lump.starts_with("MAP0");
    let lumps =
        lumps.split(' ').map(|lump| (lump.as_bytes(), if is_empty(lump) { "" } else { name }));
    let mut bytes = by_hand::wad(&lumps.collect::<Vec<_>>(), 0);
    bytes[0] = if name == "i.wad" { b'I' } else { b'P' };
    game.write(name, bytes);
}

pub fn with_pwad(lumps: &str) -> Install {
    let game =
        Install { scratch: Scratch::new(), flags: "g/i.wad --engine doom --mod p.wad".into() };
    let sprites = "S_START TROOA1 TROOA2A8 POSSA0 S_END";
    let rest = "P_START STEP1 P_END F_START F1_START NUKAGE1 NUKAGE2 STEP1 F1_END F_END";
    wad(&game, "i.wad", &format!("PNAMES MAP01 {MAP} BEHAVIOR MAP02 {MAP} {sprites} {rest}"));
    wad(&game, "p.wad", lumps);
    game
}

#[test]
fn the_last_lump_of_a_name_wins_and_other_files_are_one_lump() {
    let mut game = with_pwad("PNAMES DEMO1");
    assert_eq!(game.copies("pnames"), "p.wad i.wad");
    game.write("demo1.lmp", "a demo");
    game.add_flags("--mod g/demo1.lmp --mod gone.wad");
    assert_eq!(game.copies("DEMO1"), "demo1.lmp p.wad");
    assert_eq!(game.cat("DEMO1"), "a demo");
    game.run("order", "").ok().says("gone.wad: there is no such file");
}

#[test]
fn a_map_is_replaced_as_a_unit() {
    let game = with_pwad(&format!("MAP01 {MAP}"));
    game.run("which", "MAP01").ok().prints("replaced as a unit");
    assert_eq!([game.cat("MAP01/THINGS"), game.cat("map02/things")], ["p.wad", "i.wad"]);
    game.run("which", "MAP01/BEHAVIOR").exits(1).prints("lacks this lump");
    game.run("which", "THINGS").exits(1).prints("MAP01/THINGS");
    let conflicts = game.run("conflicts", "--json").json();
    assert_eq!(column(&conflicts["conflicts"], "path"), "MAP01");
    assert_eq!(conflicts["conflicts"][0]["hidden"][0]["identical"], false);
    assert_eq!(with_pwad("MAP01 THINGS").findings(), ["error incomplete-map p.wad"]);
}

#[test]
fn sprites_and_flats_count_only_between_their_markers() {
    let game = with_pwad("POSSA0 FF_START STEP1 F_END SS_START TROOA1 SS_END");
    assert_eq!(game.copies("TROOA1"), "p.wad i.wad");
    assert_eq!(
        [game.copies("flats/STEP1"), game.copies("patches/STEP1")],
        ["p.wad i.wad", "i.wad"]
    );
    assert_eq!(game.copies("POSSA0"), "i.wad");
    game.run("which", "POSSA0").ok().prints("outside the markers of the sprites");
    assert_eq!(with_pwad("SS_START TROOA1").findings(), ["warning marker-range p.wad"]);
}

#[test]
fn the_original_knows_only_the_last_range_and_upper_case() {
    let mut game = with_pwad("pnames S_START TROOA1 S_END FF_START NEW F_END");
    assert_eq!(["PNAMES", "POSSA0"].map(|lump| game.copies(lump)), ["p.wad i.wad", "i.wad"]);
    game.run("lint", "").ok().prints("hides all the IWAD's sprites").prints("only upper-case");
    game.add_flags("--vanilla");
    let lumps = ["PNAMES", "POSSA0", "TROOA1", "NUKAGE1", "NEW"];
    assert_eq!(lumps.map(|lump| game.copies(lump)), ["i.wad", "none", "p.wad", "i.wad", "p.wad"]);
    wad(
        &game,
        "p.wad",
        &(0..4047).map(|number| format!("L{number}")).collect::<Vec<_>>().join(" "),
    );
    assert_eq!(game.findings(), ["error too-many-entries p.wad"]);
}

#[test]
fn a_flattened_game_is_one_iwad_and_extracts_to_a_folder_that_packs_back() {
    let game =
        with_pwad(&format!("FF_START NEW NUKAGE1 FF_END SS_START TROOA0 SS_END MAP01 {MAP}"));
    game.run("convert", "flat.wad").ok();
    let expected = format!(
        "PNAMES MAP01 {MAP} MAP02 {MAP} S_START POSSA0 TROOA0 S_END P_START STEP1 P_END \
         F_START NUKAGE1 NUKAGE2 STEP1 NEW F_END"
    );
    assert_eq!(game.scratch.names("flat.wad").join(" "), expected);
    assert!(game.scratch.read("flat.wad").starts_with(b"IWAD"));
    game.run("extract", "-o out").ok();
    assert_eq!(game.scratch.read("out/flats/NUKAGE1"), b"p.wad");
    game.scratch.run("create back.wad out").ok();
    assert_eq!(game.scratch.read("back.wad"), game.scratch.read("flat.wad"));
}

#[test]
#[ignore = "needs freedoom"]
fn freedoom_flattens_with_every_map_and_sprite() {
    let scratch = Scratch::new();
    let [first, second] = [1, 2].map(|phase| format!("/usr/share/games/doom/freedoom{phase}.wad"));
    scratch.run(&format!("convert {first} flat.wad --engine doom --mod {second}")).ok();
    let flat = scratch.table("flat.wad");
    assert_eq!(flat.iter().filter(|row| row[0] == "THINGS").count(), 36 + 32);
    let is_kept = |row: &Vec<String>| row[1] == "0" || flat.contains(row);
    assert!(scratch.table(&second).iter().all(is_kept));
    scratch.run("conflicts flat.wad").ok().prints("No conflicts");
}

#[test]
fn a_mod_that_needs_a_port_is_named_and_never_passed_over() {
    let mut game = with_pwad("DECORATE");
    game.run("conflicts", "").ok().says("p.wad: DECORATE").says("--engine gzdoom");
    game.pack_of("a.pk3", &[("x", "1")]).pack_of("b.pk3", &[("x", "2")]);
    let run = game.add_flags("--mod a.pk3 --mod b.pk3").run("conflicts", "").exits(2);
    assert!(!run.says("a.pk3: only a port").says("b.pk3").text().contains("No conflicts"));
}
