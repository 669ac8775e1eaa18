//! Disk images, Nintendo's archives and the packs of older games.

mod cd;
mod commodore;
mod fat;
mod packs;

use std::collections::BTreeMap;

use crate::support::{Scratch, corpus_files, noise};

/// Files that are empty, do not compress, span many sectors, and lie in folders.
fn sample_files() -> BTreeMap<String, Vec<u8>> {
    let files = [
        ("a.txt", b"hello".into()),
        ("empty", Vec::new()),
        ("maps/deep/noise.bin", noise(1, 9001)),
        ("maps/text.txt", "It was a dark and stormy night. ".repeat(3000).into_bytes()),
    ];
    files.into_iter().map(|(name, contents)| (name.to_owned(), contents)).collect()
}

/// A scratch folder with these files in `in`.
fn with_files(files: &BTreeMap<String, Vec<u8>>) -> Scratch {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, contents)| _ = scratch.write(format!("in/{name}"), contents));
    scratch
}

/// Runs another program with arguments that are separated by spaces.
#[track_caller]
fn tool(scratch: &Scratch, line: &str) -> crate::support::Run {
    let (program, arguments) = line.split_once(' ').unwrap();
    let mut command = scratch.command(program);
    let path = std::env::var("PATH").unwrap() + ":/usr/sbin:/sbin";
    command.args(arguments.split_whitespace()).env("LC_ALL", "C.UTF-8").env("PATH", path);
    crate::support::Run::of(&mut command).ok()
}

fn patch(scratch: &Scratch, file: &str, offset: usize, new: &[u8]) {
    let mut bytes = scratch.read(file);
    bytes[offset..][..new.len()].copy_from_slice(new);
    scratch.write(file, bytes);
}

fn position(bytes: &[u8], marker: &[u8]) -> usize {
    bytes.windows(marker.len()).position(|window| window == marker).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_and_verifies() {
    let folders = "iso9660 fat d64 adf cpm u8 yaz0 rarc sarc narc far drs hog allegro-dat pod got-dat rff cfl";
    for (file, mut expected) in folders.split(' ').flat_map(corpus_files) {
        let (scratch, name) = (Scratch::new(), file.file_name().unwrap().to_str().unwrap());
        scratch.write(name, std::fs::read(&file).unwrap()).run(&format!("verify {name}")).ok();
        let listing = scratch.run(&format!("list {name} --json")).ok().json();
        let mut kinds = listing["entries"].as_array().unwrap().iter().map(|entry| &entry["kind"]);
        // The expected values leave out links, and the `.` that a U8 keeps its files in.
        let mut table = scratch.table(name);
        table.retain(|_| kinds.next().unwrap() == "file");
        for row in table.iter_mut().chain(&mut expected) {
            row[0] = row[0].trim_start_matches("./").into();
        }
        table.sort();
        expected.sort();
        assert_eq!(table, expected, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_survives_an_edit_and_a_round_trip() {
    for (file, _) in ["fat", "d64", "u8", "far", "drs", "hog"].into_iter().flat_map(corpus_files) {
        let (scratch, extension) = (Scratch::new(), file.extension().unwrap().to_str().unwrap());
        let [old, new, copy] = ["old", "new", "copy"].map(|stem| format!("{stem}.{extension}"));
        let bytes = std::fs::read(&file).unwrap();
        scratch.write(&old, &bytes).write(&new, &bytes).write("9.prg", "added");
        scratch.run(&format!("add {new} 9.prg")).ok();
        scratch.run(&format!("cat {new} 9.prg")).ok().prints("added");
        scratch.run(&format!("remove {new} 9.prg")).ok();
        scratch.run(&format!("extract {old} -o files")).ok();
        scratch.run(&format!("create {copy} files")).ok();
        let listing = |pack: &str| {
            let mut listing = scratch.run(&format!("list {pack} --json --hash sha256")).ok().json();
            (listing["attributes"].take(), listing["entries"].take())
        };
        assert_eq!(listing(&new), listing(&old), "{file:?}");
        assert_eq!(listing(&copy), listing(&old), "{file:?}");
    }
}
