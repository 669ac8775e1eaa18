//! Plays random sequences of stage, undo and reapply against a plain list of lumps.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use pakkit::{Archive, Job, Opener, Source};

use super::{Base, Edit, Workspace};
use crate::base::Place;
use crate::view::Lenders;

const NAMES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];

#[derive(Clone, Debug, PartialEq)]
struct Lump {
    id: usize,
    name: &'static str,
    contents: String,
}

#[derive(Debug)]
enum Step {
    Add(Lump),
    Replace(usize, String),
    Rename(usize, &'static str),
    Remove(usize),
    Move(usize, Option<usize>),
}

#[derive(Debug, Default)]
struct Model {
    disk: Vec<Lump>,
    steps: Vec<Step>,
    clashes: BTreeSet<usize>,
    serial: usize,
}

#[derive(Default)]
struct Outcome {
    lumps: Vec<Lump>,
    /// For each step, whether it could not be done, and whose contents it did away with.
    fails: Vec<bool>,
    displaced: Vec<Option<usize>>,
}

impl Model {
    fn lump(&mut self, name: &'static str) -> Lump {
        self.serial += 1;
        Lump { id: self.serial, name, contents: format!("contents {}", self.serial) }
    }

    fn play(&self) -> Outcome {
        let mut outcome = Outcome { lumps: self.disk.clone(), ..Outcome::default() };
        for step in &self.steps {
            let done = apply(step, &mut outcome.lumps);
            outcome.fails.push(done.is_none());
            outcome.displaced.push(done.flatten());
        }
        outcome
    }

    fn displaced_on_disk(&self) -> HashMap<usize, String> {
        let displaced = self.play().displaced;
        let lumps = self.disk.iter().filter(|lump| displaced.contains(&Some(lump.id)));
        lumps.map(|lump| (lump.id, lump.contents.clone())).collect()
    }

    /// What the lumps that a step acts on hold.
    fn seen(&self) -> HashMap<usize, String> {
        let done = self.steps.iter().zip(self.play().fails).filter(|(_, fails)| !fails);
        let moved = done.filter_map(|(step, _)| match step {
            Step::Rename(id, _) | Step::Move(id, _) => self.disk.iter().find(|it| it.id == *id),
            _ => None,
        });
        moved.map(|lump| (lump.id, lump.contents.clone())).chain(self.displaced_on_disk()).collect()
    }

