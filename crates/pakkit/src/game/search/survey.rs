//! Looking over a game's folders to learn what the engine would mount, before any pack is opened.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::finding::{Finding, Rule};
use super::layer::{Mount, Unloaded};
use super::location::Location;
use super::profile::Profile;
use super::settings::{Host, Settings};
use crate::base::{AtPath, Error, ErrorKind, Remedy, Result, platform};
use crate::open::Opener;

pub(crate) struct Survey<'a> {
    pub profile: &'static Profile,
    pub settings: &'a Settings,
    pub opener: &'a Opener,
    pub root: Location,
    /// In search order.
    pub mounts: Vec<Mount>,
    pub unloaded: Vec<Unloaded>,
    pub findings: Vec<Finding>,
    /// Packs and game folders, which are not counted as loose files of the folder around them.
    pub claimed: BTreeSet<PathBuf>,
}

impl<'a> Survey<'a> {
    pub fn new(
        path: &Path,
        profile: &'static Profile,
        settings: &'a Settings,
        opener: &'a Opener,
    ) -> Self {
        let (mounts, unloaded, findings, claimed) = Default::default();
        let root = Location::root(path);
        Self { profile, settings, opener, root, mounts, unloaded, findings, claimed }
    }

    pub fn base_name(&self) -> &'a Path {
        self.settings.base.as_deref().unwrap_or(Path::new(self.profile.base))
    }

    pub fn read(&self, file: &Location) -> Result<Vec<u8>> {
        let source = self.opener.open_bytes(&file.path)?;
        source.read("the text", 0, source.len()).at_path(&file.path)
    }

    /// Changes with the search order, and with any pack in or out of it.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let mounted = self.mounts.iter().map(|mount| &mount.location);
        for location in mounted.chain(self.unloaded.iter().map(|unloaded| &unloaded.location)) {
            let file = location.path.metadata().ok().filter(|metadata| metadata.is_file());
            let state = file.map(|it| (platform::identity(&it), it.len(), it.modified().ok()));
            (&location.path, state).hash(&mut hasher);
        }
        self.mounts.len().hash(&mut hasher);
        self.findings.iter().for_each(|finding| finding.message.hash(&mut hasher));
        hasher.finish()
    }

    /// Whether `location` is new to the survey.
    pub fn claim(&mut self, location: &Location) -> bool {
        self.claimed.insert(location.path.clone())
    }

    /// Adds to the end of the search order, unless it is there already.
    pub fn mount(&mut self, location: Location, home: Option<&Location>) {
        if self.claim(&location) {
            let home = home.map(|home| home.source.clone());
            self.mounts.push(Mount { home, ..Mount::new(location) });
        }
    }

    pub fn skip(&mut self, location: Location, rule: Rule, reason: impl Into<String>) {
        if self.claim(&location) {
            self.unloaded.push(Unloaded::new(location, Some(rule), reason));
        }
    }

    /// Skips what is meant to be left out, so that lint has nothing to say about it.
    pub fn pass_over(&mut self, location: Location, reason: impl Into<String>) {
        if self.claim(&location) {
            self.unloaded.push(Unloaded::new(location, None, reason));
        }
    }

    /// Whether the engine finds `location` when it asks the host for `wanted`, which can differ only
    /// in letter case.
    pub fn is_found_as(&mut self, location: &Location, wanted: &str) -> bool {
        if location.name() == wanted {
            return true;
        }
        let reason = wrong_case(wanted);
        if self.settings.host == Host::Linux {
            self.skip(location.clone(), Rule::PACK_CASE, reason);
            return false;
        }
        self.findings.push(Rule::PACK_CASE.at(&location.source, reason).softened());
        true
    }

    /// A folder in the game's, if the engine finds it.
    pub fn game_folder(&mut self, name: impl AsRef<Path>) -> Option<Location> {
        let name = name.as_ref();
        let location = self.root.reach(name).filter(|location| location.is_folder)?;
        let wanted = name.file_name().and_then(|name| name.to_str());
        wanted.is_none_or(|wanted| self.is_found_as(&location, wanted)).then_some(location)
    }

    /// Fails for a folder that the user named and that is not there in any letter case.
    pub fn require_folder(&self, name: &Path, setting: &'static str, advice: &str) -> Result<()> {
        if self.root.reach(name).is_some_and(|location| location.is_folder) {
            return Ok(());
        }
        let folders = self.root.children().into_iter().filter(|child| child.is_folder);
        let folders: Vec<String> = folders.take(12).map(|folder| folder.source).collect();
        let among = match &folders[..] {
            [] => String::new(),
            _ => format!(" among {}", folders.join(", ")),
        };
        let cause = format!("there is no folder \"{}\"{among}", name.display());
        Err(Error::new(ErrorKind::NotFound, cause).suggest(Remedy::Setting(setting), advice))
    }

    /// Checks that the mods exist, and the base too unless a mod can stand without it.
    pub fn require_named_folders(&mut self) -> Result<()> {
        for name in &self.settings.mods {
            self.require_folder(name, "mod", "{} takes the name of a folder in the game's")?;
        }
        let base = self.base_name();
        let found =
            self.require_folder(base, "base", "name the folder above it, or another with {}");
        if found.is_ok() || self.settings.base.is_some() || self.settings.mods.is_empty() {
            return found;
        }
        let message = format!(
            "the base game is not there, so its files are missing; name its folder with {}",
            Remedy::Setting("base")
        );
        self.findings.push(Rule::MISSING_SOURCE.at(&base.to_string_lossy(), message));
        Ok(())
    }
}

pub(crate) fn wrong_case(wanted: &str) -> String {
    format!(
        "the engine asks for {wanted}, so this is not found on Linux, where letter case matters; \
         rename it to {wanted}"
    )
}
