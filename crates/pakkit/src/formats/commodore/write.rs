//! Making Commodore files of a draft's entries, and finding sectors for them.

use foldhash::HashMap;

use super::disk::{Disk, PADDING, PAYLOAD};
use super::drive::{Address, BLOCK, Drive};
use super::slot::{self, CLOSED, DEL, NAME_WIDTH, PARTITION, REL, SLOT_LEN, Slot, split_name};
use super::{BAD_SECTORS, BLOCKS, Commodore, ID, LABEL, NAME_TAIL, RECORD_LENGTH, TRACKS, TYPE};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Attributes, Entry, Place};
use crate::base::{Error, Name, Result};

const PRG: u8 = 2;
const SLOTS_PER_BLOCK: usize = BLOCK / SLOT_LEN;
/// A side sector lists this many sectors of a relative file, and the file has up to six.
const POINTERS: usize = 120;
const MOST_SIDE_SECTORS: usize = 6;

impl Writer for Commodore {
    fn rules(&self) -> Rules {
        Rules::OPEN
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        for entry in &mut outline.entries {
            // The three disks allow the same odd names.
            entry.established |= matches!(&entry.place, Place::Borrowed { archive, index }
                if archive.info().entry_attributes.iter().any(|it| it.key == TYPE.key)
                    && archive.entries()[*index].name == entry.name);
            respell(entry, review);
        }
        if outline.original.is_some() {
            replace_namesakes(&mut outline.entries);
        }
        check_names(&outline.entries, review);
        if let (None, Some(count)) = (&outline.original, outline.attributes.integer(&BAD_SECTORS)) {
            review.warning(None, format!("the copy lacks the error codes of {count} sectors"));
        }
        let original = outline.original.as_ref();
        match Layout::of(self.0, &outline.entries, &outline.attributes, original) {
            Ok(layout) => layout.report(original, review),
            Err(error) => review.violation(None, error.to_string()),
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, progress) = (archive.entries(), &sink.settings().progress);
        let Layout { mut disk, chains, .. } =
            Layout::of(self.0, entries, archive.attributes(), sink.original())?;
        for (entry, chain) in entries.iter().zip(chains) {
            if !chain.is_empty() {
                put_chain(&mut disk, &chain, &archive.read_entry(entry)?);
            }
            progress.advance(entry.size)?;
        }
        sink.put(&disk.image)
    }
}

/// ASCII's small letters are graphics in PETSCII, and what a person types are its capitals.
fn respell(entry: &mut Entry, review: &mut Review) {
    let (stem, kind) = split_name(&entry.name).unwrap_or((entry.name.as_bytes(), PRG));
    let name = match entry.established {
        true => slot::join_name(stem, kind),
        false => slot::join_name(&stem.to_ascii_uppercase(), kind),
    };
    if !name.as_bytes().eq_ignore_ascii_case(entry.name.as_bytes()) {
        review.warning(&entry.name, format!("it is stored as a program, and listed as {name}"));
    } else if name != entry.name {
        review.warning(&entry.name, format!("it is stored in capitals, and listed as {name}"));
    }
    entry.name = name;
}

/// A file that gets its type only now still replaces the file of that name.
fn replace_namesakes(entries: &mut Vec<Entry>) {
    let mut old: HashMap<Name, usize> = HashMap::default();
    for mut entry in std::mem::take(entries) {
        match old.remove(&entry.name).filter(|_| entry.is_added && !entry.established) {
            Some(at) => {
                let kept = entries[at].attributes.declared();
                for (attribute, value) in kept.filter(|(it, _)| !it.is_tied_to_contents) {
                    if entry.attributes.get(attribute.key).is_none() {
                        entry.attributes.set(attribute, value.clone());
                    }
                }
                entries[at] = entry;
            }
            None => {
                old.extend((!entry.is_added).then(|| (entry.name.clone(), entries.len())));
                entries.push(entry);
            }
        }
    }
}

