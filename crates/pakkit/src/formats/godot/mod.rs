//! Godot's PCK, alone or at the end of a program.
//!
//! ```text
//! header   "GDPC", u32 format, u32 major, minor and patch of the engine
//!          from format 2: u32 flags, u64 base of the offsets
//!          from format 3: u64 offset of the directory
//!          64 spare bytes; up to format 2, the directory follows
//! record   u32 length, name padded with NULs, u64 offset, u64 size, MD5[16]
//!          from format 2: u32 flags
//! ```
//!
//! The directory is a u32 count and the records. An MD5 of zeros was not computed. Names begin with
//! `res://` until Godot 4.4, and are listed without it. An engine refuses a pack from a later one.

mod program;
mod version;
mod write;

use md5::Md5;

use super::digests::Stated;
use super::records::{Records, past_padding};
use super::spelling::{SPELLING, Spelling};
use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Check, Checksum, Domain, Entry, Handler, Index, Info, Kind, Locator, Piece,
    Place, Probe, Role, Source, Stored, Window, Winner,
};
use crate::base::{Error, Fields, Match, Name, Result};
use version::Version;

pub(super) const FORMATS: &[&dyn Handler] = &[&Godot];

const SIGNATURE: &[u8] = b"GDPC";
const LATEST_FORMAT: u32 = 4;
const ALIGNMENT: u64 = 16;

const HAS_ENCRYPTED_DIRECTORY: u32 = 1;
const HAS_RELATIVE_BASE: u32 = 2;
const IS_SPARSE: u32 = 4;

const IS_ENCRYPTED: u32 = 1;
const IS_REMOVAL: u32 = 2;
const IS_DELTA: u32 = 4;

/// The engine that the pack is for, such as `4.3.0`.
static VERSION: Attribute = Attribute::text("godot.version", 32).role(Role::Incidental);
/// The layout, where it is not that engine's own.
static FORMAT: Attribute =
    Attribute::integer("godot.format", 0, LATEST_FORMAT as i64).role(Role::Incidental);
/// Names are stored with `res://`, although that engine does without.
static NAMES: Attribute =
    Attribute::new("godot.names", Domain::OneOf(&["res"])).role(Role::Incidental);
/// The entry hides the file of its name in the packs that were loaded before.
static REMOVES: Attribute = Attribute::integer("godot.removes", 1, 1).tied_to_contents();

static INFO: Info = Info {
    id: "godot-pck",
    title: "Godot PCK",
    extensions: &["pck"],
    winner: Winner::Last,
    archive_attributes: &[&VERSION, &FORMAT, &NAMES],
    entry_attributes: &[&REMOVES, &SPELLING],
    ..Info::FOLDER
};

const SCHEME: &[u8] = b"res://";

fn spelling(has_scheme: bool) -> Spelling {
    Spelling {
        listed: |stored| stored.strip_prefix(SCHEME).unwrap_or(stored).into(),
        usual: if has_scheme { |name| Name::joined(&[SCHEME, name]) } else { |name| name.into() },
    }
}

struct Godot;

struct Header {
    format: u32,
    version: Version,
    flags: u32,
    /// What the entries' offsets count from, in the file.
    base: u64,
    directory: u64,
}

impl Header {
    fn read(source: &Source, start: u64) -> Result<Self> {
        let bytes = source.read("the header", start, 40)?;
        let mut fields = Fields::new(&bytes, start);
        fields.skip(SIGNATURE.len())?;
        let format = fields.u32()?;
        let version = Version([fields.u32()?, fields.u32()?, fields.u32()?]);
        let (flags, base) = if format >= 2 { (fields.u32()?, fields.u64()?) } else { (0, 0) };
        let is_relative = format >= 3 || flags & HAS_RELATIVE_BASE != 0;
        let base = base.saturating_add(if is_relative { start } else { 0 });
        let directory = match format {
            ..=2 => fields.offset() + 64,
            _ => fields.u64()?.saturating_add(start),
        };
        Ok(Self { format, version, flags, base, directory })
    }

    fn require_readable(&self) -> Result<()> {
        let (cause, advice) = if self.format > LATEST_FORMAT {
            (format!("this Godot pack has format {}", self.format), "update pakkit")
        } else if self.flags & HAS_ENCRYPTED_DIRECTORY != 0 {
            ("the directory of this Godot pack is encrypted".into(), NEEDS_KEY)
        } else if self.flags & IS_SPARSE != 0 {
            ("this is a sparse Godot pack, with no data".into(), "open the files beside it")
        } else {
            return Ok(());
        };
        Err(Error::unsupported(cause).advise(advice))
    }

