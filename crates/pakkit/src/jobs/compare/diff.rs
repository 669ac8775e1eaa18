//! What changed between two sources.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::open_if_archive;
use super::pairing::Pairing;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Attributes, Buffers, Entry, Format, Role, declared};
use crate::base::{Budget, Error, ErrorKind, Job, Name, Result, object, parallel};
use crate::write::Draft;

/// The differences between two sources, by decoded content. Times, compression and padding are
/// none. An archive inside both is compared entry by entry.
///
/// ```
/// use pakkit::{Draft, Format, Job, Source, compare::Diff};
///
/// let pack = |text| {
///     let mut draft = Draft::new(Format::by_id("zip").unwrap());
///     draft.add("readme.txt", Source::from_bytes(text));
///     draft.plan().preview().clone()
/// };
/// let diff = Diff::between(&pack("old"), &pack("new"), &Job::new())?;
/// assert_eq!(diff.changed[0].name.to_string(), "readme.txt");
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// Entries that only the new source has.
    pub added: Vec<Change>,
    /// Entries that only the old source has.
    pub removed: Vec<Change>,
    /// Entries whose contents differ, or an attribute that gives them their meaning.
    pub changed: Vec<Change>,
    /// The old and the new name of contents that are among both the removed and the added.
    pub moved: Vec<(Name, Name)>,
    /// Entries that changed their place in the order. Only archives of one format are compared so.
    pub reordered: Vec<Change>,
    /// The keys of the archive's own attributes that differ.
    pub attributes: Vec<Name>,
    /// What could not be read, and so was not compared.
    pub failures: Vec<Error>,
    pub(super) old: Archive,
    pub(super) new: Archive,
}

/// One entry that differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Its path, after those of any nested archives, as in `maps/e1.wad::E1M1/THINGS`.
    pub name: Name,
    /// Where it is in the old source.
    pub old: Option<Side>,
    /// Where it is in the new source.
    pub new: Option<Side>,
    /// The position in the new source of the outermost entry that this lies in.
    pub(super) carrier: Option<usize>,
}

/// An entry in one of the two sources.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Side {
    /// The position of each nested archive on the way, and then that of the entry.
    pub positions: Vec<usize>,
    /// The entry's decoded size.
    pub size: u64,
}

/// Two archives being compared, and the way to them from the two sources.
struct Level<'a> {
    old: &'a Archive,
    new: &'a Archive,
    prefix: Vec<u8>,
    old_way: Vec<usize>,
    new_way: Vec<usize>,
}

impl Level<'_> {
    fn change(&self, old: Option<usize>, new: Option<usize>) -> Change {
        let side = |archive: &Archive, way: &[usize], at: usize| Side {
            positions: [way, &[at]].concat(),
            size: archive.entries()[at].size,
        };
        let entry = new.map(|at| &self.new.entries()[at]).or(old.map(|at| &self.old.entries()[at]));
        Change {
            name: self.name(entry.map(Entry::path).unwrap_or_default().as_bytes()),
            old: old.map(|at| side(self.old, &self.old_way, at)),
            new: new.map(|at| side(self.new, &self.new_way, at)),
            carrier: self.new_way.first().copied().or(new),
        }
    }

    fn name(&self, path: &[u8]) -> Name {
        Name::joined(&[&self.prefix, path])
    }

    fn is_one_format(&self) -> bool {
        self.old.native_format().is_some() && self.old.native_format() == self.new.native_format()
    }
}

impl Diff {
    /// Compares two sources. An entry that cannot be read is a failure; only a limit is an error.
    pub fn between(old: &Archive, new: &Archive, job: &Job) -> Result<Self> {
        let budget = Budget::new(*new.limits());
        budget
            .spend_decoded(old.total_size().max(new.total_size()))
            .map_err(|error| error.in_file(new.label()))?;
        let mut diff = Self {
            added: Vec::new(),
            removed: Vec::new(),
            changed: Vec::new(),
            moved: Vec::new(),
            reordered: Vec::new(),
            attributes: Vec::new(),
            failures: [old.problems(), new.problems()].concat(),
            old: old.clone(),
            new: new.clone(),
        };
        diff.compare(
            &Level { old, new, prefix: Vec::new(), old_way: Vec::new(), new_way: Vec::new() },
            job,
            &budget,
        )?;
        old.require_unchanged(None).and(new.require_unchanged(None)).map(|()| diff)
    }

    /// Whether no difference was found.
    pub fn is_empty(&self) -> bool {
        [&self.added, &self.removed, &self.changed, &self.reordered]
            .iter()
            .all(|changes| changes.is_empty())
            && self.attributes.is_empty()
    }

