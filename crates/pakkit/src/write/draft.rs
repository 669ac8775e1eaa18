//! The list of what an archive should hold. Contents stay where they are until it is saved.

use std::path::Path;

use super::Plan;
use crate::archive::lookup::{Likeness, Lookup, position_in};
use crate::archive::writer::{Encoding, Review};
use crate::archive::{
    Archive, Attributes, Entry, Format, Kind, Origin, Source, declared, no_such_entry,
};
use crate::base::{AtPath, Error, Limits, Name, Result};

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
    lookup: Option<Lookup>,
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
            lookup: None,
        }
    }

    /// All that `source` holds, for a new file in `format`. The source may be a folder.
    pub fn copy_of(source: Archive, format: Format) -> Self {
        let mut draft = Self::new(format);
        draft.attributes = source.attributes().clone();
        draft.limits = *source.limits();
        draft.is_from_folder = matches!(source.origin(), Origin::Folder { .. });
        draft.take_note_of(&source);
        let is_native = source.native_format() == Some(format);
        // A folder marks for itself which entries its manifest lists.
        let is_listed = |entry: &Entry| !draft.is_from_folder || entry.established;
        let mut entries = source.into_records();
        entries.iter_mut().for_each(|entry| entry.established = is_native && is_listed(entry));
        Self { entries, ..draft }
    }

    /// All that `archive` holds, to be changed and saved over it.
    pub fn edit(archive: &Archive) -> Result<Self> {
        let refuse = |cause: &str, advice: &str| {
            Error::refused(cause).advise(advice).in_file(archive.label())
        };
        let format = archive
            .format()
            .ok_or_else(|| refuse("this is not a pack file", "name the pack to change"))?;
        format.writer().map_err(|error| error.in_file(archive.label()))?;
        if let Some(reason) = &archive.index().read_only {
            return Err(refuse(reason, "convert it to a new file instead"));
        }
        Ok(Self { original: Some(archive.clone()), ..Self::copy_of(archive.clone(), format) })
    }

    /// Adds an entry, or gives new contents to the one that a reader would find under `name`.
    pub fn add(&mut self, name: impl Into<Name>, contents: Source) {
        self.put(Entry::detached(name, contents));
    }

    /// Like [`add`](Self::add), with a file that is read when the plan is saved.
    pub fn add_file(&mut self, name: impl Into<Name>, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Source::open(path)?;
        let metadata = path.metadata().at_path(path)?;
        self.put(Entry::on_disk(name, std::path::absolute(path).at_path(path)?, &metadata));
        Ok(())
    }

    /// Like [`add`](Self::add), with an entry of another archive and its attributes.
    pub fn add_entry(
        &mut self,
        name: impl Into<Name>,
        source: &Archive,
        index: usize,
    ) -> Result<()> {
        source.entry(index)?;
        self.put(Entry {
            name: name.into(),
            group: None,
            established: false,
            ..source.lend(index)
        });
        Ok(())
    }

    /// Adds every entry of `source`, which may be a folder, with `prefix` before its name.
    pub fn add_all(&mut self, prefix: impl AsRef<[u8]>, source: &Archive) {
        self.take_note_of(source);
        let has_groups = source.native_format() == Some(self.format);
        for index in 0..source.entries().len() {
            let mut entry = Entry { established: false, ..source.lend(index) };
            entry.group.take_if(|_| !has_groups);
            entry.name = Name::joined(&[prefix.as_ref(), entry.name.as_bytes()]);
            self.put(entry);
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
        self.rename_record(self.record_at(position)?, new_name.into())
    }

    /// Moves the entry at position `from` to position `to`. Those between move up or down by one.
    pub fn move_entry(&mut self, from: usize, to: usize) -> Result<()> {
        let (from, to) = (self.record_at(from)?, self.record_at(to)?);
        let entry = self.entries.remove(from);
        self.entries.insert(to, entry);
        self.lookup = None;
        Ok(())
    }

    /// The entries so far, in the order that positions count.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.kind != Kind::Folder)
    }

    /// Renames every entry for which `new_name` gives a name. Each keeps its place, and
    /// [`plan`](Self::plan) reports names that clash.
    pub fn rename_all(&mut self, mut new_name: impl FnMut(&Entry) -> Option<Name>) {
        for entry in &mut self.entries {
            if let Some(name) = new_name(entry) {
                (entry.name, entry.established) = (name, false);
            }
        }
        self.lookup = None;
    }

    /// Removes the entries that `chosen` picks by position and entry, and says how many they were.
    /// A folder record goes when the last entry under it does.
    pub fn remove(&mut self, mut chosen: impl FnMut(usize, &Entry) -> bool) -> usize {
        let mut positions = 0..;
        let is_chosen = |entry: &mut Entry| {
            entry.kind != Kind::Folder && positions.next().is_some_and(|at| chosen(at, entry))
        };
        let removed: Vec<Entry> = self.entries.extract_if(.., is_chosen).collect();
        if self.entries.iter().any(|entry| entry.kind == Kind::Folder) {
            let (emptied, in_use) = (folders_of(&removed), folders_of(&self.entries));
            let is_gone = |entry: &Entry| {
                emptied.contains(entry.name.as_bytes()) && !in_use.contains(entry.name.as_bytes())
            };
            let mut gone = self.entries.iter().map(is_gone).collect::<Vec<_>>().into_iter();
            self.entries.retain(|_| gone.next() != Some(true));
        }
        self.lookup = None;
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
            && self.entries[at].group == self.entries[group].group
        {
            new_name = name;
        }
        let wanted = Entry { name: new_name, ..self.entries[at].clone() };
        if self.rival_of(&wanted).is_some_and(|rival| rival != at) {
            let taken =
                Error::refused(format!("there is already an entry named \"{}\"", wanted.name));
            return Err(self.blame(taken.advise("remove it first or choose another name")));
        }
        self.entries[at] = Entry { established: false, ..wanted };
        self.lookup = None;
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
        self.lookup = None;
        Plan::new(self)
    }

    fn take_note_of(&mut self, source: &Archive) {
        source.problems().iter().for_each(|problem| self.review.unreadable(problem));
        source.warnings().iter().for_each(|warning| self.review.warning(None, warning));
    }

    pub(super) fn put(&mut self, mut entry: Entry) {
        if entry.group.is_none()
            && let Some((member, name)) = self.split_group(&entry.name)
        {
            (entry.name, entry.group) = (name, self.entries[member].group.clone());
        }
        if let Some(at) = self.rival_of(&entry) {
            return self.replace(at, entry);
        }
        match end_of_group(&self.entries, &entry) {
            Some(at) if at < self.entries.len() => {
                self.entries.insert(at, entry);
                self.lookup = None;
            }
            _ => {
                self.entries.push(entry);
                self.lookup.iter_mut().for_each(|lookup| lookup.extend(&self.entries));
            }
        }
    }

    /// Gives the entry at `at` the contents of `new`. It keeps its name, and the attributes that
    /// do not describe the old contents.
    fn replace(&mut self, at: usize, new: Entry) {
        let old = self.entries[at].clone();
        let mut attributes = old.attributes;
        attributes.retain(|attribute, _| !attribute.is_tied_to_contents);
        new.attributes
            .declared()
            .for_each(|(attribute, value)| attributes.set(attribute, value.clone()));
        self.entries[at] = Entry {
            name: old.name,
            group: old.group,
            established: old.established,
            attributes,
            ..new
        };
    }

    /// The entry that a reader would take for `entry`.
    fn rival_of(&mut self, entry: &Entry) -> Option<usize> {
        let (info, name) = (self.format.info(), entry.name.as_bytes());
        let at = self.find(entry.path().as_bytes())?;
        let found = self.entries[at].name.as_bytes();
        let is_rival = match Likeness::of(found, name) {
            _ if info.ignores_case && found.eq_ignore_ascii_case(name) => true,
            Likeness::Same => true,
            Likeness::OtherSlashes => info.has_folders,
            Likeness::OtherCase => false,
        };
        is_rival.then_some(at)
    }

    /// For a name such as `E1M1/THINGS`: a member of that group, and the name within it.
    fn split_group(&self, name: &Name) -> Option<(usize, Name)> {
        let bytes = name.as_bytes();
        let slash = bytes
            .iter()
            .position(|byte| *byte == b'/')
            .filter(|_| !self.format.info().has_folders)?;
        let is_member = |entry: &Entry| {
            entry
                .group
                .as_ref()
                .is_some_and(|group| group.as_bytes().eq_ignore_ascii_case(&bytes[..slash]))
        };
        Some((self.entries.iter().rposition(is_member)?, bytes[slash + 1..].into()))
    }

    fn find(&mut self, name: &[u8]) -> Option<usize> {
        self.lookup.get_or_insert_with(|| Lookup::new(&self.entries)).find(
            &self.entries,
            self.format.info(),
            name,
        )
    }

    fn resolve(&mut self, address: &[u8]) -> Result<usize> {
        if let Some(position) = position_in(address) {
            return self.record_at(position);
        }
        let found = self.find(address).or_else(|| self.find(Name::unescape(address).as_bytes()));
        found.ok_or_else(|| self.blame(no_such_entry(address)))
    }

    /// Where the entry at a position lies among the records, which include those of folders.
    fn record_at(&self, position: usize) -> Result<usize> {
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

/// Where a new member of a group goes: after the last, but before any markers that close it.
pub(crate) fn end_of_group(entries: &[Entry], new: &Entry) -> Option<usize> {
    let is_member = |entry: &Entry| entry.group == new.group;
    let last = new.group.as_ref().and_then(|_| entries.iter().rposition(is_member))?;
    let is_closing = |at: &usize| {
        new.kind != Kind::Marker
            && entries[*at].kind == Kind::Marker
            && *at > 0
            && is_member(&entries[at - 1])
    };
    Some((0..=last).rev().find(|at| !is_closing(at))? + 1)
}

/// Every folder that has one of these entries under it, each with its closing slash.
fn folders_of(entries: &[Entry]) -> foldhash::HashSet<&[u8]> {
    let names = entries
        .iter()
        .filter(|entry| entry.kind != Kind::Folder)
        .map(|entry| entry.name.as_bytes());
    names
        .flat_map(|name| {
            (0..name.len()).filter(|&at| name[at] == b'/').map(|slash| &name[..=slash])
        })
        .collect()
}

impl std::fmt::Debug for Draft {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Draft({:?}, {} records)", self.format, self.entries.len())
    }
}
