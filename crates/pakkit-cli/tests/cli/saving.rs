//! Creating, editing and converting.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::by_hand::{field, pak, wad, wad2, words, zip};
use crate::support::{Scratch, noise};

const EXTENSIONS: [&str; 6] = ["pak", "wad", "pk3", "tar", "vpk", "pkit"];

fn with_mod() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("mod/A.CFG", "first")
        .write("mod/B.CFG", "second ".repeat(100))
        .write("new", "fresh")
        .write("empty", "");
    scratch
}

#[test]
fn adding_a_name_that_is_there_replaces_it() {
    for extension in EXTENSIONS {
        let scratch = with_mod();
        scratch.run(&format!("create x.{extension} mod")).ok();
        scratch.run(&format!("add x.{extension} new --as A.CFG")).ok();
        assert_eq!(scratch.names(&format!("x.{extension}")), ["A.CFG", "B.CFG"]);
        assert_eq!(scratch.run(&format!("cat x.{extension} A.CFG")).text(), "fresh");
    }
}

#[test]
fn of_a_repeated_name_the_copy_that_a_reader_finds_is_replaced() {
    let (scratch, twice): (_, [(&[u8], _); 2]) = (with_mod(), [(b"A", "one"), (b"A", "two")]);
    for (name, bytes, expected) in [
        ("x.pak", pak(&twice), ["fresh", "two"]),
        ("x.wad", wad(&twice, 0), ["one", "fresh"]),
        ("x.zip", zip(&twice), ["one", "fresh"]),
    ] {
        scratch.write(name, bytes).run(&format!("add {name} new --as A")).ok();
        assert_eq!(
            [0, 1].map(|index| scratch.run(&format!("cat {name} #{index}")).text()),
            expected
        );
    }
}

#[test]
fn lumps_that_share_bytes_survive_an_edit() {
    let lump = |offset, name: &str| [words(&[offset, 4]), field(name.as_bytes(), 8)].concat();
    let table = [lump(12, "A"), lump(12, "B"), lump(12, "C"), lump(16, "D")].concat();
    for flag in ["", "--append"] {
        let scratch = with_mod();
        scratch.write("x.wad", [b"PWAD", &words(&[4, 20])[..], b"samelast", &table].concat());
        scratch.run("verify x.wad").ok().prints("2 entries share bytes");
        scratch.run(&format!("add x.wad new --as D {flag}")).ok();
        assert_eq!(
            ["A", "B", "C", "D"].map(|name| scratch.run(&format!("cat x.wad {name}")).text()),
            ["same", "same", "same", "fresh"]
        );
    }
}

#[test]
fn an_entry_replaced_by_nothing_is_saved_empty() {
    for extension in EXTENSIONS {
        let scratch = with_mod();
        scratch.run(&format!("create x.{extension} mod")).ok();
        scratch.run(&format!("add x.{extension} empty --as B.CFG")).ok();
        assert_eq!(scratch.table(format!("x.{extension}"))[1][..2], ["B.CFG", "0"]);
    }
}

#[cfg(unix)]
#[test]
fn five_gibibytes_are_refused_before_writing() {
    let scratch = with_mod();
    File::create(scratch.path("mod/HUGE")).unwrap().set_len(5 << 30).unwrap();
    for output in ["x.pak", "x.wad", "x.wad --format wad3", "x.sin"] {
        scratch.run(&format!("create {output} mod")).exits(2).says("under 2 GiB");
    }
    assert_eq!(std::fs::read_dir(scratch.path(".")).unwrap().count(), 3);
}

#[test]
fn touched_files_pack_to_the_same_bytes() {
    for extension in EXTENSIONS {
        let scratch = with_mod();
        scratch.run(&format!("create one.{extension} mod")).ok();
        for name in ["mod/A.CFG", "mod/B.CFG"] {
            let file = File::options().write(true).open(scratch.path(name)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(100_000)).unwrap();
        }
        scratch.run(&format!("create two.{extension} mod")).ok();
        assert_eq!(
            scratch.read(format!("one.{extension}")),
            scratch.read(format!("two.{extension}"))
        );
    }
}

#[test]
fn large_entries_give_the_same_bytes_at_any_thread_count() {
    let scratch = with_mod();
    scratch
        .write("mod/text", "so it goes ".repeat(1_700_000))
        .write("mod/noise", noise(1, 17 << 20));
    for output in ["x.pak", "x.zip --level 1", "x.pkit --compression zstd --level 1"] {
        let name = output.split(' ').next().unwrap();
        let bytes = [1, 4].map(|threads| {
            scratch.run(&format!("create {output} mod --force --threads {threads}")).ok();
            scratch.read(name)
        });
        assert!(bytes[0] == bytes[1], "{output}");
        scratch.run(&format!("diff mod {name}")).ok();
    }
    let entries = &scratch.run("list x.zip noise text --json").json()["entries"];
    assert_eq!([0, 1].map(|at| entries[at]["compression"].as_str()), [None, Some("deflate")]);
}

