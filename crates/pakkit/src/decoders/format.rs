//! What every kind of asset provides, and how the right one is chosen for a file.

use std::cmp::Reverse;
use std::fmt;

use super::formats::{REGISTRY, common};
use super::limits::Budget;
use super::{AssetKind, Companions, Content, Context, Hints};
use crate::base::{Confidence, Match, Result};
use crate::codecs::starbound::Json;

/// What a format decodes to, which decides the files that it is exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// One frame.
    Still,
    /// Numbered frames that can be played.
    Sprite,
    /// Pictures that merely share a file.
    Set,
    /// Samples.
    Sound,
    /// Levels or values in a file that is mostly text, so that more than its head tells the format.
    /// Its files get a folder.
    Document,
    /// A map or a model, which is exported as one glTF file or as the pictures that it holds.
    Scene,
    /// The bytes as they are, which have this media type.
    Verbatim(&'static str),
}

impl Shape {
    /// Plain text, in whatever encoding it was saved.
    pub const TEXT: Self = Self::Verbatim("text/plain");
}

/// How strongly the hints alone point at a format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Expected {
    No,
    /// Other things are named so too.
    Perhaps,
    /// If the bytes do not fit, they are damaged.
    Surely,
}

impl Expected {
    pub fn perhaps_if(condition: bool) -> Self {
        if condition { Self::Perhaps } else { Self::No }
    }

    pub fn surely_if(condition: bool) -> Self {
        if condition { Self::Surely } else { Self::No }
    }
}

/// An asset format.
pub(crate) struct Format {
    /// A name that never changes, such as `doom-flat`.
    pub id: &'static str,
    /// A name for people.
    pub title: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
    /// What it decodes to.
    pub shape: Shape,
    pub(super) kind: AssetKind,
    pub(super) expected: fn(&Hints) -> Expected,
    /// Looks at the first `HEAD_LEN` bytes or more; for a document, at the first `SAMPLE_LEN`.
    pub(super) probe: fn(&[u8], &Hints) -> Option<Match>,
    pub(super) decode: fn(&[u8], &mut Context) -> Result<Content>,
    /// Reads the JSON form in which a document is edited.
    pub from_json: Option<fn(&Json) -> Result<Content>>,
}

impl Format {
    /// What a format has unless it says otherwise.
    pub(super) const DEFAULT: Self = Self {
        id: "",
        title: "",
        extensions: &[],
        shape: Shape::Still,
        kind: AssetKind::Picture,
        expected: |_| Expected::No,
        probe: |_, _| None,
        decode: |_, _| Ok(Content::Verbatim),
        from_json: None,
    };

    /// The formats that are decoded, without documents and those that are passed on as they are.
    pub fn decoded() -> impl Iterator<Item = &'static Self> {
        REGISTRY.iter().copied().filter(|format| format.shape != Shape::Document)
    }

    pub fn documents() -> impl Iterator<Item = &'static Self> {
        REGISTRY.iter().copied().filter(|format| format.shape == Shape::Document)
    }

    /// All that their first `HEAD_LEN` bytes tell apart.
    fn all() -> impl Iterator<Item = &'static Self> {
        Self::decoded().chain(&common::FORMATS)
    }

    /// The strongest claim of a document format on a file that begins with `sample`.
    pub fn identify_document(sample: &[u8], hints: &Hints) -> Option<(&'static Self, Match)> {
        let claims =
            Self::documents().filter_map(|format| Some((format, (format.probe)(sample, hints)?)));
        claims.max_by_key(|(_, claim)| claim.confidence)
    }

    /// The document format that a file's name promises.
    pub fn promised_document(hints: &Hints) -> Option<&'static Self> {
        Self::documents().find(|format| (format.expected)(hints) == Expected::Surely)
    }

    /// The format that the hints alone suggest.
    pub fn guess(hints: &Hints) -> Option<&'static Self> {
        Self::most_expected(hints, Expected::Perhaps)
    }

    fn most_expected(hints: &Hints, least: Expected) -> Option<&'static Self> {
        let rated = Self::all().map(|format| (format, (format.expected)(hints)));
        let (format, expected) = rated.min_by_key(|(_, expected)| Reverse(*expected))?;
        (expected >= least && hints.size > 0).then_some(format)
    }

    /// This format's claim on a file that begins with `head`.
    pub fn claim(&self, head: &[u8], hints: &Hints) -> Option<Match> {
        (self.probe)(head, hints)
    }

    /// The strongest claim on a file that begins with `head`.
    pub fn identify(head: &[u8], hints: &Hints) -> Option<(&'static Self, Match)> {
        Self::all()
            .filter_map(|format| Some((format, (format.probe)(head, hints)?)))
            .min_by_key(|(format, claim)| Reverse((claim.confidence, (format.expected)(hints))))
    }

    /// The format to decode a file as. A file that should be in a format but does not look it is
    /// given to that decoder, which says what is wrong. Claims below `least` are ignored.
    pub fn choose(head: &[u8], hints: &Hints, least: Confidence) -> Option<&'static Self> {
        let best = Self::identify(head, hints).map(|(format, claim)| (format, claim.confidence));
        let at_least =
            |least| best.filter(|(_, confidence)| *confidence >= least).map(|(format, _)| format);
        at_least(Confidence::Likely)
            .or_else(|| Self::most_expected(hints, Expected::Surely))
            .or_else(|| at_least(least))
            .or_else(|| common::is_text(head).then_some(common::TEXT))
    }

    /// What a file of this format is for, wherever it lies.
    pub fn usual_kind(&self) -> AssetKind {
        self.kind
    }

    /// What a file of this format is for. With a plain picture, that depends on where it lies.
    pub fn kind(&self, hints: &Hints) -> AssetKind {
        let is_in = |places| hints.is_marked_as(places) || hints.is_under(places);
        match self.kind {
            AssetKind::Picture if is_in(&["sprites"]) => AssetKind::Sprite,
            AssetKind::Picture if is_in(&["textures", "patches", "flats"]) => AssetKind::Texture,
            AssetKind::Sound
                if hints.is_under(&["music"])
                    || hints.is_marked_as(&[""]) && hints.has_prefix(&["D_"]) =>
            {
                AssetKind::Music
            }
            kind => kind,
        }
    }

    /// Decodes a whole file.
    pub fn decode(
        &self,
        bytes: &[u8],
        hints: Hints,
        companions: &dyn Companions,
    ) -> Result<Content> {
        self.decode_within(Budget::default(), bytes, hints, companions)
    }

    pub fn decode_within(
        &self,
        budget: Budget,
        bytes: &[u8],
        hints: Hints,
        companions: &dyn Companions,
    ) -> Result<Content> {
        let mut context = Context { hints, companions, budget, missing_palette: None };
        let mut content = (self.decode)(bytes, &mut context)?;
        context.budget.check_share()?;
        if let (Content::Pictures(pictures), Some(error)) = (&mut content, context.missing_palette)
        {
            pictures.frames.iter_mut().for_each(|frame| frame.problem = Some(error.clone()));
        }
        Ok(content)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}
