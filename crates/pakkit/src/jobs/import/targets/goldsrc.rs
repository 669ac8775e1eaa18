//! Half-Life: textures, decals and pictures in a WAD3, and sprites and sounds in a PAK or folder.
//!
//! Each picture has a palette of its own.

use super::texture_wads::{self, Lump};
use super::{Rules, quake};
use crate::archive::Format;
use crate::base::Result;
use crate::decoders::formats::quake::texture::PURE_BLUE;
use crate::decoders::formats::quake::{CLEAR, picture, put_palette, sprite, texture};
use crate::decoders::{
    Colour, Home, Image, Indexer, Opacity, Palette, Stencil, is_among, own_palette,
};
use crate::jobs::import::Import;
use crate::jobs::import::items::Parts;
use crate::jobs::import::work::{Form, Role, Work};

pub(super) static RULES: Rules = Rules {
    id: "goldsrc",
    title: "Half-Life",
    folders: &["textures/", "decals/", "gfx/", "sprites/", "sound/"],
    wad: Some("wad3"),
    mark: Some("liblist.gam"),
    holds_frames: quake::holds_sprite,
    convert,
    ..Rules::DEFAULT
};

/// The OpenGL renderer stops on a larger texture.
const MOST_PIXELS: usize = 512 * 512;
const INDEX_ALPHA: usize = 2;
const ALPHA_TEST: usize = 3;

/// Whether these are sprites in Half-Life's folder for them, in a pack that it reads.
pub(super) fn is_likely(import: &Import, format: Option<Format>) -> bool {
    let mut pictures =
        import.inputs.iter().filter(|input| Parts::of(&input.entry.name).is_picture()).peekable();
    format.is_none_or(|format| format.id() == "quake-pak")
        && pictures.peek().is_some()
        && pictures.all(|input| Parts::of(&input.name).nearest_of(&["sprites"]).is_some())
}

fn convert(work: &mut Work, form: Form) -> Result<()> {
    if work.to.is_wad() {
        return match texture_wads::sort(work, form)? {
            Some(Lump::Texture(name)) => convert_texture(work, name),
            Some(Lump::Picture(name)) => convert_picture(work, name),
            None => Ok(()),
        };
    }
    let (is_lump, is_texture) = (
        is_among(work.name.extension, &["lmp"]),
        work.name.nearest_of(&["textures", "decals"]).is_some(),
    );
    match form {
        Form::Frames => convert_sprite(work),
        Form::Picture(_) if quake::is_sprite(work.name) => convert_sprite(work),
        Form::Picture(_) if is_texture => Err(quake::belongs_in_a_wad("wad3")),
        // The engine reads skies, menus and overviews in these forms.
        Form::Picture(format) if ["tga", "bmp"].contains(&format.id) && !is_lump => {
            quake::keep(work)
        }
        Form::Picture(_) => {
            convert_picture(work, work.name.with_extension("lmp").as_bytes().into())
        }
        Form::Sound => quake::convert_sound(work),
        Form::Other(_) => quake::keep(work),
    }
}

/// `is_masked` keeps the last index for clear pixels, unless indexed pictures use it for that already.
fn indexer(work: &Work, images: &[&Image], is_masked: bool) -> Indexer {
    let means_last_as_clear = || {
        images.iter().all(|image| image.palette().is_some() && image.opacity() == Opacity::Solid)
    };
    let usable = 256 - usize::from(is_masked);
    let shared = images.iter().all(|image| image.palette() == images[0].palette());
    let kept = if shared && means_last_as_clear() { 256 } else { usable };
    work.indexer_for(own_palette(images, kept), usable)
}

fn convert_texture(work: &mut Work, name: Vec<u8>) -> Result<()> {
    let (mut image, is_masked) = (work.picture()?.image, name.starts_with(b"{"));
    if image.width() * image.height() > MOST_PIXELS {
        work.warn("the original engine loads no texture with more pixels than 512 by 512");
    }
    if !texture_wads::fits(work, &image, &name) {
        texture_wads::make(work, name, Vec::new(), &texture::GOLDSRC);
        return Ok(());
    }
    if is_masked && image.opacity() == Opacity::Solid {
        image = image.without_colour(PURE_BLUE);
    }
    let is_decal = work.to.holds_decals || work.name.nearest_of(&["decals"]).is_some();
    if is_decal && !(work.to.holds_decals && is_masked) {
        work.warn("the engine finds a decal only in decals.wad, under a name that begins with {");
    }
    let (mut lump, palette);
    if is_decal && !is_cut_out(&image) {
        let (stencils, tint) = as_opacities(work, &[&image], true);
        lump = texture::write(&name, &stencils[0], &Indexer::new(ramp([255; 4])), 0)?;
        palette = decal_palette(tint);
    } else {
        let is_masked = is_masked || is_decal;
        let indexer = indexer(work, &[&image], is_masked);
        lump = texture::write(
            &name,
            &texture_wads::index(work, &image, &indexer, is_masked),
            &indexer,
            CLEAR,
        )?;
        palette = if is_masked { indexer.palette.ending_with(PURE_BLUE) } else { indexer.palette };
    }
    put_palette(&mut lump, &palette);
    let made = texture_wads::make(work, name, lump, &texture::GOLDSRC);
    made.encoding = Some((&texture::GOLDSRC, Home::Wad3 { lump_type: 0, holds_decals: is_decal }));
    Ok(())
}

