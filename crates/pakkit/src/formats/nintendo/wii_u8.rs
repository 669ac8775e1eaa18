//! U8, the archive of the Wii.
//!
//! ```text
//! header   55 AA 38 2D, u32 offset of the nodes, size of nodes and names, offset of the data,
//!          16 spare bytes
//! file     u8 0, u24 name offset, u32 offset, size
//! folder   u8 1, u24 name offset, u32 parent, the node after its last descendant
//! ```
//!
//! Numbers are big-endian. The first node is the root, and names follow the last. Many games keep
//! everything in a folder named `.`. A channel's banner has an `IMET` header before all this, and
//! offsets count from the signature.

use std::path::Path;

use md5::{Digest, Md5};

use super::yaz0::{self, WRAPPER};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Checks, Entry, Handler, Index, Info, Place, Probe, Role, Source,
};
use crate::base::{Error, Fields, Match, Name, PutFields, Result};
use crate::formats::records::past_padding;
use crate::formats::tree::{self, Order, Tree};
use crate::formats::walk::{LONGEST_PATH, Paths, damage, folder_record, name_at, survive};

const SIGNATURE: &[u8] = b"\x55\xAA\x38\x2D";
const HEADER_LEN: u64 = 32;
const NODE_LEN: usize = 12;
const ALIGNMENT: u64 = 32;
const BANNER_LEN: usize = 0x600;

static BANNER: Attribute = Attribute::bytes("u8.banner", BANNER_LEN + 0x40);
/// The header's spare bytes, unless they are zeros.
static SPARE: Attribute = Attribute::bytes("u8.spare", 16).role(Role::Incidental);

static INFO: Info = Info {
    id: "u8",
    title: "Nintendo U8",
    extensions: &["arc", "szs", "u8", "bnr"],
    ignores_case: true,
    archive_attributes: &[&WRAPPER, &yaz0::SPARE, &BANNER, &SPARE],
    ..Info::FOLDER
};

pub struct U8;

pub fn begins(head: &[u8]) -> bool {
    head.starts_with(SIGNATURE)
}

/// The length of the banner header. Inside a channel, it has 64 more bytes at its start.
fn banner_len(head: &[u8]) -> Option<usize> {
    let has = |at: usize, bytes| head.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    let is_banner =
        |extra: &usize| has(extra + 0x40, b"IMET") && has(extra + BANNER_LEN, SIGNATURE);
    [0, 0x40].into_iter().find(is_banner).map(|extra| extra + BANNER_LEN)
}

