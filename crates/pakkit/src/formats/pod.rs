//! Terminal Reality's POD, in its six versions, and the EPD of Fly!.
//!
//! ```text
//! POD1       u32 count, comment[80]; records of name[32], u32 size, offset
//! "POD2"     u32 checksum, comment[80], u32 count, audit count; records; names
//! "POD3-5"   u32 checksum, comment[80], u32 count; at 0x108 the records' offset, their checksum
//!            and the size of the names, which follow them
//! "POD6"     u32 count, version, the records' offset, the size of the names
//! "dtxe"     comment[256], u32 count, version, checksum; records with name[64]
//! record     name or its offset, u32 size, offset; from POD4 the decoded size and a level;
//!            except in POD1 and POD6 a time and a checksum
//! ```
//!
//! POD1 has no signature. Checksums are CRC-32/MPEG-2. No source says how POD4 compresses.

use super::digests::read_through;
use super::spelling::{BACKSLASHES, SPELLING};
use super::walk::{damage, name_at};
use crate::archive::{
    Archive, Attribute, Checks, Checksum, Codec, Entry, Handler, Index, Info, MTIME, Place, Probe,
    Role, Source, Window,
};
use crate::base::{Fields, Match, Name, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Pod];

static VERSION: Attribute = Attribute::text("pod.version", 3).role(Role::Derived);
static TITLE: Attribute = Attribute::text("pod.title", 256).role(Role::Incidental);
static UNKNOWN_METHOD: Codec = Codec::named("POD");

static INFO: Info = Info {
    id: "pod",
    title: "Terminal Reality POD",
    extensions: &["pod", "epd"],
    ignores_case: true,
    archive_attributes: &[&VERSION, &TITLE],
    entry_attributes: &[&MTIME, &SPELLING],
    ..Info::FOLDER
};

struct Pod;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Version {
    Pod(u8),
    Epd,
}

struct Header {
    version: Version,
    title: Name,
    count: u64,
    table: u64,
    /// POD2 does not say how long its names are.
    names_len: Option<u64>,
    /// Of all that follows it in POD2, and of the rest of the header in later versions.
    checksum: u32,
    table_checksum: u32,
}

impl Header {
    const LONGEST: u64 = 0x170;

    fn read(head: &[u8]) -> Result<Self> {
        let version = match head {
            [b'P', b'O', b'D', digit @ b'2'..=b'6', ..] => Version::Pod(digit - b'0'),
            [b'd', b't', b'x', b'e', ..] => Version::Epd,
            _ => Version::Pod(1),
        };
        let at = |offset: usize| Fields::new(head.get(offset..).unwrap_or_default(), offset as u64);
        let word = |offset| at(offset).wide_u32();
        let (title, count, table, names_len) = match version {
            Version::Pod(1) => (at(4).name(80)?, word(0)?, 84, Some(0)),
            Version::Pod(2) => (at(8).name(80)?, word(0x58)?, 0x60, None),
            Version::Pod(6) => (Name::default(), word(4)?, word(12)?, Some(word(16)?)),
            Version::Pod(_) => (at(8).name(80)?, word(0x58)?, word(0x108)?, Some(word(0x110)?)),
            Version::Epd => (at(4).name(256)?, word(260)?, 272, Some(0)),
        };
        let [checksum, table_checksum] = [4, 0x10C].map(|offset| at(offset).u32().unwrap_or(0));
        Ok(Self { version, title, count, table, names_len, checksum, table_checksum })
    }

    fn of(source: &Source) -> Result<Self> {
        Self::read(&source.read("the header", 0, source.len().min(Self::LONGEST))?)
    }

    fn width(&self) -> usize {
        match self.version {
            Version::Pod(1) => 40,
            Version::Pod(2 | 3) => 20,
            Version::Pod(6) => 24,
            Version::Pod(_) => 28,
            Version::Epd => 80,
        }
    }

    fn table_end(&self) -> u64 {
        self.table + self.count * self.width() as u64
    }

