//! Extracting an MPQ beside StormLib, and the plain packs beside our own PAK.

use anyhow::Result;

use crate::bench::{Bench, remove, run};
use crate::workloads;

pub fn extract(bench: &mut Bench) -> Result<()> {
    workloads::prepare(bench, "real")?;
    run(&mut bench.line("pakkit create in.pak real"))?;
    let pak = ("our own PAK", "pakkit extract in.pak -o out", 1.2);
    let formats = [
        ("a zlib MPQ", "mpq", ("smpq", "(cd out) smpq -xqn ../in.mpq", 0.3)),
        ("a Godot PCK", "pck", pak),
        ("a GMA", "gma", pak),
        ("a PBO", "pbo", pak),
        ("an RPA", "rpa", pak),
        ("an ASAR", "asar", pak),
        ("a BIG", "big", pak),
    ];
    for (title, extension, (peer, theirs, target)) in formats {
        run(&mut bench.line(&format!("pakkit create in.{extension} real")))?;
        let ours = format!("pakkit extract in.{extension} -o out");
        bench.race(
            &format!("Extract {title}, real"),
            &ours,
            &[(peer, theirs.into())],
            Some(target),
        )?;
        bench.memory(format!("Peak memory, extract {title}"), &ours)?;
        remove(&bench.path(format!("in.{extension}")));
    }
    remove(&bench.path("in.pak"));
    Ok(())
}
