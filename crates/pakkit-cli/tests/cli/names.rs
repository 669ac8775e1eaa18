//! Names that other tools cut short, merge or let out of the folder; and the manifest that keeps them.

use crate::support::by_hand::{pak, wad, wad2, zip};
use crate::support::{Scratch, repository};

/// Extracts an archive and packs the folder again. Returns the extracted paths.
fn round_trip(name: &str, bytes: Vec<u8>) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write(name, bytes).run(&format!("extract {name} -o deep/out")).ok();
    let paths: Vec<String> = scratch.files(".").into_keys().filter(|path| path != name).collect();
    scratch.run(&format!("create again-{name} deep/out")).ok();
    let listing =
        |name: &str| scratch.run(&format!("list {name} --json --hash sha256")).ok().json();
    assert_eq!(listing(&format!("again-{name}")), listing(name));
    let inside =
        paths.iter().map(|path| path.strip_prefix("deep/out/").expect("a file left the folder"));
    inside.filter(|path| *path != ".pakkit-manifest").map(String::from).collect()
}

#[test]
fn every_long_path_is_listed_and_nothing_is_written() {
    let (scratch, names) =
        (Scratch::new(), [55, 56, 80].map(|len| format!("dir/{}", "x".repeat(len - 4))));
    names.iter().for_each(|name| _ = scratch.write(format!("mod/{name}"), "x"));
    let run = scratch.run("create x.pak mod").exits(2);
    assert_eq!(names.map(|name| run.stderr.contains(&format!("{name}: "))), [false, true, true]);
    assert_eq!(scratch.files(".").len(), 3);
}

#[test]
fn names_that_differ_in_case_are_both_kept() {
    let scratch = Scratch::new();
    scratch.write("x.pak", pak(&[(b"Gun.wav", "loud")])).write("quiet", "quiet");
    scratch.run("add x.pak quiet --as gun.wav").ok().says("letter case");
    assert_eq!(
        ["Gun.wav", "gun.wav"].map(|name| scratch.run(&format!("cat x.pak {name}")).text()),
        ["loud", "quiet"]
    );
    assert_eq!(round_trip("x.pak", scratch.read("x.pak")), ["Gun.wav", "gun~2.wav"]);
}

#[test]
fn names_in_any_encoding_survive() {
    let entries: [(&[u8], _); 3] =
        [(b"\xD1\xEE\xE4", "a"), ("звук.wav".as_bytes(), "b"), ("音/声.wav".as_bytes(), "c")];
    assert_eq!(round_trip("模组.pak", pak(&entries)), ["%D1%EE%E4", "звук.wav", "音/声.wav"]);
    round_trip("模组.zip", zip(&entries));
    let scratch = Scratch::new();
    let first =
        &scratch.write("x.pak", pak(&entries)).run("list x.pak --json").json()["entries"][0];
    assert_eq!(
        (first["name"].as_str(), first["name_hex"].as_str()),
        (Some(r"\xD1\xEE\xE4"), Some("d1eee4"))
    );
    assert_eq!(scratch.run(r"cat x.pak \xD1\xEE\xE4").text(), "a");
    scratch.write("mod/звук.wav", "x").run("create y.pak mod").ok().says("not ASCII");
}

#[test]
fn a_name_twice_in_a_zip_is_listed_extracted_and_kept() {
    let (scratch, bytes) = (Scratch::new(), zip(&[(b"a.cfg", "one"), (b"a.cfg", "two")]));
    assert_eq!(round_trip("x.zip", bytes.clone()), ["a.cfg", "a~2.cfg"]);
    scratch.write("x.zip", bytes).write("b", "").run("add x.zip b").ok();
    assert_eq!(scratch.names("x.zip"), ["a.cfg", "a.cfg", "b"]);
}