    /// The entry under its stored name, with its offset and its MD5.
    fn record(&self, fields: &mut Fields, key: u64, source: &Source) -> Result<(Entry, Contents)> {
        let len = fields.u32()? as usize;
        let (name, offset, size) = (fields.name(len)?, fields.u64()?, fields.u64()?);
        let contents = Contents { offset: self.base.saturating_add(offset), md5: fields.array()? };
        let flags = if self.format >= 2 { fields.u32()? } else { 0 };
        let mut entry = Entry::new(name, size, Place::Located { key, len: size });
        // Before there was a flag, an offset of zero said so.
        if flags & IS_REMOVAL != 0 || (self.format < 2 && offset == 0) {
            entry = Entry::bare(entry.name, Kind::Special);
            entry.attributes.set_integer(&REMOVES, 1);
        } else if flags & IS_ENCRYPTED != 0 {
            entry.place =
                Place::Broken(Error::unsupported("the entry is encrypted").advise(NEEDS_KEY));
        } else if flags & IS_DELTA != 0 {
            let delta = Error::unsupported("the entry is a delta to the file in an earlier pack");
            entry.place = Place::Broken(delta.advise("GDRE Tools applies those"));
        } else if size == 0 {
            entry.place = Place::Empty;
        } else if let Err(error) = source.require("the entry", contents.offset, size) {
            entry.place = Place::Broken(error);
        } else if contents.md5 != [0; 16] {
            entry.checksum = Some(Checksum::Located);
        }
        Ok((entry, contents))
    }
}

const NEEDS_KEY: &str = "GDRE Tools opens it, given the game's key";

impl Handler for Godot {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = |start| {
            Header::read(probe.source, start).is_ok_and(|header| {
                header.format <= LATEST_FORMAT && header.directory < probe.len()
            })
        };
        if probe.head.starts_with(SIGNATURE) {
            return Match::by_signature("GDPC", fits(0));
        }
        let start =
            program::pack_in(probe.source, &probe.head, &probe.tail).filter(|at| fits(*at))?;
        let reason = format!("it has a Godot pack at byte {start}");
        match (program::is_program(&probe.head), probe.tail.ends_with(SIGNATURE)) {
            (true, true) => Match::certain(reason),
            (true, false) => Match::likely(reason),
            // Another archive may end with a game, and has the better claim.
            (false, _) => Match::possible(reason),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        const SHORTEST_RECORD: u64 = 36;
        let start = program::find_pack(source)?;
        index.read_only =
            (start > 0).then(|| "pakkit does not rewrite the program around a Godot pack".into());
        let header = Header::read(source, start)?;
        header.require_readable()?;
        let mut records = Records::new(source, header.directory);
        let count = records.next(|fields| fields.wide_u32())?;
        header.version.describe(header.format, &mut index.attributes);
        let (mut table, mut end) = (Vec::new(), header.base);
        records.list(index, count, SHORTEST_RECORD, |fields, index| {
            let (entry, contents) = header.record(fields, table.len() as u64, source)?;
            let has_scheme = |index: &Index| header.version.has_scheme(&index.attributes);
            if table.is_empty() && !has_scheme(index) && entry.name.as_bytes().starts_with(SCHEME) {
                index.attributes.set_text(&NAMES, b"res");
            }
            if entry.kind == Kind::File && entry.size > 0 {
                end = end.max(contents.offset.saturating_add(entry.size));
            }
            table.push(contents);
            index.push(spelling(has_scheme(index)).list(entry))
        })?;
        // What follows the pack in a program belongs to the program.
        let end = if start > 0 { source.len() } else { end.max(records.offset) };
        index.end = Some(past_padding(source, end, ALIGNMENT));
        index.locator = Some(Box::new(Table(table)));
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

struct Contents {
    offset: u64,
    md5: [u8; 16],
}

struct Table(Vec<Contents>);

impl Locator for Table {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        Ok(Piece::of(&archive.index().source, self.0[key as usize].offset, entry.size).into())
    }

    fn check(&self, key: u64) -> Option<Box<dyn Check>> {
        Some(Stated::<Md5, 16>::boxed("MD5", self.0[key as usize].md5))
    }
}
