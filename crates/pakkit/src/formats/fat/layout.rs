//! Where everything goes: the geometry, and the clusters of each file and folder.

use super::directories::{Listing, listings};
use super::geometry::{self, BOOT_LEN, Geometry, LARGEST, LARGEST_BARE, NO_LABEL, SMALLEST};
use super::record::{self, FOLDER, RECORD_LEN, Record};
use super::table::{FREE, Table};
use super::volume::{Member, Scan, Volume};
use super::{BOOT, LABEL, SIZE};
use crate::archive::writer::Review;
use crate::archive::{Archive, Attributes};
use crate::base::{Error, Job, Name, Remedy, Result};
use crate::formats::tree::{Node, Tree};

const MOST_RECORDS: u64 = 1 << 16;

pub struct Layout {
    /// The volume that is changed in place, unless all is laid out afresh.
    pub base: Option<Volume>,
    pub boot: Vec<u8>,
    pub geometry: Geometry,
    pub table: Table,
    /// The clusters to fill, by node. A file that stays in place has none.
    pub chains: Vec<Vec<u32>>,
    /// Each folder's node and bytes.
    pub directories: Vec<(usize, Vec<u8>)>,
    /// The clusters of what was removed, which are wiped.
    pub freed: Vec<u32>,
}

impl Layout {
    /// Faults in names go to `review`. What does not fit at all is the error.
    pub fn of(
        tree: &Tree,
        attributes: &Attributes,
        original: Option<&Archive>,
        review: &mut Review,
    ) -> Result<Self> {
        let volume = original.and_then(|disk| Volume::of(&disk.index().source));
        let scan =
            original.zip(volume.as_ref()).map(|(disk, it)| it.scan(disk.limits(), &Job::new()));
        let scan = scan.transpose()?;
        let label = label(attributes, scan.as_ref())?;
        let mut listings = listings(tree, original.zip(scan.as_ref()), review);
        let sizes = Sizes::of(tree, &listings, label.is_some())?;
        let (mut boot, geometry) = choose_boot(attributes, volume.as_ref(), &sizes, review)?;
        let base = keep_if_alike(volume, &geometry, review)?;
        let old = original.zip(scan.as_ref()).filter(|_| base.is_some());
        let name_of = |label: Option<(usize, Record)>| label.map(|(_, record)| record.short_name());
        if old.map_or(label.is_some(), |(_, scan)| name_of(scan.label) != name_of(label)) {
            geometry.put_label(&mut boot, &name_of(label).unwrap_or(NO_LABEL));
        }
        sizes.require_room_in_root(&geometry)?;

        let table = old.map_or_else(|| Table::blank(&geometry), |(_, scan)| scan.table.clone());
        let (chains, directories, freed) =
            (vec![Vec::new(); listings.len()], Vec::new(), Vec::new());
        let mut layout = Self { base, boot, geometry, table, chains, directories, freed };
        match old {
            Some((disk, scan)) => layout.release(disk, scan, &listings),
            None => listings.iter_mut().for_each(|listing| listing.in_place = None),
        }
        let scan = old.map(|(_, scan)| scan);
        layout.allocate(tree, &sizes, scan, &mut listings)?;
        for folder in (0..listings.len()).filter(|&at| tree.nodes[at].is_folder) {
            let old_folder = scan.and_then(|scan| scan.folders.get(tree.nodes[folder].path));
            let idle = old_folder.map_or(&[][..], |folder| &folder.idle);
            let bytes =
                layout.directory(tree, folder, &listings, label.filter(|_| folder == 0), idle);
            layout.directories.push((folder, bytes));
        }
        layout.freed.retain(|cluster| layout.table.get(*cluster) == FREE);
        Ok(layout)
    }

    /// Frees all the old folders and files, and takes back those files that stay in place. A file
    /// that could not be read keeps its clusters, for a tool that may recover it.
    fn release(&mut self, disk: &Archive, scan: &Scan, listings: &[Listing]) {
        let Geometry { bits, cluster_len, .. } = self.geometry;
        let chain = |member: &Member| {
            let count = member.record.size().div_ceil(cluster_len) as usize;
            scan.table.chain(member.record.cluster(bits)).take(count).flatten()
        };
        let files = scan.members.iter().filter(|member| !member.record.has(FOLDER));
        let files = files.zip(disk.entries()).filter(|(_, entry)| entry.problem().is_none());
        let folders = scan.folders.values().flat_map(|folder| folder.chain.iter().copied());
        self.freed = files.flat_map(|(member, _)| chain(member)).chain(folders).collect();
        self.freed.sort_unstable();
        self.freed.iter().for_each(|cluster| self.table.set(*cluster, FREE));
        for cluster in listings.iter().filter_map(|listing| listing.in_place).flat_map(chain) {
            self.table.set(cluster, scan.table.get(cluster));
        }
    }

