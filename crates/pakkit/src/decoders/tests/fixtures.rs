//! A small file of every format and variant, made from the published layouts.

use crate::decoders::Home;

use super::fixture::{Fixture, deflated, longs, reds, words};

pub(crate) fn all() -> Vec<Fixture> {
    [doom, quake, half_life, infinity, magic_and_mayhem, pc_pictures, consoles, super::scenes::all]
        .iter()
        .flat_map(|family| family())
        .collect()
}

pub(crate) fn named(name: &str) -> Fixture {
    all().into_iter().find(|fixture| fixture.name == name).unwrap()
}

fn swatch() -> String {
    (0..256).fold("16x16@0,0:".into(), |all, index| format!("{all} {index}"))
}

fn doom() -> Vec<Fixture> {
    let (global, sprites) = (Home::Doom { namespace: b"" }, Home::Doom { namespace: b"sprites" });
    let columns = [0, 1, 0, 255, 0, 2, 1, 0, 6, 0, 255, 1, 2, 0, 0, 8, 0, 255];
    let picture = [words(&[2, 3, -1, 5]), longs(&[16, 27]), columns.into()].concat();
    let every_index: Vec<u8> = (0..=255).collect();
    let all_and_clear = swatch().replace("16x16", "1x257") + " .";
    let tall = [254, 1, 0, 1, 0, 40, 1, 0, 2, 0, 255];
    let samples = [&[9; 16][..], &[0, 128, 255], &[9; 16]].concat();
    let textures = [
        &longs(&[1, 8])[..],
        b"WALL\0\0\0\0",
        &words(&[0, 0, 3, 2, 0, 0, 2]),
        &words(&[1, -1, 1, 0, 0, -1, 0, 1, 0, 0]),
    ];
    let strife = [&longs(&[1, 8])[..], b"WALL\0\0\0\0", &words(&[0, 0, 2, 3, 1, 0, 0, 0])];
    let sorted_columns = [words(&[2, 3, -1, 5]), longs(&[27, 16]), columns.into()].concat();
    vec![
        Fixture::new("doom-picture", "SORTED", &[&sorted_columns], "2x3@-1,5: . 255 0 . 8 6")
            .within(global),
        Fixture::new("doom-picture", "TROOA1", &[&picture], "2x3@-1,5: 255 . . 0 6 8")
            .within(sprites),
        Fixture::new(
            "doom-picture",
            "TALL",
            &[&words(&[1, 296, 0, 0]), &longs(&[12]), &tall],
            "1x296@0,0: .*254 1 .*39 2 .",
        )
        .within(global),
        Fixture::new(
            "doom-picture",
            "RAINBOW",
            &[
                &words(&[1, 257, 0, 0]),
                &longs(&[12]),
                &[0, 128, 0],
                &every_index[..128],
                &[0, 128, 128, 0],
                &every_index[128..],
                &[0, 255],
            ],
            &all_and_clear,
        )
        .within(global),
        Fixture::new("doom-flat", "FLOOR", &[&[1], &[255; 4095]], "64x64@0,0: 1 255*4095")
            .within(Home::Doom { namespace: b"flats" }),
        Fixture::new(
            "doom-sound",
            "DSPOP",
            &[&words(&[3, 11025]), &longs(&[35]), &samples],
            "11025 Hz [0, 128, 255]",
        )
        .within(global),
        Fixture::new(
            "doom-palette",
            "PLAYPAL",
            &[&reds(), &[0; 768]],
            &(swatch() + " | 16x16@0,0: 0*256"),
        )
        .within(global),
        Fixture::new("doom-colormap", "COLORMAP", &[&[3; 8704]], "256x34@0,0: 3*8704")
            .within(global),
        Fixture::new("doom-textures", "TEXTURE1", &textures, "3x2@0,0: . . 0 0 6 8")
            .within(global)
            .beside("PNAMES", [&longs(&[2])[..], b"UNUSED\0\0BRICK\0\0\0"].concat())
            .beside("BRICK", picture.clone()),
        Fixture::new("doom-textures", "TEXTURE2", &strife, "2x3@0,0: 255 . . 0 6 8")
            .within(global)
            .beside("PNAMES", [&longs(&[1])[..], b"BRICK\0\0\0"].concat())
            .beside("BRICK", picture),
        Fixture::new("doom-screen", "ORDER", &[&[1], &[2; 63999]], "320x200@0,0: 1 2*63999")
            .within(global),
    ]
}

