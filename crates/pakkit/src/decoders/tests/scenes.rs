//! A small map or model of every format, made from the published layouts.

use super::fixture::{Fixture, longs, reds, words};

pub(crate) fn all() -> Vec<Fixture> {
    [maps, models, texts, source_textures].iter().flat_map(|family| family()).collect()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// `len` bytes, which are zero but for the given fields.
fn record(len: usize, fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fields.iter().for_each(|(at, field)| bytes[*at..][..field.len()].copy_from_slice(field));
    bytes
}

/// `count` records of `width` bytes follow the signature, and the lumps follow them.
fn bsp(signature: &[u8], (count, width): (usize, usize), lumps: &[(usize, Vec<u8>)]) -> Vec<u8> {
    let mut file = record(signature.len() + count * width, &[(0, signature)]);
    for (number, lump) in lumps {
        let place = longs(&[file.len() as i32, lump.len() as i32]);
        file[signature.len() + number * width..][..8].copy_from_slice(&place);
        file.extend(lump);
    }
    file
}

const ENTITIES: &str = "{\"classname\" \"worldspawn\" \"wad\" \"\\\\a\\\\b.wad\"}\n\
    {\"classname\" \"info_player_start\" \"origin\" \"1 2 3\" \"angle\" \"90\"}\0";
const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 8.0, 0.0, 0.0];
const AXES: [f32; 8] = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0];

fn maps() -> Vec<Fixture> {
    let miptex = [record(16, &[(0, b"wall")]), longs(&[8, 8, 40, 104, 120, 124]), vec![7; 85]];
    let (miptex, edges) = (miptex.concat(), [0, 0, 0, 1, 1, 2, 0, 2]);
    let quake = |signature: &[u8], texture: &[u8], face: Vec<u8>, edges: Vec<u8>| {
        let lumps = [
            (0, ENTITIES.into()),
            (2, [&longs(&[2, 12, -1]), texture].concat()),
            (3, floats(&CORNERS)),
            (6, record(40, &[(0, &floats(&AXES))])),
            (12, edges),
            (13, longs(&[1, 2, -3])),
            (14, record(64, &[(60, &[1])])),
            (7, face),
        ];
        bsp(signature, (15, 8), &lumps)
    };
    let (face, wide_face) = (record(20, &[(8, &[3])]), record(28, &[(12, &[3])]));
    let coloured = [miptex.clone(), words(&[256]), reds()].concat();
    let wad_record = record(32, &[(0, &[12]), (16, b"WALL")]);
    let wad = [b"WAD3", &longs(&[1, 12 + coloured.len() as i32])[..], &coloured, &wad_record];
    let external = record(40, &[(0, &miptex[..24])]);
    let quake2 = [
        (0, ENTITIES.into()),
        (2, floats(&CORNERS)),
        (5, record(76, &[(0, &floats(&AXES)), (40, b"wall")])),
        (11, words(&edges)),
        (12, longs(&[1, 2, -3])),
        (13, record(48, &[(44, &[1])])),
        (6, face.clone()),
    ];
    let vertex = |at: u8| record(44, &[(0, &floats(&[f32::from(at % 3), f32::from(at / 3)]))]);
    let triangle = record(104, &[(8, &longs(&[1, 0, 4, 0, 3]))]);
    let patch = record(104, &[(8, &longs(&[2, 0, 9])), (96, &longs(&[3, 3]))]);
    let quake3 = [
        (0, ENTITIES.into()),
        (1, record(72, &[(0, b"wall")])),
        (7, record(40, &[(28, &[2])])),
        (10, (0..9).flat_map(vertex).collect()),
        (11, longs(&[0, 3, 1])),
        (13, [triangle, patch].concat()),
    ];
    let source = [(0, ENTITIES.into()), (43, b"wall\0".into())];
    let map = |format, name, bytes: Vec<u8>| {
        Fixture::new(format, name, &[&bytes], "2 entities, 1 named texture\n  wall\n")
    };
    vec![
        map("quake-bsp", "q1.bsp", quake(&longs(&[29]), &miptex, face.clone(), words(&edges))),
        map("quake-bsp", "wide.bsp", quake(b"BSP2", &miptex, wide_face, longs(&edges))),
        map("goldsrc-bsp", "hl.bsp", quake(&longs(&[30]), &coloured, face.clone(), words(&edges))),
        map("goldsrc-bsp", "wads.bsp", quake(&longs(&[30]), &external, face, words(&edges)))
            .beside("b.wad", wad.concat()),
        map("quake2-bsp", "q2.bsp", bsp(b"IBSP\x26\0\0\0", (19, 8), &quake2)),
        map("quake3-bsp", "q3.bsp", bsp(b"IBSP\x2E\0\0\0", (17, 8), &quake3)),
        map("source-bsp", "hl2.bsp", bsp(b"VBSP\x14\0\0\0", (64, 16), &source)),
    ]
}

