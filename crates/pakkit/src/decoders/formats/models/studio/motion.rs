//! A studio model's skeleton and sequences.
//!
//! ```text
//! bone  name[32], parent, flags, controllers[24], six values at rest, six scales
//! keys  for each bone six u16 offsets, from that record, of x, y, z and three angles; 0 is none
//! run   u8 stored, u8 frames, and the stored i16 values; the last one lasts for the other frames
//! ```
//!
//! A value is the bone's at rest plus the key times the scale. Of a sequence that blends several,
//! such as aiming up and down, the first is taken.

use std::array::from_fn;

use foldhash::HashMap;

use super::header::{Studio, group_suffix};
use crate::base::{Fields, Name, Result};
use crate::decoders::scene::Painter;
use crate::decoders::scene::mesh::{Bone, Clip, Motion, Quota};
use crate::decoders::scene::space::Transform;
use crate::decoders::scene::tables::Record;

pub(super) fn bones(model: Studio) -> Result<Vec<Bone>> {
    let bone = |(number, mut record): (usize, Fields)| {
        let (name, parent) = (record.name(32)?, usize::try_from(record.i32()?).ok());
        let rest = Transform::from_euler(record.field(64).floats()?);
        if parent >= Some(number) || !rest.is_finite() {
            return Err(record.damaged(format!("the bone {name} has no sound parent or place")));
        }
        Ok(Bone { name, parent, rest })
    };
    model.bones()?.records().enumerate().map(bone).collect()
}

/// `beside` gives the file whose name has this in place of the model's `.mdl`.
pub(super) fn clips(
    model: Studio,
    beside: impl Fn(&str) -> Result<Vec<u8>>,
    painter: &mut Painter,
    quota: &mut Quota,
) -> Result<Vec<Clip>> {
    let (mut clips, mut files) = (Vec::new(), HashMap::default());
    for mut sequence in model.sequences()?.records() {
        let (name, [rate]) = (sequence.name(32)?, sequence.floats()?);
        let (frames, group) = (sequence.field(56).size32()?, sequence.field(156).size32()?);
        let file = match group {
            0 => Some(model.file),
            _ => files.entry(group).or_insert_with(|| beside(&group_suffix(group)).ok()).as_deref(),
        };
        let Some(file) = file else {
            painter.warn(left_out(&name, group));
            continue;
        };
        // Each bone's track costs glTF about as much as 32 keys.
        quota.spend(frames.saturating_add(32).saturating_mul(model.bones()?.len()))?;
        let start = sequence.field(124).size32()?;
        let track = |(number, bone): (usize, Fields)| {
            let keys = Fields::of_file(file).at(start.saturating_add(12 * number), "a sequence");
            track(&bone, &keys, frames)
        };
        let tracks = model.bones()?.records().enumerate().map(track).collect::<Result<_>>()?;
        if frames > 0 {
            let rate = if (0.01..=1000.0).contains(&rate) { rate } else { 30.0 };
            clips.push(Clip { name, rate, motion: Motion::Bones(tracks) });
        }
    }
    Ok(clips)
}

fn left_out(sequence: &Name, group: usize) -> String {
    let suffix = group_suffix(group);
    format!("the sequence {sequence} is left out: its file, ending in {suffix}, was not found")
}

fn track(bone: &Fields, keys: &Fields, frames: usize) -> Result<Vec<Transform>> {
    let (rest, scales): ([f32; 6], [f32; 6]) = (bone.field(64).floats()?, bone.field(88).floats()?);
    let (mut offsets, mut channels) = (keys.clone(), Vec::new());
    for _ in 0..6 {
        channels.push(match offsets.size16()? {
            0 => vec![0; frames],
            offset => runs(keys.at(keys.position() + offset, "a sequence"), frames)?,
        });
    }
    let value = |frame: usize, at: usize| rest[at] + f32::from(channels[at][frame]) * scales[at];
    Ok((0..frames).map(|frame| Transform::from_euler(from_fn(|at| value(frame, at)))).collect())
}

fn runs(mut data: Fields, frames: usize) -> Result<Vec<i16>> {
    let mut values = Vec::new();
    while values.len() < frames {
        let [stored, len] = data.array()?.map(usize::from);
        if len == 0 {
            return Err(data.damaged("a sequence has a run of no frames"));
        }
        let end = values.len() + len;
        for _ in 0..stored {
            values.push(data.i16()?);
        }
        values.resize(end, values.last().copied().unwrap_or(0));
    }
    Ok(values)
}
