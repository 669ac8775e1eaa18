//! Time and memory of every command at ten times the usual entries, bytes, maps and pictures.

use std::fs;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::bench::{Bench, Row, Trial, Unit, remove, run as run_command};
use crate::workloads::{generate, generate_maps, generate_textures};

const TIME_TARGET: f64 = 12.0;
const MEMORY_TARGET: f64 = 200e6;
const FOLDERS: [&str; 2] = ["usual", "tenfold"];

/// A name, and a command line in which `{}` stands for the size's own folder.
type Command = (&'static str, &'static str);

/// The folder holds `files`, and `game/id1/pak0.pak` made of them.
const ON_PACKS: &[Command] = &[
    ("identify", "identify {}/game/id1/pak0.pak"),
    ("list", "list {}/game/id1/pak0.pak --json"),
    ("cat", "cat {}/game/id1/pak0.pak d0000/f000000.bin"),
    ("extract", "extract {}/game/id1/pak0.pak -o out"),
    ("create", "create out/x.pkit {}/files --store"),
    ("create --update", "create {}/again.zip {}/files --update"),
    ("convert", "convert {}/game/id1/pak0.pak out/x.zip --store"),
    ("embed", "embed program {}/game/id1/pak0.pak -o out/game"),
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
    ("list --recursive", "list {}/game --recursive"),
    ("identify --recursive", "identify {}/game --recursive"),
    ("verify --recursive", "verify {}/game --recursive"),
    ("extract --recursive", "extract {}/game/id1/pak0.pak --recursive -o out"),
];

const ON_MAPS: &[Command] = &[
    ("needs", "needs {} --engine quake"),
    ("bundle", "bundle {} --engine quake -o out/x.pak"),
    ("lint", "lint {} --engine quake"),
];

const ON_PICTURES: &[Command] = &[("import", "import out/x.wad {} --format wad3")];

/// These write as much as they read, which on tmpfs takes memory.
const WRITERS: [&str; 7] = ["extract", "create", "convert", "embed", "add", "rename", "remove"];

pub fn run(bench: &mut Bench) -> Result<()> {
    fs::write(bench.path("tiny.cfg"), "echo hello\n")?;
    fs::copy("/bin/true", bench.path("program"))?;

    prepare_packs(bench, [(100_000, 64..=256), (1_000_000, 64..=256)])?;
    let (name, ours) = compare(bench, "1,000,000 entries", ON_PACKS)?;
    bench.record(Row {
        job: format!("Peak memory at 1,000,000 entries, in `{name}`"),
        ours,
        against: "the target".into(),
        theirs: MEMORY_TARGET,
        target: Some(1.0),
        unit: Unit::Bytes,
    });
    // A PAK must stay under 2 GiB, which sets the sizes.
    prepare_packs(bench, [(200, 1_000_000..=1_000_000), (200, 10_000_000..=10_000_000)])?;
    compare(bench, "2 GB", ON_PACKS)?;

    for (folder, count) in FOLDERS.into_iter().zip([1000, 10_000]) {
        generate_maps(&bench.path(folder).join("id1"), count)?;
    }
    compare(bench, "10,000 maps with 100,000 sounds", ON_MAPS)?;
    for (folder, count) in FOLDERS.into_iter().zip([1000, 10_000]) {
        generate_textures(&bench.path(folder), count)?;
    }
    compare(bench, "10,000 textures", ON_PICTURES).map(drop)
}

fn prepare_packs(bench: &Bench, sizes: [(usize, RangeInclusive<usize>); 2]) -> Result<()> {
    for (folder, (count, bytes)) in FOLDERS.into_iter().zip(sizes) {
        generate(&bench.path(folder).join("files"), count, bytes, 1)?;
        fs::create_dir_all(bench.path(folder).join("game/id1"))?;
        for pack in ["game/id1/pak0.pak", "edit.pak", "again.zip"] {
            run_command(&mut bench.line(&format!("pakkit create {folder}/{pack} {folder}/files")))?;
        }
    }
    Ok(())
}

/// Runs each command on both folders and removes them. Gives the hungriest command and its peak.
fn compare(bench: &mut Bench, label: &str, commands: &[Command]) -> Result<(&'static str, f64)> {
    let mut hungriest = ("", 0.0);
    for &(name, line) in commands {
        let mut peaks = [0.0; 2];
        let is_writer = WRITERS.iter().any(|writer| name.starts_with(writer));
        let room = if is_writer { 5 << 30 } else { 500 << 20 };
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
            Some(TIME_TARGET),
        );
        if peaks[1] > hungriest.1 {
            hungriest = (name, peaks[1]);
        }
    }
    FOLDERS.iter().chain(&["out"]).for_each(|folder| remove(&bench.path(folder)));
    Ok(hungriest)
}
