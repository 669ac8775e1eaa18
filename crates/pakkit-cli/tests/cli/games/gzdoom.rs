//! The rules of GZDoom.

use super::doom::{MAP, wad};
use super::doom_ports::{archive, under};
use super::{Install, column};
use crate::support::by_hand;

fn with_pk3(paths: &str) -> Install {
    let mut game = under("gzdoom", "A");
    archive(&game, "m.pk3", paths, "A");
    game.add_flags("--mod m.pk3");
    game
}

#[test]
fn the_top_folder_is_the_namespace_and_a_file_also_has_its_path() {
    let game = with_pk3(
        "Sprites/deep/POSSA0.png sprites/vile^1.png models/possa0.md3 graphics/a.png x.exe",
    );
    assert_eq!([game.copies("POSSA0"), game.copies("A")], ["m.pk3 i.wad", "m.pk3 p.wad"]);
    assert_eq!(game.cat("sprites/deep/possa0.png"), "Sprites/deep/POSSA0.png");
    assert_eq!(
        [game.cat("VILE\\1"), game.cat("models/POSSA0.md3")],
        ["sprites/vile^1.png", "models/possa0.md3"]
    );
    game.run("which", "x.exe").exits(1).prints("drops programs");
    assert_eq!(game.conflicting_paths(), "A sprites/POSSA0");
}

#[test]
fn long_names_collide_in_eight_letters() {
    let game = with_pk3("graphics/longname2.png graphics/longname1.png sounds/longname.ogg");
    assert_eq!(
        [game.cat("LONGNAME"), game.cat("sounds/LONGNAME")],
        ["graphics/longname2.png", "sounds/longname.ogg"]
    );
    game.run("which", "graphics/longname1.png").ok().prints("as LONGNAME");
    assert_eq!(game.findings(), ["warning name-clash m.pk3"]);
}

#[test]
fn a_file_at_the_top_replaces_a_wads_data_but_not_its_picture() {
    let game = with_pk3("stbar.lmp playpal.lmp");
    let picture = [1, 0, 1, 0, 0, 0, 0, 0, 12, 0, 0, 0, 255];
    game.write("p.wad", by_hand::wad_of_bytes(&[(b"STBAR", picture), (b"PLAYPAL", [0; 13])], 0));
    assert_eq!([game.copies("STBAR"), game.copies("PLAYPAL")], ["p.wad", "m.pk3 p.wad"]);
    game.run("lint", "").ok().prints("move it into graphics");
}

#[test]
fn filters_for_this_game_come_last_and_the_others_vanish() {
    let names = ["doom.id.doom2", "doom", "game-doom", "heretic", "doom.freedoom"];
    let paths = names.map(|name| format!("filter/{name}/decorate.txt")).join(" ");
    let game = with_pk3(&format!("{paths} decorate.txt"));
    let expected = "decorate.txt filter/game-doom/decorate.txt filter/doom/decorate.txt \
                    filter/doom.id.doom2/decorate.txt";
    assert_eq!(column(&game.which("DECORATE")["applied"], "name"), expected);
    assert_eq!(game.conflicting_paths(), "");
}

#[test]
fn one_wrapping_folder_is_stripped_only_if_it_holds_a_script() {
    let game = with_pk3("mod/sprites/possa0.png mod/zscript.txt");
    assert_eq!(game.copies("POSSA0"), "m.pk3 i.wad");
    assert!(game.findings().is_empty());
    let game = with_pk3("mod/sprites/possa0.png");
    assert_eq!(game.copies("POSSA0"), "i.wad");
    assert_eq!(game.findings(), ["error wrong-root m.pk3"]);
}

