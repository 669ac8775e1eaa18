//! Files of compressed members that follow one another, as gzip, bzip2 and zstd allow.
//!
//! Tape blocking and piped `bsdtar` pad such a file with zeros, which the usual tools ignore.

use std::io::{self, BufRead, Read};
use std::{error, fmt};

use crate::archive::codec::{Decoder, Input};

/// The decoder of one member. It reads no further than the member's end.
pub(super) trait Member: Read + Send + Sized + 'static {
    /// Whether these bytes, of which there is at least one, could be the first of a member.
    fn may_begin(bytes: &[u8]) -> bool;
    fn begin(input: Input) -> io::Result<Self>;
    fn into_rest(self) -> Input;
}

pub(super) struct Members<M>(Option<M>);

impl<M: Member> Members<M> {
    pub fn decoder(input: Input) -> io::Result<Decoder> {
        Ok(Box::new(Self(Some(M::begin(input)?))))
    }

    fn next(mut input: Input) -> io::Result<Option<M>> {
        if Some(input.fill_buf()?).is_some_and(|bytes| !bytes.is_empty() && M::may_begin(bytes)) {
            return M::begin(input).map(Some);
        }
        while let bytes @ [_, ..] = input.fill_buf()? {
            if bytes.iter().any(|byte| *byte != 0) {
                return Err(io::Error::new(io::ErrorKind::InvalidData, TrailingBytes));
            }
            let len = bytes.len();
            input.consume(len);
        }
        Ok(None)
    }
}

impl<M: Member> Read for Members<M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            match member.read(buffer)? {
                0 if !buffer.is_empty() => {}
                count => return Ok(count),
            }
            if let Some(member) = self.0.take() {
                self.0 = Self::next(member.into_rest())?;
            }
        }
        Ok(0)
    }
}

/// The failure of a stream whose members were all sound.
#[derive(Debug)]
pub(crate) struct TrailingBytes;

impl TrailingBytes {
    pub fn caused(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl fmt::Display for TrailingBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("other bytes follow it")
    }
}

impl error::Error for TrailingBytes {}
