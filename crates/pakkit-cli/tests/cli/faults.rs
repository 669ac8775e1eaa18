//! Saves that fail, are killed or are interrupted at each write, sync and rename.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use crate::maps::made;
use crate::support::{PAKKIT, Run, Scratch, Watcher, noise, repository, sha256};

struct Save {
    /// The arguments that make the old pack.
    create: String,
    pack: String,
    edit: String,
}

/// An edit of every writable format, an append where there is one, and the odd kinds of save.
fn saves() -> Vec<Save> {
    let mut saves = Vec::new();
    let mut add = |pack: &str, create: &str, edit: &str| {
        saves.push(Save {
            pack: format!("packs/{pack}"),
            create: format!("create packs/{pack} {create}"),
            edit: edit.replace("{}", &format!("packs/{pack}")),
        });
    };
    for format in pakkit::Format::all().filter(|format| format.can_write()) {
        // DRS numbers its entries, and Yaz0 names its only one after the file.
        let (folder, name) =
            if format.id() == "drs" { ("numbered", "1.bin") } else { ("one", "A.C") };
        let create = format!("{folder} --format {}", format.id());
        let edit = format!("add {{}} new --as {name}");
        add("A.C.bin", &create, &edit);
        if format.can_append() {
            add("A.C.bin", &create, &format!("{edit} --append"));
        }
    }
    add("x.pak", "many", "add {} many/2.bin --as A.C");
    add("x.pak", "many", "add {} many/2.bin --as A.C --append");
    add("x.pak", "one", "create {} many --force");
    add("x_dir.vpk", "many --part-size 400K", "add {} new --as 1.bin");
    add("x.pk3", "some", "create {} many --update");
    add("x.pk3", "one", "bundle game a --engine ioquake3 -o {} --force");
    add("x.pkit", "one", "embed program many -o {} --force");
    add("x.wad", "one --format wad3", "import {} wall.tga");
    let convert = |source: &str| format!("convert {source} packs/x.sok --force");
    saves.push(Save {
        pack: "packs/x.sok".into(),
        create: convert("old.xsb"),
        edit: convert("new.xsb"),
    });
    saves
}

fn prepare() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("one/A.C", noise(1, 3000)).write("new", noise(2, 5000));
    scratch.write("numbered/1.bin", noise(1, 3000));
    (0..3).for_each(|seed| _ = scratch.write(format!("many/{seed}.bin"), noise(seed, 300_000)));
    scratch.write("some/0.bin", noise(0, 300_000)).write("some/text", "so it goes ".repeat(99));
    scratch.write("game/baseq3/maps/a.bsp", made::quake3(&["a"], "classname=worldspawn"));
    scratch.write("game/baseq3/a.jpg", noise(3, 300_000)).write("program", "#!/bin/sh\n");
    let grey_512_by_512 = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 8, 0];
    scratch.write("wall.tga", [&grey_512_by_512[..], &noise(4, 512 * 512)].concat());
    scratch.write("old.xsb", "#####\n#@$.#\n#####\n").write("new.xsb", "#####\n#.$@#\n#####\n");
    let source = repository().join("crates/pakkit-cli/tests/inject_fault.c");
    scratch
        .tool(
            "cc",
            [
                "-shared",
                "-fPIC",
                "-Wall",
                "-Werror",
                "-o",
                "fault.so",
                source.to_str().unwrap(),
                "-ldl",
            ],
        )
        .ok();
    scratch
}

/// What a reader finds. Levels and saves share one way of saving, so one of them stands for all.
fn state(scratch: &Scratch, file: &str) -> Vec<Vec<String>> {
    if file.ends_with(".sok") {
        vec![vec![sha256(&scratch.read(file))]]
    } else {
        scratch.table(file)
    }
}

fn restore(scratch: &Scratch, files: &BTreeMap<String, Vec<u8>>) {
    let _ = fs::remove_dir_all(scratch.path("packs"));
    fs::create_dir(scratch.path("packs")).unwrap();
    files.iter().for_each(|(name, bytes)| _ = scratch.write(format!("packs/{name}"), bytes));
}

/// The command, set to meet `fault` at one of its calls. It then makes the file `reached`.
fn struck(scratch: &Scratch, line: &str, fault: &str, call: usize) -> Command {
    let mut command = scratch.command(PAKKIT);
    command.args(line.split(' ')).env("LD_PRELOAD", scratch.path("fault.so"));
    command.env("FAULT", fault).env("FAULT_AT", call.to_string()).env("FAULT_REACHED", "reached");
    command
}

/// Strikes at each call in turn. The pack must be the old or the new one, whole; `judge` also gets
/// the run, whether the pack is the old one, and the folder's files before and after.
fn strike_everywhere(
    fault: &str,
    judge: impl Fn(Run, bool, &BTreeMap<String, Vec<u8>>, &BTreeMap<String, Vec<u8>>),
) {
    let scratch = prepare();
    for save in saves() {
        restore(&scratch, &BTreeMap::new());
        scratch.run(&save.create).ok();
        let (before, old) = (scratch.files("packs"), state(&scratch, &save.pack));
        scratch.run(&save.edit).ok();
        let new = state(&scratch, &save.pack);
        assert_ne!(old, new);
        let mut strikes = 0;
        loop {
            restore(&scratch, &before);
            let run = Run::of(&mut struck(&scratch, &save.edit, fault, strikes + 1));
            if fs::remove_file(scratch.path("reached")).is_err() {
                break;
            }
            strikes += 1;
            let found = state(&scratch, &save.pack);
            assert!(
                found == old || found == new,
                "{}, {}: {fault} at call {strikes}",
                save.create,
                save.edit
            );
            judge(run, found == old, &before, &scratch.files("packs"));
        }
        assert!(strikes >= 4, "{} made only {strikes} calls", save.edit);
    }
}

