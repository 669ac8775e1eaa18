//! The flags that say how a game is started.

use std::path::{Path, PathBuf};

use pakkit::game::{Engine, Game, Host, Launch};

use crate::context::Context;
use crate::output::{self, Failure};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "How the game is started")]
pub struct GameFlags {
    /// quake, quake2, quake3, ioquake3, darkplaces, goldsrc, doom, source or starbound
    #[arg(long, value_name = "ID", value_parser = Engine::by_id)]
    engine: Option<Engine>,
    /// A mod's folder, or for doom a file (repeatable, in load order)
    #[arg(long = "mod", value_name = "NAME")]
    mods: Vec<PathBuf>,
    /// A standalone game's base folder, in place of id1 or baseq3
    #[arg(long, value_name = "NAME")]
    base: Option<PathBuf>,
    /// The system that the game runs on, which decides if letter case matters [default: this one]
    #[arg(long, value_name = "SYSTEM", ignore_case = true)]
    host: Option<System>,
    /// goldsrc: search the _addon folders, which the game does not by default
    #[arg(long)]
    addons: bool,
    /// source: search the game_hd paths
    #[arg(long, conflicts_with = "no_hd")]
    hd: bool,
    /// goldsrc: do not search the _hd folders
    #[arg(long)]
    no_hd: bool,
    /// goldsrc, source: search the _lv folders and game_lv paths
    #[arg(long)]
    low_violence: bool,
    /// goldsrc, source: the game's language, such as french
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// source: the folder that |appid_N| stands for (repeatable)
    #[arg(long = "app", value_name = "N=FOLDER", value_parser = parse_app)]
    apps: Vec<(u32, PathBuf)>,
    /// doom: follow the 1993 program, which does not merge sprites and flats
    #[arg(long)]
    vanilla: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum System {
    Linux,
    Macos,
    Windows,
}

fn parse_app(text: &str) -> Result<(u32, PathBuf), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(id, folder)| Some((id.parse().ok()?, folder.into())));
    parsed.ok_or("write it as the app's number, =, and its folder")
}

impl GameFlags {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// The settings for the game at `path`. Without `--engine`, the engine is guessed and named.
    pub fn launch(&self, path: &Path) -> Result<Launch, Failure> {
        let engine = match self.engine {
            Some(engine) => engine,
            None => Engine::guess(path).inspect(|engine| {
                let (title, id) = (engine.title(), engine.id());
                output::note(format_args!("this looks like {title}, so assuming --engine {id}"));
            })?,
        };
        self.refuse_flags_of_other_engines(engine)?;
        let mut launch = Launch::new(engine)
            .addons(self.addons)
            .low_violence(self.low_violence)
            .vanilla(self.vanilla);
        launch = self.mods.iter().fold(launch, Launch::with_mod);
        launch = self.base.iter().fold(launch, Launch::base);
        launch = self.language.as_deref().into_iter().fold(launch, Launch::language);
        launch = self.apps.iter().fold(launch, |launch, (id, folder)| launch.with_app(*id, folder));
        if self.hd || self.no_hd {
            launch = launch.hd(self.hd);
        }
        Ok(match self.host {
            Some(System::Linux) => launch.host(Host::Linux),
            Some(System::Macos) => launch.host(Host::MacOs),
            Some(System::Windows) => launch.host(Host::Windows),
            None => launch,
        })
    }

    pub fn open(&self, context: &Context, path: &Path) -> Result<Game, Failure> {
        Ok(Game::open_with(path, &self.launch(path)?, &context.opener(), &context.job())?)
    }

    fn refuse_flags_of_other_engines(&self, engine: Engine) -> Result<(), String> {
        let valve = &["goldsrc", "source"][..];
        let flags = [
            (self.addons, "--addons", &["goldsrc"][..]),
            (self.hd, "--hd", valve),
            (self.no_hd, "--no-hd", valve),
            (self.low_violence, "--low-violence", valve),
            (self.language.is_some(), "--language", valve),
            (!self.apps.is_empty(), "--app", &["source"]),
            (self.vanilla, "--vanilla", &["doom"]),
        ];
        let id = engine.id();
        match flags.iter().find(|(is_given, _, engines)| *is_given && !engines.contains(&id)) {
            Some((_, flag, engines)) => {
                Err(format!("{flag} is for {}, not for {id}; leave it out", engines.join(" and ")))
            }
            None => Ok(()),
        }
    }
}
