//! The folders that get packed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use pakkit::{Archive, Extraction, Job};

use crate::bench::Bench;

/// Makes the folder `real`, `doom` or `small` in the scratch folder, unless it is there.
pub fn prepare(bench: &Bench, workload: &str) -> Result<()> {
    let folder = bench.path(workload);
    match workload {
        _ if folder.exists() => Ok(()),
        "real" => real(&folder),
        "doom" => doom(&folder),
        _ => generate(&folder, 100_000, 64..=4096, 1),
    }
}

/// The contents of OpenArena's PK3s, with the one name that is too long for a PAK shortened.
fn real(folder: &Path) -> Result<()> {
    const PACKAGES: [&str; 3] = ["openarena-data", "openarena-081-textures", "openarena-081-misc"];
    let listing = std::process::Command::new("dpkg").arg("-L").args(PACKAGES).output()?;
    let listing = String::from_utf8(listing.stdout)?;
    let packs: Vec<&str> =
        listing.lines().filter(|line| line.contains("baseoa") && line.ends_with(".pk3")).collect();
    packs.first().with_context(|| format!("install {}", PACKAGES.join(", ")))?;
    for pack in packs {
        let archive = Archive::open(pack)?;
        let all: Vec<usize> = (0..archive.entries().len()).collect();
        Extraction::of(&archive, &all)?.allow_overwrite(true).write(folder, &Job::new())?;
    }
    for entry in
        Archive::open(folder)?.entries().iter().filter(|entry| entry.name().as_bytes().len() > 55)
    {
        let name = entry.name().to_text();
        fs::rename(folder.join(&*name), folder.join(&name[..55]))?;
    }
    Ok(())
}

/// The lumps of both Freedoom games.
fn doom(folder: &Path) -> Result<()> {
    for game in ["freedoom1", "freedoom2"] {
        let archive = Archive::open(format!("/usr/share/games/doom/{game}.wad"))?;
        Extraction::of_all(&archive).write(folder.join(game), &Job::new())?;
    }
    Ok(())
}

/// `count` files of random bytes, a hundred to a folder. The same seed gives the same files.
pub fn generate(
    folder: &Path,
    count: usize,
    sizes: std::ops::RangeInclusive<usize>,
    seed: u64,
) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; *sizes.end()];
    for number in 0..count {
        let subfolder = folder.join(format!("d{:04}", number / 100));
        if number % 100 == 0 {
            fs::create_dir_all(&subfolder)?;
        }
        let contents = &mut bytes[..random.usize(sizes.clone())];
        random.fill(contents);
        fs::write(subfolder.join(format!("f{number:06}.bin")), contents)?;
    }
    Ok(())
}

/// Quake maps that hold only entities, each with ten sounds of its own.
pub fn generate_maps(folder: &Path, count: usize) -> Result<()> {
    const HEADER_LEN: u32 = 124;
    fs::create_dir_all(folder.join("maps"))?;
    for map in 0..count {
        fs::create_dir_all(folder.join(format!("sound/{map}")))?;
        let mut entities = String::from(r#"{ "classname" "worldspawn" }"#);
        for sound in 0..10 {
            fs::write(folder.join(format!("sound/{map}/{sound}.wav")), "RIFF")?;
            entities += &format!(r#"{{ "classname" "ambient" "noise" "{map}/{sound}.wav" }}"#);
        }
        let mut header = vec![29, HEADER_LEN, u32::try_from(entities.len())?];
        header.extend([HEADER_LEN, 0].repeat(14));
        let bytes = header.into_iter().flat_map(u32::to_le_bytes).chain(entities.bytes());
        fs::write(folder.join(format!("maps/m{map}.bsp")), Vec::from_iter(bytes))?;
    }
    Ok(())
}

/// TGA files of 32 by 32 random pixels.
pub fn generate_textures(folder: &Path, count: usize) -> Result<()> {
    const HEADER: [u8; 18] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 32, 0, 24, 0];
    let (mut random, mut pixels) = (fastrand::Rng::with_seed(1), [0; 32 * 32 * 3]);
    fs::create_dir_all(folder)?;
    for number in 0..count {
        random.fill(&mut pixels);
        fs::write(folder.join(format!("t{number}.tga")), [&HEADER[..], &pixels].concat())?;
    }
    Ok(())
}
