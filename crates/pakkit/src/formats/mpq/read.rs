//! Listing an archive, and finding its blocks again.

use foldhash::HashSet;
use md5::{Digest, Md5};

use super::cipher::key_of;
use super::header::{self, BLOCK_TABLE, HASH_TABLE, Header, RECORD_LEN, STEP};
use super::names::Hashing;
use super::sectors::{
    Block, EXISTS, HAS_ADJUSTED_KEY, HAS_SUMS, IS_DELETION, IS_ENCRYPTED, IS_PATCH, Sectors,
    key_is_lost,
};
use super::{
    DELETES, DETAILS, ENCRYPTION, HAS_CRC32, HAS_MD5, HAS_TIME, LOCALE, LONGEST_PREFIX, PLATFORM,
    PREFIX, SECTOR_SHIFT, VERSION, methods, names, packed_tables,
};
use crate::archive::codec::{Decoder, Stepwise};
use crate::archive::{
    Archive, Checks, Checksum, Entry, Index, Kind, Locator, MTIME, Piece, Place, Source, Stored,
    Window,
};
use crate::base::{Error, Fields, Result, parallel};
use crate::formats::digests::{confirm, digest_of};
use crate::formats::name_list;
use crate::formats::spelling::BACKSLASHES;

/// A slot's block, where the search for a name ends, and where it goes on.
pub(super) const FREE: u32 = u32::MAX;
pub(super) const VACATED: u32 = u32::MAX - 1;
/// Windows counts tenths of a microsecond since 1601.
pub(super) const TICKS: i64 = 10_000_000;
pub(super) const EPOCH: i64 = 11_644_473_600;

/// The most that `(listfile)` or `(attributes)` is read for. World of Warcraft's have a few MB.
const LONGEST_LIST: u32 = 128 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub fingerprint: u64,
    pub locale: u16,
    pub platform: u8,
    pub block: u32,
}

pub(super) struct Blocks {
    pub header: Header,
    /// By entry.
    pub list: Vec<Block>,
    /// Why `(listfile)` or `(attributes)` cannot be read. Protected maps spoil them on purpose.
    unreadable: Vec<Error>,
}

pub(super) fn index(source: &Source, index: &mut Index) -> Result<()> {
    let start = header::find(source, u64::MAX).ok_or_else(|| {
        Error::damaged("there is no MPQ header in the file")
            .advise("the file is cut short or damaged, so copy or download it again")
    })?;
    let header = Header::read(source, start)?;
    describe(&header, index)?;
    let (mut table, mut slots, hashing) = match header.has_only_packed_tables() {
        true => packed_tables::read(&header, index)?,
        false => read_classic_tables(&header, index)?,
    };
    names::put_neutral_first(&mut slots, |slot| *slot);
    let mut blocks =
        Blocks { header, list: Vec::with_capacity(slots.len()), unreadable: Vec::new() };
    index.end = Some(blocks.end(&slots, &table).min(source.len()));

    // The name that the caller asks for brings out its entry, even if no list has it.
    let wanted = (BACKSLASHES.usual)(index.wanted.as_deref().unwrap_or_default());
    let mut own_file = |name: &[u8]| {
        let print = hashing.fingerprint(name);
        let block = table[slots.iter().find(|slot| slot.fingerprint == print)?.block as usize];
        slots.retain(|slot| slot.fingerprint != print || wanted.as_bytes() == name);
        let block = Block { name_key: Some(key_of(name)), ..block };
        let outcome = blocks.read_whole(source, block);
        let note = |error: Error| {
            index.warnings.push(format!("{} cannot be read: {error}", name.escape_ascii()));
            blocks.unreadable.push(error.in_entry(&name.into()).in_file(&index.label));
        };
        outcome.map_err(note).ok()
    };
    let (listfile, details) = (own_file(names::LISTFILE), own_file(names::ATTRIBUTES));
    let details = details.map(|bytes| read_details(&bytes, &mut table));
    if details == Some(None) {
        let stale = "(attributes) does not fit the entries, so its checksums and times are ignored";
        index.warnings.push(stale.into());
    }
    let (kinds, times) = details.flatten().unwrap_or_default();
    index.attributes.set_integer(&DETAILS, kinds);

    let prints = slots.iter().map(|slot| slot.fingerprint);
    let beside = (BACKSLASHES.usual)(&name_list::beside(index));
    let lists = [listfile.as_deref().unwrap_or_default(), beside.as_bytes(), wanted.as_bytes()];
    let names = names::find(hashing, prints, lists);
    if hashing != Hashing::Classic && names.values().any(Option::is_none) {
        index.read_only =
            Some("the game would no longer find the entries that have no name".into());
    }
    index.expect(slots.len() as u64)?;
    for slot in slots {
        let name = names[&slot.fingerprint];
        let block = Block { name_key: name.map(key_of), ..table[slot.block as usize] };
        let mut entry = blocks.entry(block, source);
        entry = match name {
            Some(name) => BACKSLASHES.list(Entry { name: name.into(), ..entry }),
            None => Entry { name: hashing.stand_in(slot.fingerprint).into(), ..entry },
        };
        let time = times.get(slot.block as usize).filter(|ticks| **ticks > 0);
        time.into_iter()
            .for_each(|ticks| entry.attributes.set_integer(&MTIME, ticks / TICKS - EPOCH));
        for (attribute, number) in [(&LOCALE, slot.locale), (&PLATFORM, slot.platform.into())] {
            if number != 0 {
                entry.attributes.set_integer(attribute, number);
            }
        }
        index.push(entry)?;
    }
    index.locator = Some(Box::new(blocks));
    Ok(())
}

