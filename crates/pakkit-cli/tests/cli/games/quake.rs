//! The rules of Quake, Quake 2, Quake 3, ioquake3 and DarkPlaces.

use super::{Install, column, crowded_pak};

#[test]
fn each_engine_has_its_own_winner_of_loose_and_packed() {
    for (engine, folder, pack, loose_wins) in [
        ("quake", "id1", "id1/pak0.pak", false),
        ("quake2", "baseq2", "baseq2/pak0.pak", false),
        ("quake3", "baseq3", "baseq3/pak0.pk3", false),
        ("ioquake3", "baseq3", "baseq3/pak0.pk3", true),
        ("darkplaces", "id1", "id1/pak0.pak", true),
        ("goldsrc", "valve", "valve/pak0.pak", true),
    ] {
        let game = Install::new(engine);
        game.packs(pack).loose(folder);
        let (winner, loser) = if loose_wins { (folder, pack) } else { (pack, folder) };
        assert_eq!(game.copies("sub/t.cfg"), format!("{winner} {loser}"), "{engine}");
        assert_eq!(game.cat("sub/t.cfg"), winner);
        let rule = if loose_wins { "a loose file wins" } else { "a pack wins" };
        game.run("which", "sub/t.cfg").ok().prints(rule);
        let hidden = (!loose_wins).then(|| format!("warning hidden-loose-file {folder}"));
        assert_eq!(game.findings(), Vec::from_iter(hidden));
    }
}

#[test]
fn a_pack_after_a_gap_is_never_loaded() {
    for (engine, base) in [("quake", "id1"), ("goldsrc", "valve")] {
        let game = Install::new(engine);
        game.packs(&format!("{base}/pak0.pak {base}/pak1.pak {base}/pak3.pak"));
        assert_eq!(game.copies("sub/t.cfg"), format!("{base}/pak1.pak {base}/pak0.pak"));
        assert!(game.why_skipped(&format!("{base}/pak3.pak")).contains("pak2.pak is missing"));
        assert_eq!(
            column(&game.which("sub/t.cfg")["ignored"], "source"),
            format!("{base}/pak3.pak")
        );
        assert_eq!(game.findings(), [format!("error pack-gap {base}/pak3.pak")]);
        game.run("lint", "").exits(1).prints("never loaded; rename it to pak2.pak");
    }
}

#[test]
fn a_pack_in_capitals_is_not_found_on_linux() {
    let mut game = Install::new("quake");
    game.packs("id1/PAK0.PAK");
    game.run("lint", "").exits(1).prints("not found on Linux").prints("rename it to pak0.pak");
    game.run("which", "sub/t.cfg").exits(1).prints("id1/PAK0.PAK");
    game.scratch.run("lint g/id1/PAK0.PAK --engine quake").prints("not found on Linux");
    assert_eq!(game.on_windows().copies("sub/t.cfg"), "id1/PAK0.PAK");
    assert_eq!(game.findings(), ["warning pack-case id1/PAK0.PAK"]);
}

#[test]
fn pak9_wins_over_pak10_where_packs_are_sorted_as_text() {
    for (engine, base) in [("quake3", "baseq3"), ("ioquake3", "baseq3"), ("darkplaces", "id1")] {
        let game = Install::new(engine);
        game.packs(&format!("{base}/pak9.pk3 {base}/pak10.pk3"));
        assert_eq!(game.cat("sub/t.cfg"), format!("{base}/pak9.pk3"));
        game.run("lint", "")
            .ok()
            .prints("pak9.pk3 wins over pak10.pk3, because packs are sorted as text");
    }
}

#[test]
fn quake_counts_past_nine_and_loads_no_other_name_or_place() {
    let game = Install::new("quake");
    (0..=10).for_each(|number| _ = game.packs(&format!("id1/pak{number}.pak")));
    game.packs("id1/mine.pak id1/pak011.pak id1/pak11.pk3 id1/paks/pak0.pak pak0.pak");
    assert_eq!(game.cat("sub/t.cfg"), "id1/pak10.pak");
    let expected = [
        "error pack-name id1/mine.pak",
        "error pack-name id1/pak011.pak",
        "error pack-name id1/pak11.pk3",
        "error pack-place id1/paks/pak0.pak",
        "error pack-place pak0.pak",
    ];
    assert_eq!(game.findings(), expected);
}

#[test]
fn a_mods_loose_file_beats_the_base_games_pack_and_later_mods_win() {
    let mut game = Install::new("quake");
    game.packs("id1/pak0.pak rogue/pak0.pak idle/pak0.pak").loose("mine other");
    game.add_flags("--mod rogue --mod mine/");
    assert_eq!(game.copies("sub/t.cfg"), "mine rogue/pak0.pak id1/pak0.pak");
    assert!(game.findings().is_empty());
    game.run("order", "--mod other").ok().says("no more than one mod");
}

