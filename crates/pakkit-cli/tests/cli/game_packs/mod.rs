//! The packs of today's engines and of the games that are modded most.

mod asar;
mod godot;
mod mpq;
mod plain;

use std::collections::BTreeMap;
use std::path::Path;

use crate::support::{Scratch, corpus_files, noise};

/// Files that are empty, do not compress, span many sectors, and lie in folders.
fn sample_files() -> BTreeMap<String, Vec<u8>> {
    let text = "It was a dark and stormy night. ".repeat(3000).into_bytes();
    let files = [
        ("a.txt", b"hello".into()),
        ("empty", Vec::new()),
        ("maps/deep/noise.bin", noise(1, 9001)),
        ("maps/text.txt", text),
    ];
    files.into_iter().map(|(name, contents)| (name.to_owned(), contents)).collect()
}

/// A scratch folder with the sample files in `in`.
fn with_sample_files() -> Scratch {
    let scratch = Scratch::new();
    sample_files()
        .iter()
        .for_each(|(name, contents)| _ = scratch.write(format!("in/{name}"), contents));
    scratch
}

fn sorted_table(scratch: &Scratch, file: &str) -> Vec<Vec<String>> {
    let mut table = scratch.table(file);
    table.sort();
    table
}

/// Changes one bit of the first `marker` in a file.
fn damage(scratch: &Scratch, file: &str, marker: &[u8]) {
    let mut bytes = scratch.read(file);
    let at = bytes.windows(marker.len()).position(|window| window == marker).unwrap();
    bytes[at] ^= 1;
    scratch.write(file, bytes);
}

/// A program that `.ci/install` puts beside the peers' Python.
fn peer(name: &str) -> String {
    let python = std::env::var("PAKKIT_PYTHON").unwrap_or_default();
    Path::new(&python).with_file_name(name).display().to_string()
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_and_verifies() {
    let scratch = Scratch::new();
    for folder in
        ["godot-pck", "gma", "pbo", "rpa", "asar", "big", "bsa", "ba2", "mix", "unitypackage"]
    {
        for (file, mut expected) in corpus_files(folder) {
            scratch.write("x.bin", std::fs::read(&file).unwrap()).run("verify x.bin").ok();
            let listing = scratch.run("list x.bin --json").ok().json();
            let mut table = scratch.table("x.bin");
            // The expected values leave out links, and Unity's import settings.
            let mut kinds =
                listing["entries"].as_array().unwrap().iter().map(|entry| &entry["kind"]);
            table.retain(|row| kinds.next().unwrap() == "file" && !row[0].ends_with(".meta"));
            table.sort();
            expected.sort();
            assert_eq!(table, expected, "{}", file.display());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_edit_of_the_corpus_keeps_entries_and_attributes() {
    for folder in ["godot-pck", "gma", "pbo", "rpa", "asar", "big"] {
        for (file, _) in corpus_files(folder) {
            let (scratch, bytes) = (Scratch::new(), std::fs::read(&file).unwrap());
            scratch.write("old.bin", &bytes).write("new.bin", &bytes).write("added.txt", "new");
            if bytes.starts_with(b"\x7FELF") {
                scratch.run("add new.bin added.txt").exits(2).says("program");
                continue;
            }
            scratch.run("add new.bin added.txt").ok();
            scratch.run("cat new.bin added.txt").ok().prints("new");
            scratch.run("remove new.bin added.txt").ok();
            scratch.run("verify new.bin").ok();
            let listing = |pack: &str| {
                let mut listing =
                    scratch.run(&format!("list {pack} --json --hash sha256")).ok().json();
                (listing["attributes"].take(), listing["entries"].take())
            };
            assert_eq!(listing("new.bin"), listing("old.bin"), "{}", file.display());
        }
    }
}

#[test]
fn damage_is_found_and_an_edit_does_not_hide_it() {
    for pack in ["x.pck", "x.gma", "x.pbo", "x.asar"] {
        let scratch = with_sample_files();
        scratch.run(&format!("create {pack} in")).ok();
        scratch.run(&format!("verify {pack}")).ok();
        damage(&scratch, pack, b"hello");
        scratch.run(&format!("verify {pack}")).exits(1);
        if scratch.run(&format!("remove {pack} empty")).code == Some(0) {
            scratch.run(&format!("verify {pack}")).exits(1);
        }
    }
}
