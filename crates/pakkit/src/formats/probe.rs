//! Telling a file's format by its content. The name only breaks ties.

use super::{Format, foreign};
use crate::archive::Source;
use crate::archive::parts::Neighbourhood;
use crate::error::{Error, ErrorKind, Result};

/// How sure an identification is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Confidence {
    /// A guess: nothing rules the format out.
    Possible,
    /// A signature matches, or the structure does.
    Likely,
    /// Chance is ruled out.
    Certain,
}

impl Confidence {
    /// The word for this level in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

/// A format's claim on a file.
pub(crate) struct Match {
    pub confidence: Confidence,
    pub reason: String,
}

impl Match {
    pub fn possible(reason: impl Into<String>) -> Option<Self> {
        Some(Self { confidence: Confidence::Possible, reason: reason.into() })
    }

    pub fn likely(reason: impl Into<String>) -> Option<Self> {
        Some(Self { confidence: Confidence::Likely, reason: reason.into() })
    }

    pub fn certain(reason: impl Into<String>) -> Option<Self> {
        Some(Self { confidence: Confidence::Certain, reason: reason.into() })
    }

    /// The claim of a format whose signature is there, and whose directory may or may not fit.
    pub fn by_signature(signature: &str, directory_fits: bool) -> Option<Self> {
        if directory_fits {
            Self::certain(format!("it begins with {signature} and its directory fits the file"))
        } else {
            Self::likely(format!(
                "it begins with {signature}, but its directory does not fit the file"
            ))
        }
    }
}

/// What every format gets to look at. A probe may read a little more from `source`.
pub(crate) struct Probe<'a> {
    pub source: &'a Source,
    /// Up to 4 KiB from the start.
    pub head: Vec<u8>,
    /// Up to 4 KiB from the end.
    pub tail: Vec<u8>,
    pub file_name: &'a str,
    /// The files beside this one.
    pub neighbourhood: &'a Neighbourhood,
}

impl<'a> Probe<'a> {
    pub fn new(
        source: &'a Source,
        file_name: &'a str,
        neighbourhood: &'a Neighbourhood,
    ) -> Result<Self> {
        let len = source.len().min(4096);
        let head = source.read("the start", 0, len)?;
        let tail = source.read("the end", source.len() - len, len)?;
        Ok(Self { source, head, tail, file_name, neighbourhood })
    }

    pub fn len(&self) -> u64 {
        self.source.len()
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.file_name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// Every format's claim, the strongest first.
    pub fn claims(&self) -> Vec<(Format, Match)> {
        let mut claims: Vec<_> = Format::all()
            .filter_map(|format| Some((format, format.handler().probe(self)?)))
            .collect();
        claims.sort_by_key(|(format, claim)| {
            let is_named_so =
                format.extensions().iter().any(|extension| self.has_extension(extension));
            std::cmp::Reverse((claim.confidence, is_named_so))
        });
        claims
    }
}

/// The format to open a file as.
pub(crate) fn choose(
    source: &Source,
    file_name: &str,
    neighbourhood: &Neighbourhood,
) -> Result<Format> {
    let probe = Probe::new(source, file_name, neighbourhood)?;
    match probe.claims().first() {
        Some((format, claim))
            if claim.confidence > Confidence::Possible || foreign::recognise(&probe).is_none() =>
        {
            Ok(*format)
        }
        _ => Err(unknown(&probe)),
    }
}

fn unknown(probe: &Probe) -> Error {
    #[cfg(feature = "tools")]
    if let Some(id) = crate::identify::asset_or_document(probe) {
        return Error::new(
            ErrorKind::UnknownFormat,
            format!("this is in the {id} format, which is no archive"),
        )
        .advise("`pakkit show` and `pakkit export` read it");
    }
    Error::new(ErrorKind::UnknownFormat, foreign::explain(probe))
}
