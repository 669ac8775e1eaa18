//! SEA's ARC, and the PKARC, PKPAK and NoGate PAK files that extend it.
//!
//! ```text
//! member   1A, method, name[13], u32 packed size, u16 date, u16 time, u16 CRC, u32 size, data
//! end      1A 00, or 1A 1F in a sub-directory
//! ```
//!
//! There is no directory. Method 1 lacks the size, and the data of method 30 is a sub-directory's
//! members. Nothing marks an entry that has a password, so it reads as damaged.

mod trailer;

use super::dos_time;
use crate::archive::{
    COMMENT, Checksum, Codec, Entry, Handler, Index, Info, Kind, MTIME, Place, Probe, Source,
    Window,
};
use crate::base::{Error, Fields, Match, Name, Result};
use crate::codecs::retro;
use trailer::Trailer;

pub(super) const FORMATS: &[&dyn Handler] = &[&Arc];

const MARK: u8 = 0x1A;
const SUB_DIRECTORY: u8 = 30;
/// DOS paths end at 64 characters, so no real archive nests this deep.
const DEEPEST: usize = 64;

/// ARC 7's method 10, which has nothing to do with PAK's.
static TRIMMED: Codec = Codec::named("trimmed");
static UNKNOWN: Codec = Codec::named("unknown");

static INFO: Info = Info {
    id: "arc",
    title: "ARC, PKPAK and NoGate PAK",
    extensions: &["arc", "ark", "pak"],
    ignores_case: true,
    archive_attributes: &[&COMMENT],
    entry_attributes: &[&MTIME, &COMMENT],
    ..Info::FOLDER
};

struct Arc;

struct Member {
    method: u8,
    name: Name,
    offset: u64,
    packed_size: u64,
    size: u64,
    mtime: Option<i64>,
    crc: u16,
}

impl Member {
    /// The member whose header is at `offset`, or `None` for an end mark.
    fn read(source: &Source, offset: u64, window: &mut Window) -> Result<Option<Self>> {
        source.require("the list of members", offset, 2)?;
        let header = window.read(source, offset, (source.len() - offset).min(29) as usize)?;
        let mut fields = Fields::new(header, offset);
        let method = match fields.array()? {
            [MARK, 0 | 31] => return Ok(None),
            [MARK, method] => method,
            _ => {
                return Err(Error::damaged("no member begins where the one before ends")
                    .at(offset)
                    .advise("the file is damaged, so copy or download it again"));
            }
        };
        let (name, packed_size) = (fields.name(13)?, fields.wide_u32()?);
        let (mtime, crc) = (dos_time::to_unix(fields.u16()?, fields.u16()?), fields.u16()?);
        let size = if method == 1 { packed_size } else { fields.wide_u32()? };
        Ok(Some(Self { method, name, offset: fields.offset(), packed_size, size, mtime, crc }))
    }

    fn end(&self) -> u64 {
        self.offset + self.packed_size
    }

    /// ARC 6 and 7 keep notes for their own use in members that are not files.
    fn is_information(&self) -> bool {
        (20..30).contains(&self.method)
    }

    fn is_plausible(&self) -> bool {
        let name = self.name.as_bytes();
        let has_name = (1..13).contains(&name.len()) && !name.iter().any(u8::is_ascii_control);
        matches!(self.method, 20..=22) || has_name && matches!(self.method, 1..=11 | SUB_DIRECTORY)
    }

    fn codec(&self, is_trimmed: bool) -> Option<&'static Codec> {
        Some(match self.method {
            1 | 2 => return None,
            _ if self.packed_size == 0 => return None,
            3 => &retro::PACKED,
            4 => &retro::SQUEEZED,
            5 => &retro::CRUNCHED_5,
            6 => &retro::CRUNCHED_6,
            7 => &retro::CRUNCHED_7,
            8 => &retro::CRUNCHED,
            9 => &retro::SQUASHED,
            10 if is_trimmed => &TRIMMED,
            10 => &retro::CRUSHED,
            11 => &retro::DISTILLED,
            _ => &UNKNOWN,
        })
    }

    fn into_entry(self, is_trimmed: bool) -> Entry {
        let mut entry = if self.method == SUB_DIRECTORY {
            Entry::bare(self.name, Kind::Folder)
        } else {
            let place = Place::Range { offset: self.offset, len: self.packed_size };
            Entry {
                codec: self.codec(is_trimmed),
                checksum: Some(Checksum::Crc16(self.crc)),
                ..Entry::new(self.name, self.size, place)
            }
        };
        self.mtime.into_iter().for_each(|mtime| entry.attributes.set_integer(&MTIME, mtime));
        entry
    }
}

