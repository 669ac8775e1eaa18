//! LZ4 entries: standard blocks, each after its length.

use crate::layout::LZ4_BLOCK;

/// Fills `out`, or gives `None` if `input` does not decode to exactly that much.
pub fn decode(mut input: &[u8], out: &mut [u8]) -> Option<()> {
    for out in out.chunks_mut(LZ4_BLOCK) {
        let (len, rest) = input.split_first_chunk()?;
        let (block, rest) = rest.split_at_checked(u32::from_le_bytes(*len).try_into().ok()?)?;
        decode_block(block, out)?;
        input = rest;
    }
    input.is_empty().then_some(())
}

fn decode_block(mut input: &[u8], out: &mut [u8]) -> Option<()> {
    const SHORTEST_MATCH: usize = 4;
    let mut filled = 0;
    loop {
        let token = *input.split_off_first()?;
        let count = length(token >> 4, &mut input)?;
        out[filled..].get_mut(..count)?.copy_from_slice(input.split_off(..count)?);
        filled += count;
        if input.is_empty() {
            return (filled == out.len()).then_some(());
        }
        let distance = u16::from_le_bytes(*input.split_off(..2)?.first_chunk()?);
        let start = filled.checked_sub(distance.into()).filter(|_| distance > 0)?;
        let count = length(token & 15, &mut input)?.checked_add(SHORTEST_MATCH)?;
        let end = filled.checked_add(count).filter(|end| *end <= out.len())?;
        // A match may overlap its own output, so each copy can be twice as long as the last.
        while filled < end {
            let count = (filled - start).min(end - filled);
            out.copy_within(start..start + count, filled);
            filled += count;
        }
    }
}

/// A length that starts in half a token, and goes on in further bytes if that is full.
fn length(nibble: u8, input: &mut &[u8]) -> Option<usize> {
    let (mut sum, mut goes_on) = (usize::from(nibble), nibble == 15);
    while goes_on {
        let byte = *input.split_off_first()?;
        (sum, goes_on) = (sum.checked_add(byte.into())?, byte == 255);
    }
    Some(sum)
}
