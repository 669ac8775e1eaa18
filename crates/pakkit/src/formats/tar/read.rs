//! Walking a tar's headers.

use ::tar::{EntryType, Header, PaxExtensions};
use foldhash::HashMap;

use super::{BLOCK, DEVICE, GID, GROUP, PAX, TYPE, UID, USER, is_header, usual_mode};
use crate::archive::{Entry, Index, Kind, LINK, MODE, MTIME, Place, Source, Window};
use crate::base::{Error, ErrorKind, Name, Result};

const LONGEST_EXTENSION: u64 = 1 << 20;

/// What extension entries say about the entry that follows them.
#[derive(Default)]
struct Overrides {
    path: Option<Vec<u8>>,
    link: Option<Vec<u8>>,
    user: Option<Vec<u8>>,
    group: Option<Vec<u8>>,
    size: Option<i64>,
    mtime: Option<i64>,
    uid: Option<i64>,
    gid: Option<i64>,
    is_sparse: bool,
    other_records: Vec<u8>,
}

struct Walk<'a> {
    index: &'a mut Index,
    source: Source,
    window: Window,
    overrides: Overrides,
    /// The latest entry of each name, gathered only once a hard link asks for one.
    by_name: HashMap<Name, usize>,
    gathered: usize,
}

pub(super) fn index(index: &mut Index) -> Result<()> {
    let source = index.source.clone();
    let mut walk = Walk {
        index,
        source,
        window: Window::default(),
        overrides: Overrides::default(),
        by_name: HashMap::default(),
        gathered: 0,
    };
    let mut at = 0;
    loop {
        match walk.step(at) {
            Ok(Some(next)) => at = next,
            Ok(None) => return Ok(()),
            Err(error) if at > 0 && error.kind() == ErrorKind::Damaged => {
                walk.index.report(error.at(at));
                return Ok(());
            }
            Err(error) => return Err(error.at(at)),
        }
    }
}

impl Walk<'_> {
    /// Takes in the header at `at`, and returns the offset of the next.
    fn step(&mut self, at: u64) -> Result<Option<u64>> {
        let damaged = |cause: &str| {
            Error::damaged(cause).advise("the file is damaged, so copy or download it again")
        };
        self.source.require("the next header", at, BLOCK)?;
        let block = self.window.read(&self.source, at, BLOCK as usize)?;
        if !is_header(block) {
            if block.iter().any(|byte| *byte != 0) {
                return Err(damaged("a header's checksum is wrong"));
            }
            let after = self.source.read(
                "the end mark",
                at + BLOCK,
                (self.source.len() - at - BLOCK).min(BLOCK),
            )?;
            return if after.iter().all(|byte| *byte == 0) {
                Ok(None)
            } else {
                Err(damaged("a header is all zeros, but more follows"))
            };
        }
        let header = Header::from_byte_slice(block).clone();
        let mut len =
            header.entry_size().map_err(|_| damaged("a header's size is not a number"))?;
        let data = at + BLOCK;
        match header.entry_type() {
            EntryType::GNULongName => {
                self.overrides.path =
                    Some(Name::from_field(&self.extension(data, len)?).as_bytes().into())
            }
            EntryType::GNULongLink => {
                self.overrides.link =
                    Some(Name::from_field(&self.extension(data, len)?).as_bytes().into())
            }
            EntryType::XHeader => self
                .overrides
                .take_pax(&self.extension(data, len)?)
                .ok_or_else(|| damaged("a pax header is malformed"))?,
            EntryType::XGlobalHeader => {
                let records = [
                    self.index.attributes.bytes(&PAX).unwrap_or_default(),
                    &self.extension(data, len)?,
                ]
                .concat();
                self.index
                    .attributes
                    .set_text(&PAX, &records[..records.len().min(LONGEST_EXTENSION as usize)]);
            }
            _ => {
                let overrides = std::mem::take(&mut self.overrides);
                len = overrides.size.map_or(len, i64::unsigned_abs);
                let entry = self.entry(&header, overrides, data, len);
                self.index.push(entry)?;
                // Links, devices and folders have no data, whatever size they state.
                len = if (b'1'..=b'6').contains(&header.entry_type().as_byte()) { 0 } else { len };
            }
        }
        Ok(Some(data.saturating_add(len.div_ceil(BLOCK).saturating_mul(BLOCK))))
    }

    fn extension(&self, offset: u64, len: u64) -> Result<Vec<u8>> {
        if len > LONGEST_EXTENSION {
            return Err(Error::damaged(format!("an extended header claims {len} bytes")));
        }
        self.source.read("an extended header", offset, len)
    }

    fn entry(&mut self, header: &Header, mut overrides: Overrides, data: u64, len: u64) -> Entry {
        let name = Name::from(overrides.path.take().unwrap_or_else(|| header.path_bytes().into()));
        let link = overrides
            .link
            .take()
            .or_else(|| header.link_name_bytes().map(Vec::from))
            .unwrap_or_default();
        let entry_type = header.entry_type();
        let broken = |name, error: Error| Entry::new(name, len, Place::Broken(error));
        let mut entry = match entry_type {
            _ if overrides.is_sparse || entry_type.is_gnu_sparse() => broken(
                name,
                Error::unsupported("this is a sparse file").advise("unpack it with GNU tar"),
            ),
            EntryType::Directory => Entry::bare(name, Kind::Folder),
            // Before ustar, a closing slash was all that marked a folder.
            EntryType::Regular if len == 0 && name.as_bytes().ends_with(b"/") => {
                Entry::bare(name, Kind::Folder)
            }
            // A hard link is a second name for the same bytes, and is listed as a file.
            EntryType::Link => match self.latest(&link[..].into()) {
                Some(target) => Entry { name, attributes: Default::default(), ..target.clone() },
                None => Entry::bare(name, Kind::Special),
            },
            EntryType::Symlink | EntryType::Char | EntryType::Block | EntryType::Fifo => {
                Entry::bare(name, Kind::Special)
            }
            _ => Entry::plain(name, data, len),
        };
        if entry.kind == Kind::Special {
            entry.attributes.set_text(&LINK, &link);
            if entry_type != EntryType::Symlink {
                entry.attributes.set_integer(&TYPE, entry_type.as_byte());
            }
            if let (Ok(Some(major @ ..0x8000_0000)), Ok(Some(minor))) =
                (header.device_major(), header.device_minor())
                && (major, minor) != (0, 0)
            {
                entry.attributes.set_integer(&DEVICE, i64::from(major) << 32 | i64::from(minor));
            }
        }
        overrides.set_attributes(header, &mut entry);
        entry
    }

    fn latest(&mut self, name: &Name) -> Option<&Entry> {
        let entries = &self.index.entries;
        self.by_name.extend(
            entries
                .iter()
                .enumerate()
                .skip(self.gathered)
                .map(|(at, entry)| (entry.name.clone(), at)),
        );
        self.gathered = entries.len();
        self.by_name.get(name).map(|&at| &entries[at]).filter(|entry| entry.kind == Kind::File)
    }
}

