//! QuakeSpasm and Yamagi, as dedicated servers that run each script that they are asked for.

use pakkit::game::Game;

use super::{Copies, Tally, launch, run_engine};
use crate::support::{Scratch, by_hand};

const GAMES: u64 = 30;
const NAMES: [&str; 6] = ["a.cfg", "A.cfg", "sub/b.cfg", "sub/B.CFG", "sub\\b.cfg", "c.cfg"];

fn pack(copies: &mut Copies, path: &str, more: &[(&[u8], &[u8])]) -> Vec<u8> {
    let scripts = copies.scripts(&NAMES, 3);
    let scripts = scripts.iter().map(|(name, text)| (*name, text.as_bytes()));
    let entries: Vec<(&[u8], &[u8])> = scripts.chain(more.iter().copied()).collect();
    if path.to_ascii_lowercase().ends_with(".pak") {
        by_hand::pak_of_bytes(&entries)
    } else {
        by_hand::zip_of_bytes(&entries)
    }
}

fn questions() -> String {
    NAMES.map(|name| format!("echo ASK\nexec \"{name}\"\n")).concat() + "echo ASK\nquit\n"
}

/// The engine compares `gfx/pop.lmp` with a table in its own program, where this finds it.
fn proof_of_purchase() -> Vec<u8> {
    let program = std::fs::read("/usr/games/quakespasm").expect("quakespasm is not installed");
    let start = [&[0; 21][..], &[0x66], &[0; 7], &[0x66], &[0; 4], &[0x66, 0]].concat();
    let at = program.windows(start.len()).position(|window| window == start).unwrap();
    program[at..at + 256].chunks(2).flat_map(|word| [word[1], word[0]]).collect()
}

#[test]
#[ignore = "needs quakespasm, and the right to make a network namespace"]
fn which_agrees_with_quakespasm() {
    let (mut tally, proof, pictures) = (Tally::default(), proof_of_purchase(), by_hand::wad2(&[]));
    for seed in 0..GAMES {
        let (scratch, mut copies) = (Scratch::new(), Copies::new(seed));
        let install =
            ["id1", "rogue", "hipnotic", "quoth", "one", "two"].map(|it| format!("g/{it}"));
        for folder in
            install.into_iter().chain(["id1", "one"].map(|it| format!(".quakespasm/{it}")))
        {
            copies.write_loose(&scratch, &folder, &NAMES);
            let count = copies.rng.choice([0, 2, 4, 12]).unwrap();
            let odd = ["x.pak", "y.pk3", "PAK1.PAK"].map(String::from);
            for name in (0..count).map(|number| format!("pak{number}.pak")).chain(odd) {
                if copies.chance(90) {
                    let filler: &[(&[u8], &[u8])] =
                        if copies.chance(90) { &[(b"x", b"")] } else { &[] };
                    scratch.write(format!("{folder}/{name}"), pack(&mut copies, &name, filler));
                }
            }
        }
        let needs: [(&[u8], &[u8]); 2] = [(b"gfx.wad", &pictures), (b"gfx/pop.lmp", &proof)];
        scratch.write("g/id1/pak0.pak", pack(&mut copies, ".pak", &needs));
        for own in ["g/quakespasm.pak", "g/ironwail.pak", ".quakespasm/quakespasm.pak"] {
            scratch.write(own, pack(&mut copies, own, &[(b"x", b"")]));
        }
        scratch.write("g/id1/ask.cfg", questions());
        let mut mods = ["rogue", "hipnotic", "quoth", "one", "two"];
        copies.rng.shuffle(&mut mods);
        let mods = &mods[..copies.rng.usize(..4)];
        let switch =
            |name: &&str| format!(" -{}{name}", if name.len() == 3 { "game " } else { "" });
        let switches: String = mods.iter().map(switch).collect();
        let log = run_engine(
            &scratch,
            &format!("quakespasm -dedicated 1 -basedir g{switches} +exec ask.cfg"),
        );
        let launch = mods.iter().fold(launch("quakespasm"), |launch, name| launch.with_mod(name));
        let launch = launch.set("user-dir", scratch.path(".quakespasm")).unwrap();
        tally.compare(&Game::open(scratch.path("g"), &launch).unwrap(), &NAMES, &log, seed);
    }
    tally.finish("quakespasm");
}

#[test]
#[ignore = "needs yamagi-quake2-core, and the right to make a network namespace"]
fn which_agrees_with_yamagi() {
    let stems = ["pak0", "pak2", "pak9", "pak10", "pak99", "pak100", "Pak3", "x", "y"];
    let mut tally = Tally::default();
    for seed in 0..GAMES {
        let (scratch, mut copies) = (Scratch::new(), Copies::new(seed));
        for folder in ["g/baseq2", "g/one", ".yq2/baseq2", ".yq2/one"] {
            copies.write_loose(&scratch, folder, &NAMES);
            for _ in 0..copies.rng.u8(..7) {
                let extension =
                    copies.rng.choice(["pak", "pak", "pk2", "pk3", "pkz", "zip", "PAK"]);
                let path = format!(
                    "{folder}/{}.{}",
                    copies.rng.choice(stems).unwrap(),
                    extension.unwrap()
                );
                scratch.write(&path, pack(&mut copies, &path, &[(b"x", b"x")]));
            }
        }
        scratch.write("g/baseq2/ask.cfg", questions());
        let launch = launch("yamagi").set("user-dir", scratch.path(".yq2")).unwrap();
        let (launch, switch) = if copies.chance(50) {
            (launch.with_mod("one"), "+set game one")
        } else {
            (launch, "")
        };
        let log = run_engine(
            &scratch,
            &format!("/usr/lib/yamagi-quake2/q2ded -datadir g {switch} +exec ask.cfg"),
        );
        tally.compare(&Game::open(scratch.path("g"), &launch).unwrap(), &NAMES, &log, seed);
    }
    tally.finish("yamagi");
}
