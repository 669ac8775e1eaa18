//! The mounted folder, the Python package and the Bevy plugin, each beside what it replaces.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use pakkit::Archive;

use crate::bench::{Bench, Trial, remove, repository, run, timed};
use crate::workloads;

/// Makes `real.pk3` with zip, so that no reader meets its own writer's output.
fn prepare_pk3(bench: &Bench) -> Result<()> {
    if !bench.path("real.pk3").exists() {
        workloads::prepare(bench, "real")?;
        run(&mut bench.line("(cd real) zip -qrD ../real.pk3 ."))?;
    }
    Ok(())
}

/// A trial whose program prints its own seconds, which leave out its start.
fn self_timed(mut command: Command) -> Trial<'static> {
    Box::new(move || {
        let output = command.stdout(Stdio::piped()).stderr(Stdio::inherit()).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    })
}

pub fn mount(bench: &mut Bench) -> Result<()> {
    prepare_pk3(bench)?;
    fs::create_dir_all(bench.path("view"))?;
    let (pack, view) = (Archive::open(bench.path("real.pk3"))?, bench.path("view"));
    let files: Vec<_> =
        pack.entries().iter().map(|entry| view.join(&*entry.name().to_text())).collect();
    // Each round mounts anew, so that the kernel has nothing cached.
    let trial = |line: &'static str| -> Trial {
        let (bench, files) = (&*bench, &files);
        Box::new(move || {
            let mut server = bench.line(line).stderr(Stdio::null()).spawn()?;
            while !files[0].exists() {
                ensure!(server.try_wait()?.is_none(), "{line} failed");
                std::thread::sleep(Duration::from_millis(5));
            }
            let seconds = timed(|| read_with_two_threads(files));
            run(&mut bench.line("fusermount3 -u view"))?;
            server.wait()?;
            seconds
        })
    };
    let times = bench.medians(vec![
        trial("pakkit mount real.pk3 view"),
        trial("fuse-zip -f -r real.pk3 view"),
    ])?;
    let job = "Read every file of a mounted PK3 with two readers, real";
    bench.time(job, times[0], "fuse-zip", times[1], Some(0.5));
    Ok(())
}

fn read_with_two_threads(files: &[impl AsRef<Path> + Sync]) -> Result<()> {
    let read_every_other =
        |first| files.iter().skip(first).step_by(2).try_for_each(|file| fs::read(file).map(drop));
    std::thread::scope(|scope| {
        let other = scope.spawn(|| read_every_other(1));
        Ok(read_every_other(0).and(other.join().expect("reading does not panic"))?)
    })
}

pub fn python(bench: &mut Bench) -> Result<()> {
    prepare_pk3(bench)?;
    let python = std::env::var_os("PAKKIT_PYTHON").unwrap_or("python3".into());
    let install = ["-m", "pip", "install", "--quiet", "--target", "site"];
    run(bench.command(&python).args(install).arg(repository().join("bindings/python")))?;
    let trial = |module: &str| {
        let mut command = bench.command(&python);
        command.arg(repository().join("bindings/python/examples/read_all.py"));
        command.args([module, "real.pk3"]).env("PYTHONPATH", "site");
        self_timed(command)
    };
    let times = bench.medians(vec![trial("pakkit"), trial("zipfile")])?;
    let job = "Python: open a PK3 and read every entry, real";
    bench.time(job, times[0], "zipfile", times[1], Some(0.5));
    Ok(())
}

pub fn bevy(bench: &mut Bench) -> Result<()> {
    let (folder, pack) = (bench.path("assets"), bench.path("assets.pkit"));
    workloads::generate(&folder, 10_000, 64..=4096, 1)?;
    run(&mut bench.line("pakkit create assets.pkit assets"))?;
    let trial = |arguments: &[&Path]| {
        let mut command = bench.command(env!("CARGO"));
        command.args(["run", "--release", "--quiet", "--example", "load_many", "--"]);
        command.args(arguments).current_dir(repository().join("bindings/bevy"));
        self_timed(command)
    };
    let times = bench.medians(vec![trial(&[&folder, &pack]), trial(&[&folder])])?;
    let job = "Bevy: load 10,000 small assets from a `.pkit`";
    bench.time(job, times[0], "Bevy's folder source", times[1], Some(0.7));
    [folder, pack].iter().for_each(|path| remove(path));
    Ok(())
}
