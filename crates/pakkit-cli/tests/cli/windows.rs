//! What is particular to Windows. `.ci/windows` runs these under Wine.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pakkit::{Archive, Draft, ErrorKind, Job, Source};

use crate::support::by_hand::{pak, wad, zip};
use crate::support::{PAKKIT, Scratch};

const IN_USE: &str = "in use by another program; close the game";

fn with_pack() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("x.pak", pak(&[(b"a.cfg", "old")])).write("mod/b.cfg", "new");
    scratch
}

/// As C's `fopen` does it, and so most games: others may read and write, but not rename.
fn open_like_a_game(scratch: &Scratch, name: &str) -> File {
    File::options().read(true).share_mode(0x1 | 0x2).open(scratch.path(name)).unwrap()
}

#[test]
fn a_pack_that_a_game_holds_is_left_alone_and_the_message_says_why() {
    let scratch = with_pack();
    let (before, game) = (scratch.files("."), open_like_a_game(&scratch, "x.pak"));
    for line in ["add x.pak mod", "create x.pak mod --force"] {
        scratch.run(line).exits(2).says("x.pak").says(IN_USE);
    }
    assert_eq!(scratch.names("x.pak"), ["a.cfg"]);
    assert_eq!(scratch.files("."), before);
    drop(game);
    scratch.run("add x.pak mod").ok();
    assert_eq!(scratch.names("x.pak"), ["a.cfg", "b.cfg"]);
    assert!(scratch.files(".").keys().eq(before.keys()));
}

#[test]
fn a_pack_that_a_game_keeps_to_itself_gets_the_same_message() {
    let scratch = with_pack();
    let _game = File::options().read(true).share_mode(0).open(scratch.path("x.pak")).unwrap();
    for line in ["list x.pak", "add x.pak mod --append"] {
        scratch.run(line).exits(2).says(IN_USE);
    }
}

#[test]
fn the_pack_is_never_absent_during_a_save() {
    let (scratch, is_done) = (with_pack(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let saves = scope.spawn(|| {
            let codes = [(); 5].map(|()| scratch.run("create x.pak mod --force").code);
            is_done.store(true, Relaxed);
            codes
        });
        // Listing the folder holds no handle to the pack, and so hinders no save.
        while !is_done.load(Relaxed) {
            let mut items = scratch.path(".").read_dir().unwrap().flatten();
            assert!(items.any(|item| item.file_name() == "x.pak"));
        }
        assert_eq!(saves.join().unwrap(), [Some(0); 5]);
    });
}

#[test]
fn an_open_archive_outlives_a_refused_save_and_never_shows_the_bytes_of_a_later_one() {
    let scratch = with_pack();
    let archive = Archive::open(scratch.path("x.pak")).unwrap();
    let mut draft = Draft::edit(&archive).unwrap();
    draft.add("a.cfg", Source::from_bytes("new"));
    let (plan, game) = (draft.plan(), open_like_a_game(&scratch, "x.pak"));
    assert!(plan.save(&Job::new()).unwrap_err().to_string().contains(IN_USE));
    assert_eq!(archive.read(0).unwrap(), b"old");
    drop(game);
    plan.save(&Job::new()).unwrap();
    // Which of the two depends on whether the disk has POSIX renames.
    match archive.read(0) {
        Ok(contents) => assert_eq!(contents, b"old"),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Changed),
    }
    assert_eq!(scratch.run("cat x.pak a.cfg").text(), "new");
}

#[test]
fn addresses_work_after_a_drive_letter() {
    let scratch = with_pack();
    let inner = String::from_utf8(wad(&[(b"THINGS", "things")], 0)).unwrap();
    scratch.write("x.pk3", zip(&[(b"maps/e1.wad", &inner), (b"maps/../x.pak", &inner)]));
    let plain = scratch.path("x.pk3").display().to_string();
    let verbatim = scratch.path("x.pk3").canonicalize().unwrap().display().to_string();
    let drive_only = format!("{}x.pk3", &plain[..2]);
    for pack in [&plain, &plain.replace('\\', "/"), &verbatim, &drive_only] {
        for entry in ["maps/e1.wad", r"maps\e1.wad", "maps/../x.pak"] {
            assert_eq!(scratch.names(&format!("{pack}::{entry}")), ["THINGS"]);
        }
    }
    scratch.run_with(["add", &format!("{plain}::maps/e1.wad"), r"mod\b.cfg", "--as", "B"]).ok();
    assert_eq!(scratch.names("x.pk3::maps/e1.wad"), ["THINGS", "B"]);
}

