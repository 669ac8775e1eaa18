//! What an entry probably is, told without reading it.

use pakkit::Format;
use pakkit::assets::{AssetKind, Assets};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Archive,
    Map,
    Marker,
    Model,
    Picture,
    Sound,
    Text,
    Other,
}

pub fn guess(assets: &Assets, index: usize) -> Kind {
    let entry = &assets.archive().entries()[index];
    match assets.guess(index) {
        _ if entry.kind() == pakkit::Kind::Marker => Kind::Marker,
        Some(AssetKind::Sound | AssetKind::Music) => Kind::Sound,
        Some(AssetKind::Text | AssetKind::Document) => Kind::Text,
        Some(_) => Kind::Picture,
        None => by_name(entry.name().as_bytes()),
    }
}

/// For files on disk, and for what the library does not decode.
pub fn by_name(name: &[u8]) -> Kind {
    const MAP_LUMPS: &str = "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT \
        BLOCKMAP BEHAVIOR TEXTMAP ZNODES";
    let name = String::from_utf8_lossy(name);
    let Some((_, extension)) = name.rsplit_once('.') else {
        return if MAP_LUMPS.split(' ').any(|lump| lump == name) { Kind::Map } else { Kind::Other };
    };
    match &*extension.to_ascii_lowercase() {
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "tga" | "pcx" | "bam" | "spr" | "scr" => {
            Kind::Picture
        }
        "wav" | "ogg" | "mp3" | "flac" | "opus" => Kind::Sound,
        "txt" | "tsv" | "csv" | "html" | "cfg" | "json" | "md" | "xml" | "ini" | "lua"
        | "config" | "shader" | "sok" | "slc" | "xsb" => Kind::Text,
        "bsp" | "map" | "aas" => Kind::Map,
        "mdl" | "md2" | "md3" | "mdr" | "iqm" => Kind::Model,
        // A Hobeta file ends in `$` and its TR-DOS type.
        other if other.starts_with('$') => Kind::Archive,
        other if Format::all().any(|format| format.extensions().contains(&other)) => Kind::Archive,
        _ => Kind::Other,
    }
}
