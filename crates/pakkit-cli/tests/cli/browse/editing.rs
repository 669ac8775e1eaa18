//! Staged changes, and what becomes of them when something else changes too.

use serde_json::json;

use super::client::Server;
use super::scratch_with_packs;

#[test]
fn after_a_refused_save_the_staged_version_can_be_saved_elsewhere() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    server.add("a.pak", "mine.txt", b"mine").ok();
    scratch.run("add root/a.pak private").ok();
    server.post_to("save", "a.pak", json!({})).is(409, r#""changed""#);
    server.post_to("save", "a.pak", json!({ "path": "copy.pak" })).ok();
    assert_eq!(scratch.names("root/copy.pak"), ["a.txt", "mine.txt"]);
    assert_eq!(scratch.names("root/a.pak"), ["a.txt", "secret.txt"]);
}

#[test]
fn a_pack_that_was_overwritten_in_place_is_not_copied_by_its_old_offsets() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    server.stage("a.pak", json!({ "type": "rename", "index": 0, "name": "b.txt" }), b"").ok();
    server.add("a.pak", "mine.txt", b"mine").ok();
    scratch.write("root/a.pak", [scratch.read("secret.pak"), vec![0]].concat());
    server.post_to("save", "a.pak", json!({ "path": "copy.pak" })).is(409, "reopen");

    server.post_to("edit", "a.pak", json!({ "action": "reapply" })).ok();
    server.post_to("save", "a.pak", json!({})).is(422, "a.txt is no longer in the pack");
    server.post_to("edit", "a.pak", json!({ "action": "undo", "position": 0 })).ok();
    server.post_to("save", "a.pak", json!({})).ok();
    assert_eq!(scratch.names("root/a.pak"), ["secret.txt", "mine.txt"]);
}

#[test]
fn a_position_from_an_older_list_is_refused() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    let revision = &server.summary("a.pak")["revision"];
    server.add("a.pak", "b.txt", b"b").ok();
    let change = json!({ "type": "remove", "selection": { "filter": {}, "rows": [0] } });
    let request = json!({ "revision": revision, "action": "stage", "change": change });
    server.post_to("edit", "a.pak", request).is(409, r#""stale""#);
    assert_eq!(server.summary("a.pak")["count"], 2);
}

#[test]
fn staged_changes_outlast_any_number_of_other_places() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    server.add("a.pak", "b.txt", b"b").ok();
    for number in 0..40 {
        scratch.write(format!("root/{number}.pak"), scratch.read("secret.pak"));
        server.summary(&format!("{number}.pak"));
    }
    assert_eq!(server.get("session", json!({})).json()["unsaved"], json!([{ "path": "a.pak" }]));
    server.post_to("save", "a.pak", json!({})).ok();
    assert_eq!(scratch.names("root/a.pak"), ["a.txt", "b.txt"]);
}

#[test]
fn a_folder_is_not_renamed_over_the_entries_of_another() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    for name in ["one/x", "two/x"] {
        server.add("a.pak", name, b"").ok();
    }
    let change = json!({ "type": "rename-folder", "from": "one/", "to": "two/" });
    server.stage("a.pak", change, b"").is(422, "already an entry");
}

#[test]
fn a_loss_needs_consent() {
    let scratch = scratch_with_packs();
    scratch.write("files/_metadata", r#"{"name": "x"}"#).run("create root/meta.pak files").ok();
    let server = Server::start(&scratch, "root");
    server.post_to("save", "meta.pak", json!({ "path": "copy.grp" })).is(409, r#""loss""#);
    assert!(!scratch.path("root/copy.grp").exists());
    server.post_to("save", "meta.pak", json!({ "path": "copy.grp", "lossy": true })).ok();
}

#[test]
fn a_nested_pack_follows_what_is_staged_around_it() {
    let scratch = scratch_with_packs();
    scratch.run("add root/a.pak secret.pak --as inner.pak").ok();
    let server = Server::start(&scratch, "root");
    let rows =
        || server.get("rows", json!({ "place": { "path": "a.pak", "inside": ["inner.pak"] } }));
    rows().is(200, "secret.txt");
    server.add("a.pak", "inner.pak", &scratch.read("root/a.pak")).ok();
    rows().is(200, "a.txt");
}

#[test]
fn a_folder_is_packed_as_the_command_packs_it() {
    let scratch = scratch_with_packs();
    scratch.write("files/.pakignore", "*.psd").write("files/art.psd", "layers");
    scratch.run("create expected.pak files").ok();
    Server::start(&scratch, "files").post_to("save", "", json!({ "path": "new.pak" })).ok();
    assert_eq!(scratch.read("files/new.pak"), scratch.read("expected.pak"));
}
