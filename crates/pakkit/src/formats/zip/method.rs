//! The compression methods, by their numbers.

use super::record::Coding;
use crate::archive::Codec;
use crate::codecs::bzip2::BZIP2;
use crate::codecs::deflate::{DEFLATE, DEFLATE64};
use crate::codecs::lzma::{XZ, ZIP_LZMA, ZIP_LZMA_MARKED};
use crate::codecs::retro::{IMPLODE, SHRINK};
use crate::codecs::zstd::ZSTD;

/// The two flags whose meaning depends on the method.
const OPTIONS: u16 = 0b110;

pub struct Method {
    number: u16,
    /// The options, where the decoder depends on them.
    options: Option<u16>,
    needed_version: u16,
    pub codec: &'static Codec,
}

const fn method(number: u16, needed_version: u16, codec: &'static Codec) -> Method {
    Method { number, options: None, needed_version, codec }
}

const fn variant(number: u16, options: u16, needed_version: u16, codec: &'static Codec) -> Method {
    Method { options: Some(options), ..method(number, needed_version, codec) }
}

static ZSTD_AS_IT_IS: Codec = Codec { encode: None, ..ZSTD };
static REDUCE: [Codec; 4] = [const { Codec::named("reduce") }; 4];
static PPMD: Codec = Codec::named("ppmd");
static JPEG: Codec = Codec::named("jpeg");
static WAVPACK: Codec = Codec::named("wavpack");

/// Quake 3 reads only stored and deflated entries, so deflate is the one method that has an
/// encoder. An edit carries the others' entries over, even those that it cannot decode.
static METHODS: [Method; 20] = [
    method(8, 20, &DEFLATE),
    method(1, 10, &SHRINK),
    method(2, 10, &REDUCE[0]),
    method(3, 10, &REDUCE[1]),
    method(4, 10, &REDUCE[2]),
    method(5, 10, &REDUCE[3]),
    variant(6, 0, 10, &IMPLODE[0]),
    variant(6, 2, 10, &IMPLODE[1]),
    variant(6, 4, 10, &IMPLODE[2]),
    variant(6, 6, 10, &IMPLODE[3]),
    method(9, 21, &DEFLATE64),
    method(12, 46, &BZIP2),
    variant(14, 2, 63, &ZIP_LZMA_MARKED),
    method(14, 63, &ZIP_LZMA),
    method(93, 63, &ZSTD_AS_IT_IS),
    // The number that zstd had at first.
    method(20, 63, &ZSTD_AS_IT_IS),
    method(95, 63, &XZ),
    method(96, 20, &JPEG),
    method(97, 20, &WAVPACK),
    method(98, 63, &PPMD),
];

pub static CODECS: [&Codec; METHODS.len()] = {
    let (mut codecs, mut at) = ([&DEFLATE; _], 0);
    while at < codecs.len() {
        codecs[at] = METHODS[at].codec;
        at += 1;
    }
    codecs
};

impl Method {
    pub fn numbered(number: u16, flags: u16) -> Option<&'static Self> {
        METHODS.iter().find(|method| {
            method.number == number && method.options.is_none_or(|own| own == flags & OPTIONS)
        })
    }

    /// Makes `coding` say that an entry is encoded with `codec`.
    pub fn apply(codec: Option<&Codec>, coding: Coding) -> Coding {
        let own = METHODS.iter().find(|own| codec.is_some_and(|it| std::ptr::eq(it, own.codec)));
        Coding {
            needed_version: coding.needed_version.max(own.map_or(0, |own| own.needed_version)),
            flags: coding.flags & !OPTIONS | own.and_then(|own| own.options).unwrap_or(0),
            method: own.map_or(0, |own| own.number),
            ..coding
        }
    }
}