fn check_names(entries: &[Entry], review: &mut Review) {
    let mut earlier: HashMap<&[u8], &Entry> = HashMap::default();
    for entry in entries {
        let (stem, kind) = split_name(&entry.name).unwrap_or_default();
        let tail = entry.attributes.bytes(&NAME_TAIL).unwrap_or_default();
        let rival = (kind != DEL).then(|| earlier.insert(stem, entry)).flatten();
        let fault = match rival.filter(|rival| !(rival.established && entry.established)) {
            _ if stem.len() > NAME_WIDTH => {
                format!("the name has {} bytes, but the drive allows {NAME_WIDTH}", stem.len())
            }
            _ if stem.contains(&PADDING) => "the drive takes the byte A0 for a name's end".into(),
            _ if stem.is_empty() && !entry.established => "the drive needs a name".into(),
            Some(rival) => format!("the drive cannot tell this from {}", rival.name),
            None if !tail.is_empty() && stem.len() + 1 + tail.len() > NAME_WIDTH => {
                review.warning(&entry.name, "d64.name_tail no longer fits, and is cut short");
                continue;
            }
            None => continue,
        };
        review.violation(&entry.name, format!("{fault}; rename it"));
    }
}

/// A disk that is complete but for the contents of its new files.
struct Layout {
    disk: Disk,
    /// The sectors to fill, by entry. A file that stays in place has none.
    chains: Vec<Vec<Address>>,
    /// How many of the sectors that are taken held data, although they were marked as free.
    overwritten: usize,
    /// Where the search for a free sector goes on.
    last: Option<Address>,
}

impl Layout {
    fn of(
        drive: Drive,
        entries: &[Entry],
        attributes: &Attributes,
        original: Option<&Archive>,
    ) -> Result<Self> {
        let is_stated =
            |count: &&u8| attributes.bytes(&TRACKS) == Some(count.to_string().as_bytes());
        let tracks =
            *drive.track_counts().iter().find(is_stated).unwrap_or(&drive.track_counts()[0]);
        let old = original.map(|disk| Disk::read(drive, &disk.index().source)).transpose()?;
        let old = old.filter(|disk| disk.tracks == tracks);
        let disk = old.clone().unwrap_or_else(|| Disk::blank(drive, tracks));
        let mut layout = Self { disk, chains: Vec::new(), overwritten: 0, last: None };
        layout.put_names(attributes);

        let mut directory = old.as_ref().map(|disk| disk.directory().0).unwrap_or_default();
        let (live, idle): (Vec<Slot>, Vec<Slot>) =
            layout.disk.slots(&directory).into_iter().partition(|slot| slot.type_byte() != 0);
        let mut unclaimed: Vec<Option<Slot>> = live.iter().copied().map(Some).collect();
        let in_place = |entry: &Entry| match (&entry.place, original) {
            (Place::Borrowed { archive, index }, Some(disk)) if archive.is_same(disk) => {
                unclaimed.get_mut(*index)?.take_if(|slot| can_stay(slot, entry))
            }
            _ => None,
        };
        let kept: Vec<Option<Slot>> = entries.iter().map(in_place).collect();
        if directory.is_empty() {
            directory.push(drive.directory());
        }
        layout.release(unclaimed.iter().flatten(), kept.iter().flatten(), &directory);
        layout.extend_directory(&mut directory, entries.len())?;
        layout.require_room(
            entries.iter().zip(&kept).filter(|(_, slot)| slot.is_none()).map(|(entry, _)| entry),
        )?;
        let slots = entries.iter().zip(kept).map(|(entry, slot)| layout.place(entry, slot));
        let slots = slots.collect::<Result<Vec<Slot>>>()?;
        layout.put_directory(&directory, slots.into_iter().chain(idle));
        Ok(layout)
    }

    fn report(&self, original: Option<&Archive>, review: &mut Review) {
        let old_tracks = original.and_then(|it| self.disk.drive.tracks_in(it.index().source.len()));
        if old_tracks.is_some_and(|tracks| tracks != self.disk.tracks) {
            let message =
                "the disk is laid out afresh: files move, and what belongs to none is left out";
            review.warning(None, message);
        }
        if let count @ 1.. = self.overwritten {
            let cause =
                format!("{count} sectors that are marked as free but hold data are overwritten");
            review
                .warning(None, format!("{cause}; a program that reads fixed tracks may need them"));
        }
    }

