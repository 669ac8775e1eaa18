//! The rules of Source.

use super::Install;

fn gameinfo(paths: &str) -> String {
    format!(
        "\"GameInfo\"\n{{\n game \"M\"\n FileSystem\n {{\n  SearchPaths\n  {{\n{paths}\n  }}\n }}\n}}\n"
    )
}

fn with_paths(paths: &str) -> Install {
    let game = Install::new("source");
    game.write("m/gameinfo.txt", gameinfo(paths));
    game
}

fn vpks(game: &Install, paths: &str) {
    paths.split(' ').for_each(|path| _ = game.create(path, "vpk", &[("sub/t.cfg", path)]));
}

#[test]
fn the_first_line_wins_whether_it_is_loose_or_packed() {
    let game = with_paths(
        "game+mod |gameinfo_path|first.vpk\n mod+GAME |gameinfo_path|.\n platform platform\n\
         game |all_source_engine_paths|hl2\\misc.vpk\n game hl2\n game gone",
    );
    vpks(&game, "m/first.vpk m/unlisted.vpk hl2/misc_dir.vpk");
    game.loose("m hl2 platform");
    assert_eq!(game.copies("SUB\\T.cfg"), "m/first.vpk m hl2/misc_dir.vpk hl2");
    assert_eq!(game.findings(), ["error pack-place m/unlisted.vpk"]);
    let from_the_mod =
        game.scratch.run("which g/m sub/t.cfg --json").ok().says("--engine source").json();
    assert_eq!(super::column(&from_the_mod["hidden"], "source"), ". ../hl2/misc_dir.vpk ../hl2");
}

#[test]
fn a_wildcard_takes_folders_and_vpks_and_the_alphabetically_first_wins() {
    let game = with_paths("game m/custom/*");
    vpks(&game, "m/custom/B.vpk m/custom/d_dir.vpk");
    game.loose("m/custom/a m/custom/c m/custom/.off").write("m/custom/e_000.vpk", "a part");
    game.write("m/custom/readme.txt", "");
    assert_eq!(game.layers(), "m/custom/a m/custom/B.vpk m/custom/c m/custom/d_dir.vpk");
    game.write("m/custom/materials/x.vmt", "");
    assert_eq!(game.findings(), ["error bare-content-folder m/custom/materials"]);
}

#[test]
fn modes_languages_apps_and_inserted_paths_need_their_flags() {
    let mut game = with_paths(
        "game_lv lv\n game_hd hd\n game vo_english\n game |appid_220|hl2\n game win [$WINDOWS]",
    );
    game.loose("lv hd vo_english vo_french app/hl2 win extra");
    assert_eq!(game.layers(), "vo_english");
    game.run("order", "")
        .ok()
        .says("--app 220=FOLDER")
        .prints("pass --low-violence")
        .prints("pass --hd");
    game.add_flags("--mod m --mod extra --low-violence --hd --language french --app 220=g/app");
    assert_eq!(game.on_windows().layers(), "extra lv hd vo_french vo_english g/app/hl2 win");
}

#[test]
fn gameinfo_reads_the_same_however_it_was_saved() {
    let clean = gameinfo("// game old\n\"Game\" \"my dir\" // note\n game hl2");
    let game = Install::new("source");
    game.write("my dir/a", "").loose("hl2 old");
    let marked = format!("\u{FEFF}// caf\u{E9}\n{clean}").replace('\n', "\r\n");
    let legacy = [&b"// caf\xE9\r\n"[..], clean.as_bytes()].concat();
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [clean.clone().into_bytes(), marked.into_bytes(), legacy, wide] {
        assert_eq!(game.write("m/GameInfo.txt", bytes).layers(), "my dir hl2");
    }
    game.write("m/GameInfo.txt", clean.replace('}', ""));
    game.run("order", "").exits(2).says("GameInfo.txt").says("SearchPaths");
}

#[test]
fn several_games_in_one_folder_need_a_choice() {
    let game = with_paths("game m");
    game.write("hl2/gameinfo.txt", gameinfo("game hl2"));
    game.run("order", "").exits(2).says("hl2, m").says("--mod");
}

#[test]
fn a_path_back_into_the_games_folder_names_the_same_files() {
    let game = with_paths("game m/a.vpk\n game m");
    vpks(&game, "m/a.vpk");
    let order = game.scratch.run("order g/m --json").ok().json();
    assert_eq!(super::column(&order["layers"], "source"), "a.vpk .");
    assert_eq!(order["skipped"], serde_json::json!([]));
}

