//! Doom's wall textures: a picture becomes a patch, a name in `PNAMES` and a record in `TEXTURE1`.
//!
//! These lumps replace the game's whole, so they are built on top of the game's own.

use foldhash::{HashMap, HashSet};

use crate::archive::writer::Review;
use crate::archive::{Entry, Source};
use crate::assets;
use crate::base::{Error, Fields, Name, PutFields, Remedy, Result};
use crate::decoders::formats::doom::textures::{self, Table};
use crate::jobs::import::items::Parts;
use crate::jobs::import::work::{Destination, Made, Role};

const TABLES: [&str; 2] = ["TEXTURE1", "TEXTURE2"];
const NAME_LEN: usize = 8;
/// The engine reads a patch's number as a signed one of 16 bits.
const MOST_PATCHES: usize = 1 << 15;

struct Texture {
    name: Vec<u8>,
    record: Vec<u8>,
    patches: Vec<usize>,
    /// A position in `TABLES`.
    table: usize,
}

/// The lists that the game would load without the import.
struct Lists {
    patches: Vec<Vec<u8>>,
    textures: Vec<Texture>,
    spare: usize,
}

fn file_name(to: &Destination, folder: &str, lump: &[u8]) -> Name {
    Name::joined(&[folder.as_bytes(), lump, if to.is_wad() { b"" } else { b".lmp" }])
}

impl Lists {
    fn read(to: &Destination, review: &mut Review) -> Result<Self> {
        let mut lump = |name: &str| {
            let names = [name.to_owned(), format!("{name}.lmp")];
            let (archive, index) = [&to.brought, to.assets]
                .into_iter()
                .find_map(|assets| assets.find_nearest(&names))?;
            let is_own =
                [&to.brought, to.assets].iter().any(|assets| assets.archive().is_same(archive));
            if name == TABLES[0] && !is_own {
                review.warning(
                    None,
                    format!(
                        "{name} starts from that of {}, so the mod fits only that game",
                        archive.label()
                    ),
                );
            }
            Some((assets::read(archive, index), format!("{}::{name}", archive.label())))
        };
        let (Some((names, label)), Some(first)) = (lump("PNAMES"), lump(TABLES[0])) else {
            return Err(Error::refused(
                "wall textures are added to the game's TEXTURE1 and PNAMES, which were not found",
            )
            .suggest(Remedy::Use("palette"), "{} with the game's IWAD"));
        };
        let patches = patch_names(&names?).map_err(|error| error.in_file(label))?;
        let mut lists = Self { patches, textures: Vec::new(), spare: 0 };
        for (table, (bytes, label)) in
            [Some(first), lump(TABLES[1])].into_iter().flatten().enumerate()
        {
            lists.add_table(table, &bytes?).map_err(|error| error.in_file(label))?;
        }
        Ok(lists)
    }

    fn add_table(&mut self, table: usize, bytes: &[u8]) -> Result<()> {
        let stored = Table::read(bytes)?;
        self.spare = if table == 0 { stored.spare } else { self.spare };
        let mut len = 0;
        for record in stored.records() {
            let record = record?;
            len += record.bytes.len();
            if len > 2 * bytes.len() {
                return Err(Error::damaged("its textures overlap each other"));
            }
            let patches = record.placements().map(|(_, patch)| patch).collect();
            self.textures.push(Texture {
                name: record.name.to_ascii_uppercase(),
                record: record.bytes.into(),
                patches,
                table,
            });
        }
        Ok(())
    }
}

fn patch_names(lump: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut names = Fields::of_file(lump);
    (0..names.size32()?)
        .map(|_| Ok(names.part("the names").raw_name(NAME_LEN)?.to_ascii_uppercase()))
        .collect()
}

/// A texture's own name, and after it names that are made from that.
fn names_for(texture: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let start = &texture[..texture.len().min(3)];
    let numbered = (crc32fast::hash(texture) % 50_000..100_000)
        .map(move |number| [start, format!("{number:05}").as_bytes()].concat());
    std::iter::once(texture.into()).chain(numbered)
}

