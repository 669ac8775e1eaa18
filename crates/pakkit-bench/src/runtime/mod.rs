//! What a game does at run time: mounting a pack, and finding and reading small files in it.

mod c_reader;

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use memmap2::Mmap;
use pakkit::mount::Mounts;
use pakkit::{Draft, Format, Job, Source};

use crate::bench::{Bench, Trial, remove, timed};
use c_reader::CReader;

const FILE_SIZE: usize = 256;
/// The size at which the targets are set.
const LARGE: usize = 100_000;

pub fn run(bench: &mut Bench) -> Result<()> {
    c_reader::build(bench)?;
    for (count, label) in [(1000, "1,000"), (10_000, "10,000"), (LARGE, "100,000")] {
        write_pack(&bench.path("assets.pak"), count)?;
        write_pack(&bench.path("assets.pkit"), count)?;
        against_physfs(bench, count, label)?;
        against_loose_files(bench, count, label)?;
    }
    at_a_million(bench)?;
    ["assets.pak", "assets.pkit", "million.pkit"].iter().for_each(|pack| remove(&bench.path(pack)));
    Ok(())
}

fn against_physfs(bench: &mut Bench, count: usize, label: &str) -> Result<()> {
    let reader = CReader::start(bench, &random_names(count, 10_000))?;
    let mount_ours = reader.trial("pakkit assets.pak");
    // At the largest size PhysicsFS takes too long to mount in every round.
    let mounts = match count {
        LARGE => [bench.medians(vec![mount_ours])?[0], reader.ask("physfs assets.pak")?].into(),
        _ => bench.medians(vec![mount_ours, reader.trial("physfs assets.pak")])?,
    };
    let job = format!("Open a PAK of {label} entries, ready for lookups");
    bench.time(job, mounts[0], "PhysicsFS", mounts[1], (count == LARGE).then_some(1e-3));

    for (mount, request, pack) in [
        ("pakkit assets.pak", "pakkit", "the same PAK"),
        ("pakkit assets.pkit", "pakkit", "`.pkit`"),
        ("mapped assets.pkit", "mapped", "mapped `.pkit`"),
    ] {
        reader.ask(mount)?;
        let reads = bench.medians(vec![reader.trial(request), reader.trial("physfs")])?;
        let job = format!("C API: open, read and close among {label}, {pack}");
        bench.time(job, reads[0], "PhysicsFS, PAK", reads[1], Some(1.0));
    }
    Ok(())
}

fn against_loose_files(bench: &mut Bench, count: usize, label: &str) -> Result<()> {
    let (folder, names) = (bench.path("loose"), random_names(count, LARGE));
    for name in (0..count).map(name) {
        fs::create_dir_all(folder.join(&name).parent().context("no folder")?)?;
        fs::write(folder.join(&name), contents(&name))?;
    }
    let paths: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
    let loose = each(&names, |at, buffer| Ok(File::open(&paths[at])?.read_exact(buffer)?));
    let path = bench.path("assets.pkit");
    let times =
        bench.medians(vec![through_pkit(&path, &names)?, through_mounts(&path, &names)?, loose])?;
    for (ours, how) in [(times[0], "`pkit` crate"), (times[1], "`Mounts::read` with its CRC")] {
        let job = format!("Find and read 256 bytes among {label}, mapped `.pkit`, {how}");
        bench.time(job, ours, "a loose file", times[2], (count == LARGE).then_some(1.0 / 16.0));
    }
    remove(&folder);
    Ok(())
}

fn at_a_million(bench: &mut Bench) -> Result<()> {
    const OPENS: u32 = 1000;
    let [million, thousand] = ["million.pkit", "assets.pkit"].map(|pack| bench.path(pack));
    write_pack(&million, 1_000_000)?;
    write_pack(&thousand, 1000)?;
    let open = |path: &Path| {
        let seconds = timed(|| (0..OPENS).try_for_each(|_| Ok(Mounts::new().mount(path)?)))?;
        Ok(seconds / f64::from(OPENS))
    };
    let (many, few) = (random_names(1_000_000, LARGE), random_names(1000, LARGE));
    let times = bench.medians(vec![
        Box::new(|| open(&million)),
        Box::new(|| open(&thousand)),
        through_mounts(&million, &many)?,
        through_mounts(&thousand, &few)?,
    ])?;
    bench.time(
        "Open a `.pkit` of 1,000,000 entries",
        times[0],
        "1,000 entries",
        times[1],
        Some(2.0),
    );
    let job =
        "Find and read 256 bytes among 1,000,000, mapped `.pkit`, `Mounts::read` with its CRC";
    bench.time(job, times[2], "1,000 entries", times[3], None);
    Ok(())
}

fn through_pkit<'a>(path: &Path, names: &'a [String]) -> Result<Trial<'a>> {
    let mapping = map(path)?;
    Ok(Box::new(move || {
        let pack = pkit::Pack::new(&mapping)?;
        each(names, |at, buffer| {
            buffer.copy_from_slice(pack.find(&names[at])?.context("no entry")?.stored_bytes());
            Ok(())
        })()
    }))
}

fn through_mounts<'a>(path: &Path, names: &'a [String]) -> Result<Trial<'a>> {
    let mut mounts = Mounts::new();
    mounts.mount_source("", Source::from_bytes(map(path)?), "mapped")?;
    Ok(each(names, move |at, buffer| {
        buffer.copy_from_slice(&mounts.read(&names[at])?);
        Ok(())
    }))
}

/// The mean time in which `read` fetches the file at each position of `names`.
fn each<'a>(
    names: &'a [String],
    read: impl Fn(usize, &mut [u8; FILE_SIZE]) -> Result<()> + 'a,
) -> Trial<'a> {
    Box::new(move || {
        let mut buffer = [0; FILE_SIZE];
        let seconds = timed(|| {
            names.iter().enumerate().try_for_each(|(at, name)| {
                read(at, &mut buffer)?;
                ensure!(
                    std::hint::black_box(&buffer).starts_with(name.as_bytes()),
                    "{name} is misread"
                );
                Ok(())
            })
        })?;
        Ok(seconds / names.len() as f64)
    })
}

#[allow(unsafe_code)]
fn map(path: &Path) -> Result<Mmap> {
    // SAFETY: the file lies in our own scratch folder, and is only ever replaced whole.
    Ok(unsafe { Mmap::map(&File::open(path)?) }?)
}

fn name(number: usize) -> String {
    format!("d{:04}/f{number:06}.bin", number / 100)
}

/// Each file begins with its name, so that no two are alike and every read can be checked.
fn contents(name: &str) -> String {
    format!("{name:FILE_SIZE$}")
}

fn random_names(among: usize, count: usize) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(|_| name(random.usize(..among))).collect()
}

fn write_pack(path: &Path, count: usize) -> Result<()> {
    let mut draft = Draft::new(Format::for_path(path)?);
    draft.set_compression("store")?;
    (0..count).map(name).for_each(|name| draft.add(&*name, Source::from_bytes(contents(&name))));
    draft.plan().allow_overwrite(true).save_as(path, &Job::new())?;
    Ok(())
}