    fn compare(&mut self, level: &Level, job: &Job, budget: &Budget) -> Result<()> {
        let (old, new, mut pairing) = (level.old, level.new, Pairing::of(level.old, level.new));
        pairing.only_new.retain(|&at| !self.compare_as_sidecar(old, new, at));
        pairing.only_old.retain(|&at| !self.compare_as_sidecar(new, old, at));
        let quiet = job.quiet();
        self.removed.extend(pairing.only_old.iter().map(|&at| level.change(Some(at), None)));
        self.added.extend(pairing.only_new.iter().map(|&at| level.change(None, Some(at))));
        self.find_moves(level, &pairing, &quiet)?;
        if level.is_one_format() {
            self.reordered.extend(
                pairing
                    .out_of_order()
                    .into_iter()
                    .map(|(old, new)| level.change(Some(old), Some(new))),
            );
            let is_comparable = |key: &&str| {
                // A folder holds a sidecar's attributes as a file.
                let is_sidecar = declared(old.info().archive_attributes, key)
                    .is_ok_and(|own| own.role == Role::Sidecar);
                !is_sidecar || old.format().is_some() == new.format().is_some()
            };
            let keys = differing_keys(old.attributes(), new.attributes())
                .into_iter()
                .filter(is_comparable);
            self.attributes.extend(keys.map(|key| level.name(key.as_bytes())));
        }
        let progress = job.start(new.total_size());
        let batches =
            parallel::batches(&pairing.pairs, 4 * BUFFER as u64, |&(_, at)| new.entries()[at].size);
        let has_other_attributes = |old_at: usize, new_at: usize| {
            let (old, new) = (&old.entries()[old_at].attributes, &new.entries()[new_at].attributes);
            level.is_one_format() && old != new && !differing_keys(old, new).is_empty()
        };
        // Nearly all pairs are the same, and nothing is kept of those.
        let verdicts = parallel::map(progress.threads, &batches, |scratch: &mut Scratch, batch| {
            let compare = |&(old_at, new_at): &(usize, usize)| {
                let (old_entry, new_entry) = (&old.entries()[old_at], &new.entries()[new_at]);
                let verdict = progress
                    .advance(new_entry.size)
                    .and_then(|()| same_contents((old, old_entry), (new, new_entry), scratch));
                let is_same = matches!(verdict, Ok(true)) && !has_other_attributes(old_at, new_at);
                (!is_same).then_some((old_at, new_at, verdict))
            };
            batch.iter().filter_map(compare).collect::<Vec<_>>()
        });
        job.check()?;
        for (old_at, new_at, verdict) in verdicts.into_iter().flatten() {
            let differs = verdict.and_then(|is_same| {
                Ok(!is_same && !self.compare_inside(level, old_at, new_at, &quiet, budget)?)
            });
            match differs {
                Ok(false) if !has_other_attributes(old_at, new_at) => {}
                Ok(_) => self.changed.push(level.change(Some(old_at), Some(new_at))),
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(error) => self.failures.push(error),
            }
        }
        Ok(())
    }

    /// Compares a folder's file with the attributes of `pack` that it stands for, such as Starbound's
    /// `_metadata`, and says whether it stands for any.
    fn compare_as_sidecar(&mut self, pack: &Archive, folder: &Archive, at: usize) -> bool {
        let file = std::slice::from_ref(&folder.entries()[at]);
        let is_claimed =
            |format: &Format| folder.format().is_none() && format.handler().claims_folder(file);
        let Some(format) = pack.format().filter(is_claimed) else { return false };
        let mut draft = Draft::new(format);
        (draft.entries, draft.is_from_folder) = (vec![folder.lend(at)], true);
        let plan = draft.plan();
        let is_sidecar = plan.check().is_ok() && plan.preview().entries().is_empty();
        if is_sidecar {
            let keys = differing_keys(pack.attributes(), plan.preview().attributes());
            self.attributes.extend(keys.into_iter().map(Name::from));
        }
        is_sidecar
    }

