//! The comments and paths that other archivers put after ARC's end mark.
//!
//! ```text
//! NoGate PAK   records of FE, type, u16 member, u32 length, data; then FE 00
//! PKARC        [archive comment[32]], descriptor[32], [comment[32] for each member],
//!              "PK" AA 55, u32 offset of the descriptor
//! ```
//!
//! Anything else there is padding, which XMODEM transfers added to most files of the time.

use std::collections::HashMap;

use crate::archive::{Source, Window};
use crate::base::{Error, Fields, Name, Result};

const RECORD_MARK: u8 = 0xFE;
const REMARK: u8 = 1;
const PATH: u8 = 2;
const PKARC_COMMENT_LEN: u64 = 32;

/// Members are numbered from 1, and 0 is the whole archive.
#[derive(Default)]
pub(super) struct Trailer {
    pub is_nogate: bool,
    comments: HashMap<u64, Vec<u8>>,
    folders: HashMap<u64, Vec<u8>>,
}

impl Trailer {
    pub fn read(&mut self, source: &Source, offset: u64) -> Result<()> {
        let trailer = source.read("the trailer", offset, (source.len() - offset).min(2))?;
        self.is_nogate = matches!(trailer[..], [RECORD_MARK, 0..=4]);
        if self.is_nogate {
            self.read_nogate(source, offset)
        } else {
            self.read_pkarc(source, offset)
        }
    }

    pub fn comment(&self, member: u64) -> &[u8] {
        self.comments.get(&member).map_or(&[], Vec::as_slice)
    }

    /// A member's name under the folder that is recorded for it.
    pub fn path(&self, member: u64, name: Name) -> Name {
        let folder = self.folders.get(&member).map_or(&[][..], Vec::as_slice);
        let steps = folder.split(|byte| b"\\/".contains(byte)).filter(|step| !step.is_empty());
        steps.chain([name.as_bytes()]).collect::<Vec<_>>().join(&b'/').into()
    }

    fn read_nogate(&mut self, source: &Source, mut offset: u64) -> Result<()> {
        const WHAT: &str = "the list of paths and remarks";
        let mut window = Window::default();
        loop {
            source.require(WHAT, offset, 2)?;
            let header = window.read(source, offset, (source.len() - offset).min(8) as usize)?;
            let mut fields = Fields::new(header, offset);
            let kind = match fields.array()? {
                [RECORD_MARK, 0] => return Ok(()),
                [RECORD_MARK, kind] => kind,
                _ => return Err(Error::damaged(format!("{WHAT} is damaged")).at(offset)),
            };
            let (member, len) = (fields.u16()?.into(), fields.wide_u32()?);
            let data_at = fields.offset();
            source.require(WHAT, data_at, len)?;
            offset = data_at + len;
            let texts = match kind {
                REMARK => &mut self.comments,
                PATH => &mut self.folders,
                _ => continue,
            };
            let len = u16::try_from(len)
                .map_err(|_| Error::damaged("a path or remark is too long").at(data_at))?;
            let text = Name::from_field(window.read(source, data_at, len.into())?);
            texts.insert(member, text.as_bytes().into());
        }
    }

    fn read_pkarc(&mut self, source: &Source, start: u64) -> Result<()> {
        // PKARC's own limit on members is far below this.
        const MOST_COMMENTS: u64 = 1 << 16;
        let len = (source.len() - start).min(MOST_COMMENTS * PKARC_COMMENT_LEN);
        let bytes = source.read("the comments", start, len)?;
        let records: Vec<&[u8]> = bytes.chunks(PKARC_COMMENT_LEN as usize).collect();
        let found = records.iter().enumerate().find_map(|(count, record)| {
            let descriptor_at = record.strip_prefix(b"PK\xAA\x55")?.first_chunk()?;
            let distance = u64::from(u32::from_le_bytes(*descriptor_at)).checked_sub(start)?;
            records[..count].split_at_checked((distance / PKARC_COMMENT_LEN) as usize)
        });
        let Some((before, [descriptor, after @ ..])) = found else { return Ok(()) };
        let of_archive = before.last().filter(|_| descriptor[3] == 0).map(|text| (0, text));
        let of_members = (1..).zip(after).filter(|_| descriptor[0] == 1);
        for (member, text) in of_archive.into_iter().chain(of_members) {
            self.comments.insert(member, Name::from_field(text).as_bytes().trim_ascii_end().into());
        }
        Ok(())
    }
}
