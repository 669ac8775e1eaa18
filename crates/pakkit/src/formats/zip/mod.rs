//! ZIP, under any name: PK3, PK4, CryEngine's `.pak`.
//!
//! Each entry is a local header and its data. A central directory repeats the headers, and an end
//! record points at that; Zip64 widens the fields that overflow. The layout is in PKWARE's APPNOTE.
//!
//! This is written here, not taken from a crate, for what a pack tool needs: repeated and
//! non-UTF-8 names, entries copied without being decoded, and the whole entries of a cut-off file.

mod read;
mod record;
mod write;

use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, COMMENT, Checks, Codec, Domain, Handler, Index, Info, MODE, MTIME, Probe,
    Role, Source, Winner,
};
use crate::base::{Match, Result};
use crate::codecs::deflate::DEFLATE;
use crate::codecs::zstd::ZSTD;

pub(crate) use read::uses_zip64;

pub(super) const FORMATS: &[&dyn Handler] = &[&Zip];

/// The extra fields of the directory record, without Zip64's.
static EXTRA: Attribute =
    Attribute::bytes("zip.extra", 65_000).role(Role::Incidental).tied_to_contents();
/// The entry is a symbolic link, and its contents are the target. It is extracted as a file.
static SYMLINK: Attribute = Attribute::integer("zip.symlink", 1, 1).tied_to_contents();
/// The name is not ASCII and not marked as UTF-8, although it would pass for it.
static ENCODING: Attribute =
    Attribute::new("zip.encoding", Domain::OneOf(&["legacy"])).role(Role::Incidental);

static INFO: Info = Info {
    id: "zip",
    title: "ZIP and PK3",
    extensions: &["zip", "pk3", "pk4", "pke", "pkz"],
    winner: Winner::Last,
    archive_attributes: &[&COMMENT],
    entry_attributes: &[&MTIME, &MODE, &COMMENT, &EXTRA, &SYMLINK, &ENCODING],
    ..Info::FOLDER
};

/// Quake 3 reads only stored and deflated entries, so deflate is the one method on offer. The
/// others are here so that an edit can carry their entries over.
static CODECS: [&Codec; 9] = [
    &DEFLATE,
    &Codec { encode: None, ..ZSTD },
    &Codec::named("shrink"),
    &Codec::named("deflate64"),
    &Codec::named("bzip2"),
    &Codec::named("xz"),
    &Codec::named("ppmd"),
    &Codec::named("jpeg"),
    &Codec::named("wavpack"),
];
/// The method number of each of [`CODECS`].
const METHODS: [u16; 9] = [8, 93, 1, 9, 12, 95, 98, 96, 97];

struct Zip;

impl Handler for Zip {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let is_signed =
            [record::LOCAL, record::END].iter().any(|signature| probe.head.starts_with(signature));
        if is_signed {
            return Match::by_signature("PK", read::Directory::find(probe.source).is_ok());
        }
        let ends_like_zip = probe.tail.windows(4).any(|window| window == record::END);
        let has_entries = ends_like_zip
            && read::Directory::find(probe.source)
                .is_ok_and(|directory| directory.ends_the_file && directory.count > 0);
        has_entries.then(|| Match::likely("it ends with a ZIP directory, after other data"))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        read::index(source, index)
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        checks.notes.extend(archive.index().read_only.clone());
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
