use super::{patch, position, sample_files, tool, with_files};
use crate::support::{Scratch, corpus};

#[test]
#[ignore = "needs xorriso"]
fn the_images_of_xorriso_give_their_files_back() {
    let mut files = sample_files();
    files.extend((0..80).map(|at| (format!("many/A long nämé, number {at}.dat"), vec![at; 99])));
    let deep = format!("{}{}", "d/".repeat(10), "long ".repeat(49) + "name");
    for (options, names) in [
        ("-rockridge off -joliet on", "joliet"),
        ("-joliet on -compliance deep_paths_off -rr_reloc_dir RR_MOVED", "rock-ridge"),
        ("-zisofs level=1", "rock-ridge"),
    ] {
        let scratch = with_files(&files);
        if names == "rock-ridge" {
            scratch.write(format!("in/{deep}"), "far down");
        }
        let filter = if options.contains("zisofs") { "-set_filter_r --zisofs /" } else { "" };
        tool(&scratch, &format!("xorriso {options} -outdev x.iso -map in / {filter}"));
        let listing = scratch.run("list x.iso --json").ok().json();
        assert_eq!(listing["attributes"]["iso.names"], names);
        scratch.run("diff x.iso in").ok();
    }
}

#[test]
#[ignore = "needs the corpus"]
fn verify_compares_the_checksums_of_raw_sectors() {
    let (scratch, bytes) = (Scratch::new(), std::fs::read(corpus("iso9660/isofs-m1.bin")).unwrap());
    scratch.write("x.bin", &bytes).run("verify x.bin").ok().prints("302 checksums");
    let offset = position(&bytes, b"GNU GENERAL PUBLIC");
    patch(&scratch, "x.bin", offset, b"g");
    scratch.run("verify x.bin").exits(1).prints(&format!("sector {}", offset / 2352));
}

#[test]
#[ignore = "needs xorriso"]
fn a_pak_in_a_zip_on_a_cd_is_catalogued() {
    let scratch = with_files(&sample_files());
    scratch.write("zip/readme", "hi").write("cd/readme", "hi").run("create zip/pak0.pak in").ok();
    scratch.run("create cd/game.zip zip").ok();
    tool(&scratch, "xorriso -outdev x.iso -map cd /");
    scratch.run("list x.iso --recursive").ok().prints("game.zip::pak0.pak::maps/text.txt");
    scratch.run("cat x.iso::game.zip::pak0.pak a.txt").ok().prints("hello");
    scratch.run("verify x.iso --recursive").ok();
}

#[test]
#[ignore = "needs the corpus and gzip"]
fn an_amiga_disk_is_read_through_gzip_and_its_blocks_are_checked() {
    let (scratch, bytes) = (Scratch::new(), std::fs::read(corpus("adf/testofs.adf")).unwrap());
    scratch.write("x.adf", &bytes).write("x.adz", tool(&scratch, "gzip -c x.adf").stdout);
    assert_eq!(scratch.table("x.adz"), scratch.table("x.adf"));
    patch(&scratch, "x.adf", position(&bytes, b"GIF8"), b"g");
    scratch.run("cat x.adf MOON.GIF").exits(2).says("checksum");
    scratch.write("raw.adf", [&b"DOS\0"[..], &vec![7; bytes.len() - 4]].concat());
    scratch.run("list raw.adf").exits(2).says("raw tracks");
}
