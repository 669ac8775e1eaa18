//! Checksums of an entry's decoded bytes.

use crate::base::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checksum {
    /// The CRC of ZIP, which VPK and `.pkit` use too.
    Crc32(u32),
    /// The CRC of ARC: polynomial A001, reflected, starting from zero.
    Crc16(u16),
}

impl Checksum {
    /// The checksum of no bytes, by the same method.
    pub fn restarted(self) -> Self {
        match self {
            Self::Crc32(_) => Self::Crc32(0),
            Self::Crc16(_) => Self::Crc16(0),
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
            Self::Crc16(sum) => Self::Crc16(bytes.iter().fold(sum, |sum, byte| {
                (sum >> 8) ^ CRC16_TABLE[usize::from(sum.to_le_bytes()[0] ^ byte)]
            })),
        }
    }

    /// Fails unless `found` is this checksum.
    pub fn confirm(self, found: Self) -> Result<()> {
        if self == found {
            return Ok(());
        }
        let [stated, found] = [self, found].map(|checksum| match checksum {
            Self::Crc32(sum) => format!("{sum:08x}"),
            Self::Crc16(sum) => format!("{sum:04x}"),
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
}
