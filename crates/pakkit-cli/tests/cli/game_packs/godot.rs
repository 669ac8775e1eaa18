use super::{damage, sample_files, sorted_table, with_sample_files};
use crate::support::{Run, Scratch, corpus, sha256};

#[test]
fn the_engine_version_settles_the_layout_and_the_names() {
    let scratch = with_sample_files();
    scratch.run("create x.pck in").ok().says("made for Godot 4");
    for (version, format, has_scheme) in [
        ("2.1", 0, true),
        ("3", 1, true),
        ("4.3", 2, true),
        ("4.4.1", 2, false),
        ("4.5", 3, false),
        ("4.7", 4, false),
    ] {
        scratch.run(&format!("convert x.pck {version}.pck --set godot.version={version}")).ok();
        let bytes = scratch.read(format!("{version}.pck"));
        assert_eq!(
            (bytes[4], bytes.windows(6).any(|text| text == b"res://")),
            (format, has_scheme)
        );
        assert_eq!(sorted_table(&scratch, &format!("{version}.pck")), sorted_table(&scratch, "in"));
    }
    scratch.run("create y.pck in --set godot.version=four").exits(2).says("4.3.1");
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("in/a.gd", "hello").run("create x.pck in --set godot.version=4.4").ok();
    let (pack_flags, entry_flags) = (20, 140);
    for (at, value, cause) in [
        (4, 5, "format 5"),
        (pack_flags, 1, "encrypted"),
        (pack_flags, 4, "sparse"),
        (entry_flags, 1, "encrypted"),
        (entry_flags, 4, "delta"),
    ] {
        let mut bytes = scratch.read("x.pck");
        bytes[at] = value;
        scratch.write("y.pck", bytes).run("cat y.pck a.gd").exits(2).says(cause);
    }
    damage(&scratch, "x.pck", b"hello");
    assert_eq!(scratch.run("cat x.pck a.gd").exits(2).says("MD5").stdout, b"");
}

#[test]
#[ignore = "needs the corpus"]
fn a_program_that_was_extended_is_read_through_its_section() {
    let (scratch, program) = (Scratch::new(), corpus("godot-pck/v1-embedded.x86_64"));
    scratch.write("game", [&std::fs::read(&program).unwrap()[..], b"a signature"].concat());
    assert_eq!(scratch.table("game"), scratch.table(program));
}

#[test]
#[ignore = "needs Debian's godot3-server"]
fn godot_loads_our_pack_and_a_patch_that_changes_and_removes_files() {
    let scratch = with_sample_files();
    scratch.write("in/gone", "old").write("in/a.txt", "old");
    scratch.run("create old.pck in --set godot.version=3").ok();
    scratch.run("convert old.pck new.pck").ok();
    scratch.run("remove new.pck gone").ok();
    scratch.write("in/a.txt", "hello").run("add new.pck in/a.txt").ok();
    scratch.run("diff old.pck new.pck --patch patch.pck").says("godot.removes");
    let mut script = String::from(
        r#"extends SceneTree
func _init():
	ProjectSettings.load_resource_pack("old.pck")
	print("before ", File.new().open("res://gone", File.READ) == OK)
	ProjectSettings.load_resource_pack("patch.pck")
	print("after ", File.new().open("res://gone", File.READ) == OK)
"#,
    );
    for name in sample_files().keys() {
        script += &format!("\tprint(File.new().get_sha256(\"res://{name}\"))\n");
    }
    scratch.write("project.godot", "").write("ask.gd", script + "\tquit()\n");
    let mut godot = scratch.command("godot3-server");
    let run = Run::of(godot.env("HOME", scratch.path("")).args(["--path", ".", "-s", "ask.gd"]));
    let run = run.prints("before True").prints("after False");
    sample_files().values().fold(run, |run, contents| run.prints(&sha256(contents)));
}

#[test]
fn a_patch_removes_files_only_for_the_engines_that_can() {
    for (version, names) in [("4.3", &[][..]), ("4.4", &["a.txt"])] {
        let scratch = with_sample_files();
        scratch.run(&format!("create old.pck in --set godot.version={version}")).ok();
        scratch.write("new.pck", scratch.read("old.pck")).run("remove new.pck a.txt").ok();
        let notice =
            if names.is_empty() { "the old copy will still load" } else { "godot.removes" };
        scratch.run("diff old.pck new.pck --patch patch.pck").says(notice);
        assert_eq!(scratch.names("patch.pck"), names);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_archive_that_ends_with_a_game_is_still_that_archive() {
    let scratch = Scratch::new();
    scratch.write("in/game", std::fs::read(corpus("godot-pck/v1-embedded.x86_64")).unwrap());
    scratch.run("create x.bin in --format asar").ok();
    assert_eq!(scratch.names("x.bin"), ["game"]);
}
