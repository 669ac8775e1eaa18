//! Describing and checking Baba Is You's saves, one file or a folder of them.

use std::fmt;
use std::sync::Arc;

use super::{ID, Pack, Purpose, Save};
use crate::base::{Error, Remedy, Result, object};
use crate::decoders::structured::{
    Checks, Converted, Files, Structured, json_file, line, verbatim,
};
use crate::decoders::{Animation, Content};

pub(crate) struct Saves {
    /// The slots in order, and then the other files.
    pub files: Vec<File>,
    pub is_folder: bool,
}

pub(crate) struct File {
    pub name: String,
    pub purpose: Option<Purpose>,
    pub save: Save,
    pub packs: Vec<Pack>,
}

impl File {
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(name, Save::read(bytes)?))
    }

    pub fn new(name: &str, save: Save) -> Self {
        let purpose = Purpose::of(name);
        let packs = if purpose == Some(Purpose::Settings) { Vec::new() } else { save.packs() };
        Self { name: name.into(), purpose, save, packs }
    }

    /// The slot's number as the game's menu has it.
    pub fn slot(&self) -> Option<u64> {
        match self.purpose {
            Some(Purpose::Slot(number)) => Some(u64::from(number) + 1),
            _ => None,
        }
    }

    fn holds_settings(&self) -> bool {
        match self.purpose {
            Some(purpose) => purpose == Purpose::Settings,
            None => self.save.sections().any(|section| section.eq_ignore_ascii_case("settings")),
        }
    }

    fn flaws(&self) -> impl Iterator<Item = String> {
        let stray =
            |number| format!("line {number} is neither a [section] nor a key=value within one");
        self.save
            .stray_lines()
            .map(stray)
            .chain(self.packs.iter().flat_map(|pack| pack.flaws.clone()))
    }
}

impl Saves {
    pub fn one(file: File) -> Content {
        Content::Structured(Arc::new(Self { files: vec![file], is_folder: false }))
    }

    pub fn folder(files: Vec<File>) -> Content {
        Content::Structured(Arc::new(Self { files, is_folder: true }))
    }

    fn settings(&self) -> Option<&Save> {
        self.files.iter().rfind(|file| file.holds_settings()).map(|file| &file.save)
    }

    fn slot_name(&self, file: &File) -> Option<&str> {
        let Some(Purpose::Slot(number)) = file.purpose else { return None };
        self.settings()?.slot_name(number)
    }

    /// What is wrong, with the file's name where there are several.
    fn flaws(&self) -> impl Iterator<Item = String> {
        self.files.iter().flat_map(move |file| {
            file.flaws().map(
                move |flaw| if self.is_folder { format!("{}: {flaw}", file.name) } else { flaw },
            )
        })
    }
}

impl Structured for Saves {
    fn viewer(&self) -> &'static str {
        "baba"
    }

    fn exports(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn verify(&self) -> Checks {
        Checks { failures: self.flaws().map(Error::damaged).collect(), ..Checks::default() }
    }

    fn convert(&self, id: &str) -> Result<Option<Converted>> {
        if self.is_folder {
            return Err(Error::refused("a save folder cannot become one file").suggest(
                Remedy::Action("export"),
                "convert each of its files, or use {} for all of them",
            ));
        }
        let save = &self.files[0].save;
        Ok(match id {
            ID => Some(Converted::exactly(save.to_bytes()?)),
            "json" => Some(Converted::to_json(&save.to_json(), &save.to_bytes()?, |json| {
                Save::from_json(json)?.to_bytes()
            })),
            _ => None,
        })
    }

    fn export(&self, _: Option<Animation>) -> Result<Files> {
        // Only the game's own names are known to be safe.
        let name = |file: &File| {
            format!("{}.json", if file.purpose.is_some() { &file.name } else { "save" })
        };
        Ok(self.files.iter().map(|file| (name(file), json_file(&file.save.to_json()))).collect())
    }
}

/// Hours, minutes and seconds.
pub(crate) fn play_time(seconds: u64) -> String {
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// Writes names under a heading, several to a line, unless there are none.
pub(crate) fn names(f: &mut fmt::Formatter<'_>, heading: &str, names: &[String]) -> fmt::Result {
    const PER_LINE: usize = 7;
    let headings = [heading].into_iter().chain(std::iter::repeat(""));
    let mut rows = names.chunks(PER_LINE).zip(headings);
    rows.try_for_each(|(names, heading)| {
        line(f, format_args!("    {heading:12}{}", names.join(" ")))
    })
}

impl fmt::Display for Saves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for file in &self.files {
            let called =
                self.slot_name(file).map(|name| format!(" \"{name}\"")).unwrap_or_default();
            match (file.slot(), file.purpose) {
                (Some(slot), _) => {
                    writeln!(f).and(line(f, format_args!("Slot {slot}{called} ({})", file.name)))?
                }
                (_, Some(Purpose::Shared)) => writeln!(f, "\nShared by all slots ({})", file.name)?,
                (_, Some(_)) => writeln!(f, "\nSettings ({})", file.name)?,
                _ => {}
            }
            file.packs.iter().try_for_each(|pack| show_pack(f, pack))?;
            for section in file.save.sections().filter(|_| file.holds_settings()) {
                line(f, format_args!("  [{section}]"))?;
                file.save
                    .keys(section)
                    .try_for_each(|(key, value)| line(f, format_args!("    {key} = {value}")))?;
            }
        }
        self.flaws().try_for_each(|flaw| line(f, format_args!("warning: {flaw}")))
    }
}

fn show_pack(f: &mut fmt::Formatter<'_>, pack: &Pack) -> fmt::Result {
    let (Pack { name, prizes, clears, bonuses, .. }, time) = (pack, play_time(pack.seconds));
    line(
        f,
        format_args!(
            "  {name}: levels won {prizes}, world clears {clears}, bonuses {bonuses}, play time {time}"
        ),
    )?;
    names(f, "won", &pack.won)?;
    names(f, "cleared", &pack.cleared)?;
    names(f, "bonuses", &pack.bonus_levels)
}

struct PackIn<'a>(&'a Pack, &'a File);

impl File {
    fn packs_in(&self) -> impl Iterator<Item = PackIn<'_>> {
        self.packs.iter().map(|pack| PackIn(pack, self))
    }
}

struct Slot<'a>(&'a File, &'a Saves);

object!(PackIn<'_>, |pack| {
    "name": pack.0.name,
    "prizes": pack.0.prizes,
    "clears": pack.0.clears,
    "bonuses": pack.0.bonuses,
    "won": pack.0.won,
    "cleared": pack.0.cleared,
    "bonus_levels": pack.0.bonus_levels,
    "seconds": pack.0.seconds,
    "slot": pack.1.slot(),
    "file": pack.1.name,
});
object!(Slot<'_>, |slot| {
    "slot": slot.0.slot(),
    "name": slot.1.slot_name(slot.0),
    "file": slot.0.name,
    "packs": slot.0.packs_in().collect::<Vec<_>>(),
});
object!(Saves, |saves| {
    "format": ID,
    "packs": saves.files.iter().flat_map(File::packs_in).collect::<Vec<_>>(),
    "slots": saves.files.iter().filter_map(|file| file.slot().map(|_| Slot(file, saves))).collect::<Vec<_>>(),
    "settings": saves.settings().map(|settings| verbatim(&settings.sections_as_json())),
    "warnings": saves.flaws().collect::<Vec<_>>(),
});
