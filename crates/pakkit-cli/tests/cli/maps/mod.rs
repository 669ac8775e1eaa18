//! Maps and models: reading them, following what they refer to, bundling and exporting them.

mod doom;
mod goldsrc;
pub mod made;
#[cfg(target_os = "linux")]
mod openarena;
mod quake;
mod quake3;
mod reading;
mod source;

use serde_json::Value;

use crate::support::Run;

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("none")
}

/// Each row as `class path source`, with `stock` after that if it is. Sorted by path.
fn rows(run: &Run) -> Vec<String> {
    let mut rows = run.json()["needs"].as_array().unwrap().clone();
    rows.sort_by_key(|row| text(&row["path"]).to_lowercase());
    let line = |row: &Value| {
        let stock = if row["stock"] == true { " stock" } else { "" };
        ["class", "path", "source"].map(|key| text(&row[key])).join(" ") + stock
    };
    rows.iter().map(line).collect()
}

/// The chain that leads to a file.
#[track_caller]
fn via(run: &Run, path: &str) -> String {
    let report = run.json();
    let row = report["needs"].as_array().unwrap().iter().find(|row| row["path"] == path);
    row.unwrap()["via"].as_array().unwrap().iter().map(text).collect::<Vec<_>>().join(" ")
}

/// Each finding as `severity rule`, sorted.
fn findings(run: &Run) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", text(&it["severity"]), text(&it["rule"]));
    let mut lines: Vec<String> =
        run.json()["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}
