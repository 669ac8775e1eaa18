//! An archive's flat list of entries as folders and files, numbered like inodes.

use std::collections::HashMap;

use pakkit::{Archive, Extraction};

/// The root is node 0.
pub struct Tree {
    nodes: Vec<Node>,
    pub file_count: usize,
}

pub struct Node {
    pub name: Box<str>,
    pub parent: usize,
    pub content: Content,
}

pub enum Content {
    /// The nodes in it, sorted by name.
    Folder(Vec<usize>),
    /// The entry's position in the archive.
    File(usize),
}

impl Tree {
    /// Names are made safe and unique as for an extraction. Of a repeated name, the copy that a
    /// reader of the format finds keeps it, since that is the one that a program should open.
    pub fn of(archive: &Archive) -> pakkit::Result<Self> {
        let entries = archive.entries();
        let (mut order, hidden): (Vec<_>, Vec<_>) = (0..entries.len())
            .partition(|&index| archive.find(entries[index].path().as_bytes()) == Some(index));
        order.extend(hidden);
        let extraction = Extraction::of(archive, &order)?;
        let mut files: Vec<_> = extraction.files().collect();
        // Step by step, so that each folder gets its children in the order of their names.
        files.sort_unstable_by(|(_, a), (_, b)| a.split('/').cmp(b.split('/')));

        let root = Node { name: "".into(), parent: 0, content: Content::Folder(Vec::new()) };
        let mut tree = Self { nodes: vec![root], file_count: files.len() };
        let mut folders = HashMap::new();
        for (index, path) in files {
            let (mut parent, mut start) = (0, 0);
            for (slash, _) in path.match_indices('/') {
                let add = || tree.add(parent, &path[start..slash], Content::Folder(Vec::new()));
                (parent, start) = (*folders.entry(&path[..slash]).or_insert_with(add), slash + 1);
            }
            tree.add(parent, &path[start..], Content::File(index));
        }
        Ok(tree)
    }

    fn add(&mut self, parent: usize, name: &str, content: Content) -> usize {
        let number = self.nodes.len();
        self.nodes.push(Node { name: name.into(), parent, content });
        if let Content::Folder(children) = &mut self.nodes[parent].content {
            children.push(number);
        }
        number
    }

    pub fn node(&self, number: usize) -> &Node {
        &self.nodes[number]
    }

    pub fn children(&self, folder: usize) -> &[usize] {
        match &self.nodes[folder].content {
            Content::Folder(children) => children,
            Content::File(_) => &[],
        }
    }

    pub fn child(&self, folder: usize, name: &str) -> Option<usize> {
        let children = self.children(folder);
        let found = children.binary_search_by_key(&name, |&child| &self.nodes[child].name);
        found.ok().map(|at| children[at])
    }
}
