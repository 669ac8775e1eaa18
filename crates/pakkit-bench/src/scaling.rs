//! Time and memory of every command at ten times the usual entries, and ten times the bytes.

use std::fs;

use anyhow::Result;

use crate::bench::{Bench, Trial, Unit, remove, run as run_command};
use crate::workloads::generate;

const TARGET: f64 = 12.0;

/// `{}` stands for the size's own folder, which holds `files`, and `game/id1/pak0.pak` made of them.
const COMMANDS: [(&str, &str); 18] = [
    ("identify", "identify {}/game/id1/pak0.pak"),
    ("list", "list {}/game/id1/pak0.pak --json"),
    ("cat", "cat {}/game/id1/pak0.pak d0000/f000000.bin"),
    ("extract", "extract {}/game/id1/pak0.pak -o out"),
    ("create", "create out/x.pkit {}/files --store"),
    ("convert", "convert {}/game/id1/pak0.pak out/x.zip --store"),
    ("verify", "verify {}/game/id1/pak0.pak"),
    ("add", "add {}/edit.pak tiny.cfg"),
    ("rename", "rename {}/edit.pak #0 first.bin"),
    ("remove", "remove {}/edit.pak #1"),
    ("diff", "diff {}/game/id1/pak0.pak {}/edit.pak"),
    ("grep", "grep nowhere-to-be-found {}/game/id1/pak0.pak"),
    ("order", "order {}/game --engine darkplaces"),
    ("which", "which {}/game d0000/f000000.bin --engine darkplaces"),
    ("conflicts", "conflicts {}/game --engine darkplaces"),
    ("lint", "lint {}/game --engine darkplaces"),
    ("show", "show {}/edit.pak tiny.cfg"),
    ("export", "export {}/edit.pak -o out"),
];

/// These write as much as they read, which on tmpfs takes memory.
const WRITERS: [&str; 6] = ["extract", "create", "convert", "add", "rename", "remove"];

pub fn run(bench: &mut Bench) -> Result<()> {
    fs::write(bench.path("tiny.cfg"), "echo hello\n")?;
    // A PAK must stay under 2 GiB, which sets the sizes.
    compare(bench, "1,000,000 entries", [(100_000, 64..=256), (1_000_000, 64..=256)])?;
    compare(bench, "2 GB", [(200, 1_000_000..=1_000_000), (200, 10_000_000..=10_000_000)])
}

fn compare(
    bench: &mut Bench,
    label: &str,
    sizes: [(usize, std::ops::RangeInclusive<usize>); 2],
) -> Result<()> {
    const FOLDERS: [&str; 2] = ["usual", "tenfold"];
    for (folder, (count, bytes)) in FOLDERS.into_iter().zip(sizes) {
        generate(&bench.path(folder).join("files"), count, bytes, 1)?;
        fs::create_dir_all(bench.path(folder).join("game/id1"))?;
        run_command(
            &mut bench.line(&format!("pakkit create {folder}/game/id1/pak0.pak {folder}/files")),
        )?;
        fs::copy(
            bench.path(folder).join("game/id1/pak0.pak"),
            bench.path(folder).join("edit.pak"),
        )?;
    }
    for (name, line) in COMMANDS {
        let mut peaks = [0.0; 2];
        let room = if WRITERS.contains(&name) { 5 << 30 } else { 500 << 20 };
        let sizes = FOLDERS.iter().zip([room / 10, room]);
        let trials = sizes.zip(&mut peaks).map(|((folder, room), peak)| -> Trial {
            let (bench, line) = (&*bench, format!("pakkit {}", line.replace("{}", folder)));
            Box::new(move || {
                bench.make_room(room)?;
                let (seconds, memory) = bench.time_and_memory(&line)?;
                *peak = memory;
                Ok(seconds)
            })
        });
        let times = bench.medians(trials.collect())?;
        let [usual, tenfold] = peaks.map(|peak| Unit::Bytes.show(peak));
        bench.time(
            format!("`{name}`, {label} (peak {tenfold})"),
            times[1],
            format!("a tenth (peak {usual})"),
            times[0],
            Some(TARGET),
        );
    }
    FOLDERS.iter().chain(&["out"]).for_each(|folder| remove(&bench.path(folder)));
    Ok(())
}
