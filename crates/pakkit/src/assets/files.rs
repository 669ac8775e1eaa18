//! The files that an asset is exported as, and their names.

use pakkit_assets::{Animation, Content, Format, Hints, Pictures, Shape};

use super::describe::{ClipRecord, Layout};
use super::{Asset, blame};
use crate::base::Result;
use crate::jobs::extract::disk_paths::{DiskPaths, safe_step};

const LAYOUT_FILE: &str = "frames.json";

/// What pictures are exported as. Sounds and files in a common form do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// A PNG file for each frame.
    #[default]
    Frames,
    /// An animated GIF for each cycle.
    Gif,
    /// An animated PNG for each cycle.
    Apng,
    /// One PNG file with all frames, and a JSON atlas.
    Sheet,
}

impl Style {
    fn animation(self) -> Option<Animation> {
        match self {
            Self::Gif => Some(Animation::Gif),
            Self::Apng => Some(Animation::Apng),
            Self::Frames | Self::Sheet => None,
        }
    }
}

/// What an asset's files are named after. This is known before it is decoded.
#[derive(Clone, Debug)]
pub(super) struct Naming {
    /// `None` for a document.
    shape: Option<Shape>,
    stem: Vec<u8>,
    /// Of a file that is passed on as it is.
    extension: Vec<u8>,
}

/// The names that an asset has been given within its folder.
#[derive(Clone, Debug)]
pub(super) enum Target {
    File(String),
    Sheet { picture: String, atlas: String },
    Folder(String),
}

impl Naming {
    pub fn new(format: &Format, hints: &Hints) -> Self {
        let (stem, own) = hints.stem_and_extension();
        let is_usual =
            format.extensions.iter().any(|usual| own.eq_ignore_ascii_case(usual.as_bytes()));
        let is_kept = is_usual || format.shape == Shape::TEXT && !own.is_empty();
        let usual = format.extensions.first().unwrap_or(&"");
        Self {
            shape: Some(format.shape),
            stem: stem.into(),
            extension: if is_kept { own } else { usual.as_bytes() }.into(),
        }
    }

    /// A document's files get a folder, and no style changes that.
    pub fn of_document(hints: &Hints) -> Self {
        Self { shape: None, stem: hints.stem_and_extension().0.into(), extension: Vec::new() }
    }

    pub fn is_verbatim(&self) -> bool {
        matches!(self.shape, Some(Shape::Verbatim(_)))
    }

    /// Takes names in `folder` that no other asset has.
    pub fn claim(&self, style: Style, disk: &mut DiskPaths, folder: &str) -> Target {
        let mut named = |extension: &[u8]| {
            let name = if extension.is_empty() {
                self.stem.clone()
            } else {
                [&self.stem, extension].join(&b'.')
            };
            // A folder is claimed as a file too, since folders of one name would be merged.
            disk.claim(folder, &keep_extension(&name, extension), false).split_off(folder.len())
        };
        let Some(shape) = self.shape else { return Target::Folder(named(b"")) };
        match (shape, style) {
            (Shape::Verbatim(_), _) => Target::File(named(&self.extension)),
            (Shape::Sound, _) => Target::File(named(b"wav")),
            (_, Style::Sheet) => Target::Sheet { picture: named(b"png"), atlas: named(b"json") },
            (Shape::Still, Style::Gif) => Target::File(named(b"gif")),
            (Shape::Still, _) => Target::File(named(b"png")),
            (Shape::Sprite | Shape::Set, _) => Target::Folder(named(b"")),
        }
    }
}

/// Makes a name safe. One that is cut for its length gets its extension back.
fn keep_extension(name: &[u8], extension: &[u8]) -> String {
    let safe = safe_step(name);
    match str::from_utf8(extension) {
        Ok(extension)
            if extension.len() <= 4
                && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !safe.ends_with(extension) =>
        {
            format!("{safe}.{extension}")
        }
        _ => safe.into(),
    }
}

