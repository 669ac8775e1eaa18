//! The rules of QuakeSpasm, Ironwail, vkQuake and Yamagi.

use super::{Install, column};

#[test]
fn each_ports_own_pack_lies_between_the_first_two() {
    for (engine, own) in
        [("quakespasm", " quakespasm.pak"), ("ironwail", " ironwail.pak"), ("vkquake", "")]
    {
        let game = Install::new(engine);
        game.packs("id1/pak0.pak id1/pak1.pak quakespasm.pak ironwail.pak vkquake.pak");
        assert_eq!(game.layers(), format!("id1/pak1.pak{own} id1/pak0.pak id1"));
        assert!(game.findings().is_empty());
    }
}

#[test]
fn mission_packs_keep_their_order_and_only_the_forks_stack_mods() {
    for (engine, second) in [("quakespasm", ""), ("ironwail", "b "), ("vkquake", "b ")] {
        let mut game = Install::new(engine);
        game.loose("id1 rogue quoth a b");
        game.add_flags("--mod a --mod quoth --mod b --mod rogue");
        assert_eq!(game.layers(), format!("{second}a quoth rogue id1"));
    }
}

#[test]
fn a_mod_wins_over_the_players_own_base_folder() {
    for (engine, base) in [("quakespasm", "id1"), ("yamagi", "baseq2")] {
        let mut game = Install::new(engine);
        game.loose(&format!("{base} m home/{base} home/m"));
        game.add_flags("--user-dir g/home --mod m");
        assert_eq!(game.layers(), format!("g/home/m m g/home/{base} {base}"));
        game.scratch
            .run(&format!("order g --engine {engine} --user-dir typo"))
            .exits(2)
            .says("typo");
    }
}

#[test]
fn an_empty_pack_is_a_gap() {
    let game = Install::new("quakespasm");
    game.packs("id1/pak0.pak id1/pak2.pak").pack_of("id1/pak1.pak", &[]);
    assert_eq!(game.findings(), ["error pack-gap id1/pak2.pak", "warning empty-pack id1/pak1.pak"]);
}

#[test]
fn lights_and_entities_from_below_their_map_are_dropped() {
    for (engine, by_checksum) in [("quakespasm", "none"), ("vkquake", "id1")] {
        let mut game = Install::new(engine);
        for name in [
            "id1/maps/a.lit",
            "id1/maps/a.ent",
            "id1/maps/a@12ab.ent",
            "id1/maps/b.bsp",
            "m/maps/b.lit",
            "m/maps/a.vis",
        ] {
            game.write(name, "");
        }
        game.pack_of("m/pak0.pak", &[("maps/a.bsp", "")]);
        game.add_flags("--mod m");
        let files = ["a.lit", "a.ent", "a@12ab.ent", "b.lit", "a.vis"];
        assert_eq!(
            files.map(|it| game.copies(&format!("maps/{it}"))),
            ["none", "none", by_checksum, "m", "m"]
        );
    }
}

#[test]
fn yamagi_loads_numbered_packs_by_kind_and_then_the_rest_in_no_set_order() {
    let game = Install::new("yamagi");
    game.packs("baseq2/pak99.pak baseq2/pak2.pk3 baseq2/pak10.pk3 baseq2/x.pak baseq2/Pak3.pak baseq2/y.PAK");
    assert_eq!(
        game.layers(),
        "baseq2/x.pak baseq2/pak10.pk3 baseq2/pak2.pk3 baseq2/pak99.pak baseq2"
    );
    game.packs("baseq2/pak100.pak");
    assert_eq!(
        column(&game.which("sub/t.cfg")["undecided"], "source"),
        "baseq2/x.pak baseq2/pak100.pak"
    );
}

#[test]
fn yamagi_tries_lower_case_on_disk_and_prefers_the_base_games_loose_players() {
    let mut game = Install::new("yamagi");
    game.loose("baseq2").write("baseq2/players/a", "loose").write("m/x", "");
    game.pack_of("baseq2/pak0.pak", &[("players/a", "packed")]);
    assert_eq!([game.cat("SUB/T.cfg"), game.cat("players/a")], ["baseq2", "loose"]);
    assert_eq!(game.add_flags("--mod m").cat("players/a"), "packed");
}