#[test]
fn quake_2_allows_gaps_and_stops_at_nine() {
    let game = Install::new("quake2");
    game.packs("baseq2/pak1.pak baseq2/pak9.pak baseq2/pak10.pak");
    assert_eq!(game.layers(), "baseq2/pak9.pak baseq2/pak1.pak baseq2");
    assert!(game.why_skipped("baseq2/pak10.pak").contains("pak0.pak to pak9.pak"));
}

#[test]
fn each_engine_has_its_own_way_with_case_slashes_and_repeats() {
    let entries = [("UP.cfg", "up"), ("a\\b.cfg", "slash"), ("two", "first"), ("two", "last")];
    for (engine, pack, expected) in [
        ("quake", "id1/pak0.pak", ["", "", "first"]),
        ("quake2", "baseq2/pak0.pak", ["up", "", "first"]),
        ("darkplaces", "id1/a.pk3", ["up", "", "first"]),
        ("quake3", "baseq3/a.pk3", ["up", "slash", "last"]),
        ("ioquake3", "baseq3/a.pk3", ["up", "slash", "last"]),
        ("goldsrc", "valve/pak0.pak", ["up", "slash", ""]),
    ] {
        let game = Install::new(engine);
        game.pack_of(pack, &entries);
        assert_eq!(["up.cfg", "a/b.cfg", "two"].map(|path| game.run("cat", path).text()), expected);
    }
}

#[test]
fn loose_names_follow_the_hosts_rule_on_case() {
    let mut game = Install::new("ioquake3");
    game.packs("baseq3/pak0.pk3").write("baseq3/Sub/T.cfg", "loose");
    game.run("which", "sub/t.cfg")
        .ok()
        .prints("it is named Sub/T.cfg, and letter case matters on Linux");
    assert_eq!([game.cat("sub/t.cfg"), game.cat("Sub/T.cfg")], ["baseq3/pak0.pk3", "loose"]);
    assert_eq!(game.findings(), ["warning name-case baseq3"]);
    assert_eq!(game.on_windows().cat("sub/t.cfg"), "loose");
    game.run("conflicts", "").ok().prints("1 path has");
}

#[test]
fn quake_3_sorts_in_upper_case_and_darkplaces_in_lower_case_with_paks_first() {
    let (quake3, darkplaces) = (Install::new("quake3"), Install::new("darkplaces"));
    quake3.packs("baseq3/_x.pk3 baseq3/z.pk3 baseq3/A.PK3").loose("baseq3/m.pk3dir");
    assert_eq!(quake3.copies("/sub/t.cfg"), "baseq3/_x.pk3 baseq3/z.pk3 baseq3/A.PK3");
    darkplaces.packs("id1/_x.pk3 id1/z.pk3 id1/zz.pak").loose("id1/m.pk3dir");
    assert_eq!(darkplaces.copies("sub/t.cfg"), "id1/z.pk3 id1/m.pk3dir id1/_x.pk3 id1/zz.pak");
}

