//! The flags and the report that all commands which write an archive share.

use std::io::Write;
use std::path::Path;

use pakkit::documents::DocumentFormat;
use pakkit::game::Finding;
use pakkit::{Archive, Draft, Format, Job, Notice, Plan, Saved, Severity};
use serde::Serialize;

use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::units;

#[derive(clap::Args)]
pub struct SaveFlags {
    /// Report what would happen, and write nothing
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Save even if something is dropped or changed on the way
    #[arg(long)]
    pub lossy: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How the archive is written")]
pub struct WriteFlags {
    /// store; deflate for ZIP; lz4 or zstd for .pkit
    #[arg(long, value_name = "METHOD")]
    compression: Option<String>,
    /// Short for --compression store
    #[arg(long, conflicts_with_all = ["compression", "level"])]
    store: bool,
    /// How hard to compress, from 1 upwards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    level: Option<u8>,
    /// Split a VPK into parts of about this size
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    part_size: Option<u64>,
    /// Start each entry of a .pkit at a multiple of this many bytes
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    align: Option<u64>,
    /// Set an attribute of the archive, such as wad.kind=IWAD, vpk.version=1 or trd.label=DEMO
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_assignment)]
    archive_attributes: Vec<(String, String)>,
}

#[derive(clap::Args)]
pub struct NewFileFlags {
    /// The format to write [default: by the extension]
    #[arg(long, value_name = "ID", value_parser = parse_format)]
    pub format: Option<OutputFormat>,
    /// Replace the output if it exists
    #[arg(long, short)]
    pub force: bool,
    #[command(flatten)]
    pub save: SaveFlags,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Clone, Copy)]
pub enum OutputFormat {
    Pack(Format),
    Document(DocumentFormat),
}

fn parse_format(id: &str) -> Result<OutputFormat, String> {
    if let Some(format) = DocumentFormat::by_id(id) {
        return Ok(OutputFormat::Document(format));
    }
    Format::by_id(id).map(OutputFormat::Pack).map_err(|error| {
        let ids: Vec<&str> = DocumentFormat::all().map(DocumentFormat::id).collect();
        format!("{error}; or for levels and saves {}, json", ids.join(", "))
    })
}

pub fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.trim().to_ascii_lowercase(), value.into()))
        .ok_or("write it as KEY=VALUE")
}

impl WriteFlags {
    pub fn apply(&self, draft: &mut Draft) -> pakkit::Result<()> {
        if let Some(method) = self.compression.as_deref().or(self.store.then_some("store")) {
            draft.set_compression(method)?;
        }
        self.level.into_iter().for_each(|level| draft.set_level(level));
        for (key, size) in [("vpk.part_size", self.part_size), ("pkit.alignment", self.align)] {
            size.into_iter().try_for_each(|size| draft.set_attribute(key, &size.to_string()))?;
        }
        self.archive_attributes.iter().try_for_each(|(key, value)| draft.set_attribute(key, value))
    }
}

impl NewFileFlags {
    /// Drafts a copy of `source`, or of the entries at the `chosen` positions, for a file at `path`.
    pub fn draft_copy(
        &self,
        source: Archive,
        chosen: Option<&[usize]>,
        path: &Path,
    ) -> Result<Draft, Failure> {
        let format = match self.format {
            Some(OutputFormat::Pack(format)) => format,
            Some(OutputFormat::Document(format)) => {
                let (label, title) = (source.label(), format.title());
                return Err(
                    format!("{label}: {title} cannot hold entries; choose a pack format").into()
                );
            }
            None => Format::for_copy_of(&source, path)?,
        };
        if self.format.is_none() && Format::for_path(path)? != format {
            output::note(format_args!(
                "writing {} ({}), to suit {}; --format chooses another",
                format.title(),
                format.id(),
                source.label()
            ));
        }
        let mut draft = match chosen {
            Some(positions) => Draft::copy_of_some(source, format, positions)?,
            None => Draft::copy_of(source, format),
        };
        self.write.apply(&mut draft)?;
        Ok(draft)
    }

