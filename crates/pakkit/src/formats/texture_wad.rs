//! The texture WADs: Quake's WAD2 and Half-Life's WAD3.
//!
//! ```text
//! header   WAD2 or WAD3, i32 lump count, i32 directory offset
//! record   i32 offset, i32 stored size, i32 full size, u8 type, u8 compression, 2 pad, name[16]
//! ```
//!
//! Compression has a number but no engine decodes it. Such a lump is given as it is stored, and
//! attributes keep its other fields.
//!
//! A texture begins with its own name\[16\], which is the one that compilers copy into a map.

use super::doom_wad::{HEADER_LEN, directory, probe_wad, wad_header};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Entry, Handler, Index, Info, Origin, Place, Probe, Source,
};
use crate::base::{Fields, Limits, Match, PutFields, Remedy, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&WAD2, &WAD3];

const RECORD_LEN: usize = 32;
const NAME_WIDTH: usize = 16;
const TEXTURE_HEADER_LEN: u64 = 40;
/// A count and 256 colours.
const PALETTE_LEN: u64 = 770;
const LARGEST_TEXTURE: u64 = 128 << 20;

static WAD2_TYPE: Attribute = Attribute::integer("wad2.type", 0, 255);
static WAD3_TYPE: Attribute = Attribute::integer("wad3.type", 0, 255);
static COMPRESSION: Attribute = Attribute::integer("wad.compression", 0, 255).tied_to_contents();
static FULL_SIZE: Attribute =
    Attribute::integer("wad.full_size", 0, u32::MAX as i64).tied_to_contents();

const INFO: Info =
    Info { extensions: &["wad"], has_folders: false, ignores_case: true, ..Info::FOLDER };

static WAD2: TextureWad = TextureWad {
    info: Info {
        id: "wad2",
        title: "Quake WAD2",
        entry_attributes: &[&WAD2_TYPE, &COMPRESSION, &FULL_SIZE],
        ..INFO
    },
    signature: "WAD2",
    lump_type: &WAD2_TYPE,
    texture_type: 0x44,
    has_palettes: false,
};
static WAD3: TextureWad = TextureWad {
    info: Info {
        id: "wad3",
        title: "Half-Life WAD3",
        entry_attributes: &[&WAD3_TYPE, &COMPRESSION, &FULL_SIZE],
        ..INFO
    },
    signature: "WAD3",
    lump_type: &WAD3_TYPE,
    texture_type: 0x43,
    has_palettes: true,
};

struct TextureWad {
    info: Info,
    signature: &'static str,
    lump_type: &'static Attribute,
    /// The type of a wall texture, which a new lump is taken to be.
    texture_type: u8,
    /// Each texture and picture ends with a palette of its own.
    has_palettes: bool,
}

/// Where the pixels end in a lump that has the header of a texture.
fn texture_end(head: &[u8], size: u64) -> Option<u64> {
    let mut header = Fields::new(head.get(NAME_WIDTH..)?, 0);
    let [width, height, first, _, _, last] = [(); 6].map(|()| header.wide_u32().unwrap_or(0));
    let end = last + (width / 8) * (height / 8);
    let is_laid_out = first >= TEXTURE_HEADER_LEN && width * height > 0 && last > first;
    (is_laid_out && width * height < size && end <= size && size <= LARGEST_TEXTURE).then_some(end)
}

/// The same for a picture, which has only a width and a height.
fn picture_end(head: &[u8], size: u64) -> Option<u64> {
    let mut header = Fields::new(head, 0);
    let area = header.wide_u32().ok()? * header.wide_u32().ok()?;
    (area > 0 && area < size && 8 + area <= size).then(|| 8 + area)
}

/// The form of a picture that an editor saved, and that no engine reads from these WADs.
fn common_form(head: &[u8], entry: &Entry) -> Option<&'static str> {
    let is_named = |ending: &[u8]| entry.name.as_bytes().to_ascii_lowercase().ends_with(ending);
    match head {
        [0x89, b'P', b'N', b'G', ..] => Some("PNG"),
        [0xFF, 0xD8, 0xFF, ..] => Some("JPEG"),
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => Some("BMP"),
        [_, 0 | 1, 1..=3 | 9..=11, ..] if is_named(b".tga") => Some("TGA"),
        _ => None,
    }
}

/// Says that a new `.wad` of these files was probably meant to hold textures.
pub(super) fn suggest_instead(outline: &Outline, max_name: usize, review: &mut Review) {
    let is_sign = |entry: &Entry| {
        let name = entry.name.as_bytes();
        let only_fits_here =
            (max_name + 1..NAME_WIDTH).contains(&name.len()) && !name.contains(&b'/');
        only_fits_here
            || texture_end(&outline.head_of(entry, TEXTURE_HEADER_LEN), entry.size).is_some()
    };
    let mut new = outline.entries.iter().filter(|entry| !entry.established).take(16);
    if outline.original.is_none()
        && let Some(entry) = new.find(|entry| is_sign(entry))
    {
        let (title, format) = (outline.format.title(), Remedy::Use("format"));
        let advice = format!("for textures, {format} wad3 (Half-Life) or wad2 (Quake)");
        review.warning(&entry.name, format!("this goes into a {title}; {advice}"));
    }
}

