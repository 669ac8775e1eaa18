//! Rock Ridge: Unix names, modes and links, in fields of a record's system area.
//!
//! A field is two letters, its length, a version and a body. `CE` points at more fields elsewhere.

use super::record::{both_endian, long_time, short_time};
use super::sectors::SECTOR;
use crate::archive::{Source, Window};
use crate::base::{Fields, Result};
use crate::formats::walk::damage;

/// More than the longest name and link need.
const MOST_AREAS: usize = 16;

#[derive(Default)]
pub struct RockRidge {
    pub name: Vec<u8>,
    pub mode: Option<u32>,
    pub time: Option<i64>,
    pub link: Vec<u8>,
    /// The next piece of the link begins a new step.
    link_needs_slash: bool,
    /// This stands in for a deep folder, which was moved to this block.
    pub moved_to: Option<u64>,
    /// This is such a folder, in the place that it was moved to.
    pub is_moved: bool,
    /// For a compressed file: the method's two letters, and the decoded size.
    pub compression: Option<([u8; 2], u64)>,
}

impl RockRidge {
    pub fn read(area: &[u8], data: &Source, block: u64, window: &mut Window) -> Result<Self> {
        let mut found = Self::default();
        let mut more = found.take_fields(area)?;
        for _ in 0..MOST_AREAS {
            let Some([first_block, skip, len]) = more else { return Ok(found) };
            let area = window.read(data, first_block * block + skip, len.min(SECTOR) as usize)?;
            more = found.take_fields(area)?;
        }
        Err(damage("its Rock Ridge fields lead in a circle"))
    }

    /// Whether this is a symbolic link, a device or the like.
    pub fn is_special(&self) -> bool {
        const FOLDER: u32 = 0o04;
        const FILE: u32 = 0o10;
        !self.link.is_empty()
            || self.mode.is_some_and(|mode| !matches!(mode >> 12 & 0o17, 0 | FOLDER | FILE))
    }

    /// Returns the block, offset and length of further fields, if there are any.
    fn take_fields(&mut self, mut area: &[u8]) -> Result<Option<[u64; 3]>> {
        let mut more = None;
        while let [first, second, len @ 4..=255, ..] = *area
            && let Some((field, rest)) = area.split_at_checked(len.into())
        {
            let mut body = Fields::new(&field[4..], 0);
            match &[first, second] {
                b"NM" => self.name.extend(field.iter().skip(5)),
                b"PX" => self.mode = Some(body.u32()?),
                b"TF" => self.time = modified(body).or(self.time),
                b"SL" => self.take_link(body)?,
                b"CL" => self.moved_to = Some(body.wide_u32()?),
                b"RE" => self.is_moved = true,
                b"ZF" => {
                    let [first, second, _header, _block] = body.array()?;
                    self.compression = Some(([first, second], body.wide_u32()?));
                }
                b"CE" => {
                    let mut next = || both_endian(&mut body);
                    more = Some([next()?, next()?, next()?]);
                }
                b"ST" => break,
                _ => {}
            }
            area = rest;
        }
        Ok(more)
    }

    fn take_link(&mut self, mut body: Fields) -> Result<()> {
        const CONTINUED: u8 = 1;
        const ROOT: u8 = 8;
        body.skip(1)?;
        while let Ok([flags, len]) = body.array() {
            let text = body.bytes(len.into())?;
            self.link.extend(self.link_needs_slash.then_some(b'/'));
            self.link.extend_from_slice(match flags & !CONTINUED {
                2 => b".",
                4 => b"..",
                ROOT => b"/",
                _ => text,
            });
            self.link_needs_slash = flags & (CONTINUED | ROOT) == 0;
        }
        Ok(())
    }
}

/// Flags say which times follow, and in which form. That of the last change is the second.
fn modified(mut body: Fields) -> Option<i64> {
    let flags = body.u8().ok().filter(|flags| flags & 2 != 0)?;
    let is_long = flags & 0x80 != 0;
    body.skip(usize::from(flags & 1) * if is_long { 17 } else { 7 }).ok()?;
    if is_long { long_time(body.array().ok()?) } else { short_time(body.array().ok()?) }
}
