//! The shape of a type's JSON, written as a list of fields.

/// Implements `Serialize` as an object with the given fields.
macro_rules! object {
    ($type:ty, |$this:ident| { $($key:literal: $value:expr),* $(,)? }) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                let $this = self;
                let mut map = serializer.serialize_map(None)?;
                $(serde::ser::SerializeMap::serialize_entry(&mut map, $key, &$value)?;)*
                serde::ser::SerializeMap::end(map)
            }
        }
    };
}

pub(crate) use object;
