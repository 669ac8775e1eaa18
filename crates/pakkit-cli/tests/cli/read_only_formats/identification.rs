use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Scratch, corpus, noise};

fn identify(scratch: &Scratch, name: &str) -> Value {
    scratch.run_with(["identify", "--json", name]).json()[0].take()
}

fn is_confident(identity: &Value) -> bool {
    !identity["format"].is_null() && identity["confidence"] != "possible"
}

#[test]
fn foreign_files_are_named_with_what_opens_them() {
    let cases: [(&[u8], &str, &str); 15] = [
        (b"PACK\0\0\0\x02\0\0\0\x03", "Git packfile", "git opens"),
        (b"7z\xBC\xAF\x27\x1C\0\x04", "7z", "7-Zip"),
        (b"Rar!\x1A\x07\x01\0", "RAR", "unrar"),
        (b"RAS\0", "RAS", "libras"),
        (b"\xFD7zXZ\0\0\x04", "xz", "7-Zip"),
        (b"BZh91AY&SY", "bzip2", "7-Zip"),
        (b"\x1F\x8B\x08\0\0\0\0\0", "gzip", "7-Zip"),
        (b"MSCF\0\0\0\0", "cabinet", "cabextract"),
        (b"UnityFS\0", "Unity", "UnityPy"),
        (b"CRAP\x06\0", "CRP", "crp-extract"),
        (b"ESPN\x02\0\0\0", "BAR", "AoE3Ed"),
        (b"\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0\x20\0\0\0\xED\x01\0\0", "Mythology", "AoMEd"),
        (b"\x01\0\0\0\x01\0\0\0\x06\0\0\0", "GCF", "GCFScape"),
        (b"PK64", "GoldSrc", "Half-Life"),
        (b"\xEF\xBB\xBF\r\n<!DOCTYPE HTML>", "web page", "download it again"),
    ];
    let scratch = Scratch::new();
    for (start, kind, advice) in cases {
        scratch.write("a.pak", [start, &noise(1, 500), &[0]].concat());
        scratch.run("identify a.pak").exits(1).prints(kind).prints(advice);
        scratch.run("list a.pak").exits(2).says(kind).says(advice);
    }
}

#[test]
fn opaque_is_a_stated_guess_and_is_not_opened() {
    let scratch = Scratch::new();
    scratch.write("a.pak", [&b"\xA0\x38\x2D\x27\x26\x8C\xB7\xBE"[..], &noise(1, 500)].concat());
    let identity = identify(&scratch, "a.pak");
    assert_eq!([&identity["format"], &identity["confidence"]], ["opaque", "possible"]);
    scratch.run("list a.pak").exits(2).says("guess").says("oPAQue");
}

#[test]
fn only_an_unknown_pak_is_told_which_paks_it_is_not() {
    let scratch = Scratch::new();
    scratch.write("A.PAK", noise(1, 500)).write("a.bin", noise(1, 500));
    ["Quake", "ZIP", "Starbound", "Unreal", "Chromium", "ARC", "Resident Evil", "LzwPak"]
        .into_iter()
        .fold(scratch.run("identify A.PAK").exits(1).prints("ruled out"), |run, kind| {
            run.prints(kind)
        });
    let run = scratch.run("identify a.bin").exits(1).prints("no known format");
    assert!(!run.text().contains("ruled out"));
}

#[test]
fn a_terminfo_file_is_not_an_arc() {
    let scratch = Scratch::new();
    scratch.write("vt", b"\x1A\x01\x2C\0\x26\0\x07\0\x29\x01\x44\x02vt100|vt100-am|DEC VT100\0");
    assert!(identify(&scratch, "vt")["format"].is_null());
}

/// The regular files under a folder, in a fixed order. Folders that cannot be read are left out.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut items: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    items.sort_by_key(fs::DirEntry::file_name);
    let files = |item: fs::DirEntry| match item.file_type().unwrap() {
        kind if kind.is_dir() => files_under(&item.path()),
        kind if kind.is_file() => vec![item.path()],
        _ => Vec::new(),
    };
    items.into_iter().flat_map(files).collect()
}

