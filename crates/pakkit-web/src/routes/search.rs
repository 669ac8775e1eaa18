//! Searching contents, following a search's progress, and finding a hit again.

use std::io::Read;
use std::ops::ControlFlow;

use axum::Json;
use pakkit::compare::{Hit, Search};
use pakkit::game::Game;
use pakkit::{Archive, Job};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Scope;
use crate::base::{MOST_NOTICES, Result, lock};
use crate::session::{Progress, Session};

const MOST_HITS: usize = 2000;

#[derive(Deserialize)]
pub struct Query {
    pattern: String,
    regex: bool,
    /// In a game, also the copies that the engine does not load.
    #[serde(default)]
    hidden: bool,
    /// A name for this search, by which to follow or cancel it.
    task: Option<String>,
}

impl Query {
    fn search(&self) -> pakkit::Result<Search> {
        if self.regex { Search::new(&self.pattern) } else { Search::literal(&self.pattern, true) }
    }
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hits {
    complete: bool,
    #[cfg_attr(test, ts(type = "library.Hit[]"))]
    hits: Vec<Hit>,
    /// For each hit, if hidden copies were searched too.
    copies: Vec<HitCopy>,
    failures: Vec<String>,
    failure_count: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct HitCopy {
    /// The pack or folder of the game that the hit's positions count in.
    layer: String,
    hidden: bool,
}

pub fn run(session: &Session, scope: &Scope, query: &Query) -> Result<Hits> {
    let (search, task) = (query.search()?, session.tasks.start(query.task.clone(), None));
    let view = scope.whole_view(session)?;
    let game = query.hidden.then(|| session.game(&scope.place)).transpose()?;
    let sources: Vec<(String, Archive)> = match &game {
        Some(game) => game.order().layers.into_iter().map(|it| (it.source, it.archive)).collect(),
        None => vec![(String::new(), view.archive.clone())],
    };
    let total = sources.iter().fold(0, |sum: u64, (_, it)| sum.saturating_add(it.total_size()));
    let (mut found, mut passed) = (Hits { complete: true, ..Hits::default() }, 0u64);
    game.iter().flat_map(|game| game.problems()).for_each(|problem| found.fail(problem));
    for (layer, archive) in &sources {
        let follower = task.clone();
        let job = task.job.clone().on_progress(move |done, _| {
            *lock(&follower.progress) = Progress { done: passed.saturating_add(done), total };
        });
        found.search(&search, archive, &job)?;
        if let Some(game) = &game {
            let copy = |hit: &Hit| HitCopy {
                layer: layer.clone(),
                hidden: is_hidden(game, layer, archive, hit),
            };
            found.copies.extend(found.hits[found.copies.len()..].iter().map(copy));
        }
        passed = passed.saturating_add(archive.total_size());
        if !found.complete {
            break;
        }
    }
    Ok(found)
}

impl Hits {
    fn search(&mut self, search: &Search, archive: &Archive, job: &Job) -> pakkit::Result<()> {
        search.run(archive, job, |found| {
            match found {
                Ok(_) if self.hits.len() == MOST_HITS => self.complete = false,
                Ok(hit) => self.hits.push(hit),
                Err(failure) => self.fail(&failure),
            }
            if self.complete { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    fn fail(&mut self, failure: &pakkit::Error) {
        let failure = failure.to_string();
        if !self.failures.contains(&failure) {
            self.failure_count += 1;
            self.failures.extend(Some(failure).filter(|_| self.failure_count <= MOST_NOTICES));
        }
    }
}

fn is_hidden(game: &Game, layer: &str, archive: &Archive, hit: &Hit) -> bool {
    let index = hit.positions[0];
    let copies = game.which(archive.entries()[index].path().into_owned());
    copies.hidden.iter().any(|copy| copy.source == layer && copy.index == index)
}

#[derive(Deserialize)]
pub struct TaskName {
    task: String,
}

pub fn progress(session: &Session, TaskName { task }: TaskName) -> Json<Progress> {
    Json(session.tasks.find(&task).map(|task| *lock(&task.progress)).unwrap_or_default())
}

pub fn cancel(
    session: &Session,
    TaskName { task }: TaskName,
    _: &mut dyn Read,
) -> Result<Json<Value>> {
    session.tasks.find(&task).iter().for_each(|task| task.job.cancel());
    Ok(Json(json!({})))
}

#[derive(Deserialize)]
pub struct MatchRequest {
    #[serde(flatten)]
    scope: Scope,
    index: usize,
    #[serde(flatten)]
    query: Query,
}

/// Where the first match starts and ends in an entry's bytes.
pub fn locate(session: &Session, request: MatchRequest) -> Result<Json<Option<(u64, u64)>>> {
    let MatchRequest { scope, index, query } = request;
    let view = scope.view(session)?;
    let found =
        view.checked(index, || Ok(query.search()?.first_match(view.archive.reader(index)?)?))?;
    Ok(Json(found.map(|range| (range.start, range.end))))
}
