//! Nintendo's Yaz0.
//!
//! ```text
//! header   "Yaz0", big-endian u32 size, 8 more bytes
//! copy     4 bits of length - 2, 12 of distance - 1; if the length is 0, a byte of length - 18
//! ```

use super::lzss::{Dialect, Reference, WINDOW, header};
use crate::archive::codec::invalid;
use crate::archive::source::BUFFER;
use crate::archive::{Codec, Source};
use crate::base::{Result, parallel};

pub(crate) const SIGNATURE: &[u8; 4] = b"Yaz0";

/// It reads the header too.
pub(crate) static YAZ0: Codec = Codec::decoding("yaz0", |mut input| {
    if header(&mut input)? != *SIGNATURE {
        return Err(invalid("it does not begin with Yaz0"));
    }
    let size = u32::from_be_bytes(header(&mut input)?);
    header::<8>(&mut input)?;
    let dialect = Dialect { is_high_bit_first: true, fill: None, reference };
    Ok(dialect.decoder(input, Some(size.into())))
});

const SHORTEST: usize = 3;
const SHORTEST_LONG: usize = 18;
const LONGEST: usize = SHORTEST_LONG + 255;

fn reference(bytes: &[u8], _position: u64) -> Option<Reference> {
    let word = usize::from(u16::from_be_bytes(*bytes.first_chunk()?));
    let (len, width) = match word >> 12 {
        0 => (usize::from(*bytes.get(2)?) + SHORTEST_LONG, 3),
        len => (len + 2, 2),
    };
    Some(Reference { distance: (word & 0xFFF) + 1, len, width })
}

/// Where the stream ends that `packed` begins with, found without decoding it.
pub(crate) fn end_of_stream(packed: &Source) -> Result<u64> {
    let mut input = packed.input();
    let [_, size, _, _] = [(); 4].map(|()| header(&mut input).map(u32::from_be_bytes));
    let (mut left, mut end, mut flags) = (size? as usize, 16, 0_u16);
    let mut next = || header(&mut input).map(|[byte]| byte).inspect(|_| end += 1);
    while left > 0 {
        // A set bit below the flags tells when they have all been shifted out.
        if flags << 1 == 0 {
            flags = u16::from(next()?) << 8 | 0x80;
        }
        let len = match (flags >> 15, next()? >> 4) {
            (1, _) => 1,
            (_, 0) => usize::from(next().and_then(|_| next())?) + SHORTEST_LONG,
            (_, len) => next().map(|_| usize::from(len) + 2)?,
        };
        (left, flags) = (left.saturating_sub(len), flags << 1);
    }
    Ok(end)
}

#[derive(Clone, Copy)]
enum Token {
    Literal(u8),
    Copy { distance: u16, len: u16 },
}

/// Hands `put` all that follows the header. Copies are searched for on all threads, in stretches
/// of a fixed size, so the bytes are the same at any thread count.
pub(crate) fn encode(
    plain: &Source,
    threads: usize,
    mut put: impl FnMut(&[u8]) -> Result<()> + Send,
) -> Result<()> {
    let stretch = BUFFER as u64;
    let starts = (0..plain.len()).step_by(BUFFER).map(|start| Ok((start, stretch)));
    let search = |_: &mut (), start: u64| {
        let (from, end) = (start.saturating_sub(WINDOW as u64), plain.len().min(start + stretch));
        Ok(Search::new(&plain.read("the data", from, end - from)?).tokens((start - from) as usize))
    };
    let (mut waiting, mut bytes) = (Vec::new(), Vec::new());
    parallel::pipeline(threads, 2 * threads as u64 * stretch, starts, search, |tokens| {
        waiting.extend(tokens);
        bytes.clear();
        waiting.chunks_exact(8).for_each(|group| put_group(group, &mut bytes));
        waiting.drain(..waiting.len() / 8 * 8);
        put(&bytes)
    })?;
    bytes.clear();
    waiting.chunks(8).for_each(|group| put_group(group, &mut bytes));
    put(&bytes)
}

fn put_group(group: &[Token], out: &mut Vec<u8>) {
    let flags = out.len();
    out.push(0);
    for (bit, token) in group.iter().enumerate() {
        match *token {
            Token::Literal(byte) => {
                out[flags] |= 0x80 >> bit;
                out.push(byte);
            }
            Token::Copy { distance, len } if usize::from(len) < SHORTEST_LONG => {
                out.extend(((len - 2) << 12 | (distance - 1)).to_be_bytes())
            }
            Token::Copy { distance, len } => {
                out.extend((distance - 1).to_be_bytes());
                out.push((usize::from(len) - SHORTEST_LONG) as u8);
            }
        }
    }
}

/// Finds copies through chains of the earlier places whose first three bytes hash alike.
struct Search<'a> {
    bytes: &'a [u8],
    /// By place: one more than the nearest earlier place of its chain, or 0.
    earlier: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        const HASH_BITS: u32 = 15;
        let mut latest = vec![0; 1 << HASH_BITS];
        let link = |(start, place): (&[u8], u32)| {
            let hash =
                u32::from_le_bytes([start[0], start[1], start[2], 0]).wrapping_mul(0x9E37_79B1);
            std::mem::replace(&mut latest[(hash >> (32 - HASH_BITS)) as usize], place)
        };
        Self { bytes, earlier: bytes.windows(SHORTEST).zip(1..).map(link).collect() }
    }

    /// Encodes the bytes from `at` on. A copy gives way if a longer one begins at the next byte.
    fn tokens(&self, mut at: usize) -> Vec<Token> {
        let (mut tokens, mut found) = (Vec::new(), self.longest(at));
        while at < self.bytes.len() {
            let ((len, distance), next) = (found, self.longest(at + 1));
            if len < SHORTEST || next.0 > len {
                tokens.push(Token::Literal(self.bytes[at]));
                (at, found) = (at + 1, next);
            } else {
                tokens.push(Token::Copy { distance: distance as u16, len: len as u16 });
                (at, found) = (at + len, self.longest(at + len));
            }
        }
        tokens
    }

    /// The length and distance of the best copy for the bytes at `at`.
    fn longest(&self, at: usize) -> (usize, usize) {
        const MOST_TRIES: usize = 128;
        let earlier = |place: &usize| (*self.earlier.get(*place)? as usize).checked_sub(1);
        let wanted = self.bytes.get(at..self.bytes.len().min(at + LONGEST)).unwrap_or_default();
        let chain = std::iter::successors(earlier(&at), earlier);
        let mut best = (0, 0);
        for place in chain.take_while(|place| at - place <= WINDOW).take(MOST_TRIES) {
            if best.0 == wanted.len() {
                break;
            }
            if self.bytes[place + best.0] == wanted[best.0] {
                let len =
                    self.bytes[place..].iter().zip(wanted).take_while(|(a, b)| a == b).count();
                best = if len > best.0 { (len, at - place) } else { best };
            }
        }
        best
    }
}
