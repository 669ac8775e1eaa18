//! GoldSrc's speech, which is put together from one sound for each word.
//!
//! A line of `sound/sentences.txt` is a name and words. `folder/` before the first word sets the
//! folder, `(p110)` sets pitch and the like, and `{ Len 1.5 }` is for subtitles.

use foldhash::HashMap;

use crate::base::{Name, Result};
use crate::decoders::formats::maps::paths::{between, split_folder};
use crate::game::references::{Class, Files, Scan};

const PATH: &[u8] = b"sound/sentences.txt";

/// The words of each sentence, by its name in upper case and by that of its group.
type Sentences = HashMap<Vec<u8>, Vec<Vec<u8>>>;

fn read(files: &Files) -> Result<Sentences> {
    let text =
        files.winner(PATH).map(|copy| files.read_text(copy)).transpose()?.unwrap_or_default();
    let mut sentences = Sentences::default();
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&text);
    for line in text.split(|byte| b"\r\n".contains(byte)) {
        let line = line[..memchr::memmem::find(line, b"//").unwrap_or(line.len())].trim_ascii();
        let Some(end) = line.iter().position(u8::is_ascii_whitespace) else { continue };
        let (name, words) = (line[..end].to_ascii_uppercase(), line[end..].trim_ascii());
        let group =
            &name[..name.iter().rposition(|it| !it.is_ascii_digit()).map_or(0, |at| at + 1)];
        if group.len() < name.len() {
            sentences.entry(group.into()).or_default().push(words.into());
        }
        sentences.entry(name).or_default().push(words.into());
    }
    Ok(sentences)
}

pub(super) fn in_entity(scan: &mut Scan, key: &[u8], value: &[u8]) -> Result<()> {
    let key = key.to_ascii_lowercase();
    let is_spoken = key.ends_with(b"sentence") || key.ends_with(b"speak");
    match value {
        [] => {}
        // `!activator` and the like are entities.
        [b'!', name @ ..] if is_spoken || key == b"message" || key.starts_with(b"noise") => {
            named(scan, name)?;
        }
        name if key.ends_with(b"sentence") => named(scan, name)?,
        // Team Fortress has the words themselves in the entity.
        words if is_spoken => say(scan, Class::Guess, words),
        _ => {}
    }
    Ok(())
}

/// Refers to the words of a sentence, or of a group of them.
pub(super) fn named(scan: &mut Scan, name: &[u8]) -> Result<()> {
    let sentences = scan.files.tables(read).as_ref().map_err(Clone::clone)?;
    match sentences.get(&name.to_ascii_uppercase()) {
        Some(lines) => {
            scan.need(PATH);
            scan.through(PATH.into(), Class::Needed, |scan| {
                lines.iter().for_each(|words| say(scan, Class::Needed, words));
            });
        }
        // Doors choose a built-in sentence by number.
        None if name.iter().all(u8::is_ascii_digit) => {}
        None => {
            let (name, path) = (Name::from(name), Name::from(PATH));
            scan.note(format!("the sentence {name} is not in {path}, so its words are not listed"));
        }
    }
    Ok(())
}

fn say(scan: &mut Scan, class: Class, sentence: &[u8]) {
    let (mut plain, mut is_in_brackets) = (Vec::new(), false);
    for byte in sentence {
        match byte {
            b'(' | b'{' | b')' | b'}' => {
                is_in_brackets = matches!(byte, b'(' | b'{');
                plain.push(b' ');
            }
            _ if is_in_brackets => {}
            b',' => plain.extend(b" _comma "),
            b'.' => plain.extend(b" _period "),
            _ => plain.push(*byte),
        }
    }
    if plain.trim_ascii_end().ends_with(b" _period") {
        // The engine makes no pause at the end.
        plain.truncate(plain.trim_ascii_end().len() - b"_period".len());
    }
    let mut folder = &b"vox/"[..];
    for word in plain.split(u8::is_ascii_whitespace) {
        let (own, name) = split_folder(word);
        folder = if own.is_empty() { folder } else { own };
        if !name.is_empty() {
            let path = between("sound/", &[folder, name].concat(), ".wav");
            scan.refer(class, &path, &[&path]);
        }
    }
}
