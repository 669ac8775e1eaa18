use std::fs;
use std::path::{Path, PathBuf};

use pakkit::{
    Archive, Draft, ErrorKind, Extraction, Format, Job, Name, Opener, Plan, Severity, Source,
};

use crate::fixtures::{self, Fixture};
use crate::{contents, everything};

pub fn writable() -> impl Iterator<Item = (Fixture, Format)> {
    let with_format = |fixture: Fixture| (Format::by_id(fixture.format).unwrap(), fixture);
    fixtures::all()
        .into_iter()
        .map(with_format)
        .filter(|(format, _)| format.can_write())
        .map(|(format, fixture)| (fixture, format))
}

impl Fixture {
    /// Whether its entries are named after the file, because the format stores no names.
    fn is_nameless(&self) -> bool {
        let renamed = Opener::new().open_source(Source::from_bytes(self.bytes.clone()), "other");
        renamed.is_ok_and(|archive| archive.find("other").is_some())
    }

    /// Its first entry's extension, if that entry has a number for a name.
    fn type_after_number(&self) -> Option<&'static str> {
        let (number, extension) = self.entries[0].0.split_once('.')?;
        number.parse::<u32>().ok().and(Some(extension))
    }
}

fn is_refused(plan: &Plan) -> bool {
    plan.notices().iter().any(|notice| notice.severity > Severity::Warning)
}

fn save_and_open(plan: Plan, format: Format, path: &Path, threads: usize) -> Archive {
    plan.allow_overwrite(true).save_as(path, &Job::new().threads(threads)).unwrap();
    Opener::new().format(format).open(path).unwrap()
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = fs::read_dir(folder).unwrap().map(|item| item.unwrap().path());
    let mut files: Vec<_> = files.map(|path| (path.clone(), fs::read(path).unwrap())).collect();
    files.sort();
    files
}

/// Some formats sort their entries on saving, and say so in the plan.
fn in_saved_order(archive: &Archive, format: Format) -> Archive {
    let plan = Draft::copy_of(archive.clone(), format).plan();
    let (mut before, mut after) = (contents(archive), contents(plan.preview()));
    assert!(before == after || !plan.notices().is_empty(), "{format:?} changes the order silently");
    before.sort();
    after.sort();
    assert_eq!(before, after);
    plan.preview().clone()
}

#[test]
fn extract_then_create_gives_back_entries_order_and_attributes() {
    for (fixture, format) in writable() {
        let (folder, path) = fixture.on_disk();
        let original = Archive::open(&path).unwrap();
        let extracted =
            Extraction::of_all(&original).write(folder.path().join("files"), &Job::new()).unwrap();
        assert!(extracted.failures.is_empty(), "{extracted:?}");
        let files = Archive::open(folder.path().join("files")).unwrap();
        fs::create_dir(folder.path().join("new")).unwrap();
        let copy = save_and_open(
            Draft::copy_of(files, format).plan(),
            format,
            &folder.path().join("new").join(fixture.file_name),
            2,
        );
        let (mut expected, mut found) = (everything(&original), everything(&copy));
        if contents(&in_saved_order(&original, format)) != expected.contents {
            expected.contents.sort();
            found.contents.sort();
        }
        assert_eq!(found, expected, "{}", fixture.file_name);
    }
}

#[test]
fn what_we_wrote_comes_back_byte_for_byte_from_an_empty_edit() {
    for (fixture, _) in writable() {
        let (_folder, path) = fixture.on_disk();
        let Ok(draft) = Draft::edit(&Archive::open(&path).unwrap()) else { continue };
        draft.plan().allow_loss(true).save(&Job::new()).unwrap();
        let (first, archive) = (fs::read(&path).unwrap(), Archive::open(&path).unwrap());
        let before = everything(&archive);
        Draft::edit(&archive).unwrap().plan().save(&Job::new()).unwrap();
        assert_eq!(everything(&Archive::open(&path).unwrap()), before, "{}", fixture.file_name);
        // A split archive moves to new part numbers, since a live part is never overwritten.
        assert!(
            !fixture.parts.is_empty() || fs::read(&path).unwrap() == first,
            "{}",
            fixture.file_name
        );
    }
}

#[test]
fn an_empty_archive_is_written_or_refused_up_front() {
    for (fixture, format) in writable() {
        let (folder, plan) = (tempfile::tempdir().unwrap(), Draft::new(format).plan());
        if !is_refused(&plan) {
            assert_eq!(
                contents(&save_and_open(plan, format, &folder.path().join(fixture.file_name), 1)),
                []
            );
        }
    }
}

#[test]
fn the_longest_name_survives_and_one_byte_more_is_refused() {
    for (fixture, format) in writable().filter(|(fixture, _)| !fixture.is_nameless()) {
        let (model, _) = fixture.entries[0];
        let letter = if fixture.type_after_number().is_some() { "1" } else { "N" };
        let extension = model.rfind('.').map_or("", |dot| &model[dot..]);
        let name = |len: usize| Name::from(letter.repeat(len) + extension);
        let plan = |len: usize| {
            let mut draft = Draft::new(format);
            draft.add(name(len), Source::from_bytes("data"));
            draft.plan()
        };
        let longest =
            (1..70_000).collect::<Vec<_>>().partition_point(|&len| !is_refused(&plan(len)));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(fixture.file_name);
        assert_eq!(
            plan(longest + 1).save_as(&path, &Job::new()).unwrap_err().kind(),
            ErrorKind::Refused
        );
        assert_eq!(files_in(folder.path()), []);
        assert_eq!(
            contents(&save_and_open(plan(longest), format, &path, 1)),
            [(name(longest), b"data".into())]
        );
    }
}

