//! Reading and decoding entries. The page asks for frames, pages and stretches one by one, so the
//! last result of each kind is kept.

use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pakkit::assets::{Assets, Inspection, decode_text};
use pakkit::{Archive, Opener, Source};

use super::View;
use crate::base::{Failure, Result, lock};

/// Text is decoded from its start, in memory.
const LONGEST_TEXT: u64 = 128 << 20;

/// Where assets find what their own pack lacks, such as a palette.
#[derive(Clone, Default)]
pub struct Lenders {
    /// The file that the user named, which may lie anywhere.
    pub palette: Option<PathBuf>,
    /// The packs and folders of the game.
    pub layers: Vec<Archive>,
    /// A folder, or a file whose neighbours may lend.
    pub nearby: Option<(Opener, PathBuf)>,
}

impl Lenders {
    pub(super) fn assets_of(&self, archive: &Archive) -> Assets {
        let mut assets = Assets::new(archive);
        if let Some(palette) = &self.palette {
            assets = assets.borrowing_from(&Opener::new(), palette);
        }
        assets = assets.borrowing_from_archives(self.layers.iter().cloned());
        self.nearby
            .iter()
            .fold(assets, |assets, (opener, path)| assets.borrowing_nearby(opener, path))
    }
}

/// The start of an entry as text.
pub struct Text {
    pub text: String,
    /// How many of the entry's bytes follow it.
    pub unread: u64,
}

#[derive(Default)]
pub(super) struct Recent {
    source: Last<Source>,
    inspection: Last<Arc<Inspection>>,
    text: Last<Arc<Text>>,
}

/// What was last made, with the position of its entry.
type Last<T> = Mutex<Option<(usize, T)>>;

fn recall<T: Clone>(last: &Last<T>, index: usize) -> Option<T> {
    lock(last).as_ref().filter(|(known, _)| *known == index).map(|(_, made)| made.clone())
}

fn keep<T: Clone>(last: &Last<T>, index: usize, made: T) -> T {
    lock(last).insert((index, made)).1.clone()
}

impl View {
    /// An entry's bytes, to be read by position.
    pub fn source(&self, index: usize) -> Result<Source> {
        match recall(&self.recent.source, index) {
            Some(known) => Ok(known),
            None => Ok(keep(&self.recent.source, index, self.archive.source(index)?)),
        }
    }

    pub fn head(&self, index: usize, len: u64) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.archive.reader(index)?.take(len).read_to_end(&mut head)?;
        Ok(head)
    }

    pub fn inspect(&self, opener: &Opener, index: usize) -> Result<Arc<Inspection>> {
        match recall(&self.recent.inspection, index) {
            Some(known) => Ok(known),
            None => {
                Ok(keep(&self.recent.inspection, index, self.assets.inspect(opener, index)?.into()))
            }
        }
    }

    /// As much of an entry's text as makes `is_enough` true, or else all of it.
    pub fn text(&self, index: usize, is_enough: impl Fn(&str) -> bool) -> Result<Arc<Text>> {
        let size = self.entry(index)?.size();
        let mut known = recall(&self.recent.text, index);
        let mut len: u64 = 512 << 10;
        loop {
            if let Some(text) = known.filter(|it| it.unread == 0 || is_enough(&it.text)) {
                return Ok(keep(&self.recent.text, index, text));
            }
            if len > LONGEST_TEXT {
                let cause =
                    "only the first 128 MiB are shown as text; download the entry to read on";
                return Err(Failure::refused(cause));
            }
            let mut bytes = self.head(index, len)?;
            if len < size {
                // A character that is cut in two would make its encoding look wrong.
                bytes.truncate(bytes.iter().rposition(u8::is_ascii).unwrap_or(bytes.len()));
            }
            let unread = size.saturating_sub(bytes.len() as u64);
            known = Some(Arc::new(Text { text: decode_text(&bytes).into(), unread }));
            len *= 4;
        }
    }
}
