//! Loading assets at run time.
