use super::{damage, sample_files, sorted_table, with_sample_files};
use crate::support::{Run, Scratch, corpus, corpus_files, noise, sha256};

/// Packs the files in `in` with smpq.
fn smpq_creates(scratch: &Scratch, archive: &str, flags: &str) {
    let mut smpq = scratch.command("smpq");
    smpq.current_dir(scratch.path("in")).arg("-c").args(flags.split_whitespace());
    Run::of(smpq.arg(scratch.path(archive)).args(scratch.files("in").keys())).ok();
}

/// What smpq extracts under these names, with checksums compared.
fn smpq_reads(scratch: &Scratch, archive: &str, names: &[&str]) -> Vec<Vec<u8>> {
    let out = tempfile::tempdir().unwrap();
    let mut smpq = scratch.command("smpq");
    Run::of(smpq.current_dir(&out).args(["-x", "-S"]).arg(scratch.path(archive)).args(names)).ok();
    names.iter().map(|name| std::fs::read(out.path().join(name)).expect(name)).collect()
}

#[test]
#[ignore = "needs the corpus and smpq"]
fn the_corpus_matches_and_smpq_reads_it_after_an_edit() {
    for (file, mut expected) in corpus_files("mpq") {
        let scratch = Scratch::new();
        scratch.write("x.mpq", std::fs::read(&file).unwrap()).write("added.txt", "new");
        scratch.run("verify x.mpq").ok();
        let table = sorted_table(&scratch, "x.mpq");
        expected.sort();
        assert_eq!(table, expected, "{}", file.display());

        let attributes = || scratch.run("list x.mpq --json").ok().json()["attributes"].take();
        let before = attributes();
        scratch.run("add x.mpq added.txt").ok();
        scratch.run("verify x.mpq").ok();
        assert_eq!(attributes(), before, "{}", file.display());
        expected.push(vec!["added.txt".into(), "3".into(), sha256(b"new")]);
        let names: Vec<&str> = expected.iter().map(|row| &*row[0]).collect();
        for (contents, row) in smpq_reads(&scratch, "x.mpq", &names).iter().zip(&expected) {
            assert_eq!(sha256(contents), row[2], "{}: {}", file.display(), row[0]);
        }
    }
}

#[test]
#[ignore = "needs smpq"]
fn smpq_reads_every_version_that_we_write() {
    let scratch = with_sample_files();
    scratch.write("in/large", noise(3, 1 << 20).repeat(9));
    let files = scratch.files("in");
    let names: Vec<&str> = files.keys().map(String::as_str).collect();
    for settings in [
        "--store",
        "--set mpq.version=1",
        "--set mpq.version=2 --set mpq.sector_shift=1",
        "--set mpq.version=3 --set mpq.attributes=7",
    ] {
        scratch.run(&format!("create x.mpq in --force {settings}")).ok();
        scratch.run("verify x.mpq").ok();
        assert!(smpq_reads(&scratch, "x.mpq", &names).iter().eq(files.values()), "{settings}");
    }
}

#[test]
#[ignore = "needs smpq"]
fn every_method_and_chain_of_methods_is_read() {
    for flags in [
        "-C LZMA",
        "-C SPARSE",
        "-M 1 -C ZLIB+PKWARE",
        "-M 1 -C SPARSE+BZIP2+PKWARE",
        "-M 2 -C BZIP2 -U",
        "-E -F -S",
    ] {
        let scratch = with_sample_files();
        scratch.write("in/zeros", [vec![0; 5000], b"end".into()].concat());
        smpq_creates(&scratch, "x.mpq", flags);
        assert_eq!(sorted_table(&scratch, "x.mpq"), sorted_table(&scratch, "in"), "{flags}");
    }
}

