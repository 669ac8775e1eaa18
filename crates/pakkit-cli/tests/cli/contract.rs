//! What scripts and readers rely on: JSON shapes, exit codes, and the docs. With `BLESS=1`, these
//! tests rewrite the expected text instead of comparing it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Scratch, repository};

pub fn with_sample() -> Scratch {
    let scratch = Scratch::new();
    for (name, contents) in scratch.files(repository().join("sample").to_str().unwrap()) {
        scratch.write(format!("sample/{name}"), contents);
    }
    scratch
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|item| item.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain(["README.md", "CONTRIBUTING.md"].map(|name| repository().join(name))).collect()
}

#[track_caller]
fn assert_holds(path: &Path, found: &str) {
    if std::env::var_os("BLESS").is_some() {
        return fs::write(path, found).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap();
    let difference =
        expected.lines().zip(found.lines()).find(|(expected, found)| expected != found);
    assert!(expected == found, "{}: (expected, found) = {difference:?}", path.display());
}

/// Every path to a value, with the value's type.
pub fn shape(value: &Value, path: &str, out: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) if items.is_empty() => "list",
        Value::Object(fields) if fields.is_empty() => "object",
        Value::Array(items) => {
            return items.iter().for_each(|item| shape(item, &format!("{path}[]"), out));
        }
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(key, field)| shape(field, &format!("{path}.{key}"), out));
        }
    };
    out.insert(format!("  {path}: {kind}\n"));
}

/// Lines may be added to the golden file, but none may change or go.
#[test]
fn json_shapes_and_exit_codes_are_as_released() {
    let (scratch, golden) =
        (with_sample(), repository().join("crates/pakkit-cli/tests/golden/json-shapes.txt"));
    scratch
        .write("level.sok", "First\n\n#####\n#@$.#\n#####\n\nSolution\nR\n")
        .write("unknown", [1, 2, 3]);
    scratch
        .write("0ba.ba", "[baba]\n0level=3\ntime=61\n\n[baba_prize]\ntotal=1\n")
        .write("1ba.ba", "[baba]\n0level=3\n1level=3\ntime=99\n\n[baba_prize]\ntotal=2\n");
    scratch.write("cut.pak", &scratch.read("sample/id1/pak1.pak")[..4630]);
    let mut found = String::new();
    for line in
        fs::read_to_string(&golden).unwrap().lines().filter_map(|line| line.strip_prefix("pakkit "))
    {
        let run = scratch.run(line);
        let mut fields = BTreeSet::new();
        if !run.stdout.is_empty() {
            shape(&run.json(), "", &mut fields);
        }
        found += &format!(
            "pakkit {line}\n  exits with {}\n{}",
            run.code.unwrap(),
            String::from_iter(fields)
        );
    }
    assert_holds(&golden, &found);
}

#[test]
fn the_console_blocks_in_the_docs_show_what_really_happens() {
    let mut commands = 0;
    for page in pages() {
        let (scratch, mut found, mut is_console) = (with_sample(), String::new(), false);
        for line in fs::read_to_string(&page).unwrap().lines() {
            if line.starts_with("```") || !is_console {
                is_console = line == "```console";
                found += &format!("{line}\n");
            } else if let Some(arguments) = line.strip_prefix("$ pakkit ") {
                let run = scratch.run_with(shlex::split(arguments).unwrap());
                let output = format!("{}{}", run.stderr, run.text());
                found += &format!(
                    "{line}\n{}",
                    if cfg!(windows) { output.replace(r"sample\", "sample/") } else { output }
                );
                commands += 1;
            }
        }
        assert_holds(&page, &found);
    }
    assert!(commands > 20);
}

#[test]
fn the_format_table_matches_the_registry() {
    let page = fs::read_to_string(repository().join("docs/formats.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("|---"))
        .skip(1)
        .take_while(|line| line.starts_with('|'));
    let documented: Vec<Vec<&str>> =
        rows.map(|row| row.split('|').skip(1).map(str::trim).collect()).collect();
    assert_eq!(documented.len(), pakkit::Format::all().count());
    for (row, format) in documented.iter().zip(pakkit::Format::all()) {
        let access = ["read", "read, write", "read, write, append"]
            [usize::from(format.can_write()) + usize::from(format.can_append())];
        assert_eq!(row[..3], [&format!("`{}`", format.id()), format.title(), access]);
        assert!(["Real files", "Constructed files"].contains(&row[3]));
    }
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| Some(rest.split_once(')')?.0))
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            let slug = |heading: &str| {
                heading
                    .trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace([',', '`', '.', '?', '/'], "")
            };
            assert!(
                anchor.is_empty()
                    || fs::read_to_string(target).unwrap().lines().any(|line| slug(line) == anchor),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn man_pages_and_completions_cover_the_commands() {
    let scratch = Scratch::new();
    scratch.run("man -o man").ok();
    assert!(
        String::from_utf8(scratch.read("man/pakkit-extract.1"))
            .unwrap()
            .contains("pakkit extract pak0.pak")
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        scratch.run(&format!("completions {shell}")).ok().prints("conflicts");
    }
}
