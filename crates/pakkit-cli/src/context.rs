//! What every command works with: the global flags, standard output and the progress bar.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use indicatif::{ProgressBar, ProgressStyle};
use pakkit::{FolderOptions, Job, Limits, Opener};
use serde::Serialize;

use crate::units;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalFlags {
    /// Print one JSON document instead of text
    #[arg(long, global = true)]
    json: bool,
    /// Use at most N threads; the output does not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<usize>,
    /// Follow links that lead out of a folder that is read
    #[arg(long, global = true)]
    follow_links: bool,
    /// Refuse an archive with more entries
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().max_entries)]
    max_entries: u64,
    /// Refuse archives that are nested deeper
    #[arg(long, global = true, value_name = "N", default_value_t = Limits::default().max_depth)]
    max_depth: u32,
    /// Refuse to decode more bytes in one command [default: 256G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::parse_size)]
    max_decoded_size: Option<u64>,
}

pub struct Context {
    pub json: bool,
    /// Standard output. Text from a file must go through `Name`'s `Display` or `printable`.
    pub out: BufWriter<Silenceable>,
    pub limits: Limits,
    has_colour: bool,
    follows_links: bool,
    threads: usize,
}

impl Context {
    pub fn new(flags: GlobalFlags) -> Self {
        let mut limits = Limits::default();
        limits.max_entries = flags.max_entries;
        limits.max_depth = flags.max_depth;
        limits.max_decoded_size = flags.max_decoded_size.unwrap_or(limits.max_decoded_size);
        // Making the stream also turns on escape codes in a Windows console.
        let has_colour =
            matches!(AutoStream::auto(io::stdout()).current_choice(), ColorChoice::AlwaysAnsi);
        let out = BufWriter::with_capacity(256 << 10, Silenceable(Some(io::stdout())));
        Self {
            json: flags.json,
            out,
            limits,
            has_colour,
            follows_links: flags.follow_links,
            threads: flags.threads.unwrap_or(0),
        }
    }

    /// `style` if standard output shows colour, and otherwise no style.
    pub fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    pub fn folders(&self) -> FolderOptions {
        FolderOptions::new().follow_links(self.follows_links).job(self.job())
    }

    pub fn opener(&self) -> Opener {
        Opener::new().limits(self.limits).folders(self.folders())
    }

    /// A job without a progress bar.
    pub fn job(&self) -> Job {
        Job::new().threads(self.threads)
    }

    /// Runs `work`, with a progress bar if it takes long and standard error is a terminal.
    pub fn with_progress<T>(&self, verb: &'static str, work: impl FnOnce(&Job) -> T) -> T {
        const PATIENCE: Duration = Duration::from_millis(300);
        if !io::stderr().is_terminal() {
            return work(&self.job());
        }
        let style =
            ProgressStyle::with_template("{prefix} [{wide_bar}] {bytes}/{total_bytes}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::no_length().with_style(style).with_prefix(verb);
        let (shared, start) = (bar.clone(), Instant::now());
        let result = work(&self.job().on_progress(move |done, total| {
            if start.elapsed() > PATIENCE {
                shared.update(|state| {
                    state.set_len(total);
                    state.set_pos(done);
                });
            }
        }));
        bar.finish_and_clear();
        result
    }

    pub fn print_json(&mut self, document: &impl Serialize) -> io::Result<()> {
        let mut serializer = serde_json::Serializer::with_formatter(&mut self.out, TerminalSafe);
        document.serialize(&mut serializer)?;
        writeln!(self.out)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Standard output, until its reader has seen enough. The work goes on to its true status.
pub struct Silenceable(Option<Stdout>);

impl Silenceable {
    fn attempt<T>(
        &mut self,
        silently: T,
        act: impl FnOnce(&mut Stdout) -> io::Result<T>,
    ) -> io::Result<T> {
        match self.0.as_mut().map(act) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.0 = None,
            Some(outcome) => return outcome,
            None => {}
        }
        Ok(silently)
    }
}

impl Write for Silenceable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), Stdout::flush)
    }
}

/// JSON allows DEL and the C1 controls in strings, but a terminal would obey them.
struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if pakkit::printable(text) == text {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| match c.to_string() {
            plain if pakkit::printable(&plain) == plain => out.write_all(plain.as_bytes()),
            _ => write!(out, "\\u{:04x}", u32::from(c)),
        })
    }

    fn write_raw_fragment<W: ?Sized + Write>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        // Line breaks and tabs can only be layout here, since JSON strings escape them.
        json.split(['\n', '\r', '\t']).try_for_each(|part| self.write_string_fragment(out, part))
    }
}