/// Collects the members under their full names, and returns where the last end mark ends.
fn walk(source: &Source, index: &Index, members: &mut Vec<Member>) -> Result<u64> {
    let (mut offset, mut window) = (0, Window::default());
    // The name and the end of each sub-directory that is open.
    let mut folders: Vec<(Name, u64)> = Vec::new();
    loop {
        // The stated size ends a sub-directory, whether or not it has an end mark.
        if folders.pop_if(|(_, end)| offset >= *end).is_some() {
            continue;
        }
        let Some(mut member) = Member::read(source, offset, &mut window)? else {
            let Some((_, end)) = folders.pop() else { return Ok(offset + 2) };
            offset = end.max(offset + 2);
            continue;
        };
        index.limits.allow_entries(members.len() as u64 + 1)?;
        if let Some((folder, _)) = folders.last() {
            member.name = Name::joined(&[folder.as_bytes(), member.name.as_bytes()]);
        }
        offset = member.end();
        if member.method == SUB_DIRECTORY {
            if folders.len() == DEEPEST {
                let cause = format!("sub-directories are nested more than {DEEPEST} deep");
                return Err(Error::damaged(cause).at(member.offset));
            }
            member.name = Name::joined(&[member.name.as_bytes(), b"/"]);
            folders.push((member.name.clone(), member.end()));
            offset = member.offset;
        }
        members.push(member);
    }
}

impl Handler for Arc {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        const ENOUGH_MEMBERS: usize = 4;
        match probe.head[..] {
            [MARK, 0] | [MARK, 0, 0xFE, 0] => {
                return Match::possible("it is an empty ARC's end mark");
            }
            [MARK, 1..=SUB_DIRECTORY, ..] => {}
            _ => return None,
        }
        let mut window = Window::default();
        let first =
            Member::read(probe.source, 0, &mut window).ok()?.filter(Member::is_plausible)?;
        let mut offset = first.end();
        for _ in 1..ENOUGH_MEMBERS {
            match Member::read(probe.source, offset, &mut window) {
                Ok(None) => break,
                Ok(Some(member)) if member.is_plausible() => offset = member.end(),
                _ if offset > first.end() => {
                    return Match::likely("it is a chain of ARC members, which breaks off");
                }
                // Compiled terminfo files begin 1A 01, and then what reads as a one-letter name.
                _ if first.method == 1 && first.name.len() == 1 => return None,
                _ => return Match::possible("it begins with an ARC header, but no other follows"),
            }
        }
        // An information record has no name to vouch for it.
        if first.is_information() && offset == first.end() {
            return Match::possible("it begins like an ARC that holds no files");
        }
        Match::certain("it is a chain of ARC members")
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (mut members, mut trailer) = (Vec::new(), Trailer::default());
        match walk(source, index, &mut members).and_then(|end| trailer.read(source, end)) {
            Ok(()) => {}
            Err(error) if members.is_empty() || error.kind() == crate::base::ErrorKind::Limit => {
                return Err(error);
            }
            Err(error) => index.report(error),
        }
        let is_trimmed = !trailer.is_nogate && members.iter().any(|member| member.method >= 20);
        index.attributes.set_text(&COMMENT, trailer.comment(0));
        let members = members.into_iter().filter(|member| !member.is_information());
        for (mut member, number) in members.zip(1..) {
            member.name = trailer.path(number, member.name);
            let mut entry = member.into_entry(is_trimmed);
            entry.attributes.set_text(&COMMENT, trailer.comment(number));
            index.push(entry)?;
        }
        Ok(())
    }
}
