//! Random edits, conversions and patches, beside a map from each name to its live contents.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use pakkit::compare::Diff;
use pakkit::{Archive, Draft, ErrorKind, Extraction, Format, Job, Name, Opener, Plan, Source};

use crate::writing::writable;

type Model = BTreeMap<Name, Vec<u8>>;

fn live(archive: &Archive) -> Model {
    let names = archive.entries().iter().map(|entry| entry.name().clone());
    names.map(|name| (name.clone(), archive.read(archive.find(&name).unwrap()).unwrap())).collect()
}

/// Builds the plan, and fails if the result is not the model's although no notice said so.
fn follow(plan: Plan, format: Format, model: &Model) -> Option<Archive> {
    let opener = Opener::new().format(format);
    let archive = opener.open_source(plan.build(&Job::new()).ok()?, "built").unwrap();
    let is_about_repeats =
        |message: &str| message.contains("twice") || message.contains("change places");
    if plan.notices().iter().all(|notice| is_about_repeats(&notice.message)) {
        assert_eq!(live(&archive), *model, "{format:?}");
    }
    Some(archive)
}

#[test]
fn each_name_reads_as_the_model_says_or_a_notice_told_otherwise() {
    // A format that names its entries itself has no place in a model of names.
    let formats: Vec<Format> = Format::all().filter(|format| keeps_a_name(*format)).collect();
    for (&start, seed) in formats.iter().zip(0..) {
        let (mut random, mut steps) = (fastrand::Rng::with_seed(seed), 0);
        let mut draft = Draft::new(start);
        draft.add("F0.C", Source::from_bytes("first"));
        let mut archive = draft.plan().preview().clone();
        for step in 0..40 {
            let (mut model, mut format) = (live(&archive), archive.format().unwrap());
            let mut name = || Name::from(format!("F{}.C", random.u8(..4)));
            let (one, other, contents) = (name(), name(), format!("contents of step {step}"));
            let mut draft = Draft::copy_of(archive.clone(), format);
            match random.u8(..6) {
                0 => {
                    draft.add(one.clone(), Source::from_bytes(contents.clone()));
                    model.insert(one, contents.into());
                }
                1 => {
                    draft.remove(|_, entry| *entry.name() == one);
                    model.remove(&one);
                }
                2 if draft.rename(&one, other.clone()).is_ok() => {
                    let moved = model.remove(&one).unwrap();
                    model.insert(other, moved);
                }
                3 => {
                    draft.keep_inputs_apart();
                    draft.add(one.clone(), Source::from_bytes(contents));
                    draft.add(one, Source::from_bytes("a repeat"));
                    archive = Some(draft.plan())
                        .filter(|plan| plan.check().is_ok())
                        .map_or(archive, |plan| plan.preview().clone());
                    continue;
                }
                _ => {
                    format =
                        if random.bool() { start } else { formats[random.usize(..formats.len())] };
                    draft = Draft::copy_of(archive.clone(), format);
                }
            }
            let Some(new) = follow(draft.plan(), format, &model) else { continue };
            let patch = Diff::between(&archive, &new, &Job::new()).unwrap().patch(format).plan();
            if patch.notices().is_empty() {
                let mut patched = live(&archive);
                patched.extend(live(patch.preview()));
                assert_eq!(patched, live(&new), "{format:?}");
            }
            (archive, steps) = (new, steps + 1);
        }
        assert!(steps > 5, "{start:?} refused nearly everything");
    }
}

fn keeps_a_name(format: Format) -> bool {
    let mut draft = Draft::new(format);
    ["F0.C", "F1.C"].into_iter().for_each(|name| draft.add(name, Source::from_bytes("data")));
    let plan = draft.plan();
    plan.check().is_ok()
        && plan.preview().entries().iter().all(|entry| entry.name().as_bytes().ends_with(b".C"))
}