fn models() -> Vec<Fixture> {
    const VERTICES: [u8; 12] = [0, 0, 0, 0, 0, 8, 0, 0, 8, 0, 0, 0];
    let unit = floats(&[1.0; 3]);
    let pose = |name: &[u8]| record(40, &[(12, name), (28, &VERTICES)]);
    let quake = [
        record(84, &[(0, b"IDPO\x06"), (8, &unit), (48, &longs(&[1, 2, 2, 3, 1, 2]))]),
        longs(&[0, 0x0403_0201, 0, 0, 0, 32, 0, 1, 0, 1, 0, 0, 0, 1, 2]),
        pose(b"run1"),
        pose(b"run2"),
    ];
    let frame = |name: &[u8]| record(52, &[(0, &unit), (24, name), (40, &VERTICES)]);
    let md2 = [
        b"IDP2".into(),
        longs(&[8, 2, 2, 52, 1, 3, 1, 1, 0, 2, 68, 132, 136, 148, 252, 252]),
        record(64, &[(0, b"skin")]),
        words(&[1, 1, 0, 1, 2, 0, 0, 0]),
        frame(b"run1"),
        frame(b"run2"),
    ];
    let surface = longs(&[2, 1, 3, 1, 176, 108, 188, 212, 260]);
    let md3 = [
        record(108, &[(0, b"IDP3\x0F"), (76, &longs(&[2, 0, 1, 0, 108, 220, 220, 480]))]),
        record(112, &[(40, b"run1"), (96, b"run2")]),
        record(108, &[(0, b"IDP3body"), (72, &surface)]),
        record(68, &[(0, b"skin")]),
        longs(&[0, 1, 2]),
        floats(&[0.0, 0.0, 0.0, 1.0, 1.0, 0.0]),
        words(&[0, 0, 0, 0, 0, 64, 0, 0, 64, 0, 0, 0]).repeat(2),
    ];
    let tables = longs(&[1, 244, 0, 0, 0, 0, 1, 356, 0, 0, 1, 532, 0, 1, 1, 612, 1, 616]);
    let studio = [
        record(244, &[(0, b"IDST\x0A"), (140, &tables)]),
        record(112, &[(0, b"root"), (32, &longs(&[-1])), (88, &unit)]),
        record(176, &[(0, b"run"), (32, &floats(&[10.0])), (56, &[2]), (124, &longs(&[892]))]),
        record(80, &[(0, b"skin"), (68, &longs(&[2, 2, 910]))]),
        longs(&[0]),
        record(76, &[(64, &longs(&[1, 1, 692]))]),
        record(112, &[(0, b"body"), (72, &longs(&[1, 804, 3, 824, 828]))]),
        longs(&[1, 864, 0, 0, 0, 0]),
        floats(&CORNERS),
        words(&[3, 0, 0, 0, 0, 1, 0, 0, 1, 2, 0, 1, 0, 0]),
        words(&[12, 0, 0, 0, 0, 0, 0x0202, 0, 5]),
        vec![1, 2, 3, 4],
        reds(),
    ];
    let model = |format, name, parts: &[Vec<u8>], skins: &str| {
        let expected = format!("1 triangle, 2 frames, {skins}\nAnimations: run\n");
        Fixture::new(format, name, &[&parts.concat()], &expected)
    };
    vec![
        model("quake-mdl", "q1.mdl", &quake, "1 skin, 0 named textures"),
        model("md2", "tris.md2", &md2, "1 skin, 1 named texture\n  skin"),
        model("md3", "upper.md3", &md3, "0 skins, 1 named texture\n  skin"),
        model("studio-mdl", "hl.mdl", &studio, "1 skin, 1 named texture\n  skin"),
    ]
}

fn texts() -> Vec<Fixture> {
    let map = "// Game: Quake\r\n{\r\n\"classname\" \"worldspawn\"\r\n{\r\n\
        ( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) {fence 0 0 0 1 1\r\n\
        ( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) *water [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\r\n}\r\n}\r\n";
    let shader = "a/b { qer_editorimage c\n{ MAP $lightmap }\n{\tanimMap 5 d.tga e.tga\n} }";
    let skin = "tag_head,\r\nbody,a/b.tga\r\n";
    let vmt = "\u{FEFF}Generic { $basetexture \"a/b\" $envmap env_cubemap $alpha .5 }";
    let text =
        |format, name, text: &str, shown| Fixture::new(format, name, &[text.as_bytes()], shown);
    vec![
        text("map-source", "a.map", map, "1 entity, 2 named textures\n  {fence\n  *water\n"),
        text(
            "quake3-shader",
            "a.shader",
            shader,
            "1 shader\n  a/b\n2 named textures\n  d.tga\n  e.tga\n",
        ),
        text("md3-skin", "a.skin", skin, "1 named texture\n  a/b.tga\n"),
        text("vmt", "a.vmt", vmt, "1 named texture\n  a/b\n"),
    ]
}

fn source_textures() -> Vec<Fixture> {
    let header = |frames: i32, format: i32| {
        let (start, size) = (longs(&[7, 1, 64]), words(&[2, 1, 0, 0, frames]));
        record(64, &[(0, b"VTF"), (4, &start), (16, &size), (52, &longs(&[format, 1]))])
    };
    let frames = "2x1@0,0: 1 2 | 2x1@0,0: 3 4";
    vec![
        Fixture::new("vtf", "a.vtf", &[&header(1, 3), &[0, 0, 5, 0, 0, 6]], "2x1@0,0: 5 6"),
        Fixture::new("vtf-frames", "b.vtf", &[&header(2, 2), &reds()[3..15]], frames),
    ]
}
