//! An image in memory: its chains of sectors, its directory and its free map.

use super::drive::{Address, BLOCK, Drive};
use super::slot::{DEL, PARTITION, REL, SLOT_LEN, Slot};
use crate::archive::Source;
use crate::base::{Error, Result};
use crate::formats::walk::damage;

pub const PADDING: u8 = 0xA0;
/// What a sector holds after its link.
pub const PAYLOAD: usize = BLOCK - 2;
/// Where SpeedDOS and DolphinDOS keep the free map of tracks 36 to 40, in the header.
const EXTRA_MAPS: [usize; 2] = [0xC0, 0xAC];

#[derive(Clone)]
pub struct Disk {
    pub drive: Drive,
    pub tracks: u8,
    pub image: Vec<u8>,
    extra_map: Option<usize>,
}

impl Disk {
    fn new(drive: Drive, tracks: u8, image: Vec<u8>) -> Self {
        Self { drive, tracks, image, extra_map: None }
    }

    pub fn read(drive: Drive, source: &Source) -> Result<Self> {
        let tracks = drive.tracks_in(source.len()).ok_or_else(|| {
            let usual = drive.count(drive.track_counts()[0]) * BLOCK;
            damage(format!("it has {} bytes, but such a disk usually has {usual}", source.len()))
        })?;
        let mut disk = Self::new(drive, tracks, source.read("the disk", 0, source.len())?);
        let is_map = |start: &usize| {
            let rows = disk.image[drive.header() + start..][..20].as_chunks::<4>().0;
            rows.iter().all(|row| agrees(row)) && rows.iter().any(|row| row[0] > 0)
        };
        disk.extra_map = EXTRA_MAPS.into_iter().find(is_map).filter(|_| disk.has_extra_tracks());
        Ok(disk)
    }

    /// A disk as the drive formats it, with neither label nor id.
    pub fn blank(drive: Drive, tracks: u8) -> Self {
        let mut disk = Self::new(drive, tracks, vec![0; drive.count(tracks) * BLOCK]);
        disk.extra_map = disk.has_extra_tracks().then_some(EXTRA_MAPS[0]);
        let ([track, sector], version) = (drive.directory(), drive.dos_type()[1]);
        let sides = if drive == Drive::C1571 { 0x80 } else { 0 };
        disk.put(drive.header(), &[track, sector, version, sides]);
        disk.put(drive.label(), &[PADDING; 27][..if drive == Drive::C1581 { 25 } else { 27 }]);
        if drive == Drive::C1581 {
            disk.put(drive.header() + BLOCK, &[40, 2, version, !version, 0, 0, 0xC0]);
            disk.put(drive.header() + 2 * BLOCK, &[0, 0xFF, version, !version, 0, 0, 0xC0]);
        }
        for track in 1..=tracks {
            let (Some((count, bits)), sectors) = (disk.map_row(track), drive.sectors(track)) else {
                continue;
            };
            disk.image[count] = sectors;
            disk.put(bits, &((1_u64 << sectors) - 1).to_le_bytes()[..sectors.div_ceil(8).into()]);
        }
        drive.reserved().into_iter().for_each(|address| disk.mark(address, false));
        disk
    }

    fn has_extra_tracks(&self) -> bool {
        self.drive == Drive::C1541 && self.tracks > 35
    }

    pub fn addresses(&self) -> impl Iterator<Item = Address> + use<> {
        let drive = self.drive;
        (1..=self.tracks)
            .flat_map(move |track| (0..drive.sectors(track)).map(move |it| [track, it]))
    }

    fn has(&self, [track, sector]: Address) -> bool {
        (1..=self.tracks).contains(&track) && sector < self.drive.sectors(track)
    }

    /// Of a sector that exists.
    pub fn offset(&self, [track, sector]: Address) -> usize {
        self.drive.start_of(track) + usize::from(sector) * BLOCK
    }

    pub fn block(&self, address: Address) -> &[u8] {
        &self.image[self.offset(address)..][..BLOCK]
    }

