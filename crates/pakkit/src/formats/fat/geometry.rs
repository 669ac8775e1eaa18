//! The boot sector: where a volume's tables, root and clusters lie.
//!
//! ```text
//! at 11   u16 sector size, u8 sectors per cluster, u16 reserved sectors, u8 tables,
//!         u16 root records, u16 sectors, u8 media, u16 sectors per table, u16 sectors per track,
//!         u16 heads, u32 hidden sectors, u32 sectors if the u16 is 0
//! FAT32   u32 sectors per table, u16 flags, u16 version, u32 root cluster, u16 sector of the free
//!         count, u16 sector of the boot sector's copy, 12 spare
//! then    u8 drive, spare, 0x29, u32 serial number, label[11], type[8]
//! ```

use crate::archive::Source;
use crate::base::Fields;

pub const BOOT_LEN: usize = 512;
pub const FIRST_CLUSTER: u32 = 2;
pub const NO_LABEL: [u8; 11] = *b"NO NAME    ";
/// In KiB, as are all sizes of volumes here.
pub const SMALLEST: u64 = 64;
pub const LARGEST: u64 = 256 << 20;
/// Up to this size, a disk may do without parameters.
pub const LARGEST_BARE: u64 = 720;

const LEAST_FAT16_CLUSTERS: u64 = 4085;
const LEAST_FAT32_CLUSTERS: u64 = 65_525;

/// Offsets and lengths are in bytes, from the start of the volume.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    pub len: u64,
    pub bits: u64,
    pub media: u8,
    pub cluster_len: u64,
    pub clusters: u32,
    first_table: u64,
    tables: u64,
    /// FAT32 may keep just one of its tables up to date.
    live_table: u64,
    pub table_len: u64,
    /// FAT32 has no such area, and keeps its root in clusters.
    pub root_len: u64,
    pub root_cluster: Option<u32>,
    pub free_count: Option<u64>,
    pub boot_copy: Option<u64>,
}

impl Geometry {
    pub fn parse(boot: &[u8]) -> Option<Self> {
        let mut fields = Fields::new(boot.get(11..52)?, 11);
        let mut next = |width| {
            let bytes = fields.bytes(width).unwrap_or_default();
            bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
        };
        let [sector, per_cluster, reserved, tables, root_records, few_sectors, media, per_table] =
            [2, 1, 2, 1, 2, 2, 1, 2].map(&mut next);
        let [_tracks, _hidden, many_sectors, per_wide_table, flags, _version, root, count, copy] =
            [4, 4, 4, 4, 2, 2, 4, 2, 2].map(&mut next);
        let is_wide = per_table == 0;
        let is_sound = sector.is_power_of_two()
            && (128..=16_384).contains(&sector)
            && per_cluster.is_power_of_two()
            && reserved * sector >= BOOT_LEN as u64
            && (1..=4).contains(&tables)
            && is_wide == (root_records == 0);
        is_sound.then_some(())?;
        let len = sector * if few_sectors == 0 { many_sectors } else { few_sectors };
        let table_len = sector * if is_wide { per_wide_table } else { per_table };
        let root_len = (root_records * 32).next_multiple_of(sector);
        let data_len = len.checked_sub(reserved * sector + tables * table_len + root_len)?;
        let clusters = data_len / (sector * per_cluster);
        // The count alone gives the width. The type in the boot sector is only a remark.
        let (bits, most) = match clusters {
            _ if is_wide => (32, 0x0FFF_FFF5),
            ..LEAST_FAT16_CLUSTERS => (12, LEAST_FAT16_CLUSTERS),
            _ => (16, LEAST_FAT32_CLUSTERS),
        };
        let clusters = clusters.min(most).min((table_len * 8 / bits).checked_sub(2)?);
        let reserved_sector = |at| (is_wide && (1..reserved).contains(&at)).then_some(at * sector);
        (clusters > 0).then_some(Self {
            len,
            bits,
            media: media as u8,
            cluster_len: sector * per_cluster,
            clusters: clusters as u32,
            first_table: reserved * sector,
            tables,
            live_table: if is_wide && flags & 0x80 != 0 { (flags & 15).min(tables - 1) } else { 0 },
            table_len,
            root_len,
            root_cluster: is_wide.then_some(root as u32),
            free_count: reserved_sector(count).filter(|_| sector >= BOOT_LEN as u64),
            boot_copy: reserved_sector(copy).filter(|_| sector >= BOOT_LEN as u64),
        })
    }

    /// The disks of DOS 1 and some of the MSX state nothing. Their size and media byte tell.
    pub fn of_bare_disk(disk: &Source) -> Option<Self> {
        let is_sized =
            |floppy: &&Shape| floppy.size <= LARGEST_BARE && floppy.size << 10 == disk.len();
        let is_marked = |floppy: &&Shape| {
            disk.read("the table", 512, 3).is_ok_and(|start| start == [floppy.media, 0xFF, 0xFF])
        };
        Self::parse(&FLOPPIES.iter().filter(is_sized).find(is_marked)?.boot_sector())
    }

    pub fn size(&self) -> u64 {
        self.len >> 10
    }

    pub fn table_offsets(&self) -> impl Iterator<Item = u64> {
        (0..self.tables).map(|number| self.first_table + number * self.table_len)
    }

    pub fn table_offset(&self) -> u64 {
        self.first_table + self.live_table * self.table_len
    }

    pub fn root_offset(&self) -> u64 {
        self.first_table + self.tables * self.table_len
    }

    pub fn cluster_offset(&self, cluster: u32) -> u64 {
        self.root_offset() + self.root_len + u64::from(cluster - FIRST_CLUSTER) * self.cluster_len
    }

