//! Saves that fail, are killed or are interrupted at each write, sync and rename.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{PAKKIT, Run, Scratch, noise, repository, sha256};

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
        let create = format!("one --format {}", format.id());
        add("x.bin", &create, "add {} new --as A.C");
        if format.can_append() {
            add("x.bin", &create, "add {} new --as A.C --append");
        }
    }
    add("x.pak", "many", "add {} many/2.bin --as A.C");
    add("x.pak", "many", "add {} many/2.bin --as A.C --append");
    add("x.pak", "one", "create {} many --force");
    add("x_dir.vpk", "many --part-size 400K", "add {} new --as 1.bin");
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
    (0..3).for_each(|seed| _ = scratch.write(format!("many/{seed}.bin"), noise(seed, 300_000)));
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
            let mut command = scratch.command(PAKKIT);
            command.args(save.edit.split(' ')).env("LD_PRELOAD", scratch.path("fault.so"));
            let run = Run::of(
                command
                    .env("FAULT", fault)
                    .env("FAULT_AT", (strikes + 1).to_string())
                    .env("FAULT_REACHED", "reached"),
            );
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
        for edit in "x.pak" "x.pak --append" "x.zip" "x.tar" "x.vpk" "x.pkit" "x.pkit --append"; do
            set -- $edit; "$0" create disk/$1 one; cp disk/$1 before
            "$0" add disk/$1 many $2 && exit 1 || test $? = 2
            cmp before disk/$1; test "$(ls -A disk)" = $1; rm disk/$1
        done
        "$0" extract many -o disk && exit 1; test -z "$(ls -A disk)""#;
    prepare().tool("unshare", ["--mount", "sh", "-ec", script, PAKKIT]).ok().says("No space left");
}