    fn put_names(&mut self, attributes: &Attributes) {
        let (drive, label) = (self.disk.drive, attributes.bytes(&LABEL).unwrap_or_default());
        self.disk.put(drive.label(), &slot::padded(label, NAME_WIDTH));
        let id = match attributes.bytes(&ID).unwrap_or(b"00") {
            id @ ([] | [_] | [_, _]) => [&slot::padded(id, 3)[..], &drive.dos_type()].concat(),
            id => slot::padded(id, 5),
        };
        self.disk.put(drive.label() + 18, &id);
        if drive == Drive::C1581 {
            [1, 2]
                .into_iter()
                .for_each(|map| self.disk.put(drive.header() + map * BLOCK + 4, &id[..2]));
        }
    }

    /// Frees and wipes the files that go. What stays is marked as used, since maps are often wrong.
    fn release<'a>(
        &mut self,
        gone: impl Iterator<Item = &'a Slot>,
        kept: impl Iterator<Item = &'a Slot>,
        directory: &[Address],
    ) {
        let disk = &mut self.disk;
        let sectors =
            |slot| [disk.sectors_of(slot).unwrap_or_default(), disk.side_sectors_of(slot)];
        let mut used: Vec<Address> = kept.flat_map(sectors).flatten().collect();
        used.extend(directory.iter().copied().chain(disk.drive.reserved()));
        used.sort_unstable();
        let mut freed: Vec<Address> = gone.flat_map(sectors).flatten().collect();
        freed.retain(|address| used.binary_search(address).is_err());
        for address in freed {
            disk.mark(address, true);
            disk.put(disk.offset(address), &[0; BLOCK]);
        }
        used.into_iter().for_each(|address| disk.mark(address, false));
    }

    fn extend_directory(&mut self, directory: &mut Vec<Address>, count: usize) -> Result<()> {
        let [track, _] = self.disk.drive.directory();
        while directory.len() * SLOTS_PER_BLOCK < count {
            let from =
                directory[directory.len() - 1][1].saturating_add(self.disk.drive.interleave(true));
            let most = directory.len() * SLOTS_PER_BLOCK;
            directory.push(self.take_on(track, from).ok_or_else(|| {
                Error::refused(format!("there are {count} files, but the directory holds {most}"))
                    .advise("take some out")
            })?);
        }
        Ok(())
    }

    fn require_room<'a>(&self, new: impl Iterator<Item = &'a Entry>) -> Result<()> {
        let needed = new.flat_map(sectors_for).fold(0, usize::saturating_add);
        match self.disk.room().count() {
            room if needed <= room => Ok(()),
            room => Err(Error::refused(format!(
                "the new files take {needed} blocks of {PAYLOAD} bytes, but {room} are free"
            ))
            .advise("take some out, or choose a larger kind of disk")),
        }
    }

    /// Takes the first free sector of a track from `from` on, going round.
    fn take_on(&mut self, track: u8, from: u8) -> Option<Address> {
        let disk = &mut self.disk;
        let sectors = disk.drive.sectors(track);
        let mut round = (0..sectors).map(|step| [track, (from % sectors + step) % sectors]);
        let address = round.find(|address| disk.is_free(*address) && !disk.is_bad(*address))?;
        disk.mark(address, false);
        // Formatting fills a sector with one byte, after a first that may differ.
        let holds_data = disk.block(address)[2..].windows(2).any(|pair| pair[0] != pair[1]);
        self.overwritten += usize::from(holds_data);
        Some(address)
    }

    /// Goes outwards from the directory, first down and then up, which keeps the head's way short.
    fn take(&mut self, count: usize) -> Vec<Address> {
        let (drive, [middle, _]) = (self.disk.drive, self.disk.drive.directory());
        let mut tracks = (1..middle).rev().chain(middle + 1..=self.disk.tracks).peekable();
        let mut taken = Vec::new();
        while let Some(&track) = tracks.peek().filter(|_| taken.len() < count) {
            let on_track = self.last.filter(|[last, _]| *last == track);
            let from = on_track.map_or(0, |[_, sector]| sector + drive.interleave(false));
            match self.take_on(track, from) {
                Some(address) => taken.push(*self.last.insert(address)),
                None => _ = tracks.next(),
            }
        }
        taken
    }

    fn place(&mut self, entry: &Entry, in_place: Option<Slot>) -> Result<Slot> {
        let (stem, kind) = split_name(&entry.name).unwrap_or_default();
        let mut slot = in_place.unwrap_or(Slot([0; SLOT_LEN]));
        let stated = entry.attributes.integer(&TYPE).map(|byte| byte as u8 & !7 | kind);
        let tail = entry.attributes.bytes(&NAME_TAIL).unwrap_or_default();
        slot.set_name(stated.filter(|byte| *byte != 0).unwrap_or(CLOSED | kind), stem, tail);
        let mut chain = Vec::new();
        if in_place.is_none() {
            let refuse = |cause: &str| Err(Error::refused(cause).in_entry(&entry.name));
            let [count, side_count] = sectors_for(entry);
            let record_len = entry.attributes.integer(&RECORD_LENGTH).filter(|_| kind == REL);
            let is_1581 = self.disk.drive == Drive::C1581;
            match (kind, record_len) {
                (REL | PARTITION, _) if is_1581 => {
                    return refuse(
                        "pakkit cannot make this type on a 1581 disk; rename it to .seq",
                    );
                }
                (REL, None) => return refuse("a relative file needs d64.record_length; set it"),
                _ if side_count > MOST_SIDE_SECTORS => {
                    return refuse("it is too long for its type");
                }
                _ => {}
            }
            chain = self.take(count);
            let (sides, record_len) = (self.take(side_count), record_len.unwrap_or(0) as u8);
            self.put_side_sectors(&sides, &chain, record_len);
            let first = |chain: &[Address]| chain.first().copied().unwrap_or_default();
            slot.set_sectors(first(&chain), first(&sides), record_len);
            slot.set_blocks((count + side_count) as u16);
        }
        entry.attributes.integer(&BLOCKS).into_iter().for_each(|it| slot.set_blocks(it as u16));
        self.chains.push(chain);
        Ok(slot)
    }

    /// Each holds its number, the record length, all six addresses, and its share of the chain.
    fn put_side_sectors(&mut self, sides: &[Address], chain: &[Address], record_len: u8) {
        let mut all = sides.concat();
        all.resize(2 * MOST_SIDE_SECTORS, 0);
        let shares = chain.chunks(POINTERS).zip(0..sides.len() as u8);
        let bytes =
            shares.flat_map(|(share, at)| [&[at, record_len], &all[..], &share.concat()].concat());
        put_chain(&mut self.disk, sides, &bytes.collect::<Vec<u8>>());
    }

    /// The slots of scratched files follow the others, as far as there is room.
    fn put_directory(&mut self, directory: &[Address], mut slots: impl Iterator<Item = Slot>) {
        for (at, address) in directory.iter().enumerate() {
            let mut block = [0; BLOCK];
            for (room, slot) in block.chunks_mut(SLOT_LEN).zip(slots.by_ref()) {
                room[2..].copy_from_slice(&slot.0[2..]);
            }
            block[..2].copy_from_slice(directory.get(at + 1).unwrap_or(&[0, 0xFF]));
            self.disk.put(self.disk.offset(*address), &block);
        }
    }
}