fn describe(header: &Header, index: &mut Index) -> Result<()> {
    index.attributes.set_integer(&VERSION, header.version);
    index.attributes.set_integer(&SECTOR_SHIFT, (header.sector_size / STEP).ilog2().min(15));
    if header.start > LONGEST_PREFIX as u64 || !header.start.is_multiple_of(STEP) {
        index.read_only = Some("pakkit does not rewrite the file around this MPQ".into());
        return Ok(());
    }
    index.attributes.set_bytes(&PREFIX, &index.source.read("the start", 0, header.start)?);
    Ok(())
}

fn read_classic_tables(
    header: &Header,
    index: &mut Index,
) -> Result<(Vec<Block>, Vec<Slot>, Hashing)> {
    let blocks = read_blocks(header, &index.source)?;
    let slots = read_slots(header, &blocks, index)?;
    Ok((blocks, slots, Hashing::Classic))
}

fn read_blocks(header: &Header, source: &Source) -> Result<Vec<Block>> {
    let table = header.blocks.read(source, BLOCK_TABLE)?;
    let records = table.as_chunks::<{ RECORD_LEN as usize }>().0;
    let high = header.high_offsets.map(|at| source.read("a table", at, 2 * records.len() as u64));
    let high = high.transpose()?.unwrap_or_default();
    let mut high = Fields::new(&high, 0);
    let block = |record: &[u8; 16]| {
        let mut fields = Fields::new(record, 0);
        let offset = fields.wide_u32()?
            | if high.rest().is_empty() { 0 } else { u64::from(high.u16()?) << 32 };
        let (len, size, flags) = (fields.u32()?, fields.u32()?, fields.u32()?);
        Ok(Block { offset, len, size, flags, ..Block::default() })
    };
    records.iter().map(block).collect()
}