    pub fn save(&self, context: &mut Context, plan: Plan, path: &Path) -> Outcome {
        self.save.carry_out(context, plan.allow_overwrite(self.force), Destination::NewFile(path))
    }
}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    NewFile(&'a Path),
    /// The archive that was opened.
    Original,
    EndOfOriginal,
}

#[derive(Serialize)]
struct Report<'a> {
    path: &'a str,
    format: Option<&'static str>,
    entries: usize,
    written: bool,
    #[serde(flatten)]
    saved: Option<&'a Saved>,
    notices: &'a [Notice],
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'a [Finding]>,
}

impl SaveFlags {
    /// Shows a plan's notices, saves it unless this is a dry run, and reports.
    pub fn carry_out(
        &self,
        context: &mut Context,
        plan: Plan,
        destination: Destination,
    ) -> Outcome {
        self.carry_out_with_findings(context, plan, destination, None)
    }

    /// Like [`carry_out`](Self::carry_out), with what linting the plan has found in the JSON.
    pub fn carry_out_with_findings(
        &self,
        context: &mut Context,
        plan: Plan,
        destination: Destination,
        findings: Option<&[Finding]>,
    ) -> Outcome {
        let plan = plan.allow_loss(self.lossy);
        let archive = plan.preview();
        let label = match destination {
            Destination::NewFile(path) => output::shown(path),
            _ => pakkit::printable(archive.label()).into_owned(),
        };
        let outcome = match show_notices(plan.notices(), plan.check().is_ok(), &label) {
            Err(refusal) => Err(refusal),
            Ok(()) if self.dry_run => {
                let rehearse = |job: &Job| destination.rehearse(&plan, job);
                context.with_progress("Checking", rehearse).map(|()| None).map_err(Failure::from)
            }
            Ok(()) => context
                .with_progress("Writing", |job| destination.save(&plan, job))
                .map(Some)
                .map_err(Failure::from),
        };
        let (format, entries) = (archive.format(), archive.entries().len());
        if context.json {
            let saved = outcome.as_ref().ok().and_then(Option::as_ref);
            context.print_json(&Report {
                path: &label,
                format: format.map(Format::id),
                entries,
                written: saved.is_some(),
                saved,
                notices: plan.notices(),
                findings,
            })?;
            return outcome.map(|_| Status::Done);
        }
        let what =
            format!("{label} ({}): {}", format.map_or("", Format::id), units::entries(entries));
        match (outcome?, destination) {
            (None, _) => writeln!(
                context.out,
                "Would write {what}, {} of contents",
                units::size(archive.total_size())
            )?,
            (Some(saved), Destination::EndOfOriginal) => {
                let (size, dead) = (units::size(saved.size), units::size(saved.dead_space));
                writeln!(
                    context.out,
                    "Appended to {what}, {size}, of which {dead} is dead space that a save without --append removes"
                )?;
            }
            (Some(saved), _) => writeln!(context.out, "Wrote {what}, {}", units::size(saved.size))?,
        }
        Ok(Status::Done)
    }
}

/// Prints notices, and fails unless they allow a save.
pub fn show_notices(notices: &[Notice], may_save: bool, label: &str) -> Result<(), Failure> {
    let of = |severity| notices.iter().filter(move |notice| notice.severity == severity);
    output::warnings(of(Severity::Warning));
    of(Severity::Loss).for_each(|loss| output::message(output::CAUTION, "loss", loss));
    match output::errors(of(Severity::Violation)) {
        _ if may_save => Ok(()),
        Status::Done => {
            Err(format!("{label}: nothing was written; pass --lossy to accept the losses above")
                .into())
        }
        _ => Err(format!("{label}: nothing was written; mend the errors above").into()),
    }
}

impl Destination<'_> {
    fn save(self, plan: &Plan, job: &Job) -> pakkit::Result<Saved> {
        match self {
            Self::NewFile(path) => plan.save_as(path, job),
            Self::Original => plan.save(job),
            Self::EndOfOriginal => plan.append(job),
        }
    }

    fn rehearse(self, plan: &Plan, job: &Job) -> pakkit::Result<()> {
        match self {
            Self::NewFile(path) => plan.rehearse(Some(path), job),
            Self::Original => plan.rehearse(None, job),
            Self::EndOfOriginal => plan.check_append(),
        }
    }
}
