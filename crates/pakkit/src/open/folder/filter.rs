//! Which of a folder's files are left out.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::manifest;
use crate::archive::Format;
use crate::archive::source::read_text;
use crate::base::platform::{RealPath, folder_of};
use crate::base::{AtPath, Result, platform, temporary};
use crate::open::FolderOptions;

pub(crate) const IGNORE_FILE: &str = ".pakignore";

pub(super) struct Filter {
    is_verbatim: bool,
    /// The pack being written and its parts, by their real paths.
    outputs: Vec<PathBuf>,
    patterns: Patterns,
}

impl Filter {
    pub fn new(root: &Path, options: &FolderOptions) -> Result<Self> {
        let ignore_file = root.join(IGNORE_FILE);
        let has_ignore_file = !options.is_verbatim && ignore_file.is_file();
        let text =
            has_ignore_file.then(|| read_text(&ignore_file)).transpose()?.unwrap_or_default();
        let patterns = Patterns::new(text.lines(), &options.excludes)
            .at_path(if has_ignore_file { &ignore_file } else { root })?;
        let outputs = options.output.as_deref().map(files_of_pack).unwrap_or_default();
        Ok(Self { is_verbatim: options.is_verbatim, outputs, patterns })
    }

    /// Whether an item is left out. `name` is its path below the root, with `/` between folders.
    pub fn excludes(&self, name: &[u8], file_name: &OsStr, path: &Path, is_folder: bool) -> bool {
        let is_ours = || {
            name == manifest::FILE_NAME.as_bytes()
                || name == IGNORE_FILE.as_bytes()
                || temporary::is_temporary(file_name.as_encoded_bytes())
        };
        (!self.is_verbatim && is_ours())
            || (self.outputs.iter().any(|output| output.file_name() == Some(file_name))
                && self.is_output(path))
            || self.patterns.matches(name, is_folder)
    }

    pub fn is_output(&self, path: &Path) -> bool {
        path.real_path().is_ok_and(|real| self.outputs.contains(&real))
    }

    /// Whether a pattern covers this file or a folder above it.
    pub fn excludes_path(&self, name: &str) -> bool {
        let mut folders = name.match_indices('/').map(|(slash, _)| &name.as_bytes()[..slash]);
        self.patterns.matches(name.as_bytes(), false)
            || folders.any(|folder| self.patterns.matches(folder, true))
    }
}

fn files_of_pack(pack: &Path) -> Vec<PathBuf> {
    let parts = Format::for_path(pack).map(|format| format.parts_of(pack)).unwrap_or_default();
    let parts = parts.iter().map(|name| folder_of(pack).join(platform::os_string(name.as_bytes())));
    parts.chain([pack.into()]).filter_map(|path| path.real_path().ok()).collect()
}

#[cfg(feature = "tools")]
struct Patterns(ignore::gitignore::Gitignore);

#[cfg(feature = "tools")]
impl Patterns {
    fn new<'a>(lines: impl Iterator<Item = &'a str>, more: &'a [String]) -> Result<Self> {
        let bad = |error: ignore::Error| {
            crate::base::Error::refused(error.to_string()).advise("mend the pattern")
        };
        let mut builder = ignore::gitignore::GitignoreBuilder::new(".");
        builder.case_insensitive(true).map_err(bad)?.allow_unclosed_class(true);
        for line in lines.chain(more.iter().map(String::as_str)) {
            builder.add_line(None, &with_forward_slashes(without_padding(line))).map_err(bad)?;
        }
        builder.build().map(Self).map_err(bad)
    }

    fn matches(&self, name: &[u8], is_folder: bool) -> bool {
        !self.0.is_empty() && self.0.matched(platform::os_string(name), is_folder).is_ignore()
    }
}

/// Git would keep a closing tab, and the line would then match nothing.
#[cfg(feature = "tools")]
fn without_padding(line: &str) -> &str {
    if line.ends_with("\\ ") { line.trim_start() } else { line.trim() }
}

/// Windows users write `maps\src`. A backslash stays an escape only before `#`, `!`, `[` or a space.
#[cfg(feature = "tools")]
fn with_forward_slashes(pattern: &str) -> String {
    let is_separator = |at: usize| !pattern[at + 1..].starts_with(['#', '!', '[', ']', ' ']);
    let pattern: String = pattern
        .char_indices()
        .map(|(at, c)| if c == '\\' && is_separator(at) { '/' } else { c })
        .collect();
    pattern
        .strip_prefix("./")
        .map_or_else(|| pattern.clone(), |below_root| format!("/{below_root}"))
}

#[cfg(not(feature = "tools"))]
struct Patterns;

#[cfg(not(feature = "tools"))]
impl Patterns {
    fn new<'a>(mut lines: impl Iterator<Item = &'a str>, _: &[String]) -> Result<Self> {
        let needs_tools = || {
            crate::base::Error::unsupported("this build cannot obey patterns")
                .advise("turn on pakkit's `tools` feature")
        };
        lines.next().map_or(Ok(Self), |_| Err(needs_tools()))
    }

    fn matches(&self, _: &[u8], _: bool) -> bool {
        false
    }
}
