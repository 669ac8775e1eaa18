//! Nintendo's archives, and Yaz0, the compression that any of them may come in (`.szs`).
//!
//! An archive in Yaz0 opens as that archive, and is compressed again when it is saved.

mod narc;
mod rarc;
mod sarc;
mod wii_u8;
mod yaz0;

use crate::archive::{Handler, Probe};
use crate::base::Match;

pub(super) const FORMATS: &[&dyn Handler] =
    &[&wii_u8::U8, &rarc::Rarc, &sarc::Sarc, &narc::Narc, &yaz0::Yaz0];

/// The claim of an archive that `begins` knows by its first bytes, whether in Yaz0 or not.
fn claim(probe: &Probe, title: &str, begins: fn(&[u8]) -> bool) -> Option<Match> {
    if begins(&probe.head) {
        return Match::certain(format!("it begins with the header of {title}"));
    }
    let start = yaz0::decoded_start(probe)?;
    begins(&start).then(|| Match::certain(format!("it is {title} compressed with Yaz0")))?
}
