use pakkit::{Archive, Confidence, Draft, ErrorKind, Format, Job, Limits, Opener, Source, Verdict};

use crate::{contents, fixtures};

#[test]
fn every_format_has_a_fixture() {
    let fixtures = fixtures::all();
    let lacking: Vec<_> = Format::all()
        .filter(|format| fixtures.iter().all(|fixture| fixture.format != format.id()))
        .collect();
    assert_eq!(lacking, []);
}

#[test]
fn fixtures_read_as_specified_and_verify() {
    for fixture in fixtures::all() {
        let (_folder, path) = fixture.on_disk();
        let archive = Archive::open(path).unwrap();
        assert_eq!(archive.format().unwrap().id(), fixture.format);
        assert_eq!(contents(&archive), fixture.expected(), "{}", fixture.file_name);
        assert_ne!(
            archive.verify(&Job::new()).unwrap().verdict(),
            Verdict::Failed,
            "{}",
            fixture.file_name
        );
    }
}

#[test]
fn fixtures_are_told_by_content_alone_and_without_a_tie() {
    for fixture in fixtures::all() {
        let (folder, _) = fixture.on_disk();
        for name in ["x.bin", "x.pak", "x.zip"] {
            std::fs::write(folder.path().join(name), &fixture.bytes).unwrap();
            let identity = Opener::new().identify(folder.path().join(name)).unwrap();
            assert_eq!(
                identity.format,
                Some(fixture.format),
                "{}: {identity:?}",
                fixture.file_name
            );
            let is_tied = identity.reason.contains("may also be")
                && identity.confidence > Some(Confidence::Possible);
            assert!(!is_tied, "{}: {identity:?}", fixture.file_name);
        }
    }
}

#[test]
fn fixtures_open_inside_another_archive_with_their_parts() {
    for fixture in fixtures::all() {
        let mut outer = Draft::new(Format::for_path("outer.zip").unwrap());
        for (name, bytes) in
            fixture.parts.iter().chain([&(fixture.file_name, fixture.bytes.clone())])
        {
            outer.add(format!("in/{name}"), Source::from_bytes(bytes.clone()));
        }
        let folder = tempfile::tempdir().unwrap();
        outer.plan().save_as(folder.path().join("outer.zip"), &Job::new()).unwrap();
        let address =
            format!("{}::in/{}", folder.path().join("outer.zip").display(), fixture.file_name);
        assert_eq!(
            contents(&Archive::open(address).unwrap()),
            fixture.expected(),
            "{}",
            fixture.file_name
        );
    }
}

#[test]
fn the_entry_and_size_limits_hold_for_every_format() {
    for fixture in fixtures::all().iter().filter(|fixture| !fixture.entries.is_empty()) {
        let (_folder, path) = fixture.on_disk();
        let read_all = |limits| Opener::new().limits(limits).open(&path)?.verify(&Job::new());
        let (mut few_entries, mut few_bytes) = (Limits::default(), Limits::default());
        few_entries.max_entries = fixture.entries.len() as u64 - 1;
        few_bytes.max_decoded_size =
            fixture.entries.iter().map(|(_, contents)| contents.len() as u64).sum::<u64>() - 1;
        for limits in [few_entries, few_bytes] {
            assert_eq!(
                read_all(limits).map(drop).map_err(|error| error.kind()),
                Err(ErrorKind::Limit),
                "{}",
                fixture.file_name
            );
        }
    }
}
