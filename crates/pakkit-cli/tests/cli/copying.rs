//! Nothing is dropped or swapped without a word when entries are added, converted or extracted.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use crate::support::{Scratch, by_hand};

fn with_pak() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.pak", by_hand::pak(&[(b"maps/a.bsp", "old"), (b"z", "z")]));
    scratch
}

#[test]
fn two_inputs_for_one_name_are_both_kept_or_refused() {
    let scratch = with_pak();
    scratch.write("p/x.txt", "p").write("q/x.txt", "q");
    scratch.run("add a.pak p/x.txt q/x.txt").ok().says("x.txt: this name is there twice");
    assert_eq!(scratch.names("a.pak"), ["maps/a.bsp", "z", "x.txt", "x.txt"]);
    scratch.run("create a.pkit p").ok();
    scratch.run("add a.pkit p q").exits(2).says("holds a name only once");
    scratch.write("a.wad", by_hand::wad(&[], 0)).write("r/LUMP", "1").write("s/lump", "2");
    scratch.run("add a.wad r s").ok().says("only in letter case");
    assert_eq!(scratch.names("a.wad"), ["LUMP", "lump"]);
}

#[test]
fn the_live_copy_of_a_repeated_name_stays_live() {
    let scratch = Scratch::new();
    scratch.write("a.pak", by_hand::pak(&[(b"z.cfg", "live"), (b"b", "b"), (b"z.cfg", "dead")]));
    scratch.run("convert a.pak a.zip").ok().says("change places");
    scratch.run("convert a.zip back.pak").ok();
    for pack in ["a.zip", "back.pak"] {
        assert_eq!(scratch.run(&format!("cat {pack} z.cfg")).ok().text(), "live");
        scratch.run(&format!("diff a.pak {pack}")).ok();
    }
    scratch.run("extract a.zip -o out").ok().says("the copy that loads is written as z~2.cfg");
    scratch.run("create again.pak out").ok();
    assert_eq!(scratch.run("cat again.pak z.cfg").ok().text(), "live");

    scratch.write("b.pak", by_hand::pak(&[(b"z.cfg", "live"), (b"b", "b"), (b"z.cfg", "DEAD")]));
    scratch.run("diff a.pak b.pak --patch patch.pak").exits(1);
    assert_eq!(scratch.run("cat patch.pak z.cfg").ok().text(), "live");
    scratch.run("rename b.pak z.cfg y.cfg").ok().says("another entry still has this name");
}

#[test]
fn an_output_never_replaces_an_input() {
    let scratch = with_pak();
    scratch.write("b.pak", by_hand::pak(&[(b"z", "new"), (b"b.pak", "named like its archive")]));
    scratch.run("create outer.zip . --include a.pak").ok();
    scratch.run("convert a.pak set_dir.vpk --part-size 1K").ok();
    let before = scratch.files("");
    for line in [
        "diff a.pak b.pak --patch b.pak --force",
        "diff a.pak b.pak --patch ./a.pak --force",
        "convert a.pak a.pak z --force",
        "convert outer.zip::a.pak outer.zip --force",
        "convert set_dir.vpk set_000.vpk --force",
        "extract b.pak b.pak -o . --force",
    ] {
        scratch.run(line).exits(2).says("one of the files that are being read");
    }
    scratch.run("extract . -o . --force").exits(2).says("the folder that is being read");
    for line in ["convert a.pak outer.zip::new.pak", "extract a.pak -o outer.zip::files"] {
        scratch.run(line).exits(2).says("cannot lie inside an archive");
    }
    assert!(scratch.files("") == before);
    scratch.run("convert a.pak a.pak --force").ok();
}

#[test]
fn bytes_outside_the_entries_are_kept_or_reported() {
    let scratch = Scratch::new();
    scratch.write("NEW", "new");
    for (name, pack) in
        [("a.pak", by_hand::pak(&[(b"A", "a")])), ("a.wad", by_hand::wad(&[(b"A", "a")], 0))]
    {
        scratch.write(name, [&pack[..], b"signed by the author"].concat());
        scratch.run(&format!("add {name} NEW")).ok();
        assert!(scratch.read(name).ends_with(b"signed by the author"));
        scratch.run(&format!("convert {name} {name}.zip")).ok().says("20 bytes after the end");
    }
    scratch.write("gaps.wad", by_hand::wad(&[(b"A", "a"), (b"B", "b")], 10));
    scratch.run("add gaps.wad NEW").ok().says("20 bytes between the entries");
}

#[test]
fn adding_a_file_by_its_path_warns_of_the_stale_copy_or_replaces_it() {
    let scratch = with_pak();
    scratch.write("maps/a.bsp", "new");
    scratch
        .run("add a.pak maps/a.bsp --dry-run")
        .ok()
        .says("does not replace maps/a.bsp")
        .says("--keep-path");
    assert_eq!(scratch.run("add a.pak ./maps/a.bsp --keep-path").ok().stderr, "");
    scratch.run("add a.pak maps --keep-path").ok();
    assert_eq!(scratch.names("a.pak"), ["maps/a.bsp", "z"]);
    assert_eq!(scratch.run("cat a.pak maps/a.bsp").text(), "new");
}

