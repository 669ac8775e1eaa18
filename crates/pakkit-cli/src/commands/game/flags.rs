//! The flags that say how a game is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use pakkit::game::{Engine, Game, Host, Launch, Setting};

use crate::context::Context;
use crate::output::{self, Failure};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "How the game is started")]
pub struct GameFlags {
    #[arg(long, value_name = "ID", value_parser = Engine::by_id, help = engine_list())]
    engine: Option<Engine>,
    /// A mod's folder or file (repeatable, in load order)
    #[arg(long = "mod", value_name = "NAME")]
    mods: Vec<PathBuf>,
    /// A standalone game's base folder, in place of the engine's own
    #[arg(long, value_name = "NAME")]
    base: Option<PathBuf>,
    /// The system that the game runs on, which decides if letter case matters [default: this one]
    #[arg(long, value_name = "SYSTEM", ignore_case = true)]
    host: Option<System>,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum System {
    Linux,
    Macos,
    Windows,
}

fn engine_list() -> String {
    let ids: Vec<&str> = Engine::all().map(Engine::id).collect();
    let (others, last) = ids.split_at(ids.len() - 1);
    format!("{} or {}", others.join(", "), last[0])
}

/// One flag for each setting that an engine declares, and the values that were given.
#[derive(Default, PartialEq)]
struct SettingFlags(Vec<(&'static str, OsString)>);

impl clap::Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Setting::all().map(|setting| {
            let engines: Vec<&str> = setting.engines().map(Engine::id).collect();
            let (action, note) = match setting.is_repeatable {
                true => (ArgAction::Append, " (repeatable)"),
                false => (ArgAction::Set, ""),
            };
            let help = format!("{}: {}{note}", engines.join(", "), setting.description);
            let flag = Arg::new(setting.id).long(setting.id).help(help);
            match setting.value_name {
                Some(name) => {
                    flag.value_name(name).action(action).value_parser(value_parser!(OsString))
                }
                None => flag.action(ArgAction::SetTrue),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Setting::all().filter(|it| it.value_name.is_some() || matches.get_flag(it.id));
        let values = given.flat_map(|setting| {
            matches
                .get_raw(setting.id)
                .into_iter()
                .flatten()
                .map(|value| (setting.id, value.into()))
        });
        Ok(Self(values.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

impl GameFlags {
    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    /// The settings for the game at `path`. Without `--engine`, the engine is guessed and named.
    pub fn launch(&self, path: &Path) -> Result<Launch, Failure> {
        let engine = match self.engine {
            Some(engine) => engine,
            None => Engine::guess(path).inspect(|engine| Self::note_guess(*engine))?,
        };
        self.launch_with(engine)
    }

    pub fn has_engine(&self) -> bool {
        self.engine.is_some()
    }

    pub fn note_guess(engine: Engine) {
        let (title, id) = (engine.title(), engine.id());
        output::note(format_args!("this looks like {title}, so assuming --engine {id}"));
    }

    pub fn launch_with(&self, engine: Engine) -> Result<Launch, Failure> {
        let mut launch = self.mods.iter().fold(Launch::new(engine), Launch::with_mod);
        launch = self.base.iter().fold(launch, Launch::base);
        for (id, value) in &self.settings.0 {
            launch = launch.set(id, value)?;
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
}