#[test]
fn odd_lump_names_survive() {
    let lumps: [(&[u8], _); 6] = [
        (br"VILE\1", "a"),
        (b"VILE[1", "b"),
        (b"", "c"),
        (b"CON", "d"),
        (b"A/B", "e"),
        (b" X ", "f"),
    ];
    assert_eq!(
        round_trip("x.wad", wad(&lumps, 0)),
        [" X%20", "%00", "%43ON", "A%2FB", "VILE%5C1", "VILE[1"]
    );
    let textures = wad2(&[(b"*water0", "a"), (b"{fence", "b"), (b"+0water0", "c")]);
    assert_eq!(round_trip("x.wad", textures.clone()), ["%2Awater0", "+0water0", "{fence"]);
    let scratch = Scratch::new();
    assert_eq!(
        scratch.write("x.wad", textures).run("list x.wad *water0 {FENCE").ok().text(),
        "*water0\n{fence\n"
    );
}

#[test]
fn entries_that_want_one_path_are_all_extracted() {
    let long = "n".repeat(300);
    let names = [
        "a",
        "a/b",
        "/a/b",
        "x:y",
        "x%3Ay",
        ".pakkit-manifest",
        ".pakignore",
        "Dir/f",
        "dir/g",
        &long,
        &format!("{long}2"),
    ];
    let entries: Vec<(&[u8], &str)> = names.iter().map(|name| (name.as_bytes(), "*")).collect();
    assert_eq!(round_trip("x.zip", zip(&entries)).len(), names.len());
}

#[test]
fn names_with_a_root_are_found() {
    let scratch = Scratch::new();
    scratch.write("x.zip", zip(&[(b"/a/b", "one"), (b"./c/d", "two")]));
    for (name, contents) in
        [("a/b", "one"), ("/a/b", "one"), ("c/d", "two"), ("./c/d", "two"), ("/C/D", "two")]
    {
        assert_eq!(scratch.run(&format!("cat x.zip {name}")).ok().text(), contents);
    }
    assert_eq!(scratch.run("list x.zip a/* c").ok().text(), "/a/b\n./c/d\n");
}

#[test]
fn nothing_is_written_outside_the_folder() {
    let entries: [(&[u8], _); 5] =
        [(b"../x", "a"), (br"C:\x", "b"), (br"..\..\y", "c"), (b"/z", "d"), (b"a/../../w", "e")];
    assert_eq!(round_trip("x.pak", pak(&entries)).len(), 5);
    assert_eq!(round_trip("x.zip", zip(&entries)).len(), 5);
}

#[cfg(unix)]
#[test]
fn links_in_the_output_folder_are_not_followed() {
    let scratch = Scratch::new();
    scratch
        .write("x.pak", pak(&[(b"dir/a", "evil"), (b"file", "new")]))
        .write("elsewhere/kept", "mine")
        .write("out/other", "");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("out/dir")).unwrap();
    std::os::unix::fs::symlink("../elsewhere/kept", scratch.path("out/file")).unwrap();
    for flag in ["", "--force"] {
        scratch.run(&format!("extract x.pak -o out {flag}")).exits(2).says("link is in the way");
        assert_eq!(Vec::from_iter(scratch.files("elsewhere")), [("kept".into(), b"mine".into())]);
    }
    assert_eq!(scratch.read("out/file"), b"new");
}

#[test]
fn patterns_ignore_case() {
    let scratch = Scratch::new();
    scratch.write(
        "x.pak",
        pak(&[
            (b"sound/GUN.WAV", ""),
            (b"sound/deep/b.wav", ""),
            (b"top.Wav", ""),
            (b"wav.txt", ""),
        ]),
    );
    for (pattern, count) in [
        ("*.wav", 3),
        ("SOUND/*.wav", 1),
        ("sound/**/*.wav", 2),
        ("sound", 2),
        ("/*.wav", 1),
        ("gun.wav", 1),
        ("#3", 1),
    ] {
        assert_eq!(
            scratch.run(&format!("list x.pak {pattern}")).ok().text().lines().count(),
            count,
            "{pattern}"
        );
    }
    scratch.run("list x.pak *.bsp").exits(1).says("nothing matches");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let scratch = Scratch::new();
    scratch
        .write("x.zip", zip(&[("\u{1b}[2J\u{9b}\n\u{202e}".as_bytes(), "find \u{1b}[0m me")]))
        .write("y.zip", zip(&[]));
    for line in [
        "list x.zip",
        "list x.zip -l",
        "list x.zip --tree",
        "list x.zip --json",
        "grep find x.zip",
        "diff x.zip y.zip",
        "convert x.zip x.wad",
        "extract x.zip -o o -n",
    ] {
        let run = scratch.run(line);
        let shown = run.text() + &run.stderr;
        assert!(
            shown.contains("[2J") && !shown.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{line}: {shown:?}"
        );
    }
}

