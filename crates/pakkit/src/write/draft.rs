//! The list of what an archive should hold. Contents stay where they are until it is saved.

use std::path::Path;

use super::Plan;
use super::placing::Tables;
use crate::archive::groups::order_in_groups;
use crate::archive::lookup::position_in;
use crate::archive::writer::{Encoding, Review};
use crate::archive::{
    Archive, Attributes, Entry, Format, Inputs, Kind, Source, Winner, declared, no_such_entry,
};
use crate::base::{AtPath, Error, Limits, Name, Remedy, Result};

/// An archive in the making: new, converted, or an edit of one that exists.
///
/// ```
/// use pakkit::{Archive, Draft, Format, Job, Source};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("mod.pk3");
/// let mut draft = Draft::new(Format::for_path(&path)?);
/// draft.add("autoexec.cfg", Source::from_bytes("echo hello"));
/// draft.plan().save_as(&path, &Job::new())?;
///
/// let mut draft = Draft::edit(&Archive::open(&path)?)?;
/// draft.rename("autoexec.cfg", "default.cfg")?;
/// draft.plan().save(&Job::new())?;
/// assert!(Archive::open(&path)?.find("default.cfg").is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Draft {
    pub(crate) format: Format,
    pub(crate) attributes: Attributes,
    /// Folder records included.
    pub(crate) entries: Vec<Entry>,
    /// The entries were read from a folder, so some may be a format's sidecar files.
    pub(crate) is_from_folder: bool,
    pub(crate) original: Option<Archive>,
    pub(super) encoding: Encoding,
    pub(super) limits: Limits,
    /// What was noticed while the entries were gathered.
    pub(crate) review: Review,
    /// The files that saving under a new name must not replace.
    pub(crate) inputs: Inputs,
    /// Which copy of a repeated name was the live one where the entries came from.
    pub(super) source_winner: Option<Winner>,
    pub(super) tables: Option<Tables>,
    /// How many entries at the end have yet to join their groups.
    pub(super) waiting: usize,
    pub(super) keeps_inputs_apart: bool,
}

impl Draft {
    /// An empty archive.
    pub fn new(format: Format) -> Self {
        let codecs = format.writer().map_or(&[][..], |writer| writer.rules().codecs);
        let codec = codecs.iter().copied().find(|codec| codec.encode.is_some());
        Self {
            format,
            attributes: Attributes::default(),
            entries: Vec::new(),
            is_from_folder: false,
            original: None,
            encoding: Encoding { codec, level: None, keeps_stored_bytes: true },
            limits: Limits::default(),
            review: Review::default(),
            inputs: Inputs::default(),
            source_winner: None,
            tables: None,
            waiting: 0,
            keeps_inputs_apart: false,
        }
    }

    /// From now on, what is added never replaces what this draft has added before. Both are kept, as
    /// when a folder is packed, and the plan warns of the name or refuses it.
    pub fn keep_inputs_apart(&mut self) {
        self.keeps_inputs_apart = true;
    }

    /// Adds an entry, or gives new contents to the one that a reader would find under `name`.
    pub fn add(&mut self, name: impl Into<Name>, contents: Source) {
        self.put(Entry::detached(name, contents), self.keeps_inputs_apart);
    }

    /// Like [`add`](Self::add), with a file that is read when the plan is saved.
    pub fn add_file(&mut self, name: impl Into<Name>, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Source::open(path)?;
        let metadata = path.metadata().at_path(path)?;
        let entry = Entry::on_disk(name, std::path::absolute(path).at_path(path)?, &metadata);
        self.warn_of_stale_copy(&entry.name, path);
        self.put(entry, self.keeps_inputs_apart);
        Ok(())
    }

    /// Adding `maps/a.bsp` as `a.bsp` was probably meant to replace the archive's `maps/a.bsp`.
    fn warn_of_stale_copy(&mut self, name: &Name, path: &Path) {
        let path = path.as_os_str().as_encoded_bytes();
        let slashes = (0..path.len()).filter(|&at| b"/\\".contains(&path[at]));
        let endings =
            [0].into_iter().chain(slashes.map(|slash| slash + 1)).map(|start| &path[start..]);
        let mut longer =
            endings.filter(|ending| ending.len() > name.len() && ending.ends_with(name.as_bytes()));
        let stale = longer.find_map(|ending| {
            self.find(ending).filter(|&at| self.entries[at].name.len() > name.len())
        });
        if let Some(at) = stale.filter(|&at| !self.entries[at].is_added) {
            let (old, remedy) = (&self.entries[at].name, Remedy::Use("keep-path"));
            self.review.warning(
                name,
                format!(
                    "this does not replace {old}, which stays as it is; {remedy} to replace that"
                ),
            );
        }
    }

