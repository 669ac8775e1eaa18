//! Unreal Engine's pak, versions 1 to 11.
//!
//! Each entry is a record and its data; then come the index, and a footer that leads to it. The
//! start of the file has no signature. SHA-1s cover the index and each entry's stored bytes.
//! Names are relative to a mount point, which is kept as an attribute.

mod directory;
mod footer;
mod record;

use sha1::{Digest, Sha1};

use super::digests::read_through;
use crate::archive::{
    Archive, Attribute, Checks, Handler, Index, Info, Probe, Role, Source, Window,
};
use crate::base::{Error, Fields, Match, Result};
use footer::Footer;

pub(super) const FORMATS: &[&dyn Handler] = &[&Unreal];

static VERSION: Attribute = Attribute::integer("unreal.version", 1, 11).role(Role::Derived);
static MOUNT_POINT: Attribute =
    Attribute::text("unreal.mount_point", 65_535).role(Role::Incidental);

static INFO: Info = Info {
    id: "unreal-pak",
    title: "Unreal Engine pak",
    extensions: &["pak"],
    ignores_case: true,
    archive_attributes: &[&VERSION, &MOUNT_POINT],
    ..Info::FOLDER
};

struct Unreal;

/// A stretch of the file, with the SHA-1 that it should have.
#[derive(Clone, Copy)]
struct Sealed {
    offset: u64,
    len: u64,
    sha1: [u8; 20],
}

impl Sealed {
    fn read(fields: &mut Fields) -> Result<Self> {
        Ok(Self { offset: fields.u64()?, len: fields.u64()?, sha1: fields.array()? })
    }

    /// Fails if the bytes have another SHA-1. Returns false if the packer left zeros for it.
    fn confirm(&self, what: &str, source: &Source, window: &mut Window) -> Result<bool> {
        source.require(what, self.offset, self.len)?;
        if self.sha1 == [0; 20] {
            return Ok(false);
        }
        let (mut hasher, range) = (Sha1::new(), self.offset..self.offset + self.len);
        read_through(source, range, window, |bytes| hasher.update(bytes))?;
        if hasher.finalize()[..] == self.sha1 {
            return Ok(true);
        }
        Err(Error::damaged(format!("{what} does not match its SHA-1 checksum"))
            .at(self.offset)
            .advise("the file is damaged, so restore it from another copy"))
    }
}

fn encrypted(what: &str) -> Error {
    Error::unsupported(format!("{what} is encrypted with the game's own AES key"))
        .advise("UnrealPak or repak opens it, given that key")
}

impl Handler for Unreal {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let Some(footer) = Footer::find(&probe.tail) else {
            return record::begins_file(&probe.head).then(|| {
                Match::possible("it begins like an Unreal pak, but the footer is missing")
            })?;
        };
        let mut reason =
            format!("it ends with the footer of a version {} Unreal pak", footer.version);
        if footer.is_encrypted {
            reason += "; its index is encrypted, so pakkit cannot open it";
        } else if footer.names_oodle() {
            reason += "; it uses Oodle compression, which pakkit cannot decode";
        }
        match probe.source.require("the index", footer.index.offset, footer.index.len) {
            Ok(()) => Match::certain(reason),
            Err(_) => Match::likely(reason + "; its index does not fit the file"),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let footer = Footer::read(source)?;
        index.attributes.set_integer(&VERSION, footer.version);
        directory::list(source, &footer, index)?;
        index.locator = Some(Box::new(footer));
        Ok(())
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let source = &archive.index().source;
        let footer = Footer::read(source);
        if let Err(error) = footer.and_then(|footer| directory::check(source, &footer, checks)) {
            checks.failures.push(error);
        }
    }
}
