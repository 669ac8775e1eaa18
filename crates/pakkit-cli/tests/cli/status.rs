//! Every command ends, and with its true status: on empty sources, with no reader, and in a dry run.

use std::fs;
use std::process::Stdio;

use pakkit::{Draft, Format, Job};

use crate::support::{PAKKIT, Scratch, by_hand};

fn zip_with_a_bad_checksum() -> Vec<u8> {
    let mut zip = by_hand::zip(&[(b"a.txt", "sound")]);
    zip[35] ^= 1;
    zip
}

#[test]
fn every_reading_command_ends_on_an_empty_source_of_every_format() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("folder")).unwrap();
    scratch.write("outer.zip", by_hand::zip(&[(b"empty.wad", "PWAD\0\0\0\0\x0c\0\0\0")]));
    let mut sources = vec!["folder".to_string(), "outer.zip::empty.wad".into()];
    for format in Format::all().filter(|format| format.can_write()) {
        let (plan, name) = (Draft::new(format).plan(), format!("{}.bin", format.id()));
        if plan.save_as(scratch.path(&name), &Job::new()).is_ok() {
            sources.push(format!("{name} --input-format {}", format.id()));
        }
    }
    assert!(sources.len() > 12);
    for (source, number) in sources.iter().zip(0..) {
        let (path, flags) = source.split_once(' ').unwrap_or((source, ""));
        scratch.run(&format!("grep x {source}")).exits(1);
        scratch.run(&format!("cat {path} x {flags}")).exits(2).says("no entry named");
        scratch.run(&format!("list {source} --recursive --hash sha256")).ok();
        scratch.run(&format!("verify {source} --recursive")).ok();
        scratch.run(&format!("diff {path} {source}")).ok();
        scratch.run(&format!("extract {source} -o out{number}")).ok();
        scratch.run(&format!("convert {path} copy{number}.zip --lossy {flags}")).ok();
    }
    scratch.run("grep x outer.zip").exits(1);
}

