//! The files that GZDoom's INI has it load.

use super::super::files::glob;
use super::super::iwad::{Iwad, prefixes};
use crate::base::platform::folder_of;
use crate::base::{Error, ErrorKind, Result, text};
use crate::game::checks::is_utf16;
use crate::game::search::{Location, Survey};

/// The skins, and the `Path` lines of the INI's sections for all games and for this IWAD.
pub(super) fn files(
    survey: &Survey,
    ini: &Location,
    of: Option<&Location>,
) -> Result<Vec<Location>> {
    if of.is_some() {
        return Ok(Vec::new());
    }
    if ini.is_folder {
        let cause = "GZDoom lists what it autoloads in its INI file";
        return Err(Error::refused(cause).advise("name that file").in_file(&ini.source));
    }
    let (path, bytes) = (&survey.root.path, survey.read(ini)?);
    if is_utf16(&bytes) {
        let cause = "GZDoom reads nothing of it, since it is UTF-16";
        return Err(Error::damaged(cause).advise("save it as UTF-8").in_file(&ini.source));
    }
    let (iwad, program) =
        (Iwad::new(path, &survey.opener.open(path)?), Location::root(folder_of(path)));
    let text = text::with_plain_line_ends(&text::decode(&bytes));
    let mut files: Vec<_> =
        program.reach("skins").iter().flat_map(|it| glob(it, &["wad"])).collect();
    for section in ["Global"].into_iter().chain(prefixes(iwad.id)) {
        let heading = format!("[{section}.Autoload]");
        let lines = text.lines().map(str::trim).skip_while(|it| !it.eq_ignore_ascii_case(&heading));
        let pairs =
            lines.skip(1).take_while(|it| !it.starts_with('[')).filter_map(|it| it.split_once('='));
        for (_, value) in pairs.filter(|(key, _)| key.trim().eq_ignore_ascii_case("path")) {
            let value = value.trim().replace('\\', "/");
            files.extend(expand(&value, &program).ok_or_else(|| {
                let cause = format!("it autoloads {value}, which is not there");
                Error::new(ErrorKind::NotFound, cause).advise("mend the line").in_file(&ini.source)
            })?);
        }
    }
    Ok(files)
}

/// The file that a line names, or those that its wildcard matches.
fn expand(value: &str, program: &Location) -> Option<Vec<Location>> {
    let reach = |path: &str| match path.split_once('/').unwrap_or((path, "")) {
        ("~" | "$HOME", rest) => program.reach(std::env::home_dir()?.join(rest)),
        (first, rest) if first.eq_ignore_ascii_case("$PROGDIR") => program.reach(rest),
        _ => program.reach(path),
    };
    let (folder, pattern) = value.rsplit_once('/').unwrap_or(("", value));
    if !pattern.contains(['*', '?']) {
        return reach(value).map(|file| vec![file]);
    }
    let pattern = globset::Glob::new(pattern).ok()?.compile_matcher();
    let files = reach(folder)?.children().into_iter();
    Some(files.filter(|file| !file.is_folder && pattern.is_match(file.name())).collect())
}
