use serde_json::{Value, json};

use super::{doom_picture, doom_sound, doom_wad, exported, longs, palette, picture, sprite};
use crate::support::Scratch;

/// A folder `in` with a palette and a sprite.
fn with_sprite() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in/gfx/palette.lmp", palette(9)).write("in/progs/flame.spr", sprite());
    scratch
}

fn read_json(scratch: &Scratch, path: &str) -> Value {
    serde_json::from_slice(&scratch.read(path)).unwrap()
}

#[test]
fn frames_are_numbered_and_those_without_area_are_left_out() {
    let scratch = with_sprite();
    scratch.run("export in::progs/flame.spr -o out").ok().prints("1 asset as 3 files");
    assert_eq!(exported(&scratch), ["flame/000.png", "flame/002.png", "flame/frames.json"]);
    let layout = read_json(&scratch, "out/flame/frames.json");
    assert_eq!(
        (&layout["frames"][2]["origin_x"], &layout["cycles"]),
        (&json!(3), &json!([[0, 1, 2]]))
    );
}

#[test]
fn a_sprite_becomes_an_animation_or_a_sheet() {
    let scratch = with_sprite();
    for form in ["gif", "apng", "sheet"] {
        scratch.run(&format!("export in *.spr --to {form} -o out/{form}")).ok();
    }
    assert!(scratch.read("out/gif/progs/flame/cycle000.gif").starts_with(b"GIF89a\x04\0\x02\0"));
    assert!(
        scratch
            .read("out/apng/progs/flame/cycle000.png")
            .windows(8)
            .any(|chunk| chunk == b"acTL\0\0\0\x03")
    );
    let animations = json!([{ "cycle": 0, "file": "cycle000.gif", "origin_x": 3, "origin_y": 1 }]);
    assert_eq!(read_json(&scratch, "out/gif/progs/flame/frames.json")["animations"], animations);
    assert_eq!(read_json(&scratch, "out/sheet/progs/flame.json")["meta"]["image"], "flame.png");
    assert!(scratch.read("out/sheet/progs/flame.png").starts_with(b"\x89PNG"));
}

#[test]
fn entries_that_would_export_to_one_name_are_all_written() {
    let scratch = with_sprite();
    scratch
        .write("in/a.lmp", picture(1))
        .write("in/a.png", b"\x89PNG\r\n\x1a\nown")
        .write("in/a.scr", [0; 6912]);
    scratch.write("in/progs/flame.spr32", sprite()).write("in/progs/flame/000.lmp", picture(2));
    scratch.run("export in --type picture -o out").ok();
    let files = scratch.files("out");
    assert_eq!(files["a.png"], b"\x89PNG\r\n\x1a\nown");
    assert_ne!(files["a~2.png"], files["a~3.png"]);
    for path in ["progs/flame/000.png", "progs/flame~2/000.png", "progs/flame~3/000.png"] {
        assert!(files.contains_key(path), "{path}");
    }
    assert_eq!(files.len(), 10);

    let sound = doom_sound();
    scratch.write(
        "twice.wad",
        doom_wad("PWAD", &[("DSPOP", &sound), ("dspop", &sound), ("../..", &sound)]),
    );
    scratch.run("export twice.wad -o sounds").ok();
    assert!(scratch.files("sounds").keys().eq(["..%2F...wav", "DSPOP.wav", "dspop~2.wav"]));
}

#[test]
fn one_bad_asset_does_not_stop_the_rest() {
    let scratch = with_sprite();
    scratch
        .write("in/a.bam", "BAM V1  \x01")
        .write("in/gfx/cut.lmp", longs(&[9, 9, 0]))
        .write("in/z.lmp", picture(1));
    let run =
        scratch.run("export in -o out --json").exits(2).says("in::a.bam").says("in::gfx/cut.lmp");
    assert_eq!(run.json()["failures"].as_array().unwrap().len(), 2);
    let expected = [
        "gfx/palette.png",
        "progs/flame/000.png",
        "progs/flame/002.png",
        "progs/flame/frames.json",
        "z.png",
    ];
    assert_eq!(exported(&scratch), expected);
}

