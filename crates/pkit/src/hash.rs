//! The format's two sums: a quick hash for names and small structures, and CRC-32 for the rest.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

#[inline]
pub fn hash(bytes: &[u8]) -> u32 {
    hash_words(bytes.len(), words(bytes))
}

/// The hash of `len` bytes, given as their [`words`].
#[inline]
pub fn hash_words(len: usize, words: impl Iterator<Item = u64>) -> u32 {
    let state = words.fold(len as u64, |state, word| {
        let product = (state ^ word).wrapping_mul(MULTIPLIER);
        product ^ (product >> 32)
    });
    (state.wrapping_mul(MULTIPLIER) >> 32) as u32
}

/// The bytes eight at a time, the last padded with zeros.
#[inline]
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    let (whole, tail) = bytes.as_chunks();
    let padded = (!tail.is_empty()).then(|| match bytes.last_chunk() {
        Some(last) => u64::from_le_bytes(*last) >> (64 - 8 * tail.len()),
        None => tail.iter().rfold(0, |word, byte| word << 8 | u64::from(*byte)),
    });
    whole.iter().map(|word| u64::from_le_bytes(*word)).chain(padded)
}

pub fn crc32(bytes: &[u8]) -> u32 {
    let (words, tail) = bytes.as_chunks();
    let sum = words.iter().fold(!0, |sum: u32, word| {
        let word = (u64::from_le_bytes(*word) ^ u64::from(sum)).to_be_bytes();
        word.iter().zip(&CRC_TABLES).fold(0, |sum, (byte, table)| sum ^ table[usize::from(*byte)])
    });
    !tail.iter().fold(sum, |sum, byte| (sum >> 8) ^ CRC_TABLES[0][usize::from(sum as u8 ^ byte)])
}

/// Table `n` holds the remainder of each byte followed by `n` zero bytes.
static CRC_TABLES: [[u32; 256]; 8] = {
    let mut tables = [[0; 256]; 8];
    let mut byte = 0;
    while byte < 256 {
        let (mut sum, mut bit) = (byte as u32, 0);
        while bit < 64 {
            sum = (sum >> 1) ^ ((sum & 1) * 0xEDB8_8320);
            tables[bit / 8][byte] = sum;
            bit += 1;
        }
        byte += 1;
    }
    tables
};

#[test]
fn the_standard_check_value_comes_out() {
    assert_eq!(crc32(b"123456789"), 0xCBF4_3926);
}