/// A texture of 8 by 8 whose first pixel is 255 and whose others are 7.
fn miptex(name: &[u8; 16]) -> Vec<u8> {
    [&name[..], &longs(&[8, 8, 40, 104, 120, 124]), &[255], &[7; 63], &[1; 21]].concat()
}

fn quake() -> Vec<Fixture> {
    let header =
        |version, frames| [&b"IDSP"[..], &longs(&[version, 0, 0, 2, 1, frames, 0, 0])].concat();
    let times = [0.25f32, 0.75].map(f32::to_le_bytes);
    let wal = [&[0; 32][..], &longs(&[8, 8, 100, 164, 180, 184]), &[0; 44], &[255], &[7; 84]];
    let miptex_lump = Home::Wad2 { lump_type: 0x44 };
    vec![
        Fixture::new("quake-palette", "gfx/palette.lmp", &[&reds()], &swatch()),
        Fixture::new("quake-colormap", "gfx/colormap.lmp", &[&[3; 16385]], "256x64@0,0: 3*16384"),
        Fixture::new(
            "quake-picture",
            "gfx/pause.lmp",
            &[&longs(&[3, 1]), &[0, 255, 9]],
            "3x1@0,0: 0 . 9",
        ),
        Fixture::new(
            "quake-picture",
            "CONCHARS",
            &[&[255], &[0; 16383]],
            "128x128@0,0: 255 .*16383",
        )
        .within(miptex_lump),
        Fixture::new("quake-miptex", "wall", &[&miptex(b"wall\0junkjunkjun")], "8x8@0,0: 255 7*63")
            .within(miptex_lump),
        Fixture::new(
            "quake-miptex",
            "fence.mip",
            &[&miptex(b"{fence\0\0\0\0\0\0\0\0\0\0")],
            "8x8@0,0: . 7*63",
        ),
        Fixture::new(
            "daikatana-wal",
            "textures/e1m1/rock.wal",
            &[
                &[3],
                &[0; 35],
                &longs(&[2, 1, 892, 894, 895, 896]),
                &[0; 60],
                &reds(),
                &[0; 4],
                &[9, 255],
            ],
            "2x1@0,0: 9 .",
        ),
        Fixture::new("quake2-wal", "textures/e1u1/wall.wal", &wal, "8x8@0,0: 255 7*63"),
        Fixture::new(
            "quake-sprite",
            "flame.spr",
            &[
                &header(1, 2),
                &longs(&[0, -1, 4, 2, 1]),
                &[5, 255],
                &longs(&[1, 2]),
                times.as_flattened(),
                &longs(&[0, 0, 1, 1]),
                &[6],
                &longs(&[2, -3, 1, 1]),
                &[7],
            ],
            "2x1@1,4: 5 . | 1x1@0,0: 6 | 1x1@-2,-3: 7 | [0] | [1, 2]",
        ),
        Fixture::new(
            "quake-sprite",
            "glow.spr32",
            &[&header(32, 1), &longs(&[0, 0, 0, 1, 1]), &[1, 2, 3, 4]],
            "1x1@0,0: #01020304 | [0]",
        ),
    ]
}

fn half_life() -> Vec<Fixture> {
    let palette = [words(&[256]), reds()].concat();
    let lump = |lump_type, holds_decals| Home::Wad3 { lump_type, holds_decals };
    let sprite = |name, blend_mode, expected| {
        let parts = [
            &b"IDSP"[..],
            &longs(&[2, 0, blend_mode, 0, 2, 1, 1, 0, 0]),
            &palette,
            &longs(&[0, -1, 1, 2, 1]),
            &[16, 255],
        ];
        Fixture::new("goldsrc-sprite", name, &parts, expected)
    };
    let masked = [&miptex(b"{grate\0\0\0\0\0\0\0\0\0\0")[..], &palette, &[0, 0]];
    vec![
        Fixture::new("goldsrc-miptex", "{grate", &masked, "8x8@0,0: . 7*63")
            .within(lump(0x43, false)),
        Fixture::new("goldsrc-miptex", "{blood", &masked, "8x8@0,0: 255 #ff000007*63")
            .within(lump(0x43, true)),
        Fixture::new(
            "goldsrc-picture",
            "LAMBDA",
            &[&longs(&[2, 1]), &[4, 255], &palette],
            "2x1@0,0: 4 .",
        )
        .within(lump(0x42, false)),
        Fixture::new(
            "goldsrc-font",
            "FONT1",
            &[&longs(&[16, 1, 1, 1]), &[0; 1024], &[2], &[255; 255], &palette],
            "256x1@0,0: 2 .*255",
        )
        .within(lump(0x46, false)),
        sprite("solid.spr", 0, "2x1@1,1: 16 255 | [0]"),
        sprite("smoke.spr", 2, "2x1@1,1: #ff000010 255 | [0]"),
        sprite("masked.spr", 3, "2x1@1,1: 16 . | [0]"),
    ]
}

