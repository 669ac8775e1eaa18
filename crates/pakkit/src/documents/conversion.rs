//! Writing a document in another format.

use std::fmt;
use std::path::Path;

use pakkit_saves::{Json, baba, sbvj01};

use super::{Content, Document, DocumentFormat, json_file};
use crate::archive::writer::{Notice, Review, Severity};
use crate::base::{AtPath, Error, Remedy, Result};
use crate::formats::starbound::damaged;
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
        let mut review = Review::default();
        let bytes = self.encode(format, &mut review).map_err(|error| error.in_file(&self.label))?;
        Ok(Conversion { bytes, notices: review.notices, may_lose: false, may_overwrite: false })
    }

    fn encode(&self, format: DocumentFormat, review: &mut Review) -> Result<Vec<u8>> {
        let own = self.format();
        match (&self.content, format) {
            (Content::Sokoban(levels), _) if format.is_sokoban() => levels.convert(format, review),
            (Content::Baba(saves), _) if saves.is_folder => {
                Err(Error::refused("a save folder cannot become one file").suggest(
                    Remedy::Action("export"),
                    "convert each of its files, or use {} for all of them",
                ))
            }
            (Content::Baba(saves), DocumentFormat::BABA) => {
                saves.files[0].save.to_bytes().map_err(damaged)
            }
            (Content::Baba(saves), DocumentFormat::JSON) => {
                let save = &saves.files[0].save;
                let back = |json: &Json| baba::Save::from_json(json)?.to_bytes();
                Ok(checked_json(&save.to_json(), &save.to_bytes().map_err(damaged)?, back, review))
            }
            (Content::Starbound(save), DocumentFormat::SBVJ01) => Ok(save.original.clone()),
            (Content::Starbound(save), DocumentFormat::JSON) => {
                let back = |json: &Json| Ok(sbvj01::Save::from_json(json)?.to_bytes());
                Ok(checked_json(&save.file.to_json(), &save.original, back, review))
            }
            _ => {
                let choices = if own.is_sokoban() {
                    "sok, slc or xsb".into()
                } else {
                    format!("json or {}", own.id())
                };
                Err(Error::refused(format!(
                    "this {} cannot be converted to {}",
                    own.title(),
                    format.id()
                ))
                .advise(format!("choose {choices}")))
            }
        }
    }
}

/// The JSON file, with a loss noted unless converting it `back` gives the `original` bytes.
fn checked_json(
    json: &Json,
    original: &[u8],
    back: impl Fn(&Json) -> pakkit_saves::Result<Vec<u8>>,
    review: &mut Review,
) -> Vec<u8> {
    let file = json_file(json);
    match Json::parse_file(&file).and_then(|json| back(&json)) {
        Ok(bytes) if bytes == original => {}
        Ok(_) => review.loss(None, "the save spells some values in an unusual way, so it would not come back byte for byte"),
        Err(error) => review.loss(None, format!("the JSON could not be converted back as it is ({error})")),
    }
    file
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
