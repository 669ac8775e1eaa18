//! What an entry is and how it can be shown, so that no front has to work that out.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use super::{Asset, AssetKind, Assets};
use crate::archive::{Archive, Format, Kind};
use crate::base::{Error, Result, text};
use crate::decoders::formats::common;
use crate::decoders::{self, Content, Hints, Shape};
use crate::documents::Document;
use crate::open::Opener;

/// Looking into an entry may mean decoding all of it, so a larger one must be named as a pack.
const LARGEST_UNNAMED_PACK: u64 = 32 << 20;

/// What an entry probably is, in the broad terms of an icon or a filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Category {
    /// A pack.
    Archive,
    /// A level, or a part of one.
    Map,
    /// An entry that only marks a place among the others.
    Marker,
    /// A three-dimensional object.
    Model,
    /// A picture, a sprite, a texture or a palette.
    Picture,
    /// A sound or music.
    Sound,
    /// Text, a collection of levels or a save.
    Text,
    /// Anything else.
    Other,
}

impl Category {
    /// What a file of this name probably is.
    pub fn of_name(name: &[u8]) -> Self {
        const MAP_LUMPS: &str = "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS \
            REJECT BLOCKMAP BEHAVIOR TEXTMAP ZNODES";
        let name = String::from_utf8_lossy(name);
        let Some((_, extension)) = name.rsplit_once('.') else {
            let is_map_lump = MAP_LUMPS.split(' ').any(|lump| lump == name);
            return if is_map_lump { Self::Map } else { Self::Other };
        };
        match &*extension.to_ascii_lowercase() {
            // These extensions tell a front enough, but no decoder.
            "tsv" | "csv" => Self::Text,
            "scr" => Self::Picture,
            "bsp" | "map" | "aas" => Self::Map,
            "mdl" | "md2" | "md3" | "mdr" | "iqm" => Self::Model,
            // A Hobeta file ends in `$` and its TR-DOS type.
            other if other.starts_with('$') => Self::Archive,
            other if Format::all().any(|format| format.extensions().contains(&other)) => {
                Self::Archive
            }
            _ => {
                let hints = Hints::of_file(&name, 1);
                let format = decoders::Format::guess(&hints)
                    .or_else(|| decoders::Format::promised_document(&hints));
                format.map_or(Self::Other, |format| Self::of_kind(format.kind(&hints)))
            }
        }
    }

    fn of_kind(kind: AssetKind) -> Self {
        match kind {
            AssetKind::Picture | AssetKind::Sprite | AssetKind::Texture | AssetKind::Palette => {
                Self::Picture
            }
            AssetKind::Sound | AssetKind::Music => Self::Sound,
            AssetKind::Text | AssetKind::Document => Self::Text,
            AssetKind::Map => Self::Map,
            AssetKind::Model => Self::Model,
        }
    }
}

/// What an entry turned out to be.
///
/// It serialises as an object with its [`viewer`](Self::viewer) as `type`, its
/// [`exports`](Self::exports), and the description of what it holds.
#[derive(Debug)]
#[non_exhaustive]
pub enum Inspection {
    /// It has no bytes.
    Empty,
    /// A picture or a sound that browsers open as it is, with its media type.
    Media(&'static str),
    /// Something that pakkit decodes.
    Asset(Asset),
    /// A collection of levels or a save.
    Document(Document),
    /// A pack.
    Archive(Archive),
    /// Text, with the reason why it could not be read as what it seems to be.
    Text(Option<Error>),
    /// Anything else, with such a reason too.
    Bytes(Option<Error>),
}

impl Inspection {
    /// How to show it: `empty`, `image`, `sound`, `frames`, `map`, `model`, `plan`, `sokoban`, `baba`, `values`, `archive`,
    /// `text` or `bytes`. More may come, and `bytes` serves for any that a front does not know.
    pub fn viewer(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::Media(media_type) if media_type.starts_with("image/") => "image",
            Self::Media(_) => "sound",
            Self::Asset(asset) => match &asset.content {
                Content::Pictures(_) if asset.problem().is_none() => "frames",
                Content::Sound(_) => "sound",
                Content::Structured(content) => content.viewer(),
                _ => "bytes",
            },
            Self::Document(document) => document.content.viewer(),
            Self::Archive(_) => "archive",
            Self::Text(_) => "text",
            Self::Bytes(_) => "bytes",
        }
    }

    /// The forms that it can be exported in, such as `png`, `gif`, `sheet`, `wav` and `json`.
    pub fn exports(&self) -> &'static [&'static str] {
        match self {
            Self::Asset(asset) if asset.problem().is_none() => match &asset.content {
                Content::Pictures(pictures) if pictures.frames.len() == 1 => &["png"],
                Content::Pictures(_) if asset.format.shape == Shape::Set => &["png", "sheet"],
                Content::Pictures(_) => &["png", "gif", "apng", "sheet"],
                Content::Sound(_) => &["wav"],
                Content::Structured(content) => content.exports(),
                Content::Verbatim => &[],
            },
            Self::Document(document) => document.content.exports(),
            _ => &[],
        }
    }
}

