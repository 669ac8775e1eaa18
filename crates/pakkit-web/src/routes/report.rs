//! What the reading commands tell, with the JSON that they print.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use axum::Json;
use pakkit::compare::{Change, Diff, Hit, Search, Side};
use pakkit::game::Engine;
use pakkit::{Archive, Job, Name};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Scope;
use crate::base::{Place, Result, lock};
use crate::session::Session;
use crate::view::natural;

const MOST_HITS: usize = 2000;
const MOST_FAILURES: usize = 20;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    #[serde(flatten)]
    report: Report,
}

#[derive(Deserialize)]
#[serde(tag = "report", rename_all = "lowercase")]
enum Report {
    /// Which games a folder may hold.
    Engine,
    Order,
    Which {
        path: String,
    },
    Conflicts,
    Lint,
    Search {
        pattern: String,
        regex: bool,
    },
    /// From `other` to the place.
    Diff {
        other: Place,
    },
}

pub fn make(session: &Session, Request { scope, report }: Request) -> Result<Json<Value>> {
    let game = || session.game(&scope.place);
    Ok(Json(match report {
        Report::Engine => json!(guess(session, &scope.place)?),
        Report::Order => json!(game()?.order()),
        Report::Which { path } => json!(game()?.which(Name::unescape(path.as_bytes()))),
        Report::Conflicts => json!(game()?.conflicts(&session.job)),
        Report::Lint => json!(game()?.lint()),
        Report::Search { pattern, regex } => {
            let search =
                if regex { Search::new(&pattern) } else { Search::literal(&pattern, true) };
            json!(hits(&search?, &scope.view(session)?.archive, &session.job)?)
        }
        Report::Diff { other } => {
            let new = scope.view(session)?;
            let old = lock(&*session.fresh_workspace(&other)?).view();
            json!(differences(&Diff::between(&old.archive, &new.archive, &session.job)?))
        }
    }))
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Guess {
    /// The engine of the game in the folder, if that leaves no doubt.
    engine: Option<&'static str>,
    /// Each engine that fits, with the path of its game: the folder, or a file in it.
    games: Vec<(&'static str, String)>,
}

fn guess(session: &Session, folder: &Place) -> Result<Guess> {
    let real = session.root.existing(&folder.path)?;
    let items = real.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<String> =
        items.map(|item| folder.join(&item.file_name().as_encoded_bytes().into()).path).collect();
    files.sort_by(|a, b| natural(a, b));
    let mut games = Vec::new();
    for engine in Engine::all() {
        let is_file = engine.game_file().is_some();
        let is_game = |path: &&String| {
            let real = session.root.existing(path);
            real.is_ok_and(|real| real.is_file() == is_file && engine.is_game(real))
        };
        let paths = if is_file { &files[..] } else { std::slice::from_ref(&folder.path) };
        games.extend(paths.iter().filter(is_game).map(|path| (engine.id(), path.clone())));
    }
    Ok(Guess { engine: Engine::guess(real).ok().map(Engine::id), games })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hits {
    complete: bool,
    #[cfg_attr(test, ts(type = "library.Hit[]"))]
    hits: Vec<Hit>,
    failures: Vec<String>,
}

fn hits(search: &Search, archive: &Archive, job: &Job) -> Result<Hits> {
    let (mut hits, mut failures) = (Vec::new(), Vec::new());
    search.run(archive, job, |found| {
        match found {
            Ok(hit) => hits.push(hit),
            Err(failure) if failures.len() < MOST_FAILURES => failures.push(failure.to_string()),
            Err(_) => {}
        }
        if hits.len() < MOST_HITS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(Hits { complete: hits.len() < MOST_HITS, hits, failures })
}

/// The diff as one list, in which a move is one change and each side can be opened.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Differences {
    changes: Vec<Difference>,
    /// The attributes of the archives that differ.
    attributes: Vec<String>,
    failures: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Difference {
    #[cfg_attr(test, ts(type = "string"))]
    name: Name,
    how: How,
    /// The old name of what was moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "string"))]
    from: Option<Name>,
    old: Option<Version>,
    new: Option<Version>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum How {
    Added,
    Removed,
    Changed,
    Moved,
    Reordered,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Version {
    /// The position of each nested archive on the way, and then that of the entry.
    positions: Vec<usize>,
    size: u64,
}

fn differences(diff: &Diff) -> Differences {
    let version = |side: &Option<Side>| {
        side.as_ref().map(|side| Version { positions: side.positions.clone(), size: side.size })
    };
    let line = |how, change: &Change| Difference {
        name: change.name.clone(),
        how,
        from: None,
        old: version(&change.old),
        new: version(&change.new),
    };
    let removed: HashMap<&Name, &Change> =
        diff.removed.iter().map(|gone| (&gone.name, gone)).collect();
    let origins: HashMap<&Name, &Name> = diff.moved.iter().map(|(from, to)| (to, from)).collect();
    let moved_away: HashSet<&Name> = origins.values().copied().collect();
    let added = diff.added.iter().map(|change| {
        match origins.get(&change.name).and_then(|from| removed.get(from)) {
            Some(old) => Difference {
                from: Some(old.name.clone()),
                old: version(&old.old),
                ..line(How::Moved, change)
            },
            None => line(How::Added, change),
        }
    });
    let gone = diff.removed.iter().filter(|change| !moved_away.contains(&change.name));
    let lines = (diff.changed.iter().map(|change| line(How::Changed, change)))
        .chain(added)
        .chain(gone.map(|change| line(How::Removed, change)))
        .chain(diff.reordered.iter().map(|change| line(How::Reordered, change)));
    Differences {
        changes: lines.collect(),
        attributes: diff.attributes.iter().map(ToString::to_string).collect(),
        failures: diff.failures.iter().map(ToString::to_string).collect(),
    }
}
