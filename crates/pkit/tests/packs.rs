//! The golden packs, whole and damaged.

use pkit::layout::{self, Header, Record};
use pkit::{Compression, Entry, Error, Pack};

static EXAMPLE: &[u8] = include_bytes!("golden/example.pkit");
static LZ4: &[u8] = include_bytes!("golden/v1-lz4.pkit");
static ZSTD: &[u8] = include_bytes!("golden/v1-zstd.pkit");
static APPENDED: &[u8] = include_bytes!("golden/v1-appended.pkit");
static REMOVALS: &[u8] = include_bytes!("golden/v1-removals.pkit");

fn golden_entries() -> Vec<(String, Vec<u8>)> {
    let named = [
        ("Gun.wav", b"upper".to_vec()),
        ("blocks.txt", b"0123456789".repeat(60_000)),
        ("empty", Vec::new()),
        ("gun.wav", b"lower".to_vec()),
        ("hi.txt", b"hello".to_vec()),
        ("twin.txt", b"hello".to_vec()),
        ("звук/音.ogg", b"OggS".repeat(20)),
    ];
    let levels = (0..20).map(|n| (format!("maps/{n:02}"), format!("level {n}").into_bytes()));
    let mut all: Vec<_> = levels.chain(named.map(|(name, bytes)| (name.into(), bytes))).collect();
    all.sort();
    all
}

fn read(entry: Entry) -> Result<Vec<u8>, Error> {
    entry.read_into(&mut vec![0; entry.size() as usize]).map(|contents| contents.to_vec())
}

#[test]
fn the_golden_packs_open() {
    for (bytes, alignment) in [(LZ4, 16), (ZSTD, 64), (APPENDED, 16)] {
        let (pack, expected) = (Pack::new(bytes).unwrap(), golden_entries());
        pack.check_directory().unwrap();
        assert_eq!((pack.len(), pack.alignment()), (expected.len(), alignment));
        let names = pack.entries().map(|entry| entry.unwrap().name());
        assert!(names.eq(expected.iter().map(|(name, _)| name)));
        for (name, contents) in expected {
            let entry = pack.find(&name).unwrap().unwrap();
            entry.check(&contents).unwrap();
            assert_eq!(
                (entry.stored_bytes().as_ptr().addr() - bytes.as_ptr().addr()) % alignment,
                0
            );
            match entry.compression() {
                Compression::Zstd => assert_eq!(read(entry), Err(Error::Compressed)),
                _ => assert_eq!(read(entry), Ok(contents)),
            }
        }
        for absent in ["GUN.WAV", "/hi.txt", "maps", "maps/20", ""] {
            assert!(pack.find(absent).unwrap().is_none(), "{absent}");
        }
    }
}

#[test]
fn a_stored_entry_is_borrowed_and_a_compressed_one_needs_room() {
    let pack = Pack::new(EXAMPLE).unwrap();
    let [stored, packed] = ["hi.txt", "maps/1"].map(|name| pack.find(name).unwrap().unwrap());
    assert!(std::ptr::eq(stored.as_slice().unwrap(), &EXAMPLE[0xC0..0xC5]));
    assert_eq!(packed.as_slice(), Err(Error::Compressed));
    assert_eq!(packed.read_into(&mut [0; 39]), Err(Error::BufferTooSmall));
}

#[test]
fn no_flipped_bit_or_cut_gives_a_wrong_answer() {
    let entries = golden_entries();
    let small: Vec<_> = entries.iter().filter(|(_, contents)| contents.len() < 100).collect();
    let directory_end = Header::LEN + Header::parse(LZ4).unwrap().directory_len as usize;
    for at in 0..LZ4.len() {
        let mut flipped = LZ4.to_vec();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [&flipped, &LZ4[..at]] {
            let Ok(pack) = Pack::new(bytes) else { continue };
            assert_eq!(pack.check_directory().is_err(), at < directory_end);
            for (name, contents) in &small {
                let found = pack.find(name).and_then(|entry| read(entry.expect("a false miss")));
                assert!(found.is_err() || found.as_ref() == Ok(contents), "{name}, byte {at}");
            }
        }
    }
}

#[test]
fn any_byte_in_an_lz4_block_gives_an_error_or_the_contents() {
    for (at, byte) in (0xD0..EXAMPLE.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut bytes = EXAMPLE.to_vec();
        bytes[at] = byte;
        let found = read(Pack::new(&bytes).unwrap().find("maps/1").unwrap().unwrap());
        assert!(found == Err(Error::DamagedEntry) || found == Ok(vec![b'#'; 40]));
    }
}

#[test]
fn links_that_lead_in_a_circle_or_astray_end_in_an_error() {
    const FIRST_RECORD: usize = 0x50;
    for link in [8, 1, 33, u32::MAX] {
        let mut bytes = EXAMPLE.to_vec();
        let record = Record::parse(&EXAMPLE[FIRST_RECORD..]).unwrap();
        Record { children: [link; 2], ..record }.write(&mut bytes[FIRST_RECORD..]);
        for (number, slot) in (0..4).zip(bytes[Header::LEN..].as_chunks_mut().0) {
            *slot = layout::slot(number, 8);
        }
        assert_eq!(Pack::new(&bytes).unwrap().find("absent").unwrap_err(), Error::DamagedDirectory);
    }
}

#[test]
fn a_header_that_passes_its_check_must_still_make_sense() {
    let sound = Header::parse(EXAMPLE).unwrap();
    for (header, error) in [
        (Header { slot_count: 0, ..sound }, Error::DamagedHeader),
        (Header { slot_count: u32::MAX, ..sound }, Error::DamagedHeader),
        (Header { entry_count: u32::MAX, ..sound }, Error::DamagedHeader),
        (Header { alignment: 0, ..sound }, Error::DamagedHeader),
        (Header { directory_len: u64::MAX, ..sound }, Error::DamagedHeader),
        (Header { directory_offset: 1 << 40, ..sound }, Error::CutShort),
    ] {
        let bytes = [&header.to_bytes(), &EXAMPLE[Header::LEN..]].concat();
        assert_eq!(Pack::new(&bytes).unwrap_err(), error, "{header:?}");
    }
}

#[test]
fn a_later_version_or_feature_is_named() {
    let mut bytes = EXAMPLE.to_vec();
    bytes[12] = 4;
    bytes[44..48].copy_from_slice(&0xA3541B06_u32.to_le_bytes());
    assert_eq!(Pack::new(&bytes).unwrap_err(), Error::UnknownFeatures(4));
    bytes[8] = 2;
    assert_eq!(Pack::new(&bytes).unwrap_err(), Error::UnknownVersion(2));
}

#[test]
fn a_removal_is_no_entry_and_damage_never_hides_it() {
    let pack = Pack::new(REMOVALS).unwrap();
    assert!(pack.entries().map(|entry| entry.unwrap().name()).eq(["new.txt"]));
    assert!(pack.find("maps/1").unwrap().is_none());
    let names = ["maps/1", "a|b", "MAPS/1", "new.txt", "absent"];
    assert_eq!(names.map(|name| pack.removes(name).unwrap()), [true, true, false, false, false]);
    for at in 0..REMOVALS.len() {
        let mut flipped = REMOVALS.to_vec();
        flipped[at] ^= 1 << (at % 8);
        assert_ne!(Pack::new(&flipped).and_then(|pack| pack.removes("maps/1")), Ok(false));
    }
}
