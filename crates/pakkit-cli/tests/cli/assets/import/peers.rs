//! Real engines and other people's tools read what we import.

use std::ffi::OsStr;

use super::{Picture, colour, with_quake_palette};
use crate::real_files::FREEDOOM;
use crate::support::{PAKKIT, Scratch, corpus};

fn assert_engine_shows_the_art(engine: &str, load_flag: &str) {
    let scratch = Scratch::new();
    scratch.write("room.py", include_str!("doom_room.py"));
    let python = std::env::var("PAKKIT_PYTHON").unwrap_or("python3".into());
    let run = scratch.tool(&python, ["room.py", PAKKIT, FREEDOOM, engine, load_flag]).ok();
    let shares = run.json();
    for (name, least) in
        [("flats/NEWFLAT", 0.2), ("textures/NEWWALL", 0.1), ("sprites/COLUA0", 0.01)]
    {
        assert!(shares[name].as_f64() > Some(least), "{shares}\n{}", run.stderr);
    }
}

#[test]
#[ignore = "needs dsda-doom, Freedoom and Pillow"]
fn dsda_doom_shows_an_imported_flat_sprite_and_wall() {
    assert_engine_shows_the_art("/usr/games/dsda-doom", "-file");
}

#[test]
#[ignore = "needs Chocolate Doom, Freedoom and Pillow"]
fn chocolate_doom_shows_an_imported_flat_sprite_and_wall() {
    assert_engine_shows_the_art("/usr/games/chocolate-doom", "-merge");
}

#[test]
#[ignore = "needs Freedoom and deutex"]
fn freedoom_survives_the_round_trip_and_deutex_reads_it_as_it_reads_the_original() {
    let scratch = Scratch::new();
    scratch.write("iwad/doom2.wad", std::fs::read(FREEDOOM).unwrap());
    scratch.run("export iwad/doom2.wad sprites/ flats/ /DS* -o art").ok();
    // With the palette alone, no origin can be taken from the game.
    scratch.write("PLAYPAL", scratch.lump("iwad/doom2.wad", "PLAYPAL"));
    scratch.run("import mod.wad art --palette PLAYPAL").ok();
    scratch.run("export mod.wad --palette PLAYPAL -o again").ok();
    let art = scratch.files("art");
    assert!(art.len() > 1500 && art == scratch.files("again"));

    let [ours, theirs] =
        [("ours", "mod.wad"), ("theirs", "iwad/doom2.wad")].map(|(folder, wad)| {
            std::fs::create_dir(scratch.path(folder)).unwrap();
            let line = format!("-doom2 iwad -dir {folder} -sprites -flats -sounds -xtract {wad}");
            scratch.tool("/usr/games/deutex", line.split(' ')).ok();
            scratch.files(folder)
        });
    assert_eq!(ours.len(), art.len() + 1, "a file for each, and the list of them");
    for (path, file) in ours.iter().filter(|(path, _)| *path != "wadinfo.txt") {
        // A WAV has a header of 44 bytes, and then the padding, which an export leaves out.
        let [start, end] = if path.ends_with(".wav") { [60, 17] } else { [0, 0] };
        assert!(
            file[start..file.len() - end] == theirs[path][start..theirs[path].len() - end],
            "{path}"
        );
    }
}

#[test]
#[ignore = "needs vgio, sourcepp and Pillow"]
fn vgio_sourcepp_and_pillow_read_our_textures_sprites_and_pictures() {
    let scratch = with_quake_palette();
    let picture = Picture::new(32, 16, |x, y| colour((x + y) as u8)).at(3, 4).png();
    scratch.write("wall.png", picture);
    for line in [
        "2.wad wall.png --format wad2",
        "3.wad wall.png --format wad3",
        "mod/ wall.png --as progs/a.spr",
        "mod/ wall.png --as gfx/a.lmp",
        "mod/ wall.png --as textures/a.wal",
        "mod/ wall.png --as pics/a.pcx",
    ] {
        scratch.run(&format!("import {line} --palette palette.lmp")).ok();
    }
    let script = r#"
import io, struct
from PIL import Image
from sourcepp import vpkpp
from vgio.quake import lmp, spr, wad
from vgio.quake2 import wal

indices = bytes(x + y for y in range(16) for x in range(32))
colours = Image.open("wall.png").convert("RGB").tobytes()
with wad.WadFile("2.wad") as textures:
    assert textures.getinfo("wall").type == 0x44
    texture = wad.Miptexture.read(io.BytesIO(textures.read("wall")))
assert (texture.name, texture.width, len(texture.pixels), bytes(texture.pixels[:512])) == ("wall", 32, 680, indices)

pack = vpkpp.PackFile.open("3.wad")
names = []
pack.run_for_all_entries(lambda name, _: names.append(name))
lump = bytes(pack.read_entry(names[0]))
start, palette = struct.unpack_from("<I", lump, 24)[0], lump[722:]
assert b"".join(palette[3 * index :][:3] for index in lump[start:][:512]) == colours

frame = spr.Spr.open("mod/progs/a.spr").frames[0]
assert (tuple(frame.origin), bytes(frame.pixels)) == ((-3, 4), indices)
assert bytes(lmp.Lmp.open("mod/gfx/a.lmp").pixels) == indices
assert bytes(wal.Wal.open("mod/textures/a.wal").pixels[:512]) == indices
assert Image.open("mod/pics/a.pcx").convert("RGB").tobytes() == colours
"#;
    scratch.python(script).ok();
}

