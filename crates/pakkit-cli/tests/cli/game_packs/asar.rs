use super::{peer, sample_files, with_sample_files};
use crate::support::{Scratch, noise};

#[test]
#[ignore = "needs @electron/asar"]
fn electrons_packer_writes_the_same_bytes_and_reads_ours() {
    let scratch = with_sample_files();
    // Two whole blocks, after which comes the sum of an empty one.
    scratch.write("in/video", noise(2, 8 << 20));
    scratch.run("create ours.asar in").ok();
    scratch.tool(&peer("asar"), ["pack", "in", "theirs.asar"]).ok();
    assert!(scratch.read("ours.asar") == scratch.read("theirs.asar"));
    scratch.run("remove ours.asar video").ok();
    scratch.tool(&peer("asar"), ["extract", "ours.asar", "out"]).ok();
    assert!(scratch.files("out") == sample_files());
}

#[test]
#[ignore = "needs @electron/asar"]
fn unpacked_files_are_read_from_beside_the_archive_and_stay_there() {
    let scratch = with_sample_files();
    scratch.tool(&peer("asar"), ["pack", "in", "x.asar", "--unpack-dir", "maps/deep"]).ok();
    assert_eq!(scratch.run("cat x.asar maps/deep/noise.bin").ok().stdout, noise(1, 9001));
    scratch.run("remove x.asar a.txt").ok();
    scratch.run("add x.asar in/a.txt --as a.txt").ok();
    scratch.tool(&peer("asar"), ["extract", "x.asar", "out"]).ok();
    assert!(scratch.files("out") == sample_files());

    std::fs::remove_dir_all(scratch.path("x.asar.unpacked")).unwrap();
    scratch.run("list x.asar").ok().says("x.asar.unpacked/ should be beside");
}

#[test]
fn a_file_cannot_have_the_name_of_a_folder() {
    let scratch = Scratch::new();
    scratch.write("in/a/b", "1").write("in/c", "2").run("create x.asar in").ok();
    scratch.run("rename x.asar c a/b/c").exits(2).says("a file and a folder");
}

#[test]
fn a_header_that_would_fill_the_memory_is_refused_unparsed() {
    let json = format!(r#"{{"files":{}"#, "{".repeat(2_999_999));
    let lens = [4, json.len() + 8, json.len() + 4, json.len()];
    let head = lens.map(|len| (len as u32).to_le_bytes()).concat();
    let scratch = Scratch::new();
    scratch
        .write("x.asar", [head, json.into()].concat())
        .run("list x.asar")
        .exits(2)
        .says("400 MiB");
}
