//! Saying what a file is, whether or not pakkit opens it.

use std::path::Path;

use crate::archive::Probe;
use crate::archive::parts::Neighbourhood;
use crate::assets::Assets;
use crate::base::platform::folder_of;
use crate::base::{AtPath, Confidence, Match, Result};
use crate::decoders::Hints;
use crate::open::detect::content_claims;
use crate::open::{Opener, foreign};

/// What a file is, and why pakkit thinks so.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identity {
    /// The id of a pack or asset format, if the file has one that pakkit knows.
    pub format: Option<&'static str>,
    /// How sure that is.
    pub confidence: Option<Confidence>,
    /// The evidence; or what the file is instead, or what was ruled out.
    pub reason: String,
}

impl Opener {
    /// Identifies a file, or an entry such as `outer.pk3::gfx/logo.lmp`, by its content.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("mystery.bin");
    /// std::fs::write(&path, b"PWAD\0\0\0\0\x0c\0\0\0")?;
    /// assert_eq!(pakkit::Opener::new().identify(&path)?.format, Some("doom-wad"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn identify(&self, address: impl AsRef<Path>) -> Result<Identity> {
        let address = address.as_ref();
        if address.is_dir() {
            return Ok(Identity {
                format: None,
                confidence: None,
                reason: "this is a folder".into(),
            });
        }
        let text = address.to_string_lossy();
        let file_name = text.rsplit(['/', '\\', ':']).next().unwrap_or_default();
        let (assets, index) = Assets::of_file(self, address)?;
        let source = assets.archive().source(index)?;
        let neighbourhood =
            Neighbourhood::Folder(folder_of(address).into(), self.allowed_roots.clone());
        let probe = Probe::new(&source, file_name, &neighbourhood).at_path(address)?;
        Ok(identify(&probe, &assets.hints(&assets.archive().entries()[index])))
    }
}

fn identify(probe: &Probe, hints: &Hints) -> Identity {
    let mut claims: Vec<(Option<&'static str>, Match)> =
        probe.claims().into_iter().map(|(format, claim)| (Some(format.id()), claim)).collect();
    claims.extend(foreign::recognise(probe).map(|foreign| (foreign.id, foreign.claim)));
    claims.extend(content_claims(probe, hints).map(|(id, claim)| (Some(id), claim)));
    claims.sort_by_key(|(_, claim)| std::cmp::Reverse(claim.confidence));
    let Some(((format, best), others)) = claims.split_first() else {
        return Identity { format: None, confidence: None, reason: foreign::explain(probe) };
    };
    let rivals = others
        .iter()
        .filter(|(_, claim)| claim.confidence == best.confidence)
        .filter_map(|(id, _)| *id);
    let reason = rivals
        .fold(best.reason.clone(), |reason, rival| format!("{reason}; it may also be {rival}"));
    Identity { format: *format, confidence: format.map(|_| best.confidence), reason }
}
