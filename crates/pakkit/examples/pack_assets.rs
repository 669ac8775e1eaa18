//! Packs a folder, with the same lines as a `build.rs` would use.
//!
//! ```text
//! cargo run --example pack_assets -- assets base.pkit
//! ```

use pakkit::{Archive, Draft, Format, Job};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [folder, pack] = &arguments[..] else { return Err("name a folder and a pack".into()) };

    let draft = Draft::copy_of(Archive::open(folder)?, Format::by_id("pkit")?);
    draft.plan().allow_overwrite(true).save_as(pack, &Job::new())?;
    Ok(())
}
