//! The partition table that a hard disk's image begins with.
//!
//! ```text
//! sector   four rows at 446, 55 AA
//! row      u8 0x80 if it boots, u8 type at 4, u32 first sector at 8, u32 sectors
//! ```
//!
//! An extended partition is a chain of such sectors, each with one partition and the next link.

use std::ops::Range;

use crate::archive::Source;
use crate::base::Fields;

const SECTOR: u64 = 512;
const EXTENDED: [u8; 3] = [0x05, 0x0F, 0x85];
const MOST_LINKS: usize = 64;

/// Each row that is in use: whether it is a link, and its bytes from the point that it counts from.
fn rows(disk: &Source, offset: u64) -> Option<Vec<(bool, Range<u64>)>> {
    let bytes = disk.read("the partition table", offset + 446, 66).ok()?;
    let (rows, [0x55, 0xAA]) = bytes.as_chunks::<16>() else { return None };
    let parse = |row: &[u8; 16]| {
        let mut fields = Fields::new(&row[8..], 0);
        let (first, count) = (fields.wide_u32().ok()?, fields.wide_u32().ok()?);
        (row[0] & 0x7F == 0 && first > 0 && count > 0)
            .then(|| (EXTENDED.contains(&row[4]), first * SECTOR..(first + count) * SECTOR))
    };
    rows.iter().filter(|row| row[4] != 0).map(parse).collect()
}

/// The bytes of each partition, in the order of the table.
pub fn of(disk: &Source) -> Vec<Range<u64>> {
    let mut partitions = Vec::new();
    for (is_extended, run) in rows(disk, 0).unwrap_or_default() {
        if !is_extended {
            partitions.push(run);
            continue;
        }
        let (mut next, mut links) = (Some(run.start), Vec::new());
        while let Some(link) =
            next.take().filter(|it| !links.contains(it) && links.len() < MOST_LINKS)
        {
            links.push(link);
            // What cannot be followed is offered whole.
            for (is_link, inner) in
                rows(disk, link).unwrap_or(vec![(false, 0..run.end.saturating_sub(link))])
            {
                match is_link {
                    true => next = Some(run.start + inner.start),
                    false => partitions.push(link + inner.start..link + inner.end),
                }
            }
        }
    }
    partitions
}
