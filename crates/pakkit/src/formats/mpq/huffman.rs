//! Blizzard's adaptive Huffman coding.
//!
//! The first byte picks the weights that the tree starts from. Codes follow, lowest bit first. One
//! symbol ends the data, and another brings in a byte that has no code yet. Only kind 0 goes on
//! adapting to the bytes that have one.

use std::io;

use super::weights::WEIGHTS;
use crate::archive::codec::invalid;

const END: usize = 256;
const NEW_BYTE: usize = 257;
const MOST_NODES: usize = 2 * 258 - 1;

#[derive(Clone, Copy)]
enum Content {
    Symbol(usize),
    /// The position of the lighter child. The heavier one comes just before it.
    Branch(usize),
}

/// The nodes, heaviest first. When two of them change places, their parents stay.
struct Tree {
    nodes: Vec<(u32, Content)>,
    parents: [usize; MOST_NODES],
    positions: [usize; 258],
}

impl Tree {
    fn new(weights: &[(u8, &[u8])]) -> Self {
        // Built lightest first. A node goes above its equals only if none is heavier.
        let mut nodes = vec![(1, Content::Symbol(NEW_BYTE)), (1, Content::Symbol(END))];
        let insert = |nodes: &mut Vec<(u32, Content)>, weight: u32, content| {
            let at = match nodes[nodes.len() - 1].0 <= weight {
                true => nodes.len(),
                false => nodes.partition_point(|(other, _)| *other < weight).max(2),
            };
            nodes.insert(at, (weight, content));
        };
        let bytes = weights.iter().flat_map(|(first, run)| (usize::from(*first)..).zip(*run));
        for (byte, weight) in bytes.filter(|(_, weight)| **weight > 0) {
            insert(&mut nodes, (*weight).into(), Content::Symbol(byte));
        }
        let root = 2 * nodes.len() - 2;
        for lighter in (0..root).step_by(2) {
            let weight = nodes[lighter].0 + nodes[lighter + 1].0;
            insert(&mut nodes, weight, Content::Branch(root - lighter));
        }
        nodes.reverse();
        let mut tree = Self { nodes, parents: [0; MOST_NODES], positions: [0; 258] };
        (0..=root).for_each(|at| tree.settle(at));
        tree
    }

    /// Lets whatever refers to the node at `at` know that it is there.
    fn settle(&mut self, at: usize) {
        match self.nodes[at].1 {
            Content::Symbol(symbol) => self.positions[symbol] = at,
            Content::Branch(lighter) => self.parents[lighter - 1..=lighter].fill(at),
        }
    }

    fn count(&mut self, symbol: usize) {
        let mut at = self.positions[symbol];
        while at > 0 {
            let weight = self.nodes[at].0;
            let first_equal = self.nodes[..at].partition_point(|(other, _)| *other > weight).max(1);
            self.nodes[at].0 += 1;
            self.nodes.swap(at, first_equal);
            self.settle(at);
            self.settle(first_equal);
            at = self.parents[first_equal];
        }
        self.nodes[0].0 += 1;
    }

    /// Splits the lightest leaf to make room for `byte`.
    fn add(&mut self, byte: usize) -> io::Result<()> {
        let last = self.nodes.len() - 1;
        if last + 2 >= MOST_NODES {
            return Err(invalid("it brings in more bytes than there are"));
        }
        self.nodes.extend([self.nodes[last], (0, Content::Symbol(byte))]);
        self.nodes[last].1 = Content::Branch(last + 2);
        (last..=last + 2).for_each(|at| self.settle(at));
        self.count(byte);
        Ok(())
    }
}

/// Gives `most` bytes at most.
pub(super) fn decode(data: &[u8], most: usize) -> io::Result<Vec<u8>> {
    let ends_early = || invalid("it ends early");
    let (kind, codes) = data.split_first().ok_or_else(ends_early)?;
    let weights = WEIGHTS.get(usize::from(*kind)).ok_or_else(|| invalid("its kind is unknown"))?;
    let mut bits = (0..codes.len() * 8).map(|at| usize::from(codes[at / 8] >> (at % 8) & 1));
    let mut bit = || bits.next().ok_or_else(ends_early);
    let (mut tree, mut out) = (Tree::new(weights), Vec::new());
    while out.len() < most {
        let mut at = 0;
        let mut symbol = loop {
            match tree.nodes[at].1 {
                Content::Symbol(symbol) => break symbol,
                Content::Branch(lighter) => at = lighter - bit()?,
            }
        };
        let is_new = symbol == NEW_BYTE;
        if symbol == END {
            break;
        } else if is_new {
            symbol = (0..8).try_fold(0, |byte, place| bit().map(|bit| byte | bit << place))?;
            tree.add(symbol)?;
        }
        if is_new || *kind == 0 {
            tree.count(symbol);
        }
        out.push(symbol as u8);
    }
    Ok(out)
}
