//! Building and driving the C program that times PhysicsFS beside our C API.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::bench::{Bench, Trial, repository, run};

pub fn build(bench: &Bench) -> Result<()> {
    let installer = repository().join("crates/pakkit-c/install.sh");
    run(Command::new(installer).arg(bench.path("prefix")).stdout(Stdio::null()))?;
    std::fs::write(bench.path("reader.c"), include_str!("reader.c"))?;
    let flags = "-O2 -Iprefix/include reader.c -Lprefix/lib -lpakkit_c -lphysfs -o reader";
    run(bench.command("cc").args(flags.split(' '))).context("install libphysfs-dev").map(drop)
}

pub struct CReader(RefCell<Child>);

impl CReader {
    pub fn start(bench: &Bench, names: &[String]) -> Result<Self> {
        std::fs::write(bench.path("names"), names.join("\n"))?;
        let mut command = bench.command(bench.path("reader"));
        command.arg("names").env("LD_LIBRARY_PATH", bench.path("prefix/lib"));
        Ok(Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?.into()))
    }

    /// The seconds that a request takes. reader.c lists the requests.
    pub fn ask(&self, request: &str) -> Result<f64> {
        let (mut child, mut answer) = (self.0.borrow_mut(), String::new());
        writeln!(child.stdin.as_mut().context("no input")?, "{request}")?;
        BufReader::new(child.stdout.as_mut().context("no output")?).read_line(&mut answer)?;
        answer.trim().parse().with_context(|| format!("the C reader failed at `{request}`"))
    }

    pub fn trial<'a>(&'a self, request: &'a str) -> Trial<'a> {
        Box::new(move || self.ask(request))
    }
}

impl Drop for CReader {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.get_mut().wait();
    }
}
