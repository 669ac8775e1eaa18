//! bzip2, in one stream or several.

use std::io;

use bzip2::bufread::BzDecoder;

use super::members::{Member, Members};
use crate::archive::Codec;
use crate::archive::codec::Input;

pub(crate) static BZIP2: Codec = Codec::decoding("bzip2", Members::<BzDecoder<Input>>::decoder);

impl Member for BzDecoder<Input> {
    fn may_begin(bytes: &[u8]) -> bool {
        matches!(bytes, [b'B'] | [b'B', b'Z', ..])
    }

    fn begin(input: Input) -> io::Result<Self> {
        Ok(Self::new(input))
    }

    fn into_rest(self) -> Input {
        self.into_inner()
    }
}
