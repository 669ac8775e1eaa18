//! Valve's VPK, versions 0 to 2: one file, or a directory file with numbered parts beside it.
//!
//! ```text
//! header      u32 0x55AA1234, u32 version, u32 tree length
//!             version 2: u32 lengths of the data, chunk hashes, file hashes and signature
//! tree        names and records; see `tree`
//! data        contents that are in no part
//! version 2   chunk hashes, file hashes, signature; see `hashes`
//! ```
//!
//! Version 0, of the first Left 4 Dead, has no header.
//!
//! An entry is its preload bytes, which lie in the tree, and then a run of the data or of a part.

mod hashes;
mod header;
mod read;
mod set;
mod tree;
mod write;

use crate::archive::writer::Writer;
use crate::archive::{Archive, Attribute, Checks, Handler, Index, Info, Probe, Role, Source};
use crate::base::{Error, Match, Result};
use header::Header;
use set::NumberedPart;

pub(super) const FORMATS: &[&dyn Handler] = &[&Vpk];

static VERSION: Attribute =
    Attribute::integer("vpk.version", 0, 2).role(Role::Incidental).usually("2");
/// The size that parts are filled to. Zero asks for one file.
static PART_SIZE: Attribute =
    Attribute::integer("vpk.part_size", 0, u32::MAX as i64).role(Role::Incidental).usually("0");
/// The length of the signature, if there is one.
static SIGNATURE: Attribute = Attribute::integer("vpk.signature", 0, i64::MAX).role(Role::Derived);
/// How many of an entry's first bytes lie in the tree.
static PRELOAD: Attribute =
    Attribute::integer("vpk.preload", 0, u16::MAX as i64).role(Role::Incidental).usually("0");

static INFO: Info = Info {
    id: "vpk",
    title: "Valve VPK",
    extensions: &["vpk"],
    archive_attributes: &[&VERSION, &PART_SIZE, &SIGNATURE],
    entry_attributes: &[&PRELOAD],
    ..Info::FOLDER
};

struct Vpk;

impl Handler for Vpk {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        // A part has no header, so it looks like whatever its first entry is.
        let part = NumberedPart::named(probe.file_name, probe.neighbourhood);
        match part {
            Some(part) if part.is_listed => Match::certain(format!("{part}; {}", part.advice())),
            _ if probe.head.starts_with(&header::MAGIC) => {
                let fits = Header::read(probe.source).is_ok_and(|it| it.tree.end <= probe.len());
                Match::by_signature("VPK's signature", fits)
            }
            _ if tree::begins(&probe.head) => Match::likely("it begins with the tree of a VPK"),
            _ if probe.head == [0] && probe.has_extension("vpk") => {
                Match::possible("it holds one zero, as an empty VPK without a header does")
            }
            _ => part.and_then(|part| Match::possible(format!("{part}; {}", part.advice()))),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header = Header::read(source);
        let has_magic = source.read("the header", 0, 4).is_ok_and(|magic| magic == header::MAGIC);
        match NumberedPart::named(index.file_name(), &index.parts.neighbourhood) {
            Some(part) if part.is_listed || (!has_magic && header.is_err()) => {
                Err(Error::refused(part.to_string()).advise(part.advice()))
            }
            _ => read::index(source, &header?, index),
        }
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        if let Err(error) = hashes::check(archive, checks) {
            checks.failures.push(error);
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
