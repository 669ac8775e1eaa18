//! How entries are sent.

use serde_json::json;

use super::client::{Answer, Server};
use super::scratch_with_packs;
use crate::support::Scratch;

#[test]
fn nothing_from_a_pack_is_sent_as_a_page() {
    let scratch = Scratch::new();
    scratch.write("a.html", "<!doctype html><script></script>").write("b.svg", "<svg></svg>");
    let server = Server::start(&scratch, "");
    for index in 0..2 {
        let head = server.get("content", json!({ "place": {}, "index": index })).ok().head;
        for header in
            ["type: application/octet-stream", "attachment;", "nosniff", "policy: sandbox"]
        {
            assert!(head.contains(header), "no {header} in {head}");
        }
    }
}

#[test]
fn a_range_of_a_compressed_entry_is_sent() {
    let scratch = scratch_with_packs();
    scratch.write("files/a.txt", "0123456789".repeat(99)).run("create root/a.zip files").ok();
    let server = Server::start(&scratch, "root");
    let path = server.path("content", &json!({ "place": { "path": "a.zip" }, "index": 0 }));
    for (range, expected) in [("0-2", "012"), ("13-15", "345"), ("-2", "89")] {
        let headers = [server.own_headers(), vec![format!("Range: bytes={range}")]].concat();
        assert_eq!(
            Answer::read(server.begin("GET", &path, &headers, 0)).is(206, "").text(),
            expected
        );
    }
}

#[test]
fn positions_that_do_not_exist_are_errors() {
    let scratch = scratch_with_packs();
    let (server, place) = (Server::start(&scratch, "root"), json!({ "path": "a.pak" }));
    server.get("content", json!({ "place": place, "index": 1 })).is(404, "#1");
    server.get("rows", json!({ "place": place, "offset": usize::MAX })).is(200, r#""rows":[]"#);
    server.stage("a.pak", json!({ "type": "rename", "index": 1, "name": "x" }), b"").is(404, "#1");
    let selection = json!({ "filter": {}, "rows": [1] });
    server.post_to("zip", "a.pak", json!({ "selection": selection })).is(422, "choose");
    server.get("rows", json!({ "place": 7 })).is(422, "not understood");
}

#[cfg(target_os = "linux")]
#[test]
fn a_gigabyte_is_previewed_and_downloaded_in_little_memory() {
    const SIZE: u32 = 1 << 30;
    use std::os::unix::fs::FileExt;
    let scratch = Scratch::new();
    let words = |words: [u32; 2]| words.map(u32::to_le_bytes).concat();
    let sparse = std::fs::File::create(scratch.path("huge.wad")).unwrap();
    sparse.write_all_at(&[b"PWAD", &words([1, 12 + SIZE])[..]].concat(), 0).unwrap();
    let directory = [&words([12, SIZE])[..], b"HUGE\0\0\0\0"].concat();
    sparse.write_all_at(&directory, u64::from(12 + SIZE)).unwrap();

    let (server, place) = (Server::start(&scratch, "huge.wad"), json!({ "path": "huge.wad" }));
    let entry = server.get("entry", json!({ "place": place, "entry": "HUGE" })).ok().json();
    assert_eq!(entry["preview"]["type"], "bytes");
    let path = server.path("content", &json!({ "place": place, "index": 0 }));
    let mut download = server.begin("GET", &path, &server.own_headers(), 0);
    assert!(std::io::copy(&mut download, &mut std::io::sink()).unwrap() > SIZE.into());

    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    assert!(peak.unwrap().parse::<u32>().unwrap() < 100 << 10, "{status}");
}
