//! Hobeta: one TR-DOS file behind a header, named like `game.$C`.
//!
//! ```text
//! the file's record, u16 bytes in its sectors, u16 checksum of these 15 bytes, the sectors
//! ```
//!
//! Some tools swap the two bytes of the size, get the checksum wrong, or leave off the padding
//! of the last sector.

use super::file::{NAME_WIDTH, Record};
use super::{MAX_SECTORS, RULES, SECTOR, file, prepare};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Checks, Handler, Index, Info, Probe, Source};
use crate::base::{Error, Fields, Match, Result};

pub const ID: &str = "hobeta";
const HEADER_LEN: usize = 17;
const SUMMED_LEN: usize = 15;
pub const MAX_LEN: u64 = (HEADER_LEN + MAX_SECTORS * SECTOR) as u64;

static INFO: Info = Info { id: ID, title: "Hobeta file", extensions: &["$?"], ..super::INFO };

pub struct Hobeta;

struct Header {
    record: Record,
    has_sound_size: bool,
    has_sound_sum: bool,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let mut header = Fields::new(bytes, 0);
        let (fields, [low, high], stated) = (header.array()?, header.array()?, header.u16()?);
        Ok(Self {
            record: Record { fields, sectors: if high == 0 { low } else { high } },
            has_sound_size: low == 0 || high == 0,
            has_sound_sum: stated == checksum(&bytes[..SUMMED_LEN]),
        })
    }

    fn file_len(&self) -> usize {
        HEADER_LEN + self.record.allocation()
    }

    /// Whether a file of `len` bytes lacks nothing, or nothing but padding.
    fn is_whole_at(&self, len: u64) -> bool {
        let unpadded = HEADER_LEN + usize::from(self.record.stated_len());
        let least = unpadded.max(self.file_len().saturating_sub(SECTOR - 1)).min(self.file_len());
        (least as u64..=self.file_len() as u64).contains(&len)
    }
}

fn checksum(bytes: &[u8]) -> u16 {
    bytes.iter().map(|byte| u16::from(*byte)).sum::<u16>().wrapping_mul(257).wrapping_add(105)
}

impl Handler for Hobeta {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let header = Header::parse(&probe.head).ok().filter(|_| probe.len() <= 2 * MAX_LEN)?;
        let fits = header.has_sound_size && header.is_whole_at(probe.len());
        let is_named_so = matches!(probe.file_name.as_bytes(), [.., b'.', b'$', _]);
        let has_plain_name =
            probe.head[..=NAME_WIDTH].iter().all(|byte| (b' '..=b'~').contains(byte));
        match (header.has_sound_sum, fits) {
            (true, true) => Match::certain("its Hobeta header has the right checksum and size"),
            (true, false) if is_named_so || (has_plain_name && header.has_sound_size) => {
                Match::likely("its Hobeta header has the right checksum, but not the file's size")
            }
            (false, true) if is_named_so || has_plain_name => {
                Match::possible("its Hobeta header has the right size, but not the right checksum")
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let mut bytes = source.read("the file", 0, source.len().min(MAX_LEN))?;
        let header = Header::parse(&bytes)?;
        if header.is_whole_at(source.len()) {
            bytes.resize(header.file_len(), 0);
        }
        index.end = Some(header.file_len() as u64);
        if let extra @ 1.. = source.len().saturating_sub(header.file_len() as u64) {
            index
                .warnings
                .push(format!("{extra} bytes follow the last sector, and belong to no file"));
        }
        index.push(header.record.to_entry(&bytes, HEADER_LEN))
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let bytes = archive.index().source.read("the header", 0, HEADER_LEN as u64);
        match bytes.and_then(|bytes| Header::parse(&bytes)) {
            // This does not count as passed, which would seem to vouch for the contents.
            Ok(Header { has_sound_sum: true, .. }) => {
                checks.notes.push("the header's checksum matches; the contents have none".into())
            }
            Ok(_) => checks.failures.push(
                Error::damaged("the header's checksum is wrong")
                    .at(SUMMED_LEN as u64)
                    .advise("if the name and the length look right, converting the file mends it"),
            ),
            Err(error) => checks.failures.push(error),
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Hobeta {
    fn rules(&self) -> Rules {
        Rules { max_entries: 1, ..RULES }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        prepare::files(outline, review);
        if outline.entries.is_empty() {
            review.violation(None, "there are no entries, but a Hobeta file holds 1; add one");
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (record, data) = file::encode(archive, archive.entry(0)?)?;
        let mut header = [&record.fields[..], &[0, record.sectors]].concat();
        header.extend(checksum(&header).to_le_bytes());
        sink.put(&[header, data].concat())
    }
}
