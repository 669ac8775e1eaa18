//! The PAK of Resident Evil (1997, PC): one LZW stream, with no header, name, size or checksum.
//!
//! In the game each holds a PlayStation TIM image. The entry is named after the file.

use std::io::Read;

use crate::archive::{Entry, Handler, Index, Info, Place, Probe, Source};
use crate::base::{Match, Result};
use crate::codecs::retro::re1::{LZW, Survey};

pub(super) const FORMATS: &[&dyn Handler] = &[&ResidentEvil];

static INFO: Info = Info {
    id: "re1-pak",
    title: "Resident Evil PAK",
    extensions: &["pak"],
    has_folders: false,
    ..Info::FOLDER
};

struct ResidentEvil;

fn holds_tim(head: &[u8]) -> bool {
    // The codes for the bytes 10 and 00. This spares nearly every file the decoder.
    if !matches!(head, [0x08, 0x00, ..0x40, ..]) {
        return false;
    }
    let mut start = [0; 8];
    LZW.decoder(start_of(head, 32)).is_ok_and(|mut decoder| decoder.read_exact(&mut start).is_ok())
        && matches!(start, [0x10, 0, 0, 0, ..0x10, 0, 0, 0])
}

fn start_of(head: &[u8], len: usize) -> crate::archive::codec::Input {
    Box::new(std::io::Cursor::new(head[..len.min(head.len())].to_vec()))
}

/// Follows a stream to its end mark, unless it first does something that no encoder would.
fn follow(mut survey: Survey) -> (Survey, bool) {
    loop {
        match survey.step() {
            Ok(true) if survey.is_orderly => {}
            outcome => return (survey, matches!(outcome, Ok(false))),
        }
    }
}

impl Handler for ResidentEvil {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if holds_tim(&probe.head) {
            return Match::likely("it is an LZW stream that decodes to a TIM image");
        }
        // Other files go wrong within a few codes, so the head is tried before the file is read.
        let (mut survey, mut has_ended) = follow(Survey::new(start_of(&probe.head, 512)));
        if !has_ended && survey.position() == 512 {
            (survey, has_ended) = follow(Survey::new(probe.source.input()));
        }
        let is_whole = has_ended
            && survey.has_strings
            && match probe.len() - survey.position() {
                0 => true,
                1 => probe.tail.ends_with(&[0]),
                _ => false,
            };
        let reason = "it decodes to its end as Resident Evil's LZW, though not to a TIM image";
        is_whole.then_some(if survey.has_widened { Match::likely } else { Match::possible })?(
            reason,
        )
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let mut name = super::walk::own_stem(index);
        if holds_tim(&source.read("the start", 0, source.len().min(32))?) {
            name += ".tim";
        }
        let mut survey = Survey::new(source.input());
        let place = loop {
            match survey.step() {
                Ok(true) => {}
                Ok(false) => break Place::Range { offset: 0, len: source.len() },
                Err(error) => break Place::Broken(LZW.blame(error).at(survey.position())),
            }
        };
        index.push(Entry { codec: Some(&LZW), ..Entry::new(name, survey.size, place) })
    }
}