#[test]
fn embedded_wads_follow_their_archive_and_maps_compete_by_order() {
    let mut game = with_pk3("a.wad graphics/a.png maps/map01.wad sub/z.wad");
    assert_eq!(game.copies("A"), "m.pk3::a.wad m.pk3 p.wad");
    assert_eq!(game.copies("MAP01"), "m.pk3 i.wad");
    game.run("cat", "MAP01/THINGS").exits(2).says("m.pk3::maps/map01.wad");
    wad(&game, "q.wad", &format!("MAP01 {MAP}"));
    assert_eq!(game.add_flags("--mod q.wad").copies("MAP01"), "q.wad m.pk3 i.wad");
    game.pack_of("m.pk3", &[("a.wad", "not a WAD")]).run("order", "").exits(2).says("m.pk3::a.wad");
}

#[test]
fn pictures_share_one_table_of_names() {
    let mut game = with_pk3("textures/nukage1.png filter/doom/flats/nukage1.png flats/a.png");
    assert_eq!([game.cat("flats/NUKAGE1"), game.cat("A")], ["textures/nukage1.png", "flats/a.png"]);
    game.write("later/flats/nukage1.png", "later").write("later/flats/nukage2.png.bak", "");
    game.add_flags("--mod later");
    assert_eq!([game.cat("textures/NUKAGE1"), game.cat("NUKAGE2")], ["later", "i.wad"]);
}

#[test]
fn newer_map_definitions_silence_older_ones_only_in_their_own_file() {
    let game = with_pk3("zmapinfo.txt mapinfo.txt umapinfo.txt");
    wad(&game, "p.wad", "MAPINFO UMAPINFO");
    let applied = ["ZMAPINFO", "MAPINFO", "UMAPINFO"].map(|lump| game.applied(lump));
    assert_eq!(applied, ["m.pk3", "p.wad", ""]);
}

#[test]
fn its_own_packs_and_the_inis_lines_load_before_the_mods() {
    let mut game = under("gzdoom", "A");
    game.packs("gzdoom.pk3 game_support.pk3 all.pk3 auto/two.pk3 other.pk3");
    let ini = "\u{FEFF}[doom.id.Autoload]\r\nPath=$PROGDIR/auto/*.pk3\r\n\r\n[heretic.Autoload]\r\n\
               Path=other.pk3\r\n[Global.Autoload]\r\nPath=all.pk3\r\n";
    game.write("gzdoom.ini", ini);
    let expected = "p.wad auto/two.pk3 all.pk3 i.wad game_support.pk3 gzdoom.pk3";
    assert_eq!(game.add_flags("--autoload g/gzdoom.ini").layers(), expected);
}

#[test]
fn a_flattened_game_is_a_pk3_that_gives_the_same_answers() {
    let game = with_pk3("sprites/x/possa0.png decorate.txt models/a.md3 maps/map02.wad");
    wad(&game, "p.wad", "DECORATE");
    game.run("convert", "flat.pk3").ok();
    wad(&game, "i.wad", "NOTHING");
    let cat =
        |path| game.scratch.run(&format!("cat g/i.wad {path} --engine gzdoom --mod flat.pk3"));
    let expected = ["sprites/x/possa0.png", "i.wad", "models/a.md3", "decorate.txt"];
    assert_eq!(
        ["POSSA0", "flats/STEP1", "models/a.md3", "DECORATE"].map(|it| cat(it).text()),
        expected
    );
    cat("DECORATE").says("applies 2 copies");
    assert_eq!(
        game.scratch.names("flat.pk3::maps/map01.wad").join(" "),
        format!("MAP01 {MAP} BEHAVIOR")
    );
}

#[test]
fn a_file_that_gameinfo_loads_is_missed_until_it_is_named() {
    let mut game = under("gzdoom", "A");
    game.write("m/gameinfo.txt", "IWAD = \"doom2.wad\"\r\nLoad = \"p.wad\", \"more.pk3\"\r\n");
    game.add_flags("--mod m").run("conflicts", "").ok().says("its GAMEINFO loads more.pk3");
    assert_eq!(game.packs("more.pk3").run("conflicts", "--mod more.pk3").ok().stderr, "");
}