    /// Repeats the label in a boot sector that has a field for it.
    pub fn put_label(&self, boot: &mut [u8], label: &[u8; 11]) {
        let mark = if self.bits == 32 { 66 } else { 38 };
        if boot[mark] == 0x29 && Self::parse(boot).is_some() {
            boot[mark + 5..][..label.len()].copy_from_slice(label);
        }
    }
}

/// The parameters of a volume that is yet to be made, in sectors of 512 bytes.
#[derive(Clone, Copy)]
struct Shape {
    size: u64,
    media: u8,
    per_cluster: u64,
    root_records: u64,
    per_table: u64,
    per_track: u64,
    heads: u64,
    bits: u64,
}

const fn floppy(size: u64, media: u8, numbers: [u64; 5]) -> Shape {
    let [per_cluster, root_records, per_table, per_track, heads] = numbers;
    Shape { size, media, per_cluster, root_records, per_table, per_track, heads, bits: 12 }
}

const FLOPPIES: [Shape; 9] = [
    floppy(160, 0xFE, [1, 64, 1, 8, 1]),
    floppy(180, 0xFC, [1, 64, 2, 9, 1]),
    floppy(320, 0xFF, [2, 112, 1, 8, 2]),
    floppy(360, 0xFD, [2, 112, 2, 9, 2]),
    floppy(360, 0xF8, [2, 112, 2, 9, 1]),
    floppy(720, 0xF9, [2, 112, 3, 9, 2]),
    floppy(1200, 0xF9, [1, 224, 7, 15, 2]),
    floppy(1440, 0xF0, [1, 224, 9, 18, 2]),
    floppy(2880, 0xF0, [2, 240, 9, 36, 2]),
];

/// The sizes that a new volume gets, if none is asked for: the first that holds its files.
pub fn usual_sizes() -> impl Iterator<Item = u64> {
    [1440, 2880].into_iter().chain((12..=LARGEST.ilog2()).map(|power| 1 << power))
}

/// The boot sector of a new volume, which has no label and does not boot.
pub fn boot_sector(size: u64) -> Vec<u8> {
    let floppy = FLOPPIES.into_iter().find(|floppy| floppy.size == size);
    floppy.unwrap_or_else(|| Shape::hard_disk(size)).boot_sector()
}

impl Shape {
    /// Cluster counts keep well away from the limits, on which systems disagree.
    fn hard_disk(size: u64) -> Self {
        let sectors = 2 * size;
        let (bits, per_cluster) = match size {
            ..=8192 => (12, sectors.div_ceil(4080).next_power_of_two()),
            8193..=2_096_000 => (16, sectors.div_ceil(65_500).next_power_of_two().max(2)),
            _ => (32, (sectors >> 21).next_power_of_two().clamp(8, 64)),
        };
        let per_table = ((sectors / per_cluster + 2) * bits).div_ceil(8 * 512);
        let root_records = if bits == 32 { 0 } else { 512 };
        Self {
            size,
            media: 0xF8,
            per_cluster,
            root_records,
            per_table,
            per_track: 32,
            heads: 64,
            bits,
        }
    }

    fn boot_sector(&self) -> Vec<u8> {
        /// It asks the BIOS for another disk to start from, and failing that waits.
        const CODE: &[u8] = b"\xCD\x18\xEB\xFE";
        const SERIAL_NUMBER: u64 = 0x504B_4954;
        let (sectors, is_wide) = (2 * self.size, self.bits == 32);
        let (few, many) = if sectors <= 0xFFFF { (sectors, 0) } else { (0, sectors) };
        let (reserved, per_table) = if is_wide { (32, 0) } else { (1, self.per_table) };
        let mut numbers = vec![(512, 2), (self.per_cluster, 1), (reserved, 2), (2, 1)];
        numbers.extend([(self.root_records, 2), (few, 2), (self.media.into(), 1), (per_table, 2)]);
        numbers.extend([(self.per_track, 2), (self.heads, 2), (0, 4), (many, 4)]);
        if is_wide {
            numbers.extend([(self.per_table, 4), (0, 4), (2, 4), (1, 2), (6, 2), (0, 8), (0, 4)]);
        }
        let drive = if self.heads > 2 { 0x80 } else { 0 };
        numbers.extend([(drive, 2), (0x29, 1), (SERIAL_NUMBER, 4)]);

        let mut boot = b"\xEB\0\x90MSWIN4.1".to_vec();
        for (number, width) in numbers {
            boot.extend(&u64::to_le_bytes(number)[..width]);
        }
        boot.extend(NO_LABEL);
        boot.extend(format!("FAT{}   ", self.bits).bytes());
        boot[1] = boot.len() as u8 - 2;
        boot.extend(CODE);
        boot.resize(BOOT_LEN - 2, 0);
        boot.extend([0x55, 0xAA]);
        boot
    }
}

#[test]
fn a_new_volume_of_any_size_has_the_width_that_its_boot_sector_names() {
    let sizes = std::iter::successors(Some(SMALLEST), |size| Some(size + size / 50));
    let edges = [2040, 2041, 8192, 8193, 2_096_000, 2_096_001];
    for size in sizes.take_while(|size| *size < LARGEST).chain(edges).chain(usual_sizes()) {
        let boot = boot_sector(size);
        let geometry = Geometry::parse(&boot).unwrap();
        let named = format!("FAT{}", geometry.bits);
        assert!(boot.windows(5).any(|bytes| bytes == named.as_bytes()), "{size}");
        assert!(geometry.bits < 32 || u64::from(geometry.clusters) > LEAST_FAT32_CLUSTERS);
        let end = geometry.cluster_offset(FIRST_CLUSTER + geometry.clusters);
        assert!(geometry.size() == size && geometry.len - end < geometry.cluster_len, "{size}");
    }
}
