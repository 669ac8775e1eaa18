//! The formats that are read but not written, and telling any file by its content.

mod arc;
mod chromium;
mod identification;
mod infinity;
mod resident_evil;
mod unreal;

use crate::support::{Scratch, corpus_files};

fn u32s(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()).collect()
}

/// A zlib stream of one stored block, which is 11 bytes longer than `bytes`.
fn zlib(bytes: &[u8]) -> Vec<u8> {
    let (low, high) = bytes.iter().fold((1, 0), |(low, high), byte| {
        let low = (low + u32::from(*byte)) % 65_521;
        (low, (high + low) % 65_521)
    });
    let len = u16::try_from(bytes.len()).unwrap();
    let adler = (high << 16 | low).to_be_bytes();
    [&b"\x78\x01\x01"[..], &len.to_le_bytes(), &(!len).to_le_bytes(), bytes, &adler].concat()
}

/// Changes one bit of the first `marker` in `bytes`.
fn flipped(mut bytes: Vec<u8>, marker: &[u8]) -> Vec<u8> {
    let at = bytes.windows(marker.len()).position(|window| window == marker).unwrap();
    bytes[at] ^= 1;
    bytes
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_under_its_own_names_and_as_x_bin() {
    let scratch = Scratch::new();
    for folder in ["arc", "chromium", "unreal", "constructed/arc", "constructed/re1"] {
        for (file, mut expected) in corpus_files(folder) {
            let sorted_table = |path: &std::path::Path| {
                let mut table = scratch.table(path);
                table.sort();
                table
            };
            expected.sort();
            assert_eq!(sorted_table(&file), expected, "{}", file.display());
            scratch.write("x.bin", std::fs::read(&file).unwrap()).run("verify x.bin").ok();
            if folder == "constructed/re1" {
                expected[0][0] = "x".into();
            }
            assert_eq!(sorted_table("x.bin".as_ref()), expected, "{}", file.display());
        }
    }
}
