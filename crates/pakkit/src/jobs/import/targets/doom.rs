//! Doom, Heretic, Hexen and Strife: lumps in a WAD, or `.lmp` files in a PK3 or a folder.

use super::{Rules, walls};
use crate::archive::writer::Review;
use crate::assets::Category;
use crate::base::{Error, Fields, Name, Remedy, Result};
use crate::decoders::formats::doom::{flat, picture, screen, sound};
use crate::decoders::formats::swatches;
use crate::decoders::{Artwork, Family, Format, Recording, Shape, is_among};
use crate::jobs::import::items::Parts;
use crate::jobs::import::work::{Destination, Form, Made, Role, Work};
use crate::open::Opener;

pub(super) static RULES: Rules = Rules {
    id: "doom",
    title: "Doom",
    folders: &[
        "graphics/",
        "sprites/",
        "flats/",
        "patches/",
        "textures/",
        "sounds/",
        "music/",
        "maps/",
    ],
    family: Some(Family::Doom),
    wad: Some("doom-wad"),
    holds_frames: |folder, are_numbered, _| are_numbered && is_among(folder.stem, &["PLAYPAL"]),
    convert,
    finish,
    ..Rules::DEFAULT
};

/// Folders that are a range between markers in a WAD.
const RANGES: [&str; 8] =
    ["sprites", "flats", "patches", "colormaps", "voices", "hires", "voxels", "acs"];
/// An export writes wall textures to a folder that is named after their list.
const WALLS: [&str; 3] = ["textures", "texture1", "texture2"];
const OTHER_FOLDERS: [&str; 4] = ["graphics", "sounds", "music", "maps"];
/// The original engine counts rows in one byte.
const TALLEST: usize = 255;

/// Where an item goes.
struct Place {
    /// The folder that tells its kind, or nothing.
    folder: &'static str,
    lump: Vec<u8>,
}

impl Place {
    fn of(work: &Work) -> Self {
        let mut lump = work.name.lump_name().to_ascii_uppercase();
        let told = work.name.nearest_of(&[&RANGES[..], &WALLS, &OTHER_FOLDERS].concat());
        // Outside those folders, a file is of the kind of the lump that it replaces.
        let folder =
            told.or_else(|| range_of(work.to.assets.find_nearest(&[&lump])?)).unwrap_or_default();
        if folder == "sprites" {
            // Other tools spell so the frame that no file can be named for.
            lump.iter_mut().filter(|byte| **byte == b'^').for_each(|byte| *byte = b'\\');
        }
        Self { folder: if WALLS.contains(&folder) { WALLS[0] } else { folder }, lump }
    }

    /// The name in a WAD, with its range.
    fn path(&self) -> Name {
        let has_range = RANGES.contains(&self.folder) || self.folder == WALLS[0];
        let folder = if has_range { format!("{}/", self.folder) } else { String::new() };
        Name::joined(&[folder.as_bytes(), &self.lump])
    }

    fn converted_name(&self, work: &Work) -> Name {
        if work.to.is_wad() || self.folder == WALLS[0] {
            return self.path();
        }
        let stem: Vec<u8> = work
            .name
            .lump_name()
            .iter()
            .map(|&byte| if byte == b'\\' { b'^' } else { byte })
            .collect();
        let is_sorted = self.folder.is_empty() || work.name.nearest_of(&[self.folder]).is_some();
        let folder = if is_sorted { String::new() } else { format!("{}/", self.folder) };
        Name::joined(&[folder.as_bytes(), work.name.folder, &stem, b".lmp"])
    }

    /// What the game has under this name now.
    fn former(&self, work: &Work) -> Option<Vec<u8>> {
        work.to.former(&[self.converted_name(work), self.path()])
    }
}

fn range_of((archive, index): (&crate::archive::Archive, usize)) -> Option<&'static str> {
    let group = archive.entries()[index].group.as_ref()?;
    RANGES.into_iter().find(|range| group.as_bytes() == range.as_bytes())
}

