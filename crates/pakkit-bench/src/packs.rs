//! Creating, listing, verifying, extracting and appending, beside the usual archivers.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::bench::{Bench, Row, Trial, Unit, pakkit, remove, repository, run};
use crate::workloads;

const MEMORY_TARGET: f64 = 48e6;

/// Who does the job, and how. `pakkit` and `peer` stand for our command and the Python peers.
type Contender<'a> = (&'a str, String);

impl Bench {
    /// A command line without quoting. `(cd FOLDER)` at its start changes folder first.
    pub fn line(&self, line: &str) -> Command {
        let (folder, line) =
            line.strip_prefix("(cd ").and_then(|rest| rest.split_once(") ")).unwrap_or((".", line));
        let mut words = line.split(' ');
        let mut command = match words.next().unwrap_or_default() {
            "pakkit" => self.command(pakkit()),
            "peer" => {
                let mut python =
                    self.command(std::env::var("PAKKIT_PYTHON").unwrap_or("python3".into()));
                python.arg(repository().join("crates/pakkit-bench/peers.py"));
                python
            }
            program => self.command(program),
        };
        command.args(words).current_dir(self.path(folder));
        command
    }

    /// Empties the folder `out`, and readies memory for a run that needs `bytes` of it.
    pub fn make_room(&self, bytes: usize) -> Result<()> {
        remove(&self.path("out"));
        // A virtual machine hands free pages back to its host, and the run that next needs them
        // would pay several times its own cost to get them again.
        drop(std::hint::black_box(vec![1u8; bytes]));
        Ok(fs::create_dir(self.path("out"))?)
    }

    /// A trial that runs `line` with an empty folder `out` at hand.
    pub fn trial<'a>(&'a self, line: &'a str) -> Trial<'a> {
        Box::new(move || {
            self.make_room(600 << 20)?;
            run(&mut self.line(line))
        })
    }

    /// Times our command against its peers. The target applies to the first of them.
    pub fn race(
        &mut self,
        job: &str,
        ours: &str,
        peers: &[Contender],
        target: Option<f64>,
    ) -> Result<()> {
        let lines = [ours].into_iter().chain(peers.iter().map(|(_, line)| line.as_str()));
        let times = self.medians(lines.map(|line| self.trial(line)).collect())?;
        for (number, ((peer, _), theirs)) in peers.iter().zip(&times[1..]).enumerate() {
            self.time(job, times[0], *peer, *theirs, target.filter(|_| number == 0));
        }
        Ok(())
    }

