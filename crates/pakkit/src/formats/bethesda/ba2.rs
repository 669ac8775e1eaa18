//! The BA2 of Fallout 4 (versions 1, 7 and 8), Fallout 76 and Starfield (2 and 3).
//!
//! ```text
//! header   "BTDX", u32 version, "GNRL" or "DX10", u32 count, u64 offset of the names or 0
//!          versions 2 and 3: 8 more bytes; version 3: u32 method, where 3 is LZ4 blocks
//! record   u32 name hash, extension[4], u32 folder hash, u8, u8 chunk count, u16 its own length
//!          DX10: u16 height, u16 width, u8 mipmap count, u8 DXGI format, u8 is a cube, u8 tiling
//! chunk    u64 offset, u32 packed size or 0, u32 size; DX10: u16 first and last mipmap; u32 mark
//! name     u16 length, text
//! ```
//!
//! A texture is stored without its DDS header, which is rebuilt from the record.

use std::io::Cursor;

use super::dds::Texture;
use crate::archive::codec::{Decoder, invalid};
use crate::archive::source::zeroed;
use crate::archive::{
    Archive, Attribute, Codec, Entry, Handler, Index, Info, Locator, Piece, Place, Probe, Role,
    Source, Stored, Window,
};
use crate::base::name::until_nul;
use crate::base::{Error, ErrorKind, Fields, Match, Name, Result};
use crate::codecs::deflate::ZLIB;
use crate::formats::records::Records;
use crate::formats::spelling::BACKSLASHES;

const SIGNATURE: &[u8] = b"BTDX";
const SHORTEST_RECORD: u64 = 16;
/// A block is decoded in memory. This holds the top mipmap of any texture that the games take.
const LARGEST_BLOCK: u64 = 384 << 20;

static LZ4_BLOCK: Codec = Codec::named("lz4");
static VERSION: Attribute = Attribute::integer("ba2.version", 1, 8).role(Role::Derived);

static INFO: Info = Info {
    id: "ba2",
    title: "Bethesda BA2",
    extensions: &["ba2"],
    ignores_case: true,
    archive_attributes: &[&VERSION],
    ..Info::FOLDER
};

pub(super) struct Ba2;

struct Header {
    version: u32,
    has_textures: bool,
    count: u64,
    names: u64,
    codec: &'static Codec,
}

impl Header {
    fn read(fields: &mut Fields) -> Result<Self> {
        let unsupported = |cause: String| Error::unsupported(cause).advise("BSArch may open it");
        fields.skip(SIGNATURE.len())?;
        let (version, kind) = (fields.u32()?, fields.name(4)?);
        let (count, names) = (fields.wide_u32()?, fields.u64()?);
        match version {
            1 | 7 | 8 => {}
            2 | 3 => fields.skip(8)?,
            _ => return Err(unsupported(format!("this BA2 has version {version}"))),
        }
        let codec = if version == 3 && fields.u32()? == 3 { &LZ4_BLOCK } else { &ZLIB };
        match kind.as_bytes() {
            b"GNRL" | b"DX10" => {
                Ok(Self { version, has_textures: kind.as_bytes() == b"DX10", count, names, codec })
            }
            b"GNMF" => Err(unsupported("this BA2 holds the PlayStation's GNF textures".into())),
            _ => Err(unsupported(format!("this BA2 is of the kind {kind}"))),
        }
    }
}

struct Chunk {
    offset: u64,
    len: u64,
    size: u64,
    codec: Option<&'static Codec>,
}

struct File {
    texture: Option<Texture>,
    chunks: Vec<Chunk>,
}

impl File {
    /// The file, and a name made of its hashes.
    fn read(fields: &mut Fields, header: &Header) -> Result<(Self, impl Fn() -> Name + use<>)> {
        let (name, extension, folder) = (fields.u32()?, fields.array::<4>()?, fields.u32()?);
        let [_, chunk_count, ..] = fields.array::<4>()?;
        let texture = header.has_textures.then(|| Texture::read(fields)).transpose()?;
        let chunk = |_| {
            let (offset, packed, size) = (fields.u64()?, fields.wide_u32()?, fields.wide_u32()?);
            fields.skip(if header.has_textures { 8 } else { 4 })?;
            let codec = (packed > 0).then_some(header.codec);
            Ok(Chunk { offset, len: if packed > 0 { packed } else { size }, size, codec })
        };
        let count = if header.has_textures { chunk_count } else { chunk_count.max(1) };
        let mut chunks = (0..count).map(chunk).collect::<Result<Vec<_>>>()?;
        chunks.retain(|chunk| chunk.size > 0);
        let stand_in = move || {
            Name::joined(&[format!("{folder:08x}/{name:08x}.").as_bytes(), until_nul(&extension)])
        };
        Ok((Self { texture, chunks }, stand_in))
    }

