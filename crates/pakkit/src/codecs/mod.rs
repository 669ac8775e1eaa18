//! Compression methods, apart from the formats that use them.

#[cfg(feature = "formats")]
pub(crate) mod bzip2;
#[cfg(feature = "formats")]
pub(crate) mod daikatana;
#[cfg(feature = "formats")]
pub(crate) mod deflate;
pub(crate) mod lz4;
#[cfg(feature = "formats")]
pub(crate) mod lzma;
#[cfg(feature = "formats")]
pub(crate) mod members;
#[cfg(feature = "formats")]
pub(crate) mod retro;
pub(crate) mod zstd;
