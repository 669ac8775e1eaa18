//! Quake 3's shaders, models and companions.

use super::{findings, made, rows, via};
use crate::support::{Scratch, by_hand};

const GAME: &str = "g --engine ioquake3 --host linux";
const SCRIPT: &str = "textures/a/glow\r\n{\r\n\tqer_editorimage textures/a/edit.tga\r\n\
    \t{ MAP $lightmap }\r\n\t{\r\n\t\tanimMap 5 textures/a/1.tga textures/a/2.blend.tga\r\n\t}\r\n}\r\n\
    textures/a/idle { { map textures/a/idle.tga } }";

fn game() -> Scratch {
    let map = "classname=worldspawn|music= music/a.wav ;;classname=target_speaker|noise=/sound/a\
               ;;noise=*jump.wav|model2=models/a.md3";
    let scratch = Scratch::new();
    scratch.write("g/baseq3/pak0.pk3", by_hand::zip(&[(b"textures/base/wall.jpg", "")]));
    scratch.write(
        "g/baseq3/maps/a.bsp",
        made::quake3(&["textures/base/wall", "textures/A/Glow"], map),
    );
    scratch
        .write("g/baseq3/scripts/a.shader", SCRIPT)
        .write("g/baseq3/models/a.md3", made::md3("models/skin.tga"));
    scratch.write("g/baseq3/scripts/any.arena", "{\r\nmap \"A\"\r\n}");
    let others = "textures/a/1.jpg textures/a/2.blend.tga textures/a/glow.tga textures/a/idle.tga \
                  models/skin.png music/a.ogg maps/a.aas levelshots/a.jpg";
    others.split(' ').for_each(|name| _ = scratch.write(format!("g/baseq3/{name}"), name));
    scratch
}

#[test]
fn shaders_models_and_sounds_are_followed_with_the_engines_fallbacks() {
    let run = game().run(&format!("needs {GAME} maps/a.bsp --json")).exits(1);
    let expected = [
        "optional levelshots/a.jpg baseq3",
        "optional maps/a.aas baseq3",
        "needed maps/a.bsp baseq3",
        "needed models/a.md3 baseq3",
        "needed models/skin.png baseq3",
        "needed music/a.ogg baseq3",
        "needed scripts/a.shader baseq3",
        "optional scripts/any.arena baseq3",
        "needed sound/a.wav none",
        "needed textures/a/1.jpg baseq3",
        "needed textures/a/2.blend.tga baseq3",
        "source-only textures/a/edit.tga none",
        "needed textures/base/wall.jpg baseq3/pak0.pk3 stock",
    ];
    assert_eq!(rows(&run), expected);
    assert_eq!(via(&run, "textures/a/1.jpg"), "maps/a.bsp scripts/a.shader");
    assert_eq!(via(&run, "models/skin.png"), "maps/a.bsp models/a.md3");
    assert_eq!(via(&run, "maps/a.bsp"), "");
}

#[test]
fn the_engine_of_1999_knows_fewer_extensions() {
    let run = game().run("needs g a --engine quake3 --missing --json").exits(1);
    let missing =
        ["models/skin.tga", "music/a.wav", "sound/a.wav"].map(|it| format!("needed {it} none"));
    assert_eq!(rows(&run), missing);
}

#[test]
fn a_missing_file_stops_a_bundle_unless_that_is_allowed() {
    let scratch = game();
    scratch
        .run(&format!("bundle {GAME} a -o a.pk3"))
        .exits(1)
        .says("sound/a.wav")
        .says("--allow-missing");
    assert!(!scratch.path("a.pk3").exists());
    scratch
        .run(&format!("bundle {GAME} a -o a.pk3 --allow-missing"))
        .ok()
        .says("sound/a.wav is missing");
    assert_eq!(scratch.names("a.pk3").len(), 10);
    let alone =
        scratch.run("needs a.pk3 --missing --json").exits(1).says("only a.pk3 was searched");
    assert_eq!(rows(&alone), ["needed sound/a.wav none", "needed textures/base/wall none"]);
}

#[test]
fn of_two_definitions_that_in_the_lowest_pack_counts_and_a_broken_script_is_ignored() {
    let scratch = game();
    let rival = "textures/a/glow { { map textures/base/wall } }";
    let scripts: [(&[u8], _); 2] =
        [(b"scripts/b.shader", rival), (b"scripts/c.shader", "textures/a/glow { {")];
    scratch.write("g/baseq3/other.pk3", by_hand::zip(&scripts)).write("g/baseq3/sound/a.wav", "");
    let run = scratch.run(&format!("needs {GAME} a --json")).ok().says("defined differently");
    assert!(run.text().contains("scripts/b.shader") && !run.text().contains("textures/a/1.jpg"));
    let found = findings(&scratch.run(&format!("lint {GAME} --json")).ok());
    assert_eq!(found, ["warning bad-shader", "warning duplicate-shader"]);
}

#[test]
fn a_skin_overrules_the_names_in_its_model() {
    let scratch = game();
    scratch.write("g/baseq3/models/upper.md3", made::md3("C:/desktop/skin"));
    scratch.write("g/baseq3/models/upper_red.skin", "tag_head,\r\nbody,models/skin.png\r\n");
    let run = scratch.run(&format!("needs {GAME} upper.md3 --json")).ok();
    assert_eq!(via(&run, "models/skin.png"), "models/upper.md3 models/upper_red.skin");
}
