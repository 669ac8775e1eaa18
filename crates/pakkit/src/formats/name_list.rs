//! `NAME.names`, a list of names beside an archive that stores only their hashes.

use crate::archive::Index;
use crate::base::{Error, ErrorKind, Result, text};

/// The lists that modders keep of all of a publisher's games have some tens of MB.
const LONGEST_LIST: u64 = 128 << 20;

/// The list with a name on each line, or nothing if there is none.
pub(super) fn beside(index: &mut Index) -> Vec<u8> {
    let name = format!("{}.names", index.file_name());
    match read(&name, index) {
        Ok(list) => return list,
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => index.warnings.push(format!("{name} is not used: {error}")),
    }
    Vec::new()
}

fn read(name: &str, index: &Index) -> Result<Vec<u8>> {
    let file = index.parts.open(&name.into())?;
    if file.len() > LONGEST_LIST {
        return Err(Error::new(ErrorKind::Limit, "it has over 128 MiB").advise("shorten it"));
    }
    let bytes = file.read("the names", 0, file.len())?;
    // Without a byte order mark, the bytes are the game's own, which are what is hashed.
    match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => Ok(text::decode_as(encoding, &bytes)?.into_owned().into()),
        None => Ok(bytes),
    }
}
