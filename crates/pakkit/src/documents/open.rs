//! From a file, an entry or a folder to a document.

use std::io::Read;
use std::path::Path;

use pakkit_saves::Json;
use pakkit_saves::baba::Purpose;

use super::recognise::{
    HEAD_LEN, SAMPLE_LEN, could_be_document, is_damaged_document, named_format, recognise,
};
use super::{Content, Document, DocumentFormat, baba, sokoban, starbound};
use crate::archive::{Archive, Kind};
use crate::base::{AtPath, Error, ErrorKind, Limits, Result};
use crate::formats::starbound::damaged;
use crate::open::Opener;

/// A document is held in memory, at several times its size.
const MAX_SIZE: u64 = 32 << 20;
/// Indentation makes a save's JSON form several times larger than the save.
const MAX_JSON_SIZE: u64 = 256 << 20;

impl Document {
    /// Opens a file, an entry such as `levels.zip::easy.sok`, or Baba Is You's save folder.
    /// Gives `None` if that is no document, or if `opener` is set to a pack format.
    pub fn open(opener: &Opener, address: impl AsRef<Path>) -> Result<Option<Self>> {
        if opener.format.is_some() {
            return Ok(None);
        }
        let address = address.as_ref();
        let label = address.display().to_string();
        let content = if address.is_dir() {
            read_folder(opener, address)
        } else {
            let source = opener.open_bytes(address)?;
            read(source.reader(), source.len(), file_name(&label), &opener.limits)
        };
        Ok(content.at_path(address)?.map(|content| Self { label, content }))
    }

    /// Opens an entry. Gives `None` if it is no document, which its first bytes mostly show.
    ///
    /// ```
    /// # use pakkit::{Draft, Format, Source, documents::Document};
    /// let mut draft = Draft::new(Format::by_id("zip")?);
    /// draft.add("0ba.ba", Source::from_bytes("[baba]\n0level=3\n"));
    /// draft.add("readme.txt", Source::from_bytes("My saves"));
    /// let plan = draft.plan();
    /// assert!(Document::from_entry(plan.preview(), 0)?.is_some());
    /// assert!(Document::from_entry(plan.preview(), 1)?.is_none());
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn from_entry(archive: &Archive, index: usize) -> Result<Option<Self>> {
        let entry = archive.entry(index)?;
        if entry.kind != Kind::File {
            return Ok(None);
        }
        let label = format!("{}::{}", archive.label(), entry.name);
        let content = read(archive.reader(index)?, entry.size, file_name(&label), archive.limits());
        Ok(content.map_err(|error| error.in_file(&label))?.map(|content| Self { label, content }))
    }

    /// Opens the JSON form of a save, as [`convert`](Self::convert) writes it.
    pub fn open_json(opener: &Opener, address: impl AsRef<Path>) -> Result<Self> {
        let address = address.as_ref();
        let source = opener.open_bytes(address)?;
        let label = address.display().to_string();
        let content = allow(source.len(), MAX_JSON_SIZE, &opener.limits)
            .and_then(|()| source.read("the text", 0, source.len()))
            .and_then(|bytes| from_json(&Json::parse_file(&bytes).map_err(damaged)?));
        Ok(Self { label, content: content.at_path(address)? })
    }
}

fn file_name(label: &str) -> &str {
    label.rsplit(['/', '\\', ':']).next().unwrap_or_default()
}

fn allow(size: u64, most: u64, limits: &Limits) -> Result<()> {
    if size > most {
        let cause = format!("it is past the limit of {} MiB for a file of this kind", most >> 20);
        return Err(Error::new(ErrorKind::Limit, cause));
    }
    limits.allow_decoded(size)
}

/// Reads no further than it takes to see that this is no document.
fn read(mut input: impl Read, size: u64, name: &str, limits: &Limits) -> Result<Option<Content>> {
    let mut bytes = Vec::new();
    input.by_ref().take(HEAD_LEN).read_to_end(&mut bytes)?;
    if !could_be_document(&bytes) && !is_damaged_document(&bytes, name) {
        return Ok(None);
    }
    input.by_ref().take(SAMPLE_LEN - HEAD_LEN).read_to_end(&mut bytes)?;
    // A text that is named as a document gets the reason why it is none.
    let recognised = recognise(&bytes, name).map(|(format, _)| format);
    let Some(format) = recognised.or_else(|| named_format(name)) else { return Ok(None) };
    allow(size, MAX_SIZE, limits)?;
    input.read_to_end(&mut bytes)?;
    Ok(Some(match format {
        DocumentFormat::SBVJ01 => Content::Starbound(starbound::Save::read(&bytes)?),
        DocumentFormat::BABA => Content::Baba(baba::Saves::one(baba::File::read(name, &bytes)?)),
        _ => Content::Sokoban(sokoban::Levels::read(&bytes, format, name)?),
    }))
}

fn read_folder(opener: &Opener, folder: &Path) -> Result<Option<Content>> {
    opener.allowed_roots.check(folder)?;
    let mut names = Vec::new();
    for item in std::fs::read_dir(folder)? {
        let name = item?.file_name().into_string().unwrap_or_default();
        names.extend(
            Purpose::of(&name)
                .filter(|_| folder.join(&name).is_file())
                .map(|purpose| (purpose, name)),
        );
    }
    if names.iter().all(|(purpose, _)| *purpose == Purpose::Settings) {
        return Ok(None);
    }
    names.sort();
    let mut total = 0;
    let read_file = |(_, name): &(Purpose, String)| {
        let source = opener.open_bytes(folder.join(name))?;
        total += source.len();
        allow(total, MAX_SIZE, &opener.limits)?;
        baba::File::read(name, &source.read("the save", 0, source.len())?)
            .at_path(&folder.join(name))
    };
    let files: Vec<baba::File> = names.iter().map(read_file).collect::<Result<_>>()?;
    Ok(Some(Content::Baba(baba::Saves::folder(files))))
}

fn from_json(json: &Json) -> Result<Content> {
    match json.get("format").and_then(Json::as_str).and_then(DocumentFormat::by_id) {
        Some(DocumentFormat::BABA) => Ok(Content::Baba(baba::Saves::one(baba::File::from_json(json)?))),
        Some(DocumentFormat::SBVJ01) => starbound::Save::from_json(json).map(Content::Starbound),
        _ => Err(Error::new(ErrorKind::UnknownFormat, "this JSON does not say which save it stands for")
            .advise("its \"format\" must be \"baba-save\" or \"sbvj01\"; convert a save to JSON to see the form")),
    }
}
