//! pax records: `LENGTH KEY=VALUE\n`, where the length counts the whole record. A value may hold
//! any byte.

use super::sparse;

/// What extension entries say about the entry that follows them, or about all that follow.
#[derive(Clone, Default)]
pub struct Overrides {
    pub path: Option<Vec<u8>>,
    pub link: Option<Vec<u8>>,
    pub user: Option<Vec<u8>>,
    pub group: Option<Vec<u8>>,
    pub size: Option<i64>,
    pub mtime: Option<i64>,
    pub uid: Option<i64>,
    pub gid: Option<i64>,
    pub sparse: Option<sparse::Stated>,
    pub other_records: Vec<u8>,
}

impl Overrides {
    /// Gives `None` if the records are malformed.
    pub fn take(&mut self, records: &[u8]) -> Option<()> {
        for (key, value) in parse(records)? {
            let unsigned = || number(value).filter(|number| *number >= 0);
            match key {
                b"path" => self.path = Some(value.into()),
                b"linkpath" => self.link = Some(value.into()),
                b"uname" => self.user = Some(value.into()),
                b"gname" => self.group = Some(value.into()),
                b"size" => self.size = Some(unsigned()?),
                b"mtime" => self.mtime = number(value),
                b"uid" => self.uid = unsigned(),
                b"gid" => self.gid = unsigned(),
                b"hdrcharset" => {}
                _ => match key.strip_prefix(b"GNU.sparse.") {
                    Some(key) => self.sparse.get_or_insert_default().take(key, value)?,
                    None => put_record(&mut self.other_records, key, value),
                },
            }
        }
        Some(())
    }
}

fn parse(mut records: &[u8]) -> Option<Vec<(&[u8], &[u8])>> {
    let mut pairs = Vec::new();
    // Some writers count padding into the extension's size.
    while records.first().is_some_and(|byte| *byte != 0) {
        let space = records.iter().position(|byte| *byte == b' ')?;
        let len = usize::try_from(number(&records[..space])?).ok()?;
        let record = records.split_off(..len)?.get(space + 1..)?.strip_suffix(b"\n")?;
        let equals = record.iter().position(|byte| *byte == b'=')?;
        pairs.push((&record[..equals], &record[equals + 1..]));
    }
    Some(pairs)
}

/// A decimal number, rounded down.
pub fn number(text: &[u8]) -> Option<i64> {
    let text = str::from_utf8(text).ok()?;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let is_below = whole.starts_with('-') && fraction.bytes().any(|digit| digit != b'0');
    whole.parse::<i64>().ok()?.checked_sub(is_below.into())
}

pub fn put_record(out: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    let rest = key.len() + value.len() + b" =\n".len();
    let digits = |number: usize| number.ilog10() as usize + 1;
    let len = rest + digits(rest + digits(rest));
    out.extend([len.to_string().as_bytes(), b" ", key, b"=", value, b"\n"].concat());
}
