//! Opening what a survey found: one layer for each pack and each folder of loose files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Bound;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::lint::Rule;
use super::profiles::{Excess, Matching, doom};
use super::survey::{Mount, Site, Survey};
use super::{Game, Host, lint};
use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Entry, Index, Origin, Source};
use crate::base::platform::folder_of;
use crate::base::{Error, Job, Result, parallel};

pub(super) struct Layer {
    pub site: Site,
    pub archive: Archive,
    pub home: Option<String>,
    pub tie: Option<Tie>,
    /// What puts the layer where it is, if its name does not show that.
    pub note: Option<String>,
    /// Entries that the engine passes over, and why.
    pub unseen: HashMap<usize, &'static str>,
    /// Of each repeated name, the entry that is found, where its position does not tell.
    pub picked: HashSet<usize>,
}

/// Marks layers that the engine sorts as equal, and may therefore load in any order.
#[derive(Clone)]
pub(super) struct Tie {
    pub class: usize,
    /// For each member of the class that brings this layer in, how many layers it loads first.
    pub turns: BTreeMap<usize, usize>,
}

impl Layer {
    /// Whether this layer, which comes first in our order, does so in every order of the engine's.
    pub fn surely_beats(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.tie, &other.tie) else { return true };
        let is_later = |(by, turn)| other.turns.get(by).is_some_and(|other| other < turn);
        own.class != other.class || own.turns.iter().all(is_later)
    }
}

/// A pack or folder that is there, but that the engine does not search.
pub(super) struct Unloaded {
    pub site: Site,
    pub rule: Option<Rule>,
    pub reason: String,
    /// Opened only to say that a file in question is in it.
    contents: OnceLock<Vec<(String, Archive)>>,
}

impl Unloaded {
    pub fn new(site: Site, rule: Option<Rule>, reason: impl Into<String>) -> Self {
        Self { site, rule, reason: reason.into(), contents: OnceLock::new() }
    }

    /// The pack, or the folder and the packs in it, each with its source.
    pub fn contents(&self, game: &Game) -> &[(String, Archive)] {
        self.contents.get_or_init(|| {
            let mut sites = self.site.children();
            sites.retain(|child| !child.is_folder && game.profile().format_of(child).is_some());
            sites.insert(0, self.site.clone());
            let open = |site: Site| {
                let archive = game.open_site(&site, false).ok()?;
                Some((site.source, archive))
            };
            sites.into_iter().filter_map(open).collect()
        })
    }
}

impl Game {
    pub(super) fn load(&mut self, survey: Survey, job: &Job) {
        // The rest are opened for each read. `diff` holds two games, and parts need files too.
        let most_held_open = crate::base::platform::open_file_limit() / 4;
        let Survey { mounts, unloaded, findings, mut claimed, .. } = survey;
        (self.unloaded, self.findings) = (unloaded, findings);
        let numbered: Vec<_> = mounts.iter().enumerate().collect();
        let opened = parallel::map(job.thread_count(), &numbered, |(): &mut (), (at, mount)| {
            self.open_site(&mount.site, *at < most_held_open)
        });
        for (mount, archive) in mounts.iter().zip(&opened) {
            let parts = archive.iter().flat_map(|archive| &archive.index().parts.owned);
            claimed.extend(parts.map(|part| mount.site.path.with_file_name(&*part.to_text())));
        }
        for (Mount { site, home, tie }, archive) in mounts.into_iter().zip(opened) {
            let archive = match archive {
                Ok(files) if site.is_folder => self.loose_files(&site, files, &claimed),
                Ok(pack) => pack,
                Err(error) => {
                    self.unloaded.push(Unloaded::new(site, Some(Rule::DAMAGED), error.to_string()));
                    self.problems.push(error);
                    continue;
                }
            };
            if let Some((rule, reason)) = self.refusal(&site, &archive) {
                self.unloaded.push(Unloaded::new(site, Some(rule), reason));
                continue;
            }
            self.problems.extend_from_slice(archive.problems());
            self.problems.extend(broken_entries(&archive));
            self.layers.push(Layer {
                site,
                archive,
                home,
                tie,
                note: None,
                unseen: HashMap::new(),
                picked: HashSet::new(),
            });
        }
    }

