//! Staged changes, and what becomes of them when something else changes too.

use std::io::Write;

use serde_json::json;

use super::client::{Answer, Server};
use super::scratch_with_packs;

#[test]
#[cfg_attr(windows, ignore = "needs POSIX renames, to replace a pack that the page has open")]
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

#[test]
fn no_route_answers_from_a_pack_that_was_rebuilt_under_a_game() {
    let scratch = scratch_with_packs();
    scratch.write("root/id1/pak0.pak", scratch.read("root/a.pak"));
    let server = Server::start(&scratch, "root");
    let game = json!({ "path": "", "game": { "engine": "quake" } });
    let layer = json!({ "path": "", "game": { "engine": "quake" }, "layer": "id1/pak0.pak" });
    let places = [game, layer, json!({ "path": "id1/pak0.pak" })];
    let revisions = places.clone().map(|place| {
        server.get("content", json!({ "place": place, "index": 0 })).is(200, "0123456789");
        server.get("source", json!({ "place": place })).json()["revision"].clone()
    });
    scratch.write("root/id1/pak0.pak", [scratch.read("secret.pak"), vec![0]].concat());
    for (place, revision) in places.iter().zip(revisions) {
        let old = json!({ "place": place, "revision": revision, "index": 0, "path": "copy.pak" });
        for route in ["content", "text", "rows"] {
            server.get(route, old.clone()).is(409, r#""stale""#);
        }
        server.post("save", old, b"").is(409, r#""stale""#);
        server.get("content", json!({ "place": place, "index": 0 })).is(200, "classified");
    }
}

#[test]
fn with_changes_staged_only_the_uploads_of_a_changed_pack_are_shown() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    server.add("a.pak", "mine.txt", b"mine").ok();
    scratch.write("root/a.pak", [scratch.read("secret.pak"), vec![0]].concat());
    let content =
        |index| server.get("content", json!({ "place": { "path": "a.pak" }, "index": index }));
    content(0).is(409, r#""changed""#);
    content(1).is(200, "mine");
}

#[test]
fn a_save_during_an_upload_is_refused() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    let change = json!({ "type": "add", "folder": "", "files": [{ "name": "late", "size": 4 }] });
    let request = json!({ "place": { "path": "a.pak" }, "action": "stage", "change": change });
    let line = format!("{request}\n");
    let path = server.path("edit", &json!({}));
    let mut upload = server.begin("POST", &path, &server.own_headers(), line.len() + 4);
    upload.write_all(format!("{line}da").as_bytes()).unwrap();
    // This save is refused in any case, and tells when the server has taken up the upload.
    let probe = || server.post_to("save", "a.pak", json!({ "path": "readme.txt" })).text();
    assert!((0..10_000).any(|_| probe().contains("still coming in")));
    upload.write_all(b"ta").unwrap();
    Answer::read(upload).ok();
    server.post_to("save", "a.pak", json!({})).ok();
    assert_eq!(scratch.names("root/a.pak"), ["a.txt", "late"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs POSIX renames, to replace a pack that the page has open")]
fn nested_edits_follow_their_pack_and_clash_with_another_programs() {
    let scratch = scratch_with_packs();
    scratch.run("add root/a.pak secret.pak --as inner.pak").ok();
    let server = Server::start(&scratch, "root");
    let inner = json!({ "path": "a.pak", "inside": ["inner.pak"] });
    let change = json!({ "type": "replace", "index": 0, "size": 4 });
    server
        .post("edit", json!({ "place": inner, "action": "stage", "change": change }), b"mine")
        .ok();
    server.stage("a.pak", json!({ "type": "rename", "index": 1, "name": "new.pak" }), b"").ok();
    server.post_to("save", "a.pak", json!({ "path": "copy.pak", "overwrite": false })).ok();
    assert_eq!(scratch.run("cat root/copy.pak::new.pak secret.txt").ok().stdout, b"mine");

    server
        .post("edit", json!({ "place": inner, "action": "stage", "change": change }), b"mine")
        .ok();
    scratch.write("private/secret.txt", "theirs").run("add root/a.pak::inner.pak private").ok();
    server.post_to("edit", "a.pak", json!({ "action": "reapply" })).ok();
    server.post_to("save", "a.pak", json!({})).is(409, r#""clash""#);
    assert_eq!(server.summary("a.pak")["clashes"][0]["place"], inner);
    server.post_to("edit", "a.pak", json!({ "action": "settle", "keep_mine": true })).ok();
    server.post_to("save", "a.pak", json!({})).ok();
    assert_eq!(scratch.run("cat root/a.pak::inner.pak secret.txt").ok().stdout, b"mine");
}

#[test]
fn a_name_that_no_game_finds_is_refused_and_a_folder_is_a_move() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root");
    let rename =
        |name| server.stage("a.pak", json!({ "type": "rename", "index": 0, "name": name }), b"");
    for name in ["/a.txt", "../up.txt", "x//y"] {
        rename(name).is(422, "finds no name");
    }
    rename("mod/dir/").ok();
    server.stage("a.pak", json!({ "type": "rename-folder", "from": "mod/", "to": "/" }), b"").ok();
    server.post_to("save", "a.pak", json!({})).ok();
    assert_eq!(scratch.names("root/a.pak"), ["dir/a.txt"]);
}

#[cfg(unix)]
#[test]
fn links_out_of_the_root_are_followed_on_request_and_never_written_through() {
    let scratch = scratch_with_packs();
    std::fs::create_dir(scratch.path("root/id1")).unwrap();
    std::os::unix::fs::symlink(scratch.path("secret.pak"), scratch.path("root/id1/pak0.pak"))
        .unwrap();
    let game = json!({ "place": { "path": "", "game": { "engine": "quake" } } });
    Server::start(&scratch, "root").get("source", game.clone()).is(200, "follow links");

    let (server, before) =
        (Server::start(&scratch, "root --follow-links"), scratch.read("secret.pak"));
    server.get("rows", game).is(200, "secret.txt");
    server.get("source", json!({ "place": { "path": "../secret.pak" } })).is(403, "leads out");
    server.add("id1/pak0.pak", "b.txt", b"b").is(422, "only be read");
    server.post_to("save", "id1/pak0.pak", json!({})).is(422, "only be read");
    server
        .post_to("save", "a.pak", json!({ "path": "id1/pak0.pak", "overwrite": true }))
        .is(403, "leads out");
    assert_eq!(scratch.read("secret.pak"), before);
}