#[test]
fn a_closed_output_changes_neither_the_status_nor_the_work() {
    let scratch = Scratch::new();
    scratch.write("bad.zip", zip_with_a_bad_checksum()).write("new.txt", "new");
    scratch
        .write("a.pak", by_hand::pak(&[(b"a.txt", "one")]))
        .write("b.pak", by_hand::pak(&[(b"a.txt", "two")]));
    for (line, status) in [
        ("verify bad.zip", 1),
        ("verify bad.zip --json", 1),
        ("extract bad.zip -o out", 2),
        ("list bad.zip --hash sha256", 2),
        ("grep sound bad.zip", 2),
        ("lint bad.zip --engine quake", 1),
        ("identify missing", 2),
        ("diff a.pak b.pak --patch patch.pak", 1),
        ("add a.pak new.txt", 0),
        ("list a.pak", 0),
        ("man", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command(PAKKIT);
        command.args(line.split(' ')).stdout(writer).stderr(Stdio::null());
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
    assert_eq!(scratch.names("patch.pak"), ["a.txt"]);
    assert_eq!(scratch.names("a.pak"), ["a.txt", "new.txt"]);
}

#[test]
fn verifying_a_folder_checks_the_packs_in_it() {
    let scratch = Scratch::new();
    scratch.write("mods/good.pk3", by_hand::zip(&[(b"a", "1")])).write("mods/readme.txt", "text");
    scratch.run("verify mods").ok().prints("1 checksum matches");
    scratch.write("mods/old/bad.pk3", zip_with_a_bad_checksum());
    scratch.write("mods/cut.pak", &by_hand::pak(&[(b"a", "1")])[..20]);
    scratch
        .run("verify mods")
        .exits(1)
        .prints("2 problems")
        .prints("bad.pk3::a.txt")
        .prints("cut.pak");
}

#[test]
fn a_dry_run_gives_the_status_of_the_run_and_changes_nothing() {
    let prepared = || {
        let scratch = Scratch::new();
        scratch.write("bad.zip", zip_with_a_bad_checksum()).write("new.txt", "new");
        scratch.write("inner/a.pak", by_hand::pak(&[(b"z", "1"), (b"maps/a", "2")]));
        scratch.write("manifest/.pakkit-manifest", "pakkit-manifest 1\n");
        scratch.write("blocked/maps", "a file").write("blocked/z/file", "in a folder");
        scratch.run("create locked.zip inner").ok();
        scratch.run("create open.zip inner").ok();
        scratch.run("create inner.tar inner").ok();
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut gzip, &scratch.read("inner.tar")).unwrap();
        scratch.write("inner.tgz", gzip.finish().unwrap());
        let mut permissions = fs::metadata(scratch.path("locked.zip")).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(scratch.path("locked.zip"), permissions).unwrap();
        scratch
    };
    for (line, status) in [
        ("extract inner/a.pak -o manifest", 2),
        ("extract inner/a.pak -o manifest --force", 0),
        ("extract inner/a.pak maps -o blocked --force", 2),
        ("extract inner/a.pak z -o blocked --force", 2),
        ("extract inner/a.pak -o new.txt/below", 2),
        ("extract bad.zip -o out", 2),
        ("extract open.zip -o out --recursive", 0),
        ("add inner.tgz::a.pak new.txt", 2),
        ("add locked.zip::a.pak new.txt", 2),
        ("add open.zip::a.pak new.txt", 0),
        ("remove locked.zip a.pak", 2),
        ("create locked.zip inner --force", 2),
        ("create split.vpk inner --part-size 1K", 2),
        ("convert bad.zip good.pak", 2),
        ("diff inner/a.pak open.zip --patch locked.zip --force --json", 2),
    ] {
        let scratch = prepared();
        let before = scratch.files("");
        scratch.run(&format!("{line} --dry-run")).exits(status);
        assert!(scratch.files("") == before, "{line}");
        scratch.run(line).exits(status);
    }
}

#[test]
fn anchors_match_only_at_the_ends_of_a_very_long_line() {
    let scratch = Scratch::new();
    scratch.write("text/long.txt", format!("a{}z\n", "x".repeat(5 << 20)));
    scratch.write("binary/long.bin", format!("\0{}z", "x".repeat(5 << 20)));
    for folder in ["text", "binary"] {
        scratch.run(&format!("grep ^xx {folder}")).exits(1);
        scratch.run(&format!("grep xx$ {folder}")).exits(1);
        scratch.run(&format!("grep xz$ {folder}")).ok();
    }
}

#[test]
fn a_search_finds_a_word_in_a_windows_code_page() {
    let scratch = Scratch::new();
    scratch.write("mod/readme.txt", b"Bienvenue au caf\xE9 de la derni\xE8re chance\r\n");
    scratch.run("grep caf\u{e9} mod").ok().prints(":1:Bienvenue au caf\u{e9} de");
    scratch.run(r"grep (?-u:\xE9) mod").ok();
}

#[test]
fn archives_nested_wide_and_deep_are_refused_by_their_number() {
    let scratch = Scratch::new();
    scratch.write("0.zip", by_hand::zip(&[(b"a", "x")]));
    for depth in 1..=3 {
        let inner = scratch.read(format!("{}.zip", depth - 1));
        (0..16).for_each(|copy| _ = scratch.write(format!("{depth}/{copy}.zip"), &inner));
        scratch.run(&format!("create {depth}.zip {depth}")).ok();
    }
    for command in ["grep nothing", "list -r", "verify -r"] {
        scratch
            .run(&format!("{command} 3.zip --max-entries 100000"))
            .exits(2)
            .says("1001 nested archives");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_entries_than_memory_holds_are_refused_before_any_is_read() {
    let scratch = Scratch::new();
    scratch.write("many.wad", [&b"PWAD"[..], &by_hand::words(&[9_000_000, 12])].concat());
    let file = fs::File::options().write(true).open(scratch.path("many.wad")).unwrap();
    file.set_len(12 + 16 * 9_000_000).unwrap();
    let script = format!("ulimit -v 1048576; exec {PAKKIT} list many.wad");
    scratch.tool("sh", ["-c", &script]).exits(2).says("limit of this system's memory");
}
