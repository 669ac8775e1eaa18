//! Sokoban collections for pakkit.
