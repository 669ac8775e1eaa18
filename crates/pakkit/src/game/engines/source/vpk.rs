//! What Valve's reader in the SDK 2013 makes of a VPK.

use crate::archive::Value;
use crate::base::Remedy;
use crate::game::checks::Check;
use crate::game::search::{Location, Rule, Stack};

const HAS_CAPITALS: &str = "Source seeks every name in lower case, so it never finds a VPK's entry \
                            that has a capital letter; rename it to lower case";

fn has_capitals(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_uppercase)
}

/// Whether this is a VPK, and not one of the numbered parts of another.
pub(super) fn is_whole(file: &Location) -> bool {
    let name = file.lower_name();
    let is_number =
        |(_, end): (&str, &str)| end.len() == 3 && end.bytes().all(|c| c.is_ascii_digit());
    name.strip_suffix(".vpk").is_some_and(|stem| {
        !stem.rsplit_once('_').is_some_and(is_number) || file.holds_at(0, b"\x34\x12\xAA\x55")
    })
}

pub(super) fn pass_over_capitals(stack: &mut Stack) {
    for pack in stack.layers.iter_mut().filter(|layer| !layer.location.is_folder) {
        pack.pass_over(|name| has_capitals(name).then_some(HAS_CAPITALS));
    }
}

pub(super) fn check(check: &mut Check) {
    if !check.is_packed {
        return;
    }
    let pack = check.archive;
    for entry in pack.entries().iter().filter(|entry| has_capitals(entry.name.as_bytes())) {
        check.report_entry(Rule::UNREACHABLE_NAME, &entry.name, HAS_CAPITALS);
    }
    let is_one_file = pack.index().parts.owned.is_empty();
    if is_one_file && pack.attributes().get("vpk.version") == Some(&Value::Integer(1)) {
        let message = format!(
            "games on the SDK 2013 misread a VPK of version 1 that holds its own data; run {} to \
             make it version 2, unless it is for a game that reads only version 1",
            Remedy::Action("convert")
        );
        check.report(Rule::VPK_VERSION, message);
    }
    if pack.index().source.len() > i32::MAX as u64 {
        let message = "Source's offsets within one file of a VPK end at 2 GiB, so what lies beyond \
                       is misread; split it into parts";
        check.report(Rule::TOO_LARGE, message);
    }
}
