//! GoldSrc's `maps/NAME.res`, which has a server send files to the players who lack them.

use super::common::LONGEST_PATH;
use crate::archive::{Entry, Source};
use crate::base::Name;
use crate::decoders::formats::maps::paths::{between, extension, has_extension, without_extension};
use crate::game::search::has_any;

const MOST_ENTRIES: usize = 512;
const NEVER_SENT: [&str; 10] =
    ["cfg", "lst", "exe", "vbs", "com", "bat", "dll", "ini", "log", "sys"];

/// Why the engine would not send a file.
fn refusal(path: &[u8]) -> Option<&'static str> {
    let dots = path.iter().filter(|byte| **byte == b'.').count();
    if path.len() > LONGEST_PATH {
        Some("its path has over 63 bytes")
    } else if has_any(path, &[":", "\\", "~", "\"", "\n", "\r"]) || path.starts_with(b"/") {
        Some("its path has a character that the engine refuses")
    } else if dots != 1 || extension(path).is_none_or(|extension| extension.len() != 3) {
        Some("its path must have one dot, before an extension of three letters")
    } else if has_extension(path, &NEVER_SENT)
        || has_any(&path.to_ascii_lowercase(), &["halflife.wad", "xeno.wad", "pak0.pak"])
    {
        Some("the engine sends no such file")
    } else {
        None
    }
}

/// The map is left out, since the server sends it in any case.
pub(super) fn write(map: &Name, files: &[&Name]) -> (Entry, Vec<String>) {
    let name = Name::from(between("", without_extension(map.as_bytes()), ".res"));
    let (mut lines, mut warnings) = (Vec::new(), Vec::new());
    let is_named =
        |file: &Name, other: &Name| file.as_bytes().eq_ignore_ascii_case(other.as_bytes());
    for file in files.iter().filter(|file| !is_named(file, map) && !is_named(file, &name)) {
        let path = file.as_bytes();
        let is_one_token =
            path.iter().all(|byte| byte.is_ascii_graphic() && !b"{}()',".contains(byte));
        let quote = if is_one_token { "" } else { "\"" };
        match refusal(path) {
            Some(why) => warnings.push(format!("{name} leaves out {file}: {why}")),
            None => lines.push(between(quote, path, &format!("{quote}\n"))),
        }
    }
    if lines.len() > MOST_ENTRIES {
        let count = lines.len();
        warnings.push(format!(
            "{name} lists {count} files, and the engine has room for {MOST_ENTRIES}"
        ));
    }
    lines.sort();
    (Entry::detached(name, Source::from_bytes(lines.concat())), warnings)
}
