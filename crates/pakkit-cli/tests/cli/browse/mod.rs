//! The server behind `pakkit browse`, asked over plain HTTP. The page has its own tests.

mod client;
mod content;
mod editing;
mod guards;
mod shapes;

use crate::support::{PAKKIT, Run, Scratch, repository};

/// A scratch folder whose `root/a.pak` holds `a.txt`, with `secret.pak` beside the root.
fn scratch_with_packs() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("files/a.txt", "0123456789").write("private/secret.txt", "classified");
    scratch.write("root/readme.txt", "hello");
    scratch.run("create root/a.pak files").ok();
    scratch.run("create secret.pak private").ok();
    scratch
}

#[test]
fn a_source_that_cannot_be_opened_ends_the_command() {
    let scratch = Scratch::new();
    scratch.write("cut.wad", b"PWAD\x09\0\0\0\x0c\0\0\0");
    scratch.run("browse missing.pak --no-open").exits(2).says("missing.pak");
    scratch.run("browse cut.wad --no-open").exits(2).says("cut short");
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    Scratch::new().run(&format!("browse --no-open --port {port}")).exits(2).says("--port");
}

#[test]
#[ignore = "needs Chromium, Node and `npm ci` in crates/pakkit-web"]
fn the_page_works_in_a_browser() {
    let mut npm = std::process::Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let folder = repository().join("crates/pakkit-web");
    Run::of(npm.arg("test").current_dir(folder).env("PAKKIT", PAKKIT)).ok();
}