    /// What comes before the chunks.
    fn head(&self) -> Vec<u8> {
        self.texture.as_ref().map(Texture::header).unwrap_or_default()
    }

    fn entry(&self, name: Name, key: u64, source: &Source) -> Entry {
        let (len, size) =
            self.chunks.iter().fold((0, self.head().len() as u64), |(len, size), chunk| {
                (len + chunk.len, size + chunk.size)
            });
        let is_inside = |chunk: &Chunk| source.require("the entry", chunk.offset, chunk.len);
        let place = match self.chunks.iter().try_for_each(is_inside) {
            _ if self.texture.as_ref().is_some_and(Texture::is_tiled) => Place::Broken(
                Error::unsupported("the texture is tiled for the Xbox")
                    .advise("unpack it with Archive2"),
            ),
            Err(error) => Place::Broken(error),
            Ok(()) => Place::Located { key, len },
        };
        Entry {
            codec: self.chunks.iter().find_map(|chunk| chunk.codec),
            ..Entry::new(name, size, place)
        }
    }
}

impl Handler for Ba2 {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let [_, 0, 0, 0, ..] = probe.head.strip_prefix(SIGNATURE)? else { return None };
        let fits = |header: Header| header.names.max(header.count * SHORTEST_RECORD) <= probe.len();
        Match::by_signature("BTDX", Header::read(&mut Fields::new(&probe.head, 0)).is_ok_and(fits))
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let mut records = Records::new(source, 0);
        let header = records.next(Header::read)?;
        index.attributes.set_integer(&VERSION, header.version);
        let mut names = (header.names > 0).then(|| Records::new(source, header.names));
        let mut files = Vec::new();
        records.list(index, header.count, SHORTEST_RECORD, |fields, index| {
            let (file, stand_in) = File::read(fields, &header)?;
            let name = match names.as_mut().map(|names| names.next(read_name)) {
                Some(Ok(name)) => name,
                Some(Err(error)) => {
                    index.report(error);
                    names = None;
                    stand_in()
                }
                None => stand_in(),
            };
            index.push(file.entry(name, files.len() as u64, source))?;
            files.push(file);
            Ok(())
        })?;
        index.locator = Some(Box::new(Files(files)));
        Ok(())
    }
}

fn read_name(fields: &mut Fields) -> Result<Name> {
    let len = fields.u16()?;
    fields.bytes(len.into()).map(BACKSLASHES.listed)
}

struct Files(Vec<File>);

impl Locator for Files {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        _: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let (source, file) = (&archive.index().source, &self.0[key as usize]);
        let head = file.texture.is_some().then(|| Piece::whole(Source::from_bytes(file.head())));
        let chunks = file
            .chunks
            .iter()
            .map(|chunk| Piece::of(source, chunk.offset, chunk.len).coded(chunk.codec));
        let mut pieces = head.into_iter().chain(chunks);
        let first = pieces.next().unwrap_or_else(|| Piece::of(source, 0, 0));
        Ok(Stored { rest: pieces.collect(), ..first.into() })
    }

    fn decoder(&self, key: u64, piece: usize, stored: &Source) -> Option<Result<Decoder>> {
        let file = &self.0[key as usize];
        let chunk = &file.chunks[piece - usize::from(file.texture.is_some())];
        chunk.codec?.decode.is_none().then(|| decode_block(stored, chunk.size))
    }
}

fn decode_block(stored: &Source, size: u64) -> Result<Decoder> {
    let wrong_size = || LZ4_BLOCK.blame(invalid("it does not decode to the stated size"));
    if size / 255 > stored.len() {
        return Err(wrong_size());
    } else if size.max(stored.len()) > LARGEST_BLOCK {
        return Err(Error::new(ErrorKind::Limit, "an LZ4 block has over 384 MiB")
            .advise("unpack it with BSArch"));
    }
    let (input, mut out) = (stored.read("the entry", 0, stored.len())?, zeroed(size)?);
    match lz4_flex::block::decompress_into(&input, &mut out) {
        Ok(len) if len == out.len() => Ok(Box::new(Cursor::new(out))),
        Ok(_) => Err(wrong_size()),
        Err(error) => Err(LZ4_BLOCK.blame(invalid(error.to_string()))),
    }
}
