//! LZ4.

use super::Codec;

pub(crate) static LZ4: Codec = Codec::named("lz4");
