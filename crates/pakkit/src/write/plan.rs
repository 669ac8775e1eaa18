//! A draft that has been checked against its format, and that can be saved.

use std::path::Path;

use super::{Draft, Saved, append, save};
use crate::archive::writer::{Encoding, Notice, Outline, Severity};
use crate::archive::{Archive, Entry, Format, Inputs, Origin, Source};
use crate::base::{Error, Job, Remedy, Result, platform};

/// What saving a [`Draft`] would do. However a save ends, the old file or the new one is whole.
///
/// ```
/// use pakkit::{Draft, Format, Severity, Source};
///
/// let mut draft = Draft::new(Format::by_id("doom-wad")?);
/// draft.add("FARTOOLONG", Source::from_bytes("data"));
/// let plan = draft.plan();
/// assert_eq!(plan.notices()[0].severity, Severity::Violation);
/// assert!(plan.check().is_err());
/// # Ok::<(), pakkit::Error>(())
/// ```
pub struct Plan {
    pub(super) format: Format,
    pub(super) archive: Archive,
    pub(super) original: Option<Archive>,
    pub(super) encoding: Encoding,
    pub(super) may_overwrite: bool,
    pub(super) inputs: Inputs,
    pub(super) earlier_build: Option<Archive>,
    notices: Vec<Notice>,
    may_lose: bool,
}

impl Plan {
    pub(super) fn new(draft: Draft) -> Self {
        let Draft { format, attributes, entries, is_from_folder, original, .. } = draft;
        let Draft { encoding, limits, mut review, inputs, source_winner, .. } = draft;
        let mut outline = Outline { format, attributes, entries, is_from_folder, original };
        let writer =
            format.writer().inspect_err(|error| review.violation(None, error.to_string())).ok();
        if let Some(writer) = writer {
            review.drop_unfit_entries(&mut outline, &writer.rules());
            review.dissolve_groups(&mut outline);
            if source_winner.is_some_and(|winner| winner != format.info().winner) {
                review.keep_live_copies(&mut outline);
            }
            writer.prepare(&mut outline, &mut review);
            review.drop_unfit_attributes(&mut outline);
        }
        let Outline { attributes, entries, original, .. } = outline;
        let label = original.as_ref().map_or("the new archive", Archive::label);
        let mut index = Archive::gather(label.into(), limits, entries);
        index.attributes = attributes;
        let archive = Archive::new(index, Some(format), Origin::None);
        if let Some(writer) = writer {
            review.check(&archive, &writer.rules());
        }
        if let Err(error) = limits
            .allow_entries(archive.entries().len() as u64)
            .and(limits.allow_decoded(archive.total_size()))
        {
            review.violation(None, error.to_string());
        }
        original.iter().for_each(|original| review.notices.extend(notices_around(original)));
        review.notices.sort_by_key(|notice| std::cmp::Reverse(notice.severity));
        Self {
            format,
            archive,
            original,
            encoding,
            inputs,
            earlier_build: None,
            may_overwrite: false,
            notices: review.notices,
            may_lose: false,
        }
    }

    /// Every violation, loss and warning, the gravest first.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The archive as it will be, ready to list and read.
    pub fn preview(&self) -> &Archive {
        &self.archive
    }

    /// Consents to the losses among the notices.
    pub fn allow_loss(self, may_lose: bool) -> Self {
        Self { may_lose, ..self }
    }

    /// Lets [`save_as`](Self::save_as) replace a file that exists.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// Takes the compressed bytes of unchanged entries from an earlier build, which is much faster than
    /// compressing them again. An entry is unchanged if its name, size and CRC-32 are. If that build
    /// had the same settings, the result is byte for byte what it would be without it.
    pub fn reuse(self, earlier_build: &Archive) -> Self {
        let is_compressed_alike = |entry: &Entry| {
            entry
                .compression()
                .is_some_and(|id| self.encoding.codec.is_some_and(|codec| codec.id == id))
        };
        // In a build that compressed nothing, a stored entry is no sign that compressing does not pay.
        let is_of_use = earlier_build.format() == Some(self.format)
            && earlier_build.entries().iter().any(is_compressed_alike);
        Self { earlier_build: is_of_use.then(|| earlier_build.clone()), ..self }
    }

    /// Fails if the notices stand in the way of a save.
    pub fn check(&self) -> Result<()> {
        let (count, title) = (
            |severity| self.notices.iter().filter(|notice| notice.severity == severity).count(),
            self.format.title(),
        );
        let refusal = match (count(Severity::Violation), count(Severity::Loss)) {
            (0, 0) => return Ok(()),
            (0, _) if self.may_lose => return Ok(()),
            (0, losses) => Error::refused(format!(
                "nothing was written, since something would be lost ({})",
                self.first_of(losses)
            ))
            .suggest(Remedy::Use("lossy"), "{} to accept that"),
            (violations, _) => Error::refused(format!(
                "nothing was written, since this does not fit {title} ({})",
                self.first_of(violations)
            )),
        };
        Err(refusal)
    }

