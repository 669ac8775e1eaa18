//! Damaged files, and files that ask for too much.

use crate::support::by_hand::{pak, words, zip};
use crate::support::{Run, Scratch, noise};

#[test]
fn a_cut_off_download_gives_its_whole_entries_and_no_short_ones() {
    for name in ["x.zip", "x.tar", "x.pkit", "x.grp", "x.vpk"] {
        let scratch = Scratch::new();
        scratch
            .write("mod/a.bin", noise(1, 2000))
            .write("mod/b.bin", noise(2, 600_000))
            .run(&format!("create {name} mod"))
            .ok();
        scratch.write(name, &scratch.read(name)[..400_000]);
        scratch.run(&format!("extract {name} -o out")).exits(2).says("b.bin").says("cut short");
        let mut files = scratch.files("out");
        files.remove(".pakkit-manifest");
        assert_eq!(Vec::from_iter(files), [("a.bin".into(), noise(1, 2000))], "{name}");
        scratch.run(&format!("verify {name}")).exits(1).prints("failed");
        assert_eq!(scratch.run(&format!("cat {name} b.bin")).exits(2).stdout, b"");
        scratch.run(&format!("convert {name} y.pak")).exits(2).says("--lossy");
    }
}

#[test]
fn a_pak_that_lost_its_directory_says_so() {
    let (scratch, whole) = (Scratch::new(), pak(&[(b"a", "first"), (b"b", "second")]));
    scratch
        .write("x.pak", &whole[..20])
        .run("list x.pak")
        .exits(2)
        .says("x.pak at 0x17: the directory")
        .says("cut short");
    scratch
        .write("x.pak", &whole[..whole.len() - 1])
        .run("extract x.pak -o out")
        .exits(2)
        .says("cut short");
    assert_eq!(scratch.read("out/a"), b"first");
}

#[test]
fn a_flipped_bit_fails_that_entry_alone() {
    for (output, len) in [
        ("x.zip --store", 3000),
        ("x.zip", 3000),
        ("x.zip --store", 900_000),
        ("x.pkit", 3000),
        ("x.vpk", 3000),
    ] {
        let (scratch, name) = (Scratch::new(), output.split(' ').next().unwrap());
        let digits: Vec<u8> = noise(1, len).iter().map(|byte| b'0' + byte % 10).collect();
        scratch
            .write("mod/bad.txt", digits)
            .write("mod/good.txt", "fine")
            .run(&format!("create {output} mod"))
            .ok();
        let mut bytes = scratch.read(name);
        let middle = bytes.len() / 2;
        bytes[middle] ^= 4;
        scratch.write(name, bytes).run(&format!("verify {name}")).exits(1).prints("bad.txt");
        scratch.run(&format!("extract {name} -o out")).exits(2).says("bad.txt");
        assert!(scratch.path("out/good.txt").exists() && !scratch.path("out/bad.txt").exists());
        scratch.run(&format!("cat {name} bad.txt")).exits(2);
        scratch.run(&format!("convert {name} y.pak")).exits(2).says("bad.txt");
        // An edit may carry the damage along, but must not make it look sound.
        if scratch.run(&format!("add {name} mod/good.txt --as more.txt")).code == Some(0) {
            scratch.run(&format!("verify {name}")).exits(1);
        }
    }
}

/// Runs pakkit with 256 MB of data and 20 seconds of processor time, where the system allows a cap.
fn run_capped(scratch: &Scratch, line: &str) -> Run {
    if cfg!(target_os = "linux") {
        scratch.tool(
            "sh",
            [
                "-c",
                &format!("ulimit -d 262144; ulimit -t 20; set -f; exec \"$0\" {line} --threads 2"),
                crate::support::PAKKIT,
            ],
        )
    } else {
        scratch.run(line)
    }
}

#[test]
fn a_header_that_claims_billions_of_entries_is_refused_at_once() {
    let scratch = Scratch::new();
    let zip64: [&[u8]; 6] = [
        b"PK\x06\x06",
        &words(&[44, 0, 0, 0, 0, 0, 9, 0, 9, 0, 9, 0, 0]),
        b"PK\x06\x07",
        &words(&[0, 4, 0, 1]),
        b"PK\x05\x06",
        &[0; 18],
    ];
    for header in [
        [b"PACK", &words(&[12, 0xFFFF_FFC0])[..], &[b'x'; 640]].concat(),
        [b"PWAD", &words(&[0xFFFF_FFFF, 12])[..], &[0; 640]].concat(),
        [b"WAD3", &words(&[2_000_000_000, 12])[..]].concat(),
        [b"KenSilverman", &words(&[2_000_000_000])[..]].concat(),
        [&b"PK\x03\x04"[..], &zip64.concat()].concat(),
    ] {
        run_capped(scratch.write("x.bin", header), "list x.bin").exits(2).says("x.bin at 0x");
    }
}

