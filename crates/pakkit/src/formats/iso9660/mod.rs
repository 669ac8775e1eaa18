//! ISO 9660, the file system of CDs, with Joliet and Rock Ridge, and its forerunner High Sierra.
//!
//! ```text
//! descriptor   u8 type, "CD001"; label at 40, block size at 128, the root's record at 156
//! record       u8 length, u8 attribute blocks, block at 2, size at 10, time at 18, flags at 25,
//!              name length at 32, name, then a system area
//! ```
//!
//! Descriptors take a sector each, from sector 16 up to one of type 255. A disc may have several
//! trees over the same data. Rock Ridge names are preferred, then Joliet's, then the plain ones.

mod directory;
mod record;
mod rock_ridge;
mod sectors;
mod zisofs;

use crate::archive::{
    Archive, Attribute, Checks, Handler, Index, Info, LINK, MODE, MTIME, Probe, Role, Source,
};
use crate::base::{Fields, Match, Result};
use directory::{Names, Volume};
use record::Record;
use sectors::{Image, SECTOR};

use super::walk::damage;

pub(super) const FORMATS: &[&dyn Handler] = &[&Iso];

const FIRST_DESCRIPTOR: u64 = 16;
const MOST_DESCRIPTORS: u64 = 64;

static LABEL: Attribute = Attribute::text("iso.label", 32).role(Role::Incidental);
/// Which of the disc's trees is listed.
static NAMES: Attribute = Attribute::text("iso.names", 16).role(Role::Derived);
/// The bytes that a file has of each sector, where that is not 2048.
static SECTOR_SIZE: Attribute =
    Attribute::integer("iso.sector_size", 0, 2352).role(Role::Incidental);

static INFO: Info = Info {
    id: "iso9660",
    title: "ISO 9660 CD image",
    extensions: &["iso"],
    archive_attributes: &[&LABEL, &NAMES],
    entry_attributes: &[&MTIME, &MODE, &LINK, &SECTOR_SIZE],
    ..Info::FOLDER
};

struct Iso;

struct Descriptor {
    bytes: Vec<u8>,
    offset: u64,
    is_high_sierra: bool,
}

impl Descriptor {
    const PRIMARY: u8 = 1;
    const SUPPLEMENTARY: u8 = 2;
    const LAST: u8 = 255;

    fn read(data: &Source, sector: u64) -> Result<Self> {
        let offset = sector * SECTOR;
        let bytes = data.read("the volume descriptor", offset, 256)?;
        let is_high_sierra = bytes[9..].starts_with(b"CDROM\x01");
        if !is_high_sierra && !bytes[1..].starts_with(b"CD001") {
            return Err(damage("a volume descriptor is missing").at(offset));
        }
        Ok(Self { bytes, offset, is_high_sierra })
    }

    /// The bytes from a field on, given its offset in each standard.
    fn field(&self, iso: usize, high_sierra: usize) -> &[u8] {
        &self.bytes[if self.is_high_sierra { high_sierra } else { iso }..]
    }

    fn kind(&self) -> u8 {
        self.field(0, 8)[0]
    }

    fn is_joliet(&self) -> bool {
        self.kind() == Self::SUPPLEMENTARY
            && matches!(self.bytes[88..], [b'%', b'/', b'@' | b'C' | b'E', ..])
    }

    fn volume<'a>(&self, image: &'a Image, names: Names) -> Result<Volume<'a>> {
        let block = Fields::new(self.field(128, 136), self.offset).u16()?.into();
        if ![512, 1024, SECTOR].contains(&block) {
            return Err(damage(format!("a block cannot have {block} bytes")).at(self.offset));
        }
        let root = Record::parse(&self.field(156, 180)[..34], self.offset, self.is_high_sierra)?;
        let root = root.extent(block);
        Ok(Volume { image, block, root, names, is_high_sierra: self.is_high_sierra })
    }
}

impl Handler for Iso {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let image = Image::of(probe.source, &probe.head)?;
        let form = match image.raw_sector() {
            Some(len) => format!(", in raw sectors of {len} bytes"),
            None => String::new(),
        };
        Match::certain(format!("its sector 16 is a CD's volume descriptor{form}"))
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let head = source.read("the start", 0, source.len().min(16))?;
        let image = Image::of(source, &head).unwrap_or_else(|| Image::plain(source));
        let (mut primary, mut joliet) = (None, None);
        for sector in (FIRST_DESCRIPTOR..).take(MOST_DESCRIPTORS as usize) {
            let descriptor = Descriptor::read(&image.data, sector)?;
            match descriptor.kind() {
                Descriptor::PRIMARY => _ = primary.get_or_insert(descriptor),
                Descriptor::LAST => {
                    index.warnings.extend(udf_warning(&image.data, sector + 1));
                    break;
                }
                _ if descriptor.is_joliet() => _ = joliet.get_or_insert(descriptor),
                _ => {}
            }
        }
        let primary = primary.ok_or_else(|| damage("there is no primary volume descriptor"))?;
        let mut volume = primary.volume(&image, Names::Plain)?;
        match (volume.rock_ridge_skip(), joliet) {
            (Some(skip), _) => volume.names = Names::RockRidge { skip },
            (None, Some(joliet)) => volume = joliet.volume(&image, Names::Joliet)?,
            (None, None) => {}
        }
        let label = crate::base::name::until_nul(&primary.field(40, 48)[..32]);
        index.attributes.set_text(&LABEL, label.trim_ascii_end());
        index.attributes.set_text(&NAMES, volume.names.as_str().as_bytes());
        if image.has_audio() {
            index.warnings.push("the image also has audio tracks, which are not listed".into());
        }
        volume.list(index)
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let source = &archive.index().source;
        let head = source.read("the start", 0, 16).unwrap_or_default();
        if let Some(image) = Image::of(source, &head) {
            image.check_sectors(&archive.index().job, checks);
        }
    }
}

/// DVDs have a UDF tree too, and some keep no more than a notice in this one.
fn udf_warning(data: &Source, sector: u64) -> Option<String> {
    let start = data.read("the descriptor", sector * SECTOR, 6).ok()?;
    (start == b"\0BEA01").then(|| {
        "the disc also has a UDF file system, which is not read and may hold more files; \
         7-Zip opens that"
            .into()
    })
}
