//! Lists the page's files, so that `server/page.rs` can embed them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=page");
    let mut rows = Vec::new();
    list(&env::current_dir()?.join("page"), "", &mut rows)?;
    rows.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("page.rs"), format!("&[{}]", rows.join(",\n")))
}

fn list(folder: &Path, prefix: &str, rows: &mut Vec<String>) -> io::Result<()> {
    for item in fs::read_dir(folder)? {
        let item = item?;
        let name = format!("{prefix}{}", item.file_name().display());
        if item.path().is_dir() {
            list(&item.path(), &format!("{name}/"), rows)?;
        } else if !name.ends_with(".d.ts") {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/page/\", {name:?})");
            rows.push(format!("({name:?}, include_bytes!({path}))"));
        }
    }
    Ok(())
}
