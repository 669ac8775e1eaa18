//! Who may ask, and what they may reach.

use serde_json::json;

use super::client::{Answer, Server};
use super::scratch_with_packs;

#[test]
fn only_the_page_of_this_run_is_let_in() {
    let scratch = scratch_with_packs();
    let (server, other_run) = (Server::start(&scratch, "root"), Server::start(&scratch, "root"));
    assert!(server.host.starts_with("127.0.0.1:"));
    let ask = |method, path: &str, headers: &[String]| {
        Answer::read(server.begin(method, path, headers, 0))
    };
    let (own, page) = (server.own_headers(), format!("/{}/", server.token));
    let answer = ask("GET", &page, &own[..1]).is(200, "<title>pakkit");
    assert!(
        answer.head.contains("content-security-policy: default-src 'none'; script-src 'self';")
    );
    ask("GET", &page, &[own[0].replace("127.0.0.1", "localhost")]).ok();

    for path in ["/", "/api/session", &page[..20], &format!("/{}/", other_run.token)] {
        ask("GET", path, &own).is(403, "token");
    }
    ask("GET", &page, &[]).is(403, "answers only");
    for host in ["games.example", "127.0.0.1.games.example", "127.0.0.1:1"] {
        ask("GET", &page, &[own[0].replace("127.0.0.1", host)]).is(403, "answers only");
    }
    let save = server.path("save", &json!({}));
    ask("POST", &save, &own[..1]).is(403, "does not come from");
    for origin in ["null", "http://games.example", &format!("http://{}", other_run.host)] {
        let headers = [own[0].clone(), format!("Origin: {origin}")];
        ask("GET", &page, &headers).is(403, "does not come from");
        ask("POST", &save, &headers).is(403, "does not come from");
    }
    ask("GET", &format!("{page}../Cargo.toml"), &own).is(404, "no such page");
}

#[test]
fn no_path_leads_out_of_the_root() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root/a.pak");
    let absolute = scratch.path("secret.pak").display().to_string();
    for path in ["../secret.pak", "a.pak/../../secret.pak", "..", &absolute] {
        server.get("source", json!({ "place": { "path": path } })).is(403, "leads out");
        server.get("disk", json!({ "path": path })).is(403, "leads out");
        let diff =
            json!({ "place": { "path": "a.pak" }, "report": "diff", "other": { "path": path } });
        server.get("report", diff).is(403, "leads out");
        server
            .post_to("save", "a.pak", json!({ "path": path, "overwrite": true }))
            .is(403, "leads out");
        server
            .post_to("edit", path, json!({ "action": "create", "format": "zip" }))
            .is(403, "leads out");
        for game in [
            json!({ "engine": "quake", "mods": [path] }),
            json!({ "engine": "quake", "base": path }),
        ] {
            server
                .get("source", json!({ "place": { "path": "", "game": game } }))
                .is(403, "leads out");
        }
    }
    for place in [
        json!({ "path": "a.pak::../secret.pak" }),
        json!({ "path": "", "inside": ["../secret.pak"] }),
    ] {
        assert_ne!(server.get("source", json!({ "place": place })).status, 200);
    }
    assert_eq!(scratch.names("secret.pak"), ["secret.txt"]);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_root() {
    let scratch = scratch_with_packs();
    scratch.write("root/id1/autoexec.cfg", "");
    for (link, target) in [
        ("linked.pak", "secret.pak"),
        ("id1/pak0.pak", "secret.pak"),
        ("id1/loose.txt", "private/secret.txt"),
        ("elsewhere", "private"),
        ("dangling.pak", "not-yet.pak"),
    ] {
        std::os::unix::fs::symlink(scratch.path(target), scratch.path("root").join(link)).unwrap();
    }
    let server = Server::start(&scratch, "root");
    for path in ["linked.pak", "elsewhere"] {
        server.get("source", json!({ "place": { "path": path } })).is(403, "leads out");
    }
    assert!(!server.get("disk", json!({ "path": "" })).ok().text().contains("linked.pak"));
    let game = json!({ "engine": "quake", "mods": ["elsewhere"] });
    for place in [json!({ "path": "" }), json!({ "path": "", "game": game })] {
        let search =
            json!({ "place": place, "report": "search", "pattern": "classified", "regex": false });
        assert!(!server.get("report", search).text().contains("classified"));
        assert!(
            !server
                .get("rows", json!({ "place": place, "filter": { "text": "." } }))
                .text()
                .contains("secret.txt")
        );
    }
    for path in ["linked.pak", "elsewhere/new.pak", "dangling.pak"] {
        assert_ne!(
            server.post_to("save", "a.pak", json!({ "path": path, "overwrite": true })).status,
            200
        );
    }
    assert!(!scratch.path("not-yet.pak").exists() && !scratch.path("private/new.pak").exists());
    assert_eq!(scratch.names("secret.pak"), ["secret.txt"]);
}

#[test]
fn read_only_refuses_every_change() {
    let scratch = scratch_with_packs();
    let (server, before) = (Server::start(&scratch, "root --read-only"), scratch.files("root"));
    server.add("a.pak", "b.txt", b"b").is(403, "--read-only");
    server.post_to("edit", "new.pak", json!({ "action": "create" })).is(403, "--read-only");
    server.post_to("save", "a.pak", json!({ "path": "copy.pak" })).is(403, "--read-only");
    assert_eq!(scratch.files("root"), before);
}

#[test]
fn an_upload_is_held_to_the_limit_and_to_its_stated_size() {
    let scratch = scratch_with_packs();
    let server = Server::start(&scratch, "root --max-upload 1K");
    server.add("a.pak", "large", &[0; 1025]).is(413, "--max-upload");
    for sent in [&b"12"[..], b"1234"] {
        server
            .stage("a.pak", json!({ "type": "replace", "index": 0, "size": 3 }), sent)
            .is(422, "stated size");
    }
    server.add("a.pak", "fits", &[0; 1024]).ok();
    assert_eq!(server.summary("a.pak")["changes"].as_array().unwrap().len(), 1);
    #[cfg(unix)]
    assert!(scratch.files("tmp").is_empty(), "an upload has a name, and so can outlive the server");
}
