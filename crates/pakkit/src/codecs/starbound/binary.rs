//! Starbound's binary serialisation, which its paks and its saves share.
//!
//! ```text
//! count    7 bits to a byte, the highest first; bit 7 marks all but the last byte
//! string   count, UTF-8
//! value    1 null | 2 f64 | 3 u8 | 4 count, zigzag | 5 string | 6 count, values | 7 members
//! members  count, then a string and a value for each
//! ```
//!
//! Numbers of a fixed width are big-endian.

use super::{Json, MAX_DEPTH, Members, Tally};
use crate::base::{Error, Fields, Result};

/// The error for data that breaks off or makes no sense at `offset`.
pub(crate) fn broken(offset: u64, cause: impl Into<String>) -> Error {
    Error::damaged(cause)
        .at(offset)
        .advise("the file is cut short or damaged, so copy or download it again")
}

fn take<'a>(fields: &mut Fields<'a>, len: u64) -> Result<&'a [u8]> {
    match len.saturating_sub(fields.rest().len() as u64) {
        0 => fields.bytes(len as usize),
        missing => Err(broken(fields.offset(), format!("the data ends {missing} bytes early"))),
    }
}

/// A field of a fixed width.
pub(crate) fn array<const N: usize>(fields: &mut Fields) -> Result<[u8; N]> {
    Fields::new(take(fields, N as u64)?, 0).array()
}

/// A number of variable width.
pub(crate) fn count(fields: &mut Fields) -> Result<u64> {
    let (start, mut count) = (fields.offset(), 0_u64);
    for _ in 0..10 {
        let [byte] = array(fields)?;
        let Some(shifted) = count.checked_mul(128) else { break };
        count = shifted | u64::from(byte & 0x7F);
        if byte < 0x80 {
            return Ok(count);
        }
    }
    Err(broken(start, "a number has more than 64 bits"))
}

/// A string, whatever its encoding.
pub(crate) fn bytes<'a>(fields: &mut Fields<'a>) -> Result<&'a [u8]> {
    let len = count(fields)?;
    take(fields, len)
}

pub(crate) fn string(fields: &mut Fields) -> Result<String> {
    let start = fields.offset();
    let text = str::from_utf8(bytes(fields)?);
    text.map(String::from).map_err(|_| broken(start, "a string is not UTF-8"))
}

/// A value with its tag.
pub(crate) fn value(fields: &mut Fields) -> Result<Json> {
    value_at(fields, 0, &mut Tally::default())
}

/// An object without its tag.
pub(crate) fn members(fields: &mut Fields) -> Result<Members> {
    members_at(fields, 1, &mut Tally::default())
}

fn members_at(fields: &mut Fields, depth: usize, tally: &mut Tally) -> Result<Members> {
    (0..count(fields)?).map(|_| Ok((string(fields)?, value_at(fields, depth, tally)?))).collect()
}

fn value_at(fields: &mut Fields, depth: usize, tally: &mut Tally) -> Result<Json> {
    tally.add(depth)?;
    let start = fields.offset();
    Ok(match array(fields)? {
        [0 | 1] => Json::Null,
        [2] => Json::Float(f64::from_be_bytes(array(fields)?)),
        [3] => Json::Bool(array(fields)? != [0]),
        [4] => {
            let zigzag = count(fields)?;
            Json::Integer((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
        }
        [5] => Json::String(string(fields)?),
        [6 | 7] if depth == MAX_DEPTH => {
            return Err(broken(start, format!("values are nested more than {MAX_DEPTH} deep")));
        }
        [6] => {
            let items = (0..count(fields)?).map(|_| value_at(fields, depth + 1, tally));
            Json::Array(items.collect::<Result<_>>()?)
        }
        [7] => Json::Object(members_at(fields, depth + 1, tally)?),
        [tag] => return Err(broken(start, format!("{tag} is no known type of value"))),
    })
}

/// Appends a number of variable width.
pub(crate) fn put_count(out: &mut Vec<u8>, count: u64) {
    let groups = count.max(1).ilog2() / 7;
    out.extend((1..=groups).rev().map(|group| (count >> (7 * group)) as u8 | 0x80));
    out.push(count as u8 & 0x7F);
}

/// Appends a string.
pub(crate) fn put_string(out: &mut Vec<u8>, text: &[u8]) {
    put_count(out, text.len() as u64);
    out.extend_from_slice(text);
}

/// Appends an object without its tag.
pub(crate) fn put_members(out: &mut Vec<u8>, members: &Members) {
    put_count(out, members.len() as u64);
    for (key, value) in members {
        put_string(out, key.as_bytes());
        put_value(out, value);
    }
}

/// Appends a value with its tag.
pub(crate) fn put_value(out: &mut Vec<u8>, value: &Json) {
    match value {
        Json::Null => out.push(1),
        Json::Float(number) => {
            out.push(2);
            out.extend(number.to_be_bytes());
        }
        Json::Bool(truth) => out.extend([3, u8::from(*truth)]),
        Json::Integer(number) => {
            out.push(4);
            put_count(out, ((number << 1) ^ (number >> 63)).cast_unsigned());
        }
        Json::String(text) => {
            out.push(5);
            put_string(out, text.as_bytes());
        }
        Json::Array(items) => {
            out.push(6);
            put_count(out, items.len() as u64);
            items.iter().for_each(|item| put_value(out, item));
        }
        Json::Object(members) => {
            out.push(7);
            put_members(out, members);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Json> {
        value(&mut Fields::new(bytes, 0))
    }

    #[test]
    fn values_have_the_bytes_that_the_game_gives_them() {
        let cases: [(&str, &[u8]); 7] = [
            ("-1", b"\x04\x01"),
            ("64", b"\x04\x81\x00"),
            ("150", b"\x04\x82\x2C"),
            ("1.0", b"\x02\x3F\xF0\0\0\0\0\0\0"),
            ("-9223372036854775808", b"\x04\x81\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F"),
            ("[0,null,true]", b"\x06\x03\x04\x00\x01\x03\x01"),
            (r#"{"b":"é","a":{}}"#, b"\x07\x02\x01b\x05\x02\xC3\xA9\x01a\x07\x00"),
        ];
        for (text, bytes) in cases {
            assert_eq!(read(bytes).unwrap().to_string(), text);
            let mut written = Vec::new();
            put_value(&mut written, &Json::parse(text).unwrap());
            assert_eq!(written, bytes);
        }
    }

    #[test]
    fn counts_and_depth_are_not_trusted() {
        let cause = |bytes: &[u8]| read(bytes).unwrap_err().reason().to_owned();
        assert!(cause(b"\x06\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("early"));
        assert!(cause(b"\x05\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("early"));
        assert!(cause(b"\x04\x82\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("64 bits"));
        assert!(cause(&b"\x06\x01".repeat(100_000)).contains("nested"));
    }
}
