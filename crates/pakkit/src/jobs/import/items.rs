//! What is converted in one go: a file, or a folder with the frames of one asset.

use indexmap::IndexMap;

use super::inputs::Input;
use super::work::Destination;
use crate::base::Name;
use crate::base::name::hex_byte;
use crate::decoders::is_among;

/// What an export writes beside the frames of a sprite.
const LAYOUT_FILE: (&str, &str) = ("frames", "json");
const PICTURE_EXTENSIONS: [&str; 5] = ["png", "tga", "bmp", "jpg", "jpeg"];

/// A name, taken apart.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    /// With its closing slash, or empty.
    pub folder: &'a [u8],
    pub stem: &'a [u8],
    pub extension: &'a [u8],
}

impl<'a> Parts<'a> {
    pub fn of(name: &'a Name) -> Self {
        let name = name.as_bytes();
        let (folder, file) =
            name.split_at(name.iter().rposition(|byte| *byte == b'/').map_or(0, |at| at + 1));
        match file.iter().rposition(|byte| *byte == b'.') {
            Some(dot @ 1..) => Self { folder, stem: &file[..dot], extension: &file[dot + 1..] },
            _ => Self { folder, stem: file, extension: &[] },
        }
    }

    /// From the top down.
    pub fn folders(self) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        self.folder.split(|byte| *byte == b'/').filter(|step| !step.is_empty())
    }

    /// The one of `choices` that this lies nearest under.
    pub fn nearest_of(self, choices: &[&'static str]) -> Option<&'static str> {
        let known = |folder| choices.iter().copied().find(|choice| is_among(folder, &[choice]));
        self.folders().rev().find_map(known)
    }

    /// The name with another extension.
    pub fn with_extension(self, extension: &str) -> Name {
        Name::joined(&[self.folder, self.stem, b".", extension.as_bytes()])
    }

    /// The stem without the `%XX` that stand for what a file's name cannot hold, as in `%2Awater`.
    pub fn lump_name(self) -> Vec<u8> {
        let (mut name, mut rest) = (Vec::new(), self.stem);
        while let [first, after @ ..] = rest {
            let escaped = after.get(..2).filter(|_| *first == b'%').and_then(hex_byte);
            name.push(escaped.unwrap_or(*first));
            rest = &after[if escaped.is_some() { 2 } else { 0 }..];
        }
        name
    }

    pub fn is_layout(self) -> bool {
        is_among(self.stem, &[LAYOUT_FILE.0]) && is_among(self.extension, &[LAYOUT_FILE.1])
    }

    pub fn is_picture(self) -> bool {
        is_among(self.extension, &PICTURE_EXTENSIONS)
    }

    /// What comes before the digits that end the stem, and their value.
    pub fn numbering(self) -> (&'a [u8], Option<usize>) {
        let digits = self.stem.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (start, digits) = self.stem.split_at(self.stem.len() - digits);
        (start, str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()))
    }
}

/// Whether a folder's files are frames as an export writes them: numbered, or with a layout.
pub(super) fn are_frames<'a>(files: impl Iterator<Item = Parts<'a>> + Clone) -> bool {
    let mut pictures = files.clone().filter(|file| file.is_picture()).peekable();
    let is_number = |file: Parts| matches!(file.numbering(), ([], Some(_)));
    pictures.peek().is_some()
        && (pictures.all(is_number) || files.into_iter().any(Parts::is_layout))
}

pub(super) struct Item {
    /// The file's, or the folder's.
    pub name: Name,
    /// Positions among the inputs. Frames are in the order of their numbers.
    pub files: Vec<usize>,
    pub has_frames: bool,
}

impl Item {
    pub fn group(inputs: &[Input], destination: &Destination) -> Vec<Self> {
        let parts = |at: &usize| Parts::of(&inputs[*at].name);
        let mut folders: IndexMap<&[u8], Vec<usize>> = IndexMap::new();
        for at in 0..inputs.len() {
            folders.entry(parts(&at).folder).or_default().push(at);
        }
        let mut items = Vec::new();
        for (folder, mut files) in folders {
            let name = Name::from(folder.strip_suffix(b"/").unwrap_or_default());
            let has_layout = files.iter().map(parts).any(Parts::is_layout);
            let are_numbered = are_frames(files.iter().map(parts));
            let holds_frames = destination.target.0.holds_frames;
            if !folder.is_empty()
                && (has_layout && are_numbered
                    || holds_frames(Parts::of(&name), are_numbered, destination))
            {
                let is_frame = |at: &mut usize| parts(at).is_picture() || parts(at).is_layout();
                let mut frames: Vec<usize> = files.extract_if(.., is_frame).collect();
                frames.sort_by_key(|at| parts(at).numbering());
                items.extend((!frames.is_empty()).then_some(Self {
                    name,
                    files: frames,
                    has_frames: true,
                }));
            }
            let single = |at: usize| Self {
                name: inputs[at].name.clone(),
                files: vec![at],
                has_frames: false,
            };
            items.extend(files.into_iter().map(single));
        }
        items
    }
}
