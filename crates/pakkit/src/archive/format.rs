//! The public handle on a registered format.

use std::fmt;
use std::path::Path;

use super::parts::Neighbourhood;
use super::writer::Writer;
use super::{Archive, Attribute, Handler, Info};
use super::{Index, Origin, Source};
use crate::base::platform::folder_of;
use crate::base::{Error, Result};
use crate::base::{Limits, Name};

/// A pack format that pakkit reads, and perhaps writes.
///
/// ```
/// let format = pakkit::Format::for_path("mod.pk3")?;
/// assert_eq!(format, pakkit::Format::by_id("zip")?);
/// assert!(format.can_write());
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Format(pub(crate) &'static dyn Handler);

impl Format {
    /// The stable id, such as `quake-pak`.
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

    /// The further files that the pack at `path` owns. One that cannot be read owns none.
    pub(crate) fn parts_of(self, path: &Path) -> Vec<Name> {
        let can_split = self.writer().is_ok_and(|writer| writer.rules().can_split);
        let Some(Ok(source)) = can_split.then(|| Source::open(path)) else { return Vec::new() };
        let mut index = Index::new(source, path.display().to_string(), Limits::default());
        index.parts.neighbourhood =
            Neighbourhood::Folder(folder_of(path).into(), Default::default());
        let old = Archive::read_as(self, index, Origin::None);
        old.map(|old| old.index().parts.owned.clone()).unwrap_or_default()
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
