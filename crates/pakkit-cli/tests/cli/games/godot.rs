//! The rules of Godot.

use super::Install;
use crate::support::Scratch;
use crate::support::by_hand::words;

/// A pack as Godot 3 writes it.
pub fn pck(files: &[(&[u8], impl AsRef<[u8]>)]) -> Vec<u8> {
    let start = 88 + files.iter().map(|(name, _)| 42 + name.len()).sum::<usize>();
    let (mut table, mut data) = (Vec::new(), Vec::<u8>::new());
    for (name, contents) in files {
        let place = words(&[start + data.len(), 0, contents.as_ref().len(), 0, 0, 0, 0, 0]);
        table.extend([&words(&[6 + name.len()])[..], b"res://", name, &place].concat());
        data.extend(contents.as_ref());
    }
    [b"GDPC", &words(&[1, 3, 0, 0])[..], &[0; 64], &words(&[files.len()]), &table, &data].concat()
}

fn exported() -> Install {
    let game = Install { scratch: Scratch::new(), flags: "g/game.x86_64".into() };
    game.write("game.x86_64", "a program")
        .write("game.pck", pck(&[(b"a", "main"), (b"B", "main")]));
    for name in ["one.pck", "two.pck"] {
        game.write(name, pck(&[(b"a", name), (b"b", "first"), (b"b", name)]));
    }
    game
}

#[test]
fn the_game_is_named_by_its_program_its_pack_or_its_folder() {
    for path in ["g/game.x86_64", "g/game.pck", "g"] {
        exported()
            .scratch
            .run(&format!("order {path}"))
            .ok()
            .says("--engine godot")
            .prints("game.pck");
    }
}

#[test]
fn a_later_pack_wins_and_letter_case_matters() {
    let mut game = exported();
    game.add_flags("--mod one.pck --mod two.pck");
    assert_eq!(game.copies("res://a"), "two.pck one.pck game.pck");
    assert_eq!([game.cat("b"), game.cat("B")], ["two.pck", "main"]);
}

#[test]
fn without_replace_files_the_earlier_copy_stays() {
    let mut game = exported();
    game.add_flags("--no-replace one.pck --no-replace two.pck");
    assert_eq!([game.copies("a"), game.cat("b")], ["game.pck one.pck two.pck", "first"]);
}

#[test]
fn a_pack_for_a_later_version_is_refused() {
    let game = exported();
    let mut pack = game.scratch.read("g/one.pck");
    pack[12] = 5;
    let run = game.write("one.pck", pack).run("cat", "a --mod one.pck").exits(2);
    run.prints("main").says("Godot 3.0, which refuses it");
}