    fn first_of(&self, count: usize) -> String {
        match (&self.notices[0], count) {
            (first, 1) => first.to_string(),
            (first, _) => format!("{first}; and {} more", count - 1),
        }
    }

    /// Fails as [`save_as`](Self::save_as) would before it starts to write.
    pub fn check_target(&self, path: impl AsRef<Path>) -> Result<()> {
        save::Target::for_new_file(self, path.as_ref()).map(drop)
    }

    /// Fails where [`save_as`](Self::save_as) a path, or else [`save`](Self::save), would, and changes
    /// nothing. It may take as long as they do.
    pub fn rehearse(&self, path: Option<&Path>, job: &Job) -> Result<()> {
        match path {
            Some(path) => save::rehearse(self, &save::Target::for_new_file(self, path)?, job),
            None => self.over_original(job, save::rehearse),
        }
    }

    /// Saves to a file at `path`.
    pub fn save_as(&self, path: impl AsRef<Path>, job: &Job) -> Result<Saved> {
        save::to_file(self, &save::Target::for_new_file(self, path.as_ref())?, job)
    }

    /// Writes the archive to a nameless temporary file, which goes when the result does.
    pub fn build(&self, job: &Job) -> Result<Source> {
        self.check()?;
        save::to_nameless_file(self, job)
    }

    /// Saves over the archive that the draft edits, and over any archives around that one.
    /// This is refused if the file has changed since it was opened.
    pub fn save(&self, job: &Job) -> Result<Saved> {
        self.over_original(job, save::to_file)
    }

    /// Rebuilds from the inside out, and lets `finish` write the outermost archive.
    fn over_original<T>(
        &self,
        job: &Job,
        finish: fn(&Self, &save::Target, &Job) -> Result<T>,
    ) -> Result<T> {
        let original = self.checked_original()?;
        match original.origin() {
            Origin::File { path, stamp } => {
                finish(self, &save::Target::for_edit(original, path, stamp)?, job)
            }
            Origin::Nested { parent, index } => {
                let mut outer = Draft::edit(parent)?;
                outer.set_contents_at(*index, save::to_nameless_file(self, job)?)?;
                outer.plan().allow_loss(self.may_lose).over_original(job, finish)
            }
            _ => Err(no_file_to_save_over()),
        }
    }

    /// Saves an edit without rewriting the file: new contents and a new directory go after its
    /// end, and then one write of the header switches to them. What they replace stays behind
    /// as dead space until the next [`save`](Self::save).
    pub fn append(&self, job: &Job) -> Result<Saved> {
        append::to_file(self, &self.target_to_append_to()?, job)
    }

    /// Fails as [`append`](Self::append) would before it starts to write.
    pub fn check_append(&self) -> Result<()> {
        self.target_to_append_to().map(drop)
    }

    fn target_to_append_to(&self) -> Result<save::Target> {
        let original = self.checked_original()?;
        let refuse = |cause: String| {
            Error::refused(cause)
                .suggest(Remedy::Setting("append"), "save it the usual way, without {}")
                .in_file(original.label())
        };
        match original.origin() {
            _ if !self.format.can_append() => {
                Err(refuse(format!("{} cannot be appended to", self.format.title())))
            }
            Origin::File { path, .. } if platform::has_other_links(path) => {
                Err(refuse("appending would also change this pack's other hard links".into()))
            }
            Origin::File { path, stamp } => {
                let target = save::Target::for_edit(original, path, stamp)?;
                target.old_file().map_err(|error| error.in_file(original.label()))?;
                Ok(target)
            }
            _ => Err(refuse("only a pack that is a file of its own can be appended to".into())),
        }
    }

    fn checked_original(&self) -> Result<&Archive> {
        let original = self.original.as_ref().ok_or_else(no_file_to_save_over)?;
        self.check().map_err(|error| error.in_file(original.label()))?;
        Ok(original)
    }
}

/// What rewriting the archives around a nested one would drop.
fn notices_around(nested: &Archive) -> Vec<Notice> {
    let Origin::Nested { parent, .. } = nested.origin() else { return Vec::new() };
    let mut notices = Draft::edit(parent).map(|outer| outer.plan().notices).unwrap_or_default();
    for notice in &mut notices {
        notice.message = format!("in {}: {}", parent.label(), notice.message);
    }
    notices
}

fn no_file_to_save_over() -> Error {
    Error::refused("this archive was not opened from a file").advise("save it under a name")
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Plan({:?}, {:?})", self.archive, self.notices)
    }
}
