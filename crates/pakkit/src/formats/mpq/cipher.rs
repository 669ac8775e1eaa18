//! MPQ's hash of names, and the cipher that it gives the keys for.

const TABLE: [u32; 1280] = {
    let (mut table, mut seed, mut at) = ([0; 1280], 0x10_0001, 0);
    while at < table.len() {
        let high = (seed * 125 + 3) % 0x2A_AAAB;
        seed = (high * 125 + 3) % 0x2A_AAAB;
        table[at / 5 + at % 5 * 256] = high << 16 | seed & 0xFFFF;
        at += 1;
    }
    table
};
const SEED: u32 = 0xEEEE_EEEE;

fn hash(kind: usize, name: &[u8]) -> u32 {
    let step = |(a, b): (u32, u32), byte: &u8| {
        let byte = if *byte == b'/' { b'\\' } else { byte.to_ascii_uppercase() };
        let a = TABLE[kind * 256 + usize::from(byte)] ^ a.wrapping_add(b);
        (a, b.wrapping_mul(33).wrapping_add(a).wrapping_add(u32::from(byte) + 3))
    };
    name.iter().fold((0x7FED_7FED, SEED), step).0
}

/// Where in the hash table the search for a name begins.
pub(super) fn first_slot(name: &[u8]) -> usize {
    hash(0, name) as usize
}

/// What stands for a name in the hash table.
pub(super) fn fingerprint(name: &[u8]) -> u64 {
    u64::from(hash(2, name)) << 32 | u64::from(hash(1, name))
}

/// The key of a table, or of a file, whose folders do not count.
pub(super) fn key_of(name: &[u8]) -> u32 {
    hash(3, name.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(name))
}

/// Bytes after the last whole word stay as they are.
fn crypt(bytes: &mut [u8], mut key: u32, is_plain: bool) {
    let mut seed = SEED;
    for word in bytes.as_chunks_mut().0 {
        seed = seed.wrapping_add(TABLE[1024 + (key & 255) as usize]);
        let old = u32::from_le_bytes(*word);
        let new = old ^ key.wrapping_add(seed);
        *word = new.to_le_bytes();
        key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
        seed = seed.wrapping_mul(33).wrapping_add(if is_plain { old } else { new }).wrapping_add(3);
    }
}

pub(super) fn encrypt(bytes: &mut [u8], key: u32) {
    crypt(bytes, key, true);
}

pub(super) fn decrypt(bytes: &mut [u8], key: u32) {
    crypt(bytes, key, false);
}

/// The keys that turn a first word from `encrypted` into `plain`.
pub(super) fn keys_between(encrypted: u32, plain: u32) -> impl Iterator<Item = u32> {
    let sum = (encrypted ^ plain).wrapping_sub(SEED);
    let keys = TABLE[1024..].iter().map(move |mixed| sum.wrapping_sub(*mixed));
    keys.zip(0..).filter(|(key, low)| key & 255 == *low).map(|(key, _)| key)
}
