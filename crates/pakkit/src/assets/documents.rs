//! Sokoban collections and saves among the assets. Most would pass for plain text otherwise.

use std::io::Read;

use pakkit_assets::{Format, Shape};

use super::Assets;
use super::files::{Style, Target};
use crate::archive::parts::Neighbourhood;
use crate::archive::{Kind, Probe, Source};
use crate::base::{Confidence, Result};
use crate::documents;
use crate::documents::{Animation, Document};

/// As much of a file as the documents' probe looks at.
const SAMPLE_LEN: u64 = 64 << 10;

impl Assets {
    /// Opens an entry as a Sokoban collection or a save. Ask this before [`decode`](Self::decode),
    /// which takes most of them for text.
    pub fn document(&self, index: usize) -> Result<Option<Document>> {
        if is_other_asset(self.recognise(index)?) {
            return Ok(None);
        }
        match &self.loose {
            Some(loose) => Document::open(&loose.opener, &loose.path),
            None => Document::from_entry(&self.archive, index),
        }
    }

    /// Whether to export an entry as a document. Among many, a text that merely has something
    /// like a board in it stays a text.
    pub(super) fn is_document(&self, index: usize, format: Option<&Format>) -> Result<bool> {
        let entry = self.archive.entry(index)?;
        if is_other_asset(format) || entry.kind != Kind::File {
            return Ok(false);
        }
        if self.named == Some(index) {
            return Ok(self.document(index)?.is_some());
        }
        let mut sample = Vec::new();
        self.archive.open_reader(entry)?.take(SAMPLE_LEN).read_to_end(&mut sample)?;
        let (sample, name) = (Source::from_bytes(sample), entry.name.to_text());
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let claim = documents::probe(&Probe::new(&sample, file_name, &Neighbourhood::Nowhere)?);
        Ok(claim.is_some_and(|(_, claim)| claim.confidence > Confidence::Possible))
    }

    pub(super) fn document_files(
        &self,
        index: usize,
        target: &Target,
        style: Style,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let (Some(document), Target::Folder(folder)) = (self.document(index)?, target) else {
            return Ok(Vec::new());
        };
        let animation = match style {
            Style::Gif => Some(Animation::Gif),
            Style::Apng => Some(Animation::Apng),
            Style::Frames | Style::Sheet => None,
        };
        let files = document.export(animation)?.into_iter();
        Ok(files.map(|(name, contents)| (format!("{folder}/{name}"), contents)).collect())
    }
}

fn is_other_asset(format: Option<&Format>) -> bool {
    format.is_some_and(|format| format.shape != Shape::TEXT)
}
