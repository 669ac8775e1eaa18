//! A texture is a unit: its name, its type and its palette go together.

use super::{colours, texture, texture_wad};
use crate::support::Scratch;

fn with_brick() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.wad", texture_wad("WAD2", &[("brick", 0x44, &texture("brick", 5))]));
    scratch
}

#[test]
fn a_renamed_texture_has_its_new_name_inside_too() {
    let scratch = with_brick();
    scratch.run("rename a.wad brick stone").ok();
    assert_eq!(scratch.run("cat a.wad stone").ok().stdout, texture("stone", 5));
}

#[test]
fn a_texture_that_is_added_under_another_name_takes_that_name() {
    let scratch = with_brick();
    scratch.write("moss.mip", texture("moss", 6));
    scratch.run("add a.wad moss.mip --as brick").ok();
    scratch.run("add a.wad moss.mip --as lichen").ok();
    assert_eq!(scratch.run("cat a.wad brick").ok().stdout, texture("brick", 6));
    assert_eq!(scratch.run("cat a.wad lichen").ok().stdout, texture("lichen", 6));
}

#[test]
fn renaming_leaves_a_lump_that_is_no_texture_as_it_is() {
    let (scratch, font) = (Scratch::new(), vec![7; 128 * 128]);
    scratch.write("a.wad", texture_wad("WAD2", &[("CONCHARS", 0x44, &font)]));
    scratch.run("rename a.wad CONCHARS OLDCHARS").ok();
    assert_eq!(scratch.run("cat a.wad OLDCHARS").ok().stdout, font);
}

#[test]
fn a_png_is_refused_by_a_texture_wad_with_word_of_import() {
    let scratch = with_brick();
    scratch.write("art/wall.png", b"\x89PNG\r\n\x1a\n");
    let before = scratch.read("a.wad");
    for line in [
        "add a.wad art/wall.png",
        "add a.wad art/wall.png --as brick --lossy",
        "create b.wad art --format wad3",
    ] {
        scratch.run(line).exits(2).says("PNG").says("pakkit import");
    }
    assert_eq!(scratch.read("a.wad"), before);
}

#[test]
fn a_texture_is_refused_by_the_wad_that_would_misread_its_palette() {
    let scratch = with_brick();
    let own = [texture("moss", 1), vec![0, 1], colours(), vec![0, 0]].concat();
    scratch.write("b.wad", texture_wad("WAD3", &[("moss", 0x43, &own)]));
    scratch.run("add b.wad a.wad::brick --lossy").exits(2).says("no palette of its own");
    scratch.run("add a.wad b.wad::moss --lossy").exits(2).says("a palette of its own");
}

#[test]
fn a_new_wad_of_textures_or_long_names_mentions_the_formats_for_textures() {
    let scratch = Scratch::new();
    scratch.write("long/concrete_floor", "x").write("short/brick", texture("brick", 5));
    scratch.run("create a.wad long").exits(2).says("--format wad3");
    scratch.run("create a.wad short").ok().says("--format wad3");
}

#[test]
fn an_edit_keeps_the_bytes_after_the_directory() {
    let scratch = with_brick();
    scratch.write("a.wad", [scratch.read("a.wad"), b"made with a tool".into()].concat());
    scratch.run("rename a.wad brick stone").ok();
    assert!(scratch.read("a.wad").ends_with(b"made with a tool"));
}
