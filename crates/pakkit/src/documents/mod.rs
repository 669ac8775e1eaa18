//! Sokoban collections and saves.
