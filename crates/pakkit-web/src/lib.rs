//! The browser page of pakkit and its loopback server.