    /// The seconds and the peak resident bytes of one run, which may exit with 0 or 1.
    pub fn time_and_memory(&self, line: &str) -> Result<(f64, f64)> {
        let inner = self.line(line);
        let mut command = self.command("time");
        command
            .args(["--quiet", "--format=%M", "--output=memory"])
            .arg(inner.get_program())
            .args(inner.get_args());
        let seconds = crate::bench::timed(|| {
            let output = command.output()?;
            ensure!(
                matches!(output.status.code(), Some(0 | 1)),
                "{line}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            Ok(())
        })?;
        Ok((seconds, fs::read_to_string(self.path("memory"))?.trim().parse::<f64>()? * 1024.0))
    }

    pub fn memory(&mut self, job: String, line: &str) -> Result<()> {
        self.make_room(0)?;
        let (_, ours) = self.time_and_memory(line)?;
        self.record(Row {
            job,
            ours,
            against: "the target".into(),
            theirs: MEMORY_TARGET,
            target: Some(1.0),
            unit: Unit::Bytes,
        });
        Ok(())
    }
}

pub fn stored(bench: &mut Bench) -> Result<()> {
    for (name, [extract, create, verify]) in
        [("real", [0.46, 0.56, 1.2]), ("small", [0.60, 0.55, 1.5])]
    {
        workloads::prepare(bench, name)?;
        let make = [
            "pakkit create in.pak {}",
            "pakkit create in.zip {} --store",
            "pakkit create in.vpk {}",
            "pakkit create in1.vpk {} --set vpk.version=1",
            "tar cf in.tar -C {} .",
        ];
        make.iter()
            .try_for_each(|line| run(&mut bench.line(&line.replace("{}", name))).map(drop))?;
        let peers = |lines: &[(&'static str, &str)]| -> Vec<Contender> {
            lines.iter().map(|(peer, line)| (*peer, line.replace("{}", name))).collect()
        };

        let (job, ours) =
            (format!("Create a PAK, {name}"), format!("pakkit create out/x.pak {name}"));
        let others = [
            ("GNU tar", "tar cf out/x.tar -C {} ."),
            ("bsdtar", "bsdtar cf out/x.tar -C {} ."),
            ("zip -0", "(cd {}) zip -0qr ../out/x.zip ."),
            ("7-Zip", "(cd {}) 7z a -tzip -mx0 ../out/x.zip ."),
            ("sourcepp", "peer sourcepp-create out/x.pak {}"),
        ];
        bench.race(&job, &ours, &peers(&others), Some(create))?;
        bench.memory(format!("Peak memory, create, {name}"), &ours)?;
        // vpk cannot pack the real files, since some have no extension.
        if name == "small" {
            let others = peers(&[("vpk", "peer vpk-create out/x.vpk {}")]);
            bench.race("Create a VPK, small", "pakkit create out/x.vpk small", &others, None)?;
        }

        let others = [
            ("GNU tar", "tar xf in.tar -C out"),
            ("bsdtar", "bsdtar xf in.tar -C out"),
            ("unzip", "unzip -q in.zip -d out"),
            ("7-Zip", "7z x -oout in.zip"),
            ("sourcepp", "peer sourcepp-extract in.pak out"),
        ];
        bench.race(
            &format!("Extract a PAK, {name}"),
            "pakkit extract in.pak -o out",
            &peers(&others),
            Some(extract),
        )?;
        bench.memory(format!("Peak memory, extract, {name}"), "pakkit extract in.pak -o out")?;
        bench.race(
            &format!("Extract a VPK, {name}"),
            "pakkit extract in.vpk -o out",
            &peers(&[("vpk", "peer vpk-extract in.vpk out")]),
            None,
        )?;

        if name == "small" {
            let others = [
                ("GNU tar", "tar tf in.tar"),
                ("bsdtar", "bsdtar tf in.tar"),
                ("unzip", "unzip -Z1 in.zip"),
                ("7-Zip", "7z l in.zip"),
            ];
            bench.race("List a PAK, small", "pakkit list in.pak", &peers(&others), Some(0.06))?;
        }
        let others =
            [("cat", "cat in.zip"), ("unzip", "unzip -tq in.zip"), ("7-Zip", "7z t in.zip")];
        bench.race(
            &format!("Verify a stored ZIP, {name}"),
            "pakkit verify in.zip",
            &peers(&others),
            Some(verify),
        )?;
        bench.race(
            &format!("Verify a VPK 1, {name}"),
            "pakkit verify in1.vpk",
            &peers(&[("cat", "cat in1.vpk")]),
            Some(verify),
        )?;
        // The MD5 of the whole file cannot be shared among threads.
        let others = [("md5sum", "md5sum in.vpk"), ("vpk", "peer vpk-verify in.vpk")];
        bench.race(
            &format!("Verify a VPK 2, {name}"),
            "pakkit verify in.vpk",
            &peers(&others),
            None,
        )?;
        ["in.pak", "in.zip", "in.vpk", "in1.vpk", "in.tar"]
            .iter()
            .for_each(|file| remove(&bench.path(file)));
    }
    Ok(())
}

pub fn start(bench: &mut Bench) -> Result<()> {
    const RUNS: u32 = 100;
    fs::copy(repository().join("sample/id1/pak0.pak"), bench.path("small.pak"))?;
    let trials = ["pakkit identify small.pak", "tar --version"].map(|line| -> Trial {
        let mut command = bench.line(line);
        Box::new(move || {
            Ok((0..RUNS).map(|_| run(&mut command)).sum::<Result<f64>>()? / f64::from(RUNS))
        })
    });
    let times = bench.medians(trials.into())?;
    bench.time(
        "Start, and `identify` a small PAK",
        times[0],
        "`tar --version`",
        times[1],
        Some(1.3),
    );
    Ok(())
}

pub fn deflated(bench: &mut Bench) -> Result<()> {
    ["real", "doom"].into_iter().try_for_each(|name| deflate_and_inflate(bench, name))
}

fn deflate_and_inflate(bench: &mut Bench, name: &str) -> Result<()> {
    workloads::prepare(bench, name)?;
    run(&mut bench.line(&format!("(cd {name}) zip -6qr ../theirs.zip .")))?;
    run(&mut bench.line(&format!("pakkit create ours.zip {name}")))?;
    let peers = |lines: [(&'static str, &str); 3]| {
        lines.map(|(peer, line)| (peer, line.replace("{}", name)))
    };
    let others = [
        ("zip -6", "(cd {}) zip -6qr ../out/x.zip ."),
        ("bsdtar", "bsdtar -acf out/x.zip -C {} ."),
        ("7-Zip", "(cd {}) 7z a -tzip -mx3 ../out/x.zip ."),
    ];
    bench.race(
        &format!("Create a deflated ZIP, {name}"),
        &format!("pakkit create out/x.zip {name}"),
        &peers(others),
        Some(0.15),
    )?;
    let size = |file| Ok::<_, anyhow::Error>(fs::metadata(bench.path(file))?.len() as f64);
    let (ours, theirs) = (size("ours.zip")?, size("theirs.zip")?);
    bench.record(Row {
        job: "Size of that ZIP".into(),
        ours,
        against: "zip -6".into(),
        theirs,
        target: Some(1.02),
        unit: Unit::Bytes,
    });
    let others = [
        ("unzip", "unzip -q theirs.zip -d out"),
        ("bsdtar", "bsdtar xf theirs.zip -C out"),
        ("7-Zip", "7z x -oout theirs.zip"),
    ];
    bench.race(
        &format!("Extract a deflated ZIP, {name}"),
        "pakkit extract theirs.zip -o out",
        &peers(others),
        (name == "real").then_some(0.22),
    )?;
    ["ours.zip", "theirs.zip"].iter().for_each(|file| remove(&bench.path(file)));
    Ok(())
}

/// This one runs on the disk that holds the repository, since the syncs are the point.
pub fn append(bench: &mut Bench) -> Result<()> {
    let disk = tempfile::tempdir_in(repository().join("target"))?;
    workloads::generate(&bench.path("gigabyte"), 10_000, 100_000..=100_000, 1)?;
    fs::write(bench.path("new.bin"), vec![7; 100_000])?;
    let pack = disk.path().join("big.pak");
    run(bench.line("pakkit create").arg(&pack).arg("gigabyte"))?;
    remove(&bench.path("gigabyte"));
    let replace = |flags: &'static [&'static str]| -> Trial {
        let (bench, pack) = (&*bench, &pack);
        Box::new(move || {
            run(&mut bench.line("sync"))?;
            run(bench
                .line("pakkit add")
                .arg(pack)
                .args(["new.bin", "--as", "d0050/f005000.bin"])
                .args(flags))
        })
    };
    let times = bench.medians(vec![replace(&[]), replace(&["--append"])])?;
    bench.time(
        "Replace one file in 1 GB with `--append`, on disk",
        times[1],
        "our full rewrite",
        times[0],
        Some(0.01),
    );
    Ok(())
}
