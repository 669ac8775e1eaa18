//! Random games, put to the real DarkPlaces and ioquake3 servers and to pakkit.
//!
//! Every copy of a script echoes a number of its own, so an engine's log shows which it loaded.

use fastrand::Rng;

use crate::games::Install;

const GAMES: u64 = 60;
const SCRIPTS: [&str; 8] = [
    "a.cfg",
    "b.cfg",
    "sub/c.cfg",
    "sub/d.cfg",
    "sub/deep/e.cfg",
    "f_1.cfg",
    "sub/g.cfg",
    "autoexec.cfg",
];
const ODD_PACKS: [&str; 9] = ["_x", "z", "Zz", "A", "a-b", "a_b", "pak", "PAK12", "pak05"];

struct Builder {
    game: Install,
    rng: Rng,
    /// The source of each copy, by its number.
    sources: Vec<String>,
}

impl Builder {
    fn script(&mut self, source: &str) -> (String, String) {
        let name = self.rng.choice(SCRIPTS).unwrap();
        let name = match self.rng.u8(..12) {
            0 | 1 => name.to_uppercase(),
            2 => name.replace('/', "\\"),
            3 => format!("./{name}"),
            _ => name.into(),
        };
        self.sources.push(source.into());
        (name, format!("echo COPY_{}\n", self.sources.len() - 1))
    }

    fn loose(&mut self, folder: &str) {
        for _ in 0..self.rng.u8(..3) {
            let (name, text) = self.script(folder);
            self.game.write(&format!("{folder}/{name}"), text);
        }
    }

    fn pack(&mut self, path: &str) {
        if path.ends_with("dir") {
            return self.loose(path);
        }
        let count = self.rng.u8(..5);
        let scripts: Vec<_> = (0..count).map(|_| self.script(path)).collect();
        let mut entries: Vec<_> =
            scripts.iter().map(|(name, text)| (&name[..], &text[..])).collect();
        entries.push(("readme.txt", "so that no pack is empty"));
        self.game.pack_of(path, &entries);
    }

    fn folder(&mut self, folder: &str) {
        self.game.write(&format!("{folder}/default.cfg"), "\n");
        self.loose(folder);
        let numbers =
            (0..self.rng.choice([0, 3, 12]).unwrap()).map(|number| format!("pak{number}"));
        let odd = self.rng.choose_multiple(ODD_PACKS.map(String::from), 3);
        for stem in numbers.chain(odd).chain(["below/pak0".into()]) {
            let extensions = ["pk3", "pk3", "pk3", "pak", "pak", "PK3", "PAK", "pk3dir", "zip"];
            if let Some(extension) = extensions.get(self.rng.usize(..11)) {
                self.pack(&format!("{folder}/{stem}.{extension}"));
            }
        }
    }
}

/// Builds games on `base`, starts each with `command`, and compares every answer.
fn compare(engine: &str, base: &str, command: impl Fn(&[&str]) -> String) {
    let (mut answers, mut contested) = (0, 0);
    for seed in 0..GAMES {
        let mut rng = Rng::with_seed(seed);
        let mut mods = ["one", "two"];
        rng.shuffle(&mut mods);
        let mods = &mods[..rng.usize(..3)];
        let mut builder = Builder { game: Install::new(engine), rng, sources: Vec::new() };
        [base, "one", "two"].iter().for_each(|folder| builder.folder(folder));
        let Builder { mut game, sources, .. } = builder;
        game.add_flags(&format!("--base {base}"));
        mods.iter().for_each(|name| _ = game.add_flags(&format!("--mod {name}")));

        let upper = ["A.CFG", "SUB/C.CFG", "Sub/d.cfg"];
        let requests: Vec<&str> = SCRIPTS.into_iter().chain(upper).collect();
        let asks = requests.iter().map(|path| format!("echo ASK\nexec {path}\n"));
        game.write(&format!("{base}/ask.cfg"), asks.collect::<String>() + "echo ASK\n");
        let log = run_without_network(&game, &command(mods));
        let replies: Vec<&str> = log.split("ASK").skip(1).collect();
        assert_eq!(replies.len(), requests.len() + 1, "seed {seed}:\n{log}");

        for (path, reply) in requests.iter().zip(replies) {
            // DarkPlaces's `exec` looks a name up in any letter case, then asks for that spelling.
            let spelled =
                reply.split_once("execing ").and_then(|(_, rest)| rest.split_whitespace().next());
            let path = spelled.unwrap_or(path);
            let copy =
                reply.split_once("COPY_").and_then(|(_, rest)| rest.split_whitespace().next());
            let theirs = copy.map(|number| sources[number.parse::<usize>().unwrap()].as_str());
            let ours = game.which(path);
            assert_eq!(ours["winner"]["source"].as_str(), theirs, "seed {seed}: {ours:#}\n{log}");
            if let Some(number) = copy {
                assert_eq!(game.cat(path), format!("echo COPY_{number}\n"), "seed {seed}, {path}");
            }
            answers += 1;
            contested += usize::from(!ours["hidden"].as_array().unwrap().is_empty());
        }
    }
    println!("{engine}: {answers} answers agree, {contested} of them among several copies");
    assert!(contested * 3 > answers, "the games are too tame to show anything");
}

fn run_without_network(game: &Install, command: &str) -> String {
    let (root, script) =
        (game.scratch.path("g"), format!("ip link set lo up; exec {command} 2>&1"));
    let path = format!("{}:/usr/games:/usr/lib/ioquake3", std::env::var("PATH").unwrap());
    let mut timeout = game.scratch.command("timeout");
    timeout.args(["10", "unshare", "-n", "sh", "-c", &script]);
    crate::support::Run::of(timeout.env("R", &root).env("HOME", &root).env("PATH", path))
        .ok()
        .text()
}

#[test]
#[ignore = "needs darkplaces-server, and the right to make a network namespace"]
fn which_agrees_with_darkplaces() {
    compare("darkplaces", "id1", |mods| {
        let mods: String = mods.iter().map(|name| format!(" -game {name}")).collect();
        format!(
            "darkplaces-server -nohome -basedir $R{mods} -ip 127.0.0.1 +sv_public 0 \
             +net_address_ipv6 ::1 +exec ask.cfg +quit"
        )
    });
}

#[test]
#[ignore = "needs ioquake3-server, and the right to make a network namespace"]
fn which_agrees_with_ioquake3() {
    compare("ioquake3", "g", |mods| {
        let settings = mods.iter().rev().zip(["fs_game", "fs_basegame"]);
        let mods: String = settings.map(|(name, key)| format!(" +set {key} {name}")).collect();
        format!(
            "ioq3ded +set net_enabled 0 +set dedicated 1 +set fs_basepath $R +set fs_homepath $R \
             +set com_basegame g{mods} +exec ask.cfg +quit"
        )
    });
}
