//! A list of paths as the tree of folders that some formats store.

use foldhash::HashMap;

use crate::archive::writer::{Outline, Review};
use crate::archive::{Entry, Kind};
use crate::base::Name;

/// Each folder comes before its members, which keep the order of their first mention.
pub(super) struct Tree<'a> {
    /// The first is the root.
    pub nodes: Vec<Node<'a>>,
}

/// Of a folder's members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    AsMentioned,
    FilesFirst,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    /// A folder's ends with a slash.
    pub path: &'a [u8],
    /// The last name in the path.
    pub step: &'a [u8],
    pub is_folder: bool,
    /// Its record and that record's position. A folder may have none.
    pub record: Option<(usize, &'a Entry)>,
    pub parent: usize,
    /// The position after its last descendant.
    pub end: usize,
}

impl<'a> Tree<'a> {
    pub fn of(records: impl Iterator<Item = &'a Entry>) -> Self {
        let root = Node { path: b"", step: b"", is_folder: true, record: None, parent: 0, end: 0 };
        let (mut nodes, mut folders) = (vec![root], HashMap::default());
        for (position, entry) in records.enumerate() {
            let (name, mut parent, mut start) = (entry.name.as_bytes(), 0, 0);
            for slash in (0..name.len()).filter(|&at| name[at] == b'/') {
                let (path, step) = (&name[..=slash], &name[start..slash]);
                parent = *folders.entry((parent, step)).or_insert_with(|| {
                    nodes.push(Node { path, step, parent, ..root });
                    nodes.len() - 1
                });
                start = slash + 1;
            }
            let (record, step) = (Some((position, entry)), &name[start..]);
            match entry.kind {
                Kind::Folder => nodes[parent].record = nodes[parent].record.or(record),
                _ => {
                    nodes.push(Node { path: name, step, is_folder: false, record, parent, end: 0 })
                }
            }
        }
        Self::in_order(&nodes, Order::AsMentioned)
    }

    /// In `nodes`, a folder comes somewhere before its members.
    fn in_order(nodes: &[Node<'a>], order: Order) -> Self {
        let leads = |node: &Node| order == Order::FilesFirst && !node.is_folder;
        let (mut sizes, mut leaders) = (vec![1; nodes.len()], vec![0; nodes.len()]);
        for (at, node) in nodes.iter().enumerate().skip(1).rev() {
            sizes[node.parent] += sizes[at];
            leaders[node.parent] += usize::from(leads(node));
        }
        let mut ordered = vec![Node { end: nodes.len(), ..nodes[0] }; nodes.len()];
        // Each node's new position, and those of its next member that does not lead and that does.
        let mut places = vec![(0, [1 + leaders[0], 1]); nodes.len()];
        for (at, node) in nodes.iter().enumerate().skip(1) {
            let (parent, next) = &mut places[node.parent];
            let (parent, place) = (*parent, next[usize::from(leads(node))]);
            next[usize::from(leads(node))] += sizes[at];
            places[at] = (place, [place + 1 + leaders[at], place + 1]);
            ordered[place] = Node { parent, end: place + sizes[at], ..*node };
        }
        Self { nodes: ordered }
    }

    /// Whether no file comes after a folder beside it.
    pub fn has_files_first(&self) -> bool {
        let is_in_order = |at| self.members(at).is_sorted_by_key(|at| self.nodes[at].is_folder);
        (0..self.nodes.len()).all(is_in_order)
    }

    /// The positions of a folder's own members.
    pub fn members(&self, folder: usize) -> impl Iterator<Item = usize> + Clone {
        let inside = move |at: usize| (at < self.nodes[folder].end).then_some(at);
        std::iter::successors(inside(folder + 1), move |&at| inside(self.nodes[at].end))
    }
}

/// Brings an outline into the order of its tree, for a format that ignores letter case. New paths
/// get forward slashes, and the spelling of the folders that exist.
pub(super) fn arrange(outline: &mut Outline, order: Order, review: &mut Review) {
    respell(&mut outline.entries);
    let tree = Tree::in_order(&Tree::of(outline.entries.iter()).nodes, order);
    check_names(&tree, review);
    let order = tree.nodes[1..].iter().filter_map(|node| Some(node.record?.0));
    let order: Vec<usize> = order.collect();
    let files = order.iter().filter(|&&at| outline.entries[at].kind != Kind::Folder);
    if !files.is_sorted() && outline.original.is_none() && !outline.is_from_folder {
        review.warning(None, "the order changes, since a folder's members are stored together");
    }
    let mut entries: Vec<Option<Entry>> = outline.entries.drain(..).map(Some).collect();
    outline.entries.extend(order.into_iter().filter_map(|at| entries[at].take()));
}

fn respell(entries: &mut [Entry]) {
    let mut folders: HashMap<(usize, Vec<u8>), (usize, Vec<u8>)> = HashMap::default();
    let (old, new): (Vec<_>, Vec<_>) = entries.iter_mut().partition(|entry| entry.established);
    for entry in old.into_iter().chain(new) {
        let is_new = !entry.established;
        let is_slash = |byte: &u8| *byte == b'/' || (is_new && *byte == b'\\');
        let mut steps: Vec<&[u8]> = entry.name.as_bytes().split(is_slash).collect();
        if entry.kind == Kind::Folder && steps.last().is_some_and(|last| !last.is_empty()) {
            steps.push(b"");
        }
        let (last, mut name, mut parent) = (steps.pop().unwrap_or_default(), Vec::new(), 0);
        for step in steps {
            let number = folders.len() + 1;
            let known = folders.entry((parent, step.to_ascii_lowercase()));
            let (number, spelling) = known.or_insert_with(|| (number, step.into()));
            name.extend([if is_new { &spelling[..] } else { step }, b"/"].concat());
            parent = *number;
        }
        entry.name = Name::joined(&[&name, last]);
    }
}

fn check_names(tree: &Tree, review: &mut Review) {
    let mut taken = HashMap::default();
    let is_new = |at: usize| {
        let inside = &tree.nodes[at..tree.nodes[at].end];
        inside.iter().find_map(|node| node.record).is_some_and(|(_, entry)| !entry.established)
    };
    for (at, node) in tree.nodes.iter().enumerate().skip(1) {
        let rival = taken.insert((node.parent, node.step.to_ascii_lowercase()), at);
        let fault = match rival {
            _ if matches!(node.step, b"" | b"..") && is_new(at) => {
                "a path cannot have an empty name or .. in it; rename it".into()
            }
            Some(rival) if is_new(at) || is_new(rival) => format!(
                "the format cannot tell this from {}; rename one of them",
                Name::from(tree.nodes[rival].path)
            ),
            _ => continue,
        };
        review.violation(&Name::from(node.path), fault);
    }
}
