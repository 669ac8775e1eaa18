//! `create` as a build step: choosing files, updating and watching.

use std::fs::File;

use crate::support::{PAKKIT, Scratch, Watcher, noise};

fn with_mod() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("mod/maps/a.ent", "entity ".repeat(500))
        .write("mod/maps/[b].ent", "b ".repeat(500));
    scratch.write("mod/music.ogg", noise(1, 5000)).write("mod/empty", "");
    scratch
}

#[test]
fn an_update_gives_the_bytes_of_a_fresh_build() {
    for flags in ["a.pk3", "a.pkit --compression zstd", "a.pkit --compression lz4", "a.pak"] {
        let (scratch, name) = (with_mod(), flags.split(' ').next().unwrap());
        let check = || {
            scratch.run(&format!("create {flags} mod --update")).ok();
            scratch.run(&format!("create fresh-{flags} mod --force")).ok();
            assert!(scratch.read(name) == scratch.read(format!("fresh-{name}")), "{flags}");
        };
        check();
        let time = scratch.path("mod/maps/a.ent").metadata().unwrap().modified().unwrap();
        scratch.write("mod/maps/a.ent", "ENTITY ".repeat(500)).write("mod/new.cfg", "new");
        File::options()
            .write(true)
            .open(scratch.path("mod/maps/a.ent"))
            .unwrap()
            .set_modified(time)
            .unwrap();
        check();
        scratch.run(&format!("create {name} mod --force --store")).ok();
        check();
        scratch.write(name, "no pack at all");
        check();
    }
}

#[test]
fn an_update_takes_the_old_bytes_of_small_and_large_unchanged_files() {
    let scratch = with_mod();
    let words =
        |count: usize| (0..count).map(|number| format!("{} ", number % 1009)).collect::<String>();
    scratch.write("mod/large.txt", words(5_000_000)).write("mod/small.txt", words(20_000));
    scratch.run("create a.pk3 mod --level 1").ok();
    let fastest = scratch.read("a.pk3");
    scratch.run("create a.pk3 mod --update").ok();
    assert!(scratch.read("a.pk3") == fastest, "something was compressed again, at the usual level");
}

#[test]
fn only_included_and_listed_files_are_packed() {
    let scratch = with_mod();
    scratch.run("create a.pk3 mod --include *.ENT").ok();
    assert_eq!(scratch.names("a.pk3"), ["maps/[b].ent", "maps/a.ent"]);
    let windows = "\u{FEFF}# release\r\n\r\n.\\Maps\\[b].ent \r\n\"music.ogg\"\r\n";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [&b"maps/[b].ent\nmusic.ogg"[..], windows.as_bytes(), &utf16] {
        scratch.write("list.txt", list).run("create a.pk3 mod --files-from list.txt --force").ok();
        assert_eq!(scratch.names("a.pk3"), ["maps/[b].ent", "music.ogg"]);
    }
    scratch.write("list.txt", "music.ogg\na.ent\n");
    scratch
        .run("create b.pk3 mod --files-from list.txt")
        .exits(2)
        .says("nothing matches \"/a.ent\"");
    scratch
        .write("list.txt", "\n")
        .run("create b.pk3 mod --files-from list.txt")
        .exits(2)
        .says("names no file");
    assert!(!scratch.path("b.pk3").exists());
}

#[test]
fn a_list_may_name_folders_and_have_very_many_lines() {
    let scratch = with_mod();
    scratch.write("list.txt", "MAPS/\n").run("create a.pk3 mod --files-from list.txt").ok();
    assert_eq!(scratch.names("a.pk3"), ["maps/[b].ent", "maps/a.ent"]);
    let absent: String = (0..30_000).map(|number| format!("gone/{number}.txt\n")).collect();
    let run =
        scratch.write("list.txt", absent + "empty").run("create b.pk3 mod --files-from list.txt");
    assert_eq!(run.exits(2).stderr.matches("nothing matches").count(), 30_000);
}

#[test]
fn packing_a_repository_warns_and_a_padded_ignore_line_mends_that() {
    let scratch = with_mod();
    scratch.write("mod/.git/HEAD", "ref").run("create a.pk3 mod").ok().says(".git is packed too");
    scratch.write("mod/.pakignore", ".git\t\n");
    assert_eq!(scratch.run("create a.pk3 mod --force").ok().stderr, "");
}

#[test]
fn lint_findings_are_in_the_json() {
    let report = with_mod().run("create mod.pak mod --engine quake --json").json();
    assert_eq!(report["findings"][0]["rule"], "pack-name");
}

#[test]
fn watching_rebuilds_on_each_change_and_outlives_a_failed_build() {
    let scratch = with_mod();
    let mut watcher = Watcher::start(scratch.command(PAKKIT).args(["create", "mod/a.pak", "mod"]));
    let mut wait_for = |news: &str| assert!(watcher.any(|build| build.contains(news)));
    wait_for(r#""entries":4,"written":true"#);
    scratch.write("mod/new/folder/a.cfg", "1");
    wait_for(r#""entries":5,"written":true"#);
    let too_long = format!("mod/{}", "x".repeat(60));
    scratch.write(&too_long, "");
    wait_for(r#""entries":6,"written":false"#);
    assert_eq!(scratch.names("mod/a.pak").len(), 5);
    std::fs::rename(scratch.path(too_long), scratch.path("mod/short")).unwrap();
    wait_for(r#""entries":6,"written":true"#);
}

#[test]
fn watching_sees_files_that_are_named_like_the_parts_of_a_pack() {
    let scratch = with_mod();
    let mut watcher = Watcher::start(scratch.command(PAKKIT).args(["create", "mod/a.pak", "mod"]));
    for (count, name) in (4..).zip(["000.png", "walk_1.png", "a_001.pak"]) {
        assert!(watcher.any(|build| build.contains(&format!(r#""entries":{count},"#))));
        scratch.write(format!("mod/{name}"), "1");
    }
    assert!(watcher.any(|build| build.contains(r#""entries":7,"#)));
}
