//! Reading one map or model for what it refers to.

use foldhash::HashSet;

use super::files::Found;
use super::{Class, Files, Standing};
use crate::base::{Name, Result};
use crate::game::search::{CopyId, Finding, Rule};

pub(crate) struct Scan<'a> {
    pub files: &'a Files<'a>,
    pub copy: CopyId,
    pub path: &'a [u8],
    pub bytes: &'a [u8],
    /// It was asked for, and not reached from another file.
    pub is_chosen: bool,
    through: Vec<Name>,
    /// No reference is stronger than the file that it is made through.
    strongest: Class,
    seen: HashSet<(Target, Name, Class)>,
    scanned: Scanned,
}

/// What a scan found.
#[derive(Default)]
pub(crate) struct Scanned {
    pub references: Vec<Reference>,
    pub findings: Vec<Finding>,
    /// What was not followed, and other doubts that are no faults.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Reference {
    /// Of the file that the engine would open, or else as the engine asks for it.
    pub path: Name,
    pub class: Class,
    pub target: Target,
    /// What lies between the scanned file and this one, such as a shader's script.
    pub through: Vec<Name>,
    /// The spelling that is asked for, if Linux would not find the file under that.
    pub miscased: Option<Name>,
    /// Without it, the file's bytes are compared with the stock's.
    pub standing: Option<Standing>,
    /// What lint calls its absence.
    pub rule: Rule,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    File(CopyId),
    /// A part of that file, such as an entry in its table of textures.
    Within(CopyId),
    Absent,
}

impl Reference {
    pub fn new(path: Name, class: Class, target: Target) -> Self {
        let (through, miscased, standing) = Default::default();
        Self { path, class, target, through, miscased, standing, rule: Rule::MISSING_FILE }
    }

    /// The name under which the engine finds it on every system.
    pub fn spelling(&self) -> &Name {
        self.miscased.as_ref().unwrap_or(&self.path)
    }
}

impl<'a> Scan<'a> {
    /// What was found before any error is kept.
    pub fn run(
        files: &Files,
        copy: CopyId,
        bytes: &[u8],
        is_chosen: bool,
    ) -> (Scanned, Result<()>) {
        let (path, (through, seen, scanned)) =
            (&*files.stack.request_for(copy), Default::default());
        let strongest = Class::Needed;
        let mut scan =
            Scan { files, copy, path, bytes, is_chosen, through, strongest, seen, scanned };
        let outcome = (files.conventions.scan)(&mut scan);
        (scan.scanned, outcome)
    }

    pub fn need(&mut self, path: &[u8]) -> Option<CopyId> {
        self.refer(Class::Needed, path, &[path])
    }

    /// Refers to the first of `paths` that is there. If none is, it is listed as `asked`.
    pub fn refer(
        &mut self,
        class: Class,
        asked: &[u8],
        paths: &[impl AsRef<[u8]>],
    ) -> Option<CopyId> {
        let Some(found) = self.files.first_of(paths) else {
            let in_stock =
                paths.iter().map(AsRef::as_ref).find(|path| self.files.is_in_stock(path));
            let path = self.files.stack.profile.as_request(in_stock.unwrap_or(asked))[..].into();
            let standing = Some(if in_stock.is_some() { Standing::Stock } else { Standing::Own });
            self.add(Reference { standing, ..Reference::new(path, class, Target::Absent) });
            return None;
        };
        Some(self.add_found(class, found))
    }

    /// Refers to the first of `paths` that is there, and to nothing if none is.
    pub fn if_there(&mut self, paths: &[impl AsRef<[u8]>]) -> Option<CopyId> {
        self.files.first_of(paths).map(|found| self.add_found(Class::Optional, found))
    }

    pub fn refer_to(&mut self, class: Class, copy: CopyId) {
        self.add_found(class, Found { copy, miscased: None });
    }

    fn add_found(&mut self, class: Class, Found { copy, miscased }: Found) -> CopyId {
        let reference = Reference::new(self.files.name(copy), class, Target::File(copy));
        self.add(Reference { miscased, ..reference });
        copy
    }

    pub fn add(&mut self, mut reference: Reference) {
        reference.class = reference.class.max(self.strongest);
        if !self.seen.insert((reference.target, reference.spelling().clone(), reference.class)) {
            return;
        }
        if let Some(asked) =
            reference.miscased.as_ref().filter(|_| reference.class != Class::SourceOnly)
        {
            let message = format!(
                "it asks for {asked}, but the file is named {}, so a Linux server may not find \
                 it; rename the file",
                reference.path
            );
            self.report(Rule::REFERENCE_CASE, message);
        }
        self.scanned.references.push(Reference { through: self.through.clone(), ..reference });
    }

    /// Has lint report the absence of what `work` refers to under `rule`.
    pub fn under<T>(&mut self, rule: Rule, work: impl FnOnce(&mut Self) -> T) -> T {
        let (first, outcome) = (self.scanned.references.len(), work(self));
        self.scanned.references[first..].iter_mut().for_each(|reference| reference.rule = rule);
        outcome
    }

    /// Makes the references of `work` by way of `name`, and no stronger than `class`.
    pub fn through<T>(&mut self, name: Name, class: Class, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.strongest;
        self.strongest = outer.max(class);
        self.through.push(name);
        let outcome = work(self);
        self.through.pop();
        self.strongest = outer;
        outcome
    }

    /// Like [`through`](Self::through), with the text of a file.
    pub fn inside(
        &mut self,
        copy: Option<CopyId>,
        class: Class,
        work: impl FnOnce(&mut Self, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let Some(copy) = copy else { return Ok(()) };
        let (name, contents) = (self.files.name(copy), self.files.read_text(copy)?);
        let outcome = self.through(name.clone(), class, |scan| work(scan, &contents));
        outcome.map_err(|error| error.in_entry(&name))
    }

    /// Reports a fault of the scanned file.
    pub fn report(&mut self, rule: Rule, message: String) {
        let finding = rule.at(self.files.stack.source(self.copy), message);
        self.scanned.findings.push(finding.about(&self.path.into()));
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.scanned.notes.push(note.into());
    }
}
