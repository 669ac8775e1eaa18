//! Doom's ports, which draw a frame of a one-room map. Each copy of a picture is one flat colour,
//! and each `DEHACKED` holds a mistake that the port quotes.

use pakkit::game::{Game, Launch};

use super::{Copies, Tally, launch, marks, run_engine};
use crate::support::{Scratch, by_hand};

const IWAD: &str = "/usr/share/games/doom/freedoom2.wad";
const GAMES: u64 = 12;

type Lumps = Vec<(String, Vec<u8>)>;

fn wad(lumps: &Lumps) -> Vec<u8> {
    by_hand::wad_of_bytes(
        &lumps.iter().map(|(name, data)| (name.as_bytes(), data)).collect::<Vec<_>>(),
        0,
    )
}

fn shorts(numbers: &[i16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn picture([width, height, left, top]: [i16; 4], colour: usize) -> Vec<u8> {
    let column =
        [&[0, height as u8, 0][..], &vec![colour as u8; height as usize], &[0, 255]].concat();
    let count = width as usize;
    let starts: Vec<usize> = (0..count).map(|x| 8 + 4 * count + x * column.len()).collect();
    [shorts(&[width, height, left, top]), by_hand::words(&starts), column.repeat(count)].concat()
}

/// A square room with a lamp that turns `side` to the player, in colours that spell their number.
fn room(side: i16) -> Lumps {
    let name = |name: &str| by_hand::field(name.as_bytes(), 8);
    let palette: Vec<u8> =
        (0..=255_u8).flat_map(|it| [it % 16 * 16 + 8, it / 16 * 16 + 8, 136]).collect();
    let walls = || (0..4).map(|at| (at, (at + 1) % 4));
    let angles = [16384, 0, -16384, -32768];
    let blocks = [&[-8, -8, 3, 3][..], &[13; 9], &[0, 0, 1, 2, 3, -1]].concat();
    let lumps = [
        ("PLAYPAL", palette.repeat(14)),
        ("COLORMAP", Vec::from_iter(0..=255).repeat(34)),
        ("MAP29", Vec::new()),
        ("THINGS", shorts(&[32, 128, 0, 1, 7, 160, 128, (585 - 45 * side) % 360, 2028, 7])),
        ("LINEDEFS", walls().flat_map(|(a, b)| shorts(&[a, b, 1, 0, 0, a, -1])).collect()),
        (
            "SIDEDEFS",
            [vec![0; 4], name("-"), name("-"), name("STARTAN2"), vec![0; 2]].concat().repeat(4),
        ),
        ("VERTEXES", shorts(&[0, 0, 0, 256, 256, 256, 256, 0])),
        ("SEGS", walls().flat_map(|(a, b)| shorts(&[a, b, angles[a as usize], a, 0, 0])).collect()),
        ("SSECTORS", shorts(&[4, 0])),
        ("NODES", Vec::new()),
        ("SECTORS", [shorts(&[0, 72]), name("FLOOR4_8").repeat(2), shorts(&[255, 0, 0])].concat()),
        ("REJECT", vec![0]),
        ("BLOCKMAP", shorts(&blocks)),
    ];
    lumps.map(|(name, data)| (name.to_string(), data)).into()
}

#[derive(Clone, Copy, PartialEq)]
enum Loading {
    /// The port takes any ranges, and any sides of a sprite.
    Free,
    Merged,
    Original,
}

fn pwad(copies: &mut Copies, loading: Loading) -> Lumps {
    let is_free = loading == Loading::Free;
    let lump = |copies: &mut Copies, name: &str| {
        let mark = copies.next_mark();
        let contents = match name {
            "STBAR" | "FILLER" => picture([320, 32, 0, 0], mark),
            "FLOOR4_8" | "OTHER" => vec![mark as u8; 4096],
            "DEHACKED" => format!(
                "Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n\
                 Thing 1 (DEH_{mark})\nDEH_{mark} = 1\n\n[CODEPTR]\nFrame 966 = DEH_{mark}\n\n"
            )
            .into(),
            _ if name.contains('_') => Vec::new(),
            _ => picture([64, 56, 32, 56], mark),
        };
        (name.to_string(), contents)
    };
    let mut parts = vec![vec!["FILLER".to_string()]];
    for (name, percent) in
        [("STBAR", 50), ("DEHACKED", 60), ("FLOOR4_8", if is_free { 20 } else { 0 })]
    {
        parts.extend(copies.chance(percent).then(|| vec![name.into()]));
    }
    for _ in 0..copies.rng.u8(..3) {
        let spellings = [["FF_START", "F_END"], ["F_START", "F_END"], ["FF_START", "FF_END"]];
        let [start, end] =
            spellings[if loading == Loading::Original { 0 } else { copies.rng.usize(..3) }];
        let flat = if copies.chance(70) { "FLOOR4_8" } else { "OTHER" };
        let stray = (is_free && copies.chance(20)).then_some("STBAR");
        parts.push([start, flat].into_iter().chain(stray).chain([end]).map(String::from).collect());
    }
    if loading != Loading::Original && copies.chance(70) {
        let sides =
            ["0", "12345678", "1", "3", "15"][copies.rng.usize(..if is_free { 5 } else { 2 })];
        let sprites = sides.chars().map(|side| format!("COLUA{side}"));
        let prefix = if copies.chance(50) { "S" } else { "SS" };
        parts.push(
            [format!("{prefix}_START")]
                .into_iter()
                .chain(sprites)
                .chain([format!("{prefix}_END")])
                .collect(),
        );
    }
    copies.rng.shuffle(&mut parts);
    parts.concat().iter().map(|name| lump(copies, name)).collect()
}

/// The number of the one colour at all these points of a BMP, given in thousandths of its size.
fn colour_at(frame: &[u8], xs: &[usize], ys: &[usize]) -> Option<usize> {
    let word = |at: usize| u32::from_le_bytes(frame[at..at + 4].try_into().unwrap()) as usize;
    let (start, width, height, depth) = (word(10), word(18), word(22), usize::from(frame[28]) / 8);
    let colour = |x: usize, y: usize| {
        let row = height - 1 - y * height / 1000;
        let at = start + row * (width * depth).next_multiple_of(4) + x * width / 1000 * depth;
        let [blue, green, red] = [0, 1, 2].map(|channel| usize::from(frame[at + channel] >> 4));
        (blue == 8).then_some(green * 16 + red)
    };
    let first = colour(xs[0], ys[0]);
    first.filter(|_| xs.iter().all(|x| ys.iter().all(|y| colour(*x, *y) == first)))
}

fn last_frame(scratch: &Scratch) -> Option<Vec<u8>> {
    let files =
        scratch.files("").into_iter().rev().filter(|(name, _)| name.starts_with("SDL_window"));
    files.map(|(_, frame)| frame).find(|frame| colour_at(frame, &[500], &[500]).is_some())
}

/// `command` has `{}` for the mods.
fn compare(engine: &str, loading: Loading, command: &str, config: &str, start: Launch) {
    let mut tally = Tally::default();
    for seed in 0..GAMES {
        let (scratch, mut copies, mut launch) = (Scratch::new(), Copies::new(seed), start.clone());
        let mods: Vec<String> =
            (0..copies.rng.u8(1..4)).map(|number| format!("m{number}.wad")).collect();
        for name in &mods {
            let path = scratch.write(name, wad(&pwad(&mut copies, loading))).path(name);
            launch = match loading {
                Loading::Merged => launch.set("merge", path).unwrap(),
                _ => launch.with_mod(path),
            };
        }
        let side = copies.rng.i16(1..=8);
        let demo = [&[109, 2, 1, 29, 0, 0, 0, 0, 0, 1, 0, 0, 0][..], &[0; 16], &[0x80]].concat();
        scratch.write("room.wad", wad(&room(side))).write("look.lmp", demo).write("deh.log", "");
        scratch
            .write("a.cfg", format!("screenblocks 10\nshow_messages 0\nshow_endoom 0\n{config}"));
        scratch.write("b.cfg", format!("show_endoom 0\n{config}"));
        let command = command.replace("{}", &mods.join(" "));
        let config = scratch.path("a.cfg");
        let rest = format!("-iwad {IWAD} -nosound -config {} -timedemo look.lmp", config.display());
        let log = run_engine(&scratch, &format!("stdbuf -oL {command} {rest}"));
        let frame = last_frame(&scratch).unwrap_or_else(|| panic!("seed {seed}: no frame\n{log}"));
        let game = Game::open(IWAD, &launch).unwrap();
        for (request, xs, ys) in [
            ("STBAR".into(), &[7, 144, 322, 563, 735, 775][..], &[965, 980][..]),
            ("flats/FLOOR4_8".into(), &[225, 325, 425, 525, 625, 725], &[100, 120, 140]),
            (format!("sprites/COLUA{side}"), &[410, 440, 500, 560, 590], &[380, 450, 520]),
        ] {
            let found = game.which(&request);
            let copy = found.loaded().unwrap();
            let contents = copy.archive.read(copy.index).unwrap();
            let ours =
                (copy.source != "freedoom2.wad").then(|| usize::from(contents[contents.len() - 3]));
            assert_eq!(ours, colour_at(&frame, xs, ys), "seed {seed}: {request}: {}", found.reason);
            tally.answers += 1;
            tally.contested += usize::from(!found.hidden.is_empty());
        }
        let applied = game.which("DEHACKED").applied;
        let patches: Vec<u8> =
            applied.iter().flat_map(|it| it.archive.read(it.index).unwrap()).collect();
        let log = log + &String::from_utf8_lossy(&scratch.read("deh.log"));
        assert_eq!(
            marks(&String::from_utf8_lossy(&patches), "DEH_"),
            marks(&log, "DEH_"),
            "seed {seed}"
        );
        tally.answers += 1;
        tally.contested += usize::from(applied.len() > 1);
    }
    tally.finish(engine);
}

#[test]
#[ignore = "needs dsda-doom, freedoom, and the right to make a network namespace"]
fn which_agrees_with_dsda_doom() {
    let config = "videomode \"Software\"\nscreen_resolution \"320x240\"\nuse_fullscreen 0\n\
                  render_vsync 0\nrender_wipescreen 0\n";
    let command = "dsda-doom -dehout deh.log -file {} room.wad";
    compare("dsda-doom", Loading::Free, command, config, launch("dsda-doom"));
}

#[test]
#[ignore = "needs woof-doom, freedoom, and the right to make a network namespace"]
fn which_agrees_with_woof() {
    let config = "fullscreen 0\nwidescreen 0\nhires 0\nscreen_melt 0\nwindow_width 320\n\
                  window_height 240\nsmooth_scaling 0\nuse_vsync 0\ngamma2 9\n";
    compare(
        "woof",
        Loading::Free,
        "woof -nogui -dehout deh.log -file {} room.wad",
        config,
        launch("woof"),
    );
}

#[test]
#[ignore = "needs chocolate-doom, freedoom, and the right to make a network namespace"]
fn which_agrees_with_chocolate_doom() {
    let config = "fullscreen 0\nwindow_width 320\nwindow_height 240\nforce_software_renderer 1\nstartup_delay 0\n";
    for (loading, files) in [(Loading::Original, "-file {}"), (Loading::Merged, "-merge {} -file")]
    {
        let command = format!("chocolate-doom -nogui -extraconfig b.cfg -dehlump {files} room.wad");
        compare(
            "chocolate-doom",
            loading,
            &command,
            config,
            launch("chocolate-doom").set("dehlump", "").unwrap(),
        );
    }
}
