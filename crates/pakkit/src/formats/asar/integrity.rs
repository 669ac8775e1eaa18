//! The SHA-256 of a file and of each of its blocks, which Electron can be set to insist on.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::archive::{Check, Source, Window};
use crate::base::name::hex;
use crate::base::{Error, Result};
use crate::formats::digests::read_through;

const BLOCK_SIZE: u64 = 4 << 20;
const ALGORITHM: &str = "SHA256";

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Integrity {
    algorithm: String,
    hash: String,
    block_size: u64,
    blocks: Vec<String>,
}

impl Integrity {
    pub fn of(contents: &Source, window: &mut Window) -> Result<Self> {
        let mut sums = Sums::new(BLOCK_SIZE);
        read_through(contents, 0..contents.len(), window, |bytes| sums.update(bytes))?;
        Ok(sums.finish())
    }

    /// Takes as much room as that of any file of this size.
    pub fn placeholder(size: u64) -> Self {
        let hash = "0".repeat(64);
        let blocks = vec![hash.clone(); (size / BLOCK_SIZE + 1) as usize];
        Self { algorithm: ALGORITHM.into(), hash, block_size: BLOCK_SIZE, blocks }
    }

    pub fn is_sha256(&self) -> bool {
        self.algorithm.eq_ignore_ascii_case(ALGORITHM)
    }

    pub fn check(&self) -> Box<dyn Check> {
        // Blocks that no packer would choose are passed over, since their sums take memory.
        let has_blocks = self.block_size >= 1 << 16 && !self.blocks.is_empty();
        let blocks = if has_blocks { self.blocks.clone() } else { Vec::new() };
        let sums = Sums::new(if has_blocks { self.block_size } else { u64::MAX });
        Box::new(Comparison { hash: self.hash.clone(), blocks, sums })
    }
}

struct Sums {
    whole: Sha256,
    /// The first block needs no sum of its own, since that is the sum of the whole so far.
    block: Option<Sha256>,
    block_size: u64,
    left_in_block: u64,
    blocks: Vec<String>,
}

impl Sums {
    fn new(block_size: u64) -> Self {
        let whole = Sha256::new();
        Self { whole, block: None, block_size, left_in_block: block_size, blocks: Vec::new() }
    }

    fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(self.left_in_block.min(bytes.len() as u64) as usize);
            self.whole.update(now);
            self.block.iter_mut().for_each(|block| block.update(now));
            self.left_in_block -= now.len() as u64;
            if self.left_in_block == 0 {
                self.end_block();
            }
            bytes = later;
        }
    }

    fn end_block(&mut self) {
        let block = self.block.replace(Sha256::new()).unwrap_or_else(|| self.whole.clone());
        self.blocks.push(hex(&block.finalize()));
        self.left_in_block = self.block_size;
    }

    /// As in Electron's packer, the last block may be empty.
    fn finish(mut self) -> Integrity {
        self.end_block();
        let Self { whole, block_size, blocks, .. } = self;
        Integrity { algorithm: ALGORITHM.into(), hash: hex(&whole.finalize()), block_size, blocks }
    }
}

struct Comparison {
    hash: String,
    blocks: Vec<String>,
    sums: Sums,
}

impl Check for Comparison {
    fn update(&mut self, bytes: &[u8]) {
        self.sums.update(bytes);
    }

    fn confirm(self: Box<Self>) -> Result<()> {
        let found = self.sums.finish();
        let mut pairs =
            [(&self.hash, &found.hash)].into_iter().chain(self.blocks.iter().zip(&found.blocks));
        match pairs.find(|(stated, found)| !stated.eq_ignore_ascii_case(found)) {
            None => Ok(()),
            Some((stated, found)) => Err(Error::damaged(format!(
                "the SHA-256 checksum is {found}, not the stated {stated}"
            ))
            .advise("the entry is damaged, so restore it from another copy")),
        }
    }
}
