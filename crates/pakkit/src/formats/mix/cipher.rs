//! The Blowfish key of an encrypted directory. It is stored under Westwood's private RSA key, so
//! the public one, which is part of every game, gives it back.

use blowfish::Blowfish;
use blowfish::cipher::{BlockCipherDecrypt, KeyInit};

/// Lowest word first, with a word to spare for a sum.
type Number = [u64; 6];

const MODULUS: Number = [
    0xD1FB_4F3D_AA43_7F15,
    0xABDD_0E6A_F8B0_C1E6,
    0xE8AA_54FA_6682_B04A,
    0x5651_60D6_5171_3FA2,
    0x51BC_DA08_6D39_FCE4,
    0,
];

fn carrying_sum(a: Number, b: Number, mut carry: bool) -> (Number, bool) {
    let sum = std::array::from_fn(|at| {
        let word;
        (word, carry) = a[at].carrying_add(b[at], carry);
        word
    });
    (sum, carry)
}

/// Of two numbers below the modulus.
fn modular_sum(a: Number, b: Number) -> Number {
    let (sum, _) = carrying_sum(a, b, false);
    let (reduced, is_due) = carrying_sum(sum, MODULUS.map(|word| !word), true);
    if is_due { reduced } else { sum }
}

/// `a` is below the modulus.
fn modular_product(a: Number, b: Number) -> Number {
    (0..320).rev().fold([0; 6], |product, bit| {
        let doubled = modular_sum(product, product);
        if b[bit / 64] >> (bit % 64) & 1 == 1 { modular_sum(doubled, a) } else { doubled }
    })
}

/// Raises 40 bytes to the power of 65537, which gives 39.
fn unseal(sealed: &[u8]) -> impl Iterator<Item = u8> {
    let mut number = [0; 6];
    number
        .iter_mut()
        .zip(sealed.as_chunks().0)
        .for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    let base = modular_product([1, 0, 0, 0, 0, 0], number);
    let power = (0..16).fold(base, |power, _| modular_product(power, power));
    modular_product(power, base).into_iter().flat_map(u64::to_le_bytes).take(39)
}

pub(super) struct Cipher(Box<Blowfish>);

impl Cipher {
    pub fn new(sealed: &[u8; 80]) -> Self {
        let mut key = [0; 56];
        key.iter_mut().zip(sealed.chunks(40).flat_map(unseal)).for_each(|(to, from)| *to = from);
        Self(Box::new(Blowfish::new(&key.into())))
    }

    pub fn decrypt(&self, bytes: &mut [u8]) {
        bytes
            .as_chunks_mut::<8>()
            .0
            .iter_mut()
            .for_each(|block| self.0.decrypt_block(block.into()));
    }
}
