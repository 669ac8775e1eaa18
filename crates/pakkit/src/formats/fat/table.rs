//! The allocation table, which names each cluster's successor in 12, 16 or 28 bits.

use std::ops::Range;

use super::geometry::{FIRST_CLUSTER, Geometry};
use crate::archive::Source;
use crate::base::Result;
use crate::formats::walk::damage;

pub const FREE: u32 = 0;

#[derive(Clone)]
pub struct Table {
    pub bytes: Vec<u8>,
    bits: usize,
    pub clusters: Range<u32>,
}

impl Table {
    fn len_of(geometry: &Geometry) -> u64 {
        (u64::from(FIRST_CLUSTER + geometry.clusters) * geometry.bits).div_ceil(8)
    }

    fn with(bytes: Vec<u8>, geometry: &Geometry) -> Self {
        let clusters = FIRST_CLUSTER..FIRST_CLUSTER + geometry.clusters;
        Self { bytes, bits: geometry.bits as usize, clusters }
    }

    pub fn read(volume: &Source, offset: u64, geometry: &Geometry) -> Result<Self> {
        let bytes = volume.read("the allocation table", offset, Self::len_of(geometry))?;
        Ok(Self::with(bytes, geometry))
    }

    pub fn blank(geometry: &Geometry) -> Self {
        let mut table = Self::with(vec![0; Self::len_of(geometry) as usize], geometry);
        table.set(0, table.end_mark() & !0xFF | u32::from(geometry.media));
        table.set(1, table.end_mark());
        table
    }

    /// All bits set. The seven values below it end a chain too.
    fn end_mark(&self) -> u32 {
        (1 << self.bits.min(28)) - 1
    }

    /// The bytes that hold a cluster's value, and the bit of them at which it begins.
    fn place(&self, cluster: u32) -> (Range<usize>, usize) {
        let nibble = cluster as usize * (self.bits / 4);
        (nibble / 2..nibble / 2 + self.bits.div_ceil(8), nibble % 2 * 4)
    }

    fn word(&self, place: Range<usize>) -> u32 {
        self.bytes[place].iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte))
    }

    pub fn get(&self, cluster: u32) -> u32 {
        let (place, shift) = self.place(cluster);
        self.word(place) >> shift & self.end_mark()
    }

    pub fn set(&mut self, cluster: u32, value: u32) {
        let (place, shift) = self.place(cluster);
        let word = self.word(place.clone()) & !(self.end_mark() << shift) | value << shift;
        self.bytes[place.clone()].copy_from_slice(&word.to_le_bytes()[..place.len()]);
    }

    pub fn link(&mut self, chain: &[u32]) {
        let successors = chain.iter().skip(1).copied().chain([self.end_mark()]);
        chain.iter().zip(successors).for_each(|(cluster, next)| self.set(*cluster, next));
    }

    pub fn free_clusters(&self) -> impl Iterator<Item = u32> {
        self.clusters.clone().filter(|cluster| self.get(*cluster) == FREE)
    }

    /// The chain that begins at `first`. It may lead in a circle.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = Result<u32>> {
        let mut pending = Some(first);
        std::iter::from_fn(move || {
            let cluster = pending.take()?;
            if !self.clusters.contains(&cluster) || self.get(cluster) == FREE {
                return Some(Err(damage(format!(
                    "its chain leads to the unused cluster {cluster}"
                ))));
            }
            pending = Some(self.get(cluster)).filter(|next| *next < self.end_mark() - 7);
            Some(Ok(cluster))
        })
    }

    /// Shows `visit` the `count` clusters of a file. DOS overlooks any that follow them.
    pub fn follow(
        &self,
        first: u32,
        count: u64,
        mut visit: impl FnMut(u32) -> Result<()>,
    ) -> Result<()> {
        let (mut chain, mut last) = (self.chain(first), None);
        let circle = || damage("its clusters lead in a circle");
        for number in 0..count {
            let short = || Err(damage("its clusters end before its stated size"));
            let cluster = chain.next().unwrap_or_else(short)?;
            if number >= self.clusters.len() as u64 {
                return Err(circle());
            }
            visit(*last.insert(cluster))?;
        }
        // Once any cluster has come twice, so has each that follows it.
        let mut earlier = self.chain(first).take(count.saturating_sub(1) as usize).flatten();
        match chain.next().is_some() && earlier.any(|cluster| Some(cluster) == last) {
            true => Err(circle()),
            false => Ok(()),
        }
    }
}
