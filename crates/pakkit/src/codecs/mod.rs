//! Compression methods, apart from the formats that use them.

#[cfg(feature = "id")]
pub(crate) mod daikatana;
#[cfg(feature = "codecs")]
pub(crate) mod deflate;
pub(crate) mod lz4;
#[cfg(feature = "codecs")]
pub(crate) mod retro;
#[cfg(feature = "starbound")]
pub(crate) mod starbound;
pub(crate) mod zstd;