#[cfg(unix)]
#[test]
fn the_entry_limit_holds_by_default_in_little_memory() {
    let scratch = Scratch::new();
    scratch.write("x.wad", [b"PWAD", &words(&[100_000_000, 12])[..]].concat());
    std::fs::File::options()
        .write(true)
        .open(scratch.path("x.wad"))
        .unwrap()
        .set_len(1_700_000_000)
        .unwrap();
    run_capped(&scratch, "list x.wad").exits(2).says("--max-entries");
}

#[test]
fn the_size_limit_stops_entries_that_share_their_bytes() {
    let record = [words(&[12, 10_000_000]), b"BOMB\0\0\0\0".into()].concat();
    let scratch = Scratch::new();
    scratch.write(
        "x.wad",
        [
            b"PWAD",
            &words(&[100_000, 10_000_012])[..],
            &vec![0; 10_000_000],
            &record.repeat(100_000),
        ]
        .concat(),
    );
    for line in [
        "extract x.wad -o out",
        "verify x.wad",
        "convert x.wad x.zip",
        "grep x x.wad",
        "diff x.wad x.wad",
        "list x.wad --hash sha256",
    ] {
        run_capped(&scratch, line).exits(2).says("--max-decoded-size");
    }
    assert_eq!(scratch.files(".").len(), 1);
}

#[test]
fn an_entry_that_decodes_to_more_than_it_states_is_stopped() {
    let scratch = Scratch::new();
    scratch.write("mod/zeros", vec![0; 20 << 20]).run("create x.zip mod --level 1").ok();
    let mut bytes = scratch.read("x.zip");
    let record = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    for stated in [100, 17 << 20] {
        bytes[record + 24..record + 28].copy_from_slice(&words(&[stated]));
        run_capped(scratch.write("x.zip", &bytes), "extract x.zip -o out")
            .exits(2)
            .says("stated size");
        assert!(!scratch.path("out/zeros").exists());
    }
}

#[test]
fn the_nesting_limit_holds_and_can_be_raised() {
    let scratch = Scratch::new();
    scratch.write("in/n", "the needle");
    for _ in 0..11 {
        scratch.run("create next.zip in").ok();
        std::fs::rename(scratch.path("next.zip"), scratch.path("in/n")).unwrap();
    }
    let deepest = format!("list in/n{}", "::n".repeat(10));
    for line in [&deepest, "grep needle in/n"] {
        run_capped(&scratch, line).exits(2).says("--max-depth");
        scratch.run(&format!("{line} --max-depth 10")).ok();
    }
}

#[test]
fn formats_are_told_by_content() {
    let scratch = Scratch::new();
    scratch.write("cry.pak", zip(&[(b"a", "1")])).write("new", "2").run("add cry.pak new").ok();
    assert_eq!(scratch.run("identify cry.pak --json").ok().json()[0]["format"], "zip");
    scratch.write("git.pak", [&b"PACK\0\0\0\x02\0\0\0\x03"[..], &noise(1, 300)].concat());
    assert!(
        scratch.run("identify git.pak --json").exits(1).prints("Git").json()[0]["format"].is_null()
    );
    scratch.run("list git.pak").exits(2).says("Git");
    scratch.write("a.sok", "#####\n#@$.#\n#####\n").run("list a.sok").exits(2).says("pakkit show");
    scratch.write("readme.pak", "PACKAGE CONTENTS\nnone\n").run("identify readme.pak").exits(1);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let scratch = Scratch::new();
    scratch.write("mod/big", "line\n".repeat(400_000)).run("create x.pak mod").ok();
    for line in ["cat x.pak big", "grep line x.pak", "grep line x.pak --json"] {
        let run = scratch.tool(
            "sh",
            ["-c", &format!("(\"$0\" {line}; echo $? >&2) | head -c 1"), crate::support::PAKKIT],
        );
        assert_eq!(run.stderr, "0\n");
    }
}
