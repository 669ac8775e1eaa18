//! A tar that is compressed as a whole.

use crate::archive::{Codec, Index, Source};
use crate::base::Result;
use crate::codecs::bzip2::BZIP2;
use crate::codecs::deflate::GZIP;
use crate::codecs::lzma::{LZMA_ALONE, XZ};
use crate::codecs::members::TrailingBytes;
use crate::codecs::zstd::ZSTD_FILE;

pub fn codec(head: &[u8]) -> Option<&'static Codec> {
    match head {
        [0x1F, 0x8B, 8, ..] => Some(&GZIP),
        // `pzstd` begins with a frame to be skipped.
        [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(&ZSTD_FILE),
        [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(&XZ),
        // It has no signature, but every preset begins so.
        [0x5D, 0, 0, ..] => Some(&LZMA_ALONE),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(&BZIP2),
        _ => None,
    }
}

/// Replaces the index's source with what it decodes to. Says whether a checksum vouches that this
/// is all.
pub fn unwrap(codec: &Codec, index: &mut Index) -> Result<bool> {
    let (decoded, failure) = Source::spool(codec.decoder(index.source.input())?, &index.limits)?;
    let (id, is_whole) = (codec.id, failure.is_none());
    match failure {
        Some(failure) if TrailingBytes::caused(&failure) => {
            index.warnings.push(format!("other bytes follow the {id} data, and are ignored"));
        }
        Some(failure) => index.report(codec.blame(failure)),
        None => {}
    }
    index.source = decoded;
    index.read_only =
        Some(format!("pakkit reads a tar compressed with {id} but does not write one"));
    Ok(is_whole)
}