#[test]
fn editing_a_zip_keeps_backslashes_order_and_stored_bytes() {
    let (scratch, long) = (with_mod(), "would shrink ".repeat(50));
    scratch.write(
        "x.zip",
        zip(&[(br"z\last.txt", &long), (br"a\first.txt", "a"), (br"m\mid.txt", "m")]),
    );
    scratch.run("add x.zip new --as a/first.txt").ok();
    assert_eq!(scratch.names("x.zip"), [r"z\last.txt", r"a\first.txt", r"m\mid.txt"]);
    assert_eq!(scratch.run("cat x.zip #1").text(), "fresh");
    assert!(String::from_utf8_lossy(&scratch.read("x.zip")).contains(&long));
}

#[test]
fn an_edit_does_not_recompress_untouched_entries() {
    let scratch = with_mod();
    let text: String = (0..4000).map(|n| format!("line {}\n", n * n % 977)).collect();
    scratch.write("mod/text", text).run("create x.zip mod --level 1").ok();
    let stored_size =
        || scratch.run("list x.zip text --json").json()["entries"][0]["stored_size"].clone();
    let before = stored_size();
    scratch.run("add x.zip new --level 9").ok();
    assert_eq!(stored_size(), before);
    scratch.run("create x.zip mod --level 9 --force").ok();
    assert_ne!(stored_size(), before);
}

#[test]
fn an_output_inside_the_folder_is_not_packed_into_itself() {
    let scratch = with_mod();
    for line in [
        "create mod/x.pak mod",
        "create ./mod/../mod/x.pak mod --force",
        "add mod/x.pak mod",
        "convert mod mod/x.pak --force",
    ] {
        scratch.run(line).ok();
        assert_eq!(scratch.names("mod/x.pak"), ["A.CFG", "B.CFG"]);
    }
}

#[test]
fn a_pk3_is_a_plain_zip() {
    let scratch = with_mod();
    scratch.run("create x.PK3 ./mod/").ok();
    let (bytes, listing) = (scratch.read("x.PK3"), scratch.run("list x.PK3 --json").json());
    assert!(bytes.starts_with(b"PK\x03\x04") && bytes[30..].starts_with(b"A.CFG"));
    assert_eq!(
        [0, 1].map(|at| listing["entries"][at]["compression"].as_str()),
        [None, Some("deflate")]
    );
    scratch.run("create y.pk3 mod --compression zstd").exits(2).says("store, deflate");
}

#[test]
fn more_than_65535_entries_get_zip64() {
    let scratch = Scratch::new();
    let names: Vec<String> = (0..66_000).map(|number| number.to_string()).collect();
    scratch
        .write("x.pak", pak(&names.iter().map(|name| (name.as_bytes(), "")).collect::<Vec<_>>()));
    scratch.run("convert x.pak x.zip --store").ok();
    assert!(scratch.read("x.zip").windows(4).any(|window| window == b"PK\x06\x06"));
    assert_eq!(scratch.run("list x.zip").ok().text().lines().collect::<Vec<_>>(), names);
}

#[test]
fn a_dry_run_writes_nothing() {
    let scratch = with_mod();
    scratch.run("create x.pak mod").ok();
    let before = scratch.files(".");
    for line in [
        "create y.pak mod",
        "add x.pak new",
        "add x.pak new --append",
        "remove x.pak A.CFG",
        "rename x.pak A.CFG C",
        "convert x.pak y.zip",
        "extract x.pak -o out",
    ] {
        scratch.run(&format!("{line} --dry-run")).ok().prints("Would");
    }
    scratch.run("create x.pak mod --dry-run").exits(2).says("--force");
    assert_eq!(scratch.files("."), before);
}

#[test]
fn nothing_is_replaced_without_force() {
    let scratch = with_mod();
    scratch.write("x.pak", "precious").run("create x.pak mod").exits(2).says("--force");
    assert_eq!(scratch.read("x.pak"), b"precious");
    scratch.run("create x.pak mod --force").ok();
    scratch.write("out/A.CFG", "mine").run("extract x.pak -o out").exits(2).says("--force");
    assert_eq!((scratch.read("out/A.CFG"), scratch.read("out/B.CFG").len()), (b"mine".into(), 700));
    scratch.run("extract x.pak -o out --force").ok();
    assert_eq!(scratch.files("out"), scratch.files("mod"));
    scratch.run("rename x.pak A.CFG B.CFG").exits(2).says("already an entry");
}

#[test]
fn losing_meaning_needs_consent() {
    let scratch = Scratch::new();
    scratch.write("gfx.wad", wad2(&[(b"PIC", "data")]));
    scratch.run("convert gfx.wad gfx.zip").exits(2).says("wad2.type").says("--lossy");
    assert!(!scratch.path("gfx.zip").exists());
    scratch.run("convert gfx.wad gfx.zip --lossy").ok();
    scratch.run("convert gfx.wad copy.wad").ok().prints("wad2");
}

