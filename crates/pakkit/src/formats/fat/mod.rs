//! FAT12, FAT16 and FAT32: the floppies of DOS, the Atari ST and the MSX, and hard disks.
//!
//! A volume is a boot sector, copies of the allocation table, the root folder and the clusters.
//! There is no signature. An image with one partition opens as that volume; of several, each is an
//! entry. Short names are code page 437 and long ones UTF-16, and both are listed in UTF-8.
//!
//! An edit changes the image as DOS would: the files that stay do not move.

mod directories;
mod geometry;
mod layout;
mod partitions;
mod record;
mod table;
mod volume;
mod write;

use super::views::{Runs, Views};
use super::walk::{damage, folder_record};
use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Checks, Entry, Handler, Index, Info, MTIME, Probe, Role, Source,
};
use crate::base::{Match, Result};
use geometry::{BOOT_LEN, Geometry, LARGEST, NO_LABEL, SMALLEST};
use record::FOLDER;
use table::{FREE, Table};
use volume::{Member, Scan, Volume};

pub(super) const FORMATS: &[&dyn Handler] = &[&Fat];

static LABEL: Attribute = Attribute::text("fat.label", 33).role(Role::Incidental).usually("");
/// Of the volume, in KiB.
static SIZE: Attribute = Attribute::integer("fat.size", 0, i64::MAX).role(Role::Incidental);
/// Unless it is the one that a new volume gets.
static BOOT: Attribute = Attribute::bytes("fat.boot_sector", BOOT_LEN).role(Role::Incidental);
static BITS: Attribute = Attribute::integer("fat.bits", 12, 32).role(Role::Derived);
static FREE_BYTES: Attribute = Attribute::integer("fat.free", 0, i64::MAX).role(Role::Derived);

/// Read-only, hidden, system and archive, each by its first letter.
static FLAGS: Attribute = Attribute::text("fat.flags", 4).role(Role::Incidental);
/// What DOS calls a file that has a long name.
static SHORT_NAME: Attribute = Attribute::text("fat.short_name", 34).role(Role::Incidental);
/// Unless it is the time of the last change.
static CREATED: Attribute = Attribute::integer("fat.created", 0, i64::MAX).role(Role::Incidental);
static DELETED: Attribute = Attribute::integer("fat.deleted", 1, 1).role(Role::Derived);

static INFO: Info = Info {
    id: "fat",
    title: "FAT disk",
    extensions: &["img", "ima", "vfd", "flp"],
    ignores_case: true,
    archive_attributes: &[&LABEL, &SIZE, &BOOT, &BITS, &FREE_BYTES],
    entry_attributes: &[&MTIME, &FLAGS, &SHORT_NAME, &CREATED, &DELETED],
    ..Info::FOLDER
};

struct Fat;

