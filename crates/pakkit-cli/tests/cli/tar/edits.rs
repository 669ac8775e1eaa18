//! An edit leaves every other entry as it was.

use fastrand::Rng;

use super::{file, link, member, pax, sparse, with_tar};
use crate::support::Scratch;

fn any_member(number: usize, random: &mut Rng) -> Vec<u8> {
    let name = &format!("{number}");
    match random.u8(..9) {
        0 => sparse(name, random.usize(..4)),
        1 => link(name, b'1', "first"),
        2 => link(name, b'2', "../elsewhere"),
        3 => member(&format!("{name}/"), b'5', b"", &[]),
        4 => member(name, b'6', b"", &[]),
        5 => {
            member(name, b'0', b"owned", &[(100, b"0002640"), (108, b"0001750"), (265, b"modder")])
        }
        6 => {
            let long_name = format!("{name}{}\0", "n".repeat(150));
            [member("././@LongLink", b'L', long_name.as_bytes(), &[]), file(name, "long")].concat()
        }
        7 => {
            [pax(b'x', &[("mtime", "1000000000.25"), ("comment", "a\nb")]), file(name, "")].concat()
        }
        _ => file(name, &"text".repeat(random.usize(..300))),
    }
}

/// Makes `old.tar` and its edit `a.tar`, and returns the members that were left alone.
fn edited(seed: u64) -> (Scratch, Vec<Vec<u8>>) {
    let random = &mut Rng::with_seed(seed);
    let mut others = vec![file("first", "linked")];
    others.extend((0..8).map(|number| any_member(number, random)));
    let mut members = others.clone();
    members.insert(random.usize(..=9), file("chosen", "old"));
    let scratch = with_tar(&members);
    scratch.write("old.tar", scratch.read("a.tar")).write("file", "new");
    let edits = ["add a.tar file --as chosen", "add a.tar file", "rename a.tar chosen chose"];
    scratch.run(edits.get(seed as usize % 4).unwrap_or(&"remove a.tar chosen")).ok();
    (scratch, others)
}

#[test]
fn an_edit_keeps_every_byte_of_the_other_entries() {
    for seed in 0..24 {
        let (scratch, others) = edited(seed);
        let tar = scratch.read("a.tar");
        for (number, other) in others.iter().enumerate() {
            let mut blocks = (0..tar.len()).step_by(512);
            assert!(blocks.any(|at| tar[at..].starts_with(other)), "seed {seed}: member {number}");
        }
    }
}

#[test]
#[ignore = "needs GNU tar"]
fn gnu_tar_finds_the_other_entries_the_same_after_an_edit() {
    for seed in 100..112 {
        let (scratch, _) = edited(seed);
        let unpacked = |tar: &str| {
            let script = "mkdir $0; tar xf $0.tar -C $0; cd $0; rm -f chose* file
                (find * -printf '%p %y %m %T@ %s %n %l\\n'; find -type f -exec cksum {} +) | sort";
            scratch.tool("bash", ["-ec", script, tar]).ok().text()
        };
        assert_eq!(unpacked("old"), unpacked("a"), "seed {seed}");
    }
}