#[test]
fn convert_takes_only_what_matches() {
    let scratch = with_mod();
    scratch.run("convert mod x.zip b.*").ok();
    assert_eq!(scratch.names("x.zip"), ["B.CFG"]);
    scratch.run("convert mod y.zip typo").exits(1);
    assert!(!scratch.path("y.zip").exists());
}

#[test]
fn an_edit_of_a_nested_archive_is_saved_from_the_inside_out() {
    let scratch = with_mod();
    scratch.write(
        "outer/maps/e1.wad",
        wad(&[(b"E1M1", ""), (b"THINGS", "1"), (b"E1M2", ""), (b"THINGS", "2")], 0),
    );
    scratch.run("create x.pk3 outer").ok();
    scratch.run("add x.pk3::maps/e1.wad new --as E1M1/THINGS").ok();
    scratch.run("add x.pk3::maps/e1.wad new --as E1M1/REJECT").ok();
    assert_eq!(scratch.names("x.pk3::maps/e1.wad"), ["E1M1", "THINGS", "REJECT", "E1M2", "THINGS"]);
    assert_eq!(
        ["E1M1/THINGS", "THINGS"]
            .map(|name| scratch.run(&format!("cat x.pk3::maps/e1.wad {name}")).text()),
        ["fresh", "2"]
    );
    scratch.run("remove x.pk3::#0 E1M1/").ok();
    assert_eq!(scratch.names("x.pk3::maps/e1.wad"), ["E1M2", "THINGS"]);
}

#[test]
fn remove_changes_nothing_if_a_pattern_misses() {
    let scratch = with_mod();
    scratch.run("create x.pak mod").ok();
    scratch.run("remove x.pak a.cfg typo").exits(1).says("typo");
    assert_eq!(scratch.names("x.pak"), ["A.CFG", "B.CFG"]);
}

#[test]
fn ignore_patterns_read_the_same_however_the_file_was_saved() {
    let clean = "# sources\n*.psd\n\nmaps/src/\n!keep.psd\n";
    let windows = format!(
        "\u{FEFF}{}",
        clean.replace('\n', "  \r\n").replace("psd", "PSD").replace("maps/src/", "maps\\src")
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [clean.as_bytes(), windows.as_bytes(), &utf16] {
        let scratch = Scratch::new();
        ["a.psd", "keep.psd", "maps/src/e1.map", "maps/e1.bsp", ".hidden", "x.bak"]
            .iter()
            .for_each(|name| _ = scratch.write(format!("mod/{name}"), "x"));
        scratch.write("mod/.pakignore", text).run("create x.pak mod --exclude *.BAK").ok();
        assert_eq!(scratch.names("x.pak"), [".hidden", "keep.psd", "maps/e1.bsp"]);
    }
}

#[cfg(unix)]
#[test]
fn a_save_keeps_permissions_and_follows_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = with_mod();
    scratch.run("create real.pak mod").ok();
    std::fs::set_permissions(scratch.path("real.pak"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.pak", scratch.path("link.pak")).unwrap();
    for line in ["create link.pak mod --force", "add link.pak empty --append", "add link.pak new"] {
        scratch.run(line).ok();
        assert!(scratch.path("link.pak").is_symlink());
        assert_eq!(
            std::fs::metadata(scratch.path("real.pak")).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }
    assert_eq!(scratch.names("real.pak"), ["A.CFG", "B.CFG", "empty", "new"]);
    std::fs::set_permissions(scratch.path("real.pak"), PermissionsExt::from_mode(0o440)).unwrap();
    scratch.run("remove real.pak new").exits(2).says("read-only");
}

#[cfg(unix)]
#[test]
fn links_out_of_the_folder_are_packed_only_on_request() {
    use std::os::unix::fs::symlink;
    let scratch = with_mod();
    symlink("A.CFG", scratch.path("mod/inside")).unwrap();
    symlink("../new", scratch.path("mod/outside")).unwrap();
    scratch.run("create x.pak mod").exits(2).says("--follow-links");
    scratch.run("create x.pak mod --follow-links").ok();
    assert_eq!(scratch.names("x.pak"), ["A.CFG", "B.CFG", "inside", "outside"]);
    symlink(".", scratch.path("mod/loop")).unwrap();
    scratch.run("create y.pak mod --follow-links").exits(2).says("holds it");
}

#[test]
fn edits_at_the_same_time_never_lose_a_change_silently() {
    for (name, flag) in [("x.pak", ""), ("x.pak", "--append"), ("x.zip", "")] {
        let scratch = with_mod();
        scratch.write("mod/big", noise(1, 1 << 20)).run(&format!("create {name} mod --store")).ok();
        let add = |number: usize| {
            scratch.run(&format!(
                "add {name} new --as n{number} {}",
                if number.is_multiple_of(3) { "" } else { flag }
            ))
        };
        let runs: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..12).map(|number| scope.spawn(move || add(number))).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        let names = scratch.names(name);
        assert!(runs.iter().any(|run| run.code == Some(0)));
        for (number, run) in runs.into_iter().enumerate() {
            run.exits(if names.contains(&format!("n{number}")) { 0 } else { 2 });
        }
    }
}
