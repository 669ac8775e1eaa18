//! Writing an archive: the blocks, its two own files, and the tables.

use foldhash::HashSet;
use md5::{Digest, Md5};

use super::cipher::{encrypt, fingerprint, first_slot, key_of};
use super::header::{BLOCK_TABLE, HASH_TABLE, HEADER_LENS, RECORD_LEN, SIGNATURE, STEP};
use super::packing::{IN_MEMORY, Packer, is_from_before_zlib};
use super::read::{EPOCH, FREE, Slot, TICKS, VACATED};
use super::sectors::{Block, HAS_ADJUSTED_KEY, IS_DELETION, IS_ENCRYPTED};
use super::{
    DELETES, DETAILS, ENCRYPTION, HAS_CRC32, HAS_MD5, HAS_TIME, LOCALE, Mpq, PLATFORM, PREFIX,
    SECTOR_SHIFT, VERSION, methods, names,
};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Buffers, Codec, Entry, Kind, MTIME, Source};
use crate::base::{PutFields, Result, parallel};
use crate::formats::spelling::BACKSLASHES;

/// The most slots that the games take.
const MOST_SLOTS: usize = 1 << 19;

static CODECS: [&Codec; 1] = [&methods::WRITTEN];

impl Writer for Mpq {
    fn rules(&self) -> Rules {
        Rules {
            max_name: 259,
            max_established_name: 1023,
            keeps_special_entries: true,
            max_entries: MOST_SLOTS as u64 - 3,
            max_entry_size: u32::MAX.into(),
            codecs: &CODECS,
            removal_mark: Some(&DELETES),
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        BACKSLASHES.prepare(outline);
        let has_times =
            outline.entries.iter().any(|entry| entry.attributes.integer(&MTIME).is_some());
        let attributes = &mut outline.attributes;
        let times = if has_times { HAS_TIME } else { 0 };
        for (attribute, usual, more) in
            [(&VERSION, 0, 0), (&SECTOR_SHIFT, 3, 0), (&DETAILS, HAS_CRC32, times)]
        {
            attributes
                .set_integer(attribute, attributes.integer(attribute).unwrap_or(usual) | more);
        }
        if attributes.integer(&SECTOR_SHIFT) == Some(0) {
            review.warning(
                None,
                "StormLib's tools refuse sectors of 512 bytes; set mpq.sector_shift to 3",
            );
        }
        if outline.original.as_ref().is_some_and(is_from_before_zlib) {
            review.warning(
                None,
                "new contents are stored uncompressed, since the archive's game may not know zlib",
            );
        }
        replace_unnamed(outline, review);
        names::put_neutral_first(&mut outline.entries, |entry| slot_of(entry, 0));
        let mut seen = HashSet::default();
        outline.entries.retain_mut(|entry| {
            if !seen.insert(slot_of(entry, 0)) {
                review.violation(&entry.name, "an MPQ holds a name once for each locale, in any letter case; rename or remove it");
            }
            prepare_entry(entry, review)
        });
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, attributes, settings) =
            (archive.entries(), archive.attributes(), sink.settings());
        let [version, shift, kinds] = [&VERSION, &SECTOR_SHIFT, &DETAILS]
            .map(|attribute| attributes.integer(attribute).unwrap_or(0));
        let mut encoding = settings.encoding;
        encoding.codec.take_if(|_| sink.original().is_some_and(is_from_before_zlib));
        let packer = Packer {
            archive,
            encoding,
            sector_size: STEP << shift,
            needs_md5: kinds & HAS_MD5 != 0,
        };
        sink.put(attributes.bytes(&PREFIX).unwrap_or_default())?;
        sink.align(STEP)?;
        let start = sink.reserve(HEADER_LENS[version as usize])?;

        let mut blocks = Vec::with_capacity(entries.len() + 2);
        let pack = |buffers: &mut Buffers, entry: &Entry| {
            let mut packed = packer.pack(entry, buffers)?;
            mark(&mut packed.block, entry);
            settings.progress.advance(entry.size).map(|()| packed)
        };
        let tasks = entries.iter().map(|entry| Ok((entry, entry.size.clamp(4096, IN_MEMORY))));
        parallel::pipeline(sink.threads(), 3 * IN_MEMORY, tasks, pack, |packed| {
            packed.put(sink, start).map(|block| blocks.push(block))
        })?;

        let mut own = vec![Entry::detached(names::LISTFILE, Source::from_bytes(listfile(entries)))];
        if kinds != 0 {
            let details = details(kinds, entries, &blocks)?;
            own.push(Entry::detached(names::ATTRIBUTES, Source::from_bytes(details)));
        }
        for entry in &own {
            blocks.push(packer.pack(entry, &mut Buffers::default())?.put(sink, start)?);
        }
        let all: Vec<&Entry> = entries.iter().chain(&own).collect();
        let tables = [hash_table(&all)?, block_table(&blocks)];
        let header = header(version as usize, shift, sink.position() - start, &tables)?;
        tables.iter().try_for_each(|table| sink.put(table))?;
        sink.patch(start, &header)
    }
}

