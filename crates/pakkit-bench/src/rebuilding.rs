//! Rebuilding a pack after one file has changed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::bench::{Bench, Trial, remove, run, timed};
use crate::workloads;

const CHANGING: &str = "real/changing.cfg";
const UPDATE: &str = "pakkit create ours.pk3 real --update";

pub fn run_all(bench: &mut Bench) -> Result<()> {
    workloads::prepare(bench, "real")?;
    let times = bench.medians(vec![
        after_a_change(bench, UPDATE)?,
        after_a_change(bench, "(cd real) zip -qru ../theirs.pk3 .")?,
    ])?;
    bench.time("Rebuild a PK3 after one change, real", times[0], "zip -ru", times[1], Some(0.6));
    let watched = from_save_to_pack(bench)?;
    bench.time(
        "From a saved file to that PK3, `--watch`",
        watched,
        "`--update`",
        times[0],
        Some(1.5),
    );
    ["ours.pk3", "theirs.pk3", CHANGING].iter().for_each(|file| remove(&bench.path(file)));
    Ok(())
}

/// Builds once, and gives a trial that changes one file and builds again.
fn after_a_change<'a>(bench: &'a Bench, line: &'a str) -> Result<Trial<'a>> {
    run(&mut bench.line(line))?;
    Ok(Box::new(move || {
        // zip tells a change by the time, which it keeps in steps of two seconds.
        std::thread::sleep(std::time::Duration::from_millis(2100));
        change(bench)?;
        bench.trial(line)()
    }))
}

fn change(bench: &Bench) -> Result<()> {
    Ok(fs::write(bench.path(CHANGING), format!("{:?}", std::time::SystemTime::now()))?)
}

fn from_save_to_pack(bench: &Bench) -> Result<f64> {
    let mut command = bench.line("pakkit create ours.pk3 real --watch");
    let mut watcher = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut builds = BufReader::new(watcher.stdout.take().context("no pipe")?).lines();
    let mut next_build = move || Ok(builds.next().context("the watcher has ended")??);
    let times = next_build().and_then(|_| {
        bench.medians(vec![Box::new(|| {
            bench.make_room(600 << 20)?;
            timed(|| change(bench).and_then(|()| next_build()))
        })])
    });
    watcher.kill()?;
    watcher.wait()?;
    Ok(times?[0])
}
