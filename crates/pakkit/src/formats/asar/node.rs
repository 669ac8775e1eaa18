//! The JSON tree, with its members in their stored order.

use std::fmt;
use std::ops::Not;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Integrity;

/// A folder, a link or a file. The fields are in the order that Electron's packer writes them.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub unpacked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Children>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub integrity: Option<Box<Integrity>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub executable: bool,
}

impl Node {
    pub fn to_json(&self) -> String {
        // Nothing in a node can fail to be spelled.
        serde_json::to_string(self).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Children(pub Vec<(String, Node)>);

impl Serialize for Children {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, node)| (name, node)))
    }
}

impl<'de> Deserialize<'de> for Children {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Children {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of files")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, node)) = map.next_entry::<String, Node>()? {
            // This also keeps a small header from standing for very many nodes.
            if node.files.is_none() && node.link.is_none() && node.size.is_none() {
                return Err(serde::de::Error::custom(format!("{name:?} has no size")));
            }
            self.0.push((name, node));
        }
        self.0.shrink_to_fit();
        Ok(self)
    }
}
