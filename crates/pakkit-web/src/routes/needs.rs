//! What maps and models refer to, and a bundle of that. A bundle is fetched as a ZIP of a selection is.

use std::io::Read;
use std::sync::Arc;

use axum::Json;
use pakkit::assets::Category;
use pakkit::game::{BundleOptions, Game, Need, Needs, Stock, Unused};
use pakkit::{Draft, Format};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{Place, Result, lock};
use crate::session::Session;
use crate::view::View;

#[derive(Deserialize)]
pub struct Question {
    place: Place,
    /// Without it, all maps and models are meant.
    pattern: Option<String>,
    /// A path under the root.
    stock: Option<String>,
}

#[derive(Deserialize)]
pub struct Order {
    #[serde(flatten)]
    question: Question,
    /// Its extension chooses the format.
    name: String,
    allow_missing: bool,
    res: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NeedsReport {
    #[cfg_attr(test, ts(type = "Array<library.Need>"))]
    needs: Vec<Need>,
    #[cfg_attr(test, ts(type = "Array<library.Unused>"))]
    unused: Vec<Unused>,
    warnings: Vec<String>,
    problems: Vec<String>,
    /// All that there are to choose from.
    maps: Vec<String>,
    /// The usual one for a bundle.
    extension: &'static str,
    has_download_list: bool,
}

impl Question {
    fn game(&self, session: &Session) -> Result<Arc<Game>> {
        let Place { game, layer, inside, .. } = &self.place;
        if game.is_some() && layer.is_none() && inside.is_empty() {
            return session.game(&self.place);
        }
        Ok(Arc::new(Game::of_files(&session.view(&self.place)?.archive, None)?))
    }

    fn answer<'a>(&self, session: &Session, game: &'a Game) -> Result<Needs<'a>> {
        let stock = match &self.stock {
            Some(path) => Stock::default().with(game, session.root.existing(path)?)?,
            None => Stock::default(),
        };
        Ok(game.needs(self.pattern.as_slice(), &stock, &session.job)?)
    }
}

/// The first screen waits for this, so of a huge source only the start is looked at.
pub fn has_maps(view: &View) -> bool {
    const LOOKED_AT: usize = 5000;
    let entries = view.archive.entries().iter().take(LOOKED_AT);
    let mut kinds = entries.map(|entry| Category::of_name(entry.name().as_bytes()));
    kinds.any(|kind| matches!(kind, Category::Map | Category::Model))
}

pub fn follow(session: &Session, question: Question) -> Result<Json<NeedsReport>> {
    let game = question.game(session)?;
    let report = question.answer(session, &game)?;
    Ok(Json(NeedsReport {
        unused: report.unused(),
        problems: report.problems.iter().map(ToString::to_string).collect(),
        maps: report.all_maps().iter().map(ToString::to_string).collect(),
        extension: report.bundle_extension(),
        has_download_list: report.has_download_list(),
        needs: report.needs,
        warnings: report.warnings,
    }))
}

pub fn bundle(session: &Session, order: Order, _: &mut dyn Read) -> Result<Json<Value>> {
    let game = order.question.game(session)?;
    let options = BundleOptions::new().allow_missing(order.allow_missing).download_list(order.res);
    let files = order.question.answer(session, &game)?.bundle(options)?;
    let format = Format::for_copy_of(&files, &order.name)?;
    let plan = Draft::copy_of(files, format).plan();
    let file = plan.build(&session.job)?;
    let mut download = lock(&session.download);
    *download = (download.0 + 1, Some(file));
    let count = plan.preview().entries().len();
    Ok(Json(json!({ "id": download.0, "count": count, "notices": plan.notices() })))
}