fn page(format: i32, block: &[u8]) -> Vec<u8> {
    deflated(
        &[&b"PVR\x03"[..], &longs(&[0, format, 0, 0, 0, 4, 4, 1, 1, 1, 1, 2]), b"md", block]
            .concat(),
    )
}

fn infinity() -> Vec<Fixture> {
    // Two frames, two cycles, and a short palette whose second colour is the clear green.
    let version_1 = [
        &b"BAM V1  \x02\0\x02\x01"[..],
        &longs(&[24, 56, 68]),
        &words(&[3, 2, -4, 5, 76, 0]),
        &words(&[1, 2, 0, 1, 80, 0x8000]),
        &words(&[4, 0, 0, 0]),
        &[0, 0, 9, 0, 0, 255, 0, 0, 3, 2, 1, 128],
        &words(&[1, 0xFFFF, 0, 1]),
        &[0, 1, 3, 2],
        &[1, 0],
    ]
    .concat();
    let expected = "3x2@-4,5: 9 . . . . #01020380 | 1x2@0,1: . 9 | [1, 0, 1] | []";
    // The top row uses the four colour codes in turn, and the alpha codes 0, 1, 2 and 7.
    let dxt5 = page(11, &[255, 45, 0x88, 0x0E, 0, 0, 0, 0, 0x00, 0xF8, 0, 0, 0xE4, 0, 0, 0]);
    let dxt1 = page(7, &[0, 0, 0x00, 0xF8, 0xE4, 0, 0, 0]);
    let version_2 = [
        &b"BAM V2  "[..],
        &longs(&[1, 1, 1, 32, 44, 48]),
        &words(&[3, 1, 1, -1, 0, 1]),
        &words(&[1, 0]),
        &longs(&[12, 1, 0, 2, 1, 1, 0]),
    ];
    vec![
        Fixture::new("bam", "v1.bam", &[&version_1], expected),
        Fixture::new("bam", "packed.bam", &[b"BAMCV1  ", &deflated(&version_1)], expected),
        Fixture::new("bam", "v2.bam", &version_2, "3x1@1,-1: . #0000002d #aa0000e1 | [0]")
            .beside("MOS0012.PVRZ", dxt5.clone()),
        Fixture::new(
            "pvrz",
            "dxt5.pvrz",
            &[&dxt5],
            "4x4@0,0: 255 #0000002d #aa0000e1 #5500004b 255*12",
        ),
        Fixture::new("pvrz", "dxt1.pvrz", &[&dxt1], "4x4@0,0: 0 255 127 . 0*12"),
    ]
}

fn magic_and_mayhem() -> Vec<Fixture> {
    // One frame of 3 by 2: the first row begins clear, the second opaque.
    let sprite = |name, version, palettes: &[u8], palette, pixels: &[u8], expected| {
        let extra = if version == 4 { 1 } else { 0 };
        let runs = 48 + 8 * extra;
        let rows = longs(&[runs, runs + 5, runs + 2, runs + 5 + pixels.len() as i32 / 3 * 2]);
        let frame = [
            &longs(&[3, 2, -2, 7])[..],
            b"wizard01",
            &longs(&[palette]),
            &vec![0; 8 * extra as usize],
            &rows,
            &[1, 2, 0, 1, 2],
            pixels,
        ]
        .concat();
        let counts = longs(&[version, 1, palettes.len() as i32 / 768]);
        let body = [
            &counts,
            &vec![0; 4 * extra as usize],
            palettes,
            &longs(&[0, frame.len() as i32 + 4]),
            &frame,
        ]
        .concat();
        Fixture::new(
            "mm-sprite",
            name,
            &[b"SPR\0", &longs(&[body.len() as i32 + 8]), &body],
            expected,
        )
    };
    let indexed = "3x2@-2,7: . 0 5 6 . .";
    vec![
        sprite("v4.spr", 4, &[vec![1; 768], reds()].concat(), 1, &[0, 5, 6], indexed),
        sprite("v2.spr", 2, &reds(), 0x00A1_B2C0, &[0, 5, 6], indexed),
        sprite(
            "rgb565.spr",
            4,
            &[],
            -1,
            &words(&[0xF800, 0x07E0, 0x0010]),
            "3x2@-2,7: . 255 #00ff00ff #000084ff . .",
        ),
    ]
}

