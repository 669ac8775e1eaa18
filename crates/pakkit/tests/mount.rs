//! Packs and folders as a game sees them.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pakkit::mount::Mounts;
use pakkit::{Draft, ErrorKind, Format, Job, Source};
use tempfile::{TempDir, tempdir};

/// Each kind of pack that this build can write: a file name and a compression method.
fn kinds() -> Vec<(&'static str, &'static str)> {
    let formats = ["a.pkit", "a.zip", "a.pak"].map(|name| (name, Format::for_path(name)));
    let methods = |format: Format| [vec!["store"], format.compressions()].concat();
    let kinds = formats.into_iter().flat_map(|(name, format)| {
        format.into_iter().flat_map(methods).map(move |method| (name, method))
    });
    kinds.collect()
}

fn pack(folder: &TempDir, (name, method): (&str, &str), files: &[(&str, &[u8])]) -> PathBuf {
    let path = folder.path().join(name);
    let mut draft = Draft::new(Format::for_path(&path).unwrap());
    draft.set_compression(method).unwrap();
    files.iter().for_each(|(name, bytes)| draft.add(*name, Source::from_bytes(bytes.to_vec())));
    draft.plan().allow_overwrite(true).save_as(&path, &Job::new()).unwrap();
    path
}

fn mounted(paths: &[&Path]) -> Mounts {
    let mut mounts = Mounts::new();
    paths.iter().for_each(|path| mounts.mount(path).unwrap());
    mounts
}

fn listing(mounts: &Mounts, folder: &str) -> String {
    let items = mounts.list(folder).unwrap().into_iter();
    let items = items.map(|item| format!("{}{}", item.name, if item.is_folder { "/" } else { "" }));
    items.collect::<Vec<_>>().join(" ")
}

fn flip(path: &Path, part: &[u8]) {
    let mut bytes = fs::read(path).unwrap();
    let at = bytes.windows(part.len()).position(|window| window == part).unwrap();
    bytes[at] ^= 1;
    fs::write(path, bytes).unwrap();
}

#[test]
fn later_mounts_win_and_a_folder_is_live() {
    for kind in kinds() {
        let (packs, loose) = (tempdir().unwrap(), tempdir().unwrap());
        let base = pack(&packs, ("base.pkit", "store"), &[("a", b"base"), ("d/b", b"base")]);
        let patch = pack(&packs, kind, &[("d/b", b"patch"), ("d/e/f", b""), ("d/e.x", b"")]);
        let mut mounts = mounted(&[&base, &patch, loose.path()]);
        assert_eq!(mounts.read("a").unwrap(), b"base");
        assert_eq!(mounts.read("d/b").unwrap(), b"patch");
        assert_eq!(Path::new(mounts.origin("d/b").unwrap()), patch);

        fs::create_dir(loose.path().join("d")).unwrap();
        fs::write(loose.path().join("d/b"), "\u{FEFF}edited").unwrap();
        fs::write(loose.path().join("d/c"), b"\xFF").unwrap();
        assert_eq!(mounts.read_to_string("d/b").unwrap(), "edited");
        assert!(mounts.read_to_string("d/c").unwrap_err().to_string().contains("UTF-8"));
        assert_eq!([listing(&mounts, ""), listing(&mounts, "d/")], ["a d/", "b c e/ e.x"]);
        assert_eq!([listing(&mounts, "a"), listing(&mounts, "none")], ["", ""]);
        assert!(mounts.exists("d/e/f") && !mounts.exists("d") && !mounts.exists("d/b/x"));

        fs::remove_file(loose.path().join("d/b")).unwrap();
        assert_eq!(mounts.size("d/b").unwrap(), 5);
        assert!(mounts.unmount(&patch) && !mounts.unmount(&patch));
        assert_eq!(mounts.read("d/b").unwrap(), b"base");
        assert_eq!(mounts.read("d/e/f").unwrap_err().kind(), ErrorKind::NotFound);
    }
}

#[test]
fn a_mount_point_is_a_folder_like_any_other() {
    let (folder, mut mounts) = (tempdir().unwrap(), Mounts::new());
    let path = pack(&folder, ("a.pkit", "store"), &[("x/y", b"1")]);
    mounts.mount_source("/mods/one/", Source::from_bytes(fs::read(path).unwrap()), "one").unwrap();
    let listings = ["", "mods", "mods/one", "mods/one/x", "mod"].map(|at| listing(&mounts, at));
    assert_eq!(listings, ["mods/", "one/", "x/", "y", ""]);
    assert!(
        mounts.exists("mods/one/x/y") && !mounts.exists("mods/onex/y") && !mounts.exists("x/y")
    );
}

