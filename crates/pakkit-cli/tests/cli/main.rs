//! Tests that run the real `pakkit` command in scratch folders. One binary, so that it links once.

mod support;

mod assets;
mod browse;
mod comparing;
mod contract;
mod damage;
mod documents;
#[cfg(target_os = "linux")]
mod faults;
mod games;
#[cfg(target_os = "linux")]
mod mount;
mod names;
mod peers;
mod pkit;
mod read_only_formats;
mod real_files;
mod saving;
mod starbound;
mod trdos;
mod vpk;
#[cfg(windows)]
mod windows;
