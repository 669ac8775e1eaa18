//! Unity's asset package: a tar compressed with gzip, with a folder for each asset.
//!
//! ```text
//! GUID/pathname      the asset's path in the project, on the first line
//! GUID/asset         its contents, unless it is a folder
//! GUID/asset.meta    its import settings and its GUID
//! GUID/preview.png   a thumbnail
//! ```
//!
//! Entries are listed as they would lie in the project. Thumbnails go into `.previews`, which
//! Unity overlooks, and anything else keeps its name in the tar.

use std::io::Read;

use foldhash::HashMap;

use crate::archive::{Entry, Format, Handler, Index, Info, Kind, MTIME, Place, Probe, Source};
use crate::base::{Error, Match, Name, Result};
use crate::codecs::deflate::GZIP;

pub(super) const FORMATS: &[&dyn Handler] = &[&UnityPackage];

const LONGEST_PATH: u64 = 4096;
const MEMBERS: [&[u8]; 5] = [b"asset", b"asset.meta", b"pathname", b"preview.png", b"metaData"];

static INFO: Info = Info {
    id: "unitypackage",
    title: "Unity package",
    extensions: &["unitypackage"],
    entry_attributes: &[&MTIME],
    ..Info::FOLDER
};

struct UnityPackage;

/// The GUID and the file in a name such as `./0c37…32ed/asset`.
fn split(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let (guid, rest) = name.strip_prefix(b"./").unwrap_or(name).split_at_checked(32)?;
    Some((guid, rest.strip_prefix(b"/").filter(|_| guid.iter().all(u8::is_ascii_hexdigit))?))
}

impl Handler for UnityPackage {
    fn info(&self) -> &Info {
        &INFO
    }

    fn built_on(&self) -> Option<&'static str> {
        Some("tar")
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        // Some packages begin with the records of all their folders.
        const REACH: u64 = 8 << 20;
        probe.head.starts_with(b"\x1F\x8B\x08").then_some(())?;
        let stream = GZIP.decoder(probe.source.input()).ok()?.take(REACH);
        for member in ::tar::Archive::new(stream).entries().ok()?.raw(true) {
            let member = member.ok()?;
            let (name, kind) = (member.path_bytes(), member.header().entry_type());
            let last = name.rsplit(|byte| *byte == b'/').find(|step| !step.is_empty());
            match split(&name) {
                Some((_, file)) if MEMBERS.contains(&file) => {
                    return Match::certain("it is a compressed tar of Unity's assets");
                }
                Some(_) => {}
                // The root, the package's icon, macOS's side files, and extended headers.
                None if last.is_none_or(|step| step.starts_with(b".")) => {}
                None if kind.is_pax_local_extensions() || kind.is_pax_global_extensions() => {}
                None if name.trim_ascii_end().len() == 32 && kind.is_dir() => {}
                None if name.starts_with(b"packagemanagermanifest") => {}
                None => return None,
            }
        }
        None
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        Format::by_id("tar")?.handler().index(source, index)?;
        (index.attributes, index.folders) = Default::default();
        let mut members = std::mem::take(&mut index.entries);
        let mut paths = HashMap::default();
        members.retain(|member| {
            let Some((guid, b"pathname")) = split(member.name.as_bytes()) else { return true };
            let path = read_path(member, &index.source);
            path.map(|path| paths.insert(Name::from(guid), path)).is_none()
        });
        if paths.is_empty() && index.problems.is_empty() {
            return Err(
                Error::damaged("this tar holds none of Unity's assets").advise("open it as a tar")
            );
        }
        for mut member in members {
            let renamed = split(member.name.as_bytes()).and_then(|(guid, file)| {
                let path: &[u8] = paths.get(&Name::from(guid))?.as_bytes();
                match file {
                    b"asset" => Some(path.into()),
                    b"asset.meta" => Some(Name::joined(&[path, b".meta"])),
                    b"preview.png" => Some(Name::joined(&[b".previews/", path, b".png"])),
                    _ => None,
                }
            });
            member.name = renamed.unwrap_or(member.name);
            if member.kind == Kind::File {
                member.attributes.retain(|attribute, _| attribute.key == MTIME.key);
            }
            index.entries.push(member);
        }
        Ok(())
    }
}

fn read_path(member: &Entry, source: &Source) -> Option<Name> {
    let Place::Range { offset, len } = member.place else { return None };
    let text = source.read("a path", offset, len.min(LONGEST_PATH)).ok()?;
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    text.split(|byte| b"\r\n\0".contains(byte))
        .next()
        .filter(|path| !path.is_empty())
        .map(Name::from)
}
