//! Finding the volume in an image, and walking its folders.

use foldhash::{HashMap, HashSet};

use super::geometry::{BOOT_LEN, Geometry};
use super::partitions;
use super::record::{self, DELETED, FOLDER, LABEL, RECORD_LEN, Record};
use super::table::Table;
use crate::archive::Source;
use crate::base::{Error, ErrorKind, Job, Limits, Name, Result};
use crate::formats::walk::{Paths, damage};

/// Deleting a file overwrites the first byte of its name, and this stands in for it.
const LOST_LETTER: u8 = b'_';

pub struct Volume {
    /// Where it begins in the image.
    pub start: u64,
    /// The image from there on.
    pub source: Source,
    pub boot: Vec<u8>,
    pub geometry: Geometry,
}

impl Volume {
    pub fn at(image: &Source, start: u64) -> Option<Self> {
        let source = image.slice(start, image.len().checked_sub(start)?).ok()?;
        let boot = source.read("the boot sector", 0, BOOT_LEN as u64).ok()?;
        let geometry = Geometry::parse(&boot).or_else(|| Geometry::of_bare_disk(&source))?;
        Some(Self { start, source, boot, geometry })
    }

    /// The image's only volume.
    pub fn of(image: &Source) -> Option<Self> {
        Self::at(image, 0).or_else(|| match &partitions::of(image)[..] {
            [only] => Self::at(image, only.start),
            _ => None,
        })
    }

    pub fn scan(&self, limits: &Limits, job: &Job) -> Result<Scan> {
        let table = Table::read(&self.source, self.geometry.table_offset(), &self.geometry)?;
        let mut walk = Walk {
            volume: self,
            scan: Scan {
                table,
                members: Vec::new(),
                deleted: Vec::new(),
                folders: HashMap::default(),
                label: None,
                problems: Vec::new(),
                has_odd_names: false,
            },
            paths: Paths::new(&self.source),
            visited: HashSet::default(),
            pending: Vec::new(),
        };
        walk.enter(b"", self.geometry.root_cluster)?;
        while let Some(member) = walk.pending.pop() {
            job.check()?;
            limits.allow_entries((walk.scan.members.len() + walk.pending.len()) as u64 + 1)?;
            if member.record.has(FOLDER) {
                walk.enter(&member.path, Some(member.record.cluster(self.geometry.bits)))?;
            }
            walk.scan.members.push(member);
        }
        Ok(walk.scan)
    }
}

/// All that the directories say.
pub struct Scan {
    pub table: Table,
    /// Each folder comes just before its own.
    pub members: Vec<Member>,
    pub deleted: Vec<Member>,
    pub folders: HashMap<Vec<u8>, Folder>,
    /// With the number of the root's members that come before it.
    pub label: Option<(usize, Record)>,
    pub problems: Vec<Error>,
    /// Some name would be taken apart if it were read as a path.
    pub has_odd_names: bool,
}

pub struct Member {
    /// A folder's ends with a slash.
    pub path: Vec<u8>,
    pub long_pieces: Vec<Record>,
    pub record: Record,
}

#[derive(Default)]
pub struct Folder {
    pub chain: Vec<u32>,
    /// The records of deleted files, and others that stand for no member.
    pub idle: Vec<Record>,
}

struct Walk<'a> {
    volume: &'a Volume,
    scan: Scan,
    paths: Paths,
    /// The clusters of the directories so far.
    visited: HashSet<u32>,
    /// The members that are yet to be listed, the next one last.
    pending: Vec<Member>,
}

impl Walk<'_> {
    /// What there is of a damaged directory is still listed.
    fn enter(&mut self, path: &[u8], first: Option<u32>) -> Result<()> {
        let (mut folder, mut bytes) = (Folder::default(), Vec::new());
        match self.read(first, &mut folder.chain, &mut bytes) {
            Err(error) if error.kind() == ErrorKind::Damaged && !path.is_empty() => {
                self.scan.problems.push(error.in_entry(&Name::from(path)));
            }
            outcome => outcome?,
        }
        let records = bytes.as_chunks::<RECORD_LEN>().0.iter().copied().map(Record);
        let records: Vec<Record> = records.take_while(|record| record.0[0] != 0).collect();
        let waiting = self.pending.len();
        for (at, &record) in records.iter().enumerate() {
            if record.0[0] == DELETED {
                folder.idle.push(record);
                self.take_deleted(path, record)?;
            } else if record.is_long()
                || matches!(&record.short_name(), b".          " | b"..         ")
            {
                continue;
            } else if !record.has(LABEL) {
                self.take(path, record::long_pieces(&records[..at], &record), record)?;
            } else if path.is_empty() && self.scan.label.is_none() {
                self.scan.label = Some((self.pending.len(), record));
            } else {
                folder.idle.push(record);
            }
        }
        self.pending[waiting..].reverse();
        self.scan.has_odd_names |= self.scan.folders.insert(path.into(), folder).is_some();
        Ok(())
    }

    fn read(
        &mut self,
        first: Option<u32>,
        chain: &mut Vec<u32>,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        let Volume { source, geometry, .. } = self.volume;
        let Some(first) = first else {
            *bytes = source.read("the root folder", geometry.root_offset(), geometry.root_len)?;
            return Ok(());
        };
        for cluster in self.scan.table.chain(first) {
            let cluster = cluster?;
            if !self.visited.insert(cluster) {
                return Err(damage(format!("the folders lead to cluster {cluster} twice")));
            }
            let offset = geometry.cluster_offset(cluster);
            bytes.extend(source.read("the folder", offset, geometry.cluster_len)?);
            chain.push(cluster);
        }
        Ok(())
    }

    fn take(&mut self, folder: &[u8], long_pieces: &[Record], record: Record) -> Result<()> {
        let long_name = Some(record::long_name(long_pieces)).filter(|name| !name.is_empty());
        let name = long_name.unwrap_or_else(|| record.name());
        self.scan.has_odd_names |= name.is_empty() || name.contains('/');
        let path = match record.has(FOLDER) {
            true => self.paths.folder(folder, name.as_bytes())?,
            false => self.paths.file(folder, name.as_bytes())?,
        };
        self.pending.push(Member { path, long_pieces: long_pieces.into(), record });
        Ok(())
    }

    fn take_deleted(&mut self, folder: &[u8], mut record: Record) -> Result<()> {
        if !record.has(LABEL | FOLDER) && record.size() > 0 {
            record.0[0] = LOST_LETTER;
            let path = self.paths.file(folder, record.name().as_bytes())?;
            self.scan.deleted.push(Member { path, long_pieces: Vec::new(), record });
        }
        Ok(())
    }
}
