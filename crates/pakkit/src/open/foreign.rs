//! Files that pakkit does not open: what they are, and what does.

use crate::archive::{Format, Probe, is_git_packfile};
use crate::base::{Fields, Match, Remedy};

/// A kind of file that pakkit can name but not open.
pub(crate) struct Foreign {
    /// Set for a kind that `identify` reports as a format.
    pub id: Option<&'static str>,
    /// The reason also says what opens the file.
    pub claim: Match,
}

/// The bytes that a kind of file begins with, what it is, and what to do with it.
#[rustfmt::skip]
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"7z\xBC\xAF\x27\x1C", "a 7z archive", "7-Zip opens it"),
    (b"Rar!\x1A\x07", "a RAR archive", "unrar or 7-Zip opens it"),
    (b"\xFD7zXZ\0", "compressed with xz", "xz or 7-Zip unpacks it"),
    (b"\x1F\x8B\x08", "compressed with gzip, and not a tar", "gzip or 7-Zip unpacks it"),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd, and not a tar", "zstd unpacks it"),
    (b"\x04\x22\x4D\x18", "compressed with LZ4", "lz4 unpacks it"),
    (b"\x1F\x9D\x90", "compressed with Unix compress", "gzip or 7-Zip unpacks it"),
    (b"MSCF\0\0\0\0", "a Microsoft cabinet", "cabextract or 7-Zip opens it"),
    (b"ISc(", "an InstallShield cabinet", "unshield opens it"),
    (b"!<arch>\n", "an ar archive", "ar or 7-Zip opens it"),
    (b"UnityFS\0", "a Unity asset bundle", UNITY_ADVICE),
    (b"UnityWeb\0", "a Unity asset bundle", UNITY_ADVICE),
    (b"UnityRaw\0", "a Unity asset bundle", UNITY_ADVICE),
    (b"\x01\0\0\0\x01\0\0\0\x06\0\0\0", "perhaps a Steam GCF cache", "GCFScape or HLExtract opens those"),
    (b"PK64", "a 64-bit GoldSrc PAK", "the Half-Life builds that made it read it"),
    (b"LSPK", "a Larian pak (Baldur's Gate 3, Divinity)", "LSLib opens it"),
    (b"KPKA", "an RE Engine pak", "REE.PAK.Tool opens it"),
    (b"\x37\xBD\x37\x4D", "a PopCap pak", "QuickBMS opens it"),
    (b"-==--==--==--==-", "the index of an Unreal IoStore container", "retoc or FModel opens it"),
    (b"RAS\0", "a Remedy RAS archive (Max Payne)", "libras or RASMaker opens it"),
    (b"RGSSAD\0", "an RPG Maker archive", "RPGMakerDecrypter opens it"),
    (b"BTreeDB5", "a Starbound world or database", "py-starbound reads it"),
    (b"version https://git-lfs", "a Git LFS pointer", "`git lfs pull` fetches the real file"),
];

const UNITY_ADVICE: &str = "UnityPy or AssetRipper opens it";

pub(crate) fn recognise(probe: &Probe) -> Option<Foreign> {
    if let Some((kind, advice)) = kind_and_advice(probe) {
        // No more than likely, so that a format of ours with a signature of its own comes first.
        return Some(Foreign {
            id: None,
            claim: Match::likely(format!("this is {kind}; {advice}"))?,
        });
    }
    let reason = "this is only a guess: its first four words add up to 0xAAAA, as those of oPAQue \
        files are said to; that format is undocumented, so only the DOS program oPAQue opens it";
    let claim = may_be_opaque(probe).then(|| Match::possible(reason))??;
    Some(Foreign { id: Some("opaque"), claim })
}

