//! Godot 3, whose script loads packs over a loose project and prints each file's first line.

use pakkit::game::Game;

use super::{Copies, Tally, launch, run_engine};
use crate::games::godot::pck;
use crate::support::Scratch;

const NAMES: [&str; 5] = ["a.txt", "A.txt", "sub/b.txt", "Sub/b.txt", "c.txt"];

#[test]
#[ignore = "needs godot3-server, and the right to make a network namespace"]
fn which_agrees_with_godot() {
    let mut tally = Tally::default();
    for seed in 0..20 {
        let (scratch, mut copies) = (Scratch::new(), Copies::new(seed));
        copies.write_loose(&scratch, "g", &NAMES);
        let (mut launch, mut lines) = (launch("godot"), vec!["var file = File.new()".to_string()]);
        for number in 0..copies.rng.u8(1..5) {
            let (path, may_replace) = (scratch.path(format!("{number}.pck")), copies.chance(60));
            scratch.write(&path, pck(&copies.scripts(&NAMES, 6)));
            lines.push(format!("ProjectSettings.load_resource_pack({path:?}, {may_replace})"));
            launch = if may_replace {
                launch.with_mod(path)
            } else {
                launch.set("no-replace", path).unwrap()
            };
        }
        for name in NAMES {
            lines.push("print('ASK')".into());
            lines.push(format!(
                "if file.open('res://{name}', File.READ) == OK: print(file.get_line())"
            ));
        }
        let script = format!(
            "extends SceneTree\nfunc _init():\n\t{}\n\tprint('ASK')\n\tquit()\n",
            lines.join("\n\t")
        );
        scratch.write("g/project.godot", "").write("g/ask.gd", script);
        let log = run_engine(&scratch, "godot3-server --path g -s ask.gd");
        tally.compare(&Game::open(scratch.path("g"), &launch).unwrap(), &NAMES, &log, seed);
    }
    tally.finish("godot");
}
