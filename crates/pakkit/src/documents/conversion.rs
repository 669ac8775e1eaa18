//! Writing a document in another format.

use std::fmt;
use std::path::Path;

use super::{Document, DocumentFormat};
use crate::archive::writer::{Notice, Review, Severity};
use crate::base::{AtPath, Error, Remedy, Result};
use crate::decoders::structured::{Converted, Remark};
use crate::write;
use crate::write::Saved;

/// A document in another format, with what that format drops, and not yet saved.
///
/// ```
/// use pakkit::documents::{Document, DocumentFormat};
///
/// # let folder = tempfile::tempdir()?;
/// # let (sok, slc) = (folder.path().join("tiny.sok"), folder.path().join("tiny.slc"));
/// std::fs::write(&sok, "#####\n#@$.#\n#####\n\nSolution\nR\n")?;
/// let document = Document::open(&pakkit::Opener::new(), &sok)?.expect("a collection");
/// let conversion = document.convert(DocumentFormat::for_path(&slc).expect("a known extension"))?;
/// assert!(conversion.notices()[0].message.contains("solutions"));
/// assert!(conversion.save_as(&slc).is_err());
/// conversion.allow_loss(true).save_as(&slc)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Conversion {
    bytes: Vec<u8>,
    notices: Vec<Notice>,
    may_lose: bool,
    may_overwrite: bool,
}

impl Document {
    /// Converts a collection to a Sokoban format, or a save to JSON or to its own format.
    pub fn convert(&self, format: DocumentFormat) -> Result<Conversion> {
        let converted = self.content.convert(format.id());
        let Converted { bytes, remarks } = converted
            .and_then(|converted| converted.ok_or_else(|| self.cannot_become(format)))
            .map_err(|error| error.in_file(&self.label))?;
        let mut review = Review::default();
        for remark in remarks {
            match remark {
                Remark::Loss(message) => review.loss(None, message),
                Remark::Warning(message) => review.warning(None, message),
            }
        }
        Ok(Conversion { bytes, notices: review.notices, may_lose: false, may_overwrite: false })
    }

    fn cannot_become(&self, format: DocumentFormat) -> Error {
        let own = self.format;
        let choices = if own.is_sokoban() {
            "sok, slc or xsb".into()
        } else {
            format!("json or {}", own.id())
        };
        Error::refused(format!("this {} cannot be converted to {}", own.title(), format.id()))
            .advise(format!("choose {choices}"))
    }
}

impl Conversion {
    /// Every loss and warning.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The new file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Consents to the losses among the notices.
    pub fn allow_loss(self, may_lose: bool) -> Self {
        Self { may_lose, ..self }
    }

    /// Lets [`save_as`](Self::save_as) replace a file that exists.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// Fails if the notices stand in the way of a save.
    pub fn check(&self) -> Result<()> {
        match self.notices.iter().find(|notice| notice.severity == Severity::Loss && !self.may_lose)
        {
            Some(loss) => Err(Error::refused(format!(
                "nothing was written, since something would be lost ({loss})"
            ))
            .suggest(Remedy::Use("lossy"), "{} to accept that")),
            None => Ok(()),
        }
    }

    /// Fails as [`save_as`](Self::save_as) would before it starts to write.
    pub fn check_target(&self, path: impl AsRef<Path>) -> Result<()> {
        self.check().at_path(path.as_ref())?;
        write::check_new_file(path.as_ref(), self.may_overwrite)
    }

    /// Saves to a file at `path`. However that ends, the old file or the new one is whole.
    pub fn save_as(&self, path: impl AsRef<Path>) -> Result<Saved> {
        self.check().at_path(path.as_ref())?;
        write::save_bytes(path.as_ref(), &self.bytes, self.may_overwrite)
    }
}

impl fmt::Debug for Conversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Conversion({} bytes, {:?})", self.bytes.len(), self.notices)
    }
}
