//! ARC's method 4: a stored Huffman tree over the bytes and an end mark.

use std::io;

use super::bits::LowFirst;
use crate::archive::codec::{Input, Step, invalid};

const END: i16 = 256;

pub(super) struct Squeeze {
    bits: LowFirst,
    /// Each node's two children: another node, or a symbol with its bits inverted.
    nodes: Vec<[i16; 2]>,
}

impl Squeeze {
    pub fn new(input: Input) -> io::Result<Self> {
        let mut bits = LowFirst::new(input);
        let count = bits.take(16)?;
        if count > 256 {
            return Err(invalid("its tree has too many nodes"));
        }
        let mut child = || match bits.take(16)?.cast_signed() {
            child if (!END..count.cast_signed()).contains(&child) => Ok(child),
            _ => Err(invalid("its tree leads nowhere")),
        };
        let nodes = (0..count).map(|_| Ok([child()?, child()?])).collect::<io::Result<_>>()?;
        Ok(Self { bits, nodes })
    }
}

impl Step for Squeeze {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let mut at = if self.nodes.is_empty() { !END } else { 0 };
        while let Ok(node) = usize::try_from(at) {
            // ARC takes the end of the input for the end mark. The size and the CRC still judge.
            at = self.bits.next(1)?.map_or(!END, |bit| self.nodes[node][usize::from(bit)]);
        }
        out.extend(u8::try_from(!at));
        Ok(!at != END)
    }
}
