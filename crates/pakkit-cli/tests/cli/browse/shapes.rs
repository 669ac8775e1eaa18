//! The routes' replies, held to the shapes that the first release gave.

use std::collections::BTreeSet;

use serde_json::Value;

use super::client::Server;
use crate::contract::{shape, with_sample};
use crate::support::repository;

/// Each request in the golden file is followed by its status and the fields of its reply. A reply
/// may gain fields, but none may change or go. An upload is the four bytes `data`.
#[test]
fn the_routes_give_every_released_field() {
    let scratch = with_sample();
    scratch.write("sample/level.sok", "First\n\n#####\n#@$.#\n#####\n\nSolution\nR\n");
    let server = Server::start(&scratch, "sample --engine quake --mod moonlit");
    let golden = repository().join("crates/pakkit-cli/tests/golden/route-shapes.txt");
    let (mut request, mut fields, mut checked) = (String::new(), BTreeSet::new(), 0);
    for line in std::fs::read_to_string(golden).unwrap().lines() {
        if line.starts_with(' ') {
            // A list that was empty may hold something now.
            let items = line.strip_suffix(": list").map(|list| format!("{list}[]"));
            let is_filled =
                items.is_some_and(|items| fields.iter().any(|it: &String| it.starts_with(&items)));
            assert!(
                is_filled || fields.contains(&format!("{line}\n")),
                "{request} lacks{line}: {fields:#?}"
            );
            checked += 1;
            continue;
        }
        let [method, route, json] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { continue };
        let json: Value = serde_json::from_str(json).unwrap();
        let upload: &[u8] = if line.contains(r#""size":4"#) { b"data" } else { b"" };
        let answer = if method == "GET" {
            server.get(route, json)
        } else {
            server.post(route, json, upload)
        };
        (request, fields) =
            (line.into(), BTreeSet::from([format!("  status {}\n", answer.status)]));
        match serde_json::from_slice(&answer.body) {
            Ok(Value::Object(reply)) if reply.is_empty() => {}
            Ok(reply) => shape(&reply, "", &mut fields),
            Err(_) => {}
        }
        let media_type = answer.head.lines().find(|line| line.starts_with("content-type: "));
        fields.extend(media_type.map(|line| format!("  {line}\n")));
    }
    assert!(checked > 200);
}
