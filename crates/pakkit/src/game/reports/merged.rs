//! A whole game as one archive.

use crate::archive::{Archive, Index};
use crate::game::loaded::Game;
use crate::game::search::CopyId;

impl Game {
    /// The winning copy of every file, as one archive to list, search, extract or convert.
    ///
    /// Where the engine has no defined winner, one copy is taken and a warning names it.
    pub fn merged(&self) -> Archive {
        let (namespace, files) = (&self.rules().namespace, self.stack.files());
        let index = self.index_for(&files, (namespace.merge_keeps_every_copy)(&self.stack));
        (namespace.merge)(&self.stack, &files, index)
    }

    /// Like [`merged`](Self::merged), with each patch applied and then left out, so that the
    /// archive can take the place of the whole game.
    pub fn flattened(&self) -> Archive {
        let Some(patching) = &self.rules().patching else { return self.merged() };
        let files = self.stack.files();
        let index = self.index_for(&files, true);
        (patching.flatten)(&self.stack, files, index)
    }

    /// An empty index that says what the archive will lack.
    fn index_for(&self, files: &[Vec<CopyId>], keeps_every_copy: bool) -> Index {
        let (stack, mut warnings) = (&self.stack, self.warnings());
        for copies in files.iter().filter(|copies| copies.len() > 1) {
            let doubt = match stack.accumulates(copies) {
                true if !keeps_every_copy => "the game applies every copy",
                false if !stack.tied(copies).is_empty() => "the engine has no defined winner",
                _ => continue,
            };
            let (name, source) = (&stack.entry(copies[0]).name, stack.source(copies[0]));
            warnings.push(format!("{name}: {doubt}, and only the one from {source} is here"));
        }
        let mut index = Archive::gather(self.label(), self.opener.limits, Vec::new());
        (index.problems, index.warnings) = (stack.problems.clone(), warnings);
        index
    }
}
