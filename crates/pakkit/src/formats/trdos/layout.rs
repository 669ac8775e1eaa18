//! Choosing the slots and sectors that files go to on a disk.

use super::disk::{Disk, Geometry, SECTORS_PER_TRACK, SYSTEM_LEN};
use super::{MAX_FILES, SECTOR, file};
use crate::archive::{Archive, Entry, Place};

pub struct Layout {
    /// The old disk, if all that it holds stays where it is.
    pub base: Option<Disk>,
    /// By entry: its slot in the catalogue, and its first sector.
    pub places: Vec<(usize, usize)>,
    pub slots_in_use: usize,
    pub first_free: usize,
    /// In sectors, track 0 included.
    pub capacity: usize,
}

impl Layout {
    /// Leaves the disk that is being edited as it is, if the entries allow that. If not, they go
    /// onto a blank disk one after another, which they may overflow.
    pub fn of(entries: &[Entry], geometry: Geometry, original: Option<&Archive>) -> Self {
        let sizes: Vec<usize> = entries
            .iter()
            .map(|entry| file::sectors(entry).try_into().unwrap_or(usize::MAX))
            .collect();
        let old = original.and_then(|original| {
            let disk = Disk::read(&original.index().source).ok()?;
            (disk.geometry() == geometry).then_some((disk, original.index().include_deleted))
        });
        let capacity = old.as_ref().map_or(geometry.sectors(), |(disk, _)| disk.capacity());
        old.and_then(|(disk, with_deleted)| Self::around(disk, with_deleted, &sizes))
            .unwrap_or_else(|| {
                let first_free = SECTORS_PER_TRACK;
                Self { base: None, places: Vec::new(), slots_in_use: 0, first_free, capacity }
                    .followed_by(&sizes)
            })
    }

    /// Works if every old file keeps its size in sectors, and the new ones fit on blank sectors.
    fn around(disk: Disk, with_deleted: bool, sizes: &[usize]) -> Option<Self> {
        let listed =
            disk.slots.iter().enumerate().filter(|(_, slot)| with_deleted || !slot.is_deleted());
        let (places, old_sizes): (Vec<_>, Vec<_>) =
            listed.map(|(at, slot)| ((at, slot.sectors().start), slot.sectors().len())).unzip();
        let new_sizes = sizes.strip_prefix(&old_sizes[..])?;
        let (start, capacity) = (disk.first_free(), disk.capacity());
        let layout = Self {
            base: None,
            places,
            slots_in_use: disk.slots.len(),
            first_free: start,
            capacity,
        }
        .followed_by(new_sizes);
        let is_overwritten = |sector: &usize| (start..layout.first_free).contains(sector);
        let fits = layout.first_free <= capacity
            && layout.slots_in_use <= MAX_FILES
            && !disk.stray_sectors().iter().any(is_overwritten)
            && !shares_sectors(&disk);
        fits.then_some(Self { base: Some(disk), ..layout })
    }

    /// Whether any of the entries had another place on the disk `original`.
    pub fn moves_any(&self, entries: &[Entry], original: &Archive) -> bool {
        entries.iter().zip(&self.places).any(|(entry, (_, sector))| {
            let Place::Borrowed { archive, index } = &entry.place else { return false };
            archive.is_same(original)
                && matches!(archive.entries()[*index].place, Place::Range { offset, .. } | Place::Located { key: offset, .. } if offset / SECTOR as u64 != *sector as u64)
        })
    }

    fn followed_by(mut self, sizes: &[usize]) -> Self {
        for size in sizes {
            self.places.push((self.slots_in_use, self.first_free));
            self.slots_in_use += 1;
            self.first_free = self.first_free.saturating_add(*size);
        }
        self
    }
}

/// Whether writing one file in its place could change another, or the catalogue.
fn shares_sectors(disk: &Disk) -> bool {
    let runs = disk.slots.iter().map(|slot| slot.sectors()).filter(|run| !run.is_empty());
    let mut runs: Vec<_> = runs.chain(std::iter::once(0..SYSTEM_LEN / SECTOR)).collect();
    runs.sort_by_key(|run| run.start);
    runs.windows(2).any(|pair| pair[0].end > pair[1].start)
}