#[test]
fn common_forms_are_kept_kinds_can_be_chosen_and_the_rest_is_reported() {
    let (midi, scratch) = (b"MThd\0\0\0\x06\0", Scratch::new());
    let lumps: [(&str, &[u8]); 9] = [
        ("PLAYPAL", &palette(1)),
        ("D_E1M1", midi),
        ("DSPOP", &doom_sound()),
        ("DSSTUB", &[3, 0, 0, 0]),
        ("DEHACKED", b"Patch File\r\n"),
        ("SCREEN", &[0; 6912]),
        ("S_START", b""),
        (r"VILE\1", &doom_picture()),
        ("S_END", b""),
    ];
    scratch
        .write("a.wad", doom_wad("IWAD", &lumps))
        .run("export a.wad -o out")
        .ok()
        .says("skipped 2 entries")
        .says("DSSTUB, SCREEN");
    assert_eq!(
        exported(&scratch),
        ["DEHACKED.txt", "DSPOP.wav", "D_E1M1.mid", "PLAYPAL/000.png", "sprites/VILE%5C1.png"]
    );
    assert_eq!(scratch.read("out/D_E1M1.mid"), midi);
    assert_eq!(scratch.read("out/DSPOP.wav")[44..], [128; 20]);
    assert!(
        scratch
            .read("out/sprites/VILE%5C1.png")
            .windows(12)
            .any(|chunk| chunk == b"grAb\0\0\0\x05\xFF\xFF\xFF\xFE")
    );
    scratch.run("export a.wad --type sound,sprite -o some").ok();
    assert!(scratch.files("some").keys().eq(["DSPOP.wav", "sprites/VILE%5C1.png"]));
    scratch.run("export a.wad --type texture -o none").exits(1).says("nothing to export");
    scratch.run("export a.wad NOSUCH* -o none").exits(1).says("nothing matches");
    assert!(!scratch.path("none").exists());
}

#[test]
fn a_dry_run_writes_nothing_and_files_are_replaced_only_by_force() {
    let scratch = with_sprite();
    let planned = scratch.run("export in -o out --dry-run --json").ok().json();
    assert!(!scratch.path("out").exists());
    assert_eq!(planned["paths"], scratch.run("export in -o out --json").ok().json()["paths"]);
    scratch.write("out/gfx/palette.png", "mine");
    scratch.run("export in -o out --dry-run").exits(2).says("--force");
    scratch.run("export in -o out").exits(2).says("--force");
    assert_eq!(scratch.read("out/gfx/palette.png"), b"mine");
    scratch.run("export in -o out --force").ok();
    assert!(scratch.read("out/gfx/palette.png").starts_with(b"\x89PNG"));
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let scratch = with_sprite();
    scratch.write("out/keep", "").write("elsewhere/keep", "");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("out/progs")).unwrap();
    scratch.run("export in -o out --force").exits(2).says("in the way");
    assert_eq!(scratch.files("elsewhere").len(), 1);
}

#[test]
fn the_output_does_not_depend_on_threads() {
    let scratch = Scratch::new();
    let flats: Vec<[u8; 4096]> = (0..80).map(|index| [index; 4096]).collect();
    let colours = palette(1);
    let mut lumps: Vec<(&str, &[u8])> = vec![("PLAYPAL", &colours), ("F_START", b"")];
    lumps.extend(flats.iter().map(|flat| ("SAME", &flat[..])));
    scratch.write("a.wad", doom_wad("IWAD", &lumps));
    scratch.run("export a.wad flats/ -o one --threads 1").ok().prints("80 files");
    scratch.run("export a.wad flats/ -o many --threads 5").ok();
    assert_eq!(scratch.files("one"), scratch.files("many"));
}

#[test]
fn texture_pages_are_found_beside_the_file_or_anywhere_in_its_source() {
    // One red DXT1 block, in a zlib stream that stores it as it is.
    let pvr = [&b"PVR\x03"[..], &longs(&[0, 7, 0, 0, 0, 4, 4, 1, 1, 1, 1, 0, 0xF800, 0])].concat();
    let (low, high) = pvr
        .iter()
        .fold((1, 0), |(low, high), byte| (low + u32::from(*byte), high + low + u32::from(*byte)));
    let page = [
        &longs(&[60])[..],
        &[0x78, 1, 1, 60, 0, !60, 255],
        &pvr,
        &((high % 65521) << 16 | low).to_be_bytes(),
    ]
    .concat();
    let bam = [
        &b"BAM V2  "[..],
        &longs(&[1, 0, 1, 32, 44, 44, 0x4_0004, 0, 0x1_0000, 7, 0, 0, 4, 4, 0, 0]),
    ]
    .concat();
    let scratch = Scratch::new();
    scratch.write("in/anim/a.bam", bam).write("in/pages/mos0007.pvrz", &page);
    scratch.run("export in/anim/a.bam -o out").exits(2).says("MOS0007.PVRZ, which was not found");
    scratch.run("export in *.bam -o whole").ok();
    scratch.write("in/anim/Mos0007.Pvrz", page).run("export in/anim/a.bam -o out").ok();
    assert_eq!(scratch.read("out/a/000.png"), scratch.read("whole/anim/a/000.png"));
}

#[test]
fn pixels_count_towards_the_limit_on_decoded_bytes() {
    let (scratch, mut tall) = (Scratch::new(), doom_picture());
    tall[3] = 0x20;
    scratch.write("a.wad", doom_wad("IWAD", &[("PLAYPAL", &palette(1)), ("TALL", &tall)]));
    scratch
        .run("export a.wad TALL -o out --max-decoded-size 4096")
        .exits(2)
        .says("--max-decoded-size");
    scratch.run("export a.wad TALL -o out --max-decoded-size 8193").ok();
}
