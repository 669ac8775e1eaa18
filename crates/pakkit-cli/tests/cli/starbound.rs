//! Starbound paks and their metadata.

use serde_json::{Value, json};

use crate::support::{Scratch, corpus, corpus_files};

const METADATA: &str =
    "// a mod\n{ \"name\": \"démo\", /* order */ \"priority\": 9007199254740993, \"scale\": 1.0 }";
const STRICT: &str = r#"{"name":"démo","priority":9007199254740993,"scale":1.0}"#;

fn with_mod(metadata_name: &str, metadata: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mod/items/a.item", "{}").write("mod/Sfx/b.ogg", "OggS");
    scratch.write(format!("mod/{metadata_name}"), metadata);
    scratch
}

fn metadata(scratch: &Scratch, pak: &str) -> Value {
    scratch.run_with(["list", "--json", pak]).ok().json()["attributes"]["starbound.metadata"].take()
}

#[test]
fn a_folder_with_metadata_becomes_a_starbound_pak_however_the_file_was_saved() {
    let utf16 = format!("\u{FEFF}{METADATA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(&str, Vec<u8>); 4] = [
        ("_metadata", METADATA.into()),
        (".metadata", format!("\u{FEFF}{}", METADATA.replace('\n', "\r\n")).into()),
        ("_METADATA", METADATA.replace('\n', "\r").into()),
        ("_metadata", utf16),
    ];
    for (name, contents) in files {
        let scratch = with_mod(name, contents);
        scratch.run("create mod.pak mod").ok().says("Starbound");
        scratch.run("list mod.pak --json").ok().prints(STRICT);
        assert_eq!(scratch.names("mod.pak"), ["Sfx/b.ogg", "items/a.item"]);
    }
}

#[test]
fn extraction_writes_the_metadata_back_and_packs_to_the_same_bytes() {
    let scratch = with_mod(".metadata", METADATA);
    scratch.run("create mod.pak mod").ok();
    scratch.run("extract mod.pak -o out").ok();
    let expected =
        "{\n  \"name\": \"démo\",\n  \"priority\": 9007199254740993,\n  \"scale\": 1.0\n}\n";
    assert_eq!(scratch.read("out/_metadata"), expected.as_bytes());
    scratch.run("create again.pak out").ok();
    assert_eq!(scratch.read("again.pak"), scratch.read("mod.pak"));
}

#[test]
fn metadata_that_the_game_would_reject_is_refused_with_its_line() {
    for (text, cause) in [
        (&b"{\n\"name\": \"x\",\n}"[..], "_metadata: line 3: a comma"),
        (b"{\n\"name\": \"d\xE9mo\"}", "_metadata: line 2: this is not UTF-8"),
        (b"[]", "must be a JSON object"),
    ] {
        let scratch = with_mod("_metadata", text);
        scratch.run("create mod.pak mod --lossy").exits(2).says(cause);
        assert!(!scratch.path("mod.pak").exists());
    }
}

#[test]
fn a_loader_key_of_the_wrong_type_earns_a_warning() {
    let scratch = with_mod(
        "_metadata",
        r#"{"name": "x", "priority": "5", "requires": "base", "includes": []}"#,
    );
    let run = scratch.run("create mod.pak mod").ok().says("\"priority\" to be a number");
    assert_eq!(run.says("\"requires\" to be an array").stderr.matches("warning").count(), 2);
}

