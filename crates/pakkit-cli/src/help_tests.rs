//! The examples in the help and in the docs must be command lines that pakkit accepts.

use std::path::Path;

use clap::{CommandFactory, Parser};

use crate::Arguments;

/// Parses each line of `text` that calls pakkit, and says how many there were.
fn parse_examples(text: &str) -> usize {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("pakkit ") && !line.starts_with("pakkit ="));
    let parse = |line: &&str| {
        let words = shlex::split(line)
            .unwrap()
            .into_iter()
            .take_while(|word| !word.starts_with(['|', '>']));
        Arguments::try_parse_from(words)
            .map(drop)
            .unwrap_or_else(|error| panic!("{line}\n{error}"));
    };
    lines.inspect(parse).count()
}

#[test]
fn every_command_has_examples_that_parse() {
    let command = Arguments::command();
    for each in command.get_subcommands().chain([&command]) {
        assert!(parse_examples(&each.get_after_help().unwrap().to_string()) > 0, "{each}");
    }
    command.debug_assert();
}

#[test]
fn the_commands_in_the_docs_parse() {
    let pages = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").read_dir().unwrap();
    let texts = pages.filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok());
    let count =
        |text: String| text.split("```").skip(1).step_by(2).map(parse_examples).sum::<usize>();
    assert!(texts.map(count).sum::<usize>() > 10);
}