#[test]
fn an_edit_keeps_or_reports_bytes_after_the_end() {
    const TAIL: &[u8] = b"a signature that another tool put here";
    for (fixture, format) in writable() {
        let (_folder, path) = fixture.on_disk();
        fs::write(&path, [&fixture.bytes, TAIL].concat()).unwrap();
        let Ok(draft) = Opener::new().format(format).open(&path).and_then(|old| Draft::edit(&old))
        else {
            continue;
        };
        let plan = draft.plan();
        if plan.notices().is_empty() && plan.save(&Job::new()).is_ok() {
            let is_kept = fs::read(&path).unwrap().windows(TAIL.len()).any(|bytes| bytes == TAIL);
            assert!(is_kept, "{} lost it without a word", fixture.file_name);
        }
    }
}

#[test]
fn a_file_that_is_rewritten_at_the_same_size_is_not_packed() {
    for size in [10, 1 << 20] {
        let (folder, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let path = folder.path().join("a");
        fs::write(&path, vec![1; size]).unwrap();
        let files = Archive::open(folder.path()).unwrap();
        let plan = Draft::copy_of(files.clone(), Format::by_id("quake-pak").unwrap()).plan();
        assert!(!files.is_stale());
        fs::File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        assert!(files.is_stale());
        let error = plan.save_as(output.path().join("a.pak"), &Job::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Changed);
    }
}

#[test]
fn nothing_is_read_or_copied_from_a_pack_that_was_rewritten() {
    for (fixture, format) in writable() {
        let (folder, path) = fixture.on_disk();
        let archive = Archive::open(&path).unwrap();
        let plan = Draft::copy_of(archive.clone(), format).plan().allow_loss(true);
        fs::File::options()
            .write(true)
            .open(&path)
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
        assert!(archive.is_stale());
        fs::create_dir(folder.path().join("new")).unwrap();
        let error = plan
            .save_as(folder.path().join("new").join(fixture.file_name), &Job::new())
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Changed, "{format:?}");
        assert_eq!(archive.verify(&Job::new()).unwrap_err().kind(), ErrorKind::Changed);
    }
}

#[test]
fn a_cancelled_job_ends_with_that_error_and_saves_nothing() {
    let (fixture, _) = writable().next().unwrap();
    let ((folder, path), job) = (fixture.on_disk(), Job::new());
    let archive = Archive::open(&path).unwrap();
    job.clone().cancel();
    let errors = [
        Opener::new().job(job.clone()).open(&path).err(),
        Draft::edit(&archive).unwrap().plan().save(&job).err(),
        archive.verify(&job).err(),
        Diff::between(&archive, &archive, &job).err(),
        Extraction::of_all(&archive).write(folder.path().join("files"), &job).err(),
    ];
    assert_eq!(
        errors.map(|error| error.map(|error| error.kind())),
        [Some(ErrorKind::Cancelled); 5]
    );
    assert_eq!(fs::read(&path).unwrap(), fixture.bytes);
}

#[test]
fn every_format_is_read_through_the_callers_own_reader() {
    for fixture in crate::fixtures::all().into_iter().filter(|fixture| fixture.parts.is_empty()) {
        let bytes = Arc::new(fixture.bytes.clone());
        let source = Source::from_reader(bytes.len() as u64, move |offset, buffer| {
            buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
            Ok(())
        });
        let archive = Opener::new().open_source(source, fixture.file_name).unwrap();
        assert_eq!(crate::contents(&archive), fixture.expected());
    }
}

#[test]
fn entries_are_edited_by_position() {
    let mut draft = Draft::new(Format::by_id("quake-pak").unwrap());
    ["a", "b", "c"].into_iter().for_each(|name| draft.add(name, Source::from_bytes(name)));
    draft.move_entry(0, 2).unwrap();
    draft.rename_at(0, "#1").unwrap();
    draft.set_contents_at(1, Source::from_bytes("new")).unwrap();
    let error = draft.move_entry(3, 0).unwrap_err();
    assert_eq!(
        (error.kind(), error.remedy().map(|remedy| remedy.id())),
        (ErrorKind::NotFound, Some("list"))
    );
    let expected =
        [("#1", "b"), ("c", "new"), ("a", "a")].map(|(name, text)| (name.into(), text.into()));
    assert_eq!(crate::contents(draft.plan().preview()), expected);
}
