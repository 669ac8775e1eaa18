//! VPKs in several files.

use std::fs;

use super::{assert_holds, directory_of_one, flip};
use crate::support::{Scratch, noise};

/// `set/x_dir.vpk`, with `in/0.bin` to `in/5.bin` two to a part.
fn three_parts() -> Scratch {
    let scratch = Scratch::new();
    (0..6).for_each(|n| _ = scratch.write(format!("in/{n}.bin"), noise(n, 2000)));
    fs::create_dir(scratch.path("set")).unwrap();
    scratch.run("create set/x_dir.vpk in --part-size 4096").ok();
    assert_eq!(file_names(&scratch), ["x_000.vpk", "x_001.vpk", "x_002.vpk", "x_dir.vpk"]);
    scratch
}

fn file_names(scratch: &Scratch) -> Vec<String> {
    scratch.files("set").into_keys().collect()
}

#[test]
fn every_entry_keeps_its_bytes_when_two_are_replaced() {
    let scratch = three_parts();
    let untouched = scratch.read("set/x_001.vpk");
    scratch.write("in/0.bin", noise(10, 3000)).write("in/5.bin", noise(11, 10));
    scratch.run("add set/x_dir.vpk in/0.bin in/5.bin").ok();
    assert_holds(&scratch, "set/x_dir.vpk", "in");
    assert_eq!(file_names(&scratch), ["x_001.vpk", "x_003.vpk", "x_004.vpk", "x_dir.vpk"]);
    assert_eq!(scratch.read("set/x_001.vpk"), untouched);
}

#[test]
fn random_edits_keep_every_entry_and_leave_no_dead_bytes() {
    let (scratch, mut random) = (three_parts(), fastrand::Rng::with_seed(8));
    for step in 0..25 {
        let file = format!("in/{}.{}", random.u8(..5), ["bin", "txt"][random.usize(..2)]);
        if scratch.path(&file).exists() && random.u8(..3) == 0 {
            fs::remove_file(scratch.path(&file)).unwrap();
            scratch.run(&format!("remove set/x_dir.vpk {}", &file[3..])).ok();
        } else {
            scratch.write(&file, noise(step, random.usize(..5000)));
            scratch.run(&format!("add set/x_dir.vpk {file}")).ok();
        }
        assert_holds(&scratch, "set/x_dir.vpk", "in");
        let total = |folder| scratch.files(folder).values().map(Vec::len).sum::<usize>();
        assert_eq!(total("set") - scratch.read("set/x_dir.vpk").len(), total("in"));
    }
}

/// Sparse files of 5 GiB in all.
#[cfg(unix)]
fn five_gib() -> Scratch {
    let scratch = Scratch::new();
    for n in 0..5 {
        let path = format!("in/{n}.bin");
        let file = fs::File::options().write(true).open(scratch.write(&path, [n]).path(&path));
        file.unwrap().set_len(1 << 30).unwrap();
    }
    scratch
}