fn kind_and_advice(probe: &Probe) -> Option<(&'static str, &'static str)> {
    let head = &probe.head[..];
    let signed = SIGNATURES.iter().find(|(signature, ..)| head.starts_with(signature));
    Some(match (signed, head) {
        (Some((_, kind, advice)), _) => (kind, advice),
        _ if is_git_packfile(head) => ("a Git packfile", "git opens it"),
        (_, [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..]) => {
            ("compressed with bzip2", "bzip2 or 7-Zip unpacks it")
        }
        (_, [_, _, b'-', b'l', b'h' | b'z', _, b'-', ..]) => {
            ("an LHA archive", "lha or 7-Zip opens it")
        }
        (_, [b'C', b'R', b'A', b'P', 1..32, 0, ..]) => {
            ("a Colossal Order CRP package (Cities: Skylines)", "crp-extract opens it")
        }
        (_, [b'E', b'S', b'P', b'N', 1..16, 0, 0, 0, ..]) => {
            ("an Ensemble BAR archive (Age of Empires III)", "AoE3Ed or Resource Manager opens it")
        }
        _ if is_age_of_mythology_bar(probe) => {
            ("an Ensemble BAR archive (Age of Mythology)", "AoMEd opens it")
        }
        _ if is_web_page(head) => ("a web page", "if it should be a pack, download it again"),
        _ => return None,
    })
}

/// It has no signature, but a directory of a fitting length ends the file.
fn is_age_of_mythology_bar(probe: &Probe) -> bool {
    let mut fields = Fields::new(probe.head.get(12..).unwrap_or_default(), 12);
    let [Ok(count @ 1..), Ok(len), Ok(offset @ 24..)] = [(); 3].map(|()| fields.wide_u32()) else {
        return false;
    };
    offset + len == probe.len()
        && (26 * count..=285 * count).contains(&len)
        && probe.tail.ends_with(&[0])
}

fn is_web_page(head: &[u8]) -> bool {
    let text = head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let begins_with = |tag: &str| {
        text.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag.as_bytes()))
    };
    begins_with("<!doctype html") || begins_with("<html")
}

/// One file in 65,536 has the right sum by chance, so text and every other claim rule it out.
fn may_be_opaque(probe: &Probe) -> bool {
    let Some(start) = probe.head.first_chunk::<8>() else { return false };
    let words = start.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    words.fold(0, u16::wrapping_add) == 0xAAAA
        && !probe.head.is_ascii()
        && probe.claims().is_empty()
}

/// Why a file that no format claims cannot be opened.
pub(crate) fn explain(probe: &Probe) -> String {
    const UNKNOWN: &str = "this matches no known format";
    if let Some(foreign) = recognise(probe) {
        return foreign.claim.reason;
    }
    if probe.len() == 0 {
        return "the file is empty; copy or download it again".into();
    }
    let is_pak = probe.has_extension("pak");
    let is_named_so = |format: &Format| {
        // CryEngine and others call a ZIP `.pak`.
        is_pak && format.id() == "zip"
            || format.extensions().iter().any(|own| probe.has_extension(own))
    };
    let titles =
        Format::all().filter(is_named_so).map(Format::title).collect::<Vec<_>>().join("; ");
    if titles.is_empty() {
        format!("{UNKNOWN}; {} lists them", Remedy::Action("formats"))
    } else if is_pak {
        format!(
            "{UNKNOWN}; ruled out: {titles}. It may be encrypted, a game's own format, or an \
             undocumented one such as LzwPak"
        )
    } else {
        format!("{UNKNOWN}; ruled out: {titles}")
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_file_of_the_corpus_has_two_claims_that_are_more_than_possible() {
    use std::path::PathBuf;

    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/corpus");
    let root = std::env::var_os("PAKKIT_CORPUS").map_or(beside.into(), PathBuf::from);
    let (mut pending, mut claimed, nowhere) = (vec![root], 0, Default::default());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|item| item.unwrap().path()));
            continue;
        }
        let source = crate::archive::Source::open(&path).unwrap();
        let probe = Probe::new(&source, "x.bin", &nowhere).unwrap();
        let ours: Vec<Match> = probe.claims().into_iter().map(|(_, claim)| claim).collect();
        // Gzip is only the wrapping of a format that claims the file.
        let is_wrapped = probe.head.starts_with(b"\x1F\x8B") && !ours.is_empty();
        let reasons: Vec<String> = ours
            .into_iter()
            .chain(recognise(&probe).filter(|_| !is_wrapped).map(|foreign| foreign.claim))
            .filter(|claim| claim.confidence > crate::base::Confidence::Possible)
            .map(|claim| claim.reason)
            .collect();
        assert!(reasons.len() <= 1, "{}: {reasons:?}", path.display());
        claimed += reasons.len();
    }
    assert!(claimed >= 50, "only {claimed} files were claimed");
}
