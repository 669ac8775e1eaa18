//! An edit leaves every other entry as it was.

use fastrand::Rng;

use super::methods::{samples, text};
use super::{HAS_DESCRIPTOR, IS_UTF8, Member, field, unicode_path, unix_time, zip_of};
use crate::support::Scratch;

fn any_member(number: usize, may_stream: bool, random: &mut Rng) -> Member {
    let name = |stem: &[u8]| [format!("{number}-").as_bytes(), stem].concat();
    let mut member = match random.u8(..7) {
        0 => Member::new(name(b"m\x81ller"), "in a DOS code page"),
        1 => Member { flags: IS_UTF8, ..Member::new(name("мир".as_bytes()), "in UTF-8") },
        2 => Member::new(name(b"\xAC"), "with two names")
            .with_extra(unicode_path(&name(b"\xAC"), &format!("{number}-м"))),
        3 => Member::new(name(b"folder/"), ""),
        // Those that `unzip` decodes.
        4 => Member { name: name(b"coded"), ..samples().swap_remove(random.usize(..2)) },
        _ => Member::new(name(b"plain"), text()),
    };
    let (system, external) = match member.name.ends_with(b"/") {
        true => random.choice([(0, 0x10), (3, 0o040_750 << 16 | 0x10)]),
        false => {
            random.choice([(0, 0x21), (3, 0o100_751 << 16), (11, 0x22), (19, 0o100_600 << 16)])
        }
    }
    .unwrap();
    (member.made_by, member.external) = (system << 8 | random.u16(10..64), external);
    (member.time, member.internal) = (random.u16(..24) << 11 | random.u16(..30), random.u16(..2));
    if random.bool() {
        let time = unix_time(random.i32(400_000_000..));
        member.local_extra.extend([time.clone(), field(0xCAFE, &[b"local only"])].concat());
        member.central_extra.extend(time);
    }
    if random.bool() {
        member.comment = "примечание".into();
        member.flags |= if member.name.is_ascii() { IS_UTF8 } else { 0 };
    }
    if random.u8(..4) == 0 && may_stream {
        member.flags |= HAS_DESCRIPTOR;
    }
    member
}

/// Makes `old.zip` and its edit `new.zip`, and returns the members that were left alone.
fn edited(seed: u64, may_stream: bool) -> (Scratch, Vec<Member>) {
    let (scratch, random) = (Scratch::new(), &mut Rng::with_seed(seed));
    let others: Vec<Member> = (0..8).map(|number| any_member(number, may_stream, random)).collect();
    let mut members = others.clone();
    members.insert(random.usize(..=8), Member::new("chosen", "old"));
    scratch.write("old.zip", zip_of(&members)).write("new.zip", zip_of(&members));
    let edits = ["add new.zip file --as chosen", "add new.zip file", "rename new.zip chosen chose"];
    let edit = edits.get(seed as usize % 4).unwrap_or(&"remove new.zip chosen");
    scratch.write("file", text()).run(edit).ok();
    (scratch, others)
}

#[test]
fn an_edit_keeps_every_field_of_the_other_entries() {
    for seed in 0..24 {
        let (scratch, others) = edited(seed, true);
        let zip = scratch.read("new.zip");
        let find = |part: Vec<u8>| zip.windows(part.len()).position(|window| window == part);
        for other in others {
            // Sizes move from a descriptor into the header.
            let other = Member { flags: other.flags & !HAS_DESCRIPTOR, ..other };
            let record = find(other.local()).and_then(|offset| find(other.central(offset)));
            assert!(record.is_some(), "seed {seed}: {}", other.name.escape_ascii());
        }
    }
}

#[test]
#[ignore = "needs unzip"]
fn unzip_finds_the_other_entries_the_same_after_an_edit() {
    for seed in 100..112 {
        // After a Unicode Path field, Debian's `unzip` misjudges the length of a data descriptor.
        let (scratch, _) = edited(seed, false);
        let unpacked = |zip: &str| {
            let script = "export LC_ALL=C.UTF-8 TZ=Asia/Tokyo; unzip -q $0.zip -d $0 || [ $? = 1 ]
                cd $0; rm -f chose* file; find * -printf '%p %y %m %T@ %s\\n'; find -type f -exec cksum {} +";
            let script = format!("({script}) | sort");
            scratch.tool("bash", ["-eo", "pipefail", "-c", &script, zip]).ok().stdout
        };
        let (old, new) = (unpacked("old"), unpacked("new"));
        assert!(old.len() > 100 && old == new, "seed {seed}: {}", new.escape_ascii());
    }
}
