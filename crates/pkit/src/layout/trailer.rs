//! What follows a pack that lies after a program, and says where that pack begins.

use super::{field, fill};

pub const LEN: usize = 16;
/// The trailer starts at a multiple of this.
pub const ALIGNMENT: u64 = 8;
const SIGNATURE: &[u8; 8] = b"PKIT-END";

/// The offset of the pack in the file, if these bytes are a trailer.
pub fn parse(bytes: &[u8]) -> Option<u64> {
    (bytes.len() == LEN && bytes.ends_with(SIGNATURE)).then(|| u64::from_le_bytes(field(bytes, 0)))
}

pub fn to_bytes(pack_offset: u64) -> [u8; LEN] {
    let mut bytes = [0; LEN];
    fill(&mut bytes, &[&pack_offset.to_le_bytes(), SIGNATURE]);
    bytes
}