#[cfg(unix)]
#[test]
fn too_much_for_one_file_is_split_or_refused_before_writing() {
    let scratch = five_gib();
    scratch.run("create big_dir.vpk in --dry-run").ok().says("go into parts");
    scratch.run("create big_dir.vpk in --part-size 0").exits(2).says("5368709120 bytes");
    scratch.run("create big.vpk in").exits(2).says("name it big_dir.vpk");
    scratch.run("create big.grp in").exits(2).says("2 GiB");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
#[ignore = "needs 5 GiB of disk"]
fn five_gib_go_into_parts() {
    let scratch = five_gib();
    scratch.run("create big_dir.vpk in --set vpk.version=1").ok();
    assert_eq!(fs::metadata(scratch.path("big_004.vpk")).unwrap().len(), 1 << 30);
    scratch.run("verify big_dir.vpk").ok();
}

#[test]
fn packing_again_gives_the_same_set() {
    let scratch = three_parts();
    let before = scratch.files("set");
    scratch.run("create set/x_dir.vpk in --part-size 4096 --force").ok();
    assert_eq!(scratch.files("set"), before);
    scratch.run("extract set/x_dir.vpk -o out").ok();
    fs::create_dir(scratch.path("again")).unwrap();
    scratch.run("create again/x_dir.vpk out").ok();
    assert_eq!(scratch.files("again"), before);

    scratch.write("in/2.bin", noise(20, 2000));
    scratch.run("create set/x_dir.vpk in --part-size 4096 --force").ok();
    assert_eq!(file_names(&scratch), ["x_000.vpk", "x_002.vpk", "x_003.vpk", "x_dir.vpk"]);
    assert_holds(&scratch, "set/x_dir.vpk", "in");
}

#[test]
fn only_a_dir_file_gets_parts() {
    let scratch = three_parts();
    scratch.run("convert set/x_dir.vpk joined.vpk").ok();
    assert!(!scratch.path("joined_000.vpk").exists());
    assert_holds(&scratch, "joined.vpk", "in");
    scratch.run("create y.vpk in --part-size 4096").exits(2).says("name it y_dir.vpk");
    scratch.run("convert joined.vpk y.vpk --part-size 4096").exits(2).says("name it y_dir.vpk");
    scratch.run("add set/x_dir.vpk in/0.bin --part-size 0").ok();
    assert_eq!(file_names(&scratch), ["x_dir.vpk"]);
    assert_holds(&scratch, "set/x_dir.vpk", "in");
}

#[cfg(unix)]
#[test]
fn a_save_that_fails_or_is_killed_leaves_the_old_set_whole() {
    let scratch = three_parts();
    let before = scratch.files("set");
    scratch.write("new/0.bin", "small").write("new/z.bin", noise(1, 1 << 20));
    let limited = "ulimit -c 0; ulimit -f 100; exec \"$0\" add set/x_dir.vpk new";
    scratch.tool("sh", ["-c", limited, crate::support::PAKKIT]).exits(2);
    assert_eq!(scratch.files("set"), before);

    let old = scratch.table("set/x_dir.vpk");
    for delay in 0..12 {
        let mut command = scratch.command(crate::support::PAKKIT);
        command.args(["add", "set/x_dir.vpk", "new"]).stdout(std::process::Stdio::null());
        let mut save = command.spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(delay * delay));
        save.kill().unwrap();
        save.wait().unwrap();
        scratch.run("verify set/x_dir.vpk").ok();
        let table = scratch.table("set/x_dir.vpk");
        assert!(
            table == old || (table[0][1] == "5" && table[1..6] == old[1..] && table.len() == 7)
        );
    }
}

#[test]
fn a_missing_or_short_part_fails_only_its_own_entries() {
    let scratch = three_parts();
    fs::remove_file(scratch.path("set/x_001.vpk")).unwrap();
    scratch.write("set/x_002.vpk", &scratch.read("set/x_002.vpk")[..3000]);
    scratch.run("list set/x_dir.vpk").ok().prints("3.bin");
    let run = scratch.run("extract set/x_dir.vpk -o out").exits(2);
    run.says("x_001.vpk is missing").says("x_002.vpk, ends 1000 bytes past");
    let extracted = scratch.files("out").into_keys().filter(|name| name.ends_with(".bin"));
    assert_eq!(extracted.collect::<Vec<_>>(), ["0.bin", "1.bin", "4.bin"]);

    let before = scratch.files("set");
    scratch.run("remove set/x_dir.vpk 0.bin").exits(2).says("x_001.vpk is missing");
    assert_eq!(scratch.files("set"), before);
    scratch.run("remove set/x_dir.vpk 2.bin 3.bin 5.bin").ok();
    scratch.run("verify set/x_dir.vpk").ok();
}

#[test]
fn a_damaged_part_fails_its_chunk_hash() {
    let scratch = three_parts();
    flip(&scratch, "set/x_001.vpk", |_| 10);
    let run = scratch.run("verify set/x_dir.vpk --json").exits(1);
    run.prints("MD5 checksum of x_001.vpk from byte 0 to 4000").prints("2.bin");
}

