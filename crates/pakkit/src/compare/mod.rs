//! Comparing and searching sources.
