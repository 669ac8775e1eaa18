//! `diff` and `grep`.

use serde_json::json;

use crate::support::Scratch;
use crate::support::by_hand::{pak, wad, zip};

fn maps(things: &'static str) -> [(&'static [u8], &'static str); 6] {
    [
        (b"MAP01", ""),
        (b"THINGS", things),
        (b"LINEDEFS", "l"),
        (b"MAP02", ""),
        (b"THINGS", "t"),
        (b"LINEDEFS", "l"),
    ]
}

#[test]
fn padding_is_no_difference() {
    let scratch = Scratch::new();
    scratch.write("a/x.wad", wad(&maps("t"), 0)).write("b/x.wad", wad(&maps("t"), 3));
    scratch.run("diff a/x.wad b/x.wad").ok().prints("No differences");
    scratch.run("diff a b").ok();
}

#[test]
fn a_changed_lump_inside_a_pk3_is_named() {
    let scratch = Scratch::new();
    scratch
        .write("a/maps/x.wad", wad(&maps("old"), 0))
        .write("b/maps/x.wad", wad(&maps("new"), 0))
        .write("a/same", "s")
        .write("b/same", "s");
    scratch.run("create a.pk3 a").ok();
    scratch.run("create b.pk3 b --store").ok();
    assert_eq!(
        scratch.run("diff a.pk3 b.pk3 --json --patch p.pk3").exits(1).json()["changed"],
        json!(["maps/x.wad::MAP01/THINGS"])
    );
    assert_eq!(scratch.names("p.pk3"), ["maps/x.wad"]);
}

#[test]
fn additions_removals_moves_and_order_are_told_apart() {
    let scratch = Scratch::new();
    scratch.write(
        "a.pak",
        pak(&[
            (b"late", "1"),
            (b"k1", "2"),
            (b"k2", "3"),
            (b"gone", "4"),
            (b"from", "moved"),
            (b"edit", "a"),
        ]),
    );
    scratch.write(
        "b.pak",
        pak(&[
            (b"k1", "2"),
            (b"k2", "3"),
            (b"to", "moved"),
            (b"edit", "b"),
            (b"new", "5"),
            (b"late", "1"),
        ]),
    );
    let expected = json!({
        "added": ["to", "new"], "removed": ["gone", "from"], "changed": ["edit"], "moved": [{"from": "from", "to": "to"}],
        "reordered": ["late"], "attributes": [], "failures": [],
    });
    assert_eq!(scratch.run("diff a.pak b.pak --json").exits(1).json(), expected);
    scratch
        .run("diff a.pak b.pak --patch p.pak")
        .exits(1)
        .prints("from -> to")
        .says("gone: this was removed");
    assert_eq!(scratch.names("p.pak"), ["to", "edit", "new"]);
}

#[test]
fn across_formats_only_contents_count() {
    let scratch = Scratch::new();
    scratch
        .write("x.zip", zip(&[(br"z\a", "1"), (b"./b", "2")]))
        .write("mod/z/a", "1")
        .write("mod/b", "2")
        .run("diff x.zip mod")
        .ok();
    let mut large = vec![7; 700_000];
    scratch.write("one/large", &large);
    large[699_999] = 8;
    scratch.write("two/large", large).run("diff one two").exits(1).prints("large");
}

#[test]
fn a_doom_patch_holds_whole_maps_and_its_markers() {
    let sprites =
        |first| [(&b"S_START"[..], ""), (b"AAAAA0", first), (b"BBBBA0", "b"), (b"S_END", "")];
    let scratch = Scratch::new();
    scratch
        .write("a.wad", wad(&[&maps("old")[..], &sprites("old")].concat(), 0))
        .write("b.wad", wad(&[&maps("new")[..], &sprites("new")].concat(), 0));
    scratch.run("diff a.wad b.wad --patch p.wad").exits(1);
    assert_eq!(
        scratch.names("p.wad"),
        ["MAP01", "THINGS", "LINEDEFS", "S_START", "AAAAA0", "S_END"]
    );
}

#[test]
fn grep_reads_text_as_people_save_it_and_steps_into_archives() {
    let scratch = Scratch::new();
    let utf16: Vec<u8> =
        "\u{FEFF}x\r\nbind w\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch
        .write("mod/a.cfg", "\u{FEFF}bind w\r\nother\r\nbind w")
        .write("mod/b.cfg", utf16)
        .write("mod/c.bin", "\0\nbind w\n");
    scratch.write("mod/d.wad", wad(&[(b"KEYS", "bind w")], 0)).run("create x.pk3 mod").ok();
    let expected = "x.pk3::a.cfg:1:bind w\nx.pk3::a.cfg:3:bind w\nx.pk3::b.cfg:2:bind w\nx.pk3::c.bin: binary contents match\nx.pk3::d.wad::KEYS:1:bind w\n";
    assert_eq!(scratch.run(r"grep ^bind\sw$ x.pk3").ok().text(), expected);
    assert_eq!(scratch.run("grep -il BIND x.pk3").ok().text().lines().count(), 4);
    scratch.run("grep BIND x.pk3").exits(1);
    scratch.run("grep ( x.pk3").exits(2).says("not a regular expression");
}

#[test]
fn grep_counts_lines_through_a_large_entry() {
    let scratch = Scratch::new();
    scratch.write(
        "mod/log",
        format!("{}{}needle\nneedle", "hay\n".repeat(1_200_000), "x".repeat(3 << 20)),
    );
    let matches = &scratch.run("grep needle mod --json").ok().json()["matches"];
    assert_eq!(
        matches
            .as_array()
            .unwrap()
            .iter()
            .map(|hit| hit["line"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [1_200_001, 1_200_002]
    );
}

#[test]
fn grep_keeps_order_and_every_hit_when_large_entries_have_many() {
    let scratch = Scratch::new();
    for (name, hits) in [("a", 2), ("b", 12_000), ("c", 1)] {
        let text = "needle\n".repeat(hits) + &"hay\n".repeat(1_200_000);
        scratch.write(format!("mod/{name}"), text);
    }
    let report = scratch.run("grep needle mod --json --threads 3").ok().json();
    let hits = report["matches"].as_array().unwrap();
    let lines: Vec<u64> = hits.iter().map(|hit| hit["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, (1..=2).chain(1..=12_000).chain([1]).collect::<Vec<_>>());
}
