//! Writes seed inputs to `corpus/`, from the test suites' fixtures.

#[allow(dead_code)]
#[path = "../../crates/pakkit/src/decoders/tests/fixtures.rs"]
mod asset_fixtures;
#[allow(dead_code)]
#[path = "../../crates/pakkit/src/decoders/hints.rs"]
mod decoders;
#[allow(dead_code)]
#[path = "../../crates/pakkit/src/decoders/tests/fixture.rs"]
mod fixture;
#[allow(dead_code)]
#[path = "../../crates/pakkit/tests/suite/fixtures/mod.rs"]
mod pack_fixtures;
#[path = "../../crates/pakkit/src/decoders/tests/scenes.rs"]
mod scenes;

use std::fs;
use std::io::{Cursor, Read};

use decoders::Home;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use pakkit::{Draft, Format, Source};
use pakkit_fuzz::games::{GAME_FILES, doom_map};
use pakkit_fuzz::{job, sparse};

const TEXTS: [(&str, &str, &str); 11] = [
    (
        "documents",
        "a.sok",
        "Title: Set\n\nOne\n\n5#|#@$.#|5#\nAuthor: A\n\nSolution\n2(lr)R*\n\n#####\n#+$*#\n#####\n",
    ),
    ("documents", "a.xsb", "; 1\n\n#####\n#@$.#\n#####\n"),
    (
        "documents",
        "a.slc",
        r#"<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE SokobanLevels SYSTEM "x.dtd"><SokobanLevels><Title>A &amp; B</Title><LevelCollection Copyright="C"><Level Id="1" Width="5"><L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>"#,
    ),
    (
        "documents",
        "0ba.ba",
        "[baba]\n0level=3\ntime=61\ntime_frames=5\n\n[baba_prize]\ntotal=1\n\n[slotnames]\n1=me\n",
    ),
    (
        "documents",
        "a.player",
        "SBVJ01\x01P\x01\0\0\0\x1e\x07\x02\x01a\x04\x02\x01b\x06\x02\x03\x01\x05\x01x",
    ),
    (
        "folders",
        "manifest",
        "pakkit-manifest 1\nformat\ttrd\nattribute\ttrd.label=x\nfile\ta.C\ta\ttrdos.start=1\ttrdos.tail=00ff\nmarker\tM\t\tgroup=M\n",
    ),
    (
        "imports",
        "goldsrc zip sprites/a/frames.json",
        r#"{"frames": [{"origin_x": 1, "duration": 9}, {}, {}], "cycles": [[0], [1, 2]], "settings": {"blend": "additive"}}"#,
    ),
    ("folders", "ignore", "# x\n*.psd\nmaps\\src/\n!a\n"),
    (
        "folders",
        "metadata",
        r#"{"name": "m", /* c */ "priority": 1.5, "requires": ["base"], "includes": ["m"], "x": [1, null, "\u00e9"]}"#,
    ),
    ("folders", "liblist", "game \"x\"\nfallback_dir \"mod\"\n"),
    (
        "folders",
        "gameinfo",
        "\"GameInfo\" { FileSystem { SearchPaths { game+mod |gameinfo_path|. // c\n game mod/* [$WIN32]\n game \"mod/x.vpk\" } } }",
    ),
];

fn seed(target: &str, name: &str, bytes: &[u8]) {
    let input = [name.as_bytes(), b"\n", bytes].concat();
    fs::create_dir_all(format!("corpus/{target}")).unwrap();
    fs::write(format!("corpus/{target}/seed-{:08x}", crc32fast::hash(&input)), input).unwrap();
}

fn built(draft: Draft) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    draft.plan().allow_loss(true).build(&job()).ok()?.reader().read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn seed_imports() {
    let places = "doom doom-wad sprites/TROOA1,doom doom-wad textures/A,doom doom-wad flats/A,\
        quake wad2 a,quake zip progs/a,quake zip gfx/a,quake2 zip textures/a,quake2 zip pics/a,\
        goldsrc wad3 {a,goldsrc wad3 decals/{a,goldsrc zip sprites/a";
    for (place, extension) in
        places.split(',').flat_map(|place| ["png", "tga", "bmp", "jpg"].map(|it| (place, it)))
    {
        let side = if place.contains("flats") { 64 } else { 16 };
        let paint = |x, y| Rgba([x as u8 * 4, y as u8 * 4, 9, if x == y { 0 } else { 255 }]);
        let picture = DynamicImage::from(RgbaImage::from_fn(side, side, paint));
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, ImageFormat::from_extension(extension).unwrap()).unwrap();
        seed("imports", &format!("{place}.{extension}"), file.get_ref());
    }
    let wav = b"RIFF,\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x11+\0\0D\xAC\0\0\x04\0\x10\0data\x08\0\0\0abcdefgh";
    seed("imports", "doom doom-wad sounds/DSA.wav", wav);
    seed("imports", "quake zip sound/a.wav", wav);
    seed("imports", "doom doom-wad maps/MAP07.wad", &doom_map(b"PWAD"));
}

fn main() {
    seed_imports();
    for (number, (_, _, _, text)) in GAME_FILES.iter().enumerate() {
        let bytes = if text.is_empty() { doom_map(b"PWAD") } else { text.as_bytes().into() };
        seed("games", &number.to_string(), &bytes);
    }
    TEXTS.iter().for_each(|(target, name, text)| seed(target, name, text.as_bytes()));
    for fixture in pack_fixtures::all() {
        let (mark, bytes) = match fixture.bytes.len() {
            ..8000 => ("", fixture.bytes),
            _ => ("+", sparse(&fixture.bytes)),
        };
        seed("packs", &format!("{mark}{}", fixture.format), &bytes);
        seed("packs", mark, &bytes);
    }
    for format in Format::all() {
        let mut draft = Draft::new(format);
        draft.add("A.C", Source::from_bytes("again and ".repeat(30)));
        built(draft)
            .iter()
            .filter(|bytes| bytes.len() < 16_000)
            .for_each(|bytes| seed("packs", format.id(), bytes));
    }
    for fixture in asset_fixtures::all() {
        seed("assets", fixture.name, &fixture.bytes);
        let (format, lump_type) = match fixture.home {
            Home::Doom { .. } => ("doom-wad", 0),
            Home::Wad2 { lump_type } => ("wad2", lump_type),
            Home::Wad3 { lump_type, .. } => ("wad3", lump_type),
            _ => continue,
        };
        let mut draft = Draft::new(Format::by_id(format).unwrap());
        draft.add("PLAYPAL", Source::from_bytes(fixture::reds()));
        for (name, bytes) in &fixture.neighbours.files {
            draft.add(*name, Source::from_bytes(bytes.clone()));
        }
        draft.add(fixture.name, Source::from_bytes(fixture.bytes));
        let _ = draft.set_entry_attribute(
            fixture.name,
            &format!("{format}.type"),
            &lump_type.to_string(),
        );
        built(draft).iter().for_each(|bytes| seed("assets", "", bytes));
    }
}
