//! Source's materials.

use super::{made, rows, via};
use crate::support::{Scratch, by_hand};

#[test]
fn materials_are_sought_in_the_map_first_and_followed_to_their_textures() {
    let patch = "patch { include \"materials/a/wall.vmt\" insert { $envmap env_cubemap } }";
    let carried = by_hand::zip(&[(b"materials/maps/a/wall.vmt", patch)]);
    let lumps: [(usize, &[u8]); 3] = [
        (0, &made::entities("classname=worldspawn")),
        (40, &carried),
        (43, b"maps/a/wall\0A\\GONE\0"),
    ];
    let scratch = Scratch::new();
    scratch.write(
        "g/m/gameinfo.txt",
        "GameInfo { FileSystem { SearchPaths { game |gameinfo_path|. } } }",
    );
    scratch.write("g/m/maps/a.bsp", made::bsp(b"VBSP\x14\0\0\0", (64, 16), &lumps));
    let wall = "Water\r\n{\r\n$basetexture\r\n\"a\\Wall\" $bottommaterial maps/a/wall }";
    scratch.write("g/m/materials/a/wall.vmt", wall).write("g/m/materials/a/wall.vtf", "");
    let run = scratch.run("needs g/m/maps/a.bsp --json").exits(1).says("props, particles");
    let expected = [
        "needed maps/a.bsp m",
        "needed materials/a/gone.vmt none",
        "needed materials/a/wall.vmt m",
        "needed materials/a/wall.vtf m",
        "needed materials/maps/a/wall.vmt m::maps/a.bsp",
    ];
    assert_eq!(rows(&run), expected);
    assert_eq!(
        via(&run, "materials/a/wall.vtf"),
        "maps/a.bsp materials/maps/a/wall.vmt materials/a/wall.vmt"
    );
    scratch.run("bundle g/m/maps/a.bsp -o a.zip --allow-missing").ok();
    assert_eq!(
        scratch.names("a.zip"),
        ["maps/a.bsp", "materials/a/wall.vmt", "materials/a/wall.vtf"]
    );
}
