//! Blizzard's MPQ: game archives, Warcraft and StarCraft maps, and replays.
//!
//! ```text
//! header   "MPQ\x1A", u32 its length, u32 archive size, u16 version, u16 sector shift,
//!          u32 offsets and counts of the hash table and the block table; later versions add more
//! slot     u32 and u32 hashes of the name, u16 locale, u16 platform, u32 block
//! block    u32 offset, u32 stored size, u32 size, u32 flags
//! ```
//!
//! The header lies at any multiple of 512, and offsets count from it. Both tables are encrypted
//! with fixed keys. Names are only in the file `(listfile)`, which may be absent, partial or stale;
//! an entry that it lacks is listed under its hashes. `(attributes)` has checksums and times.
//! Those two files are not listed, and are made afresh on saving.

mod adpcm;
mod cipher;
mod header;
mod huffman;
mod methods;
mod names;
mod packed_tables;
mod packing;
mod read;
mod sectors;
mod weights;
mod write;

use super::spelling::SPELLING;
use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Checks, Domain, Handler, Index, Info, MTIME, Probe, Role, Source,
};
use crate::base::{Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Mpq];

const LONGEST_PREFIX: usize = 64 << 10;

// What `(attributes)` holds for each block.
const HAS_CRC32: i64 = 1;
const HAS_TIME: i64 = 2;
const HAS_MD5: i64 = 4;

/// As the header counts: from 0.
static VERSION: Attribute = bookkeeping("mpq.version", 0, 3).usually("0");
static SECTOR_SHIFT: Attribute = bookkeeping("mpq.sector_shift", 0, 15).usually("3");
/// The sum of the three kinds above.
static DETAILS: Attribute = bookkeeping("mpq.attributes", 0, 7).usually("1");
/// What comes before the header: a map's title, or a replay's version.
static PREFIX: Attribute = Attribute::bytes("mpq.prefix", LONGEST_PREFIX);

static LOCALE: Attribute = Attribute::integer("mpq.locale", 0, 0xFFFF);
static PLATFORM: Attribute = Attribute::integer("mpq.platform", 0, 0xFF);
static ENCRYPTION: Attribute =
    Attribute::new("mpq.encryption", Domain::OneOf(&["name", "adjusted"])).role(Role::Incidental);
/// The entry hides the file of its name in the archives below this one.
static DELETES: Attribute = Attribute::integer("mpq.deletes", 1, 1).tied_to_contents();

const fn bookkeeping(key: &'static str, min: i64, max: i64) -> Attribute {
    Attribute::integer(key, min, max).role(Role::Incidental)
}

static INFO: Info = Info {
    id: "mpq",
    title: "Blizzard MPQ",
    extensions: &["mpq", "w3m", "w3x", "w3n", "scm", "scx", "sc2map", "sc2mod", "sc2replay"],
    ignores_case: true,
    archive_attributes: &[&VERSION, &SECTOR_SHIFT, &DETAILS, &PREFIX],
    entry_attributes: &[&MTIME, &LOCALE, &PLATFORM, &ENCRYPTION, &DELETES, &SPELLING],
    ..Info::FOLDER
};

struct Mpq;

impl Handler for Mpq {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        const REACH: u64 = 4 << 20;
        let fits = |start| {
            let header = header::Header::read(probe.source, start);
            header.is_ok_and(|header| header.hashes.offset.max(header.blocks.offset) <= probe.len())
        };
        if probe.head.starts_with(header::SIGNATURE) || probe.head.starts_with(header::USER_DATA) {
            return Match::by_signature("MPQ", header::find(probe.source, 1).is_some_and(fits));
        }
        let is_map = probe.head.starts_with(b"HM3W");
        let is_named_so = INFO.extensions.iter().any(|extension| probe.has_extension(extension));
        let shows_one =
            probe.head.chunks(header::STEP as usize).any(|step| step.starts_with(b"MPQ"));
        let may_hold_one = is_map || is_named_so || shows_one || probe.head.starts_with(b"MZ");
        let start = may_hold_one.then(|| header::find(probe.source, REACH))??;
        let reason = format!("it has an MPQ at byte {start}");
        // Another archive may hold an MPQ that happens to be aligned, and has the better claim.
        if is_map {
            Match::certain(reason)
        } else {
            fits(start).then(|| Match::possible(reason))?
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        read::index(source, index)
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        archive
            .locator::<read::Blocks>()
            .into_iter()
            .for_each(|blocks| blocks.check_rest(archive, checks));
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