fn has_temporary(files: &BTreeMap<String, Vec<u8>>) -> bool {
    files.keys().any(|name| name.ends_with(".tmp"))
}

#[test]
fn a_failure_at_any_call_leaves_the_original_and_no_temporary_file() {
    strike_everywhere("fail", |run, is_old, before, after| {
        assert!(!has_temporary(after));
        if is_old {
            run.exits(2).says("No space left");
            assert!(before == after);
        } else if run.code != Some(0) {
            run.exits(2).says("the new file is in place");
        }
    });
}

#[test]
fn a_kill_at_any_call_leaves_the_old_pack_or_the_new() {
    strike_everywhere("kill", |run, _, _, _| assert_eq!(run.code, None));
}

#[test]
fn ctrl_c_at_any_call_leaves_no_temporary_file() {
    strike_everywhere("interrupt", |run, is_old, before, after| {
        assert!(run.code == Some(130) || (run.code == Some(0) && !is_old), "{}", run.stderr);
        assert!(!has_temporary(after) && (!is_old || before.keys().eq(after.keys())));
    });
}

#[test]
fn a_watcher_outlives_a_failure_at_any_call_and_a_kill_leaves_a_whole_pack() {
    let scratch = prepare();
    let build = |folder: &str| {
        scratch.run(&format!("create x.pk3 {folder} --force")).ok();
        scratch.read("x.pk3")
    };
    let new = build("many");
    for fault in ["fail", "kill"] {
        for call in 1.. {
            let old = build("some");
            let mut watcher =
                Watcher::start(&mut struck(&scratch, "create x.pk3 many", fault, call));
            let first_build = watcher.next();
            if fs::remove_file(scratch.path("reached")).is_err() {
                assert!(call > 4, "a build made only {call} calls");
                break;
            }
            assert!([&old, &new].contains(&&scratch.read("x.pk3")), "{fault} at call {call}");
            assert_eq!(first_build.is_some(), fault == "fail");
            if fault == "fail" {
                scratch.write("many/0.bin", noise(0, 300_000));
                assert!(watcher.any(|build| build.contains(r#""written":true"#)));
                assert!(scratch.read("x.pk3") == new);
            }
        }
    }
}

#[test]
fn the_same_save_from_several_commands_at_once_leaves_the_new_pack() {
    let scratch = prepare();
    for save in saves() {
        restore(&scratch, &BTreeMap::new());
        scratch.run(&save.create).ok();
        let before = scratch.files("packs");
        scratch.run(&save.edit).ok();
        let new = state(&scratch, &save.pack);
        restore(&scratch, &before);
        let codes = std::thread::scope(|scope| {
            let threads = [(); 4].map(|()| scope.spawn(|| scratch.run(&save.edit).code));
            threads.map(|thread| thread.join().unwrap())
        });
        let is_sound = codes.iter().all(|code| matches!(code, Some(0 | 2)));
        assert!(is_sound && codes.contains(&Some(0)), "{}: {codes:?}", save.edit);
        assert_eq!(state(&scratch, &save.pack), new, "{}, {}", save.create, save.edit);
        assert!(!has_temporary(&scratch.files("packs")));
    }
}

#[test]
fn a_file_size_limit_is_an_error_like_any_other() {
    let scratch = prepare();
    scratch.write("packs/.keep", "").run("create packs/x.pak one").ok();
    let before = scratch.files("packs");
    for flag in ["", "--append"] {
        scratch
            .tool(
                "sh",
                ["-c", &format!("ulimit -f 100; exec \"$0\" add packs/x.pak many {flag}"), PAKKIT],
            )
            .exits(2)
            .says("file size limit");
        assert!(scratch.files("packs") == before);
    }
}

#[test]
#[ignore = "needs the right to mount a small tmpfs in a namespace of its own"]
fn a_really_full_disk_loses_nothing() {
    let script = r#"mkdir disk; mount -t tmpfs -o size=256k tmpfs disk
        pakkit=$0
        refused() {
            pack=disk/$1; "$pakkit" create $pack one $2; cp $pack before; shift 2
            "$pakkit" "$@" && exit 1 || test $? = 2
            cmp before $pack; test "disk/$(ls -A disk)" = $pack; rm $pack
        }
        for kind in pak zip tar vpk pkit pck mpq gma pbo arc rpa asar big far hog; do
            refused x.$kind "" add disk/x.$kind many
        done
        for kind in pak pkit; do refused x.$kind "" add disk/x.$kind many --append; done
        refused x.pk3 "" create disk/x.pk3 many --update
        refused x.pk3 "" bundle game a --engine ioquake3 -o disk/x.pk3 --force
        refused x.pkit "" embed program many -o disk/x.pkit --force
        refused x.wad --format=wad3 import disk/x.wad wall.tga
        "$0" import disk/ wall.tga --for goldsrc --as sprites/a.spr && exit 1; rmdir disk/sprites
        "$0" extract many -o disk && exit 1; test -z "$(ls -A disk)""#;
    prepare().tool("unshare", ["--mount", "sh", "-ec", script, PAKKIT]).ok().says("No space left");
}
