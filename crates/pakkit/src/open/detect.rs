//! Telling a file's format by its content. The name only breaks ties.

use super::foreign;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Format, Probe, Source};
use crate::base::{Confidence, Error, ErrorKind, Remedy, Result};

/// The format to open a file as.
pub(super) fn format_of(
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
    if let Some(id) = crate::jobs::identify::asset_or_document(probe) {
        return Error::new(
            ErrorKind::UnknownFormat,
            format!("this is in the {id} format, which is no archive"),
        )
        .suggest(
            Remedy::Action("show"),
            &format!("{{}} and {} read it", Remedy::Action("export")),
        );
    }
    Error::new(ErrorKind::UnknownFormat, foreign::explain(probe))
}