#[test]
fn a_plain_pack_extracts_without_a_manifest() {
    let scratch = Scratch::new();
    scratch.write("x.pak", pak(&[(b"a", "1"), (b"b/c", "2")])).run("extract x.pak -o out").ok();
    assert_eq!(Vec::from_iter(scratch.files("out").keys()), ["a", "b/c"]);
}

#[test]
fn create_follows_the_manifest_as_files_come_and_go() {
    let lumps: [(&[u8], _); 6] = [
        (b"ZED", "z"),
        (b"GONE", "g"),
        (b"S_START", ""),
        (b"TROOA1", "t"),
        (b"S_END", ""),
        (b"LAST", "l"),
    ];
    let scratch = Scratch::new();
    scratch.write("x.wad", wad(&lumps, 0)).run("extract x.wad -o out").ok();
    std::fs::remove_file(scratch.path("out/GONE")).unwrap();
    scratch
        .write("out/sprites/POSSA1", "p")
        .write("out/ADDED", "a")
        .run("create y.wad out")
        .ok()
        .says("GONE is in the manifest");
    assert_eq!(
        scratch.names("y.wad"),
        ["ZED", "S_START", "TROOA1", "POSSA1", "S_END", "LAST", "ADDED"]
    );
}

/// The golden file must never change: users have manifests like it.
#[test]
fn a_version_1_manifest_is_read_however_it_was_saved() {
    let golden = std::fs::read_to_string(
        repository().join("crates/pakkit-cli/tests/golden/version-1.pakkit-manifest"),
    )
    .unwrap();
    let windows = format!("\u{FEFF}\r\n{}", golden.replace('\n', " \r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [golden.as_bytes(), windows.as_bytes(), &utf16] {
        let scratch = Scratch::new();
        scratch
            .write("in/maps/b.txt", "1")
            .write("in/maps/b~2.txt", "22")
            .write("in/%D1", "333")
            .write("in/.pakkit-manifest", text);
        scratch.run("create x.tar in").ok();
        let expected = "#0  1  maps/b.txt  mode=0o755  2009-02-13T23:31:30Z\n#1  2  maps/b.txt  tar.user=a b\n#2  0  link  (special)  link=../there\n#3  3  \\xD1\n";
        scratch.run("list x.tar --long").ok().prints(expected);
        scratch.run("extract x.tar -o out").ok();
        assert_eq!(String::from_utf8(scratch.read("out/.pakkit-manifest")).unwrap(), golden);
    }
}

#[test]
fn a_bad_manifest_is_refused_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("secret", "x");
    for (text, cause) in [
        (
            "pakkit-manifest 1\nfile\ta\t../secret",
            "line 2: the path \"../secret\" does not lie inside",
        ),
        ("pakkit-manifest 1\n\nfile a a", "line 3"),
        ("pakkit-manifest 1\nformat\twad2\nfile\ta\ta\twad2.type=999", "0 to 255"),
        ("pakkit-manifest 2", "update pakkit"),
    ] {
        scratch
            .write("in/.pakkit-manifest", text)
            .run("create x.pak in")
            .exits(2)
            .says(".pakkit-manifest")
            .says(cause);
    }
    scratch.run("create x.pak in --no-manifest").ok();
}
