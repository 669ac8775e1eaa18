//! The Infinity Engine: Baldur's Gate, Icewind Dale and Planescape: Torment.

pub(super) mod bam;
pub(super) mod dxt;
pub(super) mod pvrz;

use std::io::Read;

use crate::base::{Error, ErrorKind, Fields, Result};
use crate::decoders::limits::{Budget, MAX_FILE_SIZE};

/// Reads a u32 size and the zlib stream that inflates to it.
fn inflate(cursor: &mut Fields, budget: &mut Budget) -> Result<Vec<u8>> {
    let len = cursor.size32()?;
    if len as u64 > MAX_FILE_SIZE {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("it inflates to {len} bytes, past the limit of {MAX_FILE_SIZE}"),
        ));
    }
    budget.work(len)?;
    let mut inflated = Vec::new();
    // Asking for one byte more runs the stream to its end, where the checksum is.
    match flate2::bufread::ZlibDecoder::new(cursor.rest())
        .take(len as u64 + 1)
        .read_to_end(&mut inflated)
    {
        Ok(read) if read == len => Ok(inflated),
        Ok(_) => Err(Error::damaged(format!(
            "the compressed data does not inflate to the stated {len} bytes"
        ))),
        Err(error) => {
            Err(Error::damaged(format!("the compressed data does not inflate ({error})")))
        }
    }
}
