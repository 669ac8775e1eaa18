//! TR-DOS disks, SCL and Hobeta.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Scratch, corpus_files, noise, sha256};

/// A file's 13 bytes of name, type and numbers, and its whole sectors.
type File = (Vec<u8>, Vec<u8>);

fn file(name: &str, words: [u16; 2], sectors: usize) -> File {
    let fields = [name.as_bytes(), &words[0].to_le_bytes(), &words[1].to_le_bytes()].concat();
    (fields, noise(sectors as u64, sectors * 256))
}

fn scl_of(files: &[File]) -> Vec<u8> {
    let mut bytes = [&b"SINCLAIR"[..], &[files.len() as u8]].concat();
    for (fields, sectors) in files {
        bytes.extend([fields, &[(sectors.len() / 256) as u8][..]].concat());
    }
    bytes.extend(files.iter().flat_map(|(_, sectors)| sectors));
    bytes.extend(bytes.iter().map(|byte| u32::from(*byte)).sum::<u32>().to_le_bytes());
    bytes
}

/// The files on a disk that are not deleted, read without pakkit.
fn files_on(disk: &[u8]) -> Vec<File> {
    let slots =
        disk[..0x800].chunks(16).take_while(|slot| slot[0] != 0).filter(|slot| slot[0] != 1);
    let read = |slot: &[u8]| {
        let [count, sector, track] = [13, 14, 15].map(|at| usize::from(slot[at]));
        (slot[..13].to_vec(), disk[track * 4096 + sector * 256..][..count * 256].to_vec())
    };
    slots.map(read).collect()
}

/// A short loader with a game behind it, and data that states no length.
fn loader_and_data() -> [File; 2] {
    [file("boot    B", [497, 497], 255), file("data    0", [0, 0], 122)]
}

fn with_disk(files: &[File]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("x.scl", scl_of(files)).run("convert x.scl x.trd").ok();
    scratch
}

fn listing(scratch: &Scratch, arguments: &str) -> Value {
    scratch.run(&format!("list {arguments} --json")).ok().json()
}

#[test]
fn no_sector_is_lost_by_extract_convert_or_repack() {
    let files = loader_and_data();
    let scratch = with_disk(&files);
    assert_eq!(files_on(&scratch.read("x.trd")), files);
    assert_eq!(scratch.run("cat x.trd boot.B").ok().stdout, files[0].1[..497]);

    scratch.run("extract x.trd -o out").ok();
    scratch.run("create repacked.scl out").ok();
    assert_eq!(scratch.read("repacked.scl"), scl_of(&files));
    scratch.run("convert x.trd x.zip").exits(2).says("trdos.tail").says("--lossy");

    scratch.run("remove x.scl data.0").ok();
    scratch.run("convert x.scl boot.$B").ok();
    assert_eq!(scratch.read("boot.$B")[17..], files[0].1);
    scratch.run("convert boot.$B back.trd").ok();
    assert_eq!(files_on(&scratch.read("back.trd")), files[..1]);
}

#[test]
fn taking_one_file_keeps_its_sectors_or_tells_of_them() {
    let files = loader_and_data();
    let scratch = with_disk(&files);
    scratch.run("extract x.trd boot.B -o out").ok().says("trdos.tail");
    scratch.run("remove x.scl boot.B").ok();
    scratch.run("convert x.scl data.$0").ok();
    assert_eq!(scratch.read("data.$0")[17..], files[1].1);
    scratch.write("other.scl", scl_of(&[])).run("add other.scl x.trd::boot.B data.$0").ok();
    assert_eq!(scratch.read("other.scl"), scl_of(&files));
}

#[test]
fn an_edited_loader_keeps_the_sectors_behind_it() {
    let files = loader_and_data();
    let scratch = with_disk(&files);
    scratch.run("extract x.trd -o out").ok();
    scratch.write("out/boot.B", [7; 500]).run("create repacked.trd out").ok().says("trdos.slack");
    scratch.run("add x.trd out/boot.B").ok().says("keeps the 253 sectors");
    for disk in ["repacked.trd", "x.trd"] {
        let (_, sectors) = &files_on(&scratch.read(disk))[0];
        assert_eq!((&sectors[..500], &sectors[512..]), (&[7; 500][..], &files[0].1[512..]));
    }
}

