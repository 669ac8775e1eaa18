//! Following references and searching in all of OpenArena, beside merely inflating it.

use anyhow::{Result, ensure};
use pakkit::game::{Engine, Game, Launch};

use crate::bench::{Bench, Trial, run};

const GAME: &str = "/usr/share/games/openarena";

pub fn needs(bench: &mut Bench) -> Result<()> {
    let game = Game::open(GAME, &Launch::new(Engine::by_id("ioquake3")?).base("baseoa"))?;
    let mut packs = std::collections::BTreeMap::<String, Vec<String>>::new();
    let names =
        game.merged().entries().iter().map(|entry| entry.name().to_string()).collect::<Vec<_>>();
    for name in names.into_iter().filter(|name| name.ends_with(".bsp")) {
        let winner = game.which(&name).winner.map(|winner| winner.source).unwrap_or_default();
        packs.entry(winner).or_default().push(name);
    }
    let count: usize = packs.values().map(Vec::len).sum();
    ensure!(count > 0, "install openarena and openarena-088-data");
    let line = format!("pakkit needs {GAME} *.bsp --engine ioquake3 --base baseoa");
    let unzip = |(pack, maps): (&String, &Vec<String>)| {
        run(bench.command("unzip").arg("-p").arg(format!("{GAME}/{pack}")).args(maps))
    };
    let ours: Trial = Box::new(|| Ok(bench.time_and_memory(&line)?.0));
    let times = bench.medians(vec![ours, Box::new(|| packs.iter().map(unzip).sum())])?;
    bench.time(
        format!("`needs` of OpenArena's {count} maps"),
        times[0],
        "unzip -p",
        times[1],
        Some(0.6),
    );
    Ok(())
}

pub fn grep(bench: &mut Bench) -> Result<()> {
    const WORD: &str = "railgun";
    let line = format!("pakkit grep {WORD} {GAME}/baseoa --follow-links");
    // Counting makes grep read to the end.
    let pipeline = format!("unzip -p '{GAME}/baseoa/*.pk3' 2>/dev/null | grep -ac {WORD}");
    let ours: Trial = Box::new(|| Ok(bench.time_and_memory(&line)?.0));
    let theirs = Box::new(|| run(bench.command("sh").args(["-c", &pipeline])));
    let times = bench.medians(vec![ours, theirs])?;
    bench.time("`grep` a word in OpenArena", times[0], "unzip -p into grep", times[1], Some(0.1));
    Ok(())
}
