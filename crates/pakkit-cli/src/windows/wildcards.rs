//! `*` and `?` in paths, which neither cmd nor PowerShell expands.
//!
//! Only arguments that the grammar takes as paths are expanded. A pattern for entries, such as
//! `*.wav`, must reach the command as typed, whatever files lie in the current folder.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatch;

/// The command line with the files that its wildcards match, or why there is none.
pub fn expand(
    line: Vec<OsString>,
    grammar: fn() -> clap::Command,
) -> Result<Vec<OsString>, String> {
    let mut expanded = Vec::new();
    for (position, word) in line.iter().enumerate() {
        let text = word.to_string_lossy();
        let (path, entry) = text.split_at(text.find("::").unwrap_or(text.len()));
        let is_pattern = Path::new(path).components().any(|step| pattern_in(step).is_some());
        let room = is_pattern.then(|| room_for_paths(&line, position, grammar())).flatten();
        let Some(room) = room else {
            expanded.push(word.clone());
            continue;
        };
        let matches = matching(Path::new(path));
        match matches.len() {
            0 => return Err(format!("{path}: no file matches; check the path")),
            count if count > room => {
                return Err(format!("{path}: this matches {count} files; name one of them"));
            }
            _ => expanded.extend(matches.into_iter().map(|found| {
                let mut address = found.into_os_string();
                address.push(entry);
                address
            })),
        }
    }
    Ok(expanded)
}

/// How many paths may stand at `position`, if a path belongs there at all. The parser is asked by
/// putting a marker there and seeing which argument gets it.
fn room_for_paths(line: &[OsString], position: usize, mut grammar: clap::Command) -> Option<usize> {
    const MARKER: &str = "\0";
    let mut marked = line.to_vec();
    marked[position] = MARKER.into();
    let parsed = grammar.try_get_matches_from_mut(marked).ok()?;
    let (name, values) = parsed.subcommand()?;
    let argument = grammar.find_subcommand(name)?.get_arguments().find(|argument| {
        let paths = values.try_get_many::<PathBuf>(argument.get_id().as_str());
        paths.into_iter().flatten().flatten().any(|path| path == Path::new(MARKER))
    })?;
    Some(argument.get_num_args()?.max_values())
}

/// The paths that match, sorted. As in cmd, case is ignored and brackets are ordinary characters.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::new()];
    for step in pattern.components() {
        let Some(pattern) = pattern_in(step) else {
            paths.iter_mut().for_each(|path| path.push(step));
            continue;
        };
        let matches_in = |folder: &PathBuf| {
            let items = folder.join(".").read_dir().into_iter().flatten().flatten();
            let names = items.map(|item| item.file_name());
            let names = names.filter(|name| pattern.matches(&name.to_string_lossy()));
            names.map(|name| folder.join(name)).collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(matches_in).collect();
    }
    paths.retain(|path| path.exists());
    paths.sort();
    paths
}

/// The `?` in a prefix such as `\\?\C:` is no wildcard.
fn pattern_in(step: Component) -> Option<WildMatch> {
    let Component::Normal(name) = step else { return None };
    match name.to_str().filter(|name| name.contains(['*', '?']))? {
        // Since DOS this has meant every file, with or without an extension.
        "*.*" => Some(WildMatch::new("*")),
        pattern => Some(WildMatch::new_case_insensitive(pattern)),
    }
}