/// Files by path, and why others are not among them.
#[derive(Default)]
pub(super) struct Files {
    pub made: Vec<(String, Vec<u8>)>,
    pub failures: Vec<pakkit_assets::Error>,
}

impl Asset {
    /// What `pakkit export` would write for this asset: each file's relative path and contents.
    /// The paths are safe to create on any system.
    pub fn files(&self, style: Style) -> Result<Vec<(String, Vec<u8>)>> {
        let Files { made, failures } =
            self.files_for(&self.naming.claim(style, &mut DiskPaths::new(0), ""), style);
        failures.into_iter().next().map_or(Ok(made), |error| Err(blame(error, &self.label)))
    }

    pub(super) fn files_for(&self, target: &Target, style: Style) -> Files {
        let mut files = Files::default();
        let outcome = match (&self.content, target) {
            (Content::Pictures(pictures), _) => {
                files.add_pictures(pictures, self.format.shape, target, style)
            }
            (_, Target::File(name)) => {
                files.made.extend(self.media().map(|(_, bytes)| (name.clone(), bytes.into())));
                Ok(())
            }
            _ => Ok(()),
        };
        files.failures.extend(outcome.err());
        files
    }
}

impl Files {
    fn add_pictures(
        &mut self,
        pictures: &Pictures,
        shape: Shape,
        target: &Target,
        style: Style,
    ) -> pakkit_assets::Result<()> {
        match target {
            Target::File(name) if style == Style::Gif => {
                self.made.extend(
                    pictures
                        .clips(Animation::Gif)?
                        .into_iter()
                        .map(|clip| (name.clone(), clip.file)),
                );
            }
            Target::File(name) => self.add_frames(pictures, |_, _| name.clone()),
            Target::Sheet { picture, atlas } => {
                if let Some(sheet) = pictures.sheet(picture)? {
                    self.made
                        .extend([(picture.clone(), sheet.picture), (atlas.clone(), sheet.atlas)]);
                }
            }
            Target::Folder(folder) if shape == Shape::Set => {
                let mut names = DiskPaths::new(pictures.frames.len());
                self.add_frames(pictures, |number, name| match name {
                    [] => format!("{folder}/{number:03}.png"),
                    name => format!(
                        "{folder}/{}",
                        names.claim("", &safe_step(&[name, b".png"].concat()), false)
                    ),
                });
            }
            Target::Folder(folder) => self.add_sprite(pictures, folder, style.animation())?,
        }
        Ok(())
    }

    fn add_sprite(
        &mut self,
        pictures: &Pictures,
        folder: &str,
        animation: Option<Animation>,
    ) -> pakkit_assets::Result<()> {
        let mut layout = Layout::of(pictures);
        if let Some(animation) = animation {
            for clip in pictures.clips(animation)? {
                let name = format!("cycle{:03}.{}", clip.cycle, animation.extension());
                let path = format!("{folder}/{name}");
                layout.animations.push(ClipRecord::of(&clip, name));
                self.made.push((path, clip.file));
            }
        } else {
            self.add_frames(pictures, |number, _| format!("{folder}/{number:03}.png"));
        }
        if self.failures.is_empty() || !self.made.is_empty() {
            let json = serde_json::to_vec_pretty(&layout).expect("a layout has only text keys");
            self.made.push((format!("{folder}/{LAYOUT_FILE}"), json));
        }
        Ok(())
    }

    /// A frame that cannot be drawn does not stop the others.
    fn add_frames(&mut self, pictures: &Pictures, mut path: impl FnMut(usize, &[u8]) -> String) {
        let mut causes = foldhash::HashSet::default();
        for (number, frame) in
            pictures.frames.iter().enumerate().filter(|(_, frame)| !frame.is_empty())
        {
            let path = path(number, &frame.name);
            match frame.image().and_then(|image| image.to_png_with_origin(frame.origin)) {
                Ok(png) => self.made.push((path, png)),
                Err(error) if causes.insert(error.cause.clone()) => self.failures.push(error),
                Err(_) => {}
            }
        }
    }
}
