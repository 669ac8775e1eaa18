//! The footer, whose length depends on the version that it holds.
//!
//! ```text
//! key GUID[16] (7+), u8 index is encrypted (4+), E1 12 6F 5A, u32 version,
//! u64 index offset, u64 index length, SHA-1[20], u8 index is frozen (9),
//! method name[32] four times (early 8) or five times (later 8, 9+)
//! ```

use super::{Sealed, encrypted};
use crate::archive::{Codec, Source};
use crate::base::{Error, Fields, Name, Result};
use crate::codecs::deflate::{GZIP, ZLIB};
use crate::codecs::zstd::ZSTD;

const SIGNATURE: [u8; 4] = [0xE1, 0x12, 0x6F, 0x5A];
const NEWEST: u32 = 11;
const NAME_LEN: usize = 32;

/// How far before the end the signature starts, with the first and last version that put it there.
/// Versions to come are assumed to keep the latest layout, so that they can be named.
const LAYOUTS: [(usize, u32, u32); 5] =
    [(44, 1, 7), (172, 8, 8), (204, 8, 8), (205, 9, 9), (204, 10, 255)];

pub(super) struct Footer {
    pub version: u32,
    pub is_encrypted: bool,
    pub index: Sealed,
    is_frozen: bool,
    methods: Vec<Name>,
}

impl Footer {
    /// Looks for a footer at the end of `tail`.
    pub fn find(tail: &[u8]) -> Option<Self> {
        LAYOUTS.into_iter().find_map(|(distance, first, last)| {
            let (before, footer) = tail.split_at(tail.len().checked_sub(distance)?);
            let mut fields = Fields::new(footer.strip_prefix(&SIGNATURE)?, 0);
            let version = fields.u32().ok().filter(|version| (first..=last).contains(version))?;
            Some(Self {
                version,
                is_encrypted: version >= 4 && *before.last()? != 0,
                index: Sealed::read(&mut fields).ok()?,
                is_frozen: version == 9 && fields.u8().ok()? != 0,
                methods: fields.rest().chunks(NAME_LEN).map(Name::from_field).collect(),
            })
        })
    }

    /// The footer of a pak whose index can be read.
    pub fn read(source: &Source) -> Result<Self> {
        let len = source.len().min(256);
        let footer = Self::find(&source.read("the footer", source.len() - len, len)?);
        let footer = footer.ok_or_else(|| {
            Error::damaged("the footer that leads to the index is missing")
                .at(source.len())
                .advise("the file is cut short or damaged, so copy or download it again")
        })?;
        let cause = match footer.version {
            _ if footer.is_encrypted => return Err(encrypted("the index")),
            _ if footer.is_frozen => "the index is frozen, a memory image of the engine's".into(),
            ..=NEWEST => return Ok(footer),
            version => format!("this is version {version}, and pakkit reads up to {NEWEST}"),
        };
        Err(Error::unsupported(cause).advise("the UnrealPak of the game's engine version opens it"))
    }

    /// Unreal 4.22 gave a record's method one byte, and the next release went back to four.
    pub fn has_narrow_methods(&self) -> bool {
        self.methods.len() == 4
    }

    pub fn names_oodle(&self) -> bool {
        self.methods.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(b"oodle"))
    }

    /// The decoder for a record's method: flags at first, and from version 8 a place in the footer.
    pub fn codec(&self, method: u32) -> Result<Option<&'static Codec>> {
        let Some(place) = method.checked_sub(1) else { return Ok(None) };
        let named = self.methods.get(place as usize).map(Name::to_text);
        let name = match (named.as_deref(), method & 0xF) {
            (Some(name), _) if !name.is_empty() => name,
            (_, 1) if self.version < 8 => "Zlib",
            (_, 2) if self.version < 8 => "Gzip",
            (_, 4) if self.version < 8 => "Oodle",
            _ => return Err(Error::damaged(format!("there is no compression method {method}"))),
        };
        let codec =
            [&ZLIB, &GZIP, &ZSTD].into_iter().find(|codec| codec.id.eq_ignore_ascii_case(name));
        codec.map(Some).ok_or_else(|| {
            Error::unsupported(format!("it is compressed with {name}, which pakkit cannot decode"))
                .advise("UnrealPak or repak unpacks it")
        })
    }
}
