//! An image's sectors: plain ones of 2048 bytes, or raw ones as the drive reads them.
//!
//! ```text
//! raw sector       12 bytes of sync, address[3], u8 mode, body
//! mode 1           data[2048], u32 EDC, error correction
//! mode 2, form 1   subheader[8], data[2048], u32 EDC, error correction
//! mode 2, form 2   subheader[8], data[2324], u32 EDC or 0
//! ```
//!
//! Some images add 96 bytes of subchannel to each sector, and some keep only the bodies of mode 2.

use super::record::Extent;
use super::{Descriptor, FIRST_DESCRIPTOR};
use crate::archive::{Checks, Source};
use crate::base::{Error, Job, Result, parallel};
use crate::formats::walk::damage;

pub const SECTOR: u64 = 2048;
const FORM_2_DATA: u64 = 2324;
const BODY: u64 = 2336;
const HEADER: usize = 16;
const SUBHEADER: usize = 8;
const SYNC: [u8; 12] = *b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
/// Bits of a subheader's third byte.
const AUDIO: u8 = 0x04;
const FORM_2: u8 = 0x20;
const SECTORS_AT_ONCE: u64 = 128;

pub struct Image {
    /// The sectors' data, 2048 bytes of each.
    pub data: Source,
    raw: Option<Raw>,
    /// For mode 2: 2324 bytes of each sector, and each sector's whole body.
    wider: Option<[Source; 2]>,
}

impl Image {
    pub fn plain(source: &Source) -> Self {
        Self { data: source.clone(), raw: None, wider: None }
    }

    /// The way of reading `source` that finds a volume descriptor. `head` is its start.
    pub fn of(source: &Source, head: &[u8]) -> Option<Self> {
        let strides: &[u64] = match source.len() {
            len if len <= FIRST_DESCRIPTOR * SECTOR => return None,
            _ if head.starts_with(&SYNC) => &[2352, 2448],
            len if len.is_multiple_of(BODY) => &[BODY],
            _ => &[],
        };
        let raw = strides.iter().map(|&stride| Self::raw(Raw { source: source.clone(), stride }));
        let mut readings = raw.chain([Self::plain(source)]);
        readings.find(|image| Descriptor::read(&image.data, FIRST_DESCRIPTOR).is_ok())
    }

    fn raw(raw: Raw) -> Self {
        let is_mode_2 = raw.submode(FIRST_DESCRIPTOR).is_some();
        let wider = is_mode_2.then(|| [FORM_2_DATA, BODY].map(|width| raw.view(width)));
        Self { data: raw.view(SECTOR), raw: Some(raw), wider }
    }

    pub fn raw_sector(&self) -> Option<u64> {
        self.raw.as_ref().map(|raw| raw.stride)
    }

    /// Whether a raw image ends with sectors that hold no data.
    pub fn has_audio(&self) -> bool {
        self.raw.as_ref().is_some_and(|raw| {
            let last = raw.source.read("the sector", (raw.count() - 1) * raw.stride, raw.stride);
            last.is_ok_and(|sector| raw.body(&sector).is_none())
        })
    }

    /// Where to read a file, and how many bytes it has of each sector. A file of form 2 has 2324.
    /// Sound and mixed streams make no sense without their subheaders, and get whole bodies.
    pub fn view_for(&self, start: Extent, has_streams: bool) -> (&Source, u64) {
        /// A stream takes at least every 32nd sector.
        const SAMPLE: u64 = 32;
        let (Some(raw), Some([form_2, bodies])) = (&self.raw, &self.wider) else {
            return (&self.data, SECTOR);
        };
        let sectors = (start.offset / SECTOR..).take(start.len.div_ceil(SECTOR).min(SAMPLE) as _);
        let submodes: Vec<u8> = sectors.filter_map(|sector| raw.submode(sector)).collect();
        if has_streams && !submodes.is_empty() {
            (bodies, BODY)
        } else if submodes.iter().all(|submode| submode & FORM_2 == 0) {
            (&self.data, SECTOR)
        } else if submodes.iter().all(|submode| submode & (FORM_2 | AUDIO) == FORM_2) {
            (form_2, FORM_2_DATA)
        } else {
            (bodies, BODY)
        }
    }

