//! Starbound's versioned JSON: `.player`, `.clientcontext`, `universe.dat` and others.
//!
//! ```text
//! "SBVJ01", identifier as a string, u8 has a version, [u32 version], value, [u32 1, members]
//! ```
//!
//! OpenStarbound adds the last part, for the versions of mods' data.

use crate::base::{Fields, Result};
use crate::codecs::starbound::{Json, Members, binary};

/// The format's id, which its JSON form states too.
pub(crate) const ID: &str = "sbvj01";
/// What every file begins with.
pub(crate) const SIGNATURE: &[u8] = b"SBVJ01";
const EXTRAS_MARK: [u8; 4] = 1_u32.to_be_bytes();

/// One file.
#[derive(Clone, Debug)]
pub(crate) struct Save {
    /// What kind of thing it holds, such as `PlayerEntity`.
    pub identifier: String,
    /// Of that kind's layout.
    pub version: Option<u32>,
    /// The saved data.
    pub content: Json,
    /// What OpenStarbound adds.
    pub extras: Option<Members>,
    /// Bytes at the end that follow no known layout.
    pub trailing: Vec<u8>,
}

impl Save {
    /// Reads a file that begins with the signature.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let fields = &mut Fields::new(bytes, 0);
        if binary::array::<6>(fields)? != SIGNATURE {
            return Err(binary::broken(0, "the signature SBVJ01 is missing"));
        }
        let identifier = binary::string(fields)?;
        let version = match binary::array(fields)? {
            [0] => None,
            _ => Some(u32::from_be_bytes(binary::array(fields)?)),
        };
        let content = binary::value(fields)?;
        let has_extras = fields.signature(&EXTRAS_MARK).is_ok();
        let extras = has_extras.then(|| binary::members(fields)).transpose()?;
        Ok(Self { identifier, version, content, extras, trailing: fields.rest().into() })
    }

    /// The file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = SIGNATURE.to_vec();
        binary::put_string(&mut bytes, self.identifier.as_bytes());
        bytes.push(self.version.is_some().into());
        bytes.extend(self.version.iter().flat_map(|version| version.to_be_bytes()));
        binary::put_value(&mut bytes, &self.content);
        if let Some(extras) = &self.extras {
            bytes.extend(EXTRAS_MARK);
            binary::put_members(&mut bytes, extras);
        }
        bytes.extend(&self.trailing);
        bytes
    }

    /// The form for editing.
    pub fn to_json(&self) -> Json {
        let hex = || self.trailing.iter().map(|byte| format!("{byte:02x}")).collect();
        Json::object([
            ("format", Some(ID.into())),
            ("identifier", Some(self.identifier.as_str().into())),
            ("version", self.version.map(|version| Json::Integer(version.into()))),
            ("content", Some(self.content.clone())),
            ("extras", self.extras.clone().map(Json::Object)),
            ("trailing", (!self.trailing.is_empty()).then(|| Json::String(hex()))),
        ])
    }

    /// The reverse of [`to_json`](Self::to_json).
    pub fn from_json(json: &Json) -> Result<Self> {
        json.allow_only(&["format", "identifier", "version", "content", "extras", "trailing"])?;
        let version = |json: &Json| match json {
            Json::Integer(number) => u32::try_from(*number).ok(),
            _ => None,
        };
        Ok(Self {
            identifier: json.required("identifier", "a string", Json::as_str)?.into(),
            version: json.optional("version", "a whole number of 32 bits", version)?,
            content: json.required("content", "present", Some)?.clone(),
            extras: json.optional("extras", "an object", Json::as_object)?.cloned(),
            trailing: json
                .optional("trailing", "bytes in hexadecimal", from_hex)?
                .unwrap_or_default(),
        })
    }
}

fn from_hex(json: &Json) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let byte = |pair: &[u8]| u8::try_from(digit(&pair[0])? * 16 + digit(pair.get(1)?)?).ok();
    json.as_str()?.as_bytes().chunks(2).map(byte).collect()
}