#[test]
fn slashes_are_forgiven_and_letter_case_is_not() {
    for kind in kinds() {
        let folder = tempdir().unwrap();
        let long = "n".repeat(if kind.0 == "a.pak" { 55 } else { 4096 });
        let files: [(&str, &[u8]); _] =
            [(r"./a\Gun", b"upper"), ("a/gun", b"lower"), ("../out", b""), (&long, b"long")];
        let mounts = mounted(&[&pack(&folder, kind, &files)]);
        for spelling in ["a/Gun", "/a//Gun", r".\a\Gun", "a/./Gun/"] {
            assert_eq!(mounts.read(spelling).unwrap(), b"upper", "{spelling}");
        }
        assert_eq!(mounts.read("a/gun").unwrap(), b"lower");
        assert_eq!(mounts.read(&long).unwrap(), b"long");
        assert!(!mounts.exists("a/GUN"));
        assert_eq!(
            [listing(&mounts, ""), listing(&mounts, "a")],
            [&format!("a/ {long}"), "Gun gun"]
        );
    }
}

#[test]
fn nothing_outside_a_mounted_folder_is_reached() {
    let outer = tempdir().unwrap();
    let (inner, private) = (outer.path().join("mod"), outer.path().join("private"));
    fs::create_dir_all(inner.join("d")).unwrap();
    fs::write(&private, "private").unwrap();
    let mounts = mounted(&[&inner]);
    for path in ["../private", r"..\private", "d/../../private", "/../private", "d/.."] {
        assert_eq!(mounts.read(path).unwrap_err().kind(), ErrorKind::Refused);
        assert!(!mounts.exists(path) && mounts.list(path).is_err());
    }
    assert!(!mounts.exists(private.to_str().unwrap()) && !mounts.exists("a\0b"));
    #[cfg(unix)]
    {
        fs::write(inner.join("d/own"), "own").unwrap();
        std::os::unix::fs::symlink(&private, inner.join("out")).unwrap();
        std::os::unix::fs::symlink("d", inner.join("in")).unwrap();
        assert_eq!(mounts.open("out").unwrap_err().kind(), ErrorKind::Refused);
        assert_eq!(mounts.read("in/own").unwrap(), b"own");
        assert_eq!(listing(&mounts, ""), "d/ in/");
    }
}

#[test]
fn an_open_file_reads_and_seeks_like_a_cursor() {
    let mut random = fastrand::Rng::with_seed(5);
    for (kind, size) in kinds().into_iter().flat_map(|kind| [(kind, 300), (kind, 600_000)]) {
        let (folder, mut phrase) = (tempdir().unwrap(), [0; 101]);
        random.fill(&mut phrase);
        let contents: Vec<u8> = phrase.into_iter().cycle().take(size).collect();
        let mounts = mounted(&[&pack(&folder, kind, &[("f", &contents)])]);
        assert!(mounts.read("f").unwrap() == contents, "{kind:?}");
        let mut file = mounts.open("f").unwrap();
        let mut model = std::io::Cursor::new(contents);
        for _ in 0..12 {
            let (mut found, mut expected, count) =
                (Vec::new(), Vec::new(), random.u64(..=size as u64));
            (&mut file).take(count).read_to_end(&mut found).unwrap();
            (&mut model).take(count).read_to_end(&mut expected).unwrap();
            assert!(found == expected, "{kind:?}");
            let step = random.i64(-(size as i64)..size as i64);
            let to = [SeekFrom::Start(count), SeekFrom::Current(step), SeekFrom::End(step)];
            let to = to[random.usize(..3)];
            assert_eq!(file.seek(to).ok(), model.seek(to).ok());
        }
    }
}

#[test]
fn damage_in_a_patch_is_reported_and_never_uncovers_the_base() {
    let (folder, large) = (tempdir().unwrap(), b"large".repeat(100_000));
    let base = pack(&folder, ("base.pkit", "store"), &[("name", b""), ("small", b"")]);
    let files: [(&str, &[u8]); _] = [("name", b""), ("small", b"little"), ("big", &large)];
    let patch = pack(&folder, ("patch.pkit", "store"), &files);
    [&b"name"[..], b"little", b"large"].iter().for_each(|part| flip(&patch, part));
    let mounts = mounted(&[&base, &patch]);
    for path in ["name", "small", "big"] {
        let error = mounts.read(path).unwrap_err();
        assert!(mounts.exists(path) && error.kind() == ErrorKind::Damaged);
        assert!(error.to_string().contains(&format!("patch.pkit::{path}")), "{error}");
    }
    assert!(mounts.list("").is_err());
    assert!(std::io::copy(&mut mounts.open("big").unwrap(), &mut std::io::sink()).is_err());
}

#[test]
fn names_that_share_one_slot_are_all_found_from_many_threads() {
    // Names that differ only in case have one hash, which is the worst that flooding can do.
    let spell = |bits: u32| (0..12).map(|at| if bits >> at & 1 == 0 { 'a' } else { 'A' }).collect();
    let names: Vec<String> = (0..1000).map(spell).collect();
    let files: Vec<_> = names.iter().map(|name| (&**name, name.as_bytes())).collect();
    let folder = tempdir().unwrap();
    let mounts = mounted(&[&pack(&folder, ("a.pkit", "store"), &files)]);
    std::thread::scope(|scope| {
        for share in files.chunks(250) {
            scope.spawn(|| {
                share.iter().for_each(|(name, own)| assert_eq!(mounts.read(name).unwrap(), *own))
            });
        }
    });
    assert!(!mounts.exists("AAAAAAAAAAAA"));
}

