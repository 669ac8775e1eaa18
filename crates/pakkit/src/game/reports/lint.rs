//! What will fail or surprise in an engine: in one pack, in files yet to be packed, or in a game.

use std::cmp::Reverse;
use std::path::Path;

use crate::archive::Archive;
use crate::base::object;
use crate::game::checks::{Check, too_many_entries, wrong_format};
use crate::game::launch::Launch;
use crate::game::loaded::Game;
use crate::game::needs;
use crate::game::rules::Rules;
use crate::game::search::{CopyId, Finding, Level, Location, Rule, Stack};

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
    let (rules, path) = (launch.engine().0, path.as_ref());
    let (profile, source) = (&rules.profile, &path.to_string_lossy());
    let mut check = Check {
        archive,
        source,
        profile,
        is_packed: true,
        is_in_game: false,
        findings: Vec::new(),
    };
    let name = Location::outside(path.file_name().unwrap_or_default().as_ref());
    let name = Location { is_folder: false, ..name };
    let is_asset = profile.asset_packs.iter().any(|(own, _)| *own == name.extension());
    if is_asset && archive.format().is_some() {
        let misfit = wrong_format(profile, profile.asset_packs, &name, archive);
        misfit.into_iter().for_each(|message| check.report(Rule::PACK_FORMAT, message));
        check.damage();
        return Lint::new(check.findings);
    }
    let obstacles =
        [(rules.obstacle)(&launch.settings, archive), too_many_entries(profile, archive)];
    obstacles.into_iter().flatten().for_each(|it| check.report(it.rule, it.reason));
    if let Some(message) = wrong_format(profile, profile.packs, &name, archive) {
        check.report(Rule::PACK_FORMAT, message);
    } else if let Some((rule, message)) = archive.format().and((rules.name_fault)(profile, &name)) {
        // Outside a game, the pack may yet get its final name.
        check.findings.push(rule.at(source, message).softened());
    }
    let alone = rules.references.and_then(|_| Game::of_files(archive, Some(launch)).ok());
    let of_maps = alone.iter().flat_map(|alone| needs::findings(alone, false));
    check.findings.extend(of_maps.map(|finding| Finding { source: source.to_string(), ..finding }));
    Lint::new(check_contents(check, rules))
}

fn check_contents(mut check: Check, rules: &Rules) -> Vec<Finding> {
    check.storage();
    (rules.namespace.check_names)(&mut check);
    (rules.check_pack)(&mut check);
    check.findings
}

impl Game {
    /// Checks the game's layout, and every pack and folder that is loaded.
    pub fn lint(&self) -> Lint {
        let (stack, mut findings) = (&self.stack, self.stack.findings.clone());
        for unloaded in &stack.unloaded {
            findings.extend(
                unloaded.rule.map(|rule| rule.at(&unloaded.location.source, &unloaded.reason)),
            );
        }
        for layer in stack.layers.iter().filter(|layer| !layer.is_install_folder) {
            let check = Check {
                archive: &layer.archive,
                source: &layer.location.source,
                profile: stack.profile,
                is_packed: !layer.location.is_folder,
                is_in_game: true,
                findings: Vec::new(),
            };
            findings.extend(check_contents(check, self.rules()));
        }
        let files = stack.files();
        findings.extend(files.iter().flat_map(|copies| hidden_loose_files(stack, copies)));
        findings.extend((self.rules().check_game)(stack, &files));
        findings.extend(needs::findings(self, true));
        Lint::new(findings)
    }
}

/// The loose copies of a file that a pack beside them hides.
fn hidden_loose_files(stack: &Stack, copies: &[CopyId]) -> impl Iterator<Item = Finding> {
    let winner = &stack.layers[copies[0].layer];
    let is_beside_winner = move |copy: &&CopyId| {
        let own = &stack.layers[copy.layer];
        own.home.as_ref() == Some(&own.location.source)
            && own.home == winner.home
            && !winner.location.is_folder
    };
    copies[1..].iter().filter(is_beside_winner).map(move |&copy| {
        let message = format!(
            "in {}, the copy in {} wins over this loose file; move it to a mod's folder or a later \
             pack",
            stack.profile.title, winner.location.source
        );
        Rule::HIDDEN_LOOSE_FILE.at(stack.source(copy), message).about(&stack.entry(copy).name)
    })
}
