//! A whole game as one archive.

use crate::archive::Archive;
use crate::game::loaded::Game;

impl Game {
    /// The winning copy of every file, as one archive to list, search, extract or convert.
    ///
    /// Where the engine has no defined winner, one copy is taken and a warning names it.
    pub fn merged(&self) -> Archive {
        let (stack, files, mut warnings) = (&self.stack, self.stack.files(), self.warnings());
        for copies in files.iter().filter(|copies| copies.len() > 1) {
            let doubt = if stack.accumulates(copies) {
                "the game applies every copy"
            } else if !stack.tied(copies).is_empty() {
                "the engine has no defined winner"
            } else {
                continue;
            };
            let (name, source) = (&stack.entry(copies[0]).name, stack.source(copies[0]));
            warnings.push(format!("{name}: {doubt}, and only the one from {source} is here"));
        }
        let mut index = Archive::gather(self.label(), self.opener.limits, Vec::new());
        (index.problems, index.warnings) = (stack.problems.clone(), warnings);
        (self.rules().namespace.merge)(stack, &files, index)
    }
}
