//! Other people's files, against what other decoders make of them. Pillow reads our output.

use std::ffi::OsStr;
use std::path::Path;

use serde_json::Value;

use crate::support::{Scratch, corpus, corpus_files, sha256};

const FREEDOOM: &str = "/usr/share/games/doom/freedoom2.wad";

const PILLOW: &str = r#"
import hashlib, json, pathlib
from PIL import Image

def rgba(image: Image.Image) -> tuple[tuple[int, int], bytes]:
    image = image.convert("RGBA")
    shown = image.getchannel("A").point(lambda alpha: 255 * bool(alpha))
    return image.size, Image.composite(image, Image.new("RGBA", image.size), shown).tobytes()
"#;

/// Exports a file, and gives the SHA-256 of the RGBA bytes and of the indices of each picture.
fn hashes(file: &Path) -> Value {
    let (scratch, palette) = (Scratch::new(), corpus("lmp-quake/librequake_palette.lmp"));
    scratch
        .run_with([
            OsStr::new("export"),
            file.as_ref(),
            "-oout".as_ref(),
            "--palette".as_ref(),
            palette.as_ref(),
        ])
        .ok();
    let script = r#"
def both(image: Image.Image) -> list[str]:
    return [hashlib.sha256(data).hexdigest() for data in (rgba(image)[1], image.tobytes())]
print(json.dumps({path.stem if path.stem.isdigit() else "000": both(Image.open(path)) for path in pathlib.Path("out").rglob("*.png")}))
"#;
    scratch.python(&[PILLOW, script].concat()).ok().json()
}

fn show(file: &Path) -> Value {
    Scratch::new().run_with([OsStr::new("show"), file.as_ref(), "--json".as_ref()]).ok().json()
}

#[test]
#[ignore = "needs the corpus and Pillow"]
fn sprites_and_screens_have_their_expected_frames_and_cycles() {
    for (file, expected) in
        ["bam", "scr", "constructed/mm-sprite"].into_iter().flat_map(corpus_files)
    {
        let (shown, hashes) = (show(&file), hashes(&file));
        let row = |(number, frame): (usize, &Value)| {
            let hash = hashes[format!("{number:03}")][0].as_str().map_or(sha256(b""), String::from);
            let numbers =
                ["width", "height", "origin_x", "origin_y"].map(|key| frame[key].to_string());
            [&[number.to_string()][..], &numbers, &[hash]].concat()
        };
        let frames: Vec<_> =
            shown["frames"].as_array().unwrap().iter().enumerate().map(row).collect();
        assert_eq!(frames, expected, "{file:?}");
        let line = |(number, cycle): (usize, &Value)| {
            format!("{number}\t{}\n", cycle.to_string().trim_matches(['[', ']']))
        };
        let cycles: String =
            shown["cycles"].as_array().unwrap().iter().enumerate().map(line).collect();
        assert_eq!(
            cycles,
            std::fs::read_to_string(file.with_added_extension("cycles.tsv")).unwrap_or_default(),
            "{file:?}"
        );
    }
}

