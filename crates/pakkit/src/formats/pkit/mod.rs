//! Our own format, for games. docs/pkit-format.md specifies it and the `pkit` crate parses it.

mod directory;
mod program;
mod read;
pub(crate) mod removals;
mod twins;
mod write;

use pkit::layout::{self, MAX_ALIGNMENT, SIGNATURE};
pub(crate) use program::find_pack;
pub(crate) use read::{Pack, codec_of, to_entry};

use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Checks, Codec, Handler, Index, Info, Probe, Role, Source, Visit,
};
use crate::base::{Match, Result};
use crate::codecs::lz4::LZ4;
use crate::codecs::zstd::ZSTD;

pub(super) const FORMATS: &[&dyn Handler] = &[&Pkit];

pub(crate) const ID: &str = "pkit";

/// Enough for any scalar or 128-bit vector to be used in place.
const USUAL_ALIGNMENT: u16 = 16;

static ALIGNMENT: Attribute = Attribute::integer("pkit.alignment", 1, MAX_ALIGNMENT as i64)
    .role(Role::Incidental)
    .usually("16");

/// The names that a patch removes, with `|` between them.
static REMOVED: Attribute = Attribute::text("pkit.removed", usize::MAX);

/// How many bytes come before the pack.
static PROGRAM_SIZE: Attribute =
    Attribute::integer("pkit.program_size", 0, i64::MAX).role(Role::Derived).tied_to_whole();

static METHODS: [(u16, &Codec); 2] = [(layout::LZ4, &LZ4), (layout::ZSTD, &ZSTD)];

static INFO: Info = Info {
    id: ID,
    title: "pakkit pack",
    extensions: &["pkit"],
    archive_attributes: &[&ALIGNMENT, &REMOVED, &PROGRAM_SIZE],
    ..Info::FOLDER
};

struct Pkit;

impl Handler for Pkit {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !probe.head.starts_with(SIGNATURE) {
            return find_pack(probe.source)
                .and(Match::certain("it is a program with a pack after it"));
        }
        match Pack::open(probe.source.clone()) {
            Ok(_) => Match::by_signature("PKIT", true),
            Err(error) => Match::likely(format!("it begins with PKIT, but: {error}")),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let pack = Pack::open(source.clone())?;
        index.attributes.set_integer(&ALIGNMENT, pack.alignment());
        match index.wanted.take() {
            Some(name) => pack.list_one(&name, index),
            None => pack.list(index, Index::push),
        }
    }

    fn scan(&self, source: &Source, index: &mut Index, visit: Visit) -> Result<()> {
        Pack::open(source.clone())?.list(index, |index, entry| index.pass(entry, visit))
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        // Listing has compared the directory's checksum, and reported a mismatch.
        if archive.problems().is_empty() {
            checks.record(Pack::open(archive.index().source.clone()).and_then(|pack| pack.check()));
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
