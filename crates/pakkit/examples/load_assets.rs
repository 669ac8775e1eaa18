//! Mounts packs and folders, each over the ones before it, and shows what a game would load.
//!
//! ```text
//! cargo run --example load_assets -- base.pkit patch.pkit loose
//! ```

use pakkit::Name;
use pakkit::mount::Mounts;

fn main() -> pakkit::Result<()> {
    let mut assets = Mounts::new();
    for pack_or_folder in std::env::args_os().skip(1) {
        assets.mount(pack_or_folder)?;
    }
    show_folder(&assets, b"")
}

fn show_folder(assets: &Mounts, prefix: &[u8]) -> pakkit::Result<()> {
    for item in assets.list(prefix)? {
        let path = [prefix, item.name.as_bytes()].concat();
        if item.is_folder {
            show_folder(assets, &[&path[..], b"/"].concat())?;
            continue;
        }
        let (contents, origin) = (assets.read(&path)?, assets.origin(&path)?);
        let start = contents.iter().take(40).take_while(|byte| matches!(byte, b' '..=b'~'));
        let start: String = start.map(|&byte| char::from(byte)).collect();
        println!("{}, {} bytes from {origin}: {start}", Name::from(path), contents.len());
    }
    Ok(())
}
