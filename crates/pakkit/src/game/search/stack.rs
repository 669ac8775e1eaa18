//! The loaded layers of a game, and which of their entries compete for the same request.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};

use super::finding::{Finding, Rule};
use super::layer::{CopyId, Layer, Unloaded};
use super::location::Location;
use super::patches::PatchedFile;
use super::profile::{Matching, Profile, Repeats};
use super::settings::{Host, Settings};
use crate::archive::Entry;
use crate::base::{Error, Name};

pub(crate) struct Stack {
    pub profile: &'static Profile,
    pub settings: Settings,
    /// The first one that has a file wins.
    pub layers: Vec<Layer>,
    pub unloaded: Vec<Unloaded>,
    /// What came to light while loading. Lint adds the rest.
    pub findings: Vec<Finding>,
    pub problems: Vec<Error>,
    /// All units in search order, where that is not just the order of the layers.
    pub sequence: Option<Vec<CopyId>>,
    /// Entries that stand for others, and the copies that they lead to in the end.
    pub links: HashMap<CopyId, CopyId>,
    /// By the file's path in lower case.
    pub patched: HashMap<Vec<u8>, PatchedFile>,
    /// Each unit under each of its names in lower case.
    units_by_name: OnceLock<HashMap<Name, Vec<CopyId>>>,
}

/// The entries that bear on a request.
#[derive(Default)]
pub(crate) struct Matches {
    /// In search order.
    pub found: Vec<CopyId>,
    pub ignored: Vec<(CopyId, String)>,
    /// The rule that decided, if the order of the layers did not.
    pub reason: Option<String>,
}

impl Stack {
    pub fn new(profile: &'static Profile, settings: Settings) -> Self {
        let (layers, unloaded, findings, problems) = Default::default();
        let (sequence, links, patched, units_by_name) = Default::default();
        Self {
            profile,
            settings,
            layers,
            unloaded,
            findings,
            problems,
            sequence,
            links,
            patched,
            units_by_name,
        }
    }

    /// Records a pack that could not be opened.
    pub fn lose(&mut self, location: Location, error: Error) {
        self.unloaded.push(Unloaded::new(location, Some(Rule::DAMAGED), error.to_string()));
        self.problems.push(error);
    }

    /// The pack in an entry of `outer`, if it is in one of these formats.
    pub fn open_inner(&mut self, outer: &Layer, index: usize, formats: &[&str]) -> Option<Layer> {
        let error = match outer.open_inner(index) {
            Ok(inner) => match inner.archive.format().map(|format| format.id()) {
                Some(id) if !formats.contains(&id) => {
                    let title = self.profile.title;
                    Error::damaged(format!("it is in the {id} format, which {title} cannot load"))
                        .in_file(inner.archive.label())
                }
                _ => {
                    self.problems.extend_from_slice(inner.archive.problems());
                    return Some(inner);
                }
            },
            Err(error) => error,
        };
        self.findings.push(Rule::DAMAGED.at(&outer.location.source, error.to_string()));
        self.problems.push(error);
        None
    }

    /// Has the engine pass over an entry that was surely meant to count, and lint say so.
    pub fn ignore(&mut self, copy: CopyId, reason: &'static str) {
        let layer = &mut self.layers[copy.layer];
        if layer.unseen.insert(copy.index, reason).is_none() && !layer.is_install_folder {
            let finding = Rule::IGNORED_FILE.at(&layer.location.source, reason);
            self.findings.push(finding.about(&layer.archive.entries()[copy.index].name));
        }
    }

