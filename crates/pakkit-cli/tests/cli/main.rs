//! Tests that run the real `pakkit` command in scratch folders. One binary, so that it links once.

mod support;

mod assets;
mod browse;
mod documents;
mod games;
mod pkit;
mod read_only_formats;
mod starbound;
mod trdos;
mod vpk;
