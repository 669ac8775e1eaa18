//! Reads .pkit game asset packs: no_std, no allocation, no dependencies.