impl Serialize for Inspection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde_json::{json, to_value};

        let object = match self {
            Self::Asset(asset) => to_value(asset),
            Self::Document(document) => to_value(document),
            Self::Archive(archive) => {
                Ok(json!({ "format": archive.format(), "count": archive.entries().len() }))
            }
            Self::Text(Some(problem)) | Self::Bytes(Some(problem)) => {
                Ok(json!({ "problem": problem.to_string() }))
            }
            _ => Ok(json!({})),
        };
        let mut object = object.map_err(serde::ser::Error::custom)?;
        object["type"] = self.viewer().into();
        if let Self::Document(document) = self {
            object["title"] = document.format().title().into();
        }
        if !self.exports().is_empty() {
            object["exports"] = self.exports().into();
        }
        object.serialize(serializer)
    }
}

impl Assets {
    /// What an entry probably is, going by its name, size and place. Nothing is read.
    pub fn category(&self, index: usize) -> Category {
        match (self.archive.entries().get(index), self.guess(index)) {
            (Some(entry), _) if entry.kind == Kind::Marker => Category::Marker,
            (Some(entry), None) => Category::of_name(entry.name.as_bytes()),
            (_, kind) => kind.map_or(Category::Other, Category::of_kind),
        }
    }

    /// Reads as much of an entry as it takes to tell what it is, and decodes or opens it.
    ///
    /// ```
    /// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("zip")?);
    /// # draft.add("title.scr", pakkit::Source::from_bytes([0; 6912]));
    /// # let pack = draft.plan().preview().clone();
    /// let found = pakkit::assets::Assets::new(&pack).inspect(&pakkit::Opener::new(), 0)?;
    /// assert_eq!((found.viewer(), found.exports()), ("frames", &["png"][..]));
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn inspect(&self, opener: &Opener, index: usize) -> Result<Inspection> {
        let head = self.head(self.archive.entry(index)?)?;
        if self.is_map_label(index) {
            let map = self.as_asset(opener, index);
            return Ok(map.map_or_else(
                |error| Inspection::Bytes(Some(error)),
                |map| map.unwrap_or(Inspection::Empty),
            ));
        }
        if head.is_empty() {
            return Ok(Inspection::Empty);
        }
        if let Some(media_type) = media_type(&head) {
            return Ok(Inspection::Media(media_type));
        }
        let is_text = is_readable(&head);
        // The bytes of a flat picture can pass for text, or for a pack that has no signature.
        let readers: &[Reader] = match self.category(index) {
            Category::Picture | Category::Sound => &[Self::as_asset],
            _ if is_text => &[Self::as_document, Self::as_archive],
            _ => &[Self::as_document, Self::as_archive, Self::as_asset],
        };
        let plain = if is_text { Inspection::Text } else { Inspection::Bytes };
        let found = readers.iter().find_map(|read| read(self, opener, index).transpose());
        Ok(found.map_or(plain(None), |found| found.unwrap_or_else(|error| plain(Some(error)))))
    }

    /// What [`Archive::resolve`] finds an entry by: its path, or its position if that means another.
    pub fn address(&self, index: usize) -> String {
        let path = self.archive.entries().get(index).map(|entry| entry.path().to_string());
        path.filter(|path| !path.is_empty() && self.archive.resolve(path).ok() == Some(index))
            .unwrap_or_else(|| format!("#{index}"))
    }

    fn as_document(&self, _: &Opener, index: usize) -> Result<Option<Inspection>> {
        Ok(Document::from_entry(&self.archive, index)?.map(Inspection::Document))
    }

    fn as_asset(&self, _: &Opener, index: usize) -> Result<Option<Inspection>> {
        let has_content = |asset: &Asset| match &asset.content {
            Content::Pictures(pictures) => !pictures.frames.is_empty(),
            content => !matches!(content, Content::Verbatim),
        };
        Ok(self.decode(index)?.filter(has_content).map(Inspection::Asset))
    }

    fn as_archive(&self, opener: &Opener, index: usize) -> Result<Option<Inspection>> {
        let is_named_so = self.category(index) == Category::Archive;
        if self.archive.entry(index)?.size > LARGEST_UNNAMED_PACK && !is_named_so {
            return Ok(None);
        }
        match opener.open_nested(&self.archive, index) {
            Err(error) if is_named_so => Err(error),
            opened => Ok(opened.ok().map(Inspection::Archive)),
        }
    }
}

/// Reads an entry, if it is of the sort that this reads.
type Reader = fn(&Assets, &Opener, usize) -> Result<Option<Inspection>>;

/// Whether a person would rather see text than bytes. Tools pad scripts with zeros.
fn is_readable(head: &[u8]) -> bool {
    let is_layout = |byte: &u8| b"\t\n\r\x0C\x1A\x1B".contains(byte);
    let unpadded = &head[..head.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)];
    common::is_text(head)
        || unpadded.len() * 2 > head.len()
            && unpadded.iter().all(|byte| *byte >= b' ' || is_layout(byte))
}

/// The media type of a picture or a sound that browsers open, told by its first bytes.
pub fn media_type(head: &[u8]) -> Option<&'static str> {
    common::media_type(head)
}

/// Text in whatever encoding its author saved it.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    text::decode(bytes)
}
