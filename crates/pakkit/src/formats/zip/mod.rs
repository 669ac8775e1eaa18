//! ZIP, under any name: PK3, PK4, CryEngine's `.pak`.
//!
//! Each entry is a local header and its data. A central directory repeats the headers, and an end
//! record points at that; Zip64 widens the fields that overflow. The layout is in PKWARE's APPNOTE.
//!
//! This is written here, not taken from a crate, for what a pack tool needs: repeated and
//! non-UTF-8 names, entries copied without being decoded, and the whole entries of a cut-off file.

mod directory;
mod extra;
mod method;
mod original;
mod read;
mod record;
mod write;

use crate::archive::writer::Writer;
use crate::archive::{
    Attribute, COMMENT, Domain, Handler, Index, Info, MODE, MTIME, Probe, Role, Source, Visit,
    Winner,
};
use crate::base::{Match, Result};
use directory::Directory;

pub(crate) use read::{ends_in_zip64, uses_zip64};

pub(super) const FORMATS: &[&dyn Handler] = &[&Zip];

/// The extra fields of the directory record, without Zip64's.
static EXTRA: Attribute =
    Attribute::bytes("zip.extra", 65_000).role(Role::Incidental).tied_to_contents();
/// The entry is a symbolic link, and its contents are the target. It is extracted as a file.
static SYMLINK: Attribute = Attribute::integer("zip.symlink", 1, 1).tied_to_contents();
/// The name is not marked as UTF-8: `legacy` if it would pass for that, and `dos` if it is in a
/// DOS code page, which readers tell by the system that made the entry.
static ENCODING: Attribute =
    Attribute::new("zip.encoding", Domain::OneOf(&["legacy", "dos"])).role(Role::Incidental);
/// The name in the headers, where a Unicode Path field gives the entry's.
static LEGACY_NAME: Attribute = Attribute::text("zip.legacy_name", 65_535).role(Role::Incidental);

static INFO: Info = Info {
    id: "zip",
    title: "ZIP and PK3",
    extensions: &["zip", "pk3", "pk4", "pke", "pkz"],
    winner: Winner::Last,
    archive_attributes: &[&COMMENT],
    entry_attributes: &[&MTIME, &MODE, &COMMENT, &EXTRA, &SYMLINK, &ENCODING, &LEGACY_NAME],
    ..Info::FOLDER
};

struct Zip;

impl Handler for Zip {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let is_signed =
            [record::LOCAL, record::END].iter().any(|signature| probe.head.starts_with(signature));
        if is_signed {
            return Match::by_signature("PK", Directory::find(probe.source).is_ok());
        }
        let is_expected = read::is_program(&probe.head)
            || INFO.extensions.iter().any(|extension| probe.has_extension(extension));
        if !is_expected && !probe.tail.windows(4).any(|window| window == record::END) {
            return None;
        }
        match Directory::find(probe.source).ok()? {
            Directory { ends_the_file: true, count: 1.., .. } => {
                Match::likely("it ends with a ZIP directory, after other data")
            }
            // A signed self-extractor looks like this, but so does any pack that holds a ZIP.
            Directory { count, ends_the_file, .. }
                if is_expected && (count > 0 || ends_the_file) =>
            {
                Match::possible("it has a ZIP directory near its end, amid other data")
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        read::index(source, index, Index::push)
    }

    fn scan(&self, source: &Source, index: &mut Index, visit: Visit) -> Result<()> {
        read::index(source, index, |index, entry| index.pass(entry, visit))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
