//! The Infinity Engine's KEY and BIF files (Baldur's Gate, Icewind Dale, Planescape: Torment).
//!
//! BIFs hold the data under numbers, and one KEY gives the numbers their names. A locator has the
//! BIF's number in bits 20-31, and a tileset's number in bits 14-19 or a file's in bits 0-13.

mod bif;
mod bif_set;
mod key;
mod packing;

use crate::archive::{Attribute, Handler, Role};

pub(super) const FORMATS: &[&dyn Handler] = &[&key::Key, &bif::Bif];

static TYPE: Attribute = Attribute::integer("infinity.type", 0, 0xFFFF).role(Role::Derived);
static LOCATOR: Attribute =
    Attribute::integer("infinity.locator", 0, 0xFFFF_FFFF).role(Role::Derived);

const TILESET: u16 = 0x3EB;

/// A resource's name with the extension for its type. An unknown type is spelled in hexadecimal.
fn file_name(stem: &[u8], kind: u16) -> Vec<u8> {
    // Only GemRB uses 3 and 7.
    const FROM_1: [&str; 7] = ["bmp", "mve", "png", "wav", "wfx", "plt", "ogg"];
    const FROM_1000: [&str; 36] = [
        "bam", "wed", "chu", "tis", "mos", "itm", "spl", "bcs", "ids", "cre", "are", "dlg", "2da",
        "gam", "sto", "wmp", "eff", "bs", "chr", "vvc", "vef", "pro", "bio", "wbm", "fnt", "",
        "gui", "sql", "pvrz", "glsl", "tot", "toh", "menu", "lua", "ttf", "png",
    ];
    let extension = match usize::from(kind) {
        kind @ 1..=7 => FROM_1[kind - 1],
        kind @ 1000..=1035 => FROM_1000[kind - 1000],
        0x802 => "ini",
        0x803 => "src",
        _ => "",
    };
    let extension = if extension.is_empty() { &format!("{kind:04x}") } else { extension };
    [stem, b".", extension.as_bytes()].concat()
}

#[test]
fn types_become_extensions() {
    let cases = [(TILESET, "a.tis"), (0x3F4, "a.2da"), (0x404, "a.pvrz"), (0x401, "a.0401")];
    for (kind, name) in cases {
        assert_eq!(file_name(b"a", kind), name.as_bytes());
    }
}
