//! Baba Is You's saves and settings, which are INI files without a signature.

mod ini;
mod json;
mod pack;
pub(crate) mod saves;

pub(crate) use pack::Pack;

use crate::base::{Error, ErrorKind, Match, Result};
use crate::decoders::encoding::Encoding;
use crate::decoders::encoding::rough_text;
use crate::decoders::{AssetKind, Expected, Format, Hints, Shape};
use ini::Sections;
use saves::{File, Saves};

pub(crate) static FORMAT: Format = Format {
    id: ID,
    title: "Baba Is You save",
    extensions: &["ba"],
    shape: Shape::Document,
    kind: AssetKind::Document,
    expected: |hints| Expected::surely_if(Purpose::of(&hints.file_name()).is_some()),
    probe,
    decode: |bytes, context| Ok(Saves::one(File::read(&context.hints.file_name(), bytes)?)),
    from_json: Some(|json| Ok(Saves::one(File::new("", Save::from_json(json)?)))),
};

/// The format's id, which its JSON form states too.
pub(crate) const ID: &str = "baba-save";

/// What a file in the save folder is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// `0ba.ba` and onwards, by the number in the name. The game's menu counts from 1.
    Slot(u32),
    /// `ba.ba`, which all slots share.
    Shared,
    /// `SettingsC.txt`.
    Settings,
}

impl Purpose {
    /// What the game keeps under this name, in any letter case.
    pub fn of(file_name: &str) -> Option<Self> {
        let name = file_name.to_ascii_lowercase();
        match name.strip_suffix("ba.ba") {
            Some("") => Some(Self::Shared),
            Some(number) => {
                number.parse().ok().filter(|_| !number.starts_with('+')).map(Self::Slot)
            }
            None => (name == "settingsc.txt").then_some(Self::Settings),
        }
    }
}

/// One file, with all that it takes to write the same bytes again.
#[derive(Clone, Debug)]
pub(crate) struct Save {
    encoding: Encoding,
    text: String,
    sections: Sections,
}

impl Save {
    /// Reads a file. Lines that make no sense are kept: see [`stray_lines`](Self::stray_lines).
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let encoding = Encoding::of(bytes);
        let text = encoding.decode(bytes)?;
        if let Some(at) = ini::lines(&text).position(|line| line.text.contains('\0')) {
            let cause = "this is not text, so the save is damaged; restore it from a backup";
            return Err(Error::on_line(ErrorKind::Damaged, at + 1, cause));
        }
        Ok(Self { encoding, sections: ini::sections(&text), text })
    }

    /// The file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.encoding.encode(&self.text)
    }

    /// The names of the sections, each once.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.sections.keys().map(String::as_str)
    }

    /// A section's keys, each with its last value.
    pub fn keys(&self, section: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        self.sections.get(section).into_iter().flatten().map(|(key, value)| (&**key, &**value))
    }

    /// The name that the settings give a slot.
    pub fn slot_name(&self, slot: u32) -> Option<&str> {
        let section = self.sections().find(|name| name.eq_ignore_ascii_case("slotnames"))?;
        let name = self.keys(section).find(|(key, _)| key.parse() == Ok(slot))?.1;
        Some(name).filter(|name| !name.is_empty())
    }

    /// The numbers of the lines that are neither a section, a key within one, nor a comment.
    pub fn stray_lines(&self) -> impl Iterator<Item = usize> {
        let numbered = ini::lines(&self.text).zip(1..);
        numbered.filter_map(|(line, number)| (line.kind == ini::Kind::Stray).then_some(number))
    }
}

fn probe(sample: &[u8], hints: &Hints) -> Option<Match> {
    let text = rough_text(sample)?;
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with([';', '#']);
    if !text.lines().map(str::trim).find(is_content)?.starts_with('[') {
        None
    } else if has_telltales(&text) {
        Match::likely("it is an INI file with Baba Is You's keys")
    } else if Purpose::of(&hints.file_name()).is_some() {
        Match::likely("it is an INI file with a name that Baba Is You uses")
    } else {
        let reason = "it is an INI file whose name ends in .ba";
        hints.has_extension(&["ba"]).then(|| Match::possible(reason))?
    }
}

/// Whether text has sections or keys that only this game writes.
fn has_telltales(text: &str) -> bool {
    let is_level = |key: &str| {
        let stem = key.strip_suffix("_intro").unwrap_or(key).strip_suffix("level");
        stem.is_some_and(|number| number.parse::<u32>().is_ok())
    };
    ini::lines(text).any(|line| match line.kind {
        ini::Kind::Key(key, value) => {
            let (section, key) = (line.section.to_ascii_lowercase(), key.to_ascii_lowercase());
            (is_level(&key) && matches!(value, "1" | "2" | "3"))
                || matches!(
                    (&*section, &*key),
                    ("baba", "firsttime" | "lastslot" | "leveltree")
                        | ("baba_prize" | "baba_clears", _)
                        | ("settings", "restartask")
                        | ("gamepad_currobjlist", _)
                )
        }
        _ => false,
    })
}