    /// Compares each raw data sector with its EDC. Reading does not, as emulators do not: a
    /// patched game often has stale ones.
    pub fn check_sectors(&self, job: &Job, checks: &mut Checks) {
        let Some(raw) = &self.raw else { return };
        let firsts: Vec<u64> = (0..raw.count()).step_by(SECTORS_AT_ONCE as usize).collect();
        let batches = parallel::map(checks.threads, &firsts, |buffer: &mut Vec<u8>, &first| {
            job.check()?;
            raw.read(first, (raw.count() - first).min(SECTORS_AT_ONCE), buffer)?;
            let sectors = buffer.chunks(raw.stride as usize).zip(first..);
            let verdicts = sectors.filter_map(|(sector, at)| Some((raw.is_sound(sector)?, at)));
            let (good, bad): (Vec<_>, Vec<_>) = verdicts.partition(|(is_sound, _)| *is_sound);
            Ok::<_, Error>((good.len(), bad))
        });
        let mut wrong = Vec::new();
        for batch in batches {
            match batch {
                Ok((good, bad)) => {
                    checks.passed += good;
                    wrong.extend(bad.into_iter().map(|(_, sector)| sector));
                }
                Err(error) => return checks.failures.push(error),
            }
        }
        if let Some(first) = wrong.first() {
            let others = match wrong.len() - 1 {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let error = Error::damaged(format!("the checksum is wrong in sector {first}{others}"))
                .advise("unless the disc is patched or copy-protected, dump it again");
            checks.failures.push(error.at(first * raw.stride));
        }
    }
}

#[derive(Clone)]
struct Raw {
    source: Source,
    stride: u64,
}

enum Body<'a> {
    Mode1(&'a [u8]),
    Mode2(&'a [u8]),
}

impl Raw {
    fn count(&self) -> u64 {
        self.source.len() / self.stride
    }

    fn read(&self, first: u64, count: u64, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.resize((count * self.stride) as usize, 0);
        self.source.read_into(first * self.stride, buffer)
    }

    /// What follows the header, unless the sector is one of an audio track.
    fn body<'a>(&self, sector: &'a [u8]) -> Option<Body<'a>> {
        match sector.strip_prefix(&SYNC) {
            _ if self.stride == BODY => Some(Body::Mode2(sector)),
            Some([_, _, _, 1, body @ ..]) => Some(Body::Mode1(body)),
            Some([_, _, _, 2, body @ ..]) => Some(Body::Mode2(body)),
            _ => None,
        }
    }

    fn submode(&self, sector: u64) -> Option<u8> {
        let mut start = [0; HEADER + SUBHEADER];
        self.source.read_into(sector * self.stride, &mut start).ok()?;
        match self.body(&start)? {
            Body::Mode1(_) => None,
            Body::Mode2(body) => Some(body[2]),
        }
    }

    fn payload<'a>(&self, sector: &'a [u8], width: u64) -> Option<&'a [u8]> {
        let payload = match (self.body(sector)?, width) {
            (Body::Mode1(body), SECTOR) | (Body::Mode2(body), BODY) => body,
            (Body::Mode2(body), _) if (body[2] & FORM_2 == 0) == (width == SECTOR) => {
                &body[SUBHEADER..]
            }
            _ => return None,
        };
        Some(&payload[..width as usize])
    }

    /// The image with `width` bytes of each sector.
    fn view(&self, width: u64) -> Source {
        let raw = self.clone();
        Source::from_reader(self.count() * width, move |mut position, mut buffer| {
            let (end, mut sectors) = (position + buffer.len() as u64, Vec::new());
            while position < end {
                let first = position / width;
                raw.read(first, (end.div_ceil(width) - first).min(SECTORS_AT_ONCE), &mut sectors)?;
                for (sector, number) in sectors.chunks(raw.stride as usize).zip(first..) {
                    let payload = raw.payload(sector, width).ok_or_else(|| {
                        damage(format!("sector {number} is no data sector of {width} bytes"))
                            .at(number * raw.stride)
                    })?;
                    let payload = &payload[(position % width) as usize..];
                    position += std::io::Write::write(&mut buffer, payload)? as u64;
                }
            }
            Ok(())
        })
    }

    /// Whether the sector matches its EDC, if it has one.
    fn is_sound(&self, sector: &[u8]) -> Option<bool> {
        let (covered, len) = match self.body(sector)? {
            Body::Mode1(_) => (sector, HEADER + SECTOR as usize),
            Body::Mode2(body) if body[2] & FORM_2 == 0 => (body, SUBHEADER + SECTOR as usize),
            Body::Mode2(body) => (body, SUBHEADER + FORM_2_DATA as usize),
        };
        let stated = u32::from_le_bytes(*covered[len..].first_chunk()?);
        (stated != 0).then(|| stated == edc(&covered[..len]))
    }
}

/// The CD's error detection code: a reflected CRC that starts from zero.
fn edc(bytes: &[u8]) -> u32 {
    const TABLE: [u32; 256] = {
        let (mut table, mut step) = ([0; 256], 0);
        while step < 256 * 8 {
            let sum = if step % 8 == 0 { (step / 8) as u32 } else { table[step / 8] };
            table[step / 8] = (sum >> 1) ^ ((sum & 1) * 0xD801_8001);
            step += 1;
        }
        table
    };
    let table = &TABLE;
    bytes.iter().fold(0, |sum, byte| (sum >> 8) ^ table[usize::from(sum as u8 ^ byte)])
}

#[test]
fn the_standard_check_value_comes_out() {
    assert_eq!(edc(b"123456789"), 0x6EC2_EDC4);
}
