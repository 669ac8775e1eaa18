//! tars that are compressed as a whole.

use super::{END, file, member};
use crate::support::{PAKKIT, Scratch};

fn tar() -> Vec<u8> {
    [&file("a.txt", "hi")[..], &END].concat()
}

/// In one stored block.
fn gzip(bytes: &[u8]) -> Vec<u8> {
    let len = bytes.len() as u16;
    let lens = [len.to_le_bytes(), (!len).to_le_bytes()].concat();
    let sums = [crc32fast::hash(bytes), len.into()].map(u32::to_le_bytes).concat();
    [b"\x1F\x8B\x08\0\0\0\0\0\0\x03\x01", &lens[..], bytes, &sums].concat()
}

enum Block<'a> {
    Raw(&'a [u8]),
    Run(u8, usize),
}

/// A frame of no stated size, whose window has `2 ^ log` bytes.
fn zstd(log: u8, blocks: &[Block]) -> Vec<u8> {
    let mut frame = vec![0x28, 0xB5, 0x2F, 0xFD, 0, (log - 10) << 3];
    for block in blocks {
        let (header, bytes) = match block {
            Block::Raw(bytes) => (bytes.len() << 3, *bytes),
            Block::Run(byte, len) => (len << 3 | 2, std::slice::from_ref(byte)),
        };
        frame.extend([&header.to_le_bytes()[..3], bytes].concat());
    }
    [frame, vec![1, 0, 0]].concat()
}

fn under_1_gib(scratch: &Scratch, line: &str) -> crate::support::Run {
    scratch.tool("sh", ["-c", &format!("ulimit -v 1048576; exec \"$0\" {line}"), PAKKIT])
}

#[test]
fn padding_several_members_and_skippable_frames_are_passed_over() {
    let (scratch, tar) = (Scratch::new(), tar());
    let (frame, skippable) = (zstd(20, &[Block::Raw(&tar)]), b"\x50\x2A\x4D\x18\x02\0\0\0hi");
    let files = [
        [gzip(&tar), vec![0; 9000]].concat(),
        [gzip(&tar[..700]), gzip(&tar[700..])].concat(),
        [&frame[..], &[0; 9000]].concat(),
        [skippable, &frame[..], skippable].concat(),
    ];
    for bytes in files {
        let run = scratch.write("x", bytes).run("cat x a.txt").ok();
        assert_eq!((run.text(), run.stderr), ("hi".into(), String::new()));
        scratch.run("verify x").ok();
    }
}

#[test]
fn other_bytes_after_the_stream_earn_a_warning() {
    let scratch = Scratch::new();
    scratch.write("x", [gzip(&tar()), b"junk".into()].concat());
    scratch.run("list x").ok().prints("a.txt").says("other bytes follow the gzip data");
}

#[test]
fn a_zstd_window_of_2_gib_is_accepted() {
    let scratch = Scratch::new();
    scratch.write("x", zstd(31, &[Block::Raw(&tar())])).run("cat x a.txt").ok().prints("hi");
    if cfg!(target_os = "linux") {
        under_1_gib(&scratch, "cat x a.txt").ok().prints("hi");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux, to cap the memory")]
fn a_small_file_of_huge_names_is_refused_by_a_limit() {
    let (scratch, empty) = (Scratch::new(), file("a", ""));
    for (len, count, cause) in [(1 << 20, 3, "in a name"), (60 << 10, 2800, "in the names")] {
        let size = format!("{len:011o}");
        let header = member("././@LongLink", b'L', b"", &[(124, size.as_bytes())]);
        let mut blocks = Vec::new();
        for _ in 0..count {
            blocks.push(Block::Raw(&header));
            blocks.extend((0..len / 4096).map(|_| Block::Run(b'n', 4096)));
            blocks.push(Block::Raw(&empty));
        }
        scratch.write("x", zstd(20, &blocks));
        let run = under_1_gib(&scratch, "list x >/dev/null").exits(2).says("limit");
        assert!(run.stderr.contains(cause) || run.stderr.contains("memory"), "{}", run.stderr);
    }
}

#[test]
#[ignore = "needs GNU tar, bsdtar, zstd, xz and bzip2"]
fn we_read_what_tars_and_compressors_write_through_a_pipe() {
    let scratch = Scratch::new();
    scratch.write("mod/a.txt", "text ".repeat(999)).write("mod/sub/b", "b");
    let holes = "for n in 1 2 3 4 5 6; do echo $n >> mod/holes; truncate -s +70K mod/holes; done";
    scratch.tool("sh", ["-ec", &format!("{holes}; touch -d 1960-01-01 mod/sub/b")]).ok();
    for line in [
        "bsdtar -czf - .",
        "bsdtar -cjf - .",
        "bsdtar -cJf - .",
        "bsdtar --zstd -cf - .",
        "tar -cf - . | xz -1 --format=lzma",
        "tar -cf - . | pzstd -q",
        "tar -cf - . | zstd -1 --long=31",
        "tar --acls --xattrs -cf - .",
        "tar -g ../snapshot -cf - .",
        "tar -S -cf - .",
        "tar -S -H pax --sparse-version 0.0 -cf - .",
        "tar -S -H pax --sparse-version 0.1 -cf - .",
        "tar -S -H pax -cf - .",
    ] {
        let script = format!("cd mod; {line} | cat > ../x");
        scratch.tool("bash", ["-eo", "pipefail", "-c", &script]).ok();
        assert_eq!(scratch.run("diff x mod").ok().stderr, "", "{line}");
    }
}
