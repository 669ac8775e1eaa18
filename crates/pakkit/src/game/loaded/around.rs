//! Making do with less than a game: one of its folders, a pack, or a map's own file.

use std::ffi::OsStr;
use std::path::Path;

use super::Game;
use crate::archive::{Archive, Entry, Origin};
use crate::assets::surroundings::{game_folder_of, has_signs_of_a_game};
use crate::assets::{Assets, Category};
use crate::base::platform::folder_of;
use crate::base::{AtPath, Error, ErrorKind, Job, Remedy, Result};
use crate::decoders::formats::maps::paths::{between, has_extension, without_extension};
use crate::game::engine::Engine;
use crate::game::launch::Launch;
use crate::game::search::{CopyId, Layer, Location, Mount, Stack};
use crate::open::{Opener, names_an_entry};

impl Game {
    /// Opens what maps are to be read in, for [`needs`](Self::needs): a game, one of its folders, a
    /// pack, or a map's or a model's own file. A file in a folder such as `maps` brings the game
    /// around it along. Without a `launch`, the layout or else the maps tell the engine.
    pub fn around(
        address: impl AsRef<Path>,
        launch: Option<&Launch>,
        opener: &Opener,
        job: &Job,
    ) -> Result<Self> {
        let path = address.as_ref();
        let is_game = match launch {
            Some(launch) if path.is_dir() && launch.names_folders() => true,
            Some(launch) => launch.engine().is_game(path),
            None => {
                Engine::all().any(|engine| engine.is_game(path) && engine.0.references.is_some())
            }
        };
        if is_game {
            let launch =
                launch.cloned().map_or_else(|| Engine::guess(path).map(Launch::new), Ok)?;
            return Self::open_with(path, &launch, opener, job);
        }
        let is_scene = matches!(
            Category::of_name(path.as_os_str().as_encoded_bytes()),
            Category::Map | Category::Model
        );
        let files = match (!is_scene || path.is_dir()).then(|| opener.open(path)) {
            None => return Self::around_file(path, launch, opener, job),
            Some(Err(error)) if error.kind() == ErrorKind::UnknownFormat => {
                return Self::around_file(path, launch, opener, job);
            }
            Some(files) => files?,
        };
        let launch = launch.cloned().map_or_else(|| launch_for(&files, None, path), Ok)?;
        match path.is_dir().then(|| Self::in_folder(path, &launch, opener, job)).flatten() {
            Some(game) => game,
            None => Self::of_files(&files, Some(&launch)),
        }
    }

    /// One pack or folder as if it were a whole game. Without a `launch`, its maps tell the engine.
    pub fn of_files(files: &Archive, launch: Option<&Launch>) -> Result<Self> {
        let path = Path::new(files.label());
        let launch = launch.cloned().map_or_else(|| launch_for(files, None, path), Ok)?;
        let rules = launch.engine().0;
        let mut stack = Stack::new(&rules.profile, launch.settings.clone());
        let location = Location { is_folder: files.format().is_none(), ..Location::outside(path) };
        stack.problems.extend_from_slice(files.problems());
        stack.layers.push(Layer::new(Mount::new(location), files.clone()));
        (rules.settle)(&mut stack);
        // What a lone pack lacks to be a game is no fault.
        stack.findings.clear();
        let doubt = format!("only {} was searched, and not the game that it is for", files.label());
        let (opener, doubt_about_files) = (Opener::new().limits(*files.limits()), Some(doubt));
        Ok(Self {
            path: path.into(),
            launch,
            survey_digest: 0,
            opener,
            stack,
            own_file: None,
            doubt_about_files,
        })
    }

    fn around_file(
        path: &Path,
        launch: Option<&Launch>,
        opener: &Opener,
        job: &Job,
    ) -> Result<Self> {
        let (single, index) = Assets::of_file(opener, path)?;
        let folder = game_folder_of(path).filter(|_| !names_an_entry(path));
        let home = folder.as_deref().unwrap_or(path);
        let launch =
            launch.cloned().map_or_else(|| launch_for(single.archive(), Some(index), home), Ok)?;
        if names_an_entry(path) {
            let own_file = Some(CopyId { layer: 0, index });
            return Ok(Self { own_file, ..Self::of_files(single.archive(), Some(&launch))? });
        }
        if let Some(game) = folder.and_then(|folder| Self::in_folder(&folder, &launch, opener, job))
            && let Some(game) = game?.with_own_file(path)
        {
            return Ok(game);
        }
        let game = Self::of_files(&siblings(path, opener)?, Some(&launch))?;
        Ok(Self { own_file: Some(CopyId { layer: 0, index: 0 }), ..game })
    }

    /// The game that a folder is the base or a mod of. `None` if it is no game's folder.
    fn in_folder(
        folder: &Path,
        launch: &Launch,
        opener: &Opener,
        job: &Job,
    ) -> Option<Result<Self>> {
        let (engine, real) = (launch.engine(), folder.canonicalize().ok()?);
        let (parent, name) = (real.parent()?, real.file_name()?);
        let base = launch.settings.base.as_deref().or(engine.base().map(Path::new));
        let is_in_game = match base {
            Some(base) => Location::root(parent).reach(base).is_some_and(|it| it.is_folder),
            None => engine.is_game(folder),
        };
        let mut loaded =
            base.into_iter().chain(launch.settings.mods.iter().map(|name| name.as_path()));
        let is_loaded = loaded.any(|own| own.as_os_str().eq_ignore_ascii_case(name));
        let (root, launch) = match is_in_game {
            true if is_loaded => (parent, launch.clone()),
            true => (parent, launch.clone().with_mod(name)),
            false if base.is_some() && has_signs_of_a_game(folder) => {
                (folder, launch.clone().base("."))
            }
            false => return None,
        };
        Some(Self::open_with(root, &launch, opener, job))
    }