    fn base(&self) -> Base {
        let (mut data, mut directory) = (Vec::new(), Vec::new());
        let number = |value: usize| u32::try_from(value).unwrap().to_le_bytes();
        for Lump { name, contents, .. } in &self.disk {
            directory.extend([number(12 + data.len()), number(contents.len())].concat());
            directory.extend(format!("{name:\0<8}").bytes());
            data.extend(contents.bytes());
        }
        let header = [*b"PWAD", number(self.disk.len()), number(12 + data.len())].concat();
        let bytes = Source::from_bytes([header, data, directory].concat());
        Base::opened(Opener::new().open_source(bytes, "a.wad").unwrap(), Lenders::default())
    }
}

/// Gives the lump that lost its contents, if the step can be done.
fn apply(step: &Step, lumps: &mut Vec<Lump>) -> Option<Option<usize>> {
    let find = |lumps: &[Lump], id: usize| lumps.iter().position(|lump| lump.id == id);
    let live = |lumps: &[Lump], name: &str| lumps.iter().rposition(|lump| lump.name == name);
    let fill = |lump: &mut Lump, contents: &str| {
        lump.contents = contents.into();
        Some(Some(lump.id))
    };
    match *step {
        Step::Add(ref new) => match live(lumps, new.name) {
            Some(at) => return fill(&mut lumps[at], &new.contents),
            None => lumps.push(new.clone()),
        },
        Step::Replace(id, ref contents) => {
            return find(lumps, id).and_then(|at| fill(&mut lumps[at], contents));
        }
        Step::Rename(id, name) => {
            let at = find(lumps, id).filter(|&at| live(lumps, name).is_none_or(|it| it == at))?;
            lumps[at].name = name;
        }
        Step::Remove(id) => return Some(find(lumps, id).map(|at| lumps.remove(at).id)),
        Step::Move(id, before) => {
            let from = find(lumps, id)?;
            let gap = before.map_or(Some(lumps.len()), |before| find(lumps, before))?;
            let lump = lumps.remove(from);
            lumps.insert(gap - usize::from(gap > from), lump);
        }
    }
    Some(None)
}

fn stage(model: &mut Model, workspace: &mut Workspace, random: &mut Rng) {
    let (lumps, new) = (model.play().lumps, model.lump(NAMES[random.usize(..NAMES.len())]));
    let (at, to) = (random.usize(..lumps.len().max(1)), random.usize(..lumps.len().max(1)));
    let (targets, contents) = (workspace.targets(&[at]), Source::from_bytes(new.contents.clone()));
    let (step, edit) = match (targets, random.u8(..5)) {
        (Err(_), _) | (_, 0) => {
            (Step::Add(new.clone()), Edit::Add(vec![(new.name.into(), contents)]))
        }
        (Ok(mut it), 1) => {
            (Step::Replace(lumps[at].id, new.contents), Edit::Replace(it.remove(0), contents))
        }
        (Ok(mut it), 2) => {
            (Step::Rename(lumps[at].id, new.name), Edit::Rename(it.remove(0), new.name.into()))
        }
        (Ok(it), 3) => (Step::Remove(lumps[at].id), Edit::Remove(it)),
        _ => {
            let before = lumps.get(to + usize::from(to >= at)).map(|lump| lump.id);
            (Step::Move(lumps[at].id, before), workspace.moving(&[at], to).unwrap())
        }
    };
    let stays = matches!(step, Step::Move(..)) && at == to;
    let is_possible = apply(&step, &mut lumps.clone()).is_some() && !stays;
    assert_eq!(workspace.stage(edit).is_ok(), is_possible, "{step:?} in {model:#?}");
    if is_possible {
        if let (Some(Step::Move(last, _)), Step::Move(id, _)) = (model.steps.last(), &step)
            && last == id
            && model.play().fails.last() == Some(&false)
        {
            model.steps.pop();
        }
        model.steps.push(step);
    }
}

/// Another program changes a lump, or deletes or adds one whose name is not repeated.
fn rewrite(model: &mut Model, workspace: &mut Workspace, random: &mut Rng) {
    let (seen, new) = (model.seen(), model.lump(NAMES[random.usize(..NAMES.len())]));
    let alike: Vec<usize> =
        (0..model.disk.len()).filter(|&at| model.disk[at].name == new.name).collect();
    match alike[..] {
        [] => model.disk.insert(random.usize(..=model.disk.len()), new),
        [at] if random.bool() => drop(model.disk.remove(at)),
        _ => model.disk[alike[random.usize(..alike.len())]].contents = new.contents,
    }
    workspace.rebase(model.base()).unwrap();
    let changed =
        model.displaced_on_disk().into_iter().filter(|(id, now)| seen.get(id) != Some(now));
    model.clashes.extend(changed.map(|(id, _)| id));
}

fn settle(model: &mut Model, workspace: &mut Workspace, keeps_mine: bool) {
    workspace.settle_all(keeps_mine).unwrap();
    if keeps_mine {
        return model.clashes.clear();
    }
    let mut displaced = model.play().displaced.into_iter();
    model
        .steps
        .retain(|_| displaced.next().flatten().is_none_or(|id| !model.clashes.contains(&id)));
}

fn contents_of(archive: &Archive) -> Vec<(String, Vec<u8>)> {
    let entries = archive.entries().iter().enumerate();
    entries.map(|(at, entry)| (entry.name().to_string(), archive.read(at).unwrap())).collect()
}

#[test]
fn any_order_of_stage_undo_and_reapply_gives_what_the_list_says() {
    let (mut clashes, mut problems) = (0, 0);
    for seed in 0..300 {
        let (mut random, mut model) = (Rng::with_seed(seed), Model::default());
        model.disk = ["A", "B", "A", "C", "A", "D"].map(|name| model.lump(name)).into();
        let mut workspace = Workspace::new(model.base(), Job::new().threads(1));
        for _ in 0..25 {
            match random.u8(..10) {
                0 | 1 if !model.steps.is_empty() => {
                    let position = random.usize(..model.steps.len());
                    model.steps.remove(position);
                    workspace.undo(position).unwrap();
                }
                2 | 3 => rewrite(&mut model, &mut workspace, &mut random),
                4 => settle(&mut model, &mut workspace, random.bool()),
                _ => stage(&mut model, &mut workspace, &mut random),
            }
            let displaced = model.displaced_on_disk();
            model.clashes.retain(|id| displaced.contains_key(id));

            let (expected, review) = (model.play(), workspace.review(&Place::default()));
            let lumps = expected.lumps.into_iter().map(|it| (it.name.into(), it.contents.into()));
            let fails: Vec<bool> = review.changes.iter().map(|it| it.problem.is_some()).collect();
            let clashing = review.clashes.iter().map(|clash| model.disk[clash.theirs].id).collect();
            let lumps: Vec<(String, Vec<u8>)> = lumps.collect();
            assert_eq!(contents_of(&workspace.view().archive), lumps, "seed {seed}: {model:#?}");
            assert_eq!(contents_of(workspace.plan().unwrap().preview()), lumps, "seed {seed}");
            assert_eq!(
                (&fails, &clashing),
                (&expected.fails, &model.clashes),
                "seed {seed}: {model:#?}"
            );
            let is_settled = !fails.contains(&true) && model.clashes.is_empty();
            assert_eq!(review.require_settled().is_ok(), is_settled, "seed {seed}");
            clashes += model.clashes.len();
            problems += usize::from(fails.contains(&true));
        }
    }
    assert!(clashes > 100 && problems > 100, "{clashes} clashes and {problems} problems");
}
