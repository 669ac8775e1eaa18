//! Electron's ASAR.
//!
//! ```text
//! header   u32 4, u32 length of the rest of the header, u32 that less 4, u32 length of the JSON,
//!          the JSON of a tree of nodes, zeros up to a multiple of 4
//! ```
//!
//! Offsets are decimal strings that count from the header's end. A file that is marked `unpacked`
//! has none: it lies in the folder `NAME.asar.unpacked` beside the archive.

mod integrity;
mod node;
mod write;

use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Check, Checksum, Domain, Entry, Handler, Index, Info, Kind, LINK, Locator,
    MODE, Piece, Place, Probe, Source, Stored, Value, Window,
};
use crate::base::{Error, ErrorKind, Fields, Match, Name, Result};
use integrity::Integrity;
use node::Node;

pub(super) const FORMATS: &[&dyn Handler] = &[&Asar];

const PREAMBLE_LEN: u64 = 16;
const LONGEST_JSON: u64 = 128 << 20;
/// What a header may take once it is parsed. One of real files reaches the other limit first.
const LARGEST_TREE: u64 = 400 << 20;
const EXECUTABLE: i64 = 0o755;

/// The node of an entry that lies beside the archive.
static UNPACKED: Attribute = Attribute::new("asar.unpacked", Domain::Json).tied_to_contents();

static INFO: Info = Info {
    id: "asar",
    title: "Electron ASAR",
    extensions: &["asar"],
    entry_attributes: &[&MODE, &LINK, &UNPACKED],
    ..Info::FOLDER
};

struct Asar;

/// Where the contents begin, and the length of the JSON.
fn preamble(head: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(head, 0);
    let (four, len) = (fields.u32()?, fields.wide_u32()?);
    let (payload_len, json_len) = (fields.wide_u32()?, fields.wide_u32()?);
    if four != 4 || payload_len + 4 != len || json_len + 4 > payload_len {
        return Err(damaged("the lengths in the header disagree".into()));
    }
    Ok((8 + len, json_len))
}

fn damaged(cause: String) -> Error {
    Error::damaged(cause).advise("the file is damaged, so copy or download it again")
}

fn read_tree(source: &Source, len: u64) -> Result<Node> {
    let past_limit = |cause: &str| {
        Error::new(ErrorKind::Limit, cause).advise("unpack the archive with @electron/asar")
    };
    if len > LONGEST_JSON {
        return Err(past_limit("the header takes over 128 MiB"));
    }
    let json = source.read("the header", PREAMBLE_LEN, len)?;
    let count = |mark: u8| json.iter().filter(|byte| **byte == mark).count() as u64;
    // Any brace may be a node, and any comma a string.
    if 160 * count(b'{') + 56 * count(b',') > LARGEST_TREE {
        return Err(past_limit("the header's tree would take over 400 MiB"));
    }
    serde_json::from_slice(&json)
        .map_err(|error| damaged(format!("the header is not a tree of files ({error})")))
}

impl Handler for Asar {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let json = probe.head.get(PREAMBLE_LEN as usize..)?.strip_prefix(b"{")?;
        let is_tree = json.trim_ascii_start().starts_with(b"\"files\"");
        let (start, _) = is_tree.then(|| preamble(&probe.head).ok())??;
        Match::by_signature("the header of an ASAR", start <= probe.len())
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (start, json_len) = preamble(&source.read("the header", 0, PREAMBLE_LEN)?)?;
        source.require("the header", 0, start)?;
        let root = read_tree(source, json_len)?;
        let children = root.files.ok_or_else(|| damaged("the header has no files".into()))?;
        let folder = format!("{}.unpacked/", index.file_name());
        let table = Table { files: Vec::new(), folder };
        let name_budget = 16 * json_len + (1 << 20);
        let mut walk = Walk { index, table, start, end: start, name_budget, absent: 0 };
        walk.folder("", children.0)?;
        let Walk { table, end, absent, .. } = walk;
        index.end = Some(end);
        index.warnings.extend((absent > 0).then(|| {
            let folder = &table.folder;
            format!("{folder} should be beside this file, with {absent} of the entries in it")
        }));
        index.locator = Some(Box::new(table));
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

struct Walk<'a> {
    index: &'a mut Index,
    table: Table,
    start: u64,
    end: u64,
    /// A folder's name is stored once, but takes memory for each entry under it.
    name_budget: u64,
    /// How many unpacked files were not found.
    absent: usize,
}

