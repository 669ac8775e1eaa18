//! Telling a file's format by its content. The name only breaks ties.

use super::foreign;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Format, Probe, Source};
use crate::base::{Confidence, Error, ErrorKind, Remedy, Result};
#[cfg(feature = "tools")]
use crate::{
    base::Match,
    decoders::{self, Hints, SAMPLE_LEN, could_be_text},
};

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

/// The strongest claims on a file of a format that is decoded, and of a document format.
#[cfg(feature = "tools")]
pub(crate) fn content_claims(
    probe: &Probe,
    hints: &Hints,
) -> impl Iterator<Item = (&'static str, Match)> + use<> {
    let asset = decoders::Format::identify(&probe.head, hints)
        .filter(|(format, _)| decoders::Format::decoded().any(|own| own.id == format.id));
    let sample = could_be_text(&probe.head)
        .then(|| probe.source.read("the start", 0, probe.len().min(SAMPLE_LEN as u64)).ok());
    let document = decoders::Format::identify_document(
        sample.flatten().as_ref().unwrap_or(&probe.head),
        &Hints::of_file(probe.file_name, probe.len()),
    );
    asset.into_iter().chain(document).map(|(format, claim)| (format.id, claim))
}

fn unknown(probe: &Probe) -> Error {
    #[cfg(feature = "tools")]
    if let Some((id, _)) = content_claims(probe, &Hints::of_file(probe.file_name, probe.len()))
        .find(|(_, claim)| claim.confidence > Confidence::Possible)
    {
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