    /// Like [`add`](Self::add), with an entry of another archive and its attributes. The label of a
    /// Doom map brings the whole map, and a sprite or flat goes between its markers.
    pub fn add_entry(
        &mut self,
        name: impl Into<Name>,
        source: &Archive,
        index: usize,
    ) -> Result<()> {
        let (name, entry) = (name.into(), source.entry(index)?);
        self.inputs.add(source);
        if let Some(unit) = source.unit_at(index) {
            self.put_unit(name, source, unit);
            return Ok(());
        }
        let is_in_range = |group: &Name| {
            source.find(group).is_none()
                && source.native_format() == Some(self.format)
                && !name.as_bytes().contains(&b'/')
        };
        let group = entry.group.clone().filter(|group| is_in_range(group));
        self.put(
            Entry { name, group, established: false, ..source.lend(index) },
            self.keeps_inputs_apart,
        );
        Ok(())
    }

    /// Adds every entry of `source`, which may be a folder, with `prefix` before its name.
    pub fn add_all(&mut self, prefix: impl AsRef<[u8]>, source: &Archive) {
        self.take_note_of(source);
        self.inputs.add(source);
        let has_groups = source.native_format() == Some(self.format);
        let folders = self.entries.iter().filter(|entry| entry.kind == Kind::Folder);
        let folders: foldhash::HashSet<Name> = folders.map(|folder| folder.name.clone()).collect();
        for (index, record) in source.records() {
            let mut entry = index.map_or_else(|| record.clone(), |index| source.lend(index));
            let name = if has_groups || !self.format.info().has_folders {
                record.name.clone()
            } else {
                record.path().into_owned()
            };
            entry.group.take_if(|_| !has_groups);
            (entry.name, entry.established) =
                (Name::joined(&[prefix.as_ref(), name.as_bytes()]), false);
            let is_repeat =
                |index| source.lookup().earlier_alike(source.entries(), index).is_some();
            match index {
                Some(index) => self.put(entry, self.keeps_inputs_apart || is_repeat(index)),
                None if folders.contains(&entry.name) => {}
                None => self.push(entry),
            }
        }
    }

    /// Gives new contents to the entry at `address`, which is a name or a position such as `#17`.
    pub fn set_contents(&mut self, address: impl AsRef<[u8]>, contents: Source) -> Result<()> {
        let at = self.resolve(address.as_ref())?;
        self.replace(at, Entry::detached("", contents));
        Ok(())
    }

    /// Gives new contents to the entry at a position among [`entries`](Self::entries).
    pub fn set_contents_at(&mut self, position: usize, contents: Source) -> Result<()> {
        let at = self.record_at(position)?;
        self.replace(at, Entry::detached("", contents));
        Ok(())
    }

    /// Renames the entry at a position, as [`rename`](Self::rename) does.
    pub fn rename_at(&mut self, position: usize, new_name: impl Into<Name>) -> Result<()> {
        let at = self.record_at(position)?;
        self.rename_record(at, new_name.into())
    }

    /// Moves the entry at position `from` to position `to`. Those between move up or down by one.
    pub fn move_entry(&mut self, from: usize, to: usize) -> Result<()> {
        let (from, to) = (self.record_at(from)?, self.record_at(to)?);
        let entry = self.entries.remove(from);
        self.entries.insert(to, entry);
        self.tables = None;
        Ok(())
    }

