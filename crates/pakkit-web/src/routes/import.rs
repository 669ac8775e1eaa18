//! Converting dropped pictures and sounds, to show the result before it is staged.

use std::io::Read;

use axum::Json;
use axum::response::{IntoResponse, Response};
use pakkit::assets::{Import, ImportOptions, Imported, Target};
use pakkit::{Notice, Severity, Source};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Scope;
use super::content::attachment;
use super::upload::Files;
use crate::base::stream::body_from;
use crate::base::{Failure, MOST_NOTICES, Result};
use crate::session::Session;
use crate::staging::Edit;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Targets {
    /// The one that the pack's format or palette tells of.
    usual: Option<&'static str>,
    all: Vec<TargetInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TargetInfo {
    id: &'static str,
    title: &'static str,
    folders: Vec<&'static str>,
}

pub fn targets(session: &Session, scope: Scope) -> Result<Json<Targets>> {
    let info =
        |it: Target| TargetInfo { id: it.id(), title: it.title(), folders: it.folders().into() };
    let usual = scope.view(session)?.assets.import_target().map(Target::id);
    Ok(Json(Targets { usual, all: Target::all().map(info).collect() }))
}

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    #[serde(flatten)]
    files: Files,
    target: Option<String>,
    origin: Option<(i32, i32)>,
    #[serde(default)]
    dither: bool,
    #[serde(default)]
    full_brights: bool,
    then: Sequel,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sequel {
    Describe,
    /// Sends the one converted file as a PNG or a WAV.
    Show,
    Stage,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Conversion {
    names: Vec<String>,
    #[cfg_attr(test, ts(type = "library.Notice[]"))]
    notices: Vec<Notice>,
    notice_count: usize,
    has_origin: bool,
    /// If there is just one file.
    #[cfg_attr(test, ts(type = "Partial<library.Frames> | null"))]
    preview: Value,
}

pub fn convert(session: &Session, request: Request, body: &mut dyn Read) -> Result<Response> {
    session.allow_writing()?;
    let Request { scope, files, target, origin, dither, full_brights, then } = request;
    let _upload = session.tasks.start(None, Some(&scope.place));
    let view = scope.view(session)?;
    let options = ImportOptions::new().dither(dither).full_brights(full_brights);
    let options = target
        .map(|id| Target::by_id(&id))
        .transpose()?
        .into_iter()
        .fold(options, ImportOptions::target);
    let mut import = Import::new(origin.map_or(options, |(x, y)| options.origin(x, y)));
    let upload = super::upload::receive(session, body, files.size())?;
    files.cut_from(&upload)?.into_iter().for_each(|(name, contents)| import.add(name, contents));
    let imported = import.convert(&view.assets, view.archive.format(), &session.job)?;
    match then {
        Sequel::Describe => Ok(Json(describe(&imported)).into_response()),
        Sequel::Show => show(&imported),
        Sequel::Stage => {
            if imported.notices().iter().any(|notice| notice.severity == Severity::Violation) {
                return Err(Failure::refused("nothing was added, since the game cannot take this"));
            }
            // The result may build on what the pack holds, such as its table of textures.
            let scope = Scope { revision: Some(view.revision), ..scope };
            scope.change(session, |workspace| workspace.stage(Edit::Import(imported)))?;
            Ok(Json(json!({})).into_response())
        }
    }
}

fn describe(imported: &Imported) -> Conversion {
    Conversion {
        names: imported.names().map(ToString::to_string).collect(),
        notices: imported.notices().iter().take(MOST_NOTICES).cloned().collect(),
        notice_count: imported.notices().len(),
        has_origin: imported.has_origin(),
        preview: json!(imported.preview()),
    }
}

fn show(imported: &Imported) -> Result<Response> {
    let asset = imported.preview().ok_or_else(|| Failure::refused("there is nothing to show"))?;
    let (media_type, bytes) = match asset.media() {
        Some((media_type, bytes)) => (media_type, bytes.into_owned()),
        None => ("image/png", asset.frame_png(0)?),
    };
    let source = Source::from_bytes(bytes);
    Ok(attachment("preview", Some(media_type), source.len(), body_from(source.reader())?))
}
