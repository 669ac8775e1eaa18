//! Pictures and sounds inside archives.
