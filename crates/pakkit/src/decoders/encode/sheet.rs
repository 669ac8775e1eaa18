//! A sprite sheet, with an atlas in the "JSON hash" form of Aseprite and TexturePacker.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::clip::Stage;
use crate::base::{Error, Result};
use crate::decoders::{Frame, Pictures, limits, paste};

/// Clear pixels between frames, so that a filtered texture does not bleed.
const GAP: usize = 1;

/// All frames in one picture.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    /// The PNG file.
    pub picture: Vec<u8>,
    /// The JSON file that says where each frame is.
    pub atlas: Vec<u8>,
}

#[derive(Serialize)]
struct Atlas {
    #[serde(serialize_with = "by_position")]
    frames: Vec<Value>,
    animations: serde_json::Map<String, Value>,
    meta: Value,
}

/// Loaders that go by name and loaders that go by order then agree.
fn by_position<S: Serializer>(records: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(records.iter().enumerate())
}

impl Pictures {
    /// `None` if no frame has an area. The atlas refers to the picture as `picture_name`.
    pub fn sheet(&self, picture_name: &str) -> Result<Option<Sheet>> {
        let Some(stage) = Stage::of(self.frames.iter()) else { return Ok(None) };
        let images = self.frames.iter().map(Frame::image).collect::<Result<Vec<_>>>()?;
        let (corners, (width, height)) = shelve(&self.frames);
        limits::area(width, height)?;
        let picture =
            paste(width, height, images.into_iter().zip(corners.iter().copied())).to_png()?;

        let mut order: Vec<usize> = (0..self.frames.len()).collect();
        let (mut tags, mut animations) = (Vec::new(), serde_json::Map::new());
        for (number, cycle) in self.cycles.iter().enumerate().filter(|(_, cycle)| !cycle.is_empty())
        {
            // A tag is a range of records, so any other cycle gets records of its own.
            let is_range = cycle.windows(2).all(|pair| pair[0] + 1 == pair[1]);
            let from = if is_range { cycle[0] } else { order.len() };
            order.extend(cycle.iter().filter(|_| !is_range));
            let name = format!("cycle{number:03}");
            tags.push(json!({ "name": name, "from": from, "to": from + cycle.len() - 1, "direction": "forward" }));
            animations.insert(name, cycle.iter().map(usize::to_string).collect());
        }
        limits::allow_frames(order.len())?;
        let atlas = Atlas {
            frames: order
                .iter()
                .map(|&number| record(&self.frames[number], corners[number], &stage))
                .collect(),
            animations,
            meta: json!({
                "app": "pakkit",
                "version": "1.0",
                "image": picture_name,
                "format": "RGBA8888",
                "size": { "w": width, "h": height },
                "scale": "1",
                "frameTags": tags,
            }),
        };
        let atlas = serde_json::to_vec_pretty(&atlas)
            .map_err(|error| Error::unsupported(error.to_string()))?;
        Ok(Some(Sheet { picture, atlas }))
    }
}

/// Each frame counts as trimmed from the stage, which makes an engine line up their origins.
fn record(frame: &Frame, (x, y): (usize, usize), stage: &Stage) -> Value {
    let ((width, height), (left, top)) = (frame.size(), stage.corner(frame));
    let pivot = json!({
        "x": stage.origin.0 as f64 / stage.width as f64,
        "y": stage.origin.1 as f64 / stage.height as f64,
    });
    let mut record = json!({
        "frame": { "x": x, "y": y, "w": width, "h": height },
        "rotated": false,
        "trimmed": (width, height) != (stage.width, stage.height),
        "spriteSourceSize": { "x": left, "y": top, "w": width, "h": height },
        "sourceSize": { "w": stage.width, "h": stage.height },
        "pivot": pivot,
        "duration": frame.duration,
    });
    if !frame.name.is_empty() {
        record["name"] = frame.name.escape_ascii().to_string().into();
    }
    record
}

/// Lays frames in rows, tallest first, on a roughly square sheet. Gives their corners and its size.
fn shelve(frames: &[Frame]) -> (Vec<(usize, usize)>, (usize, usize)) {
    let mut order: Vec<usize> =
        (0..frames.len()).filter(|&number| !frames[number].is_empty()).collect();
    order.sort_by_key(|&number| Reverse(frames[number].size().1));
    let area: usize =
        order.iter().map(|&number| frames[number].size()).map(|(w, h)| (w + GAP) * (h + GAP)).sum();
    let row_width = area.isqrt() * 9 / 8;
    let mut corners = vec![(0, 0); frames.len()];
    let (mut x, mut y, mut right, mut bottom) = (0, 0, 0, 0);
    for number in order {
        let (width, height) = frames[number].size();
        if x > 0 && x + width > row_width {
            (x, y) = (0, bottom + GAP);
        }
        corners[number] = (x, y);
        (right, bottom) = (right.max(x + width), bottom.max(y + height));
        x += width + GAP;
    }
    (corners, (right, bottom))
}
