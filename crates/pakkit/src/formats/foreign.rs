//! Files that pakkit does not open: what they are, and what does.

use super::{Format, Match, Probe};

/// A kind of file that pakkit can name but not open.
pub(crate) struct Foreign {
    /// Set for a kind that `identify` reports as a format.
    pub id: Option<&'static str>,
    /// The reason also says what opens the file.
    pub claim: Match,
}

pub(crate) fn recognise(probe: &Probe) -> Option<Foreign> {
    let claim = is_git_packfile(&probe.head)
        .then(|| Match::certain("this is a Git packfile; git opens it"))??;
    Some(Foreign { id: None, claim })
}

/// Git's packfiles begin with `PACK` too, and then a big-endian version.
pub(crate) fn is_git_packfile(head: &[u8]) -> bool {
    matches!(head, [b'P', b'A', b'C', b'K', 0, 0, 0, 2 | 3, ..])
}

/// Why a file that no format claims cannot be opened.
pub(crate) fn explain(probe: &Probe) -> String {
    if let Some(foreign) = recognise(probe) {
        return foreign.claim.reason;
    }
    if probe.len() == 0 {
        return "the file is empty; copy or download it again".into();
    }
    let named_so = Format::all()
        .filter(|format| format.extensions().iter().any(|own| probe.has_extension(own)));
    match named_so.map(Format::title).collect::<Vec<_>>().join(", ") {
        titles if titles.is_empty() => {
            "this matches no known format; `pakkit formats` lists them".into()
        }
        titles => format!("this matches no known format; ruled out: {titles}"),
    }
}