    /// Marks the loose file at `path`, if the engine searches the folder that it is in.
    fn with_own_file(mut self, path: &Path) -> Option<Self> {
        let real = folder_of(path).canonicalize().ok()?.join(path.file_name()?);
        let copy = self.stack.layers.iter().enumerate().find_map(|(layer, own)| {
            let relative = real.strip_prefix(own.location.path.canonicalize().ok()?).ok()?;
            Some(CopyId {
                layer,
                index: own.archive.find(relative.as_os_str().as_encoded_bytes())?,
            })
        })?;
        let copies =
            (self.rules().namespace.find)(&self.stack, &self.stack.request_for(copy)).found;
        self.doubt_about_files = copies.first().filter(|winner| **winner != copy).map(|winner| {
            format!(
                "the engine loads the copy in {} in place of {}",
                self.stack.source(*winner),
                path.display()
            )
        });
        Some(Self { own_file: Some(copy), ..self })
    }
}

impl Launch {
    fn names_folders(&self) -> bool {
        !self.settings.mods.is_empty() || self.settings.base.is_some()
    }
}

/// A file, and after it the others in its folder. A map and what has its name count as in `maps`.
/// Links are left out, since they may lead anywhere.
fn siblings(file: &Path, opener: &Opener) -> Result<Archive> {
    let (folder, own) = (folder_of(file), file.file_name().unwrap_or_default());
    let is_map = has_extension(own.as_encoded_bytes(), &["bsp"]);
    let name_in_game = |name: &OsStr| {
        let name = name.as_encoded_bytes();
        let rest = name.strip_prefix(without_extension(own.as_encoded_bytes()));
        let goes_with_map =
            matches!(rest, Some([b'.' | b'_' | b'@', ..])) && !has_extension(name, &["wad"]);
        between(if is_map && goes_with_map { "maps/" } else { "" }, name, "")
    };
    let mut entries = vec![Entry::detached(name_in_game(own), opener.open_bytes(file)?)];
    for item in folder.read_dir().at_path(folder)?.flatten().filter(|item| item.file_name() != own)
    {
        let is_allowed = opener.allowed_roots.check(&item.path()).is_ok();
        if let Some(metadata) = item.metadata().ok().filter(|it| it.is_file() && is_allowed) {
            entries.push(Entry::on_disk(name_in_game(&item.file_name()), item.path(), &metadata));
        }
    }
    entries[1..].sort_by(|a, b| a.name.cmp(&b.name));
    let index = Archive::gather(folder.display().to_string(), opener.limits, entries);
    Ok(Archive::new(index, None, Origin::None))
}

/// The engine that `files`, or the `one` among them, are made for. The game around `folder` may
/// show which of its ports is in use.
fn launch_for(files: &Archive, one: Option<usize>, folder: &Path) -> Result<Launch> {
    const TRIED: usize = 16;
    let engines = || Engine::all().filter_map(|engine| Some((engine, engine.0.references?)));
    let of_kind = |kind| {
        (0..files.entries().len())
            .filter(move |at| Category::of_name(files.entries()[*at].name.as_bytes()) == kind)
    };
    let tried: Vec<usize> = match one {
        Some(index) => vec![index],
        None => {
            of_kind(Category::Map).take(TRIED).chain(of_kind(Category::Model).take(TRIED)).collect()
        }
    };
    let by_content = tried.into_iter().find_map(|index| {
        let (name, bytes) = (&files.entries()[index].name, crate::assets::read(files, index).ok()?);
        engines().find(|(_, it)| (it.recognises)(name.as_bytes(), &bytes))
    });
    let format = files.format().filter(|_| one.is_none());
    let by_format = || {
        // Where a game is one file, that file's format tells its engine.
        let reads = |engine: &Engine| format.is_some_and(|it| engine.0.profile.reads(it.id()));
        let has_maps = of_kind(Category::Map).next().is_some();
        engines().find(|(engine, _)| engine.game_file().is_some() && has_maps && reads(engine))
    };
    let by_packs = || {
        let packs = of_kind(Category::Archive).filter(|_| one.is_none() && format.is_none());
        let mut packs = packs.take(TRIED).filter_map(|index| files.open_nested(index).ok());
        packs.find_map(|pack| launch_for(&pack, None, folder).ok()).map(|it| it.engine())
    };
    let Some(engine) = by_content.or_else(by_format).map(|(engine, _)| engine).or_else(by_packs)
    else {
        let cause = "this is no game, and no map or model here shows which engine it is for";
        return Err(Error::refused(cause)
            .suggest(Remedy::Use("engine"), "{}")
            .in_file(files.label()));
    };
    let installed = folder.canonicalize().ok().and_then(|it| Engine::guess(it.parent()?).ok());
    let port = installed.filter(|port| port.base().is_some() && port.base() == engine.base());
    Ok(Launch::new(port.unwrap_or(engine)))
}
