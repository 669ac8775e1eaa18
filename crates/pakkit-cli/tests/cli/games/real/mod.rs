//! Seeded random games, put to the real engines and to pakkit.

mod doom;
mod godot;
mod quake;
mod servers;

use std::os::unix::fs::MetadataExt;

use pakkit::game::{Engine, Game, Host, Launch};

use crate::support::{Run, Scratch};

/// In no passwd file, so that the Quake engines believe `HOME`. Yamagi refuses to run as root.
const USER: &str = "54321";

/// The output of an engine that runs in a network namespace of its own, at home in `scratch`.
fn run_engine(scratch: &Scratch, command_line: &str) -> String {
    std::fs::create_dir_all(scratch.path(".local/share")).unwrap();
    let is_root = std::fs::metadata("/proc/self").unwrap().uid() == 0;
    let switches = if is_root { ["--setuid", "--setgid"] } else { ["--map-user", "--map-group"] };
    if is_root {
        scratch.tool("chown", ["-R", &format!("{USER}:{USER}"), "."]).ok();
    }
    let mut command = scratch.command("timeout");
    command.args(["--signal=KILL", "120", "unshare", "-n"]);
    command.args(switches.map(|switch| format!("{switch}={USER}")));
    command
        .args(command_line.split_whitespace())
        .env_clear()
        .env("PATH", "/usr/games:/usr/bin:/bin");
    command.envs([("HOME", scratch.path("")), ("TMPDIR", scratch.path(""))]);
    command.envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")]);
    command.envs([("SDL_RENDER_DRIVER", "software"), ("SDL_VIDEO_DUMMY_SAVE_FRAMES", "1")]);
    let run = Run::of(&mut command);
    run.text() + &run.stderr
}

fn launch(engine: &str) -> Launch {
    Launch::new(Engine::by_id(engine).unwrap()).host(Host::Linux)
}

/// Each number that follows `word` in a text, once.
fn marks(text: &str, word: &str) -> Vec<usize> {
    let mut marks = Vec::new();
    for rest in text.split(word).skip(1) {
        let mark = rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok());
        marks.extend(mark.filter(|mark| !marks.contains(mark)));
    }
    marks
}

/// Counts the answers that agree, to show that the games were worth asking about.
#[derive(Default)]
struct Tally {
    answers: usize,
    contested: usize,
}

impl Tally {
    /// `log` has `ASK` before each reply and after the last, and each copy holds `COPY_n`.
    fn compare(&mut self, game: &Game, names: &[&str], log: &str, seed: u64) {
        let replies: Vec<&str> = log.split("ASK").skip(1).collect();
        assert_eq!(replies.len(), names.len() + 1, "seed {seed}:\n{log}");
        for (name, reply) in names.iter().zip(replies) {
            let found = game.which(name);
            let copies = found.winner.iter().chain(&found.undecided);
            let texts = copies.map(|copy| copy.archive.read(copy.index).unwrap());
            let ours = marks(&String::from_utf8(texts.flatten().collect()).unwrap(), "COPY_");
            let agrees =
                marks(reply, "COPY_").first().map_or(ours.is_empty(), |it| ours.contains(it));
            assert!(agrees, "seed {seed}: {name}: {reply:?} but {ours:?}: {}\n{log}", found.reason);
            self.answers += 1;
            self.contested += usize::from(found.winner.is_some() && !found.hidden.is_empty());
        }
    }

    fn finish(self, engine: &str) {
        let Self { answers, contested } = self;
        println!("{engine}: {answers} answers agree, {contested} of them among several copies");
        assert!(contested * 4 > answers, "the games are too tame to show anything");
    }
}

/// Makes files whose copies each have a number of their own.
struct Copies {
    rng: fastrand::Rng,
    count: usize,
}

impl Copies {
    fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), count: 0 }
    }

    fn next_mark(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Up to `most` scripts, whose names may repeat.
    fn scripts(&mut self, names: &[&'static str], most: usize) -> Vec<(&'static [u8], String)> {
        let count = self.rng.usize(..=most);
        let script = |_| {
            let name = names[self.rng.usize(..names.len())];
            (name.as_bytes(), format!("echo COPY_{}\n", self.next_mark()))
        };
        (0..count).map(script).collect()
    }

    fn write_loose(&mut self, scratch: &Scratch, folder: &str, names: &[&'static str]) {
        scratch.write(format!("{folder}/readme.txt"), "");
        for (name, text) in self.scripts(names, 3) {
            scratch.write(format!("{folder}/{}", str::from_utf8(name).unwrap()), text);
        }
    }
}
