//! OpenArena's maps, with ioquake3 as the judge.

use std::collections::BTreeSet;
use std::path::Path;

use pakkit::{Archive, Draft, Job};

use super::text;
use crate::support::{Run, Scratch, corpus};

const GAME: &str = "/usr/share/games/openarena --engine ioquake3 --base baseoa";
/// The same packs, and the game's libraries.
const INSTALL: &str = "/usr/lib/openarena";

/// The names of one kind in a table of what the engine opened or asked for.
fn recorded(table: &str, kind: &str) -> BTreeSet<String> {
    let table = std::fs::read_to_string(corpus(&format!("maps/q3-needs/{table}.tsv"))).unwrap();
    table.lines().filter_map(|line| Some(line.strip_prefix(kind)?.trim().into())).collect()
}

#[test]
#[ignore = "needs the corpus and OpenArena"]
fn every_file_that_the_engine_opens_is_listed_and_at_most_a_tenth_more() {
    for map in ["am_spacecont", "ctf_gate1", "oa_dm1", "oa_spirit3"] {
        let report = Scratch::new().run(&format!("needs {GAME} {map} --json")).json();
        let rows =
            report["needs"].as_array().unwrap().iter().filter(|row| row["class"] != "source-only");
        let (missing, found): (Vec<_>, Vec<_>) = rows.partition(|row| row["source"].is_null());
        let ours: BTreeSet<String> =
            found.iter().map(|row| text(&row["path"]).to_lowercase()).collect();
        let (opened, anyway) = (recorded(map, "file"), recorded(&format!("{map}.anyway"), "file"));
        assert_eq!(opened.difference(&ours).collect::<Vec<_>>(), [""; 0], "{map}");
        let more: Vec<_> =
            ours.difference(&opened).filter(|path| !anyway.contains(*path)).collect();
        assert!(more.len() * 10 <= opened.len(), "{map}: {more:?}");
        assert_eq!(missing.len(), recorded(map, "missing").len(), "{map}: {missing:?}");
    }
}

/// Loads a map in a network namespace of its own, and gives the engine's log.
fn play(scratch: &Scratch, install: &Path, map: &str) -> String {
    let home = tempfile::tempdir_in(scratch.path("")).unwrap();
    let settings = "com_basegame=baseoa net_enabled=0 cl_renderer=opengl1 r_mode=0 r_fullscreen=0 \
        r_norefresh=1 r_picmip=8 s_useOpenAL=0 sv_pure=0 com_hunkMegs=256 developer=1 fs_debug=1";
    let mut engine = scratch.command("timeout");
    engine.args(["240", "unshare", "-n", "xvfb-run", "-a", "/usr/lib/ioquake3/ioquake3"]);
    for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        engine.args(["+set", name, value]);
    }
    engine
        .args(["+set", "fs_basepath"])
        .arg(install)
        .args(["+set", "fs_homepath"])
        .arg(home.path());
    engine
        .args(["+set", "activeAction", "\"wait 10;quit\"", "+devmap", map])
        .env("HOME", home.path());
    let run =
        Run::of(engine.env("SDL_AUDIODRIVER", "dummy").env("LIBGL_ALWAYS_SOFTWARE", "1")).ok();
    (run.text() + &run.stderr).to_lowercase()
}

#[test]
#[ignore = "needs the corpus, OpenArena, ioquake3, Xvfb, and the right to make a network namespace"]
fn the_engine_misses_nothing_new_on_a_base_without_the_maps_files_plus_its_bundle() {
    let (scratch, own) = (Scratch::new(), recorded("oa_dm1", "file"));
    std::fs::create_dir_all(scratch.path("base/baseoa")).unwrap();
    for item in Path::new(INSTALL).join("baseoa").read_dir().unwrap().map(Result::unwrap) {
        let copy = scratch.path("base/baseoa").join(item.file_name());
        let is_pack = copy.extension().is_some_and(|extension| extension == "pk3");
        let mut draft = is_pack.then(|| Draft::edit(&Archive::open(item.path()).unwrap()).unwrap());
        let is_own = |entry: &pakkit::Entry| own.contains(&entry.name().to_text().to_lowercase());
        match draft.take_if(|draft| draft.remove(|_, entry| is_own(entry)) > 0) {
            Some(draft) => _ = draft.plan().allow_loss(true).save_as(copy, &Job::new()).unwrap(),
            None => std::os::unix::fs::symlink(item.path(), copy).unwrap(),
        }
    }
    let line = format!("bundle {GAME} oa_dm1 --stock base --allow-missing -o zz.pk3");
    scratch.run(&line).ok().says("music/sonic6.ogg is missing");
    assert_eq!(
        scratch.names("zz.pk3").iter().map(|it| it.to_lowercase()).collect::<BTreeSet<_>>(),
        own
    );
    std::fs::rename(scratch.path("zz.pk3"), scratch.path("base/baseoa/zz.pk3")).unwrap();

    let complaints = |log: &str| -> BTreeSet<String> {
        let is_complaint = |line: &&str| {
            ["couldn't find", "could not find", "failed to"].iter().any(|it| line.contains(it))
        };
        log.lines()
            .filter(is_complaint)
            .filter(|line| !line.contains(".tmp") && !line.contains("/usr/"))
            .map(String::from)
            .collect()
    };
    let [whole, bundled] =
        [INSTALL.into(), scratch.path("base")].map(|it| play(&scratch, &it, "oa_dm1"));
    assert_eq!(complaints(&bundled), complaints(&whole));
    for file in &own {
        let opening = format!("fs_fopenfileread: {file} (found in");
        assert!(
            bundled.lines().any(|line| line.starts_with(&opening) && line.contains("zz.pk3")),
            "{file}"
        );
    }
}
