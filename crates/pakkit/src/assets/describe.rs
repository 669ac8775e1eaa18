//! What `show` says of an asset, as JSON and as text. Fields are only ever added.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::Asset;
use crate::base::{Error, Name, printable};
use crate::decoders::structured::Structured;
use crate::decoders::{Clip, Content, Frame, Pictures, Shape, Sound};

#[derive(Serialize)]
struct Description<'a> {
    format: &'static str,
    title: &'static str,
    kind: &'static str,
    size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    media_type: Option<&'static str>,
    /// The frames merely share a file, and are no animation.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    set: bool,
    #[serde(flatten)]
    layout: Option<Layout<'a>>,
    #[serde(flatten)]
    sound: Option<Samples>,
    #[serde(flatten)]
    structured: Option<&'a dyn Structured>,
    #[serde(skip_serializing_if = "Option::is_none")]
    palette: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Error>,
}

/// Frames and cycles. This is also the file that is exported beside the frames.
#[derive(Serialize)]
pub(crate) struct Layout<'a> {
    frames: Vec<FrameRecord>,
    cycles: &'a [Vec<usize>],
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    settings: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<ClipRecord>,
}

#[derive(Serialize)]
struct FrameRecord {
    width: usize,
    height: usize,
    origin_x: i32,
    origin_y: i32,
    duration: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
}

#[derive(Serialize)]
pub(crate) struct ClipRecord {
    cycle: usize,
    file: String,
    origin_x: i64,
    origin_y: i64,
}

#[derive(Serialize)]
struct Samples {
    sample_rate: u16,
    channels: u8,
    bits: u8,
    samples: usize,
    seconds: f64,
}

impl<'a> Layout<'a> {
    pub fn of(pictures: &'a Pictures) -> Self {
        Self {
            frames: pictures.frames.iter().map(FrameRecord::of).collect(),
            cycles: &pictures.cycles,
            settings: &pictures.settings,
            animations: Vec::new(),
        }
    }
}

impl FrameRecord {
    fn of(frame: &Frame) -> Self {
        let ((width, height), (origin_x, origin_y)) = (frame.size(), frame.origin);
        let name = (!frame.name.is_empty()).then(|| frame.name.as_slice().into());
        Self { width, height, origin_x, origin_y, duration: frame.duration, name }
    }
}

impl ClipRecord {
    pub fn of(clip: &Clip, file: String) -> Self {
        Self { cycle: clip.cycle, file, origin_x: clip.origin.0, origin_y: clip.origin.1 }
    }
}

impl Samples {
    fn of(Sound { rate, samples }: &Sound) -> Self {
        let seconds = samples.len() as f64 / f64::from(*rate);
        Self { sample_rate: *rate, channels: 1, bits: 8, samples: samples.len(), seconds }
    }
}

impl Asset {
    fn description(&self) -> Description<'_> {
        let (layout, sound, structured) = match &self.content {
            Content::Pictures(pictures) => (Some(Layout::of(pictures)), None, None),
            Content::Sound(sound) => (None, Some(Samples::of(sound)), None),
            Content::Structured(content) => (None, None, Some(&**content)),
            Content::Verbatim => (None, None, None),
        };
        Description {
            format: self.format.id,
            title: self.format.title,
            kind: self.kind.as_str(),
            size: self.bytes.len(),
            media_type: self.media().map(|(media_type, _)| media_type),
            set: self.format.shape == Shape::Set,
            layout,
            sound,
            structured,
            palette: self.palette.as_ref().map(|source| source.label.as_str()),
            problem: self.problem(),
        }
    }
}

impl Serialize for Asset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.description().serialize(serializer)
    }
}

impl fmt::Display for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Description { format, title, size, layout, sound, structured, palette, .. } =
            self.description();
        writeln!(f, "{}: {title} ({format}), {size} bytes", printable(&self.label))?;
        if let Some(palette) = palette {
            writeln!(f, "Colours from {}", printable(palette))?;
        }
        match (layout, sound) {
            _ if let Some(content) = structured => content.fmt(f),
            (Some(layout), _) => layout.fmt(f),
            (_, Some(Samples { sample_rate, samples, seconds, .. })) => {
                writeln!(f, "{seconds:.2} s: {samples} samples at {sample_rate} Hz, 8-bit mono")
            }
            _ => writeln!(f, "Other programs open this, so it is exported as it is"),
        }
    }
}

impl fmt::Display for Layout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_names = self.frames.iter().any(|frame| frame.name.is_some());
        writeln!(
            f,
            "Frame  Width  Height  Origin x  Origin y{}",
            if has_names { "  Name" } else { "" }
        )?;
        for (number, FrameRecord { width, height, origin_x, origin_y, name, .. }) in
            self.frames.iter().enumerate()
        {
            write!(f, "{number:5}  {width:5}  {height:6}  {origin_x:8}  {origin_y:8}")?;
            name.iter().try_for_each(|name| write!(f, "  {name}"))?;
            writeln!(f)?;
        }
        for (number, cycle) in self.cycles.iter().enumerate() {
            write!(f, "Cycle {number}:")?;
            cycle.iter().try_for_each(|frame| write!(f, " {frame}"))?;
            writeln!(f, "{}", if cycle.is_empty() { " empty" } else { "" })?;
        }
        Ok(())
    }
}
