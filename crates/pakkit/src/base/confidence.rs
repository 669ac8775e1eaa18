//! How sure pakkit is of what a file is, and why.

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
