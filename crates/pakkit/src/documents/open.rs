//! From a file, an entry or a folder to a document.

use std::io::Read;
use std::path::Path;

use super::{Document, DocumentFormat};
use crate::archive::{Archive, Kind};
use crate::base::{AtPath, Error, ErrorKind, Limits, Result};
use crate::codecs::starbound::Json;
use crate::decoders::formats::baba::saves::{File, Saves};
use crate::decoders::formats::baba::{self, Purpose};
use crate::decoders::{Content, Format, HEAD_LEN, Hints, SAMPLE_LEN, could_be_text};
use crate::open::Opener;

/// A document is held in memory, at several times its size.
const MAX_SIZE: u64 = 32 << 20;
/// Indentation makes a save's JSON form several times larger than the save.
const MAX_JSON_SIZE: u64 = 256 << 20;

type Decoded = (&'static Format, Content);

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
        Ok(content.at_path(address)?.and_then(|read| Self::new(label, read)))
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
        Ok(content.map_err(|error| error.in_file(&label))?.and_then(|read| Self::new(label, read)))
    }

    /// Opens the JSON form of a save, as [`convert`](Self::convert) writes it.
    pub fn open_json(opener: &Opener, address: impl AsRef<Path>) -> Result<Self> {
        let address = address.as_ref();
        let source = opener.open_bytes(address)?;
        let label = address.display().to_string();
        let content = allow(source.len(), MAX_JSON_SIZE, &opener.limits)
            .and_then(|()| source.read("the text", 0, source.len()))
            .and_then(|bytes| from_json(&Json::parse_file(&bytes)?));
        let unknown = || Error::new(ErrorKind::UnknownFormat, "this is no save");
        content.and_then(|read| Self::new(label, read).ok_or_else(unknown)).at_path(address)
    }

    fn new(label: String, (format, content): Decoded) -> Option<Self> {
        let Content::Structured(content) = content else { return None };
        Some(Self {
            label,
            format: DocumentFormat::of(content.format().unwrap_or(format)),
            content,
        })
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
fn read(mut input: impl Read, size: u64, name: &str, limits: &Limits) -> Result<Option<Decoded>> {
    let mut bytes = Vec::new();
    let hints = Hints::of_file(name, size);
    let promised = Format::promised_document(&hints);
    input.by_ref().take(HEAD_LEN as u64).read_to_end(&mut bytes)?;
    if could_be_text(&bytes) {
        input.by_ref().take((SAMPLE_LEN - HEAD_LEN) as u64).read_to_end(&mut bytes)?;
    }
    // A text that is named as a document gets the reason why it is none.
    let promised = promised.filter(|_| could_be_text(&bytes) || is_damaged_text(&bytes));
    let recognised = Format::identify_document(&bytes, &hints).map(|(format, _)| format);
    let Some(format) = recognised.or(promised) else { return Ok(None) };
    allow(size, MAX_SIZE, limits)?;
    input.read_to_end(&mut bytes)?;
    Ok(Some((format, format.decode(&bytes, hints, &())?)))
}

/// Whether a file with NULs in it has no binary header: it begins as text, or is all zeros, as a
/// crash leaves a save.
fn is_damaged_text(head: &[u8]) -> bool {
    !head[..head.len().min(32)].contains(&0) || head.iter().all(|byte| *byte == 0)
}

fn read_folder(opener: &Opener, folder: &Path) -> Result<Option<Decoded>> {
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
        File::read(name, &source.read("the save", 0, source.len())?).at_path(&folder.join(name))
    };
    let files: Vec<File> = names.iter().map(read_file).collect::<Result<_>>()?;
    Ok(Some((&baba::FORMAT, Saves::folder(files))))
}

fn from_json(json: &Json) -> Result<Decoded> {
    let id = json.get("format").and_then(Json::as_str).unwrap_or_default();
    let format = Format::documents().find(|format| format.id.eq_ignore_ascii_case(id));
    let Some((format, read)) = format.and_then(|format| Some((format, format.from_json?))) else {
        return Err(Error::new(ErrorKind::UnknownFormat, "this JSON does not say which save it stands for")
            .advise("its \"format\" must be \"baba-save\" or \"sbvj01\"; convert a save to JSON to see the form"));
    };
    Ok((format, read(json)?))
}