#[test]
fn an_open_file_can_go_to_an_audio_thread() {
    let folder = tempdir().unwrap();
    let mounts = mounted(&[&pack(&folder, ("a.pkit", "store"), &[("tune", b"notes")])]);
    let file: Box<dyn Read + Send + Sync> = Box::new(mounts.open("tune").unwrap());
    let text = std::thread::spawn(|| std::io::read_to_string(file).unwrap());
    assert_eq!(text.join().unwrap(), "notes");
}

#[test]
fn a_pak_that_is_searched_in_place_answers_like_one_that_is_listed() {
    let names = ["a/b", r"a\b", "A/B", "/c", "twice", "again", &"n".repeat(55), "empty"];
    let mut draft = Draft::new(Format::by_id("quake-pak").unwrap());
    (0..3000).for_each(|number| draft.add(format!("{number}"), Source::from_bytes([number as u8])));
    for (number, name) in names.iter().enumerate() {
        draft.add(
            format!("#{number}"),
            Source::from_bytes(if *name == "empty" { String::new() } else { number.to_string() }),
        );
    }
    draft.rename_all(|entry| {
        let name = names[entry.name().as_str()?.strip_prefix('#')?.parse::<usize>().ok()?];
        Some(name.replace("again", "twice").into())
    });
    let source = draft.plan().build(&Job::new()).unwrap();
    let (mut searched, mut listed) = (Mounts::new(), Mounts::new());
    listed
        .mount_archive("", pakkit::Opener::new().open_source(source.clone(), "x").unwrap())
        .unwrap();
    searched.mount_source("", source, "x").unwrap();
    for path in names.into_iter().chain(["a/B", "c", "0", "2999", "3000"]) {
        assert_eq!(searched.read(path).ok(), listed.read(path).ok(), "{path}");
    }
    assert_eq!(searched.read("twice").unwrap(), b"4");
    assert_eq!(listing(&searched, "a"), listing(&listed, "a"));
}

#[test]
fn a_patch_removes_files_from_the_mounts_before_it_alone() {
    let folder = tempdir().unwrap();
    let files = ["a", "A", "d/b", "d/c", "gone/e/f"].map(|name| (name, &b"base"[..]));
    let mut draft = Draft::new(Format::by_id("pkit").unwrap());
    draft.set_attribute("pkit.removed", "a|d/b|gone/e/f|new|never there").unwrap();
    draft.add("new", Source::from_bytes("patch"));
    let patch = draft.plan().build(&Job::new()).unwrap();
    for (kind, is_listed) in kinds().into_iter().flat_map(|kind| [(kind, false), (kind, true)]) {
        let mut mounts = mounted(&[&pack(&folder, kind, &files)]);
        let opened = pakkit::Opener::new().open_source(patch.clone(), "patch").unwrap();
        match is_listed {
            true => mounts.mount_archive("", opened).unwrap(),
            false => mounts.mount_source("", patch.clone(), "patch").unwrap(),
        }
        assert_eq!(mounts.read("a").unwrap_err().kind(), ErrorKind::NotFound);
        assert!(!mounts.exists("d/b") && mounts.exists("A") && mounts.exists("new"));
        assert_eq!(["", "d", "gone"].map(|at| listing(&mounts, at)), ["A d/ new", "c", ""]);

        mounts.mount(pack(&folder, ("later.pkit", "store"), &[("d/b", b"back")])).unwrap();
        assert_eq!(
            (mounts.read("d/b").unwrap(), listing(&mounts, "d")),
            (b"back".into(), "b c".into())
        );
        assert!(mounts.unmount("patch") && mounts.exists("gone/e/f"));

        mounts.mount_source("gone", patch.clone(), "elsewhere").unwrap();
        assert!(mounts.exists("a") && mounts.exists("gone/e/f"));
    }
}

#[test]
fn a_program_mounts_the_pack_that_follows_it() {
    const IS_SHIPPED: &str = "PAKKIT_TEST_IS_SHIPPED";
    let (mut mounts, program) = (Mounts::new(), std::env::current_exe().unwrap());
    if std::env::var_os(IS_SHIPPED).is_some() {
        mounts.mount_program("data").unwrap();
        return print!("{}", mounts.read_to_string("data/title").unwrap());
    }
    assert_eq!(mounts.mount_program("").unwrap_err().kind(), ErrorKind::NotFound);
    let (folder, mut draft) = (tempdir().unwrap(), Draft::new(Format::by_id("pkit").unwrap()));
    let game = folder.path().join("game.exe");
    draft.add("title", Source::from_bytes("Moonlit"));
    draft.embed_in(Source::open(program).unwrap()).unwrap();
    draft.plan().save_as(&game, &Job::new()).unwrap();
    let mut command = std::process::Command::new(game);
    command.args(["a_program_mounts", "--nocapture"]).env(IS_SHIPPED, "1");
    assert!(String::from_utf8_lossy(&command.output().unwrap().stdout).contains("Moonlit"));
}
