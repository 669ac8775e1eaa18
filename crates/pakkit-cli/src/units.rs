//! Sizes and counts as people type and read them.

/// Reads `4096`, `64K`, `200MiB` or `1.5 GB`. Every unit is a power of 1,024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let (number, unit) =
        lower.split_at(lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(lower.len()));
    let power = ["", "k", "m", "g", "t"].iter().position(|prefix| {
        unit.strip_prefix(prefix).is_some_and(|rest| ["", "b", "ib"].contains(&rest))
    });
    let bytes = power.and_then(|power| {
        let (number, factor) = (number.trim(), 1u64 << (10 * power));
        let with_fraction = || {
            Some(
                number.parse::<f64>().ok().filter(|number| *number >= 0.0 && power > 0)?
                    * factor as f64,
            )
            .map(|bytes| bytes as u64)
        };
        number.parse::<u64>().map_or_else(|_| with_fraction(), |whole| whole.checked_mul(factor))
    });
    bytes.ok_or_else(|| "write a size such as 4096, 64K, 200M or 1.5G".into())
}

pub fn size(bytes: u64) -> String {
    if bytes < 1024 {
        count(bytes as usize, "byte", "bytes")
    } else {
        indicatif::HumanBytes(bytes).to_string()
    }
}

/// `1 entry`, `3,649 entries`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", indicatif::HumanCount(number as u64), if number == 1 { one } else { many })
}

pub fn entries(number: usize) -> String {
    count(number, "entry", "entries")
}

#[test]
fn sizes_are_read_as_people_type_them() {
    let typed = ["4096", "64k", "200MiB", " 1.5 GB "].map(|text| parse_size(text).unwrap());
    assert_eq!(typed, [4096, 64 << 10, 200 << 20, 3 << 29]);
    assert!(
        ["", "-1K", "1,5G", "12 parsecs", "1.5", "99999999999T"]
            .iter()
            .all(|text| parse_size(text).is_err())
    );
}
