//! Writing a PBO. Contents are stored, which every game reads.

use sha1::Sha1;

use super::{
    CHECKSUM, HAS_PROPERTIES, HEADER, PREFIX, PROPERTIES, Pbo, STORED, check_file, prefix_file,
};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Attributes, MTIME, Window};
use crate::base::{PutFields, Result};
use crate::formats::digests::{digest_of, report_stale};
use crate::formats::records::put_cstr;
use crate::formats::spelling::BACKSLASHES;

/// The keys and values to write, or `None` if a line is not of that form.
fn properties(attributes: &Attributes) -> Option<Vec<[&[u8]; 2]>> {
    let lines = attributes.bytes(&PROPERTIES).unwrap_or_default().split(|byte| *byte == b'\n');
    let others = lines.filter(|line| !line.is_empty()).map(|line| {
        let at = line.iter().position(|byte| *byte == b'=').filter(|at| *at > 0)?;
        Some([&line[..at], &line[at + 1..]])
    });
    let prefix = attributes.bytes(&PREFIX).map(|prefix| Some([&b"prefix"[..], prefix]));
    let has_no_nul = |pair: &[&[u8]; 2]| !pair.iter().any(|text| text.contains(&0));
    prefix.into_iter().chain(others).map(|pair| pair.filter(has_no_nul)).collect()
}

fn put_record(out: &mut Vec<u8>, name: &[u8], method: [u8; 4], time: i64, len: u64) -> Result<()> {
    put_cstr(out, name);
    out.extend(method);
    [len, 0, time.cast_unsigned(), len].into_iter().try_for_each(|number| out.put_u32(number))
}

impl Writer for Pbo {
    fn rules(&self) -> Rules {
        Rules { max_entry_size: u32::MAX.into(), ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        report_stale(outline.original.as_ref().and_then(check_file), review);
        BACKSLASHES.prepare(outline);
        prefix_file::apply(outline, review);
        if properties(&outline.attributes).is_none() {
            review.violation(None, "pbo.properties takes lines of KEY=VALUE, without a NUL");
        }
        for entry in &mut outline.entries {
            if entry.name.len() == 0 {
                review.violation(&entry.name, "an empty name would end the directory; rename it");
            }
            if entry.attributes.integer(&MTIME).is_some_and(|time| u32::try_from(time).is_err()) {
                review.warning(&entry.name, "its time is left out, since PBO cannot hold it");
                entry.attributes.retain(|attribute, _| attribute.key != MTIME.key);
            }
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, attributes) = (archive.entries(), archive.attributes());
        let properties = properties(attributes).unwrap_or_default();
        let mut head = Vec::new();
        if attributes.integer(&HEADER) != Some(0) || !properties.is_empty() {
            put_record(&mut head, b"", HAS_PROPERTIES, 0, 0)?;
            properties.as_flattened().iter().for_each(|text| put_cstr(&mut head, text));
            head.push(0);
        }
        for entry in entries {
            let (name, time) = (BACKSLASHES.stored(entry), entry.attributes.integer(&MTIME));
            put_record(&mut head, name.as_bytes(), STORED, time.unwrap_or(0), entry.size)?;
        }
        put_record(&mut head, b"", STORED, 0, 0)?;
        sink.put(&head)?;
        sink.put_entries(archive, entries, &Unframed { alignment: 1 })?;
        if attributes.integer(&CHECKSUM) == Some(0) {
            return Ok(());
        }
        let sha1 = digest_of::<Sha1>(&sink.written()?, &mut Window::default())?;
        sink.put(&[&[0], &sha1[..]].concat())
    }
}