    /// Folders get their old clusters again. All else takes the first free ones, in order.
    fn allocate(
        &mut self,
        tree: &Tree,
        sizes: &Sizes,
        scan: Option<&Scan>,
        listings: &mut [Listing],
    ) -> Result<()> {
        let Self { geometry, table, chains, .. } = self;
        for (node, chain) in tree.nodes.iter().zip(chains.iter_mut()) {
            let old = scan.and_then(|scan| scan.folders.get(node.path)).filter(|_| node.is_folder);
            match old {
                Some(old) => chain.extend(old.chain.iter().filter(|it| table.get(**it) == FREE)),
                None if node.path.is_empty() => chain.extend(geometry.root_cluster),
                None => {}
            }
            table.link(chain);
        }
        if chains[0].first() != geometry.root_cluster.as_ref() {
            return Err(Error::refused(
                "a file shares the root's cluster; convert the disk instead",
            ));
        }
        let lacking = |at: usize| match listings[at].in_place {
            Some(_) => 0,
            None => sizes.clusters(at, geometry).saturating_sub(chains[at].len() as u64),
        };
        let lacking: Vec<u64> = (0..chains.len()).map(lacking).collect();
        let (needed, room) = (lacking.iter().sum::<u64>(), table.free_clusters().count() as u64);
        if needed > room {
            let (size, excess) = (geometry.size(), (needed - room) * geometry.cluster_len);
            return Err(no_room(format!("this disk of {size} KiB is {excess} bytes too small")));
        }
        let mut free = table.free_clusters().take(needed as usize).collect::<Vec<_>>().into_iter();
        for (at, listing) in listings.iter_mut().enumerate().filter(|(_, it)| it.in_place.is_none())
        {
            chains[at].extend(free.by_ref().take(lacking[at] as usize));
            table.link(&chains[at]);
            let size = if tree.nodes[at].is_folder { 0 } else { sizes.0[at] };
            listing.record.set_contents(
                chains[at].first().copied().unwrap_or(0),
                size,
                geometry.bits,
            );
        }
        Ok(())
    }

    /// The records of deleted files follow the others, as far as there is room.
    fn directory(
        &self,
        tree: &Tree,
        folder: usize,
        listings: &[Listing],
        label: Option<(usize, Record)>,
        idle: &[Record],
    ) -> Vec<u8> {
        let mut groups: Vec<Vec<Record>> = Vec::new();
        for (name, at) in [(b".          ", folder), (b"..         ", tree.nodes[folder].parent)] {
            let mut record = listings[folder].record;
            record.set_name(name, 0);
            record.set_letters(b"");
            let cluster = if at == 0 { 0 } else { self.chains[at][0] };
            record.set_contents(cluster, 0, self.geometry.bits);
            groups.extend((folder > 0).then(|| vec![record]));
        }
        let members = tree.members(folder).map(|at| &listings[at]);
        groups.extend(members.map(|member| [&member.long_pieces[..], &[member.record]].concat()));
        if let Some((position, record)) = label {
            groups.insert(position.min(groups.len()), vec![record]);
        }
        let records = groups.iter().flatten().chain(idle);
        let mut bytes: Vec<u8> = records.flat_map(|record| record.0).collect();
        let len = match self.chains[folder].len() as u64 {
            0 => self.geometry.root_len,
            clusters => clusters * self.geometry.cluster_len,
        };
        bytes.resize(len as usize, 0);
        bytes
    }
}

/// The bytes that each node of the tree takes.
struct Sizes(Vec<u64>);

impl Sizes {
    fn of(tree: &Tree, listings: &[Listing], has_label: bool) -> Result<Self> {
        let size = |(at, node): (usize, &Node)| {
            if !node.is_folder {
                return Ok(node.record.map_or(0, |(_, entry)| entry.size));
            }
            let members = tree.members(at).map(|at| listings[at].long_pieces.len() as u64 + 1);
            match members.sum::<u64>() + if at == 0 { has_label.into() } else { 2 } {
                records @ ..=MOST_RECORDS => Ok(records * RECORD_LEN as u64),
                _ => Err(Error::refused(format!(
                    "the folder /{} has more names than FAT allows; split it",
                    Name::from(node.path)
                ))),
            }
        };
        tree.nodes.iter().enumerate().map(size).collect::<Result<_>>().map(Self)
    }

