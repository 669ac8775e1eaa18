//! Looking over a game's folders to learn what the engine would mount, before any pack is opened.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::layer::{Tie, Unloaded};
use super::lint::{Finding, Rule};
use super::profiles::Profile;
use super::{Host, Launch};
use crate::base::platform::folder_of;
use crate::base::{AtPath, Error, ErrorKind, Name, Result};
use crate::open::Opener;

/// A file or folder of a game.
#[derive(Clone)]
pub(super) struct Site {
    pub path: PathBuf,
    /// Relative to the game's folder, with `/`.
    pub source: String,
    pub is_folder: bool,
}

impl Site {
    pub fn root(path: &Path) -> Self {
        Self { path: path.into(), source: ".".into(), is_folder: path.is_dir() }
    }

    /// Something that may lie anywhere, and goes by the name that it was given under.
    pub fn outside(path: &Path) -> Self {
        Self { source: path.to_string_lossy().into(), ..Self::root(path) }
    }

    fn join(&self, name: &std::ffi::OsStr) -> Self {
        let (path, name) = (self.path.join(name), Name::from(name.as_encoded_bytes()));
        let source = match self.source.as_str() {
            "." => name.to_text().into(),
            folder => format!("{folder}/{}", name.to_text()),
        };
        Self { is_folder: path.is_dir(), path, source }
    }

    pub fn parent(&self) -> Self {
        match self.source.rsplit_once('/').unwrap_or((".", &self.source)) {
            (_, "." | "..") => self.join("..".as_ref()),
            (folder, _) => Self { source: folder.into(), ..Self::root(folder_of(&self.path)) },
        }
    }

    /// What is in this folder, sorted by name.
    pub fn children(&self) -> Vec<Self> {
        self.names().iter().map(|name| self.join(name)).collect()
    }

    fn names(&self) -> BTreeSet<std::ffi::OsString> {
        self.path.read_dir().into_iter().flatten().flatten().map(|item| item.file_name()).collect()
    }

    /// The child of exactly this name, or else of this name in other letter case.
    pub fn child_in_any_case(&self, name: impl AsRef<std::ffi::OsStr>) -> Option<Self> {
        let (names, name) = (self.names(), name.as_ref());
        let other = || names.iter().find(|other| other.eq_ignore_ascii_case(name));
        names.get(name).or_else(other).map(|name| self.join(name))
    }

    /// Follows a path from here, overlooking letter case.
    pub fn reach(&self, path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        if path.has_root() {
            return path.exists().then(|| Self::outside(path));
        }
        path.components().try_fold(self.clone(), |site, step| match step {
            Component::Normal(name) => site.child_in_any_case(name),
            Component::ParentDir => Some(site.parent()),
            _ => Some(site),
        })
    }

    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    pub fn lower_name(&self) -> String {
        self.name().to_ascii_lowercase()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
    }
}

/// A pack or a folder of loose files that the engine searches.
pub(super) struct Mount {
    pub site: Site,
    /// The game folder that brought it in, for engines that search folder by folder.
    pub home: Option<String>,
    pub tie: Option<Tie>,
}

pub(super) struct Survey<'a> {
    pub launch: &'a Launch,
    pub opener: Opener,
    pub root: Site,
    /// In search order.
    pub mounts: Vec<Mount>,
    pub unloaded: Vec<Unloaded>,
    pub findings: Vec<Finding>,
    /// Packs and game folders, which are not counted as loose files of the folder around them.
    pub claimed: BTreeSet<PathBuf>,
}

impl<'a> Survey<'a> {
    pub fn of(path: &Path, launch: &'a Launch, opener: &Opener) -> Result<Self> {
        let mut survey = Self {
            launch,
            opener: opener.clone(),
            root: Site::root(path),
            mounts: Vec::new(),
            unloaded: Vec::new(),
            findings: Vec::new(),
            claimed: BTreeSet::new(),
        };
        match (path.metadata()?.is_dir(), survey.profile().has_lumps) {
            (true, true) => Err(Error::refused("a Doom game is named by its IWAD, not its folder")
                .advise("name a file such as doom2.wad, and each further WAD with --mod")),
            (false, false) => Err(Error::refused("a game is a folder, and this is a file")
                .advise("name the game's folder, or leave out --engine to read one pack")),
            _ => (survey.profile().survey)(&mut survey).map(|()| survey),
        }
    }