    fn open_site(&self, site: &Site, may_hold_open: bool) -> Result<Archive> {
        let (path, opener) = (&site.path, &self.opener);
        if self.profile().has_lumps && !doom::is_read_as_wad(site) {
            return doom::single_lump(site, opener);
        }
        if site.is_folder || may_hold_open {
            return opener.open(path);
        }
        opener.allowed_roots.check(path)?;
        let mut index =
            Index::new(Source::reopening(path)?, path.display().to_string(), opener.limits);
        index.parts.neighbourhood =
            Neighbourhood::Folder(folder_of(path).into(), opener.allowed_roots.clone());
        opener.read_index(index, Origin::None)
    }

    /// Why the engine opens a pack and then does not use it.
    fn refusal(&mut self, site: &Site, archive: &Archive) -> Option<(Rule, String)> {
        let profile = self.profile();
        if let Some(reason) = lint::wrong_format(profile, profile.format_of(site), archive) {
            return Some((Rule::PACK_FORMAT, reason));
        }
        if site.is_folder {
            return None;
        }
        if profile.skips_empty_packs && archive.entries().is_empty() {
            return Some((Rule::EMPTY_PACK, lint::EMPTY_PACK.into()));
        }
        match lint::too_many_entries(&self.launch, archive)? {
            (Excess::Skipped, reason) => return Some((Rule::TOO_MANY_ENTRIES, reason)),
            (Excess::Fatal, reason) => {
                self.findings.push(Rule::TOO_MANY_ENTRIES.at(&site.source, reason));
            }
        }
        None
    }

    /// A folder's files, without those that cannot be read and the packs and folders in `claimed`.
    fn loose_files(&mut self, site: &Site, files: Archive, claimed: &BTreeSet<PathBuf>) -> Archive {
        let after = claimed.range::<PathBuf, _>((Bound::Excluded(&site.path), Bound::Unbounded));
        let inside: HashSet<Vec<u8>> = after
            .map_while(|path| path.strip_prefix(&site.path).ok())
            .map(|path| path.iter().map(|step| step.as_encoded_bytes()).collect::<Vec<_>>())
            .map(|steps| steps.join(&b'/'))
            .collect();
        let is_claimed = |name: &[u8]| {
            let mut ends = (0..=name.len()).filter(|&end| name.get(end).is_none_or(|c| *c == b'/'));
            !inside.is_empty() && ends.any(|end| inside.contains(&name[..end]))
        };
        let label = files.label().into();
        let mut entries: Vec<Entry> = files.into_records();
        entries.retain(|entry| !is_claimed(entry.name.as_bytes()));
        for broken in entries.extract_if(.., |entry| entry.problem().is_some()) {
            let message = broken.problem().map(ToString::to_string).unwrap_or_default();
            self.findings.push(Rule::UNREADABLE_FILE.at(&site.source, message));
        }
        let index = Archive::gather(label, self.opener.limits, entries);
        Archive::new(index, None, Origin::Folder { extracted_from: None })
    }

    /// How the engine compares a request with the names in a folder or a pack.
    pub(super) fn matching(&self, is_folder: bool) -> Matching {
        let profile = self.profile();
        if profile.has_lumps || !is_folder {
            return profile.in_packs;
        }
        Matching {
            ignores_case: profile.ignores_case_on_disk || self.launch.host != Host::Linux,
            ignores_slashes: self.launch.host == Host::Windows,
        }
    }
}

/// One error for all the entries of a pack whose index already shows that they cannot be read.
fn broken_entries(pack: &Archive) -> Option<Error> {
    let mut broken = pack.entries().iter().filter(|entry| entry.problem().is_some());
    let first = &broken.next()?.name;
    let cause = match broken.count() {
        0 => format!("{first} cannot be read"),
        more => format!("{first} and {more} more cannot be read"),
    };
    Some(Error::damaged(cause).advise("`pakkit verify` says why").in_file(pack.label()))
}
