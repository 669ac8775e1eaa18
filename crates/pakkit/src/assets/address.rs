//! From an address to assets: it may name an archive, a folder, one entry or one loose file.

use std::path::{Path, PathBuf};

use super::Assets;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Entry, Origin, Probe};
use crate::base::platform::folder_of;
use crate::base::{AtPath, Confidence, ErrorKind, Name, Result};
use crate::open::detect::content_claims;
use crate::open::{Opener, names_an_entry};

/// The surroundings of a file on disk.
pub(super) struct Loose {
    /// A folder such as `flats` tells what a file without a header is.
    pub name_with_folder: Name,
    pub neighbourhood: Neighbourhood,
    pub path: PathBuf,
    pub opener: Opener,
}

impl Assets {
    /// Opens a pack or a folder, or a single asset: a file, or an entry such as
    /// `pak0.pak::gfx/pause.lmp`. [`named_entry`](Self::named_entry) tells which it was.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("title.scr");
    /// # std::fs::write(&path, [0; 6912])?;
    /// let assets = pakkit::assets::Assets::open(&pakkit::Opener::new(), &path)?;
    /// let screen = assets.decode(assets.named_entry().expect("not a pack"))?;
    /// assert_eq!(screen.expect("an asset").format(), "zx-screen");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(opener: &Opener, address: impl AsRef<Path>) -> Result<Self> {
        let address = address.as_ref();
        if address.is_dir() || opener.format.is_some() {
            return opener.open(address).map(|archive| Self::new(&archive));
        }
        let (single, index) = Self::of_file(opener, address)?;
        let source = single.archive.source(index)?;
        let file_name = single.archive.entries()[index].name.to_text();
        let probe = Probe::new(&source, &file_name, &Neighbourhood::Nowhere).at_path(address)?;
        let as_pack = probe.claims().first().map(|(_, claim)| claim.confidence);
        let as_asset = content_claims(&probe, &single.hints(&single.archive.entries()[index]));
        let as_asset = as_asset.map(|(_, claim)| claim.confidence).max();
        if as_asset > as_pack.max(Some(Confidence::Possible)) {
            return Ok(single);
        }
        let opened = match single.loose {
            Some(_) => opener.open(address),
            None => opener.open_contents(&single.archive, index, source.clone(), None),
        };
        match opened {
            Err(error) if error.kind() == ErrorKind::UnknownFormat => Ok(single),
            opened => opened.map(|archive| Self::new(&archive)),
        }
    }

    /// The position of the one asset that [`open`](Self::open) was given, or `None` if it was given
    /// a whole pack or folder.
    pub fn named_entry(&self) -> Option<usize> {
        self.named
    }

    /// Takes the address as one file, whatever is in it. Also gives that file's position.
    pub(crate) fn of_file(opener: &Opener, address: &Path) -> Result<(Self, usize)> {
        if names_an_entry(address) {
            let (archive, index) = opener.locate(address)?;
            return Ok((Self { named: Some(index), ..Self::new(&archive) }, index));
        }
        let name_of =
            |path: &Path| path.file_name().unwrap_or_default().as_encoded_bytes().to_vec();
        let entry = Entry::detached(name_of(address), opener.open_bytes(address)?);
        let folder = std::path::absolute(folder_of(address)).at_path(address)?;
        let loose = Loose {
            name_with_folder: [name_of(&folder), name_of(address)].join(&b'/').into(),
            neighbourhood: Neighbourhood::Folder(
                folder_of(address).into(),
                opener.allowed_roots.clone(),
            ),
            path: address.into(),
            opener: opener.clone(),
        };
        let index = Archive::gather(address.display().to_string(), opener.limits, vec![entry]);
        let archive = Archive::new(index, None, Origin::None);
        let single = Self { named: Some(0), loose: Some(loose), ..Self::new(&archive) };
        Ok((single.within_its_game(opener, address), 0))
    }
}
