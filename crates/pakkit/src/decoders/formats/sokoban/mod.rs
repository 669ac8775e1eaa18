//! Sokoban collections: reading and writing SOK, XSB and SLC, and replaying solutions.
//!
//! Readers take decoded text whose lines end in `\n`. SOK and XSB are plain text, so content alone
//! must be strong evidence before a claim is more than possible.

mod board;
mod collection;
mod draw;
mod levels;
mod limits;
mod losses;
mod replay;
mod run_length;
mod show;
mod slc;
mod text;

use board::{Board, Ground};
use collection::{Collection, Label, Level, MoveList, Oddity};
use levels::Levels;
use replay::{Game, Outcome, Replay, Role};

use crate::base::Match;
use crate::decoders::encoding::rough_text;
use crate::decoders::{AssetKind, Expected, Format, Hints, Shape};

pub(crate) static SOK: Format = Format {
    id: "sok",
    title: "Sokoban SOK",
    extensions: &["sok"],
    shape: Shape::Document,
    kind: AssetKind::Document,
    expected: |hints| Expected::surely_if(hints.has_extension(&["sok"])),
    probe: |sample, hints| probe_text(sample, hints, &SOK),
    decode: |bytes, context| Levels::read(bytes, false, &context.hints),
    ..Format::DEFAULT
};

pub(crate) static XSB: Format = Format {
    id: "xsb",
    title: "Sokoban XSB",
    extensions: &["xsb"],
    expected: |hints| Expected::surely_if(hints.has_extension(&["xsb"])),
    probe: |sample, hints| probe_text(sample, hints, &XSB),
    ..SOK
};

pub(crate) static SLC: Format = Format {
    id: "slc",
    title: "Sokoban XML",
    extensions: &["slc"],
    expected: |hints| Expected::surely_if(hints.has_extension(&["slc"])),
    probe: |sample, _| {
        slc::is_start(&rough_text(sample)?)
            .then(|| Match::certain("it is XML with the root SokobanLevels"))?
    },
    decode: |bytes, context| Levels::read(bytes, true, &context.hints),
    ..SOK
};

/// The Sokoban format with this id.
pub(crate) fn by_id(id: &str) -> Option<&'static Format> {
    [&SOK, &XSB, &SLC].into_iter().find(|format| format.id == id)
}

fn probe_text(sample: &[u8], hints: &Hints, format: &Format) -> Option<Match> {
    let text = rough_text(sample).filter(|text| text.contains('#'))?;
    let collection = text::read(&text).ok()?;
    if text_format(&collection, &text, hints).id != format.id {
        return None;
    }
    let is_named_so = hints.has_extension(&["sok", "xsb", "slc"]);
    let boards = || collection.levels.iter().map(|level| &level.board);
    let playable_rows: usize =
        boards().filter(|board| board.faults().is_empty()).map(|board| board.height()).sum();
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("::")).count();
    if (is_named_so && boards().next().is_some()) || playable_rows * 4 >= lines.max(1) {
        return Match::likely("it is text with Sokoban boards");
    }
    boards()
        .any(|board| board.players().next().and(board.boxes().next()).is_some())
        .then(|| Match::possible("it is text with something like a Sokoban board in it"))?
}

/// XSB is SOK without its extras, so the name decides if it can.
fn text_format(collection: &Collection, text: &str, hints: &Hints) -> &'static Format {
    let is_field = |line: &str| ["Title:", "Author:"].iter().any(|key| line.starts_with(key));
    let is_coded_row = |line: &str| {
        line.starts_with(['#', '-', '_']) && line.ends_with('#') && line.contains(['-', '_', '|'])
    };
    let has_extras = || {
        !collection.comments.is_empty()
            || collection.levels.iter().any(|level| !level.move_lists.is_empty())
            || text.lines().any(|line| is_field(line) || is_coded_row(line))
    };
    let is_sok = hints.has_extension(&["sok"]) || !hints.has_extension(&["xsb"]) && has_extras();
    if is_sok { &SOK } else { &XSB }
}
