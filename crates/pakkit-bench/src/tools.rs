//! The conflicts report, asset export and the page's first screen.

use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result};
use pakkit::{Draft, Format, Job, Source};

use crate::bench::{Bench, Trial, pakkit, remove, repository};

pub const FREEDOOM: &str = "/usr/share/games/doom/freedoom2.wad";

/// Writes a pack whose entries have these numbers in their names.
fn write_pack(bench: &Bench, name: &str, numbers: impl Iterator<Item = usize>) -> Result<()> {
    let path = bench.path(name);
    fs::create_dir_all(path.parent().context("no folder")?)?;
    let mut draft = Draft::new(Format::for_path(&path)?);
    for number in numbers {
        draft.add(
            format!("d{:04}/f{number:06}.cfg", number / 100),
            Source::from_bytes(format!("echo {name} {number}")),
        );
    }
    draft.plan().save_as(path, &Job::new())?;
    Ok(())
}

pub fn conflicts(bench: &mut Bench) -> Result<()> {
    // Each pack overrides a fifth of the one before it.
    for packs in [20, 200] {
        (0..packs).try_for_each(|pack| {
            write_pack(
                bench,
                &format!("game{packs}/baseq3/pak{pack:03}.pk3"),
                pack * 800..pack * 800 + 1000,
            )
        })?;
    }
    let trial = |line: &'static str| -> Trial { Box::new(|| Ok(bench.time_and_memory(line)?.0)) };
    let times = bench.medians(vec![
        trial("pakkit conflicts game200 --engine ioquake3"),
        trial("pakkit conflicts game20 --engine ioquake3"),
    ])?;
    bench.time(
        "`conflicts`, 200 packs with 200,000 entries",
        times[0],
        "20 with 20,000",
        times[1],
        Some(12.0),
    );
    ["game20", "game200"].iter().for_each(|folder| remove(&bench.path(folder)));
    Ok(())
}

pub fn export(bench: &mut Bench) -> Result<()> {
    fs::create_dir(bench.path("iwad"))?;
    fs::copy(FREEDOOM, bench.path("iwad/doom2.wad")).context("install freedoom")?;
    let theirs =
        "/usr/games/deutex -v0 -doom2 iwad -dir out -sprites -flats -sounds -xtract iwad/doom2.wad";
    let ours = "pakkit export iwad/doom2.wad sprites/ flats/ /DS* -o out";
    bench.race(
        "Export Freedoom 2's sprites, flats and sounds",
        ours,
        &[("deutex", theirs.into())],
        Some(0.5),
    )
}

pub fn page(bench: &mut Bench) -> Result<()> {
    write_pack(bench, "page/large.pak", 0..100_000)?;
    write_pack(bench, "page/small.pak", 0..1000)?;
    let trial = |pack: &'static str| -> Trial {
        let bench = &*bench;
        Box::new(move || {
            let script = repository().join("crates/pakkit-web/tests/first-screen.js");
            let output = bench
                .command("node")
                .arg(script)
                .arg(pakkit())
                .arg(bench.path(pack))
                .stdout(Stdio::piped())
                .stderr(Stdio::inherit())
                .output()?;
            Ok(String::from_utf8(output.stdout)?.trim().parse::<f64>()? / 1000.0)
        })
    };
    let times = bench.medians(vec![trial("page/large.pak"), trial("page/small.pak")])?;
    bench.time(
        "The page's first screen, 100,000 entries",
        times[0],
        "1,000 entries",
        times[1],
        Some(1.5),
    );
    Ok(())
}
