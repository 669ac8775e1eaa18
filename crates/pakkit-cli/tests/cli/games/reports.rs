//! What holds for every engine: the reports, guessing, damage, and a game as a source.

use super::{Install, column};
use crate::support::{Scratch, noise};

fn modded() -> Install {
    let mut game = Install::new("quake");
    game.pack_of("id1/pak0.pak", &[("a", "old"), ("b", "same"), ("c", "base")]);
    game.pack_of("m/pak0.pak", &[("a", "new"), ("b", "same")]).write("m/d", "loose");
    game.add_flags("--mod m");
    game
}

#[test]
fn conflicts_sums_up_first_and_marks_identical_copies() {
    let game = modded();
    let expected = "\
2 paths have more than one copy, 1 of them harmless (identical copies)

  paths  identical  winner      overrides
      2          1  m/pak0.pak  id1/pak0.pak

m/pak0.pak over id1/pak0.pak
  a
  b  (identical, harmless)
";
    assert_eq!(game.run("conflicts", "").ok().text(), expected);
    let report = game.run("conflicts", "--json").json();
    assert_eq!(report["conflicts"], serde_json::json!([game.which("a"), game.which("b")]));
    assert_eq!(
        ["a", "b"].map(|path| game.which(path)["hidden"][0]["identical"].clone()),
        [false, true]
    );
}

#[test]
fn large_copies_are_compared_to_the_last_byte() {
    let mut game = Install::new("quake");
    let mut bytes = noise(1, 700_000);
    game.write("id1/big", &bytes).write("m/big", &bytes);
    assert_eq!(game.add_flags("--mod m").which("big")["harmless"], true);
    bytes[699_999] ^= 1;
    assert_eq!(game.write("m/big", &bytes).which("big")["harmless"], false);
    game.run("conflicts", "--max-decoded-size 1M").exits(2).says("more than the limit");
}

#[test]
fn every_reading_command_takes_a_game() {
    let game = modded();
    assert_eq!(column(&game.run("list", "--json").ok().json()["entries"], "name"), "a b c d");
    assert_eq!([game.cat("a"), game.cat("#3")], ["new", "loose"]);
    game.run("cat", "A").exits(2).says("letter case matters");
    game.run("extract", "-o out").ok();
    let contents: Vec<_> = game.scratch.files("out").into_values().collect();
    assert_eq!(contents, [&b"new"[..], b"same", b"base", b"loose"]);
    game.run("convert", "flat.pk3").ok();
    assert_eq!(game.scratch.table("flat.pk3"), game.scratch.table("out"));
    game.run("verify", "").ok();
    game.run("grep new", "").ok();
    game.run("grep old", "").exits(1);
}

#[test]
fn a_damaged_pack_is_reported_and_the_rest_is_too() {
    let game = modded();
    game.write("id1/pak1.pak", "PACK\x7f\x7f\0\0@\0\0\0")
        .pack_of("id1/pak2.pak", &[("c", "later")]);
    for (command, rest) in [("order", ""), ("which", "c"), ("conflicts", "")] {
        game.run(command, rest).exits(2).says("pak1.pak").prints("id1/pak2.pak");
    }
    game.run("cat", "c").exits(2).prints("later");
    game.run("list", "").exits(2).says("pak1.pak");
    game.run("convert", "flat.pak").exits(2).says("--lossy");
    assert_eq!(game.findings(), ["error damaged-pack id1/pak1.pak"]);
}

#[test]
#[cfg(unix)]
fn broken_links_and_loops_do_not_stop_a_report() {
    let game = modded();
    for (target, link) in [("nowhere", "g/m/c"), ("..", "g/m/loop")] {
        std::os::unix::fs::symlink(target, game.scratch.path(link)).unwrap();
    }
    game.run("cat", "c").ok().prints("base").says("leads nowhere");
}

#[test]
#[cfg(unix)]
fn more_packs_than_open_files_can_be_read() {
    let game = Install::new("quake3");
    (0..1025).for_each(|number| _ = game.packs(&format!("baseq3/{number:04}.pk3")));
    let script = format!("ulimit -n 200; exec \"$0\" conflicts {} --json", game.flags);
    let run = game
        .scratch
        .tool("sh", ["-c", &script, crate::support::PAKKIT])
        .ok()
        .says("lists only 1024");
    assert_eq!(run.json()["conflicts"][0]["hidden"].as_array().unwrap().len(), 1024);
    assert_eq!(game.cat("sub/t.cfg"), "baseq3/1024.pk3");
}

