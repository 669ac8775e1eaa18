//! TR-DOS, the disk system of the ZX Spectrum: disk images, SCL archives and Hobeta files.
//!
//! All three hold the same files, each a catalogue record and a run of whole sectors. An entry's
//! contents are the length that its record states. Whatever else its sectors hold, which may be
//! a whole game behind a short loader, travels with it in attributes.

mod disk;
mod file;
mod hobeta;
mod layout;
mod prepare;
mod scl;
mod trd;

use crate::archive::writer::Rules;
use crate::archive::{Attribute, Handler, Info, Role};

pub(super) const FORMATS: &[&dyn Handler] = &[&trd::Trd, &scl::Scl, &hobeta::Hobeta];

const SECTOR: usize = 256;
/// A file's sectors are counted in one byte.
const MAX_SECTORS: usize = 255;
const MAX_FILES: usize = 128;

const fn word(key: &'static str) -> Attribute {
    Attribute::integer(key, 0, u16::MAX as i64)
}

/// The load address of code. Other types but BASIC keep two bytes of their own here.
static START: Attribute = word("trdos.start");
/// The line that a BASIC program starts at once loaded.
static AUTOSTART: Attribute = word("trdos.autostart");
/// The length of a BASIC program without its variables, if it has any.
static PROGRAM_LENGTH: Attribute = word("trdos.program_length").tied_to_contents();
/// A stated length that is more than the sectors hold.
static STATED_LENGTH: Attribute = word("trdos.stated_length").tied_to_contents();
/// What follows the contents in their last sector, less the zeros at its end.
static SLACK: Attribute = Attribute::bytes("trdos.slack", SECTOR).tied_to_contents();
/// The whole sectors after that. They outlive the contents, since a new loader still needs them.
static TAIL: Attribute = Attribute::bytes("trdos.tail", MAX_SECTORS * SECTOR);
static SECTORS: Attribute = word("trdos.sectors").role(Role::Derived).tied_to_contents();
static TRACK: Attribute = word("trdos.track").role(Role::Derived);
static FIRST_SECTOR: Attribute = word("trdos.sector").role(Role::Derived);
/// Set on a deleted file. Saving it anywhere makes it an ordinary file again.
static DELETED: Attribute = Attribute::integer("trdos.deleted", 0, 1).role(Role::Derived);

const INFO: Info = Info {
    has_folders: false,
    entry_attributes: &[
        &START,
        &AUTOSTART,
        &PROGRAM_LENGTH,
        &STATED_LENGTH,
        &SLACK,
        &TAIL,
        &SECTORS,
        &TRACK,
        &FIRST_SECTOR,
        &DELETED,
    ],
    ..Info::FOLDER
};

/// Names and sizes have more to them than `Rules` can say, and are checked by `prepare`.
const RULES: Rules = Rules { max_entries: MAX_FILES as u64, ..Rules::OPEN };