impl Handler for Fat {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let Some(geometry) = Geometry::parse(&probe.head) else {
            if Geometry::of_bare_disk(probe.source).is_some() {
                return Match::likely("it has the size and the media byte of an early DOS disk");
            }
            (probe.head.get(510..512)? == [0x55, 0xAA]).then_some(())?;
            let mut partitions = partitions::of(probe.source).into_iter();
            partitions.find_map(|partition| Volume::at(probe.source, partition.start))?;
            return Match::likely("its partition table leads to a FAT volume");
        };
        let start = probe.source.read("the table", geometry.table_offset(), 3).unwrap_or_default();
        let is_marked = matches!(start[..], [0xF0..=0xFF, 0xFF, 0xFF]);
        let has_code = matches!(probe.head[0], 0xEB | 0xE9) && geometry.media >= 0xF0;
        let bits = geometry.bits;
        if is_marked {
            Match::certain(format!("it has the boot sector and the table of FAT{bits}"))
        } else if has_code || geometry.len == probe.len() {
            Match::likely(format!("it has the boot sector of FAT{bits}"))
        } else {
            None
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let Some(volume) = Volume::of(source) else { return list_partitions(source, index) };
        let scan = volume.scan(&index.limits, &index.job)?;
        describe(&volume, &scan, index);
        let mut views = Views::new(source);
        let mut list = |member: &Member, is_deleted: bool, index: &mut Index| {
            let fill = |runs: &mut Runs| gather(&volume, &scan.table, member, is_deleted, runs);
            let mut entry = match member.record.has(FOLDER) {
                true => folder_record(&member.path),
                false => Entry {
                    size: member.record.size(),
                    ..views.gather(&member.path[..], source, fill)
                },
            };
            describe_member(member, &mut entry);
            match (is_deleted, entry.problem()) {
                (true, Some(_)) => return Ok(()),
                (true, None) => entry.attributes.set_integer(&DELETED, 1),
                (false, _) => {}
            }
            index.push(entry)
        };
        scan.members.iter().try_for_each(|member| list(member, false, index))?;
        if index.include_deleted {
            let live = index.entries.len();
            scan.deleted.iter().try_for_each(|member| list(member, true, index))?;
            if index.entries[live..].iter().any(|entry| entry.size > volume.geometry.cluster_len) {
                let guess =
                    "a deleted file is taken to lie in one piece, and is wrong if it did not";
                index.warnings.push(guess.into());
            }
        }
        scan.problems.into_iter().for_each(|problem| index.report(problem));
        index.locator = Some(Box::new(views));
        Ok(())
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let Some(Volume { source, geometry, .. }) = Volume::of(&archive.index().source) else {
            return;
        };
        let read = |offset| Table::read(&source, offset, &geometry).ok().map(|table| table.bytes);
        let live = read(geometry.table_offset());
        if geometry.table_offsets().any(|offset| read(offset) != live) {
            checks.notes.push("the copies of the allocation table differ".into());
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

fn list_partitions(image: &Source, index: &mut Index) -> Result<()> {
    let partitions = partitions::of(image);
    if partitions.is_empty() {
        return Err(damage("it has neither a FAT boot sector nor a partition table"));
    }
    index.read_only = Some("this image is a table of partitions, not one FAT volume".into());
    partitions.into_iter().zip(1..).try_for_each(|(run, number): (_, u32)| {
        index.push(Entry::plain(format!("partition{number}.img"), run.start, run.end - run.start))
    })
}

/// A deleted file has no chain, and is taken to fill the free clusters from its first one on.
fn gather(
    volume: &Volume,
    table: &Table,
    member: &Member,
    is_deleted: bool,
    runs: &mut Runs,
) -> Result<()> {
    let Volume { start, geometry, .. } = volume;
    let (first, size) = (member.record.cluster(geometry.bits), member.record.size());
    let count = size.div_ceil(geometry.cluster_len);
    let mut take = |cluster| {
        let len = geometry.cluster_len.min(size - runs.len());
        runs.push(start + geometry.cluster_offset(cluster), len)
    };
    if !is_deleted {
        return table.follow(first, count, take);
    }
    (first..=u32::MAX).take(count as usize).try_for_each(|cluster| {
        match table.clusters.contains(&cluster) && table.get(cluster) == FREE {
            true => take(cluster),
            false => Err(damage("another file has taken its place")),
        }
    })
}

fn describe(volume: &Volume, scan: &Scan, index: &mut Index) {
    let (geometry, attributes) = (&volume.geometry, &mut index.attributes);
    let label = scan.label.map(|(_, record)| record);
    attributes.set_text(&LABEL, label.map(|it| it.label()).unwrap_or_default().as_bytes());
    attributes.set_integer(&SIZE, geometry.size() as i64);
    attributes.set_integer(&BITS, geometry.bits as i64);
    let free = scan.table.free_clusters().count() as u64 * geometry.cluster_len;
    attributes.set_integer(&FREE_BYTES, free as i64);
    let mut plain = geometry::boot_sector(geometry.size().clamp(SMALLEST, LARGEST));
    geometry.put_label(&mut plain, &label.map_or(NO_LABEL, |it| it.short_name()));
    if volume.boot != plain {
        attributes.set_bytes(&BOOT, &volume.boot);
    }
    if let missing @ 1.. = geometry.len.saturating_sub(volume.source.len()) {
        let cause = format!("the image ends {missing} bytes before its volume does");
        index.warnings.push(cause.clone());
        index.read_only = Some(cause);
    } else if scan.has_odd_names {
        index.read_only = Some("this disk has names that no path can spell".into());
    }
}

fn describe_member(member: &Member, entry: &mut Entry) {
    let (record, attributes) = (&member.record, &mut entry.attributes);
    let (modified, created) = (record.time(record::MODIFIED), record.time(record::CREATED));
    modified.into_iter().for_each(|time| attributes.set_integer(&MTIME, time));
    if let Some(time) = created.filter(|_| created != modified) {
        attributes.set_integer(&CREATED, time);
    }
    if record.letters() != record.usual_letters() {
        attributes.set_text(&FLAGS, &record.letters());
    }
    let (short, long) = (record.name(), record::long_name(&member.long_pieces));
    let is_implied = long.is_empty() || (long.is_ascii() && long.eq_ignore_ascii_case(&short));
    if !is_implied {
        attributes.set_text(&SHORT_NAME, short.as_bytes());
    }
}
