//! The DRS of Age of Empires and Star Wars: Galactic Battlegrounds.
//!
//! ```text
//! header   copyright[40], "1.00", kind[12], u32 table count, offset of the data
//! table    type[4], u32 offset, count
//! record   u32 id, offset, size
//! ```
//!
//! Galactic Battlegrounds has 60 bytes of copyright. A type is stored backwards and padded with
//! spaces. There are no names, so an entry is listed as `ID.TYPE`.

use super::walk::damage;
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Attribute, Entry, Handler, Index, Info, Probe, Role, Source};
use crate::base::{Fields, Match, Name, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Drs];

const VERSION: &[u8] = b"1.00";
const COPYRIGHT_WIDTHS: [usize; 2] = [40, 60];
const KIND_WIDTH: usize = 12;
/// Of a table's header and of a record alike.
const RECORD_LEN: u64 = 12;
const ENSEMBLE: &[u8] = b"Copyright (c) 1997 Ensemble Studios.\x1A";
const LUCASARTS: &[u8] = b"Copyright (c) 2001 LucasArts Entertainment Company LLC\x1A";

static COPYRIGHT: Attribute = Attribute::text("drs.copyright", 60)
    .role(Role::Incidental)
    .usually(r"Copyright (c) 1997 Ensemble Studios.\x1A");
static KIND: Attribute =
    Attribute::text("drs.kind", KIND_WIDTH).role(Role::Incidental).usually("tribe");

static INFO: Info = Info {
    id: "drs",
    title: "Age of Empires DRS",
    extensions: &["drs"],
    has_folders: false,
    archive_attributes: &[&COPYRIGHT, &KIND],
    ..Info::FOLDER
};

struct Drs;

struct Header {
    copyright: Name,
    kind: Name,
    table_count: u64,
    data: u64,
    len: u64,
}

impl Header {
    fn read(head: &[u8]) -> Result<Self> {
        let is_width = |width: &usize| head.get(*width..).is_some_and(|it| it.starts_with(VERSION));
        let width = COPYRIGHT_WIDTHS.into_iter().find(is_width);
        let mut fields = Fields::new(head, 0);
        let copyright = fields.name(width.ok_or_else(|| damage("its version is not 1.00"))?)?;
        fields.skip(VERSION.len())?;
        let (kind, table_count) = (fields.name(KIND_WIDTH)?, fields.wide_u32()?);
        Ok(Self { copyright, kind, table_count, data: fields.wide_u32()?, len: fields.offset() })
    }
}

/// The type and the id in a name such as `50500.bina`.
fn key(name: &Name) -> Option<(&[u8], u32)> {
    let name = name.as_bytes();
    let (digits, kind) = name.split_at(name.iter().position(|byte| *byte == b'.')?);
    let id: u32 = std::str::from_utf8(digits).ok()?.parse().ok()?;
    let is_exact = id.to_string().as_bytes() == digits && !kind.ends_with(b" ");
    (is_exact && kind.len() <= 5).then_some((&kind[1..], id))
}

impl Handler for Drs {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let header = Header::read(&probe.head).ok()?;
        let has_room = header.len + header.table_count * RECORD_LEN <= header.data;
        let is_known = [&b"tribe"[..], b"swbg"].contains(&header.kind.as_bytes());
        match (is_known, has_room && header.data <= probe.len()) {
            (true, true) => Match::certain("it has the header of a DRS, and its tables fit"),
            (true, false) => Match::likely("it has the header of a DRS, but its tables do not fit"),
            (false, true) => Match::likely("it has the version of a DRS, and its tables fit"),
            (false, false) => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header = Header::read(&source.read("the header", 0, source.len().min(84))?)?;
        index.attributes.set_text(&COPYRIGHT, header.copyright.as_bytes());
        index.attributes.set_text(&KIND, header.kind.as_bytes());
        let tables = source.read("the directory", header.len, header.table_count * RECORD_LEN)?;
        index.lay_out(header.len, header.len, tables.len() as u64);
        let mut fields = Fields::new(&tables, header.len);
        for _ in 0..header.table_count {
            let (mut kind, offset, count) =
                (fields.array::<4>()?, fields.wide_u32()?, fields.wide_u32()?);
            if (index.entries.len() as u64) * RECORD_LEN > source.len() {
                return Err(damage("its tables overlap"));
            }
            kind.reverse();
            let kind = &kind[..kind.iter().rposition(|byte| *byte != b' ').map_or(0, |at| at + 1)];
            index.read_table(offset, count, RECORD_LEN as usize, |mut fields| {
                let name = Name::joined(&[format!("{}.", fields.u32()?).as_bytes(), kind]);
                Ok(Entry::plain(name, fields.wide_u32()?, fields.wide_u32()?))
            })?;
            index.structure.extend((count > 0).then(|| offset..offset + count * RECORD_LEN));
        }
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Drs {
    fn rules(&self) -> Rules {
        Rules {
            max_file_size: i32::MAX as u64,
            header_len: 64,
            record_len: RECORD_LEN,
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        let mut tables = foldhash::HashMap::default();
        let mut keys = Vec::new();
        for (at, entry) in outline.entries.iter().enumerate() {
            let Some((kind, id)) = key(&entry.name) else {
                let shape = "a DRS stores a number and a type of up to 4 letters, as in 50500.bina";
                review.violation(&entry.name, format!("{shape}; rename it"));
                continue;
            };
            let next = tables.len();
            keys.push((*tables.entry(kind).or_insert(next), id, at));
        }
        if keys.len() < outline.entries.len() || keys.is_sorted() {
            return;
        }
        if !outline.is_from_folder && !outline.entries.iter().any(|entry| entry.is_added) {
            review.warning(None, "the order changes, since a DRS is sorted by type and number");
        }
        keys.sort_unstable();
        outline.entries = keys.iter().map(|(.., at)| outline.entries[*at].clone()).collect();
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (attributes, entries) = (archive.attributes(), archive.entries());
        let keys: Vec<_> = entries.iter().filter_map(|entry| key(&entry.name)).collect();
        let tables: Vec<_> = keys.chunk_by(|a, b| a.0 == b.0).collect();
        let kind = attributes.bytes(&KIND).unwrap_or(b"tribe");
        let usual = if kind == b"swbg" { LUCASARTS } else { ENSEMBLE };
        let copyright = attributes.bytes(&COPYRIGHT).unwrap_or(usual);
        let is_wide = copyright.len() > COPYRIGHT_WIDTHS[0] || kind == b"swbg";

        let mut head = Vec::new();
        head.put_padded(copyright, COPYRIGHT_WIDTHS[usize::from(is_wide)])?;
        head.extend(VERSION);
        head.put_padded(kind, KIND_WIDTH)?;
        head.put_u32(tables.len())?;
        let mut next = head.len() as u64 + 4 + tables.len() as u64 * RECORD_LEN;
        let data = next + keys.len() as u64 * RECORD_LEN;
        head.put_u32(data)?;
        for table in tables {
            let kind = table[0].0;
            head.extend(std::iter::repeat_n(&b' ', 4 - kind.len()).chain(kind.iter().rev()));
            head.put_u32(next)?;
            head.put_u32(table.len())?;
            next += table.len() as u64 * RECORD_LEN;
        }
        sink.reserve_header(data)?;
        let bodies = sink.put_entries(archive, entries, &Unframed { alignment: 1 })?;
        for ((_, id), body) in keys.iter().zip(bodies) {
            [(*id).into(), body.offset, body.len]
                .into_iter()
                .try_for_each(|it| head.put_u32(it))?;
        }
        sink.put_header(head)
    }
}
