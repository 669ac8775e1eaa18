//! `mount`, through the real kernel.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::FileExt;
use std::process::{Child, Stdio};

use crate::support::by_hand::{pak, wad, zip};
use crate::support::{PAKKIT, Scratch, noise};

const EIO: Option<i32> = Some(5);

/// A running `pakkit mount SOURCE view`.
struct Mounted<'a> {
    scratch: &'a Scratch,
    process: Child,
}

impl<'a> Mounted<'a> {
    fn start(scratch: &'a Scratch, source: &str) -> Self {
        let mut command = scratch.command(PAKKIT);
        command.arg("mount").args(source.split_whitespace()).arg("view");
        let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut mounted, mut line) = (Self { scratch, process }, String::new());
        BufReader::new(mounted.process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("Showing"), "{:?}", mounted.wait());
        mounted
    }

    fn interrupt(mut self) -> (Option<i32>, String) {
        self.scratch.tool("sh", ["-c", &format!("kill -INT {}", self.process.id())]).ok();
        self.wait()
    }

    /// The exit code and standard error.
    fn wait(&mut self) -> (Option<i32>, String) {
        let mut messages = String::new();
        self.process.stderr.take().unwrap().read_to_string(&mut messages).unwrap();
        (self.process.wait().unwrap().code(), messages)
    }
}

impl Drop for Mounted<'_> {
    fn drop(&mut self) {
        let _ = self.scratch.command("fusermount3").args(["-quz", "view"]).status();
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs FUSE"]
fn a_mounted_pack_shows_what_was_packed_and_ctrl_c_unmounts_it() {
    let scratch = Scratch::new();
    scratch.write("mod/empty", "").write("mod/a-b", "1").write("mod/a/b", "2");
    scratch.write("mod/a/stored", noise(1, 700_000));
    scratch.write("mod/a/c/large", "so it goes ".repeat(1_600_000));
    (0..500).for_each(|number| _ = scratch.write(format!("mod/many/{number}"), "x"));
    scratch.run("create x.pk3 mod --level 1").ok();
    let mounted = Mounted::start(&scratch, "x.pk3");

    let (large, mut word) = (File::open(scratch.path("view/a/c/large")).unwrap(), [0; 4]);
    large.read_exact_at(&mut word, 11 * 1_500_000 + 6).unwrap();
    assert_eq!((&word, scratch.read("view/a-b")), (b"goes", b"1".into()));
    assert!(scratch.files("view") == scratch.files("mod"));
    assert_eq!(File::open(scratch.path("view/absent")).unwrap_err().kind(), ErrorKind::NotFound);
    for name in ["view/a-b", "view/new"] {
        let refusal = fs::write(scratch.path(name), "").unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::ReadOnlyFilesystem);
    }
    // A file that is still open does not keep the folder mounted.
    assert_eq!(mounted.interrupt().0, Some(130));
    assert!(!scratch.path("view").exists());
}

#[test]
#[ignore = "needs FUSE"]
fn a_game_shows_the_copies_that_win_until_it_is_unmounted() {
    let scratch = Scratch::new();
    scratch.write("quake/id1/pak0.pak", pak(&[(b"a.cfg", "base"), (b"maps/b.ent", "map")]));
    scratch.write("quake/mine/a.cfg", "mod");
    fs::create_dir(scratch.path("view")).unwrap();
    let mut mounted = Mounted::start(&scratch, "quake --engine quake --mod mine");
    assert_eq!([scratch.read("view/a.cfg"), scratch.read("view/maps/b.ent")], [b"mod", b"map"]);
    scratch.tool("fusermount3", ["-u", "view"]).ok();
    assert_eq!(mounted.wait().0, Some(0));
    assert!(scratch.files("view").is_empty());
}

#[test]
#[ignore = "needs FUSE"]
fn every_copy_of_a_repeated_name_is_shown_and_the_one_that_a_reader_finds_keeps_it() {
    let scratch = Scratch::new();
    let twice: [(&[u8], _); 3] = [(b"A", "first"), (b"A", "last"), (b"../up", "up")];
    for (bytes, found, other) in [(pak(&twice), "first", "last"), (wad(&twice, 0), "last", "first")]
    {
        let mounted = Mounted::start(scratch.write("pack", bytes), "pack");
        assert_eq!(scratch.read("view/A"), found.as_bytes());
        assert_eq!(scratch.read("view/A~2"), other.as_bytes());
        assert_eq!(scratch.files("view").len(), 3);
        mounted.interrupt();
    }
}

#[test]
#[ignore = "needs FUSE"]
fn damage_anywhere_in_an_entry_fails_even_its_first_read() {
    let (scratch, large) = (Scratch::new(), "x".repeat(1 << 20) + "END");
    let mut bytes = zip(&[(b"small", "END"), (b"large", &large), (b"sound", "fine")]);
    while let Some(at) = bytes.windows(3).position(|window| window == b"END") {
        bytes[at] = b'A';
    }
    let mounted = Mounted::start(scratch.write("x.zip", bytes), "x.zip");
    for name in ["view/small", "view/large"] {
        let outcome = File::open(scratch.path(name)).unwrap().read(&mut [0]);
        assert_eq!(outcome.unwrap_err().raw_os_error(), EIO);
    }
    assert_eq!(scratch.read("view/sound"), b"fine");
    let (_, messages) = mounted.interrupt();
    assert_eq!(messages.matches("x.zip::large").count(), 1, "{messages}");
}

#[test]
#[ignore = "needs FUSE"]
fn a_pack_that_is_overwritten_meanwhile_gives_errors_and_not_the_new_bytes() {
    let pack_of =
        |letter: &str, extra| pak(&[(b"big", &letter.repeat(4 << 20)), (b"small", extra)]);
    let scratch = Scratch::new();
    let _mounted = Mounted::start(scratch.write("x.pak", pack_of("a", "old")), "x.pak");
    let big = File::open(scratch.path("view/big")).unwrap();
    big.read_exact_at(&mut [0], 0).unwrap();
    scratch.write("x.pak", pack_of("b", "newer"));
    assert_eq!(big.read_exact_at(&mut [0], 3 << 20).unwrap_err().raw_os_error(), EIO);
    assert_eq!(fs::read(scratch.path("view/small")).unwrap_err().raw_os_error(), EIO);
}

#[test]
#[ignore = "needs a mount namespace"]
fn without_fuse_the_message_says_so() {
    let scratch = Scratch::new();
    scratch.write("x.pak", pak(&[]));
    let script = r#"mount -t tmpfs none /dev && exec "$0" mount x.pak view"#;
    let run = scratch.tool("unshare", ["--map-root-user", "--mount", "sh", "-c", script, PAKKIT]);
    run.exits(2).says("has no FUSE").says("pakkit extract");
    assert!(!scratch.path("view").exists());
}

#[test]
fn a_folder_that_holds_files_is_not_hidden() {
    let scratch = Scratch::new();
    scratch.write("x.pak", pak(&[])).write("view/mine", "");
    scratch.run("mount x.pak view").exits(2).says("name an empty one");
}
