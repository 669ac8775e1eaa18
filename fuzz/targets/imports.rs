//! The files that `import` converts, for every game.
#![no_main]

use pakkit::assets::{Assets, Import, ImportOptions, Target};
use pakkit::{Draft, Format, Source};
use pakkit_fuzz::{holding, job, named};

/// A picture of 16 by 16 grey pixels, as a frame for a `frames.json` to describe.
const TGA_HEADER: [u8; 18] = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 0, 8, 0];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((head, bytes)) = named(input) else { return };
    let head = String::from_utf8_lossy(head);
    let [target, format, name] = head.splitn(3, ' ').collect::<Vec<_>>()[..] else { return };
    let (Ok(target), Ok(format)) = (Target::by_id(target), Format::by_id(format)) else { return };
    let palette: Vec<u8> = (0..768_u32).map(|at| (at * 37 / 5) as u8).collect();
    let game = holding(&[
        (b"PLAYPAL", &palette),
        (b"gfx/palette.lmp", &palette),
        (b"PNAMES", &[0; 4]),
        (b"TEXTURE1", &[0; 4]),
    ]);
    let mut import = Import::new(ImportOptions::new().target(target).dither(bytes.len() % 2 == 1));
    import.add(name, Source::from_bytes(bytes.to_vec()));
    if let Some(folder) = name.strip_suffix("frames.json") {
        let frame = Source::from_bytes([&TGA_HEADER[..], &[9; 256]].concat());
        (0..3).for_each(|number| import.add(format!("{folder}{number}.tga"), frame.clone()));
    }
    if let Ok(imported) = import.convert(&Assets::new(&game), Some(format), &job()) {
        let mut draft = Draft::new(format);
        imported.apply(&mut draft);
        draft.plan();
    }
});
