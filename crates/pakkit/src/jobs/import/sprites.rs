//! The frames of a sprite, and the layout that an export writes beside them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::items::Parts;
use super::work::Work;
use crate::base::{Error, Result, text};
use crate::decoders::{Frame, Image, Palette, Pictures};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Layout {
    frames: Vec<FrameRecord>,
    cycles: Vec<Vec<usize>>,
    settings: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FrameRecord {
    width: Option<usize>,
    height: Option<usize>,
    origin_x: Option<i32>,
    origin_y: Option<i32>,
    duration: Option<u16>,
    /// An export writes it, but no sprite that is imported has a place for it.
    #[serde(rename = "name")]
    _name: IgnoredAny,
}

impl Work<'_> {
    /// The item as a sprite. A frame without an origin has it in its middle.
    pub(super) fn sprite(&mut self) -> Result<Pictures> {
        let (inputs, files) = (self.to.inputs, &self.item.files);
        let parts = |at: usize| Parts::of(&inputs[at].name);
        let (layouts, pictures): (Vec<usize>, Vec<usize>) =
            files.iter().partition(|&&at| self.item.has_frames && parts(at).is_layout());
        let layout = layouts.first().map(|&at| self.layout(at)).transpose()?.unwrap_or_default();
        // An export writes no file for a frame without area.
        let is_empty = |record: &FrameRecord| record.width == Some(0) || record.height == Some(0);
        let listed = layout.frames.iter().filter(|record| !is_empty(record)).count();
        if !layout.frames.is_empty() && listed != pictures.len() {
            let cause =
                format!("frames.json lists {listed} pictures, but there are {}", pictures.len());
            return Err(Error::refused(cause).advise("bring it up to date, or remove it"));
        }
        let mut records = layout.frames;
        records.resize(records.len().max(pictures.len()), FrameRecord::default());
        let (mut frames, mut pictures) = (Vec::new(), pictures.into_iter());
        for record in records {
            let (image, own_origin) = match (!is_empty(&record)).then(|| pictures.next()).flatten()
            {
                Some(at) => {
                    let blame = |error: Error| {
                        Error::new(
                            error.kind(),
                            format!("in {}, {}", inputs[at].name, super::work::in_words(&error)),
                        )
                    };
                    self.picture_at(at).map(|art| (art.image, art.origin)).map_err(blame)?
                }
                None => {
                    self.room.frame(0, 0)?;
                    (Image::indexed(0, 0, Vec::new(), Palette::new([])), None)
                }
            };
            let middle = ((image.width() / 2) as i32, (image.height() / 2) as i32);
            let (x, y) = own_origin.unwrap_or(middle);
            let listed = (record.origin_x.unwrap_or(x), record.origin_y.unwrap_or(y));
            let frame =
                Frame { origin: self.to.options.origin.unwrap_or(listed), ..Frame::new(image) };
            frames.push(Frame { duration: record.duration.unwrap_or(frame.duration), ..frame });
        }
        let cycles = if layout.cycles.is_empty() {
            vec![(0..frames.len()).collect()]
        } else {
            layout.cycles
        };
        self.check_cycles(&frames, &cycles)?;
        Ok(Pictures { frames, cycles, settings: layout.settings })
    }

    fn layout(&mut self, at: usize) -> Result<Layout> {
        let bytes = self.read(at)?;
        serde_json::from_str(&text::decode_as(encoding_rs::UTF_8, &bytes)?)
            .map_err(|error| Error::damaged(format!("frames.json cannot be read: {error}")))
    }

    /// A sprite stores a frame once for each time that it is played, and no other.
    fn check_cycles(&mut self, frames: &[Frame], cycles: &[Vec<usize>]) -> Result<()> {
        let (mut is_played, mut written) =
            (vec![false; frames.len()], crate::decoders::Budget::default());
        for &number in cycles.iter().flatten() {
            let frame = frames.get(number).ok_or_else(|| {
                Error::refused(format!(
                    "a cycle in frames.json names frame {number}, which is not there"
                ))
            })?;
            written.frame(frame.size().0, frame.size().1)?;
            is_played[number] = true;
        }
        if cycles.iter().any(Vec::is_empty) {
            return Err(Error::refused("a cycle has no frames"));
        }
        if let Some(number) = is_played.iter().position(|is_played| !is_played) {
            self.review.loss(
                &self.item.name,
                format!("frame {number} is in no cycle, and would be left out"),
            );
        }
        Ok(())
    }
}