    fn record(&self, mut fields: Fields, names: &[u8]) -> Result<Entry> {
        let name = match self.version {
            Version::Pod(1) => fields.name(32)?,
            Version::Epd => fields.name(64)?,
            Version::Pod(_) => name_at(names, fields.wide_u32()?)?.into(),
        };
        let (len, offset) = (fields.wide_u32()?, fields.wide_u32()?);
        let mut entry = Entry::plain(name, offset, len);
        if let Version::Pod(4..) = self.version
            && let (size, level) = (fields.wide_u32()?, fields.u32()?)
            && level != 0
            && size != len
        {
            (entry.size, entry.codec) = (size, Some(&UNKNOWN_METHOD));
        }
        if !matches!(self.version, Version::Pod(1 | 6)) {
            entry.attributes.set_integer(&MTIME, fields.u32()?);
            // Tools that leave it out write zeros.
            entry.checksum = Some(fields.u32()?).filter(|sum| *sum != 0).map(Checksum::Crc32Mpeg2);
        }
        Ok(BACKSLASHES.list(entry))
    }

    /// POD1 is known by its records: they have names, and their data begins where they end.
    fn first_version_claim(&self, probe: &Probe) -> Option<Match> {
        let records = probe.head[self.table as usize..].chunks_exact(self.width());
        let mut first = u64::MAX;
        for record in records.take(self.count as usize) {
            let entry = self.record(Fields::new(record, 0), &[]).ok()?;
            let name = entry.name.as_bytes();
            (!name.is_empty() && name.iter().all(|it| matches!(it, b' '..=b'~'))).then_some(())?;
            if let Place::Range { offset, .. } = entry.place {
                first = first.min(offset);
            }
        }
        if first == self.table_end() {
            return Match::likely("it has the directory of a POD, and the data follows that");
        }
        (first > self.table_end() && probe.has_extension("pod"))
            .then(|| Match::possible("it has the directory of a POD"))?
    }
}

fn confirm(source: &Source, what: &str, range: std::ops::Range<u64>, stated: u32) -> Result<()> {
    let stated = Checksum::Crc32Mpeg2(stated);
    let mut found = stated.restarted();
    read_through(source, range, &mut Window::default(), |bytes| found = found.extended(bytes))?;
    stated.confirm(found).map_err(|_| damage(format!("{what} fails its checksum")))
}

impl Handler for Pod {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let header = Header::read(&probe.head).ok()?;
        let fits = header.table_end() <= probe.len();
        match header.version {
            Version::Pod(1) => fits.then(|| header.first_version_claim(probe))?,
            // Four letters may begin a text, which has no NUL.
            _ if !probe.head.contains(&0) => None,
            Version::Pod(number) => Match::by_signature(&format!("POD{number}"), fits),
            Version::Epd => Match::by_signature("dtxe", fits),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header = Header::of(source)?;
        let version = match header.version {
            Version::Pod(number) => number.to_string(),
            Version::Epd => "epd".into(),
        };
        index.attributes.set_text(&VERSION, version.as_bytes());
        index.attributes.set_text(&TITLE, header.title.as_bytes());
        let rest = source.len().saturating_sub(header.table_end());
        let names = match header.names_len.unwrap_or(rest.min(header.count * 256).min(64 << 20)) {
            0 => Vec::new(),
            len => source.read("the table of names", header.table_end(), len)?,
        };
        index.read_table(header.table, header.count, header.width(), |it| header.record(it, &names))
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let source = &archive.index().source;
        let Ok(header) = Header::of(source) else { return };
        let table = ("the directory", header.table..header.table_end(), header.table_checksum);
        let covered = match header.version {
            Version::Pod(2) => vec![("the file", 8..source.len(), header.checksum)],
            Version::Pod(3 | 4) => vec![("the header", 8..0x120, header.checksum), table],
            Version::Pod(5) => vec![("the header", 8..Header::LONGEST, header.checksum), table],
            _ => Vec::new(),
        };
        for (what, range, stated) in covered.into_iter().filter(|(.., stated)| *stated != 0) {
            checks.record(confirm(source, what, range, stated));
        }
    }
}
