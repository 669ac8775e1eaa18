//! Drafts that start from an archive: a copy, a copy of some entries, or an edit.

use super::Draft;
use super::outside::Outside;
use crate::archive::{Archive, Entry, Format, Inputs, Kind, Origin};
use crate::base::{Error, Remedy, Result};

impl Draft {
    /// All that `source` holds, for a new file in `format`. The source may be a folder.
    pub fn copy_of(source: Archive, format: Format) -> Self {
        let outside = Outside::of(&source);
        let mut draft = Self::with_entries_of(source, format);
        outside.report_all(&mut draft.review);
        draft
    }

    /// The entries of `source` at these positions, for a new file in `format`. They bring along what
    /// they cannot do without: the rest of a Doom map, or the markers around a sprite.
    pub fn copy_of_some(source: Archive, format: Format, positions: &[usize]) -> Result<Self> {
        let mut is_chosen = vec![false; source.entries().len()];
        for &position in positions {
            source.entry(position)?;
            is_chosen[position] = true;
        }
        match is_chosen.contains(&false) {
            true => Ok(Self::with_chosen_of(source, format, is_chosen)),
            false => Ok(Self::copy_of(source, format)),
        }
    }

    pub(crate) fn with_chosen_of(
        source: Archive,
        format: Format,
        mut is_chosen: Vec<bool>,
    ) -> Self {
        if format.handler().has_groups() {
            source.choose_companions(&mut is_chosen);
        }
        let inputs = Inputs::of(&source);
        let mut draft = Self { inputs, ..Self::with_entries_of(source, format) };
        draft.remove(|at, _| !is_chosen[at]);
        draft.attributes.retain(|attribute, _| !attribute.is_tied_to_whole);
        draft
    }

    fn with_entries_of(source: Archive, format: Format) -> Self {
        let mut draft = Self::new(format);
        draft.attributes = source.attributes().clone();
        draft.limits = *source.limits();
        draft.is_from_folder = matches!(source.origin(), Origin::Folder { .. });
        draft.source_winner = source.native_format().map(|native| native.info().winner);
        draft.inputs.add(&source);
        if let Origin::File { path, .. } = source.origin() {
            // Converting a whole file onto itself loses nothing.
            draft.inputs.release(path);
        }
        draft.take_note_of(&source);
        let is_native = source.native_format() == Some(format);
        // A folder marks for itself which entries its manifest lists.
        let is_listed = |entry: &Entry| !draft.is_from_folder || entry.established;
        let mut entries = source.into_records();
        for entry in &mut entries {
            (entry.established, entry.is_added) = (is_native && is_listed(entry), false);
        }
        Self { entries, ..draft }
    }

    /// All that `archive` holds, to be changed and saved over it.
    pub fn edit(archive: &Archive) -> Result<Self> {
        let refuse = |cause: &str, advice: &str| {
            Error::refused(cause).advise(advice).in_file(archive.label())
        };
        let format = archive
            .format()
            .ok_or_else(|| refuse("this is not a pack file", "name the pack to change"))?;
        format.writer().map_err(|error| error.in_file(archive.label()))?;
        if let Some(reason) = &archive.index().read_only {
            return Err(refuse(reason, "convert it to a new file instead"));
        }
        let mut draft = Self::with_entries_of(archive.clone(), format);
        Outside::of(archive).report_gaps(&mut draft.review);
        Ok(Self { original: Some(archive.clone()), ..draft })
    }

    pub(super) fn take_note_of(&mut self, source: &Archive) {
        source.problems().iter().for_each(|problem| self.review.unreadable(problem));
        source.warnings().iter().for_each(|warning| self.review.warning(None, warning));
        if let Origin::Folder { .. } = source.origin()
            && let Some(history) = source.entries().iter().find_map(version_control_folder)
        {
            let exclude = Remedy::Setting("exclude");
            self.review.warning(None, format!("{history} is packed too, with the project's history; leave it out with {exclude} or .pakignore"));
        }
    }
}

fn version_control_folder(entry: &Entry) -> Option<&'static str> {
    let steps = entry.name.as_bytes().split(|byte| *byte == b'/');
    let mut hidden = steps.filter(|step| step.starts_with(b".") && entry.kind == Kind::File);
    hidden.find_map(|step| [".git", ".hg", ".svn"].into_iter().find(|own| own.as_bytes() == step))
}
