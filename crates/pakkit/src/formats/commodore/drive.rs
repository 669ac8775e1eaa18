//! What differs between the three drives: their tracks, and where the free map and the label are.

pub const BLOCK: usize = 256;

/// A track, counted from 1, and a sector.
pub type Address = [u8; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drive {
    C1541,
    /// A 1541 with a second side.
    C1571,
    C1581,
}

impl Drive {
    /// The usual count first.
    pub fn track_counts(self) -> &'static [u8] {
        match self {
            Self::C1541 => &[35, 40, 42],
            Self::C1571 => &[70],
            Self::C1581 => &[80],
        }
    }

    pub fn sectors(self, track: u8) -> u8 {
        match (self, track) {
            (Self::C1581, _) => 40,
            (Self::C1571, 36..) => Self::C1541.sectors(track - 35),
            (_, ..=17) => 21,
            (_, 18..=24) => 19,
            (_, 25..=30) => 18,
            _ => 17,
        }
    }

    /// Of the sectors on the first `tracks` tracks.
    pub fn count(self, tracks: u8) -> usize {
        match (self, usize::from(tracks)) {
            (Self::C1581, all) => 40 * all,
            (Self::C1571, 36..) => Self::C1541.count(35) + Self::C1541.count(tracks - 35),
            (_, all) => 17 * all + all.min(30) + all.min(24) + 2 * all.min(17),
        }
    }

    /// The track count of an image, which may end with an error code for each sector.
    pub fn tracks_in(self, len: u64) -> Option<u8> {
        let fits = |tracks: &u8| {
            [BLOCK, BLOCK + 1].iter().any(|each| (self.count(*tracks) * each) as u64 == len)
        };
        self.track_counts().iter().copied().find(fits)
    }

    pub fn directory(self) -> Address {
        if self == Self::C1581 { [40, 3] } else { [18, 1] }
    }

    /// The offset of a track that exists.
    pub fn start_of(self, track: u8) -> usize {
        self.count(track - 1) * BLOCK
    }

    /// The offset of the sector that points at the directory.
    pub fn header(self) -> usize {
        self.start_of(self.directory()[0])
    }

    /// The offset of the label. The id follows it after 18 bytes.
    pub fn label(self) -> usize {
        self.header() + if self == Self::C1581 { 4 } else { 0x90 }
    }

    /// The two letters after the id. The second is in the header's third byte too.
    pub fn dos_type(self) -> [u8; 2] {
        if self == Self::C1581 { *b"3D" } else { *b"2A" }
    }

    /// How many sectors pass by while the computer takes one of a file, or one of the directory.
    pub fn interleave(self, is_directory: bool) -> u8 {
        match (self, is_directory) {
            (Self::C1581, _) => 1,
            (_, true) => 3,
            (Self::C1571, false) => 6,
            (Self::C1541, false) => 10,
        }
    }

    /// The offsets of a standard track's count of free sectors, and of their bits.
    pub fn map_row(self, track: u8) -> Option<(usize, usize)> {
        let (header, number) = (self.header(), usize::from(track) - 1);
        let count = match (self, track) {
            (Self::C1581, _) => header + (1 + number / 40) * BLOCK + 16 + number % 40 * 6,
            (_, ..=35) => header + 4 + 4 * number,
            (Self::C1571, _) => {
                return Some((header + 0xDD + number - 35, self.start_of(53) + 3 * (number - 35)));
            }
            (Self::C1541, _) => return None,
        };
        Some((count, count + 1))
    }

    /// The sectors that the system has, apart from those of the directory.
    pub fn reserved(self) -> Vec<Address> {
        match self {
            Self::C1541 => vec![[18, 0]],
            Self::C1571 => (0..19).map(|sector| [53, sector]).chain([[18, 0]]).collect(),
            Self::C1581 => vec![[40, 0], [40, 1], [40, 2]],
        }
    }
}
