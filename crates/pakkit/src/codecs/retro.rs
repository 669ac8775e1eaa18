//! The compression methods of ARC and Resident Evil.
