//! The one error type: where it happened, what happened and what to do next.

use std::fmt;
use std::io;
use std::path::Path;

use super::{Name, Remedy, platform, printable};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused a read or a write.
    Io,
    /// There is no such file or entry.
    NotFound,
    /// The file is in no format that pakkit opens.
    UnknownFormat,
    /// The file breaks its format's rules, is cut short or fails a checksum.
    Damaged,
    /// The file is sound but uses something that pakkit does not handle, such as encryption.
    Unsupported,
    /// One of the [`Limits`](crate::Limits) was reached.
    Limit,
    /// The request cannot be carried out as it stands. Nothing was changed.
    Refused,
    /// Another program changed a file while it was in use. Nothing was saved.
    Changed,
    /// The [`Job`](crate::Job) was cancelled. Nothing was saved.
    Cancelled,
}

/// An error that names the file, the entry, the offset and the cause, as far as they are known.
///
/// Its text is safe to print: control characters from a file are escaped.
///
/// ```
/// let error = pakkit::Archive::open("missing.pak").unwrap_err();
/// assert_eq!(error.kind(), pakkit::ErrorKind::NotFound);
/// assert!(error.to_string().starts_with("missing.pak: "));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    entry: Option<Name>,
    offset: Option<u64>,
    cause: String,
    advice: Option<String>,
    remedy: Option<Remedy>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        let (file, entry, offset, advice, remedy) = (None, None, None, None, None);
        Self(Box::new(Details { kind, file, entry, offset, cause, advice, remedy }))
    }

    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, cause)
    }

    pub(crate) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn refused(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, cause)
    }

    pub(crate) fn exists_already() -> Self {
        Self::refused("the file exists already").suggest(Remedy::Use("force"), "{} to replace it")
    }

    /// `what` lies `missing` bytes past the end of the file.
    #[cold]
    pub(crate) fn cut_short(what: &str, missing: u64) -> Self {
        Self::damaged(format!("{what} ends {missing} bytes past the end of the file"))
            .advise("the file is cut short or damaged, so copy or download it again")
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The path of the file concerned, with the names of any archives around it.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The entry concerned.
    pub fn entry(&self) -> Option<&Name> {
        self.0.entry.as_ref()
    }

    /// Where the fault lies, in bytes from the start of the file.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The cause alone. Pass it through [`printable`] before it goes to a terminal.
    pub fn reason(&self) -> &str {
        &self.0.cause
    }

    /// What to do next, in words.
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    /// The setting or action that the advice recommends, for a program to offer.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    // The setters below keep the first value: the innermost caller knows best.

    pub(crate) fn at(mut self, offset: u64) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    pub(crate) fn in_entry(mut self, name: &Name) -> Self {
        if self.0.file.is_none() {
            self.0.entry.get_or_insert_with(|| name.clone());
        }
        self
    }

    pub(crate) fn in_file(mut self, label: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| label.to_string());
        self
    }

    pub(crate) fn advise(mut self, advice: impl Into<String>) -> Self {
        self.0.advice.get_or_insert_with(|| advice.into());
        self
    }

    /// Advice that recommends `remedy`, whose words take the place of `{}`.
    pub(crate) fn suggest(mut self, remedy: Remedy, advice: &str) -> Self {
        if self.0.advice.is_none() {
            self.0.remedy = Some(remedy);
        }
        self.advise(advice.replacen("{}", &remedy.to_string(), 1))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, entry, offset, cause, advice, .. } = &*self.0;
        let names: Vec<String> =
            file.iter().cloned().chain(entry.iter().map(Name::to_string)).collect();
        let mut place = names.join("::");
        if let Some(offset) = offset {
            place += &format!(" at {offset:#x}");
        }
        if !place.is_empty() {
            write!(f, "{}: ", printable(place.trim_start()))?;
        }
        f.write_str(&printable(cause))?;
        advice.iter().try_for_each(|advice| write!(f, "; {}", printable(advice)))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind as Io;
        let error = match error.downcast::<Self>() {
            Ok(ours) => return ours,
            Err(error) => error,
        };
        let cause = error.to_string();
        let io = Self::new(ErrorKind::Io, &cause);
        match error.kind() {
            _ if platform::is_in_use(&error) => {
                Self::new(ErrorKind::Io, "the file is in use by another program")
                    .advise("close the game or tool that has it open and try again")
            }
            Io::StaleNetworkFileHandle => {
                Self::new(ErrorKind::Changed, cause).advise("open it again")
            }
            Io::NotFound => Self::new(ErrorKind::NotFound, cause).advise("check the path"),
            Io::StorageFull | Io::QuotaExceeded => io.advise("free some space and try again"),
            Io::FileTooLarge => io.advise("raise the file size limit or write to another disk"),
            Io::PermissionDenied => io.advise("check the permissions of the file and its folder"),
            Io::NotADirectory => {
                io.advise("a file is where the path needs a folder; choose another path")
            }
            Io::AlreadyExists => io.advise("move it away or choose another path"),
            Io::ReadOnlyFilesystem => io.advise("write to another disk"),
            _ => io,
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::NotFound => io::ErrorKind::NotFound,
            ErrorKind::Damaged => io::ErrorKind::InvalidData,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}

/// Names the file that a failed operation was about.
pub(crate) trait AtPath<T> {
    fn at_path(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> AtPath<T> for Result<T, E> {
    fn at_path(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path.display()))
    }
}
