use pakkit::Opener;
use pakkit::documents::{Animation, Document};
use serde_json::{Value, json};

use super::{as_people_save, open, shown};
use crate::support::{Scratch, corpus_files};

pub const SOK: &str = "\
:: a comment
Collection: Café
Author: Zoë

First
#######
#@ $ .#
#######
Author: Åsa
ID: 7

Solution 3/2
r2R

SaveGame
r*R

#50 (3)
2-5#|3#3-#|#@$*-.#|#5-#|7#

  ####
###  #
#+$  #
#    #
######
Title: Third
Comment:
rrr
Comment-End:

Solution
d2r
ul
";

pub const SLC: &str = r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE SokobanLevels SYSTEM "SokobanLev.dtd">
<SokobanLevels>
  <Title>Caf&#233; &amp; co</Title>
  <Description>
    Dull
    Title: not the title
    By Zoë
  </Description>
  <Url>http://example.org/</Url>
  <LevelCollection Copyright="Zoë">
    <Level Id="Dull" Copyright="&lt;Åsa&gt;">
      <L> #####</L>
      <L>##@$.#</L>
      <L>######</L>
      <L></L>
      <L>###</L>
    </Level>
  </LevelCollection>
</SokobanLevels>
"#;

const BOARD: &str = "#####\n#@$.#\n#####\n";

fn read(name: &str, contents: impl AsRef<[u8]>) -> Value {
    shown(Scratch::new().write(name, contents), name)
}

fn column(collection: &Value, key: &str) -> Value {
    collection["levels"].as_array().unwrap().iter().map(|level| level[key].clone()).collect()
}

#[test]
fn sok_gives_each_line_to_what_it_is_about() {
    let set = read("a.sok", SOK);
    assert_eq!([&set["title"], &set["author"]], ["Café", "Zoë"]);
    assert_eq!(column(&set, "title"), json!(["First", "#50 (3)", "Third"]));
    assert_eq!(column(&set, "author"), json!(["Åsa", "", ""]));
    assert_eq!(column(&set, "notes"), json!([["ID: 7"], [], ["Comment:", "rrr", "Comment-End:"]]));
    let [first, second, third] = [0, 1, 2].map(|at| &set["levels"][at]);
    assert_eq!(second["rows"], json!(["  #####", "###   #", "#@$* .#", "#     #", "#######"]));
    assert_eq!([&second["width"], &second["height"], &second["boxes"]], [7, 5, 2]);
    let solution = json!({
        "title": "Solution 3/2", "notes": [], "moves": 3, "pushes": 2, "valid": true,
        "problem": null, "steps": "rRR",
    });
    assert_eq!(first["solutions"], json!([solution]));
    assert_eq!(first["saved_games"][0]["steps"], "rR");
    assert_eq!(third["solutions"][0]["steps"], "drruL");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for (name, text) in [("a.sok", SOK), ("a.slc", SLC)] {
        for variant in as_people_save(text) {
            assert_eq!(read(name, &variant), read(name, text), "{}", variant.escape_ascii());
        }
    }
    for (before, after) in [("> ", ""), (">", ""), ("> > ", ""), ("\t", ""), ("    ", "  \t")] {
        let text: String = SOK.lines().map(|line| format!("{before}{line}{after}\n")).collect();
        assert_eq!(read("a.sok", &text), read("a.sok", SOK), "{text}");
    }
}

#[test]
fn other_spellings_give_the_same_board() {
    for board in ["#####\n#pbo#\n#####", "5#\n#@$.#\n5#", "5#|#@$.#|5#|", "5#|#m$.#\n2(2#)#"] {
        assert_eq!(column(&read("a.sok", board), "rows"), json!([["#####", "#@$.#", "#####"]]));
    }
    let one_to_a_line = read("a.sok", "5#|#@$.#|5#\n5#|#.$@#|5#\n");
    assert_eq!(column(&one_to_a_line, "height"), json!([3, 3]));
}

#[test]
fn a_count_may_be_split_by_a_line_break() {
    let set = read("a.sok", "15#\n#@-$9-.#\n15#\n\nr1\n0R\n");
    assert_eq!(set["levels"][0]["solutions"][0]["steps"], "rRRRRRRRRRR");
}

