//! `.trd` disk images as archives.

use super::disk::{Disk, Geometry, SECTORS_PER_TRACK, SLOT_LEN};
use super::file::trim_end;
use super::layout::Layout;
use super::{DELETED, FIRST_SECTOR, RULES, SECTOR, TRACK, disk, file, prepare, word};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{
    Archive, Attribute, Attributes, Domain, Entry, Handler, Index, Info, Locator, Piece, Place,
    Probe, Role, Source, Stored, Window,
};
use crate::base::{Match, Remedy, Result};

static LABEL: Attribute = Attribute::text("trd.label", 8).role(Role::Incidental).usually("");
static PASSWORD: Attribute = Attribute::text("trd.password", 9).role(Role::Incidental).usually("");
static GEOMETRY: Attribute =
    Attribute::new("trd.geometry", Domain::OneOf(&["80x2", "40x2", "80x1", "40x1"]))
        .role(Role::Incidental)
        .usually(Geometry::USUAL.name);
static EXTRA_CYLINDERS: Attribute =
    Attribute::integer("trd.extra_cylinders", 0, 216).role(Role::Incidental).usually("0");
/// 2 for a one-sided disk in a two-sided image.
static IMAGE_SIDES: Attribute = Attribute::integer("trd.image_sides", 1, 2).role(Role::Incidental);
static FREE_SECTORS: Attribute = word("trd.free_sectors").role(Role::Derived);
/// Deleted files that are not among the entries.
static DELETED_FILES: Attribute = word("trd.deleted_files").role(Role::Derived);
/// Sectors that hold data although no file has them.
static STRAY_SECTORS: Attribute = word("trd.stray_sectors").role(Role::Derived);

static INFO: Info = Info {
    id: "trd",
    title: "TR-DOS disk",
    extensions: &["trd"],
    archive_attributes: &[
        &LABEL,
        &PASSWORD,
        &GEOMETRY,
        &EXTRA_CYLINDERS,
        &IMAGE_SIDES,
        &FREE_SECTORS,
        &DELETED_FILES,
        &STRAY_SECTORS,
    ],
    ..super::INFO
};

/// Deleting a file overwrites the first byte of its name, and this stands in for it.
const LOST_LETTER: u8 = b'_';

pub struct Trd;

/// What the disk with these attributes holds beside its entries, in words.
pub fn hidden_data(attributes: &Attributes) -> Option<String> {
    let deleted = attributes.integer(&DELETED_FILES).map(|count| match count {
        1 => format!("1 deleted file ({} recovers it)", Remedy::Setting("deleted")),
        _ => format!("{count} deleted files ({} recovers them)", Remedy::Setting("deleted")),
    });
    let stray = attributes.integer(&STRAY_SECTORS).map(|count| match count {
        1 => "1 sector of data that belongs to no file".into(),
        _ => format!("{count} sectors of data that belong to no file"),
    });
    deleted.into_iter().chain(stray).reduce(|first, second| format!("{first} and {second}"))
}

fn geometry(attributes: &Attributes) -> Geometry {
    let is_chosen = |it: &Geometry| attributes.bytes(&GEOMETRY) == Some(it.name.as_bytes());
    let extra_cylinders = attributes.integer(&EXTRA_CYLINDERS).unwrap_or(0) as usize;
    Geometry {
        extra_cylinders,
        ..Geometry::ALL.into_iter().find(is_chosen).unwrap_or(Geometry::USUAL)
    }
}

/// The tracks of a one-sided disk, taken out of a two-sided image. Keys are offsets in them.
struct OneSide(Source);

impl Locator for OneSide {
    fn locate<'a>(
        &'a self,
        _: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        Ok(Piece::of(&self.0, key, entry.size).into())
    }
}

