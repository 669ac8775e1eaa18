//! The benchmark: every figure is a ratio to a peer in the same run. docs/speed.md has the method.

mod bench;
mod chart;
mod disks;
mod fronts;
mod game_packs;
mod importing;
mod mods;
mod open_arena;
mod packs;
mod rebuilding;
mod runtime;
mod scaling;
mod tools;
mod workloads;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use bench::Bench;

const TABLE_HEAD: &str =
    "| Job | pakkit | Against | Theirs | Ratio | Target |\n|---|---:|---|---:|---:|---|";

type Group = (&'static str, fn(&mut Bench) -> Result<()>);

const GROUPS: &[Group] = &[
    ("start", packs::start),
    ("stored", packs::stored),
    ("deflated", packs::deflated),
    ("rebuild", rebuilding::run_all),
    ("game-packs", game_packs::extract),
    ("disks", disks::extract),
    ("append", packs::append),
    ("runtime", runtime::run),
    ("mount", fronts::mount),
    ("python", fronts::python),
    ("bevy", fronts::bevy),
    ("conflicts", tools::conflicts),
    ("needs", open_arena::needs),
    ("grep", open_arena::grep),
    ("mods", mods::conflicts),
    ("export", tools::export),
    ("import", importing::run_all),
    ("page", tools::page),
    ("scaling", scaling::run),
];

/// Measures pakkit beside its peers, and prints Markdown tables
#[derive(Parser)]
struct Arguments {
    /// The groups of rows to measure [default: all]
    #[arg(value_parser = GROUPS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
    groups: Vec<String>,
    /// Interleaved rounds for each row
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// A folder on tmpfs with 16 GB free
    #[arg(long, default_value = "/dev/shm")]
    scratch: PathBuf,
    /// Also draw the rows that have a peer, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut bench = Bench::new(&arguments.scratch, arguments.rounds)?;
    for &(name, run) in GROUPS {
        if arguments.groups.is_empty() || arguments.groups.iter().any(|group| group == name) {
            println!("\n### `{name}`\n\n{TABLE_HEAD}");
            run(&mut bench)?;
        }
    }
    arguments.chart.iter().try_for_each(|path| std::fs::write(path, chart::draw(bench.rows())))?;
    Ok(())
}