#[test]
fn the_first_metadata_file_wins_and_the_flag_wins_over_both() {
    let scratch = with_mod("_metadata", r#"{"name":"first"}"#);
    scratch.write("mod/.metadata", r#"{"name":"second"}"#);
    scratch.run("create a.pak mod").ok().says(".metadata: this is left out");
    assert_eq!(metadata(&scratch, "a.pak"), json!({"name": "first"}));
    scratch.run(r#"create b.pak mod --set starbound.metadata={"name":"flag"}"#).ok();
    assert_eq!(metadata(&scratch, "b.pak"), json!({"name": "flag"}));
}

#[test]
fn edits_keep_the_metadata_and_adding_its_file_replaces_it() {
    let scratch = with_mod("_metadata", METADATA);
    scratch.write("new.txt", "new").write("_metadata", r#"{"name":"other"}"#);
    scratch.run("create mod.pak mod").ok();
    scratch.run("add mod.pak new.txt --as /why?.txt").ok().says("cannot ask for");
    scratch.run("list mod.pak --json").ok().prints(STRICT);
    scratch.run("add mod.pak _metadata").ok();
    assert_eq!(metadata(&scratch, "mod.pak"), json!({"name": "other"}));
    assert_eq!(scratch.names("mod.pak"), ["Sfx/b.ogg", "items/a.item", "why?.txt"]);
}

#[test]
fn a_zipped_mod_converts_with_its_metadata_and_dropping_it_needs_consent() {
    let scratch = with_mod("_metadata", METADATA);
    scratch.run("create mod.zip mod").ok();
    scratch.run("convert mod.zip mod.pak --format starbound-pak").ok();
    scratch.run("list mod.pak --json").ok().prints(STRICT);
    assert_eq!(scratch.names("mod.pak").len(), 2);
    scratch.run("convert mod.pak quake.pak --format quake-pak").exits(2).says("starbound.metadata");
}

#[test]
fn an_entry_that_is_named_like_the_metadata_stays_an_entry() {
    let scratch = Scratch::new();
    let pak = b"SBAsset6\0\0\0\0\0\0\0\x11xINDEX\x01\x01a\x01\x01\x0A/_metadata\0\0\0\0\0\0\0\x10\0\0\0\0\0\0\0\x01";
    scratch.write("odd.pak", pak).run("extract odd.pak -o out").ok();
    scratch.run("create again.pak out").ok();
    assert_eq!(scratch.read("again.pak"), pak);
}

#[cfg(unix)]
#[test]
fn an_entry_beyond_four_gigabytes_is_read() {
    use std::os::unix::fs::FileExt;

    let (scratch, far) = (Scratch::new(), 5_u64 << 30);
    let head = b"SBAsset6\0\0\0\0\0\0\0\x10INDEX\0\x01\x04/far";
    let file = std::fs::File::create(scratch.path("sparse.pak")).unwrap();
    file.write_all_at(&[&head[..], &far.to_be_bytes(), &3_u64.to_be_bytes()].concat(), 0).unwrap();
    file.write_all_at(b"end", far).unwrap();
    assert_eq!(scratch.run("cat sparse.pak far").ok().text(), "end");
}

#[test]
#[ignore = "needs the corpus"]
fn real_paks_match_their_expected_values_and_survive_a_round_trip() {
    for (pak, mut expected) in corpus_files("starbound") {
        let (scratch, original) = (Scratch::new(), std::fs::read(&pak).unwrap());
        scratch.write("x.bin", &original);
        let folder = corpus("starbound").join(pak.with_extension("src"));
        scratch.run_with(["create".as_ref(), "packed.pak".as_ref(), folder.as_os_str()]).ok();
        let json = std::fs::read(pak.with_extension("pak.metadata.json")).unwrap();
        expected.sort();
        for name in ["x.bin", "packed.pak"] {
            let mut table = scratch.table(name);
            table.sort();
            assert_eq!(table, expected, "{pak:?} as {name}");
            assert_eq!(metadata(&scratch, name), serde_json::from_slice::<Value>(&json).unwrap());
        }
        scratch.run("extract x.bin -o out").ok();
        scratch.run("create again.pak out").ok();
        assert!(scratch.read("again.pak") == original, "{pak:?}");
    }
}

#[test]
#[ignore = "needs py-starbound"]
fn py_starbound_reads_what_we_write() {
    let scratch = with_mod("_metadata", METADATA);
    scratch.run("create mod.pak mod").ok();
    let script = r#"
import starbound
pak = starbound.SBAsset6(open("mod.pak", "rb"))
pak.read_index()
print(ascii(pak.metadata), pak.get("/items/a.item"), pak.get("/sfx/b.ogg"), pak.file_count)
"#;
    let expected =
        r"{'name': 'd\xe9mo', 'priority': 9007199254740993, 'scale': 1.0} b'{}' b'OggS' 2";
    scratch.python(script).ok().prints(expected);
}
