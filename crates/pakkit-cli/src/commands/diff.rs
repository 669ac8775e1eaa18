use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pakkit::compare::{self, Change};
use pakkit::documents::Progress;
use pakkit::{Archive, Format, Notice, Plan};
use serde::Serialize;

use super::documents;
use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::saving::{Destination, SaveFlags};

/// Compare two sources by content, through nested archives
#[derive(clap::Args)]
#[command(
    after_help = "Times, compression and padding are no difference. Exit status 1 means that there is one.
For two saves or save folders, it shows the progress between them.

Examples:
  pakkit diff old.pk3 new.pk3
  pakkit diff pak0.pak mymod --patch pak1.pak
  pakkit diff backup/0ba.ba 0ba.ba"
)]
pub struct Diff {
    /// An archive, a folder, a game or a save
    old: PathBuf,
    /// The same, or any other kind of source
    new: PathBuf,
    /// Also write a pack of what is new or changed
    #[arg(long, value_name = "OUT")]
    patch: Option<PathBuf>,
    /// The patch's format [default: by the extension]
    #[arg(long, value_name = "ID", value_parser = Format::by_id, requires = "patch")]
    format: Option<Format>,
    /// Replace the patch if it exists
    #[arg(long, short, requires = "patch")]
    force: bool,
    #[command(flatten)]
    save: SaveFlags,
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Report<'a, P> {
    #[serde(flatten)]
    diff: &'a compare::Diff,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<PatchReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<P>,
}

#[derive(Serialize)]
struct PatchReport<'a> {
    entries: usize,
    written: bool,
    notices: &'a [Notice],
}

impl Diff {
    pub fn run(self, context: &mut Context) -> Outcome {
        let may_be_saves = !self.flags.is_game() && self.patch.is_none();
        let progress = may_be_saves
            .then(|| documents::progress(&self.flags.opener(context), &self.old, &self.new))
            .transpose()?
            .flatten();
        if let Some(progress) = progress.as_ref().filter(|_| !self.new.is_dir()) {
            return documents::print_progress(context, progress);
        }
        let (old, new) = (self.open(context, &self.old)?, self.open(context, &self.new)?);
        let diff =
            context.with_progress("Comparing", |job| compare::Diff::between(&old, &new, job))?;
        let status = Status::negative_if(!diff.is_empty()).max(output::errors(&diff.failures));
        let patch = self
            .patch
            .as_deref()
            .map(|path| Ok::<_, Failure>((path, self.plan_patch(&diff, &new, path)?)))
            .transpose()?;
        if !context.json {
            progress.iter().try_for_each(|progress| write!(context.out, "{progress:#}"))?;
            print(context, &diff)?;
            if let Some((path, plan)) = patch {
                context.out.flush()?;
                self.save.carry_out(context, plan, Destination::NewFile(path))?;
            }
            return Ok(status);
        }
        if let Some((path, plan)) = &patch {
            output::warnings(plan.notices());
            if self.save.dry_run {
                plan.rehearse(Some(path), &context.job())?
            } else {
                plan.save_as(path, &context.job()).map(drop)?
            }
        }
        let patch = patch.as_ref().map(|(_, plan)| PatchReport {
            entries: plan.preview().entries().len(),
            written: !self.save.dry_run,
            notices: plan.notices(),
        });
        context.print_json(&Report {
            diff: &diff,
            patch,
            progress: progress.as_ref().map(Progress::packs),
        })?;
        Ok(status)
    }

    /// With `--engine`, a folder is a game. A pack beside it stays a pack, unless it is Doom's IWAD.
    fn open(&self, context: &Context, address: &Path) -> Result<Archive, Failure> {
        let is_pack_beside_game = !address.is_dir() && (self.old.is_dir() || self.new.is_dir());
        if self.flags.is_game() && !is_pack_beside_game {
            return self.flags.open(context, address);
        }
        let folders = self
            .patch
            .iter()
            .fold(context.folders(), |folders, patch| folders.without_output(patch));
        Ok(self.flags.opener(context).folders(folders).open(address)?)
    }

    fn plan_patch(&self, diff: &compare::Diff, new: &Archive, path: &Path) -> pakkit::Result<Plan> {
        let format = self.format.map_or_else(|| Format::for_copy_of(new, path), Ok)?;
        Ok(diff.patch(format).plan().allow_overwrite(self.force).allow_loss(self.save.lossy))
    }
}

fn print(context: &mut Context, diff: &compare::Diff) -> io::Result<()> {
    let (left, arrived): (HashSet<_>, HashSet<_>) =
        diff.moved.iter().map(|(from, to)| (from, to)).unzip();
    let sizes = |change: &Change| match (&change.old, &change.new) {
        (Some(old), Some(new)) if old.size != new.size => {
            format!("{} ({} -> {} bytes)", change.name, old.size, new.size)
        }
        _ => change.name.to_string(),
    };
    let sections: [(_, _, Vec<String>); 6] = [
        (
            "added",
            output::GOOD,
            diff.added.iter().filter(|change| !arrived.contains(&change.name)).map(sizes).collect(),
        ),
        (
            "removed",
            output::BAD,
            diff.removed.iter().filter(|change| !left.contains(&change.name)).map(sizes).collect(),
        ),
        ("changed", output::CAUTION, diff.changed.iter().map(sizes).collect()),
        (
            "moved",
            output::STRONG,
            diff.moved.iter().map(|(from, to)| format!("{from} -> {to}")).collect(),
        ),
        ("reordered", output::STRONG, diff.reordered.iter().map(sizes).collect()),
        ("attribute", output::CAUTION, diff.attributes.iter().map(ToString::to_string).collect()),
    ];
    for (label, style, lines) in &sections {
        let style = context.style(*style);
        lines
            .iter()
            .try_for_each(|line| writeln!(context.out, "{style}{label:9}{style:#}  {line}"))?;
    }
    if diff.is_empty() && diff.failures.is_empty() {
        writeln!(context.out, "No differences")?;
    }
    Ok(())
}
