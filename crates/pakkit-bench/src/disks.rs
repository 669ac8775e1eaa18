//! Extracting a CD image beside libarchive, and a U8 and a FAT disk beside our own PAK.

use anyhow::Result;

use crate::bench::{Bench, remove, run};
use crate::workloads;

pub fn extract(bench: &mut Bench) -> Result<()> {
    workloads::prepare(bench, "real")?;
    run(&mut bench.line("pakkit create in.pak real"))?;
    let pak = ("our own PAK", "pakkit extract in.pak -o out", 1.2);
    let bsdtar = ("bsdtar", "bsdtar -xf in.iso -C out", 0.6);
    let formats = [
        ("an ISO", "iso", "xorriso -report_about FAILURE -outdev in.iso -map real /", bsdtar),
        ("a U8", "arc", "pakkit create in.arc real", pak),
        ("a FAT disk", "img", "pakkit create in.img real", pak),
    ];
    for (title, extension, making, (peer, theirs, target)) in formats {
        run(&mut bench.line(making))?;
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