impl Overrides {
    fn take_pax(&mut self, records: &[u8]) -> Option<()> {
        for record in PaxExtensions::new(records) {
            let record = record.ok()?;
            let value = record.value_bytes();
            // Times may have a fraction, which is not kept.
            let number = || record.value().ok()?.split('.').next()?.parse::<i64>().ok();
            match record.key_bytes() {
                b"path" => self.path = Some(value.into()),
                b"linkpath" => self.link = Some(value.into()),
                b"uname" => self.user = Some(value.into()),
                b"gname" => self.group = Some(value.into()),
                b"size" => self.size = Some(number().filter(|size| *size >= 0)?),
                b"mtime" => self.mtime = number(),
                b"uid" => self.uid = number().filter(|id| *id >= 0),
                b"gid" => self.gid = number().filter(|id| *id >= 0),
                b"hdrcharset" => {}
                key if key.starts_with(b"GNU.sparse.") => self.is_sparse = true,
                key => super::write::put_pax_record(&mut self.other_records, key, value),
            }
        }
        (self.other_records.len() as u64 <= LONGEST_EXTENSION).then_some(())
    }

    fn set_attributes(&self, header: &Header, entry: &mut Entry) {
        let in_header = |number: std::io::Result<u64>| i64::try_from(number.ok()?).ok();
        let numbers = [
            (&MTIME, self.mtime, header.mtime()),
            (&UID, self.uid, header.uid()),
            (&GID, self.gid, header.gid()),
        ];
        for (attribute, stated, fallback) in numbers {
            if let Some(number) = stated.or(in_header(fallback)).filter(|number| *number != 0) {
                entry.attributes.set_integer(attribute, number);
            }
        }
        if let Some(mode) = header
            .mode()
            .ok()
            .map(|mode| mode & 0o7777)
            .filter(|mode| *mode != usual_mode(entry.kind))
        {
            entry.attributes.set_integer(&MODE, mode);
        }
        entry
            .attributes
            .set_text(&USER, self.user.as_deref().or(header.username_bytes()).unwrap_or_default());
        entry.attributes.set_text(
            &GROUP,
            self.group.as_deref().or(header.groupname_bytes()).unwrap_or_default(),
        );
        entry.attributes.set_text(&PAX, &self.other_records);
    }
}
