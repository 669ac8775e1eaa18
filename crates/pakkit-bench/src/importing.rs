//! Importing art, beside deutex and Pillow.

use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::bench::{Bench, remove, run};
use crate::tools::FREEDOOM;
use crate::workloads;

pub fn run_all(bench: &mut Bench) -> Result<()> {
    lumps(bench)?;
    textures(bench)
}

/// Both build from the files that deutex extracts.
fn lumps(bench: &mut Bench) -> Result<()> {
    fs::create_dir(bench.path("art"))?;
    fs::copy(FREEDOOM, bench.path("art/doom2.wad")).context("install freedoom")?;
    let deutex = "(cd art) /usr/games/deutex -v0 -doom2 . -sprites -flats -sounds";
    run(&mut bench.line(&format!("{deutex} -xtract doom2.wad")))?;
    bench.race(
        "Import Freedoom 2's sprites, flats and sounds",
        "(cd art) pakkit import ../out/a.wad sprites flats sounds --palette doom2.wad",
        &[("deutex", format!("{deutex} -build wadinfo.txt ../out/a.wad"))],
        Some(0.3),
    )?;
    remove(&bench.path("art"));
    Ok(())
}

fn textures(bench: &mut Bench) -> Result<()> {
    workloads::prepare(bench, "real")?;
    run(&mut bench.line("peer pillow-prepare real true-colour"))?;
    let import = "pakkit import out/a.wad true-colour --format wad3";
    let theirs = [("Pillow", "peer pillow-quantize true-colour".into())];
    bench.race("Import 1,000 true-colour textures to WAD3", import, &theirs, Some(0.3))?;

    bench.make_room(0)?;
    run(&mut bench.line(import))?;
    run(&mut bench.line("pakkit export out/a.wad -o out/ours"))?;
    let errors =
        bench.line("peer pillow-compare true-colour out/ours").stdout(Stdio::piped()).output()?;
    eprint!("{}", String::from_utf8_lossy(&errors.stdout));
    ensure!(errors.status.success(), "our palettes are worse than Pillow's");
    remove(&bench.path("true-colour"));
    Ok(())
}