#[test]
fn any_record_survives_a_disk_and_a_folder() {
    let mut random = fastrand::Rng::with_seed(30);
    let mut any_file = || {
        let sectors = random.usize(..4);
        let len = random.choice([0, 1, 252, 253, 256, 510, 768, 769, 65535]).unwrap();
        let (mut fields, mut data) =
            file("         ", [len, random.choice([len, 9]).unwrap()], sectors);
        fields[..9].fill_with(|| random.choice(*b"aA  ./\\$:\xFF\x02").unwrap());
        fields[8] = random.choice(*b"BBBCcD#. \0").unwrap();
        if let Some(after) =
            data.get_mut(len.into()..usize::from(len) + 2).filter(|_| random.bool())
        {
            after.copy_from_slice(b"\x80\xAA");
        }
        (fields, data)
    };
    let files: Vec<File> = (0..128).map(|_| any_file()).collect();
    let scratch = with_disk(&files);
    assert_eq!(files_on(&scratch.read("x.trd")), files);
    scratch.run("extract x.trd -o out").ok();
    scratch.run("create again.scl out").ok();
    assert_eq!(scratch.read("again.scl"), scl_of(&files));
}

#[test]
fn ordinary_files_become_sensible_tr_dos_files() {
    let scratch = Scratch::new();
    scratch
        .write("in/boot.B", [1; 254])
        .write("in/screen.C", [2; 6912])
        .write("in/readme.txt", "hi");
    scratch.run("create x.trd in").exits(2).says("would be named readme.t");
    scratch.run("create x.trd in --lossy --set trd.label=DEMO").ok().says("load at 16384");
    scratch.run("add x.trd in/readme.txt --lossy").ok();
    scratch.run("add x.trd in/boot.B --attribute trdos.autostart=10").ok();
    scratch.run("add x.trd in/readme.txt --as game.C --attribute trdos.start=0x6000").ok();
    let (fields, sectors): (Vec<_>, Vec<_>) = files_on(&scratch.read("x.trd")).into_iter().unzip();
    let expected = [
        b"boot    B\xFE\0\xFE\0",
        b"readme  txt\x02\0",
        b"screen  C\0\x40\0\x1B",
        b"game    C\0\x60\x02\0",
    ];
    assert_eq!(fields, expected);
    assert_eq!(sectors[0][254..258], *b"\x80\xAA\x0A\0");
    let listing = listing(&scratch, "x.trd");
    let about = json!({"trd.label": "DEMO", "trd.geometry": "80x2", "trd.free_sectors": 2513});
    assert_eq!(listing["attributes"], about);
    assert_eq!(listing["entries"][0]["attributes"]["trdos.autostart"], 10);

    for (name, cause) in
        [("README", "one-letter type"), ("ninechars.C", "allows 8"), ("a/b.C", "no folders")]
    {
        scratch.run(&format!("add x.trd in/readme.txt --as {name} --lossy")).exits(2).says(cause);
    }
}

#[test]
fn each_geometry_fills_to_its_last_sector_and_no_further() {
    for (geometry, code, room) in
        [("80x2", 0x16, 2544), ("40x2", 0x17, 1264), ("80x1", 0x18, 1264), ("40x1", 0x19, 624)]
    {
        let scratch = Scratch::new();
        for (n, contents) in noise(1, room * 256).chunks(255 * 256).enumerate() {
            scratch.write(format!("in/f{n}.C"), contents);
        }
        scratch.run(&format!("create x.trd in --set trd.geometry={geometry}")).ok();
        let disk = scratch.read("x.trd");
        assert_eq!((disk[0x8E3], &disk[0x8E5..0x8E7]), (code, &[0, 0][..]));
        assert_eq!(disk[4096..], noise(1, room * 256));
        let refusal = format!("take {} sectors, but this {geometry} disk has {room}", room + 1);
        scratch.write("more.C", "1").run("add x.trd more.C").exits(2).says(&refusal);
    }
}

#[test]
fn a_full_catalogue_and_an_oversize_file_are_refused_with_the_numbers() {
    let files: Vec<File> = (0..128).map(|n| file(&format!("f{n:<7}C"), [0, 1], 1)).collect();
    let scratch = with_disk(&files);
    scratch.write("more.C", "1").write("f0.C", vec![0; 65281]);
    for archive in ["x.trd", "x.scl"] {
        scratch.run(&format!("add {archive} more.C")).exits(2).says("129 entries").says("128");
        scratch.run(&format!("add {archive} f0.C")).exits(2).says("256 sectors").says("65280");
    }
    scratch.run("convert x.trd x.$C").exits(2).says("128 entries");
}

