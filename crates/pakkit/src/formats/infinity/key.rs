//! A KEY with its BIFs, as one archive.
//!
//! ```text
//! header     "KEY V1  ", u32 BIFs, u32 resources, u32 offset of each table
//! BIF        u32 size, u32 name offset, u16 name length, u16 location
//! resource   name[8], u16 type, u32 locator
//! ```
//!
//! Only the BIFs know the sizes, so their tables are read on opening. A BIF that is missing or
//! damaged fails just its own entries.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::bif::Resource;
use super::bif_set::BifSet;
use super::{LOCATOR, TILESET, TYPE, file_name};
use crate::archive::{
    Archive, Attribute, Entry, Handler, Index, Info, Locator, Place, Probe, Role, Source, Stored,
    Window, Winner,
};
use crate::base::{Error, ErrorKind, Fields, Match, Name, Result};

const SIGNATURE: &str = "KEY V1  ";
const HEADER_LEN: u64 = 24;
const RESOURCE_LEN: u64 = 14;

/// Where installers put BIFs, beside the KEY. GOG's Baldur's Gate II has some in `data/Data`.
const FOLDERS: [&str; 10] =
    ["", "data/", "lang/en_US/", "cache/", "CD1/", "CD2/", "CD3/", "CD4/", "CD5/", "CD6/"];

/// The BIF that holds the entry.
static BIF: Attribute = Attribute::text("infinity.bif", 65_535).role(Role::Derived);

static INFO: Info = Info {
    id: "key",
    title: "Infinity Engine KEY",
    extensions: &["key"],
    has_folders: false,
    ignores_case: true,
    winner: Winner::Last,
    entry_attributes: &[&TYPE, &LOCATOR, &BIF],
    ..Info::FOLDER
};

pub(super) struct Key;

struct Header {
    bifs: u64,
    resources: u64,
    bifs_at: u64,
    resources_at: u64,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(bytes, 0);
        fields.skip(SIGNATURE.len())?;
        Ok(Self {
            bifs: fields.wide_u32()?,
            resources: fields.wide_u32()?,
            bifs_at: fields.wide_u32()?,
            resources_at: fields.wide_u32()?,
        })
    }

    /// Later BioWare games kept the signature, but have a 64-byte header and 16-byte names.
    fn is_aurora(&self, file_len: u64) -> bool {
        self.resources > 0
            && self.bifs_at >= 64
            && self.resources_at + self.resources * 22 == file_len
    }

    fn bif_name(&self, source: &Source, number: u64) -> Result<Name> {
        const WHAT: &str = "the list of BIFs";
        const LONGEST: u16 = 260;
        if number >= self.bifs {
            let cause = format!("it lies in BIF {number}, but the KEY lists {} BIFs", self.bifs);
            return Err(Error::new(ErrorKind::NotFound, cause));
        }
        // The Baldur's Gate demo leaves the sizes out, so its first word leads to the first name.
        let first = source.read(WHAT, self.bifs_at, 4)?;
        let is_demo = Fields::new(&first, 0).wide_u32()? == self.bifs_at + 8 * self.bifs;
        let offset = self.bifs_at + if is_demo { 8 * number } else { 12 * number + 4 };
        let record = source.read(WHAT, offset, 6)?;
        let mut fields = Fields::new(&record, offset);
        let (offset, len) = (fields.wide_u32()?, fields.u16()?.min(LONGEST));
        Ok(Name::from_field(&source.read("a BIF's name", offset, len.into())?))
    }
}

/// What is left of a locator once the BIF is known. Files and tilesets are numbered apart.
fn number_in_bif(locator: u32, is_tileset: bool) -> (bool, u32) {
    (is_tileset, if is_tileset { locator >> 14 & 0x3F } else { locator & 0x3FFF })
}

fn number_asked_for(locator: u32, kind: u16) -> (bool, u32) {
    // Some tools store a TIS as an ordinary file, with no tileset number.
    number_in_bif(locator, kind == TILESET && number_in_bif(locator, true).1 != 0)
}

/// A BIF of the set.
struct Opened {
    name: Name,
    place: usize,
    resources: HashMap<(bool, u32), Resource>,
}

impl Opened {
    /// Keeps only the `wanted` resources, since many records of a KEY may name one large BIF.
    fn new(
        name: Name,
        wanted: impl Fn(&(bool, u32)) -> bool,
        set: &mut BifSet,
        index: &Index,
    ) -> Result<Self> {
        let (part, source) = find(&name, index)?;
        let (place, resources) =
            set.add(Some(part.clone()), source, &index.limits).map_err(|error| {
                Error::new(error.kind(), format!("cannot read {}", error.in_file(part)))
            })?;
        let numbered = |resource: Resource| {
            (number_in_bif(resource.locator, resource.tiles.is_some()), resource)
        };
        let resources = resources.into_iter().map(numbered).filter(|(number, _)| wanted(number));
        Ok(Self { name, place, resources: resources.collect() })
    }