    /// Compares two entries as archives, and says whether they are archives.
    fn compare_inside(
        &mut self,
        level: &Level,
        old_at: usize,
        new_at: usize,
        job: &Job,
        budget: &Budget,
    ) -> Result<bool> {
        let open =
            |archive: &Archive, at| open_if_archive(archive, at, &archive.source(at)?, budget);
        let Some(old) = open(level.old, old_at)? else { return Ok(false) };
        let Some(new) = open(level.new, new_at)?.filter(|new| new.format() == old.format()) else {
            return Ok(false);
        };
        let inner = Level {
            old: &old,
            new: &new,
            prefix: [&level.prefix, level.new.entries()[new_at].path().as_bytes(), b"::"].concat(),
            old_way: [&level.old_way[..], &[old_at]].concat(),
            new_way: [&level.new_way[..], &[new_at]].concat(),
        };
        let known_attributes = self.attributes.len();
        self.compare(&inner, job, budget)?;
        // A nested archive's own attributes are part of the entry that holds it.
        Ok(self.attributes.drain(known_attributes..).count() == 0)
    }

    fn find_moves(&mut self, level: &Level, pairing: &Pairing, job: &Job) -> Result<()> {
        let sizes = |archive: &Archive, indexes: &[usize]| {
            indexes.iter().map(|&at| archive.entries()[at].size).collect::<HashSet<_>>()
        };
        let shared = &sizes(level.old, &pairing.only_old) & &sizes(level.new, &pairing.only_new);
        let hashes = |archive: &Archive, indexes: &[usize]| {
            let is_candidate = |at: &usize| {
                archive.entries()[*at].size > 0 && shared.contains(&archive.entries()[*at].size)
            };
            let candidates: Vec<usize> = indexes.iter().copied().filter(is_candidate).collect();
            let hashed = archive.sha256(&candidates, job)?.into_iter().zip(candidates);
            Ok::<_, Error>(
                hashed
                    .filter_map(|(hash, at)| {
                        Some((hash.ok()?, level.name(archive.entries()[at].path().as_bytes())))
                    })
                    .collect::<Vec<_>>(),
            )
        };
        let mut gone: HashMap<String, Vec<Name>> = HashMap::default();
        hashes(level.old, &pairing.only_old)?
            .into_iter()
            .rev()
            .for_each(|(hash, name)| gone.entry(hash).or_default().push(name));
        let arrived = hashes(level.new, &pairing.only_new)?;
        self.moved.extend(
            arrived
                .into_iter()
                .filter_map(|(hash, name)| Some((gone.get_mut(&hash)?.pop()?, name))),
        );
        Ok(())
    }
}

/// The attributes that matter and that differ.
fn differing_keys(old: &Attributes, new: &Attributes) -> BTreeSet<&'static str> {
    let matters = |role| matches!(role, Role::Essential | Role::Sidecar);
    let candidates = old
        .declared()
        .chain(new.declared())
        .filter(|(attribute, value)| matters(attribute.role) && attribute.is_worth_keeping(value));
    candidates
        .map(|(attribute, _)| attribute.key)
        .filter(|key| old.get(key) != new.get(key))
        .collect()
}

#[derive(Default)]
struct Scratch {
    old: Buffers,
    new: Buffers,
}

fn same_contents(
    (old, old_entry): (&Archive, &Entry),
    (new, new_entry): (&Archive, &Entry),
    scratch: &mut Scratch,
) -> Result<bool> {
    if old_entry.size != new_entry.size {
        return Ok(false);
    }
    let mut is_same = true;
    if old_entry.size <= BUFFER as u64 {
        old.stream(old_entry, &mut scratch.old, |old_bytes| {
            let compare = |new_bytes: &[u8]| {
                is_same = old_bytes == new_bytes;
                Ok(())
            };
            new.stream(new_entry, &mut scratch.new, compare).map(drop)
        })?;
        return Ok(is_same);
    }
    let (mut reader, mut buffer) = (old.open_reader(old_entry)?, vec![0; BUFFER]);
    new.stream(new_entry, &mut scratch.new, |bytes| {
        for chunk in bytes.chunks(BUFFER) {
            is_same = is_same
                && reader.fill(&mut buffer[..chunk.len()]).map(|len| buffer[..len] == *chunk)?;
        }
        Ok(())
    })?;
    Ok(is_same)
}

fn names(changes: &[Change]) -> Vec<&Name> {
    changes.iter().map(|change| &change.name).collect()
}

struct Move<'a>(&'a (Name, Name));

object!(Move<'_>, |moved| { "from": moved.0.0, "to": moved.0.1 });
object!(Diff, |diff| {
    "added": names(&diff.added),
    "removed": names(&diff.removed),
    "changed": names(&diff.changed),
    "moved": diff.moved.iter().map(Move).collect::<Vec<_>>(),
    "reordered": names(&diff.reordered),
    "attributes": diff.attributes,
    "failures": diff.failures,
});
