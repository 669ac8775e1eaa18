//! Builds the sample game: `cargo run --example sample_game -- sample`.
//!
//! It is laid out like Quake, with a mod and the mistakes that modders make. Every picture and
//! sound is computed in `art.rs`.

mod art;

use std::error::Error;
use std::path::Path;

use pakkit::{Draft, Format, Job, Source};

use art::Ramp::{Blue, Brown, Fire, Gold, Green, Grey, Red, Violet};

type Files = Vec<(&'static str, Vec<u8>)>;

fn draft(format: &str, files: Files) -> pakkit::Result<Draft> {
    let mut draft = Draft::new(Format::by_id(format)?);
    files.into_iter().for_each(|(name, contents)| draft.add(name, Source::from_bytes(contents)));
    Ok(draft)
}

fn save_pak(path: &Path, draft: Draft) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    draft.plan().allow_overwrite(true).save_as(path, &Job::new())?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = std::env::args_os().nth(1).ok_or("name the folder to write to")?;
    let root = Path::new(&root);
    let textures = vec![
        ("brick", art::texture("brick", art::bricks(Red))),
        ("moss", art::texture("moss", art::bricks(Green))),
        ("planks", art::texture("planks", art::planks(Brown))),
        ("*water", art::texture("*water", art::waves(Blue))),
    ];
    let base = vec![
        ("default.cfg", "// Keys\nbind w +forward\nbind s +back\nsv_gravity 800\n".into()),
        ("gfx/palette.lmp", art::palette()),
        ("gfx/brick.lmp", art::picture(art::bricks(Red))),
        ("gfx/cobble.lmp", art::picture(art::bricks(Grey))),
        ("gfx/emerald.lmp", art::picture(art::gem(Green))),
        ("gfx/lava.lmp", art::picture(art::waves(Fire))),
        ("gfx/orb.lmp", art::picture(art::orb(Blue))),
        ("gfx/planks.lmp", art::picture(art::planks(Brown))),
        ("gfx/potion.lmp", art::picture(art::potion(Red))),
        ("gfx/ruby.lmp", art::picture(art::gem(Red))),
        ("gfx/sun.lmp", art::picture(art::orb(Gold))),
        ("gfx/water.lmp", art::picture(art::waves(Blue))),
        (
            "maps/start.ent",
            "{\n\"classname\" \"worldspawn\"\n\"message\" \"The Cellar\"\n}\n".into(),
        ),
        ("progs/flame.spr", art::flame(Fire)),
        ("sound/jump.wav", art::chirp(220.0, 440.0)),
        ("sound/pickup.wav", art::chirp(660.0, 990.0)),
    ];
    let mut base = draft("quake-pak", base)?;
    base.add("textures.wad", draft("wad2", textures)?.plan().build(&Job::new())?);
    save_pak(&root.join("id1/pak0.pak"), base)?;

    let update = vec![
        ("sound/jump.wav", art::chirp(180.0, 520.0)),
        ("sound/pickup.wav", art::chirp(660.0, 990.0)),
    ];
    save_pak(&root.join("id1/pak1.pak"), draft("quake-pak", update)?)?;
    // There is no pak2.pak, so Quake never gets this far.
    save_pak(
        &root.join("id1/pak3.pak"),
        draft("quake-pak", vec![("gfx/sun.lmp", art::picture(art::orb(Fire)))])?,
    )?;

    let moonlit = vec![
        ("default.cfg", "bind w +forward\nbind s +back\nsv_gravity 400\n".into()),
        ("gfx/orb.lmp", art::picture(art::orb(Violet))),
        ("gfx/potion.lmp", art::picture(art::potion(Green))),
        ("progs/flame.spr", art::flame(Blue)),
    ];
    save_pak(&root.join("moonlit/pak0.pak"), draft("quake-pak", moonlit)?)?;
    // The modder's latest edit, which the pack beside it hides.
    std::fs::write(
        root.join("moonlit/default.cfg"),
        "bind w +forward\nbind s +back\nsv_gravity 130\n",
    )?;
    Ok(())
}