impl Handler for Trd {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let has_size = (disk::SYSTEM_LEN as u64..=disk::MAX_LEN as u64).contains(&probe.len());
        if !has_size || probe.head[disk::SIGNATURE_AT] != disk::SIGNATURE {
            return None;
        }
        // One byte is no signature, so the claim rests on how much else agrees with it.
        let disk = Disk::of(probe.head.clone());
        let signs = [
            Geometry::by_code(disk.image[disk::GEOMETRY]).is_some(),
            disk.stated_first_free() == disk.end_of_files(),
            usize::from(disk.image[disk::SLOTS_IN_USE]) == disk.slots.len(),
            disk.slots.first().is_none_or(|slot| slot.sectors().start == SECTORS_PER_TRACK),
        ];
        let is_sound = disk.slots.iter().all(|slot| usize::from(slot.sector) < SECTORS_PER_TRACK);
        match signs.into_iter().filter(|sign| *sign).count() {
            4 => Match::certain("it has TR-DOS's mark, and its catalogue agrees with its counters"),
            3 => Match::likely("it has TR-DOS's mark, and its catalogue makes sense"),
            count if probe.has_extension("trd") || (count == 2 && is_sound && signs[0]) => {
                Match::possible("it has TR-DOS's mark, but its catalogue is odd")
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let disk = Disk::read(source)?;
        for slot in &disk.slots {
            let mut record = slot.record;
            if slot.is_deleted() {
                if !index.include_deleted {
                    continue;
                }
                record.fields[0] = LOST_LETTER;
            }
            let mut entry = record.to_entry(&disk.image, slot.sectors().start * SECTOR);
            entry.attributes.set_integer(&TRACK, slot.track);
            entry.attributes.set_integer(&FIRST_SECTOR, slot.sector);
            if slot.is_deleted() {
                entry.attributes.set_integer(&DELETED, 1);
            }
            if let (Some(_), Place::Range { offset, len }) = (&disk.other_side, &entry.place) {
                entry.place = Place::Located { key: *offset, len: *len };
            }
            index.push(entry)?;
        }
        let attributes = &mut index.attributes;
        if let Some(other_side) = &disk.other_side {
            attributes.set_integer(&IMAGE_SIDES, 2);
            index.locator = Some(Box::new(OneSide(Source::from_bytes(disk.image.clone()))));
            if !disk::is_blank(other_side) {
                let guess =
                    "the disk has one side, but the image has data for two; the first is read";
                index.warnings.push(guess.into());
            }
        }
        if let extra @ 1.. = disk.geometry().extra_cylinders {
            attributes.set_integer(&EXTRA_CYLINDERS, extra as i64);
        }
        attributes.set_text(&GEOMETRY, disk.geometry().name.as_bytes());
        for (attribute, field) in [(&LABEL, disk::LABEL), (&PASSWORD, disk::PASSWORD)] {
            attributes.set_text(attribute, trim_end(trim_end(&disk.image[field], 0), b' '));
        }
        let free = disk.capacity().saturating_sub(disk.first_free());
        attributes.set_integer(&FREE_SECTORS, free as i64);
        let hidden = [
            (&DELETED_FILES, disk.slots.len() - index.entries.len()),
            (&STRAY_SECTORS, disk.stray_sectors().len()),
        ];
        for (attribute, count) in hidden.into_iter().filter(|(_, count)| *count > 0) {
            attributes.set_integer(attribute, count as i64);
        }
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Trd {
    fn rules(&self) -> Rules {
        RULES
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        prepare::files(outline, review);
        for name in outline.entries.iter().map(|entry| &entry.name) {
            if let [disk::END_MARK | disk::DELETED_MARK, ..] = name.as_bytes() {
                review
                    .violation(name, "on a disk, this first byte marks a file as gone; rename it");
            }
        }
        let geometry = geometry(&outline.attributes);
        let layout = Layout::of(&outline.entries, geometry, outline.original.as_ref());
        if layout.first_free > layout.capacity {
            let [needed, room] =
                [layout.first_free, layout.capacity].map(|end| end - SECTORS_PER_TRACK);
            let (name, excess) = (geometry.name, needed - room);
            review.violation(None, format!("the files take {needed} sectors, but this {name} disk has {room}; take out {excess} sectors' worth"));
        }
        let is_interleaved =
            geometry.sides == 1 && outline.attributes.integer(&IMAGE_SIDES) == Some(2);
        if !is_interleaved {
            outline.attributes.retain(|attribute, _| attribute.key != IMAGE_SIDES.key);
            if other_side(outline.original.as_ref()).is_some_and(|side| !disk::is_blank(&side)) {
                review.loss(None, "the data on the image's second side would be left out");
            }
        } else if 2 * layout.capacity * SECTOR > disk::MAX_LEN {
            review.violation(None, "a two-sided image has 128 cylinders at most");
        }
        if layout.base.is_none() {
            let hidden = outline.original.as_ref().and_then(|disk| hidden_data(disk.attributes()));
            if let Some(hidden) = hidden {
                review
                    .loss(None, format!("the files must be laid out afresh, which drops {hidden}"));
            }
            if outline
                .original
                .as_ref()
                .is_some_and(|disk| layout.moves_any(&outline.entries, disk))
            {
                review.warning(None, "files move on the disk, which a program that reads fixed tracks will not expect");
            }
            outline.attributes.retain(|attribute, _| attribute.role != Role::Derived);
        }
        let free = layout.capacity.saturating_sub(layout.first_free);
        outline.attributes.set_integer(&FREE_SECTORS, free as i64);
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let geometry = geometry(archive.attributes());
        let Layout { base, places, slots_in_use, first_free, capacity } =
            Layout::of(archive.entries(), geometry, sink.original());
        let mut image = base.map_or_else(Vec::new, |disk| disk.image);
        image.resize(image.len().max(capacity * SECTOR), 0);
        // The very last sector's successor has no address, and nothing is stored there.
        let address = |sector: usize| {
            [sector % SECTORS_PER_TRACK, sector / SECTORS_PER_TRACK].map(|it| it.min(255) as u8)
        };
        let mut put =
            |offset: usize, bytes: &[u8]| image[offset..][..bytes.len()].copy_from_slice(bytes);

        for (entry, (slot, sector)) in archive.entries().iter().zip(&places) {
            let (record, data) = file::encode(archive, entry)?;
            put(slot * SLOT_LEN, &[&record.to_bytes()[..], &address(*sector)].concat());
            put(sector * SECTOR, &data);
        }
        put(slots_in_use * SLOT_LEN, &[disk::END_MARK]);
        put(disk::FIRST_FREE, &address(first_free));
        put(disk::GEOMETRY, &[geometry.code]);
        put(disk::SLOTS_IN_USE, &[slots_in_use as u8]);
        put(disk::FREE_SECTORS, &((capacity - first_free) as u16).to_le_bytes());
        put(disk::SIGNATURE_AT, &[disk::SIGNATURE]);
        put(disk::DELETED_FILES, &[(slots_in_use - places.len()) as u8]);
        for (attribute, field) in [(&LABEL, disk::LABEL), (&PASSWORD, disk::PASSWORD)] {
            let mut text = archive.attributes().bytes(attribute).unwrap_or_default().to_vec();
            text.resize(field.len(), b' ');
            put(field.start, &text);
        }
        if archive.attributes().integer(&IMAGE_SIDES).is_some() {
            image = disk::interleave(&image, other_side(sink.original()).unwrap_or_default());
        }
        sink.put(&image)
    }
}

fn other_side(original: Option<&Archive>) -> Option<Vec<u8>> {
    Disk::read(&original?.index().source).ok()?.other_side
}
