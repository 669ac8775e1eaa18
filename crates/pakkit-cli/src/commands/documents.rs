//! What `convert`, `verify` and `diff` do with Sokoban collections and saves.