#[test]
fn an_entry_with_a_capital_letter_is_never_found_in_a_vpk() {
    let game = with_paths("game m/a.vpk\n game m");
    game.create("m/a.vpk", "vpk", &[("sound/door.wav", "packed")])
        .write("m/Sound/DOOR.wav", "loose");
    let mut pack = game.scratch.read("g/m/a.vpk");
    let name = pack.windows(5).position(|window| window == b"door\0").unwrap();
    pack[name] = b'D';
    game.write("m/a.vpk", pack);
    assert_eq!(["sound/door.wav", "sound/Door.wav"].map(|path| game.cat(path)), ["loose"; 2]);
    game.run("which", "sound/Door.wav").ok().prints("capital letter");
    assert_eq!(game.findings(), ["error unreachable-name m/a.vpk"]);
}

#[test]
fn lint_reports_a_vpk_that_valves_reader_misreads() {
    use crate::support::by_hand::words;
    let game = Install::new("source");
    let record = [&words(&[crc32fast::hash(b"x") as usize, 0x7FFF_0000, 0, 1])[..], b"\xFF\xFF"];
    let tree = [&b"txt\0maps\0a\0"[..], &record.concat(), b"\0\0\0"].concat();
    game.write("a.vpk", [&words(&[0x55AA_1234, 1, tree.len()])[..], &tree, b"x"].concat());
    let lint = || super::findings(&game.scratch.run("lint g/a.vpk --engine source --json"));
    assert_eq!(lint(), ["warning vpk-version g/a.vpk"]);
    if cfg!(unix) {
        let file = std::fs::File::options().write(true).open(game.scratch.path("g/a.vpk"));
        file.unwrap().set_len(2 << 30).unwrap();
        assert_eq!(lint()[0], "error pack-too-large g/a.vpk");
    }
}

#[test]
fn a_wildcard_drops_what_starts_like_a_directory_vpk_and_keeps_a_whole_numbered_one() {
    let game = with_paths("game m/custom/*");
    vpks(
        &game,
        "m/custom/hud_colors.vpk m/custom/hud_dir.vpk m/custom/hud_x.vpk m/custom/skin.vpk",
    );
    let folder = game.scratch.path("g/m/custom");
    std::fs::rename(folder.join("skin.vpk"), folder.join("skin_001.vpk")).unwrap();
    game.loose("m/custom/a m/custom/hud");
    assert_eq!(
        game.layers(),
        "m/custom/a m/custom/hud_dir.vpk m/custom/hud_x.vpk m/custom/skin_001.vpk"
    );
    assert_eq!(
        game.findings(),
        ["error pack-name m/custom/hud", "error pack-name m/custom/hud_colors.vpk"]
    );
}

#[test]
fn a_condition_before_the_value_decides_on_its_own_line() {
    let mut game = with_paths("game a\n game [$WINDOWS] b\n game [$LINUX] c\n game d [$X360]");
    let ignored_block = "FileSystem [$X360] { SearchPaths { game d } }\n FileSystem";
    let text = String::from_utf8(game.scratch.read("g/m/gameinfo.txt")).unwrap();
    game.loose("a b c d").write("m/gameinfo.txt", text.replace("FileSystem", ignored_block));
    assert_eq!(game.layers(), "a c");
    assert_eq!(game.on_windows().layers(), "a b");
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_path_that_is_not_utf8_is_followed_or_named() {
    use std::os::unix::ffi::OsStrExt;
    let game = Install::new("source");
    let text = gameinfo("game caf?")
        .bytes()
        .map(|byte| if byte == b'?' { 0xE9 } else { byte })
        .collect::<Vec<_>>();
    game.write("m/gameinfo.txt", text).run("order", "").ok().says("nothing has this name");
    game.scratch.write(std::ffi::OsStr::from_bytes(b"g/caf\xE9/a.txt"), "found");
    assert_eq!(game.cat("a.txt"), "found");
}

#[test]
fn temporary_content_comes_before_its_folder() {
    let mut game = with_paths("game m");
    game.loose("m_tempcontent");
    assert_eq!(game.add_flags("--tempcontent").layers(), "m_tempcontent m");
}
