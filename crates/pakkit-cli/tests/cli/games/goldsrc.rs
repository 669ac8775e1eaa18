//! The rules of GoldSrc.

use super::{Install, column};

/// A mod `m` that falls back on `f`, with every optional folder of both and of `valve`.
fn with_every_folder() -> Install {
    let mut game = Install::new("goldsrc");
    for name in ["m", "f", "valve"] {
        for suffix in ["", "_lv", "_addon", "_french", "_hd", "_downloads"] {
            game.loose(&format!("{name}{suffix}"));
        }
    }
    game.loose(". platform").write("m/liblist.gam", "fallback_dir \"f\"\n");
    game.add_flags("--mod m");
    game
}

#[test]
fn by_default_only_hd_and_the_mods_downloads_are_searched() {
    let mut game = with_every_folder();
    assert_eq!(game.copies("sub/t.cfg"), "m_hd m m_downloads f_hd f valve_hd . valve platform");
    assert_eq!(game.add_flags("--no-hd").layers(), "m m_downloads f . valve platform");
    for (folder, flag) in
        [("m_hd", "--no-hd"), ("m_lv", "--low-violence"), ("f_french", "--language french")]
    {
        assert!(game.why_skipped(folder).contains(flag));
    }
}

#[test]
fn valves_own_optional_folders_count_only_in_another_language() {
    let mut game = with_every_folder();
    assert_eq!(
        game.add_flags("--addons --low-violence").layers(),
        "m_lv m_addon m_hd m m_downloads f_lv f_addon f_hd f valve_hd . valve platform"
    );
    assert_eq!(
        game.add_flags("--language French").layers(),
        "m_lv m_addon m_french m_hd m m_downloads f_lv f_addon f_french f_hd f \
         valve_lv valve_addon valve_french valve_hd . valve platform"
    );
}

#[test]
fn which_and_order_say_when_the_addon_folder_hides_a_file() {
    let mut game = Install::new("goldsrc");
    game.packs("valve/pak0.pak valve_addon/pak0.pak").write("valve_addon/only.wav", "");
    game.run("which", "sub/t.cfg").ok().prints("valve_addon/pak0.pak").prints("--addons");
    assert!(game.which("only.wav")["reason"].as_str().unwrap().contains("--addons"));
    game.run("order", "").ok().prints("--addons");
    assert_eq!(game.findings(), ["warning folder-off valve_addon"]);
    assert_eq!(game.add_flags("--addons").cat("sub/t.cfg"), "valve_addon/pak0.pak");
}

#[test]
fn a_folder_gives_its_loose_files_then_its_packs_downwards_and_skips_an_empty_one() {
    let game = Install::new("goldsrc");
    game.packs("valve/pak0.pak valve/pak2.pak valve/maps/pak0.pak").pack_of("valve/pak1.pak", &[]);
    assert_eq!(game.layers(), "valve valve/pak2.pak valve/pak0.pak .");
    assert_eq!(
        game.findings(),
        ["error pack-place valve/maps/pak0.pak", "warning empty-pack valve/pak1.pak"]
    );
}

#[test]
fn fallbacks_chain_until_valve_or_a_loop() {
    let mut game = Install::new("goldsrc");
    game.loose("a b c valve");
    let fall = |game: &Install, from: &str, to: &str| {
        game.write(&format!("{from}/liblist.gam"), format!("fallback_dir \"{to}\""));
        game.layers()
    };
    game.add_flags("--mod a");
    assert_eq!(fall(&game, "a", "A"), "a . valve");
    assert_eq!(fall(&game, "a", "b"), "a b . valve");
    assert_eq!(fall(&game, "b", "c"), "a b c . valve");
    assert_eq!(fall(&game, "c", "a"), "a b c . valve");
    game.run("order", "").ok().says("a -> b -> c -> a");
    assert_eq!(game.findings(), ["error fallback-loop c/liblist.gam"]);
    fall(&game, "valve", "c");
    assert_eq!(fall(&game, "b", "valve"), "a b valve .");
    fall(&game, "b", "gone");
    assert_eq!(game.findings(), ["warning missing-source b/liblist.gam"]);
}

#[test]
fn liblist_is_read_as_the_engine_reads_it() {
    let mut game = Install::new("goldsrc");
    game.loose("f valve");
    game.add_flags("--mod m");
    for text in [
        &b"\xEF\xBB\xBF// Mod\r\ngame \"M\"\r\n\r\nfallback_dir \"f\" // why\r\n"[..],
        b"game \"Caf\xE9\"\n//fallback_dir \"x\"\nfallback_dir \"\"\nFALLBACK_DIR\t\"f\"",
    ] {
        assert_eq!(game.write("m/liblist.gam", text).layers(), "m f . valve");
    }
    let wide: Vec<u8> =
        "\u{FEFF}fallback_dir \"f\"".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (text, cause) in [
        (&b"\xEF\xBB\xBFfallback_dir \"f\""[..], "byte order mark"),
        (b"  fallback_dir \"f\"", "indented"),
        (b"fallback_dir f", "double quotes"),
        (b"game \"M\"\rfallback_dir \"f\"\r", "CR alone"),
        (&wide, "UTF-16"),
    ] {
        assert_eq!(game.write("m/liblist.gam", text).layers(), "m . valve");
        game.run("lint", "").exits(1).prints(cause);
    }
}

#[test]
fn a_name_twice_in_a_pack_is_undefined() {
    let game = Install::new("goldsrc");
    game.pack_of("valve/pak0.pak", &[("a", "1"), ("A", "2"), ("b", "same"), ("b", "same")]);
    let found = game.which("a");
    assert!(
        found["winner"].is_null() && found["reason"].as_str().unwrap().starts_with("undefined")
    );
    assert_eq!(column(&found["undecided"], "name"), "a A");
    game.run("cat", "a").exits(2).says("undefined");
    assert_eq!(game.cat("b"), "same");
    game.run("list", "").ok().says("no defined winner");
    game.run("conflicts", "").ok().prints("the winner is undefined for 2");
}

#[test]
fn other_mods_are_no_part_of_the_game_and_two_cannot_run() {
    let game = Install::new("goldsrc");
    game.loose("valve other other_hd").write("other/liblist.gam", "");
    assert_eq!(column(&game.run("list", "--json").json()["entries"], "name"), "sub/t.cfg");
    game.run("order", "--mod other --mod other_hd").exits(2).says("one mod at a time");
}

#[test]
fn another_base_game_keeps_its_packs() {
    let mut game = Install::new("goldsrc");
    game.packs("m/pak0.pak own/pak0.pak");
    game.run("order", "--mod m").ok().says("valve: the base game is not there");
    assert_eq!(game.add_flags("--mod m --base own").copies("sub/t.cfg"), "m/pak0.pak own/pak0.pak");
}

#[test]
fn letter_case_on_disk_never_matters_even_on_linux() {
    let mut game = Install::new("goldsrc");
    game.write("Valve/Sound/Gun.wav", "loose").packs("Valve/PAK0.PAK").loose("F");
    game.write("M/LibList.gam", "fallback_dir \"f\"");
    game.add_flags("--mod m");
    assert_eq!(game.cat("sound/gun.wav"), "loose");
    assert_eq!(game.copies("sub/t.cfg"), "F Valve/PAK0.PAK");
    assert!(game.findings().is_empty());
}
