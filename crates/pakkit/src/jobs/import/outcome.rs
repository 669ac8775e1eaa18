//! The converted entries: checking them against each other, and handing them on.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::work::{Destination, Made, Role};
use crate::archive::writer::{Notice, Review, Severity};
use crate::archive::{Archive, Origin};
use crate::assets::Asset;
use crate::base::{Error, Name, Remedy, Result};
use crate::decoders::{Companion, Companions, Family, Hints, Palette};
use crate::jobs::extract::disk_paths::safe_step;
use crate::jobs::extract::output::Output;
use crate::write::Draft;

/// Converted files, ready to go into a draft or a folder.
#[derive(Clone)]
pub struct Imported {
    entries: Archive,
    /// Names, each with the archive and the position of the unit that is to have it.
    units: Vec<(Name, Archive, usize)>,
    notices: Vec<Notice>,
    preview: Option<Arc<Asset>>,
    has_origin: bool,
    may_lose: bool,
    may_overwrite: bool,
}

impl Imported {
    pub(super) fn new(mut made: Vec<Made>, mut review: Review, to: &Destination) -> Self {
        check_names(&made, to, &mut review);
        let single = made.first().filter(|_| to.inputs.len() == 1).cloned();
        if let Err(error) = (to.target.0.finish)(&mut made, to, &mut review) {
            review.violation(None, error.to_string());
        }
        to.report(&mut review);
        review.notices.sort_by_key(|notice| std::cmp::Reverse(notice.severity));
        let is_refused =
            review.notices.first().is_some_and(|first| first.severity == Severity::Violation);
        let (mut entries, mut units) = (Vec::new(), Vec::new());
        for Made { entry, role, .. } in made.into_iter().filter(|_| !is_refused) {
            match role {
                Role::Unit(archive, index) => units.push((entry.name, archive, index)),
                _ => entries.push(entry),
            }
        }
        let index =
            Archive::gather("the imported files".into(), *to.assets.archive().limits(), entries);
        Self {
            entries: Archive::new(index, None, Origin::None),
            units,
            may_lose: false,
            may_overwrite: false,
            notices: review.notices,
            has_origin: single.as_ref().is_some_and(|made| matches!(made.role, Role::Placed)),
            preview: single
                .filter(|_| !is_refused)
                .and_then(|made| decode(&made, to))
                .map(Arc::new),
        }
    }

    /// Every violation, loss and warning, the gravest first. With a violation there are no entries.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The entries that will be added or replaced.
    pub fn names(&self) -> impl Iterator<Item = &Name> {
        let units = self.units.iter().map(|(name, ..)| name);
        self.entries.entries().iter().map(|entry| &entry.name).chain(units)
    }

    /// If just one file was converted, the result as the game will show or play it.
    pub fn preview(&self) -> Option<&Asset> {
        self.preview.as_deref()
    }

    /// Whether just one file was converted, to a format that stores an origin.
    pub fn has_origin(&self) -> bool {
        self.has_origin
    }

    /// Adds the entries to a draft, in place of those that have their names. The notices become
    /// those of its plan.
    pub fn apply(&self, draft: &mut Draft) {
        draft.review.notices.extend_from_slice(&self.notices);
        draft.add_all("", &self.entries);
        for (name, archive, index) in &self.units {
            if let Err(error) = draft.add_entry(name.clone(), archive, *index) {
                draft.review.violation(name, error.to_string());
            }
        }
    }

    /// Lets [`write`](Self::write) go ahead with losses among the notices.
    pub fn allow_loss(self, may_lose: bool) -> Self {
        Self { may_lose, ..self }
    }

    /// Lets [`write`](Self::write) replace files that exist.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// Fails as [`write`](Self::write) would before it starts to write.
    pub fn check_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        match self.notices.first() {
            Some(first) if first.severity == Severity::Violation => {
                return Err(Error::refused(format!("nothing was written ({first})")));
            }
            Some(first) if first.severity == Severity::Loss && !self.may_lose => {
                let refusal = Error::refused(format!("nothing was written ({first})"));
                return Err(refusal.suggest(Remedy::Use("lossy"), "{} to accept that"));
            }
            _ => Output::rehearse_create(folder.as_ref())?,
        }
        self.names().try_for_each(|name| {
            Output::rehearse_write(folder.as_ref(), &path_of(name), self.may_overwrite)
        })
    }

    /// Writes what was converted for a folder, making that if need be.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.check_folder(&folder)?;
        let root = Output::create(folder.as_ref(), self.may_overwrite)?;
        for (index, entry) in self.entries.entries().iter().enumerate() {
            let path = path_of(&entry.name);
            let (below, name) = path.rsplit_once('/').unwrap_or(("", &path));
            let mut contents = self.entries.reader(index)?;
            root.folder(below)?.write_stream(name, |mut file| {
                Ok(std::io::copy(&mut contents, &mut file).map(drop)?)
            })?;
        }
        Ok(())
    }
}

fn path_of(name: &Name) -> String {
    let steps = name.as_bytes().split(|byte| *byte == b'/').filter(|step| !step.is_empty());
    steps.map(safe_step).collect::<Vec<_>>().join("/")
}

/// A plan would find a long name too, but not at once with the other causes.
fn check_names(made: &[Made], to: &Destination, review: &mut Review) {
    let limit =
        to.format.and_then(|format| Some((format.title(), format.writer().ok()?.rules().max_name)));
    let mut first_of: HashMap<Vec<u8>, &Name> = HashMap::default();
    for Made { from, entry, .. } in made {
        let (name, path) = (&entry.name, entry.name.as_bytes());
        let stored = path.rsplit(|byte| to.is_wad() && *byte == b'/').next().unwrap_or_default();
        if let Some((title, most)) = limit.filter(|(_, most)| stored.len() > *most) {
            let (stored, len) = (Name::from(stored), stored.len());
            review.violation(from, format!("the name {stored} is too long: it has {len} bytes, but {title} allows {most}; shorten it"));
        }
        if let Some(first) = first_of.insert(path.to_ascii_uppercase(), from) {
            review.violation(
                from,
                format!("this and {first} would both become {name}; rename or remove one"),
            );
        }
    }
}

fn decode(made: &Made, to: &Destination) -> Option<Asset> {
    let ((format, home), entry) = (made.encoding?, &made.entry);
    let bytes = to.brought.archive().read_entry(entry).ok()?;
    let hints = Hints { name: entry.name.as_bytes(), size: entry.size, home };
    let (stem, extension) = hints.stem_and_extension();
    Some(Asset {
        format,
        kind: format.kind(&hints),
        stem_and_extension: (stem.into(), extension.into()),
        palette: None,
        label: entry.name.to_string(),
        content: format.decode(&bytes, hints, to).ok()?,
        bytes,
    })
}

impl Companions for Destination<'_> {
    fn palette(&self, _: Family) -> Result<Palette> {
        Ok(self.palette())
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        self.former(&[companion.name()]).map_or_else(|| ().file(companion), Ok)
    }
}

impl std::fmt::Debug for Imported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Imported({} entries, {:?})", self.names().count(), self.notices)
    }
}