/// The slots that lead to a file, in the order of their blocks.
fn read_slots(header: &Header, blocks: &[Block], index: &mut Index) -> Result<Vec<Slot>> {
    let table = header.hashes.read(&index.source, HASH_TABLE)?;
    let mut is_cut = (table.len() as u64) < header.hashes.count * RECORD_LEN;
    let (mut slots, mut seen) = (Vec::new(), HashSet::default());
    for record in table.chunks_exact(RECORD_LEN as usize) {
        let mut fields = Fields::new(record, 0);
        let (fingerprint, locale) = (fields.u64()?, fields.u16()?);
        // The games overlook the high bits of these two, so protected maps set them.
        let (platform, block) = (fields.u16()? as u8, fields.u32()? & 0x0FFF_FFFF);
        let slot = Slot { fingerprint, locale, platform, block };
        match blocks.get(block as usize) {
            Some(found) if found.has(EXISTS) && seen.insert(slot) => slots.push(slot),
            Some(_) => {}
            None => {
                is_cut |= u64::from(block) < header.blocks.count && block < VACATED & 0x0FFF_FFFF
            }
        }
        // Two of them may turn out to be the archive's own files.
        index.limits.allow_entries(slots.len().saturating_sub(2) as u64)?;
    }
    if is_cut {
        index.report(
            Error::damaged("a table ends past the end of the file")
                .advise("the file is cut short or damaged, so copy or download it again"),
        );
    }
    slots.sort_by_key(|slot| slot.block);
    Ok(slots)
}

/// Gives the blocks their checksums, and returns the kinds of details and the times. A list that
/// does not match the blocks has been left behind by some tool, and is passed over.
fn read_details(bytes: &[u8], blocks: &mut [Block]) -> Option<(i64, Vec<i64>)> {
    let mut fields = Fields::new(bytes, 0);
    let (version, kinds) = (fields.u32().ok()?, i64::from(fields.u32().ok()?));
    let width = |kind: i64, width: usize| if kinds & kind == 0 { 0 } else { width };
    let widths = [width(HAS_CRC32, 4), width(HAS_TIME, 8), width(HAS_MD5, 16)];
    let has_patch_bits = kinds > HAS_CRC32 | HAS_TIME | HAS_MD5;
    let fits =
        |count: &usize| match fields.rest().len().checked_sub(count * widths.iter().sum::<usize>())
        {
            spare if has_patch_bits => spare.is_some(),
            spare => spare == Some(0),
        };
    // Some writers leave out the list's own block, which is the last.
    let count = [blocks.len(), blocks.len().saturating_sub(1)].into_iter().find(fits);
    let count = count.filter(|_| version == 100)?;
    let [crcs, times, md5s] = widths.map(|width| fields.bytes(count * width).unwrap_or_default());
    for (block, crc32) in blocks.iter_mut().zip(crcs.as_chunks().0) {
        block.crc32 = u32::from_le_bytes(*crc32);
    }
    blocks.iter_mut().zip(md5s.as_chunks().0).for_each(|(block, md5)| block.md5 = *md5);
    Some((kinds & 7, times.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect()))
}

impl Blocks {
    fn end(&self, slots: &[Slot], table: &[Block]) -> u64 {
        let Header { hashes, blocks, end, .. } = &self.header;
        let tables = [hashes, blocks].map(|table| table.offset.saturating_add(table.len));
        let used = slots.iter().map(|slot| table[slot.block as usize]);
        let ends = used.map(|block| self.header.at(block.offset).saturating_add(block.len.into()));
        ends.chain(tables).fold(*end, u64::max)
    }