/// The format of the archives in a folder of the corpus. Most folders are named for theirs.
fn format_in(folder: &str) -> Option<&'static str> {
    let id = match folder {
        "chromium" => "chromium-pak",
        "pak" => "quake-pak",
        "pak-daikatana" => "daikatana-pak",
        "pak-hrot" => "hrot-pak",
        "re1" => "re1-pak",
        "starbound" => "starbound-pak",
        "unreal" => "unreal-pak",
        "wad-doom" | "maps/doom-map" => "doom-wad",
        other => other,
    };
    pakkit::Format::by_id(id).ok().map(pakkit::Format::id)
}

/// Whether a file may be told as another format than that of its folder, which it holds.
fn is_wrapped(folder_format: &str, identity: &Value) -> bool {
    folder_format == "yaz0" && ["u8", "rarc", "sarc"].iter().any(|id| identity["format"] == *id)
}

/// `identify` shows only rivals of equal confidence. The library's own tests look for weaker ones.
#[test]
#[ignore = "needs the corpus"]
fn every_archive_of_the_corpus_is_identified_as_x_bin_and_nothing_else_is_an_archive() {
    let (root, scratch, mut archives, mut wrong) = (corpus(""), Scratch::new(), 0, Vec::new());
    for file in files_under(&root) {
        let name = file.file_name().unwrap().to_str().unwrap();
        let is_vpk_part = name.ends_with(".vpk") && name.contains("_0");
        let is_archive =
            ![".tsv", ".json", ".txt"].iter().any(|end| name.ends_with(end)) && !is_vpk_part;
        let folder = file.parent().unwrap().strip_prefix(&root).unwrap().to_str().unwrap();
        let own = format_in(folder.trim_start_matches("constructed/"));
        let identity = identify(scratch.write("x.bin", fs::read(&file).unwrap()), "x.bin");
        let is_right = if let Some(format) = own.filter(|_| is_archive) {
            archives += 1;
            let has_rival = identity["reason"].as_str().unwrap().contains("may also be");
            (identity["format"] == format || is_wrapped(format, &identity))
                && !(has_rival && is_confident(&identity))
        } else {
            !is_confident(&identity)
                // A Source map holds a ZIP.
                || (folder == "maps/source-bsp" && identity["format"] == "vbsp")
                || !pakkit::Format::all().any(|format| identity["format"] == format.id())
        };
        if !is_right {
            wrong.push(format!("{}: {identity}", file.display()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(archives >= 65, "only {archives} archives were found");
}

/// Whether a file's name bears out a claim. ZIPs go by too many names, so `unzip` judges those.
fn is_borne_out(scratch: &Scratch, path: &str, format: &str) -> bool {
    let endings: &[&str] = match format {
        "zip" => return matches!(scratch.tool("unzip", ["-l", path]).code, Some(0 | 1)),
        // These have signatures that no other file has, and are not always named for them.
        "png" | "jpeg" | "gif" | "webp" | "bmp" | "wav" | "ogg" | "flac" | "midi" => return true,
        "mp3" => &[".mp3"],
        "tar" => &[".tar", ".tar.gz", ".tgz", ".tar.zst", ".crate", ".gem"],
        "chromium-pak" | "quake-pak" => &[".pak"],
        "doom-wad" | "wad2" => &[".wad"],
        _ => &[],
    };
    endings.iter().any(|ending| path.to_lowercase().ends_with(ending))
}

#[test]
#[ignore = "needs unzip, and thousands of files under /usr"]
fn no_ordinary_system_file_is_claimed_as_more_than_possible() {
    const SAMPLE: usize = 6000;
    let mut files = files_under(Path::new("/usr"));
    files.retain(|file| fs::File::open(file).is_ok());
    assert!(files.len() >= 3000, "only {} files were found", files.len());
    let sample: Vec<_> = files.iter().step_by(files.len().div_ceil(SAMPLE)).collect();
    let (scratch, mut wrong) = (Scratch::new(), Vec::new());
    for batch in sample.chunks(500) {
        let paths = batch.iter().map(|path| path.as_os_str());
        let identities = scratch
            .run_with(["identify", "--json"].map(AsRef::as_ref).into_iter().chain(paths))
            .json();
        assert_eq!(identities.as_array().unwrap().len(), batch.len());
        for identity in
            identities.as_array().unwrap().iter().filter(|identity| is_confident(identity))
        {
            let [path, format] = ["path", "format"].map(|key| identity[key].as_str().unwrap());
            if !is_borne_out(&scratch, path, format) {
                wrong.push(identity.to_string());
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
