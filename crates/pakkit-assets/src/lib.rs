//! Picture and sound decoders for pakkit.
