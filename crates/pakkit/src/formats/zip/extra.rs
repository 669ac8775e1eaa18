//! The extra fields of a header: each a u16 id, a u16 length and that many bytes.
//!
//! ```text
//! 0x0001 Zip64          a u64 for each of size, stored size and offset that overflowed
//! 0x7075 Unicode Path   u8 1, the CRC-32 of the header's name, the name in UTF-8
//! 0x5455 times          u8 flags, then with bit 0 the i32 time of the last change
//! 0x000A NTFS           u32 0, u16 1, u16 24, the u64 time of the last change, two more
//! 0x5855, 0x000D Unix   the i32 times of the last access and the last change
//! ```

use crate::base::{Fields, PutFields, Result};

pub const ZIP64: u16 = 1;
pub const UNICODE_PATH: u16 = 0x7075;
const EXTENDED_TIME: u16 = 0x5455;
const NTFS: u16 = 0x000A;
/// The fields with an exact time, the most trusted first.
pub const TIMES: [u16; 4] = [EXTENDED_TIME, NTFS, 0x5855, 0x000D];

/// Each whole field with its id. Aligning tools leave loose padding, which ends the list.
fn fields(mut extra: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let [id_low, id_high, len_low, len_high, ..] = *extra else { return None };
        let field = extra.split_off(..4 + usize::from(u16::from_le_bytes([len_low, len_high])))?;
        Some((u16::from_le_bytes([id_low, id_high]), field))
    })
}

/// The data of the first field with this id.
pub fn find(extra: &[u8], id: u16) -> Option<&[u8]> {
    fields(extra).find(|(own, _)| *own == id).map(|(_, field)| &field[4..])
}

pub fn without(extra: &[u8], ids: &[u16]) -> Vec<u8> {
    let mut kept = Vec::new();
    fields(extra).filter(|(id, _)| !ids.contains(id)).for_each(|(_, field)| kept.extend(field));
    kept
}

/// The name in UTF-8, unless a tool that knew nothing of it has renamed the entry.
pub fn unicode_name<'a>(extra: &'a [u8], header_name: &[u8]) -> Option<&'a [u8]> {
    let (sum, name) = find(extra, UNICODE_PATH)?.strip_prefix(&[1])?.split_first_chunk()?;
    let is_current = u32::from_le_bytes(*sum) == crc32fast::hash(header_name);
    (is_current && !name.is_empty() && str::from_utf8(name).is_ok()).then_some(name)
}

/// The time of the last change, in seconds since 1970. `rough` tells 2040 from 1904.
pub fn exact_time(extra: &[u8], rough: Option<i64>) -> Option<i64> {
    const NTFS_TICKS: u64 = 10_000_000;
    const NTFS_EPOCH: i64 = -11_644_473_600;
    let is_late = rough.is_some_and(|time| time > i64::from(i32::MAX) - 86_400);
    TIMES.into_iter().find_map(|id| {
        let seconds = match (id, find(extra, id)?) {
            (NTFS, data) => {
                let times = data.get(4..)?.strip_prefix(&[1, 0, 24, 0])?;
                let ticks = Fields::new(times, 0).u64().ok().filter(|ticks| *ticks > 0)?;
                return Some((ticks / NTFS_TICKS).cast_signed() + NTFS_EPOCH);
            }
            (EXTENDED_TIME, [flags, times @ ..]) => Some(times).filter(|_| flags & 1 != 0)?,
            (_, data) => data.get(4..)?,
        };
        let seconds = Fields::new(seconds, 0).u32().ok()?;
        Some(if is_late { seconds.into() } else { seconds.cast_signed().into() })
    })
}

fn put(out: &mut Vec<u8>, id: u16, data: &[&[u8]]) -> Result<()> {
    out.put_u16(id)?;
    out.put_u16(data.iter().map(|piece| piece.len()).sum::<usize>())?;
    data.iter().for_each(|piece| out.extend_from_slice(piece));
    Ok(())
}

pub fn put_unicode_name(out: &mut Vec<u8>, name: &[u8], header_name: &[u8]) -> Result<()> {
    put(out, UNICODE_PATH, &[&[1], &crc32fast::hash(header_name).to_le_bytes(), name])
}

/// Appends a field with the time, if 32 bits hold that.
pub fn put_time(out: &mut Vec<u8>, seconds: i64) -> Result<()> {
    match (i64::from(i32::MIN)..=u32::MAX.into()).contains(&seconds) {
        true => put(out, EXTENDED_TIME, &[&[1], &(seconds as u32).to_le_bytes()]),
        false => Ok(()),
    }
}

/// The Zip64 field with these values, or nothing if there are none.
pub fn zip64_field(values: &[u64]) -> Result<Vec<u8>> {
    let mut field = Vec::new();
    if !values.is_empty() {
        let data: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        put(&mut field, ZIP64, &[&data])?;
    }
    Ok(field)
}
