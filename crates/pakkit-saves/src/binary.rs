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

use std::io::Read;

use crate::{Error, Json, MAX_DEPTH, Members, Result};

/// Reads one field after another. No count is trusted further than the data reaches.
pub struct Reader<R> {
    input: R,
    offset: u64,
    end: u64,
}

impl<R: Read> Reader<R> {
    /// `input` yields the bytes of a file from `offset` to `end`.
    pub fn new(input: R, offset: u64, end: u64) -> Self {
        Self { input, offset, end }
    }

    /// The position of the next field in the file.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// How many bytes are not yet read.
    pub fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.offset)
    }

    fn require(&self, len: u64) -> Result<()> {
        match len.saturating_sub(self.remaining()) {
            0 => Ok(()),
            missing => Err(Error::at(self.offset, format!("the data ends {missing} bytes early"))),
        }
    }

    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.require(buffer.len() as u64)?;
        self.input.read_exact(buffer).map_err(|error| Error::at(self.offset, error.to_string()))?;
        self.offset += buffer.len() as u64;
        Ok(())
    }

    /// A field of a fixed width.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        self.fill(&mut array)?;
        Ok(array)
    }

    /// A number of variable width.
    pub fn count(&mut self) -> Result<u64> {
        let (start, mut count) = (self.offset, 0_u64);
        for _ in 0..10 {
            let [byte] = self.array()?;
            let Some(shifted) = count.checked_mul(128) else { break };
            count = shifted | u64::from(byte & 0x7F);
            if byte < 0x80 {
                return Ok(count);
            }
        }
        Err(Error::at(start, "a number has more than 64 bits"))
    }

    /// A string, whatever its encoding.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        const MAX_STRING: u64 = 64 << 20;
        let len = self.count()?;
        self.require(len)?;
        if len > MAX_STRING {
            return Err(Error::at(self.offset, "a string is longer than the limit of 64 MiB"));
        }
        let mut bytes = vec![0; len as usize];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    /// A string.
    pub fn string(&mut self) -> Result<String> {
        let start = self.offset;
        String::from_utf8(self.bytes()?).map_err(|_| Error::at(start, "a string is not UTF-8"))
    }

    /// A value with its tag.
    pub fn value(&mut self) -> Result<Json> {
        self.value_at(0)
    }

    /// An object without its tag.
    pub fn members(&mut self) -> Result<Members> {
        self.members_at(1)
    }

    fn members_at(&mut self, depth: usize) -> Result<Members> {
        (0..self.count()?).map(|_| Ok((self.string()?, self.value_at(depth)?))).collect()
    }

    fn value_at(&mut self, depth: usize) -> Result<Json> {
        let start = self.offset;
        Ok(match self.array()? {
            [0 | 1] => Json::Null,
            [2] => Json::Float(f64::from_be_bytes(self.array()?)),
            [3] => Json::Bool(self.array()? != [0]),
            [4] => {
                let zigzag = self.count()?;
                Json::Integer((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed())
            }
            [5] => Json::String(self.string()?),
            [6 | 7] if depth == MAX_DEPTH => {
                let cause = format!("values are nested more than {MAX_DEPTH} deep");
                return Err(Error::at(start, cause));
            }
            [6] => {
                let items = (0..self.count()?).map(|_| self.value_at(depth + 1));
                Json::Array(items.collect::<Result<_>>()?)
            }
            [7] => Json::Object(self.members_at(depth + 1)?),
            [tag] => return Err(Error::at(start, format!("{tag} is no known type of value"))),
        })
    }
}

/// Appends a number of variable width.
pub fn put_count(out: &mut Vec<u8>, count: u64) {
    let groups = count.max(1).ilog2() / 7;
    out.extend((1..=groups).rev().map(|group| (count >> (7 * group)) as u8 | 0x80));
    out.push(count as u8 & 0x7F);
}

/// Appends a string.
pub fn put_string(out: &mut Vec<u8>, text: &[u8]) {
    put_count(out, text.len() as u64);
    out.extend_from_slice(text);
}

/// Appends an object without its tag.
pub fn put_members(out: &mut Vec<u8>, members: &Members) {
    put_count(out, members.len() as u64);
    for (key, value) in members {
        put_string(out, key.as_bytes());
        put_value(out, value);
    }
}

/// Appends a value with its tag.
pub fn put_value(out: &mut Vec<u8>, value: &Json) {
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
        Reader::new(bytes, 0, bytes.len() as u64).value()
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
        let cause = |bytes: &[u8]| read(bytes).unwrap_err().cause;
        assert!(cause(b"\x06\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("early"));
        assert!(cause(b"\x05\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("early"));
        assert!(cause(b"\x04\x82\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F").contains("64 bits"));
        assert!(cause(&b"\x06\x01".repeat(100_000)).contains("nested"));
    }
}
