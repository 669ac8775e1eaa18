//! Following the references of OpenArena's maps, beside merely inflating them.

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
