//! The bytes of the format, in both directions, wherever those bytes are kept.
//!
//! ```text
//! header      where the directory is
//! directory   slots, then records; a slot links to a search tree of the records that hash to it
//! contents    each at a multiple of the alignment
//! ```

mod header;
mod key;
mod record;
mod search;
pub mod trailer;

pub use header::Header;
pub use key::{Key, fold_byte, without_root};
pub use record::{Contents, Record, Records};
pub use search::{Found, slot};

pub const SIGNATURE: &[u8; 8] = b"PKIT\r\n\x1a\n";
pub const MAX_NAME: usize = 4096;
pub const MAX_ALIGNMENT: u16 = 4096;
pub const SLOT_LEN: u64 = 8;
/// Records start at multiples of this, and links count in it.
pub const LINK_UNIT: u64 = 4;
/// What every LZ4 block but an entry's last decodes to.
pub const LZ4_BLOCK: usize = 256 << 10;

pub const STORED: u16 = 0;
pub const LZ4: u16 = 1;
pub const ZSTD: u16 = 2;
/// In a pack that has removals: the record is no entry, but removes its name.
pub const REMOVAL: u16 = 0xFFFF;

/// The field at `offset`, which the caller knows to be there.
#[inline]
fn field<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    let mut field = [0; N];
    field.copy_from_slice(&bytes[offset..offset + N]);
    field
}

/// Writes `fields` one after another.
fn fill(mut out: &mut [u8], fields: &[&[u8]]) {
    for field in fields {
        let (head, rest) = out.split_at_mut(field.len());
        head.copy_from_slice(field);
        out = rest;
    }
}
