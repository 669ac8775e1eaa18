//! Following references from some maps to the end. Each file is read once, so a loop ends.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::archive::Buffers;
use crate::base::{Error, ErrorKind, Job, Name, Result, parallel};
use crate::decoders::MAX_FILE_SIZE;
use crate::game::references::{Class, Files, Reference, Scan, Scanned, Subject, Target};
use crate::game::search::CopyId;

/// A map's model's textures are two steps away. Each row repeats its chain, so the depth is bounded.
const DEEPEST: usize = 16;

/// The files that were read, each with what it refers to.
pub(super) struct Graph {
    pub scans: HashMap<CopyId, Scanned>,
    /// In the order of reading.
    pub failures: Vec<(CopyId, Error)>,
}

/// A file, reached by its strongest and then its shortest chain.
pub(super) struct Row {
    /// Its class is the weakest in the chain, and `through` is the whole chain.
    pub reference: Reference,
    pub is_chosen: bool,
}

impl Graph {
    pub fn read(files: &Files, chosen: &[CopyId], job: &Job) -> Result<Self> {
        let mut graph = Self { scans: HashMap::default(), failures: Vec::new() };
        let (mut wave, mut seen) =
            (chosen.to_vec(), chosen.iter().copied().collect::<HashSet<_>>());
        let size = |copy: &CopyId| files.stack.entry(*copy).size;
        let progress = job.start(chosen.iter().map(size).fold(0, u64::saturating_add));
        for depth in 0..DEEPEST {
            let scans = parallel::map(progress.threads, &wave, |buffers, copy| {
                progress.advance(size(copy)).map(|()| scan(files, *copy, depth == 0, buffers))
            });
            for (copy, scan) in std::mem::take(&mut wave).into_iter().zip(scans) {
                let (scanned, outcome) = scan?;
                let next = scanned.references.iter().filter_map(|it| to_follow(files, it));
                wave.extend(next.filter(|copy| seen.insert(*copy)));
                graph.failures.extend(outcome.err().map(|error| (copy, error)));
                graph.scans.insert(copy, scanned);
            }
        }
        let too_deep =
            Error::new(ErrorKind::Limit, format!("it is {DEEPEST} references away from a map"));
        graph.failures.extend(wave.into_iter().map(|copy| (copy, too_deep.clone())));
        Ok(graph)
    }

    pub fn rows(&self, files: &Files, chosen: &[CopyId]) -> Vec<Row> {
        let root =
            |copy: &CopyId| Reference::new(files.name(*copy), Class::Needed, Target::File(*copy));
        let mut queues: [VecDeque<Reference>; 4] = Default::default();
        queues[0].extend(chosen.iter().map(root));
        let mut rows: Vec<Row> = Vec::new();
        let mut positions: HashMap<(Target, Name), usize> = HashMap::default();
        while let Some(reference) = queues.iter_mut().find_map(VecDeque::pop_front) {
            let key = match reference.target {
                Target::File(_) => Name::default(),
                _ => reference.path.as_bytes().to_ascii_lowercase().into(),
            };
            let position = *positions.entry((reference.target, key)).or_insert(rows.len());
            if let Some(row) = rows.get_mut(position) {
                // A file that is asked for by its own name too has to keep that.
                row.reference.miscased.take_if(|asked| reference.miscased.as_ref() != Some(asked));
                continue;
            }
            if let Target::File(copy) = reference.target
                && let Some(scanned) = self.scans.get(&copy)
            {
                for next in &scanned.references {
                    let class = next.class.max(reference.class);
                    let through = [
                        &reference.through[..],
                        std::slice::from_ref(&reference.path),
                        &next.through,
                    ];
                    queues[class as usize].push_back(Reference {
                        class,
                        through: through.concat(),
                        ..next.clone()
                    });
                }
            }
            rows.push(Row { is_chosen: position < chosen.len(), reference });
        }
        rows
    }
}

fn to_follow(files: &Files, reference: &Reference) -> Option<CopyId> {
    let Target::File(copy) = reference.target else { return None };
    let subject = (files.conventions.subject)(files.stack, copy)?;
    (subject != Subject::Other && reference.class != Class::SourceOnly).then_some(copy)
}

fn scan(
    files: &Files,
    copy: CopyId,
    is_chosen: bool,
    buffers: &mut Buffers,
) -> (Scanned, Result<()>) {
    let home = files.stack.followed(copy);
    let (archive, entry) = (&files.stack.layers[home.layer].archive, files.stack.entry(home));
    let (mut pieces, mut whole) = (Vec::new(), None);
    // Maps are most of the work, so one that comes in one piece is read where it lies.
    let read = match entry.size <= MAX_FILE_SIZE {
        true => archive.stream(entry, buffers, |bytes| {
            match bytes.len() as u64 == entry.size {
                true => whole = Some(Scan::run(files, copy, bytes, is_chosen)),
                false => pieces.extend_from_slice(bytes),
            }
            Ok(())
        }),
        false => Err(Error::new(ErrorKind::Limit, format!("it has over {MAX_FILE_SIZE} bytes"))),
    };
    let (scanned, outcome) = match read {
        Ok(_) => whole.unwrap_or_else(|| Scan::run(files, copy, &pieces, is_chosen)),
        Err(error) => (Scanned::default(), Err(error)),
    };
    (scanned, outcome.map_err(|error| archive.blame(entry, error)))
}
