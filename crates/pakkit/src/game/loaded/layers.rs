//! Opening what a survey found: one layer for each pack and each folder of loose files.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;
use std::path::PathBuf;

use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Entry, Index, Origin, Source};
use crate::base::platform::{folder_of, open_file_limit};
use crate::base::{AtPath, Error, Job, Remedy, Result, parallel};
use crate::game::checks::{Obstacle, too_many_entries, undecodable, wrong_format};
use crate::game::rules::Rules;
use crate::game::search::{Layer, Location, Mount, Profile, Rule, Stack, Survey, Unloaded, Via};
use crate::open::Opener;

pub(super) fn load(survey: Survey, rules: &Rules, job: &Job) -> Stack {
    let Survey { opener, mounts, unloaded, findings, problems, mut claimed, .. } = survey;
    let mut stack = Stack::new(survey.profile, survey.settings.clone());
    (stack.unloaded, stack.findings, stack.problems) = (unloaded, findings, problems);
    // The rest are opened for each read. A comparison holds two games, and parts need files too.
    let most_held_open = open_file_limit() / 4;
    let numbered: Vec<_> = mounts.iter().enumerate().collect();
    let opened = parallel::map(job.thread_count(), &numbered, |(): &mut (), (at, mount)| {
        open(mount, opener, *at < most_held_open)
    });
    for (mount, archive) in mounts.iter().zip(&opened) {
        let parts = archive.iter().flat_map(|archive| &archive.index().parts.owned);
        claimed.extend(parts.map(|part| mount.location.path.with_file_name(&*part.to_text())));
    }
    for (mount, archive) in mounts.into_iter().zip(opened) {
        let location = &mount.location;
        let archive = match archive {
            Ok(files) if location.is_folder => loose_files(&mut stack, location, files, &claimed),
            Ok(pack) => pack,
            Err(error) => {
                stack.lose(mount.location, error);
                continue;
            }
        };
        match obstacle(&stack, rules, location, &archive) {
            Some(Obstacle { rule, reason, is_skipped: true }) => {
                if matches!(mount.via, Via::Name | Via::Merge) {
                    stack.problems.push(Error::unsupported(&reason).in_file(&location.source));
                }
                stack.unloaded.push(Unloaded::new(mount.location, Some(rule), reason));
                continue;
            }
            Some(Obstacle { rule, reason, .. }) => {
                stack.findings.push(rule.at(&location.source, reason))
            }
            None => {}
        }
        stack.problems.extend_from_slice(archive.problems());
        stack.problems.extend(broken_entries(&archive));
        if let Some((name, reason)) = undecodable(stack.profile, &archive).next() {
            stack.problems.push(Error::unsupported(reason).in_entry(name).in_file(archive.label()));
        }
        stack.layers.push(Layer::new(mount, archive));
    }
    stack
}

fn open(mount: &Mount, opener: &Opener, may_hold_open: bool) -> Result<Archive> {
    let (path, label) = (&mount.location.path, mount.location.path.display().to_string());
    if let Some(name) = &mount.as_entry {
        opener.open_bytes(path)?;
        let entry = Entry::on_disk(name.clone(), path.clone(), &path.metadata().at_path(path)?);
        return Ok(Archive::new(
            Archive::gather(label, opener.limits, vec![entry]),
            None,
            Origin::None,
        ));
    }
    if mount.location.is_folder || may_hold_open {
        return opener.open(path);
    }
    opener.allowed_roots.check(path)?;
    let mut index = Index::new(Source::reopening(path)?, label, opener.limits);
    index.parts.neighbourhood =
        Neighbourhood::Folder(folder_of(path).into(), opener.allowed_roots.clone());
    opener.read_index(index, Origin::None)
}

/// A pack that is not loaded, or such a folder and the packs in it, each with its source.
pub(crate) fn contents_of<'a>(
    unloaded: &'a Unloaded,
    profile: &Profile,
    opener: &Opener,
) -> &'a [(String, Archive)] {
    unloaded.contents.get_or_init(|| {
        let packs = unloaded.location.children().into_iter().filter(|child| profile.is_pack(child));
        let mounts = [unloaded.location.clone()].into_iter().chain(packs).map(Mount::new);
        let with_source =
            |mount: Mount| Some((mount.location.source.clone(), open(&mount, opener, false).ok()?));
        mounts.filter_map(with_source).collect()
    })
}

fn obstacle(stack: &Stack, rules: &Rules, location: &Location, pack: &Archive) -> Option<Obstacle> {
    let profile = stack.profile;
    if location.is_folder {
        return None;
    }
    let wrong_format = wrong_format(profile, profile.packs, location, pack);
    wrong_format
        .map(|reason| Obstacle::skipped(Rule::PACK_FORMAT, reason))
        .or_else(|| (rules.obstacle)(&stack.settings, pack))
        .or_else(|| too_many_entries(profile, pack))
}

/// A folder's files, without those that cannot be read and the packs and folders in `claimed`.
fn loose_files(
    stack: &mut Stack,
    location: &Location,
    files: Archive,
    claimed: &BTreeSet<PathBuf>,
) -> Archive {
    let after = claimed.range::<PathBuf, _>((Bound::Excluded(&location.path), Bound::Unbounded));
    let inside: HashSet<Vec<u8>> = after
        .map_while(|path| path.strip_prefix(&location.path).ok())
        .map(|path| path.iter().map(|step| step.as_encoded_bytes()).collect::<Vec<_>>())
        .map(|steps| steps.join(&b'/'))
        .collect();
    let is_claimed = |name: &[u8]| {
        let mut ends = (0..=name.len()).filter(|&end| name.get(end).is_none_or(|c| *c == b'/'));
        !inside.is_empty() && ends.any(|end| inside.contains(&name[..end]))
    };
    let (label, limits) = (files.label().into(), *files.limits());
    let watched = files.index().watched.clone();
    let mut entries: Vec<Entry> = files.into_records();
    entries.retain(|entry| !is_claimed(entry.name.as_bytes()));
    for broken in entries.extract_if(.., |entry| entry.problem().is_some()) {
        let message = broken.problem().map(ToString::to_string).unwrap_or_default();
        stack.findings.push(Rule::UNREADABLE_FILE.at(&location.source, message));
    }
    let index = Index { watched, ..Archive::gather(label, limits, entries) };
    Archive::new(index, None, Origin::Folder { extracted_from: None })
}

/// One error for all the entries of a pack whose index already shows that they cannot be read.
fn broken_entries(pack: &Archive) -> Option<Error> {
    let mut broken = pack.entries().iter().filter(|entry| entry.problem().is_some());
    let first = &broken.next()?.name;
    let cause = match broken.count() {
        0 => format!("{first} cannot be read"),
        more => format!("{first} and {more} more cannot be read"),
    };
    Some(
        Error::damaged(cause)
            .suggest(Remedy::Action("verify"), "{} says why")
            .in_file(pack.label()),
    )
}
