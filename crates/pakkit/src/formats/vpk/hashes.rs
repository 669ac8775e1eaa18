//! The hashes of version 2.
//!
//! ```text
//! chunk hash    u16 part, u16 method, u32 offset, u32 length, hash[16]
//! file hashes   MD5s of the tree, of the chunk hashes, and of all that comes before the third
//! ```

use std::ops::Range;

use md5::{Digest, Md5};

use super::SIGNATURE;
use super::header::{Header, read_section};
use super::set::SetName;
use super::tree::EMBEDDED;
use crate::archive::writer::Sink;
use crate::archive::{Archive, Checks, Source, Window};
use crate::base::{Error, Fields, PutFields, Result, parallel};
use crate::formats::digests::read_through;

pub const FILE_HASHES_LEN: u64 = 48;
const CHUNK_HASH_LEN: usize = 28;
/// Valve's packer hashes this much at a time.
const CHUNK_LEN: u64 = 1 << 20;

const MD5: u16 = 0;
const BLAKE3: u16 = 1;
/// With part 0, an MD5 of data in the directory file.
const EMBEDDED_MD5: u16 = 0x8000;

type Hash = [u8; 16];

/// The hash of a stretch of one part.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub part: u16,
    method: u16,
    offset: u64,
    len: u64,
    hash: Hash,
}

impl Chunk {
    pub fn in_part(self, part: u16) -> Self {
        Self { part, ..self }
    }

    fn parse(mut fields: Fields) -> Result<Self> {
        let (part, method) = match (fields.u16()?, fields.u16()?) {
            (0, EMBEDDED_MD5) => (EMBEDDED, MD5),
            other => other,
        };
        let (offset, len) = (fields.wide_u32()?, fields.wide_u32()?);
        Ok(Self { part, method, offset, len, hash: fields.array()? })
    }

    fn check(&self, file: &Source, start: u64, what: &str, window: &mut Window) -> Result<()> {
        let range = start + self.offset..start + self.offset + self.len;
        let what = format!("{what} from byte {} to {}", range.start, range.end);
        file.require(&what, range.start, self.len)?;
        if self.method == MD5 {
            return confirm("MD5", &what, md5(file, range, window)?, self.hash);
        }
        let (mut hasher, mut found) = (blake3::Hasher::new(), Hash::default());
        read_through(file, range, window, |bytes| _ = hasher.update(bytes))?;
        hasher.finalize_xof().fill(&mut found);
        confirm("BLAKE3", &what, found, self.hash)
    }
}

pub fn read_chunks(source: &Source, header: &Header) -> Result<Vec<Chunk>> {
    let table = read_section(source, "the table of chunk hashes", &header.chunk_hashes)?;
    let records =
        table.chunks(CHUNK_HASH_LEN).zip((header.chunk_hashes.start..).step_by(CHUNK_HASH_LEN));
    records.map(|(record, offset)| Chunk::parse(Fields::new(record, offset))).collect()
}

/// Hashes all that has been written to a part, as part 0.
pub fn chunks_of(sink: &mut Sink) -> Result<Vec<Chunk>> {
    let file = sink.written()?;
    let offsets: Vec<u64> = (0..file.len()).step_by(CHUNK_LEN as usize).collect();
    let chunks = parallel::map(sink.threads(), &offsets, |window: &mut Window, &offset| {
        let len = CHUNK_LEN.min(file.len() - offset);
        Ok(Chunk {
            part: 0,
            method: MD5,
            offset,
            len,
            hash: md5(&file, offset..offset + len, window)?,
        })
    });
    chunks.into_iter().collect()
}

pub fn chunk_table(chunks: &[Chunk]) -> Result<Vec<u8>> {
    let mut table = Vec::with_capacity(chunks.len() * CHUNK_HASH_LEN);
    for chunk in chunks {
        table.put_u16(chunk.part)?;
        table.put_u16(chunk.method)?;
        table.put_u32(chunk.offset)?;
        table.put_u32(chunk.len)?;
        table.extend(chunk.hash);
    }
    Ok(table)
}

