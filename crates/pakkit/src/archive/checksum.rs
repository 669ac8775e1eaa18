//! Checksums of an entry's decoded bytes.

use crate::base::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checksum {
    /// The CRC of ZIP, which VPK and `.pkit` use too.
    Crc32(u32),
    /// The CRC of POD: ZIP's polynomial, but high bit first and not inverted at the end.
    Crc32Mpeg2(u32),
    /// The CRC of ARC: polynomial A001, reflected, starting from zero.
    Crc16(u16),
    /// A digest, which would make every entry larger. `Locator::check` has it.
    Located,
}

/// The comparison of bytes with a digest, while they pass by.
pub(crate) trait Check: Send {
    fn update(&mut self, bytes: &[u8]);

    /// Fails unless the bytes so far are the stated ones.
    fn confirm(self: Box<Self>) -> Result<()>;
}

/// What an entry's bytes are being compared with.
pub(super) enum Running {
    Nothing,
    Crc { stated: Checksum, found: Checksum },
    Digest(Box<dyn Check>),
}

impl Running {
    pub fn update(&mut self, bytes: &[u8]) {
        match self {
            Self::Nothing => {}
            Self::Crc { found, .. } => *found = found.extended(bytes),
            Self::Digest(check) => check.update(bytes),
        }
    }

    pub fn confirm(&mut self) -> Result<()> {
        match std::mem::replace(self, Self::Nothing) {
            Self::Nothing => Ok(()),
            Self::Crc { stated, found } => stated.confirm(found),
            Self::Digest(check) => check.confirm(),
        }
    }
}

impl Checksum {
    /// The checksum of no bytes, by the same method.
    pub fn restarted(self) -> Self {
        match self {
            Self::Crc32(_) => Self::Crc32(0),
            Self::Crc32Mpeg2(_) => Self::Crc32Mpeg2(u32::MAX),
            Self::Crc16(_) => Self::Crc16(0),
            Self::Located => self,
        }
    }

    /// The checksum once `bytes` have followed.
    pub fn extended(self, bytes: &[u8]) -> Self {
        match self {
            Self::Crc32(sum) => {
                let mut hasher = crc32fast::Hasher::new_with_initial(sum);
                hasher.update(bytes);
                Self::Crc32(hasher.finalize())
            }
            Self::Crc32Mpeg2(sum) => {
                // The same sum as ZIP's, seen in a mirror.
                let mut hasher = crc32fast::Hasher::new_with_initial(!sum.reverse_bits());
                let mut mirrored = [0; 1024];
                for bytes in bytes.chunks(mirrored.len()) {
                    mirrored.iter_mut().zip(bytes).for_each(|(to, from)| *to = from.reverse_bits());
                    hasher.update(&mirrored[..bytes.len()]);
                }
                Self::Crc32Mpeg2(!hasher.finalize().reverse_bits())
            }
            Self::Crc16(sum) => Self::Crc16(bytes.iter().fold(sum, |sum, byte| {
                (sum >> 8) ^ CRC16_TABLE[usize::from(sum.to_le_bytes()[0] ^ byte)]
            })),
            Self::Located => self,
        }
    }

    /// Fails unless `found` is this checksum.
    pub fn confirm(self, found: Self) -> Result<()> {
        if self == found {
            return Ok(());
        }
        let [stated, found] = [self, found].map(|checksum| match checksum {
            Self::Crc32(sum) | Self::Crc32Mpeg2(sum) => format!("{sum:08x}"),
            Self::Crc16(sum) => format!("{sum:04x}"),
            Self::Located => "digest".into(),
        });
        Err(Error::damaged(format!("the CRC checksum is {found}, not the stated {stated}"))
            .advise("the entry is damaged, so restore it from another copy"))
    }
}

const CRC16_TABLE: [u16; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < table.len() {
        let mut sum = byte as u16;
        let mut bit = 0;
        while bit < 8 {
            sum = (sum >> 1) ^ ((sum & 1) * 0xA001);
            bit += 1;
        }
        table[byte] = sum;
        byte += 1;
    }
    table
};

#[test]
fn the_standard_check_values_come_out() {
    assert_eq!(Checksum::Crc16(0).extended(b"1234").extended(b"56789"), Checksum::Crc16(0xBB3D));
    assert_eq!(
        Checksum::Crc32(0).extended(b"1234").extended(b"56789"),
        Checksum::Crc32(0xCBF4_3926)
    );
    let mpeg2 = Checksum::Crc32Mpeg2(0x0376_E6E7);
    assert_eq!(mpeg2.restarted().extended(b"1234").extended(b"56789"), mpeg2);
}
