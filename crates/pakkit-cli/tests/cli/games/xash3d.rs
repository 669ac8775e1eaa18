//! The rules of Xash3D.

use super::Install;
use crate::support::by_hand;

#[test]
fn every_optional_folder_is_off_until_it_is_asked_for() {
    let mut game = Install::new("xash3d");
    game.loose("m m/custom m_hd m_addon m_lv m_french m_downloads f f_hd own own_downloads");
    game.write("m/gameinfo.txt", "\u{FEFF}// A mod\r\nbasedir\t\"own\"\r\n  fallback_dir f\r\n");
    assert_eq!(game.add_flags("--mod m").layers(), "m/custom m m_downloads f own");
    let expected = "m/custom m_french m_lv m_addon m_hd m m_downloads f_hd f own";
    assert_eq!(game.add_flags("--hd --addons --low-violence --language french").layers(), expected);
}

#[test]
fn packs_of_any_name_load_by_kind_and_by_bytes_under_the_loose_files() {
    let game = Install::new("xash3d");
    game.packs("valve/pak2.pak valve/pak10.pak valve/Z.PAK valve/a.pk3 valve/b.zip");
    game.loose("valve/0.pk3dir").write("valve/SUB/T.cfg", "");
    let expected = "valve valve/0.pk3dir valve/a.pk3 valve/pak2.pak valve/pak10.pak valve/Z.PAK";
    assert_eq!(game.copies("sub/t.cfg"), expected);
}

#[test]
fn a_wad_answers_for_its_lumps_even_inside_a_pack() {
    let (game, wad) = (Install::new("xash3d"), by_hand::wad2(&[(b"logo", "lump")]));
    game.write(
        "valve/pak0.pak",
        by_hand::pak_of_bytes(&[(b"in.wad", &wad[..]), (b"logo.lmp", b"")]),
    );
    game.write("valve/out.wad", wad);
    assert_eq!(game.copies("LOGO.lmp"), "valve/out.wad valve/pak0.pak::in.wad valve/pak0.pak");
    assert_eq!(
        [game.copies("in/logo.lmp"), game.copies("logo.mip")],
        ["valve/pak0.pak::in.wad", "none"]
    );
    assert_eq!(game.copies("out.wad"), "valve");
}
