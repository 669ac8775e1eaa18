//! The files that an asset is exported as, and their names.

use crate::assets::describe::{ClipRecord, Layout};
use crate::assets::{Asset, AssetKind, blame};
use crate::base::{Error, Result};
use crate::decoders::{Animation, Content, Format, Pictures, Shape};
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
    /// As `Frames`, but a map or a model becomes one binary glTF file. In every other style it
    /// gives the pictures that are stored in it.
    Gltf,
}

impl Style {
    pub(super) fn animation(self) -> Option<Animation> {
        match self {
            Self::Gif => Some(Animation::Gif),
            Self::Apng => Some(Animation::Apng),
            Self::Frames | Self::Sheet | Self::Gltf => None,
        }
    }
}

/// What an asset's files are named after. This is known before it is decoded.
#[derive(Clone, Debug)]
pub(super) struct Naming {
    pub shape: Shape,
    pub stem: Vec<u8>,
    /// Of a file that is passed on as it is.
    pub extension: Vec<u8>,
}

/// The names that an asset has been given within its folder.
#[derive(Clone, Debug)]
pub(super) enum Target {
    File(String),
    Sheet { picture: String, atlas: String },
    Folder(String),
}

impl Naming {
    pub fn new(format: &Format, stem: &[u8], own: &[u8]) -> Self {
        let is_usual =
            format.extensions.iter().any(|usual| own.eq_ignore_ascii_case(usual.as_bytes()));
        let is_kept = is_usual || format.shape == Shape::TEXT && !own.is_empty();
        let usual = format.extensions.first().unwrap_or(&"");
        Self {
            shape: format.shape,
            stem: stem.into(),
            extension: if is_kept { own } else { usual.as_bytes() }.into(),
        }
    }

    pub fn is_verbatim(&self) -> bool {
        matches!(self.shape, Shape::Verbatim(_))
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
        match (self.shape, style) {
            (Shape::Document, _) => Target::Folder(named(b"")),
            (Shape::Verbatim(_), _) => Target::File(named(&self.extension)),
            (Shape::Scene, Style::Gltf) => Target::File(named(b"glb")),
            (Shape::Sound, _) => Target::File(named(b"wav")),
            (_, Style::Sheet) => Target::Sheet { picture: named(b"png"), atlas: named(b"json") },
            (Shape::Still, Style::Gif) => Target::File(named(b"gif")),
            (Shape::Still, _) => Target::File(named(b"png")),
            (Shape::Sprite | Shape::Set | Shape::Scene, _) => Target::Folder(named(b"")),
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
pub(super) struct Files {
    kind: AssetKind,
    pub made: Vec<(String, Vec<u8>)>,
    pub failures: Vec<Error>,
}

impl Asset {
    /// What `pakkit export` would write for this asset: each file's relative path and contents.
    /// The paths are safe to create on any system.
    pub fn files(&self, style: Style) -> Result<Vec<(String, Vec<u8>)>> {
        let (stem, extension) = &self.stem_and_extension;
        let target =
            Naming::new(self.format, stem, extension).claim(style, &mut DiskPaths::new(0), "");
        let Files { made, failures, .. } = self.files_for(&target, style);
        failures.into_iter().next().map_or(Ok(made), |error| Err(blame(error, &self.label)))
    }

    pub(super) fn files_for(&self, target: &Target, style: Style) -> Files {
        let mut files = Files { kind: self.kind, made: Vec::new(), failures: Vec::new() };
        let outcome = match (&self.content, target) {
            (Content::Pictures(pictures), _) => {
                files.add_pictures(pictures, self.format.shape, target, style)
            }
            (Content::Structured(content), Target::Folder(_) | Target::Sheet { .. })
                if let Some(pictures) = content.pictures() =>
            {
                files.add_pictures(pictures, Shape::Set, target, style)
            }
            (Content::Structured(content), Target::File(name))
                if self.format.shape != Shape::TEXT =>
            {
                content.export(style.animation()).map(|made| {
                    files.made.extend(made.into_iter().map(|(_, bytes)| (name.clone(), bytes)));
                })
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
    ) -> Result<()> {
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
    ) -> Result<()> {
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
            match frame.to_png(self.kind) {
                Ok(png) => self.made.push((path, png)),
                Err(error) if causes.insert(error.reason().to_owned()) => self.failures.push(error),
                Err(_) => {}
            }
        }
    }
}