    fn clusters(&self, at: usize, geometry: &Geometry) -> u64 {
        match (at, geometry.root_cluster) {
            (0, None) => 0,
            _ => self.0[at].div_ceil(geometry.cluster_len),
        }
    }

    fn require_room_in_root(&self, geometry: &Geometry) -> Result<()> {
        let [needed, room] = [self.0[0], geometry.root_len].map(|len| len / RECORD_LEN as u64);
        if geometry.root_cluster.is_none() && needed > room {
            return Err(Error::refused(format!(
                "the names at the top take {needed} records, but this disk has {room} there"
            ))
            .advise("move files into folders, or shorten long names"));
        }
        Ok(())
    }

    /// Gigabytes are not spent just to get the endless root of FAT32.
    fn fit(&self, geometry: &Geometry) -> bool {
        let clusters = (0..self.0.len()).map(|at| self.clusters(at, geometry));
        clusters.fold(0, u64::saturating_add) < geometry.clusters.into()
            && (geometry.size() > 2880 || self.require_room_in_root(geometry).is_ok())
    }
}

fn no_room(cause: String) -> Error {
    let advice = "take files out, or give fat.size a larger number of KiB with {}";
    Error::refused(cause).suggest(Remedy::Setting("set"), advice)
}

/// The label's record, and how many of the root's members come before it. Early DOS wants its own
/// two files first, so a label that is added goes last.
fn label(attributes: &Attributes, scan: Option<&Scan>) -> Result<Option<(usize, Record)>> {
    let text = std::str::from_utf8(attributes.bytes(&LABEL).unwrap_or_default()).ok();
    let old = scan.and_then(|scan| scan.label);
    if text == Some(&old.map(|(_, record)| record.label()).unwrap_or_default()) {
        return Ok(old);
    }
    let name = text.and_then(record::label_form).ok_or_else(|| {
        Error::refused("fat.label takes up to 11 characters of code page 437").advise("shorten it")
    })?;
    let position = old.map_or(usize::MAX, |(position, _)| position);
    Ok((name != [b' '; 11]).then(|| (position, Record::new(&name, record::LABEL))))
}

fn choose_boot(
    attributes: &Attributes,
    volume: Option<&Volume>,
    sizes: &Sizes,
    review: &mut Review,
) -> Result<(Vec<u8>, Geometry)> {
    let size = attributes.integer(&SIZE).map(i64::unsigned_abs);
    let fresh = |size| {
        let boot = geometry::boot_sector(size);
        Geometry::parse(&boot).map(|geometry| (boot, geometry))
    };
    let stated = attributes.bytes(&BOOT);
    if let Some(volume) = volume.filter(|it| size == Some(it.geometry.size()))
        && stated.is_none_or(|boot| boot == volume.boot)
    {
        return Ok((volume.boot.clone(), volume.geometry));
    }
    if let Some(boot) = stated {
        if boot.len() != BOOT_LEN {
            return Err(Error::refused("fat.boot_sector takes exactly 512 bytes"));
        }
        let bare = || fresh(size.filter(|size| [160, 180, 320, 360, LARGEST_BARE].contains(size))?);
        let geometry = Geometry::parse(boot).or_else(|| Some(bare()?.1)).filter(|geometry| {
            let has_root =
                geometry.root_cluster.is_none_or(|root| (2..2 + geometry.clusters).contains(&root));
            has_root
                && geometry.size() <= LARGEST
                && size.is_none_or(|size| size == geometry.size())
        });
        match geometry {
            Some(geometry) => return Ok((boot.into(), geometry)),
            None => review.warning(None, "the boot sector is for another size, and is replaced"),
        }
    }
    match size {
        Some(size) => {
            (SMALLEST..=LARGEST).contains(&size).then(|| fresh(size)).flatten().ok_or_else(|| {
                Error::refused(format!(
                    "fat.size takes a number of KiB from {SMALLEST} to {LARGEST}"
                ))
            })
        }
        None => geometry::usual_sizes()
            .filter_map(fresh)
            .find(|(_, geometry)| sizes.fit(geometry))
            .ok_or_else(|| Error::refused("the files do not fit a FAT disk; take some out")),
    }
}

fn keep_if_alike(
    volume: Option<Volume>,
    new: &Geometry,
    review: &mut Review,
) -> Result<Option<Volume>> {
    match volume {
        Some(volume) if volume.geometry != *new && volume.start > 0 => {
            Err(Error::refused("a partition cannot change its size")
                .advise("convert it to a new image"))
        }
        Some(volume) if volume.geometry != *new => {
            let message =
                "the disk is laid out afresh: files move, and what belongs to none is left out";
            review.warning(None, message);
            Ok(None)
        }
        volume => Ok(volume),
    }
}
