use super::{flipped, u32s, zlib};
use crate::support::{Scratch, corpus_files};

/// A BIF of two items, which lie at 52 and 57.
fn plain_bif() -> Vec<u8> {
    let tables = u32s(&[2, 0, 20, 0, 52, 5, 0x3ED, 1, 57, 6, 0x3ED]);
    [&b"BIFFV1  "[..], &tables, b"sword", b"shield"].concat()
}

/// With the packed size 12 too small, as NearInfinity writes it.
fn whole_bif() -> Vec<u8> {
    let packed = zlib(&plain_bif());
    [&b"BIF V1.0\x01\0\0\0a"[..], &u32s(&[63, packed.len() - 12]), &packed].concat()
}

fn block_bif() -> Vec<u8> {
    let block = |bytes: &[u8]| [u32s(&[bytes.len(), bytes.len() + 11]), zlib(bytes)].concat();
    [b"BIFCV1.0".into(), u32s(&[63]), plain_bif().chunks(57).flat_map(block).collect()].concat()
}

/// A KEY that names the items of BIF n `SWORDn` and `SHIELDn`.
fn key(bifs: &[&str], has_sizes: bool) -> Vec<u8> {
    let names_at = 24 + bifs.len() * if has_sizes { 12 } else { 8 };
    let (mut table, mut names, mut resources) = (Vec::new(), String::new(), Vec::new());
    for (number, bif) in bifs.iter().enumerate() {
        let record = [63, names_at + names.len(), bif.len() + 1];
        table.extend(u32s(&record[usize::from(!has_sizes)..]));
        names += &format!("{bif}\0");
        for (file, item) in ["SWORD", "SHIELD"].into_iter().enumerate() {
            let name = format!("{:\0<8}", format!("{item}{number}"));
            resources
                .extend([name.as_bytes(), b"\xED\x03", &u32s(&[number << 20 | file])].concat());
        }
    }
    let header = u32s(&[bifs.len(), 2 * bifs.len(), 24, names_at + names.len()]);
    [b"KEY V1  ".into(), header, table, names.into(), resources].concat()
}

fn game(has_sizes: bool) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("game/chitin.key", key(&["\\DATA\\A.BIF", "data:b.bif", "data/c.bif"], has_sizes));
    scratch.write("game/data/a.bif", plain_bif()).write("game/data/b.bif", block_bif());
    scratch.write("game/CD2/Data/C.cbf", whole_bif());
    scratch
}

#[test]
fn a_key_finds_each_kind_of_bif_however_its_path_is_spelled() {
    for has_sizes in [true, false] {
        let scratch = game(has_sizes);
        scratch.run("extract game/chitin.key -o out").ok();
        for number in 0..3 {
            assert_eq!(scratch.read(format!("out/SWORD{number}.itm")), b"sword");
            assert_eq!(scratch.read(format!("out/SHIELD{number}.itm")), b"shield");
        }
    }
}

#[test]
fn a_key_finds_the_bifs_that_gog_keeps_in_a_second_data_folder() {
    let scratch = Scratch::new();
    scratch.write("CHITIN.KEY", key(&["data\\A.BIF"], true)).write("data/Data/a.bif", plain_bif());
    scratch.run("cat CHITIN.KEY SWORD0.itm").ok().prints("sword");
}

#[test]
fn a_bif_that_claims_millions_of_resources_is_refused_at_once() {
    let (scratch, bif) = (Scratch::new(), [&b"BIFFV1  "[..], &u32s(&[9_000_000, 0, 20])].concat());
    let head = [&b"BIF V1.0\x01\0\0\0a"[..], &u32s(&[200_000_000, 31])].concat();
    scratch.write("a.cbf", [head, zlib(&bif)].concat());
    scratch.run("list a.cbf").exits(2).says("65536 at most");
}

#[test]
fn a_key_is_read_inside_another_archive_and_converts_without_loss() {
    let scratch = game(true);
    scratch.run("create game.zip game").ok();
    scratch.run("convert game.zip::chitin.key items.zip").ok();
    assert_eq!(scratch.run("cat items.zip SHIELD2.itm").ok().stdout, b"shield");
}

#[test]
fn a_missing_or_damaged_bif_fails_only_its_own_entries() {
    let scratch = game(true);
    std::fs::remove_file(scratch.path("game/data/a.bif")).unwrap();
    scratch.write("game/data/b.bif", "this is something else");
    let run = scratch.run("extract game/chitin.key -o out").exits(2);
    run.says("SWORD0.itm").says("A.BIF is missing").says("SWORD1.itm").says("not a BIF");
    assert_eq!(scratch.read("out/SWORD2.itm"), b"sword");
    assert!(!scratch.path("out/SWORD0.itm").exists());
}

#[test]
fn a_key_cannot_lead_out_of_its_folder() {
    let scratch = Scratch::new();
    scratch.write("a.bif", plain_bif()).write("game/chitin.key", key(&["..\\a.bif"], true));
    scratch.run("cat game/chitin.key SWORD0.itm").exits(2).says("outside");
}

#[test]
fn a_key_without_bifs_lists_its_names_but_gives_no_empty_files() {
    let scratch = Scratch::new();
    scratch.write(
        "a.key",
        [&b"KEY V1  "[..], &u32s(&[0, 1, 0, 24]), b"action\0\0\xF0\x03\0\0\0\0"].concat(),
    );
    scratch.run("list a.key").ok().prints("action.ids").says("no BIFs");
    for command in [
        "cat a.key action.ids",
        "extract a.key -o out",
        "convert a.key a.zip",
        "convert a.key a.pak",
    ] {
        scratch.run(command).exits(2).says("no BIF to hold it");
    }
}

#[test]
fn damage_to_a_compressed_bif_fails_all_that_its_checksum_covers() {
    let scratch = Scratch::new();
    scratch.write("a.bif", flipped(block_bif(), b"shield"));
    assert_eq!(scratch.run("cat a.bif 0.itm").ok().stdout, b"sword");
    scratch.run("cat a.bif 1.itm").exits(2).says("a.bif::1.itm at 0x58").says("damaged");
    scratch.write("a.cbf", flipped(whole_bif(), b"sword"));
    scratch.run("cat a.cbf 0.itm").exits(2).says("damaged");
}

#[test]
fn a_compressed_bif_keeps_to_the_limit() {
    for bif in [whole_bif(), block_bif()] {
        Scratch::new()
            .write("a.bif", bif)
            .run("cat a.bif 0.itm --max-decoded-size 60")
            .exits(2)
            .says("limit");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches() {
    let scratch = Scratch::new();
    let stem = |name: &str| name.rsplit_once('.').unwrap().0.to_owned();
    for (file, expected) in corpus_files("constructed/bif") {
        let mut table = scratch.write("x.bin", std::fs::read(&file).unwrap()).table("x.bin");
        table.iter_mut().for_each(|row| row[0] = stem(&row[0]));
        assert_eq!(table, expected, "{}", file.display());
    }
    for (file, expected) in corpus_files("key") {
        let listing = scratch
            .write("x.bin", std::fs::read(&file).unwrap())
            .run("list x.bin --json")
            .ok()
            .json();
        let row = |entry: &serde_json::Value| {
            let number = |key| entry["attributes"][key].as_u64().unwrap();
            let kind = format!("{:#x}", number("infinity.type"));
            vec![
                stem(entry["name"].as_str().unwrap()),
                kind,
                number("infinity.locator").to_string(),
            ]
        };
        assert_eq!(
            listing["entries"].as_array().unwrap().iter().map(row).collect::<Vec<_>>(),
            expected
        );
    }
}