#[test]
fn titles_are_found_in_the_customary_places() {
    let b = BOARD;
    for (text, titles) in [
        (format!("; My set\n\n; 1\n\n{b}\n; 2\n'Duh!'\n\n{b}"), ["1", "2"]),
        (format!("; My set\n; 1\n{b}; 2\n{b}"), ["1", "2"]),
        (format!("; My set\n\n{b}; 1\n\n{b}; 2\n"), ["1", "2"]),
        (format!("{b}Author: X\n\n{b}"), ["", ""]),
        (format!("{b}TITLE: a\n\n{b}title: b"), ["a", "b"]),
        (format!("Title: a\n{b}\nTitle: b\n{b}"), ["a", "b"]),
        (format!("Bob\n{b}\nDull\n{b}"), ["Bob", "Dull"]),
        (format!("30-8-55\n{b}\n+|+\n{b}"), ["30-8-55", "+|+"]),
        (format!("######\n# Hi #\n######\n\n2002.\n{b}\nL2\n{b}"), ["2002.", "L2"]),
    ] {
        assert_eq!(column(&read("a.txt", &text), "title"), json!(titles), "{text}");
    }
}

#[test]
fn slc_keeps_leading_spaces_empty_rows_and_entities() {
    let set = read("x.bin", SLC);
    assert_eq!([&set["format"], &set["title"], &set["author"]], ["slc", "Café & co", "Zoë"]);
    assert_eq!(column(&set, "rows"), json!([[" #####", "##@$.#", "######", "", "###"]]));
    assert_eq!(column(&set, "author"), json!(["<Åsa>"]));
    let cyrillic =
        b"<?xml version='1.0' encoding='windows-1251'?><SokobanLevels><Title>\xC4\xE0</Title>\
        <LevelCollection><Level Id='1'><L>#</L></Level></LevelCollection></SokobanLevels>";
    assert_eq!(read("a.slc", cyrillic)["title"], "Да");
}

