//! Finding the pack in an exported game.
//!
//! The program ends with the pack, a u64 length and the signature again. If it was signed or
//! otherwise extended since, its ELF or PE section named `pck` still leads there.

use super::SIGNATURE;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Probe, Source};
use crate::base::{Error, Fields, Result};

/// Where the pack begins in a file that is one or holds one.
pub(super) fn find_pack(source: &Source) -> Result<u64> {
    let probe = Probe::new(source, "", &Neighbourhood::Nowhere)?;
    if probe.head.starts_with(SIGNATURE) {
        return Ok(0);
    }
    pack_in(source, &probe.head, &probe.tail).ok_or_else(|| {
        Error::damaged("there is no Godot pack in this file")
            .advise("look for a .pck file beside it")
    })
}

/// Whether a file begins as ELF, PE or Mach-O does.
pub(super) fn is_program(head: &[u8]) -> bool {
    let signatures: [&[u8]; 4] = [b"\x7FELF", b"MZ", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
    signatures.iter().any(|signature| head.starts_with(signature))
}

pub(super) fn pack_in(source: &Source, head: &[u8], tail: &[u8]) -> Option<u64> {
    let is_start = |at: &u64| source.read("", *at, 4).is_ok_and(|bytes| bytes == SIGNATURE);
    let by_trailer = || {
        let len = u64::from_le_bytes(*tail.strip_suffix(SIGNATURE)?.last_chunk()?);
        (source.len() - 12).checked_sub(len).filter(is_start)
    };
    let by_section = || {
        let section = match head {
            [0x7F, b'E', b'L', b'F', ..] => elf_section(source, head),
            [b'M', b'Z', ..] => pe_section(source, head),
            _ => return None,
        };
        // The pack is aligned to 8 bytes, and the section may not be.
        let section = section.ok()??;
        (section..section.saturating_add(8)).find(is_start)
    };
    by_trailer().or_else(by_section)
}

fn elf_section(source: &Source, head: &[u8]) -> Result<Option<u64>> {
    let is_wide = head.get(4) == Some(&2);
    let word = if is_wide { 8 } else { 4 };
    let address = |fields: &mut Fields| if is_wide { fields.u64() } else { fields.wide_u32() };
    let mut fields = Fields::new(head, 0);
    fields.skip(24 + 2 * word)?;
    let offset = address(&mut fields)?;
    fields.skip(10)?;
    let (width, count, names) = (usize::from(fields.u16()?), fields.u16()?, fields.u16()?);
    let table = source.read("the sections", offset, width.min(64) as u64 * u64::from(count))?;
    // Where a section's name is among the names, and where its contents are in the file.
    let section = |number: u16| {
        let mut fields = Fields::new(&table, 0);
        fields.skip(usize::from(number) * width)?;
        let name = fields.wide_u32()?;
        fields.skip(4 + 2 * word)?;
        Ok::<_, Error>((name, address(&mut fields)?))
    };
    let (_, names) = section(names)?;
    let names = source.read("the names", names, source.len().saturating_sub(names).min(4096))?;
    let is_pck = |name: u64| names.get(name as usize..).is_some_and(|at| at.starts_with(b"pck\0"));
    let mut sections = (0..count).map_while(|number| section(number).ok());
    Ok(sections.find(|(name, _)| is_pck(*name)).map(|(_, offset)| offset))
}

fn pe_section(source: &Source, head: &[u8]) -> Result<Option<u64>> {
    const WIDTH: usize = 40;
    let mut fields = Fields::new(head, 0);
    fields.skip(0x3C)?;
    let start = fields.wide_u32()?;
    let header = source.read("the header", start, 24)?;
    let mut fields = Fields::new(&header, start);
    fields.skip(6)?;
    let count = u64::from(fields.u16()?);
    fields.skip(12)?;
    let offset = start + 24 + u64::from(fields.u16()?);
    let table = source.read("the sections", offset, count * WIDTH as u64)?;
    let section = table.chunks(WIDTH).find(|section| section.starts_with(b"pck\0"));
    section.map(|section| Fields::new(&section[20..], 0).wide_u32()).transpose()
}
