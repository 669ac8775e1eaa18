use super::{doom_picture, doom_wad, exported, grey_of, longs, palette, picture};
use crate::support::Scratch;

/// The grey of the one picture that `export` writes with these arguments.
#[track_caller]
fn grey(scratch: &Scratch, arguments: &str) -> u8 {
    let report = scratch.run(&format!("export {arguments} -o out --force --json")).ok().json();
    assert_eq!(report["files"], 1);
    grey_of(&scratch.read(format!("out/{}", report["paths"][0]["path"].as_str().unwrap())))
}

#[test]
fn without_a_palette_nothing_is_guessed_and_the_need_is_told_once() {
    let scratch = Scratch::new();
    scratch.write("in/a.lmp", picture(1)).write("in/b.lmp", picture(2)).write("in/c.txt", "text");
    let run = scratch
        .run("export in -o out")
        .exits(2)
        .says("gfx/palette.lmp")
        .says("--palette")
        .says("1 more");
    assert_eq!(run.stderr.lines().count(), 1);
    assert_eq!(exported(&scratch), ["c.txt"]);
}

#[test]
fn the_archive_comes_first_then_those_around_it_then_the_flag() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("outer")).unwrap();
    scratch
        .write("inner/a.lmp", picture(1))
        .write("given.lmp", palette(3))
        .run("create outer/bare.pak inner")
        .ok();
    scratch.write("inner/GFX/Palette.lmp", palette(1)).run("create outer/own.pak inner").ok();
    scratch.write("outer/gfx/palette.lmp", palette(2)).run("create outer.zip outer").ok();
    assert_eq!(grey(&scratch, "outer.zip::own.pak a.lmp --palette given.lmp"), 1);
    assert_eq!(grey(&scratch, "outer.zip::bare.pak --palette given.lmp"), 2);
    assert_eq!(grey(&scratch, "outer/bare.pak --palette given.lmp"), 3);
    scratch
        .run("export outer/own.pak -o told --palette given.lmp")
        .ok()
        .says("the colours are from");
}

#[test]
fn a_game_supplies_the_palette_that_its_engine_would_load() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("quake/id1")).unwrap();
    scratch.write("base/gfx/palette.lmp", palette(1)).run("create quake/id1/pak0.pak base").ok();
    scratch.write("quake/mod/gfx/a.lmp", picture(1));
    assert_eq!(grey(&scratch, "quake gfx/a.lmp --engine quake --mod mod"), 1);
    scratch.write("quake/mod/gfx/palette.lmp", palette(2));
    assert_eq!(grey(&scratch, "quake gfx/a.lmp --engine quake --mod mod"), 2);

    scratch.write("game.wad", doom_wad("IWAD", &[("PLAYPAL", &palette(4))]));
    scratch.write(
        "mod.wad",
        doom_wad("PWAD", &[("FF_START", b""), ("FLOOR", &[0; 4096]), ("FF_END", b"")]),
    );
    assert_eq!(grey(&scratch, "game.wad FLOOR --engine doom --mod mod.wad"), 4);
}

#[test]
fn the_flag_takes_any_file_that_holds_a_palette() {
    let pcx =
        [&[10, 5, 1, 8][..], &[0; 61], &[1, 2, 0], &[0; 60], &[0, 0, 12], &palette(3)].concat();
    let scratch = Scratch::new();
    scratch
        .write("a.lmp", picture(1))
        .write("colours", palette(1))
        .write("playpal.lmp", palette(2).repeat(14))
        .write("any.pcx", pcx);
    scratch.write("base/gfx/palette.lmp", palette(4)).run("create base.pak base").ok();
    let given =
        ["colours", "playpal.lmp", "any.pcx", "base.pak", "base", "base.pak::gfx/palette.lmp"];
    assert_eq!(
        given.map(|file| grey(&scratch, &format!("a.lmp --palette {file}"))),
        [1, 2, 3, 4, 4, 4]
    );
    scratch.write("words.txt", [b'a'; 768]).write("cut/palette.lmp", [0; 700]);
    for file in ["a.lmp", "words.txt", "cut/palette.lmp"] {
        scratch
            .run(&format!("export a.lmp -o out --palette {file}"))
            .exits(2)
            .says("holds no palette");
    }
}

#[test]
fn a_texture_that_lacks_a_patch_does_not_stop_the_others() {
    let texture = |name: &[u8; 8], patch| {
        [name, &longs(&[0, 0x1_0001, 0])[..], &[1, 0, 0, 0, 0, 0, patch, 0, 0, 0, 0, 0]].concat()
    };
    let list =
        [longs(&[2, 12, 44]), texture(b"THEIRS\0\0", 1), texture(b"OWN\0\0\0\0\0", 0)].concat();
    let names = [&longs(&[2])[..], b"MINE\0\0\0\0base\0\0\0\0"].concat();
    let scratch = Scratch::new();
    scratch.write(
        "mod.wad",
        doom_wad("PWAD", &[("TEXTURE1", &list), ("PNAMES", &names), ("MINE", &doom_picture())]),
    );
    scratch.write(
        "game.wad",
        doom_wad("IWAD", &[("PLAYPAL", &palette(1)), ("BASE", &doom_picture())]),
    );
    scratch
        .run("export mod.wad TEXTURE1 -o out --palette game.wad::PLAYPAL")
        .exits(2)
        .says("base, which was not found");
    assert_eq!(exported(&scratch), ["TEXTURE1/OWN.png"]);
    scratch.run("export mod.wad TEXTURE1 -o out --palette game.wad --force").ok();
    assert_eq!(exported(&scratch), ["TEXTURE1/OWN.png", "TEXTURE1/THEIRS.png"]);
}
