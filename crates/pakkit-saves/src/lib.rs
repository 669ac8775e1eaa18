//! Baba Is You and Starbound saves for pakkit.
