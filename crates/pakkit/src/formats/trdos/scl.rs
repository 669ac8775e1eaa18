//! SCL: the files of a disk without the disk.
//!
//! ```text
//! "SINCLAIR", u8 count
//! count times a file's record and u8 sectors
//! the sectors of each file
//! u32 sum of all earlier bytes
//! ```

use super::disk::{Geometry, SECTORS_PER_TRACK};
use super::file::Record;
use super::{RULES, file, prepare};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Checks, Handler, Index, Info, Probe, Source};
use crate::base::{Error, Fields, Match, Result};

const SIGNATURE: &str = "SINCLAIR";
const SUM_LEN: usize = 4;
/// The header and the longest catalogue.
const MAX_HEAD: u64 = 9 + 255 * 14;

static INFO: Info = Info { id: "scl", title: "TR-DOS SCL", extensions: &["scl"], ..super::INFO };

pub struct Scl;

struct Catalogue {
    /// Each with the offset of its sectors.
    files: Vec<(Record, usize)>,
    sum_offset: usize,
}

impl Catalogue {
    fn parse(head: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(head, 0);
        fields.skip(SIGNATURE.len())?;
        let count = fields.u8()?;
        let records: Vec<Record> =
            (0..count).map(|_| fields.array().map(Record::from_bytes)).collect::<Result<_>>()?;
        let mut end = fields.offset() as usize;
        let place = |record: Record| {
            end += record.allocation();
            (record, end - record.allocation())
        };
        Ok(Self { files: records.into_iter().map(place).collect(), sum_offset: end })
    }

    fn file_len(&self) -> u64 {
        (self.sum_offset + SUM_LEN) as u64
    }
}

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, byte| sum.wrapping_add(u32::from(*byte)))
}

fn confirm_sum(bytes: &[u8], offset: usize) -> Result<()> {
    let mut fields = Fields::new(bytes, 0);
    let (found, stated) = (sum(fields.bytes(offset)?), fields.u32()?);
    if found == stated {
        return Ok(());
    }
    Err(Error::damaged(format!("the checksum is {found:08x}, not the stated {stated:08x}"))
        .at(offset as u64)
        .advise("any of the files may be damaged, so restore the archive from another copy"))
}

impl Handler for Scl {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !probe.head.starts_with(SIGNATURE.as_bytes()) {
            return None;
        }
        let fits = Catalogue::parse(&probe.head).is_ok_and(|it| it.file_len() <= probe.len());
        // A text about Sinclair is no archive.
        let is_text =
            probe.head.len() > SIGNATURE.len() && probe.head.iter().all(|byte| *byte >= b'\t');
        if is_text && !fits { None } else { Match::by_signature(SIGNATURE, fits) }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let catalogue =
            Catalogue::parse(&source.read("the header", 0, source.len().min(MAX_HEAD))?)?;
        let bytes = source.read("the files", 0, source.len().min(catalogue.file_len()))?;
        for (record, offset) in &catalogue.files {
            index.push(record.to_entry(&bytes, *offset))?;
        }
        // The sum is all that vouches for the entries, so extraction must hear of it too.
        let whole = source.require("the checksum", catalogue.sum_offset as u64, SUM_LEN as u64);
        if let Err(error) = whole.and_then(|()| confirm_sum(&bytes, catalogue.sum_offset)) {
            index.report(error);
        }
        index.end = Some(catalogue.file_len());
        if let extra @ 1.. = source.len().saturating_sub(catalogue.file_len()) {
            index
                .warnings
                .push(format!("{extra} bytes follow the checksum, and belong to no file"));
        }
        Ok(())
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        // The sum was compared on opening, and is the only problem that an SCL can have.
        checks.passed += usize::from(archive.problems().is_empty());
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Scl {
    fn rules(&self) -> Rules {
        RULES
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        prepare::files(outline, review);
        let needed = outline.entries.iter().map(file::sectors).fold(0, u64::saturating_add);
        let room = (Geometry::USUAL.sectors() - SECTORS_PER_TRACK) as u64;
        if needed > room {
            let excess = needed - room;
            review.violation(None, format!("the files take {needed} sectors, but the disk that an SCL is loaded onto has {room}; take out {excess} sectors' worth"));
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (mut bytes, mut sectors) = (Vec::from(SIGNATURE), Vec::new());
        bytes.push(archive.entries().len() as u8);
        for entry in archive.entries() {
            let (record, data) = file::encode(archive, entry)?;
            bytes.extend(record.to_bytes());
            sectors.extend(data);
        }
        bytes.extend(sectors);
        bytes.extend(sum(&bytes).to_le_bytes());
        sink.put(&bytes)
    }
}
