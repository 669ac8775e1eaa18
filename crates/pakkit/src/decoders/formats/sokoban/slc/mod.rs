//! Sokoban XML.
//!
//! ```text
//! SokobanLevels      Title, Description, [Email], [Url], LevelCollection
//! LevelCollection    Level...      attributes Copyright, MaxWidth, MaxHeight
//! Level              L...          attributes Id, Width, Height, Copyright
//! ```
//!
//! `Copyright` names the author and `Id` is the title. An `L` is one row, whose spaces are floor.
//! A DOCTYPE is skipped: nothing that it names is loaded, and no entity of its own is expanded.

mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

/// The elements that become `Key: value` notes.
const CONTACTS: [&str; 2] = ["Email", "Url"];

/// Whether this is the start of a collection in XML.
pub(crate) fn is_start(text: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        use quick_xml::events::Event;
        match reader.read_event() {
            Ok(Event::Start(root)) => {
                return root.local_name().as_ref().eq_ignore_ascii_case("SokobanLevels");
            }
            Ok(Event::Text(text)) if !text.trim().is_empty() => return false,
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// The encoding that an XML declaration at the start of `text` names.
pub(crate) fn declared_encoding(text: &str) -> Option<&str> {
    let declaration = text.trim_start().strip_prefix("<?xml")?.split_once("?>")?.0;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}