#[test]
fn no_entity_is_loaded() {
    let scratch = Scratch::new();
    let declared = SLC.replace(r#"SYSTEM "SokobanLev.dtd""#, r#"[<!ENTITY x SYSTEM "other.txt">]"#);
    scratch.write("other.txt", "other").write("a.slc", declared.replace("&amp;", "&x;"));
    scratch
        .run("convert a.slc a.sok")
        .exits(2)
        .says("a.slc: line 4: the entity &x; is never loaded");
}

#[test]
fn verify_names_the_line_and_the_cause() {
    let scratch = Scratch::new();
    scratch.write("a.sok", SOK).run("verify a.sok").ok().prints("passed (6 checks");
    for (text, cause) in [
        ("#####\n# $.#\n#####".into(), "line 1: level 1: there is no player"),
        ("######\n#@$.@#\n######".into(), "2 players"),
        ("######\n#@$$.#\n######".into(), "boxes (2) and goals (1)"),
        ("#####\n#@$.\n#####".into(), "reach the edge at row 2, column 5"),
        (
            format!("{BOARD}\nSolution\nRR"),
            "line 6: level 1, solution \"Solution\": move 2 (R) pushes a box into a wall",
        ),
        (format!("{BOARD}\nul"), "move 1 (u) walks into a wall"),
        ("######\n#@$ .#\n######\nSolution: R".into(), "1 box off the goals"),
        ("#######\n#@$.  #\n#######\nSolution\nRR".into(), "solved after move 1"),
        (format!("{BOARD}\n2(R"), "line 5: these moves cannot be read"),
        (format!("{BOARD}\nSolution\nrrlluxdrR"), "line 6: this looks like moves, but 'x'"),
        (format!("{BOARD}\n#####\n#@$.#\n"), "line 5: this looks like part of a board"),
        ("#####\n\n#@$.#\n\n#####".into(), "line 3: this looks like part of a board"),
    ] {
        scratch.write("a.sok", text).run("verify a.sok").exits(1).prints(cause);
    }
}

#[test]
fn what_cannot_be_judged_is_a_note_and_no_failure() {
    let scratch = Scratch::new();
    for (text, note) in [
        (format!("{BOARD}\n[]L"), "played in reverse"),
        ("######\n#@$ .#\n######\n\nR".into(), "move list: the moves end with 1 box"),
        ("######\n#@$x.#\n######".into(), "line 2: 'x' is no Sokoban square"),
        ("#####\n#@$ #\n#####\nGame: Hexoban".into(), "is for Hexoban"),
    ] {
        scratch.write("a.sok", text).run("verify a.sok").ok().prints(note);
    }
}

#[test]
fn run_lengths_past_a_limit_are_refused() {
    let scratch = Scratch::new();
    for (text, limit) in [
        ("999(999(999(999#)))".into(), "line 1: this board is past the limit of 1000 by 1000"),
        ("1001#\n#@$.#\n5#".into(), "1000 by 1000"),
        ("1001(#@$.#|)".into(), "1000 by 1000"),
        (
            format!("{BOARD}99999(99999(rl))"),
            "line 4: this list is past the limit of 10000000 moves",
        ),
        (BOARD.to_owned() + &"\n9999999r\n".repeat(6), "50000000 squares and moves"),
    ] {
        scratch.write("a.sok", text).run("verify a.sok").exits(2).says(limit);
    }
}

#[test]
fn conversion_keeps_what_the_target_holds_and_reports_the_rest() {
    let scratch = Scratch::new();
    scratch.write("a.sok", SOK).write("a.slc", SLC);
    scratch.run("convert a.sok b.sok").ok();
    assert_eq!(shown(&scratch, "b.sok"), shown(&scratch, "a.sok"));
    for (target, loss) in [
        ("b.xsb", "solutions and saved games of level 1 and 1 more"),
        ("b.slc", "notes of level 1"),
    ] {
        scratch.run(&format!("convert a.sok {target}")).exits(2).says(loss).says("--lossy");
        assert!(!scratch.path(target).exists());
        scratch.run(&format!("convert a.sok {target} --lossy")).ok();
        for key in ["title", "author", "rows"] {
            assert_eq!(
                column(&shown(&scratch, target), key),
                column(&shown(&scratch, "a.sok"), key)
            );
        }
    }
    for step in ["a.slc c.sok", "c.sok c.xsb", "c.xsb c.slc"] {
        scratch.run(&format!("convert {step}")).ok();
    }
    for key in ["title", "author", "levels"] {
        assert_eq!(shown(&scratch, "c.slc")[key], shown(&scratch, "a.slc")[key]);
    }
}

#[test]
fn empty_rows_around_a_board_are_no_loss() {
    let scratch = Scratch::new();
    scratch.write("a.slc", SLC.replace("<L>###</L>", "")).run("convert a.slc a.sok").ok();
    assert_eq!(column(&shown(&scratch, "a.sok"), "rows"), json!([[" #####", "##@$.#", "######"]]));
}

#[test]
fn convert_takes_the_flags_of_every_writing_command() {
    let scratch = Scratch::new();
    scratch.write("a.slc", SLC).write("old.txt", "old");
    scratch.run("convert a.slc new.sok --dry-run").ok().prints("Would write");
    assert!(!scratch.path("new.sok").exists());
    scratch.run("convert a.slc old.txt --format xsb").exits(2).says("--force");
    assert_eq!(scratch.read("old.txt"), b"old");
    let report = scratch.run("convert a.slc old.txt --format xsb --force --json").ok().json();
    assert_eq!((&report["format"], &report["written"]), (&json!("xsb"), &json!(true)));
    assert_eq!(report["size"], scratch.read("old.txt").len());
    scratch.run("convert a.slc a.zip").exits(2).says("sok, slc or xsb");
    scratch.run("convert a.slc a.json").exits(2).says("sok, slc or xsb");
}

#[test]
fn a_collection_is_read_inside_an_archive() {
    let scratch = Scratch::new();
    scratch.write("in/a.sok", SOK).run("create a.zip in").ok();
    scratch.run("verify a.zip::a.sok").ok().prints("passed (6 checks");
    scratch.run("convert a.zip a.sok --format sok").exits(2).says("cannot hold entries");
}

#[test]
fn the_text_shows_boards_and_is_safe_for_a_terminal() {
    let scratch = Scratch::new();
    let text =
        open(scratch.write("a.sok", SOK.replace("First", "A\u{1B}[2J")), "a.sok").to_string();
    assert!(
        text.contains("Level 1 \"A\\x1B[2J\" by Åsa: 7 x 3, 1 box\n#######\n#@ $ .#\n"),
        "{text}"
    );
    assert!(text.contains("3 moves, 2 pushes; solves the level"), "{text}");
}

#[test]
fn other_text_is_no_document() {
    let scratch = Scratch::new();
    let banner = "########\n# Docs #\n########\n\n# @param x\n";
    for text in ["", banner, "[settings]\nmusic=3\n", "<html></html>", "{\"format\": 1}"] {
        let path = scratch.write("a.txt", text).path("a.txt");
        assert!(Document::open(&Opener::new(), path).unwrap().is_none(), "{text}");
    }
}

#[test]
fn export_draws_each_level_and_each_solution() {
    let document = open(Scratch::new().write("a.sok", SOK), "a.sok");
    let names = |animation| -> Vec<String> {
        document.export(animation).unwrap().into_iter().map(|(name, _)| name).collect()
    };
    assert_eq!(names(None), ["001.png", "002.png", "003.png"]);
    let all = ["001.png", "001-solution-1.gif", "002.png", "003.png", "003-solution-1.gif"];
    assert_eq!(names(Some(Animation::Gif)), all);
}

#[test]
fn an_export_of_too_many_frames_is_refused_before_it_starts() {
    let solutions: String = (2000..2500).map(|walks| format!("\n{walks}(lr)R\n")).collect();
    let document =
        open(Scratch::new().write("a.sok", format!("6#|# @$.#|6#\n{solutions}")), "a.sok");
    assert_eq!(document.export(Some(Animation::Gif)).unwrap_err().kind(), pakkit::ErrorKind::Limit);
    assert_eq!(document.export(None).unwrap().len(), 1);
}

#[test]
fn a_character_that_xml_cannot_spell_is_a_loss() {
    let scratch = Scratch::new();
    scratch
        .write("a.sok", SOK.replace("Åsa", "A\0"))
        .run("convert a.sok a.slc")
        .exits(2)
        .says("the author of level 1");
}

#[test]
#[ignore = "needs Pillow"]
fn pillow_sees_the_box_reach_its_goal() {
    let scratch = Scratch::new();
    let document = open(scratch.write("a.sok", SOK), "a.sok");
    for animation in [Animation::Gif, Animation::Apng] {
        scratch.write("moving", &document.export(Some(animation)).unwrap()[1].1);
        let script = r#"
from PIL import Image, ImageSequence
for frame in ImageSequence.Iterator(Image.open("moving")):
    row = [frame.convert("RGB").getpixel((32 * x + 16, 32 + 22)) for x in range(7)]
    kinds = {(47, 111, 214): "@", (224, 162, 63): "$", (85, 179, 102): "*"}
    print("".join(kinds.get(colour, "-") for colour in row), end=" ")
"#;
        assert_eq!(scratch.python(script).ok().text(), "-@-$--- --@$--- ---@$-- ----@*- ");
    }
}

/// The columns of the corpus's tables.
fn table(collection: &Value) -> Vec<Vec<String>> {
    let row = |(level, number): (&Value, usize)| {
        let solutions = level["solutions"].as_array().unwrap();
        let valid = solutions.iter().filter(|solution| solution["valid"] == true).count();
        let [width, height, boxes] = ["width", "height", "boxes"].map(|key| level[key].to_string());
        let title = level["title"].as_str().unwrap().into();
        vec![number.to_string(), title, width, height, boxes, valid.to_string()]
    };
    collection["levels"].as_array().unwrap().iter().zip(1..).map(row).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn real_collections_match_their_expected_values_in_every_format() {
    for (file, expected) in
        ["sok", "slc", "xsb", "constructed/sok"].into_iter().flat_map(corpus_files)
    {
        let scratch = Scratch::new();
        let original = shown(scratch.write("x.bin", std::fs::read(&file).unwrap()), "x.bin");
        assert_eq!(original["format"], file.extension().unwrap().to_str().unwrap());
        assert_eq!(table(&original), expected, "{file:?}");
        scratch.run("verify x.bin").ok().prints("passed");
        scratch.run("convert x.bin a.sok").ok();
        assert_eq!(shown(&scratch, "a.sok")["levels"], original["levels"], "{file:?}");
        for target in ["a.slc", "a.xsb"] {
            scratch.run(&format!("convert x.bin {target} --lossy")).ok();
            for key in ["title", "author", "rows"] {
                assert_eq!(
                    column(&shown(&scratch, target), key),
                    column(&original, key),
                    "{file:?}"
                );
            }
        }
    }
}