impl TextureWad {
    /// Refuses what the engine would misread, and gives a texture the name that it is listed under.
    fn fit(&self, entry: &mut Entry, head: &[u8], review: &mut Review) {
        let own_type = entry.attributes.integer(self.lump_type);
        let other_type =
            entry.attributes.integer(if self.has_palettes { &WAD2_TYPE } else { &WAD3_TYPE });
        let texture = texture_end(head, entry.size);
        let pixels_end = texture.or(other_type.and_then(|_| picture_end(head, entry.size)));
        let is_texture = own_type.is_none_or(|own| own == i64::from(self.texture_type));
        let is_new = (entry.is_added || own_type.is_none()) && is_texture;
        let title = self.info.title;
        match (pixels_end, common_form(head, entry)) {
            (None, Some(form)) if entry.is_added || own_type.is_none() => {
                let import = Remedy::Action("import");
                review.violation(
                    &entry.name,
                    format!("no engine reads a {form} from a {title}; {import} converts it"),
                );
            }
            (Some(end), _) if is_new && (entry.size >= end + PALETTE_LEN) != self.has_palettes => {
                let has = if self.has_palettes { "no palette" } else { "a palette" };
                let convert = Remedy::Action("convert");
                review.violation(&entry.name, format!("it has {has} of its own, so it would be misread in a {title}; {convert} its WAD first"));
            }
            _ if texture.is_some() && is_texture => rename_inside(entry, head, review),
            _ => {}
        }
    }
}

fn rename_inside(entry: &mut Entry, head: &[u8], review: &mut Review) {
    let (name, mut field) = (entry.name.as_bytes(), Vec::new());
    let inner = Fields::new(head, 0).raw_name(NAME_WIDTH).unwrap_or_default();
    if inner.eq_ignore_ascii_case(name) || field.put_padded(name, NAME_WIDTH).is_err() {
        return;
    }
    let reader = Archive::new(
        Archive::gather(String::new(), Limits::default(), Vec::new()),
        None,
        Origin::None,
    );
    match reader.read_entry(entry) {
        Ok(mut lump) => {
            lump.iter_mut().zip(field).for_each(|(byte, new)| *byte = new);
            entry.place = Place::Detached(Box::new(Source::from_bytes(lump)));
            (entry.codec, entry.checksum, entry.state) = (None, None, None);
        }
        Err(error) => review.violation(&entry.name, error.reason()),
    }
}

impl Handler for TextureWad {
    fn info(&self) -> &Info {
        &self.info
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        probe_wad(probe, self.signature, RECORD_LEN)
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (count, offset) = directory(&source.read("the header", 0, HEADER_LEN)?)?;
        index.lay_out(HEADER_LEN, offset, count * RECORD_LEN as u64);
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let (offset, size, full_size) = (fields.wide_u32()?, fields.u32()?, fields.u32()?);
            let [lump_type, compression, _, _] = fields.array()?;
            let mut entry = Entry::plain(fields.name(NAME_WIDTH)?, offset, size.into());
            entry.attributes.set_integer(self.lump_type, lump_type);
            if compression != 0 {
                entry.attributes.set_integer(&COMPRESSION, compression);
                entry.attributes.set_integer(&FULL_SIZE, full_size);
            }
            Ok(entry)
        })
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for TextureWad {
    fn rules(&self) -> Rules {
        Rules {
            max_name: NAME_WIDTH - 1,
            max_established_name: NAME_WIDTH,
            record_len: RECORD_LEN as u64 + 3,
            ..Rules::ID_SOFTWARE
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        for at in 0..outline.entries.len() {
            let entry = &outline.entries[at];
            let is_touched = entry.is_added || !entry.established;
            let head = is_touched.then(|| outline.head_of(entry, TEXTURE_HEADER_LEN));
            let entry = &mut outline.entries[at];
            head.iter().for_each(|head| self.fit(entry, head, review));
            if entry.attributes.integer(self.lump_type).is_none() {
                entry.attributes.set_integer(self.lump_type, self.texture_type);
            }
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.reserve_header(HEADER_LEN)?;
        // Quake reads the numbers in a lump in place.
        let bodies = sink.put_entries(archive, archive.entries(), &Unframed { alignment: 4 })?;
        let offset = sink.position();
        for (entry, body) in archive.entries().iter().zip(bodies) {
            let byte = |attribute| entry.attributes.integer(attribute).unwrap_or(0) as u8;
            sink.put_record(|record| {
                record.put_u32(body.offset)?;
                record.put_u32(body.len)?;
                record.put_u32(
                    entry.attributes.integer(&FULL_SIZE).map_or(body.len, i64::unsigned_abs),
                )?;
                record.extend([byte(self.lump_type), byte(&COMPRESSION), 0, 0]);
                record.put_padded(entry.name.as_bytes(), NAME_WIDTH)
            })?;
        }
        sink.put_header(wad_header(self.signature.as_bytes(), archive.entries().len(), offset)?)
    }
}
