//! The resource packs of Chromium, Electron, CEF and Qt WebEngine.
//!
//! ```text
//! version 4   u32 4, u32 count, u8 encoding
//! version 5   u32 5, u8 encoding, 3 zeros, u16 count, u16 alias count
//! row         u16 id, u32 offset      count + 1 of them; a resource runs to the next row's offset
//! alias       u16 id, u16 row
//! ```
//!
//! There are no names, so an entry is named by its decimal id. Resources that the browser itself
//! decompresses (gzip, Brotli) are given as they are stored.

use crate::archive::{Attribute, Domain, Entry, Handler, Index, Info, Place, Probe, Role, Source};
use crate::base::{Error, Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Chromium];

const ROW_LEN: u64 = 6;
const ALIAS_LEN: u64 = 4;
const ENCODINGS: &[&str] = &["binary", "utf-8", "utf-16"];

static VERSION: Attribute = Attribute::integer("chromium.version", 4, 5).role(Role::Derived);
/// Of the resources that are text.
static ENCODING: Attribute =
    Attribute::new("chromium.encoding", Domain::OneOf(ENCODINGS)).role(Role::Incidental);
/// The id whose bytes this entry shares.
static ALIAS_OF: Attribute = Attribute::integer("chromium.alias_of", 0, 0xFFFF).role(Role::Derived);

static INFO: Info = Info {
    id: "chromium-pak",
    title: "Chromium and Electron pak",
    extensions: &["pak"],
    has_folders: false,
    archive_attributes: &[&VERSION, &ENCODING],
    entry_attributes: &[&ALIAS_OF],
    ..Info::FOLDER
};

struct Chromium;

struct Header {
    version: u32,
    encoding: &'static str,
    count: u64,
    aliases: u64,
    rows_at: u64,
}

impl Header {
    fn read(fields: &mut Fields) -> Result<Self> {
        let version = fields.u32()?;
        let (encoding, count, aliases) = match version {
            4 => fields.wide_u32().and_then(|count| Ok((fields.u8()?.into(), count, 0)))?,
            5 => (fields.u32()?, fields.u16()?.into(), fields.u16()?.into()),
            _ => return Err(Error::unsupported(format!("the version is {version}, not 4 or 5"))),
        };
        let encoding = ENCODINGS
            .get(encoding as usize)
            .ok_or_else(|| fields.damaged(format!("there is no text encoding {encoding}")))?;
        Ok(Self { version, encoding, count, aliases, rows_at: fields.offset() })
    }

    fn tables_len(&self) -> u64 {
        (self.count + 1) * ROW_LEN + self.aliases * ALIAS_LEN
    }
}

/// An id and an offset.
fn row(fields: &mut Fields) -> Result<(u16, u64)> {
    Ok((fields.u16()?, fields.wide_u32()?))
}

impl Handler for Chromium {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !matches!(probe.head[..], [4 | 5, 0, 0, 0, ..]) {
            return None;
        }
        let mut fields = Fields::new(&probe.head, 0);
        let header = Header::read(&mut fields).ok()?;
        if row(&mut fields).ok()?.1 != header.rows_at + header.tables_len() {
            return None;
        }
        let last_at = header.rows_at + header.count * ROW_LEN;
        let last = probe.source.read("the table", last_at, ROW_LEN);
        let kind = format!("it begins like a version {} Chromium pak", header.version);
        match last.and_then(|last| row(&mut Fields::new(&last, last_at))) {
            Ok((0, end)) if end == probe.len() => {
                Match::certain(format!("{kind} and its table fits the file"))
            }
            _ => Match::likely(format!("{kind}, but its table does not fit the file")),
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let head = source.read("the header", 0, source.len().min(12))?;
        let header = Header::read(&mut Fields::new(&head, 0))?;
        source.require("the table", header.rows_at, header.tables_len())?;
        index.expect(header.count + header.aliases)?;
        index.attributes.set_integer(&VERSION, header.version);
        index.attributes.set_text(&ENCODING, header.encoding.as_bytes());

        let tables = source.read("the table", header.rows_at, header.tables_len())?;
        let mut fields = Fields::new(&tables, header.rows_at);
        let rows = (0..=header.count).map(|_| row(&mut fields)).collect::<Result<Vec<_>>>()?;
        let resource = |id: u16, number: usize| {
            let range = rows.get(number..number + 2).map(|pair| (pair[0].1, pair[1].1));
            let cause = match range {
                Some((start, end)) if start <= end => {
                    return Entry::plain(id.to_string(), start, end - start);
                }
                Some(_) => "the resource ends before it begins",
                None => "the alias stands for a resource that is not there",
            };
            let error = Error::damaged(cause).at(header.rows_at + number as u64 * ROW_LEN);
            Entry::new(id.to_string(), 0, Place::Broken(error))
        };
        for (number, (id, _)) in rows[..rows.len() - 1].iter().enumerate() {
            index.push(resource(*id, number))?;
        }
        for _ in 0..header.aliases {
            let (id, number) = (fields.u16()?, fields.u16()?.into());
            let mut entry = resource(id, number);
            if let Some((original, _)) = rows.get(number) {
                entry.attributes.set_integer(&ALIAS_OF, *original);
            }
            index.push(entry)?;
        }
        Ok(())
    }
}