#[test]
fn chunk_hashes_may_be_blake3_or_cover_the_directory_file() {
    // The first 16 bytes of each method's published hash of "abc".
    let blake3 = b"\x64\x37\xb3\xac\x38\x46\x51\x33\xff\xb6\x3b\x75\x27\x3a\x8d\xb5";
    let md5 = b"\x90\x01\x50\x98\x3c\xd2\x4f\xb0\xd6\x96\x3f\x7d\x28\xe1\x7f\x72";
    for (part_and_method, hash) in [(b"\xFF\x7F\x01\0", blake3), (b"\0\0\0\x80", md5)] {
        let header = b"\x34\x12\xAA\x55\x02\0\0\0\x1D\0\0\0\x03\0\0\0\x1C\0\0\0\0\0\0\0\0\0\0\0";
        let tree = &directory_of_one(0x7FFF, 0, b"abc", 0x3524_41C2)[12..];
        let scratch = Scratch::new();
        scratch.write(
            "x.vpk",
            [header, tree, b"abc", part_and_method, b"\0\0\0\0\x03\0\0\0", hash].concat(),
        );
        scratch.run("verify x.vpk").ok();
        flip(&scratch, "x.vpk", |bytes| bytes.len() - 1);
        scratch.run("verify x.vpk --json").exits(1).prints("checksum of the data");
    }
}

#[test]
fn a_part_points_to_its_directory_file_whatever_it_begins_with() {
    for inner in ["a.zip", "a.wad", "a.vpk"] {
        let scratch = Scratch::new();
        scratch.write("lumps/LUMP", "data").write("in/.pakignore", "");
        scratch.run(&format!("create in/{inner} lumps")).ok();
        scratch.run("create x_dir.vpk in --part-size 4096").ok();
        scratch.run("list x_000.vpk").exits(2).says("open x_dir.vpk");
        scratch.run("identify x_000.vpk").prints("part 0").prints("x_dir.vpk");
        // A name alone makes no part of a file that is an archive by itself.
        scratch.write("x_001.vpk", scratch.read("x_000.vpk"));
        assert_eq!(scratch.names("x_001.vpk"), ["LUMP"]);
    }
    Scratch::new().write("y_012.vpk", "anything").run("list y_012.vpk").exits(2).says("y_dir.vpk");
}

#[test]
fn parts_that_another_directory_file_uses_are_not_removed() {
    for copy in ["set/x.vpk", "set/x_dir.bak"] {
        let scratch = three_parts();
        scratch.write(copy, scratch.read("set/x_dir.vpk"));
        scratch.run(&format!("remove {copy} 0.bin")).ok();
        assert_holds(&scratch, "set/x_dir.vpk", "in");
        fs::remove_file(scratch.path("in/0.bin")).unwrap();
        assert_holds(&scratch, copy, "in");
    }
}

#[test]
fn a_set_reads_inside_a_zip_and_in_another_letter_case() {
    let scratch = three_parts();
    fs::rename(scratch.path("set/x_001.vpk"), scratch.path("set/X_001.VPK")).unwrap();
    assert_holds(&scratch, "set/x_dir.vpk", "in");
    scratch
        .files("set")
        .iter()
        .for_each(|(name, bytes)| _ = scratch.write(format!("zip/game/{name}"), bytes));
    scratch.run("create all.zip zip").ok();
    assert_holds(&scratch, "all.zip::game/x_dir.vpk", "in");
    scratch.run("list all.zip::game/x_000.vpk").exits(2).says("open x_dir.vpk");
    scratch.run("remove all.zip::game/x_dir.vpk 0.bin").exits(2).says("extract its files first");
}

#[test]
fn more_parts_than_stay_open_are_read() {
    let scratch = Scratch::new();
    (0..300).for_each(|n| _ = scratch.write(format!("in/{n}.bin"), noise(n, 9)));
    scratch.run("create x_dir.vpk in --part-size 1").ok();
    assert!(scratch.path("x_299.vpk").exists());
    assert_holds(&scratch, "x_dir.vpk", "in");
}

#[test]
fn a_set_with_tiny_parts_does_not_grow_a_part_for_each_new_file() {
    let scratch = Scratch::new();
    scratch.write("in/a.bin", "a").write("in/b.bin", "b").write("set/.keep", "");
    scratch.run("create set/x_dir.vpk in --part-size 1").ok();
    (0..400).for_each(|n| _ = scratch.write(format!("in/{n}.bin"), noise(n, 9)));
    scratch.run("add set/x_dir.vpk in").ok();
    assert!(file_names(&scratch).len() < 110);
    assert_holds(&scratch, "set/x_dir.vpk", "in");
}

#[cfg(unix)]
#[test]
fn a_name_under_which_parts_cannot_be_found_is_refused() {
    three_parts().run("convert set/x_dir.vpk a:b_dir.vpk").exits(2).says("without colons");
}
