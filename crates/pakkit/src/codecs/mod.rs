//! Compression methods, apart from the formats that use them.

#[cfg(feature = "formats")]
pub(crate) mod daikatana;
#[cfg(feature = "formats")]
pub(crate) mod deflate;
pub(crate) mod lz4;
#[cfg(feature = "formats")]
pub(crate) mod retro;
#[cfg(feature = "formats")]
pub(crate) mod starbound;
pub(crate) mod zstd;
