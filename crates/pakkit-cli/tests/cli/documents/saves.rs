use serde_json::{Value, json};

use super::{as_people_save, open, shown};
use crate::support::{Scratch, corpus};

pub const SLOT: &str = "\
[baba]
10level=3
time_frames=3
2level=3
2level_intro=1
7level=2
16level=3
16level,20,8=3
time=3725
unknown=café=1

[baba_prize]
total=2
16level=2

[baba_clears]
16level=1
total=1

[new_adv_bonus]
total=1
5level=1

";

pub const PLAYER: &[u8] = b"SBVJ01\x0CPlayerEntity\x01\0\0\0\x1E\x07\x03\
    \x08identity\x07\x01\x04name\x05\x03Ada\
    \x05money\x04\x82\x2C\
    \x05speed\x06\x02\x02\x3F\xF0\0\0\0\0\0\0\x02\xFF\xF8\0\0\0\0\0\0\
    \0\0\0\x01\x01\x0BsubVersions\x07\x00";

/// Converts a file to JSON, lets `edit` change the text, and converts it back.
fn through_json(name: &str, contents: &[u8], edit: impl Fn(String) -> String) -> Vec<u8> {
    let scratch = Scratch::new();
    scratch.write(name, contents).run(&format!("convert {name} a.json")).ok();
    scratch.write("a.json", edit(String::from_utf8(scratch.read("a.json")).unwrap()));
    scratch.run(&format!("convert a.json {name} --force")).ok();
    scratch.read(name)
}

#[test]
fn a_slot_shows_each_pack_without_counting_maps_tiles_or_times_as_wins() {
    let scratch = Scratch::new();
    let slot = shown(scratch.write("0ba.ba", SLOT), "0ba.ba");
    let main = json!({
        "name": "baba", "prizes": 2, "clears": 1, "bonuses": 0, "won": ["2level", "10level"],
        "cleared": ["16level"], "bonus_levels": [], "seconds": 3725, "slot": 1, "file": "0ba.ba",
    });
    assert_eq!(slot["packs"][0], main);
    assert_eq!(
        (&slot["packs"][1]["name"], &slot["packs"][1]["bonuses"]),
        (&json!("new_adv"), &json!(1))
    );
    assert!(open(&scratch, "0ba.ba").to_string().contains("play time 1:02:05"));
    for variant in as_people_save(SLOT) {
        assert_eq!(shown(scratch.write("0ba.ba", variant), "0ba.ba"), slot);
    }
    assert_eq!(shown(scratch.write("x.bin", SLOT), "x.bin")["format"], "baba-save");
}

#[test]
fn a_folder_has_every_slot_with_its_name_and_the_settings() {
    let scratch = Scratch::new();
    scratch
        .write("saves/10ba.ba", SLOT)
        .write("saves/2BA.BA", SLOT)
        .write("saves/ba.ba", "[savegame]\nslot=2\n");
    scratch.write("saves/SettingsC.txt", "[settings]\nmusic=80\n[slotnames]\n10=Mine\n");
    let folder = shown(&scratch, "saves");
    let slots = folder["slots"].as_array().unwrap().iter();
    let slots: Value = slots.map(|slot| json!([slot["slot"], slot["name"]])).collect();
    assert_eq!(slots, json!([[3, null], [11, "Mine"]]));
    assert_eq!(folder["packs"].as_array().unwrap().len(), 4);
    assert_eq!(folder["settings"]["settings"]["music"], "80");
    let files = open(&scratch, "saves").export(None).unwrap();
    let names: Vec<String> = files.into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["2BA.BA.json", "10ba.ba.json", "ba.ba.json", "SettingsC.txt.json"]);
    scratch.run("convert saves all.json").exits(2).says("convert each of its files");
    scratch.run("convert saves backup.zip").ok().prints("4 entries");
}

#[test]
fn an_unedited_save_comes_back_byte_for_byte() {
    let untidy = "; mine\n[baba]\n 1level = 3 \r\nwhat\n[other]\n=\n[baba]\n1level=2";
    for contents in as_people_save(SLOT).into_iter().chain([SLOT.into(), untidy.into(), Vec::new()])
    {
        assert_eq!(through_json("0ba.ba", &contents, |json| json), contents);
    }
    assert_eq!(
        through_json("SettingsC.txt", b"[keyboard]\nup=1", |json| json),
        b"[keyboard]\nup=1"
    );
    for contents in [PLAYER, &[PLAYER, b"\xFFmore"].concat(), b"SBVJ01\x01X\x00\x01"] {
        assert_eq!(through_json("universe.dat", contents, |json| json), contents);
    }
}

