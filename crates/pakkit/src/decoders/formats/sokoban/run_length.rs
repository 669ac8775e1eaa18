//! Run-length text, which boards and moves share: `2(#2-)` is `#--#--`.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Malformed(&'static str),
    TooLong,
}

/// Appends what ASCII `text` stands for to `out`, which may grow to `limit` bytes.
pub(crate) fn expand(text: &str, limit: usize, out: &mut String) -> Result<(), Fault> {
    const IDLE_COUNT: Fault = Fault::Malformed("a count has nothing to repeat");
    const UNPAIRED: Fault = Fault::Malformed("the brackets do not pair up");
    let (mut count, mut open_groups) = (None::<usize>, Vec::new());
    for c in text.chars() {
        if let Some(digit) = c.to_digit(10) {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
            continue;
        }
        match (c, count.take()) {
            (_, Some(0)) => return Err(Fault::Malformed("a count is 0")),
            ('(', count) => open_groups.push((out.len(), count.unwrap_or(1))),
            (')', Some(_)) => return Err(IDLE_COUNT),
            (')', None) => {
                let (start, count) = open_groups.pop().ok_or(UNPAIRED)?;
                repeat(out, start, count, limit)?;
            }
            (_, count) => {
                let start = out.len();
                out.push(c);
                repeat(out, start, count.unwrap_or(1), limit)?;
            }
        }
    }
    match (count, open_groups.is_empty()) {
        (Some(_), _) => Err(IDLE_COUNT),
        (None, false) => Err(UNPAIRED),
        (None, true) => Ok(()),
    }
}

/// Makes `count` copies in all of what lies after `start`.
fn repeat(out: &mut String, start: usize, count: usize, limit: usize) -> Result<(), Fault> {
    let end = (out.len() - start).saturating_mul(count).saturating_add(start);
    if end > limit {
        return Err(Fault::TooLong);
    }
    while out.len() < end {
        out.extend_from_within(start..out.len().min(start + end - out.len()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(text: &str) -> Result<String, Fault> {
        let mut out = String::new();
        expand(text, 20, &mut out).map(|()| out)
    }

    #[test]
    fn counts_repeat_characters_and_nested_groups() {
        assert_eq!(expanded("2(#2-)").unwrap(), "#--#--");
        assert_eq!(expanded("u3(l2(rd))").unwrap(), "ulrdrdlrdrdlrdrd");
        assert_eq!(expanded("20R").unwrap(), "R".repeat(20));
        assert_eq!(expanded("99999999999999999999999()").unwrap(), "");
    }

    #[test]
    fn what_is_too_long_or_malformed_is_a_fault() {
        for text in ["21R", "9(9(9r))", "99999999999999999999999r"] {
            assert_eq!(expanded(text), Err(Fault::TooLong));
        }
        for text in ["r3", "(r", "r)", "(3)", "0r"] {
            assert!(matches!(expanded(text), Err(Fault::Malformed(_))), "{text}");
        }
    }
}