fn convert(work: &mut Work, form: Form) -> Result<()> {
    let place = Place::of(work);
    let name = place.converted_name(work);
    let own = work.to.assets.archive();
    if let Some(range) = own.find(&name).and_then(|index| range_of((own, index)))
        && range != place.folder
    {
        work.refuse(format!("the WAD has a lump of this name among its {range}; rename the file, or move it to {range}/"));
    }
    match (form, place.folder) {
        (Form::Frames, _) if place.lump == b"PLAYPAL" => palettes(work, name),
        (Form::Frames, _) => Err(Error::refused("Doom has a lump for each frame")
            .advise("name the pictures as in sprites/TROOA1.png, and remove frames.json")),
        (Form::Picture(_), "sounds" | "music" | "maps" | "voices")
        | (Form::Sound, "sprites" | "flats" | "patches" | "textures" | "graphics" | "maps") => {
            Err(Error::refused(format!("this does not belong in {}/", place.folder))
                .advise("move it"))
        }
        (Form::Picture(_), "hires") | (Form::Sound, "music") => keep(work, &place, None),
        (Form::Picture(_), _) => {
            let art = work.picture()?;
            convert_picture(work, &place, name, &art)
        }
        (Form::Sound, _) => convert_sound(work, &place, name),
        (Form::Other(_), "maps") if work.to.is_wad() && is_among(work.name.extension, &["wad"]) => {
            map(work, name)
        }
        (Form::Other(format), _) => keep(work, &place, format),
    }
}

fn keep(work: &mut Work, place: &Place, format: Option<&Format>) -> Result<()> {
    if !work.to.is_wad() {
        work.keep(work.item.name.clone());
        return Ok(());
    }
    if Category::of_name(&place.lump) == Category::Map {
        return Err(Error::refused("this is one lump of a map")
            .advise("put the whole map in maps/ as a WAD"));
    }
    let is_lump = is_among(work.name.extension, &["", "lmp", "flat", "raw"]);
    let is_marker = place.lump.ends_with(b"_START") || place.lump.ends_with(b"_END");
    let is_unread = format.is_some_and(
        |format| matches!(format.shape, Shape::Verbatim(media) if media.starts_with("image/")),
    );
    match place.folder {
        _ if is_unread || is_marker => work.pass_over(format),
        "maps" | "textures" => work.pass_over(format),
        "sprites" | "flats" | "patches" | "graphics" if !is_lump => work.pass_over(format),
        _ => drop(work.keep(place.path())),
    }
    Ok(())
}

fn convert_picture(work: &mut Work, place: &Place, name: Name, art: &Artwork) -> Result<()> {
    let (indexer, size @ (width, height)) =
        (work.indexer(256), (art.image.width(), art.image.height()));
    let is_global = matches!(place.folder, "" | "graphics");
    let is_screen = || {
        let hints = crate::decoders::Hints::of_file("TITLE", (width * height) as u64);
        let is_raw = |former: Vec<u8>| {
            former.len() == width * height && screen::FORMAT.claim(&former, &hints).is_some()
        };
        width == screen::WIDTH && place.former(work).is_some_and(is_raw)
    };
    let raw = match place.folder {
        "flats" => Some(&flat::FORMAT),
        "colormaps" => Some(&swatches::DOOM_COLORMAP),
        _ if is_global && width == 256 && place.lump == b"COLORMAP" => {
            Some(&swatches::DOOM_COLORMAP)
        }
        _ if is_global && is_screen() => Some(&screen::FORMAT),
        _ => None,
    };
    if let Some(format) = raw {
        if place.folder == "flats" {
            check_flat(work, size);
        }
        let stencil = work.solid(&art.image, &indexer, "this kind of picture has none");
        work.make(name, stencil.indices(0).collect(), format);
        return Ok(());
    }
    if height > TALLEST {
        work.warn(format!("only some ports draw a picture that is taller than {TALLEST} pixels"));
    }
    let is_wall = place.folder == WALLS[0];
    if is_wall && !width.is_power_of_two() {
        work.warn(format!(
            "the original engine repeats a wall after {} of its {width} columns",
            1 << width.ilog2()
        ));
    }
    let (x, y) = if is_wall { (0, 0) } else { origin(work, place, art) };
    let origin = i16::try_from(x).ok().zip(i16::try_from(y).ok()).ok_or_else(|| {
        Error::refused(format!("its origin {x},{y} is more than 32767 pixels from its corner"))
    })?;
    let lump = picture::write(&work.masked(&art.image, &indexer), origin)?;
    work.make(name, lump, &picture::FORMAT).role =
        if is_wall { Role::Wall(size) } else { Role::Placed };
    Ok(())
}

fn check_flat(work: &mut Work, size @ (width, height): (usize, usize)) {
    if width < 64 || flat::size_of((width * height) as u64) != Some(size) {
        work.refuse(format!(
            "a flat is 64 by 64 pixels, and this is {width} by {height}; resize it"
        ));
    } else if width > 64 {
        let loss = format!(
            "most ports would draw only 4096 pixels of this flat of {width} by {height}, and garble them"
        );
        work.review.loss(&work.item.name, loss);
    }
}