#[test]
#[ignore = "needs Pillow"]
fn pictures_are_read_in_every_form_that_pillow_saves() {
    let scratch = Scratch::new();
    let save = r#"
import pathlib
from PIL import Image
pathlib.Path("art").mkdir()
picture = Image.merge("RGB", [Image.linear_gradient("L").rotate(turn).resize((16, 16)) for turn in (0, 90, 180)])
for mode in "1", "L", "LA", "P", "RGB", "RGBA":
    for extension in ["png", "tga", "bmp"][: {"1": 1, "LA": 2}.get(mode, 3)]:
        picture.convert(mode).save(f"art/{mode}_{extension}.{extension}")
picture.quantize(16).save("art/four_bits.png", bits=4)
picture.convert("1").save("art/one_bit.bmp")
for mode in "L", "RGB":
    picture.convert(mode).save(f"art/{mode}_jpeg.jpg", quality=95, subsampling=0, progressive=mode == "L")
"#;
    scratch.python(save).ok();
    scratch.run("import a.wad art --format wad3").ok();
    scratch.run("export a.wad -o out").ok();
    let compare = r#"
import pathlib
from PIL import Image, ImageChops
for path in pathlib.Path("art").iterdir():
    theirs, ours = Image.open(path), Image.open(f"out/{path.stem}.png")
    difference = max(ImageChops.difference(theirs.convert("RGB"), ours.convert("RGB")).tobytes())
    assert difference <= (3 if path.suffix == ".jpg" else 0), (path, difference)
    assert theirs.mode != "P" or theirs.tobytes() == ours.tobytes(), path
"#;
    scratch.python(compare).ok();
    for (name, file) in scratch.files("art") {
        scratch.write(format!("cut/{name}"), &file[..file.len() * 2 / 3]);
    }
    let notices =
        scratch.run("import b.wad cut --format wad3 --json").exits(2).json()["notices"].take();
    assert_eq!(notices.as_array().unwrap().len(), scratch.files("cut").len(), "{notices:#}");
}

#[test]
#[ignore = "needs OpenArena and Pillow"]
fn our_palettes_are_at_least_as_close_as_pillows() {
    let scratch = Scratch::new();
    let prepare = r#"
import io, pathlib, zipfile
from PIL import Image
pathlib.Path("art").mkdir()
pack = zipfile.ZipFile("/usr/share/games/openarena/baseoa/pak4-textures.pk3")
for number, name in enumerate(sorted(name for name in pack.namelist() if name.endswith(".jpg"))[::25]):
    Image.open(io.BytesIO(pack.read(name))).convert("RGB").resize((64, 64)).save(f"art/{number}.png")
"#;
    scratch.python(prepare).ok();
    scratch.run("import a.wad art --as textures/ --format wad3").ok();
    scratch.run("export a.wad -o out").ok();
    let compare = r#"
import pathlib
from PIL import Image, ImageChops, ImageStat
paths = list(pathlib.Path("art").iterdir())
for path in paths:
    picture = Image.open(path)
    ours, theirs = (sum(ImageStat.Stat(ImageChops.difference(picture, reduced.convert("RGB"))).sum2) for reduced in (Image.open(f"out/{path.name}"), picture.quantize()))
    assert ours <= theirs, (path, ours, theirs)
print(len(paths))
"#;
    assert!(scratch.python(compare).ok().json().as_u64() > Some(15));
}

#[test]
#[ignore = "needs the corpus"]
fn real_textures_and_sprites_survive_the_round_trip() {
    let palette = corpus("lmp-quake/librequake_palette.lmp");
    for (file, line) in [
        ("wad2/ericw_fence.wad", "new.wad art --format wad2"),
        ("wad2/librequake_gfx.wad", "new.wad art --format wad2 --as gfx/"),
        ("wad3/ericw_hlwad.wad", "new.wad art --format wad3"),
        ("spr-quake/librequake_s_explod.spr", "new.pak art"),
    ] {
        let scratch = Scratch::new();
        let run = |line: &str, last: &OsStr| {
            let words = line.split(' ').map(OsStr::new);
            scratch.run_with(words.chain([last, "--palette".as_ref(), palette.as_ref()])).ok()
        };
        run("export -o art", corpus(file).as_ref());
        run(&format!("import {line}"), "--lossy".as_ref());
        run("export -o again", line[..7].as_ref());
        assert!(scratch.files("art") == scratch.files("again"), "{file}");
    }
}
