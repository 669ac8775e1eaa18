//! Noticing that a game has changed on disk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::time::SystemTime;

use crate::archive::{Archive, Place};
use crate::base::platform;
use crate::game::search::{Location, Survey};

pub(super) struct Snapshot {
    taken: SystemTime,
    survey: u64,
    /// Each folder that was listed, with a digest of the list.
    folders: Vec<(PathBuf, u64)>,
}

impl Snapshot {
    pub fn of(survey: &Survey) -> Self {
        Self { taken: SystemTime::now(), survey: digest_of_survey(survey), folders: Vec::new() }
    }

    pub fn add_folder(&mut self, folder: &Location, files: &Archive) {
        self.folders.push((folder.path.clone(), digest_of_folder(files)));
    }

    pub fn holds_for(&self, now: &Survey) -> bool {
        let is_touched = |place: &Place| {
            let Place::Disk(path) = place else { return false };
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| (self.taken..SystemTime::now()).contains(&time))
        };
        self.survey == digest_of_survey(now)
            && self.folders.iter().all(|(path, digest)| {
                now.opener.open(path).is_ok_and(|files| {
                    digest_of_folder(&files) == *digest
                        && !files.entries().iter().any(|file| is_touched(&file.place))
                })
            })
    }
}

fn digest_of_survey(survey: &Survey) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mounted = survey.mounts.iter().map(|mount| &mount.location);
    for location in mounted.chain(survey.unloaded.iter().map(|unloaded| &unloaded.location)) {
        let file = location.path.metadata().ok().filter(|metadata| metadata.is_file());
        let stamp = file.map(|file| (platform::identity(&file), file.len(), file.modified().ok()));
        (&location.path, stamp).hash(&mut hasher);
    }
    survey.mounts.len().hash(&mut hasher);
    survey.findings.iter().for_each(|finding| finding.message.hash(&mut hasher));
    hasher.finish()
}

fn digest_of_folder(files: &Archive) -> u64 {
    let mut hasher = DefaultHasher::new();
    files.entries().iter().for_each(|file| (&file.name, file.size).hash(&mut hasher));
    hasher.finish()
}
