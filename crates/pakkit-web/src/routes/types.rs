//! Keeps the page's types for the replies equal to those in Rust. `BLESS=1` rewrites them.

use ts_rs::{Config, TS};

use super::{disk, entry, needs, report, rows, source, text};
use crate::base::{GameChoice, Place, System};
use crate::view::Folder;

const HEAD: &str = "\
// Made from the server's Rust types by `BLESS=1 cargo test -p pakkit-web`. Do not edit.

import type * as library from \"./library.js\";

";

impl TS for rows::Listed {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &Config) -> String {
        "library.Entry".into()
    }

    fn inline(config: &Config) -> String {
        Self::name(config)
    }

    fn inline_flattened(config: &Config) -> String {
        Self::name(config)
    }
}

macro_rules! declarations {
    ($($reply:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("export {}\n", <$reply>::decl(&config))),*].join("\n")
    }};
}

#[test]
fn the_page_has_the_types_of_the_replies() {
    let declared = declarations![
        Place,
        GameChoice,
        System,
        source::SessionInfo,
        source::Start,
        source::EngineInfo,
        source::SettingInfo,
        source::Summary,
        source::ChangeInfo,
        disk::DiskItem,
        rows::Rows,
        rows::Row,
        rows::EntryRow,
        Folder,
        entry::Details,
        text::Stretch,
        report::Guess,
        report::Hits,
        report::Differences,
        report::Difference,
        report::How,
        report::Version,
        needs::NeedsReport,
    ];
    let lines = declared.lines().map(|line| format!("{}\n", line.trim_end()));
    let expected = format!("{HEAD}{}", String::from_iter(lines));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/js/base/replies.d.ts");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace('\r', ""), expected);
}
