//! A whole GZDoom game as one archive. Paths do not fit in a WAD, so once an archive is loaded,
//! the game is laid out as a PK3.

use foldhash::HashSet;

use super::super::lumps::{namespace_of, short_name, unit_of};
use super::super::merge;
use super::super::port::is_archive;
use super::listing::stem;
use super::names::folder_for;
use crate::archive::{Archive, Entry, Index, Kind, Origin, Source};
use crate::base::{Name, PutFields, Result};
use crate::game::search::{CopyId, Stack};

pub(super) fn merge(stack: &Stack, files: &[Vec<CopyId>], mut index: Index) -> Archive {
    // The port loads its own packs beside this one anyway, and would then run their scripts twice.
    let is_of_game = |copy: &CopyId| !stack.layers[copy.layer].is_install_folder;
    let own_packs = stack.layers.iter().filter(|layer| layer.is_install_folder);
    index.warnings.extend(
        own_packs.map(|it| format!("{}: the port's own pack is left out", it.location.source)),
    );
    let files =
        files.iter().map(|copies| copies.iter().copied().filter(is_of_game).collect::<Vec<_>>());
    let mut files: Vec<Vec<CopyId>> = files.filter(|copies| !copies.is_empty()).collect();
    keep_what_works_in_one_file(stack, &mut files, &mut index);
    if !stack.layers.iter().any(|layer| !layer.is_install_folder && is_archive(layer)) {
        return merge::merge(stack, &files, index);
    }
    let mut paths = HashSet::default();
    for copies in &files {
        let is_numbered = copies.len() > 1 && stack.accumulates(copies);
        for (turn, &copy) in copies.iter().enumerate() {
            let own_path = unit_of(stack, copy).and_then(|unit| unit.path.as_ref());
            let path = match own_path {
                _ if is_numbered => {
                    let number = format!(".{:03}", copies.len() - turn);
                    [&short_name(stack, copy).to_ascii_lowercase(), number.as_bytes()]
                        .concat()
                        .into()
                }
                // A long name is there to be asked for by its path, whoever wins the short one.
                Some(path) if turn == 0 || stem(path.as_bytes()).len() > 8 => path.clone(),
                None if turn == 0 => path_for_lump(stack, copy),
                _ => continue,
            };
            if paths.insert(path.clone()) {
                match file_for(stack, copy, path) {
                    Ok(entry) => index.entries.push(entry),
                    Err(error) => index.problems.push(error),
                }
            }
        }
    }
    index.entries.sort_by(|a, b| a.name.cmp(&b.name));
    Archive::new(index, None, Origin::Game { like: None })
}

/// Some lumps are read once from each file, or silence others in their own.
fn keep_what_works_in_one_file(stack: &Stack, files: &mut [Vec<CopyId>], index: &mut Index) {
    let mut definitions = 0;
    for copies in files {
        match &stack.request_for(copies[0]).to_ascii_uppercase()[..] {
            b"ZMAPINFO" | b"MAPINFO" | b"UMAPINFO" => definitions += 1,
            b"PNAMES" | b"TEXTURE1" | b"TEXTURE2" if copies.len() > 1 => {
                copies.truncate(1);
                let (name, source) = (&stack.entry(copies[0]).name, stack.source(copies[0]));
                index.warnings.push(format!(
                    "{name}: the game applies every copy, and only the one from {source} is here"
                ));
            }
            _ => {}
        }
    }
    let clash = "in one file, ZMAPINFO would silence MAPINFO, and either would silence UMAPINFO";
    index.warnings.extend((definitions > 1).then(|| clash.into()));
}

fn path_for_lump(stack: &Stack, copy: CopyId) -> Name {
    let (folder, extension) = match namespace_of(stack, copy) {
        _ if stack.unit(copy).len() > 1 => (Some("maps"), ".wad"),
        "" => (folder_for(stack, copy), ".lmp"),
        own => (Some(own), ".lmp"),
    };
    let name = short_name(stack, copy).iter();
    let name = name.map(|byte| if *byte == b'\\' { b'^' } else { byte.to_ascii_lowercase() });
    let folder = folder.map(|folder| format!("{folder}/")).unwrap_or_default();
    folder.bytes().chain(name).chain(extension.bytes()).collect::<Vec<u8>>().into()
}

/// A map becomes a WAD of its own.
fn file_for(stack: &Stack, copy: CopyId, name: Name) -> Result<Entry> {
    let (archive, lumps) = (&stack.layers[copy.layer].archive, stack.unit(copy));
    if lumps.len() == 1 {
        return Ok(Entry { name, group: None, kind: Kind::File, ..archive.lend(copy.index) });
    }
    let (mut wad, mut contents) = (b"PWAD".to_vec(), Vec::new());
    wad.put_u32(lumps.len())?;
    wad.put_u32(12_usize)?;
    for lump in lumps {
        wad.put_u32(12 + 16 * lumps.len() + contents.len())?;
        wad.put_u32(lump.size)?;
        wad.put_padded(lump.name.as_bytes(), 8)?;
        contents.extend(archive.read_entry(lump)?);
    }
    wad.append(&mut contents);
    Ok(Entry::detached(name, Source::from_bytes(wad)))
}
