//! The binary half of a `.glb` file, and the accessors that describe what is in it.

use serde_json::{Value, json};

use crate::base::{Error, PutFields, Result};

// OpenGL's numbers for types and for what a buffer is used as.
const BYTE: u32 = 5121;
const INTEGER: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Each method that adds something gives its position among the accessors, or the views.
#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    pub fn vertices<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Result<usize> {
        self.floats(values, Some(VERTICES))
    }

    /// Times, the values at those times, or matrices.
    pub fn keys<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Result<usize> {
        self.floats(values, None)
    }

    pub fn joints(&mut self, bones: &[u8]) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bones.iter().flat_map(|bone| [*bone, 0, 0, 0]));
        self.accessor(start, Some(VERTICES), (BYTE, "VEC4"), bones.len())
    }

    pub fn indices(&mut self, triangles: impl Iterator<Item = [u32; 3]>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(triangles.flatten().flat_map(u32::to_le_bytes));
        self.accessor(start, Some(INDICES), (INTEGER, "SCALAR"), (self.bytes.len() - start) / 4)
    }

    pub fn file(&mut self, contents: &[u8]) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(contents);
        self.view(start, None)
    }

    fn floats<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
        target: Option<u32>,
    ) -> Result<usize> {
        let (start, mut least, mut most) = (self.bytes.len(), [f32::MAX; N], [f32::MIN; N]);
        for (axis, value) in values.flat_map(|values| values.into_iter().enumerate()) {
            if !value.is_finite() {
                return Err(Error::damaged("a position or an angle is not a number"));
            }
            (least[axis], most[axis]) = (least[axis].min(value), most[axis].max(value));
            self.bytes.extend(value.to_le_bytes());
        }
        let shape = *["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4");
        let added =
            self.accessor(start, target, (FLOAT, shape), (self.bytes.len() - start) / 4 / N);
        // Times and positions must state their bounds.
        if matches!(N, 1 | 3) {
            self.accessors[added]["min"] = json!(least[..]);
            self.accessors[added]["max"] = json!(most[..]);
        }
        Ok(added)
    }

    fn accessor(
        &mut self,
        start: usize,
        target: Option<u32>,
        (component, shape): (u32, &str),
        count: usize,
    ) -> usize {
        let view = self.view(start, target);
        self.accessors.push(
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }),
        );
        self.accessors.len() - 1
    }

    /// Describes the bytes from `start` on.
    fn view(&mut self, start: usize, target: Option<u32>) -> usize {
        let end = self.bytes.len();
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": end - start });
        target.into_iter().for_each(|target| view["target"] = json!(target));
        self.bytes.resize(end.next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    /// The whole file, given the rest of its document.
    pub fn into_file(self, mut root: Value) -> Result<Vec<u8>> {
        root["bufferViews"] = self.views.into();
        root["accessors"] = self.accessors.into();
        if !self.bytes.is_empty() {
            root["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        }
        // glTF allows no empty list.
        if let Value::Object(lists) = &mut root {
            lists.retain(|_, list| list.as_array().is_none_or(|list| !list.is_empty()));
        }
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text), (b"BIN\0", &self.bytes)];
        let chunks = chunks.iter().filter(|(_, contents)| !contents.is_empty());
        let mut file = Vec::from(*b"glTF\x02\0\0\0");
        file.put_u32(12 + chunks.clone().map(|(_, it)| 8 + it.len()).sum::<usize>())?;
        for (kind, contents) in chunks {
            file.put_u32(contents.len())?;
            file.extend_from_slice(*kind);
            file.extend_from_slice(contents);
        }
        Ok(file)
    }
}