fn slot_of(entry: &Entry, block: u32) -> Slot {
    let name = entry.name.as_bytes();
    Slot {
        fingerprint: names::stood_in_for(name).unwrap_or_else(|| fingerprint(name)),
        locale: entry.attributes.integer(&LOCALE).unwrap_or(0) as u16,
        platform: entry.attributes.integer(&PLATFORM).unwrap_or(0) as u8,
        block,
    }
}

fn is_unnamed(entry: &Entry) -> bool {
    names::stood_in_for(entry.name.as_bytes()).is_some()
}

/// A file that is added under its real name takes the place of the entry that had lost it.
fn replace_unnamed(outline: &mut Outline, review: &mut Review) {
    let added = outline.entries.iter().filter(|entry| !entry.established && !is_unnamed(entry));
    let added: HashSet<Slot> = added.map(|entry| slot_of(entry, 0)).collect();
    let is_replaced = |entry: &mut Entry| is_unnamed(entry) && added.contains(&slot_of(entry, 0));
    for old in outline.entries.extract_if(.., is_replaced) {
        review
            .warning(&old.name, "this is replaced by the file that was added under its real name");
    }
}

/// Says whether the entry is kept.
fn prepare_entry(entry: &mut Entry, review: &mut Review) -> bool {
    let name = entry.name.as_bytes();
    if [names::LISTFILE, names::ATTRIBUTES].iter().any(|own| own.eq_ignore_ascii_case(name)) {
        review.warning(&entry.name, "this is left out, since it is made afresh for each MPQ");
        return false;
    }
    if name.is_empty() || name.iter().any(|byte| names::SEPARATORS.contains(byte)) {
        review.violation(
            &entry.name,
            "an MPQ cannot list a name that is empty or has a semicolon or a line end; rename it",
        );
    }
    if name == names::SIGNATURE {
        review.warning(&entry.name, "the signature will no longer match the archive");
    }
    if entry.attributes.integer(&MTIME).is_some_and(|time| ticks(time).is_none()) {
        review.violation(&entry.name, "its time lies outside what an MPQ can hold; change it");
    }
    match (entry.attributes.integer(&DELETES), entry.kind) {
        (Some(_), _) if entry.size > 0 => {
            review.violation(&entry.name, "an entry that deletes a file must be empty")
        }
        (Some(_), _) => entry.kind = Kind::Special,
        (None, Kind::Special) => {
            review.loss(
                &entry.name,
                "this link or device would be left out, since an MPQ cannot hold it",
            );
            return false;
        }
        _ => {}
    }
    true
}

/// Sets what the entry's name and attributes say of its block.
fn mark(block: &mut Block, entry: &Entry) {
    block.name_key = Some(key_of(entry.name.as_bytes()));
    block.flags |= match entry.attributes.bytes(&ENCRYPTION).filter(|_| !is_unnamed(entry)) {
        Some(b"adjusted") => IS_ENCRYPTED | HAS_ADJUSTED_KEY,
        Some(_) => IS_ENCRYPTED,
        None => 0,
    };
    block.flags |= if entry.kind == Kind::Special { IS_DELETION } else { 0 };
}

fn ticks(time: i64) -> Option<u64> {
    time.checked_add(EPOCH)?.checked_mul(TICKS)?.try_into().ok()
}

