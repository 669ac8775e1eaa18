//! What a name that the user typed means.

use pakkit::{Name, printable};

use crate::base::{Failure, Result};

/// A closing `/` names a folder, into which the entry moves under its `file_name`.
pub fn new_name(typed: &str, file_name: &str) -> Result<Name> {
    let name = match typed.ends_with('/') {
        true => folder_name(typed)? + file_name,
        false => require_plain_steps(typed).map(|()| typed.into())?,
    };
    Ok(Name::unescape(name.as_bytes()))
}

/// With its closing `/`, unless it is the top.
pub fn folder_name(typed: &str) -> Result<String> {
    match typed.trim_end_matches('/') {
        "" => Ok(String::new()),
        folder => require_plain_steps(&format!("{folder}/name")).map(|()| format!("{folder}/")),
    }
}

/// Formats store such names, but no engine finds them.
fn require_plain_steps(name: &str) -> Result<()> {
    let mut steps = name.split('/').filter(|_| name.contains('/'));
    let fault = match steps.find(|step| matches!(*step, "" | "." | "..")) {
        None => return Ok(()),
        Some("") if name.starts_with('/') => "starts with /".into(),
        Some("") => "holds //".into(),
        Some(dots) => format!("has {} as a step", printable(dots)),
    };
    Err(Failure::refused(format!("a game finds no name that {fault}; write it as folder/file")))
}
