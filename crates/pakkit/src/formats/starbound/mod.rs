//! Starbound's asset pak, in the serialisation that `codecs::starbound::binary` describes.
//!
//! ```text
//! header   "SBAsset6", u64 index offset
//! index    "INDEX", metadata as members, count of records
//! record   path as a string, u64 offset, u64 size
//! ```
//!
//! Numbers are big-endian. Paths are stored with a leading `/`, which entry names go without.
//! The game's packer lays contents out by lower-cased path, but lists them in hash order.

mod metadata;

use crate::archive::writer::{Alphabet, Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Entry, Handler, Index, Info, Probe, Source};
use crate::base::name::without_root;
use crate::base::{Error, Fields, Match, Name, Result};
use crate::codecs::starbound::{Json, binary};
use metadata::METADATA;
pub(crate) use metadata::metadata_of;

pub(super) const FORMATS: &[&dyn Handler] = &[&Starbound];

const SIGNATURE: &str = "SBAsset6";
const INDEX_SIGNATURE: &[u8] = b"INDEX";
const HEADER_LEN: u64 = 16;
/// The index ends the file and states no length. No more than this is taken for it.
const MAX_INDEX_LEN: u64 = 384 << 20;

static INFO: Info = Info {
    id: "starbound-pak",
    title: "Starbound pak",
    extensions: &["pak"],
    ignores_case: true,
    archive_attributes: &[&METADATA],
    ..Info::FOLDER
};

struct Starbound;

/// Where the index goes on after its signature.
fn find_index(source: &Source) -> Result<u64> {
    let mut offset = [0; 8];
    source.require("the header", 0, HEADER_LEN)?;
    source.read_into(SIGNATURE.len() as u64, &mut offset)?;
    let (offset, len) = (u64::from_be_bytes(offset), INDEX_SIGNATURE.len() as u64);
    if source.read("the index", offset, len)? != INDEX_SIGNATURE {
        return Err(Error::damaged("the index is not where the header says")
            .at(offset)
            .advise("the file is damaged, so copy or download it again"));
    }
    Ok(offset + len)
}

fn record<'a>(fields: &mut Fields<'a>) -> Result<(&'a [u8], u64, u64)> {
    let path = binary::bytes(fields)?;
    let mut number = || binary::array(fields).map(u64::from_be_bytes);
    Ok((path, number()?, number()?))
}

impl Handler for Starbound {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !probe.head.starts_with(SIGNATURE.as_bytes()) {
            return None;
        }
        Match::by_signature(SIGNATURE, find_index(probe.source).is_ok())
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        const SHORTEST_RECORD: u64 = 17;
        let start = find_index(source)?;
        let bytes = source.read("the index", start, (source.len() - start).min(MAX_INDEX_LEN))?;
        let mut fields = Fields::new(&bytes, start);
        metadata::set(&mut index.attributes, Json::Object(binary::members(&mut fields)?));
        let count = binary::count(&mut fields)?;
        index.expect(count.min(fields.rest().len() as u64 / SHORTEST_RECORD))?;
        let mut rootless = 0;
        for _ in 0..count {
            let (path, offset, size) = match record(&mut fields) {
                Ok(record) => record,
                Err(error) if index.entries.is_empty() => return Err(error),
                Err(error) => {
                    index.report(error);
                    break;
                }
            };
            rootless += usize::from(!path.starts_with(b"/"));
            index.push(Entry::plain(path.strip_prefix(b"/").unwrap_or(path), offset, size))?;
        }
        index.warnings.extend((rootless > 0).then(|| {
            format!("the leading / that the game needs is missing from {rootless} of the paths; saving adds it")
        }));
        Ok(())
    }

    fn sidecars(&self, archive: &Archive) -> Vec<(Name, Vec<u8>)> {
        metadata::sidecar(archive).into_iter().collect()
    }

    fn claims_folder(&self, entries: &[Entry]) -> bool {
        entries.iter().any(metadata::is_file)
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Starbound {
    fn rules(&self) -> Rules {
        Rules { alphabet: Alphabet::Utf8, allows_repeats: false, ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        for entry in outline.entries.iter_mut().filter(|entry| !entry.established) {
            entry.name = without_root(entry.name.as_bytes()).into();
            if let Some(obstacle) = obstacle_in(&entry.name.to_text()) {
                let message = format!("the game cannot ask for a path with {obstacle}; rename it");
                review.warning(&entry.name, message);
            }
        }
        metadata::gather(outline, review);
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let entries = archive.entries();
        let mut layout: Vec<usize> = (0..entries.len()).collect();
        layout.sort_by_cached_key(|&at| entries[at].name.as_bytes().to_ascii_lowercase());
        let laid_out: Vec<&Entry> = layout.iter().map(|&at| &entries[at]).collect();
        sink.reserve_header(HEADER_LEN)?;
        let bodies = sink.put_entries(archive, &laid_out, &Unframed { alignment: 1 })?;
        let mut bodies: Vec<_> = layout.into_iter().zip(bodies).collect();
        bodies.sort_unstable_by_key(|(at, _)| *at);

        let offset = sink.position();
        let metadata = metadata::get(archive.attributes())?;
        sink.put_record(|head| {
            head.extend(INDEX_SIGNATURE);
            binary::put_members(head, metadata.as_object().unwrap_or(&Vec::new()));
            binary::put_count(head, entries.len() as u64);
            Ok(())
        })?;
        for (at, body) in bodies {
            sink.put_record(|record| {
                binary::put_string(record, &[b"/", entries[at].name.as_bytes()].concat());
                record.extend(body.offset.to_be_bytes());
                record.extend(body.len.to_be_bytes());
                Ok(())
            })?;
        }
        sink.put_header([SIGNATURE.as_bytes(), &offset.to_be_bytes()].concat())
    }
}

/// What keeps the game from looking a path up.
fn obstacle_in(path: &str) -> Option<&'static str> {
    if path.contains([':', '?']) {
        Some("a colon or a question mark")
    } else if path.contains("//") || path.ends_with('/') {
        Some("an empty part")
    } else {
        path.contains("./").then_some("a folder that ends in a dot")
    }
}
