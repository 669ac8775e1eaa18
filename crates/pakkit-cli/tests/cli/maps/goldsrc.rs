//! GoldSrc's WADs, speech and lists of files to download.

use std::collections::BTreeSet;

use super::{findings, made, rows, text};
use crate::support::{Scratch, by_hand, corpus, corpus_files};

const GAME: &str = "g --engine goldsrc --host linux";

fn game(textures: &[&str], entities: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("g/valve/maps/a.bsp", made::quake(30, textures, entities));
    scratch.write("g/valve/used.wad", by_hand::wad2(&[(b"WALL", "")]));
    scratch
}

#[test]
fn one_texture_that_is_not_embedded_makes_every_listed_wad_needed() {
    let world = r"classname=worldspawn|wad=\hl\valve\used.wad;C:/maps/idle;pldecal.wad;";
    let embedded = game(&["wall"], world);
    let expected =
        ["source-only idle.wad none", "needed maps/a.bsp valve", "source-only used.wad valve"];
    assert_eq!(rows(&embedded.run(&format!("needs {GAME} --json")).ok()), expected);
    assert_eq!(findings(&embedded.run(&format!("lint {GAME} --json"))), [""; 0]);

    let external = game(&["wall?", "other?"], world);
    assert_eq!(
        rows(&external.run(&format!("needs {GAME} --missing --json"))),
        ["needed idle.wad none"]
    );
    assert_eq!(findings(&external.run(&format!("lint {GAME} --json"))), ["error missing-wad"]);
    external.write("g/valve/idle.wad", by_hand::wad2(&[(b"UNUSED", "")]));
    external
        .run(&format!("lint {GAME}"))
        .exits(1)
        .prints("the texture other is in none of its WADs");
}

#[test]
fn sentences_are_followed_to_their_words_and_a_backslash_swallows_a_letter() {
    let entities =
        r"message=!ONE;;sentence=GROUP;;model=sprites\glow.spr;;classname=game_text|message=a.wav";
    let scratch = game(&[], entities);
    let lines =
        "// speech\r\nONE hgrunt/(p110) go!(t20), now.\r\nGROUP0 red\r\nGROUP1 blue {Len 1.5}\r\n";
    scratch.write("g/valve/sound/sentences.txt", lines);
    let words = ["hgrunt/_comma", "hgrunt/go!", "hgrunt/now", "vox/blue", "vox/red"];
    let mut expected: Vec<String> =
        words.map(|word| format!("needed sound/{word}.wav none")).into();
    expected.push("needed sprites/low.spr none".into());
    assert_eq!(rows(&scratch.run(&format!("needs {GAME} --missing --json"))), expected);
}

#[test]
fn the_res_file_lists_what_is_bundled_and_the_engine_would_send() {
    let scratch =
        game(&["wall?"], "wad=used.wad;;a=My Sound.wav|b=v1.2.wav|c=stock.wav|d=sprites/a.spr");
    for name in ["sound/My Sound.wav", "sound/v1.2.wav", "sprites/A.spr"] {
        scratch.write(format!("g/valve/{name}"), name);
    }
    let line = format!("bundle {GAME} a -o out/ --res --stock stock.txt");
    let run = scratch.write("stock.txt", "sound/stock.wav").run(&line);
    run.ok().says("leaves out sound/v1.2.wav").says("sprites/A.spr is packed as sprites/a.spr");
    assert_eq!(
        scratch.read("out/maps/a.res"),
        b"\"sound/My Sound.wav\"\nsprites/a.spr\nused.wad\n"
    );
    assert_eq!(scratch.files("out").len(), 6);
    scratch.run(&format!("bundle {GAME} a -o a.zip --allow-missing")).ok().says("--stock");
}

#[test]
#[ignore = "needs the corpus"]
fn the_list_is_that_of_resguy_and_has_all_of_resgens() {
    let scratch = Scratch::new();
    let listed = |file: &std::path::Path| -> BTreeSet<String> {
        let report = scratch.run_with(["needs".as_ref(), file, "--json".as_ref()]).json();
        let paths = report["needs"].as_array().unwrap().iter().skip(1);
        paths.map(|row| text(&row["path"]).to_lowercase()).collect()
    };
    let files = |rows: &[Vec<String>]| -> BTreeSet<String> {
        rows.iter().filter(|row| row[0] == "file").map(|row| row[1].clone()).collect()
    };
    let (_, rows) = &corpus_files("maps/goldsrc-game")[0];
    assert_eq!(listed(&corpus("maps/goldsrc-game/valve/maps/made.bsp")), files(rows));
    for (file, rows) in corpus_files("maps/goldsrc-bsp") {
        scratch.write("valve/maps/a.bsp", std::fs::read(&file).unwrap());
        let (ours, theirs) = (listed(&scratch.path("valve/maps/a.bsp")), files(&rows));
        assert_eq!(theirs.difference(&ours).collect::<Vec<_>>(), [""; 0], "{file:?}");
    }
}
