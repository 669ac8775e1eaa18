//! `show`, `export` and `import`. The decoders themselves are tested in the library.

mod export;
mod identify;
mod import;
mod memory;
mod oddities;
mod palettes;
mod real_files;
mod scenes;
mod show;
mod texture_wads;

use crate::support::Scratch;

fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A Quake picture of one pixel.
fn picture(index: u8) -> Vec<u8> {
    [longs(&[1, 1]), vec![index]].concat()
}

/// A Quake sprite: one pixel, a frame with no area, and two pixels further to the left.
fn sprite() -> Vec<u8> {
    let frames = [
        longs(&[0, 0, 0, 1, 1]),
        vec![1],
        longs(&[0, 0, 0, 0, 0]),
        longs(&[0, -3, 1, 2, 1]),
        vec![2, 3],
    ];
    [b"IDSP".into(), longs(&[1, 0, 0, 2, 1, 3, 0, 0]), frames.concat()].concat()
}

/// A palette in which every byte is `grey`.
fn palette(grey: u8) -> [u8; 768] {
    [grey; 768]
}

/// The grey of the palette that an exported picture was given.
fn grey_of(png: &[u8]) -> u8 {
    png[png.windows(4).position(|tag| tag == b"PLTE").expect("an indexed PNG") + 4]
}

fn doom_picture() -> Vec<u8> {
    vec![1, 0, 1, 0, 5, 0, 0xFE, 0xFF, 12, 0, 0, 0, 0, 1, 0, 9, 0, 255]
}

fn doom_sound() -> Vec<u8> {
    [&[3, 0, 0x11, 0x2B, 52, 0, 0, 0][..], &[0; 16], &[128; 20], &[0; 16]].concat()
}

fn doom_wad(signature: &str, lumps: &[(&str, &[u8])]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (name, bytes) in lumps {
        directory.extend(longs(&[12 + data.len() as i32, bytes.len() as i32]));
        directory.extend(format!("{name:\0<8}").bytes());
        data.extend(*bytes);
    }
    [signature.into(), longs(&[lumps.len() as i32, 12 + data.len() as i32]), data, directory]
        .concat()
}

/// The paths of the files in `out`.
fn exported(scratch: &Scratch) -> Vec<String> {
    scratch.files("out").into_keys().collect()
}

/// A palette in which every index has a colour of its own.
fn colours() -> Vec<u8> {
    (0..=255).flat_map(|index: u8| [index, 255 - index, index / 2]).collect()
}

/// A Quake texture of 16 by 16 pixels of one index.
fn texture(name: &str, index: u8) -> Vec<u8> {
    [format!("{name:\0<16}").into(), longs(&[16, 16, 40, 296, 360, 376]), vec![index; 340]].concat()
}

/// A WAD2 or WAD3 of lumps with their types.
fn texture_wad(signature: &str, lumps: &[(&str, i32, &[u8])]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (name, lump_type, bytes) in lumps {
        let len = bytes.len() as i32;
        directory.extend(longs(&[12 + data.len() as i32, len, len, *lump_type]));
        directory.extend(format!("{name:\0<16}").bytes());
        data.extend(*bytes);
    }
    [signature.into(), longs(&[lumps.len() as i32, 12 + data.len() as i32]), data, directory]
        .concat()
}