    /// The entry for a block, still without its name.
    fn entry(&mut self, block: Block, source: &Source) -> Entry {
        let (offset, size) = (self.header.at(block.offset), u64::from(block.size));
        let (key, is_plain) =
            (self.list.len() as u64, !block.is_packed() && !block.has(IS_ENCRYPTED));
        self.list.push(block);
        let len = match block.is_packed() {
            true => u64::from(block.len).min(source.len().saturating_sub(offset)).max(1),
            false => size,
        };
        let mut entry = Entry::new("", size, Place::Located { key, len });
        if block.has(IS_DELETION) {
            entry = Entry::bare("", Kind::Special);
            entry.attributes.set_integer(&DELETES, 1);
        } else if size == 0 {
            entry.place = Place::Empty;
        } else if block.has(IS_PATCH) {
            let patch = Error::unsupported("the entry is a patch to the file in another MPQ");
            entry.place = Place::Broken(patch.advise("StormLib's tools apply those"));
        } else if let Err(error) = source.require("the entry", offset, len) {
            entry.place = Place::Broken(error);
        } else if block.has(IS_ENCRYPTED) && block.name_key.is_none() && !block.has_offsets() {
            entry.place = Place::Broken(key_is_lost());
        } else if is_plain {
            entry.checksum = (block.crc32 != 0).then_some(Checksum::Crc32(block.crc32));
        } else {
            entry.codec = Some(&methods::ANY);
        }
        if block.key().is_some() {
            let kind = if block.has(HAS_ADJUSTED_KEY) { "adjusted" } else { "name" };
            entry.attributes.set_text(&ENCRYPTION, kind.as_bytes());
        }
        entry
    }

    pub fn sectors(&self, source: &Source, block: Block) -> Result<Sectors> {
        let offset = self.header.at(block.offset);
        let rest = source.slice(offset, source.len().saturating_sub(offset))?;
        Sectors::open(rest, block, self.header.sector_size)
    }

    fn read_whole(&self, source: &Source, block: Block) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if block.size > LONGEST_LIST {
            return Err(Error::damaged(format!("it claims {} bytes", block.size)));
        } else if block.size > 0 {
            let mut sectors = self.sectors(source, block)?;
            while sectors.decode_next(&mut bytes)? {}
        }
        Ok(bytes)
    }

    /// The block of an entry that has contents.
    pub fn block_of(&self, entry: &Entry) -> Option<Block> {
        let Place::Located { key, .. } = entry.place else { return None };
        Some(self.list[key as usize])
    }

    /// Reading an entry compares its CRC. Its MD5 would take longer than all the rest.
    pub fn check_rest(&self, archive: &Archive, checks: &mut Checks) {
        checks.failures.extend_from_slice(&self.unreadable);
        let source = &archive.index().source;
        for (what, run, stated) in &self.header.digests {
            let covered = source.slice(run.start, run.end - run.start);
            let found = covered.and_then(|bytes| digest_of::<Md5>(&bytes, &mut Window::default()));
            checks.record(
                found.and_then(|found| confirm(&format!("the MD5 of {what}"), stated, &found)),
            );
        }
        // An entry that cannot be read is reported by the core.
        let check = |buffer: &mut Vec<u8>, entry: &Entry| {
            let block = self.block_of(entry).filter(|block| block.md5 != [0; 16])?;
            let (mut sectors, mut hasher) = (self.sectors(source, block).ok()?, Md5::new());
            for _ in 0..sectors.count() {
                buffer.clear();
                archive.index().job.check().and_then(|()| sectors.decode_next(buffer)).ok()?;
                hasher.update(&buffer);
            }
            let outcome = confirm("the MD5 checksum", &block.md5, &hasher.finalize());
            (!sectors.is_lossy).then(|| outcome.map_err(|error| archive.blame(entry, error)))
        };
        let outcomes = parallel::map(checks.threads, archive.entries(), check);
        outcomes.into_iter().flatten().for_each(|outcome| checks.record(outcome));
    }
}

impl Locator for Blocks {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let (source, block) = (&archive.index().source, self.list[key as usize]);
        let offset = self.header.at(block.offset);
        let len = if entry.codec.is_some() { source.len() - offset } else { entry.size };
        let is_verified = block.crc32 != 0 || (block.has(HAS_SUMS) && block.has_offsets());
        Ok(Stored { is_verified, ..Piece::of(source, offset, len).coded(entry.codec).into() })
    }

    fn decoder(&self, key: u64, _: usize, stored: &Source) -> Option<Result<Decoder>> {
        let sectors =
            Sectors::open(stored.clone(), self.list[key as usize], self.header.sector_size);
        Some(sectors.map(Stepwise::boxed))
    }
}
