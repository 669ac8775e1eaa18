//! The files whose bytes follow a request, one after another.

use std::io::{self, Read};

use pakkit::{Name, Source};
use serde::Deserialize;

use crate::base::{Failure, Reason, Result};
use crate::session::Session;

#[derive(Deserialize)]
pub struct Files {
    folder: String,
    files: Vec<Upload>,
}

#[derive(Deserialize)]
struct Upload {
    name: String,
    size: u64,
}

impl Files {
    pub fn size(&self) -> u64 {
        self.files.iter().fold(0, |sum, file| sum.saturating_add(file.size))
    }

    /// Each file's whole name, and its part of the upload.
    pub fn cut_from(self, upload: &Source) -> Result<Vec<(Name, Source)>> {
        let (folder, mut parts, mut offset) =
            (Name::unescape(self.folder.as_bytes()), Vec::new(), 0);
        for Upload { name, size } in self.files {
            parts.push((
                [folder.as_bytes(), name.as_bytes()].concat().into(),
                upload.slice(offset, size)?,
            ));
            offset += size;
        }
        Ok(parts)
    }
}

/// Streams an upload into one nameless file, which cannot outlive the process.
pub fn receive(session: &Session, body: &mut dyn Read, size: u64) -> Result<Source> {
    let limit = session.max_upload;
    if size > limit {
        let advice = "raise it with --max-upload, or use `pakkit add`";
        let cause = format!("{size} bytes are more than the upload limit of {limit}; {advice}");
        return Err(Failure::new(Reason::TooLarge, cause));
    }
    if size == 0 && body.read(&mut [0])? == 0 {
        return Ok(Source::from_bytes([]));
    }
    let mut file = io::BufWriter::with_capacity(256 << 10, tempfile::tempfile()?);
    if size == 0 || io::copy(&mut body.take(size), &mut file)? < size || body.read(&mut [0])? > 0 {
        return Err(Failure::refused("the upload does not have its stated size; try again"));
    }
    Ok(Source::from_file(file.into_inner().map_err(io::Error::from)?)?)
}
