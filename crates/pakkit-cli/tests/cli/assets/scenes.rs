//! Models, and the texts that go with maps and models however they were saved.

use serde_json::{Value, json};

use super::longs;
use crate::support::Scratch;

fn padded(start: &[u8], len: usize) -> Vec<u8> {
    [start, &vec![0; len - start.len()]].concat()
}

/// An MD3 whose surfaces are all the same triangle, called `body`, with the shader `own`.
fn md3(frames: i32, surfaces: i32) -> Vec<u8> {
    let header = longs(&[frames, 0, surfaces, 0, 108, 0, 108 + 56 * frames, 0]);
    let surface = longs(&[frames, 1, 3, 1, 176, 108, 188, 212, 0]);
    let zeros = |len: i32| vec![0; len as usize];
    [
        padded(b"IDP3\x0F", 76),
        header,
        zeros(56 * frames),
        padded(b"IDP3body", 72),
        surface,
        padded(b"own", 68),
        longs(&[0, 1, 2]),
        zeros(24 + 24 * frames),
    ]
    .concat()
}

/// The document in a `.glb` file.
fn gltf(file: &[u8]) -> Value {
    let len = u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&file[20..][..len]).unwrap()
}

fn savings(text: &str) -> [Vec<u8>; 8] {
    let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
    };
    [
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n").into(),
        format!("\u{FEFF}{text}").into(),
        format!("{}\x1A", text.trim_end()).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn a_text_names_the_same_textures_however_it_was_saved() {
    let face = "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 )";
    let map = format!(
        "// x\n{{\n\"classname\" \"x\"\n{{\n{face} a 0 0 0 1 1\n{face} b 0 0 0 1 1\n}}\n}}\n"
    );
    let texts = [
        ("x.map", map.as_str()),
        ("x.shader", "x\n{\n{\nanimMap 5 a b\nblendFunc add\n}\n}\n"),
        ("x.skin", "head,a\ntag_head,\nbody,b\n"),
        ("x.vmt", "X\n{\n$basetexture a [!$X360]\n$bumpmap b\n}\n"),
    ];
    let scratch = Scratch::new();
    for (name, text) in texts {
        for saved in savings(text) {
            let shown = scratch.write(name, &saved).run(&format!("show {name} --json")).ok().json();
            assert_eq!(shown["textures"], json!(["a", "b"]), "{}", saved.escape_ascii());
        }
    }
}

#[test]
fn a_player_has_its_skins_and_animations_however_they_were_saved() {
    let scratch = Scratch::new();
    scratch.write("p/upper.md3", md3(13, 1)).write("p/upper_blue.skin", "body,blue");
    let lines: Vec<_> = (0..15).map(|line| format!("{line} 1 0 15\n")).collect();
    for (skin, list) in savings("tag_head,\nBody,worn\n").iter().zip(savings(&lines.concat())) {
        scratch.write("p/UPPER_DEFAULT.SKIN", skin).write("p/Animation.cfg", list);
        for source in ["p/upper.md3", "p upper.md3"] {
            scratch.run(&format!("export {source} -o out --force")).ok();
            let model = gltf(&scratch.read("out/upper.glb"));
            assert_eq!(model["materials"][0]["name"], "worn", "{}", skin.escape_ascii());
            assert_eq!(model["animations"][0]["name"], "gesture", "{}", skin.escape_ascii());
        }
    }
    scratch.write("p/Animation.cfg", "sex m\n");
    scratch.run("export p/upper.md3 -o out --force").ok().says("animation.cfg lists no animation");
}

#[test]
fn a_model_keeps_a_large_texture_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 8, 0];
    scratch.write("lamp.md3", md3(1, 1)).write("own.tga", padded(&header, 18 + (1 << 20)));
    scratch.run("export lamp.md3 -o out --threads 64").ok();
    assert_eq!(gltf(&scratch.read("out/lamp.glb"))["images"][0]["name"], "own");
}

#[test]
fn the_poses_of_many_small_surfaces_are_counted() {
    let scratch = Scratch::new();
    scratch.write("swarm.md3", md3(2048, 1000));
    scratch.run("show swarm.md3").exits(2).says("past the limit");
}

#[test]
fn a_map_of_hexen_2_has_its_faces() {
    let lumps = [
        (3, vec![0; 12]),
        (6, vec![0; 40]),
        (7, padded(&longs(&[0, 0, 3]), 20)),
        (12, vec![0; 4]),
        (13, vec![0; 12]),
        (14, padded(&[vec![0; 76], longs(&[1])].concat(), 4 * 80)),
    ];
    let mut map = padded(&[29], 124);
    for (number, lump) in lumps {
        let place = longs(&[map.len() as i32, lump.len() as i32]);
        map[4 + 8 * number..][..8].copy_from_slice(&place);
        map.extend(lump);
    }
    let scratch = Scratch::new();
    scratch.write("keep.bsp", map).run("export keep.bsp -o out").ok();
    assert_eq!(gltf(&scratch.read("out/keep.glb"))["meshes"][0]["name"], "map");
}