#[test]
fn random_entries_are_kept_as_planned_and_the_bytes_do_not_depend_on_threads() {
    const ALPHABET: &[u8] = b"abAB01_./\\ *:\xD1\xC3\xA9";
    for ((fixture, format), seed) in writable().zip(0..) {
        let (mut random, mut saved) = (fastrand::Rng::with_seed(seed), 0);
        let is_nameless = fixture.is_nameless();
        for _ in 0..25 {
            let mut draft = Draft::new(format);
            let mut wanted = Vec::new();
            for _ in 0..random.usize(1..12) {
                let name = Name::from(
                    (0..random.usize(..7))
                        .map(|_| ALPHABET[random.usize(..ALPHABET.len())])
                        .collect::<Vec<_>>(),
                );
                let name = match (random.bool(), fixture.type_after_number()) {
                    _ if is_nameless => fixture.entries[0].0.into(),
                    (true, _) => name,
                    (false, None) => format!("F{}.C", random.u32(..999)).into(),
                    (false, Some(kind)) => format!("{}.{kind}", random.u32(..999)).into(),
                };
                let size = [0, 1, 300, 40_000][random.usize(..4)];
                wanted.push((name, Source::from_bytes(vec![random.u8(..); size])));
                let mut trial = Draft::new(format);
                wanted
                    .iter()
                    .for_each(|(name, contents)| trial.add(name.clone(), contents.clone()));
                if is_refused(&trial.plan()) {
                    wanted.pop();
                }
            }
            wanted.iter().for_each(|(name, contents)| draft.add(name.clone(), contents.clone()));
            let (plan, folders) = (draft.plan(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
            if is_refused(&plan) {
                continue;
            }
            let paths = folders.each_ref().map(|folder| folder.path().join(fixture.file_name));
            paths.iter().zip([1, 5]).for_each(|(path, threads)| {
                _ = plan.save_as(path, &Job::new().threads(threads)).unwrap()
            });
            assert_eq!(fs::read(&paths[0]).unwrap(), fs::read(&paths[1]).unwrap());
            let archive = Opener::new().format(format).open(&paths[0]).unwrap();
            assert_eq!(contents(&archive), contents(plan.preview()), "{format:?}");

            let files = folders[0].path().join("files");
            assert_eq!(
                Extraction::of_all(&archive).write(&files, &Job::new()).unwrap().failures.len(),
                0
            );
            let again = save_and_open(
                Draft::copy_of(Archive::open(files).unwrap(), format).plan(),
                format,
                &paths[1],
                2,
            );
            assert_eq!(everything(&again), everything(&archive), "{format:?}");
            saved += 1;
        }
        assert!(saved > 10, "{format:?} refused nearly everything");
    }
}

#[test]
fn a_save_that_fails_part_of_the_way_changes_nothing() {
    for (fixture, _) in writable() {
        let ((folder, path), inputs) = (fixture.on_disk(), tempfile::tempdir().unwrap());
        let Ok(mut draft) = Draft::edit(&Archive::open(&path).unwrap()) else { continue };
        let (before, input) = (files_in(folder.path()), inputs.path().join("input"));
        fs::write(&input, "as planned").unwrap();
        draft.add_file(fixture.entries.last().unwrap().0, &input).unwrap();
        let plan = draft.plan().allow_loss(true);
        fs::write(&input, "longer than planned").unwrap();
        assert_eq!(
            plan.save(&Job::new()).unwrap_err().kind(),
            ErrorKind::Changed,
            "{}",
            fixture.file_name
        );
        assert!(plan.append(&Job::new()).is_err());
        assert_eq!(files_in(folder.path()), before, "{}", fixture.file_name);
    }
}

#[test]
fn a_pack_that_changed_after_opening_is_not_saved_over() {
    for (fixture, format) in writable() {
        let (folder, path) = fixture.on_disk();
        let edit = |contents: &'static str| {
            let mut draft = Draft::edit(&Archive::open(&path)?)?;
            draft.add(fixture.entries.last().unwrap().0, Source::from_bytes(contents));
            Ok::<_, pakkit::Error>(draft.plan().allow_loss(true))
        };
        let (Ok(ours), Ok(theirs)) = (edit("ours"), edit("they")) else { continue };
        if format.can_append() { theirs.append(&Job::new()) } else { theirs.save(&Job::new()) }
            .unwrap();
        let after_theirs = files_in(folder.path());
        let error = ours.save(&Job::new()).unwrap_err();
        assert!(error.to_string().contains("another program changed the file"), "{error}");
        assert!(ours.append(&Job::new()).is_err());
        assert_eq!(files_in(folder.path()), after_theirs);
    }
}

#[test]
fn an_append_reads_like_a_rewrite_and_a_later_save_removes_its_dead_space() {
    for (fixture, _) in writable().filter(|(_, format)| format.can_append()) {
        let [(_first, appended), (_second, rewritten)] = [fixture.on_disk(), fixture.on_disk()];
        let plan = |path: &Path| {
            let mut draft = Draft::edit(&Archive::open(path).unwrap()).unwrap();
            draft.add(fixture.entries.last().unwrap().0, Source::from_bytes("replaced"));
            draft.add("NEW", Source::from_bytes("added"));
            draft.plan()
        };
        assert!(plan(&appended).append(&Job::new()).unwrap().dead_space > 0);
        plan(&rewritten).save(&Job::new()).unwrap();
        let archive = Archive::open(&appended).unwrap();
        assert_eq!(everything(&archive), everything(&Archive::open(&rewritten).unwrap()));
        assert_eq!(Draft::edit(&archive).unwrap().plan().save(&Job::new()).unwrap().dead_space, 0);
        assert_eq!(
            fs::read(&appended).unwrap(),
            fs::read(&rewritten).unwrap(),
            "{}",
            fixture.file_name
        );
    }
}
