//! Lint on one pack and on a folder about to be packed.

use pakkit::game::Rule;

use super::findings;
use crate::support::{Scratch, by_hand, repository};

/// The rules that a pack with these names breaks, separated by spaces.
fn rules(engine: &str, names: &[&str]) -> String {
    let entries: Vec<_> = names.iter().map(|name| (name.as_bytes(), "x")).collect();
    let (file, bytes) = match engine.ends_with('3') {
        true => ("a.pk3", by_hand::zip(&entries)),
        false => ("pak0.pak", by_hand::pak(&entries)),
    };
    let run =
        Scratch::new().write(file, bytes).run(&format!("lint {file} --engine {engine} --json"));
    super::column(&run.json()["findings"], "rule")
}

#[test]
fn lint_names_the_wrong_root() {
    let scratch = Scratch::new();
    scratch
        .write("f/mymod/progs.dat", "x")
        .write("f/mymod/maps/a.bsp", "x")
        .write("f/readme.txt", "");
    scratch.run("create pak0.pak f").ok();
    for source in ["f", "pak0.pak"] {
        let run = scratch.run(&format!("lint {source} --engine quake")).exits(1);
        run.prints("error[wrong-root]").prints("everything sits under mymod/");
    }
    scratch.run("lint f/mymod --engine quake").ok().prints("0 errors and 0 warnings");
    assert_eq!(rules("quake3", &["a/baseq3/maps/a.bsp"]), "wrong-root");
    assert_eq!(rules("quake3", &["textures/sound/a.tga", "other/maps/a"]), "");
}

#[test]
fn names_are_judged_by_the_engines_own_rules() {
    let [longest, too_long] = [55, 56].map(|len| "n".repeat(len));
    for (engine, names, expected) in [
        ("goldsrc", &[&longest[..], "A", "a\\b"][..], ""),
        ("goldsrc", &[&too_long], "long-path"),
        ("quake3", &[&too_long], ""),
        ("quake3", &[&"n".repeat(64)], "long-path"),
        ("goldsrc", &["sound/\u{E9}.wav"], "non-ascii-name"),
        ("goldsrc", &["a/b", "A\\B"], "name-clash"),
        ("quake", &["Maps/a.bsp"], "name-case"),
        ("quake", &["maps\\a.bsp"], "unreachable-name"),
        ("quake2", &["./a", "/b"], "unreachable-name unreachable-name"),
        ("quake3", &["a..b"], "unreachable-name"),
        ("goldsrc", &["dlls/hl.DLL", "my.wad"], "packed-library packed-wad"),
        ("quake", &["gfx.wad"], ""),
        ("ioquake3", &["autoexec.cfg"], "packed-settings"),
        ("quake", &["maps/Thumbs.db", "a.cfg~", ".git/x"], "stray-file stray-file stray-file"),
    ] {
        assert_eq!(rules(engine, names), expected, "{engine} {names:?}");
    }
}

#[test]
fn a_zip_feature_that_the_engine_lacks_is_an_error() {
    let scratch = Scratch::new();
    let plain = by_hand::zip(&[(b"a", "x")]);
    let record = plain.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    for (field, value, feature) in [(10, 12, "bzip2"), (8, 1, "encrypted")] {
        let mut zip = plain.clone();
        zip[record + field] = value;
        let run = scratch.write("a.pk3", zip).run("lint a.pk3 --engine quake3");
        run.exits(1).prints("error[zip-feature]").prints(feature);
    }
    scratch.write("a.pk3", zip64(&plain));
    scratch.run("lint a.pk3 --engine quake3").exits(1).prints("Zip64");
    scratch.run("lint a.pk3 --engine gzdoom").ok();
}

/// A ZIP of one entry, with Zip64's end records.
pub fn zip64(plain: &[u8]) -> Vec<u8> {
    let record = plain.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    let (body, end) = plain.split_at(plain.len() - 22);
    let wide = |values: &[usize]| {
        by_hand::words(&values.iter().flat_map(|it| [*it, 0]).collect::<Vec<_>>())
    };
    let zip64 =
        [b"PK\x06\x06", &wide(&[44])[..], &[0; 12], &wide(&[1, 1, body.len() - record, record])];
    let locator = [b"PK\x06\x07\0\0\0\0", &wide(&[body.len()])[..], &[1, 0, 0, 0]];
    [body, &zip64.concat(), &locator.concat(), end].concat()
}

