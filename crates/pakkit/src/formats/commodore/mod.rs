//! The disks of Commodore's 8-bit computers: D64, D71 and D81.
//!
//! ```text
//! sector   u8 next track, u8 next sector, 254 bytes; after track 0, the index of the last byte
//! slot     u8 type at 2, first track and sector, name[16], a relative file's side sector and
//!          record length, u16 count of sectors at 30
//! ```
//!
//! There is no signature, and only a file's chain gives its size. Names are PETSCII, kept as they
//! are and listed with the type as their extension. A program's load address is part of its data.
//!
//! An edit changes the image as the drive would: the files that stay do not move.

mod disk;
mod drive;
mod slot;
mod write;

use super::views::{Runs, Views};
use crate::archive::writer::Writer;
use crate::archive::{Attribute, Domain, Entry, Handler, Index, Info, Place, Probe, Role, Source};
use crate::base::{Error, Match, Result};
use disk::{Disk, PADDING, PAYLOAD};
use drive::{Address, BLOCK, Drive};
use slot::{CLOSED, NAME_WIDTH, REL, Slot, without_padding};

pub(super) const FORMATS: &[&dyn Handler] = &[
    &Commodore(Drive::C1541, &D64),
    &Commodore(Drive::C1571, &D71),
    &Commodore(Drive::C1581, &D81),
];

static LABEL: Attribute =
    Attribute::text("d64.label", NAME_WIDTH).role(Role::Incidental).usually("");
/// Two letters, or all five places if the last three are not the drive's.
static ID: Attribute = Attribute::text("d64.id", 5).role(Role::Incidental).usually("00");
static TRACKS: Attribute = Attribute::new("d64.tracks", Domain::OneOf(&["35", "40", "42"]))
    .role(Role::Incidental)
    .usually("35");
static FREE_BLOCKS: Attribute =
    Attribute::integer("d64.free_blocks", 0, 0xFFFF).role(Role::Derived);
static BAD_SECTORS: Attribute =
    Attribute::integer("d64.bad_sectors", 0, 0xFFFF).role(Role::Derived);

/// The whole byte, for a file that is locked (0x40) or was not closed (0x80).
static TYPE: Attribute = Attribute::integer("d64.type", 1, 0xFF).role(Role::Incidental);
/// The count that a listing shows, where it is false.
static BLOCKS: Attribute =
    Attribute::integer("d64.blocks", 0, 0xFFFF).role(Role::Incidental).tied_to_contents();
static NAME_TAIL: Attribute =
    Attribute::text("d64.name_tail", NAME_WIDTH - 1).role(Role::Incidental);
static RECORD_LENGTH: Attribute = Attribute::integer("d64.record_length", 1, PAYLOAD as i64);

const INFO: Info = Info {
    has_folders: false,
    ignores_case: true,
    archive_attributes: &[&LABEL, &ID, &FREE_BLOCKS, &BAD_SECTORS],
    entry_attributes: &[&TYPE, &BLOCKS, &NAME_TAIL, &RECORD_LENGTH],
    ..Info::FOLDER
};
static D64: Info = Info {
    id: "d64",
    title: "Commodore 1541 disk",
    extensions: &["d64"],
    archive_attributes: &[&LABEL, &ID, &TRACKS, &FREE_BLOCKS, &BAD_SECTORS],
    ..INFO
};
static D71: Info = Info { id: "d71", title: "Commodore 1571 disk", extensions: &["d71"], ..INFO };
static D81: Info = Info { id: "d81", title: "Commodore 1581 disk", extensions: &["d81"], ..INFO };

struct Commodore(Drive, &'static Info);

impl Handler for Commodore {
    fn info(&self) -> &Info {
        self.1
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        self.0.tracks_in(probe.len())?;
        let (drive, header) = (self.0, self.0.header());
        let system = probe.source.read("the header", header as u64, 2 * BLOCK as u64).ok()?;
        let width = if drive == Drive::C1581 { 6 } else { 4 };
        let mut rows = (1..=35).filter_map(|track| drive.map_row(track));
        let signs = [
            system[..2] == drive.directory(),
            system[2] == drive.dos_type()[1],
            rows.all(|(count, _)| disk::agrees(&system[count - header..][..width])),
        ];
        let title = self.1.title;
        match signs.into_iter().filter(|sign| *sign).count() {
            3 => Match::certain(format!("it has the size, header and free map of a {title}")),
            2 => Match::likely(format!("it has the size of a {title}, and much of its header")),
            _ if probe.has_extension(self.1.id) => {
                Match::possible(format!("it has the size of a {title}"))
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let disk = Disk::read(self.0, source)?;
        let ((directory, fault), mut views) = (disk.directory(), Views::new(source));
        fault.into_iter().for_each(|fault| index.report(fault));
        for slot in disk.slots(&directory).iter().filter(|slot| slot.type_byte() != 0) {
            let mut entry = match disk.sectors_of(slot) {
                Ok(sectors) => {
                    let mut entry = views
                        .gather(slot.name(), source, |runs| gather(&disk, slot, &sectors, runs));
                    describe_file(
                        slot,
                        sectors.len() + disk.side_sectors_of(slot).len(),
                        &mut entry,
                    );
                    entry
                }
                Err(fault) => Entry::new(slot.name(), 0, Place::Broken(fault)),
            };
            if disk.is_geos(slot) {
                let refusal = Error::unsupported("this is a file of GEOS, which has several parts");
                entry.place = Place::Broken(refusal.advise("cbmconvert joins them"));
                index.read_only = Some("this disk has files of GEOS".into());
            }
            index.push(entry)?;
        }
        describe(&disk, index);
        index.locator = Some(Box::new(views));
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

fn gather(disk: &Disk, slot: &Slot, sectors: &[Address], runs: &mut Runs) -> Result<()> {
    sectors.iter().try_for_each(|&address| {
        let (skip, len) = match *disk.block(address) {
            _ if disk.is_partition(slot) => (0, BLOCK),
            [0, last, ..] => (2, usize::from(last).saturating_sub(1)),
            _ => (2, PAYLOAD),
        };
        runs.push((disk.offset(address) + skip) as u64, len as u64)
    })
}

fn describe_file(slot: &Slot, blocks: usize, entry: &mut Entry) {
    let attributes = &mut entry.attributes;
    attributes.set_text(&NAME_TAIL, slot.stem_and_tail().1);
    if slot.type_byte() != CLOSED | slot.kind() {
        attributes.set_integer(&TYPE, slot.type_byte());
    }
    if usize::from(slot.blocks()) != blocks {
        attributes.set_integer(&BLOCKS, slot.blocks());
    }
    if slot.kind() == REL && (1..=PAYLOAD).contains(&slot.record_len().into()) {
        attributes.set_integer(&RECORD_LENGTH, slot.record_len());
    }
}

fn describe(disk: &Disk, index: &mut Index) {
    let (attributes, [first, second]) = (&mut index.attributes, disk.drive.dos_type());
    let names = &disk.image[disk.drive.label()..];
    attributes.set_text(&LABEL, without_padding(&names[..NAME_WIDTH]));
    let id = &names[18..23];
    attributes.set_text(&ID, id.strip_suffix(&[PADDING, first, second]).unwrap_or(id));
    if disk.drive == Drive::C1541 {
        attributes.set_text(&TRACKS, disk.tracks.to_string().as_bytes());
    }
    attributes.set_integer(&FREE_BLOCKS, disk.room().count() as i64);
    if let count @ 1.. = disk.addresses().filter(|address| disk.is_bad(*address)).count() {
        attributes.set_integer(&BAD_SECTORS, count as i64);
    }
}
