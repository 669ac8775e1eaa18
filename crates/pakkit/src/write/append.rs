//! Saving in place: add after the end, sync, switch the header in one write, sync.

use std::fs::File;

use super::save::Target;
use super::{Plan, Saved, save};
use crate::archive::Source;
use crate::base::{Error, Job, Result, platform};

pub(super) fn to_file(plan: &Plan, target: &Target, job: &Job) -> Result<Saved> {
    append_and_switch(plan, target, job).map_err(|error| error.in_file(&target.label))
}

fn append_and_switch(plan: &Plan, target: &Target, job: &Job) -> Result<Saved> {
    let stamp =
        target.stamp.as_ref().ok_or_else(|| Error::refused("there is no file to append to"))?;
    let lock = stamp.lock(&target.path)?;
    let file = lock.file();
    save::refuse_if_read_only(&file.metadata()?)?;
    let old_len = file.metadata()?.len();
    // While the old header stands, the new bytes would only be dead space.
    let take_back = |_: &Error| drop(file.set_len(old_len));
    let (header, saved) = append(plan, target, file, old_len, job).inspect_err(take_back)?;
    let old_header = Source::from_file(file.try_clone()?)?
        .read("the header", 0, header.len() as u64)
        .inspect_err(take_back)?;
    platform::write_all_at(file, &header, 0).map_err(Error::from).inspect_err(|error| {
        if platform::write_all_at(file, &old_header, 0).is_ok() {
            take_back(error);
        }
    })?;
    file.sync_data().map_err(|error| save::saved_but_not_synced(&error))?;
    Ok(saved)
}

/// Does all but the switch, and returns the header that makes it.
fn append(
    plan: &Plan,
    target: &Target,
    file: &File,
    old_len: u64,
    job: &Job,
) -> Result<(Vec<u8>, Saved)> {
    let written = save::write(plan, file, Some(&target.path), plan.original.as_ref(), job)?;
    save::confirm(
        plan,
        Source::from_file(file.try_clone()?)?.patched(written.header.clone()),
        &target.label,
    )?;
    plan.archive.require_unchanged_to_save(plan.original.as_ref())?;
    file.sync_data()?;
    let dead_space = old_len.saturating_sub(written.reused + written.header.len() as u64);
    Ok((written.header, Saved { size: written.len, dead_space }))
}