#[test]
fn the_engine_is_guessed_only_when_the_folder_leaves_no_doubt() {
    for (files, code, said) in [
        ("id1/a", 0, "--engine quake\n"),
        ("id1/a darkplaces.exe", 0, "--engine darkplaces"),
        ("baseq2/a", 0, "--engine quake2"),
        ("baseq3/a quake3.exe", 0, "--engine quake3"),
        ("baseq3/a ioquake3.x86_64", 0, "--engine ioquake3"),
        ("valve/a", 0, "--engine goldsrc"),
        ("baseoa/a", 0, "--engine ioquake3"),
        ("id1/a quakespasm-sdl2.exe", 0, "--engine quakespasm"),
        ("id1/a ironwail.exe", 0, "--engine ironwail"),
        ("id1/vkQuake.cfg", 0, "--engine vkquake"),
        ("baseq2/a ref_gl3.so", 0, "--engine yamagi"),
        ("valve/a libxash.so", 0, "--engine xash3d"),
        ("assets/opensb/a mods/a", 0, "--engine openstarbound"),
        ("project.godot", 0, "--engine godot"),
        ("own/a.pk3", 2, "--base own"),
        ("baseq3/a", 2, "quake3 or ioquake3"),
        ("id1/a valve/a", 2, "quake or goldsrc"),
        ("other/a", 2, "pass --engine"),
    ] {
        let scratch = Scratch::new();
        files.split(' ').for_each(|file| _ = scratch.write(file, ""));
        scratch.run("order .").exits(code).says(said);
    }
}

#[test]
fn a_mistake_in_the_flags_is_named() {
    let game = modded();
    game.run("order", "--mod typo").exits(2).says("no folder \"typo\" among id1, m");
    game.run("order", "--addons").exits(2).says("--addons is for goldsrc");
    game.scratch.run("order g --engine quake3").exits(2).says("--base");
    game.scratch.run("order g --engine quack").exits(2).says("choose one of quake, quake2");
    game.scratch.run("list g/m/pak0.pak --engine quake").exits(2).says("a game is a folder");
}

#[test]
fn names_from_packs_cannot_steer_the_terminal() {
    let game = Install::new("quake");
    game.pack_of("id1/pak0.pak", &[("\x1b[2J", "1"), ("\x1b[2J", "2")]);
    for (command, rest) in [("conflicts", ""), ("lint", ""), ("which", "\\x1B[2J")] {
        assert!(!game.run(command, rest).ok().prints("\\x1B[2J").stdout.contains(&0x1b));
    }
}

#[test]
#[ignore = "needs openarena-088-data"]
fn openarenas_patch_pack_heads_the_report() {
    let line = "conflicts /usr/share/games/openarena --engine ioquake3 --base baseoa --json";
    let report = Scratch::new().run(line).ok().json();
    assert_eq!(report["overrides"][0]["winner"], "baseoa/pak6-patch088.pk3");
    assert_eq!(report["overrides"][0]["hidden"], "baseoa/pak6-patch085.pk3");
}

#[test]
fn a_winner_that_cannot_be_read_is_called_so() {
    let game = modded();
    let mut pak = game.scratch.read("g/m/pak0.pak");
    *pak.last_mut().unwrap() = 1;
    let run = game.write("m/pak0.pak", pak).run("which", "b").exits(2);
    run.says("pak0.pak: b cannot be read").prints("but that copy cannot be read");
}

#[test]
fn a_game_is_stale_once_a_pack_a_loose_file_or_its_settings_change() {
    use pakkit::game::{Engine, Game, Launch};
    let install = Install::new("goldsrc");
    install.packs("valve/pak0.pak").loose("m f").write("m/liblist.gam", "");
    let launch = Launch::new(Engine::by_id("goldsrc").unwrap()).with_mod("m");
    let changes: [&dyn Fn(); 5] = [
        &|| _ = install.pack_of("valve/pak0.pak", &[("other", "")]),
        &|| _ = install.packs("valve/pak1.pak"),
        &|| _ = install.write("m/sub/t.cfg", "edited"),
        &|| _ = install.write("m/liblist.gam", "fallback_dir \"f\""),
        &|| _ = install.loose("m_hd"),
    ];
    for (number, change) in changes.iter().enumerate() {
        let game = Game::open(install.scratch.path("g"), &launch).unwrap();
        assert!(!game.is_stale(), "before change {number}");
        change();
        assert!(game.is_stale(), "after change {number}");
    }
}

#[test]
fn nexuiz_is_recognised_and_its_base_folder_found() {
    let game = Install::new("darkplaces");
    game.packs("data/data20091001.pk3");
    game.scratch.run("order g").ok().says("--engine darkplaces").prints("data/data20091001.pk3");
}

#[test]
fn every_report_says_which_packs_it_left_out() {
    let game = modded();
    game.packs("m/pak2.pak");
    for (command, rest) in [("which", "a"), ("conflicts", ""), ("list", ""), ("cat", "a")] {
        game.run(command, rest).ok().says("Quake does not load m/pak2.pak");
    }
    assert_eq!(column(&game.run("conflicts", "--json").json()["skipped"], "source"), "m/pak2.pak");
}
