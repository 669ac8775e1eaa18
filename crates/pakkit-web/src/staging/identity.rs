//! Which entry is which, whatever is renamed, moved or undone, and when another program rewrites
//! the pack.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;

use pakkit::{Archive, Job, Name};

/// Stands for one entry of a workspace for as long as that lives.
pub type Tag = NonZero<u32>;

/// Of an entry's contents. There is none if its pack changed while it was read.
type Digest = Option<String>;

pub struct Identities {
    /// Of the base's entries, by position.
    pub tags: Vec<Tag>,
    /// The entries that a change would overwrite, although the user has not seen them as they are.
    pub clashes: HashSet<Tag>,
    /// What the entries that changes act on held when the user last had a say.
    seen: HashMap<Tag, Digest>,
    next: Tag,
}

impl Identities {
    pub fn of(base: &Archive) -> Self {
        let (clashes, seen) = Default::default();
        let mut all = Self { tags: Vec::new(), clashes, seen, next: Tag::MIN };
        all.tags = base.entries().iter().map(|_| all.fresh()).collect();
        all
    }

    pub fn fresh(&mut self) -> Tag {
        let following = self.next.saturating_add(1);
        std::mem::replace(&mut self.next, following)
    }

    pub fn position(&self, tag: Tag) -> Option<usize> {
        self.tags.iter().position(|own| *own == tag)
    }

    /// Keeps a digest of just these entries. Those that are `displaced` would lose their contents.
    pub fn watch(
        &mut self,
        base: &Archive,
        displaced: &HashSet<Tag>,
        moved: &HashSet<Tag>,
        job: &Job,
    ) {
        let is_wanted = |tag: &Tag| displaced.contains(tag) || moved.contains(tag);
        self.clashes.retain(|tag| displaced.contains(tag));
        self.seen.retain(|tag, _| is_wanted(tag));
        let is_unseen =
            |&at: &usize| is_wanted(&self.tags[at]) && !self.seen.contains_key(&self.tags[at]);
        let positions: Vec<usize> = (0..self.tags.len()).filter(is_unseen).collect();
        let tags = positions.iter().map(|&at| self.tags[at]);
        self.seen.extend(tags.zip(digests(base, &positions, job)));
    }

    /// Finds the entries of `old` again in `new`. Gives what was seen of them, for
    /// [`find_clashes`](Self::find_clashes) once the changes have been applied anew.
    pub fn carry_over(&mut self, old: &Archive, new: &Archive, job: &Job) -> HashMap<Tag, Digest> {
        let mut namesakes: HashMap<Name, (Vec<Tag>, Vec<usize>)> = HashMap::new();
        for (entry, tag) in old.entries().iter().zip(&self.tags) {
            namesakes.entry(entry.path().into_owned()).or_default().0.push(*tag);
        }
        for (at, entry) in new.entries().iter().enumerate() {
            namesakes.entry(entry.path().into_owned()).or_default().1.push(at);
        }
        let mut found = vec![None; new.entries().len()];
        for (mut tags, mut positions) in namesakes.into_values() {
            if tags.len().max(positions.len()) > 1
                && tags.iter().any(|tag| self.seen.contains_key(tag))
            {
                self.pair_by_contents(
                    &tags,
                    &positions,
                    &digests(new, &positions, job),
                    &mut found,
                );
                tags.retain(|tag| positions.iter().all(|&at| found[at] != Some(*tag)));
                positions.retain(|&at| found[at].is_none());
            }
            // If copies of a name came or went, any pairing of the rest would be a guess.
            if tags.len() == positions.len() {
                tags.into_iter().zip(positions).for_each(|(tag, at)| found[at] = Some(tag));
            }
        }
        self.tags = found.into_iter().map(|tag| tag.unwrap_or_else(|| self.fresh())).collect();
        std::mem::take(&mut self.seen)
    }

    fn pair_by_contents(
        &self,
        tags: &[Tag],
        positions: &[usize],
        digests: &[Digest],
        found: &mut [Option<Tag>],
    ) {
        // Of equal copies, the one that has kept its rank is the likeliest.
        for keeps_rank in [true, false] {
            for (rank, tag) in tags.iter().enumerate() {
                let Some(seen @ Some(_)) = self.seen.get(tag) else { continue };
                let is_paired = positions.iter().any(|&at| found[at] == Some(*tag));
                let fits = |&other: &usize| {
                    (other == rank || !keeps_rank)
                        && digests[other] == *seen
                        && found[positions[other]].is_none()
                };
                if let Some(other) = (0..positions.len()).find(fits).filter(|_| !is_paired) {
                    found[positions[other]] = Some(*tag);
                }
            }
        }
    }

    pub fn find_clashes(&mut self, before: &HashMap<Tag, Digest>, displaced: &HashSet<Tag>) {
        let differs = |(tag, now): &(&Tag, &Digest)| now.is_none() || before.get(tag) != Some(now);
        let changed = self.seen.iter().filter(differs).map(|(tag, _)| *tag);
        self.clashes.extend(changed.filter(|tag| displaced.contains(tag)));
    }
}

fn digests(archive: &Archive, positions: &[usize], job: &Job) -> Vec<Digest> {
    if positions.is_empty() {
        return Vec::new();
    }
    match archive.sha256(positions, job) {
        Ok(hashes) => hashes.into_iter().map(|hash| Some(hash.unwrap_or_default())).collect(),
        Err(_) => vec![None; positions.len()],
    }
}