/// Editors drop the origin from a PNG, so a picture without one keeps that of the one it replaces.
fn origin(work: &mut Work, place: &Place, art: &Artwork) -> (i32, i32) {
    let is_sprite = place.folder == "sprites";
    let is_frame =
        |pair: &[u8]| (b'A'..=b']').contains(&pair[0]) && pair[1].is_ascii_alphanumeric();
    let is_named_well =
        matches!(place.lump.len(), 6 | 8) && place.lump[4..].chunks(2).all(is_frame);
    if is_sprite && !is_named_well && place.lump.len() <= 8 {
        work.warn("the engine finds a sprite by four characters, a frame letter and a rotation, as in TROOA1");
    }
    let of_former = || {
        let former = place.former(work)?;
        picture::FORMAT
            .claim(&former, &crate::decoders::Hints::of_file("", former.len() as u64))?;
        let mut header = Fields::of_file(&former).at(4, "the header");
        Some((header.i16().ok()?.into(), header.i16().ok()?.into()))
    };
    art.origin.or_else(of_former).unwrap_or_else(|| {
        if !is_sprite {
            return (0, 0);
        }
        let (x, y, remedy) = (art.image.width() / 2, art.image.height(), Remedy::Setting("origin"));
        work.warn(format!("it has no origin, so it stands on the middle of its bottom edge ({x},{y}); {remedy} sets another"));
        (x as i32, y as i32)
    })
}

/// `PLAYPAL`, from the pictures of 16 by 16 colours that it is exported as.
fn palettes(work: &mut Work, name: Name) -> Result<()> {
    let mut lump = Vec::new();
    for frame in work.sprite()?.frames {
        lump.extend(super::quake::swatch(&frame.image)?);
    }
    work.make(name, lump, &swatches::DOOM_PALETTE);
    Ok(())
}

fn convert_sound(work: &mut Work, place: &Place, name: Name) -> Result<()> {
    /// The original engine plays nothing shorter.
    const FEWEST_SAMPLES: usize = 17;
    let bytes = work.read(work.item.files[0])?;
    let recording = Recording::read(&bytes)?;
    let sound = recording.to_sound().ok_or_else(|| {
        Error::refused(format!(
            "its rate of {} Hz is past the 65535 that a sound can state",
            recording.rate
        ))
        .advise("resample it")
    })?;
    if sound.samples.len() < FEWEST_SAMPLES {
        work.warn(format!(
            "the original engine plays no sound of fewer than {FEWEST_SAMPLES} samples"
        ));
    }
    if recording.channels > 1 {
        work.warn(format!("its {} channels are mixed into one", recording.channels));
    }
    let usual = Name::joined(&[b"DS", &place.lump]);
    if work.to.assets.find_nearest(&[&usual]).is_some() && place.former(work).is_none() {
        work.warn(format!("this does not replace {usual}; give the file that name"));
    }
    work.make(name, sound::write(&sound)?, &sound::FORMAT);
    Ok(())
}

/// The one map in a WAD goes into the slot that the file is named for.
fn map(work: &mut Work, name: Name) -> Result<()> {
    let inputs = work.to.brought.archive();
    let wad = Opener::new().limits(*inputs.limits()).open_nested(inputs, work.item.files[0])?;
    if let Some(problem) =
        wad.problems().iter().chain(wad.entries().iter().filter_map(|lump| lump.problem())).next()
    {
        return Err(problem.clone());
    }
    let maps: Vec<_> = (0..wad.entries().len()).filter_map(|at| wad.unit_at(at)).collect();
    let [map] = &maps[..] else {
        return Err(Error::refused(format!("this holds {} maps", maps.len()))
            .advise("a WAD in maps/ must hold one"));
    };
    let mut others = wad.entries().iter().enumerate().filter(|(at, _)| !map.contains(at));
    if let Some((_, first)) = others.next() {
        work.warn(format!(
            "only its map is taken, without {} and {} more lumps",
            first.name,
            others.count()
        ));
    }
    work.keep(name).role = Role::Unit(wad.clone(), map.start);
    Ok(())
}

fn finish(made: &mut Vec<Made>, to: &Destination, review: &mut Review) -> Result<()> {
    walls::enter(made, to, review)?;
    if to.is_wad() {
        // The lumps of a new range must follow each other, to get one pair of markers.
        made.sort_by_cached_key(|made| Parts::of(&made.entry.name).folder.to_vec());
    }
    Ok(())
}
