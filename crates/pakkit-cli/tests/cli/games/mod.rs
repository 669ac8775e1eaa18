//! Games as their engines see them: `order`, `which`, `conflicts`, `lint` and the game flags.

mod doom;
mod doom_ports;
mod godot;
mod goldsrc;
mod gzdoom;
mod lint;
mod patches;
mod quake;
mod quake_ports;
#[cfg(target_os = "linux")]
mod real;
mod reports;
mod source;
mod starbound;
mod xash3d;

use serde_json::Value;

use crate::support::{Run, Scratch, by_hand};

/// A game in the folder `g` of a scratch folder, and the flags that it is started with.
struct Install {
    scratch: Scratch,
    flags: String,
}

impl Install {
    /// The host is named so that the answers are the same on every system.
    fn new(engine: &str) -> Self {
        Self { scratch: Scratch::new(), flags: format!("g --engine {engine} --host linux") }
    }

    /// Starts the game with more flags from now on.
    fn add_flags(&mut self, flags: &str) -> &Self {
        self.flags += &format!(" {flags}");
        self
    }

    fn on_windows(&mut self) -> &Self {
        self.flags = self.flags.replace("--host linux", "--host windows");
        self
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.scratch.write(format!("g/{path}"), contents);
        self
    }

    /// Writes a PAK or, for any other extension, a ZIP.
    fn pack_of(&self, path: &str, entries: &[(&str, &str)]) -> &Self {
        let entries: Vec<_> = entries.iter().map(|(name, text)| (name.as_bytes(), *text)).collect();
        let is_pak = path.to_ascii_lowercase().ends_with(".pak");
        self.write(path, if is_pak { by_hand::pak(&entries) } else { by_hand::zip(&entries) })
    }

    /// Writes packs that each have `sub/t.cfg`, with the pack's own path in it.
    fn packs(&self, paths: &str) -> &Self {
        paths.split(' ').fold(self, |game, path| game.pack_of(path, &[("sub/t.cfg", path)]))
    }

    /// Writes `sub/t.cfg` loose in each folder.
    fn loose(&self, folders: &str) -> &Self {
        folders
            .split(' ')
            .fold(self, |game, folder| game.write(&format!("{folder}/sub/t.cfg"), folder))
    }

    /// Has pakkit pack files in `format`.
    fn create(&self, path: &str, format: &str, files: &[(&str, &str)]) -> &Self {
        let folder = format!("files/{path}");
        for (name, text) in files {
            self.scratch.write(format!("{folder}/{name}"), text);
        }
        std::fs::create_dir_all(self.scratch.path("g").join(path).parent().unwrap()).unwrap();
        self.scratch.run(&format!("create g/{path} {folder} --format {format}")).ok();
        self
    }

    fn run(&self, command: &str, rest: &str) -> Run {
        self.scratch.run(&format!("{command} {} {rest}", self.flags))
    }

    fn which(&self, path: &str) -> Value {
        self.run("which", &format!("{path} --json")).json()
    }

    /// The sources that have `path`, the winner first, separated by spaces.
    fn copies(&self, path: &str) -> String {
        let found = self.which(path);
        let winner = found["winner"]["source"].as_str().unwrap_or("none");
        format!("{winner} {}", column(&found["hidden"], "source")).trim().into()
    }

    /// The sources of the copies that all apply, in order.
    fn applied(&self, path: &str) -> String {
        column(&self.which(path)["applied"], "source")
    }

    fn conflicting_paths(&self) -> String {
        column(&self.run("conflicts", "--json").json()["conflicts"], "path")
    }

    fn cat(&self, path: &str) -> String {
        self.run("cat", path).ok().text()
    }

    fn layers(&self) -> String {
        column(&self.run("order", "--json").json()["layers"], "source")
    }

    /// Why `order` says that a source is not loaded.
    #[track_caller]
    fn why_skipped(&self, source: &str) -> String {
        let order = self.run("order", "--json").json();
        let skipped = order["skipped"].as_array().unwrap().iter().find(|it| it["source"] == source);
        skipped.unwrap_or_else(|| panic!("{source} in {order:#}"))["reason"]
            .as_str()
            .unwrap()
            .into()
    }

    fn findings(&self) -> Vec<String> {
        findings(&self.run("lint", "--json"))
    }
}

/// One field of each object, separated by spaces.
fn column(list: &Value, field: &str) -> String {
    let cells = list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap());
    cells.collect::<Vec<_>>().join(" ")
}

/// Each finding as `severity rule source`.
fn findings(run: &Run) -> Vec<String> {
    let line =
        |it: &Value| ["severity", "rule", "source"].map(|key| it[key].as_str().unwrap()).join(" ");
    run.json()["findings"].as_array().unwrap().iter().map(line).collect()
}

/// A PAK of `count` empty entries.
fn crowded_pak(count: usize) -> Vec<u8> {
    let names: Vec<String> = (0..count).map(|number| format!("maps/{number}")).collect();
    by_hand::pak(&names.iter().map(|name| (name.as_bytes(), "")).collect::<Vec<_>>())
}