#[test]
fn adding_a_folder_keeps_its_empty_folders() {
    let scratch = with_pak();
    scratch.write("a.zip", by_hand::zip(&[(b"a", "a")]));
    fs::create_dir_all(scratch.path("mod/saves")).unwrap();
    scratch.run("add a.zip mod").ok();
    scratch.run("extract a.zip -o out").ok();
    assert!(scratch.path("out/saves").is_dir());
    scratch.run("add a.pak mod").ok().says("saves/: this empty folder is left out");
}

#[test]
#[cfg(unix)]
fn an_append_is_refused_where_it_would_change_another_hard_link() {
    let scratch = with_pak();
    fs::hard_link(scratch.path("a.pak"), scratch.path("backup.pak")).unwrap();
    scratch.write("new", "new").run("add a.pak new --append").exits(2).says("other hard links");
    assert_eq!(scratch.names("backup.pak"), ["maps/a.bsp", "z"]);
}

#[test]
fn the_manifest_of_another_archive_is_removed_or_named() {
    let scratch = Scratch::new();
    scratch.write("old.pak", by_hand::pak(&[(b"z", "1"), (b"z", "2")]));
    scratch.write("new.pak", by_hand::pak(&[(b"a", "3")]));
    scratch.run("extract old.pak -o out").ok();
    assert_eq!(scratch.run("extract old.pak #0 -o out --force").ok().stderr, "");
    scratch.run("extract new.pak -o out").ok().says("manifest of another archive");
    scratch.run("extract new.pak -o out --force").ok();
    assert!(!scratch.path("out/.pakkit-manifest").exists());
}

fn extracted_tar() -> Scratch {
    let scratch = Scratch::new();
    let manifest =
        "pakkit-manifest 1\nformat\ttar\nfile\trun\t./run\tmtime=1000\nspecial\tlink\t\tlink=run\n";
    scratch.write("in/.pakkit-manifest", manifest).write("in/run", "old");
    scratch.run("create a.tar in").ok();
    scratch.run("extract a.tar -o out").ok();
    scratch
}

fn repacked(scratch: &Scratch) -> serde_json::Value {
    scratch.run("create b.tar out --force").ok();
    scratch.run("list b.tar --json").json()["entries"].take()
}

#[test]
fn a_new_time_and_contents_in_place_of_a_link_overrule_the_manifest() {
    let scratch = extracted_tar();
    assert_eq!(repacked(&scratch)[0]["attributes"]["mtime"], 1000);
    let file = File::options().write(true).open(scratch.path("out/run")).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(2000)).unwrap();
    let entries = repacked(scratch.write("out/link", "contents"));
    assert_eq!(entries[0]["attributes"]["mtime"], 2000);
    assert_eq!((&entries[1]["kind"], &entries[1]["size"]), (&"file".into(), &8.into()));
    assert_eq!(entries.as_array().unwrap().len(), 2);
}

#[test]
fn a_copy_of_the_folder_that_lost_its_times_keeps_the_listed_ones() {
    let scratch = extracted_tar();
    scratch
        .files("out")
        .iter()
        .for_each(|(name, bytes)| _ = scratch.write(format!("out/{name}"), bytes));
    assert_eq!(repacked(&scratch)[0]["attributes"]["mtime"], 1000);
    assert!(!scratch.run("create a.pak out --lossy").ok().stderr.contains("mtime"));
}

#[test]
#[cfg(unix)]
fn chmod_overrules_the_manifest() {
    let scratch = extracted_tar();
    scratch.tool("chmod", ["+x", "out/run"]).ok();
    assert_eq!(repacked(&scratch)[0]["attributes"]["mode"], 0o755);
}

#[test]
fn a_starbound_paks_metadata_is_a_file_to_cat_and_diff() {
    let scratch = Scratch::new();
    scratch.write("mod/_metadata", "{ \"name\" : \"one\" }").write("mod/a.config", "{}");
    scratch.run("create a.pak mod").ok();
    assert_eq!(scratch.run("cat a.pak _metadata").ok().json()["name"], "one");
    scratch.run("diff a.pak mod").ok();
    scratch.run("diff mod a.pak").ok();
    scratch
        .write("mod/_metadata", "{\"name\": \"two\"}")
        .run("diff a.pak mod")
        .exits(1)
        .prints("attribute");
}

#[test]
fn a_new_name_that_is_no_usual_path_is_warned_of() {
    let scratch = Scratch::new();
    for (name, oddity) in
        [("dir/", "ends in a slash"), ("../up", ".. step"), ("x//y", "two slashes")]
    {
        scratch.write("mod/a..b", "a").run("create x.pak mod --force").ok();
        scratch.run(&format!("rename x.pak a..b {name}")).ok().says(oddity);
    }
}