#[test]
fn quake_3_refuses_two_dots_and_ioquake3_packed_settings() {
    for (engine, settings) in [("quake3", "baseq3/a.pk3"), ("ioquake3", "none")] {
        let game = Install::new(engine);
        game.pack_of("baseq3/a.pk3", &[("a..b", ""), ("autoexec.cfg", "")]);
        game.run("which", "a..b").exits(1).prints("refuses");
        assert_eq!(game.copies("autoexec.cfg"), settings);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn packs_whose_names_differ_only_in_case_have_no_defined_order() {
    let game = Install::new("ioquake3");
    game.packs("baseq3/a.pk3 baseq3/B.pk3 baseq3/b.pk3");
    assert_eq!(game.copies("sub/t.cfg"), "none baseq3/a.pk3");
    assert_eq!(
        column(&game.which("sub/t.cfg")["undecided"], "source"),
        "baseq3/b.pk3 baseq3/B.pk3"
    );
}

#[test]
fn too_many_entries_stop_the_game_or_cost_the_pack() {
    for (engine, pack, most, outcome) in [
        ("quake", "id1/pak0.pak", 2048, "stops with an error"),
        ("quake2", "baseq2/pak0.pak", 4096, "stops with an error"),
        ("goldsrc", "valve/pak0.pak", 32_768, "is not loaded"),
        ("darkplaces", "id1/pak0.pak", 65_536, "is not loaded"),
    ] {
        let game = Install::new(engine);
        assert!(game.write(pack, crowded_pak(most)).findings().is_empty());
        game.write(pack, crowded_pak(most + 1)).run("lint", "").exits(1).prints(outcome);
    }
}

#[test]
fn a_zip_named_pak_is_not_loaded() {
    let game = Install::new("darkplaces");
    game.packs("id1/a.pk3").write("id1/b.pak", game.scratch.read("g/id1/a.pk3"));
    assert_eq!(game.findings(), ["error pack-format id1/b.pak"]);
    assert_eq!(game.layers(), "id1 id1/a.pk3");
}

#[test]
fn darkplaces_takes_the_repeat_that_its_binary_search_meets() {
    let game = Install::new("darkplaces");
    let entries = [("b", "first"), ("b", "last"), ("c", "")];
    assert_eq!(game.pack_of("id1/a.pak", &entries[..2]).cat("b"), "first");
    assert_eq!(game.pack_of("id1/a.pak", &entries).cat("b"), "last");
    game.run("extract", "-o out").ok();
    assert_eq!(game.scratch.read("out/b"), b"last");
}

/// A PK3 in which each text that starts with `->` is a link.
fn pk3_with_links(entries: &[(&str, &str)]) -> Vec<u8> {
    let plain = entries.iter().map(|(name, text)| (name.as_bytes(), text.trim_start_matches("->")));
    let mut zip = crate::support::by_hand::zip(&plain.collect::<Vec<_>>());
    let records: Vec<usize> =
        (0..zip.len()).filter(|at| zip[*at..].starts_with(b"PK\x01\x02")).collect();
    for (at, _) in records.into_iter().zip(entries).filter(|(_, (_, text))| text.starts_with("->"))
    {
        zip[at + 5] = 3;
        zip[at + 40..at + 42].copy_from_slice(&0o120_777_u16.to_le_bytes());
    }
    zip
}

#[test]
fn darkplaces_follows_a_link_in_a_pk3_to_whichever_copy_wins() {
    let game = Install::new("darkplaces");
    let links =
        [("a/x", "->../b/y"), ("b/y", "->z"), ("b/z", "old"), ("loop", "->loop"), ("lost", "->no")];
    game.write("id1/b.pk3", pk3_with_links(&links)).write("id1/b/z", "new");
    game.pack_of("id1/a.pk3", &[("lost", "not reached")]);
    assert_eq!(game.cat("a/x"), "new");
    game.run("which", "a/x").ok().prints("in id1/b.pk3 it is a link to b/z");
    assert_eq!(["loop", "lost"].map(|path| game.copies(path)), ["none"; 2]);
    assert_eq!(game.findings(), ["warning ignored-file id1/b.pk3"; 2]);
    game.run("extract", "-o out").ok();
    assert_eq!(game.scratch.read("out/a/x"), b"new");
}

#[test]
fn darkplaces_rejects_a_whole_pk3_for_one_long_name_or_for_zip64() {
    let game = Install::new("darkplaces");
    let with_name = |len| game.pack_of("id1/b.pk3", &[("sub/t.cfg", "b"), (&"n".repeat(len), "")]);
    game.packs("id1/a.pk3");
    assert_eq!(with_name(159).cat("sub/t.cfg"), "b");
    assert_eq!(with_name(160).cat("sub/t.cfg"), "id1/a.pk3");
    game.write(
        "id1/b.pk3",
        super::lint::zip64(&crate::support::by_hand::zip(&[(b"sub/t.cfg", "b")])),
    );
    assert!(game.why_skipped("id1/b.pk3").contains("Zip64"));
}

#[test]
fn the_shareware_game_loads_no_mod_and_no_loose_file_in_a_subfolder() {
    for engine in ["quake", "quakespasm"] {
        let mut game = Install::new(engine);
        game.pack_of("id1/pak0.pak", &[("gfx.wad", "")]).loose("id1 m").write("id1/top.cfg", "");
        game.add_flags("--mod m").run("which", "sub/t.cfg").exits(1).says("gfx/pop.lmp");
        assert_eq!(game.copies("top.cfg"), "id1");
        assert_eq!(game.findings(), ["error shareware id1", "error shareware m"]);
        game.pack_of("id1/pak1.pak", &[("gfx/pop.lmp", "")]);
        assert_eq!(game.copies("sub/t.cfg"), "m id1");
    }
}

#[test]
fn quake_3_goes_on_without_a_pk3_that_uses_zip64() {
    let (game, zip) =
        (Install::new("ioquake3"), crate::support::by_hand::zip(&[(b"sub/t.cfg", "b")]));
    game.packs("baseq3/a.pk3").write("baseq3/b.pk3", super::lint::zip64(&zip));
    assert_eq!(game.cat("sub/t.cfg"), "baseq3/a.pk3");
}

#[test]
fn an_entry_that_the_engine_cannot_decode_is_no_good_answer() {
    let with_field = |engine, folder: &str, field: usize, value| {
        let (game, mut zip) =
            (Install::new(engine), crate::support::by_hand::zip(&[(b"sub/t.cfg", "b")]));
        let record = zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
        zip[record + field] = value;
        game.packs(&format!("{folder}/a.pk3")).write(&format!("{folder}/b.pk3"), zip);
        game
    };
    let bzip2 = with_field("ioquake3", "baseq3", 10, 12);
    bzip2.run("which", "sub/t.cfg").exits(2).says("bzip2, which ioquake3 cannot read");
    assert_eq!(with_field("darkplaces", "id1", 8, 1).copies("sub/t.cfg"), "id1/a.pk3");
}
