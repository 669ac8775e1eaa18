//! Which lump is drawn for each view of a sprite.
//!
//! A name lists the views that it draws: `TROOA1` one side of frame A, `TROOA2A8` two, and
//! `TROOA0` all eight. The newest lump goes first, and each fills the sides that are still empty.

use foldhash::{HashMap, HashSet};

use super::lumps::{namespace_of, short_name, visible};
use crate::base::Name;
use crate::game::search::{CopyId, Stack};

/// A sprite's four letters and the frame's.
type FrameName = [u8; 5];

#[derive(Default)]
pub(super) struct Frame {
    sides: [Option<CopyId>; 8],
    /// The lump for all sides that filled the rest. The frame then shows side 1 from everywhere.
    filler: Option<CopyId>,
}

impl Frame {
    fn take(&mut self, copy: CopyId, side: u8) {
        match side {
            _ if self.filler.is_some() => {}
            0 => self.filler = self.sides.contains(&None).then_some(copy),
            _ => _ = self.sides[usize::from(side) - 1].get_or_insert(copy),
        }
    }

    fn shown(&self, side: u8) -> Option<CopyId> {
        match self.filler {
            Some(filler) => self.sides[0].or(Some(filler)),
            None => self.sides[usize::from(side.max(1)) - 1],
        }
    }

    /// A lump for one side that lies over one for all sides.
    pub fn mixed(&self) -> Option<CopyId> {
        self.filler.and(self.sides.iter().flatten().next().copied())
    }
}

/// Each frame and side that a name lists.
fn views(name: &[u8]) -> impl Iterator<Item = (FrameName, u8)> {
    let (sprite, rest) = name.split_first_chunk().unwrap_or((&[0; 4], &[]));
    let views = rest.as_chunks().0.iter().filter(|[_, side]| (b'0'..=b'8').contains(side));
    views.map(|&[frame, side]| {
        let [a, b, c, d] = *sprite;
        ([a, b, c, d, frame].map(|letter| letter.to_ascii_uppercase()), side - b'0')
    })
}

fn sprites(stack: &Stack) -> Vec<CopyId> {
    visible(stack).into_iter().filter(|copy| namespace_of(stack, *copy) == "sprites").collect()
}

pub(super) fn frames(stack: &Stack) -> HashMap<FrameName, Frame> {
    let mut frames: HashMap<FrameName, Frame> = HashMap::default();
    for copy in sprites(stack) {
        for (frame, side) in views(short_name(stack, copy)) {
            frames.entry(frame).or_default().take(copy, side);
        }
    }
    frames
}

/// The lump that is shown for a view such as `TROOA3`.
pub(super) fn drawn(stack: &Stack, view: &[u8]) -> Option<CopyId> {
    let (wanted, side) = views(view).next().filter(|_| view.len() == 6)?;
    let mut frame = Frame::default();
    for copy in sprites(stack) {
        let own = views(short_name(stack, copy)).filter(|(frame, _)| *frame == wanted);
        own.for_each(|(_, side)| frame.take(copy, side));
    }
    frame.shown(side)
}

/// Has each lump that is never drawn compete with the one that is drawn in its place.
pub(super) fn settle(stack: &mut Stack) {
    let frames = frames(stack);
    let in_use =
        frames.values().flat_map(|it| (1..=8).map(|side| it.shown(side)).chain([it.filler]));
    let in_use: HashSet<CopyId> = in_use.flatten().collect();
    // The lumps in use that are newer than the one in hand, by name.
    let mut newer: HashMap<Vec<u8>, CopyId> = HashMap::default();
    for copy in sprites(stack) {
        let name = short_name(stack, copy).to_ascii_uppercase();
        let Some((frame, side)) = views(&name).next() else { continue };
        if newer.contains_key(&name) {
            continue;
        }
        if in_use.contains(&copy) {
            newer.insert(name, copy);
            continue;
        }
        let is_newer =
            |it: &CopyId| newer.contains_key(&short_name(stack, *it).to_ascii_uppercase());
        match frames[&frame].shown(side).filter(is_newer) {
            Some(shown) => {
                let request = Name::from(&*stack.request_for(shown));
                stack.layers[copy.layer].set_request(copy.index, request);
            }
            None => stack.ignore(
                copy,
                "an earlier lump draws this frame from all sides, and this one is never shown; \
                 replace all eight sides",
            ),
        }
    }
}

/// Without a port to say how sides mix, a lump is replaced only if later WADs draw all its views.
pub(super) fn pass_over_replaced_frames(stack: &mut Stack) {
    let mut drawn_by: HashMap<(FrameName, u8), CopyId> = HashMap::default();
    for copy in sprites(stack) {
        let name = short_name(stack, copy);
        let sides = |(frame, own)| {
            (1..=8).filter(move |it| own == 0 || own == *it).map(move |it| (frame, it))
        };
        let views: Vec<(FrameName, u8)> = views(name).flat_map(sides).collect();
        let is_other = |by: &CopyId| {
            by.layer < copy.layer && !short_name(stack, *by).eq_ignore_ascii_case(name)
        };
        if !views.is_empty() && views.iter().all(|view| drawn_by.get(view).is_some_and(is_other)) {
            let reason = "a later WAD draws all its views under other names";
            stack.layers[copy.layer].unseen.insert(copy.index, reason);
        }
        views.into_iter().for_each(|view| _ = drawn_by.entry(view).or_insert(copy));
    }
}