/// Whether an old file's sectors still suit it, although it may have been given another type.
fn can_stay(slot: &Slot, entry: &Entry) -> bool {
    let (_, kind) = split_name(&entry.name).unwrap_or_default();
    let is_plain = |kind| ![DEL, REL, PARTITION].contains(&kind);
    let record_len = entry.attributes.integer(&RECORD_LENGTH).filter(|_| kind == REL);
    (kind == slot.kind() || (is_plain(kind) && is_plain(slot.kind())))
        && record_len.is_none_or(|len| len == i64::from(slot.record_len()))
}

/// For the contents, and for a relative file's index. Only a line of art does without any.
fn sectors_for(entry: &Entry) -> [usize; 2] {
    let (_, kind) = split_name(&entry.name).unwrap_or_default();
    let count = usize::try_from(entry.size.div_ceil(PAYLOAD as u64)).unwrap_or(usize::MAX);
    let count = count.max(usize::from(kind != DEL));
    [count, if kind == REL { count.div_ceil(POINTERS) } else { 0 }]
}

fn put_chain(disk: &mut Disk, chain: &[Address], contents: &[u8]) {
    let mut shares = contents.chunks(PAYLOAD);
    for (at, address) in chain.iter().enumerate() {
        let (share, mut block) = (shares.next().unwrap_or_default(), [0; BLOCK]);
        block[..2].copy_from_slice(chain.get(at + 1).unwrap_or(&[0, share.len() as u8 + 1]));
        block[2..][..share.len()].copy_from_slice(share);
        disk.put(disk.offset(*address), &block);
    }
}
