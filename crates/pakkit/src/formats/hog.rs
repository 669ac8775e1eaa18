//! The HOG of Descent and Descent II.
//!
//! ```text
//! header   "DHF"
//! entry    name[13], u32 size, contents
//! ```
//!
//! Entries follow each other to the end of the file. There is no count, so a file that is cut
//! exactly between two of them looks whole.

use super::walk::survive;
use crate::archive::writer::{Body, Framing, Rules, Sink, Writer};
use crate::archive::{Archive, Entry, Handler, Index, Info, Probe, Source, Window};
use crate::base::{Fields, Match, Name, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Hog];

const SIGNATURE: &str = "DHF";
const NAME_WIDTH: usize = 13;
const RECORD_LEN: u64 = 17;

static INFO: Info = Info {
    id: "hog",
    title: "Descent HOG",
    extensions: &["hog"],
    has_folders: false,
    ignores_case: true,
    ..Info::FOLDER
};

struct Hog;

fn record(mut fields: Fields) -> Result<(Name, u64)> {
    Ok((fields.name(NAME_WIDTH)?, fields.wide_u32()?))
}

fn list(source: &Source, index: &mut Index) -> Result<()> {
    let (mut offset, mut window) = (SIGNATURE.len() as u64, Window::default());
    while offset < source.len() {
        source.require("an entry's header", offset, RECORD_LEN)?;
        let bytes = window.read(source, offset, RECORD_LEN as usize)?;
        let (name, size) = record(Fields::new(bytes, offset))?;
        index.push(Entry::plain(name, offset + RECORD_LEN, size))?;
        offset += RECORD_LEN + size;
    }
    Ok(())
}

impl Handler for Hog {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let first = probe.head.strip_prefix(SIGNATURE.as_bytes())?;
        // Three letters may begin a text, which has no NUL to end a name.
        match record(Fields::new(first, 0)) {
            Ok((name, size)) if name.len() < NAME_WIDTH => {
                Match::by_signature(SIGNATURE, size + RECORD_LEN < probe.len())
            }
            _ if first.is_empty() || probe.has_extension("hog") => {
                Match::possible("it begins with DHF, but no entry follows")
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        source.require("the header", 0, SIGNATURE.len() as u64)?;
        let outcome = list(source, index);
        survive(index, outcome)
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Framing for Hog {
    fn header(&self, entry: &Entry, _body: &Body, out: &mut Vec<u8>) -> Result<()> {
        out.put_padded(entry.name.as_bytes(), NAME_WIDTH)?;
        out.put_u32(entry.size)
    }
}

impl Writer for Hog {
    fn rules(&self) -> Rules {
        Rules {
            max_name: NAME_WIDTH - 1,
            max_established_name: NAME_WIDTH,
            max_file_size: i32::MAX as u64,
            header_len: SIGNATURE.len() as u64,
            record_len: RECORD_LEN,
            ..Rules::OPEN
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.put(SIGNATURE.as_bytes())?;
        sink.put_entries(archive, archive.entries(), self).map(drop)
    }
}
