//! Starbound's patches, applied.

use serde_json::{Value, json};

use super::{Install, column};

/// `x.config` in the base game, and one mod for each patch of it, in order.
fn patched(engine: &str, original: &str, patches: &[&str]) -> Install {
    let game = Install::new(engine);
    game.write("assets/base/_metadata", r#"{"priority": -1}"#)
        .write("assets/base/x.config", original);
    for (number, patch) in patches.iter().enumerate() {
        game.write(&format!("mods/{number}/_metadata"), format!(r#"{{"priority": {number}}}"#));
        game.write(&format!("mods/{number}/x.config.patch"), patch);
    }
    game
}

fn result(game: &Install) -> Value {
    game.run("cat", "x.config --patched").ok().json()
}

fn add(path: &str, value: Value) -> Value {
    json!({"op": "add", "path": path, "value": value})
}

#[test]
fn patches_apply_in_order_and_the_plain_file_stays_as_it_is() {
    let first = "\u{FEFF}[ // more\r\n{\"op\": \"add\", \"path\": \"/list/-\", \"value\": 2.0}]";
    let second = r#"[{"op": "move", "from": "/z", "path": "/list/+0"}]"#;
    let game = patched("starbound", r#"{"z": 0, "list": [1], "a": 1}"#, &[first, second]);
    let text = game.scratch.run("cat g x.config --patched").ok().text();
    assert_eq!(text.replace([' ', '\n'], ""), r#"{"list":[0,1,2.0],"a":1}"#);
    game.run("cat", "x.config").ok().prints("\"z\"").says("--patched");
    game.run("which", "x.config --changes").ok().prints("+ /list/1: 2.0").prints("- /z: 0");
    assert!(game.findings().is_empty());
}

#[test]
fn a_failed_test_skips_its_batch_and_any_other_failure_ends_the_file() {
    let test = |path: &str, inverse: bool| json!({"op": "test", "path": path, "inverse": inverse});
    let batches = json!([
        [add("/undone", json!(1)), test("/no", false)],
        [test("/no", true), {"op": "test", "path": "/n", "value": 1.0}, add("/kept", json!(1))],
        [{"op": "remove", "path": "/n"}, {"op": "replace", "path": "/no", "value": 1}],
        [add("/skipped", json!(1))],
    ]);
    let later = json!([add("/later", json!(1))]).to_string();
    let game = patched("starbound", r#"{"n": 1}"#, &[&batches.to_string(), &later]);
    assert_eq!(result(&game), json!({"n": 1, "kept": 1, "later": 1}));
    assert_eq!(game.findings(), ["error failed-patch mods/0"]);
    game.run("cat", "x.config --patched").says("there is no \"no\"");
}

#[test]
fn a_patch_that_does_not_parse_keeps_its_file_from_loading() {
    for patch in ["", "[{},]", "{}", r#"[{"op": "a", "op": "b"}]"#, "[[], {}]"] {
        let game = patched("starbound", "{}", &[patch]);
        game.run("cat", "x.config --patched").exits(2).says("x.config.patch");
        assert_eq!(game.findings(), ["error fatal-patch mods/0"], "{patch}");
        game.run("convert", "flat.pak").exits(2).says("--lossy");
    }
    let alone = patched("starbound", "{}", &["[,]"]);
    alone.scratch.run("lint g/mods/0 --engine starbound").exits(1).prints("fatal-patch");
}

#[test]
fn openstarbound_nests_merges_and_searches() {
    let nested = json!([
        add("/a", json!(1)),
        [add("/undone", json!(1)), {"op": "remove", "path": "/no"}],
        {"op": "merge", "path": "/o", "value": {"keep": null, "new": 2}},
        {"op": "replace", "path": "/list", "search": {"id": 2}, "value": "hit"},
        ["/absent.config", add("/undone", json!(1))],
    ]);
    let original = r#"{"o": {"keep": 1}, "gone": 1, "list": [{"id": 1}, {"id": 2, "x": 0}]}"#;
    let game =
        patched("openstarbound", original, &[&nested.to_string(), r#"{"gone": null, "b": 2}"#]);
    game.write("mods/1/x.config.patch3", r#"{"c": 3}"#).write("mods/1/own.json", r#"{"e": 5}"#);
    game.write(
        "mods/1/all.patchlist",
        r#"[{"paths": ["/x.config"], "patches": [{"d": 4}, "/own.json"]}]"#,
    );
    game.write("mods/1/x.config.patch.lua", "function patch() end");
    let expected = json!({
        "o": {"keep": 1, "new": 2}, "list": [{"id": 1}, "hit"], "a": 1, "b": 2, "c": 3, "d": 4, "e": 5,
    });
    assert_eq!(result(&game), expected);
    assert_eq!(game.findings(), ["error failed-patch mods/0", "warning unrun-patch mods/1"]);
    game.run("cat", "x.config --patched").says("does not run");
}

#[test]
fn conflicts_names_the_values_that_two_mods_write() {
    let patch = |hp: u8, last: Value| {
        json!([add("/hp", json!(hp)), add("/same", json!(1)), add("/list/-", json!(1)), last])
            .to_string()
    };
    let patches = [patch(1, add("/o/inner", json!(1))), patch(2, add("/o", json!({})))];
    let game = patched("starbound", r#"{"list": [], "o": {}}"#, &[&patches[0], &patches[1]]);
    let overlaps = game.run("conflicts", "--json").ok().json()["overlaps"].clone();
    assert_eq!(column(&overlaps, "pointer"), "/hp /o/inner /same");
    assert_eq!(
        overlaps[0],
        json!({"path": "x.config", "pointer": "/hp", "sources": ["mods/0", "mods/1"], "identical": false})
    );
    game.run("conflicts", "").ok().prints("/same  mods/0, then mods/1 (identical)");
}

#[test]
fn conflicts_names_the_mod_that_took_away_what_another_patches() {
    let removal = json!([{"op": "remove", "path": "/input/1"}]).to_string();
    let change = json!([{"op": "replace", "path": "/input/1/count", "value": 9}]).to_string();
    let game = patched("starbound", r#"{"input": [{}, {"count": 2}]}"#, &[&removal, &change]);
    game.run("conflicts", "").ok().prints("/input/1  mods/0, then mods/1");
}

#[test]
fn a_flattened_game_is_a_starbound_pak_with_its_patches_applied() {
    let patches = [1, 2].map(|number| json!([add("/-", json!(number))]).to_string());
    let game = patched("starbound", "[0]", &[&patches[0], &patches[1]]);
    game.run("convert", "flat.pak").ok();
    assert!(game.scratch.read("flat.pak").starts_with(b"SBAsset6"));
    assert_eq!(game.scratch.names("flat.pak"), ["x.config"]);
    assert_eq!(game.scratch.run("cat flat.pak x.config").json(), json!([0, 1, 2]));

    game.scratch.run("convert g/mods mods.pak --engine starbound").ok().says("joined");
    std::fs::remove_dir_all(game.scratch.path("g/mods")).unwrap();
    assert_eq!(result(game.write("mods/all.pak", game.scratch.read("mods.pak"))), json!([0, 1, 2]));
}

#[test]
fn a_patch_cannot_grow_a_file_without_bound() {
    let doubling = json!(vec![json!({"op": "copy", "from": "", "path": "/-"}); 60]).to_string();
    let game = patched("starbound", &format!("[\"{}\"]", "x".repeat(100_000)), &[&doubling]);
    game.run("cat", "x.config --patched").exits(2).says("16 MiB");
    let sinking = (0..300).map(|depth| add(&"/0".repeat(depth + 1), json!([]))).collect::<Value>();
    let game = patched("starbound", "[]", &[&sinking.to_string()]);
    game.run("cat", "x.config --patched").exits(2).says("256 deep");
}

/// Whether the game is known to differ from RFC 6902 on this operation.
fn departs_from_the_standard(operation: &Value) -> bool {
    let path = operation["path"].as_str().unwrap_or("/");
    let has_padded_index = path.split('/').any(|key| key.len() > 1 && key.starts_with('0'));
    let tests_only_presence = operation["op"] == "test" && operation["value"].is_null();
    has_padded_index || tests_only_presence || (operation["op"] == "add" && path.is_empty())
}

#[test]
#[ignore = "needs npm's json-patch-test-suite beside the Python that PAKKIT_PYTHON names"]
fn the_standards_test_cases_pass_but_for_the_games_known_differences() {
    use pakkit::game::{Engine, Game, Launch};
    let python = std::path::PathBuf::from(std::env::var_os("PAKKIT_PYTHON").unwrap());
    let suite = python.ancestors().nth(2).unwrap().join("lib/node_modules/json-patch-test-suite");
    let read =
        |name| serde_json::from_slice::<Vec<Value>>(&std::fs::read(suite.join(name)).unwrap());
    let mut cases = ["tests.json", "spec_tests.json"].map(|name| read(name).unwrap()).concat();
    cases.retain(|case| case["disabled"] != true && case["patch"].is_array());
    let install = Install::new("starbound");
    install.write("assets/base/_metadata", r#"{"priority": -1}"#);
    for (number, case) in cases.iter().enumerate() {
        install.write(&format!("assets/base/{number}"), case["doc"].to_string());
        install.write(&format!("mods/m/{number}.patch"), case["patch"].to_string());
    }
    for engine in ["starbound", "openstarbound"] {
        let game =
            Game::open(install.scratch.path("g"), &Launch::new(Engine::by_id(engine).unwrap()));
        let (game, mut agreeing) = (game.unwrap(), 0);
        for (number, case) in cases.iter().enumerate() {
            let file = game.patched(number.to_string()).unwrap();
            let ours: Value = serde_json::from_slice(&file.read().unwrap()).unwrap();
            let has_failed = !file.steps[0].faults.is_empty() || !file.steps[0].unmet.is_empty();
            let expected = case.get("expected").unwrap_or(&case["doc"]);
            let agrees = has_failed == case.get("error").is_some() && ours == *expected;
            let may_differ =
                case["patch"].as_array().unwrap().iter().any(departs_from_the_standard);
            assert!(agrees || may_differ, "{engine}: {case} gives {ours}");
            agreeing += usize::from(agrees);
        }
        println!("{engine}: {agreeing} of {} cases agree", cases.len());
        assert!(agreeing > 70);
    }
}
