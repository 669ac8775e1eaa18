//! The sample game's pictures and sounds, in Quake's formats and a palette of our own.

use std::f32::consts::TAU;

const SIDE: usize = 32;
const CLEAR: u8 = 255;

/// The palette is eight ramps of 32 shades, from dark to light.
#[derive(Clone, Copy)]
pub enum Ramp {
    Brown,
    Red,
    Green,
    Blue,
    Violet,
    Gold,
    Fire,
    Grey,
}

const MIDDLE_SHADES: [[f32; 3]; 8] = [
    [150.0, 100.0, 55.0],
    [190.0, 55.0, 50.0],
    [60.0, 160.0, 80.0],
    [45.0, 115.0, 210.0],
    [140.0, 80.0, 205.0],
    [230.0, 175.0, 35.0],
    [245.0, 105.0, 15.0],
    [125.0, 128.0, 138.0],
];

impl Ramp {
    fn shade(self, light: f32) -> u8 {
        self as u8 * 32 + (light.clamp(0.0, 1.0) * 30.0) as u8
    }
}

pub fn palette() -> Vec<u8> {
    let shade = |middle: f32, light: f32| {
        if light < 0.5 {
            middle * (0.15 + 1.7 * light)
        } else {
            middle + (255.0 - middle) * (light - 0.5) * 1.8
        }
    };
    let ramp = |colour: [f32; 3]| {
        (0..32u8)
            .flat_map(move |step| colour.map(|middle| shade(middle, f32::from(step) / 31.0) as u8))
    };
    MIDDLE_SHADES.into_iter().flat_map(ramp).collect()
}

/// Calls `pixel` with coordinates that run from -1 to 1.
fn draw(pixel: impl Fn(f32, f32) -> u8) -> Vec<u8> {
    let place = |step: usize| (step as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
    (0..SIDE * SIDE).map(|at| pixel(place(at % SIDE), place(at / SIDE))).collect()
}

fn grain(x: f32, y: f32) -> f32 {
    ((x * 127.1 + y * 311.7).sin() * 437.58).fract() * 0.05
}

pub fn bricks(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| {
        let row = (y + 1.0) * 2.0;
        let column = x + 1.0 + row.floor() / 2.0;
        let is_mortar = row.fract() < 0.12 || column.fract() < 0.06;
        if is_mortar {
            Ramp::Grey.shade(0.18)
        } else {
            ramp.shade(0.52 - row.fract() * 0.2 + grain(column.floor(), row.floor()) + grain(x, y))
        }
    })
}

pub fn planks(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| {
        let plank = (x + 1.0) * 2.0;
        ramp.shade(if plank.fract() < 0.12 {
            0.12
        } else {
            0.45 + (plank * 14.0 + (y * 3.0 + plank.floor()).sin() * 2.0).sin() * 0.07
        })
    })
}

pub fn waves(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| {
        ramp.shade(0.5 + ((y * 1.5 + (x * TAU).sin() * 0.18) * TAU).sin() * 0.2 + grain(x, y))
    })
}

fn lit_ball(ramp: Ramp, x: f32, y: f32) -> u8 {
    ramp.shade(1.0 - (x + 0.35).hypot(y + 0.4) * 0.6)
}

pub fn orb(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| if x.hypot(y) < 0.88 { lit_ball(ramp, x, y) } else { CLEAR })
}

pub fn gem(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| {
        let half_width = if y < -0.25 { 1.1 + y * 0.8 } else { (0.9 - y) * 0.78 };
        let facet = (x / half_width * 2.0).floor() * 0.11;
        if y < -0.7 || x.abs() > half_width {
            CLEAR
        } else {
            ramp.shade(if y < -0.25 { 0.68 } else { 0.42 } - facet)
        }
    })
}

pub fn potion(ramp: Ramp) -> Vec<u8> {
    draw(|x, y| match (x.hypot(y - 0.3) < 0.64, x.abs() < 0.2) {
        (true, _) if y > -0.05 => lit_ball(ramp, x * 1.5, (y - 0.4) * 1.5),
        (_, true) if (-0.92..-0.65).contains(&y) => Ramp::Brown.shade(0.5 - x),
        (true, _) | (_, true) if (-0.65..0.0).contains(&y) => Ramp::Grey.shade(0.75 - x * 0.4),
        _ => CLEAR,
    })
}

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u32).to_le_bytes()).collect()
}

/// A `.lmp` picture.
pub fn picture(pixels: Vec<u8>) -> Vec<u8> {
    [words(&[SIDE, SIDE]), pixels].concat()
}

/// A wall texture with its three smaller copies.
pub fn texture(name: &str, pixels: Vec<u8>) -> Vec<u8> {
    let area = SIDE * SIDE;
    let mut lump = Vec::from(name);
    lump.resize(16, 0);
    lump.extend(words(&[SIDE, SIDE, 40, 40 + area, 40 + area * 5 / 4, 40 + area * 21 / 16]));
    for step in [1, 2, 4, 8] {
        lump.extend(pixels.chunks(SIDE).step_by(step).flat_map(|row| row.iter().step_by(step)));
    }
    lump
}

/// A `.spr` sprite of a flickering flame.
pub fn flame(ramp: Ramp) -> Vec<u8> {
    const FRAMES: usize = 6;
    let mut sprite = [
        b"IDSP".into(),
        words(&[1, 2]),
        23f32.to_le_bytes().into(),
        words(&[SIDE, SIDE, FRAMES, 0, 0]),
    ]
    .concat();
    for frame in 0..FRAMES {
        let phase = frame as f32 / FRAMES as f32 * TAU;
        sprite.extend([0, -16, 16, SIDE as i32, SIDE as i32].map(i32::to_le_bytes).concat());
        sprite.extend(draw(|x, y| {
            let sway = (y * 4.0 + phase).sin() * (0.9 - y) * 0.1;
            let reach = ((x - sway) / (0.12 + (y + 1.0) * 0.3))
                .hypot((y - 0.45) / if y < 0.45 { 1.4 } else { 0.5 });
            if reach < 1.0 { ramp.shade(1.05 - reach * 0.7) } else { CLEAR }
        }));
    }
    sprite
}

/// A fifth of a second that glides between two pitches, as 8-bit mono WAV.
pub fn chirp(from_hertz: f32, to_hertz: f32) -> Vec<u8> {
    const RATE: usize = 11_025;
    const LEN: usize = 2204;
    let sample = |at: usize| {
        let (seconds, share) = (at as f32 / RATE as f32, at as f32 / LEN as f32);
        let pitch = from_hertz + (to_hertz - from_hertz) * share / 2.0;
        (128.0 + (pitch * seconds * TAU).sin() * 90.0 * (1.0 - share)) as u8
    };
    let format = words(&[16, 0x1_0001, RATE, RATE, 0x8_0001]);
    [
        b"RIFF".into(),
        words(&[36 + LEN]),
        b"WAVEfmt ".into(),
        format,
        b"data".into(),
        words(&[LEN]),
        (0..LEN).map(sample).collect(),
    ]
    .concat()
}
