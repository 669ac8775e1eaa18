//! Maps and models that have names in them, and no shape.

use crate::support::by_hand::{field, words};

/// `count` records of `width` bytes follow the signature, and the lumps follow them.
pub fn bsp(signature: &[u8], (count, width): (usize, usize), lumps: &[(usize, &[u8])]) -> Vec<u8> {
    let mut file = field(signature, signature.len() + count * width);
    for (number, lump) in lumps {
        let place = words(&[file.len(), lump.len()]);
        file[signature.len() + number * width..][..8].copy_from_slice(&place);
        file.extend(*lump);
    }
    file
}

/// Entities from `key=value` pairs, with `|` between pairs and `;;` between entities.
pub fn entities(all: &str) -> Vec<u8> {
    let pair = |pair: &str| format!("\"{}\"\n", pair.replacen('=', "\" \"", 1));
    let entity =
        |pairs: &str| format!("{{\n{}}}\n", pairs.split('|').map(pair).collect::<String>());
    (all.split(";;").map(entity).collect::<String>() + "\0").into()
}

/// A map of Quake, version 29, or of GoldSrc, 30, with two bytes of light. A texture whose name
/// ends in `?` is not embedded.
pub fn quake(version: usize, textures: &[&str], all: &str) -> Vec<u8> {
    let offsets = (0..textures.len()).map(|at| 4 + 4 * textures.len() + 40 * at);
    let mut lump = words(&[textures.len()].into_iter().chain(offsets).collect::<Vec<_>>());
    for name in textures {
        let pixels = if name.ends_with('?') { 0 } else { 40 };
        lump.extend(field(name.trim_end_matches('?').as_bytes(), 16));
        lump.extend(words(&[0, 0, pixels, 0, 0, 0]));
    }
    bsp(&words(&[version]), (15, 8), &[(0, &entities(all)), (2, &lump), (8, &[1, 2])])
}

pub fn quake2(texture: &str, all: &str) -> Vec<u8> {
    let texinfo = [vec![0; 40], field(texture.as_bytes(), 36)].concat();
    bsp(b"IBSP\x26\0\0\0", (19, 8), &[(0, &entities(all)), (5, &texinfo)])
}

/// No surface has the shader that it lists last, `textures/common/clip`.
pub fn quake3(drawn: &[&str], all: &str) -> Vec<u8> {
    let names = drawn.iter().chain(&["textures/common/clip"]);
    let shaders: Vec<u8> = names.flat_map(|name| field(name.as_bytes(), 72)).collect();
    let surfaces: Vec<u8> = (0..drawn.len()).flat_map(|at| field(&words(&[at]), 104)).collect();
    bsp(b"IBSP\x2E\0\0\0", (17, 8), &[(0, &entities(all)), (1, &shaders), (13, &surfaces)])
}

pub fn md3(shader: &str) -> Vec<u8> {
    let header = [field(b"IDP3\x0F", 76), words(&[0, 0, 1, 0, 108, 108, 108, 284])];
    let surface = [field(b"IDP3body", 72), words(&[0, 1, 0, 0, 0, 108, 0, 0, 176])];
    [header.concat(), surface.concat(), field(shader.as_bytes(), 68)].concat()
}
