//! What is known of an asset without reading it. Many formats have no signature to go by.

/// How many bytes from the start of a file are enough to recognise it.
pub(crate) const HEAD_LEN: usize = 4096;
/// The same for a document. A collection of levels may begin with pages of text.
pub(crate) const SAMPLE_LEN: usize = 64 << 10;

/// An asset's name, size and surroundings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hints<'a> {
    /// The name with its folders.
    pub name: &'a [u8],
    /// The size in bytes.
    pub size: u64,
    /// What holds it.
    pub home: Home<'a>,
}

/// The kind of container that an asset lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home<'a> {
    /// A folder, or an archive of files that have extensions.
    Files,
    /// A Doom WAD.
    Doom {
        /// `sprites`, `flats`, a map's label and so on; empty outside them all.
        namespace: &'a [u8],
    },
    /// A Quake WAD2.
    Wad2 {
        /// The type byte in the directory.
        lump_type: u8,
    },
    /// A Half-Life WAD3.
    Wad3 {
        /// The type byte in the directory.
        lump_type: u8,
        /// Whether this is the game's `decals.wad`.
        holds_decals: bool,
    },
    /// A ZX Spectrum disk.
    TrDos,
}

impl<'a> Hints<'a> {
    /// Of a file that lies in no archive.
    pub fn of_file(name: &'a str, size: u64) -> Self {
        Self { name: name.as_bytes(), size, home: Home::Files }
    }

    /// The name without its folders.
    pub fn file_name(&self) -> std::borrow::Cow<'a, str> {
        String::from_utf8_lossy(self.steps().next().unwrap_or_default())
    }

    /// Lumps have neither folders nor extensions, whatever characters are in their names.
    fn is_lump(&self) -> bool {
        !matches!(self.home, Home::Files | Home::TrDos)
    }

    fn steps(&self) -> impl Iterator<Item = &'a [u8]> {
        let has_folders = self.home == Home::Files;
        self.name.rsplit(move |byte| has_folders && matches!(byte, b'/' | b'\\'))
    }

    /// The name without its folders, and the extension without its dot.
    pub fn stem_and_extension(&self) -> (&'a [u8], &'a [u8]) {
        let file = self.steps().next().unwrap_or_default();
        match file.iter().rposition(|byte| *byte == b'.') {
            Some(dot @ 1..) if !self.is_lump() => (&file[..dot], &file[dot + 1..]),
            _ => (file, &[]),
        }
    }

    pub(crate) fn has_extension(&self, extensions: &[&str]) -> bool {
        is_among(self.stem_and_extension().1, extensions)
    }

    pub(crate) fn has_stem(&self, stems: &[&str]) -> bool {
        is_among(self.stem_and_extension().0, stems)
    }

    pub(crate) fn has_prefix(&self, prefixes: &[&str]) -> bool {
        let stem = self.stem_and_extension().0;
        prefixes
            .iter()
            .any(|prefix| stem.get(..prefix.len()).is_some_and(|start| is_among(start, &[prefix])))
    }

    pub(crate) fn is_under(&self, folders: &[&str]) -> bool {
        self.steps().skip(1).any(|folder| is_among(folder, folders))
    }

    /// Whether this lies in a Doom WAD, or is named as lumps are in a PK3 or a folder.
    pub(crate) fn may_be_doom_lump(&self) -> bool {
        matches!(self.home, Home::Doom { .. })
            || self.home == Home::Files && self.has_extension(&["", "lmp"])
    }

    /// Whether this lies between a WAD's markers for one of `namespaces`.
    pub(crate) fn is_marked_as(&self, namespaces: &[&str]) -> bool {
        matches!(self.home, Home::Doom { namespace } if is_among(namespace, namespaces))
    }

    /// Like `is_marked_as`, but also takes the folders that stand for namespaces outside a WAD.
    pub(crate) fn is_in_namespace(&self, namespaces: &[&str]) -> bool {
        self.is_marked_as(namespaces) || self.may_be_doom_lump() && self.is_under(namespaces)
    }
}

/// Whether `text` is one of `choices`, in any letter case.
pub(crate) fn is_among(text: &[u8], choices: &[&str]) -> bool {
    choices.iter().any(|choice| text.eq_ignore_ascii_case(choice.as_bytes()))
}