/// What each of the file hashes covers.
fn covered(header: &Header) -> [(&'static str, Range<u64>); 3] {
    [
        ("the tree", header.tree.clone()),
        ("the table of chunk hashes", header.chunk_hashes.clone()),
        ("the whole file", 0..header.file_hashes.start + 32),
    ]
}

/// Ends a file that is complete up to its file hashes.
pub fn put_file_hashes(header: &Header, sink: &mut Sink) -> Result<()> {
    covered(header).into_iter().try_for_each(|(_, range)| {
        let hash = md5(&sink.written()?, range, &mut Window::default())?;
        sink.put(&hash)
    })
}

pub fn check(archive: &Archive, checks: &mut Checks) -> Result<()> {
    let source = &archive.index().source;
    let header = Header::read(source)?;
    if header.version < 2 {
        return Ok(());
    }
    source.require("the last section", 0, header.signature.end)?;
    if archive.attributes().integer(&SIGNATURE).is_some() {
        checks.notes.push("it is signed, and pakkit does not check signatures".into());
    }
    if !header.file_hashes.is_empty() {
        let stated = read_section(source, "the file hashes", &header.file_hashes)?;
        let mut stated = Fields::new(&stated, header.file_hashes.start);
        for (what, range) in covered(&header) {
            let stated = stated.array()?;
            checks.record(confirm(
                "MD5",
                what,
                md5(source, range, &mut Window::default())?,
                stated,
            ));
        }
    }
    check_chunks(archive, &header, checks)
}

fn check_chunks(archive: &Archive, header: &Header, checks: &mut Checks) -> Result<()> {
    let index = archive.index();
    let set = SetName::of(index.file_name().as_bytes());
    let mut chunks = read_chunks(&index.source, header)?;
    match chunks.extract_if(.., |chunk| chunk.method > BLAKE3).count() {
        0 => {}
        count => {
            checks.notes.push(format!("chunk hashes of an unknown kind were skipped: {count}"))
        }
    }
    chunks.sort_by_key(|chunk| (chunk.part, chunk.offset));
    for chunks in chunks.chunk_by(|a, b| a.part == b.part) {
        let (file, start, what) = match chunks[0].part {
            EMBEDDED => (Ok(index.source.clone()), header.data.start, "the data".into()),
            part => (index.parts.open(&set.part(part)), 0, set.part(part).to_string()),
        };
        match file.and_then(|file| refuse_overlaps(chunks, &what).map(|()| file)) {
            Err(error) => checks.failures.push(error),
            Ok(file) => {
                let check =
                    |window: &mut Window, chunk: &Chunk| chunk.check(&file, start, &what, window);
                let outcomes = parallel::map(checks.threads, chunks, check);
                outcomes.into_iter().for_each(|outcome| checks.record(outcome));
            }
        }
    }
    Ok(())
}

/// A short table could otherwise have the same bytes hashed without end.
fn refuse_overlaps(sorted: &[Chunk], what: &str) -> Result<()> {
    let covered = sorted.iter().map(|chunk| chunk.offset + chunk.len).max().unwrap_or(0);
    if sorted.iter().map(|chunk| chunk.len).sum::<u64>() <= 2 * covered {
        return Ok(());
    }
    Err(Error::damaged(format!("the chunk hashes of {what} cover it several times over"))
        .advise("restore the directory file from another copy"))
}

fn confirm(method: &str, what: &str, found: Hash, stated: Hash) -> Result<()> {
    if found == stated {
        return Ok(());
    }
    Err(Error::damaged(format!("the {method} checksum of {what} is not the stated one"))
        .advise("the file is damaged, so restore it from another copy"))
}

fn md5(file: &Source, range: Range<u64>, window: &mut Window) -> Result<Hash> {
    let mut hasher = Md5::new();
    read_through(file, range, window, |bytes| hasher.update(bytes))?;
    Ok(hasher.finalize().into())
}