fn pc_pictures() -> Vec<Fixture> {
    let pcx = |planes| {
        [&[10, 5, 1, 8][..], &words(&[1, 1, 3, 1]), &[0; 53], &[planes], &words(&[4]), &[0; 60]]
            .concat()
    };
    let tga = |kind, bits, descriptor| {
        [&[1, 0, kind][..], &[0; 9], &words(&[2, 2]), &[bits, descriptor, b'!']].concat()
    };
    let mapped = [
        &[0, 1, 1][..],
        &words(&[5, 2]),
        &[24],
        &words(&[0, 0, 2, 1]),
        &[8, 0],
        &[0, 0, 1, 0, 0, 2],
        &[6, 5],
    ];
    vec![
        Fixture::new(
            "pcx",
            "pics/a.pcx",
            &[&pcx(1), &[0xC2, 200, 3, 0, 12], &reds()],
            "3x1@0,0: 200 200 3",
        ),
        Fixture::new("pcx", "unmarked.pcx", &[&pcx(1), &[1, 2, 3, 0], &reds()], "3x1@0,0: 1 2 3"),
        Fixture::new("pcx", "skin.pcx", &[&pcx(0), &[1, 2, 3]], "3x1@0,0: 1 2 3"),
        Fixture::new(
            "pcx",
            "true.pcx",
            &[&pcx(3), &[1, 2, 3, 0, 0xC6, 0, 4, 0]],
            "3x1@0,0: 1 2 #030004ff",
        ),
        Fixture::new(
            "tga",
            "up.tga",
            &[&tga(2, 24, 0), &[0, 0, 1, 0, 0, 2, 0, 0, 3, 6, 5, 4]],
            "2x2@0,0: 3 #040506ff 1 2",
        ),
        Fixture::new(
            "tga",
            "runs.tga",
            &[&tga(10, 32, 0x28), &[0x82, 0, 0, 1, 255, 0, 9, 9, 9, 0]],
            "2x2@0,0: 1 1 1 .",
        ),
        Fixture::new(
            "tga",
            "no-alpha.tga",
            &[&tga(10, 32, 0), &[0x83, 0, 0, 1, 0]],
            "2x2@0,0: 1 1 1 1",
        ),
        Fixture::new(
            "tga",
            "mirrored.tga",
            &[&tga(2, 16, 0x30), &words(&[0x7C00, 0, 0, 0x001F])],
            "2x2@0,0: 0 255 #0000ffff 0",
        ),
        Fixture::new(
            "tga",
            "grey.tga",
            &[&tga(3, 8, 0x20), &[0, 0, 0, 0x11]],
            "2x2@0,0: 0 0 0 #111111ff",
        ),
        Fixture::new("tga", "mapped.tga", &mapped, "2x1@0,0: 2 1"),
    ]
}

fn consoles() -> Vec<Fixture> {
    let block = |width, data: &[u8]| {
        [&longs(&[12 + data.len() as i32]), &words(&[0, 0, width, 1]), data].concat()
    };
    let table = block(3, &words(&[0, 0x001F, 0x8000]));
    let mut screen = vec![0; 6912];
    // The first pixel of the second line, in bright red ink on black paper.
    (screen[256], screen[6144]) = (0x80, 0x42);
    // The last pixel, in plain red.
    (screen[6143], screen[6911]) = (0x01, 0x82);
    vec![
        Fixture::new(
            "tim",
            "room.tim",
            &[&longs(&[16, 2]), &block(2, &words(&[0, 0x7C00]))],
            "2x1@0,0: 0 #0000ffff",
        ),
        Fixture::new(
            "tim",
            "4.tim",
            &[&longs(&[16, 8]), &table, &block(1, &[0x10, 0x12])],
            "4x1@0,0: . 255 0 255",
        ),
        Fixture::new(
            "tim",
            "junk in the flags",
            &[&longs(&[16, 0x7A00_0109]), &table, &block(1, &[1, 0])],
            "2x1@0,0: 255 .",
        ),
        Fixture::new(
            "tim",
            "8.tim",
            &[&longs(&[16, 9]), &table, &block(1, &[1, 0])],
            "2x1@0,0: 255 .",
        ),
        Fixture::new(
            "tim",
            "24.tim",
            &[&longs(&[16, 3]), &block(2, &[1, 2, 3, 0])],
            "1x1@0,0: #010203ff",
        ),
        Fixture::new("zx-screen", "title.C", &[&screen], "256x192@0,0: 0*256 255 0*48894 215")
            .within(Home::TrDos),
    ]
}
