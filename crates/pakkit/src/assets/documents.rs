//! Sokoban collections and saves among the assets. Most would pass for plain text otherwise.

use std::io::Read;

use super::Assets;
use crate::archive::Kind;
use crate::base::{Confidence, Result};
use crate::decoders::{Format, Hints, SAMPLE_LEN, Shape};
use crate::documents::Document;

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
    pub(crate) fn is_document(&self, index: usize, format: Option<&Format>) -> Result<bool> {
        let entry = self.archive.entry(index)?;
        if is_other_asset(format) || entry.kind != Kind::File {
            return Ok(false);
        }
        if self.named == Some(index) {
            return Ok(self.document(index)?.is_some());
        }
        let mut sample = Vec::new();
        self.archive.open_reader(entry)?.take(SAMPLE_LEN as u64).read_to_end(&mut sample)?;
        let claim =
            Format::identify_document(&sample, &Hints::of_file(&entry.name.to_text(), entry.size));
        Ok(claim.is_some_and(|(_, claim)| claim.confidence > Confidence::Possible))
    }
}

fn is_other_asset(format: Option<&Format>) -> bool {
    format.is_some_and(|format| format.shape != Shape::TEXT)
}
