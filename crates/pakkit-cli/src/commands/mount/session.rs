//! Mounting, saying why that failed, and unmounting.

use std::io::{self, Write};
use std::path::Path;

use fuser::{Config, MountOption, Session};
use pakkit::{Archive, Kind};

use super::file_system::FileSystem;
use super::tree::Tree;
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::{signals, units};

const DEVICE: &str = "/dev/fuse";
/// Readers of an entry that is being decoded each keep a thread waiting.
const THREADS: usize = 8;

/// Shows `archive` in `folder` until that is unmounted or the process is interrupted.
pub fn serve(context: &mut Context, archive: Archive, folder: &Path) -> Outcome {
    let (label, shown) = (pakkit::printable(archive.label()).into_owned(), output::shown(folder));
    let tree = Tree::of(&archive)?;
    let files = tree.file_count;
    let status = report_what_is_missing(&archive);

    let is_ours = make_empty_folder(folder).map_err(|cause| format!("{shown}: {cause}"))?;
    let own_folder = is_ours.then(|| folder.to_owned());
    let tidy_up = move || own_folder.iter().for_each(|folder| _ = std::fs::remove_dir(folder));
    // Held until the way to unmount is in place, so that no Ctrl-C comes in between.
    let mut last_act = signals::last_act();
    let mut session = Session::new(FileSystem::new(archive, tree), folder, &config(&label))
        .inspect_err(|_| tidy_up())
        .map_err(|error| format!("{shown}: {}", explain(&error)))?;
    let (mut unmounter, tidy_up_too) = (session.unmount_callable(), tidy_up.clone());
    *last_act = Some(Box::new(move || {
        let _ = unmounter.unmount();
        tidy_up_too();
    }));
    drop(last_act);

    if context.json {
        context
            .print_json(&serde_json::json!({ "path": folder.to_string_lossy(), "files": files }))?;
    } else {
        let files = units::count(files, "file", "files");
        writeln!(context.out, "Showing {label} in {shown}: {files}")?;
    }
    context.out.flush()?;
    output::note("the folder works until you press Ctrl-C here");
    let ended = session.run();
    // If Ctrl-C did the unmounting, this waits for that thread to end the process.
    signals::last_act().take();
    tidy_up();
    ended.map_err(|error| format!("{shown}: the mount broke down ({error})"))?;
    Ok(status)
}

fn report_what_is_missing(archive: &Archive) -> output::Status {
    let special = archive.entries().iter().filter(|entry| entry.kind() == Kind::Special);
    let special =
        special.map(|entry| format!("{} is a link or a device, and is not shown", entry.name()));
    output::warnings(archive.warnings().iter().cloned().chain(special));
    output::errors(archive.problems())
}

/// Makes sure that `folder` is there and empty, and says whether it had to be made.
fn make_empty_folder(folder: &Path) -> Result<bool, String> {
    match folder.read_dir().map(|mut items| items.next().is_none()) {
        Ok(true) => Ok(false),
        Ok(false) => Err("the mount would hide what this folder holds; name an empty one".into()),
        Err(error) if error.kind() == io::ErrorKind::NotConnected => {
            Err("a program that was killed left this mounted; run `fusermount3 -u` on it".into())
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => std::fs::create_dir_all(folder)
            .map(|()| true)
            .map_err(|error| pakkit::Error::from(error).to_string()),
        Err(error) => Err(format!("{error}; name an empty folder")),
    }
}

fn config(label: &str) -> Config {
    let mut config = Config::default();
    config.n_threads = Some(THREADS);
    config.mount_options = vec![
        MountOption::RO,
        MountOption::NoAtime,
        MountOption::FSName(label.into()),
        MountOption::Subtype("pakkit".into()),
    ];
    config
}

fn explain(error: &io::Error) -> String {
    let instead = "or write the same files with `pakkit extract`";
    if !Path::new(DEVICE).exists() {
        format!("this system has no FUSE ({DEVICE} is missing); enable it, {instead}")
    } else if error.kind() == io::ErrorKind::NotFound {
        format!("FUSE's helper fusermount3 is missing; install the package fuse3, {instead}")
    } else {
        let cause = error.to_string();
        format!(
            "FUSE refused to mount ({}); check your access to {DEVICE}, {instead}",
            cause.trim()
        )
    }
}