#[test]
fn reserved_names_survive_a_round_trip_and_are_refused_as_outputs() {
    let scratch = with_pack();
    let names = ["con", "sound/AUX.wav", "nul.txt", "lpt1/a", "end.", "a:b", "*water"];
    scratch.write("odd.pak", pak(&names.map(|name| (name.as_bytes(), name))));
    scratch.run("extract odd.pak -o out").ok();
    scratch.run("create again.pak out").ok();
    assert_eq!(scratch.table("again.pak"), scratch.table("odd.pak"));
    for output in ["nul.pak", "CON", "x.pak:hidden.pak"] {
        let line = format!("create {output} mod --format quake-pak --force");
        scratch.run(&line).exits(2).says("choose another name");
    }
}

#[test]
fn paths_may_be_longer_than_260_characters() {
    let (scratch, deep) = (with_pack(), vec!["d".repeat(60); 6].join("/"));
    scratch.write(format!("{deep}/mod/{deep}/a.cfg"), "deep");
    scratch.run(&format!("create {deep}/x.pk3 {deep}/mod")).ok();
    scratch.run(&format!("add {deep}/x.pk3 mod")).ok();
    for flag in ["", "--force"] {
        scratch.run(&format!("extract {deep}/x.pk3 -o {deep}/out {flag}")).ok();
    }
    assert_eq!(scratch.read(format!("{deep}/out/{deep}/a.cfg")), b"deep");
}

#[test]
fn wildcards_are_expanded_in_paths_and_left_alone_in_patterns() {
    let scratch = with_pack();
    scratch.write("[1]/Y.PAK", pak(&[(b"y.cfg", "why")])).write("z.pak", pak(&[]));
    scratch.write("local.cfg", "").write("mod/README", "");
    let paths = |pattern: &str| {
        let rows = scratch.run(&format!("identify {pattern} --json")).ok().json();
        rows.as_array().unwrap().iter().map(|row| row["path"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(paths("*.pak"), ["x.pak", "z.pak"]);
    assert_eq!(paths(r"[1]\?.pak"), [r"[1]\Y.PAK"]);
    assert_eq!(paths("*/y.pak"), [r"[1]\y.pak"]);
    assert_eq!(scratch.run("list x.* *.cfg").ok().text(), "a.cfg\n");
    scratch.run("grep o.* *.pak").ok().prints("old");
    scratch.run(r"add z.pak mod\*.* x.p*::a.cfg").ok();
    assert_eq!(scratch.names("z.pak"), ["README", "b.cfg", "a.cfg"]);
    scratch.run("remove *.pak a.cfg").exits(2).says("matches 2 files");
    scratch.run("verify *.pk3").exits(2).says("no file matches");
}

/// Starts pakkit as Explorer does, on a console of its own, and fetches the page that it opens.
fn page_opened_by(command: &mut Command) -> String {
    const CREATE_NO_WINDOW: u32 = 0x800_0000;
    command.creation_flags(CREATE_NO_WINDOW).stdout(Stdio::piped()).stderr(Stdio::null());
    let (mut process, mut url) = (command.spawn().unwrap(), String::new());
    BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
    let fetch = || {
        let (host, path) = url.trim().strip_prefix("http://")?.split_once('/')?;
        let (mut stream, mut page) = (std::net::TcpStream::connect(host).ok()?, String::new());
        let path = path.split('#').next()?;
        let request = format!("GET /{path} HTTP/1.0\r\nHost: {host}\r\n\r\n");
        std::io::Write::write_all(&mut stream, request.as_bytes()).ok()?;
        stream.read_to_string(&mut page).ok().map(|_| page)
    };
    let page = fetch();
    let _ = process.kill();
    process.wait().unwrap();
    page.unwrap_or_else(|| panic!("no page at {url:?}"))
}

#[test]
#[ignore = "opens the web browser"]
fn a_double_click_or_a_drop_opens_the_page() {
    let scratch = with_pack();
    for dropped in [&[][..], &["x.pak"], &["mod"], &["x.pak", "mod"]] {
        let paths = dropped.iter().map(|name| scratch.path(name));
        assert!(page_opened_by(scratch.command(PAKKIT).args(paths)).contains("<script"));
    }
}

#[test]
fn mount_says_that_there_is_no_fuse() {
    with_pack().run("mount x.pak view").exits(2).says("needs FUSE").says("pakkit extract");
}

#[test]
fn without_arguments_in_a_shell_the_help_is_shown() {
    Scratch::new().run("").exits(2).says("Usage:");
}
