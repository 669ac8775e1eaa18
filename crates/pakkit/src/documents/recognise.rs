//! Telling documents from other files. Most are plain text, so content alone must be strong
//! evidence before a claim is more than possible.

use pakkit_saves::baba::{self, Purpose};
use pakkit_saves::sbvj01;
use pakkit_saves::text::{Encoding, with_plain_line_ends};
use pakkit_sokoban::{Collection, slc};

use super::DocumentFormat;
use crate::archive::Probe;
use crate::base::Match;

/// How much of a file [`could_be_document`] needs.
pub(super) const HEAD_LEN: u64 = 4 << 10;
/// How much of a file is judged. A collection may begin with pages of text.
pub(super) const SAMPLE_LEN: u64 = 64 << 10;

/// The id of the document format that a file seems to have.
pub(crate) fn probe(probe: &Probe) -> Option<(&'static str, Match)> {
    if !could_be_document(&probe.head) {
        return None;
    }
    let sample = probe.source.read("the start", 0, probe.len().min(SAMPLE_LEN)).ok()?;
    recognise(&sample, probe.file_name).map(|(format, claim)| (format.id(), claim))
}

/// Rules out binary files by their first bytes.
pub(super) fn could_be_document(head: &[u8]) -> bool {
    head.starts_with(sbvj01::SIGNATURE) || !head.contains(&0) || !rough_text(head).contains('\0')
}

/// Whether a file with NULs in it is named as a document and has no binary header: it begins as
/// text, or is all zeros, as a crash leaves a save.
pub(super) fn is_damaged_document(head: &[u8], file_name: &str) -> bool {
    let start = &head[..head.len().min(32)];
    named_format(file_name).is_some() && (!start.contains(&0) || head.iter().all(|byte| *byte == 0))
}

/// The text of a sample, which may end within a character.
fn rough_text(sample: &[u8]) -> String {
    Encoding::of(sample).decode_lossily(sample)
}

/// The format that a file's name promises.
pub(super) fn named_format(file_name: &str) -> Option<DocumentFormat> {
    let format = DocumentFormat::for_path(file_name).filter(|format| format.is_sokoban());
    format.or(Purpose::of(file_name).map(|_| DocumentFormat::BABA))
}

pub(super) fn recognise(sample: &[u8], file_name: &str) -> Option<(DocumentFormat, Match)> {
    if sample.starts_with(sbvj01::SIGNATURE) {
        // Text that begins with the word lacks the identifier's length and the version's flag.
        let flag = sample.get(6).and_then(|len| sample.get(7 + usize::from(*len)));
        let claim = if matches!(flag, Some(0 | 1)) { Match::certain } else { Match::possible };
        return Some((DocumentFormat::SBVJ01, claim("it begins with SBVJ01")?));
    }
    let text = with_plain_line_ends(&rough_text(sample));
    if slc::is_start(&text) {
        return Some((
            DocumentFormat::SLC,
            Match::certain("it is XML with the root SokobanLevels")?,
        ));
    }
    let baba = baba_claim(&text, file_name).map(|claim| (DocumentFormat::BABA, claim));
    baba.or_else(|| sokoban_claim(&text, file_name))
}

fn baba_claim(text: &str, file_name: &str) -> Option<Match> {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with([';', '#']);
    if !text.lines().map(str::trim).find(is_content)?.starts_with('[') {
        return None;
    }
    match (baba::has_telltales(text), Purpose::of(file_name).is_some()) {
        (true, _) => Match::likely("it is an INI file with Baba Is You's keys"),
        (false, true) => Match::likely("it is an INI file with a name that Baba Is You uses"),
        _ if DocumentFormat::for_path(file_name) == Some(DocumentFormat::BABA) => {
            Match::possible("it is an INI file whose name ends in .ba")
        }
        _ => None,
    }
}

fn sokoban_claim(text: &str, file_name: &str) -> Option<(DocumentFormat, Match)> {
    if !text.contains('#') {
        return None;
    }
    let collection = pakkit_sokoban::text::read(text).ok()?;
    let named = named_format(file_name).filter(|format| format.is_sokoban());
    let boards = || collection.levels.iter().map(|level| &level.board);
    let playable_rows: usize =
        boards().filter(|board| board.faults().is_empty()).map(|board| board.height()).sum();
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("::")).count();
    let claim =
        if (named.is_some() && boards().next().is_some()) || playable_rows * 4 >= lines.max(1) {
            Match::likely("it is text with Sokoban boards")
        } else if boards().any(|board| board.players().next().and(board.boxes().next()).is_some()) {
            Match::possible("it is text with something like a Sokoban board in it")
        } else {
            None
        };
    Some((text_format(&collection, text, file_name), claim?))
}

/// XSB is SOK without its extras, so the name decides if it can.
pub(super) fn text_format(collection: &Collection, text: &str, file_name: &str) -> DocumentFormat {
    let is_field = |line: &str| ["Title:", "Author:"].iter().any(|key| line.starts_with(key));
    let is_coded_row = |line: &str| {
        line.starts_with(['#', '-', '_']) && line.ends_with('#') && line.contains(['-', '_', '|'])
    };
    let has_extras = || {
        !collection.comments.is_empty()
            || collection.levels.iter().any(|level| !level.move_lists.is_empty())
            || text.lines().any(|line| is_field(line) || is_coded_row(line))
    };
    match named_format(file_name) {
        Some(format @ (DocumentFormat::SOK | DocumentFormat::XSB)) => format,
        _ if has_extras() => DocumentFormat::SOK,
        _ => DocumentFormat::XSB,
    }
}
