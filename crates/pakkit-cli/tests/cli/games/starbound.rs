//! The rules of Starbound.

use super::{Install, column};

/// The base game, and unpacked mods that each have `sub/t.cfg` and the given metadata.
pub fn with_mods(mods: &[(&str, &str)]) -> Install {
    let game = Install::new("starbound");
    let base = [("_metadata", r#"{"name": "base", "priority": -9999}"#), ("sub/t.cfg", "base")];
    game.create("assets/packed.pak", "starbound-pak", &base);
    for (name, fields) in mods {
        let comma = if fields.is_empty() { "" } else { "," };
        let metadata = format!(r#"{{"name": "{name}"{comma} {fields}}}"#);
        game.loose(&format!("mods/{name}")).write(&format!("mods/{name}/_metadata"), metadata);
    }
    game
}

#[test]
fn the_highest_priority_wins_in_any_letter_case() {
    let game = with_mods(&[("a", r#""priority": 1.5"#), ("b", ""), ("c", r#""priority": -1"#)]);
    assert_eq!(game.copies("/SUB/t.cfg"), "mods/a mods/b mods/c assets/packed.pak");
    assert!(game.findings().is_empty());
    game.scratch.run("order g").ok().says("--engine starbound").prints("priority 1.5");
}

#[test]
fn what_a_mod_includes_and_requires_loads_before_it_whatever_its_priority() {
    let needy = r#""requires": ["b"], "includes": ["c", "absent"]"#;
    let game = with_mods(&[("a", needy), ("b", r#""priority": 5"#), ("c", r#""priority": 9"#)]);
    assert_eq!(game.copies("sub/t.cfg"), "mods/a mods/b mods/c assets/packed.pak");
    assert!(game.findings().is_empty());
}

#[test]
fn equal_priorities_are_undefined_unless_a_dependency_decides() {
    let game = with_mods(&[("a", r#""includes": ["b"]"#), ("b", ""), ("c", "")]);
    assert_eq!(game.copies("sub/t.cfg"), "none mods/b assets/packed.pak");
    assert_eq!(column(&game.which("sub/t.cfg")["undecided"], "source"), "mods/c mods/a");
    game.run("order", "").ok().prints("in no set order");
    std::fs::remove_dir_all(game.scratch.path("g/mods/c")).unwrap();
    assert_eq!(game.cat("sub/t.cfg"), "mods/a");
}

#[test]
fn a_missing_requirement_a_cycle_and_bad_metadata_stop_the_game() {
    let game = with_mods(&[
        ("a", r#""requires": ["B", "b"]"#),
        ("b", r#""includes": ["a"]"#),
        ("c", r#""priority": "high""#),
        ("d", r#""priority": 1,"#),
    ]);
    let expected = [
        "error missing-dependency mods/a",
        "error dependency-cycle mods/b",
        "error bad-metadata mods/c",
        "error bad-metadata mods/d",
    ];
    assert_eq!(game.findings(), expected);
    game.run("order", "").says("requires \"B\"");
}

#[test]
fn of_two_mods_with_one_name_the_higher_priority_or_the_later_survives() {
    let game = with_mods(&[("a", r#""priority": 1"#)]);
    game.loose("mods/b").write("mods/b/.metadata", r#"{"name": "a"}"#);
    assert_eq!(game.findings(), ["warning duplicate-mod mods/b"]);
    game.write(
        "mods/b/.metadata",
        "\u{FEFF}// a\r\n{\"name\": \"a\", /* b */\r\n\"priority\": 1}\r\n",
    );
    assert_eq!(game.layers(), "mods/b assets/packed.pak");
}

#[test]
fn only_folders_and_lower_case_paks_one_level_deep_are_sources() {
    let game = with_mods(&[("_off", "")]);
    for path in ["mods/a.PAK", "mods/b.modpak", "mods/c/c.pak", "workshop/contents.pak"] {
        game.create(path, "starbound-pak", &[("sub/t.cfg", path)]);
    }
    let expected = [
        "error pack-name mods/_off",
        "error pack-case mods/a.PAK",
        "error pack-name mods/b.modpak",
        "error pack-place mods/c/c.pak",
    ];
    assert_eq!(game.findings(), expected);
    assert_eq!(game.cat("sub/t.cfg"), "base");
    assert_eq!(game.cat("sub/t.cfg --mod workshop/contents.pak"), "workshop/contents.pak");
}

#[test]
fn some_files_are_left_out_of_folders_but_not_of_paks() {
    let game = with_mods(&[]);
    game.write("mods/a/art.psd", "").write("mods/a/~old/x", "");
    game.create("mods/b.pak", "starbound-pak", &[("art.psd", "")]);
    assert_eq!([game.copies("art.psd"), game.copies("~old/x")], ["mods/b.pak", "none"]);
}

#[test]
fn patches_apply_in_load_order_once_the_file_is_known() {
    let mods = [("a", r#""priority": 2"#), ("b", r#""priority": 1"#), ("c", r#""priority": 3"#)];
    let game = with_mods(&mods);
    game.write("mods/a/sub/t.cfg.patch", "[]").write("mods/b/sub/T.cfg.PATCH", "[1]");
    game.write("mods/b/late.patch", "[]").write("mods/a/late", "").write("mods/a/late.patch", "[]");
    let found = game.which("sub/t.cfg");
    assert_eq!(found["winner"]["source"], "mods/c");
    assert_eq!(column(&found["patches"], "source"), "mods/b mods/a");
    let late = game.which("late");
    assert_eq!(column(&late["ignored"], "source"), "mods/b");
    assert!(column(&late["patches"], "reason").starts_with("undefined"));
    assert_eq!(game.findings(), ["warning idle-patch mods/b"]);
    assert_eq!(column(&game.run("conflicts", "--json").json()["conflicts"], "path"), "sub/t.cfg");
    game.run("list", "").ok().says("the game applies every copy");
}

#[test]
fn the_mods_folder_can_be_checked_by_itself() {
    let game = with_mods(&[("a", r#""requires": ["gone"]"#), ("b", "")]);
    let run = game.scratch.run("lint g/mods --engine starbound --json");
    assert_eq!(super::findings(&run), ["error missing-dependency a"]);
    game.scratch.run("lint g/mods/b --engine starbound").ok();
}

#[test]
fn the_order_gives_each_mods_own_name() {
    let game = with_mods(&[]);
    game.write("mods/1234/_metadata", r#"{"name": "Better Tools"}"#);
    game.run("order", "").ok().prints("\"Better Tools\"");
    assert_eq!(column(&game.run("order", "--json").json()["layers"], "name"), "Better Tools base");
}

#[test]
fn a_workshop_item_or_the_whole_workshop_is_taken_as_it_lies() {
    let game = with_mods(&[]);
    game.create("211820/11/contents.pak", "starbound-pak", &[("a", "")])
        .write("211820/22/sub/b", "");
    let layers = |name| {
        column(&game.run("order", &format!("--mod {name} --json")).ok().json()["layers"], "source")
    };
    assert_eq!(layers("211820/11"), "211820/11/contents.pak assets/packed.pak");
    assert_eq!(layers("g/211820"), "211820/22/sub 211820/11/contents.pak assets/packed.pak");
    game.scratch.run("order g/211820 --engine starbound").ok().prints("11/contents.pak");
}

#[test]
fn openstarbound_settles_equal_priorities_by_name() {
    let mut game = with_mods(&[("a", ""), ("b", "")]);
    game.write("mods/a/_metadata", r#"{"name": "z"}"#);
    game.flags = game.flags.replace("starbound", "openstarbound");
    assert_eq!(game.copies("sub/t.cfg"), "mods/a mods/b assets/packed.pak");
}

#[test]
fn mods_that_others_bring_in_early_keep_the_order_that_all_of_those_give() {
    let late = r#""priority": 9"#;
    let game = with_mods(&[("x", late), ("y", late)]);
    let includes = |name, list| {
        game.write(&format!("mods/{name}/_metadata"), format!(r#"{{"includes": {list}}}"#))
    };
    includes("a", r#"["x", "y"]"#);
    assert_eq!(
        includes("b", r#"["x", "y"]"#).copies("sub/t.cfg"),
        "mods/y mods/x assets/packed.pak"
    );
    assert_eq!(includes("b", r#"["y", "x"]"#).copies("sub/t.cfg"), "none assets/packed.pak");
}

#[test]
#[cfg(target_os = "linux")]
fn five_thousand_mods_in_one_chain_fit_in_little_memory() {
    let game = Install::new("starbound");
    for number in 0..5000 {
        let needs = if number == 0 { String::new() } else { format!("\"{}\"", number - 1) };
        let metadata = format!(r#"{{"name": "{number}", "requires": [{needs}]}}"#);
        game.write(&format!("mods/{number}/_metadata"), metadata)
            .write(&format!("mods/{number}/a"), "");
    }
    let script = format!("ulimit -d 300000; exec \"$0\" which {} a --json --threads 2", game.flags);
    let found = game.scratch.tool("sh", ["-c", &script, crate::support::PAKKIT]).ok().json();
    assert_eq!(found["winner"]["source"], "mods/4999");
}

#[test]
fn a_steam_install_says_when_its_workshop_is_left_out() {
    let game = Install::new("starbound");
    game.write("common/Starbound/assets/a/x", "").write("workshop/content/211820/1/m/x", "");
    let order =
        |rest| game.scratch.run(&format!("order g/common/Starbound --engine starbound {rest}"));
    order("").ok().says("the Workshop's mods are missing");
    assert_eq!(order("--mod g/workshop/content/211820").ok().stderr, "");
}
