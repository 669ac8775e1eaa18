//! Which of two sources of equal priority the retail game is sure to load later.
//!
//! Its sort is unstable, so it may take them in any order, loading before each all that this one
//! needs. Answers are worked out when asked for, since a table of them grows as a square.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use crate::game::search::{Precedence, Tie};

/// A walk that puts each source after all that it needs.
#[derive(Default)]
pub(super) struct Walk {
    pub order: Vec<usize>,
    /// The links that close a cycle.
    pub cycles: Vec<(usize, usize)>,
    /// For each source, the part of `order` that was added on its account. It is itself at the end.
    spans: HashMap<usize, Range<usize>>,
}

impl Walk {
    pub fn visit(&mut self, root: usize, needs: &[Vec<usize>]) {
        const UNDER_WAY: usize = usize::MAX;
        let (mut path, mut next) = (Vec::new(), Some(root));
        loop {
            match next.map(|next| (next, self.spans.get(&next))) {
                Some((next, None)) => {
                    self.spans.insert(next, self.order.len()..UNDER_WAY);
                    path.push((next, needs[next].iter()));
                }
                Some((next, Some(span))) if span.end == UNDER_WAY => {
                    self.cycles.extend(path.last().map(|(at, _)| (*at, next)));
                }
                Some(_) => {}
                None => {
                    let Some((done, _)) = path.pop() else { return };
                    self.spans.entry(done).and_modify(|span| span.end = self.order.len());
                    self.order.push(done);
                }
            }
            next = path.last_mut().and_then(|(_, rest)| rest.next().copied());
        }
    }

    fn turn(&self, source: usize) -> Option<usize> {
        self.spans.get(&source).map(|span| span.end)
    }
}

/// The links between sources that are loaded at the same priority.
struct Dependencies {
    needs: Vec<Vec<usize>>,
    needed_by: Vec<Vec<usize>>,
    /// Whether that priority is its own. If not, it is loaded early since another needs it.
    is_root: Vec<bool>,
    /// Made from the top, so that a chain is one span.
    overview: Walk,
    walks: Vec<OnceLock<Walk>>,
}

pub(super) fn ties(
    mut needs: Vec<Vec<usize>>,
    classes: &[usize],
    is_root: Vec<bool>,
    order: &[usize],
) -> Vec<Option<Tie>> {
    let mut needed_by = vec![Vec::new(); needs.len()];
    for (source, own) in needs.iter_mut().enumerate() {
        own.retain(|other| classes[*other] == classes[source]);
        own.iter().for_each(|other| needed_by[*other].push(source));
    }
    let mut overview = Walk::default();
    order.iter().rev().for_each(|source| overview.visit(*source, &needs));
    let walks = needs.iter().map(|_| OnceLock::new()).collect();
    let shared = Arc::new(Dependencies { needs, needed_by, is_root, overview, walks });
    let tie = |(member, class): (usize, &usize)| {
        let is_free = shared.is_root[member] && shared.needs[member].is_empty();
        let precedence = (!is_free).then(|| shared.clone() as Arc<dyn Precedence>);
        Some(Tie { class: *class, member, precedence })
    };
    classes.iter().enumerate().map(tie).collect()
}

impl Dependencies {
    /// Whether `late` needs `early`, directly or through others.
    fn leads(&self, late: usize, early: usize) -> bool {
        let goal = self.overview.spans[&early].end;
        let (mut pending, mut seen) = (vec![late], HashSet::default());
        while let Some(source) = pending.pop() {
            let span = &self.overview.spans[&source];
            if (span.start..=span.end).contains(&goal) {
                return true;
            }
            if span.end > goal {
                pending.extend(self.needs[source].iter().filter(|next| seen.insert(**next)));
            }
        }
        false
    }

    /// Whether each source that may be the one to bring `late` in brings `early` first.
    fn is_always_brought_first(&self, late: usize, early: usize) -> bool {
        let (mut pending, mut seen) = (vec![late], HashSet::default());
        while let Some(source) = pending.pop() {
            if !self.is_root[source] {
                pending.extend(self.needed_by[source].iter().filter(|next| seen.insert(**next)));
                continue;
            }
            let walk = self.walks[source].get_or_init(|| {
                let mut walk = Walk::default();
                walk.visit(source, &self.needs);
                walk
            });
            if walk.turn(early).is_none_or(|turn| Some(turn) > walk.turn(late)) {
                return false;
            }
        }
        true
    }
}

impl Precedence for Dependencies {
    fn surely_follows(&self, late: usize, early: usize) -> bool {
        (!self.needed_by[early].is_empty() && self.leads(late, early))
            || (!self.is_root[late] && self.is_always_brought_first(late, early))
    }
}