#[test]
fn a_texture_wad_is_no_pack_of_the_wrong_format() {
    let (scratch, wad2) = (Scratch::new(), by_hand::wad2(&[(b"brick", "x")]));
    scratch.write("a.wad", &wad2).write("b.wad", [b"WAD3", &wad2[4..]].concat());
    for line in ["a.wad --engine quake", "b.wad --engine goldsrc", "b.wad --engine xash3d"] {
        scratch.run(&format!("lint {line}")).ok().prints("0 errors and 0 warnings");
    }
    scratch.run("lint b.wad --engine quake").exits(1).prints("--format wad2");
}

#[test]
fn a_git_lfs_pointer_in_place_of_an_asset_is_an_error() {
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 9\n", 0);
    let scratch = Scratch::new();
    scratch.write("f/maps/a.bsp", &pointer).write("f/maps/b.bsp", pointer.replace('\n', "\r\n"));
    scratch.write("f/maps/notes.txt", "x".repeat(pointer.len())).run("create a.pk3 f").ok();
    for source in ["f", "a.pk3"] {
        let found = findings(&scratch.run(&format!("lint {source} --engine quake3 --json")));
        assert_eq!(found.iter().filter(|it| it.starts_with("error lfs-pointer")).count(), 2);
    }
}

#[test]
fn a_png_lump_is_reported_for_ports_that_cannot_read_it() {
    let scratch = Scratch::new();
    scratch.write("a.wad", by_hand::wad_of_bytes(&[(b"TITLEPIC", b"\x89PNG\r\n\x1A\n")], 0));
    let lint = |engine| findings(&scratch.run(&format!("lint a.wad --engine {engine} --json")));
    assert_eq!(lint("chocolate-doom"), ["error png-lump a.wad"]);
    assert_eq!(lint("doom"), ["warning png-lump a.wad"]);
    assert!(lint("gzdoom").is_empty());
}

#[test]
#[cfg(unix)]
fn two_gibibytes_are_too_much() {
    let scratch = Scratch::new();
    scratch.write("f/big", "");
    let sparse = std::fs::File::options().write(true).open(scratch.path("f/big")).unwrap();
    sparse.set_len(2 << 30).unwrap();
    assert_eq!(
        findings(&scratch.run("lint f --engine goldsrc --json")),
        ["error pack-too-large f"]
    );
}

#[test]
fn a_folder_of_packs_is_linted_as_a_game_folder() {
    let game = super::Install::new("quake");
    game.packs("m/pak0.pak m/pak2.pak");
    for engine in ["quake", "goldsrc"] {
        let run = game.scratch.run(&format!("lint g/m --engine {engine} --json"));
        assert_eq!(findings(&run), ["error pack-gap pak2.pak"]);
    }
}

#[test]
fn create_lints_as_it_packs_and_an_error_shows_in_the_exit_status() {
    let scratch = Scratch::new();
    scratch.write("f/m/progs.dat", "x").write("f/m/art.psd", "x");
    scratch.run("create mine.pak f/m --engine quake").ok().says("[stray-file]").says("[pack-name]");
    assert_eq!(scratch.run("create pak1.pak f/m --engine quake --exclude *.psd").ok().stderr, "");
    scratch.run("create pak2.pak f --engine quake").exits(1).says("error[wrong-root]");
    assert_eq!(scratch.names("pak2.pak").len(), 2);
    scratch.run("create pak3.pak f/m --engine quake3").exits(1).says("error[pack-format]");
}

#[test]
fn many_findings_of_a_kind_are_cut_short_in_text() {
    let scratch = Scratch::new();
    (0..8).for_each(|number| _ = scratch.write(format!("f/{number}.bak"), ""));
    scratch.run("lint f --engine quake").ok().prints("and 3 more").prints("8 warnings");
    scratch.run("lint f --engine quake --all").ok().prints("7.bak");
}

#[test]
fn the_manual_lists_exactly_the_rules_and_their_levels() {
    let manual = std::fs::read_to_string(repository().join("docs/lint.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `"));
    let documented = rows.map(|row| row.split(" | ").take(2).collect::<Vec<_>>().join(" "));
    let known = Rule::all().map(|rule| format!("{}` {}", rule.id(), rule.level().as_str()));
    assert_eq!(documented.collect::<Vec<_>>(), known.collect::<Vec<_>>());
}