impl Handler for U8 {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        match banner_len(&probe.head) {
            Some(_) => Match::certain("it is a Wii banner, with a U8 archive after its header"),
            None => super::claim(probe, "a U8 archive", begins),
        }
    }

    fn index(&self, _source: &Source, index: &mut Index) -> Result<()> {
        let source = yaz0::unwrap(index)?;
        let head = source.read("the header", 0, source.len().min(0x800))?;
        let (banner, header) = head.split_at(banner_len(&head).unwrap_or(0));
        let base = banner.len() as u64;
        let mut fields = Fields::new(header, base).big_endian(true);
        if fields.bytes(4)? != SIGNATURE {
            return Err(damage("it does not begin with U8's signature"));
        }
        let (offset, len, data) = (fields.wide_u32()?, fields.wide_u32()?, fields.wide_u32()?);
        let spare = fields.array::<16>()?;
        index.attributes.set_bytes(&BANNER, banner);
        index.attributes.set_bytes(&SPARE, if spare == [0; 16] { &[] } else { &spare });
        list(&source.read("the directory", base + offset, len)?, base + offset, base, index)?;
        index.lay_out(base + HEADER_LEN, base + offset, len.max(data.saturating_sub(offset)));
        let ends = index.entries.iter().filter_map(|entry| match entry.place {
            Place::Range { offset, len } => Some(offset + len),
            _ => None,
        });
        index.end = index.end.max(ends.max().map(|end| past_padding(&source, end, ALIGNMENT)));
        if index.attributes.bytes(&WRAPPER).is_some() {
            // Nothing can follow the compressed stream, so what ends the file counts as a gap.
            index.structure.push(source.len()..source.len());
        }
        Ok(())
    }

    /// A banner header ends with its own MD5, taken while that field was zeros.
    fn check(&self, archive: &Archive, checks: &mut Checks) {
        let banner = archive.attributes().bytes(&BANNER).and_then(<[u8]>::last_chunk::<BANNER_LEN>);
        let Some((covered, stated)) = banner.map(|it| it.split_at(BANNER_LEN - 16)) else { return };
        if stated != [0; 16] {
            let is_sound =
                Md5::new_with_prefix(covered).chain_update([0; 16]).finalize()[..] == *stated;
            checks.record(is_sound.then_some(()).ok_or_else(|| damage("the banner fails its MD5")));
        }
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

/// Folders are told by where they end. Some tools get their parents wrong.
fn list(table: &[u8], offset: u64, base: u64, index: &mut Index) -> Result<()> {
    let mut fields = Fields::new(table, offset).big_endian(true);
    fields.skip(8)?;
    let count = fields.wide_u32()?;
    let names = usize::try_from(count * NODE_LEN as u64).ok().and_then(|len| table.get(len..));
    let names = names.ok_or_else(|| damage(format!("{count} nodes do not fit the directory")))?;
    let (mut paths, mut open) = (Paths::new(&index.source), Vec::<(u64, Vec<u8>)>::new());
    let mut list_all = |index: &mut Index| {
        for number in 1..count {
            let (kind_and_name, offset, size) =
                (fields.wide_u32()?, fields.wide_u32()?, fields.wide_u32()?);
            while open.pop_if(|(end, _)| *end <= number).is_some() {}
            let folder = open.last().map_or(&[][..], |(_, path)| path);
            let name = name_at(names, kind_and_name & 0xFF_FFFF)?;
            match kind_and_name >> 24 {
                0 => index.push(Entry::plain(paths.file(folder, name)?, base + offset, size))?,
                _ if size <= number + 1 => {
                    index.push(folder_record(&paths.folder(folder, name)?))?
                }
                _ => open.push((size, paths.folder(folder, name)?)),
            }
        }
        Ok(())
    };
    let outcome = list_all(index);
    survive(index, outcome)
}

impl Writer for U8 {
    fn rules(&self) -> Rules {
        Rules {
            max_name: LONGEST_PATH,
            keeps_folder_records: true,
            max_file_size: u32::MAX.into(),
            header_len: HEADER_LEN,
            record_len: NODE_LEN as u64,
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        let is_dotted = |entry: &Entry| entry.name.as_bytes().starts_with(b"./");
        let old = outline.original.as_ref().map_or(&outline.entries[..], Archive::entries);
        let mut old =
            old.iter().filter(|it| outline.original.is_some() || it.established).peekable();
        if old.peek().is_some() && old.all(is_dotted) {
            // The game looks for a new file where all the others are.
            for entry in outline.entries.iter_mut().filter(|it| !it.established && !is_dotted(it)) {
                entry.name = Name::joined(&[b"./", entry.name.as_bytes()]);
            }
        }
        // Some readers put a file into the last folder that they saw, but an old order stays.
        let old = Tree::of(outline.entries.iter().filter(|entry| entry.established));
        let order = if old.has_files_first() { Order::FilesFirst } else { Order::AsMentioned };
        tree::arrange(outline, order, review);
        let has_changed = outline.entries.iter().any(|entry| entry.is_added);
        if outline.attributes.bytes(&BANNER).is_some() && has_changed {
            review.warning(None, "the banner header is kept, with the old files' sizes in it");
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let attributes = archive.attributes();
        let tree = Tree::of(archive.records().map(|(_, entry)| entry));
        let names_len = tree.nodes.iter().map(|node| node.step.len() + 1).sum::<usize>();
        if names_len > 0xFF_FFFF {
            return Err(Error::refused("the names take over 16 MiB").advise("split the archive"));
        }
        let table_len = (tree.nodes.len() * NODE_LEN + names_len) as u64;
        sink.put(attributes.bytes(&BANNER).unwrap_or_default())?;
        let base = sink.reserve(HEADER_LEN + table_len)?;
        sink.align(ALIGNMENT)?;
        let data = sink.position() - base;
        let framing = Unframed { alignment: ALIGNMENT };
        let mut bodies = sink.put_entries(archive, archive.entries(), &framing)?.into_iter();

        let words = |numbers: [u64; 3]| numbers.map(|it| (it as u32).to_be_bytes()).concat();
        let (mut table, mut names) = (SIGNATURE.to_vec(), Vec::new());
        table.extend(words([HEADER_LEN, table_len, data]));
        table.put_padded(attributes.bytes(&SPARE).unwrap_or_default(), 16)?;
        for node in &tree.nodes {
            let name = names.len() as u64;
            table.extend(match (!node.is_folder).then(|| bodies.next()).flatten() {
                Some(body) => words([name, body.offset - base, body.len]),
                None => words([1 << 24 | name, node.parent as u64, node.end as u64]),
            });
            names.extend(node.step.iter().chain(&[0]));
        }
        sink.patch(base, &[table, names].concat())?;

        let extension = sink.settings().target.and_then(Path::extension).unwrap_or_default();
        let is_new_szs = sink.original().is_none() && extension.eq_ignore_ascii_case("szs");
        match attributes.bytes(&WRAPPER).map_or(is_new_szs, |wrapper| wrapper == b"yaz0") {
            true => yaz0::wrap(attributes, sink),
            false => Ok(()),
        }
    }
}
