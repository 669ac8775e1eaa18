//! Tests that run the real `pakkit` command in scratch folders. One binary, so that it links once.

mod support;

mod assets;
mod browse;
mod building;
mod comparing;
mod contract;
mod copying;
mod damage;
mod disks;
mod documents;
mod doom_maps;
#[cfg(target_os = "linux")]
mod faults;
mod game_packs;
mod games;
mod maps;
#[cfg(target_os = "linux")]
mod mount;
mod names;
mod peers;
mod pkit;
mod read_only_formats;
mod real_files;
mod recursive;
mod saving;
mod starbound;
mod status;
mod tar;
mod trdos;
mod vpk;
#[cfg(windows)]
mod windows;
mod zip;
