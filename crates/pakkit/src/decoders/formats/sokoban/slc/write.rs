//! Writing Sokoban XML.

use super::CONTACTS;
use crate::decoders::formats::sokoban::{Board, Collection};

/// The collection as XML, which holds neither notes on levels nor move lists.
pub(crate) fn write(collection: &Collection) -> String {
    let Collection { label, levels, .. } = collection;
    let mut notes: Vec<&str> = label.notes.iter().map(String::as_str).collect();
    let contacts = CONTACTS.map(|key| {
        let prefix = format!("{key}: ");
        let at = notes.iter().position(|note| note.starts_with(&prefix))?;
        Some(element(key, &notes.remove(at)[prefix.len()..]))
    });
    let most = |side: fn(&Board) -> usize| {
        levels.iter().map(|level| side(&level.board)).max().unwrap_or(0)
    };

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>\n");
    xml += &element("Title", &label.title);
    xml += &element("Description", &notes.join("\n"));
    xml.extend(contacts.into_iter().flatten());
    let (author, width, height) =
        (copyright(&label.author), most(Board::width), most(Board::height));
    xml += &format!("  <LevelCollection{author} MaxWidth=\"{width}\" MaxHeight=\"{height}\">\n");
    for (level, number) in levels.iter().zip(1_usize..) {
        let (title, author) = (&level.label.title, copyright(&level.label.author));
        let id =
            if title.is_empty() { number.to_string() } else { escape(title).replace('\t', "&#9;") };
        let (width, height) = (level.board.width(), level.board.height());
        xml += &format!("    <Level Id=\"{id}\" Width=\"{width}\" Height=\"{height}\"{author}>\n");
        xml.extend(level.board.rows().map(|row| format!("      <L>{row}</L>\n")));
        xml += "    </Level>\n";
    }
    xml + "  </LevelCollection>\n</SokobanLevels>\n"
}

fn element(name: &str, text: &str) -> String {
    format!("  <{name}>{}</{name}>\n", escape(text))
}

fn copyright(author: &str) -> String {
    if author.is_empty() { String::new() } else { format!(" Copyright=\"{}\"", escape(author)) }
}

/// Also drops the characters that XML has no way to spell.
fn escape(text: &str) -> String {
    let is_barred = |c| matches!(c, '\0'..='\u{8}' | '\u{B}'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}');
    quick_xml::escape::escape(text.replace(is_barred, "")).into()
}
