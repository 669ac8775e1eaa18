//! Saying what a file is, whether or not pakkit opens it.

use std::path::Path;

use super::nested::contents_of;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Buffers, Format, Kind, Probe, Source};
use crate::assets::Assets;
use crate::base::platform::folder_of;
use crate::base::{AtPath, Confidence, ErrorKind, Job, Match, Name, Result, parallel};
use crate::decoders::formats::common;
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
    /// Identifies a file, or an entry such as `outer.pk3::gfx/logo.lmp`, by its content. An opener
    /// that is set to a format tells whether the file can be read as that.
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
        if let Some(format) = self.format {
            return self.identify_as(format, address);
        }
        let (assets, index) = Assets::of_file(self, address)?;
        let neighbourhood =
            Neighbourhood::Folder(folder_of(address).into(), self.allowed_roots.clone());
        identify(&assets, index, &assets.archive().source(index)?, &neighbourhood).at_path(address)
    }

    /// Tells whether the file can be read in the format that the caller named.
    fn identify_as(&self, format: Format, address: &Path) -> Result<Identity> {
        let source = self.open_bytes(address)?;
        let archive = match self.open(address) {
            Ok(archive) => archive,
            Err(error) if matches!(error.kind(), ErrorKind::Io | ErrorKind::Limit) => {
                return Err(error);
            }
            Err(error) => {
                let reason = format!("it cannot be read as {}: {}", format.id(), error.reason());
                return Ok(Identity { format: None, confidence: None, reason });
            }
        };
        let probe = Probe::new(&source, archive.index().file_name(), &Neighbourhood::Nowhere)?;
        let count = archive.entries().len();
        let Match { confidence, reason } = format.handler().probe(&probe).unwrap_or(Match {
            confidence: Confidence::Possible,
            reason: format!("nothing marks it as such, but read so it lists {count} entries"),
        });
        Ok(Identity { format: Some(format.id()), confidence: Some(confidence), reason })
    }
}

impl Archive {
    /// Identifies every file in this archive and in each one inside it, in stored order, with its
    /// address below this one. What cannot be read is an error in the list, and stops nothing else.
    pub fn identify_all(&self, job: &Job) -> Result<Vec<Result<(Name, Identity)>>> {
        let (mut found, mut damage) = (Vec::new(), Vec::new());
        self.walk(job, |nested| {
            let Ok(nested) = nested.map_err(|error| damage.push(error)) else { return Ok(()) };
            let (archive, assets) = (&nested.archive, Assets::new(&nested.archive));
            let entries = archive.entries();
            let files: Vec<usize> =
                (0..entries.len()).filter(|&at| entries[at].kind == Kind::File).collect();
            let rows = parallel::map(job.thread_count(), &files, |buffers: &mut Buffers, &at| {
                job.check()?;
                let contents = contents_of(archive, at, buffers)?;
                let identity = identify(&assets, at, &contents, &Neighbourhood::Nowhere);
                let identity = identity.map_err(|error| archive.blame(&entries[at], error))?;
                Ok((nested.address(at).unwrap_or_default(), identity))
            });
            damage.extend(archive.problems().iter().cloned());
            found.extend(files.iter().map(|&at| [&nested.positions[..], &[at]].concat()).zip(rows));
            job.check()
        })?;
        // An archive's entries come right after it.
        found.sort_by(|(a, _), (b, _)| a.cmp(b));
        let mut rows: Vec<_> = found.into_iter().map(|(_, row)| row).collect();
        let errors = rows.iter().filter_map(|row: &Result<_>| row.as_ref().err());
        let told: foldhash::HashSet<String> = errors.map(ToString::to_string).collect();
        rows.extend(damage.into_iter().filter(|error| !told.contains(&error.to_string())).map(Err));
        Ok(rows)
    }
}

fn identify(
    assets: &Assets,
    index: usize,
    contents: &Source,
    neighbourhood: &Neighbourhood,
) -> Result<Identity> {
    let hints = assets.hints(&assets.archive().entries()[index]);
    let file_name = hints.file_name();
    let probe = &Probe::new(contents, &file_name, neighbourhood)?;
    let mut claims: Vec<(Option<&'static str>, Match)> =
        probe.claims().into_iter().map(|(format, claim)| (Some(format.id()), claim)).collect();
    claims.extend(foreign::recognise(probe).map(|foreign| (foreign.id, foreign.claim)));
    claims.extend(content_claims(probe, &hints).map(|(id, claim)| (Some(id), claim)));
    claims.extend(common::FORMATS.iter().filter_map(|format| {
        format.claim(&probe.head, &hints).map(|claim| (Some(format.id), claim))
    }));
    // A text that is named as a pack is better told what it is not.
    let is_named_as_pack =
        || Format::all().flat_map(Format::extensions).any(|own| probe.has_extension(own));
    if claims.is_empty() && common::is_text(&probe.head) && !is_named_as_pack() {
        claims.extend(
            Match::possible("it begins as plain text").map(|claim| (Some(common::TEXT.id), claim)),
        );
    }
    claims.sort_by_key(|(_, claim)| std::cmp::Reverse(claim.confidence));
    let Some(((format, best), others)) = claims.split_first() else {
        return Ok(Identity { format: None, confidence: None, reason: foreign::explain(probe) });
    };
    let rivals = others
        .iter()
        .filter(|(_, claim)| claim.confidence == best.confidence)
        .filter_map(|(id, _)| *id);
    let reason = rivals
        .fold(best.reason.clone(), |reason, rival| format!("{reason}; it may also be {rival}"));
    Ok(Identity { format: *format, confidence: format.map(|_| best.confidence), reason })
}