    fn get(&self, locator: u32, kind: u16) -> Result<Resource> {
        let resource = self.resources.get(&number_asked_for(locator, kind));
        resource.copied().ok_or_else(|| {
            Error::damaged(format!("{} has no resource {locator:#x}", self.name))
                .advise("check that the KEY and the BIF come from the same version of the game")
        })
    }
}

/// Opens a BIF where the KEY says or where installers put it, under its name or as a `.cbf`.
fn find(name: &Name, index: &Index) -> Result<(Name, Source)> {
    let bytes = name.as_bytes();
    let stem = &bytes[..bytes.iter().rposition(|byte| *byte == b'.').unwrap_or(bytes.len())];
    for folder in FOLDERS.map(str::as_bytes) {
        for part in [[folder, bytes].concat(), [folder, stem, b".cbf"].concat()].map(Name::from) {
            match index.parts.open(&part) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                outcome => return outcome.map(|source| (part, source)),
            }
        }
    }
    Err(Error::new(ErrorKind::NotFound, format!("the part {name} is missing"))
        .advise("open the KEY in the game's folder, with its BIFs in place"))
}

/// GemRB's own games have a KEY that only names resources. It is sound, but nothing can be read.
struct NoBifs;

impl Locator for NoBifs {
    fn locate<'a>(
        &'a self,
        _: &'a Archive,
        _: &Entry,
        _: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        Err(Error::new(ErrorKind::NotFound, "the KEY lists no BIF to hold it")
            .advise("look for a loose file of this name in the game's folders"))
    }
}

impl Handler for Key {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !probe.head.starts_with(SIGNATURE.as_bytes()) {
            return None;
        }
        let fits =
            |header: Header| header.resources_at + header.resources * RESOURCE_LEN <= probe.len();
        Match::by_signature(SIGNATURE.trim_end(), Header::read(&probe.head).is_ok_and(fits))
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header = Header::read(&source.read("the header", 0, HEADER_LEN)?)?;
        if header.is_aurora(source.len()) {
            return Err(Error::unsupported("this KEY is from Neverwinter Nights or a later game")
                .advise("unkeybif from xoreos-tools opens it"));
        }
        let len = header.resources * RESOURCE_LEN;
        source.require("the table of resources", header.resources_at, len)?;
        index.expect(header.resources)?;
        let table = source.read("the table of resources", header.resources_at, len)?;
        let records = || {
            let offsets = (header.resources_at..).step_by(RESOURCE_LEN as usize);
            table.chunks_exact(RESOURCE_LEN as usize).zip(offsets).map(|(record, offset)| {
                let mut fields = Fields::new(record, offset);
                Ok::<_, Error>((offset, fields.name(8)?, fields.u16()?, fields.u32()?))
            })
        };
        let wanted: HashSet<_> = (records().flatten())
            .map(|(.., kind, locator)| (locator >> 20, number_asked_for(locator, kind)))
            .collect();

        let (mut set, mut bifs) = (BifSet::default(), HashMap::new());
        for record in records() {
            let (offset, stem, kind, locator) = record?;
            // Nothing can ask for a resource without a name, and GemRB skips them too.
            if stem.as_bytes().is_empty() {
                continue;
            }
            let name = file_name(stem.as_bytes(), kind);
            let bif = bifs.entry(locator >> 20).or_insert_with_key(|number| {
                let is_wanted = |resource: &(bool, u32)| wanted.contains(&(*number, *resource));
                Opened::new(header.bif_name(source, (*number).into())?, is_wanted, &mut set, index)
            });
            let found = bif.as_ref().map_err(Error::clone);
            let mut entry = match found.and_then(|bif| Ok((bif.place, bif.get(locator, kind)?))) {
                Ok((place, resource)) => set.entry(name, place, resource),
                Err(_) if header.bifs == 0 => {
                    Entry::new(name, 0, Place::Located { key: 0, len: 0 })
                }
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(error) => Entry::new(name, 0, Place::Broken(error.at(offset))),
            };
            entry.attributes.set_integer(&TYPE, kind);
            entry.attributes.set_integer(&LOCATOR, locator);
            if let Ok(bif) = bif {
                entry.attributes.set_text(&BIF, bif.name.as_bytes());
            }
            index.push(entry)?;
        }
        if header.bifs == 0 && !index.entries.is_empty() {
            index.warnings.push("this KEY lists no BIFs, so it has names but no contents".into());
        }
        index.locator = Some(if header.bifs == 0 { Box::new(NoBifs) } else { Box::new(set) });
        Ok(())
    }
}
