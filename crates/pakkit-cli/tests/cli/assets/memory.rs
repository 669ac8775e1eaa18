//! Small files that stand for much, under a cap on memory.

#![cfg(target_os = "linux")]

use crate::support::{PAKKIT, Run, Scratch};

fn capped(scratch: &Scratch, megabytes: usize, line: &str) -> Run {
    let script = format!("ulimit -v {}; exec \"$0\" {line}", megabytes << 10);
    scratch.tool("bash", ["-c", &script, PAKKIT])
}

#[test]
fn a_save_of_nothing_but_nulls_is_refused_by_a_stated_limit() {
    let scratch = Scratch::new();
    let count = [0x8F, 0x80, 0x80, 0x00];
    scratch.write("a.player", [&b"SBVJ01\x01P\0\x06"[..], &count, &vec![1; 30 << 20]].concat());
    scratch.write("a.json", format!("[{}0]", "0,".repeat(2_000_000)));
    capped(&scratch, 1024, "show a.player").exits(2).says("limit of 2000000 values");
    capped(&scratch, 1024, "convert a.json b.player").exits(2).says("limit of 2000000 values");
}
