//! The public handle on a registered format.

use std::fmt;
use std::path::Path;

use super::{Handler, Info, REGISTRY};
use crate::archive::Archive;
use crate::attributes::Attribute;
use crate::error::{AtPath, Error, Result};
use crate::write::Writer;

/// A pack format that pakkit reads, and perhaps writes.
///
/// ```
/// let format = pakkit::Format::for_path("mod.pk3")?;
/// assert_eq!(format, pakkit::Format::by_id("zip")?);
/// assert!(format.can_write());
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Format(&'static dyn Handler);

impl Format {
    /// Every format in this build.
    pub fn all() -> impl Iterator<Item = Self> {
        REGISTRY.iter().copied().flatten().copied().map(Self)
    }

    /// The format with an id such as `quake-pak`.
    pub fn by_id(id: &str) -> Result<Self> {
        Self::all().find(|format| format.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            let ids: Vec<&str> = Self::all().map(Self::id).collect();
            Error::refused(format!("there is no format \"{id}\""))
                .advise(format!("choose one of {}", ids.join(", ")))
        })
    }

    /// The format that a new file of this name usually has.
    pub fn for_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unknown = || {
            Error::refused("the extension names no format that pakkit writes")
                .advise("choose one with --format; `pakkit formats` lists them")
        };
        Self::written_as(path).next().ok_or_else(unknown).at_path(path)
    }

    /// The format for a new file made from `source`. Where formats share the extension, the
    /// source's own format, its manifest or its files pick among them.
    pub fn for_copy_of(source: &Archive, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let is_folder = source.format().is_none();
        Self::written_as(path)
            .find(|format| Some(*format) == source.native_format())
            .or_else(|| {
                Self::written_as(path)
                    .find(|format| is_folder && format.0.claims_folder(source.entries()))
            })
            .map_or_else(|| Self::for_path(path), Ok)
    }

    fn written_as(path: &Path) -> impl Iterator<Item = Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        Self::all().filter(move |format| {
            // A trailing `?` stands for one character, as in Hobeta's `.$C`.
            let fits = |own: &&str| match own.strip_suffix('?') {
                Some(stem) => {
                    extension.strip_prefix(stem).is_some_and(|rest| rest.chars().count() == 1)
                }
                None => *own == extension,
            };
            format.can_write() && format.extensions().iter().any(fits)
        })
    }

    /// The stable id, as `--format` takes it.
    pub fn id(self) -> &'static str {
        self.info().id
    }

    /// The name that people know the format by.
    pub fn title(self) -> &'static str {
        self.info().title
    }

    /// The usual extensions, without the dot.
    pub fn extensions(self) -> &'static [&'static str] {
        self.info().extensions
    }

    /// Whether new files can be made, and old ones edited.
    pub fn can_write(self) -> bool {
        self.0.writer().is_some()
    }

    /// Whether [`Plan::append`](crate::Plan::append) works.
    pub fn can_append(self) -> bool {
        self.0.writer().is_some_and(|writer| writer.rules().can_append)
    }

    /// The compression methods that can be chosen when writing, the usual one first.
    pub fn compressions(self) -> Vec<&'static str> {
        let codecs = self.0.writer().map_or(&[][..], |writer| writer.rules().codecs);
        codecs.iter().filter(|codec| codec.encode.is_some()).map(|codec| codec.id).collect()
    }

    pub(crate) fn handler(self) -> &'static dyn Handler {
        self.0
    }

    pub(crate) fn info(self) -> &'static Info {
        self.0.info()
    }

    pub(crate) fn writer(self) -> Result<&'static dyn Writer> {
        self.0.writer().ok_or_else(|| {
            Error::unsupported(format!(
                "pakkit reads the {} format but does not write it",
                self.title()
            ))
            .advise("convert the archive to another format first")
        })
    }
}

/// The attribute with this key among those that a format declares.
pub(crate) fn declared(among: &[&'static Attribute], key: &str) -> Result<&'static Attribute> {
    among.iter().copied().find(|attribute| attribute.key == key).ok_or_else(|| {
        let keys: Vec<&str> = among.iter().map(|attribute| attribute.key).collect();
        let advice = if keys.is_empty() {
            "it has none".into()
        } else {
            format!("it has {}", keys.join(", "))
        };
        Error::refused(format!("the format has no attribute \"{key}\" here")).advise(advice)
    })
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Format {}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}