/// Turns each wall into a patch, and adds the lists that make it a texture.
pub(super) fn enter(made: &mut Vec<Made>, to: &Destination, review: &mut Review) -> Result<()> {
    let is_wall = |made: &Made| matches!(made.role, Role::Wall(_));
    let Some(first) = made.iter().find(|made| is_wall(made)).cloned() else { return Ok(()) };
    let mut lists = Lists::read(to, review)?;
    let imported: HashSet<Vec<u8>> = made
        .iter()
        .filter(|made| !is_wall(made))
        .map(|made| Parts::of(&made.entry.name).stem.to_ascii_uppercase())
        .collect();
    let mut listed: HashSet<Vec<u8>> = lists.patches.iter().cloned().collect();
    let mut uses: HashMap<usize, usize> = HashMap::default();
    lists
        .textures
        .iter()
        .flat_map(|texture| &texture.patches)
        .for_each(|patch| *uses.entry(*patch).or_default() += 1);
    // Of textures that share a name, the engine takes the first.
    let positions: HashMap<Vec<u8>, usize> = lists
        .textures
        .iter()
        .enumerate()
        .rev()
        .map(|(at, texture)| (texture.name.clone(), at))
        .collect();
    let mut is_changed = [true, false];

    for wall in made.iter_mut() {
        let Role::Wall(size) = wall.role else { continue };
        let name = wall
            .entry
            .name
            .as_bytes()
            .rsplit(|byte| *byte == b'/')
            .next()
            .unwrap_or_default()
            .to_vec();
        if name.len() > NAME_LEN {
            if !to.is_wad() {
                review.violation(
                    &wall.from,
                    format!("the name of a texture is too long past {NAME_LEN} bytes; shorten it"),
                );
            }
            continue;
        }
        let old = positions.get(&name).copied();
        // The patch of an earlier import is used again. Any other lump may serve something else.
        let is_own = |patch: &usize| {
            let is_in_archive = |name: &Vec<u8>| {
                !imported.contains(name)
                    && to.assets.archive().find(file_name(to, "patches/", name)).is_some()
            };
            uses[patch] == 1 && lists.patches.get(*patch).is_some_and(is_in_archive)
        };
        let own = old
            .map(|at| &lists.textures[at].patches)
            .filter(|patches| patches.len() == 1)
            .map(|patches| patches[0])
            .filter(is_own);
        let patch = match own {
            Some(patch) => patch,
            None => {
                let is_free = |name: &Vec<u8>| {
                    let names = [name.as_slice().into(), file_name(to, "patches/", name)];
                    !listed.contains(name)
                        && !imported.contains(name)
                        && to.assets.find_nearest(&names).is_none()
                };
                let free =
                    names_for(&name).find(is_free).filter(|_| lists.patches.len() < MOST_PATCHES);
                let free = free.ok_or_else(|| {
                    Error::refused(format!("PNAMES can hold only {MOST_PATCHES} patches"))
                })?;
                listed.insert(free.clone());
                lists.patches.push(free);
                lists.patches.len() - 1
            }
        };
        wall.entry.name = file_name(to, "patches/", &lists.patches[patch]);
        let record = textures::write_record(&name, size, patch, lists.spare)?;
        match old.map(|at| &mut lists.textures[at]) {
            // It keeps its place, since animations run through the textures in order.
            Some(old) => (old.record, is_changed[old.table]) = (record, true),
            None => lists.textures.push(Texture { name, record, patches: vec![patch], table: 0 }),
        }
    }

    let mut names = Vec::new();
    names.put_u32(lists.patches.len())?;
    lists.patches.iter().try_for_each(|name| names.put_padded(name, NAME_LEN))?;
    let mut lumps = vec![("PNAMES", names)];
    for table in (0..TABLES.len()).filter(|table| is_changed[*table]) {
        let members = lists.textures.iter().filter(|texture| texture.table == table);
        let records: Vec<&[u8]> = members.map(|texture| texture.record.as_slice()).collect();
        lumps.push((TABLES[table], textures::write_table(&records)?));
    }
    for (name, bytes) in lumps {
        let entry = Entry::detached(file_name(to, "", name.as_bytes()), Source::from_bytes(bytes));
        made.retain(|made| !made.entry.name.as_bytes().eq_ignore_ascii_case(entry.name.as_bytes()));
        made.push(Made { from: first.from.clone(), entry, encoding: None, role: Role::Plain });
    }
    Ok(())
}
