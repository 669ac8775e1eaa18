//! Sound effects: u16 3, u16 rate, u32 length, then unsigned 8-bit samples.

use crate::base::{Fields, Match, PutFields, Result};
use crate::decoders::{AssetKind, Content, Context, Expected, Format, Hints, Shape, Sound};

const SIGNATURE: &[u8] = &[3, 0];
/// What GZDoom plays a sound at whose header gives no rate.
const USUAL_RATE: u16 = 11025;
const HEADER_LEN: u64 = 8;
/// Bytes at each end that the length counts but the engine does not play.
const PADDING: usize = 16;

pub(crate) static FORMAT: Format = Format {
    id: "doom-sound",
    title: "Doom sound",
    extensions: &["lmp"],
    shape: Shape::Sound,
    kind: AssetKind::Sound,
    expected: |hints| Expected::perhaps_if(is_named_so(hints) && hints.size > HEADER_LEN),
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_named_so(hints: &Hints) -> bool {
    hints.is_marked_as(&[""]) && hints.has_prefix(&["DS"]) || hints.is_in_namespace(&["sounds"])
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let (rate, len) = header(&mut Fields::of_file(head)).ok()?;
    // Free WADs fill unused slots with stubs that hold nothing to play.
    if len <= 2 * PADDING {
        return None;
    }
    if rate >= 4000 && len as u64 + HEADER_LEN == hints.size {
        return Match::likely("its header gives a sample rate and the file's length");
    }
    is_named_so(hints).then(|| Match::likely("it has the name and the header of a sound"))?
}

fn header(cursor: &mut Fields) -> Result<(u16, usize)> {
    cursor.signature(SIGNATURE)?;
    Ok((u16::from_le_bytes(cursor.array()?), cursor.size32()?))
}

fn decode(bytes: &[u8], _: &mut Context) -> Result<Content> {
    let mut cursor = Fields::of_file(bytes);
    let (rate, len) = header(&mut cursor)?;
    let rate = if rate == 0 { USUAL_RATE } else { rate };
    let padded = cursor.part("the samples").bytes(len)?;
    let samples = padded.get(PADDING..len.saturating_sub(PADDING)).unwrap_or_default();
    Ok(Content::Sound(Sound { rate, samples: samples.into() }))
}

pub(crate) fn write(Sound { rate, samples }: &Sound) -> Result<Vec<u8>> {
    let padding = |sample: Option<&u8>| [sample.copied().unwrap_or(128); PADDING];
    let mut lump = Vec::from(SIGNATURE);
    lump.put_u16(*rate)?;
    lump.put_u32(samples.len() + 2 * PADDING)?;
    Ok([&lump, &padding(samples.first())[..], samples, &padding(samples.last())].concat())
}
