//! `identify`, `show` and `export` against what other tools read in real files.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::{Scratch, corpus, corpus_files, repository, sha256};

const SCENES: [&str; 8] = [
    "quake-bsp",
    "goldsrc-bsp",
    "quake2-bsp",
    "quake3-bsp",
    "quake-mdl",
    "studio-mdl",
    "md2",
    "md3",
];

fn values<'a>(rows: &'a [Vec<String>], key: &str) -> BTreeSet<&'a str> {
    rows.iter().filter(|row| row[0] == key).map(|row| row[1].as_str()).collect()
}

fn json(scratch: &Scratch, command: &str, file: &Path) -> Value {
    scratch.run_with([command.as_ref(), file, "--json".as_ref()]).ok().json()
}

#[test]
#[ignore = "needs the corpus"]
fn textures_and_counts_are_those_that_other_tools_read() {
    let scratch = Scratch::new();
    for format in SCENES.into_iter().chain(["source-bsp", "map-source", "doom-map", "vmt"]) {
        for (file, rows) in corpus_files(&format!("maps/{format}")) {
            let shown = json(&scratch, "show", &file);
            assert_eq!(shown["format"], format, "{file:?}");
            let names = shown["textures"].as_array().unwrap().iter();
            let names: Vec<String> = names
                .map(|name| name.as_str().unwrap().to_lowercase().replace('\\', "/"))
                .collect();
            let names: BTreeSet<&str> = names.iter().map(String::as_str).collect();
            assert_eq!(names, values(&rows, "texture"), "{file:?}");
            for (key, field) in
                [("triangles", "triangles"), ("frames", "frame_count"), ("skins", "skin_count")]
            {
                for count in values(&rows, key) {
                    assert_eq!(shown[field].to_string(), count, "{key} of {file:?}");
                }
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_source_map_opens_as_the_files_that_it_carries() {
    let scratch = Scratch::new();
    for (file, rows) in corpus_files("maps/source-bsp") {
        let names: Vec<String> =
            scratch.table(&file).iter().map(|row| row[0].to_lowercase()).collect();
        assert_eq!(
            names.iter().map(String::as_str).collect::<BTreeSet<_>>(),
            values(&rows, "file")
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn source_textures_have_the_pixels_that_srctools_reads() {
    for (file, rows) in corpus_files("maps/vtf") {
        let assets = pakkit::assets::Assets::open(&pakkit::Opener::new(), &file).unwrap();
        let rgba = assets.decode(0).unwrap().unwrap().frame(0).unwrap().rgba;
        values(&rows, "rgba_sha256")
            .iter()
            .for_each(|sum| assert_eq!(sha256(&rgba), *sum, "{file:?}"));
        let means = values(&rows, "mean_rgba").pop_first().unwrap().split(' ');
        for (channel, mean) in means.enumerate() {
            let sum: f64 = rgba.iter().skip(channel).step_by(4).map(|it| f64::from(*it)).sum();
            let error = sum * 4.0 / rgba.len() as f64 - mean.parse::<f64>().unwrap();
            assert!(error.abs() < 1.5, "{file:?} is off by {error}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn embedded_textures_export_as_pictures() {
    let scratch = Scratch::new();
    scratch.write("man.mdl", std::fs::read(corpus("maps/studio-mdl/man.mdl")).unwrap());
    scratch.run("export man.mdl -o bare").ok().says("T.mdl");
    scratch.write("manT.mdl", std::fs::read(corpus("maps/studio-mdl/manT.mdl")).unwrap());
    scratch.run("export man.mdl -o out --to png").ok();
    let names = scratch.files("out").into_keys().map(|name| name.to_lowercase());
    assert!(names.collect::<Vec<_>>().contains(&"man/upperbody_yellow.png".into()));
}

/// Prints each file's triangles as Khronos's validator counts them, and fails on any error.
const VALIDATE: &str = r#"
const validator = require(process.argv[1]), fs = require("fs");
(async () => {
  const triangles = {};
  for (const name of fs.readdirSync("out", { recursive: true }).filter((it) => it.endsWith(".glb"))) {
    const { issues, info } = await validator.validateBytes(new Uint8Array(fs.readFileSync(`out/${name}`)));
    if (issues.numErrors) throw new Error(name + JSON.stringify(issues.messages.filter((it) => !it.severity)));
    triangles[name] = info.totalTriangleCount;
  }
  console.log(JSON.stringify(triangles));
})();
"#;

#[test]
#[ignore = "needs the corpus, OpenArena and gltf-validator"]
fn the_validator_of_khronos_finds_no_error_and_every_triangle() {
    let (scratch, mut expected) = (Scratch::new(), Vec::new());
    scratch.write("palette.lmp", (0..=255).flat_map(|it| [it; 3]).collect::<Vec<u8>>());
    for format in SCENES {
        for (file, rows) in corpus_files(&format!("maps/{format}")) {
            let line = format!("--palette palette.lmp -o out/{format}");
            let arguments = ["export", file.to_str().unwrap()].into_iter().chain(line.split(' '));
            scratch.run_with(arguments).ok();
            let name = format!("{format}/{}.glb", file.file_stem().unwrap().display());
            expected
                .extend(values(&rows, "triangles").iter().map(|it| (name.clone(), it.to_string())));
        }
    }
    let game = "/usr/share/games/openarena --engine ioquake3 --base baseoa";
    let run = scratch.run(&format!("export {game} maps/oa_dm1.bsp **/sarge/upper.md3 -o out")).ok();
    assert!(!run.stderr.contains("plain material"), "{}", run.stderr);
    let validator = repository().join("crates/pakkit-web/node_modules/gltf-validator");
    let counted = scratch.tool("node", ["-e", VALIDATE, validator.to_str().unwrap()]).ok().json();
    assert!(counted["maps/oa_dm1.glb"].as_u64().unwrap() > 1000);
    for (name, triangles) in expected {
        assert_eq!(counted[&name].to_string(), triangles, "{name}");
    }
}
