//! The files of the `games` target.

/// An engine, its game, the file of it that is fuzzed, and a seed. An empty seed stands for a WAD.
pub const GAME_FILES: &[(&str, &str, &str, &str)] = &[
    ("starbound", "starbound", "starbound/mods/m/a.config.patch", PATCH),
    ("openstarbound", "starbound", "starbound/mods/m/a.config.patch", PATCH),
    ("openstarbound", "starbound", "starbound/mods/m/a.config.patch", r#"{"c": {"d": null}}"#),
    ("openstarbound", "starbound", "starbound/mods/m/a.patchlist", PATCH_LIST),
    ("gzdoom", "doom2.wad", "mod/mapinfo", "map MAP01 \"A\" { sky1 = \"SKY\" music = \"D_A\" }"),
    (
        "gzdoom",
        "doom2.wad",
        "mod/animdefs",
        "texture WALL range WALL2 tics 8\nswitch WALL on pic B",
    ),
    ("gzdoom", "doom2.wad", "mod/textures", "WallTexture \"WALL\", 8, 8 { Patch \"P\", 0, 0 }"),
    ("gzdoom", "doom2.wad", "gzdoom.ini", "[Global.Autoload]\nPath=$PROGDIR/mod\n"),
    ("gzdoom", "doom2.wad", "mod.wad", ""),
    ("dsda-doom", "doom2.wad", "mod.wad", ""),
    ("chocolate-doom", "doom2.wad", "merged.wad", ""),
    ("goldsrc", "hl", "hl/valve/sound/sentences.txt", "HELLO vox/a, b(p90).\nGROUP0 a\n"),
    ("goldsrc", "hl", "hl/valve/maps/a.res", "// a\nsound/a.wav\n\"a b.mdl\"\n"),
    ("goldsrc", "hl", "hl/valve/maps/a_detail.txt", "wall detail/a 1.0 1.0\n"),
    ("xash3d", "hl", "hl/valve/gameinfo.txt", "basedir \"valve\"\nfallback_dir \"a\"\n"),
    ("quakespasm", "quake", "quake/id1/maps/a.ent", "{\"sky\" \"a\" \"noise\" \"a.wav\"}"),
    ("ioquake3", "q3", "q3/baseq3/scripts/a.arena", "{ map \"a\" bots \"b\" }"),
];

const PATCH: &str = r#"[[{"op": "test", "path": "/c", "inverse": false}, // a comment
    {"op": "add", "path": "/a/-", "value": 1.5}, {"op": "copy", "from": "/a", "path": "/a/0"}],
    [{"op": "move", "from": "/c/d", "path": "/~0"}, {"op": "remove", "path": "/a", "search": 1}],
    [{"op": "merge", "path": "/c", "value": {}}, {"op": "replace", "path": "", "value": []}]]"#;
const PATCH_LIST: &str =
    r#"[{"paths": ["/a.config"], "patches": [{"op": "add", "path": "/z", "value": 1}]}]"#;

/// A WAD with a map, the wall and flat that it uses, their tables, and a sprite.
pub fn doom_map(signature: &[u8; 4]) -> Vec<u8> {
    let texture =
        b"\x01\0\0\0\x08\0\0\0WALL\0\0\0\0\0\0\0\0\x08\0\x08\0\0\0\0\0\x01\0\0\0\0\0\0\0\0\0\0\0";
    let lumps: [(&str, &[u8]); 17] = [
        ("PNAMES", b"\x01\0\0\0P\0\0\0\0\0\0\0"),
        ("TEXTURE1", texture),
        ("ANIMATED", b"\0FLAT\0\0\0\0\0FLAT\0\0\0\0\0\x08\0\0\0\xFF"),
        ("SWITCHES", b"WALL\0\0\0\0\0WALL\0\0\0\0\0\x01\0"),
        ("P", b"patch"),
        ("MAP01", b""),
        ("THINGS", &[0; 10]),
        ("LINEDEFS", &[0; 14]),
        ("SIDEDEFS", b"\0\0\0\0WALL\0\0\0\0-\0\0\0\0\0\0\0WALL\0\0\0\0\0\0"),
        ("VERTEXES", &[0; 4]),
        ("SECTORS", b"\0\0\0\0FLAT\0\0\0\0F_SKY1\0\0\0\0\0\0\0\0"),
        ("F_START", b""),
        ("FLAT", b"flat"),
        ("F_END", b""),
        ("S_START", b""),
        ("TROOA1B2", b"sprite"),
        ("S_END", b""),
    ];
    let word = |number: usize| (number as u32).to_le_bytes();
    let (mut contents, mut table) = (Vec::new(), Vec::new());
    for (name, bytes) in lumps {
        table.extend([word(12 + contents.len()), word(bytes.len())].as_flattened());
        table.extend(format!("{name:\0<8}").bytes());
        contents.extend(bytes);
    }
    [signature, &word(lumps.len()), &word(12 + contents.len()), &contents[..], &table].concat()
}