    pub fn put(&mut self, offset: usize, bytes: &[u8]) {
        self.image[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Whether the drive could not read this sector when the image was made.
    pub fn is_bad(&self, address: Address) -> bool {
        let codes = &self.image[self.drive.start_of(self.tracks + 1)..];
        codes.get(self.offset(address) / BLOCK).is_some_and(|code| *code > 1)
    }

    fn map_row(&self, track: u8) -> Option<(usize, usize)> {
        self.drive.map_row(track).or_else(|| {
            let start = self.extra_map.filter(|_| track <= 40)?;
            let count = self.drive.header() + start + 4 * usize::from(track - 36);
            Some((count, count + 1))
        })
    }

    pub fn is_free(&self, [track, sector]: Address) -> bool {
        let byte = |(_, bits): (usize, usize)| self.image[bits + usize::from(sector / 8)];
        self.map_row(track).is_some_and(|row| byte(row) >> (sector % 8) & 1 == 1)
    }

    pub fn mark(&mut self, address @ [track, sector]: Address, is_free: bool) {
        if let Some((count, bits)) =
            self.map_row(track).filter(|_| self.is_free(address) != is_free)
        {
            self.image[bits + usize::from(sector / 8)] ^= 1 << (sector % 8);
            // Some tools leave the count wrong, and the drive then refuses the track.
            let all = 0..self.drive.sectors(track);
            self.image[count] = all.filter(|other| self.is_free([track, *other])).count() as u8;
        }
    }

    /// The sectors that a file may be given.
    pub fn room(&self) -> impl Iterator<Item = Address> {
        let is_for_files = |[track, _]: &Address| *track != self.drive.directory()[0];
        self.addresses().filter(is_for_files).filter(|it| self.is_free(*it) && !self.is_bad(*it))
    }

    /// The sectors from `first` on, up to the end or to a fault.
    pub fn chain(&self, first: Address) -> (Vec<Address>, Option<Error>) {
        let (mut chain, mut next) = (Vec::new(), first);
        let mut is_seen = vec![false; self.image.len() / BLOCK];
        while let [track @ 1..=255, sector] = next {
            let fault = if !self.has(next) {
                "does not exist"
            } else if self.is_bad(next) {
                "could not be read when the image was made"
            } else if std::mem::replace(&mut is_seen[self.offset(next) / BLOCK], true) {
                "comes twice in its chain"
            } else {
                chain.push(next);
                next = [self.block(next)[0], self.block(next)[1]];
                continue;
            };
            return (chain, Some(damage(format!("sector {sector} of track {track} {fault}"))));
        }
        (chain, None)
    }

    /// The drive begins at a fixed sector, whatever the header says.
    pub fn directory(&self) -> (Vec<Address>, Option<Error>) {
        self.chain(self.drive.directory())
    }

    /// Free ones too.
    pub fn slots(&self, directory: &[Address]) -> Vec<Slot> {
        let blocks = directory.iter().map(|address| self.block(*address));
        blocks.flat_map(|block| block.as_chunks::<SLOT_LEN>().0).copied().map(Slot).collect()
    }

    /// The sectors with a file's contents. A line of directory art has none, wherever it points.
    pub fn sectors_of(&self, slot: &Slot) -> Result<Vec<Address>> {
        if self.is_partition(slot) {
            let sectors = self.addresses().skip_while(|address| *address != slot.first());
            let sectors: Vec<Address> = sectors.take(slot.blocks().into()).collect();
            let is_whole = sectors.len() == usize::from(slot.blocks());
            return is_whole.then_some(sectors).ok_or_else(|| damage("it ends past the disk"));
        }
        let is_art = slot.kind() == DEL || slot.blocks() == 0;
        match self.chain(slot.first()) {
            _ if is_art && slot.first()[0] == self.drive.directory()[0] => Ok(Vec::new()),
            (_, Some(_)) if slot.kind() == DEL && slot.blocks() == 0 => Ok(Vec::new()),
            (_, Some(fault)) => Err(fault),
            (chain, None) => Ok(chain),
        }
    }

    /// The sectors that index a relative file.
    pub fn side_sectors_of(&self, slot: &Slot) -> Vec<Address> {
        if slot.kind() == REL { self.chain(slot.side_sector()).0 } else { Vec::new() }
    }

    /// A run of whole sectors, without links.
    pub fn is_partition(&self, slot: &Slot) -> bool {
        self.drive == Drive::C1581 && slot.kind() == PARTITION
    }

    /// A file of GEOS points at a sector with an icon of 3 by 21 bytes.
    pub fn is_geos(&self, slot: &Slot) -> bool {
        slot.kind() != REL
            && self.has(slot.side_sector())
            && self.block(slot.side_sector()).starts_with(&[0, 0xFF, 3, 21])
    }
}

/// Whether a row of the free map counts its own bits.
pub fn agrees(row: &[u8]) -> bool {
    u32::from(row[0]) == row[1..].iter().map(|bits| bits.count_ones()).sum::<u32>()
}
