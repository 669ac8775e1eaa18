//! Compression methods, apart from the formats that use them.

#[cfg(feature = "codecs")]
pub(crate) mod bzip2;
#[cfg(feature = "id")]
pub(crate) mod daikatana;
#[cfg(feature = "codecs")]
pub(crate) mod dcl;
#[cfg(feature = "codecs")]
pub(crate) mod deflate;
#[cfg(any(feature = "codecs", feature = "id"))]
pub(crate) mod history;
pub(crate) mod lz4;
#[cfg(feature = "codecs")]
pub(crate) mod lzma;
#[cfg(any(feature = "more", feature = "nintendo"))]
pub(crate) mod lzss;
#[cfg(feature = "codecs")]
pub(crate) mod members;
#[cfg(feature = "codecs")]
pub(crate) mod retro;
#[cfg(feature = "starbound")]
pub(crate) mod starbound;
#[cfg(feature = "nintendo")]
pub(crate) mod yaz0;
pub(crate) mod zstd;
