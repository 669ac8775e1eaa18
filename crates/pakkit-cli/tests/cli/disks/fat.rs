use super::{patch, position, sample_files, tool, with_files};
use crate::support::{Scratch, corpus, noise};

/// With names of every kind, and a folder that takes several clusters.
fn with_many_names() -> Scratch {
    let mut files = sample_files();
    for name in ["UPPER.TXT", "MiXed.Txt", ".hidden", "Größe 日本.text", "a+b.c.d", "LONGNA~1.TXT"]
    {
        files.insert(name.into(), name.into());
    }
    files.insert("long name.txt".into(), b"beside its likely alias".into());
    files.extend((0..60).map(|at| (format!("many/similar name {at}.dat"), vec![at; 700])));
    with_files(&files)
}

/// `image` may end in mtools' `@@OFFSET`.
#[track_caller]
fn mtools_finds_the_files(scratch: &Scratch, image: &str) {
    let _ = std::fs::remove_dir_all(scratch.path("out"));
    std::fs::create_dir(scratch.path("out")).unwrap();
    tool(scratch, &format!("mcopy -s -n -i {image} ::/ out"));
    assert!(scratch.files("out") == scratch.files("in"), "{image}");
}

/// Removes, replaces, renames and adds, both in the image and in `in`.
fn edit(scratch: &Scratch, image: &str) {
    std::fs::remove_file(scratch.path("in/maps/deep/noise.bin")).unwrap();
    std::fs::rename(scratch.path("in/MiXed.Txt"), scratch.path("in/maps/Moved here")).unwrap();
    scratch.run(&format!("remove {image} maps/deep/noise.bin")).ok();
    scratch.run_with(["rename", image, "MiXed.Txt", "maps/Moved here"]).ok();
    for (name, contents) in [("a.txt", noise(2, 30_000)), ("new/Folder/a file.bin", noise(3, 5000))]
    {
        scratch.write(format!("in/{name}"), &contents).write("new.bin", contents);
        scratch.run_with(["add", image, "new.bin", "--as", name]).ok();
    }
}

#[test]
#[ignore = "needs mtools and dosfstools"]
fn mtools_and_fsck_accept_what_we_make_and_edit() {
    for (size, bits) in [(360, 12), (1440, 12), (5000, 12), (16_384, 16), (2_100_000, 32)] {
        let scratch = with_many_names();
        scratch.run(&format!("create x.img in --set fat.size={size} --set fat.label=DEMO")).ok();
        tool(&scratch, "fsck.fat -nv x.img").prints(&format!("{bits} bit entries"));
        tool(&scratch, "mdir -i x.img").prints("is DEMO");
        mtools_finds_the_files(&scratch, "x.img");
        if bits < 32 {
            edit(&scratch, "x.img");
            tool(&scratch, "fsck.fat -n x.img");
            mtools_finds_the_files(&scratch, "x.img");
        }
    }
}

#[test]
#[ignore = "needs mtools and dosfstools"]
fn the_disks_of_other_tools_are_read_and_edited() {
    for options in
        ["-F 12 x.img 720", "-F 16 -s 1 x.img 4200", "-F 32 -s 1 x.img 34000", "-A x.img 720"]
    {
        let scratch = with_many_names();
        tool(&scratch, &format!("mkfs.fat -C {options}"));
        let names = std::fs::read_dir(scratch.path("in")).unwrap().map(|it| it.unwrap().path());
        // In this order, mtools does not give the likely alias away first.
        let mut names: Vec<_> = names.collect();
        names.sort();
        let mut copy = scratch.command("mcopy");
        copy.env("LC_ALL", "C.UTF-8").args(["-s", "-i", "x.img"]).args(names).arg("::/");
        crate::support::Run::of(&mut copy).ok();
        scratch.run("diff x.img in").ok();
        edit(&scratch, "x.img");
        // It finds fault with what mkfs and mtools themselves put on an Atari disk.
        if !options.contains("-A") {
            tool(&scratch, "fsck.fat -n x.img");
        }
        mtools_finds_the_files(&scratch, "x.img");
    }
}