#[test]
#[ignore = "needs the corpus and Pillow"]
fn quake_pictures_keep_their_indices() {
    for (file, expected) in ["spr-quake", "lmp-quake"].into_iter().flat_map(corpus_files) {
        let (shown, hashes) = (show(&file), hashes(&file));
        assert_eq!(shown["frames"].as_array().unwrap().len(), expected.len());
        for (number, row) in expected.iter().enumerate() {
            let (frame, hashes) = (&shown["frames"][number], &hashes[format!("{number:03}")]);
            if row[0] == "palette" {
                let triples = std::fs::read(&file).unwrap();
                let opaque: Vec<u8> =
                    triples.chunks(3).flat_map(|rgb| [rgb, &[255]].concat()).collect();
                assert_eq!(hashes[0], sha256(&opaque));
            } else {
                assert!(
                    row[0].ends_with(&format!("_{}x{}", frame["width"], frame["height"])),
                    "{file:?}"
                );
                assert_eq!(hashes[1], row[2], "{file:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus and Pillow"]
fn the_variants_of_one_sprite_have_the_same_outlines() {
    let scratch = Scratch::new();
    scratch
        .run_with([
            OsStr::new("export"),
            corpus("constructed/mm-sprite").as_ref(),
            "-oout".as_ref(),
        ])
        .ok();
    let script = r#"
for frame in "000", "001":
    outlines = {Image.open(f"out/{name}/{frame}.png").convert("RGBA").getchannel("A").tobytes() for name in ("v2", "v4_rgb565", "v4_two_palettes")}
    print(len(outlines), end=" ")
"#;
    scratch.python(&[PILLOW, script].concat()).ok().prints("1 1 ");
}

#[test]
#[ignore = "needs Freedoom, deutex and Pillow"]
fn freedoom_matches_deutex_in_pixels_and_samples() {
    let scratch = Scratch::new();
    std::fs::copy(FREEDOOM, scratch.path("doom2.wad")).unwrap();
    scratch
        .tool("/usr/games/deutex", "-doom2 . -sprites -flats -sounds -xtract doom2.wad".split(' '))
        .ok();
    scratch.run("export doom2.wad sprites/ flats/ DS* -o out").ok();
    let script = r#"
import wave

def samples(path: pathlib.Path, padding: int) -> tuple[int, bytes]:
    with wave.open(str(path)) as sound:
        data = sound.readframes(sound.getnframes())
        return sound.getframerate(), data[padding : len(data) - padding]

ours = {path.name.lower().replace("%5c", "^"): path for path in pathlib.Path("out").rglob("*.*")}
counts = {}
for folder, extension in ("sprites", "png"), ("flats", "png"), ("sounds", "wav"):
    for theirs in pathlib.Path(folder).glob(f"*.{extension}"):
        mine = ours.pop(theirs.name)
        if extension == "wav":
            assert samples(mine, 0) == samples(theirs, 16), mine
        elif folder == "flats":
            # deutex makes index 247 clear even in a flat, where the engine draws it in black.
            assert rgba(Image.open(mine))[1] == Image.alpha_composite(Image.new("RGBA", (64, 64), "black"), Image.open(theirs).convert("RGBA")).tobytes(), mine
        else:
            assert rgba(Image.open(mine)) == rgba(Image.open(theirs)), mine
        counts[folder] = counts.get(folder, 0) + 1
assert not ours, ours
print(json.dumps(counts))
"#;
    let counts = scratch.python(&[PILLOW, script].concat()).ok().json();
    for (folder, least) in [("sprites", 1000), ("flats", 200), ("sounds", 100)] {
        assert!(counts[folder].as_u64() > Some(least), "{counts}");
    }
}

#[test]
#[ignore = "needs OpenArena and Pillow"]
fn tga_pictures_match_pillow() {
    let (scratch, pack) = (Scratch::new(), "/usr/share/games/openarena/baseoa/pak0.pk3");
    scratch.run(&format!("export {pack} gfx/**/*.tga icons/*.tga -o out")).ok();
    scratch.run(&format!("extract {pack} gfx/**/*.tga icons/*.tga -o in")).ok();
    let script = r#"
files = list(pathlib.Path("in").rglob("*.tga"))
for theirs in files:
    mine = pathlib.Path("out", *theirs.parts[1:]).with_suffix(".png")
    # Engines ignore the footer, through which a file can tell Pillow to drop its alpha.
    theirs.write_bytes(theirs.read_bytes().removesuffix(b"TRUEVISION-XFILE.\0"))
    assert rgba(Image.open(mine)) == rgba(Image.open(theirs)), mine
print(len(files))
"#;
    assert!(scratch.python(&[PILLOW, script].concat()).ok().json().as_u64() > Some(50));
}

#[test]
#[ignore = "needs the corpus and Pillow"]
fn pillow_plays_a_cycle_with_every_frame_on_its_origin() {
    let (scratch, file) = (Scratch::new(), corpus("bam/rabbG11.bam"));
    for form in ["png", "gif", "apng"] {
        scratch
            .run_with([
                OsStr::new("export"),
                file.as_ref(),
                "--to".as_ref(),
                form.as_ref(),
                "-o".as_ref(),
                form.as_ref(),
            ])
            .ok();
    }
    let script = r#"
played = 0
for form in "gif", "apng":
    layout = json.loads(pathlib.Path(form, "rabbG11/frames.json").read_text())
    for clip in layout["animations"]:
        animation = Image.open(f"{form}/rabbG11/{clip['file']}")
        for step, number in enumerate(layout["cycles"][clip["cycle"]]):
            frame, expected = layout["frames"][number], Image.new("RGBA", animation.size)
            corner = clip["origin_x"] - frame["origin_x"], clip["origin_y"] - frame["origin_y"]
            expected.paste(Image.open(f"png/rabbG11/{number:03}.png").convert("RGBA"), corner)
            if form == "gif":
                expected.putalpha(expected.getchannel("A").point(lambda alpha: 255 * (alpha >= 128)))
            animation.seek(step)
            assert rgba(animation) == rgba(expected), (form, clip, step)
            played += 1
print(played)
"#;
    assert!(scratch.python(&[PILLOW, script].concat()).ok().json().as_u64() > Some(100));
}