    pub fn profile(&self) -> &'static Profile {
        self.launch.engine.0
    }

    pub fn base_name(&self) -> &'a Path {
        self.launch.base.as_deref().unwrap_or(Path::new(self.profile().base))
    }

    /// A file of settings. Engines take any bytes, and legacy encodings are common.
    pub fn read_text(&self, file: &Site) -> Result<String> {
        let source = self.opener.open_bytes(&file.path)?;
        let bytes = source.read("the text", 0, source.len()).at_path(&file.path)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// Whether `site` is new to the survey.
    pub fn claim(&mut self, site: &Site) -> bool {
        self.claimed.insert(site.path.clone())
    }

    /// Adds to the end of the search order, unless it is there already.
    pub fn mount(&mut self, site: Site, home: Option<&Site>) {
        if self.claim(&site) {
            self.mounts.push(Mount { site, home: home.map(|home| home.source.clone()), tie: None });
        }
    }

    pub fn skip(&mut self, site: Site, rule: Rule, reason: impl Into<String>) {
        if self.claim(&site) {
            self.unloaded.push(Unloaded::new(site, Some(rule), reason));
        }
    }

    /// Skips what is meant to be left out, so that lint has nothing to say about it.
    pub fn pass_over(&mut self, site: Site, reason: impl Into<String>) {
        if self.claim(&site) {
            self.unloaded.push(Unloaded::new(site, None, reason));
        }
    }

    /// Whether the engine finds `site` when it asks the host for `wanted`, which can differ only
    /// in letter case.
    pub fn is_found_as(&mut self, site: &Site, wanted: &str) -> bool {
        if site.name() == wanted {
            return true;
        }
        let reason = wrong_case(wanted);
        if self.launch.host == Host::Linux {
            self.skip(site.clone(), Rule::PACK_CASE, reason);
            return false;
        }
        self.findings.push(Rule::PACK_CASE.at(&site.source, reason).softened());
        true
    }

    /// A folder in the game's, if the engine finds it.
    pub fn game_folder(&mut self, name: impl AsRef<Path>) -> Option<Site> {
        let name = name.as_ref();
        let site = self.root.reach(name).filter(|site| site.is_folder)?;
        let wanted = name.file_name().and_then(|name| name.to_str());
        wanted.is_none_or(|wanted| self.is_found_as(&site, wanted)).then_some(site)
    }

    /// Fails for a folder that the user named and that is not there in any letter case.
    pub fn require_folder(&self, name: &Path, advice: &str) -> Result<()> {
        if self.root.reach(name).is_some_and(|site| site.is_folder) {
            return Ok(());
        }
        let folders = self.root.children().into_iter().filter(|child| child.is_folder);
        let folders: Vec<String> = folders.take(12).map(|folder| folder.source).collect();
        let among = match &folders[..] {
            [] => String::new(),
            _ => format!(" among {}", folders.join(", ")),
        };
        let cause = format!("there is no folder \"{}\"{among}", name.display());
        Err(Error::new(ErrorKind::NotFound, cause).advise(advice))
    }

    /// Checks that the mods exist, and the base too unless a mod can stand without it.
    pub fn require_named_folders(&mut self) -> Result<()> {
        for name in &self.launch.mods {
            self.require_folder(name, "--mod takes the name of a folder in the game's")?;
        }
        let base = self.base_name();
        let found = self.require_folder(base, "name the folder above it, or another with --base");
        if found.is_ok() || self.launch.base.is_some() || self.launch.mods.is_empty() {
            return found;
        }
        let message =
            "the base game is not there, so its files are missing; name its folder with --base";
        self.findings.push(Rule::MISSING_SOURCE.at(&base.to_string_lossy(), message));
        Ok(())
    }
}

pub(super) fn wrong_case(wanted: &str) -> String {
    format!(
        "the engine asks for {wanted}, so this is not found on Linux, where letter case matters; \
         rename it to {wanted}"
    )
}
