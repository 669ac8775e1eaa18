//! One record of a directory.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::base::{Fields, Result};

/// A run of the disc's data, in bytes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub offset: u64,
    pub len: u64,
}

pub struct Record<'a> {
    first_block: u64,
    size: u64,
    pub time: Option<i64>,
    flags: u8,
    /// Its blocks alternate with those of another file.
    pub is_interleaved: bool,
    pub name: &'a [u8],
    pub system_area: &'a [u8],
}

impl<'a> Record<'a> {
    pub fn parse(bytes: &'a [u8], offset: u64, is_high_sierra: bool) -> Result<Self> {
        let mut fields = Fields::new(bytes, offset);
        let [_length, attribute_blocks] = fields.array()?;
        let (block, size) = (both_endian(&mut fields)?, both_endian(&mut fields)?);
        let (mut time, mut flags) = (fields.array::<7>()?, fields.u8()?);
        if is_high_sierra {
            flags = std::mem::take(&mut time[6]);
        }
        let [_unit, gap, _, _, _, _, name_len] = fields.array()?;
        let name = fields.bytes(name_len.into())?;
        Ok(Self {
            first_block: block + u64::from(attribute_blocks),
            size,
            time: short_time(time),
            flags,
            is_interleaved: gap != 0,
            name,
            system_area: fields.rest().get(usize::from(name_len % 2 == 0)..).unwrap_or_default(),
        })
    }

    pub fn extent(&self, block: u64) -> Extent {
        Extent { offset: self.first_block * block, len: self.size }
    }

    /// Whether this is `.` or `..`.
    pub fn is_dot(&self) -> bool {
        matches!(self.name, [0 | 1])
    }

    pub fn is_folder(&self) -> bool {
        self.flags & 2 != 0
    }

    /// It goes with the file of the same name, as a Macintosh resource fork does.
    pub fn is_associated(&self) -> bool {
        self.flags & 4 != 0
    }

    /// The next record has more of this file.
    pub fn is_continued(&self) -> bool {
        self.flags & 0x80 != 0
    }

    /// CD-ROM XA marks the files whose sectors belong to several streams, such as sound and video.
    pub fn has_streams(&self) -> bool {
        matches!(self.system_area, [_, _, _, _, flags, _, b'X', b'A', ..] if flags & 0x20 != 0)
    }
}

/// A number that is stored twice. Systems read the little-endian one.
pub fn both_endian(fields: &mut Fields) -> Result<u64> {
    let number = fields.wide_u32()?;
    fields.skip(4).map(|()| number)
}

/// Years since 1900, month, day, hour, minute, second, and the zone in quarter hours.
pub fn short_time(bytes: [u8; 7]) -> Option<i64> {
    let [_, month, day, hour, minute, second, zone] = bytes.map(u8::cast_signed);
    let moment = DateTime::new(1900 + i16::from(bytes[0]), month, day, hour, minute, second, 0);
    to_unix(moment.ok()?, zone)
}

/// Sixteen digits from the year to hundredths of a second, and the zone.
pub fn long_time(bytes: [u8; 17]) -> Option<i64> {
    to_unix(DateTime::strptime("%Y%m%d%H%M%S", &bytes[..14]).ok()?, bytes[16].cast_signed())
}

fn to_unix(moment: DateTime, zone: i8) -> Option<i64> {
    let zone = if (-48..=52).contains(&zone) { i64::from(zone) } else { 0 };
    Some(Offset::UTC.to_timestamp(moment).ok()?.as_second() - zone * 15 * 60)
}