/// A disk whose second file of three is deleted.
fn with_deleted_file() -> (Scratch, [File; 3]) {
    let files = [("first   C", 1), ("second  C", 2), ("third   C", 3)]
        .map(|(name, n)| file(name, [0, 256 * n], n.into()));
    let scratch = with_disk(&files);
    let mut disk = scratch.read("x.trd");
    (disk[16], disk[0x8F4]) = (1, 1);
    scratch.write("x.trd", disk);
    (scratch, files)
}

#[test]
fn deleted_files_are_listed_and_recovered_on_request() {
    let (scratch, files) = with_deleted_file();
    assert_eq!(scratch.names("x.trd"), ["first.C", "third.C"]);
    let deleted = &listing(&scratch, "x.trd --deleted")["entries"][1];
    assert_eq!(
        (&deleted["name"], &deleted["attributes"]["trdos.deleted"]),
        (&json!("_econd.C"), &json!(1))
    );
    scratch.run("extract x.trd --deleted -o out").ok();
    assert_eq!(scratch.read("out/_econd.C"), files[1].1);
    scratch.run("convert x.trd whole.trd --deleted").ok();
    assert_eq!(scratch.names("whole.trd"), ["first.C", "_econd.C", "third.C"]);
    scratch.run("convert x.trd less.trd").ok().says("lacks 1 deleted file");
}

#[test]
fn an_edit_keeps_deleted_files_and_stray_data_or_needs_consent() {
    let (scratch, files) = with_deleted_file();
    let mut disk = scratch.read("x.trd");
    disk[24 * 256..][..6].copy_from_slice(b"secret");
    scratch.write("x.trd", &disk).write("new.C", [9; 256]).write("large.C", [9; 257]);
    scratch.run("add x.trd new.C").ok();
    scratch.run("add x.trd new.C --as first.C").ok();
    scratch.run("rename x.trd third.C last.C").ok();
    assert_eq!(scratch.names("x.trd"), ["first.C", "last.C", "new.C"]);
    assert_eq!(scratch.run("cat x.trd _econd.C --deleted").ok().stdout, files[1].1);
    let edited = scratch.read("x.trd");
    assert_eq!((&edited[23 * 256..], edited[0x8E4], edited[0x8F4]), (&disk[23 * 256..], 4, 1));

    for edit in ["add x.trd large.C", "remove x.trd first.C"] {
        scratch.run(edit).exits(2).says("1 deleted file").says("1 sector of data");
    }
    scratch.run("remove x.trd first.C --lossy").ok().says("files move");
    assert_eq!(listing(&scratch, "x.trd")["attributes"]["trd.free_sectors"], 2540);
}

#[test]
fn a_short_image_reads_as_far_as_it_goes_and_grows_when_saved() {
    let (scratch, files) = with_deleted_file();
    let disk = scratch.read("x.trd");
    scratch.write("short.trd", &disk[..22 * 256]).write("cut.trd", &disk[..22 * 256 - 1]);
    scratch.run("verify short.trd").ok();
    scratch.run("add short.trd x.trd::first.C").ok();
    assert_eq!(scratch.read("short.trd"), disk);
    scratch.run("extract cut.trd -o out").exits(2).says("third.C").says("cut short");
    assert_eq!(scratch.read("out/first.C"), files[0].1);
}

