//! What will fail or surprise in an engine: in one pack, in files yet to be packed, or in a game.

mod lumps;
mod names;
mod pack;
mod rules;

use std::cmp::Reverse;
use std::path::Path;

pub(super) use pack::{EMPTY_PACK, too_many_entries, wrong_format};
pub use rules::{Finding, Level, Rule};

use super::profiles::{Profile, starbound};
use super::survey::Site;
use super::{Game, Launch};
use crate::archive::Archive;
use crate::base::{Name, object};

/// All that lint found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lint {
    /// Errors first, and those of one rule in one source together.
    pub findings: Vec<Finding>,
}

impl Lint {
    fn new(mut findings: Vec<Finding>) -> Self {
        findings.sort_by(|a, b| {
            let [a, b] = [a, b].map(|it| (Reverse(it.level), &it.source, it.rule.id()));
            a.cmp(&b)
        });
        findings.dedup_by(|a, b| (&a.source, &a.message) == (&b.source, &b.message));
        Self { findings }
    }

    /// Whether something will not load.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }
}

object!(Lint, |lint| { "findings": lint.findings });

/// Checks one pack, or a folder as if it were packed. `path` is where the pack is or will be.
///
/// ```
/// use pakkit::game::{Engine, Launch, lint};
///
/// let mut draft = pakkit::Draft::new(pakkit::Format::by_id("quake-pak")?);
/// draft.add("mymod/progs.dat", pakkit::Source::from_bytes("..."));
/// let report = lint(draft.plan().preview(), "pak0.pak", &Launch::new(Engine::by_id("quake")?));
/// assert_eq!(report.findings[0].rule.id(), "wrong-root");
/// # Ok::<(), pakkit::Error>(())
/// ```
pub fn lint(archive: &Archive, path: impl AsRef<Path>, launch: &Launch) -> Lint {
    let site = Site::outside(path.as_ref());
    let mut check = Check::new(archive, &site.source, launch, true);
    check.pack_by_itself(&site);
    if check.profile.id == "starbound"
        && let Err(error) = starbound::Metadata::of(archive)
    {
        check.findings.push(starbound::bad_metadata(&site.source, &error));
    }
    Lint::new(check.contents())
}

/// The checks on one pack or folder.
struct Check<'a> {
    archive: &'a Archive,
    source: &'a str,
    launch: &'a Launch,
    profile: &'static Profile,
    /// The files are in a pack or about to be, as opposed to lying loose in a game.
    is_packed: bool,
    findings: Vec<Finding>,
}

impl<'a> Check<'a> {
    fn new(archive: &'a Archive, source: &'a str, launch: &'a Launch, is_packed: bool) -> Self {
        Self { archive, source, launch, profile: launch.engine.0, is_packed, findings: Vec::new() }
    }

    fn report(&mut self, rule: Rule, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message));
    }

    fn report_entry(&mut self, rule: Rule, name: &Name, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message).about(name));
    }

    fn contents(mut self) -> Vec<Finding> {
        self.damage();
        if self.is_packed {
            self.size();
            self.zip_features();
        }
        if self.profile.has_lumps {
            self.lumps();
        } else {
            self.root();
            self.names();
        }
        self.findings
    }
}

impl Game {
    /// Checks the game's layout, and every pack and folder that is loaded.
    pub fn lint(&self) -> Lint {
        let mut findings = self.findings.clone();
        for unloaded in &self.unloaded {
            findings
                .extend(unloaded.rule.map(|rule| rule.at(&unloaded.site.source, &unloaded.reason)));
        }
        for layer in &self.layers {
            // An install folder holds programs and manuals, which are no assets.
            if layer.site.source == "."
                && self.profile().id == "goldsrc"
                && self.launch.base.is_none()
            {
                continue;
            }
            let (source, is_packed) = (&layer.site.source, !layer.site.is_folder);
            findings.extend(Check::new(&layer.archive, source, &self.launch, is_packed).contents());
        }
        findings.extend(self.files_without_effect());
        Lint::new(findings)
    }

    /// Loose files that a pack beside them hides, and patches that attach to nothing.
    fn files_without_effect(&self) -> Vec<Finding> {
        let (mut findings, profile) = (Vec::new(), self.profile());
        let contests = self.contests();
        for contest in &contests {
            let winner = &self.layers[contest.spots[0].layer];
            for &spot in &contest.spots[1..] {
                let own = &self.layers[spot.layer];
                if own.home.as_ref() == Some(&own.site.source)
                    && own.home == winner.home
                    && !winner.site.is_folder
                {
                    let message = format!(
                        "in {}, the copy in {} wins over this loose file; move it to a mod's \
                         folder or a later pack",
                        profile.title, winner.site.source
                    );
                    let finding = Rule::HIDDEN_LOOSE_FILE.at(&own.site.source, message);
                    findings.push(finding.about(&self.entry(spot).name));
                }
            }
        }
        findings.extend(starbound::idle_patches(self, &contests));
        findings
    }
}
