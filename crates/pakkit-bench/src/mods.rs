//! `conflicts` on ten times the mods, for the engines whose rules cost the most.

use std::fs;

use anyhow::Result;
use pakkit::{Draft, Format, Job, Source};

use crate::bench::{Bench, Trial};

const ENTRIES: usize = 1000;

pub fn conflicts(bench: &mut Bench) -> Result<()> {
    compare(bench, "GZDoom", gzdoom)?;
    compare(bench, "Starbound with patches", starbound)
}

/// `build` makes a game of so many mods, and gives the arguments that name it.
fn compare(
    bench: &mut Bench,
    engine: &str,
    build: fn(&Bench, usize) -> Result<String>,
) -> Result<()> {
    let games = [build(bench, 200)?, build(bench, 20)?];
    let trials = games.iter().map(|game| -> Trial {
        let (bench, line) = (&*bench, format!("pakkit conflicts {game}"));
        Box::new(move || Ok(bench.time_and_memory(&line)?.0))
    });
    let times = bench.medians(trials.collect())?;
    let job = format!("`conflicts`, {engine}, 200 mods with 200,000 entries");
    bench.time(job, times[0], "20 with 20,000", times[1], Some(12.0));
    Ok(())
}

fn write(
    bench: &Bench,
    path: &str,
    format: &str,
    files: impl Iterator<Item = (String, String)>,
) -> Result<()> {
    let mut draft = Draft::new(Format::by_id(format)?);
    files.for_each(|(name, text)| draft.add(name, Source::from_bytes(text)));
    draft.plan().save_as(bench.path(path), &Job::new())?;
    Ok(())
}

/// Each mod overrides a fifth of the one before it.
fn gzdoom(bench: &Bench, mods: usize) -> Result<String> {
    let folder = format!("gzdoom{mods}");
    fs::create_dir_all(bench.path(&folder))?;
    fs::write(bench.path(&folder).join("doom2.wad"), b"IWAD\0\0\0\0\x0C\0\0\0")?;
    let mut arguments = format!("{folder}/doom2.wad --engine gzdoom");
    for own in 0..mods {
        let files = (own * 800..).take(ENTRIES).map(|number| {
            let kind = ["graphics", "flats", "sounds", "models"][number % 4];
            (format!("{kind}/x{number:06}.lmp"), format!("{own:03}"))
        });
        write(bench, &format!("{folder}/{own}.pk3"), "zip", files)?;
        arguments += &format!(" --mod {own}.pk3");
    }
    Ok(arguments)
}

/// Half of each mod is patches, for the files of the two mods before it.
fn starbound(bench: &Bench, mods: usize) -> Result<String> {
    let folder = format!("starbound{mods}");
    fs::create_dir_all(bench.path(&folder).join("mods"))?;
    for own in 0..mods {
        let (text, half) = (r#"{"price": 1, "tags": ["a", "b"]}"#, ENTRIES / 2);
        let items = (0..half).map(|number| (format!("items/{own}/{number}.item"), text.into()));
        let patches = (0..half).map(|number| {
            let target = (own + mods - 1 - number % 2) % mods;
            let patch = format!(r#"[{{"op": "replace", "path": "/price", "value": {own}}}]"#);
            (format!("items/{target}/{}.item.patch", number / 2), patch)
        });
        let metadata = ("_metadata".into(), format!(r#"{{"priority": {own}}}"#));
        let files = items.chain(patches).chain([metadata]);
        write(bench, &format!("{folder}/mods/{own}.pak"), "starbound-pak", files)?;
    }
    Ok(format!("{folder} --engine starbound"))
}
