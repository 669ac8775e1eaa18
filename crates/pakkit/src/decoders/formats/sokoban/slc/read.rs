//! Reading Sokoban XML.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::CONTACTS;
use crate::base::{Error, ErrorKind, Result};
use crate::decoders::formats::sokoban::limits::{Budget, MAX_SIDE, board_too_large};
use crate::decoders::formats::sokoban::{Board, Collection, Label, Level, Oddity};

/// Reads a collection. Names of elements and attributes may be in any letter case.
pub(crate) fn read(text: &str) -> Result<Collection> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    (config.expand_empty_elements, config.allow_dangling_amp) = (true, true);
    let mut parser = Parser {
        reader,
        text,
        position: 0,
        line: 1,
        collection: Collection::default(),
        budget: Budget::default(),
    };
    while let Some(root) = parser.child(None)? {
        parser.root(&root)?;
    }
    parser.collection.label.tidy();
    Ok(parser.collection)
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    /// How far `line` has been counted.
    position: usize,
    line: usize,
    collection: Collection,
    budget: Budget,
}

fn name_of(element: &BytesStart) -> String {
    element.local_name().as_ref().to_ascii_lowercase()
}

fn one_line(text: &str) -> String {
    text.trim().replace(['\n', '\r'], " ")
}

impl<'a> Parser<'a> {
    /// The next event within `parent`, or `None` at its end.
    fn event(&mut self, parent: Option<&BytesStart>) -> Result<Option<Event<'a>>> {
        let event = self.reader.read_event();
        let reached = if event.is_ok() {
            self.reader.buffer_position()
        } else {
            self.reader.error_position()
        };
        let passed = self.text.as_bytes().get(self.position..reached as usize).unwrap_or_default();
        self.line += passed.iter().filter(|byte| **byte == b'\n').count();
        self.position += passed.len();
        match (event.map_err(|error| self.malformed(error))?, parent) {
            (Event::Eof, Some(parent)) => {
                Err(self.malformed(format_args!("the file ends inside <{}>", parent.name().0)))
            }
            (Event::Eof | Event::End(_), _) => Ok(None),
            (Event::Comment(comment), _) => {
                self.collection.comments.extend(comment.lines().map(String::from));
                Ok(Some(Event::Comment(comment)))
            }
            (event, _) => Ok(Some(event)),
        }
    }

    fn malformed(&self, cause: impl std::fmt::Display) -> Error {
        Error::on_line(
            ErrorKind::Damaged,
            self.line,
            format!("the XML is not well formed ({cause})"),
        )
    }

    fn pass_over(&mut self, what: String) {
        let cause = format!("{what} is not part of the format, and is passed over");
        self.collection.oddities.push(Oddity::guess(self.line, cause));
    }

    fn child(&mut self, parent: Option<&BytesStart>) -> Result<Option<BytesStart<'a>>> {
        while let Some(event) = self.event(parent)? {
            match event {
                Event::Start(child) => return Ok(Some(child)),
                Event::Text(text) if !text.trim().is_empty() => self.pass_over("loose text".into()),
                _ => {}
            }
        }
        Ok(None)
    }

    fn skip(&mut self, element: &BytesStart) -> Result<()> {
        self.pass_over(format!("<{}>", element.name().0));
        self.reader.read_to_end(element.name()).map(drop).map_err(|error| self.malformed(error))
    }

    fn content(&mut self, element: &BytesStart) -> Result<String> {
        let mut content = String::new();
        while let Some(event) = self.event(Some(element))? {
            match event {
                Event::Text(text) => content += &text,
                Event::CData(text) => content += &text,
                Event::GeneralRef(entity) => content += &self.resolve(&entity)?,
                Event::Start(child) => self.skip(&child)?,
                _ => {}
            }
        }
        Ok(content)
    }

    fn resolve(&self, entity: &BytesRef) -> Result<String> {
        let character = entity.resolve_char_ref().map_err(|error| self.malformed(error))?;
        let text =
            character.map(String::from).or_else(|| resolve_xml_entity(entity).map(String::from));
        text.ok_or_else(|| {
            let cause = format!(
                "the entity &{:.40}; is never loaded or expanded; write its text out",
                &**entity
            );
            Error::on_line(ErrorKind::Damaged, self.line, cause)
        })
    }

    /// The title and the author among an element's attributes. Sizes follow from the rows.
    fn label(&mut self, element: &BytesStart) -> Result<Label> {
        let mut label = Label::default();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.malformed(error))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = one_line(&value.map_err(|error| self.malformed(error))?);
            match &*attribute.key.0.to_ascii_lowercase() {
                "id" => label.title = value,
                "copyright" => label.author = value,
                "width" | "height" | "maxwidth" | "maxheight" => {}
                other if other.starts_with("xml") => {}
                _ => self.pass_over(format!("the attribute {}", attribute.key.0)),
            }
        }
        Ok(label)
    }

    fn root(&mut self, root: &BytesStart) -> Result<()> {
        while let Some(element) = self.child(Some(root))? {
            let name = name_of(&element);
            let contact = CONTACTS.iter().find(|contact| contact.eq_ignore_ascii_case(&name));
            match (&*name, contact) {
                ("title", _) => self.collection.label.title = one_line(&self.content(&element)?),
                ("description", _) => {
                    let text = self.content(&element)?;
                    let lines = text.trim().split(['\n', '\r']).map(|line| line.trim().into());
                    self.collection.label.notes.extend(lines);
                }
                (_, Some(key)) => {
                    let value = one_line(&self.content(&element)?);
                    let note = (!value.is_empty()).then(|| format!("{key}: {value}"));
                    self.collection.label.notes.extend(note);
                }
                ("levelcollection", _) => self.levels(&element)?,
                _ => self.skip(&element)?,
            }
        }
        Ok(())
    }

    fn levels(&mut self, parent: &BytesStart) -> Result<()> {
        self.collection.label.author = self.label(parent)?.author;
        while let Some(element) = self.child(Some(parent))? {
            match &*name_of(&element) {
                "level" => self.level(&element)?,
                _ => self.skip(&element)?,
            }
        }
        Ok(())
    }

    fn level(&mut self, level: &BytesStart) -> Result<()> {
        let (line, label, mut rows) = (self.line, self.label(level)?, Vec::new());
        while let Some(element) = self.child(Some(level))? {
            match &*name_of(&element) {
                _ if rows.len() > MAX_SIDE => return Err(board_too_large(line)),
                "l" => rows.push((self.line, self.content(&element)?)),
                _ => self.skip(&element)?,
            }
        }
        let rows: Vec<(usize, &str)> = rows.iter().map(|(line, row)| (*line, &**row)).collect();
        let board = Board::new(&rows, &mut self.collection.oddities, &mut self.budget)?;
        self.collection.levels.push(Level { line, label, board, move_lists: Vec::new() });
        Ok(())
    }
}
