//! What the reading commands tell, with the JSON that they print.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use axum::Json;
use pakkit::compare::{Change, Diff, Search, Side};
use pakkit::game::Engine;
use pakkit::{Archive, Job, Name};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use crate::failure::Result;
use crate::place::Place;
use crate::session::{Session, lock};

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
    /// The engine of the game in a folder, if that leaves no doubt.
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
        Report::Engine => {
            json!({ "engine": Engine::guess(session.root.existing(&scope.place.path)?).ok() })
        }
        Report::Order => json!(game()?.order()),
        Report::Which { path } => json!(game()?.which(Name::unescape(path.as_bytes()))),
        Report::Conflicts => json!(game()?.conflicts(&session.job)),
        Report::Lint => json!(game()?.lint()),
        Report::Search { pattern, regex } => {
            let search =
                if regex { Search::new(&pattern) } else { Search::literal(&pattern, true) };
            hits(&search?, &scope.view(session)?.archive, &session.job)?
        }
        Report::Diff { other } => {
            let new = scope.view(session)?;
            let old = lock(&*session.fresh_workspace(&other)?).view();
            changes(&Diff::between(&old.archive, &new.archive, &session.job)?)
        }
    }))
}

fn hits(search: &Search, archive: &Archive, job: &Job) -> Result<Value> {
    let (mut hits, mut failures) = (Vec::new(), Vec::new());
    search.run(archive, job, |found| {
        match found {
            Ok(hit) => hits.push(hit),
            Err(failure) if failures.len() < MOST_FAILURES => failures.push(failure),
            Err(_) => {}
        }
        if hits.len() < MOST_HITS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(json!({ "complete": hits.len() < MOST_HITS, "hits": hits, "failures": failures }))
}

/// The diff as one list, in which a move is one change and each side can be opened.
fn changes(diff: &Diff) -> Value {
    let side = |side: &Option<Side>| {
        side.as_ref().map(|side| json!({ "positions": side.positions, "size": side.size }))
    };
    let line = |how: &str, change: &Change| json!({ "name": change.name, "how": how, "old": side(&change.old), "new": side(&change.new) });
    let removed: HashMap<&Name, &Change> =
        diff.removed.iter().map(|gone| (&gone.name, gone)).collect();
    let origins: HashMap<&Name, &Name> = diff.moved.iter().map(|(from, to)| (to, from)).collect();
    let moved_away: HashSet<&Name> = origins.values().copied().collect();
    let added = diff.added.iter().map(|change| {
        let Some(old) = origins.get(&change.name).and_then(|from| removed.get(from)) else {
            return line("added", change);
        };
        let mut moved = line("moved", change);
        (moved["from"], moved["old"]) = (json!(old.name), json!(side(&old.old)));
        moved
    });
    let gone = diff.removed.iter().filter(|change| !moved_away.contains(&change.name));
    let lines = (diff.changed.iter().map(|change| line("changed", change)))
        .chain(added)
        .chain(gone.map(|change| line("removed", change)))
        .chain(diff.reordered.iter().map(|change| line("reordered", change)));
    json!({ "changes": lines.collect::<Vec<_>>(), "attributes": diff.attributes, "failures": diff.failures })
}