#[test]
#[ignore = "needs the corpus, mtools and dosfstools"]
fn a_boot_disk_keeps_its_code_and_the_places_of_its_files() {
    let (scratch, old) = (Scratch::new(), std::fs::read(corpus("fat/freedos-360K.img")).unwrap());
    scratch.write("x.img", &old).write("GAME.EXE", noise(1, 50_000));
    let places = || tool(&scratch, "mshowfat -i x.img ::KERNEL.SYS ::COMMAND.COM").text();
    let before = places();
    scratch.run("remove x.img AUTOEXEC.BAT").ok();
    scratch.run("add x.img GAME.EXE").ok();
    assert_eq!(places(), before);
    assert!(scratch.read("x.img")[..512] == old[..512]);
    tool(&scratch, "fsck.fat -n x.img");
}

#[test]
fn the_size_follows_the_files_unless_it_is_set() {
    let scratch = with_files(&sample_files());
    scratch.run("create small.img in").ok();
    scratch.write("in/large", vec![1; 3 << 20]).run("create large.img in").ok();
    assert_eq!(["small.img", "large.img"].map(|it| scratch.read(it).len()), [1440 << 10, 4 << 20]);
    scratch.run("add small.img in/large").exits(2).says("too small").says("fat.size");
    scratch.run("add small.img in/large --as large --set fat.size=8000").ok().says("afresh");
    scratch.run("diff small.img in").ok();
}

#[test]
fn names_that_the_disk_cannot_hold_are_refused() {
    let scratch = Scratch::new();
    scratch.write("in/long name.txt", "one").write("new", "two").run("create x.img in").ok();
    for (name, cause) in [("a?b", "cannot hold"), ("end.", "dot"), ("LONGNA~1.TXT", "short name")] {
        scratch.run(&format!("add x.img new --as {name}")).exits(2).says(cause);
    }
    (0..70).for_each(|at| _ = scratch.write(format!("in/F{at}"), ""));
    scratch.run("create y.img in --set fat.size=160").exits(2).says("into folders");
}

#[test]
fn a_disk_without_parameters_is_known_by_its_size_and_media_byte() {
    let scratch = with_files(&sample_files());
    scratch.run("create x.img in --set fat.size=160").ok();
    patch(&scratch, "x.img", 0, &[0xF6; 512]);
    scratch.run("identify x.img").ok().prints("early DOS");
    scratch.write("in/b", "new").run("add x.img in/b --as b").ok();
    scratch.run("diff x.img in").ok();
    assert_eq!(scratch.read("x.img")[..512], [0xF6; 512]);
}

#[test]
fn a_chain_that_leads_in_a_circle_breaks_only_its_file() {
    let scratch = Scratch::new();
    scratch.write("in/a", noise(1, 2000)).write("in/b", "sound").run("create x.img in").ok();
    // Cluster 3 leads back to 2, which is `a`'s first.
    patch(&scratch, "x.img", 512 + 4, &[0x20, 0]);
    scratch.run("cat x.img a").exits(2).says("circle");
    scratch.run("cat x.img b").ok().prints("sound");
}

#[test]
fn a_deleted_file_is_recovered_and_outlives_an_edit() {
    let scratch = Scratch::new();
    scratch.write("in/A", "kept").write("in/GONE.TXT", "found").run("create x.img in").ok();
    patch(&scratch, "x.img", position(&scratch.read("x.img"), b"GONE    TXT"), &[0xE5]);
    patch(&scratch, "x.img", 512 + 4, &[0x0F, 0]);
    scratch.run("rename x.img A B").ok();
    assert_eq!(scratch.names("x.img"), ["B"]);
    scratch.run("extract x.img --deleted -o out").ok();
    assert_eq!(scratch.read("out/_ONE.TXT"), b"found");
}

#[test]
fn several_partitions_are_entries_of_their_own() {
    let scratch = Scratch::new();
    scratch.write("in/a", "hello").run("create v.img in --set fat.size=160").ok();
    let table = |rows: &[[usize; 4]]| {
        let mut sector = [vec![0; 446], crate::support::by_hand::words(&rows.concat())].concat();
        sector.resize(510, 0);
        [sector, vec![0x55, 0xAA]].concat()
    };
    let (volume, first) = (scratch.read("v.img"), table(&[[0, 1, 1, 320], [0, 5, 321, 321]]));
    scratch.write("x.img", [&first[..], &volume, &table(&[[0, 1, 1, 320]]), &volume].concat());
    assert_eq!(scratch.names("x.img"), ["partition1.img", "partition2.img"]);
    scratch.run("cat x.img::partition2.img a").ok().prints("hello");
    scratch.run("add x.img in/a").exits(2).says("partitions");
}
