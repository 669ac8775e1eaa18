//! Westwood's MIX, from Command & Conquer to Red Alert 2.
//!
//! ```text
//! flags    since Red Alert: u16 0, u16 with 1 for a SHA-1 after the contents, 2 for encryption
//!          if encrypted: 80 bytes that give the Blowfish key of the header and the records
//! header   u16 count, u32 length of the contents
//! record   u32 id, u32 offset from the end of the records, u32 size
//! ```
//!
//! There is no signature, and an id is a hash of the name. Modders' tools add a list of names as
//! one more entry; without it, entries are listed by id. Protected files lie about the length.

mod cipher;
mod names;

use sha1::Sha1;

use super::digests::{confirm, digest_of};
use super::name_list;
use crate::archive::{Archive, Checks, Entry, Handler, Index, Info, Probe, Source, Window};
use crate::base::{Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Mix];

const HAS_CHECKSUM: u16 = 1;
const IS_ENCRYPTED: u16 = 2;
const HEADER_LEN: u64 = 6;
const RECORD_LEN: u64 = 12;
const SHA1_LEN: u64 = 20;

static INFO: Info = Info {
    id: "mix",
    title: "Westwood MIX",
    extensions: &["mix"],
    ignores_case: true,
    ..Info::FOLDER
};

struct Mix;

struct Header {
    flags: u16,
    cipher: Option<cipher::Cipher>,
    offset: u64,
    count: u64,
    contents_len: u64,
}

struct Record {
    id: u32,
    offset: u64,
    size: u64,
}

impl Header {
    fn parse(head: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(head, 0);
        let flags = if head.starts_with(&[0, 0]) { (fields.u32()? >> 16) as u16 } else { 0 };
        let key = (flags & IS_ENCRYPTED != 0).then(|| fields.array()).transpose()?;
        let (cipher, offset) = (key.as_ref().map(cipher::Cipher::new), fields.offset());
        let mut first = fields.bytes(if cipher.is_some() { 8 } else { 6 })?.to_vec();
        cipher.iter().for_each(|cipher| cipher.decrypt(&mut first));
        let mut fields = Fields::new(&first, offset);
        Ok(Self {
            flags,
            cipher,
            offset,
            count: fields.u16()?.into(),
            contents_len: fields.wide_u32()?,
        })
    }

    /// Where the contents begin.
    fn start(&self) -> u64 {
        let len = HEADER_LEN + self.count * RECORD_LEN;
        self.offset + if self.cipher.is_some() { len.next_multiple_of(8) } else { len }
    }

    fn end(&self) -> u64 {
        self.start() + self.contents_len
    }

    fn records(&self, source: &Source) -> Result<Vec<Record>> {
        let mut table = source.read("the directory", self.offset, self.start() - self.offset)?;
        self.cipher.iter().for_each(|cipher| cipher.decrypt(&mut table));
        let mut fields = Fields::new(&table[HEADER_LEN as usize..], self.offset + HEADER_LEN);
        let record = |_| {
            Ok(Record {
                id: fields.u32()?,
                offset: self.start() + fields.wide_u32()?,
                size: fields.wide_u32()?,
            })
        };
        (0..self.count).map(record).collect()
    }
}

fn header_of(source: &Source) -> Result<Header> {
    Header::parse(&source.read("the header", 0, source.len().min(128))?)
}

impl Handler for Mix {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if matches!(probe.head[..], [0, 0, low, high, ..] if u16::from_le_bytes([low, high]) > 3) {
            return None;
        }
        // A TGA picture has zeros where the key would be, and unsealing a key is slow.
        if matches!(probe.head[..], [0, 0, _, 0, 0, 0, 0, 0, ..]) && !probe.has_extension("mix") {
            return None;
        }
        let header = Header::parse(&probe.head).ok().filter(|header| header.count > 0)?;
        let sum_len = if header.flags & HAS_CHECKSUM == 0 { 0 } else { SHA1_LEN };
        let adds_up = header.end() + sum_len == probe.len();
        if !adds_up && !probe.has_extension("mix") {
            return None;
        }
        let records = header.records(probe.source).ok()?;
        let is_inside = |record: &Record| record.offset + record.size <= header.end();
        // The games search by halving, so the ids are sorted, as signed numbers.
        let is_sorted = records.is_sorted_by(|a, b| a.id.cast_signed() < b.id.cast_signed());
        let used: u64 = records.iter().map(|record| record.size).sum();
        if adds_up && is_sorted && used > header.contents_len / 2 && records.iter().all(is_inside) {
            Match::likely("its sizes add up as those of a Westwood MIX do")
        } else {
            (probe.has_extension("mix") && (adds_up || is_sorted && used > 0))
                .then(|| Match::possible("its directory could be that of a Westwood MIX"))?
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let records = header_of(source)?.records(source)?;
        index.expect(records.len() as u64)?;
        let names = names::by_id(&records, source, &name_list::beside(index));
        records.iter().try_for_each(|Record { id, offset, size }| {
            let name = names.get(id).cloned().unwrap_or_else(|| format!("{id:08x}").into());
            index.push(Entry::plain(name, *offset, *size))
        })
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let source = &archive.index().source;
        let compare = |header: Header| {
            let stated = source.read("the checksum", header.end(), SHA1_LEN)?;
            let contents = source.slice(header.start(), header.contents_len)?;
            let found = digest_of::<Sha1>(&contents, &mut Window::default())?;
            confirm("the SHA-1 of the contents", &stated, &found)
        };
        let header = header_of(source).ok().filter(|header| header.flags & HAS_CHECKSUM != 0);
        header.into_iter().for_each(|header| checks.record(compare(header)));
    }
}
