//! Names that are listed otherwise than they are stored: with `/` for `\`, or without a prefix.

use crate::archive::writer::Outline;
use crate::archive::{Attribute, Entry, Role, Value};
use crate::base::Name;

/// The stored name, where it is not what the format's rule makes of the listed one.
pub(super) static SPELLING: Attribute = Attribute::text("spelling", 66_000).role(Role::Incidental);

/// How a format spells its names.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    /// From the stored name to the listed one.
    pub listed: fn(&[u8]) -> Name,
    /// From the listed name to the stored one, as most files have it.
    pub usual: fn(&[u8]) -> Name,
}

pub(super) const BACKSLASHES: Spelling = Spelling {
    listed: |stored| replaced(stored, b'\\', b'/'),
    usual: |listed| replaced(listed, b'/', b'\\'),
};

fn replaced(name: &[u8], old: u8, new: u8) -> Name {
    name.iter().map(|&byte| if byte == old { new } else { byte }).collect::<Vec<_>>().into()
}

impl Spelling {
    /// Gives its listed name to an entry that has its stored one.
    pub fn list(self, mut entry: Entry) -> Entry {
        let listed = (self.listed)(entry.name.as_bytes());
        let stored = std::mem::replace(&mut entry.name, listed);
        if (self.usual)(entry.name.as_bytes()) != stored {
            entry.attributes.set(&SPELLING, Value::Text(stored));
        }
        entry
    }

    /// Brings new names into the form that they will be listed in, and forgets how an entry
    /// that has been renamed was spelled.
    pub fn prepare(self, outline: &mut Outline) {
        for entry in &mut outline.entries {
            let stored = entry.attributes.bytes(&SPELLING);
            if stored.is_none_or(|stored| (self.listed)(stored) != entry.name) {
                entry.attributes.retain(|attribute, _| attribute.key != SPELLING.key);
                entry.name = (self.listed)(entry.name.as_bytes());
            }
        }
    }

    pub fn stored(self, entry: &Entry) -> Name {
        let kept = entry.attributes.bytes(&SPELLING);
        kept.map_or_else(|| (self.usual)(entry.name.as_bytes()), Name::from)
    }
}
