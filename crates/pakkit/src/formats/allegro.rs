//! Allegro 4's datafiles and packed files.
//!
//! ```text
//! file       "slh." and plain bytes, or "slh!" and LZSS
//! datafile   "ALL.", a folder
//! folder     u32 count, objects
//! object     properties, type[4], u32 stored size, i32 size, body
//! property   "prop", id[4], u32 length, text
//! ```
//!
//! Numbers are big-endian. A negative size means that the body is LZSS. An object of type `FILE`
//! is a folder. One whose `NAME` was stripped is listed by its number, as `#3`. Bodies are
//! Allegro's own encodings, except those of type `DATA`. Without `ALL.`, the file is one entry.

use super::views::Views;
use super::walk::{Paths, damage, folder_record, own_stem, survive};
use crate::archive::{Attribute, Entry, Handler, Index, Info, Probe, Role, Source, Window};
use crate::base::{Error, Fields, Match, Result};
use crate::codecs::lzss::ALLEGRO;

pub(super) const FORMATS: &[&dyn Handler] = &[&Allegro];

const PLAIN: &[u8] = b"slh.";
const PACKED: &[u8] = b"slh!";
const DATAFILE: &[u8] = b"ALL.";
const MOST_DEPTH: usize = 64;

static TYPE: Attribute = Attribute::text("allegro.type", 4).role(Role::Incidental).usually("DATA");
/// The other properties, as `ID=text` on a line each.
static PROPERTIES: Attribute =
    Attribute::text("allegro.properties", 1 << 20).role(Role::Incidental);

static INFO: Info = Info {
    id: "allegro-dat",
    title: "Allegro 4 datafile",
    extensions: &["dat"],
    ignores_case: true,
    entry_attributes: &[&TYPE, &PROPERTIES],
    ..Info::FOLDER
};

struct Allegro;

impl Handler for Allegro {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        match probe.head.split_at_checked(4)? {
            (PLAIN, rest) if rest.starts_with(DATAFILE) => {
                Match::certain("it begins with slh.ALL.")
            }
            (PACKED, [flags, rest @ ..]) if flags & 15 == 15 && rest.starts_with(DATAFILE) => {
                Match::certain("it begins with slh! and decodes to a datafile")
            }
            (PACKED, rest) if !rest.is_ascii() => Match::likely("it is a file packed by Allegro"),
            (PLAIN | PACKED, rest) if !rest.is_ascii() || probe.has_extension("dat") => {
                Match::possible("it begins like a file written by Allegro")
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        // The shortest that holds anything; cut any earlier, a datafile would pass for one entry.
        let head = source.read("the header", 0, 9)?;
        let mut walk = Walk { views: Views::new(source), paths: Paths::new(source), decoded: 0 };
        let rest = source.slice(4, source.len() - 4)?;
        let contents = match &head[..4] {
            PLAIN => rest,
            PACKED => walk.decode(&rest, index)?,
            _ => {
                return Err(Error::unsupported(
                    "it is no datafile, or is encrypted with a password",
                )
                .advise("Allegro's dat tool takes the password"));
            }
        };
        match &contents.read("the header", 0, contents.len().min(4))?[..] {
            DATAFILE => {
                let outcome = walk.list(&contents.slice(4, contents.len() - 4)?, b"", 0, index);
                survive(index, outcome)?;
            }
            b"all." => {
                return Err(Error::unsupported("this is a datafile of Allegro 1")
                    .advise("Allegro's dat tool updates it"));
            }
            _ => index.push(walk.entry(own_stem(index).into(), &contents, 0, contents.len()))?,
        }
        index.locator = Some(Box::new(walk.views));
        Ok(())
    }
}

struct Walk {
    views: Views,
    paths: Paths,
    /// The bytes decoded so far, in order to find the objects.
    decoded: u64,
}

/// What comes before an object's body.
#[derive(Default)]
struct Object {
    name: Vec<u8>,
    properties: Vec<u8>,
    kind: [u8; 4],
    len: u64,
    size: i32,
}

impl Object {
    /// Moves `offset` to the body.
    fn read(folder: &Source, offset: &mut u64, window: &mut Window) -> Result<Self> {
        const LONGEST_PROPERTY: u64 = 1 << 16;
        let mut object = Self::default();
        let mut take = |len: u64| {
            folder.require("an object's header", *offset, len)?;
            *offset += len;
            window.read(folder, *offset - len, len as usize).map(<[u8]>::to_vec)
        };
        loop {
            let record = take(12)?;
            let mut fields = Fields::new(&record, 0).big_endian(true);
            object.kind = fields.array()?;
            if object.kind != *b"prop" {
                (object.len, object.size) = (fields.wide_u32()?, fields.u32()?.cast_signed());
                return Ok(object);
            }
            match (fields.bytes(4)?, fields.wide_u32()?) {
                (_, LONGEST_PROPERTY..) => return Err(damage("a property is too long to be one")),
                (b"NAME", len) => object.name = take(len)?,
                (id, len) => object.properties.extend([id, b"=", &take(len)?, b"\n"].concat()),
            }
        }
    }
}

impl Walk {
    fn decode(&mut self, packed: &Source, index: &mut Index) -> Result<Source> {
        let (decoded, failure) = Source::spool(ALLEGRO.decoder(packed.input())?, &index.limits)?;
        failure.into_iter().for_each(|failure| index.report(ALLEGRO.blame(failure)));
        self.decoded += decoded.len();
        index.limits.allow_decoded(self.decoded).map(|()| decoded)
    }

    fn entry(&mut self, path: Vec<u8>, source: &Source, offset: u64, len: u64) -> Entry {
        self.views.gather(path, source, |runs| runs.push(offset, len))
    }

    fn list(
        &mut self,
        folder: &Source,
        path: &[u8],
        depth: usize,
        index: &mut Index,
    ) -> Result<()> {
        let count = Fields::new(&folder.read("the count", 0, 4)?, 0).big_endian(true).u32()?;
        let (mut offset, mut window) = (4, Window::default());
        if count == 0 && depth > 0 {
            index.push(folder_record(path))?;
        }
        for number in 0..count {
            let mut object = Object::read(folder, &mut offset, &mut window)?;
            if object.name.is_empty() {
                object.name = format!("#{number}").into();
            }
            if object.kind == *b"FILE" {
                let outcome = self.enter(folder, offset, &object, path, depth + 1, index);
                survive(index, outcome)?;
            } else {
                let path = self.paths.file(path, &object.name)?;
                let mut entry = self.entry(path, folder, offset, object.len);
                entry.size = object.size.unsigned_abs().into();
                entry.codec = (object.size < 0).then_some(&ALLEGRO);
                entry.attributes.set_text(&TYPE, object.kind.trim_ascii_end());
                entry.attributes.set_text(&PROPERTIES, object.properties.trim_ascii_end());
                index.push(entry)?;
            }
            offset += object.len;
        }
        Ok(())
    }

    fn enter(
        &mut self,
        parent: &Source,
        offset: u64,
        object: &Object,
        path: &[u8],
        depth: usize,
        index: &mut Index,
    ) -> Result<()> {
        if depth > MOST_DEPTH {
            return Err(damage(format!("its folders nest more than {MOST_DEPTH} deep")));
        }
        // What there is of a folder that is cut short is still listed.
        let body = parent.slice(offset, object.len.min(parent.len() - offset))?;
        let body = if object.size < 0 { self.decode(&body, index)? } else { body };
        let path = self.paths.folder(path, &object.name)?;
        self.list(&body, &path, depth, index)
    }
}