fn listfile(entries: &[Entry]) -> Vec<u8> {
    let named = entries.iter().filter(|entry| !is_unnamed(entry));
    named.flat_map(|entry| [BACKSLASHES.stored(entry).as_bytes(), b"\r\n"].concat()).collect()
}

/// The contents of `(attributes)`, with zeros for the archive's own two files.
fn details(kinds: i64, entries: &[Entry], blocks: &[Block]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    out.put_u32(100)?;
    out.put_u32(kinds)?;
    if kinds & HAS_CRC32 != 0 {
        out.extend(blocks.iter().map(|block| block.crc32).chain([0; 2]).flat_map(u32::to_le_bytes));
    }
    if kinds & HAS_TIME != 0 {
        let time = |entry: &Entry| entry.attributes.integer(&MTIME).and_then(ticks).unwrap_or(0);
        out.extend(entries.iter().map(time).chain([0; 2]).flat_map(u64::to_le_bytes));
    }
    if kinds & HAS_MD5 != 0 {
        out.extend(blocks.iter().map(|block| block.md5).chain([[0; 16]; 2]).flatten());
    }
    Ok(out)
}

fn hash_table(entries: &[&Entry]) -> Result<Vec<u8>> {
    let count = (entries.len() * 3 / 2).next_power_of_two().clamp(16, MOST_SLOTS);
    let mut slots: Vec<Option<Slot>> = vec![None; count];
    let (unnamed, named): (Vec<_>, Vec<_>) =
        entries.iter().zip(0..).partition(|(entry, _)| is_unnamed(entry));
    for (entry, block) in named {
        let mut at = first_slot(entry.name.as_bytes()) % count;
        while slots[at].is_some() {
            at = (at + 1) % count;
        }
        slots[at] = Some(slot_of(entry, block));
    }
    // Without the name, there is no telling where a game will begin to search. So no slot may end
    // the search, which then goes round the whole table.
    let block = if unnamed.is_empty() { FREE } else { VACATED };
    let empty = Slot { fingerprint: u64::MAX, locale: u16::MAX, platform: u8::MAX, block };
    let mut unnamed = unnamed.into_iter().map(|(entry, block)| slot_of(entry, block));
    let mut table = Vec::with_capacity(count * RECORD_LEN as usize);
    for slot in slots.into_iter().map(|slot| slot.or_else(|| unnamed.next()).unwrap_or(empty)) {
        table.put_u64(slot.fingerprint);
        table.put_u16(slot.locale)?;
        table.extend([slot.platform, if slot == empty { u8::MAX } else { 0 }]);
        table.put_u32(slot.block)?;
    }
    encrypt(&mut table, key_of(HASH_TABLE));
    Ok(table)
}

fn block_table(blocks: &[Block]) -> Vec<u8> {
    let fields = |block: &Block| [block.offset as u32, block.len, block.size, block.flags];
    let mut table: Vec<u8> = blocks.iter().flat_map(fields).flat_map(u32::to_le_bytes).collect();
    encrypt(&mut table, key_of(BLOCK_TABLE));
    table
}

/// `offset` is that of the hash table, which the block table follows. The tables that later
/// versions add are optional, and left out.
fn header(version: usize, shift: i64, offset: u64, tables: &[Vec<u8>; 2]) -> Result<Vec<u8>> {
    let [hashes, blocks] = tables.each_ref().map(|table| table.len() as u64);
    let (mut header, size) = (Vec::from(SIGNATURE), offset + hashes + blocks);
    header.put_u32(HEADER_LENS[version])?;
    header.put_u32(size)?;
    header.put_u16(version)?;
    header.put_u16(shift)?;
    for number in [offset, offset + hashes, hashes / RECORD_LEN, blocks / RECORD_LEN] {
        header.put_u32(number)?;
    }
    header.extend([0; 12]);
    [size, 0, 0, hashes, blocks, 0, 0, 0].into_iter().for_each(|number| header.put_u64(number));
    header.extend([0; 4]);
    tables.iter().rev().for_each(|table| header.extend(Md5::digest(table)));
    header.extend([0; 48]);
    header.extend(Md5::digest(&header));
    header.truncate(HEADER_LENS[version] as usize);
    Ok(header)
}