/// Whether a decal has several colours and holes, as a logo has, instead of one that fades.
fn is_cut_out(image: &Image) -> bool {
    image.opacity() == Opacity::Holes && !has_one_colour(&[image])
}

fn has_one_colour(images: &[&Image]) -> bool {
    let colours: Vec<_> = images.iter().map(|image| image.colours()).collect();
    let mut shown = colours.iter().flat_map(|all| all.iter()).filter(|colour| colour[3] > 0);
    shown.next().is_none_or(|first| shown.all(|colour| colour[..3] == first[..3]))
}

/// From black to `end`.
fn ramp(end: Colour) -> Palette {
    Palette::new((0..=255).map(|step: u16| {
        let [red, green, blue, _] = end.map(|level| (u16::from(level) * step / 255) as u8);
        [red, green, blue, 255]
    }))
}

/// Editors show a decal dark on white. Pure blue at the end would make it a cut-out.
fn decal_palette(tint: Colour) -> Palette {
    let greys = Palette::new((0..=255).rev().map(|grey| [grey, grey, grey, 255]));
    greys.ending_with(if tint == PURE_BLUE { [0, 0, 254, 255] } else { tint })
}

/// Pictures whose indices are opacities, and the one colour that they have.
///
/// An opaque indexed picture is in that form already. Any other opaque one is read as dark on white
/// if `is_on_white`, and otherwise as light on black.
fn as_opacities(work: &mut Work, images: &[&Image], is_on_white: bool) -> (Vec<Stencil>, Colour) {
    let is_solid = images.iter().all(|image| image.opacity() == Opacity::Solid);
    if let Some(palette) = images[0]
        .palette()
        .filter(|own| is_solid && images.iter().all(|image| image.palette() == Some(own)))
    {
        let [red, green, blue, _] = palette.colours()[255];
        let is_ramp = palette.colours()[..255].is_sorted_by_key(|colour| colour[1])
            || palette.colours()[..255].iter().rev().is_sorted_by_key(|colour| colour[1]);
        if is_ramp
            && palette.colours()[0] != palette.colours()[127]
            && palette.colours()[127] != palette.colours()[254]
        {
            let indexer = Indexer::new(palette.clone());
            return (
                images.iter().map(|image| indexer.index(image)).collect(),
                [red, green, blue, 255],
            );
        }
    }
    let is_plain = has_one_colour(images);
    let opacity = |&[red, green, blue, alpha]: &Colour| match is_solid && !is_plain {
        true if is_on_white => 255 - red.min(green).min(blue),
        true => red.max(green).max(blue),
        false => alpha,
    };
    let (mut sums, mut weight, mut stencils) = ([0_u64; 3], 0, Vec::new());
    for image in images {
        let colours = image.colours();
        for colour in colours.iter() {
            // The most opaque pixels show the colour best.
            let share = u64::from(opacity(colour)).pow(3);
            sums.iter_mut().zip(colour).for_each(|(sum, level)| *sum += share * u64::from(*level));
            weight += share;
        }
        let cells = colours.iter().map(|colour| Some(opacity(colour))).collect();
        stencils.push(Stencil { width: image.width(), height: image.height(), cells });
    }
    let [red, green, blue] = sums.map(|sum| (sum / weight.max(1)) as u8);
    if !is_plain {
        work.warn(format!(
            "it becomes the one colour #{red:02x}{green:02x}{blue:02x}, more or less opaque"
        ));
    }
    (stencils, [red, green, blue, 255])
}

fn convert_picture(work: &mut Work, name: Vec<u8>) -> Result<()> {
    let image = work.picture()?.image;
    let indexer = work.indexer_for(own_palette(&[&image], CLEAR.into()), CLEAR.into());
    let mut lump = picture::write(&work.masked(&image, &indexer))?;
    put_palette(&mut lump, &indexer.palette);
    texture_wads::make(work, name, lump, &picture::GOLDSRC);
    Ok(())
}

fn convert_sprite(work: &mut Work) -> Result<()> {
    let mut pictures = work.sprite()?;
    let images: Vec<&Image> = pictures.frames.iter().map(|frame| &frame.image).collect();
    let by_opacity = match images.iter().map(|image| image.opacity()).max() {
        Some(Opacity::Partial) if has_one_colour(&images) => Some("index-alpha"),
        Some(Opacity::Partial | Opacity::Holes) => Some("alpha-test"),
        _ => None,
    };
    if let Some(blend) = by_opacity {
        pictures.settings.entry(sprite::BLEND.0.into()).or_insert_with(|| blend.into());
    }
    let (stencils, palette) = match sprite::BLEND.number_in(&pictures.settings)? {
        INDEX_ALPHA => {
            let (stencils, tint) = as_opacities(work, &images, false);
            (stencils, ramp(tint))
        }
        blend => {
            let indexer = indexer(work, &images, blend == ALPHA_TEST);
            let index = |image: &&Image| match blend {
                ALPHA_TEST => work.masked(image, &indexer),
                _ => work.solid(image, &indexer, "this blend has none"),
            };
            (images.iter().map(index).collect(), indexer.palette)
        }
    };
    let file = sprite::write(&pictures, &stencils, Some(&palette))?;
    work.make(work.name.with_extension("spr"), file, &sprite::GOLDSRC).role = Role::Placed;
    Ok(())
}