impl Walk<'_> {
    fn folder(&mut self, prefix: &str, children: Vec<(String, Node)>) -> Result<()> {
        for (name, mut node) in children {
            self.index.job.check()?;
            let path = [prefix, &name, if node.files.is_some() { "/" } else { "" }].concat();
            self.name_budget =
                (self.name_budget.checked_sub(path.len() as u64)).ok_or_else(|| {
                    damaged("the names are too long for a header of this size".into())
                })?;
            let children = node.files.take().map(|children| children.0);
            let unpacked = node.unpacked.then(|| Value::Json(node.to_json()));
            let mut entry = match (&children, node.link.take()) {
                (Some(_), _) => Entry::bare(&*path, Kind::Folder),
                (None, Some(link)) => {
                    let mut entry = Entry::bare(&*path, Kind::Special);
                    entry.attributes.set(&LINK, Value::Text(link.into()));
                    entry
                }
                (None, None) => self.file(path.as_str().into(), node),
            };
            // Other folders are implied by what is in them.
            if children.as_ref().is_none_or(Vec::is_empty) || unpacked.is_some() {
                unpacked.into_iter().for_each(|node| entry.attributes.set(&UNPACKED, node));
                self.index.push(entry)?;
            }
            children.into_iter().try_for_each(|children| self.folder(&path, children))?;
        }
        Ok(())
    }

    fn file(&mut self, name: Name, node: Node) -> Entry {
        let (key, mut size) = (self.table.files.len() as u64, node.size.unwrap_or(0));
        let offset = node.offset.and_then(|digits| digits.parse::<u64>().ok());
        let offset = offset.filter(|_| !node.unpacked).map(|at| at.saturating_add(self.start));
        let found = match offset {
            Some(_) if size == 0 => Ok(()),
            Some(offset) => {
                self.end = self.end.max(offset.saturating_add(size));
                self.index.source.require("the entry", offset, size)
            }
            None if !node.unpacked => Err(damaged("the entry has no offset".into())),
            None => {
                let Ok(part) = self.index.parts.open(&self.table.part(&name)) else {
                    self.absent += 1;
                    return Entry::bare(name, Kind::Special);
                };
                size = part.len();
                Ok(())
            }
        };
        let place = found.map_or_else(Place::Broken, |()| Place::Located { key, len: size });
        let mut entry = Entry::new(name, size, place);
        if node.executable {
            entry.attributes.set_integer(&MODE, EXECUTABLE);
        }
        // Files beside the archive are signed and rebuilt after packing, and Electron takes them
        // as they are.
        let integrity = node.integrity.filter(|stated| stated.is_sha256() && !node.unpacked);
        entry.checksum = integrity.as_ref().map(|_| Checksum::Located);
        self.table.files.push((offset, integrity));
        entry
    }
}

struct Table {
    /// An unpacked file has no offset.
    files: Vec<(Option<u64>, Option<Box<Integrity>>)>,
    folder: String,
}

impl Table {
    fn part(&self, name: &Name) -> Name {
        Name::joined(&[self.folder.as_bytes(), name.as_bytes()])
    }
}

impl Locator for Table {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let Index { source, parts, .. } = archive.index();
        let piece = match self.files[key as usize].0 {
            _ if entry.size == 0 => Piece::of(source, 0, 0),
            Some(offset) => Piece::of(source, offset, entry.size),
            None => Piece::whole(parts.open(&self.part(&entry.name))?),
        };
        Ok(piece.into())
    }

    fn check(&self, key: u64) -> Option<Box<dyn Check>> {
        self.files[key as usize].1.as_deref().map(Integrity::check)
    }
}