#[test]
fn wrong_checksums_are_reported() {
    let scratch = with_disk(&[file("game    C", [0, 256], 1)]);
    scratch.run("convert x.scl x.$C").ok();
    for (name, at) in [("x.scl", 100), ("x.$C", 15)] {
        scratch.run(&format!("verify {name}")).ok();
        let mut bytes = scratch.read(name);
        bytes[at] ^= 1;
        scratch
            .write(name, bytes)
            .run(&format!("verify {name} --json"))
            .exits(1)
            .prints("checksum");
    }
    scratch.run("extract x.scl -o out").exits(2).says("checksum");
    assert_eq!(scratch.names("x.$C"), ["game.C"]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_matches_down_to_the_sectors() {
    for format in ["trd", "scl", "hobeta"] {
        for (path, expected) in corpus_files(format) {
            let scratch = Scratch::new();
            scratch.write("x.bin", fs::read(&path).unwrap());
            assert_eq!(scratch.run("identify x.bin --json").ok().json()[0]["format"], format);
            assert_eq!(scratch.table("x.bin"), expected, "{path:?}");
            scratch.run("verify x.bin").ok();
            scratch.run("extract x.bin -o out").ok();
            scratch.run("create new.trd out").ok();
            let files = files_on(&scratch.read("new.trd"));
            if format == "hobeta" {
                scratch.run("convert new.trd new.$C").ok();
                assert!(scratch.read("new.$C").starts_with(&scratch.read("x.bin")), "{path:?}");
                continue;
            }
            let row = |(row, (_, sectors)): (&Vec<String>, &File)| {
                format!("{}\t{}\t{}\n", row[0], sectors.len(), sha256(sectors))
            };
            let table: String = expected.iter().zip(&files).map(row).collect();
            assert_eq!(
                table,
                fs::read_to_string(path.with_added_extension("sectors.tsv")).unwrap()
            );
        }
    }
}

#[test]
#[ignore = "needs scl2trd, and zxtools from PyPI"]
fn peers_read_what_we_write() {
    let scratch = Scratch::new();
    scratch.write("in/boot.B", noise(1, 300)).write("in/game.C", noise(2, 40_000));
    scratch.run("create ours.scl in").ok();
    scratch.run("create ours.trd in").ok();
    scratch.tool("scl2trd", ["ours.scl", "theirs.trd"]).ok();
    let (ours, theirs) = (scratch.read("ours.trd"), scratch.read("theirs.trd"));
    assert_eq!(files_on(&theirs), files_on(&ours));
    assert_eq!(theirs[..0x8E8], ours[..0x8E8]);
    assert_eq!(scratch.table("theirs.trd"), scratch.table("in"));

    scratch.run("create game.$C in --exclude boot.B").ok();
    let script = r#"
from zxtools import hobeta
header, checksum = hobeta.parse_info(open("game.$C", "rb"))
assert (header.filename, header.start, header.length) == (b"game    ", 32768, 40000), header
assert (header.occupied_sectors, header.check_sum) == (157, checksum), header
"#;
    scratch.python(script).ok();
}

/// A blank image whose catalogue has these slots and this geometry code.
fn image_of(len: usize, code: u8, slots: &[(&str, u16, u8)]) -> Vec<u8> {
    let (mut image, mut next) = (vec![0; len], 16);
    for (line, (name, len, sectors)) in image.chunks_mut(16).zip(slots) {
        let place = [*sectors, (next % 16) as u8, (next / 16) as u8];
        line.copy_from_slice(&[name.as_bytes(), &[0, 0], &len.to_le_bytes(), &place].concat());
        next += usize::from(*sectors);
    }
    let counters = [(next % 16) as u8, (next / 16) as u8, code, slots.len() as u8, 0, 0, 0x10];
    image[0x8E1..0x8E8].copy_from_slice(&counters);
    image
}

#[test]
fn a_disk_of_84_cylinders_is_edited_and_rebuilt() {
    let names: Vec<String> = (0..11).map(|number| format!("part{number:<4}C")).collect();
    let slots: Vec<_> = names.iter().map(|name| (&**name, 61_440, 240)).collect();
    let (scratch, mut image) = (Scratch::new(), image_of(84 * 8192, 0x16, &slots));
    image[4096..][..11 * 61_440].copy_from_slice(&noise(1, 11 * 61_440));
    scratch.write("x.trd", &image).write("new.C", "new").run("add x.trd new.C").ok();
    scratch.run("extract x.trd -o out").ok();
    scratch.run("create again.trd out").ok();
    for disk in ["x.trd", "again.trd"].map(|disk| scratch.read(disk)) {
        assert!(disk.len() == image.len() && files_on(&disk)[..11] == files_on(&image));
    }
}

#[test]
fn a_one_sided_disk_is_read_and_edited_in_either_kind_of_image() {
    let contents = noise(1, 5000);
    for sides in [1, 2] {
        let mut image = image_of(sides * 80 * 4096, 0x18, &[("game    C", 5000, 20)]);
        for (track, bytes) in (1..).zip(contents.chunks(4096)) {
            image[sides * track * 4096..][..bytes.len()].copy_from_slice(bytes);
        }
        let scratch = Scratch::new();
        assert!(scratch.write("x.trd", &image).run("cat x.trd game.C").ok().stdout == contents);
        scratch.write("new.C", noise(2, 9000)).run("add x.trd new.C").ok();
        let (edited, kept) = (scratch.read("x.trd"), 4096..sides * 2 * 4096 + 904);
        assert!(edited.len() == image.len() && edited[kept.clone()] == image[kept]);
        assert!(scratch.run("cat x.trd new.C").ok().stdout == noise(2, 9000));
    }
}
