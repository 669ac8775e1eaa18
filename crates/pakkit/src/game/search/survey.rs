//! Looking over a game's folders to learn what the engine would mount, before any pack is opened.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::finding::{Finding, Rule};
use super::layer::{Mount, Tie, Unloaded};
use super::location::Location;
use super::profile::Profile;
use super::settings::{Host, Setting, Settings, USER_DIR};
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
    pub problems: Vec<Error>,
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
        let (mounts, unloaded, findings, problems, claimed) = Default::default();
        let root = Location::root(path);
        Self { profile, settings, opener, root, mounts, unloaded, findings, problems, claimed }
    }

    pub fn base_name(&self) -> &'a Path {
        let usual = || {
            let mut names =
                [self.profile.base].into_iter().chain(self.profile.other_bases.to_vec());
            Path::new(names.find(|name| self.root.has_folder(name)).unwrap_or(self.profile.base))
        };
        self.settings.base.as_deref().unwrap_or_else(usual)
    }

    /// The file or folder that each value of a setting names.
    pub fn named_by(&self, setting: &Setting) -> Result<Vec<Location>> {
        let locate = |value| {
            let path = Path::new(value);
            self.opener.allowed_roots.check(path)?;
            path.metadata().at_path(path)?;
            Ok(Location::outside(path.components().as_path()))
        };
        self.settings.all(setting).map(locate).collect()
    }

    /// The places that hold game folders, in search order: the player's own, then the install.
    pub fn roots(&self) -> Result<Vec<Location>> {
        let mut roots = self.named_by(&USER_DIR)?;
        roots.push(self.root.clone());
        Ok(roots)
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
        self.push(Mount { home: home.map(|home| home.source.clone()), ..Mount::new(location) });
    }

    pub fn push(&mut self, mount: Mount) {
        if self.claim(&mount.location) {
            self.mounts.push(mount);
        }
    }

    /// Mounts packs that the engine may load in any order.
    pub fn mount_tied(&mut self, packs: Vec<Location>, home: &Location) {
        let class = self.mounts.len();
        packs.into_iter().rev().for_each(|pack| self.mount(pack, Some(home)));
        if let tied @ [_, _, ..] = &mut self.mounts[class..] {
            for (member, mount) in tied.iter_mut().enumerate() {
                mount.tie = Some(Tie { class, member, precedence: None });
            }
        }
    }

    /// Leaves out a mod that the user named and the engine cannot load. No answer is whole then.
    pub fn reject(&mut self, location: Location, rule: Rule, reason: impl Into<String>) {
        let reason = reason.into();
        self.problems.push(Error::unsupported(&reason).in_file(&location.source));
        self.skip(location, rule, reason);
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
        if location.name() == wanted || self.profile.ignores_case_on_disk {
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
        self.folder_in(&self.root.clone(), name.as_ref())
    }

    pub fn folder_in(&mut self, root: &Location, name: &Path) -> Option<Location> {
        let location = root.reach(name).filter(|location| location.is_folder)?;
        let wanted = name.file_name().and_then(|name| name.to_str());
        wanted.is_none_or(|wanted| self.is_found_as(&location, wanted)).then_some(location)
    }

    /// Fails for a folder that the user named and that is not there in any letter case.
    pub fn require_folder(&self, name: &Path, setting: &'static str, advice: &str) -> Result<()> {
        if self.roots()?.iter().any(|root| root.reach(name).is_some_and(|it| it.is_folder)) {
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