    pub fn why_unseen(&self, copy: CopyId) -> Option<&'static str> {
        self.layers[copy.layer].unseen.get(&copy.index).copied()
    }

    /// The copy whose contents the engine reads when it finds this one.
    pub fn followed(&self, copy: CopyId) -> CopyId {
        self.links.get(&copy).copied().unwrap_or(copy)
    }

    /// The units that go by this name in any way, in search order, unseen ones too.
    pub fn units_called(&self, name: &[u8]) -> &[CopyId] {
        let table = self.units_by_name.get_or_init(|| {
            let mut table: HashMap<Name, Vec<CopyId>> = HashMap::new();
            for copy in self.all_copies(|layer| layer.units.is_some()) {
                let Some(unit) = self.layers[copy.layer].unit(copy.index) else { continue };
                for name in unit.short_name.iter().chain(&unit.path).chain([&unit.request]) {
                    let name = name.as_bytes().to_ascii_lowercase();
                    let copies = table.entry(name.into()).or_default();
                    if copies.last() != Some(&copy) {
                        copies.push(copy);
                    }
                }
            }
            table
        });
        table.get(&Name::from(name.to_ascii_lowercase())).map_or(&[], |copies| copies)
    }

    pub fn entry(&self, copy: CopyId) -> &Entry {
        &self.unit(copy)[0]
    }

    /// The entry, and those after it that are loaded with it.
    pub fn unit(&self, copy: CopyId) -> &[Entry] {
        let layer = &self.layers[copy.layer];
        &layer.archive.entries()[copy.index..][..layer.unit(copy.index).map_or(1, |unit| unit.len)]
    }

    pub fn source(&self, copy: CopyId) -> &str {
        &self.layers[copy.layer].location.source
    }

    /// What the engine would be asked for to get this entry.
    pub fn request_for(&self, copy: CopyId) -> Cow<'_, [u8]> {
        match self.layers[copy.layer].unit(copy.index) {
            Some(unit) => unit.request.as_bytes().into(),
            None => self.profile.with_own_slashes(self.entry(copy).name.as_bytes()),
        }
    }

    pub fn lend_as_requested(&self, copy: CopyId) -> Entry {
        let (contents, request) = (self.followed(copy), self.request_for(copy));
        let mut entry = self.layers[contents.layer].archive.lend(contents.index);
        if entry.name.as_bytes() != &*request {
            entry.name = request[..].into();
        }
        entry
    }

    /// How the engine compares a request with the names of loose files, or of packed ones.
    fn matching(&self, is_loose: bool) -> Matching {
        if !is_loose {
            return self.profile.in_packs;
        }
        Matching {
            ignores_case: self.profile.ignores_case_on_disk || self.settings.host != Host::Linux,
            ignores_slashes: self.settings.host == Host::Windows,
        }
    }

    /// The entries whose path is `request`, and those that only look like it.
    pub fn find_path(&self, request: &[u8]) -> Matches {
        let (mut matches, refusal) = (Matches::default(), (self.profile.refuses)(request));
        for (number, layer) in self.layers.iter().enumerate().filter(|(_, it)| it.units.is_none()) {
            let (entries, matching) = (layer.archive.entries(), self.matching(layer.is_loose()));
            let mut alike: Vec<usize> = layer.archive.lookup().alike(entries, request).collect();
            alike.reverse();
            let mut alike = self.by_preference(number, alike);
            let second_try = (layer.is_loose() && self.profile.retries_in_lower_case)
                .then(|| request.to_ascii_lowercase());
            if second_try.is_some() {
                alike.sort_by_key(|copy| entries[copy.index].name.as_bytes() != request);
            }
            for copy in alike {
                let name = &entries[copy.index].name;
                let fold = |name| matching.fold(Cow::Borrowed(name));
                if let Some(reason) = refusal.or(layer.unseen.get(&copy.index).copied()) {
                    matches.ignored.push((copy, reason.into()));
                } else if fold(name.as_bytes()) == fold(request)
                    || second_try.as_deref() == Some(name.as_bytes())
                {
                    matches.found.push(copy);
                } else {
                    let rule = match name.as_bytes().eq_ignore_ascii_case(request) {
                        true if layer.is_loose() => "letter case matters on Linux",
                        true => "letter case matters in this engine's packs",
                        false => "the engine takes slashes and dots as they are",
                    };
                    matches.ignored.push((copy, format!("it is named {name}, and {rule}")));
                }
            }
        }
        matches
    }

    /// What the chosen layers hold, in search order.
    fn all_copies(&self, is_chosen: impl Fn(&Layer) -> bool) -> Vec<CopyId> {
        if let Some(sequence) = &self.sequence {
            return sequence.clone();
        }
        let layers = self.layers.iter().enumerate().filter(|(_, layer)| is_chosen(layer));
        let copies = layers.flat_map(|(number, layer)| {
            let indexes = match &layer.units {
                Some(units) => units.iter().map(|unit| unit.index).collect(),
                None => (0..layer.archive.entries().len()).collect(),
            };
            self.by_preference(number, indexes)
        });
        copies.collect()
    }

    /// Reorders entries that are in stored order, so that of two alike the one found is first.
    fn by_preference(&self, layer: usize, mut indexes: Vec<usize>) -> Vec<CopyId> {
        match self.profile.repeats {
            Repeats::LastWins => indexes.reverse(),
            Repeats::MetBySearch => {
                indexes.sort_by_key(|index| !self.layers[layer].picked.contains(index))
            }
            Repeats::FirstWins | Repeats::Undefined => {}
        }
        indexes.into_iter().map(|index| CopyId { layer, index }).collect()
    }

    /// Every file of the game, as its copies in search order.
    ///
    /// Packs and folders may differ on letter case, so that the winner depends on how a name is
    /// asked for. A copy counts as hidden if it loses under its own spelling or, where it would
    /// answer to that too, in lower case.
    pub fn files(&self) -> Vec<Vec<CopyId>> {
        let [in_packs, on_disk] = [false, true].map(|is_loose| self.matching(is_loose));
        let mut files: Vec<Vec<CopyId>> = Vec::new();
        let total = self.layers.iter().map(|layer| layer.archive.entries().len()).sum();
        let mut packed: HashMap<Cow<[u8]>, usize> = HashMap::with_capacity(total);
        let mut loose: HashMap<Cow<[u8]>, usize> = HashMap::new();
        for copy in self.all_copies(|_| true) {
            if self.why_unseen(copy).is_some() {
                continue;
            }
            let is_loose = self.layers[copy.layer].is_loose();
            let (own, request) = (self.matching(is_loose), self.request_for(copy));
            let lower = own.fold(Cow::Borrowed(&request));
            let rival = [&request, &lower].into_iter().flat_map(|name| {
                let name = || Cow::Borrowed(&name[..]);
                [packed.get(&*in_packs.fold(name())), loose.get(&*on_disk.fold(name()))]
            });
            let at = rival.flatten().min().copied().unwrap_or(files.len());
            match files.get_mut(at) {
                Some(copies) => copies.push(copy),
                None => files.push(vec![copy]),
            }
            let table = if is_loose { &mut loose } else { &mut packed };
            table.entry(own.fold(request)).or_insert(at);
        }
        files
    }

    /// Whether the engine applies all of these copies of one file.
    pub fn accumulates(&self, copies: &[CopyId]) -> bool {
        copies.first().is_some_and(|copy| (self.profile.accumulates)(&self.request_for(*copy)))
    }

    /// Of copies in search order, those that the engine may take instead of the first.
    pub fn tied(&self, copies: &[CopyId]) -> Vec<CopyId> {
        let [first, rest @ ..] = copies else { return Vec::new() };
        let is_undefined = self.profile.repeats == Repeats::Undefined;
        // A later leader matters only if it is sure to beat something in its own class.
        let (mut leaders, mut last_leader) = (vec![first.layer], first.layer);
        let may_win = |copy: &CopyId| {
            if last_leader == copy.layer {
                return is_undefined;
            }
            let beats =
                |leader: &usize| self.layers[*leader].surely_beats(&self.layers[copy.layer]);
            let is_beaten = leaders.iter().any(beats);
            if !is_beaten {
                last_leader = copy.layer;
                let tie = self.layers[copy.layer].tie.as_ref();
                leaders.extend(tie.and_then(|tie| tie.precedence.as_ref()).map(|_| copy.layer));
            }
            !is_beaten
        };
        rest.iter().copied().filter(may_win).collect()
    }
}