#[test]
#[ignore = "needs smpq"]
fn sound_decodes_to_the_samples_that_smpq_gives() {
    for (method, channels) in
        [("HUFFMANN+ADPCM_MONO", 1), ("HUFFMANN+ADPCM_STEREO", 2), ("ADPCM_MONO", 1)]
    {
        let wave = |at: i32| ((f64::from(at) / 9.0).sin() * f64::from(at % 5000 * 6)) as i16;
        let format = [16, channels << 16 | 1, 22_050, 44_100 * channels, 16 << 16 | (2 * channels)];
        let words = crate::support::by_hand::words;
        let head = [
            b"RIFF",
            &words(&[40_036])[..],
            b"WAVEfmt ",
            &words(&format),
            b"data",
            &words(&[40_000]),
        ];
        let sound: Vec<u8> = head
            .concat()
            .into_iter()
            .chain((0..20_000).flat_map(|at| wave(at).to_le_bytes()))
            .collect();
        let scratch = Scratch::new();
        smpq_creates(scratch.write("in/a.wav", &sound), "x.mpq", &format!("-M 1 -C {method}"));
        let theirs = smpq_reads(&scratch, "x.mpq", &["a.wav"]).remove(0);
        assert!(
            theirs != sound && scratch.run("cat x.mpq a.wav").ok().stdout == theirs,
            "{method}"
        );
        scratch.run("verify x.mpq").ok();
    }
}