    /// The entries so far, in the order that positions count.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let order = order_in_groups(&self.entries, self.entries.len() - self.waiting);
        order.into_iter().map(|at| &self.entries[at]).filter(|entry| entry.kind != Kind::Folder)
    }

    /// Renames every entry for which `new_name` gives a name. Each keeps its place, and
    /// [`plan`](Self::plan) reports names that clash.
    pub fn rename_all(&mut self, mut new_name: impl FnMut(&Entry) -> Option<Name>) {
        self.settle();
        for entry in &mut self.entries {
            if let Some(name) = new_name(entry) {
                (entry.name, entry.established) = (name, false);
            }
        }
        self.tables = None;
    }

    /// Removes the entries that `chosen` picks by position and entry, and says how many they were.
    /// A folder record goes when the last entry under it does.
    pub fn remove(&mut self, mut chosen: impl FnMut(usize, &Entry) -> bool) -> usize {
        self.settle();
        let mut positions = 0..;
        let is_chosen = |entry: &mut Entry| {
            entry.kind != Kind::Folder && positions.next().is_some_and(|at| chosen(at, entry))
        };
        let removed: Vec<Entry> = self.entries.extract_if(.., is_chosen).collect();
        if self.entries.iter().any(|entry| entry.kind == Kind::Folder) {
            let (gone, left) = (sorted_file_names(&removed), sorted_file_names(&self.entries));
            self.entries.retain(|folder| {
                folder.kind != Kind::Folder
                    || !has_one_under(&gone, &folder.name)
                    || has_one_under(&left, &folder.name)
            });
        }
        self.tables = None;
        removed.len()
    }

    /// Renames the entry at `address`, which is a name or a position such as `#17`. It keeps its
    /// place. A name that another entry has is refused.
    pub fn rename(&mut self, address: impl AsRef<[u8]>, new_name: impl Into<Name>) -> Result<()> {
        let at = self.resolve(address.as_ref())?;
        self.rename_record(at, new_name.into())
    }

    fn rename_record(&mut self, at: usize, mut new_name: Name) -> Result<()> {
        if let Some((group, name)) = self.split_group(&new_name)
            && self.entries[at].group == Some(group)
        {
            new_name = name;
        }
        let wanted = Entry { name: new_name, ..self.entries[at].clone() };
        if self.rival_of(&wanted).is_some_and(|rival| rival != at) {
            let taken =
                Error::refused(format!("there is already an entry named \"{}\"", wanted.name));
            return Err(self.blame(taken.advise("remove it first or choose another name")));
        }
        let old = self.entries[at].path().into_owned();
        self.entries[at] = Entry { established: false, ..wanted };
        self.tables = None;
        if self.entries.iter().any(|other| *other.path() == old) {
            self.review.warning(&old, "another entry still has this name, and will load under it");
        }
        Ok(())
    }

    /// Sets an attribute of the archive from its text form, such as `wad.kind` to `IWAD`.
    pub fn set_attribute(&mut self, key: &str, value: &str) -> Result<()> {
        let attribute = declared(self.format.info().archive_attributes, key)?;
        self.attributes.set(attribute, attribute.parse(value.as_bytes())?);
        Ok(())
    }

    /// Sets an attribute of the entry at `address`, such as `wad2.type` to `0x42`.
    pub fn set_entry_attribute(
        &mut self,
        address: impl AsRef<[u8]>,
        key: &str,
        value: &str,
    ) -> Result<()> {
        let attribute = declared(self.format.info().entry_attributes, key)?;
        let at = self.resolve(address.as_ref())?;
        self.entries[at].attributes.set(attribute, attribute.parse(value.as_bytes())?);
        Ok(())
    }

    /// Chooses `store` or one of [`Format::compressions`]. In an edit, only new contents get it.
    pub fn set_compression(&mut self, method: &str) -> Result<()> {
        let codecs = self.format.writer()?.rules().codecs.iter().copied();
        let codec = codecs
            .filter(|codec| codec.encode.is_some())
            .find(|codec| codec.id.eq_ignore_ascii_case(method));
        if codec.is_none() && !["store", "stored", "none"].contains(&&*method.to_ascii_lowercase())
        {
            let choices = [&["store"][..], &self.format.compressions()].concat().join(", ");
            let unknown = Error::refused(format!(
                "{} cannot be compressed with {method}",
                self.format.title()
            ));
            return Err(unknown.advise(format!("choose one of {choices}")));
        }
        self.encoding =
            Encoding { codec, keeps_stored_bytes: self.original.is_some(), ..self.encoding };
        Ok(())
    }

    /// Sets how hard to compress, from 1 upwards. Each method caps it to its own range.
    pub fn set_level(&mut self, level: u8) {
        self.encoding = Encoding {
            level: Some(level),
            keeps_stored_bytes: self.original.is_some(),
            ..self.encoding
        };
    }

    /// Works out what saving would do, and writes nothing.
    pub fn plan(mut self) -> Plan {
        self.settle();
        self.tables = None;
        Plan::new(self)
    }

    fn resolve(&mut self, address: &[u8]) -> Result<usize> {
        if let Some(position) = position_in(address) {
            return self.record_at(position);
        }
        let found = self.find(address).or_else(|| self.find(Name::unescape(address).as_bytes()));
        let at = found.ok_or_else(|| self.blame(no_such_entry(address)))?;
        if !address.contains(&b'/') {
            self.warn_if_ambiguous(&address.into(), at);
        }
        Ok(at)
    }

    /// Where the entry at a position lies among the records, which include those of folders.
    fn record_at(&mut self, position: usize) -> Result<usize> {
        self.settle();
        let mut entries =
            (0..self.entries.len()).filter(|&at| self.entries[at].kind != Kind::Folder);
        entries
            .nth(position)
            .ok_or_else(|| self.blame(no_such_entry(format!("#{position}").as_bytes())))
    }

    fn blame(&self, error: Error) -> Error {
        self.original.iter().fold(error, |error, original| error.in_file(original.label()))
    }
}

fn sorted_file_names(entries: &[Entry]) -> Vec<Name> {
    let files = entries.iter().filter(|entry| entry.kind != Kind::Folder);
    let mut names: Vec<Name> = files.map(|file| file.name.clone()).collect();
    names.sort_unstable();
    names
}

fn has_one_under(sorted: &[Name], folder: &Name) -> bool {
    let next = sorted.get(sorted.partition_point(|name| name < folder));
    next.is_some_and(|name| name.as_bytes().starts_with(folder.as_bytes()))
}

impl std::fmt::Debug for Draft {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Draft({:?}, {} records)", self.format, self.entries.len())
    }
}
