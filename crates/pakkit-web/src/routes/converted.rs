//! An entry in a form that browsers and other programs open.

use axum::response::Response;
use pakkit::assets::{Asset, Inspection, Style, media_type};
use pakkit::documents::Animation;
use pakkit::{Draft, Format, Source};
use serde::Deserialize;

use super::content::attachment;
use crate::base::stream::body_from;
use crate::base::{Failure, Result};
use crate::session::Session;
use crate::view::View;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// One frame, or the first that has pixels. A picture in a common form is sent as it is.
    Picture,
    Png,
    Gif,
    Apng,
    Sheet,
    Wav,
    Json,
    Gltf,
}

/// What `pakkit export` would write: one file as it is, and several as a ZIP.
pub fn send(
    session: &Session,
    view: &View,
    index: usize,
    form: Form,
    frame: Option<usize>,
) -> Result<Response> {
    let name = view.file_name(index);
    let of_asset = |asset: &Asset| match form {
        Form::Picture => Ok(vec![(format!("{name}.png"), picture(asset, frame)?)]),
        Form::Gif => asset.files(Style::Gif),
        Form::Apng => asset.files(Style::Apng),
        Form::Gltf => asset.files(Style::Gltf),
        Form::Sheet => asset.files(Style::Sheet),
        Form::Png | Form::Wav | Form::Json => asset.files(Style::Frames),
    };
    let mut files = match &*view.inspect(&session.opener, index)? {
        Inspection::Asset(asset) => of_asset(asset)?,
        Inspection::Document(document) if form != Form::Picture => {
            document.export((form == Form::Gif).then_some(Animation::Gif))?
        }
        _ => match view.assets.decode(index)? {
            Some(asset) => of_asset(&asset)?,
            None => return Err(Failure::refused(format!("{name} cannot be converted"))),
        },
    };
    // A single animation is of more use by itself than in a ZIP with its list of frames.
    if files.len() == 2 && matches!(form, Form::Gif | Form::Apng) {
        files.retain(|(path, _)| !path.ends_with(".json"));
    }
    let (name, kind, source) = match <[_; 1]>::try_from(files) {
        Ok([(path, bytes)]) => {
            (path.replace('/', "-"), media_type(&bytes), Source::from_bytes(bytes))
        }
        Err(files) => {
            let mut zip = Draft::new(Format::by_id("zip")?);
            files.into_iter().for_each(|(path, bytes)| zip.add(path, Source::from_bytes(bytes)));
            (format!("{name}.zip"), Some("application/zip"), zip.plan().build(&session.job)?)
        }
    };
    Ok(attachment(&name, kind, source.len(), body_from(source.reader())?))
}

fn picture(asset: &Asset, frame: Option<usize>) -> pakkit::Result<Vec<u8>> {
    let first = || (0..asset.frame_count()).find_map(|number| asset.frame_png(number).ok());
    frame.is_none().then(first).flatten().map_or_else(|| asset.frame_png(frame.unwrap_or(0)), Ok)
}