#[test]
fn an_edit_changes_nothing_else() {
    let edit = |json: String| json.replace(r#""7level": "2""#, r#""7level": 3"#);
    let expected = SLOT.replace("7level=2", "7level=3");
    assert_eq!(through_json("0ba.ba", SLOT.as_bytes(), edit), expected.as_bytes());

    let untidy = b"; mine\r\n[baba]\r\n7level=1\r\nx = 1\r\ny=1\r\n[baba]\r\n7level=2";
    let edit = |json: String| {
        let json = json.replace(r#""y": "1""#, r#""z": "2""#);
        edit(json).replace(r#""baba": {"#, r#""new": {"a": "b"}, "baba": {"#)
    };
    let expected = "; mine\r\n[baba]\r\nz=2\r\n7level=3\r\nx = 1\r\n[baba]\r\n7level=3\r\n[new]\r\na=b\r\n\r\n";
    assert_eq!(String::from_utf8(through_json("0ba.ba", untidy, edit)).unwrap(), expected);

    let renamed = through_json("a.player", PLAYER, |json| json.replace("Ada", "Eve"));
    assert_eq!(
        renamed.escape_ascii().to_string(),
        PLAYER.escape_ascii().to_string().replace("Ada", "Eve")
    );
}

#[test]
fn json_that_no_save_can_hold_is_refused() {
    let scratch = Scratch::new();
    for (json, cause) in [
        (r#"{"baba": {}}"#, "does not say which save"),
        (r#"{"format": "baba-save", "sections": {"a": {"k": "1\n[b]"}}}"#, "do not make one line"),
        (r#"{"format": "baba-save", "sections": {"a": {"k": true}}}"#, "a string or a number"),
        (r#"{"format": "baba-save", "sections": {}, "baba": {}}"#, "\"baba\" has no place"),
        (
            r#"{"format": "sbvj01", "identifier": "X", "version": -1, "content": 1}"#,
            "\"version\" must be",
        ),
        (
            r#"{"format": "sbvj01", "identifier": "X", "content": 1}"#,
            "cannot be converted to baba-save",
        ),
        ("{\n\"format\": ", "a.json: line 2"),
    ] {
        scratch.write("a.json", json).run("convert a.json 0ba.ba").exits(2).says(cause);
    }
    assert!(!scratch.path("0ba.ba").exists());
}

#[test]
fn a_save_that_would_not_come_back_exactly_needs_consent() {
    let scratch = Scratch::new();
    scratch.write("a.player", b"SBVJ01\x01X\x00\x04\x80\x02");
    scratch.run("convert a.player a.json").exits(2).says("byte for byte");
    scratch.run("convert a.player a.json --lossy").ok();
}

#[test]
fn verify_finds_damage_in_saves() {
    let scratch = Scratch::new();
    scratch.write("0ba.ba", SLOT).write("a.player", PLAYER).run("verify 0ba.ba a.player").ok();
    scratch
        .write("0ba.ba", "[baba]\ntime=soon\n3lev")
        .write("a.player", &PLAYER[..40])
        .write("s/1ba.ba", [0; 99]);
    scratch
        .run("verify 0ba.ba")
        .exits(1)
        .prints("line 3 is neither")
        .prints("time in [baba] is \"soon\"");
    scratch.run("verify a.player").exits(1).prints("a.player at 0x");
    scratch.run("verify s").exits(1).prints("1ba.ba: line 1: this is not text");
    scratch.run("verify s/1ba.ba").exits(1).prints("1ba.ba: line 1: this is not text");
}

#[test]
fn diff_shows_the_progress_between_saves_and_between_folders() {
    let scratch = Scratch::new();
    let later = SLOT.replace("7level=2", "7level=3\n8level=2").replace("total=2", "total=3");
    scratch.write("old/0ba.ba", SLOT).write("new/0ba.ba", later).write("new/notes.txt", "");
    let progress = json!([{
        "name": "baba", "file": "0ba.ba", "prizes": 1, "clears": 0, "bonuses": 0, "seconds": 0,
        "won": ["7level"], "cleared": [], "bonus_levels": [], "lost": [],
    }]);
    let expected = json!({
        "added": ["baba/8level"], "removed": [], "changed": ["baba/7level", "baba_prize/total"],
        "progress": progress,
    });
    assert_eq!(scratch.run("diff old/0ba.ba new/0ba.ba --json").exits(1).json(), expected);
    let folders = scratch.run("diff old new --json").exits(1).json();
    assert_eq!((&folders["added"], &folders["progress"]), (&json!(["notes.txt"]), &progress));
    scratch.run("diff old new").exits(1).prints("levels won 2 -> 3 (+1)").prints("7level");
    scratch.run("diff new/0ba.ba old/0ba.ba").exits(1).prints("lost        7level");

    scratch.write("1ba.ba", SLOT.replace("total=2\n16level=2", "16level=2\ntotal=2"));
    scratch.run("diff old/0ba.ba 1ba.ba").ok().prints("No differences");
}

#[test]
fn diff_names_the_values_that_changed_in_a_starbound_save() {
    let scratch = Scratch::new();
    let richer = through_json("a.player", PLAYER, |json| json.replace("150", "151"));
    scratch.write("a.player", PLAYER).write("b.player", richer).write("0ba.ba", SLOT);
    let text = scratch.run("diff a.player b.player").exits(1).text();
    assert_eq!(text, "changed    content/money (150 -> 151)\n");
    scratch.run("diff a.player 0ba.ba").exits(2).says("two saves of one game");
}

#[test]
#[ignore = "needs the corpus"]
fn real_saves_match_their_expected_values_and_come_back_byte_for_byte() {
    for (folder, name) in [("baba", "0ba.ba"), ("baba", "ba.ba"), ("sbvj01", "sample.player")] {
        let read = |name: &str| std::fs::read(corpus(folder).join(name)).unwrap();
        let expected: Value =
            serde_json::from_slice(&read(&format!("{name}.expected.json"))).unwrap();
        let compare = |text: String| {
            let json: Value = serde_json::from_str(&text).unwrap();
            let starbound = json!({"id": json["identifier"], "version": json["version"], "content": json["content"]});
            assert_eq!(json.get("sections").unwrap_or(&starbound), &expected);
            assert_eq!(json.get("original"), None);
            text
        };
        assert!(through_json("x.bin", &read(name), compare) == read(name), "{name}");
    }
    let pack = &shown(&Scratch::new(), corpus("baba").to_str().unwrap())["packs"][0];
    assert_eq!([&pack["prizes"], &pack["clears"]], [53, 4]);
    assert_eq!(pack["won"].as_array().unwrap().len(), 53);
}
