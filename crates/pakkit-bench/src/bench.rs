//! Timing in interleaved rounds, and the rows that come of it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

/// One measurement. It returns its own figure, so that it can prepare and clean up untimed.
pub type Trial<'a> = Box<dyn FnMut() -> Result<f64> + 'a>;

pub struct Bench {
    scratch: tempfile::TempDir,
    rounds: usize,
    rows: Vec<Row>,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
}

pub struct Row {
    pub job: String,
    pub ours: f64,
    pub against: String,
    pub theirs: f64,
    /// The greatest ratio that meets the target.
    pub target: Option<f64>,
    pub unit: Unit,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The release build of the command, which lies beside this program.
pub fn pakkit() -> PathBuf {
    std::env::current_exe().unwrap_or_default().with_file_name("pakkit")
}

impl Bench {
    pub fn new(scratch: &Path, rounds: usize) -> Result<Self> {
        let build = ["build", "--release", "--quiet", "--package", "pakkit-cli"];
        ensure!(
            Command::new(env!("CARGO")).args(build).current_dir(repository()).status()?.success(),
            "the build failed"
        );
        Ok(Self {
            scratch: tempfile::tempdir_in(scratch)?,
            rounds: rounds.max(1),
            rows: Vec::new(),
        })
    }

    /// A path in the scratch folder.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.scratch.path().join(relative)
    }

    /// A command that runs in the scratch folder and prints nothing.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.scratch.path()).stdin(Stdio::null()).stdout(Stdio::null());
        command
    }

    /// Runs the trials in turn, round after round, and gives the median of each.
    pub fn medians(&self, mut trials: Vec<Trial>) -> Result<Vec<f64>> {
        let mut samples = vec![Vec::new(); trials.len()];
        for _ in 0..self.rounds {
            for (trial, samples) in trials.iter_mut().zip(&mut samples) {
                samples.push(trial()?);
            }
        }
        samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
        Ok(samples.iter().map(|samples| samples[samples.len() / 2]).collect())
    }

    /// Records a row of two times in seconds.
    pub fn time(
        &mut self,
        job: impl Into<String>,
        ours: f64,
        against: impl Into<String>,
        theirs: f64,
        target: Option<f64>,
    ) {
        self.record(Row {
            job: job.into(),
            ours,
            against: against.into(),
            theirs,
            target,
            unit: Unit::Seconds,
        });
    }

    pub fn record(&mut self, row: Row) {
        let target = row.target.map(|target| {
            format!(
                "{} {}",
                ratio(target),
                if row.ratio() <= target { "met" } else { "**missed**" }
            )
        });
        let [ours, theirs] = [row.ours, row.theirs].map(|figure| row.unit.show(figure));
        println!(
            "| {} | {ours} | {} | {theirs} | {} | {} |",
            row.job,
            row.against,
            ratio(row.ratio()),
            target.unwrap_or_default()
        );
        self.rows.push(row);
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

impl Row {
    pub fn ratio(&self) -> f64 {
        self.ours / self.theirs
    }
}

impl Unit {
    pub fn show(self, figure: f64) -> String {
        let (value, unit) = match self {
            Self::Bytes => (figure / 1e6, "MB"),
            Self::Seconds if figure >= 1.0 => (figure, "s"),
            Self::Seconds if figure >= 1e-3 => (figure * 1e3, "ms"),
            Self::Seconds if figure >= 1e-6 => (figure * 1e6, "µs"),
            Self::Seconds => (figure * 1e9, "ns"),
        };
        format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
    }
}

fn ratio(ratio: f64) -> String {
    if ratio <= 0.05 { format!("1/{:.0}", 1.0 / ratio) } else { format!("{ratio:.2}") }
}

/// The seconds that `work` takes.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    let result = work()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(std::hint::black_box(result));
    Ok(seconds)
}

/// The seconds that a command takes. It must succeed.
pub fn run(command: &mut Command) -> Result<f64> {
    timed(|| {
        let status = command
            .status()
            .with_context(|| format!("cannot run {command:?}; `.ci/install` installs the peers"))?;
        ensure!(status.success(), "{command:?} ended with {status}");
        Ok(())
    })
}

/// Removes a file or a folder, if it is there.
pub fn remove(path: &Path) {
    let _ = std::fs::remove_dir_all(path).or_else(|_| std::fs::remove_file(path));
}
