//! tar: ustar, GNU and pax. It is read through gzip, zstd, xz, LZMA and bzip2 too.
//!
//! Each entry is a 512-byte header and its data, padded to 512 bytes; two blocks of zeros end the
//! file. What does not fit a header goes into an extension entry before it. There is no directory,
//! so the headers are read once on opening. A compressed tar is first decoded to a temporary file.

mod original;
mod pax;
mod read;
mod sparse;
mod walk;
mod wrapper;
mod write;

use std::io::Read;

use ::tar::Header;

use crate::archive::writer::Writer;
use crate::archive::{
    Attribute, Handler, Index, Info, Kind, LINK, MODE, MTIME, Probe, Role, Source, Winner,
};
use crate::base::{Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Tar];

const BLOCK: u64 = 512;
const LONGEST_EXTENSION: u64 = 16 << 20;

static UID: Attribute = Attribute::integer("tar.uid", 0, i64::MAX).role(Role::Incidental);
static GID: Attribute = Attribute::integer("tar.gid", 0, i64::MAX).role(Role::Incidental);
static USER: Attribute = Attribute::text("tar.user", 4096).role(Role::Incidental);
static GROUP: Attribute = Attribute::text("tar.group", 4096).role(Role::Incidental);
/// The type byte of an entry that is no file, folder or symbolic link.
static TYPE: Attribute = Attribute::integer("tar.type", 0, 255).tied_to_contents();
/// A device's major number times 2^32, plus its minor number.
static DEVICE: Attribute = Attribute::integer("tar.device", 0, i64::MAX).tied_to_contents();
/// The pax records that have no attribute of their own, such as extended attributes.
static PAX: Attribute =
    Attribute::text("tar.pax", 2 * LONGEST_EXTENSION as usize).role(Role::Incidental);

static INFO: Info = Info {
    id: "tar",
    title: "tar",
    extensions: &["tar"],
    winner: Winner::Last,
    archive_attributes: &[&PAX],
    entry_attributes: &[&MTIME, &MODE, &LINK, &UID, &GID, &USER, &GROUP, &TYPE, &DEVICE, &PAX],
    ..Info::FOLDER
};

struct Tar;

fn usual_mode(kind: Kind) -> u32 {
    if kind == Kind::Folder { 0o755 } else { 0o644 }
}

/// Whether a block's checksum matches. Old tars summed its bytes as signed.
fn is_header(block: &[u8]) -> bool {
    const SUM_FIELD: std::ops::Range<usize> = 148..156;
    let sum = |value: fn(u8) -> i32| {
        let sum_of = |bytes: &[u8]| bytes.iter().copied().map(value).sum::<i32>();
        i64::from(sum_of(block) - sum_of(&block[SUM_FIELD]) + 8 * i32::from(b' '))
    };
    let stated = (block.len() as u64 == BLOCK)
        .then(|| Header::from_byte_slice(block).cksum().ok())
        .flatten();
    stated.map(i64::from).is_some_and(|stated| {
        stated == sum(i32::from) || stated == sum(|byte| byte.cast_signed().into())
    })
}

impl Handler for Tar {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let first = &probe.head[..probe.head.len().min(BLOCK as usize)];
        let has_signature = first.get(257..262) == Some(b"ustar");
        if is_header(first) {
            return if has_signature {
                Match::certain("it begins with a ustar header")
            } else {
                Match::likely("it begins with an old tar header")
            };
        }
        if let Some(codec) = wrapper::codec(first) {
            let mut block = [0; BLOCK as usize];
            let start = probe.source.slice(0, probe.len().min(2 << 20)).ok()?;
            codec.decoder(start.input()).ok()?.read_exact(&mut block).ok()?;
            let name = probe.file_name.to_ascii_lowercase();
            let is_named_so = name.contains(".tar.") || name.ends_with(".tgz");
            return (is_header(&block) || (is_named_so && block == [0; _]))
                .then(|| Match::certain(format!("it is a tar compressed with {}", codec.id)))?;
        }
        if has_signature
            && first[0] != 0
            && first[262..].starts_with(if first.get(262) == Some(&0) {
                b"\x0000"
            } else {
                b"  \0"
            })
        {
            return Match::likely("it begins with a ustar header, which is damaged");
        }
        // GNU tar pads an empty archive to 10 KiB.
        let is_empty = [2 * BLOCK, 20 * BLOCK].contains(&probe.len())
            && probe.head.iter().chain(&probe.tail).all(|byte| *byte == 0);
        is_empty.then(|| Match::possible("it holds only zeros, as an empty tar does"))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let head = source.read("the header", 0, source.len().min(BLOCK))?;
        let codec = wrapper::codec(&head).filter(|_| !is_header(&head));
        let is_whole = codec.map_or(Ok(false), |codec| wrapper::unwrap(codec, index))?;
        read::index(index, is_whole, source.len())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}