#[test]
#[ignore = "needs smpq"]
fn entries_without_names_are_decrypted_and_survive_an_edit() {
    let scratch = with_sample_files();
    smpq_creates(&scratch, "x.mpq", "-M 1 -A -E -F");
    // The list of names lies between the last entry and the hash table.
    let listing = scratch.run("list x.mpq --json").ok().json();
    let lens = listing["entries"].as_array().unwrap().iter().map(|entry| &entry["stored_size"]);
    let list = 32 + lens.map(|len| len.as_u64().unwrap() as usize).sum::<usize>();
    let mut bytes = scratch.read("x.mpq");
    let hash_table = u32::from_le_bytes(*bytes[16..].first_chunk().unwrap()) as usize;
    bytes[list..hash_table].fill(0);
    let names = scratch.write("x.mpq", bytes).names("x.mpq");
    assert!(names.iter().all(|name| name.starts_with("unnamed/")), "{names:?}");
    let sums = |source| {
        sorted_table(&scratch, source)
            .into_iter()
            .map(|mut row| row.remove(2))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(sums("x.mpq"), sums("in"));
    scratch.run("cat x.mpq a.txt").ok().prints("hello");

    scratch.write("y.mpq", scratch.read("x.mpq"));
    scratch.write(
        "y.mpq.names",
        "a.txt\r\nempty\r\n\r\nmaps\\text.txt \r\nmaps/deep/noise.bin\r\nother",
    );
    assert_eq!(sorted_table(&scratch, "y.mpq"), sorted_table(&scratch, "in"));

    scratch.write("a.txt", "other").run("add x.mpq a.txt").ok().says("replaced by the file");
    let expected = [b"other".to_vec(), sample_files()["maps/text.txt"].clone()];
    assert!(smpq_reads(&scratch, "x.mpq", &["a.txt", "maps/text.txt"]) == expected);
}

#[test]
#[ignore = "needs the corpus and smpq"]
fn a_renamed_entry_is_encrypted_with_its_new_name_and_old_games_get_no_zlib() {
    let scratch = with_sample_files();
    scratch.write("x.mpq", std::fs::read(corpus("mpq/smpq-v1-pkware-fixkey.mpq")).unwrap());
    let level = scratch.run("cat x.mpq maps/level1.txt").ok().stdout;
    scratch.run("rename x.mpq maps/level1.txt first.txt").ok();
    assert!(smpq_reads(&scratch, "x.mpq", &["first.txt"]) == [level]);
    scratch.run("add x.mpq in/maps/text.txt").ok().says("may not know zlib");
    assert!(scratch.read("x.mpq").len() > sample_files()["maps/text.txt"].len());
}

#[test]
fn a_protected_map_opens_and_damage_is_found() {
    let scratch = with_sample_files();
    scratch.run("create x.w3x in").ok();
    let mut bytes = scratch.read("x.w3x");
    // The header's length, the archive's size, the version and the number of blocks.
    [4..14, 28..31].into_iter().for_each(|field| bytes[field].fill(0x6B));
    scratch.write("protected.w3x", bytes);
    assert_eq!(scratch.table("protected.w3x"), scratch.table("x.w3x"));
    damage(&scratch, "x.w3x", b"hello");
    scratch.run("cat x.w3x a.txt").exits(2).says("CRC");
}

#[test]
#[ignore = "needs smpq"]
fn het_and_bet_tables_are_enough() {
    for version in [3, 4] {
        let scratch = with_sample_files();
        scratch.write("in/A Folder/with a name of many bytes.TXT", "long");
        smpq_creates(&scratch, "x.mpq", &format!("-M {version} -E"));
        let mut bytes = scratch.read("x.mpq");
        // The places and counts of the older tables; in the last version also their lengths and
        // the MD5 of the header.
        bytes[16..32].fill(0);
        if version == 4 {
            [68..84, 192..208].into_iter().for_each(|field| bytes[field].fill(0));
        }
        scratch.write("x.mpq", bytes).run("verify x.mpq").ok();
        assert_eq!(sorted_table(&scratch, "x.mpq"), sorted_table(&scratch, "in"));
        scratch.run("remove x.mpq empty").ok();
        assert!(smpq_reads(&scratch, "x.mpq", &["a.txt"]) == [b"hello"]);
    }
}

#[test]
fn a_spoiled_list_of_names_fails_verification_but_hides_no_entry() {
    let scratch = with_sample_files();
    scratch.run("create x.mpq in").ok();
    let mut bytes = scratch.read("x.mpq");
    let list = bytes.windows(7).position(|name| name == b"a.txt\r\n").unwrap();
    // The offset of its only sector.
    bytes[list - 8..list - 4].fill(0x7F);
    scratch.write("x.mpq", bytes).run("verify x.mpq").exits(1).prints("(listfile)");
    scratch.run("list x.mpq").ok().says("(listfile) cannot be read").prints("unnamed/");
    scratch.run("cat x.mpq a.txt").ok().prints("hello");
}

#[test]
fn an_mpq_is_found_after_other_data_unless_that_is_an_archive() {
    let scratch = with_sample_files();
    scratch.run("create x.mpq in").ok();
    scratch.write("x.bin", [noise(1, 1024), scratch.read("x.mpq")].concat());
    assert_eq!(scratch.table("x.bin"), scratch.table("x.mpq"));
    scratch.write("outer/x.mpq", scratch.read("x.mpq")).run("create y.bin outer --format tar").ok();
    assert_eq!(scratch.names("y.bin"), ["x.mpq"]);
}

#[test]
fn the_list_of_names_comes_out_when_it_is_asked_for() {
    let scratch = with_sample_files();
    scratch.run("create x.mpq in").ok();
    scratch.run("cat x.mpq (listfile)").ok().prints("maps\\text.txt\r\n");
}

#[test]
#[ignore = "needs smpq"]
fn a_patch_marks_a_removed_file_as_stormlib_does() {
    let scratch = with_sample_files();
    scratch.run("create old.mpq in").ok();
    scratch.write("new.mpq", scratch.read("old.mpq")).run("remove new.mpq a.txt").ok();
    scratch.run("diff old.mpq new.mpq --patch patch.mpq").says("mpq.deletes");
    let listing = scratch.tool("smpq", ["-l", "-n", "old.mpq", "-p", "patch.mpq"]).ok().text();
    let line = listing.lines().find(|line| line.ends_with("a.txt")).unwrap();
    assert_eq!(line.split_whitespace().next(), Some("0"));
    scratch.write("a.txt", "").tool("smpq", ["-c", "-M", "1", "-D", "theirs.mpq", "a.txt"]).ok();
    for patch in ["patch.mpq", "theirs.mpq"] {
        scratch.run(&format!("list --long {patch}")).ok().prints("mpq.deletes=1");
    }
}
