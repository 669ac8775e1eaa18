//! What is written, read back by the `png` and `gif` crates' decoders.

use std::io::Cursor;

use crate::decoders::{Animation, Colour, Content, Image, Palette, Pictures, Sound};
use serde_json::{Value, json};

use super::fixture::reds;
use super::fixtures;
use super::support::spell;

fn pictures(name: &str) -> Pictures {
    let Ok(Content::Pictures(pictures)) = fixtures::named(name).decode() else { panic!("{name}") };
    pictures
}

/// The canvas after each frame of a PNG or an APNG.
fn play_png(file: &[u8]) -> Vec<Vec<Colour>> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let (width, mut buffer) = (reader.info().width, vec![0; reader.output_buffer_size().unwrap()]);
    let (mut canvas, mut shown) = (vec![[0; 4]; buffer.len() / 4], Vec::new());
    while let Ok(frame) = reader.next_frame(&mut buffer) {
        let (left, top) =
            reader.info().frame_control.map_or((0, 0), |at| (at.x_offset, at.y_offset));
        for (at, pixel) in (0..frame.width * frame.height).zip(buffer.as_chunks().0) {
            canvas[((top + at / frame.width) * width + left + at % frame.width) as usize] = *pixel;
        }
        shown.push(canvas.clone());
    }
    shown
}

/// The canvas after each frame of a GIF.
fn play_gif(file: &[u8]) -> Vec<Vec<Colour>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut reader = options.read_info(file).unwrap();
    let width = reader.width();
    let (mut canvas, mut shown) = (vec![[0; 4]; usize::from(width * reader.height())], Vec::new());
    while let Some(frame) = reader.read_next_frame().unwrap() {
        let place = |at| {
            usize::from((frame.top + at / frame.width) * width + frame.left + at % frame.width)
        };
        for (at, pixel) in (0..).zip(frame.buffer.as_chunks().0).filter(|(_, pixel)| pixel[3] > 0) {
            canvas[place(at)] = *pixel;
        }
        shown.push(canvas.clone());
        if frame.dispose == gif::DisposalMethod::Background {
            (0..frame.width * frame.height).for_each(|at| canvas[place(at)] = [0; 4]);
        }
    }
    shown
}

#[test]
fn every_frame_comes_back_from_its_png() {
    for fixture in fixtures::all() {
        let Ok(Content::Pictures(pictures)) = fixture.decode() else { continue };
        for image in pictures.frames.iter().map(|frame| frame.image().unwrap()) {
            assert_eq!(
                play_png(&image.to_png().unwrap()),
                [image.colours().to_vec()],
                "{}",
                fixture.name
            );
        }
    }
}

#[test]
fn animations_show_each_frame_whatever_came_before() {
    let mut random = fastrand::Rng::with_seed(3);
    let palette = Palette::new(
        [[0; 4]].into_iter().chain(Palette::from_rgb(&reds()).colours()[1..].iter().copied()),
    );
    for _ in 0..40 {
        let mut indices = vec![1; 12];
        let step = |_| {
            (0..random.u8(..3)).for_each(|_| indices[random.usize(..12)] = random.u8(..5));
            let image = Image::indexed(4, 3, indices.clone(), palette.clone());
            if random.u8(..4) == 0 { Image::direct(4, 3, image.colours().into()) } else { image }
        };
        let images: Vec<Image> = (0..8).map(step).collect();
        let expected: Vec<_> = images.iter().map(|image| image.colours().to_vec()).collect();
        let encode = |animation: Animation| {
            animation.encode(images.iter().map(|image| (image.clone(), 50))).unwrap()
        };
        assert_eq!(play_png(&encode(Animation::Apng)), expected);
        assert_eq!(play_gif(&encode(Animation::Gif)), expected);
    }
}

#[test]
fn a_cycle_is_lined_up_on_its_origins_and_keeps_its_timing() {
    let clips = pictures("flame.spr").clips(Animation::Gif).unwrap();
    let shown: Vec<String> = play_gif(&clips[1].file).iter().map(|canvas| spell(canvas)).collect();
    assert_eq!(shown, [" 6 .*11", " .*11 7"]);
    let frames = gif::Decoder::new(&clips[1].file[..]).unwrap().into_iter();
    assert_eq!(frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(), [25, 50]);
    assert_eq!((clips[0].origin, clips[1].origin), ((1, 4), (0, 0)));
}

#[test]
fn an_atlas_finds_each_frame_and_gives_each_cycle_a_range() {
    let sprite = pictures("v1.bam");
    let sheet = sprite.sheet("v1.png").unwrap().unwrap();
    let (canvas, atlas) =
        (&play_png(&sheet.picture)[0], serde_json::from_slice::<Value>(&sheet.atlas).unwrap());
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    for (record, frame) in [0, 1, 1, 0, 1].into_iter().enumerate() {
        let [x, y, w, h] = ["x", "y", "w", "h"]
            .map(|key| number(&atlas["frames"][record.to_string()]["frame"][key]));
        let rows = canvas.chunks(number(&atlas["meta"]["size"]["w"])).skip(y).take(h);
        let cut: Vec<Colour> = rows.flat_map(|row| &row[x..x + w]).copied().collect();
        assert_eq!(cut, *sprite.frames[frame].image().unwrap().colours());
    }
    assert_eq!(
        atlas["meta"]["frameTags"],
        json!([{ "name": "cycle000", "from": 2, "to": 4, "direction": "forward" }])
    );
    assert_eq!(atlas["frames"]["0"]["spriteSourceSize"], json!({ "x": 4, "y": 0, "w": 3, "h": 2 }));
    assert_eq!(atlas["frames"]["1"]["spriteSourceSize"], json!({ "x": 0, "y": 4, "w": 1, "h": 2 }));
    assert_eq!(atlas["frames"]["1"]["sourceSize"], json!({ "w": 7, "h": 6 }));
}

#[test]
fn a_wav_file_is_padded_to_an_even_length() {
    let wav = Sound { rate: 0x2B11, samples: vec![7] }.to_wav();
    assert_eq!(wav, b"RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x11\x2B\0\0\x11\x2B\0\0\x01\0\x08\0data\x01\0\0\0\x07\0");
}
