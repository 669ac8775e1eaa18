//! What a format that can be written provides: its limits as data, and the writing itself.

use std::io::Read;

use super::{Review, Sink};
use crate::archive::{Archive, Attribute, Attributes, Codec, Entry, Format, Origin};
use crate::base::{Limits, Name, Result};

/// What a new file is to hold, while its format may still rearrange it.
pub(crate) struct Outline {
    pub format: Format,
    pub attributes: Attributes,
    /// Folder records included.
    pub entries: Vec<Entry>,
    /// The entries were read from a folder, so some may be a format's sidecar files.
    pub is_from_folder: bool,
    /// The archive that is being edited.
    pub original: Option<Archive>,
}

impl Outline {
    /// Up to `len` bytes from the start of an entry. One that cannot be read fails the save later.
    pub fn head_of(&self, entry: &Entry, len: u64) -> Vec<u8> {
        let index = Archive::gather(String::new(), Limits::default(), Vec::new());
        let mut head = Vec::new();
        if let Ok(reader) = Archive::new(index, None, Origin::None).open_reader(entry) {
            let _ = reader.take(len).read_to_end(&mut head);
        }
        head
    }
}

pub(crate) trait Writer: Sync {
    fn rules(&self) -> Rules;

    /// Brings an outline into the shape that it will have when read back (order, names, attributes
    /// that have a default) and reports what `Rules` cannot express. Runs before they are checked.
    fn prepare(&self, _outline: &mut Outline, _review: &mut Review) {}

    /// Writes an archive that has passed the rules.
    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()>;
}

/// The bytes that a name may hold. None may hold a NUL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Alphabet {
    /// Anything, but with no stated encoding only ASCII is safe.
    UnstatedEncoding,
    Anything,
    Utf8,
}

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    /// In bytes.
    pub max_name: usize,
    /// A greater length that is let through for a name that the format already held.
    pub max_established_name: usize,
    pub alphabet: Alphabet,
    pub allows_repeats: bool,
    /// Without this, a reader makes names up.
    pub keeps_names: bool,
    pub keeps_folder_records: bool,
    pub keeps_special_entries: bool,
    pub max_entries: u64,
    pub max_entry_size: u64,
    /// Of one file, in bytes. Checked when planning, as the contents, `header_len`, and
    /// `record_len` for each entry; and again when writing.
    pub max_file_size: u64,
    pub header_len: u64,
    pub record_len: u64,
    /// The methods that can be kept or chosen. The first that has an encoder is the usual one.
    pub codecs: &'static [&'static Codec],
    /// The writer works on a sink that appends: it ends with `Sink::put_header`, and takes all
    /// offsets from the sink.
    pub can_append: bool,
    /// The writer may make further files with `Sink::put_part`.
    pub can_split: bool,
    /// Notes in a patch's attributes the names that it removes from what it is loaded over.
    pub note_removals: Option<fn(&mut Attributes, Vec<Name>)>,
    /// The other way to say so: this attribute is 1 on an empty entry of that name.
    pub removal_mark: Option<&'static Attribute>,
}

impl Rules {
    /// No limits and no extras: what a format starts from.
    pub const OPEN: Self = Self {
        max_name: u16::MAX as usize,
        max_established_name: 0,
        alphabet: Alphabet::UnstatedEncoding,
        allows_repeats: true,
        keeps_names: true,
        keeps_folder_records: false,
        keeps_special_entries: false,
        max_entries: u64::MAX,
        max_entry_size: u64::MAX,
        max_file_size: u64::MAX,
        header_len: 0,
        record_len: 0,
        codecs: &[],
        can_append: false,
        can_split: false,
        note_removals: None,
        removal_mark: None,
    };

    /// PAK and the WADs: a 12-byte header that points at the directory, and signed offsets.
    pub const ID_SOFTWARE: Self =
        Self { max_file_size: i32::MAX as u64, header_len: 12, can_append: true, ..Self::OPEN };
}
